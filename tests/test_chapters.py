import csv
from io import StringIO
from itertools import pairwise

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

from spacy_unsed.files.chapters import find_chapters, title_of, with_front_matter

PROSE = "It was a long day, and the road went on over the hills.\n" * 30


def book(*headings, front=""):
    return front + "".join(f"\n\n{heading}\n\n{PROSE}" for heading in headings)


def names(text):
    return " ".join(chapter.name for chapter in find_chapters(text))


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["Chapter 1", "Chapter 2", "Chapter 3"], "1 2 3"),
        (["CHAPTER I. The Road", "CHAPTER II--Home", "CHAPTER III"], "1 2 3"),
        (["CHAPTER THE FIRST", "CHAPTER THE SECOND"], "1 2"),
        (["Chapter Twenty", "Chapter Twenty-one", "CHAPTER TWENTY TWO."], "20 21 22"),
        (["I", "     II.", "III", "EPILOGUE"], "1 2 3 Epilogue"),
        (["PROLOGUE", "1. The Road", "2. Home", "3. Away", "4. Back"], "Prologue 1 2 3 4"),
        (["STAVE I: A GHOST", "STAVE II: ANOTHER"], "1 2"),
        (["Capítulo primero", "Capítulo II", "Capítulo III"], "1 2 3"),
        (["## The road", "## Home"], "1 2"),
        (["VOLUME I\n\nCHAPTER I", "CHAPTER II", "VOLUME II\n\nCHAPTER I", "CHAPTER II"], "1.1 1.2 2.1 2.2"),
        (["CHAPTER I", "CHAPTER II", "CHAPTER VIII", "CHAPTER IV"], "1 2 3 4"),
        (["Chapter 1\n\nI", "II", "Chapter 2\n\nI", "II"], "1 2"),
        (["Chapter 1"], ""),
        (["Chapter one was lost.", "Chapter two was found."], ""),
        (["I", "I", "I"], ""),
        (["Shopping\n\n1. Eggs\n2. Milk\n3. Tea", "More"], ""),
    ],
)
def test_headings(headings, expected):
    assert names(book(*headings)) == expected


def test_a_table_of_contents_is_not_the_chapters():
    headings = ["CHAPTER I. The Road", "CHAPTER II. Home", "CHAPTER III. Away"]
    text = book(*headings, front="\n".join(["CONTENTS", *headings, "", PROSE]))
    assert [chapter.start for chapter in find_chapters(text)] == [text.rindex(heading) for heading in headings]


STORIES = ["The Lost Key", "A Night at Sea", "Who Goes There"]


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("contents", ["", "Contents\n\n" + "".join(f"{title} .... 9\n\n" for title in STORIES)])
@pytest.mark.parametrize("paragraph_end", ["\n\n", "\n"])
def test_titles_without_numbers(case, contents, paragraph_end):
    text = book(*map(case, STORIES), front=f"THREE TALES\n\nBy A. Writer\n\n{contents}") + "\nTHE END\n"
    chapters = find_chapters(text.replace(".\nIt", ".\n\nIt").replace("\n\n", paragraph_end))
    assert [(chapter.name, chapter.heading) for chapter in chapters] == list(
        zip("123", map(case, STORIES), strict=True)
    )


def test_a_notice_inside_a_listed_story_is_no_title():
    text = book("THE LOST KEY", "NO ENTRY", "A NIGHT AT SEA", front="CONTENTS\n\nThe Lost Key\nA Night at Sea")
    assert [chapter.heading for chapter in find_chapters(text)] == ["THE LOST KEY", "A NIGHT AT SEA"]


@pytest.mark.parametrize(
    "text",
    [
        book(*["JANE.", "TOM."] * 4),
        book('"STOP!"', '"Who Goes There?"', "Dear Jane,", "Yours Truly,"),
        PROSE * 9 + book("NO ENTRY", "KEEP OUT", "GO HOME"),
        book("NO ENTRY", "KEEP OUT", "GO HOME") + PROSE * 30,
    ],
    ids=["speakers", "speech and letters", "late notices", "early notices"],
)
def test_other_short_lines_are_no_titles(text):
    assert names(text) == ""


def test_a_title_below_the_number_is_part_of_the_heading():
    text = book("CHAPTER I\n\n   Down the Rabbit-Hole", 'CHAPTER II\n\n"Stop!"')
    assert [chapter.heading for chapter in find_chapters(text)] == ["CHAPTER I. Down the Rabbit-Hole", "CHAPTER II"]


@pytest.mark.parametrize(
    ("file", "title", "chapters"),
    [
        ("1342-0.txt", "Pride and Prejudice", 61),
        ("11-0.txt", "Alice’s Adventures in Wonderland", 12),
        ("alice30.txt", "Alice in Wonderland", 12),
        ("35.txt", "The Time Machine", 13),
        ("timem11.txt", "The Time Machine", 13),
    ],
)
def test_real_books(shared, file, title, chapters):
    text = (shared / "samples/books" / file).read_text("utf-8-sig")
    assert (title_of(text), len(find_chapters(text))) == (title, chapters)


def test_titles():
    assert title_of("# The Road\n\n## One\n\n## Two") == "The Road"
    assert title_of("# One\n\ntext\n\n# Two") is title_of("Title: no header\n\ntext") is None


@given(st.lists(st.sampled_from(["Chapter 1", "Chapter 2", "I", "II", "III", "# A", "EPILOGUE", "", " ", PROSE])))
def test_chapters_lose_no_text(lines):
    text = "\n".join(lines)
    chapters = with_front_matter(text)
    assert "".join(text[chapter.start : chapter.end] for chapter in chapters).split() == text.split()
    assert all(one.start <= one.heading_end <= one.end == other.start for one, other in pairwise(chapters))


def test_label_by_chapter(tmp_path):
    text = "A Tale\n\nChapter 1\n\n" + "I am glad. " * 40 + "\n\nChapter 2\n\n" + "I am terrified. " * 40
    (path := tmp_path / "a.txt").write_text(text)
    rows = list(csv.DictReader(StringIO(run("label", path, "--by", "chapter").stdout)))
    assert [(row["chapter"], row["heading"]) for row in rows] == [("", ""), ("1", "Chapter 1"), ("2", "Chapter 2")]
    assert [row["emotion"] for row in rows[1:]] == ["joy", "fear"]
    assert all(text[int(row["start"]) : int(row["end"])] == row["text"] for row in rows)
    assert "Found no headings" in run("label", "--by", "chapter", input="I am glad").stderr
