"""What the context network reads, in training and in use."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language.roles import CONTENT, IS_SENTENCE_END, NEGATORS, Role, capitalised, flags
from ..text.lexicon import END, UNKNOWN
from .effects import Context, Effect

TAPS = (-4, -2, 0, 2)
"""Where the second layer looks. The first looks one word each way, so together they see five back and three ahead."""
STATES = 3 * len(Effect)

_IS_READ = ~flags(Role.HYPHEN, Role.PAUSE, Role.JOINED)
_IS_PLEASANT = flags(Role.PLEASANT, Role.NAME_LIKE)
[_NAME] = capitalised(Role.NAME)
_IS_NEGATOR = flags(*NEGATORS)
_CAPITAL = np.zeros(256, dtype=np.uint8)
_CAPITAL[list(capitalised(*CONTENT))], _CAPITAL[list(capitalised(Role.NAME_LIKE))] = 1, 2
_IS_BLANKED = np.isin(np.arange(len(Effect)), (Effect.NAME, Effect.FOREIGN, Effect.SPEECH_TAG))
_IS_CANCELLED = np.isin(np.arange(len(Effect)), (Effect.NEGATED, Effect.UNREAL)).astype(np.uint8)

# By effect and role. Words that only join others carry nothing, so that the evidence lies where a reader would look.
CAN_CARRY = np.tile(
    flags(*CONTENT, *NEGATORS, Role.EMOJI, Role.NAME_LIKE, Role.HONORIFIC, Role.COMPARATIVE, Role.RAISING, Role.WISH)
    | flags(Role.CONDITION, Role.INTENSIFIER, Role.SOFTENER, Role.NEGATING_SUFFIX),
    (len(Effect), 1),
)
CAN_CARRY[_IS_BLANKED] = False
CAN_CARRY[Effect.MODIFIER, ~flags(*NEGATORS)] = False


class Voice(IntEnum):
    """When a word may carry a feeling."""

    NEVER = 0
    UNLESS_CANCELLED = 1
    """It names a feeling, which is not there if a rule negates it or makes it unreal."""
    ALWAYS = 2


class Inputs(NamedTuple):
    """A batch as the network takes it: its words and the marks that end its sentences."""

    places: NDArray[np.intp]
    """Where each is among the words of the batch."""
    rows: NDArray[np.intp]
    states: NDArray[np.uint8]
    """What the rules did to it, and whether it has a capital that may mark a name."""
    carries: NDArray[np.bool_]
    ends: NDArray[np.intp]
    """The last of each sentence."""


def network_inputs(rows: NDArray[np.intp], voices: NDArray[np.uint8], roles: bytes, context: Context) -> Inputs:
    """`rows` are the network's, and `voices` has each word's `Voice`."""
    kinds = np.frombuffer(roles, np.uint8)
    places = _IS_READ.take(kinds).nonzero()[0]
    rows, kinds, changes = rows.take(places), kinds.take(places), np.frombuffer(context.effects, np.uint8).take(places)
    ends = IS_SENTENCE_END.take(kinds).nonzero()[0]
    capitals = _CAPITAL.take(kinds)
    # Any word may open a sentence with a capital.
    capitals[ends[:-1] + 1] &= 2
    capitals[0] &= 2
    states = changes * 3 + capitals
    # All names are one to the network.
    blanked = (_IS_BLANKED.take(changes) | (kinds == _NAME)).nonzero()[0]
    rows[blanked], states[blanked] = UNKNOWN, 0
    carries = CAN_CARRY.take(changes.astype(np.uint16) << 8 | kinds)
    voices = voices.take(places)
    carries &= voices > _IS_CANCELLED.take(changes)
    # The last of a run of negators speaks for it.
    negators = _IS_NEGATOR.take(kinds)
    carries[:-1] &= ~(negators[:-1] & negators[1:])
    # To deny something pleasant is a complaint. To deny any other feeling says nothing, so its negator must not either.
    denied = ((changes == Effect.NEGATED) & (voices == Voice.UNLESS_CANCELLED)).nonzero()[0]
    if len(denied):
        denied = places[denied[~_IS_PLEASANT.take(kinds[denied])]]
        carries[places.searchsorted(denied + np.frombuffer(context.cues, np.int8)[denied])] = False
    return Inputs(places, rows, states, carries, ends)


class Layout(NamedTuple):
    """What each layer reads. Nothing reaches across the end of a sentence."""

    before: NDArray[np.intp]
    after: NDArray[np.intp]
    """The rows of each word's neighbours."""
    carriers: NDArray[np.intp]
    taps: NDArray[np.intp]
    """For each carrier, the words at `TAPS`. Outside its sentence that is one past the last word of the batch."""
    counts: NDArray[np.int32]
    """The carriers in each sentence."""


def lay_out(inputs: Inputs) -> Layout:
    rows, ends = inputs.rows, inputs.ends
    starts = np.concatenate(([0], ends[:-1] + 1))
    before, after = np.concatenate((rows[-1:], rows[:-1])), np.concatenate((rows[1:], rows[:1]))
    before[starts] = after[ends] = END
    carriers = inputs.carries.nonzero()[0]
    counts = _carrier_counts(carriers, ends)
    first, last = starts.repeat(counts), ends.repeat(counts)
    taps = np.empty((len(carriers), len(TAPS)), dtype=np.intp)
    for column, offset in enumerate(TAPS):
        tap = carriers + offset
        taps[:, column] = np.where(tap >= first if offset < 0 else tap <= last, tap, len(rows))
    return Layout(before, after, carriers, taps, counts)


def lone_carriers(inputs: Inputs) -> NDArray[np.bool_]:
    """For each word that can carry a feeling, whether it is the only such in its sentence."""
    counts = _carrier_counts(inputs.carries.nonzero()[0], inputs.ends)
    return np.asarray((counts == 1).repeat(counts))


def _carrier_counts(carriers: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.int32]:
    return np.diff(carriers.searchsorted(ends), prepend=0).astype(np.int32)
