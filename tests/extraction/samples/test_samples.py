import json
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pypdfium2
import pytest

from extraction.reading.formats import read_document
from extraction.samples.__main__ import main
from extraction.samples.content import LANGUAGES
from extraction.samples.design import choose_design
from extraction.samples.dozen import sample_resumes
from extraction.samples.generate import LAYOUTS, generate, layouts_for, render
from extraction.samples.invent import invent
from extraction.samples.person import Date, Entry
from extraction.samples.producers.html import find_browser


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def pdf_text(data):
    """By PDFium, so that the labels are checked apart from Verbatim's own PDF reader."""
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))


def unprinted(labels, text):
    entries = [*labels["jobs"], *labels["education"]]
    values = [labels["name"], *labels["emails"], *labels["phones"], *(labels["skills"] or [])]
    values += [*labels["languages"], *labels["certifications"]]
    values += [
        value for entry in entries for key, value in entry.items() if value and key not in ("start", "end")
    ]
    return [value for value in values if squeezed(value) not in squeezed(text).replace("\ufffe", "-")]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("producer", ["reportlab", "docx", "html", "markdown"])
def test_every_label_is_printed(language, producer):
    for seed, layout in enumerate(layouts_for(language, producer), 20 * LANGUAGES.index(language)):
        sample = generate(seed, language=language, layout=layout, producer=producer)
        text = pdf_text(sample.data) if producer == "reportlab" else read_document(sample.data).text
        assert unprinted(sample.labels, text) == [], sample.name
        assert not {"{", "}", "#"} & set(text.replace("C#", "")), sample.name


def test_chromium_prints_every_label():
    if not find_browser():
        pytest.skip("needs Chromium")
    sample = generate(4, layout="sidebar-left", producer="chromium")
    assert unprinted(sample.labels, pdf_text(sample.data)) == []


def test_a_scan_has_no_text_layer_and_ocr_finds_the_person():
    sample = generate(1, layout="classic", producer="scan")
    assert (pdf_text(sample.data), sample.labels["layout"]) == ("", "scan")
    assert sample.labels["phones"][0] in read_document(sample.data).text


@pytest.mark.parametrize(
    ("language", "date_format", "education_dates", "printed", "job", "degree"),
    [
        ("en", "MMM yyyy", "months", ["Mar 2019", "Sep 2012"], "2019-03", ("2012-09", "2016-06")),
        ("en", "yyyy", "months", ["2019", "2012"], "2019", ("2012", "2016")),
        ("de", "MM/yyyy", "last year", ["03/2019", "2016"], "2019-03", (None, "2016")),
        ("ja", "era", "last month", ["平成31年3月", "平成28年6月"], "2019-03", (None, "2016-06")),
    ],
)
def test_date_labels_have_the_precision_that_is_printed(
    language, date_format, education_dates, printed, job, degree
):
    person = replace(
        invent(1, language=language),
        jobs=(Entry("Calder", "Chef", Date(2019, 3), None),),
        education=(Entry("Halden", "Diploma", Date(2012, 9), Date(2016, 6)),),
    )
    look = replace(choose_design(1, language), date_format=date_format, education_dates=education_dates)
    sample = render(person, 1, layout="classic", producer="html", look=look)
    assert [text for text in printed if text not in sample.data.decode()] == []
    assert sample.labels["jobs"] == [{"employer": "Calder", "title": "Chef", "start": job, "end": "present"}]
    assert (sample.labels["education"][0]["start"], sample.labels["education"][0]["end"]) == degree


def test_a_form_labels_only_what_it_has_room_for():
    rirekisho = generate(1, language="ja", layout="rirekisho").labels
    assert ({job["title"] for job in rirekisho["jobs"]}, rirekisho["skills"]) == ({None}, None)
    assert len(generate(1, layout="linkedin").labels["skills"]) == 3


def test_referees_are_printed_but_not_labelled():
    seed = next(seed for seed in range(99) if invent(seed).referees)
    sample = generate(seed, layout="classic", producer="txt")
    assert sample.person.referees[0].email in sample.data.decode()
    assert sample.labels["emails"] == [sample.person.email]


def test_a_seed_gives_the_same_file_in_another_process_without_loading_pdfium():
    code = (
        "import sys; from extraction.samples.generate import generate; data = generate(7).data;"
        "assert 'pypdfium2' not in sys.modules; sys.stdout.buffer.write(data)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == generate(7).data


def test_seeds_give_distinct_files_in_every_layout():
    samples = [generate(seed) for seed in range(60)]
    assert len({sample.data for sample in samples}) == 60
    assert {sample.labels["made_with"].split()[1] for sample in samples} == set(
        layouts_for("en", "reportlab")
    )
    assert {name for language in LANGUAGES for name in layouts_for(language, "docx")} == set(LAYOUTS)


def test_editing_a_fact_changes_nothing_else():
    person = invent(5)
    before, after = (render(p, 5, producer="html") for p in (person, replace(person, phone="555-0100")))
    assert after.data == before.data.replace(person.phone.encode(), b"555-0100") != before.data


@pytest.mark.parametrize(
    "options", [{"language": "xx"}, {"layout": "hh"}, {"producer": "fax"}, {"trade": "spy"}]
)
def test_an_impossible_choice_lists_the_possible_ones(options):
    with pytest.raises(ValueError, match="Choose from"):
        generate(1, **options)


def test_the_dozen_each_fill_one_page():
    resumes = dict(sample_resumes())
    assert len(resumes) == 12
    for name, data in resumes.items():
        (page,) = pypdfium2.PdfDocument(data)
        text = page.get_textpage()
        lowest = min(text.get_rect(index)[1] for index in range(text.count_rects()))
        assert lowest < page.get_height() * 0.25, name


def test_the_command_writes_a_label_for_each_resume(tmp_path):
    main(["--out", str(tmp_path), "--count", "5", "--seed", "3", "--language", "it"])
    stems = [path.stem for path in (tmp_path / "resumes").iterdir()]
    labels = [json.loads((tmp_path / "labels" / f"{stem}.json").read_bytes()) for stem in stems]
    assert [label["language"] for label in labels] == ["it"] * 5
