"""Text that an export has garbled counts as the clean text does, and line breaks count where they end a statement."""

import html

import pytest
from conftest import pipeline
from hypothesis import given
from hypothesis import strategies as st

from spacy_unsed import Detector, explain
from spacy_unsed.text.markup import all_without_markup, traced, without_markup

DIRTY = {
    "We weren&#39;t afraid": "We weren't afraid",
    "We weren&amp;#x27;t afraid": "We weren't afraid",
    "We weren&rsquo;t glad": "We weren't glad",
    "never&nbsp;angry": "never angry",
    "No refund<br>Furious": "No refund\nFurious",
    "not yet<BR /><br />furious": "not yet\n\nfurious",
    '<p class="angry">Not <b>sad</b></p><p>Delighted</p>': "Not sad\n\nDelighted",
    "No answer\\r\\nTerrified": "No answer\nTerrified",
    "No refund _x000D_ Furious": "No refund \n Furious",
    "He doesn\\'t hate it": "He doesn't hate it",
    "He doesn\\u2019t hate it": "He doesn't hate it",
    "He doesnâ€™t hate it": "He doesn't hate it",
    "He doesnâ\x80\x99t hate it": "He doesn't hate it",
    "He doesn‚Äôt hate it": "He doesn't hate it",
    "He doesn\ufffdt hate it": "He doesn't hate it",
    "again ðŸ˜¡": "again 😡",
    "you &lt;3": "you <3",
}


@pytest.mark.parametrize(("dirty", "clean"), DIRTY.items())
def test_markup_counts_as_the_clean_text(nlp, detector, dirty, clean):
    expected = detector.scores([clean])[0]
    assert detector.scores(["R & D", dirty])[1] == pytest.approx(expected)
    _, doc, _ = nlp.pipe(["R & D", dirty, "a\nb"])
    assert doc._.emotion_vector == pytest.approx(expected)
    assert doc[:]._.emotion_vector == pytest.approx(expected)
    assert doc._.ontology_emotion_scores == nlp(clean)._.ontology_emotion_scores


def test_offsets_are_those_of_the_original(nlp):
    text = "It wasn&#39;t <i>sad</i><br />Furious\\nTerrified"
    found = {word.text: (word.start, word.emotion) for word in explain(nlp(text)).words}
    assert [found[word] for word in ("sad", "Furious", "Terrified")] == [(17, None), (30, "anger"), (39, "fear")]


@pytest.mark.parametrize("text", ["a < b and c > d", "AT&T; fish &chips;", "I <3 you >:(", "pâte, Ãland", "<sad face>"])
def test_what_only_looks_like_markup_is_kept(text):
    assert without_markup(text) == text


@given(st.lists(st.lists(st.sampled_from([*DIRTY, "&", "<", "\\", " ", "\n", "é"]), max_size=4).map("".join)))
def test_every_way_of_cleaning_agrees(nlp, texts):
    cleaned = list(map(without_markup, texts))
    assert list(all_without_markup(texts)) == cleaned == [traced(text)[0] for text in texts]
    for doc in nlp.pipe(texts):
        assert "".join(piece for piece, _ in explain(doc).pieces()) == doc.text


@given(st.text("ab '\"<>&é", max_size=20))
def test_escaping_is_undone(text):
    assert without_markup(html.escape(text)) == text


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("No delays\nDelighted with it", True),
        ("no delays\ndelighted with it", True),
        ("Could not fault it\r\nVery happy", True),
        ("No delays\nI am delighted", True),
        ("She was not\nafraid", False),
        ("Nobody present\nwas afraid", False),
        ("and in all of those long years he had never once found\nElizabeth afraid", False),
        ("and in all of those long years he had not felt the slightest\nfear", False),
    ],
)
def test_line_breaks(nlp, detector, text, ends):
    expected = detector.scores([text.replace("\r", "").replace("\n", ". " if ends else " ")])[0]
    assert detector.scores([text])[0] == pytest.approx(expected)
    assert nlp(text)._.emotion_vector == pytest.approx(expected)


def test_an_override_keeps_its_symbols():
    overrides, texts = {"anger": ["C++", "F#", "win10"]}, ["C++", "C", "F#", "F", "win10", "10"]
    assert Detector(overrides=overrides).predict(texts) == ["anger", "neutral"] * 3
    assert [doc._.emotion for doc in pipeline(overrides=overrides).pipe(texts)] == ["anger", "neutral"] * 3
