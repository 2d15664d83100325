"""`unsed explain`"""

import json
import os
from typing import Annotated

import typer

from ..files.terminal import note, printable
from ..language.emotions import NEUTRAL
from ..methods.other_languages import LANG_OPTION, advice, other_languages
from ..results.colours import colour_of
from ..results.explanation import Explanation, describe
from .inputs import Source
from .options import DetectorOptions

BAR = 24


def explain(
    *,
    text: Annotated[str, typer.Argument(help="The text, or - for standard input.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Write JSON, with every word's contribution to every score.")
    ] = False,
    options: DetectorOptions,
) -> None:
    """Show a text's label and scores, each word's contribution, and what context did to it.

    Example: unsed explain "I'm not sad, I'm furious"
    """
    if text == "-":
        with Source(input_format="txt").opened() as source:
            text = source.read(source.file).strip()
    analyser = options.analyser()
    explanation = next(analyser.explain([text]))
    if found := other_languages(analyser.analyse([text]), lambda _: text, lang := analyser.component.lang):
        note(advice(found, lang, LANG_OPTION))
    if as_json:
        typer.echo(json.dumps(explanation.to_dict(), indent=1))
    else:
        typer.echo("\n".join(_lines(explanation)), color=False if os.environ.get("NO_COLOR") else None)


def _lines(explanation: Explanation) -> list[str]:
    marked = "".join(_paint(text, word.emotion) if word else printable(text) for text, word in explanation.pieces())
    width, full = max(map(len, explanation.scores)), max(1, *explanation.scores.values())
    scores = [
        f"  {printable(label):{width}}  {score:<8.3g} {_paint(' ' * round(BAR * score / full), label, bar=True)}"
        for label, score in sorted(explanation.scores.items(), key=lambda item: -item[1])
    ]
    words = [f"  {printable(describe(word))}" for word in explanation.words if word.notable]
    heading = f"{_paint(explanation.label, explanation.label)} (threshold {explanation.threshold:.3g})"
    return [marked, "", heading, *scores, "", "Words, with what each adds before scaling:", *(words or ["  none"])]


def _paint(text: str, label: str | None, bar: bool = False) -> str:
    """A coloured ground with black or white letters can be read in light and dark terminals alike."""
    red, green, blue = bytes.fromhex(colour_of(label or NEUTRAL)[1:])
    colour = red, green, blue
    if bar:
        return typer.style("█" * len(text), fg=colour)
    ink = (0, 0, 0) if 3 * red + 6 * green + blue > 1100 else (255, 255, 255)
    return typer.style(printable(text), fg=ink, bg=colour, strikethrough=label is None)
