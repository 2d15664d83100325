import json
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from spacy_unsed import Detector
from spacy_unsed.cli import app

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


def require(present, what):
    """CI sets UNSED_TEST_ALL, so that a missing tool fails there instead of skipping."""
    if not present:
        (pytest.fail if os.environ.get("UNSED_TEST_ALL") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the shared folder of corpora and benchmarks")
    return folder


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def nlp():
    nlp = spacy.blank("en")
    for name in ("sentencizer", "unsed", "ontology_emotion"):
        nlp.add_pipe(name)
    return nlp


@pytest.fixture(scope="session")
def parser():
    require(find_spec("en_core_web_sm"), "en_core_web_sm")
    return spacy.load("en_core_web_sm")


def pipeline(factory="unsed", lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe(factory, config={key: str(v) if isinstance(v, Path) else v for key, v in config.items()})
    return nlp


def run(*arguments, input=None, fails=False):
    """Runs `unsed`. A traceback fails the test, whatever was expected."""
    result = CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)
    assert fails is None or bool(result.exit_code) == fails, result.stderr
    return result


def write_jsonl(path, texts):
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path


def build(folder, texts, *options):
    folder.mkdir(exist_ok=True)
    run("build", write_jsonl(folder / "corpus.jsonl", texts), "-o", folder / "tables", "-j", 1, *options)
    return folder / "tables"


TINY_EMOTIONS = {"joy": ["happy", "glad"], "sadness": ["sad"]}
TINY_CORPUS = ["happy glad cake", "happy cake cake sun", "sad rain cake", "sad sad rain", "glad sun rain", "table"]


@pytest.fixture(scope="session")
def tiny_tables(tmp_path_factory):
    return build(tmp_path_factory.mktemp("tiny"), TINY_CORPUS)
