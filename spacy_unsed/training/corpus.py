"""Reading a corpus as a stream of documents: text, JSONL, Gutenberg books, MediaWiki dumps and spreadsheets."""

import glob
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree

from tqdm import tqdm

from ..errors import UnsedError
from ..files.books import body, gutenberg_header
from ..files.sheets import SHEET_FORMATS, open_sheet
from ..files.sheets.records import read_lines
from ..files.streams import (
    COMPRESSED,
    TEXT_FORMATS,
    files_under,
    format_of,
    open_bytes,
    open_text,
    reading,
    require_text,
)

PIECE = 12_000_000
"""A longer document is cut into pieces of about this many characters, so that all cores share it."""
LEAD = 2_000
FORMATS = frozenset({".xml", *TEXT_FORMATS, *SHEET_FORMATS})

_SPACE = re.compile(r"\s")
_NAMESPACE = re.compile(r"\s*:?[\w-]+:\S")
"""Starts the link to a picture, a category or another language, whatever the wiki calls them."""


class Passage(NamedTuple):
    """A document, or a piece of a long one."""

    text: str
    lead: str = ""
    """The end of the previous piece of the same document, whose words are neighbours of this one's first."""
    wikitext: bool = False

    def plain(self) -> str:
        return _without_markup(self.text) if self.wikitext else self.text


@dataclass
class Corpus:
    """The files to read, and the column that holds the text of those that are tables."""

    files: list[Path]
    column: str | None = None

    @classmethod
    def find(cls, inputs: Sequence[str], column: str | None, note: Callable[[str], None]) -> "Corpus":
        files: dict[Path, Path] = {}
        for name in inputs:
            matches = [name] if Path(name).exists() else sorted(glob.glob(name, recursive=True))
            if not matches:
                raise UnsedError(f"There is no file or folder {name}.")
            for path in map(Path, matches):
                found = files_under(path, _is_corpus_file, note) if path.is_dir() else [path]
                # A file that is named twice counts once.
                files |= {file.resolve(): file for file in found}
        return cls(list(files.values()), column)

    def without_damaged(self, note: Callable[[str], None]) -> "Corpus":
        """Reads every file through, so that no part of a damaged one is counted."""
        sound = []
        for path in self.files:
            try:
                for _ in self._read(path):
                    pass
                sound.append(path)
            except UnsedError as error:
                note(f"Skipped: {error}")
        return Corpus(sound, self.column)

    def passages(self, progress: bool = False) -> Iterator[Passage]:
        # The size of a compressed file's text is not known in advance.
        plain = not any(path.suffix.lower() in COMPRESSED for path in self.files)
        total = sum(path.stat().st_size for path in self.files) if plain else None
        with tqdm(total=total, desc="Counting", unit="B", unit_scale=True, delay=1, disable=not progress) as bar:
            for done, path in enumerate(self.files):
                bar.set_postfix_str(f"file {done + 1} of {len(self.files)}", refresh=False)
                try:
                    for passage in self._read(path):
                        bar.update(len(passage.text))
                        yield passage
                except UnsedError as error:
                    raise UnsedError(f"{error} To leave out such files, add --skip-damaged.") from error
            bar.total = bar.n

    def documents(self) -> Iterator[str]:
        return (passage.plain() for passage in self.passages())

    def _read(self, path: Path) -> Iterator[Passage]:
        with reading(path), open_bytes(path) as stream:
            # In UTF-16, every other byte is zero.
            is_dump = b"<mediawiki" in stream.read(1000).replace(b"\0", b"")
        if is_dump:
            yield from _articles(path)
        elif format_of(path) in (".jsonl", ".ndjson"):
            for text in _jsonl_texts(path, self.column or "text"):
                yield from _pieces(text)
        elif format_of(path) in SHEET_FORMATS:
            sheet = open_sheet(path, self.column)
            place = sheet.text_column(self.column)
            yield from (Passage(cell) for row in sheet.rows() if isinstance(cell := row[place], str))
        elif format_of(path) == ".xml":
            raise UnsedError(f"{path} is XML, but not a MediaWiki dump.")
        else:
            yield from _text_file(path)


def _is_corpus_file(path: Path) -> bool:
    return format_of(path) in FORMATS or (".xml" in path.name and path.suffix in COMPRESSED)


def _jsonl_texts(path: Path, field: str) -> Iterator[str]:
    for line, record in read_lines(path):
        if field not in record or not isinstance(record[field], str | None):
            raise UnsedError(f"{path}, line {line}, has no text in a {field!r} field. Name the field with --column.")
        yield record[field] or ""


def _pieces(text: str) -> Iterator[Passage]:
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + PIECE)
        end = space.start() if space else len(text)
        yield Passage(text[start:end], text[max(0, start - LEAD) : start])
        start = end


def _text_file(path: Path) -> Iterator[Passage]:
    """A text file is one document."""
    position = 0
    with reading(path, lambda: f" after character {position:,}"), open_text(path) as stream:
        lead = ""
        while text := require_text(stream.read(PIECE) + _rest_of_word(stream), path):
            if not position and gutenberg_header(text):
                text += stream.read()
                yield from _pieces(text[slice(*body(text))])
                return
            yield Passage(text, lead)
            position, lead = position + len(text), text[-LEAD:]


def _rest_of_word(stream: IO[str]) -> str:
    letters = [stream.read(1)]
    while letters[-1].strip() and len(letters) < LEAD:
        letters.append(stream.read(1))
    return "".join(letters)


def _articles(path: Path) -> Iterator[Passage]:
    pages = 0
    with reading(path, lambda: f" after page {pages:,}"), open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, page in events:
                if event == "end" and page.tag.rpartition("}")[2] == "page":
                    pages += 1
                    revisions = page.findall("{*}revision/{*}text")
                    if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None and revisions:
                        yield Passage(revisions[-1].text or "", wikitext=True)
                    root.clear()
        except ElementTree.ParseError as error:
            raise UnsedError(f"{path} is damaged: {error}.") from error


def _without_markup(wikitext: str) -> str:
    import mwparserfromhell
    from mwparserfromhell.nodes import Tag, Wikilink

    def is_prose(node: object) -> bool:
        if isinstance(node, Tag):
            return str(node.tag).lower() not in ("ref", "table", "gallery", "math")
        return not (isinstance(node, Wikilink) and _NAMESPACE.match(str(node.title)))

    # Unbalanced quotation marks would otherwise make the parser give up on the markup around them.
    code = mwparserfromhell.parse(wikitext, skip_style_tags=True)
    code.nodes = list(filter(is_prose, code.nodes))
    return str(code.strip_code())
