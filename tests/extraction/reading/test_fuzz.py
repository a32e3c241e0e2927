"""Seeded nonsense for the parsers that we wrote. `FUZZ=50 pytest ...` tries fifty times as much."""

import json
import os
import re
import unicodedata
from contextlib import suppress
from random import Random

import pytest
from pdfminer.pdfinterp import PDFContentParser
from pdfminer.pdftypes import PDFStream
from pdfminer.psexceptions import PSEOF
from pdfminer.psparser import PSKeyword

from extraction.claims import Reader, Reading
from extraction.dates import date_value, find_periods
from extraction.facts import CrossCheck
from extraction.grounding.quotes import QuoteFinder
from extraction.llm.failures import RunFailed
from extraction.llm.reply import ENTRIES, LISTS, claims_in
from extraction.nlp.reader import read_with_spacy
from extraction.pipeline import cross_check, extract
from extraction.reading.formats import read_document
from extraction.reading.pdf.tokens import operators
from extraction.refusal import Refusal
from extraction.samples.generate import generate
from extraction.serialise import from_json, to_json
from extraction.values import value_at

LANGUAGES = ["en", "de", "es", "fr", "it", "ja", "pt", "ru", "zh"]


def pieces(text):
    return text.split("¦")


ODD = pieces(" ¦\n¦\t¦\0¦\xa0¦\u0301¦\u200b¦\u202e¦İ¦ı¦ß¦ſ¦ﬁ¦²¦٣¦①¦½¦😀¦\ufffd¦ǆ¦(¦)¦,¦;¦:¦|¦/¦-¦.¦•¦@¦'")
DATES = pieces(
    "2019¦1998¦2049¦1940¦06¦6¦12¦13¦31¦00¦99¦'19¦June¦SEPT¦Aprİl¦aprıl¦ſep¦févr.¦März¦мая¦年¦月¦日¦令和¦平成¦"
    "H¦r¦元¦present¦heute¦至今¦since¦seit¦until¦to¦de¦Summer¦ – ¦-¦/¦.¦ ¦ ¦ ¦~¦г.¦th¦２０１９¦٢٠"
)
WORDS = pieces(
    "\nExperience\n¦\nEDUCATION\n¦\nSkills\n¦\nLanguages\n¦\nAwards\n¦\n職歴\n¦Head Chef¦ at ¦Tern Ltd¦BSc¦"
    "University¦C++¦Python¦English¦a@example.org¦+44 20 7946 0000¦https://example.org¦Name: ¦入社¦\n- ¦    ¦"
    "\n\n¦=====¦2019 - 2021"
)
MARKUP = {
    "txt": pieces("\r¦\f¦\x1b[1m¦│¦\u3000¦........¦S K I L L S"),
    "markdown": pieces(
        "\n# ¦\n## ¦**¦`¦[a](mailto:)¦\n> ¦\n|a|b|\n|-|-|\n¦\n---\n¦<br>¦~~¦\n1. ¦&#0;¦<div hidden>"
    ),
    "html": pieces(
        "<table>¦<tr>¦<td colspan=0>¦<td colspan=²>¦<td colspan=99999 rowspan=x>¦</table>¦<ul><li>¦</div>¦"
        "<h2>¦<br>¦<pre>¦<hr>¦<a href>¦<a href='javascript:x'>¦<font size=+x color=#>¦<font size=²>¦&#xd800;¦"
        "<!--¦<svg>¦<details>¦<p style='font-size:0'>¦<p style='font-size:1e999px'>¦"
        "<p style='margin:-1e999em'>¦<p style='font:;color:'>¦<p style='color:rgb(1e999,0,nan)'>¦"
        "<p style='color:var(--a);--a:var(--a)'>¦<div style='display:flex'>¦"
        "<div style='display:grid;grid-template-columns:repeat(0,1fr)'>¦"
        "<p style='opacity:x;transform:scale()'>¦<div style='display:table-cell'>¦"
        "<p style='background:lab(1 2 3);font-weight:1e999'>¦"
        f"<p style='font-size:{'9' * 400}px;margin:{'9' * 400}em'>¦<td colspan={'9' * 400}>¦"
        "<style>p::before{content:}@media{*{color:red}}:is(){}a|b{}:nth-child(){}</style>"
    ),
    "rtf": pieces(
        r"\par ¦\cell ¦\row ¦\nestcell ¦\nestrow ¦\intbl ¦\itap-3 ¦\itap9 ¦\trowd ¦\cellx9 ¦\clcbpat7 ¦\tab ¦"
        r"\line ¦\b ¦\fs-4 ¦\fs48 ¦\cf99 ¦\v ¦\plain ¦\pard ¦\u-10179?¦\u56832?¦\uc-2 ¦\uc9 ¦\'e9¦\'z¦\bin3 ¦"
        r"\ansicpg932 ¦\ansicpg0 ¦\fcharset128 ¦\li-99 ¦{\header a}¦{\shptxt a\cell}¦{\colortbl;\red300;}¦"
        r"{\sn fillColor}{\sv x}¦{\sv 255}¦{\field{\*\fldinst HYPERLINK}a}¦{\listtext}¦\*¦\chpgn ¦\titlepg ¦"
        r"\sn ¦\sv ¦{}"
    ),
}


