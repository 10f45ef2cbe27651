/* Koffman's player of positional games. It looks at winning sets and templates, and searches no tree. */
#include <stdlib.h>
#include <unistd.h>

#include "runtime/game/state.h"
#include "runtime/mappings/positional.h"
#include "runtime/mappings/template.h"
#include "runtime/search/agent.h"

enum {
    TRIES = 200000,     /* for all the templates in one position */
    MOST_DEFENCES = 12, /* cells tried against the other side's match */
    CANDIDATES = 16,    /* the cells of most worth, which are tried for a double threat */
    SHORT_TEMPLATE = 3, /* the most steps that are looked for in doing so */
    MARK_WORDS = SIDE_COUNT * MOST_CELLS / WORD_BITS,
    SHORTER_WORTH = 3,       /* a residual is worth this many that are one cell longer */
    SECONDS_TO_PREPARE = 10, /* for finding the winning sets, beyond the time for a move */
};

typedef struct {
    Family family;
    Repertoire repertoire;
    const char *notebook; /* the file to learn into, or NULL */
    Residuals residuals;
    State *state;
    MoveList legal;

    /* For one move. */
    Referee *referee;
    Budget *budget;
    int me;
    Word marks[MARK_WORDS];
    double worth[MOST_CELLS]; /* by cell; negative if it is taken */
} Player;

static bool find_sets(Family *family, Referee *referee, const AgentSetup *setup, Error *error) {
    if (!family_begin(family, referee, error))
        return false;
    if (family_is_claimed(referee->program))
        return family_read_claim(family, referee, error);
    Budget budget = {.time_limit = setup->seconds > 0 ? setup->seconds + SECONDS_TO_PREPARE : 0,
                     .interrupted = setup->interrupted};
    budget_start(&budget);
    Inspection inspection = {0};
    bool is_found = positional_find(family, referee, (Allowance){.whole = &budget}, &inspection, error);
    if (is_found && inspection.condition)
        is_found = error_set(error, ERROR_INPUT, "%s is not a positional game: %s", referee->program->title,
                             text_string(&inspection.reason));
    inspection_free(&inspection);
    return is_found && (family->counts[0] || family->counts[1] ||
                        error_set(error, ERROR_INPUT, "no cells win %s for the side that takes them",
                                  referee->program->title));
}

static bool read_templates(Player *player, const AgentSetup *setup, Error *error) {
    const char *path = agent_setting(setup, "templates");
    player->notebook = agent_setting(setup, "learn");
    if (path && !repertoire_read(&player->repertoire, path, error))
        return false;
    if (!player->notebook)
        return true;
    return access(player->notebook, F_OK) == 0
               ? repertoire_read(&player->repertoire, player->notebook, error)
               : repertoire_save(&player->repertoire, player->notebook, error);
}

static void close_player(void *self) {
    Player *player = self;
    family_free(&player->family);
    residuals_free(&player->residuals);
    move_list_free(&player->legal);
    free(player->state);
    free(player);
}

static void *open_player(const AgentSetup *setup, Error *error) {
    Player *player = calloc(1, sizeof *player);
    Referee *referee = referee_new(setup->game, 0);
    if (player)
        player->state = state_new(setup->game->program, 1);
    const bool is_open =
        player && referee && player->state
            ? find_sets(&player->family, referee, setup, error) && read_templates(player, setup, error)
            : error_out_of_memory(error);
    referee_free(referee);
    if (!is_open && player)
        close_player(player);
    return is_open ? player : NULL;
}

static void mark(const Player *player, Word *marks, int side, Point cell) {
    set_add(marks + (size_t)side * player->family.words, cell);
}

static bool look(Player *player, const Word *marks, int side) {
    if (!residuals_find(&player->residuals, &player->family, marks, side))
        referee_lack_memory(player->referee);
    return !referee_has_fault(player->referee);
}

/* Returns a cell other than `besides` with which the side wins at once, or NOWHERE. */
static Point winning_cell(Player *player, const Word *marks, int side, Point besides) {
    if (!look(player, marks, side))
        return NOWHERE;
    for (uint32_t i = 0; i < player->residuals.ends[1]; i++)
        if (player->residuals.items[i].cells[0] != besides)
            return player->residuals.items[i].cells[0];
    return NOWHERE;
}

