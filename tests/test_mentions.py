"""Experiencers and causes, and the component's life cycle. The sentences are model-written."""

import pickle
import subprocess
import sys
from itertools import pairwise

import pytest
import spacy
from conftest import require
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc, DocBin

from spacy_unsed import UnsedError
from spacy_unsed.analysis.mentions import has_parser
from spacy_unsed.mentions.syntax import LONGEST_SENTENCE


def load(*components, **config):
    require(has_parser(), "en_core_web_sm")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for name, own in components or [("unsed", {})]:
        nlp.add_pipe(name, config=own)
    nlp.add_pipe("emotion_mentions", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return load()


def parts(mention):
    return tuple(span and span.text for span in (mention.cue, mention.experiencer, mention.cause))


def described(target):
    return [(*parts(m), m.emotion, m.score, m.character) for m in target._.emotion_mentions]


@pytest.mark.parametrize(
    ("text", "cue", "experiencer", "cause"),
    [
        ("She feared him.", "feared", "She", "him"),
        ("He frightened her.", "frightened", "her", "He"),
        ("Her fear of him grew.", "fear", "Her", "of him"),
        ("To her horror, the door was open.", "horror", "her", "the door was open"),
        ("To the horror of the crowd, the rope snapped.", "horror", "the crowd", "the rope snapped"),
        ("It made me furious that he left.", "furious", "me", "that he left"),
        ("The long wait made me feel sad.", "sad", "me", "The long wait"),
        ("It annoys me that the app logs me out.", "annoys", "me", "that the app logs me out"),
        ("It was a terrifying drop.", "terrifying", None, "drop"),
        ("He faced a terrifying drop.", "terrifying", "He", "drop"),
        ("I find the ads annoying.", "annoying", "I", "the ads"),
        ("The film was sad.", "sad", None, "The film"),
        ("She was frightened by the dog.", "frightened", "She", "by the dog"),
        ("He was hated by everyone.", "hated", "everyone", "He"),
        ("Jane was sad and angry about the letter.", "sad", "Jane", "about the letter"),
        ("Jane was sad and angry about the letter.", "angry", "Jane", "about the letter"),
        ("Tom opened the box and was delighted with it.", "delighted", "Tom", "with it"),
        ("Jane and Elizabeth were delighted.", "delighted", "Jane and Elizabeth", None),
        ("The woman, who was afraid of dogs, crossed the street.", "afraid", "The woman", "of dogs"),
        ("The noise that scared her came again.", "scared", "her", "The noise"),
        ("The man she hated came in.", "hated", "she", "The man"),
        ("The frightened horse ran off.", "frightened", "The frightened horse", None),
        ("We heard his angry voice.", "angry", "his", None),
        ("The news filled Anna with dread.", "dread", "Anna", "The news"),
        ("The letter gave her great joy.", "joy", "her", "The letter"),
        ("Fear seized him.", "Fear", "him", None),
        ("She felt a pang of sorrow at the sight.", "sorrow", "She", "at the sight"),
        ('"Go away," she said angrily.', "angrily", "she", None),
        ('"Go away," said his wife angrily.', "angrily", "his wife", None),
        ("She wept because the ship had sailed.", "wept", "She", "because the ship had sailed"),
        ("I am glad you came.", "glad", "I", "you came"),
        ("It broke my heart.", "broke my heart", "my", "It"),
        ("She was over the moon about the news.", "over the moon", "She", "about the news"),
        ("I am not happy with the zip.", "not happy", "I", "with the zip"),
        ("The queen was grief-stricken at his death.", "grief-stricken", "The queen", "at his death"),
        ("You know how sad I am.", "sad", "I", None),
        ("Thankfully we left early.", "Thankfully", None, "we left early"),
        ("Most performers are happy to lend their guitars.", "happy", "Most performers", "to lend their guitars"),
        ("He braved the anger of the new local government.", "anger", "the new local government", None),
        ('I am glad that they showed "Jaws" again.', "glad", "I", 'that they showed "Jaws" again'),
        ("She wrote an angry letter.", "angry", "She", None),
        ("She received an angry letter.", "angry", None, None),
        ("The delay caused the passengers great anxiety.", "anxiety", "the passengers", "The delay"),
        ("What annoys me is the constant noise.", "annoys", "me", "the constant noise"),
        ("The thing I hate most is the battery.", "hate", "I", "the battery"),
        ("Much to my surprise, it worked.", "surprise", "my", "it worked"),
        ("The letter left her in despair.", "despair", "her", "The letter"),
        ("Darcy's pride offended Elizabeth.", "offended", "Elizabeth", "Darcy's pride"),
        ("He was mocked and despised by his neighbours.", "despised", "his neighbours", "He"),
        ("It scares me how much he knows.", "scares", "me", "how much he knows"),
        ("She noticed the fear at once.", "fear", None, None),
        ("He was sad for a week.", "sad", "He", None),
        ("She was too scared to move.", "scared", "She", None),
        ("I was so angry that I left.", "angry", "I", None),
        ("I was happy at first but now I hate it.", "happy", "I", None),
        ("I think the ads are annoying.", "annoying", "I", "the ads"),
        ("She gave a sigh.", "sigh", "She", None),
        ("Tom gave her a smile.", "smile", "Tom", None),
        ("Tom caused a laugh.", "laugh", None, "Tom"),
        ("He could not hide the anger he felt at the delay.", "anger", "he", "at the delay"),
    ],
)
def test_the_parts_follow_the_construction(nlp, text, cue, experiencer, cause):
    assert (cue, experiencer, cause) in map(parts, nlp(text)._.emotion_mentions)


@pytest.mark.parametrize(
    "text",
    [
        "She was not afraid.",
        "The train leaves at noon.",
        '"Look at the clock!" cried Jane.',
        "I met Mr. Joy.",
        "He was unmoved by any feeling of remorse.",
        "",
        " ",
    ],
)
def test_no_feeling_is_no_mention(nlp, text):
    assert nlp(text)._.emotion_mentions == []


@pytest.mark.parametrize("text", ["The noise that scared her came again.", '"Go away," she said angrily.'])
def test_the_words_around_a_named_feeling_are_no_second_mention(nlp, text):
    assert [mention.kind for mention in nlp(text)._.emotion_mentions] == ["named"]


@pytest.mark.parametrize(
    ("text", "experiencer"),
    [("She finally passed her driving test.", "She"), ("He insulted her.", "her"), ("The app keeps crashing.", None)],
)
def test_whom_an_event_befalls(nlp, text, experiencer):
    assert [parts(mention)[1:] for mention in nlp(text)._.emotion_mentions] == [(experiencer, text[:-1])]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("She was happy, and he will be sad.", ["named", "possible"]),
        ("The news will make her happy.", ["possible"]),
        ("She is going to be furious.", ["possible"]),
        ("He might regret it.", ["possible"]),
        ("Are you angry?", ["possible"]),
        ('"Did he frighten you, Tom?" said Jane.', ["possible"]),
        ("Does it make you sad?", ["possible"]),
        ("He asked whether she was angry.", ["possible"]),
        ("Why are you angry?", ["named"]),
        ("Did you see her fear?", ["named"]),
        ("Can you help me, I am so frustrated?", ["named"]),
        ("I shall be glad to come.", ["named"]),
        ("He will see her anger.", ["named"]),
        ("She would not stop crying.", ["shown"]),
    ],
)
def test_a_feeling_that_is_asked_about_or_foretold_is_only_possible(nlp, text, kinds):
    assert [mention.kind for mention in nlp(text)._.emotion_mentions] == kinds


