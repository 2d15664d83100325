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
from weasel.util import commands as weasel_commands
from weasel.util import load_project_config

from spacy_unsed import UnsedError
from spacy_unsed.cli.steps.download import download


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


class LikeWikimedia(SimpleHTTPRequestHandler):
    """Gives a dump only to a program that says what it is and who runs it."""

    def do_GET(self):
        agent = self.headers["User-Agent"]
        if "wiki" in self.path and not (agent.startswith("spacy-unsed/") and "me@example.org" in agent):
            self.send_error(403)
        elif "cut" in self.path:
            self.send_response(200)
            self.send_header("Content-Length", "100")
            self.end_headers()
        else:
            super().do_GET()


@pytest.fixture
def address(tmp_path, monkeypatch):
    (served := tmp_path / "served").mkdir()
    page = "<mediawiki><page><ns>0</ns><revision><text>A happy [[dog]]</text></revision></page></mediawiki>"
    (served / "wiki.bz2").write_bytes(bz2.compress(page.encode()))
    (served / "dev.tsv").write_text("Thank you!\t15\ta\nA table\t27\tb\nTwo labels\t1,2\tc\n")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(LikeWikimedia, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_downloads_from_a_local_server(clone, address):
    project(clone, "assets", ".", f"--vars.goemotions_url={address}/dev.tsv")
    project(
        clone, "run", "simplewiki", ".", f"--vars.simplewiki_url={address}/wiki.bz2", "--vars.contact=me@example.org"
    )
    project(clone, "run", "tables", ".", "--vars.corpus", "assets/downloads/simplewiki.xml.bz2")
    project(clone, "run", "goemotions")
    metrics = json.loads((clone / "training/goemotions-metrics.json").read_text())
    assert (metrics["labels"], metrics["macro_f1"]) == (["gratitude", "neutral"], 1)


@pytest.mark.parametrize(
    ("name", "message"), [("wiki.bz2", "403.*--vars.contact"), ("none", "404"), ("cut", "0 of 100")]
)
def test_a_failed_download_leaves_no_file(tmp_path, address, name, message):
    with pytest.raises(UnsedError, match=message):
        download(f"{address}/{name}", tmp_path / "dump.bz2")
    assert [path.name for path in tmp_path.iterdir()] == ["served"]


def test_the_steps_run_as_weasel_splits_them_on_windows(clone, monkeypatch):
    monkeypatch.setattr(weasel_commands, "is_windows", True)
    (clone / "assets/sample.jsonl").rename(clone / "my reviews.jsonl")
    config = load_project_config(clone, overrides={"vars.corpus": "my reviews.jsonl"})
    scripts = {step["name"]: list(map(weasel_commands.split_command, step["script"])) for step in config["commands"]}
    assert "'my reviews.jsonl'" in scripts["tables"][0]
    for command in (command for script in scripts.values() for command in script):
        assert command[2] == "spacy_unsed.cli.steps" or not any(part[0] in "'\"" for part in command)
    for name in ("tables", "evaluate", "assemble"):
        call(sys.executable, *scripts[name][0][1:], cwd=clone)
    assert (clone / "training/pipeline/config.cfg").is_file()


def test_an_edited_ontology_reaches_the_pipeline(clone):
    shutil.copytree(clone / "spacy_unsed/data/tables", clone / "training/tables")
    for word in ("serenity", "quietude"):
        (clone / "tree.yaml").write_text(f"calm: [{word}]")
        project(clone, "run", "assemble", ".", "--vars.ontology", "tree.yaml")
    assert "quietude" in (clone / "training/pipeline/ontology_emotion/ontology.json").read_text()


@pytest.mark.packaging
def test_the_library_wheel_and_the_model_wheel(clone, tmp_path):
    project(clone, "run", "all")
    assert project(clone, "run", "all").stdout.count("Skipping") == 2
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=clone)
    [library], [model] = clone.glob("dist/*.whl"), clone.glob("packages/*.whl")
    assert library.stat().st_size < 60_000_000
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
