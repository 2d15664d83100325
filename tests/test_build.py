import bz2
import gzip
import html
import json
import lzma
import os
import random
import signal
import sys
from collections import Counter
from concurrent.futures import Executor
from importlib.util import find_spec
from multiprocessing import active_children
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import TINY_CORPUS, build, pipeline, require, run, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_unsed import Detector, UnsedError
from spacy_unsed.language.morphology import Stemmer
from spacy_unsed.tables.counts import Counts
from spacy_unsed.tables.folder import Tables
from spacy_unsed.training import corpus, executors, shards
from spacy_unsed.training.counting import Plan, ShardCounts, count_shard
from spacy_unsed.training.executors import InProcess, Processes, Workers, start_workers
from spacy_unsed.training.merging import merge

WORDS = ["happy", "sad", "cake", "rain", "sun", "dog"]
PLAN = Plan(Stemmer("en", "en", enabled=False), "", ("happy", "sad"))
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><ns>0</ns><revision><text>'''Happy''' [[Dog|dogs]]{{infobox|x=y}}&lt;ref&gt;cited&lt;/ref&gt; [[File:a.png|thumb]]</text></revision></page>
<page><ns>1</ns><revision><text>talk</text></revision></page>
<page><ns>0</ns><redirect title="Dog"/><revision><text>#REDIRECT [[Dog]]</text></revision></page></mediawiki>"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def words_of(path):
    return " ".join(corpus.Corpus.find([str(path)], None, print).documents())


@pytest.fixture
def many_shards(tmp_path, monkeypatch):
    for module in (corpus, shards):
        monkeypatch.setattr(module, "PIECE", 2000)
    (path := tmp_path / "long.txt").write_text(" ".join(random.Random(0).choices(WORDS, k=5000)))
    return path


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=70), min_size=1, max_size=4), st.integers(5, 400))
def test_counts_equal_a_plain_count_however_documents_are_cut(tmp_path_factory, documents, piece):
    folder = tmp_path_factory.mktemp("counts")
    with pytest.MonkeyPatch.context() as patch:
        for module in (corpus, shards):
            patch.setattr(module, "PIECE", piece)
        passages = corpus.Corpus([write_jsonl(folder / "a.jsonl", map(" ".join, documents))]).passages()
        counted = shards.count_corpus(passages, PLAN, Workers(InProcess(), lambda: 1), folder)
    counts = Counts(merge(counted.shards, PLAN).data)
    pairs = Counter((a, b) for d in documents for i, a in enumerate(d) for j, b in enumerate(d) if 0 < abs(i - j) <= 16)
    assert counted.documents == len(documents)
    assert dict(zip(counts.stems, counts.frequencies, strict=True)) == Counter(word for d in documents for word in d)
    for seed in counts.columns:
        assert counts.column(seed).tolist() == [pairs[seed, stem] for stem in counts.stems]


def test_counts_do_not_overflow(tmp_path):
    large = np.array([2**32 - 1])
    (path := tmp_path / "shard").write_bytes(
        ShardCounts(["happy"], large, ["happy"], large, np.array([0]), large).to_bytes()
    )
    assert Counts(merge([path] * 3, PLAN).data).column("happy").tolist() == [3 * (2**32 - 1)]


