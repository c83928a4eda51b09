# Answers as Sanmill does, with the moves given as arguments. Run it with sh.
# It also lists the options that MORE_OPTIONS names.
# shellcheck disable=SC2086 # those names are split
while read -r line; do
    case $line in
    uci)
        printf 'option name %s type string\n' SkillLevel PiecesCount HasDiagonalLines $MORE_OPTIONS
        echo uciok
        ;;
    isready) echo readyok ;;
    stop)
        # The second line is what it prints when the search ended just before the stop.
        case $1 in
        refuse) echo 'info string sanmill_error {"code":"position_history_illegal_action"}' ;;
        *) printf 'info depth 9 score cp 25 nodes 1 bestmove %s\ninfo score 0 bestmove none\n' "${1:-draw}" ;;
        esac
        [ $# -eq 0 ] || shift
        ;;
    quit) exit ;;
    esac
done
