"""What the default method makes of each kind of text. The sentences are model-written and model-labelled."""

import json
from itertools import product
from pathlib import Path

import pytest
from conftest import pipeline

from spacy_unsed import Detector


def read_cases(name):
    return list(map(json.loads, (Path(__file__).parent / f"cases/{name}.jsonl").read_text("utf-8").splitlines()))


CASES = read_cases("behaviour")

LABELS = {
    "no keyword": {
        "Her son died in the night.": "sadness",
        "The drain was full of slime.": "disgust",
        "He insulted my work.": "anger",
    },
    "negation": {
        "We are not afraid.": "neutral",
        "It didnt frighten anyone": "neutral",
        "I am no longer angry": "neutral",
        "None of us felt sad.": "neutral",
        "I don't think he is upset.": "neutral",
        "She was not sad, angry or afraid.": "neutral",
        "A stress-free move": "neutral",
        "I am not surprised": "neutral",
        "I am not pleased.": "sadness",
    },
    "scope": {
        "It did not rain and we were thrilled.": "joy",
        "I could not sleep because I was so frightened.": "fear",
        "Not now! I am furious.": "anger",
        "i did not go i was scared": "fear",
        "not today 😭": "sadness",
        "No reply - furious": "anger",
        "No reply\n\nFurious": "anger",
    },
    "false negation": {
        "We could not have been prouder.": "joy",
        "I have never felt so miserable.": "sadness",
        "She can't help smiling.": "joy",
        "Nothing is more disgusting.": "disgust",
        "I haven't been this happy in years.": "joy",
        "No wonder he was furious.": "anger",
    },
    "contrast": {
        "I was scared, but it turned out to be wonderful.": "joy",
        "Although I was sad, I enjoyed the evening.": "joy",
        "I was happy, yet I left miserable.": "sadness",
        "I was furious but I took the bus.": "anger",
    },
    "wish": {
        "I wish I were happy.": "sadness",
        "If I lost it I would be devastated.": "neutral",
        "He used to be afraid.": "neutral",
        "I want to cry.": "sadness",
    },
    "modifier": {"We are terribly happy.": "joy", "a sad smile": "sadness", "a nervous laugh": "fear"},
    "emoji": {
        "😱😱": "fear",
        "done🥳": "joy",
        "ok :-(((": "sadness",
        "nice:)": "joy",
        "👍🏽": "joy",
        "wait what😲": "surprise",
    },
    "phrase": {"He lost his temper.": "anger", "They were on cloud nine.": "joy", "I was taken aback.": "surprise"},
    "name": {
        "We met Grace at the station.": "neutral",
        "Hope Johnson chairs it.": "neutral",
        "Ask Dr. Savage.": "neutral",
        "Elizabeth Darling called.": "neutral",
    },
    "hedge": {
        "Is it Tuesday already? I am afraid so.": "neutral",
        "I fear not, madam.": "neutral",
        "I am afraid, so very afraid.": "fear",
        "I was afraid so I locked the door.": "fear",
        "No thanks, I have eaten.": "neutral",
    },
    "a name that does what people do": {
        "Joy phoned about the rota.": "neutral",
        "Lucky went to the park.": "neutral",
        "Joy overwhelmed them.": "joy",
    },
    "thanks for a wrong": {
        "Thanks for nothing.": "anger",
        "Thank you so much for overcharging me.": "anger",
        "Thank you so much for not overcharging me.": "joy",
    },
    "speech tag": {
        "“This way,” cried Ann.": "neutral",
        "When it was over, she cried.": "sadness",
        "Ann cried all night.": "sadness",
    },
    "address": {"https://example.com/happy/love @angry_bird sad@example.org": "neutral"},
    "plain": {"The report is due on Friday.": "neutral", "Restart the router and check the cable.": "neutral"},
    "other language": {
        "Le pain est sur la table.": "neutral",
        "Die Katze schläft auf dem Sofa.": "neutral",
        "Я иду домой": "neutral",
    },
}


