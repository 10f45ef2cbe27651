#include <criterion/criterion.h>

#include "runtime/base/hash.h"
#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/ir/image.h"
#include "runtime/ir/listing.h"
#include "tests/unit/sample_program.h"

TestSuite(image, .timeout = 120);

/* From docs/ir.md. */
enum { VERSION_AT = 8, LENGTH_AT = 12, CHECKSUM_AT = 20, BODY_AT = 28 };

static Text image_of_sample(uint32_t words, uint64_t seed) {
    Program *program = sample_random_program(words, seed);
    Text image = {0};
    image_write(program, &image);
    program_free(program);
    return image;
}

static void repair_header(Text *image) {
    const uint64_t length = image->length - BODY_AT;
    const uint64_t checksum = hash_bytes(image->bytes + BODY_AT, length);
    for (int i = 0; i < 8; i++) {
        image->bytes[LENGTH_AT + i] = (char)(length >> 8 * i);
        image->bytes[CHECKSUM_AT + i] = (char)(checksum >> 8 * i);
    }
}

static void expect_refusal(const void *bytes, size_t length, const char *words) {
    Error error = {0};
    cr_assert_null(image_read(bytes, length, &error));
    cr_assert_eq(error.kind, ERROR_INPUT);
    cr_assert(strstr(error.message, words), "%s", error.message);
}

Test(image, a_program_comes_back_as_it_was) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        Program *programs[2] = {sample_random_program(1 + seed % 3, seed)};
        Text images[2] = {0};
        Text listings[2] = {0};
        Error error = {0};
        image_write(programs[0], &images[0]);
        programs[1] = image_read(images[0].bytes, images[0].length, &error);
        cr_assert_not_null(programs[1], "%s", error.message);
        image_write(programs[1], &images[1]);
        cr_assert_eq(images[0].length, images[1].length);
        cr_expect_arr_eq(images[0].bytes, images[1].bytes, images[0].length);
        for (int i = 0; i < 2; i++)
            listing_write(programs[i], &listings[i]);
        cr_expect_str_eq(listings[0].bytes, listings[1].bytes);
        for (int i = 0; i < 2; i++) {
            program_free(programs[i]);
            text_free(&images[i]);
            text_free(&listings[i]);
        }
    }
}

Test(image, says_what_is_wrong) {
    expect_refusal("", 0, "not a compiled game");
    expect_refusal("game \"Nim\"", 10, "not a compiled game");
    Text image = image_of_sample(1, 1);
    cr_expect_arr_eq(image.bytes, "\211ABGC\r\n\032\1\0\0\0", LENGTH_AT);
    image.bytes[BODY_AT + 1] ^= 1;
    expect_refusal(image.bytes, image.length, "checksum");
    text_add_char(&image, '\n');
    expect_refusal(image.bytes, image.length, "bytes follow its end");
    repair_header(&image);
    expect_refusal(image.bytes, image.length, "bytes follow its contents");
    memcpy(image.bytes + BODY_AT, (const unsigned char[]){0xff, 0xff, 0xff, 0xff, 0x0f}, 5);
    repair_header(&image);
    expect_refusal(image.bytes, image.length, "longer than the file");
    image.bytes[VERSION_AT] = 2;
    expect_refusal(image.bytes, image.length, "format version 2");
    image.bytes[5] = '\n';
    expect_refusal(image.bytes, image.length, "copied as text");
    text_free(&image);
}

Test(image, is_verified_on_loading) {
    Program *program = sample_program(1);
    program->functions[0].code[0].operands[0] = 5;
    Text image = {0};
    image_write(program, &image);
    expect_refusal(image.bytes, image.length, "read before it is written");
    text_free(&image);
    program_free(program);
}

Test(image, every_truncation_is_refused) {
    Text image = image_of_sample(1, 2);
    for (size_t length = image.length - 1; length > 0; length--) {
        expect_refusal(image.bytes, length, "cut short");
        if (length < BODY_AT)
            continue;
        text_cut(&image, length);
        repair_header(&image);
        expect_refusal(image.bytes, length, "damaged");
    }
    text_free(&image);
}

/* A damaged bound may make a loop as good as endless, so each `for` is made to run once. */
static void shorten_loops(Program *program) {
    for (uint32_t i = 0; i < program->function_count; i++) {
        Instruction *code = program->functions[i].code;
        for (uint32_t j = 0; j < program->functions[i].length; j++)
            if (code[j].opcode == OP_FOR)
                code[j].operands[1] = code[j].operands[0];
    }
}

static void use(Program *program) {
    Text listing = {0};
    listing_write(program, &listing);
    text_free(&listing);
    shorten_loops(program);
    State *state = state_new(program, 1);
    Interpreter *interpreter = interpreter_new(program);
    for (Entry entry = 0; entry < ENTRY_TOTAL; entry++) {
        Machine machine = {.recursion = MAX_RECURSION - 2};
        interpreter_run(interpreter, entry, &machine, state, 1, 2);
    }
    interpreter_free(interpreter);
    free(state);
}

Test(image, corruption_is_refused_or_harmless) {
    Random random = random_from_seed(3);
    Text sound = image_of_sample(2, 3);
    int accepted = 0;
    for (int round = 0; round < 2000; round++) {
        Text image = {0};
        text_add_bytes(&image, sound.bytes, sound.length);
        const uint32_t reach = round % 2 ? (uint32_t)image.length - BODY_AT : 400; /* the description */
        image.bytes[BODY_AT + random_below(&random, reach)] ^=
            (char)(1 + random_below(&random, 1 + round % 255));
        expect_refusal(image.bytes, image.length, "checksum");
        repair_header(&image);
        Error error = {0};
        Program *program = image_read(image.bytes, image.length, &error);
        cr_assert(program || error.kind == ERROR_INPUT);
        if (program) {
            use(program);
            accepted++;
        }
        program_free(program);
        text_free(&image);
    }
    cr_expect(accepted > 100 && accepted < 1900, "%d accepted", accepted);
    text_free(&sound);
}

Test(image, the_listing_shows_names_and_blocks) {
    Program *program = sample_program(1);
    program->entries[ENTRY_WHY] = sample_function(program);
    SAMPLE_ADD(program, OP_SET_LOAD, 0, {SAMPLE_BLACK, sample_integer(program, 0)});
    SAMPLE_ADD(program, OP_UNION, 0, {0, SAMPLE_SET(program, 0, 1, 2, 3, 4, 5, 6, 7, 8)});
    SAMPLE_ADD(program, OP_IF, 0, {1});
    SAMPLE_ADD(program, OP_HAS, 2, {SAMPLE_SET(program, 0, 28), 0});
    SAMPLE_ADD(program, OP_ELSE);
    SAMPLE_ADD(program, OP_DEMAND, 0, {0, sample_integer(program, -4)});
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {1});
    Text text = {0};
    listing_write(program, &text);
    cr_expect(strstr(text.bytes, "\nset0 = 9 members, 0x00000000000001ff\n"));
    cr_expect(strstr(text.bytes, "variable mood: calm | wild"));
    cr_expect_str_eq(strstr(text.bytes, "function f#1"),
                     "function f#1: 16 integer and 16 set registers, entry why\n"
                     "    0    s0 = set_load black.stone, 0\n"
                     "    1    s0 = union s0, set0\n"
                     "    2    if i1\n"
                     "    3        i2 = has {a1 e4}, i0\n"
                     "    4    else\n"
                     "    5        demand \"a \\\"note\\\"\", -4  ; sample.abg:7\n"
                     "    6    end\n"
                     "    7    return i1\n");
    text_free(&text);
    program_free(program);
}