def test_a_preposition_is_no_cue(nlp):
    doc = nlp("i liked that it looked sort of like a tuxedo, i wore it one time and received so many compliments.")
    assert "like" in [token.text for token in doc if token._.emotion == "joy"]
    assert [mention.cue.text for mention in doc._.emotion_mentions if mention.kind == "named"] == ["liked"]


def test_an_event_is_the_cause_of_the_feeling_that_it_implies(nlp):
    [mention] = nlp("We drove home, and my dog died yesterday.")._.emotion_mentions
    assert (mention.emotion, mention.kind) == ("sadness", "implied")
    assert (mention.experiencer.text, mention.cause.text) == ("my", "my dog died yesterday")


@pytest.mark.parametrize(
    ("text", "by_writer"),
    [
        ("So disappointed with the battery.", True),
        ("The app is really annoying.", True),
        ("I am furious.", True),
        ("Am I furious?", False),
        ("My son was furious.", False),
        ('"The noise is annoying," said Tom.', False),
    ],
)
def test_a_feeling_with_no_other_owner_is_the_writers(nlp, text, by_writer):
    assert [mention.by_writer for mention in nlp(text)._.emotion_mentions] == [by_writer]


@pytest.mark.parametrize(
    ("components", "config", "emotion"),
    [
        ([("ontology_emotion", {})], {}, "fear"),
        ([("unsed", {"emotions": {"dread": ["afraid", "scared"], "glee": ["glad"]}, "extension": "mood"})], {}, "dread"),
        ([("unsed", {"emotions": ["nervousness", "joy"]}), ("ontology_emotion", {})], {"detector": "ontology_emotion"}, "fear"),
    ],
)  # fmt: skip
def test_any_detector_and_emotions(components, config, emotion):
    [mention] = load(*components, **config)("Anna was afraid of the dog.")._.emotion_mentions
    assert (mention.emotion, *parts(mention), mention.character) == (emotion, "afraid", "Anna", "of the dog", "Anna")


