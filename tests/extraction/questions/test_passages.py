from extraction.questions.passages import LONGEST, flowed, passages_of
from extraction.sections import Sections


def quotes(read, text):
    document, readings, checked = read(text)
    passages = passages_of(document, Sections(readings), checked)
    assert all(document.quote(each.span) == each.quote for each in passages)
    return [each.quote for each in passages]


def test_a_passage_is_a_sentence_or_a_list_item(read, job):
    text = job("Worked for Dr. Lee at Acme Corp. Leeds. Ran the B.Sc. course. Cut waste by 4%. Hired staff")

    assert quotes(read, text)[-4:] == [
        "Worked for Dr. Lee at Acme Corp. Leeds.",
        "Ran the B.Sc. course.",
        "Cut waste by 4%.",
        "Hired staff",
    ]


def test_a_long_list_is_quoted_item_by_item(read):
    items = ["Cloud (AWS, Azure)", *(f"Tool number {letter}" for letter in "ABCDEFGHIJKLM")]

    assert quotes(read, "SKILLS\n" + ", ".join(items)) == items


def test_text_that_never_ends_a_sentence_is_cut_and_nothing_is_lost(read, job):
    line = "checked and packed the orders " * 40 + "x" * 700
    pieces = quotes(read, job(line))

    assert max(map(len, pieces)) <= LONGEST
    assert "".join(pieces).replace(" ", "").endswith(line.replace(" ", ""))


def test_a_word_that_a_line_split_is_whole_again():
    assert (
        flowed("financial mod-\neling for\nAnglo-\nFrench firms")
        == "financial modeling for Anglo- French firms"
    )
