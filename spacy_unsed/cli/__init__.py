"""The `unsed` command."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Annotated, Any

import typer

from ..errors import UnsedError
from ..files.terminal import note
from ..version import VERSION
from .build import build
from .evaluate import evaluate
from .explain import explain
from .label import label
from .mentions import mentions
from .options import with_option_groups
from .pack import pack
from .pick import pick
from .report import report
from .train import train
from .words import words

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"spacy-unsed {VERSION}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find the emotions in text, with no labelled data.

    Example: unsed explain "I couldn't be happier"
    """


@contextmanager
def _tidy_on_signals() -> Iterator[None]:
    """By default these end Python at once, leaving partial files and the copy of standard input behind."""
    stops = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]
    # Only the main thread may set handlers, and under nohup a hang-up must stay ignored.
    is_main = threading.current_thread() is threading.main_thread()
    stops = [stop for stop in stops if is_main and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in stops:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        # Windows would otherwise write to a pipe in a code page that has no emoji.
        getattr(sys.stdout, "reconfigure", dict)(encoding="utf-8", errors="backslashreplace")
        # Rows come and go by the million and form no cycles; looking for them takes a third of the time.
        gc.set_threshold(100_000)
        try:
            with _tidy_on_signals():
                command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (UnsedError, OSError) as error:
            note(f"Error: {error}")
            raise typer.Exit(1) from error

    return run


for _command in (label, mentions, explain, report, words, evaluate, pick, train, build, pack):
    app.command()(without_traceback(with_option_groups(_command)))
