"""Every example in the README and the manual works, and every link leads somewhere.

A block with a `title` is written to that file. `python` blocks run. The commands of `console`
blocks run, and must print the lines shown, in which `...` stands for anything. The commands of `sh`
blocks take too long, and are only parsed.
"""

import re
import shlex
from pathlib import Path

import click
import pytest

from nashcheck.cli.app import nashcheck

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
RUN = re.compile(r"^\$ nashcheck (.*?)(?: +# exit (\d))?\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TYPED = re.compile(r"^(?:\./run )?nashcheck (.*)", re.MULTILINE)


@pytest.mark.slow_cases("studies", "holdem", "liars-dice", "curves")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, file, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "console":
            for line, code, shown in RUN.findall(text):
                outcome = cli(*shlex.split(line, comments=True))
                assert outcome.code == int(code or 0), f"{line}\n{outcome.out}{outcome.err}"
                assert unprinted(shown, outcome.out + outcome.err) == [], outcome.out
        elif language == "sh":
            for line in TYPED.findall(text.replace("\\\n", " ")):
                name, *words = shlex.split(line, comments=True)
                nashcheck.get_command(click.Context(nashcheck), name).make_context(name, words)


def unprinted(shown, printed):
    patterns = {line: ".*".join(map(re.escape, line.split("..."))) for line in shown.splitlines()}
    return [line for line, each in patterns.items() if not re.search(f"(?m)^{each} *$", printed)]


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted(ROOT.glob("reports/**/*.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', prose(page))
    assert [target for target in targets if not leads_somewhere(page, target)] == []


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def leads_somewhere(page, target):
    file, _, anchor = target.partition("#")
    path = page.parent / file if file else page
    if not (anchor and path.exists()):
        return path.exists()
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    return anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []
