"""`unsed pack`"""

import shutil
import tomllib
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import UnsedError
from ..files.streams import read_text
from ..files.terminal import note
from ..tables.folder import save_files
from ..training.builder import require_encoder_extra, work_folder
from ..training.corpus import Corpus
from ..training.examples import Example, HeldOut, written_examples
from ..training.pairs import agreement, read_pairs, split_pairs

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCES_OF_A_FILE, MOST_WORDS = 15_000, 35


def pack(
    *,
    pairs: Annotated[Path, Argument(help='A table or JSONL file with the columns "text" and "en", its translation.')],
    lang: Annotated[str, Option(help="The language of the texts, as a spaCy code.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write the tables to.")],
    cues: Annotated[Path | None, Option(help="A TOML file of negators and other cues. [default: bundled]")] = None,
    seeds: Annotated[
        Path | None, Option(help='A TOML file of lines such as joy = "gioia felice". [default: the nearest words]')
    ] = None,
    examples: Annotated[Path | None, Option(help="A folder of written-*.tsv examples in the language.")] = None,
    english_examples: Annotated[
        Path | None, Option(help="A folder of English ones, which are put word for word into the language.")
    ] = None,
    english_sentences: Annotated[
        list[Path] | None, Option(help="A file of unlabelled English sentences, used likewise. May be repeated.")
    ] = None,
    held_out: Annotated[
        list[Path] | None, Option(help="A JSONL file whose texts must not be learned from. May be repeated.")
    ] = None,
    credit: Annotated[Path | None, Option(help="A text file that credits the sources, kept in the tables.")] = None,
    encoder: Annotated[str, Option(help="A multilingual sentence-transformers model or folder.")] = ENCODER,
    epochs: Annotated[
        int | None, Option(min=1, help="Passes over the pairs. [default: 4, or more if they are few]")
    ] = None,
    cache: Annotated[
        Path | None, Option(help="Keep the encodings here. [default: beside the output, until done]")
    ] = None,
) -> None:
    """Carry the English model over to another language, through translated sentences.

    Example: unsed pack italian.tsv --lang it --cues it.toml --output italian
    """
    work = work_folder(output, cache)
    require_encoder_extra("`unsed pack`")
    from ..training.encoder import Encoder
    from ..training.pack_builder import PackBuild

    overlaps = HeldOut(Corpus(held_out).documents() if held_out else ()).overlaps
    learned, measured = split_pairs(read_pairs(pairs))
    tables = PackBuild(
        lang,
        [pair for pair in learned if not overlaps(pair.text)],
        Encoder(encoder, work / "encodings"),
        work,
        note,
        epochs,
        cues=read_text(cues) if cues else "",
        seeds=_seeds(seeds) if seeds else {},
        examples=[example for example in _examples(examples) if not overlaps(example.text)],
        english_examples=_examples(english_examples),
        english_sentences=_sentences(english_sentences or [], {pair.english for pair in measured}),
        credit=read_text(credit).strip() if credit else "",
    ).run()
    save_files(tables.files, output)
    if not cache:
        shutil.rmtree(work)
    share, count = agreement(tables, measured)
    note(f"Wrote {output}. Of {count:,} held-out pairs with an emotion, {share:.0%} get the English side's label.")


def _examples(folder: Path | None) -> list[Example]:
    if folder is None:
        return []
    if not (found := written_examples(folder)):
        raise UnsedError(f"There are no examples in {folder}. They go in files named written-*.tsv.")
    return found


def _sentences(paths: list[Path], held_out: set[str]) -> list[str]:
    def short(path: Path) -> list[str]:
        texts = [
            text for text in Corpus([path]).documents() if len(text.split()) <= MOST_WORDS and text not in held_out
        ]
        return texts[:: 1 + len(texts) // SENTENCES_OF_A_FILE]

    return [text for path in paths for text in short(path)]


def _seeds(path: Path) -> dict[str, list[str]]:
    try:
        return {label: words.lower().split() for label, words in tomllib.loads(read_text(path)).items()}
    except (tomllib.TOMLDecodeError, AttributeError) as error:
        raise UnsedError(f'{path.name} must be TOML, with lines such as joy = "gioia felice": {error}') from error
