/* Learning templates, and their file, which docs/positional.md describes. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/base/file.h"
#include "runtime/base/hash.h"
#include "runtime/mappings/template.h"

#define HEADING "abg templates 1"
#define TAKEN_VARIABLES 0x55555555U

enum { LONGEST_FILE = 1 << 20, COMPARISON_TRIES = 100000 };

static bool keeps_key(void *context, const Template *template, const Point *cells) {
    (void)context;
    (void)template;
    return cells[0] == 0;
}

/* Two of one length are the same if the one matches the other's paths, key on key. */
static bool is_known(const Repertoire *repertoire, const Template *template) {
    Word paths[MOST_STEPS];
    for (uint32_t i = 0; i < template->length; i++)
        paths[i] = template->paths[i];
    const Family family = {
        .cells.count = (size_t)2 * MOST_STEPS, .words = 1, .counts = {template->length}, .sets = {paths}};
    const Word marks[SIDE_COUNT] = {0};
    Residuals residuals = {0};
    const bool has_room = residuals_find(&residuals, &family, marks, 0);
    bool is_found = false;
    for (uint32_t i = 0; has_room && !is_found && i < repertoire->count; i++) {
        Matching matching = {.accepts = keeps_key, .tries_left = COMPARISON_TRIES};
        is_found = repertoire->items[i].length == template->length &&
                   template_match(&repertoire->items[i], &residuals, &matching);
    }
    residuals_free(&residuals);
    return is_found;
}

static bool insert(Repertoire *repertoire, const Template *template) {
    uint32_t place = repertoire->count;
    while (place && repertoire->items[place - 1].length > template->length)
        place--;
    if (place == MOST_TEMPLATES)
        return false;
    repertoire->count += repertoire->count < MOST_TEMPLATES;
    memmove(&repertoire->items[place + 1], &repertoire->items[place],
            (repertoire->count - 1 - place) * sizeof *template);
    repertoire->items[place] = *template;
    return true;
}

bool repertoire_add(Repertoire *repertoire, const Template *template) {
    return !is_known(repertoire, template) && insert(repertoire, template);
}

/* The steps of a game's end, the last one first. */
typedef struct {
    uint32_t length;
    Point taken[MOST_STEPS];
    const Word *sets[MOST_STEPS];
} Run;

static bool is_used(const Run *run, Point cell, uint32_t words) {
    for (uint32_t i = 0; i < run->length; i++)
        if (set_has(run->sets[i], cell, words))
            return true;
    return false;
}

/* Returns a set of which just these cells are missing, and free; `reply` may be NOWHERE. */
static const Word *find_set(const Family *family, const Word *own, int side, Point taken, Point reply) {
    Word missing[MOST_CELLS / WORD_BITS];
    for (uint32_t i = 0; i < family->counts[side]; i++) {
        const Word *set = family_set(family, side, i);
        set_subtract(missing, set, own, family->words);
        if (set_has(missing, taken, family->words) &&
            (reply == NOWHERE || set_has(missing, reply, family->words)) &&
            set_count(missing, family->words) == (reply == NOWHERE ? 1U : 2U))
            return set;
    }
    return NULL;
}

/* Returns false if a path is too long. */
static bool describe(const Run *run, uint32_t words, Template *template) {
    *template = (Template){.length = run->length};
    for (uint32_t step = 0; step < run->length; step++) {
        const Word *set = run->sets[run->length - 1 - step];
        for (uint32_t earlier = 0; earlier <= step; earlier++)
            if (set_has(set, run->taken[run->length - 1 - earlier], words))
                template->paths[step] |= 1U << 2 * earlier;
        if (step + 1 < run->length)
            template->paths[step] |= 2U << 2 * step;
        if (__builtin_popcount(template->paths[step]) > LONGEST_PATH)
            return false;
    }
    return true;
}

/* A forcing move that no later step needs is passed over, so that it does not narrow the template. */
uint32_t repertoire_learn(Repertoire *repertoire, const Family *family, Word *marks, int winner,
                          const Point *cells, size_t count) {
    Word *own = marks + (size_t)winner * family->words;
    Run run = {0};
    uint32_t added = 0;
    for (size_t back = 1; back <= count && run.length < MOST_STEPS; back += 2) {
        const Point taken = cells[count - back];
        set_remove(own, taken);
        const Word *set = find_set(family, own, winner, taken, back == 1 ? NOWHERE : cells[count - back + 1]);
        if (!set)
            break;
        if (run.length && !is_used(&run, taken, family->words))
            continue;
        run.taken[run.length] = taken;
        run.sets[run.length++] = set;
        Template template;
        if (!describe(&run, family->words, &template))
            break;
        added += repertoire_add(repertoire, &template);
    }
    return added;
}

