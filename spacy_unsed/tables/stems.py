"""The stem that each word of the tables was counted under, which another version of Snowball may not give."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from ..language.morphology import Stemmer
from ..language.pack import pack_for
from .archive import pack_zip, zipped_lines
from .counts import Counts

SAMPLE = 5000
SHORTEST = 3


def pack_stems(words: Iterable[str], stemmer: Stemmer) -> bytes:
    listed = sorted(set(words))
    return pack_zip({"words.txt": listed, "stems.txt": stemmer.stems(listed)}, (), ZIP_DEFLATED)


def stored_stemmer(data: bytes, usual: Stemmer) -> Stemmer:
    """A stemmer that gives every stored word its stored stem, and other words those of the nearest algorithm."""
    archive = ZipFile(BytesIO(data))
    words, stems = zipped_lines(archive, "words.txt"), zipped_lines(archive, "stems.txt")
    stemmer = _nearest(usual, words, stems)
    found = zip(words, stems, stemmer.stems(words), strict=True)
    return replace(stemmer, exceptions={word: stored for word, stored, given in found if given != stored})


def inferred_stemmer(layers: Sequence[Counts], usual: Stemmer) -> Stemmer:
    """For tables that list their words and their stems, but not which is whose."""
    stemmer = _nearest(usual, layers[0].words, layers[0].stems)
    exceptions = {}
    for layer in layers:
        for word, stem in zip(layer.words, stemmer.stems(layer.words), strict=True):
            if stem not in layer.rows:
                beginnings = (word[:length] for length in range(len(word), SHORTEST - 1, -1))
                exceptions[word] = next((start for start in beginnings if start in layer.rows), stem)
    return replace(stemmer, exceptions=exceptions)


def _nearest(usual: Stemmer, words: Sequence[str], stems: Iterable[str]) -> Stemmer:
    names = pack_for(usual.lang).stemmers
    if usual.algorithm not in names:
        return usual
    known, sample = set(stems), words[:: 1 + len(words) // SAMPLE]
    candidates = [replace(usual, algorithm=name) for name in (usual.algorithm, *names)]
    return max(candidates, key=lambda stemmer: sum(stem in known for stem in stemmer.stems(sample)))
