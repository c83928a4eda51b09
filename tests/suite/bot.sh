# A bot with at most one flaw, which borrows the rules from the real engine. Run it with sh.
#
# It is minimal: it has no options, no search and no perft, and plays any one of the legal moves.
# Its arguments change that:
#   rules=NAME    it plays by this variant, whichever it is told; it may be one of bots.toml
#   search        it plays the best move of a shallow search
#   perft         it has perft
#   split         it gives a move and each removal as answers of their own
#   flaw=NAME     it has one of the flaws below
rules=nine search="" perft="" split=false flaw=""
for argument; do
    case $argument in
    rules=*) rules=${argument#*=} ;;
    flaw=*) flaw=${argument#*=} ;;
    search) search=yes ;;
    perft) perft=yes ;;
    split) search=yes split=true ;;
    esac
done

to_engine() {
    echo "setoption name VariantPath value ${0%/*}/../variants/bots.toml"
    echo "setoption name Variant value $rules"
    echo "setoption name SplitCaptures value $split"
    echo "setoption name Hash value 1"
    while read -r command rest; do
        case $flaw:$command:$rest in
        ignores-moves:position:*) echo "position ${rest%% moves*}" ;;
        ignores-fen:position:fen*) echo "position startpos" ;;
        draws-early:position:*) echo "setoption name DrawRepetitions value 2" && position "$rest" ;;
        *:position:*) position "$rest" ;;
        *:go:perft*) if [ "$perft" ]; then echo "go $rest"; else move; fi ;;
        ignores-stop:go:infinite) ;;
        ignores-movetime:go:"movetime 500") sleep 3 && move ;;
        wrong-clock:go:"wtime 600000"*) sleep 3 && move ;;
        answers-twice:go:*) move && move ;;
        *:go:*) move ;;
        *:uci:* | *:isready:* | *:ucinewgame:*) echo "$command" ;;
        *:quit:*) exit ;;
        esac
    done
}

position() {
    case $1 in
    fen*) echo "position fen $rules ${1#fen * }" ;;
    *) echo "position $1" ;;
    esac
}

move() {
    if [ "$search" ]; then echo "go depth 2"; else echo "query moves"; fi
}

# shellcheck disable=SC2086 # the list of moves is split
from_engine() {
    turn=1
    while read -r reply rest; do
        case $reply in
        id) echo "id name Bot" ;;
        option) ;;
        # A refused perft gets no total, so only its error tells that there will be none.
        info) [ -z "$perft" ] || echo "info $rest" ;;
        response)
            turn=$(((turn * 1103 + 12345) % 32749))
            [ "$flaw" != lacks-a-slide ] || rest=$(without_the_slide $rest)
            [ "$rest" != error ] || rest=""
            set -- $rest
            [ $# -eq 0 ] || shift $((turn % $#))
            best_move "${1:-(none)}"
            ;;
        bestmove) best_move "$rest" ;;
        *) echo "$reply $rest" ;;
        esac
    done
}

without_the_slide() {
    for played; do
        case $played in d2-d3*) ;; *) echo "$played" ;; esac
    done
}

best_move() {
    case $flaw:$1 in
    takes-nothing:x*) echo "bestmove (none)" ;;
    takes-nothing:*) echo "bestmove ${1%%x*}" ;;
    *) echo "bestmove $1" ;;
    esac
}

to_engine | "$REAL_ENGINE" | from_engine
