import pytest

from extraction.language import unread_language
from extraction.reading.formats import read_document


def notice_of(text):
    return unread_language(read_document(text.encode()))


@pytest.mark.parametrize(
    ("language", "body"),
    [
        (
            "Swedish",
            "Arbetslivserfarenhet\nKock, Norrvik AB\nAnsvarade för menyer och inköp till köket.\nUtbildning",
        ),
        ("Ukrainian", "Досвід роботи\nКухар, ТОВ Світанок\nГотувала страви для ста гостей щодня\nОсвіта"),
        ("Arabic", "الخبرة العملية\nطاهية في مطعم الساحل\nإعداد قوائم الطعام وتدريب العاملين الجدد\nالتعليم"),
    ],
)
def test_a_language_with_no_language_file_is_named(language, body):
    notice = notice_of(f"Ada Okafor\nada@example.org\n{body}")
    assert notice.code == "unread-language"
    assert language in notice.message


@pytest.mark.parametrize(
    "text",
    [
        "Oluwaseun Adebayo Ogunleye\nCook 2019",
        "Nguyễn Thị Phương\nĐường Trần Hưng Đạo, Quận Một, Hồ Chí Minh\nCook, Nhà Hàng Ngon, 2019",
        "Sanne Visser\nUtrecht\nVerantwoordelijk voor de inkoop en de menukaart van twee restaurants.",
        "Ada Okafor\nLagos\nExperience\nAnsvarade för menyer och inköp till två kök och utbildade kockar.",
    ],
)
def test_names_and_terse_resumes_raise_no_notice(text):
    assert notice_of(text) is None
