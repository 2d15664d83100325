"""The bundled packs for other languages, and making one."""

import json
import random
import subprocess
import sys
import warnings
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
import spacy
from conftest import ROOT, require, run

from spacy_unsed import Detector, LanguageWarning, UnsedError, report_table
from spacy_unsed.language.cues import parse_cues
from spacy_unsed.language.emotions import bundled_catalogue
from spacy_unsed.language.pack import pack_for
from spacy_unsed.methods.entries import lexicon_of
from spacy_unsed.tables.folder import Tables
from spacy_unsed.training.examples import HeldOut, written_examples
from spacy_unsed.training.pairs import Pair, split_pairs

GLAD_AND_SAD = {
    "es": ("Estoy muy feliz con el regalo.", "Estoy muy triste y lloro."),
    "de": ("Ich bin sehr glücklich mit dem Geschenk.", "Ich bin sehr traurig und weine."),
    "fr": ("Je suis très heureux avec ce cadeau.", "Je suis très triste et je pleure."),
    "pt": ("Eu estou muito feliz com o presente.", "Eu estou muito triste e choro."),
}
each_language = pytest.mark.parametrize("lang", GLAD_AND_SAD)


@cache
def detector_for(lang):
    return Detector(lang=lang)


def cases(lang):
    return list(map(json.loads, (ROOT / f"tests/cases/languages/{lang}.jsonl").read_text("utf-8").splitlines()))


@each_language
def test_cases(lang):
    def passes(case):
        label, other = detector_for(lang).predict([case["text"], case.get("same_label_as")])
        if "none_of" in case:
            return label not in case["none_of"]
        return label in case.get("one_of", [other])

    failed = [case["text"] for case in cases(lang) if not passes(case)]
    assert len(cases(lang)) == 40
    assert len(failed) <= 4, failed


@each_language
def test_the_cases_are_not_among_the_examples(lang):
    examples, held = written_examples(ROOT / "assets/examples" / lang), HeldOut(case["text"] for case in cases(lang))
    assert len(examples) >= 4000
    assert not [example.text for example in examples if held.overlaps(example.text)]


@each_language
def test_pipeline_detector_and_command_agree(lang):
    nlp, texts = spacy.blank(lang), [case["text"] for case in cases(lang)]
    nlp.add_pipe("unsed")
    with warnings.catch_warnings(action="error", category=LanguageWarning):
        assert [doc._.emotion for doc in nlp.pipe(texts)] == Detector(lang=lang).predict(texts)
    glad, sad = detector_for(lang).valence(GLAD_AND_SAD[lang])
    assert glad > 0.3 > -0.3 > sad
    assert json.loads(run("explain", GLAD_AND_SAD[lang][1], "--lang", lang, "--json").stdout)["label"] == "sadness"


@each_language
def test_every_set_and_the_bundled_cues(lang):
    tables = Tables.load(None, lang)
    assert tables.manifest["cues"] == pack_for(lang).cue_text()
    assert tables.catalogue.sets == bundled_catalogue().sets
    assert Detector("goemotions", lang=lang).predict(GLAD_AND_SAD[lang]) == ["joy", "sadness"]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("es", "decepcion", "decepción"),
        ("es", "Gritándonoslo", "Gritando nos lo"),
        ("de", "wuetend wutend", "wütend wütend"),
        ("de", "Prüfungspanik", "Prüfung panik"),
        ("fr", "j'étais degoute", "j étais dégoûté"),
        ("pt", "nao coracao", "não coração"),
    ],
)
def test_spellings(lang, text, words):
    assert " ".join(lexicon_of(Tables.load(None, lang)).spell(text)) == words


@each_language
def test_any_string_of_letters_is_read_alike_by_both_ways(lang):
    rng, nlp = random.Random(0), spacy.blank(lang)
    nlp.add_pipe("unsed")
    words = [word for case in cases(lang) for word in case["text"].split() if word.isalpha()]
    texts = [" ".join("".join(rng.sample(words, rng.randint(1, 3))) for _ in range(5)) for _ in range(200)]
    with warnings.catch_warnings(action="ignore", category=LanguageWarning):
        assert [doc._.emotion for doc in nlp.pipe(texts)] == detector_for(lang).predict(texts)


