"""project.yml, and the wheels that users install."""

import bz2
import json
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from conftest import ROOT


def call(*command, cwd, check=True, **environment):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=os.environ | environment
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def project(folder, *arguments, **options):
    return call(sys.executable, "-m", "spacy", "project", *arguments, cwd=folder, PIP_NO_INDEX="1", **options)


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "a clone"
    for name in ("spacy_unsed", "assets"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("downloads", "__pycache__"))
    for name in ("project.yml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, folder)
    return folder


def install(folder, *packages):
    """A new environment, outside the checkout. Returns its folder of programs."""
    call(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    call(programs / "python", "-m", "pip", "install", "-q", *packages, cwd=folder)
    return programs


def test_assets_from_a_local_server(clone, tmp_path):
    (served := tmp_path / "served").mkdir()
    page = "<mediawiki><page><ns>0</ns><revision><text>A happy [[dog]]</text></revision></page></mediawiki>"
    (served / "wiki.bz2").write_bytes(bz2.compress(page.encode()))
    (served / "dev.tsv").write_text("Thank you!\t15\ta\nA table\t27\tb\nTwo labels\t1,2\tc\n")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"

    def fetch(wiki):
        urls = {"simplewiki": wiki, "enwiki": "never-asked-for", "goemotions": "dev.tsv"}
        project(
            clone,
            "assets",
            ".",
            *(f"--vars.{name}_url={address}/{path}" for name, path in urls.items()),
            NO_PROXY="127.0.0.1",
        )

    tables = ["run", "tables", ".", "--vars.corpus", "assets/downloads/simplewiki.xml.bz2"]
    fetch("missing")
    assert project(clone, *tables, check=False).returncode
    fetch("wiki.bz2")
    server.shutdown()
    project(clone, *tables)
    project(clone, "run", "goemotions")
    metrics = json.loads((clone / "training/goemotions-metrics.json").read_text())
    assert (metrics["labels"], metrics["macro_f1"]) == (["gratitude", "neutral"], 1)


@pytest.mark.packaging
def test_the_library_wheel_and_the_model_wheel(clone, tmp_path):
    project(clone, "run", "all")
    assert project(clone, "run", "all").stdout.count("Skipping") == 4
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=clone)
    [library], [model] = clone.glob("dist/*.whl"), clone.glob("packages/*.whl")
    assert library.stat().st_size < 30_000_000
    programs = install(tmp_path / "env", library, model)
    shutil.rmtree(clone)
    code = "import spacy; d = spacy.load('en_unsed')('I am furious'); print(d._.emotion, d._.ontology_emotion)"
    assert call(programs / "python", "-c", code, cwd=tmp_path).stdout.split() == ["anger", "anger"]
    if (novel := ROOT.parent / "shared/samples/books/1342-0.txt").exists():
        call(programs / "unsed", "label", novel, "-o", "novel.jsonl", cwd=tmp_path)
        labels = [json.loads(line)["emotion"] for line in (tmp_path / "novel.jsonl").open(encoding="utf-8")]
        assert len(labels) > 5000
        assert all(labels)
    (tmp_path / "book.txt").write_text("I am glad.")
    assert "<svg" in call(programs / "unsed", "report", "book.txt", cwd=tmp_path).stdout


@pytest.mark.packaging
def test_installing_from_a_git_url(clone, tmp_path):
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Test"],
    ):
        call("git", *command, cwd=clone)
    programs = install(tmp_path / "env", f"git+{clone.as_uri()}")
    assert json.loads(call(programs / "unsed", "explain", "--json", "I am glad", cwd=tmp_path).stdout)["label"] == "joy"


@pytest.mark.packaging
def test_a_model_built_on_en_core_web_sm_keeps_its_tags_and_parses(clone, parser):
    import spacy

    project(clone, "run", "all", ".", "--vars.base", "en_core_web_sm")
    [package] = clone.glob("packages/en_unsed-*/en_unsed/en_unsed-*")
    text = "The performers weren't greeted with joy in New York, and they were furious."
    ours, theirs = spacy.load(package)(text), parser(text)
    attributes = ["ORTH", "TAG", "POS", "HEAD", "DEP", "LEMMA", "ENT_TYPE"]
    assert (ours.to_array(attributes) == theirs.to_array(attributes)).all()
    assert (ours._.emotion, ours._.ontology_emotion) == ("anger", "anger")
    assert all(name in (package / "LICENSES_SOURCES").read_text("utf-8") for name in ("OntoNotes", "Tatoeba"))
    assert (package / "LICENSE").is_file()
