import pytest

from extraction.version import reader_version


@pytest.mark.parametrize(
    ("path", "follows"),
    [
        ("nlp/rules.py", True),
        ("data/languages/en.toml", True),
        ("trained/weights/network-1.onnx", True),
        ("llm/chat.py", False),
        ("nlp/__pycache__/rules.pyc", False),
    ],
)
def test_the_version_follows_what_can_change_the_facts(tmp_path, path, follows):
    file = tmp_path / path
    file.parent.mkdir(parents=True)
    file.write_text("one")
    before = reader_version(tmp_path)
    file.write_text("two")
    assert (reader_version(tmp_path) != before) == follows
