"""Other ways to type an example that leave its feeling as it is, so that the network learns to look past them."""

import random
import re
from collections.abc import Sequence

from ..language.roles import CHARGED, Role, capitalised
from ..methods.word_roles import Roles
from ..text.codes import CASE_BITS, TITLE
from ..text.lexicon import Lexicon

SLOPPY, TITLED, CAPITAL = 0.25, 0.03, 0.03
RENAMED = 0.5


def respelt(texts: Sequence[str], lexicon: Lexicon, roles: Roles) -> tuple[list[str], list[int]]:
    """The variants, and the place of the text that each comes from."""
    rng = random.Random(0)

    def role(word: str) -> int:
        return int(roles[lexicon.find(word) << CASE_BITS | TITLE])

    common = [word for word in lexicon.names[200:15_000] if word.isalpha()]
    charged = [word.title() for word in common if role(word) in capitalised(*CHARGED)]
    plain = [word.title() for word in common if role(word) in capitalised(Role.PLAIN)]
    name_like = [word.title() for word in lexicon.names if word.isalpha() and role(word) in capitalised(Role.NAME_LIKE)]
    variants = []
    for place, text in enumerate(texts):
        words = text.split()
        if rng.random() < SLOPPY:
            variants.append((" ".join(re.sub(r"[.,!?;:]", " ", text.lower()).split()), place))
        if rng.random() < TITLED and len(words) < 9:
            variants.append((" ".join(word[0].upper() + word[1:] for word in words), place))
        if rng.random() < CAPITAL:
            variants.append((" ".join(w.capitalize() if rng.random() < 0.2 else w for w in words), place))
        names = [i for i, w in enumerate(words) if w.istitle() and role(w.rstrip(".,")) in capitalised(Role.NAME)]
        if names and name_like and rng.random() < RENAMED:
            # Characters, places and titles are often named with words of feeling.
            i = rng.choice(names)
            two = f"{rng.choice(charged)} {rng.choice(plain)}" if i else ""
            name = rng.choice([rng.choice(name_like), *([two, f"the {two}"] if two else [])])
            variants.append((" ".join([*words[:i], re.sub(r"\w+", name, words[i], count=1), *words[i + 1 :]]), place))
    return [text for text, _ in variants], [place for _, place in variants]
