import re
from collections import Counter
from html import unescape

import numpy as np
import pandas as pd
import pytest
import spacy
from conftest import pipeline, run
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_unsed import UnsedError, report_books
from spacy_unsed.analysis.report.book.arcs import smooth
from spacy_unsed.analysis.report.book.prose import blocks

HAPPY, AFRAID, CALM = "The girl was happy. ", "The girl was afraid. ", "The door is there. "
TALE = "".join(
    f"Chapter {n}\n\n{text}\n\n"
    for n, text in enumerate([CALM * 90 + HAPPY * 10, CALM * 40 + AFRAID * 20 + CALM * 40, CALM * 100], 1)
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("books"), pipeline()

    def report(*texts, **options):
        paths = [folder / f"book{n}.txt" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return report_books(*paths, **{"nlp": nlp, **options})

    return report


def of(report, name, emotion):
    return [record for record in report.records(name) if record["emotion"] == emotion]


def test_a_marked_contraction_is_whole(report):
    words = report("I don’t like it. I didn't understand. She isn't happy.").records("words")
    assert {record["word"] for record in words} == {"don’t like", "didn't understand", "isn't happy"}


def test_each_peak_of_a_transcript_without_full_stops_has_its_own_passage(report):
    text = (CALM * 500 + AFRAID * 50 + CALM * 500 + HAPPY * 50).replace(".", "").lower()
    [fear], [joy] = (of(report(text), "peaks", emotion) for emotion in ("fear", "joy"))
    assert "afraid" in fear["passage"] and "afraid" not in joy["passage"] and len(joy["passage"]) <= 2000


def test_arcs_compare_across_lengths(tmp_path):
    (shelf := tmp_path / "shelf").mkdir()
    for name, times in (("short.txt", 10), ("long.txt", 100)):
        (shelf / name).write_text(HAPPY * times + AFRAID * times)
    run("report", shelf, "--bins", 4, "-o", tmp_path / "arcs.csv")
    arcs = pd.read_csv(tmp_path / "arcs.csv")
    assert list(arcs.columns[:7]) == ["book", "bin", "first_word", "words", "emotion", "rate", "smoothed_rate"]
    for book in ("short.txt", "long.txt"):
        assert arcs.query(f"book == '{book}' and emotion == 'joy'")["rate"].tolist() == [250, 250, 0, 0]


def test_smoothing_keeps_a_level_arc_level_at_its_ends():
    sizes = np.array([10, 11] * 50)
    assert smooth(3.0 * sizes[:, None], sizes) == pytest.approx(3)
    spike = smooth(np.eye(100)[:, [50]], np.ones(100))[:, 0]
    assert spike[55] / spike[50] == pytest.approx(np.exp(-2))


def test_a_mean_depends_on_runs_of_feeling_but_not_on_sentence_length(report):
    even = (HAPPY + CALM) * 200
    short, long, bunched = of(report(even, even.replace(". The", ", the"), HAPPY * 200 + CALM * 200), "means", "joy")
    assert short["rate"] == bunched["rate"] == 125
    assert [short[key] for key in ("rate", "low", "high")] == [long[key] for key in ("rate", "low", "high")]
    # Half of 20 blocks have 250 and half none, so the standard error is 125 / sqrt(19).
    assert bunched["high"] - bunched["low"] == pytest.approx(2 * 2.093 * 125 / 19**0.5, rel=0.02)
    assert short["high"] - short["low"] < 40


def test_chapters_are_in_the_numbers_and_on_the_axis(report):
    made = report(TALE)
    assert [(r["chapter"], r["words"], r["count"]) for r in of(made, "chapters", "fear")] == [
        ("1", 401, 0),
        ("2", 401, 20),
        ("3", 401, 0),
    ]
    [peak] = of(made, "peaks", "fear")
    assert (peak["chapter"], peak["passage"]) == ("2", AFRAID.strip())
    assert peak["position"] == pytest.approx(0.5, abs=0.02)
    assert [record["chapter"] for record in of(made, "arcs", "fear")][::33] == ["1", "2", "2", "3"]
    assert [(record["word"], record["count"]) for record in of(made, "words", "fear")] == [("afraid", 20)]
    assert [label.get_text() for label in made.figure().axes[-1].get_xticklabels()] == ["1", "2", "3"]


def test_no_line_leaves_its_frame(report):
    for made in (report(TALE), report(TALE, HAPPY * 50)):
        for axes in made.figure().axes:
            assert max(max(line.get_ydata()) for line in axes.lines) <= axes.get_ylim()[1]


def test_books_with_one_title_are_told_apart(report):
    text = "# Emma\n\n" + HAPPY
    assert {r["title"] for r in report(text, text, "# Kim\n\n" + HAPPY).records("means")} == {
        "Emma (book0.txt)",
        "Emma (book1.txt)",
        "Kim",
    }


PIECES = ["happy", "not", "n't", "so", "terrified", "sad,”--said", "#happysad", "passed away", "&amp;", "<b>", "door"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", ". ", "\n", "\n\n", "-", ""])), max_size=40))
def test_what_is_marked_is_what_is_counted_and_the_text_is_whole(report, pieces):
    made = report(text := "Start " + "".join(word + gap for word, gap in pieces))
    html = " ".join(block.html for block in blocks(made.book, {0, 2}))
    counted = {record["emotion"]: record["count"] for record in made.records("means") if record["count"]}
    assert Counter(re.findall(r'<mark [^>]*title="(\w+)"', html)) == counted
    assert sum(r["rate"] * r["words"] for r in made.records()) / 1000 == pytest.approx(sum(counted.values()), abs=0.01)
    assert unescape(re.sub("<[^>]*>", "", html)).split() == text.split()


def test_a_shelf_passes_over_a_file_with_only_numbers_but_not_one_of_emoji(report):
    assert {record["book"] for record in report(HAPPY, "1984", "😡😡").records()} == {"book0.txt", "book2.txt"}


def test_verse_keeps_its_lines_and_prose_does_not(report):
    prose = "It was a long day, and the road went on and on over the hills to\n" * 12 + "the _sea_.\n\n"
    first, verse, _ = blocks(
        report(prose + "   How doth the little crocodile\n   Improve his tail\n\n" + prose).book, ()
    )
    assert (first.keeps_lines, verse.keeps_lines) == (False, True)
    assert verse.html.startswith("   How") and "<i>sea</i>" in first.html


def test_characters(report, parser):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("unsed")
    text = "Then Anne feared Edmund. " * 5 + CALM * 50 + "Then Edmund was happy. Later Nan was happy. " * 3
    made = report(text, nlp=nlp, characters={"Anne": ["Nan"], "Edmund": []})
    found = Counter(
        (r["character"], r["emotion"], r["target"], r["position"] > 0.5) for r in made.records("characters")
    )
    assert found == {
        ("Anne", "fear", "Edmund", False): 5,
        ("Anne", "joy", None, True): 3,
        ("Edmund", "joy", None, True): 3,
    }
    assert "Toward Edmund" in made.page()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda report: report(TALE).records("characters"), "need an English parser"),
        (lambda report: report(TALE).figure("trend"), "Choose from: arcs, means"),
        (lambda report: report(HAPPY).figure("chapters"), "no chapters"),
        (lambda report: report("..."), "has no words"),
        (lambda report: report(*[HAPPY] * 9).figure("arcs"), "holds 8 books"),
        (lambda report: report(TALE, emotions="isear"), "not both"),
    ],
)
def test_mistakes(report, call, message):
    with pytest.raises(UnsedError, match=message):
        call(report)
