/* The helpers of command.h with which a verb builds its answer. */
#include "runtime/commands/command.h"

#include "runtime/engine/engine.h"
#include "runtime/formats/encoding.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"

void command_put(Command *command, const char *key, json_t *value) {
    command_set(command, command->json, key, value);
}

void command_set(Command *command, json_t *object, const char *key, json_t *value) {
    command->has_lost_memory |= json_object_set_new(object, key, value) != 0;
}

void command_append(Command *command, json_t *array, json_t *value) {
    command->has_lost_memory |= json_array_append_new(array, value) != 0;
}

void command_put_effort(Command *command, const char *work) {
    const double seconds = budget_seconds(&command->budget);
    const bool is_native = engine_is_native(command->game);
    command_put(command, "seconds", json_real(seconds));
    command_put(command, "engine", json_string(is_native ? "native" : "interpreter"));
    if (!option_is_given(&command->options, OPTION_EACH))
        text_format(&command->text, "%s%s%.3f s on %s\n", work ? work : "", work ? " in " : "", seconds,
                    is_native ? "native code" : "the interpreter");
}

json_t *json_of_string(const char *string) {
    json_t *json = json_string(string);
    if (json)
        return json;
    Text mended = {0};
    encoding_convert("UTF-8", string, strlen(string), &mended);
    json = mended.failed ? NULL : json_string(text_string(&mended));
    text_free(&mended);
    return json;
}

json_t *json_of_text(const Text *text) {
    return text->failed ? NULL : json_of_string(text_string(text));
}

json_t *json_take_text(Text *text) {
    json_t *json = json_of_text(text);
    text_free(text);
    return json;
}

json_t *json_of_point(const Board *board, Point point) {
    Text text = {0};
    board_write_point(board, point, &text);
    return json_take_text(&text);
}

json_t *json_of_points(const Board *board, const Word *set) {
    json_t *array = json_array();
    SET_FOR_EACH (point, set, board->words) {
        if (json_array_append_new(array, json_of_point(board, point)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

json_t *json_of_move(Referee *referee, const State *state, Move move) {
    Text text = {0};
    notation_write(referee, state, move, &text);
    return json_take_text(&text);
}

json_t *json_of_position(Referee *referee, const State *state) {
    Text text = {0};
    position_write(referee, state, &text);
    return json_take_text(&text);
}

json_t *json_of_sides(const Program *program, const uint64_t counts[SIDE_COUNT]) {
    return json_pack("{s:I, s:I}", program->sides[0], (json_int_t)counts[0], program->sides[1],
                     (json_int_t)counts[1]);
}
