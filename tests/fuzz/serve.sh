#!/bin/sh
# Writes requests into the folder named, in the form that serve.c reads.
set -eu

number=0
while read -r game method path body; do
    number=$((number + 1))
    printf '%s%s\n%s\nlocalhost:8420\nhttp://localhost:8420\nsame-origin\napplication/json\n%s' \
        "$game" "$method" "$path" "$body" >"$1/$number"
done <<'END'
0 GET /
0 GET /tools/goals.js
0 GET /api/game
2 GET /api/revision
1 POST /api/params {"size": "9"}
0 POST /api/cancel {"task": 1}
0 POST /api/ask/image {"moves": ["r4", "r1"], "via": "as_tic_tac_toe"}
0 POST /api/ask/solve {"moves": ["r4", "r1", "r2"], "all": true, "shortest": true}
0 POST /api/ask/avoid {"moves": ["r4"], "goal": "win", "order": 1}
1 POST /api/ask/view {"position": "white: fighter 88, bomber 36; black: fighter 16; turn white", "moves": ["88-77"]}
1 POST /api/ask/reach {"from": "88"}
1 POST /api/ask/why {"move": "88-66"}
1 POST /api/ask/zones {"limit": 2, "region": "88", "horizon": 3}
1 POST /api/ask/trajectories {"piece": "fighter", "from": "16", "to": "44", "turn": "black"}
2 POST /api/ask/view {"moves": ["3", "8 1", "8"]}
2 POST /api/ask/best {"agent": "mcts", "nodes": 20, "time": 0.5, "seed": 1}
3 POST /api/ask/view {"moves": ["11-22", "63-62"]}
4 POST /api/ask/image {"moves": ["lower(2,1)"], "via": "as_nim"}
END
