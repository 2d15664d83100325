"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from ...errors import UnsedError
from ..streams import open_text, read_text, reading
from .sheet import ABSENT, Row, Sheet

Record = dict[str, Any]
NAMED_DEPTH = 4

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=lambda cell: getattr(cell, "isoformat", cell.__str__)())
_VALUE_START = re.compile(r"[^\s,\[\]]")


class Records(Sheet):
    """A table of JSON records. A name such as review.body becomes a column when it is asked for."""

    reached: tuple[str, ...] = ()
    """Those columns, which the records already hold under another."""

    def column(self, name: str) -> int:
        if name not in self.columns and "." in name:
            records = (dict(zip(self.columns, row, strict=True)) for row in self.rows())
            if any(reach(record, name) is not ABSENT for record in records):
                self.columns.append(name)
                self.reached += (name,)
        return super().column(name)

    def text_column(self, name: str | None) -> int:
        place = super().text_column(name)
        if any(isinstance(row[place], dict | list) for row in self.sample()):
            raise UnsedError(
                f"{self.columns[place]!r} in {self.path.name} holds objects or lists, not texts. "
                f"Name the text with --column: {self._listed()}."
            )
        return place

    def names(self) -> list[str]:
        cells = (pair for row in self.sample() for pair in zip(self.columns, row, strict=True))
        return list(dict.fromkeys(name for key, cell in cells for name in _paths(key, cell, NAMED_DEPTH)))


def reach(record: Record, name: str) -> Any:
    """The value of the key `name`, or else of a path such as review.body or turns.0.text."""
    if name in record or "." not in name:
        return record.get(name, ABSENT)
    value: Any = record
    for step in name.split("."):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, Record]]:
    number = 0
    with reading(path, lambda: f" after line {number}"), open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if not line.isspace():
                try:
                    yield number, _record(json.loads(line))
                except (ValueError, RecursionError) as error:
                    raise UnsedError(
                        f"{path}, line {number}, is not a JSON record: {getattr(error, 'msg', error)}."
                    ) from error


def read_jsonl(path: Path, encoding: str) -> Sheet:
    return _sheet(path, ".jsonl", encoding, lambda: (record for _, record in read_lines(path, encoding)))


def read_json(path: Path, encoding: str) -> Sheet:
    text = read_text(path, encoding)
    try:
        data = json.loads(text)
        if not isinstance(data, list):
            raise ValueError('it must hold one list; from pandas, use to_json(orient="records")')
        records = list(map(_record, data))
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return read_jsonl(path, encoding)
        raise UnsedError(f"{path} is not a JSON list of records: {error}.") from error
    return _sheet(path, ".json", encoding, lambda: records)


def write_records(
    stream: IO[str], columns: list[str], rows: Iterable[Row], as_lines: bool, source: Sheet | None
) -> None:
    if len(set(columns)) < len(columns):
        raise UnsedError(f"JSON cannot hold two columns called {max(columns, key=columns.count)!r}. Write CSV or xlsx.")
    reached = source.reached if isinstance(source, Records) else ()
    records = (
        _ENCODER.encode({k: v for k, v in zip(columns, row, strict=True) if v is not ABSENT and k not in reached})
        for row in rows
    )
    if as_lines:
        stream.writelines(record + "\n" for record in records)
        return
    stream.write("[")
    stream.writelines(("," if i else "") + "\n" + record for i, record in enumerate(records))
    stream.write("\n]\n")


def _extend(path: Path, format: str, encoding: str, stream: IO[str], names: list[str], rows: Iterable[Row]) -> None:
    """The records' own text is copied, since writing them anew would round numbers and respell escapes."""
    added, decoder = iter(rows), json.JSONDecoder()
    with reading(path), open_text(path, encoding, "") as source:
        for text in source if format == ".jsonl" else [source.read()]:
            done = 0
            while start := _VALUE_START.search(text, done):
                value, end = decoder.raw_decode(text, start.start())
                own = text[start.start() : end]
                opened = own[:-1] if isinstance(value, dict) else '{"text": ' + own
                new = json.dumps(dict(zip(names, next(added), strict=True)))[1:]
                kept = opened.rstrip()
                stream.write(text[done : start.start()] + kept + ("" if value == {} else ", ") + new)
                done = end
            stream.write(text[done:])


def _paths(name: str, value: Any, depth: int) -> Iterator[str]:
    if depth and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from _paths(f"{name}.{key}", inner, depth - 1)
    else:
        yield name


def _record(value: Any) -> Record:
    if isinstance(value, str | None):
        return {"text": value}
    if not isinstance(value, dict):
        raise ValueError(f"{value!r:.40} is neither an object nor a string")
    return value


def _sheet(path: Path, format: str, encoding: str, records: Callable[[], Iterable[Record]]) -> Sheet:
    # Any record may bring a new key, so all are read before the first is labelled.
    keys: Record = {}
    for record in records():
        keys |= record
    if not (columns := list(keys)):
        raise UnsedError(f"{path.name} is empty.")

    def rows() -> Iterator[Row]:
        return ([record[key] if key in record else reach(record, key) for key in columns] for record in records())

    return Records(path, format, columns, rows, encoding=encoding, extend=partial(_extend, path, format, encoding))
