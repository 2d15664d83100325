"""The texts that a command is given: a table, plain text, a folder or standard input, all as rows."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from tqdm import tqdm
from typer import Argument, Option

from ..errors import UnsedError
from ..files.books import Unit, gutenberg_header, is_wrapped, split
from ..files.sheets import SHEET_FORMATS, open_sheet
from ..files.sheets.sheet import Row, Sheet, names_text
from ..files.streams import TEXT_FORMATS, files_under, format_of, open_text, read_text, reading
from ..files.terminal import note

T = TypeVar("T")
STDIN = Path("-")
TEXT_COLUMNS = ["file", "start", "end", "text"]

_JSON = re.compile(r'\s*(?:(?P<jsonl>\{\s*")|(?P<json>\[\s*(?:\{|"|\]|null)))')


@dataclass
class Source:
    """The options that say what to read."""

    file: Annotated[
        Path,
        Argument(help="CSV, TSV, xlsx, JSON, JSONL, a text file, a folder of text files, or - for standard input."),
    ] = STDIN
    column: Annotated[str | None, Option("--column", "-c", help="The column of texts. [default: the obvious one]")] = (
        None
    )
    sheet: Annotated[
        str | None, Option(help="The sheet of a workbook. [default: the first with a column of texts]")
    ] = None
    by: Annotated[
        Unit | None,
        Option(help="How to cut plain text. [default: a book by sentence, a folder by document, else by line]"),
    ] = None
    input_format: Annotated[
        str | None, Option(help="csv, tsv, xlsx, json, jsonl or txt, where the name does not say.")
    ] = None

    @contextmanager
    def opened(self) -> Iterator["Source"]:
        """Standard input is copied to a file, since tables are read more than once."""
        if self.file != STDIN and not (self.file.is_fifo() or self.file.is_char_device()):
            yield self
            return
        if self.file == STDIN and sys.stdin.isatty():
            raise UnsedError("Name a file, or pipe text in. For the options, add --help.")
        with TemporaryDirectory() as folder:
            path = Path(folder, "stdin")
            with path.open("wb") as copy, sys.stdin.buffer if self.file == STDIN else self.file.open("rb") as stream:
                shutil.copyfileobj(stream, copy)
            yield replace(self, file=path, input_format=self.input_format or self._guess_format(path))

    @property
    def format(self) -> str:
        if self.input_format and self.input_format.lstrip(".") not in ("txt", *(f[1:] for f in SHEET_FORMATS)):
            raise UnsedError(f"--input-format must be csv, tsv, xlsx, json, jsonl or txt, not {self.input_format!r}.")
        if self.file.is_dir():
            return ".txt"
        format = f".{self.input_format.lstrip('.')}" if self.input_format else format_of(self.file)
        if format in (".xls", ".xlsm", ".ods", ".docx", ".pdf", ".epub", ".parquet", ".rtf"):
            raise UnsedError(f"Cannot read {format} files. Save {self.file.name} as .xlsx, .csv or plain text.")
        # A text file with a named column is Excel's tab-delimited text.
        return format if format in SHEET_FORMATS else ".tsv" if self.column and not self.by else ".txt"

    def protect_from(self, output: Path | None) -> None:
        if output and output.exists() and self.file.exists() and output.samefile(self.file):
            raise UnsedError(f"{output} is the input, and would be lost. Choose another --output.")

    def table(self, abbreviations: Sequence[str]) -> tuple[Sheet, int]:
        """The rows, and the place of the text in each."""
        if self.format == ".txt":
            files = self.text_files()
            return Sheet(self.file, ".txt", TEXT_COLUMNS, lambda: self._units(files, abbreviations)), len(
                TEXT_COLUMNS
            ) - 1
        if self.by:
            raise UnsedError(f"--by is for plain text. Each cell of {self.file.name} is one text.")
        sheet = open_sheet(self.file, self.column, self.sheet, self.format)
        place = sheet.text_column(self.column)
        if self.sheet is None and sheet.layout.get("sheets", 1) > 1:
            note(f"Reading the sheet {sheet.layout['sheet']!r}; --sheet picks another.")
        if any(map(any, sheet.title)):
            note(f"Taking row {len(sheet.title) + 1} as the header.")
        if self.column is None:
            note(f"Reading the column {sheet.columns[place]!r:.80}; --column picks another.")
        return sheet, place

    def text_files(self) -> dict[str, Path]:
        if not self.file.is_dir():
            with reading(self.file):
                self.file.stat()
            return {self.file.name: self.file}
        found = files_under(self.file, lambda path: format_of(path) in TEXT_FORMATS, note)
        if not found:
            raise UnsedError(f"There are no text files in {self.file}.")
        return {path.relative_to(self.file).as_posix(): path for path in found}

    def _units(self, files: dict[str, Path], abbreviations: Sequence[str]) -> Iterator[Row]:
        for name, path in files.items():
            text = read_text(path)
            is_book = gutenberg_header(text) or is_wrapped(text)
            unit = self.by or (Unit.DOCUMENT if self.file.is_dir() else Unit.SENTENCE if is_book else Unit.LINE)
            if not self.by and name == next(iter(files)):
                note(f"Reading by {unit}; --by picks another unit.")
            stretches = split(text, unit, abbreviations)
            yield from ([name, start, end, text[start:end]] for start, end in stretches)

    def _guess_format(self, path: Path) -> str:
        with path.open("rb") as stream:
            if stream.read(4) == b"PK\3\4":
                return "xlsx"
        with reading(path), open_text(path) as text:
            start = text.read(4000)
        if match := _JSON.match(start):
            return str(match.lastgroup)
        cells = re.split("[,;\t]", start.partition("\n")[0])
        is_header = any(names_text(cell.strip('"'), None) for cell in cells) and all(
            len(cell.split()) <= 3 for cell in cells
        )
        return "csv" if not self.by and (self.column or is_header) else "txt"


def with_progress(items: Iterable[T], unit: str) -> Iterable[T]:
    """Shown only once the work has taken a while."""
    terminal = sys.stderr.isatty()
    bar: Iterable[T] = tqdm(items, unit=f" {unit}", delay=2, leave=not terminal, mininterval=0.2 if terminal else 5)
    return bar
