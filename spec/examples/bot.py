#!/usr/bin/env python3
"""The smallest engine that `moriarty match` accepts: a Morra-board bot that shows random hands.

It knows no rules. The moves played so far tell it which step of a round is due.
"""

import hashlib
import secrets
import sys

HANDS = "0123"


class Bot:
    """Plays any seat."""

    def __init__(self) -> None:
        self.players = 2
        self.unplaced = 2
        self.moves: list[str] = []
        self.secret = ""

    def choose(self) -> str:
        """Give the next move: a place, a commitment (a seal), an open hand, or our secret."""
        if len(self.moves) < self.unplaced:
            return "a1"
        last = self.moves[-1] if self.moves else ""
        if last.startswith("seal:"):
            return secrets.choice(HANDS)
        if last.isdigit():
            return f"open:{self.secret}"
        self.secret = f"{secrets.choice(HANDS)}:{secrets.token_hex(16)}"
        return f"seal:{hashlib.sha256(self.secret.encode()).hexdigest()}"

    def obey(self, line: str) -> None:
        """Answer one command. Those that it does not know need no answer."""
        match line.split():
            case ["uci"]:
                print("id name Random")
                print("option name Variant type combo default morra var morra")
                print("option name Players type spin default 2 min 2 max 4")
                print("uciok")
            case ["setoption", "name", "Players", "value", players]:
                self.players = int(players)
            case ["isready"]:
                print("readyok")
            case ["position", *words]:
                # An opening may start from a position, in which a dash is a piece not yet placed.
                self.unplaced = words[2].count("-") if words[0] == "fen" else self.players
                self.moves = line.partition(" moves ")[2].split()
            case ["go", *_]:
                print("bestmove", self.choose())
            case ["quit"]:
                sys.exit()
        sys.stdout.flush()


if __name__ == "__main__":
    bot = Bot()
    for command in sys.stdin:
        bot.obey(command)
