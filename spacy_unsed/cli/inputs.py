"""The texts that a command is given: a table, plain text, a folder or standard input, all as rows."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from tqdm import tqdm
from typer import Argument, Option

from ..errors import UnsedError
from ..files.books import Unit, gutenberg_header, has_words, is_wrapped, split
from ..files.chapters import with_front_matter
from ..files.encodings import encoding_remarks
from ..files.sheets import SHEET_FORMATS, SUBTITLES, WORKBOOKS, open_sheet
from ..files.sheets.header import has_names
from ..files.sheets.pieces import Pieces
from ..files.sheets.sheet import Hints, Row, Sheet, names_text
from ..files.streams import encoding_of, format_of, open_text, read_text, reading, text_files
from ..files.terminal import note

T = TypeVar("T")
STDIN = Path("-")
TEXT_COLUMNS = ["file", "start", "end", "text"]
CHAPTER_COLUMNS = ["file", "chapter", "heading", "start", "end", "text"]

FORMATS = "csv, tsv, xlsx, xls, ods, json, jsonl, srt, vtt or txt"

HeaderOption = Annotated[
    int | None, Option(min=0, help="The row of a table's header, or 0 for none. [default: the first, below any title]")
]
TableOutput = Annotated[
    Path | None, Option("--output", "-o", help="Where to write; its suffix sets the format. [default: standard output]")
]
QuotesOption = Annotated[
    bool | None,
    Option("--quotes/--no-quotes", help="Whether quotation marks enclose cells in CSV or TSV, or are text."),
]
EncodingOption = Annotated[
    str | None, Option(help="Such as cp1251 or shift-jis. [default: Unicode, Windows-1252 or Mac Roman, as found]")
]

_OPENINGS = re.compile(
    r"""\s*(?:(?P<jsonl>\{\s*")|(?P<json>\[\s*(?:\{|"|\]|null))|(?P<csv>sep=.\n)"""
    r"|(?P<vtt>WEBVTT)|(?P<srt>\d+\n[\d:,.]+ --> ))"
)
_WORKBOOK_OPENINGS = {b"PK\3\4": "xlsx", b"\xd0\xcf\x11\xe0": "xls"}


@dataclass
class Source:
    """The options that say what to read."""

    file: Annotated[
        Path,
        Argument(
            help="CSV, TSV, a workbook, JSON, JSONL, subtitles, text, a folder of texts, or - for standard input."
        ),
    ] = STDIN
    column: Annotated[
        str | None,
        Option("--column", "-c", help="The column of texts; review.body reaches into JSON. [default: the obvious one]"),
    ] = None
    sheet: Annotated[
        str | None, Option(help="The sheet of a workbook. [default: the first with a column of texts]")
    ] = None
    by: Annotated[
        Unit | None,
        Option(
            help="How to cut plain text, or for label and report a table's cells. "
            "[default: a book by sentence, a folder by document, other text by line, cells not at all]"
        ),
    ] = None
    input_format: Annotated[str | None, Option(help=f"{FORMATS}, where the name does not say.")] = None
    header: HeaderOption = None
    quotes: QuotesOption = None
    encoding: EncodingOption = None
    _origin: os.stat_result | None = field(default=None, init=False)
    """The file behind standard input, as in `< reviews.xlsx`."""

    @contextmanager
    def opened(self) -> Iterator["Source"]:
        """Standard input is copied to a file, since tables are read more than once."""
        if self.file != STDIN and not (self.file.is_fifo() or self.file.is_char_device()):
            yield self
            return
        if self.file == STDIN and sys.stdin.isatty():
            raise UnsedError("Name a file, or pipe text in. For the options, add --help.")
        with TemporaryDirectory() as folder:
            path, origin = Path(folder, "stdin"), None
            with path.open("wb") as copy, sys.stdin.buffer if self.file == STDIN else self.file.open("rb") as stream:
                with suppress(OSError):
                    origin = os.fstat(stream.fileno())
                shutil.copyfileobj(stream, copy)
            piped = replace(self, file=path, input_format=self.input_format or self._guess_format(path))
            piped._origin = origin
            yield piped

    @property
    def format(self) -> str:
        if self.input_format and self.input_format.lstrip(".") not in ("txt", *(f[1:] for f in SHEET_FORMATS)):
            raise UnsedError(f"--input-format must be {FORMATS}, not {self.input_format!r}.")
        if self.file.is_dir():
            return ".txt"
        format = f".{self.input_format.lstrip('.')}" if self.input_format else format_of(self.file)
        if format in (".doc", ".docx", ".odt", ".numbers", ".pdf", ".epub", ".parquet", ".rtf"):
            raise UnsedError(f"Cannot read {format} files. Save {self.file.name} as .xlsx, .csv or plain text.")
        # A text file with a named column is Excel's tab-delimited text.
        return format if format in SHEET_FORMATS else ".tsv" if self.column and not self.by else ".txt"

    def protect_from(self, output: Path | None) -> None:
        if not (output and output.is_file() and self.file.exists()):
            return
        if self.file.is_dir():
            if any(path.is_file() and path.samefile(output) for path in self.file.rglob("*")):
                raise UnsedError(f"{output} is in the input folder, and would be lost. Choose another --output.")
        elif os.path.samestat(output.stat(), self._origin or self.file.stat()):
            raise UnsedError(f"{output} is the input, and would be lost. Choose another --output.")

    @property
    def can_be_extended(self) -> bool:
        """Whether columns can be added to the file itself with nothing of it lost."""
        return self.format not in (".txt", *WORKBOOKS, *SUBTITLES) and self._origin is None

    def table(self, abbreviations: Sequence[str]) -> tuple[Sheet, int]:
        """The rows, and the place of the text in each."""
        if self.format == ".txt":
            files = text_files(self.file, note)
            if self.by is Unit.CHAPTER:
                sheet = Sheet(self.file, ".txt", CHAPTER_COLUMNS, lambda: self._chapters(files))
            else:
                sheet = Sheet(self.file, ".txt", TEXT_COLUMNS, lambda: self._units(files, abbreviations))
            return sheet, sheet.column("text")
        if self.by:
            raise UnsedError(f"Here --by is for plain text. Each cell of {self.file.name} is one text.")
        hints = Hints(self.column, self.sheet, self.header, self.quotes, self.encoding)
        sheet = open_sheet(self.file, hints, self.format)
        for remark in sheet.remarks:
            note(remark)
        place = sheet.text_column(self.column)
        if self.column is None:
            note(f"Reading the column {sheet.columns[place]!r:.80}; --column picks another.")
        return sheet, place

    def pieces(self, abbreviations: Sequence[str], needed: Sequence[str] = ()) -> tuple[Sheet, int]:
        """As `table`, but --by cuts a table's cells too. `needed` are the other columns that will be asked for."""
        if self.format == ".txt" or not self.by:
            return self.table(abbreviations)
        pieces = Pieces(*replace(self, by=None).table(abbreviations), self.by, abbreviations, needed)
        return pieces, pieces.text

    def read(self, path: Path) -> str:
        """One of the text files."""
        encoding = self.encoding or encoding_of(path)
        for remark in [] if self.encoding else encoding_remarks(path, encoding):
            note(remark)
        return read_text(path, encoding)

    def books(self) -> Iterator[tuple[str, str]]:
        """The name and text of each text file. Those with no words are counted apart."""
        files, empty = text_files(self.file, note), []
        for name, path in with_progress(files.items(), "books"):
            text = self.read(path)
            if has_words(text):
                yield name, text
            else:
                empty.append(name)
        if len(empty) == len(files):
            raise UnsedError(f"{self.file.name} has no words.")
        if empty:
            read = len(files) - len(empty)
            note(f"Read {len(files):,} files: {read:,} with words, {len(empty):,} skipped, such as {empty[0]}.")

    def _units(self, files: dict[str, Path], abbreviations: Sequence[str]) -> Iterator[Row]:
        for name, path in files.items():
            text = self.read(path)
            is_book = gutenberg_header(text) or is_wrapped(text)
            unit = self.by or (Unit.DOCUMENT if self.file.is_dir() else Unit.SENTENCE if is_book else Unit.LINE)
            if not self.by and name == next(iter(files)):
                note(f"Reading by {unit}; --by picks another unit.")
            end = 0
            for start, end in split(text, unit, abbreviations):
                yield [name, start, end, text[start:end]]
            if not end and self.file.is_dir():
                # An empty file keeps a row, as a blank cell does.
                yield [name, 0, 0, ""]

    def _chapters(self, files: dict[str, Path]) -> Iterator[Row]:
        for name, path in files.items():
            chapters = with_front_matter(text := self.read(path))
            if len(chapters) == 1:
                note(f'Found no headings such as "Chapter 1" in {name}, so it is one row.')
            yield from ([name, c.name, c.heading, c.start, c.end, text[c.start : c.end]] for c in chapters)

    def _guess_format(self, path: Path) -> str:
        with path.open("rb") as stream:
            opening = stream.read(100)
        if format := _WORKBOOK_OPENINGS.get(opening[:4]):
            return "ods" if b"opendocument" in opening else format
        with reading(path), open_text(path, self.encoding) as text:
            start = text.read(4000)
        if match := _OPENINGS.match(start):
            return str(match.lastgroup)
        cells = re.split("[,;\t]", start.partition("\n")[0])
        # "No comment, thanks" is a line of text.
        is_header = any(has_names([cell.strip('"')], None) and names_text(cell) for cell in cells) and all(
            len(cell.split()) <= 3 for cell in cells
        )
        return "csv" if not self.by and (self.column or self.header is not None or is_header) else "txt"


def with_progress(items: Iterable[T], unit: str) -> Iterable[T]:
    """Shown only once the work has taken a while."""
    terminal = sys.stderr.isatty()
    # Its monitor is a thread, and `unsed label` forks.
    tqdm.monitor_interval = 0
    bar: Iterable[T] = tqdm(items, unit=f" {unit}", delay=2, leave=not terminal, mininterval=0.2 if terminal else 5)
    return bar
