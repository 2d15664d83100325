"""Reading a corpus as a stream of documents: text, JSONL, Gutenberg books, MediaWiki dumps and spreadsheets."""

import glob
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree import ElementTree

from tqdm import tqdm

from ..errors import UnsedError
from ..files.books import body, gutenberg_header
from ..files.encodings import encoding_remarks
from ..files.sheets import SHEET_FORMATS, open_sheet
from ..files.sheets.records import reach, read_lines
from ..files.sheets.sheet import Hints, cell_text, tally
from ..files.streams import (
    COMPRESSED,
    TEXT_FORMATS,
    encoding_of,
    files_under,
    format_of,
    open_bytes,
    open_text,
    reading,
    require_text,
)
from .wikitext import UNSHOWN_KEYS, without_markup

PIECE = 12_000_000
"""A longer document is cut into pieces of about this many characters, so that all cores share it."""
LEAD = 2_000
MAX_REMARKS = 10
FORMATS = frozenset({".xml", *TEXT_FORMATS, *SHEET_FORMATS})

_SPACE = re.compile(r"\s")


class Passage(NamedTuple):
    """A document, or a piece of a long one."""

    text: str
    lead: str = ""
    """The end of the previous piece of the same document, whose words are neighbours of this one's first."""
    wikitext: bool = False
    unshown: tuple[str, ...] = ()
    """What the article's wiki calls its pictures and categories."""

    def plain(self) -> str:
        return without_markup(self.text, self.unshown) if self.wikitext else self.text


@dataclass
class Corpus:
    """The files to read, and what the user said about them."""

    files: list[Path]
    hints: Hints = field(default_factory=Hints)
    _remarks: dict[Path, list[str]] = field(default_factory=dict, init=False)
    _rows: dict[Path, Counter[str]] = field(default_factory=dict, init=False)
    """For each table, its rows by the reason that they were skipped; "" for those that were not."""

    @classmethod
    def find(cls, inputs: Sequence[str], hints: Hints | None, note: Callable[[str], None]) -> "Corpus":
        files: dict[Path, Path] = {}
        for name in inputs:
            matches = [name] if Path(name).exists() else sorted(glob.glob(name, recursive=True))
            if not matches:
                raise UnsedError(f"There is no file or folder {name}.")
            for path in map(Path, matches):
                found = files_under(path, _is_corpus_file, note) if path.is_dir() else [path]
                # A file that is named twice counts once.
                files |= {file.resolve(): file for file in found}
        return cls(list(files.values()), hints or Hints())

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
        return Corpus(sound, self.hints)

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

    def remarks(self) -> Iterator[str]:
        """What was assumed about the files, and what became of the tables' rows, once they have been read."""
        remarks = list(dict.fromkeys(remark for remarks in self._remarks.values() for remark in remarks))
        yield from remarks[:MAX_REMARKS]
        if len(remarks) > MAX_REMARKS:
            yield f"There are {len(remarks) - MAX_REMARKS:,} more such remarks."
        if rows := sum(self._rows.values(), Counter[str]()):
            yield tally(rows.pop("", 0), "counted", rows)

    def _read(self, path: Path) -> Iterator[Passage]:
        with reading(path), open_bytes(path) as stream:
            # In UTF-16, every other byte is zero.
            is_dump = b"<mediawiki" in stream.read(1000).replace(b"\0", b"")
        format = format_of(path)
        if is_dump:
            yield from _articles(path)
        elif format == ".xml":
            raise UnsedError(f"{path} is XML, but not a MediaWiki dump.")
        elif format in (".jsonl", ".ndjson"):
            yield from self._cells(path, _jsonl_texts(path, self.hints.column or "text", self._encoding(path)), {})
        elif format in SHEET_FORMATS:
            sheet = open_sheet(path, self.hints)
            place = sheet.text_column(self.hints.column)
            chosen = f"Reading the column {sheet.columns[place]!r:.80}; --column picks another."
            self._remarks[path] = sheet.remarks if self.hints.column else [*sheet.remarks, chosen]
            yield from self._cells(path, (cell_text(row[place]) for row in sheet.rows()), sheet.skipped)
        else:
            yield from _text_file(path, self._encoding(path))

    def _encoding(self, path: Path) -> str:
        if self.hints.encoding:
            return self.hints.encoding
        encoding = encoding_of(path)
        self._remarks[path] = encoding_remarks(path, encoding)
        return encoding

    def _cells(self, path: Path, texts: Iterable[str], skipped: dict[str, int]) -> Iterator[Passage]:
        rows = Counter(skipped)
        for text in texts:
            rows["" if text.strip() else "with no text"] += 1
            yield from _pieces(text)
        self._rows[path] = rows


def _is_corpus_file(path: Path) -> bool:
    return format_of(path) in FORMATS or (".xml" in path.name and path.suffix in COMPRESSED)


def _jsonl_texts(path: Path, name: str, encoding: str) -> Iterator[str]:
    for line, record in read_lines(path, encoding):
        if not isinstance(text := reach(record, name), str | None):
            raise UnsedError(f"{path}, line {line}, has no text in a {name!r} field. Name the field with --column.")
        yield text or ""


def _pieces(text: str) -> Iterator[Passage]:
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + PIECE)
        end = space.start() if space else len(text)
        yield Passage(text[start:end], text[max(0, start - LEAD) : start])
        start = end


def _text_file(path: Path, encoding: str) -> Iterator[Passage]:
    """A text file is one document."""
    position = 0
    with reading(path, lambda: f" after character {position:,}"), open_text(path, encoding) as stream:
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
    unshown: tuple[str, ...] = ()
    with reading(path, lambda: f" after page {pages:,}"), open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, page in events:
                tag = page.tag.rpartition("}")[2] if event == "end" else ""
                if tag == "namespace" and page.get("key") in UNSHOWN_KEYS and page.text:
                    unshown += (page.text.casefold(),)
                elif tag == "page":
                    pages += 1
                    revisions = page.findall("{*}revision/{*}text")
                    if page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None and revisions:
                        yield Passage(revisions[-1].text or "", wikitext=True, unshown=unshown)
                    root.clear()
        except ElementTree.ParseError as error:
            raise UnsedError(f"{path} is damaged: {error}.") from error
