"""JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ...errors import UnsedError
from ..streams import open_text, read_text, reading
from .sheet import ABSENT, Row, Sheet

Record = dict[str, Any]

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=lambda cell: getattr(cell, "isoformat", cell.__str__)())


def read_lines(path: Path) -> Iterator[tuple[int, Record]]:
    number = 0
    with reading(path, lambda: f" after line {number}"), open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if not line.isspace():
                try:
                    yield number, _record(json.loads(line))
                except (ValueError, RecursionError) as error:
                    raise UnsedError(
                        f"{path}, line {number}, is not a JSON record: {getattr(error, 'msg', error)}."
                    ) from error


def read_jsonl(path: Path) -> Sheet:
    return _sheet(path, ".jsonl", lambda: (record for _, record in read_lines(path)))


def read_json(path: Path) -> Sheet:
    text = read_text(path)
    try:
        data = json.loads(text)
        if not isinstance(data, list):
            raise ValueError('it must hold one list; from pandas, use to_json(orient="records")')
        records = list(map(_record, data))
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", "") == "Extra data":
            return read_jsonl(path)
        raise UnsedError(f"{path} is not a JSON list of records: {error}.") from error
    return _sheet(path, ".json", lambda: records)


def write_records(stream: IO[str], columns: list[str], rows: Iterable[Row], as_lines: bool) -> None:
    if len(set(columns)) < len(columns):
        raise UnsedError(f"JSON cannot hold two columns called {max(columns, key=columns.count)!r}. Write CSV or xlsx.")
    records = (_ENCODER.encode({k: v for k, v in zip(columns, row, strict=True) if v is not ABSENT}) for row in rows)
    if as_lines:
        stream.writelines(record + "\n" for record in records)
        return
    stream.write("[")
    stream.writelines(("," if i else "") + "\n" + record for i, record in enumerate(records))
    stream.write("\n]\n")


def _record(value: Any) -> Record:
    if isinstance(value, str | None):
        return {"text": value}
    if not isinstance(value, dict):
        raise ValueError(f"{value!r:.40} is neither an object nor a string")
    return value


def _sheet(path: Path, format: str, records: Callable[[], Iterable[Record]]) -> Sheet:
    # Any record may bring a new key, so all are read before the first is labelled.
    keys: Record = {}
    for record in records():
        keys |= record
    if not (columns := list(keys)):
        raise UnsedError(f"{path.name} is empty.")
    return Sheet(path, format, columns, lambda: ([record.get(key, ABSENT) for key in columns] for record in records()))
