#!/bin/sh
# Positions and moves from the examples' own tests, and the position after each game's first move.
set -eu
number=0
for game in chess amazons english_draughts nim go air_combat_concurrent minishogi mu_torere quoridor kalah; do
    move=$("$ABG" moves $game --json | sed 's/.*"moves": *\["\([^"]*\)".*/\1/')
    "$ABG" show $game --moves "$move" --json | sed "s/.*\"position\": *\"\([^\"]*\)\".*/$number\1/" >"$1/$game"
    printf '%s\n%s\nwin' $number "$move" >"$1/$game-move"
    sed -n -e "s/^ *position \"\(.*\)\"/$number\1/p" -e "s/^ *play \"\(.*\)\"/$number|\1/p" examples/*/$game.abg |
        split -l 1 --filter="tr '|' '\n' >\$FILE" - "$1/$game-"
    number=$((number + 1))
done
printf '0\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O Qd4+!?' >"$1/san"
printf '4\nc3 c4\ncapture(c4) or not (escape(c3) and win)' >"$1/goal"
