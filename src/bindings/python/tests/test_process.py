"""The package as a part of a process: its command, threads, signals and forks, and its manual."""

import contextlib
import doctest
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import numpy as np
import pytest
from support import COMMAND, ROOT, run

import moriarty
from moriarty import Game, Limit, Searcher, Solution, Tablebase, Variant

unix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or fork")


def test_the_command_is_the_engine():
    assert run("--version").stdout == f"moriarty {moriarty.__version__}\n"
    assert version("moriarty") == moriarty.__version__
    assert run(stdin="move d2\nquery turn\nisready\n").stdout.endswith("readyok\n")
    assert run("--strict", stdin="move d4\n").returncode == 1
    refused = run("nonsense")
    assert refused.returncode == 2 and "Usage: moriarty" in refused.stderr


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, moriarty; print({'numpy', 'pettingzoo'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.fixture
def ctrl_c():
    """A shell starts its background jobs with Ctrl-C ignored, and their children inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield signal.SIGINT
    signal.signal(signal.SIGINT, before)


@unix
def test_ctrl_c_ends_the_command(ctrl_c):
    with subprocess.Popen([COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        engine.stdin.write(b"isready\n")
        engine.stdin.flush()
        assert engine.stdout.readline() == b"readyok\n"
        engine.send_signal(ctrl_c)
        assert engine.wait(30) == -ctrl_c


@unix
@pytest.mark.parametrize("call", ["search", "batch", "solve", "matrix", "records"])
def test_a_long_call_lets_threads_run_and_answers_ctrl_c(call, endgames, tmp_path, ctrl_c):
    searcher, tablebase, pipe = Searcher(), Tablebase("nine", endgames), tmp_path / "pipe"
    flying = "nine W../..B/.W./..B.../..W/.../B.. w 0 0"
    payoffs = np.random.default_rng(1).random((1500, 1500)).tolist() if call == "matrix" else []
    os.mkfifo(pipe)
    calls = {
        "search": lambda: searcher.play(Game("morabaraba"), Limit()),
        "batch": lambda: tablebase.action_wdl_many([flying] * 100_000),
        "solve": lambda: Solution(Variant("morra", players=4)),
        "matrix": lambda: moriarty.solve_matrix_game(payoffs),
        "records": lambda: next(moriarty.read_records(pipe)),
    }
    # The timer's thread can send the signal only if the call has released the interpreter lock.
    timer = threading.Timer(0.3, os.kill, [os.getpid(), ctrl_c])
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        calls[call]()
    timer.join()
    # A call that ran to its end would use far more processor time than this.
    assert time.process_time() - started < 2 * os.cpu_count()
    assert searcher.play(Game(), Limit(depth=1)).move in Game().legal_moves()
    if call == "records":
        pipe.write_text("")


def test_another_thread_can_stop_a_search_but_not_share_it():
    searcher, game = Searcher(), Game("morabaraba")

    def search():
        while True:
            with contextlib.suppress(RuntimeError):
                return searcher.play(game, Limit())

    with ThreadPoolExecutor() as pool:
        running = pool.submit(search)
        with pytest.raises(RuntimeError, match="busy"):
            while True:
                searcher.play(game, Limit(depth=1))
                time.sleep(0.01)
        searcher.stop()
        assert running.result(30).move in game.legal_moves()


def label(fens):
    return Tablebase("three").wdl_many(fens).sum()


@unix
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
def test_a_forked_process_can_solve_and_work_in_bulk():
    fens = [Game("three").fen()] * 1000
    assert label(fens) == 2000
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(label, [fens]).get(60) == 2000


def test_the_manual_and_the_docstrings_are_right(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "spec/python.md"
    text = re.sub(r"^```.*", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    for failed, attempted in [doctest.DocTestRunner().run(examples), doctest.testmod(moriarty)]:
        assert attempted > 0 and failed == 0


def test_the_training_example_learns():
    example = ROOT / "src/bindings/python/examples/train.py"
    output = subprocess.check_output([sys.executable, example], text=True)
    at_random, learnt = map(float, re.findall(r"([\d.]+)%", output))
    assert learnt < at_random / 2, output