/* A side's attack on a position. */
typedef struct {
    Player *player;
    const Word *marks;
    int side;
    const State *state;       /* the same position, or NULL if it is only imagined */
    const Template *template; /* the shortest that matches and survives */
    bool is_short;            /* only short templates are tried */
    Matching matching;
} Assault;

static bool can_win_at_once(const Family *family, const Word *marks, int side) {
    const Word *own = marks + (size_t)side * family->words;
    const Word *other = marks + (size_t)(1 - side) * family->words;
    for (uint32_t i = 0; i < family->counts[side]; i++) {
        const Word *set = family_set(family, side, i);
        int missing = 0;
        for (uint32_t word = 0; word < family->words && missing < 2; word++)
            missing += set[word] & other[word] ? 2 : __builtin_popcountll(set[word] & ~own[word]);
        if (missing < 2)
            return true;
    }
    return false;
}

static bool wins_by_the_rules(const Assault *assault, const Point *cells, uint32_t count) {
    Player *player = assault->player;
    Outcome outcome = {0};
    state_copy(player->referee->program, player->state, assault->state);
    for (uint32_t i = 0; i < count && outcome.result == RESULT_ONGOING; i++) {
        const Move move = player->family.cells.moves[cells[i]];
        moves_list(player->referee, player->state, &player->legal, player->budget);
        if (moves_find(&player->legal, move) == player->legal.count)
            return false;
        outcome = referee_play(player->referee, player->state, move);
    }
    return outcome.result == RESULT_WIN && outcome.winner == assault->side;
}

/* A forced reply may make a threat of its own, which the next step must happen to stop. */
static bool survives(void *context, const Template *template, const Point *cells) {
    Assault *assault = context;
    const Player *player = assault->player;
    const uint32_t count = 2 * template->length - 1;
    Word marks[MARK_WORDS];
    set_copy(marks, assault->marks, SIDE_COUNT * player->family.words);
    for (uint32_t i = 0; i + 1 < count; i += 2) {
        const uint64_t cost = player->family.counts[1 - assault->side];
        assault->matching.tries_left -=
            cost < assault->matching.tries_left ? cost : assault->matching.tries_left;
        budget_spend(player->budget, 2);
        mark(player, marks, assault->side, cells[i]);
        if (can_win_at_once(&player->family, marks, 1 - assault->side))
            return false;
        mark(player, marks, 1 - assault->side, cells[i + 1]);
    }
    return !assault->state || wins_by_the_rules(assault, cells, count);
}

static bool find_assault(Assault *assault) {
    Player *player = assault->player;
    assault->matching = (Matching){.accepts = survives, .context = assault, .tries_left = TRIES};
    if (!player->repertoire.count || !look(player, assault->marks, assault->side))
        return false;
    for (uint32_t i = 0; i < player->repertoire.count && assault->matching.tries_left; i++) {
        assault->template = &player->repertoire.items[i];
        if (assault->is_short && assault->template->length > SHORT_TEMPLATE)
            break;
        if (template_match(assault->template, &player->residuals, &assault->matching))
            return true;
    }
    return false;
}

/* Chance parts the cells that are worth the same. */
static void weigh_cells(Player *player) {
    enum { CHANCES = 1 << 20 };
    const Family *family = &player->family;
    for (size_t cell = 0; cell < family->cells.count; cell++)
        player->worth[cell] = -1;
    for (size_t i = 0; i < player->legal.count; i++) {
        const Point cell = family_cell(family, player->legal.moves[i]);
        if (cell != NOWHERE)
            player->worth[cell] = (double)random_below(&player->referee->machine.random, CHANCES) / CHANCES;
    }
    for (int side = 0; side < SIDE_COUNT && look(player, player->marks, side); side++) {
        for (uint32_t i = 0; i < player->residuals.ends[LONGEST_PATH]; i++) {
            const Residual *residual = &player->residuals.items[i];
            double worth = 1;
            for (uint32_t size = residual->size; size < LONGEST_PATH; size++)
                worth *= SHORTER_WORTH;
            for (uint32_t j = 0; j < residual->size; j++)
                player->worth[residual->cells[j]] += player->worth[residual->cells[j]] < 0 ? 0 : worth;
        }
    }
}

