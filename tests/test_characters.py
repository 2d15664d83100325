"""Speakers, pronouns and names, and `unsed mentions`. The stories are model-written."""

import json

import pandas as pd
import pytest
import spacy
from conftest import require, run
from hypothesis import given
from hypothesis import strategies as st

from spacy_unsed import UnsedError, book_mentions
from spacy_unsed.analysis import mentions as analysis
from spacy_unsed.analysis.analyser import Analyser
from spacy_unsed.mentions.cast import read_characters
from spacy_unsed.mentions.pieces import LONGEST_PIECE, pieces_of
from spacy_unsed.mentions.quotations import find_paragraphs


@pytest.fixture(scope="module")
def analyser():
    require(analysis.has_parser(), "en_core_web_sm")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    detector = nlp.add_pipe("unsed")
    nlp.add_pipe("emotion_mentions")
    return Analyser(nlp, detector)


def named(mentions):
    return [mention.character for mention in mentions if mention.kind == "named"]


@pytest.mark.parametrize(
    ("story", "characters"),
    [
        ('"I am glad," said Jane.', ["Jane"]),
        ('Jane said, "I am glad."', ["Jane"]),
        ("“I am glad,” said Jane, “and I am sad.”", ["Jane", "Jane"]),
        ("'I'm glad,' said Jane.|'I'm sad,' said Tom.", ["Jane", "Tom"]),
        ('"Come in," said Jane.|"No," said Tom.|"I am sad."|"I am furious."', ["Jane", "Tom"]),
        ('"I am sad."|"Come in," said Tom.|"No," said Jane.', ["Jane"]),
        ('"Come in, Tom," said Jane.|"I am afraid of the dog."', ["Tom"]),
        ('Tom shut the door. "I am furious."', ["Tom"]),
        ('Tom turned to her and said:|"I am furious."', ["Tom"]),
        ('Jane sat down beside Tom.|"I am furious," he said.', ["Tom"]),
        ('"Come in," said Tom.|"No," said Jane. "It is late.|"And I am sad."', ["Jane"]),
        ('"Come in," said Jane.|Tom replied that he would.|"I am glad."', ["Jane"]),
        ('"You are angry, Tom," said Jane.', ["Tom"]),
        pytest.param(
            '"Go on," said Tom.|"Well," said Jane, "' + "the road went on. " * 200 + '"|II|"I was sad.|"So it ended."',
            ["Jane"],
            id="a tale goes on after a heading",
        ),
        ('"I am sad."', [None]),
        ('"Come in," said Jane.|"No," said Tom.|' + '"Why not?"|"It is late."|' * 6 + '"I am sad."', ["Jane"]),
        ('"Come in," said Jane.|"No," said Tom.|The clock struck.|"I am sad."', [None]),
        ('Jane opened the letter and read:|"I am sad to leave you."', [None]),
        ('"Come in," said Jane.|"I am sad," said a voice.', [None]),
        ('"Come in," said Mr. Hale.|"No," said Mrs. Hale.|Mr. Hale sat down.|"I am sad," said his wife.', ["Mrs. Hale"]),
        ("""“He came in,” said Jane. “Tom said, ‘I am furious,’ and left. I was sad.”""", ["Tom", "Jane"]),
        ("""'Tom said, "I am furious," and left,' said Jane.""", ["Tom"]),
        ("“I told him, ‘I am furious,’ and left,” said Jane.", ["Jane"]),
        ("“The note ran: ‘I am sad to leave you.’ That was all,” said Jane.", [None]),
        ("“I'm sad about the boys' dog, and I'm angry,” said Jane.", ["Jane", "Jane"]),
        ('Tom turned and said:|"I am furious. She said, ‘Tom, go home.’"', ["Tom"]),
        ('"Come in," said Jane.|"No," said Tom. There was a long pause, in which the rain beat on the glass, and Mary began again.|"I am sad."', ["Mary"]),
        ('"Come in," said Mary.|"No," said Jane.|It rained.|"Sit down," said Tom.|"I am sad."', [None]),
        ('"Come in," said Tom.|"No," said Jane.|It rained.|"Sit down," said Tom.|"I am sad."', ["Jane"]),
        ("Elizabeth walked in. She was angry with Darcy. He was astonished.", ["Elizabeth", "Darcy"]),
        ("Jane met Tom in London. He frightened her.", ["Jane"]),
        ("Jane sat down. Her mother came in. She was furious.", [None]),
        ("Jane and Mary came in. She was furious.", [None]),
        ("He was furious.", [None]),
        ("Jane and Mary were furious.", [None]),
        ("Mr. Darcy came in. Mr. Darcy sat down. Darcy was sad. Miss Darcy was glad.", ["Mr. Darcy", "Miss Darcy"]),
        ("Elizabeth Bennet came in. Elizabeth sat. Elizabeth read. Miss Bennet was sad. Lizzy was glad.", ["Elizabeth"] * 2),
        ("The Miss Bennets came in. Elizabeth Bennet sat down. Miss Bennet was sad.", ["Miss Bennet"]),
        ("Elizabeth came in with Lizzy. Elizabeth sat down. Lizzy was glad.", ["Lizzy"]),
        ("John Hale came in. John Hale sat down. Mrs. John Hale was glad.", ["Mrs. John Hale"]),
        ('"Well, Lucy?" said Tom.|"No," said Mrs. Hale.|"Come, Lucy," said Tom.|"No," said Mrs. Hale.|Lucy was sad.', ["Mrs. Hale"]),
    ],
)  # fmt: skip
def test_characters_in_one_doc_and_in_pieces(analyser, story, characters):
    text = story.replace("|", "\n\n")
    assert named(analyser.nlp(text)._.emotion_mentions) == characters
    assert named(book_mentions(analyser.nlp, text)) == characters


