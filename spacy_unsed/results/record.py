"""The result that a component leaves on a Doc: plain data that needs neither the component nor its tables.

It sits in `doc.user_data` under a key shaped like a span extension's, ("._.", name, 0, checksum). `Span.as_doc` and
`Doc.from_docs` shift such a key by the characters that they cut or put in front, which tells where the record belongs.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

from spacy.tokens import Doc

from ..errors import UnsedError
from ..language.roles import Role
from ..methods.protocol import Analysis, Node
from ..scoring.pooling import Pooling
from ..text.reading import TOKEN_ATTRIBUTES, Tokens

FORMAT = 2
_END = bytes([Role.END])


class Record(NamedTuple):
    """Stored as a bare tuple. The header comes first in every format."""

    header: str
    winner: int
    scores: bytes
    token_count: int
    last_offset: int
    tokens: bytes
    word_counts: bytes
    roles: bytes
    effects: bytes
    vectors: bytes
    nodes: bytes
    cues: bytes | None = None
    """Format 1 has none."""
    extents: bytes = b""
    sides: bytes | None = None
    alone: bytes = b""


class Header(NamedTuple):
    """What all the records of one component share."""

    pooling: Pooling
    tree: Sequence[Node]


def write_header(pooling: Pooling, tree: Sequence[Node] = ()) -> str:
    fields: dict[str, Any] = {
        "labels": pooling.labels,
        "threshold": pooling.threshold,
        "rule": pooling.rule,
        "tree": tree,
    }
    fields["runner_up"] = pooling.runner_up
    return json.dumps({"format": FORMAT, **fields}, separators=(",", ":"))


@lru_cache(maxsize=64)
def read_header(header: str) -> Header:
    fields = json.loads(header)
    if fields["format"] > FORMAT:
        raise UnsedError(
            "This Doc was processed by a newer version of spacy-unsed. Upgrade it, or process the text again."
        )
    pooling = Pooling(tuple(fields["labels"]), fields["threshold"], fields["rule"], fields.get("runner_up", 0))
    return Header(pooling, fields["tree"])


def record_name(extension: str) -> str:
    return extension + "_record"


def keys_of(doc: Doc, name: str) -> list[Any]:
    keys: dict[Any, Any] = doc.user_data
    return [key for key in keys if type(key) is tuple and len(key) == 4 and key[1] == name]


def store(docs: Sequence[Doc], name: str, header: str, analysis: Analysis, tokens: Tokens) -> None:
    # Slicing bytes is several times faster than slicing arrays, and this runs for every Doc.
    roles, effects, cues, pooled = analysis.roles, analysis.effects, analysis.cues, analysis.pooled
    scores, vectors = pooled.scores.tobytes(), analysis.vectors.tobytes()
    attributes, counts = tokens.attributes.tobytes(), tokens.word_counts.tobytes()
    classes, extents, sides, alone = (
        b"" if array is None else array.tobytes()
        for array in (analysis.nodes, tokens.extents, analysis.sides, analysis.alone)
    )
    offsets = tokens.attributes[:, 1].data
    row, token_row = 4 * pooled.scores.shape[1], 8 * len(TOKEN_ATTRIBUTES)
    word = token = score = 0
    for doc, winner in zip(docs, pooled.winners.tolist(), strict=True):
        length = len(doc)
        end, token_end = roles.index(_END, word), token + length
        own_tokens = attributes[token * token_row : token_end * token_row]
        user_data: dict[Any, Any] = doc.user_data
        if user_data:
            for key in keys_of(doc, name):
                del user_data[key]
        user_data["._.", name, 0, crc32(own_tokens)] = (
            header,
            winner,
            scores[score : score + row],
            length,
            offsets[token_end - 1],
            own_tokens,
            counts[4 * token : 4 * token_end],
            roles[word:end],
            effects[word:end],
            vectors[word * row : end * row],
            classes[4 * word : 4 * end],
            cues[word:end],
            extents[8 * word : 8 * end],
            sides[8 * word : 8 * end] if sides else None,
            alone[8 * word : 8 * end],
        )
        word, token, score = end + 1, token_end + 1, score + row


def whole_record(doc: Doc, name: str) -> Record | None:
    """The record, if the Doc is still the text that was scored, so that its stored scores hold."""
    keys = keys_of(doc, name)
    if len(keys) == 1 and keys[0][2] == 0:
        record = Record(*doc.user_data[keys[0]])
        if record.token_count == len(doc) and (not record.token_count or record.last_offset == doc[-1].idx):
            return record
    return None