def test_one_process_several_and_dask_give_the_same_bytes(tmp_path, many_shards):
    from distributed import LocalCluster

    run("build", many_shards, "-o", tmp_path / "one", "-j", 1)
    run("build", many_shards, "-o", tmp_path / "two", "-j", 2)
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        run("build", many_shards, "-o", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
    assert contents(tmp_path / "one") == contents(tmp_path / "two") == contents(tmp_path / "dask")


def test_a_failed_build_keeps_the_old_tables_and_resumes(tmp_path, many_shards):
    tables = build(tmp_path, TINY_CORPUS)
    before = contents(tables)
    (late := tmp_path / "late.jsonl").write_text('{"text": "sad"}\n{"text": ')
    assert "late.jsonl, line 2" in run("build", many_shards, late, "-o", tables, "-j", 1, fails=True).stderr
    assert contents(tables) == before
    write_jsonl(late, ["sad"])
    assert "Resumed" in run("build", many_shards, late, "-o", tables, "-j", 1).stderr
    run("build", many_shards, late, "-o", tmp_path / "afresh", "-j", 1)
    assert contents(tables) == contents(tmp_path / "afresh")
    assert not list(tmp_path.glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_worker_loses_no_counts(tmp_path, many_shards):
    def passages(kill):
        for i, passage in enumerate(corpus.Corpus([many_shards]).passages()):
            if kill and i == 3:
                os.kill(active_children()[0].pid, signal.SIGKILL)
            yield passage

    def count(executor: Executor, kill):
        with executor:
            return merge(
                shards.count_corpus(passages(kill), PLAN, Workers(executor, lambda: 2), tmp_path / str(kill)).shards,
                PLAN,
            )

    assert count(Processes(2), kill=True) == count(InProcess(), kill=False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_dask_worker_loses_no_counts(tmp_path, many_shards):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:

        def passages():
            for i, passage in enumerate(corpus.Corpus([many_shards]).passages()):
                if i == 4:
                    os.kill(cluster.workers[0].pid, signal.SIGKILL)
                yield passage

        with start_workers(1, cluster.scheduler_address) as workers:
            counted = shards.count_corpus(passages(), PLAN, workers, tmp_path / "dask")
    alone = shards.count_corpus(
        corpus.Corpus([many_shards]).passages(), PLAN, Workers(InProcess(), lambda: 1), tmp_path
    )
    assert merge(counted.shards, PLAN) == merge(alone.shards, PLAN)


def test_a_workers_history_changes_no_count(tmp_path):
    results = []
    for earlier in ("dog sun", "rain cake sad"):
        count_shard(Plan(Stemmer("en", "en"), "", ("x",)), [corpus.Passage("x")])
        count_shard(PLAN, [corpus.Passage(earlier)])
        (path := tmp_path / "shard").write_bytes(count_shard(PLAN, [corpus.Passage(" ".join(WORDS))]))
        results.append(merge([path], PLAN))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "Happy dogs".encode("utf-16")),
        ("a.txt.gz", gzip.compress(b"Happy dogs")),
        ("a.jsonl.xz", lzma.compress(b'\xef\xbb\xbf{"text": "Happy dogs"}\r\n\r\n{"text": null}\n')),
        ("a.csv", b"id;review\n1;Happy dogs\n"),
        ("dump.xml-p1p2.bz2", bz2.compress(DUMP.encode())),
        (
            "a.txt",
            b"Legal\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\nHappy dogs\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\nLegal",
        ),
        (
            "a.txt",
            b"Legal\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\nHappy dogs\nEnd of Project Gutenberg Etext of A",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_readers(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "cover.png").write_bytes(b"\x89PNG\0")
    for path in (tmp_path, tmp_path / name, tmp_path / f"{name[0]}*"):
        assert words_of(path).replace("'", "").split() == ["Happy", "dogs"]


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("== Joy<ref>cited</ref> ==\nnow", "Joy now"),
        ("<blockquote>glad<ref>cited</ref> [[File:a.png|thumb|sad]]</blockquote>now", "glad now"),
        ("<div>[[Dog|dogs<ref name=a>cited</ref>]]</div>", "dogs"),
        ("glad [[Category: Sad things]] [[ category :Grief|key]] [[fr:Joie]]", "glad"),
        ("glad [[Категория: Тъга|ключ]] [[Картинка:a.JPG|мини|тъга]]", "glad"),
        ("a<br>b<br />c", "a b c"),
        ("[[wikt:joy|joy]]ful [[wikt:glee]] [[:fr:Joie|joie]]", "joyful glee joie"),
        ("[[Star Trek: Voyager]] [[:Category:Dogs|dogs]] un<b>happy</b>", "Star Trek: Voyager dogs unhappy"),
    ],
)
def test_wikitext(tmp_path, markup, prose):
    names = '<siteinfo><namespaces><namespace key="14">Категория</namespace></namespaces></siteinfo>'
    page = f"<page><ns>0</ns><revision><text>{html.escape(markup)}</text></revision></page>"
    (path := tmp_path / "a.xml").write_text(f"<mediawiki>{names}{page}</mediawiki>", encoding="utf-8")
    assert words_of(path).split() == prose.split()


def test_windows_gets_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(executors, "sys", SimpleNamespace(platform="win32"))
    with start_workers(64, None) as workers:
        assert workers.executor.jobs == workers.capacity() == 61


def test_real_books_and_dumps(shared):
    for book in (shared / "samples/books").iterdir():
        text = words_of(book)
        assert len(text) > 100_000
        assert "gutenberg" not in text.lower()
    for dump in (shared / "samples/mediawiki").glob("[be][gn]wiki-[lt]*.xml.bz2"):
        text = words_of(dump)
        assert len(text.split()) > 1000
        assert text.count("{{") + text.count("[[") + text.count("<ref") < len(text) / 20_000


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("bad.jsonl", b'{"text": "sad"}\n{"body": "x"}\n', "line 2.*--column"),
        ("bad.txt.gz", gzip.compress(b"sad " * 9999)[:-20], "damaged after character"),
        ("bad.xml", DUMP[:-30].encode(), "line 4, column"),
        ("bad.txt", b"sad\0\1", "not text"),
        ("bad.txt", "sad é\n".encode() + b"\xe9", "mixes encodings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_stops_the_build_or_is_skipped_whole(tmp_path, tiny_tables, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UnsedError, match=f"{name}.*{message.replace('damaged after character', 'damaged')}"):
        words_of(tmp_path / name)
    assert contents(build(tmp_path, TINY_CORPUS, tmp_path / name, "--skip-damaged")) == contents(tiny_tables)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], [], "empty"),
        (["...", ""], [], "empty"),
        (["a table"], [], "never mentions a seed"),
        (["sad"], ["--lang", "es"], "--emotions"),
        (["sad"], ["--lang", "nonesuch"], "no language"),
        (["sad"], ["--lang", "zh"], "spaces"),
        (["sad"], ["--extend", "default", "--no-stem"], "--extend keeps"),
    ],
)
def test_refusals(tmp_path, texts, options, message):
    path = write_jsonl(tmp_path / "a.jsonl", texts)
    assert message in run("build", path, "-o", tmp_path / "out", "-j", 1, *options, fails=True).stderr
    assert not (tmp_path / "out").exists()