def seeds(count):
    """A failure's output ends with the seed that caused it."""
    for seed in range(count * int(os.environ.get("FUZZ", "1"))):
        print("seed", seed)  # noqa: T201
        yield seed, Random(seed)


def jumble(random, *pools, most=12):
    return "".join(random.choice(random.choice(pools)) for _ in range(random.randint(1, most)))


def mutated(random, text, *pools):
    for _ in range(random.randint(1, 25)):
        at, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        at = random.choice([at, text.rfind("\n", 0, at) + 1, text.rfind(">", 0, at) + 1])
        inserted = random.choice(["", text[other : other + 80], *[jumble(random, *pools, most=6)] * 4])
        text = text[:at] + inserted + text[at + random.choice([0, 0, 1, 30]) :]
    return text


def assert_sound(document, checked):
    assert not re.search("[\0\ud800-\udfff]", document.text)
    for fact in checked.facts:
        for quoted in (fact, *fact.alternatives):
            assert 0 <= quoted.span.start < quoted.span.end <= len(document.text)
            assert quoted.quote == document.text[quoted.span.start : quoted.span.end]
        assert fact.value == value_at(document, fact.kind, fact.span)
        assert fact.state == "unstable" or sum(vote.agrees for vote in fact.votes) >= 2
    assert from_json(CrossCheck, to_json(checked)) == checked


def test_a_date_is_well_formed_inside_its_period_and_follows_from_its_quote():
    for _, random in seeds(4000):
        text = jumble(random, DATES, DATES, DATES, ODD)
        assert re.fullmatch(r"None|present|[12][0-9]{3}(-0[1-9]|-1[0-2])?", str(date_value(text))), text
        for period in find_periods(text):
            assert 0 <= period.span.start < period.span.end <= len(text)
            for date in filter(None, (period.first, period.last)):
                assert period.span.covers(date.span), text
                assert date_value(text[slice(*date.span)]) == date.value, text


def letters(text):
    return [each for each in unicodedata.normalize("NFKD", text).casefold() if each.isalnum()]


def test_a_quote_is_found_where_it_stands_and_never_on_other_letters():
    for _, random in seeds(2000):
        before, quote, after = (jumble(random, WORDS, DATES, ODD, most=4) for _ in range(3))
        quote = f"Tern{quote}Hotels" if (planted := random.random() < 0.5) else quote
        text = f"{before} {quote} {after}"
        spans = QuoteFinder(text).find(quote)
        assert all(letters(text[start:end]) == letters(quote) for start, end in spans)
        assert not planted or (len(before) + 1, len(before) + 1 + len(quote)) in spans


def scripted_reply(random, text):
    def quote():
        start = random.randrange(len(text))
        line = random.choice(re.split("[\n\t]", text))
        odd = [None, 2019, "\ud800", jumble(random, DATES, ODD), text[start : start + random.randint(1, 40)]]
        return random.choice([line, line, *line.split()[:3], random.choice(odd)])

    answer = {key: [quote() for _ in range(random.randint(0, 4))] for key in LISTS}
    for key, fields in ENTRIES.items():
        answer[key] = [{name: quote() for name in fields} for _ in range(random.randint(0, 4))]
    return json.dumps(answer)


