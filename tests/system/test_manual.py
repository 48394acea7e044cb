"""The manual page, as `man` shows it."""

import re

import pytest

SECTIONS = "NAME,SYNOPSIS,DESCRIPTION,OPTIONS,COMMANDS,EXIT STATUS,ENVIRONMENT,FILES,EXAMPLES".split(",")


@pytest.mark.parametrize(
    ("locale", "words"), [("C.UTF-8", "The audit reports."), ("ko_KR.UTF-8", "감사 보고서입니다.")]
)
def test_man_shows_every_section_without_a_warning(home, locale, words):
    (home.base / "iris-setup.1").write_text(home.iris("man", env={**home.env, "LANG": locale}).stdout)
    shown = home.run("man", "--warnings", "./iris-setup.1")
    assert shown.stderr == ""
    assert re.findall(r"^[A-Z][A-Z ]+$", shown.stdout, re.MULTILINE) == SECTIONS
    assert words in shown.stdout
    # Plain quotes and hyphens, so that an example can be pasted.
    assert "iris-setup check -- 'git push --force-with-lease'" in shown.stdout
