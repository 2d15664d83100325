"""`unsed label` on several cores gives what one gives, and leaves nothing behind however it ends."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import ROOT, run
from test_label import as_csv, save

from spacy_unsed.analysis import jobs
from spacy_unsed.cli.options import DetectorOptions

START_METHODS = ["fork", "spawn"] if jobs.CAN_FORK else ["spawn"]
TEXTS = [json.loads(line)["text"] for line in (ROOT / "assets/labelled.jsonl").read_text().splitlines()]
TEXTS += ["", "Je ne suis pas très content de ce que vous avez fait", 'not "happy",\nat all']


@pytest.fixture
def handed_over(monkeypatch):
    """The size of each batch that went to a worker. The workers start at once, and are waited for."""
    sizes, listen, submit = [], jobs.Worker.listen, jobs.Worker.submit
    monkeypatch.setattr(jobs, "SECONDS_ALONE", 0)
    monkeypatch.setattr(jobs.Worker, "listen", lambda self: listen(self) or self._ready.exception())
    monkeypatch.setattr(jobs.Worker, "submit", lambda self, texts: sizes.append(len(texts)) or submit(self, texts))
    return sizes


def reviews(folder, times, end=""):
    return save(folder / "a.csv", as_csv([("id", "text"), *enumerate(TEXTS * times)]) + end)


@pytest.mark.parametrize("method", START_METHODS)
def test_results_are_those_of_one_job(tmp_path, monkeypatch, handed_over, method):
    monkeypatch.setattr(jobs, "CAN_FORK", method == "fork")
    arguments = "label", reviews(tmp_path, 1000), "-e", "feedback", "--overrides", "trust=happy"
    alone = run(*arguments, "--jobs", 1)
    assert not handed_over
    shared = run(*arguments, "--jobs", 3)
    assert len(handed_over) >= 2 * jobs.BATCHES_AHEAD - 2
    assert shared.stdout == alone.stdout
    assert shared.stderr.splitlines()[-3:] == alone.stderr.splitlines()[-3:]
    assert "1,000 texts seem to be in French" in shared.stderr
    assert not multiprocessing.active_children()


def test_a_small_input_starts_no_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "get_context", lambda _: pytest.fail("A worker was started."))
    monkeypatch.setattr(jobs, "SECONDS_ALONE", 60)
    assert "30 labelled" in run("label", reviews(tmp_path, 1), "--jobs", 2).stderr


def test_reading_waits_for_a_slow_worker(monkeypatch):
    label_texts, parent, read = jobs.label_texts, os.getpid(), []
    monkeypatch.setattr(jobs, "SECONDS_ALONE", 0)
    monkeypatch.setattr(
        jobs, "label_texts", lambda *given: time.sleep(0.002 if os.getpid() == parent else 0.2) or label_texts(*given)
    )
    with jobs.Jobs(DetectorOptions().analyser(), DetectorOptions().analyser, 2) as processes:
        for done, _ in enumerate(processes.label_all(read.append(n) or ["glad"] for n in range(60))):
            assert len(read) - done <= 4 * jobs.BATCHES_AHEAD + 1


def test_a_fault_in_the_file_leaves_nothing_behind(tmp_path, handed_over):
    path = reviews(tmp_path, 300, "1,glad, and more\n")
    assert "has 3 cells" in run("label", path, "-j", 2, "-o", tmp_path / "b.csv", fails=True).stderr
    assert handed_over
    assert (list(tmp_path.iterdir()), multiprocessing.active_children()) == ([path], [])


def test_a_workers_error_is_the_commands(tmp_path, handed_over, parser):
    path = save(tmp_path / "a.csv", "id,text\n1," + "glad " * 300_000)
    said = run("label", path, "-j", 2, "--pipeline", "en_core_web_sm", "--syntax", fails=True).stderr
    assert (handed_over, "too long to parse" in said) == ([1], True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("method", "whom", "name", "status"),
    [
        (START_METHODS[0], "all", "SIGINT", 130),
        (START_METHODS[0], "all", "SIGTERM", 143),
        ("spawn", "parent", "SIGTERM", 143),
        (START_METHODS[0], "worker", "SIGKILL", 1),
        (START_METHODS[0], "parent", "SIGKILL", -9),
    ],
)
def test_signals_leave_nothing_behind(tmp_path, method, whom, name, status):
    (folder := tmp_path / "work").mkdir()
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); from spacy_unsed.analysis import jobs;"
        f"jobs.CAN_FORK = {method == 'fork'}; from spacy_unsed.cli import app; app()"
    )
    with reviews(tmp_path, 20_000).open() as rows:
        command = [sys.executable, "-c", program, "label", "-j", "3", "-o", folder / "out.xlsx"]
        environment = os.environ | {"TMPDIR": str(folder)}
        parent = psutil.Popen(command, stdin=rows, stderr=subprocess.PIPE, env=environment, start_new_session=True)
    while len(children := parent.children()) < 2 or children[-1].cpu_times().user < 0.1:
        assert parent.poll() is None
        time.sleep(0.02)
    # The copy of standard input, and the partial output.
    assert len(list(folder.iterdir())) == 2
    for process in {"all": [*children, parent], "parent": [parent], "worker": children[-1:]}[whom][::-1]:
        process.send_signal(signal.Signals[name])
    # The workers hold standard error too, so it ends only when the last of them has.
    said = parent.communicate(timeout=60)[1].decode()
    assert (parent.returncode, "Traceback" in said, "--jobs 1" in said) == (status, False, whom == "worker")
    assert status == -9 or not list(folder.iterdir())
