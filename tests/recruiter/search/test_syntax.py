import pytest

from recruiter.indexing.words import matches_of, short_names, words_of
from recruiter.search.syntax import QueryError, parse
from recruiter.search.traits import trait_warning


@pytest.mark.parametrize(
    ("query", "read_as"),
    [
        ("a b OR c", "(a AND b) OR c"),
        ("a and (b or c) not d", "a AND (b OR c) AND NOT d"),
        ("a -b", "a AND NOT b"),
        ("full-stack | C++", "full-stack OR C++"),
        ("Skill: (python OR java)", "skill:python OR skill:java"),
        ("company:“Harlow Freight”", 'employer:"Harlow Freight"'),
        ("python,sql & excel", "python AND sql AND excel"),
        ("（看護師　OR　介護）", "看護師 OR 介護"),
        ("https://example.org/cv 9:30", "https://example.org/cv AND 9:30"),
        ('"or" manag*', '"or" AND manag*'),
        ("a\0b", "a AND b"),
    ],
)
def test_a_query_is_read_as_a_recruiter_means_it(query, read_as):
    assert str(parse(query)) == read_as


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ('"wound care', 'Add " after “wound care”'),
        ("(a OR b", "“(” is not closed"),
        ("a)", "no “(” before it"),
        ("a ()", "nothing to search for after"),
        ("a AND", "AND needs a word after it"),
        ("OR a", "OR needs a word before it"),
        ("skill:", "“skill:” needs a word"),
        ("skil:go", "Did you mean “skill:”?"),
        ("age:30", "There is no field “age:”"),
        ("!!!", "Punctuation alone"),
        ("ma*", "at least 3 letters"),
        ("m*ger", "only at the end"),
        ("a" * 1001, "1,001 characters, and the most is 1,000"),
        ("a " * 41, "41 words and phrases, and the most is 40"),
        ("(" * 500 + "a", "nested 10 deep"),
    ],
)
def test_a_malformed_query_gets_advice(query, advice):
    with pytest.raises(QueryError) as error:
        parse(query)
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C, C/C++17, C#.NET and Objective-C", "c c c++ 17 c# .net and objective-c"),
        ("ASP.NET at me@example.net", "asp .net at me example net"),
        ("R&D in Node.js", "r&d in node .js"),
        ("B.Sc., Ph.D. and M.B.A.", "bsc phd and mba"),
        ("Zoë ŁUKASZ Straße cafe\u0301", "zoe lukasz strasse cafe"),
        ("Pythonで開発、ｼｽﾃﾑ", "python で 開 発 シ ス テ ム"),
        ("С++ и 1С", "c++ и 1c"),
    ],
)
def test_text_splits_into_words_that_keep_names_apart(text, words):
    assert " ".join(words_of(text)) == words
    assert len(list(matches_of(text))) == len(words.split())


def test_a_short_word_is_a_name_only_where_it_is_written_like_one():
    text = "John C. Smith, C-level. Go to market, go far. Wrote Go and R."
    assert [text[start:end] for _, (start, end) in short_names(text)] == ["Go", "R"]


@pytest.mark.parametrize(
    ("query", "trait"),
    [
        ('"date of birth"', "age"),
        ("python NOT pregnant", "pregnancy"),
        ("native speaker", "national origin"),
        ("женщина", "sex or gender"),
        ("既婚", "marriage"),
    ],
)
def test_a_question_about_a_protected_trait_is_noticed(query, trait):
    assert trait in trait_warning(parse(query))


@pytest.mark.parametrize("query", ['"race condition"', "Six Sigma Black Belt", "manager", "single sign-on"])
def test_ordinary_phrases_get_no_warning(query):
    assert trait_warning(parse(query)) == ""
