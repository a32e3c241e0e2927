"""Seeded, so a failure comes back on every run."""

from collections import defaultdict
from random import Random

from extraction.skills import built_in
from recruiter.grid.rows import rows
from recruiter.models import Application, IndexedResume, Upload
from recruiter.search.lookup import found_among
from recruiter.search.query import Asked, Query, having
from recruiter.search.syntax import QueryError, parse
from tests.support.applicants import apply, resume_text
from tests.support.steps import send

SIGNS = [*"()\"*:-|&!'\\%_?=~<>.#+,\0\n\u200b\ud800“（　", " AND ", " OR ", " NOT ", "skill:", "title:", "x:"]
WORDS = [
    "python",
    "C++",
    "Go",
    "k8s",
    ".NET",
    "manag",
    "開発",
    "Москве",
    "é",
    "e\u0301",
    "ß",
    "İ",
    "½",
    "ﷺ",
    "😀",
]


def garbage(random):
    return "".join(random.choices([*SIGNS, *WORDS * 2, *" " * 12], k=random.randint(1, 9)))


def parsed(queries):
    for query in queries:
        try:
            yield parse(query)
        except QueryError:
            continue


def test_any_input_is_refused_with_advice_or_read_as_what_the_page_then_shows():
    random = Random(4)
    expressions = list(parsed(garbage(random) for _ in range(20_000)))
    assert 5000 < len(expressions) < 19_000
    for expression in expressions:
        assert str(parse(str(expression))) == str(expression)


def test_the_index_finds_exactly_whom_the_stored_words_do(disputed, opening):
    apply(opening, "Ana Silva", skills="Python, C++, Kubernetes", duty="Wrote Go for the routes of Москва.")
    apply(opening, "Ben Cole", skills="C#, .NET", duty="Planned the yearly routes of システム開発.")
    cy = apply(opening, "Cy Young", title="Depot Supervisor", duty="Ran Amazon Web Services for lorries.")
    Upload.objects.filter(application=apply(opening, "Cy Young", skills="Go, SQL")).update(application=cy)
    send(opening, {"waiting.txt": resume_text("Di Waits"), "empty.txt": b""})
    stored = defaultdict(list)
    for pk, words in IndexedResume.objects.values_list("resume__uploads__application", "words"):
        stored[pk].append(words)
    random = Random(6)
    text = " ".join(each.resume.extraction.text for each in IndexedResume.objects.order_by("pk")).split()

    def expression(depth):
        at = random.randrange(len(text))
        if not depth:
            field = random.choice(["", "", "skill:", "title:", "employer:"])
            phrase = " ".join(text[at : at + random.randint(1, 4)])
            return field + random.choice([f'"{phrase}"', f'"{phrase[:-1]}*"', "aws", "go", "supervisor"])
        form = random.choice(["({} AND {})", "({} OR {})", "({} NOT {})", "NOT ({} OR {})"])
        return form.format(expression(random.randrange(depth)), expression(random.randrange(depth)))

    queries = [expression(random.randrange(4)) for _ in range(250)] + [garbage(random) for _ in range(250)]
    sizes = set()
    for each in parsed(queries):
        query = Query(each, built_in())
        found = set(found_among(Application.objects.all(), query))
        assert found == {
            pk for pk, words in stored.items() if query.evaluate(having(words), Asked.SEARCHED)
        }, str(each)
        assert all(quote.excerpt(9, 9).quote for row in rows(list(found), [], query) for quote in row.found)
        sizes.add(len(found))
    assert sizes == {0, 1, 2, 3, 4}
