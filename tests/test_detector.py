import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_unsed import Detector, UnsedError, explain
from spacy_unsed.files.books import Unit, split
from spacy_unsed.files.streams import read_text
from spacy_unsed.language.morphology import Stemmer
from spacy_unsed.text import cache

PIECES = """I not never but if so very happy sad terrified Joy Miss Carter Elizabeth Sweet pain-free -- , . 😭 :) #SoSad over the moon der und
xqzzv wish although or happier "glad" (angry), Mr. wonderful. 'tis 1,000 http://example.com/sad""".split()
wordy = st.lists(st.sampled_from([*PIECES, "\n\n", "\0"]), max_size=25).map(" ".join)
texts = wordy | st.text(max_size=60)


def test_missing_values(detector):
    column = pd.Series(
        ["I am glad", None, float("nan"), pd.NA, np.float32("nan"), ""], index=range(9, 3, -1), dtype=object
    )
    assert detector.predict(column) == ["joy", None, None, None, None, "neutral"]
    scores = detector.scores(iter(column))
    assert (scores.dtype, scores.shape) == (np.float32, (6, 6))
    assert np.isnan(scores).all(axis=1).tolist() == [False, True, True, True, True, False]
    assert (detector.predict([]), detector.scores([]).shape) == ([], (0, 6))
    assert detector.predict(np.array(["I am glad"])) == detector.predict(["I am glad \ud800"]) == ["joy"]


@pytest.mark.parametrize("given_texts", ["I am glad", b"glad", pd.DataFrame({"text": ["glad"]}), [3], [["glad"]], None])
def test_anything_but_a_column_of_texts_is_refused(detector, given_texts):
    with pytest.raises(UnsedError, match="text"):
        detector.predict(given_texts)


def test_an_arrow_column(detector):
    texts = ["I am glad", None, "I am furious"] * 1000
    for column in (
        pa.array(texts),
        pa.chunked_array([texts[:7], texts[7:]]),
        pd.Series(texts, dtype="string[pyarrow]"),
    ):
        assert detector.predict(column) == ["joy", None, "anger"] * 1000


def test_a_bare_string_is_no_seed_list():
    with pytest.raises(UnsedError, match="list of words"):
        Detector({"joy": "happy"})


def test_pickle():
    assert pickle.loads(pickle.dumps(Detector(["awe"], threshold=0))).predict(["table"]) == ["awe"]


@given(st.lists(texts, max_size=6))
def test_scores_never_depend_on_the_batch(detector, batch):
    together = detector.scores(batch)
    assert ((together >= 0) & (together <= 1)).all()
    assert together.tolist() == [detector.scores([text])[0].tolist() for text in batch]


@given(st.lists(texts, max_size=4))
def test_components_take_any_text_in_any_batch(nlp, batch):
    for doc in nlp.pipe(batch):
        alone = nlp(doc.text)
        for name in ("emotion", "ontology_emotion"):
            assert doc._.get(name + "_scores") == alone._.get(name + "_scores") == doc[:]._.get(name + "_scores")
            assert "".join(piece for piece, _ in explain(doc, name).pieces()) == doc.text
        spans = [[(span.start, span.end) for span in d.spans["ontology_emotion"]] for d in (doc, alone)]
        assert spans[0] == spans[1]


@given(wordy)
def test_the_fast_ways_of_reading_change_no_word(detector, text):
    lexicon = detector._method.reader.lexicon
    words = [word for run in text.replace("\n\n", ".").split() for word in lexicon.speller.split(run, lexicon.rows)]
    assert (detector._method.reader._reader._cache.texts([text])[:-1] >> 2).tolist() == list(map(lexicon.find, words))


@pytest.mark.parametrize("settings", [{}, {"lang": "de"}, {"lang": "pt"}, {"overrides": {"joy": ["Apple", "New Day"]}}])
def test_the_spellings_that_are_read_in_advance_have_their_own_codes(settings):
    reader = Detector(**settings)._method.reader
    words, codes = reader.lexicon.common_spellings()
    assert len(words) > 30_000
    assert [[code] for code in codes.tolist()] == [[code for _, code in reader.lexicon.words(word)] for word in words]
    assert reader._reader._cache.texts([" ".join(words)])[:-1].tolist() == codes.tolist()


def test_a_cache_keeps_nearly_all_that_it_knows_as_it_grows():
    asked = []
    numbers = cache.CodeCache(lambda run: asked.append(run) or [int(run), 7], end=0)
    batches = [" ".join(map(str, range(start, start + 5000))) for start in range(0, 100_000, 5000)]
    for _ in range(2):
        codes = np.concatenate([numbers.texts([batch])[:-1] for batch in batches])
        assert codes[::2].tolist() == list(range(100_000)) and set(codes[1::2].tolist()) == {7}
    assert len(asked) < 115_000


@given(st.lists(st.sampled_from(["wept", "geese", "dying", "happier", "Häuser", ""]) | st.text(max_size=9)))
def test_words_have_the_same_stems_singly_and_together(words):
    for stemmer in (Stemmer("en", "en", exceptions={"dying": "dy"}), Stemmer("xx", "xx"), Stemmer("en", "en", False)):
        assert list(map(stemmer, words)) == stemmer.stems(words)


def test_a_phrase_is_found_in_a_large_batch_as_in_a_small_one(detector):
    phrases = ["over the moon", "fed up", "fed-up", "over-the-moon", "over the-moon", "in the box", "can not wait"]
    assert detector.scores(phrases * 50)[-7:].tolist() == [detector.scores([text])[0].tolist() for text in phrases]


def test_threads_and_a_cache_that_overflows(monkeypatch, detector):
    columns = [
        [f"{PIECES[(i * n) % len(PIECES)]} word{chr(97 + i % 26) * n} sad" for i in range(400)] for n in range(1, 9)
    ]
    expected = [detector.scores(column).tolist() for column in columns]
    monkeypatch.setattr(cache, "FIRST_SLOTS", 4)
    monkeypatch.setattr(cache, "SLOTS", 16)
    monkeypatch.setattr(cache, "MAX_CODES", 50)
    small = Detector()
    with ThreadPoolExecutor(4) as pool:
        assert [scores.tolist() for scores in pool.map(small.scores, columns * 3)] == expected * 3
    small.predict(["glad"])
    assert len(small._method.reader._reader._cache._codes) <= 52


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("😭" * 100_000, "sadness"),
        ("a" * 1_000_000, "neutral"),
        ("not " * 10_000 + "sad", "neutral"),
        ("sad but " * 20_000, "sadness"),
        ("a" + "\u0316\u0301" * 500_000 + " I am furious", "anger"),
    ],
    ids=["emoji", "token", "negations", "contrasts", "combining marks"],
)
def test_extreme_texts(detector, text, label):
    assert detector.predict([text]) == [label]


def test_agreement_with_the_pipeline_on_a_novel(shared, nlp, detector):
    text = read_text(shared / "samples/books/1342-0.txt")
    sentences = [text[start:end] for start, end in split(text, Unit.SENTENCE, ["mr", "mrs"])]
    agreed = [
        doc._.emotion == label for doc, label in zip(nlp.pipe(sentences), detector.predict(sentences), strict=True)
    ]
    assert len(agreed) > 5000
    assert np.mean(agreed) >= 0.99
