# Answers as Sanmill does, with the moves given as arguments. Run it with sh.
while read -r line; do
    case $line in
    uci)
        printf 'option name %s type string\n' SkillLevel PiecesCount HasDiagonalLines
        echo uciok
        ;;
    isready) echo readyok ;;
    stop)
        # The second line is what it prints when the search ended just before the stop.
        printf 'info depth 9 score cp 25 nodes 1 bestmove %s\ninfo score 0 bestmove none\n' "${1:-draw}"
        [ $# -eq 0 ] || shift
        ;;
    quit) exit ;;
    esac
done