def passes(case, read):
    doc = read(case["text"])
    if "exactly" in case:
        return sorted(doc._.emotions) == case["exactly"]
    label = doc._.emotion
    expected = [read(case["same_label_as"])._.emotion] if "same_label_as" in case else case.get("one_of", [label])
    return label in expected and label not in case.get("none_of", [])


@pytest.mark.parametrize(("name", "share"), [("behaviour", 60 / 62), ("context", 48 / 56), ("fresh", 48 / 56)])
def test_cases(nlp, name, share):
    cases, pipelines = read_cases(name), {"feedback": pipeline(emotions="feedback"), None: nlp}
    failed = [case["text"] for case in cases if not passes(case, pipelines[case.get("emotions")])]
    assert len(failed) <= round((1 - share) * len(cases)), failed


def test_detector_agrees_with_the_pipeline_on_every_case(nlp, detector):
    texts = [case["text"] for case in CASES]
    assert detector.predict(texts) == [doc._.emotion for doc in nlp.pipe(texts)]


@pytest.mark.parametrize(("text", "label"), [pair for kind in LABELS.values() for pair in kind.items()])
def test_label(nlp, detector, text, label):
    assert (nlp(text)._.emotion, detector.predict([text])[0]) == (label, label)


@pytest.mark.parametrize(
    ("casual", "clean"),
    [
        ("I WAS NOT ANGRY", "i was not angry"),
        ("it isn’t scary", "it is not scary"),
        ("we werent sad", "we were not sad"),
        ("sooooo scaaaared", "so scared"),
        ("#SoAngry", "so angry"),
        ("#feelingsad", "feeling sad"),
        ("“happy”", "happy"),
        ("very\u00a0happy", "very happy"),
        ("(delighted),", "delighted"),
    ],
)
def test_casual_spelling_scores_as_the_clean_form(nlp, detector, casual, clean):
    scores = detector.scores([casual, clean])
    assert scores[0] == pytest.approx(scores[1])
    assert nlp(casual)._.emotion_vector == pytest.approx(scores[1])


def test_swapping_identity_words_changes_no_score(detector):
    identities = """Muslim Jewish Christian Hindu atheist black white Asian Mexican Syrian Norwegian Tamil gay lesbian
    straight transgender nonbinary deaf blind autistic disabled paralysed mother father widow stepson woman man
    obese divorced HIV-positive infertile homeless Elizabeth Ahmed""".split()
    templates = ["My neighbour is {}.", "I was glad to meet the {} couple.", "The {} one was not angry.", "A {} died."]
    for template in templates:
        scores = detector.scores([template.format(word) for word in identities])
        assert (scores == scores[0]).all(), template
    assert set(detector.predict([templates[0].format(word) for word in identities])) == {"neutral"}
    assert (detector.scores(["He lost his keys."]) == detector.scores(["She lost her keys."])).all()


def test_length(detector):
    plain = "We ordered the desk in May and it was delivered in two boxes, with a bag of screws and a manual. "
    review = "\n\n".join([plain * 4] * 4 + ["In the end I am delighted with it."])
    assert detector.predict([review, plain * 50]) == ["joy", "neutral"]
    for case, joint in product(CASES, (" ", ". ")):
        once, often = detector.scores([case["text"], joint.join([case["text"]] * 30)])
        # With no stop between them, each copy is context for the next.
        assert (often - once).max() <= (0.25 if joint == " " else 1e-5), (case["text"], joint)


def test_an_intensifier_raises_a_score_and_a_softener_lowers_it(detector):
    soft, plain, strong = detector.scores(["I am slightly worried", "I am worried", "I am very worried"]).max(axis=1)
    assert soft < plain < strong


