/* Allis's proof-number search on gomoku, as the textbooks have it: best first, over every legal move, with a
 * new node's numbers set by how many moves it has. It knows only that five in a row wins.
 *
 * plain_pns SECONDS MOVE... prints `win` if it proves one for the side to move in that much processor time,
 * and otherwise `unknown`. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIZE = 15, ROW = 5, STRIDE = SIZE + 1, MARGIN = STRIDE + 1, SLOTS = SIZE * STRIDE + 2 * MARGIN };
enum { EDGE, EMPTY, STONE /* plus the side */ };
enum { ENDLESS = 1 << 30, MOST_NODES = 1 << 27, EXPANSIONS_A_LOOK = 256 };

typedef struct {
    uint32_t proof, disproof, first_child;
    uint16_t child_count, point;
} Node;

typedef struct {
    uint8_t board[SLOTS];
    int attacker;
    Node *nodes;
    uint32_t count;
} Search;

static bool makes_five(const Search *search, int point, int side) {
    static const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        int length = 1;
        for (int next = point + steps[i]; search->board[next] == STONE + side; next += steps[i])
            length++;
        for (int next = point - steps[i]; search->board[next] == STONE + side; next -= steps[i])
            length++;
        if (length >= ROW)
            return true;
    }
    return false;
}

/* Of a new node's two numbers, one is 1 and the other counts its moves. */
static void expand(Search *search, Node *node, int side) {
    node->first_child = search->count;
    const uint32_t replies = node->proof * node->disproof > 1 ? node->proof * node->disproof - 1 : 1;
    const bool is_attack = side == search->attacker;
    for (int point = 0; point < SLOTS; point++) {
        if (search->board[point] != EMPTY)
            continue;
        Node child = {
            .proof = is_attack ? replies : 1, .disproof = is_attack ? 1 : replies, .point = (uint16_t)point};
        const bool wins = makes_five(search, point, side);
        if (wins) {
            child.proof = is_attack ? 0 : ENDLESS;
            child.disproof = ENDLESS - child.proof;
        }
        search->nodes[search->count++] = child;
        node->child_count++;
        if (wins)
            return;
    }
}

/* Works out a node's numbers, and returns its most proving child. */
static Node *update(const Search *search, Node *node, bool is_attack) {
    Node *best = NULL;
    uint32_t least = ENDLESS;
    uint64_t total = 0;
    for (Node *child = search->nodes + node->first_child;
         child < search->nodes + node->first_child + node->child_count; child++) {
        const uint32_t own = is_attack ? child->proof : child->disproof;
        total += is_attack ? child->disproof : child->proof;
        best = own < least ? child : best;
        least = own < least ? own : least;
    }
    total = total < ENDLESS ? total : ENDLESS;
    node->proof = !node->child_count ? ENDLESS : is_attack ? least : (uint32_t)total;
    node->disproof = !node->child_count ? 0 : is_attack ? (uint32_t)total : least;
    return best;
}

static void develop(Search *search, Node *node, int side) {
    const bool is_attack = side == search->attacker;
    Node *child = node->child_count ? update(search, node, is_attack) : NULL;
    if (child) {
        search->board[child->point] = (uint8_t)(STONE + side);
        develop(search, child, 1 - side);
        search->board[child->point] = EMPTY;
    } else {
        expand(search, node, side);
    }
    update(search, node, is_attack);
}

int main(int count, char **arguments) {
    Search search = {.attacker = count % 2, .nodes = malloc(MOST_NODES * sizeof(Node)), .count = 1};
    if (count < 2 || !search.nodes) {
        free(search.nodes);
        return EXIT_FAILURE;
    }
    for (int point = 0; point < SIZE * STRIDE; point++)
        search.board[MARGIN + point] = point % STRIDE < SIZE ? EMPTY : EDGE;
    for (int i = 2; i < count; i++) {
        const long point = (strtol(arguments[i] + 1, NULL, 10) - 1) * STRIDE + *arguments[i] - 'a';
        if (point >= 0 && point < SIZE * (long)STRIDE)
            search.board[MARGIN + point] = (uint8_t)(STONE + i % 2);
    }
    const double end = strtod(arguments[1], NULL) * CLOCKS_PER_SEC;
    Node *root = search.nodes;
    *root = (Node){.proof = 1, .disproof = (uint32_t)(SIZE * SIZE - (count - 2))};
    for (uint32_t round = 1; root->proof && root->disproof && search.count + SLOTS < MOST_NODES; round++) {
        if (round % EXPANSIONS_A_LOOK == 0 && (double)clock() > end)
            break;
        develop(&search, root, search.attacker);
    }
    puts(root->proof ? "unknown" : "win");
    free(search.nodes);
    return EXIT_SUCCESS;
}
