"""SubRip and WebVTT subtitles, as rows with times."""

from io import StringIO
from pathlib import Path

import webvtt

from ...errors import UnsedError
from ..streams import read_text
from .sheet import Sheet

COLUMNS = ["start_time", "end_time", "speaker", "text"]


def read_subtitles(path: Path, format: str, encoding: str) -> Sheet:
    try:
        cues = webvtt.from_buffer(StringIO(read_text(path, encoding)), format=format[1:])
    except webvtt.errors.WebVTTError as error:
        raise UnsedError(
            f"{path} does not hold {format} subtitles ({error}). To read it as text, add --input-format txt."
        ) from error
    for issue in cues.parse_issues:
        # A block that ends with its times has no text to lose.
        if not issue.lines or "-->" not in issue.lines[-1]:
            raise UnsedError(
                f"{path.name}, line {issue.line}, is not a subtitle: {issue.message:.200}. Mend or remove it."
            )
    rows = [[cue.start, cue.end, cue.voice, cue.text] for cue in cues.captions]
    skipped = {"with only times": len(cues.parse_issues)}
    return Sheet(path, format, list(COLUMNS), lambda: iter(rows), skipped, encoding=encoding)
