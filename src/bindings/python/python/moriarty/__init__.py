"""Morris and Piet Hein's Morra-board: rules, search, tablebases and solvers.

>>> game = Game("three")
>>> game.play("a1 a2 b1 b2 c1")
>>> game.outcome()
Outcome(winner=0, reason='first-mill', result='1-0')

`moriarty.pettingzoo` has environments for reinforcement learning.
"""

from dataclasses import dataclass
from typing import Final

from moriarty._core import (
    VERSION,
    Encoding,
    Game,
    Move,
    Record,
    Searcher,
    Solution,
    Tablebase,
    Value,
    Variant,
    read_records,
    solve_matrix_game,
    variants,
)

__all__ = [
    "BLACK",
    "WHITE",
    "CorruptTableError",
    "Encoding",
    "Error",
    "Game",
    "IllegalMoveError",
    "Info",
    "Limit",
    "MatrixSolution",
    "MissingTableError",
    "Move",
    "Outcome",
    "PlayResult",
    "PositionError",
    "ProbeError",
    "Record",
    "RecordError",
    "Searcher",
    "Solution",
    "Tablebase",
    "Value",
    "Variant",
    "VariantError",
    "read_records",
    "solve_matrix_game",
    "variants",
]
__version__: Final = VERSION
del VERSION

WHITE: Final = 0
BLACK: Final = 1


class Error(Exception):
    """The base of every exception that this package defines."""


class VariantError(Error, ValueError):
    """A variant is unknown, its file has a mistake, or it is not the one that a call needs."""


class PositionError(Error, ValueError):
    """A position is malformed or impossible, or a call makes no sense in it."""


class IllegalMoveError(Error, ValueError):
    """A move cannot be read, or is not legal."""


class RecordError(Error, ValueError):
    """A game record cannot be read or written."""


class ProbeError(Error):
    """A tablebase cannot tell a position's value."""


class MissingTableError(ProbeError, LookupError):
    """A probe needs a table that the folder does not have."""


class CorruptTableError(ProbeError):
    """A probe needs a table that is damaged or cannot be read."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended."""

    winner: int | None
    """The winner's seat, or None in a draw."""
    reason: str
    """The rule that ended it, such as "repetition"."""
    result: str
    """The result as in PGN, such as "1-0"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Limit:
    """When a search ends: at the first of these limits that it meets. Times are in seconds.

    With no limit, it goes on until it is stopped or has nothing more to learn.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    """Look for a forced win within this many moves."""
    white_clock: float | None = None
    black_clock: float | None = None
    white_inc: float | None = None
    black_inc: float | None = None
    remaining_moves: int | None = None
    """How many moves the clocks must last."""


@dataclass(frozen=True, slots=True)
class Info:
    """One line of play, and what its first move is worth to the side that plays it."""

    pv: tuple[Move, ...]
    """The principal variation, which is never empty."""
    score: int
    """Hundredths of a man. Beyond 10,000 either way it is a win or a loss."""
    mate: int | None
    """The moves to a proven end of the game: positive for a win, and negative for a loss."""
    value: Value | None
    """The first move's value, if a tablebase proves it."""
    depth: int
    nodes: int
    time: float
    """The seconds since the search began."""


@dataclass(frozen=True, slots=True)
class PlayResult:
    """What a search has decided."""

    move: Move
    ponder: Move | None
    """The move that is expected next."""
    info: Info


@dataclass(frozen=True, slots=True)
class MatrixSolution:
    """Optimal mixed strategies for a zero-sum matrix game."""

    value: float
    """The row player's expected payoff."""
    row_strategy: tuple[float, ...]
    column_strategy: tuple[float, ...]
    gap: float
    """A bound on the error of the value, which is 0 but for rounding."""