def test_a_person_feels_the_words_of_a_users_own_emotion():
    nlp = load(("unsed", {"emotions": {"hunger": ["hungry", "starving"], "fear": ["afraid"]}, "threshold": 0}))
    assert [parts(m) for m in nlp("Tom was hungry and not afraid.")._.emotion_mentions] == [("hungry", "Tom", None)]


def by_hand(nlp):
    words, deps = ["Anna", "feared", "him"], ["nsubj", "ROOT", "dobj"]
    return Doc(nlp.vocab, words, heads=[1, 1, 1], deps=deps, pos=["PROPN", "VERB", "PRON"])


def blank(*names, lang="en", **config):
    nlp = spacy.blank(lang)
    for name in names:
        nlp.add_pipe(name)
    nlp.add_pipe("emotion_mentions", config=config)
    return nlp


def test_any_parse_will_do():
    nlp = blank("unsed")
    [mention] = nlp(by_hand(nlp))._.emotion_mentions
    assert (*parts(mention), mention.character) == ("feared", "Anna", "him", "Anna")


def test_what_is_missing_is_named():
    with pytest.raises(UnsedError, match="python -m spacy download en_core_web_sm"):
        blank("unsed")("She feared him.")
    with pytest.raises(UnsedError, match='add_pipe."unsed"'):
        (nlp := blank())(by_hand(nlp))
    with pytest.raises(UnsedError, match="only in English"):
        blank(lang="de")
    with pytest.raises(UnsedError, match="store_user_data"):
        _ = spacy.blank("en")("She feared him.")._.emotion_mentions


STORY = "Anna opened the door. She was afraid of the dog. Tom was glad."


def test_mentions_survive_storage_and_processes(nlp):
    doc = nlp(STORY)
    assert [mention.character for mention in doc._.emotion_mentions] == ["Anna", "Tom"]
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [restored] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    for copy in (restored, *nlp.pipe([STORY] * 2, n_process=2), nlp(nlp(STORY))):
        assert described(copy) == described(doc)


def test_a_batch_gives_what_each_doc_would_and_loses_only_a_faulty_one(nlp):
    other = load(("unsed", {"emotions": ["nervousness", "joy"]}))
    texts = [STORY, "", "It rained.", "I hate the zip, and my dog died.", STORY]
    makers = [nlp, nlp, nlp, nlp, other]
    expected = [described(maker(text)) for maker, text in zip(makers, texts, strict=True)]
    docs = [maker(text, disable=["emotion_mentions"]) for maker, text in zip(makers, texts, strict=True)]
    component, faulty = other.get_pipe("emotion_mentions"), []
    assert list(map(described, component.pipe(docs * 2))) == expected * 2
    component.set_error_handler(lambda name, pipe, docs, error: faulty.extend(doc.text for doc in docs))
    assert len(list(component.pipe([*docs, nlp.make_doc("Unread."), *docs]))) == 10 and faulty == ["Unread."]


SPAWNING = """
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("unsed")
    nlp.add_pipe("emotion_mentions", config={"characters": {"Anna Hale": ["Anna"]}})
    for doc in nlp.pipe([sys.argv[1]] * 2, n_process=2, batch_size=1):
        print(*(f"{m.character}:{m.cue}:{m.cause}" for m in doc._.emotion_mentions), len(doc.spans["emotion_mentions"]))
"""


