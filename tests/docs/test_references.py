"""The manual's links lead somewhere, and the files that it names exist."""

import re

import pytest

from tests.docs.pages import PAGES, ROOT


@pytest.mark.parametrize("page", ["architecture.md", "causes.md"])
def test_the_source_files_that_a_page_names_exist(page):
    names = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs" / page).read_text())
    assert names
    assert [
        name for name in names if not ((ROOT / name).exists() or any(ROOT.glob(f"tercet/**/{name}")))
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []
