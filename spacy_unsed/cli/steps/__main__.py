"""Runs a step of project.yml: one of the commands of `unsed`, or one of those in this package."""

import re
import sys

from .. import app, without_traceback
from .assemble import assemble
from .download import download
from .goemotions import convert
from .network import network

_QUOTED = re.compile(r"""(['"])(.*)\1""", re.S)

# Worker processes import this module too.
if __name__ == "__main__":
    for name, step in (("assemble", assemble), ("download", download), ("goemotions", convert), ("network", network)):
        app.command(name)(without_traceback(step))
    # On Windows, Weasel keeps a quoted argument together, but leaves the quotation marks on it.
    app([quoted[2] if (quoted := _QUOTED.fullmatch(argument)) else argument for argument in sys.argv[1:]])
