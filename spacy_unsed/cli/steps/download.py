"""The step of project.yml that fetches a dump. Wikimedia refuses the generic user agent of `spacy project assets`."""

import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tqdm import tqdm

from ...errors import UnsedError
from ...files.streams import replacing
from ...version import VERSION

TIMEOUT_SECONDS = 60


def download(url: str, output: Path, contact: str = "") -> None:
    """`contact` is an email address or a page, which Wikimedia asks of every program."""
    about = "; ".join(filter(None, ("fetches one dump to count its words", contact)))
    try:
        request = Request(url, headers={"User-Agent": f"spacy-unsed/{VERSION} ({about})"})
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response, replacing(output) as partial:
            size = int(response.headers.get("Content-Length", 0))
            with partial.open("wb") as file, tqdm.wrapattr(file, "write", size or None, delay=2) as counted:
                shutil.copyfileobj(response, counted)
            if partial.stat().st_size < size:
                raise ConnectionError(f"it ended after {partial.stat().st_size:,} of {size:,} bytes")
    except (OSError, HTTPException, ValueError) as error:
        is_refused = isinstance(error, HTTPError) and error.code in (403, 429)
        remedy = "Say who you are with --vars.contact you@example.org" if is_refused else "Check the address"
        raise UnsedError(f"Cannot download {url}: {error}. {remedy}.") from error
