#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "compiler/driver/draft.h"
#include "runtime/base/file.h"
#include "runtime/commands/proofs/inspection_view.h"
#include "runtime/mappings/positional.h"
#include "runtime/mappings/refinement.h"

static void put_sets(Command *command, const Family *family, const Inspection *inspection) {
    static const char *const origins[] = {[SETS_FROM_PLAY] = "play",
                                          [SETS_FROM_RULES] = "rules",
                                          [SETS_FROM_CLAIM] = "claim",
                                          [SETS_FROM_TRIALS] = "trials"};
    static const char *const phrases[] = {[SETS_FROM_PLAY] = "found in every play of the game",
                                          [SETS_FROM_RULES] = "read from the rules",
                                          [SETS_FROM_CLAIM] = "as the file claims",
                                          [SETS_FROM_TRIALS] = "found by trials of the rules"};
    const Program *program = command->program;
    Text *text = &command->text;
    const bool forgets = inspection->is_exhaustive && inspection->states < inspection->stops;
    text_format(text, "%s %s a positional image: %zu cells, with %u winning sets for %s and %u for %s, %s\n",
                program->title, inspection->is_exhaustive ? "has" : "seems to have", family->cells.count,
                family->counts[0], program->sides[0], family->counts[1], program->sides[1],
                phrases[family->origin]);
    if (!inspection->is_exhaustive)
        text_add(text, "it is too large to exhaust, so it was sampled, which is no proof\n");
    else if (forgets)
        text_format(text,
                    "proved; it is reducible: it forgets who took what, and its %" PRIu64
                    " states stand for %" PRIu64 "\n",
                    inspection->states, inspection->stops);
    else
        text_format(text, "proved; it is positional as written, with %" PRIu64 " states\n",
                    inspection->states);
    command_put(command, "proved", json_boolean(inspection->is_exhaustive));
    command_put(command, "forgets", inspection->is_exhaustive ? json_boolean(forgets) : json_null());
    command_put(command, "cells", json_integer((json_int_t)family->cells.count));
    command_put(command, "sets",
                json_of_sides(program, (const uint64_t[]){family->counts[0], family->counts[1]}));
    command_put(command, "sets_from", json_string(origins[family->origin]));
}

/* Sets that were not found in play may be at fault themselves, so then a failure shows less. */
static void put_refusal(Command *command, const Family *family, const Inspection *inspection) {
    const bool is_proved = family->origin == SETS_FROM_PLAY || strcmp(inspection->condition, "P3") != 0;
    text_format(&command->text, "%s %s\n", command->program->title,
                is_proved ? "is neither positional nor reducible, with its first moves as the cells"
                          : "is not the positional game of the sets that it shows");
    command_put(command, "proved", json_boolean(is_proved));
    command_put(command, "reason", json_of_text(&inspection->reason));
    command_put(command, "counterexample",
                inspection_view(inspection, command->referee, NULL, &command->text));
}

static bool find_family(Command *command, Family *family, bool *is_positional, Error *error) {
    const Allowance allowance = command_allowance(command);
    Inspection inspection = {0};
    bool is_done = family_begin(family, command->referee, error) &&
                   positional_find(family, command->referee, allowance, &inspection, error);
    if (is_done && !inspection.condition) {
        inspection_free(&inspection);
        is_done = positional_check(family, command->referee, allowance, &inspection, error);
    }
    *is_positional = is_done && !inspection.condition;
    if (is_done) {
        command_put(command, "positional", json_boolean(*is_positional));
        (*is_positional ? put_sets : put_refusal)(command, family, &inspection);
    }
    inspection_free(&inspection);
    return is_done;
}

static void put_match(Command *command, const Rival *rival, bool is_sure) {
    json_t *params = json_object();
    text_format(&command->text, "it %s %s", is_sure ? "is" : "seems to be", text_string(&rival->name));
    for (size_t i = 0; i < rival->setting_count; i++) {
        const Setting *setting = &rival->program->settings[i];
        text_format(&command->text, " -D %s=%s", setting->name, setting->value);
        command_set(command, params, setting->name, json_of_string(setting->value));
    }
    text_format(&command->text, ", by any of %.6g bijections of the cells\n", rival->bijection.count);
    command_put(command, "image", json_of_text(&rival->name));
    command_put(command, "params", params);
    command_put(command, "bijections", json_real(rival->bijection.count));
}

static bool save(Command *command, const char *path, const Text *contents, Error *error) {
    if (contents->failed)
        return error_out_of_memory(error);
    if (!file_write(path, contents->bytes, contents->length, error))
        return false;
    text_format(&command->text, "wrote %s\n", path);
    return true;
}

