#include "runtime/formats/record.h"

#define SPACES " \t\n\v\f"

const char *collection_copy(Collection *collection, const char *bytes, size_t length) {
    const char *copy = arena_string(&collection->arena, bytes, length);
    collection->failed |= !copy;
    return copy ? copy : "";
}

/* Returns the array with the element added, or as it was if there is no memory for that. */
static void *append(Collection *collection, void *elements, size_t *count, const void *element, size_t size) {
    char *extended = arena_extend(&collection->arena, elements, *count, size);
    collection->failed |= !extended;
    if (!extended)
        return elements;
    memcpy(extended + (*count)++ * size, element, size);
    return extended;
}

void collection_add_act(Collection *collection, Act act) {
    Record *draft = &collection->draft;
    draft->acts = append(collection, draft->acts, &draft->act_count, &act, sizeof act);
}

void collection_add_tag(Collection *collection, const char *name, const char *value) {
    Record *draft = &collection->draft;
    draft->tags =
        append(collection, draft->tags, &draft->tag_count, &(Setting){name, value}, sizeof(Setting));
}

bool collection_add_param(Collection *collection, const char *text) {
    text += strspn(text, SPACES);
    const size_t length = strcspn(text, "=" SPACES);
    const char *sign = text + length + strspn(text + length, SPACES);
    if (length == 0 || *sign != '=')
        return false;
    const Setting param = {collection_copy(collection, text, length), sign + 1 + strspn(sign + 1, SPACES)};
    Record *draft = &collection->draft;
    draft->params = append(collection, draft->params, &draft->param_count, &param, sizeof param);
    return true;
}

void collection_end_record(Collection *collection) {
    collection->records =
        append(collection, collection->records, &collection->count, &collection->draft, sizeof(Record));
    collection->draft = (Record){0};
}

void collection_free(Collection *collection) {
    arena_free(&collection->arena);
    *collection = (Collection){0};
}

const char *record_tag(const Record *record, const char *name) {
    for (size_t index = 0; index < record->tag_count; index++)
        if (strcmp(record->tags[index].name, name) == 0)
            return record->tags[index].value;
    return NULL;
}

void cursor_advance(Cursor *cursor, size_t length) {
    for (; length > 0; length--)
        cursor->line_number += *cursor->next++ == '\n';
}

void cursor_skip_spaces(Cursor *cursor) {
    cursor_advance(cursor, strspn(cursor->next, SPACES));
}

const char *cursor_take_quoted(Cursor *cursor, char closer, Collection *collection) {
    Text value = {0};
    const char *next = cursor->next + 1;
    for (; *next && *next != closer; next++) {
        const bool is_escaped = *next == '\\' && next[1];
        next += is_escaped;
        if (!is_escaped || *next != '\n')
            text_add_char(&value, *next);
    }
    const char *copy = *next ? collection_copy(collection, text_string(&value), value.length) : NULL;
    if (copy)
        cursor_advance(cursor, (size_t)(next + 1 - cursor->next));
    collection->failed |= value.failed;
    text_free(&value);
    return copy;
}

void record_write_quoted(const char *string, char opener, char closer, Text *text) {
    text_add_char(text, opener);
    for (; *string; string++) {
        if (*string == closer || *string == '\\')
            text_add_char(text, '\\');
        text_add_char(text, *string);
    }
    text_add_char(text, closer);
}
