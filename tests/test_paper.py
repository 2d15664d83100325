"""Agrawal and An's equations, against values worked out by hand from TINY_CORPUS.

Occurrences: happy 2, glad 2, sad 3, cake 4, sun 2, rain 3.
Meetings with (happy, glad, sad): cake (3, 1, 1), sun (1, 1, 0), rain (0, 1, 3).
"""

from math import sqrt

import numpy as np
import pytest
from conftest import TINY_EMOTIONS, build, pipeline
from spacy.tokens import Doc

from spacy_unsed import UnsedError

CAKE = np.array([sqrt(3 / (4 * 2) * 1 / (4 * 2)), 1 / (4 * 3)])
SUN = np.array([sqrt(1 / (2 * 2) * 1 / (2 * 2)), 0])
# Rain never met happy. Chance gives 3 * 5/17 meetings, so it counts as half of one.
RAIN = np.array([sqrt(0.5 / (3 * 2) * 1 / (3 * 2)), 3 / (3 * 3)])


@pytest.fixture
def score(tiny_tables):
    def score(words, pos, heads=None, deps=None, **config):
        nlp = pipeline(
            **{"method": "paper", "tables": tiny_tables, "emotions": TINY_EMOTIONS, "threshold": 0.1} | config
        )
        return nlp(Doc(nlp.vocab, words.split(), pos=pos.split(), heads=heads, deps=deps and deps.split()))

    return score


def test_word_vectors_and_their_mean(score):
    doc = score("cakes sun rain table happy", "NOUN ADJ VERB ADV DET", context=False)
    assert np.array([token._.emotion_vector for token in doc]) == pytest.approx(
        np.array([CAKE, SUN, RAIN, [0, 0], [0, 0]])
    )
    assert doc._.emotion_vector == pytest.approx((CAKE + SUN + RAIN) / 4)
    assert doc[1:3]._.emotion_vector == pytest.approx((SUN + RAIN) / 2)


@pytest.mark.parametrize(("threshold", "label"), [(0.25, "joy"), (0.2501, "neutral")])
def test_the_top_emotion_must_reach_the_threshold(score, threshold, label):
    assert score("sun", "NOUN", context=False, threshold=threshold)._.emotion == label


@pytest.mark.parametrize(("head", "dep"), [("NOUN", "amod"), ("VERB", "acomp")])
def test_a_dependent_is_averaged_with_its_influencer(score, head, dep):
    doc = score("rain cake", f"ADJ {head}", [1, 1], f"{dep} ROOT")
    assert doc[0]._.emotion_vector == pytest.approx(RAIN)
    assert doc[1]._.emotion_vector == pytest.approx((CAKE + RAIN) / 2)
    assert score("rain cake", f"ADJ {head}", context=False)[1]._.emotion_vector == pytest.approx(CAKE)


def test_negation_zeroes_its_word_even_through_a_copula(score):
    doc = score("sun is not rain", "NOUN AUX PART ADJ", [1, 1, 1, 1], "nsubj ROOT neg acomp")
    assert not doc[3]._.emotion_vector.any()
    assert doc._.emotion_vector == pytest.approx(SUN / 2)


def test_without_stemming_forms_stay_apart(tmp_path, score):
    tables = build(tmp_path, ["happy glad cakes", "sad cake"], "--no-stem")
    doc = score("cakes cake", "NOUN NOUN", context=False, tables=tables)
    assert [token._.emotion_vector.tolist() for token in doc] == [[1, 0], [0, 1]]


def test_it_says_what_it_needs(score):
    with pytest.raises(UnsedError, match="tagger"):
        pipeline(method="paper")("I am glad")
    with pytest.raises(UnsedError, match="parser.*no parse"):
        score("sun", "NOUN")
    with pytest.raises(UnsedError, match="syntax=True needs"):
        pipeline(syntax=True)("I am glad")


def test_with_a_real_parser(parser):
    component = pipeline(method="paper").get_pipe("unsed")
    texts = ["She is sad", "She is not sad", "They were terrified", ""]
    assert [doc._.emotion for doc in component.pipe(parser.pipe(texts))] == ["sadness", "neutral", "fear", "neutral"]
