#!/bin/sh
# Each FEN that the tests hold, for the first game; and the start of some others.
set -eu
grep -rhoE '[1-8a-zA-Z]+(/[1-8a-zA-Z]+){7} [wb][^"]*' tests/commands examples | sed 's/^/0/' | split -l 1 - "$1/fen-"
printf '0%s' '7K/8/k1P5/7p/8/8/8/8 w - - bm Kg7; id "Reti; 1921"; D2 40' >"$1/epd"
printf '1%s' 'rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1' >"$1/capablanca"
printf '2%s' 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1' >"$1/xiangqi"
printf '3%s' 'rbsgk/4p/5/P4/KGSBR w' >"$1/minishogi"
printf '4%s' 'X2/1O1/3 w' >"$1/tic_tac_toe"
