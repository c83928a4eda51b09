"""What the tests share: the repository's vectors, the command, and random games."""

import random
import subprocess
import sysconfig
from pathlib import Path

from moriarty import Game, Variant

ROOT = Path(__file__).resolve().parents[4]
TESTS = ROOT / "tests"
COMMAND = str(Path(sysconfig.get_path("scripts")) / "moriarty")
CLUB_FILE = TESTS / "variants/club.toml"


def rows(name):
    """The rows of a file of tab-separated values in `tests`."""
    lines = (TESTS / name).read_text().splitlines()
    found = [line.split("\t") for line in lines if not line.startswith("#")]
    assert found
    return found


def run(*arguments, stdin=""):
    return subprocess.run([COMMAND, *arguments], input=stdin, capture_output=True, text=True)


def random_games(variant, games=3):
    """Yields a game after each action of some random games, which are always the same."""
    rng = random.Random(1)
    for _ in range(games):
        game = Game(variant)
        yield game
        while moves := game.legal_moves():
            move = rng.choice(moves)
            removals = [f"x{point}" for point in move.removals]
            step = "-".join(point for point in (move.from_point, move.to_point) if point)
            for action in [step] * bool(step) + removals or [move]:
                game.play(action)
                yield game


def own_variant(name):
    return Variant(name, file=CLUB_FILE)
