"""Times the package beside the protocol over a pipe, and beside OpenSpiel if that is installed.

Its argument is a folder that `moriarty solve nine --max-men 6 --tables FOLDER` has filled.
"""

import importlib
import importlib.util
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable

import moriarty

FOLDER = sys.argv[1]
rng = random.Random(1)


def random_ending() -> str:
    white, black = rng.randint(3, 6), rng.randint(3, 6)
    points = list(("W" * white + "B" * black).ljust(24, "."))
    rng.shuffle(points)
    return "nine {}{}{}/{}{}{}/{}{}{}/{}{}{}{}{}{}/{}{}{}/{}{}{}/{}{}{} w 0 0".format(*points)


def report(name: str, work: Callable[[], int]) -> None:
    """Prints how many things `work` does in a second, of the clock and of processor time."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    count = work()
    wall, processor = time.perf_counter() - wall, sum(os.times()[:4]) - processor
    print(f"{name:<30}{count / wall:>12,.0f}{count / processor:>12,.0f}", flush=True)


def over_pipe(fens: list[str], command: str, reply: str) -> int:
    arguments = [sys.executable, "-m", "moriarty"]
    pipe = subprocess.PIPE
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, text=True) as engine:
        assert engine.stdin and engine.stdout
        for option in [f"TablePath value {FOLDER}", "MultiPV value 256", "Traps value false"]:
            print(f"setoption name {option}", file=engine.stdin)
        for fen in fens:
            print(f"position fen {fen}\n{command}", file=engine.stdin, flush=True)
            next(line for line in engine.stdout if line.startswith(reply))
    return len(fens)


def move_values(fens: list[str]) -> int:
    tablebase = moriarty.Tablebase("nine", FOLDER)
    for fen in fens:
        tablebase.move_values(moriarty.Game.from_fen(fen))
    return len(fens)


def random_play(games: int) -> int:
    plies = 0
    for _ in range(games):
        game = moriarty.Game("nine")
        while game.outcome() is None:
            game.play(rng.choice(game.legal_moves()))
            plies += 1
    return plies


def open_spiel_play(games: int) -> int:
    """OpenSpiel counts a removal as a ply of its own."""
    rules, plies = importlib.import_module("pyspiel").load_game("nine_mens_morris"), 0
    for _ in range(games):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            plies += 1
    return plies


# The first bulk call would import NumPy, which is no part of its speed.
importlib.import_module("numpy")
fens = [random_ending() for _ in range(1_000_000)]
some = fens[:100_000]
print(f"{'positions or plies a second':<30}{'clock':>12}{'processor':>12}")
report("wdl_many", lambda: len(moriarty.Tablebase("nine", FOLDER).wdl_many(fens)))
report("query value over a pipe", lambda: over_pipe(some, "query value", "response"))
report("action_wdl_many", lambda: len(moriarty.Tablebase("nine", FOLDER).action_wdl_many(some)))
report("move_values", lambda: move_values(some))
report("MultiPV over a pipe", lambda: over_pipe(fens[:2000], "go depth 1", "bestmove"))
report("random play", lambda: random_play(10_000))
if importlib.util.find_spec("pyspiel"):
    importlib.import_module("pyspiel")
    report("random play in OpenSpiel", lambda: open_spiel_play(10_000))
