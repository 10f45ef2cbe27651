#include "runtime/formats/letters.h"

#include <ctype.h>

static Letter copy_letter(const char *bytes, size_t length) {
    Letter letter = {0};
    memcpy(letter.text, bytes, length < LETTER_SIZE - 2 ? length : LETTER_SIZE - 2);
    return letter;
}

static size_t first_character_length(const char *text) {
    size_t length = *text ? 1 : 0;
    while ((text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

/* Returns whether the letter has a case at all. */
static bool set_case(Letter *letter, int side) {
    bool has_case = false;
    for (char *next = letter->text; *next; next++) {
        const unsigned char byte = (unsigned char)*next;
        if (!isalpha(byte))
            continue;
        *next = (char)(side == 0 ? toupper(byte) : tolower(byte));
        has_case = true;
    }
    return has_case;
}

Letter letter_of(const Program *program, int kind, int side) {
    const Kind *piece = &program->kinds[kind];
    const char *declared = piece->letter;
    const char *slash = *declared ? strchr(declared + 1, '/') : NULL;
    if (slash && slash[1] && !piece->is_neutral)
        return side == 0 ? copy_letter(declared, (size_t)(slash - declared))
                         : copy_letter(slash + 1, strlen(slash + 1));

    Letter letter = *declared ? copy_letter(declared, strlen(declared))
                              : copy_letter(piece->name, first_character_length(piece->name));
    if (!piece->is_neutral && !set_case(&letter, side) && side != 0)
        letter.text[strlen(letter.text)] = '\'';
    return letter;
}

int letter_find_kind(const Program *program, const char *letter) {
    for (int kind = 0; kind < (int)program->kind_count; kind++)
        if (strcmp(letter_of(program, kind, 0).text, letter) == 0)
            return kind;
    return NO_INDEX;
}

size_t letter_match(const Program *program, const char *text, int *kind, int *side) {
    size_t longest = 0;
    for (int each_kind = 0; each_kind < (int)program->kind_count; each_kind++) {
        for (int each_side = 0; each_side < SIDE_COUNT; each_side++) {
            const Letter letter = letter_of(program, each_kind, each_side);
            const size_t length = strlen(letter.text);
            if (length <= longest || strncmp(text, letter.text, length) != 0)
                continue;
            longest = length;
            *kind = each_kind;
            *side = each_side;
        }
    }
    return longest;
}