def test_a_mangled_reply_fails_the_run_or_gives_storable_claims():
    junk = pieces(
        '{¦}¦[¦]¦"¦,¦:¦null¦true¦1e999¦NaN¦1.5¦\\u0000¦\\ud800¦\\¦</think>¦```json¦[[]]¦{}¦' + "9" * 5000
    )
    outcomes = set()
    for _, random in seeds(500):
        reply = scripted_reply(random, "Head Chef\nTern Hotels\t2019")
        for _ in range(random.randint(1, 2)):
            at = random.choice([match.span() for match in re.finditer(r'"[^"]*"|\[\]|.', reply)])
            reply = reply[: at[0]] + random.choice(junk) + reply[at[1] :]
        try:
            claims = claims_in(reply)
        except RunFailed:
            outcomes.add("failed")
            continue
        outcomes.add("read")
        for claim in claims:
            assert 0 < len(claim.quote) <= 1000
            assert b"\0" not in claim.quote.encode()
            assert (claim.entry is None) == (claim.kind.entry_type is None)
    assert outcomes == {"failed", "read"}


def test_whatever_a_model_claims_every_fact_is_a_quote():
    for seed, random in seeds(6):
        document = read_document(generate(seed, language=LANGUAGES[seed % 9], producer="txt").data)
        readings = read_with_spacy(document)
        for _ in range(3):
            replies = random.choices([scripted_reply(random, document.text) for _ in range(2)], k=3)
            runs = [Reading(f"run {n}", Reader.MODEL, tuple(claims_in(r))) for n, r in enumerate(replies)]
            assert_sound(document, cross_check(document, [*readings, *runs], runs=3))


def mangled_file(random, seed, format):
    producer = "txt" if format == "rtf" else format
    # Mostly short files, which are quicker and denser in oddities.
    text = "# Ana\n" if format == "markdown" else "Ana"
    if seed % 5 == 0:
        text = generate(seed, language=LANGUAGES[seed % 9], producer=producer).data.decode()
    if format == "rtf":
        text = re.sub(r"[^\0-\x7f]", lambda match: f"\\u{ord(match[0])}?", text).replace("\n", "\\par\n")
    text = mutated(random, text, MARKUP[format], MARKUP[format], WORDS, DATES, ODD)
    if format == "html":
        text = f"<html>{text}"
    if format == "rtf":
        return b"{\\rtf1 %b}}}" % text.encode()
    return text.encode(random.choice(["utf-8"] * 5 + ["utf-16", "cp1252", "shift_jis"]), errors="replace")


@pytest.mark.parametrize("format", MARKUP)
def test_a_mangled_file_is_read_soundly_or_refused_for_a_fault_of_its_own(format):
    read = 0
    for seed, random in seeds(25):
        try:
            extraction = extract(mangled_file(random, seed, format))
        except Refusal as refusal:
            # A reader's own bug would come out as "damaged". Only an RTF file that never closes is.
            if not isinstance(refusal.__cause__, EOFError | None):
                raise
        else:
            read += 1
            assert_sound(extraction.document, extraction.checked)
    assert read >= 15


def plain(item):
    if isinstance(item, PDFStream):
        return repr(item.attrs), item.rawdata
    return item.name if isinstance(item, PSKeyword) else item


def test_content_streams_are_cut_into_the_same_tokens_as_pdfminer_cuts_them():
    operands = pieces(
        r"1¦-2.5¦+.5¦3.¦1.2.3¦4-5¦--6¦1 2 3 4 5 6 7 8 9 10¦/F1¦/A#20b¦/é¦/a~'¦()¦(a b)¦(a(b)c)¦(\(\051\n\\)¦"
        r"(%)¦"
        "<>¦<0aF1>¦<0a f>¦true ¦% note\n¦\0¦[(a)-20<41>[1]]¦[(\\))]¦<</MCID 0/A[<00>]>>"
    )
    others = pieces("Tj¦T*¦'¦\"¦d0¦BT¦BDC¦BI /W 1 /H 1 ID a)(E\nEI\n")
    for _, random in seeds(1500):
        tokens = (random.choice(random.choice([operands, others])) for _ in range(random.randint(1, 12)))
        content = "".join(
            each + random.choice([" ", "\r\n", " " * each[-1].isalnum()]) for each in tokens
        ).encode()
        parser, theirs, ours = PDFContentParser([PDFStream({}, content)]), [], []
        with suppress(PSEOF):
            while True:
                theirs.append(parser.nextobject()[1])
        for operator in operators(content, ours):
            ours.append(operator)
        assert list(map(plain, ours)) == list(map(plain, theirs)), content