@pytest.mark.parametrize(
    ("lang", "text", "word", "negated"),
    [
        ("de", "Ich liebe dich nicht.", "liebe", True),
        ("de", "Angst habe ich keine.", "Angst", True),
        ("de", "Ich hasse den Winter nicht.", "hasse", True),
        ("de", "Der schreckliche Lärm hört nicht auf.", "schreckliche", False),
        ("de", "Ich bin glücklich ohne dich.", "glücklich", False),
        ("fr", "Je déteste pas attendre.", "déteste", True),
        ("fr", "Je n'ai plus peur.", "peur", True),
        ("es", "No estoy nada triste.", "triste", True),
    ],
)
def test_negation(lang, text, word, negated):
    [found] = [own for own in detector_for(lang).explain(text).to_dict()["words"] if own["text"] == word]
    assert found["context"].startswith("negated") == negated


def test_own_seeds_overrides_and_a_fit_that_is_saved(tmp_path):
    own = Detector({"enfado": ["rabia", "furioso"], "ilusión": ["ilusion"]}, lang="es", overrides={"enfado": ["mesa"]})
    assert own.predict(["Estoy indignado y enojado", "Qué ilusión", "Las mesas"]) == ["enfado", "ilusión", "enfado"]
    texts = ["El paquete llegó roto", "Llegó tarde y roto", "La caja vino rota", "Me encanta", "Es genial", "Muy feliz"]
    Detector(lang="es").fit(texts, ["queja"] * 3 + ["joy"] * 3).to_disk(tmp_path)
    assert Detector(tables=tmp_path).predict(["Vino roto", "Estoy feliz"]) == ["queja", "joy"]
    with pytest.raises(UnsedError, match="language 'es', not 'de'"):
        Detector(tables=tmp_path, lang="de")


@pytest.mark.parametrize("tables", ["en", *GLAD_AND_SAD])
def test_the_wrong_language_is_named(tables):
    for lang, (text, _) in {**GLAD_AND_SAD, "en": ("I am very happy with the gift.", "")}.items():
        if lang != tables:
            with pytest.warns(LanguageWarning, match=rf'{pack_for(lang).name}, .*Detector\(lang="{lang}"\)'):
                Detector(lang=tables).predict([text])


def test_the_wrong_language_in_a_pipeline_a_report_and_the_commands(tmp_path):
    texts, nlp = ["I am very happy", *GLAD_AND_SAD["de"]], spacy.blank("en")
    nlp.add_pipe("unsed")
    with pytest.warns(LanguageWarning, match=r'spacy.blank\("de"\)'):
        nlp(texts[1])
    with pytest.warns(LanguageWarning, match='2 texts seem to be in German.*lang="de"'):
        report_table(texts)
    (path := tmp_path / "a.txt").write_text("\n".join(texts), "utf-8")
    assert "2 texts seem to be in German" in run("label", path, "--by", "line").stderr
    assert "--lang en" in run("label", path, "--by", "line", "--lang", "de").stderr
    assert "--lang de" in run("explain", texts[1]).stderr


