"""Whether text looks as if it was read in the wrong encoding. Each rule's comment shows what it finds."""

# ruff: noqa: RUF003

import re

_SMALL = "[a-zß-öø-ÿœ]"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ÿœ]"
_CONTRACTION = r"(?:[stmd]|ll|re|ve)\b"

_RULES = (
    "[‡ˆ˜‰¸¨¯¤¦¬ƒıﬁﬂ˘˙˚˝˛ˇ∂∑∏π∫Ω√≈∆◊⁄∞≤≥\uf8ffŽžŠšŸÐðÞþÝýÿ]",  # cafŽ, f¸r
    r"(?<=[^\0-\x7f]{2})" + _LETTER,  # ñïàñèáî
    # A letter in the wrong case
    f"(?<={_SMALL})[À-ÖØ-ÞŒ]",  # donÕt
    "(?<=[A-Z])[À-ÖØ-Þ](?=[a-z])",  # IÕm
    "(?<=[A-Z]{2})[à-öø-ÿ]|[à-öø-ÿ](?=[A-Z])",  # ìGreat
    # A letter where words do not have it
    r"\b[ìîëïñõòóíáúÕÒÌÛÑÖÄÈß]\b",  # good ñ bad
    r"\b[ìîëïõøûÀÌÍÒÕÛÙËÏÈÊÃÔÑ](?=[A-Za-z])",  # Ítre
    r"(?<=[.,;!?])[óîíÓÕ]|(?<=\w)[îõ]\b",  # good.î
    r"(?<=\d)[À-ÖØ-öø-ÿ]|[À-ÖØ-öø-ÿ](?=\d)",  # Ä5
    "œ(?![ui])|ú(?=u)|[Á‚](?=[aou])",  # súur, Áa
    r"ó(?=[aeouhwy]|th|sh|(?:but|to|it|in|if|not|for)\b)|(?<=[ywk)])ó",  # lateóand
    "(?<=[b-df-hj-np-tv-z])ñ|ñ(?=[b-df-hj-np-tv-z])",  # railñair
    f"(?<=[a-zI])í(?={_CONTRACTION})(?<![pP]aí)",  # donít
    r"(?<=\b[cjlnCJLN])í(?=[aehiouy])|(?<=\b[dmstDMST])í(?=[aeiou]\w\w|il|en)|(?<=[qQ]u)í(?=[aeiou])",  # líeau
    # A sign inside a word
    f"(?<={_LETTER})[“„‘‚«‹›•§·£€¢¥¿¡†¶±µ°]",  # est·
    f"[”»‹›™©®§·†¶](?={_SMALL})|°(?=\\w\\w)|[¿¡](?=\\s)",  # °Que
    rf"(?<={_LETTER})(?<!\b[cdjlmnstCDJLMNST])(?<![qQ]u)’(?!{_CONTRACTION})(?={_LETTER})",  # ten’a
    r"(?<=[aeiou])–(?=[aeiou])|(?<=[a-z])—(?=[ns]\b)",  # a–o, canci—n
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_ODD = re.compile(f"(?={_NOT_ASCII.pattern})(?:{'|'.join(_RULES)})")


def oddities(text: str) -> int:
    """How many characters stand where the languages of western Europe do not have them."""
    return len(_ODD.findall(text))


def is_garbled(text: str) -> bool:
    return oddities(text) > max(1, len(_NOT_ASCII.findall(text)) / 3)
