# An engine that misbehaves in the way that its first argument names. Run it with sh.
# A second argument names a file to which it adds the ids of its processes.
fault=$1
ids=${2:-/dev/null}
echo $$ >>"$ids"
[ "$fault" != real ] || exec "$REAL_ENGINE"

# These two stand between the referee and the real engine.
case $fault in
slow)
    while read -r line; do
        case $line in go*) sleep 0.3 && echo "go depth 1" ;; *) echo "$line" ;; esac
    done | "$REAL_ENGINE"
    exit
    ;;
no-options)
    "$REAL_ENGINE" | while read -r line; do
        case $line in option*) ;; *) echo "$line" ;; esac
    done
    exit
    ;;
esac

hang() {
    sleep 600 &
    echo $! >>"$ids"
    wait
}

# Says in the file "waiting" that it has been asked to move, and waits until there is a file "gate".
await_gate() {
    [ -e gate ] || echo $$ >>waiting
    until [ -e gate ]; do sleep 0.01; done
}

# Plays Morra-board as if it had always committed to "0:a", and reveals $1.
# Its open hand varies, but only with the length of the game.
morra() {
    case $last in
    seal:*) echo "bestmove $((words * words * words / 7 % 4))" ;;
    [0-3]) echo "bestmove $1" ;;
    *) if [ "$words" -lt 5 ]; then echo "bestmove a1"; else echo "bestmove seal:9df3c5fab8ef8fe78a408912e52e76477b5bd838eec3cbf48191a848ec8563d3"; fi ;;
    esac
}

go() {
    case $fault in
    crash) echo "out of {cheese}" >&2 && exit 3 ;;
    vanish) rm shell && exit ;;
    hang) hang ;;
    hang-up) kill -s HUP $PPID && sleep 0.2 && exit ;;
    lines) yes "info string chatter" ;;
    line) yes | tr -d '\n' ;;
    bytes) yes "$(printf %01000d 0)" ;;
    illegal) echo "bestmove d4" ;;
    misspelt) echo "best_move f4" ;;
    excuse) printf 'info string error: no such game\nbestmove 0000\n' ;;
    none) echo "bestmove (none)" ;;
    late) sleep 5 && echo "bestmove d2" ;;
    honest) morra open:0:a ;;
    gated) await_gate && morra open:0:a ;;
    false-seal) morra open:1:a ;;
    whole-round) if [ "$words" -lt 5 ]; then echo "bestmove a1"; else echo "bestmove 2+1"; fi ;;
    esac
}

# shellcheck disable=SC2086 # the position is split to count its words
while read -r line; do
    case $line in
    uci) [ "$fault" = no-handshake ] || printf 'id name Faulty\r\nuciok\r\n' ;;
    isready) [ "$fault" = never-ready ] || echo readyok ;;
    position*) set -- $line && words=$# && last=${line##* } ;;
    go*) go ;;
    quit) exit ;;
    esac
done
