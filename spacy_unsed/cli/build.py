"""`unsed build`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..analysis.jobs import usable_cores
from ..files.sheets.sheet import Hints
from ..files.streams import read_text
from ..files.terminal import note
from ..tables.folder import MANIFEST
from ..training.builder import SENTENCES, Build
from ..training.corpus import Corpus
from .inputs import EncodingOption, HeaderOption, QuotesOption
from .options import EMOTIONS_HELP, parse_emotions


def build(
    *,
    corpus: Annotated[
        list[str],
        Argument(
            help="Files, folders or globs: text, JSONL, tables, Gutenberg books, MediaWiki dumps; also .gz, .bz2, .xz."
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write the tables to.")],
    extend: Annotated[
        str | None, Option(help='Add the corpus as a layer to these tables: "default" or a folder.')
    ] = None,
    emotions: Annotated[str | None, Option("--emotions", "-e", help=f"Count these seeds too. {EMOTIONS_HELP}")] = None,
    lang: Annotated[str | None, Option(help="The corpus's language, as a spaCy code. [default: en]")] = None,
    cues: Annotated[
        Path | None, Option(help="A TOML file of negators and other cues, in place of the bundled ones.")
    ] = None,
    stem: Annotated[bool, Option(help="Count the forms of a word together.")] = True,
    column: Annotated[
        str | None, Option("--column", "-c", help='The field or column of texts. [default: "text"]')
    ] = None,
    header: HeaderOption = None,
    quotes: QuotesOption = None,
    encoding: EncodingOption = None,
    skip_damaged: Annotated[
        bool, Option("--skip-damaged", help="Leave out damaged files instead of stopping.")
    ] = False,
    credit: Annotated[
        Path | None, Option(help="A text file that credits the corpus's sources, kept in the tables.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help="Also fit word vectors to this sentence-transformers model or folder.")
    ] = None,
    sentences: Annotated[int, Option(min=20, help="How many sentences the encoder teaches with.")] = SENTENCES,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Processes to count with. [default: all cores]")
    ] = None,
    scheduler: Annotated[str | None, Option(help="Count on the Dask cluster at this address.")] = None,
    cache: Annotated[
        Path | None, Option(help="Keep shards and encodings here. [default: beside the output, until done]")
    ] = None,
) -> None:
    """Count a corpus into tables. If it is interrupted, the same command resumes.

    Example: unsed build reviews/ --extend default --output my-tables
    """
    found = Corpus.find(corpus, Hints(column, None, header, quotes, encoding), note)
    # Tables that an earlier build left inside the corpus's folder are no part of the corpus.
    found.files = [path for path in found.files if path.resolve() != (output / MANIFEST).resolve()]
    found = found.without_damaged(note) if skip_damaged else found
    tables = Build(
        found,
        output,
        note,
        extend=extend,
        emotions=parse_emotions(emotions) if emotions else None,
        lang=lang,
        stem=stem,
        cues=read_text(cues) if cues else "",
        credit=read_text(credit).strip() if credit else "",
        encoder=encoder,
        sentences=sentences,
        jobs=jobs or usable_cores(),
        scheduler=scheduler,
        cache=cache,
        progress=True,
    ).run()
    for remark in found.remarks():
        note(remark)
    layer = tables.manifest["layers"][-1]
    note(f"Wrote {output}: {layer['words']:,} words in {layer['documents']:,} documents, {layer['columns']:,} columns.")
