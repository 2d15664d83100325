"""The docs' Dask recipe, run as the script that it is."""

import json
import os
import subprocess
import sys
from collections import Counter

import pandas as pd
from conftest import ROOT
from test_docs import EXAMPLE

PARTITIONS = 12
# Each worker imports this first. A Detector passes through __setstate__ whether it is made or unpickled.
SPY = """
import os
from spacy_unsed import Detector

def spy_on(name):
    method = getattr(Detector, name)

    def logged(*arguments):
        with open(f"calls/{os.getpid()}", "a") as log:
            print(name, file=log)
        return method(*arguments)

    setattr(Detector, name, logged)

spy_on("__setstate__")
spy_on("predict")
"""


def test_each_worker_loads_the_model_once_and_gives_the_detectors_labels(tmp_path, detector):
    texts = [json.loads(line)["text"] for line in (ROOT / "assets/labelled.jsonl").read_text().splitlines()]
    # The first partition has no text at all.
    texts = [None] * 10 + (["", None, *texts] * PARTITIONS)[: 10 * (PARTITIONS - 1)]
    reviews = pd.DataFrame({"id": range(len(texts)), "review": pd.array(texts, dtype="string")})
    for folder in ("reviews.parquet", "calls"):
        (tmp_path / folder).mkdir()
    for number, part in reviews.groupby(reviews["id"] // 10):
        part.to_parquet(tmp_path / f"reviews.parquet/{number}.parquet", index=False)
    [recipe] = [code for _, code in EXAMPLE.findall((ROOT / "docs/recipes.md").read_text("utf-8")) if "dask" in code]
    (tmp_path / "recipe.py").write_text(recipe)
    (tmp_path / "spy.py").write_text(SPY)
    environment = os.environ | {"DASK_DISTRIBUTED__WORKER__PRELOAD": "['spy']"}
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, env=environment, check=True, timeout=300)

    labelled = pd.read_parquet(tmp_path / "labelled.parquet").sort_values("id")
    assert labelled["id"].tolist() == reviews["id"].tolist()
    assert [None if label is pd.NA else label for label in labelled["emotion"]] == detector.predict(texts)
    assert labelled["emotion"].isna().sum() == texts.count(None) > 10
    calls = [Counter(log.read_text().split()) for log in (tmp_path / "calls").iterdir()]
    assert [worker["__setstate__"] for worker in calls] == [1, 1]
    assert sum(worker["predict"] for worker in calls) == PARTITIONS