def test_a_cue_file_with_an_unknown_role(tmp_path):
    (cues := tmp_path / "cues.toml").write_text('[roles]\nend = "fin"')
    path = write_jsonl(tmp_path / "a.jsonl", ["sad"])
    assert "'end' is unknown" in run("build", path, "-o", tmp_path / "out", "--cues", cues, fails=True).stderr


def test_tables_inside_the_corpus_folder_are_not_read(tmp_path):
    first = contents(build(tmp_path, TINY_CORPUS))
    run("build", tmp_path, "-o", tmp_path / "tables", "-j", 1)
    assert contents(tmp_path / "tables") == first


def test_a_layer_teaches_its_own_words_and_wrecks_no_others(tmp_path, detector):
    texts = ["The zorblat made me furious and angry at the table.", "I was so happy and glad with my flimwick."] * 15
    (seeds := tmp_path / "seeds.yaml").write_text("zest: [flimwick]\nrage: [furious]")
    tables = build(tmp_path, texts, "--extend", "default", "--emotions", seeds)
    taught = ["It was a zorblat", "two flimwicks"]
    assert detector.predict(taught) == ["neutral", "neutral"]
    extended = Detector(tables=tables)
    assert extended.predict(taught) == ["anger", "joy"]
    others = ["The table is in the room", "I am terrified", "She wept", "What a disgusting smell"]
    assert extended.predict(others) == detector.predict(others)
    assert extended.scores(others) == pytest.approx(detector.scores(others), abs=0.05)
    assert Detector({"zest": ["flimwick"]}, tables=tables).predict(["my flimwick"]) == ["zest"]


