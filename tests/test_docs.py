"""The manual's examples run, its commands exist and its links lead somewhere."""

import re
import shlex

import pytest

from bristle.cli import app
from support.outside import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def found(pattern):
    """Each page that has the pattern, with its matches."""
    matches = {page: re.findall(pattern, page.read_text("utf-8"), re.MULTILINE) for page in PAGES}
    return [pytest.param(page, each, id=page.name) for page, each in matches.items() if each]


@pytest.mark.parametrize(("page", "examples"), found(r"(?s)^```python\n(.*?)^```"))
def test_python_examples_run(page, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(examples), page, "exec"), {"__name__": "example"})


@pytest.mark.parametrize(("page", "commands"), found(r"^(?:uv run )?bristle\b([^#|>\n]*)"))
def test_commands_parse(page, commands):
    for command in commands:
        app.parse_args(shlex.split(command), exit_on_error=False, print_error=False)


@pytest.mark.parametrize(("page", "links"), found(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)"))
def test_links_lead_somewhere(page, links):
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings]
