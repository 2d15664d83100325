"""The docs' Python and `$ unsed` examples run, in order, in a folder that has the files they name."""

import json
import re
import shlex

import pandas as pd
import pytest
from conftest import ROOT, run

from spacy_unsed.analysis.mentions import has_parser

EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.M | re.S)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame(map(json.loads, (ROOT / "assets/labelled.jsonl").read_text().splitlines()))
    rows.to_csv("labelled.csv", index=False)
    reviews = rows.assign(
        product=[f"Kettle {n % 3}" for n in rows.index], created=pd.date_range("2024", periods=len(rows), freq="W")
    )
    reviews.rename(columns={"text": "review"}).to_csv("reviews.csv", index=False)
    (tmp_path / "shelf").mkdir()
    for name in ("novel.txt", "shelf/one.txt", "shelf/two.txt"):
        (tmp_path / name).write_text("Elizabeth was glad. " + " ".join(rows["text"]))
    for kind, code in EXAMPLE.findall(page.read_text("utf-8")):
        if not has_parser() and ("en_core_web_sm" in code or "mentions" in code):
            continue
        if kind == "python":
            exec(code, {})
        else:
            for line in code.splitlines():
                run(*shlex.split(line.removeprefix("$ unsed ")))


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
            assert (path := page.parent / target).exists(), (page.name, target)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text("utf-8").lower().replace(
                "-", " "
            ), (
                page.name,
                anchor,
            )


def test_ci_runs_the_readmes_test_command():
    [command] = [line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci/run").read_text()
