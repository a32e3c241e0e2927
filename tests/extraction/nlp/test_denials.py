import pytest

from tests.support.pages import values
from tests.support.rules import claims_of


def mentions(sentence):
    claims = claims_of(f"Ada Okafor\n\nExperience\nAnalyst, Elm Ltd, 2019 - 2023\n- {sentence}\n- Used SQL")
    return values(claims, "skill.mention")


@pytest.mark.parametrize(
    "sentence",
    [
        "Did not use Kotlin, Perl or Fortran.",
        "Would like to learn Kotlin.",
        "Kotlin (no experience)",
        "Keine Erfahrung mit Kotlin.",
        "Ich möchte Kotlin lernen.",
        "Aucune expérience en Kotlin.",
        "Je souhaite apprendre Kotlin.",
        "Sin experiencia en Kotlin.",
        "Me gustaría aprender Kotlin.",
        "Non ho mai usato Kotlin.",
        "Vorrei imparare Kotlin.",
        "Sem experiência com Kotlin.",
        "Gostaria de aprender Kotlin.",
        "Нет опыта работы с Kotlin.",
        "Хочу изучить Kotlin.",
        "Kotlinは未経験です。",
        "今後はKotlinを学びたいです。",
        "没有使用过Kotlin。",
        "希望学习Kotlin。",
        "Geen ervaring met Kotlin.",
        "Ik wil graag Kotlin leren.",
        "Brak doświadczenia z Kotlin.",
        "Chciałabym poznać Kotlin.",
        "Kotlin deneyimim yok.",
        "Kotlin öğrenmek istiyorum.",
        "Kotlin 사용 경험이 없습니다.",
        "Kotlin을 배우고 싶습니다.",
    ],
)
def test_a_skill_that_is_denied_or_wished_for_is_no_mention(sentence):
    assert mentions(sentence) == ["SQL"]


@pytest.mark.parametrize(
    "sentence",
    [
        "No experience with Perl, strong in Kotlin",
        "Eager to learn, Kotlin",
        "Kotlin, Perl (no experience)",
        "Kotlin을 사용한 앱 개발",
        "Wrote Kotlin jobs scheduled every night",
    ],
)
def test_a_denial_reaches_no_further_than_its_own_skills(sentence):
    assert mentions(sentence) == ["Kotlin", "SQL"]


def test_wishes_give_no_location_language_or_listed_skill():
    claims = claims_of("""Ada Okafor
        Moving to: Hamburg

        Languages
        Igbo
        Hoping to learn: Italian

        Skills
        Rotas, Menus
        Want to learn:
        Butchery""")
    assert [claim.value for claim in claims] == ["Ada Okafor", "Igbo", "Rotas", "Menus"]
