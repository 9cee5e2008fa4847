"""Every example in the manual is run. pages.py says how a page marks its blocks."""

import pytest

from tests.docs.pages import PAGES, ROOT, blocks_of, read_blocks

WITHOUT_A_DISPLAY = {"examples", "fixtures", "model_server"}


def case(page):
    needs = {name for block in blocks_of(page) for name in block.needs}
    marks = [pytest.mark.live] if needs - WITHOUT_A_DISPLAY else []
    return pytest.param(page, id=str(page.relative_to(ROOT)), marks=marks)


@pytest.mark.parametrize("page", [case(page) for page in PAGES if "```" in page.read_text()])
def test_page(page, reader):
    reader.follow(blocks_of(page))
    if reader.problems:
        pytest.fail("\n".join(reader.problems), pytrace=False)


def test_the_readme_quotes_the_first_tutorial():
    tutorial = (ROOT / "docs/tutorials/desktop-job.md").read_text()
    quoted = [block.text for block in blocks_of("README.md") if "tested by" in block.marks]
    assert quoted
    assert [line for line in "".join(quoted).splitlines() if line not in tutorial] == []


def follow(reader, text):
    reader.follow(read_blocks(text, "page.md"))
    return reader.problems


def test_a_saved_file_is_used_and_times_may_differ(reader):
    page = "<!-- test: file a.txt -->\n```text\ntook 0.4 s\n```\n```console\n$ cat a.txt\ntook 1.25 s\n```\n"
    assert follow(reader, page) == []


@pytest.mark.parametrize(
    "page",
    [
        "```console\n$ echo confirmed\nrefuted\n```\n",
        "```sh\ntercet run missing.yaml\n```\n",
        "<!-- test: exit 1 -->\n```sh\ntrue\n```\n",
        "<!-- test: hidden\n```python\nprint(1)\n```\n-->\n\n<!-- test: output -->\n```text\n2\n```\n",
    ],
    ids=["other output", "a failure", "no failure", "other output of Python"],
)
def test_a_difference_is_reported(reader, page):
    assert len(follow(reader, page)) == 1


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("```text\nanything\n```\n", "no test covers"),
        ("```sh\npython -m benchmarks.missing\n```\n", "installs or measures"),
        ("<!-- test: skip -->\n```sh\nls\n```\n", "say why"),
        ("<!-- test: file a.txt -->\n```text\nanything\n```\n", "no later block"),
        ("<!-- test: output -->\n\nWords.\n", "right above"),
        ("<!-- test: skip slow -->\n```sh\npython -m benchmarks.missing\n```\n", "no module"),
    ],
)
def test_a_block_that_nothing_covers_fails(reader, page, message):
    with pytest.raises(AssertionError, match=message):
        follow(reader, page)
