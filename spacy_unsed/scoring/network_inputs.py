"""What the context network reads, in training and in use."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language.roles import CONTENT, IS_SENTENCE_END, NEGATORS, Role, capitalised, flags
from ..text.codes import UNKNOWN
from .effects import Context, Effect

TAPS = (-4, -2, 0, 2)
"""Where the second layer looks. The first looks one word each way, so together they see five back and three ahead."""
REACH = max(map(abs, TAPS))
STATES = 3 * len(Effect)

_MARKS_AS_STOPS = np.where(IS_SENTENCE_END, Role.STOP, np.arange(256)).astype(np.uint8).tobytes()
_TWO_STOPS, _ONE_STOP = bytes((Role.STOP, Role.STOP)), bytes((Role.STOP, Role.PAUSE))
_IS_READ = (~flags(Role.HYPHEN, Role.PAUSE, Role.JOINED)).tobytes()
_IS_NEGATOR = flags(*NEGATORS)
_IS_BLANKED = np.isin(np.arange(len(Effect)), (Effect.NAME, Effect.FOREIGN, Effect.SPEECH_TAG, Effect.HEDGE))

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


# These are by effect and role too. Constants are arrays, which numpy takes twice as fast as Python's numbers.
_ROLES, _ONE = np.array(256, dtype=np.intp), np.array(1, dtype=np.uint8)
_UNLESS_CANCELLED = np.array(Voice.UNLESS_CANCELLED, dtype=np.uint8)
_EFFECT, _ROLE = np.indices(CAN_CARRY.shape)
_IS_ANONYMOUS = _IS_BLANKED[_EFFECT] | np.isin(_ROLE, [*capitalised(Role.NAME)])
"""All names are one to the network."""
_CAPITAL = np.select([np.isin(_ROLE, [*capitalised(*roles)]) for roles in (CONTENT, [Role.NAME_LIKE])], [1, 2])
_STATES = np.where(_IS_ANONYMOUS, 0, 3 * _EFFECT + _CAPITAL).astype(np.uint8)
_OPENING_STATES = np.array([state - 1 if state % 3 == 1 else state for state in range(STATES)], dtype=np.uint8)
_LEAST_VOICE = np.select(
    [~CAN_CARRY, np.isin(_EFFECT, (Effect.NEGATED, Effect.UNREAL))], [len(Voice), Voice.ALWAYS], Voice.UNLESS_CANCELLED
).astype(np.uint8)
_IS_DENIED = (_EFFECT == Effect.NEGATED) & ~flags(Role.PLEASANT, Role.NAME_LIKE)


class Inputs(NamedTuple):
    """A batch as the network takes it: its words and the marks that end its sentences."""

    places: NDArray[np.intp]
    """Where each is among the words of the batch."""
    rows: NDArray[np.int32]
    states: NDArray[np.uint8]
    """What the rules did to it, and whether it has a capital that may mark a name."""
    carries: NDArray[np.bool_]
    ends: NDArray[np.intp]
    """The last of each sentence."""


def places_read(roles: bytes) -> NDArray[np.intp]:
    # The end of a text adds nothing to the stop before it.
    read = roles.translate(_MARKS_AS_STOPS).replace(_TWO_STOPS, _ONE_STOP).translate(_IS_READ)
    return np.frombuffer(read, np.bool_).nonzero()[0]


def network_inputs(
    places: NDArray[np.intp], rows: NDArray[np.int32], voices: NDArray[np.uint8], roles: bytes, context: Context
) -> Inputs:
    """`rows` and `voices` are the network's, for the `places_read`."""
    kinds, changes = np.frombuffer(roles, np.uint8).take(places), np.frombuffer(context.effects, np.uint8).take(places)
    ends = IS_SENTENCE_END.take(kinds).nonzero()[0]
    cases = changes.astype(np.intp) * _ROLES + kinds
    states = _STATES.take(cases)
    # Any word may open a sentence with a capital.
    firsts = ends + 1
    firsts[-1] = 0
    states[firsts] = _OPENING_STATES.take(states.take(firsts))
    rows[_IS_ANONYMOUS.take(cases)] = UNKNOWN
    carries = voices >= _LEAST_VOICE.take(cases)
    negators = _IS_NEGATOR.take(kinds).nonzero()[0]
    if len(negators):
        # The last of a run of negators speaks for it.
        carries[negators[_IS_NEGATOR.take(kinds.take(negators + 1))]] = False
    if Effect.NEGATED in context.effects:
        # To deny something pleasant is a complaint. To deny any other feeling says nothing, and nor must its negator.
        denied = places[_IS_DENIED.take(cases) & (voices == _UNLESS_CANCELLED)]
        carries[places.searchsorted(denied + np.frombuffer(context.cues, np.int8).take(denied))] = False
    return Inputs(places, rows, states, carries, ends)


class Layout(NamedTuple):
    """A batch with gaps around each sentence, so that no layer reaches from one sentence into the next."""

    rows: NDArray[np.intp]
    states: NDArray[np.uint8]
    """A word has one more than its state. A gap has 0, and the row END, which is what the word beside it reads."""
    carriers: NDArray[np.intp]
    counts: NDArray[np.int32]
    """The carriers in each sentence that has any."""


def lay_out(inputs: Inputs) -> Layout:
    steps = np.zeros(len(inputs.rows), dtype=np.intp)
    steps[0] = steps[inputs.ends[:-1] + 1] = REACH
    spots = np.add.accumulate(steps) + np.arange(1, len(steps) + 1)
    size = int(spots[-1]) + REACH
    rows, states = np.zeros(size, dtype=np.intp), np.zeros(size, dtype=np.uint8)
    rows[spots], states[spots] = inputs.rows, inputs.states + _ONE
    carriers = inputs.carries.nonzero()[0]
    counts = carriers.searchsorted(inputs.ends).astype(np.int32)
    counts[1:] -= counts[:-1].copy()
    return Layout(rows, states, spots.take(carriers), counts[counts.nonzero()])
