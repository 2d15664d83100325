"""The step that teaches the network, on a handful of examples and a small encoder."""

import subprocess
import sys
from importlib.util import find_spec

from conftest import ROOT, require, write_jsonl

from spacy_unsed import Detector
from spacy_unsed.tables.folder import Tables, save_files
from spacy_unsed.training.examples import sentence_key


def test_the_network_step(tmp_path):
    require(find_spec("sentence_transformers"), "the encoder extra")
    save_files(Tables.load(None).files, tables := tmp_path / "tables")
    for name in ("examples", "sources", "held"):
        (tmp_path / name).mkdir()
    written = ["joy\tThe kettle is here", "fear\tThe ladder is here", "neutral\tThe chair is here", "anger\tKept out"]
    (tmp_path / "examples/written-plain.tsv").write_text("\n".join(written))
    (tmp_path / "examples/labelled.tsv").write_text(f"joy\t{sentence_key('We have a kettle.')}\n")
    write_jsonl(tmp_path / "sources/a.jsonl", ["We have a kettle. We have a chair.", "kept OUT!"])
    write_jsonl(tmp_path / "held/b.jsonl", ["Kept out."])
    options = {"examples": "examples", "sources": "sources", "held-out": "held", "cache": "cache", "epochs": 150}
    options |= {"credit": ROOT / "NOTICE", "encoder": "sentence-transformers/all-MiniLM-L6-v2"}
    command = [sys.executable, "-m", "spacy_unsed.cli.steps", "network", "tables"]
    done = subprocess.run(
        command + [f"--{key}={value}" for key, value in options.items()], cwd=tmp_path, capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    described = Tables.load(tables).manifest["network"]
    assert (described["examples"], described["sentences"]) == (4, 1)
    texts = ["The kettle is here", "The ladder is here", "The chair is here"]
    assert Detector(tables=tables).predict(texts) == ["joy", "fear", "neutral"]