@pytest.mark.parametrize(("tags", "kinds"), [(1, ["implied", "named"]), (5, ["named"])])
def test_a_story_keeps_only_the_feelings_that_it_names(analyser, tags, kinds):
    text = '"Wait here," said the clerk.\n\n' * tags + "My dog died yesterday. Jane was furious."
    assert [mention.kind for mention in analyser.nlp(text)._.emotion_mentions] == kinds
    assert [mention.kind for mention in book_mentions(analyser.nlp, text)] == kinds


def test_whom_a_feeling_is_at(analyser):
    [records] = analysis.mentions_of(analyser, ["Tom came in. Jane was angry with him. She was afraid of the dark."])
    assert [(record.character, record.target) for record in records] == [("Jane", "Tom"), ("Jane", None)]


def test_users_name_the_narrator_and_the_nameless(analyser):
    characters = read_characters({"Jane Eyre": ["I"], "Mrs. Fairfax": ["the housekeeper"], "Rochester": ["Edward"]})
    text = 'I was afraid. The housekeeper was glad. Edward was furious.\n\n"I am sad," said I.'
    assert named(*analysis.mentions_of(analyser, [text], characters)) == ["Jane Eyre", "Mrs. Fairfax", "Rochester", "Jane Eyre"]  # fmt: skip


@pytest.mark.parametrize("characters", ["Jane", {"Jane": [1]}, [[]], {"Jane": [" "]}, {"Jane": ["J"], "Joe": ["j"]}])
def test_bad_characters(characters):
    with pytest.raises(UnsedError, match=r"aliases|Keep one"):
        read_characters(characters)


@given(st.text("ab _-—\n\"'.", max_size=60))
def test_pieces_keep_every_letter_and_its_place(text):
    letters = [(piece.place(i), c) for piece in pieces_of(text, ()) for i, c in enumerate(piece.text) if c in "ab\"'."]
    assert letters == [(i, c) for i, c in enumerate(text) if c in "ab\"'."]
    edges = [edge for paragraph in find_paragraphs(text) for q in paragraph.quotations for edge in (q.start, q.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize("unit", ["It rained. ", "rain ", "x"])
def test_a_long_paragraph_is_parsed_in_pieces(unit):
    text = unit * 20_000
    pieces = [piece.text for piece in pieces_of(text, ())]
    assert max(map(len, pieces)) <= LONGEST_PIECE and "".join(pieces) == text


@pytest.mark.usefixtures("analyser")
class TestCommand:
    def test_a_table_keeps_its_columns(self, tmp_path):
        table = {"id": [7, 8, 9], "review": ["I hate the zip. My son was glad.", None, "It came on Tuesday."]}
        pd.DataFrame(table).to_excel(tmp_path / "in.xlsx", index=False)
        result = run("mentions", tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx")
        rows = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl", keep_default_na=False)
        assert rows[["id", "start", "end", "cue", "experiencer", "cause", "by_writer"]].to_numpy().tolist() == [
            [7, 2, 6, "hate", "I", "the zip", True],
            [7, 27, 31, "glad", "My son", "", False],
        ]
        assert "Read 3 rows: 1 with mentions, 2 skipped" in result.stderr

    def test_a_book_is_read_whole_with_the_offsets_of_its_file(self, tmp_path):
        text = '*** START OF THE PROJECT GUTENBERG EBOOK JOY ***\n\n"Come in," said Lizzy.\n\n"No," said Tom.\n\n"I am _very_\nangry--with you."\n'
        (tmp_path / "book.txt").write_text(text)
        (tmp_path / "cast.yaml").write_text("Elizabeth: [Lizzy]")
        run("mentions", tmp_path / "book.txt", "--characters", tmp_path / "cast.yaml", "-o", tmp_path / "out.json")
        [row] = json.loads((tmp_path / "out.json").read_text())
        assert (text[row["start"] : row["end"]], row["character"]) == ("angry", "Elizabeth")
        assert row["sentence"] == '"I am _very_ angry--with you."'

    def test_lines_are_separate_texts(self):
        rows = run("mentions", input="Anna came in.\nShe was sad.\n").stdout.splitlines()
        assert len(rows) == 2 and rows[1].startswith("stdin,22,25,sadness,") and ",sad,She,,," in rows[1]

    def test_users_columns_are_not_overwritten(self, tmp_path):
        (path := tmp_path / "in.csv").write_text("text,score\nI am sad,5\n")
        assert run("mentions", path).stdout.startswith("text,score,mention_start,mention_end,mention_emotion,")
        assert "is the input" in run("mentions", path, "-o", path, fails=True).stderr


def test_the_command_says_how_to_get_a_parser(monkeypatch):
    monkeypatch.setattr(analysis, "find_spec", lambda name: None)
    assert "python -m spacy download en_core_web_sm" in run("mentions", input="I am sad\n", fails=True).stderr
