#!/usr/bin/env python3
"""Drives Moriarty from Python. As a script, it has the engine play itself: client.py [VARIANT]."""

import subprocess
import sys

ERROR = "info string error: "


class EngineError(Exception):
    """The engine refused a command, or has gone."""


class Engine:
    """A running engine."""

    def __init__(self, program: str = "moriarty") -> None:
        self._process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def tell(self, command: str) -> None:
        """Send a command that has no answer, and wait to hear whether it is refused."""
        self._ask(f"{command}\nisready", "readyok")

    def query(self, subject: str) -> str:
        """Ask about the current game."""
        return self._ask(f"query {subject}", "response")

    def go(self, limits: str) -> str:
        """Ask for a move, which is not played."""
        return self._ask(f"go {limits}", "bestmove").split()[0]

    def close(self) -> None:
        """End the engine's input, and with it the engine."""
        self._process.communicate()

    def _ask(self, command: str, keyword: str) -> str:
        print(command, file=self._process.stdin, flush=True)
        errors: list[str] = []
        # Even a refused command gets its last line, so the next one starts afresh.
        for line in self._process.stdout or ():
            if line.startswith(ERROR):
                errors.append(line.removeprefix(ERROR).strip())
            elif line.startswith(keyword):
                if errors:
                    raise EngineError(errors[0])
                return line.removeprefix(keyword).strip()
        raise EngineError("the engine has gone")


def play(variant: str) -> None:
    """Print the moves and the result of a game. The same loop plays Morris and Morra-board."""
    engine = Engine()
    try:
        engine.tell(f"setoption name Variant value {variant}")
        while engine.query("gameover") == "false":
            move = engine.go("depth 4")
            engine.tell(f"move {move}")
            print(move)
        print(engine.query("result"))
    except EngineError as error:
        sys.exit(f"error: {error}")
    finally:
        engine.close()


if __name__ == "__main__":
    play(sys.argv[1] if len(sys.argv) > 1 else "nine")
