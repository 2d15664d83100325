"""The `assemble` step of project.yml: a pipeline with the detectors, ready for `spacy package`."""

import shutil
from pathlib import Path
from typing import Any

import spacy

from ...language.pack import pack_for
from ...tables.folder import Tables
from ...version import VERSION
from ..options import parse_emotions


def assemble(tables: Path, output: Path, base: str = "", emotions: str = "", ontology: str = "") -> None:
    """`base` is a pipeline to build on, whose components are kept as they are."""
    loaded = Tables.load(tables)
    nlp = spacy.load(base) if base else spacy.blank(loaded.lang)
    if not base:
        # Its set would be written in another order each time, and so the `package` step would never be skipped.
        sentencizer: Any = nlp.add_pipe("sentencizer")
        sentencizer.punct_chars = sorted(sentencizer.punct_chars)
    nlp.add_pipe(
        "unsed", config={"tables": tables.as_posix(), "emotions": parse_emotions(emotions) if emotions else None}
    )
    if ontology or pack_for(loaded.lang).ontology:
        nlp.add_pipe("ontology_emotion", config={"ontology": ontology or None})
    built_on = f" Built on {nlp.meta['lang']}_{nlp.meta['name']} {nlp.meta['version']}." if base else ""
    nlp.meta |= {
        "name": "unsed",
        "description": f"Emotion detection with spacy-unsed.{built_on}",
        "requirements": [*nlp.meta.get("requirements", []), f"spacy-unsed>={VERSION}"],
        **dict.fromkeys(("author", "email", "url"), ""),
    }
    if (output / "config.cfg").is_file():
        shutil.rmtree(output)
    nlp.to_disk(output)

    # `spacy package` ships these two files.
    credits = [part.get("credit") for part in (*loaded.manifest["layers"], loaded.manifest.get("network") or {})]
    if nlp.path and (nlp.path / "LICENSE").is_file():
        shutil.copy(nlp.path / "LICENSE", output)
    if nlp.path and (nlp.path / "LICENSES_SOURCES").is_file():
        credits.append((nlp.path / "LICENSES_SOURCES").read_text(encoding="utf-8"))
    (output / "LICENSES_SOURCES").write_text("\n\n".join(filter(None, credits)) + "\n", encoding="utf-8")