@pytest.mark.usefixtures("nlp")
def test_spawned_processes(tmp_path):
    (script := tmp_path / "script.py").write_text(SPAWNING)
    output = subprocess.run([sys.executable, script, STORY], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == ["Anna Hale:afraid:of the dog Tom:glad:None 5"] * 2


def test_a_sentence_that_runs_on_is_read_in_parts(hand_pipeline):
    """Read whole, this list takes minutes."""
    pairs = 2000
    words, heads = ["She", "was", "sad"], [1, 1, 1]
    for pair in range(pairs):
        words += ["and", "angry" if pair % 2 else "glad"]
        heads += [len(heads) - 1] * 2
    deps, pos = ["nsubj", "ROOT", "acomp", *["cc", "conj"] * pairs], ["PRON", "AUX", "ADJ", *["CCONJ", "ADJ"] * pairs]
    doc = hand_pipeline(Doc(hand_pipeline.vocab, words, heads=heads, deps=deps, pos=pos))
    felt = [mention.experiencer is not None for mention in doc._.emotion_mentions]
    assert felt == [place < LONGEST_SENTENCE for place in range(2, len(doc), 2)]
    assert len(list(doc.sents)) == 1


def test_mentions_follow_their_text(nlp):
    doc = nlp(STORY)
    first, second = described(doc)
    sentences = list(doc.sents)
    assert [described(sentence) for sentence in sentences] == [[], [first], [second]]
    assert [described(sentence.as_doc(copy_user_data=True)) for sentence in sentences] == [[], [first], [second]]
    assert described(Doc.from_docs([nlp("Tom was glad."), doc])) == [second, first, second]
    assert [parts(m) for m in doc[7:9].as_doc(copy_user_data=True)._.emotion_mentions] == [("afraid", None, None)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[9:11])
    assert described(doc) == [first, second]


def test_displacy_draws_the_parts(nlp):
    page = displacy.render(nlp(STORY), style="span", options={"spans_key": "emotion_mentions"})
    assert all(label in page for label in ("fear", "joy", "experiencer", "cause"))


@pytest.mark.parametrize("characters", [{"Dr. A. Smith": ["Anna"]}, [["Dr. A. Smith", "Anna"], "Tom"]])
def test_a_saved_pipeline_keeps_its_characters(characters, tmp_path):
    nlp = blank("unsed", characters=characters)
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert copy(by_hand(copy))._.emotion_mentions[0].character == "Dr. A. Smith"


WORDS = 'she her him I my it Anna Mr. Darcy said made felt was not afraid frightened fear joy sadly hate of to by that who and , . " - 😍'
LABELS = "nsubj nsubjpass dobj dative conj cc prep pobj poss amod acomp attr xcomp ccomp advcl relcl mark aux advmod agent dep neg compound"
TAGS = ["NOUN", "PROPN", "PRON", "VERB", "AUX", "ADJ", "ADV", "ADP"]
WORD = st.tuples(*map(st.sampled_from, (WORDS.split(), LABELS.split(), TAGS)), st.booleans())


@settings(max_examples=300)
@given(st.lists(WORD, min_size=1, max_size=12), st.randoms(use_true_random=False))
def test_no_parse_is_too_odd(hand_pipeline, words, random):
    heads = [0] * len(words)

    def attach(start, end, head):
        if start < end:
            middle = random.randrange(start, end)
            heads[middle] = middle if head is None else head
            attach(start, middle, middle)
            attach(middle + 1, end, middle)

    attach(0, len(words), None)
    texts, labels, tags, spaces = map(list, zip(*words, strict=True))
    labels = ["ROOT" if head == i else label for i, (head, label) in enumerate(zip(heads, labels, strict=True))]
    doc = hand_pipeline(Doc(hand_pipeline.vocab, texts, spaces, heads=heads, deps=labels, pos=tags))
    cues = [mention.cue for mention in doc._.emotion_mentions]
    assert all(one.end <= other.start for one, other in pairwise(cues))


@pytest.fixture(scope="module")
def hand_pipeline():
    return blank("unsed")
