import pytest

from recruiter.config.platforms import problem


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (((3, 11), "Linux", "x86_64", ""), ""),
        (((3, 14), "Darwin", "arm64", "26.1"), ""),
        (((3, 15), "Linux", "aarch64", ""), "This is Python 3.15"),
        (((3, 12), "Darwin", "x86_64", "15.2"), "This is an Intel Mac, or an Intel build of Python"),
        (((3, 12), "Darwin", "arm64", "13.6"), "This is macOS 13.6"),
    ],
)
def test_setup_says_why_the_pins_would_not_install(where, expected):
    assert problem(*where).partition(". ")[0] == expected
