import pytest

from measure.masking import has_part, is_readable


@pytest.mark.parametrize(
    ("kind", "label", "readable", "covered"),
    [
        ("name", "Maren Okafor", "OKAFOR, Maren", "█████ ██████, planner"),
        ("name", "Maren Okafor", "M a r e n 0kafor", "Maren ██████"),
        ("email", "maren@example.org", "maren @example.org", "█████████████.org"),
        ("phone", "+44 20 7946 0958", "(020) 7946-0958", "+44 20 █████████"),
    ],
)
def test_a_label_is_readable_however_it_is_spaced(kind, label, readable, covered):
    assert is_readable(kind, label, readable)
    assert not is_readable(kind, label, covered)


def test_one_word_of_a_name_counts_only_with_a_capital():
    assert has_part("Will Okafor", "Okafor Consulting")
    assert not has_part("Will Okafor", "I will call")