static bool is_free(const char *path, Error *error) {
    return access(path, F_OK) != 0 ||
           error_set(error, ERROR_USAGE,
                     "%s exists, and `discover` overwrites no source; give -o another name", path);
}

/* Where no known game matches, the image is written too, in a file beside the mapping. */
static bool write_mapping(Command *command, const Family *family, const Rival *rival, Error *error) {
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    const char *ending = path ? strrchr(path, '.') : NULL;
    Text image_path = {0};
    Text image = {0};
    Text mapping = {0};
    if (path)
        text_format(&image_path, "%.*s_",
                    (int)(ending && !strchr(ending, '/') ? ending - path : (int)strlen(path)), path);
    text_add(&image_path, "image.abg");
    if (!rival) {
        draft_image(command->program, family, &image);
        command_put(command, "game", json_of_text(&image));
    }
    bool is_done = draft_mapping(command, family, rival, text_string(&image_path), path, &mapping, error);
    if (is_done)
        command_put(command, "mapping", json_of_text(&mapping));
    if (is_done && path) {
        is_done = (rival || (is_free(text_string(&image_path), error) &&
                             save(command, text_string(&image_path), &image, error))) &&
                  save(command, path, &mapping, error);
        command_put(command, "file", is_done ? json_of_string(path) : json_null());
    } else if (is_done) {
        text_format(&command->text, "%s%s\n%s\n", rival ? "" : "\n# image.abg\n", text_string(&image),
                    text_string(&mapping));
    }
    text_free(&image_path);
    text_free(&image);
    text_free(&mapping);
    return is_done;
}

static bool match(Command *command, const Family *family, Rival *rival, Error *error) {
    const bool is_named = rival->program != NULL;
    if (!canonical_is_available())
        text_add(&command->remarks,
                 "abg was built without nauty (package libnauty2-dev), so no known game was compared\n");
    else if (!(is_named ? rival_match(rival, family, command_allowance(command), error)
                        : repertory_search(rival, family, command, error)))
        return false;
    else if (rival->bijection.is_found)
        put_match(command, rival, !is_named || rival->is_checked);
    else
        text_format(&command->text, "its sets are not those of %s\n",
                    is_named ? rival->program->title : "any bundled game");
    return write_mapping(command, family, rival->bijection.is_found ? rival : NULL, error);
}

static bool compare(Command *command, const Rival *rival, Error *error) {
    Refinement result;
    command_put(command, "equivalent", json_null());
    if (!refinement_compare((Referee *const[]){command->referee, rival->referee}, command_allowance(command),
                            &result, error))
        return error_prefix(error, "the general test was not made: ");
    Text *text = &command->text;
    text_format(text, "the general test: it is %sthe same game as %s", result.are_alike ? "" : "not ",
                rival->program->title);
    if (!result.are_alike)
        text_format(text, ", as a look %" PRIu32 " plies ahead shows", result.plies);
    text_format(text,
                "; their %" PRIu64 " and %" PRIu64 " states fall into %" PRIu64 " and %" PRIu64
                " classes, which relate %" PRIu64 " pairs\n",
                result.states[0], result.states[1], result.classes[0], result.classes[1], result.pairs);
    command_put(command, "equivalent", json_boolean(result.are_alike));
    command_put(command, "classes",
                json_pack("[I, I]", (json_int_t)result.classes[0], (json_int_t)result.classes[1]));
    command_put(command, "pairs", json_integer((json_int_t)result.pairs));
    return true;
}

static bool run(Command *command, Error *error) {
    const char *against = option_text(&command->options, OPTION_AGAINST);
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    const char *ending = strrchr(command->path, '.');
    if (ending && strcmp(ending, ".abgc") == 0)
        return error_set(error, ERROR_INPUT, "%s is a compiled game, and a mapping needs its source",
                         command->path);
    if (path && !is_free(path, error))
        return false;
    command_put(command, "positional", json_null());
    command_put(command, "image", json_null());
    command_put(command, "mapping", json_null());
    Family family = {0};
    Rival rival = {0};
    bool is_positional = false;
    const bool is_done = (!against || rival_open(&rival, &(CompileRequest){.path = against}, error)) &&
                         find_family(command, &family, &is_positional, error) &&
                         (!is_positional || match(command, &family, &rival, error)) &&
                         (!against || compare(command, &rival, error));
    if (is_done)
        command_put_effort(command, NULL);
    rival_close(&rival);
    family_free(&family);
    return is_done;
}

const Verb verb_discover = {
    .name = "discover",
    .summary = "find the positional game that this one is, and write the mapping",
    .needs = NEEDS_GAME,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_AGAINST, OPTION_OUTPUT),
    .run = run,
};
