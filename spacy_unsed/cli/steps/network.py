"""The `network` step of project.yml: teaches the tables in a folder a new network, with today's cues and seeds."""

from pathlib import Path
from typing import Annotated

import typer

from ...files.streams import read_text
from ...files.terminal import note
from ...language.emotions import bundled_catalogue_text
from ...language.pack import pack_for
from ...methods.choosing import make_method
from ...settings import Settings
from ...tables.folder import Tables, save_files
from ...training.builder import require_encoder_extra
from ...training.corpus import Corpus
from ...training.examples import HeldOut, labelled_examples, written_examples

SENTENCES = 400_000
EPOCHS = 7


def network(
    folder: Path,
    examples: Annotated[Path, typer.Option(help="The folder of written examples and labels.")],
    sources: Annotated[
        list[Path], typer.Option(help="A folder in which each file or folder is a source of sentences.")
    ],
    held_out: Annotated[list[Path], typer.Option(help="A folder of JSONL files whose texts must not be learned from.")],
    credit: Annotated[Path, typer.Option(help="A text file that credits the sources, kept in the tables.")],
    cache: Annotated[Path, typer.Option(help="Where the encodings are kept, so that a run can resume.")],
    encoder: Annotated[str, typer.Option()],
    sentences: int = SENTENCES,
    epochs: int = EPOCHS,
) -> None:
    """Teach the tables in a folder a new network."""
    require_encoder_extra()
    from ...training.encoder import Encoder
    from ...training.sources import interleaved, ranked_sentences
    from ...training.teaching import teach

    tables = Tables.load(folder)
    tables = tables.changed(cues=pack_for(tables.lang).cue_text(), emotions=bundled_catalogue_text(), network=None)
    method = make_method(tables, Settings(emotions="goemotions"))
    strengths = dict(zip(method.words, method.word_values().max(axis=1).tolist(), strict=True))
    paths = dict.fromkeys(path for parent in sources for path in sorted(parent.iterdir()))
    corpora = [Corpus.find([str(path)], None, note) for path in paths]
    pool = interleaved([ranked_sentences(corpus, method.abbreviations, strengths) for corpus in corpora])

    measured = Corpus([path for parent in held_out for path in sorted(parent.glob("*.jsonl"))])
    overlaps = HeldOut(measured.documents()).overlaps
    written, labelled = written_examples(examples), labelled_examples(examples, pool)
    kept = [example for example in (*written, *labelled) if not overlaps(example.text)]
    known = {example.text for example in kept}
    unlabelled = [
        sentence for sentence in pool[: sentences + len(labelled)] if sentence not in known and not overlaps(sentence)
    ]
    note(
        f"{len(written):,} written examples and {len(labelled):,} labelled sentences, of which "
        f"{len(written) + len(labelled) - len(kept):,} overlap held-out texts; "
        f"{len(unlabelled):,} sentences for the teacher."
    )
    tables = teach(tables, kept, unlabelled, Encoder(encoder, cache / "encodings"), epochs)
    save_files(
        tables.changed(network={**tables.manifest["network"], "credit": read_text(credit).strip()}).files, folder
    )