def test_a_pack_is_read_only_when_it_is_used():
    code = (
        "import sys; seen = []; sys.addaudithook(lambda event, args: event == 'open' and seen.append(str(args[0])));"
        "from pathlib import Path; from spacy_unsed import Detector; Detector(lang='fr').predict(['Merci']);"
        "print(*{Path(path).parent.name for path in seen if path.endswith('tables.json')})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split() == ["fr"]


def test_build_refuses_seeds_that_label_would_and_extends_the_right_tables(tmp_path):
    (corpus := tmp_path / "a.txt").write_text("Estoy feliz con mi zorblato.\n" * 20)
    (seeds := tmp_path / "seeds.yaml").write_text("gozo: [feliz, flimwicko]")
    options = [corpus, "--lang", "es", "--emotions", seeds, "-o", tmp_path / "out", "-j", 1]
    assert "--extend default --lang es" in run("build", *options, fails=True).stderr
    assert not (tmp_path / "out").exists()
    seeds.write_text("gozo: [zorblato]")
    run("build", *options, "--extend", "default")
    assert Detector({"gozo": ["zorblato"]}, tables=tmp_path / "out").predict(["mi zorblato"]) == ["gozo"]


@pytest.mark.parametrize("text", ['[spelling]\nletters = "ä"', '[spelling]\nletters = "ae ä"', "[spelling]\nx = 1"])
def test_a_bad_spelling_section(text):
    with pytest.raises(UnsedError, match="cue file is not valid"):
        parse_cues(text, "de")


def test_held_out_pairs_share_no_sentence_with_the_rest():
    learned, held = split_pairs(Pair(f"frase {n // 2}", f"sentence {n // 3}") for n in range(3000))
    assert 40 < len(held) < 200
    assert {side for pair in held for side in pair}.isdisjoint(side for pair in learned for side in pair)


def test_a_pack_for_a_further_language(tmp_path, monkeypatch):
    """The language is English with its words backwards, and the encoder knows nothing, so the pairs must teach it."""
    require(find_spec("sentence_transformers"), "the encoder extra")
    from spacy_unsed.training import encoder, vocabulary

    rng = np.random.default_rng(0)
    monkeypatch.setattr(encoder.Encoder, "_run", lambda _, texts: rng.normal(size=(len(texts), 8)).astype("f2"))
    monkeypatch.setattr(encoder.Encoder, "piece_counts", lambda _, words: [1] * len(words))
    monkeypatch.setattr(vocabulary, "OTHER_LANGUAGES", ())

    def backwards(text):
        return " ".join(word[::-1] for word in text.split())

    states = ["happy", "glad", "sad", "unhappy", "afraid", "scared", "angry", "furious", "inside", "seated"]
    things = [f"{a} {b}" for a in ("near", "behind", "beside", "under") for b in ("doors", "tables", "roads", "walls")]
    english = [f"{who} {state} {thing}" for who in ("we are", "they are") for state in states for thing in things] * 8
    (pairs := tmp_path / "pairs.tsv").write_text("text\ten\n" + "".join(f"{backwards(e)}\t{e}\n" for e in english))
    (few := tmp_path / "few.tsv").write_text("text\ten\n" + "".join(f"frase {n}\tline {n}\n" for n in range(1000)))
    # The least number of pairs is that in the file, before some are held out.
    assert "--cues" in run("pack", few, "--lang", "gd", "-o", tmp_path / "pack", fails=True).stderr
    options = [pairs, "--lang", "gd", "-o", tmp_path / "pack"]
    assert "--cues" in run("pack", *options, fails=True).stderr
    (cues := tmp_path / "cues.toml").write_text('[roles]\npleasant = "yppah"\nunpleasant = "das"\nnegator = "ton"')
    assert "held-out pairs" in run("pack", *options, "--cues", cues).stderr
    texts = ["we are glad", "they are scared", "we are not scared", "they are seated"]
    assert Detector(tables=tmp_path / "pack").predict(map(backwards, texts)) == ["joy", "fear", "neutral", "neutral"]


@pytest.mark.parametrize(
    ("lang", "text"),
    [("es", "Vino la señora {}."), ("fr", "Voici le docteur {}."), ("pt", "Chegou a senhora {}.")],
)
def test_a_title_in_lower_case_makes_a_name(lang, text):
    word = {"es": "Tristeza", "fr": "Chagrin", "pt": "Tristeza"}[lang]
    assert detector_for(lang).predict([text.format(word), f"{word}."]) == ["neutral", "sadness"]


def test_contractions_and_codes_are_no_sign_of_another_language(recwarn):
    Detector().predict(["Txt'd: ref's QZLK7 XDJK2 wqxz vbnk"])
    assert not recwarn
