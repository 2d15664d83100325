"""A colour for each label, the same in every page and terminal."""

from zlib import crc32

from ..language.emotions import NEUTRAL

# Okabe and Ito's palette, then Paul Tol's muted one; both were made for colour-blind readers.
_FIXED = {
    "anger": "#d55e00",
    "disgust": "#009e73",
    "fear": "#332288",
    "joy": "#e69f00",
    "sadness": "#0072b2",
    "surprise": "#56b4e9",
    "love": "#cc79a7",
    "guilt": "#999933",
    "shame": "#882255",
    "anticipation": "#aa4499",
    "trust": "#44aa99",
    "frustration": "#d55e00",
    "confusion": "#56b4e9",
    "disappointment": "#0072b2",
    "satisfaction": "#e69f00",
    "distrust": "#882255",
    NEUTRAL: "#999999",
}
_OTHERS = ("#117733", "#cc6677", "#aa4499", "#44aa99", "#999933", "#882255", "#88ccee", "#ddcc77", "#332288")


def colour_of(label: str) -> str:
    """Two labels may share a colour, so colour is never the only thing that tells them apart."""
    return _FIXED.get(label) or _OTHERS[crc32(label.encode(errors="replace")) % len(_OTHERS)]