def test_a_layer_gives_no_mood_to_a_name_or_a_word_that_it_barely_has(tmp_path):
    frames = ["The {} made me furious and angry.", "I am so angry with my {}", "My {} broke and I am annoyed"]
    names = ["Kettlo", "Kettlo", "kettlo", "eBrewa", "eBrewa", "Quiltora", "Quiltora"]
    texts = [frame.format(word) for frame in frames for word in [*names, "zorblat", "ZORBLAT"]] * 3
    (seeds := tmp_path / "seeds.yaml").write_text("rage: [Quiltora]")
    tables = build(tmp_path, [*texts, "The mes is long"], "--extend", "default", "--emotions", seeds)
    ordered = [f"I ordered the {word}" for word in ("Kettlo", "kettlos", "eBrewa", "mes", "zorblat")]
    assert Detector(tables=tables).predict(ordered) == [*["neutral"] * 4, "anger"]
    assert Detector({"rage": ["Quiltora"]}, tables=tables).predict(["my Quiltora"]) == ["rage"]


@pytest.mark.parametrize(
    ("lang", "cues"), [("es", None), ("gd", '[roles]\nnegator = "no"')], ids=["snowball", "own cues"]
)
def test_another_language(tmp_path, lang, cues):
    emotions = {"alegría": ["feliz"], "miedo": ["asustado"]}
    (seeds := tmp_path / "seeds.json").write_text(json.dumps(emotions))
    (tmp_path / "cues.toml").write_text(cues or "")
    texts = ["Estoy feliz en la fiesta", "Estoy asustado por la araña", *["Estoy en la casa por la mesa"] * 8] * 30
    tables = build(
        tmp_path, texts, "--lang", lang, "--emotions", seeds, *["--cues", tmp_path / "cues.toml"] * bool(cues)
    )
    nlp = pipeline(lang=lang, tables=tables, emotions=emotions)
    labels = [
        nlp(text)._.emotion
        for text in ("Qué fiesta tan grande", "Veo una araña", "No estoy asustado", "La mesa", "Las arañas")
    ]
    assert labels == ["alegría", "miedo", "neutral", "neutral", "neutral" if cues else "miedo"]
    assert Detector(tables=tables).labels == ("alegría", "miedo")


def test_word_vectors_from_an_encoder_resume(tmp_path, monkeypatch):
    require(find_spec("sentence_transformers"), "the encoder extra")
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    from spacy_unsed.training import distilling, encoder, vocabulary

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (tmp_path / "vocab.txt").write_text("\n".join(tokens))
    BertTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path / "bert")
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(tmp_path / "bert")
    SentenceTransformer(str(tmp_path / "bert")).save(str(tmp_path / "teacher"))
    monkeypatch.setattr(vocabulary, "TODAYS_WORDS", 50)
    rng = random.Random(0)
    path = write_jsonl(tmp_path / "a.jsonl", [" ".join(rng.choices(WORDS, k=5)) for _ in range(200)])
    command = ["build", path, "-o", tmp_path / "out", "-j", 1, "--encoder", tmp_path / "teacher", "-e", "happy,sad"]

    with monkeypatch.context() as patch:
        patch.setattr(distilling, "fit", lambda *_: sys.exit("interrupted"))
        run(*command, fails=True)
    monkeypatch.setattr(encoder.Encoder, "_run", lambda *_: pytest.fail("encoded a text twice"))
    run(*command)
    tables = Tables.load(tmp_path / "out")
    assert tables.manifest["vectors"]["encoder"] == "teacher"
    assert {"cake", "🎂"} <= set(tables.vectors.words)
    assert Detector(["cake", "rain"], tables=tmp_path / "out").predict(["rain", "cake"]) == ["rain", "cake"]