/* Returns whether taking a cell leaves the attacker without a match. A threat of the defender's own only puts
 * the attack off, so it is judged with its forced reply made. */
static bool is_parried(const Assault *assault, Point cell) {
    Player *player = assault->player;
    Word marks[MARK_WORDS];
    set_copy(marks, assault->marks, SIDE_COUNT * player->family.words);
    mark(player, marks, 1 - assault->side, cell);
    const Point block = winning_cell(player, marks, 1 - assault->side, NOWHERE);
    if (block != NOWHERE)
        mark(player, marks, assault->side, block);
    return !find_assault(
        &(Assault){.player = player, .marks = marks, .side = assault->side, .is_short = assault->is_short});
}

/* What a cell does for a side: nothing; or it makes a match; or it makes matches that no one of their cells
 * destroys, or one that is left after the reply that it forces. */
typedef enum { THREAT_NONE, THREAT_SINGLE, THREAT_DOUBLE } Threat;

static Threat threat_of(Player *player, const Word *before, int side, Point cell) {
    Word marks[MARK_WORDS];
    set_copy(marks, before, SIDE_COUNT * player->family.words);
    mark(player, marks, side, cell);
    Assault assault = {.player = player, .marks = marks, .side = side, .is_short = true};
    const Point block = winning_cell(player, marks, side, NOWHERE);
    if (block != NOWHERE)
        mark(player, marks, 1 - side, block);
    if (!find_assault(&assault))
        return THREAT_NONE;
    for (uint32_t i = 0; block == NOWHERE && i < 2 * assault.template->length - 1; i++)
        if (is_parried(&assault, assault.matching.cells[i]))
            return THREAT_SINGLE;
    return THREAT_DOUBLE;
}

/* Lists the free cells of most worth, the best first, and returns their number. */
static uint32_t list_candidates(const Player *player, Point cells[CANDIDATES + 1]) {
    uint32_t count = 0;
    for (Point cell = 0; cell < (Point)player->family.cells.count; cell++) {
        if (player->worth[cell] < 0)
            continue;
        uint32_t place = count;
        for (; place && player->worth[cells[place - 1]] < player->worth[cell]; place--)
            cells[place] = cells[place - 1];
        cells[place] = cell;
        count += count < CANDIDATES;
    }
    return count;
}

/* Returns whether, once a cell is taken, no candidate gives the other side a double threat. */
static bool is_calm_after(Player *player, Point cell) {
    Word marks[MARK_WORDS];
    Point cells[CANDIDATES + 1];
    const uint32_t count = list_candidates(player, cells);
    set_copy(marks, player->marks, SIDE_COUNT * player->family.words);
    mark(player, marks, player->me, cell);
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] != cell && threat_of(player, marks, 1 - player->me, cells[i]) == THREAT_DOUBLE)
            return false;
    return true;
}

/* Returns the best cell of the match after which the other side has none, or else its key. */
static Point defend(Player *player, Assault *assault) {
    Point *cells = assault->matching.cells;
    const Point key = cells[0];
    Point parry = NOWHERE;
    const uint32_t count = 2 * assault->template->length - 1;
    for (uint32_t place = 0; place < count && place < MOST_DEFENCES; place++) {
        for (uint32_t i = place + 1; i < count; i++) {
            const Point cell = cells[i];
            if (player->worth[cell] > player->worth[cells[place]]) {
                cells[i] = cells[place];
                cells[place] = cell;
            }
        }
        if (!is_parried(assault, cells[place]))
            continue;
        if (is_calm_after(player, cells[place]))
            return cells[place];
        parry = parry == NOWHERE ? cells[place] : parry;
    }
    return parry == NOWHERE ? key : parry;
}

