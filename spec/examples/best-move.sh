#!/bin/sh
# Prints the engine's reply to some moves, or why it has none. Usage: best-move.sh d2 d6
printf 'position startpos moves %s\ngo movetime 200\n' "$*" | moriarty --strict | tail -n 1
