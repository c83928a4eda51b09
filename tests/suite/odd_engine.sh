# An engine whose output is as odd as it may be, and whose one move is c3. Run it with sh.
while read -r line; do
    case $line in
    uci)
        printf '\357\273\277id name \377\033[1m%0200d\r' 0
        printf 'option name Ponder type check default true\r\n'
        seq 50000 | sed 's/.*/option name o& type spin min -9999999999999999999999999999999999999999/'
        head -c 8000000 /dev/zero >&2
        yes | head -n 1000000 >&2
        printf '\n\tjoho  uciok \r'
        ;;
    isready) printf 'bestmove a1\rreadyok\r' ;;
    go*) printf 'info depth 7 score cp 99999999999999999999 \377\rbestmove\tC3 ponder\r' ;;
    quit) exit ;;
    esac
done
