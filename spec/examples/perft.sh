#!/bin/sh
# Compares an engine's `go perft` with the vectors for one variant. Usage: perft.sh nine ./my-engine
set -eu
[ $# -ge 2 ] || { echo "usage: perft.sh VARIANT PROGRAM [ARGUMENT...]" >&2; exit 2; }
variant=$1
shift

right=0
while IFS=$(printf '\t') read -r position counts; do
    [ "${position%% *}" = "$variant" ] || continue
    depth=1
    for count in $counts; do
        answer=$(printf 'uci\nposition fen %s\ngo perft %s\n' "$position" "$depth" | "$@" |
            tr -d '\r' | sed -n 's/^nodes //p; s/^Nodes searched: //p')
        if [ "$answer" != "$count" ]; then
            echo "$position: perft $depth is $count, but the engine gives ${answer:-no count}"
            exit 1
        fi
        depth=$((depth + 1)) right=$((right + 1))
    done
done <"$(dirname "$0")/../../tests/vectors/perft.tsv"

[ "$right" -gt 0 ] || { echo "there are no vectors for $variant" >&2; exit 2; }
echo "All $right counts are right."