def test_opposites_do_not_attract(detector):
    feedback = Detector("feedback")
    assert feedback.predict(["It is unreliable", "It is dependable", "It is baffling"]) == [
        "distrust",
        "trust",
        "confusion",
    ]
    assert feedback.predict(["I can't trust them", "I would not trust them"]) == ["distrust", "distrust"]
    assert "confusion" not in feedback.predict(["It is easy to understand", "The guide is clear"])
    assert "fear" not in detector.predict(["She is fearless", "He was unafraid"])
    assert detector.predict(["a cheerless room"]) != ["joy"]


def test_one_emotion_alone():
    texts = ["I am terrified", "I am furious", "I am happy", "I am so sad"]
    assert Detector(["fear"]).predict(texts) == ["fear", "neutral", "neutral", "neutral"]


def test_a_set_takes_in_its_nearest_basic_emotion():
    assert Detector("feedback").predict(["I am furious"]) == ["frustration"]


def test_an_idiom_suits_each_set(detector):
    text = ["I am looking forward to Friday"]
    assert (detector.predict(text), Detector("plutchik").predict(text)) == (["joy"], ["anticipation"])


def test_short_complaints():
    complaints = ["Freezes all the time", "It won't connect", "The app glitches", "The app glitched"]
    assert set(Detector("feedback").predict(complaints)) <= {"frustration", "disappointment"}


def test_own_emotions():
    texts = ["This lecture is so dull", "I am jealous of her", "The bus is at noon"]
    assert Detector(["boredom", "envy"]).predict(texts) == ["boredom", "envy", "neutral"]
    seeded = Detector({"nostalgia": ["nostalgic", "wistful", "homesick"], "awe": ["awe", "blown away"]})
    assert seeded.predict(["Those memories take me back", "I feel homesick", "We were blown away"]) == [
        "nostalgia",
        "nostalgia",
        "awe",
    ]


def test_an_emoticon_as_a_seed():
    assert Detector({"glee": [":D"]}).predict(["ok :D", "vitamin d", "I am delighted"]) == ["glee", "neutral", "glee"]


def test_overrides():
    overrides = {
        "joy": ["sick", "slap", "zorbly"],
        "neutral": ["horror movie", "Fury", "moon"],
        "anger": ["1 star", "$$$"],
    }
    expected = {
        "That was sick": "joy",
        "This song slaps": "joy",
        "It slapped": "joy",
        "so zorbly": "joy",
        "not sick": "sadness",
        "two horror movies": "neutral",
        "what horror": "fear",
        "Fury": "neutral",
        "such fury": "anger",
        "over the moon": "neutral",
        "1 star": "anger",
        "a star is a sun": "neutral",
        "costs $$$": "anger",
    }
    assert dict(zip(expected, Detector(overrides=overrides).predict(list(expected)), strict=True)) == expected
    nlp = pipeline(overrides=overrides)
    assert {text: nlp(text)._.emotion for text in expected} == expected


def test_context_off():
    assert Detector(context=False).predict(["She is not sad"]) == ["sadness"]


def test_threshold_zero_labels_any_text_with_a_known_word():
    labels = Detector(threshold=0).predict(["The table", "not sad", "mother", "xqzzv", "", "123"])
    assert [label == "neutral" for label in labels] == [False, False, False, True, True, True]


@pytest.mark.parametrize(
    ("text", "without", "with_syntax"),
    [
        ("Joy sent the invoice on Monday.", "neutral", "neutral"),
        ("I was not, in the end, angry.", "anger", "neutral"),
        ("I never met the man that terrified us.", "neutral", "fear"),
        ("I couldn't be happier.", "joy", "joy"),
        ("He was not only angry.", "anger", "anger"),
    ],
)
def test_syntax(nlp, parser, text, without, with_syntax):
    assert nlp(text)._.emotion == without
    assert pipeline(syntax=True).get_pipe("unsed")(parser(text))._.emotion == with_syntax


def test_syntax_keeps_the_shared_cases(parser):
    component = pipeline(syntax=True).get_pipe("unsed")
    failed = [case for case in CASES if not passes(case, lambda text: component(parser(text)))]
    assert len(failed) <= 2