static void write_template(const Template *template, Text *text) {
    for (uint32_t step = 0; step < template->length; step++) {
        for (uint32_t rest = template->paths[step]; rest; rest &= rest - 1)
            text_add_char(text, (char)('a' + __builtin_ctz(rest)));
        text_add_char(text, step + 1 < template->length ? ' ' : '\n');
    }
}

/* It is of the templates and not of the bytes, so a file may change its line ends. */
static void write_checksum(const Text *templates, Text *text) {
    text_format(text, "checksum %016" PRIx64, hash_bytes(text_string(templates), templates->length));
}

static bool parse_template(const char *line, size_t length, Template *template) {
    *template = (Template){.length = 1};
    for (size_t i = 0; i < length; i++) {
        if (line[i] == ' ' && template->length < MOST_STEPS)
            template->length++;
        else if (line[i] >= 'a' && line[i] <= 'z')
            template->paths[template->length - 1] |= 1U << (line[i] - 'a');
        else
            return false;
    }
    for (uint32_t step = 0; step < template->length; step++) {
        const uint32_t path = template->paths[step];
        const uint32_t own = step + 1 < template->length ? 3 : 1;
        if (path >> 2 * step != own || path & ~TAKEN_VARIABLES & ((1U << 2 * step) - 1) ||
            __builtin_popcount(path) > LONGEST_PATH)
            return false;
    }
    return true;
}

/* Returns the length of the next line that is not blank, without the spaces round it, and moves to its start.
 */
static size_t next_line(const char **rest) {
    *rest += strspn(*rest, " \t\r\n");
    size_t length = strcspn(*rest, "\r\n");
    while (length && strchr(" \t", (*rest)[length - 1]))
        length--;
    return length;
}

static bool parse(Repertoire *repertoire, const char *rest, Error *error) {
    static const char mark[] = "\xef\xbb\xbf";
    rest += strncmp(rest, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    size_t length = next_line(&rest);
    if (length != strlen(HEADING) || memcmp(rest, HEADING, length) != 0)
        return error_set(error, ERROR_INPUT,
                         "it does not begin with `" HEADING "`, so it holds no templates of this version");
    const bool is_fresh = repertoire->count == 0;
    Text templates = {0};
    Text checksum = {0};
    Template template;
    for (rest += length, length = next_line(&rest); parse_template(rest, length, &template);
         rest += length, length = next_line(&rest)) {
        write_template(&template, &templates);
        if (is_fresh)
            insert(repertoire, &template);
        else
            repertoire_add(repertoire, &template);
    }
    write_checksum(&templates, &checksum);
    const char *end = rest + length;
    const bool is_sound =
        length == checksum.length && memcmp(rest, text_string(&checksum), length) == 0 && !next_line(&end);
    text_free(&templates);
    text_free(&checksum);
    return is_sound ||
           error_set(error, ERROR_INPUT,
                     "the templates are damaged or cut short; delete the file and learn them again");
}

bool repertoire_read(Repertoire *repertoire, const char *path, Error *error) {
    Text contents = {0};
    const bool is_read =
        file_read(path, LONGEST_FILE, &contents, error) &&
        (parse(repertoire, text_string(&contents), error) || error_prefix(error, "%s: ", path));
    text_free(&contents);
    return is_read;
}

/* Games that are played at once learn into one file. It is replaced whole, so the lock is on its folder. */
static int lock_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    Text folder = {0};
    text_add_bytes(&folder, path, slash ? (size_t)(slash + 1 - path) : 0);
    text_add_char(&folder, '.');
    const int descriptor = open(text_string(&folder), O_RDONLY | O_CLOEXEC);
    text_free(&folder);
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX);
    return descriptor;
}

bool repertoire_save(Repertoire *repertoire, const char *path, Error *error) {
    const int lock = lock_folder(path);
    Text templates = {0};
    Text contents = {0};
    bool is_saved = access(path, F_OK) != 0 || repertoire_read(repertoire, path, error);
    for (uint32_t i = 0; i < repertoire->count; i++)
        write_template(&repertoire->items[i], &templates);
    text_format(&contents, HEADING "\n%s", text_string(&templates));
    write_checksum(&templates, &contents);
    text_add_char(&contents, '\n');
    if (is_saved)
        is_saved = templates.failed || contents.failed
                       ? error_out_of_memory(error)
                       : file_write(path, contents.bytes, contents.length, error);
    text_free(&templates);
    text_free(&contents);
    if (lock >= 0)
        close(lock);
    return is_saved;
}