/* Two threats cannot both be stopped, so the game is lost, and its end is known before it is played. */
static bool learn(Player *player, const Line *line, Point block, Point win, Error *error) {
    enum { MOST_RECALLED = 8 * MOST_STEPS };
    Point cells[MOST_RECALLED + 2];
    const size_t length = line_length(line);
    size_t count = 0;
    for (size_t i = length > MOST_RECALLED ? length - MOST_RECALLED : 0; i < length; i++) {
        cells[count] = family_cell(&player->family, line_move(line, i));
        count = cells[count] == NOWHERE ? 0 : count + 1;
    }
    cells[count++] = block;
    cells[count++] = win;
    return !repertoire_learn(&player->repertoire, &player->family, player->marks, 1 - player->me, cells,
                             count) ||
           repertoire_save(&player->repertoire, player->notebook, error);
}

/* Returns a candidate that makes a threat by the templates, or denies the other side one; or NOWHERE. */
static Point prepare(Player *player, const Point *cells, uint32_t count, Text *reason) {
    Point single = NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        const Threat threat = threat_of(player, player->marks, player->me, cells[i]);
        if (threat == THREAT_DOUBLE) {
            text_add(reason, "makes more matches than one cell can destroy");
            return cells[i];
        }
        single = single == NOWHERE && threat == THREAT_SINGLE ? cells[i] : single;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (threat_of(player, player->marks, 1 - player->me, cells[i]) == THREAT_DOUBLE) {
            text_add(reason, "denies the other side a double threat");
            return cells[i];
        }
    }
    text_add(reason, single == NOWHERE ? "" : "makes a template match");
    return single;
}

static Point plan(Player *player, const State *state, Text *reason) {
    weigh_cells(player);
    Assault own = {.player = player, .marks = player->marks, .side = player->me, .state = state};
    if (find_assault(&own)) {
        text_format(reason, "the key of a template that wins in %u moves", own.template->length);
        return own.matching.cells[0];
    }
    Assault other = {.player = player, .marks = player->marks, .side = 1 - player->me};
    if (find_assault(&other)) {
        text_format(reason, "breaks the other side's template of %u moves", other.template->length);
        return defend(player, &other);
    }
    Point cells[CANDIDATES + 1] = {0};
    const uint32_t count = list_candidates(player, cells);
    const Point threat = player->repertoire.count ? prepare(player, cells, count, reason) : NOWHERE;
    if (threat != NOWHERE)
        return threat;
    text_add(reason, "the cell in most open sets, the nearly whole ones first");
    return cells[0];
}

static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    Player *player = self;
    const State *state = line_state(line);
    player->referee = line_referee(line);
    player->budget = budget;
    player->me = state_mover(player->referee->program, state);
    if (!family_marks(&player->family, line, player->marks, error))
        return false;
    budget_spend(budget, 1);
    Point cell = winning_cell(player, player->marks, player->me, NOWHERE);
    const Point threat = winning_cell(player, player->marks, 1 - player->me, NOWHERE);
    moves_list(player->referee, state, &player->legal, budget);
    if (cell != NOWHERE) {
        text_add(&choice->reason, "completes a winning set");
    } else if (threat != NOWHERE) {
        text_add(&choice->reason, "stops a win at once");
        cell = threat;
        const Point second = winning_cell(player, player->marks, 1 - player->me, threat);
        if (player->notebook && second != NOWHERE && !learn(player, line, threat, second, error))
            return false;
    } else {
        cell = plan(player, state, &choice->reason);
    }
    const Move move = player->family.cells.moves[cell];
    moves_list(player->referee, state, &player->legal, budget);
    if (moves_find(&player->legal, move) == player->legal.count)
        return error_set(error, ERROR_INPUT,
                         "%s is not the positional game that it seemed; `discover` shows why",
                         player->referee->program->title);
    return choice_add(choice, move) || error_out_of_memory(error);
}

const AgentKind agent_positional = {
    .name = "positional",
    .settings = (const char *const[]){"templates", "learn", NULL},
    .open = open_player,
    .close = close_player,
    .choose = choose,
};
