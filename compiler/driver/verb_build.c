#include <stdio.h>
#include <stdlib.h>

#include "compiler/driver/build.h"
#include "compiler/driver/destination.h"
#include "runtime/engine/loader.h"
#include "runtime/engine/processor.h"
#include "runtime/engine/workshop.h"
#include "runtime/ir/claims.h"

/* Adds the object of a program, and then those of its mappings. */
static bool add_objects(const NativePlugin *plugin, ObjectRequest wanted, BuildRequest *request,
                        Error *error) {
    enum { SYMBOL_SIZE = 64 };
    const size_t number = request->object_count;
    Text *objects = realloc(request->objects, (number + 1) * sizeof *objects);
    if (!objects)
        return error_out_of_memory(error);
    request->objects = objects;
    objects[request->object_count++] = (Text){0};
    char symbol[SYMBOL_SIZE];
    snprintf(symbol, sizeof symbol, IMAGE_CODE_SYMBOL, number);
    wanted.symbol = number ? symbol : NULL;
    bool is_added = plugin->write_object(&wanted, &objects[number], error);
    const Claims *claims = wanted.program->claims;
    for (uint32_t i = 0; is_added && claims && i < claims->mapping_count; i++) {
        const ObjectRequest image = workshop_request(claims->mappings[i].image, wanted.processor);
        ObjectRequest reader = workshop_request(claims->mappings[i].reader, wanted.processor);
        reader.entries = 1 << ENTRY_CLAIM;
        is_added = add_objects(plugin, image, request, error) && add_objects(plugin, reader, request, error);
    }
    return is_added;
}

/* Adds no object if the game is to be interpreted. */
static bool make_native_code(Command *command, Processor processor, BuildRequest *request, Error *error) {
    const Options *options = &command->options;
    if (option_is(options, OPTION_ENGINE, "interp"))
        return true;
    const bool is_demanded = option_is(options, OPTION_ENGINE, "jit");
    Error absence = {0};
    const NativePlugin *plugin = loader_plugin(is_demanded ? error : &absence);
    if (!plugin)
        return !is_demanded;
    return add_objects(plugin, workshop_request(command->program, processor), request, error);
}

static void describe(Command *command, Level level, const BuildRequest *request) {
    Text *text = &command->text;
    text_format(text, "Built %s with ", request->output);
    if (option_is(&command->options, OPTION_ENGINE, "interp"))
        text_add(text, "the interpreter.\n");
    else if (!request->object_count)
        text_add(text, "the interpreter (native code needs the package llvm-dev).\n");
    else if (level == LEVEL_PORTABLE)
        text_add(text, "portable native code.\n");
    else
        text_format(text, "native code for %s (older processors interpret it; see --cpu).\n",
                    processor_level_name(level));
    command_put(command, "cpu",
                request->object_count ? json_string(processor_level_name(level)) : json_null());
    command_put(command, "file", json_of_string(request->output));
    command_put(command, "engine", json_string(request->object_count ? "native" : "interpreter"));
}

static bool run(Command *command, Error *error) {
    const char *name = option_text(&command->options, OPTION_CPU);
    Processor processor;
    if (!processor_named(name ? name : "native", &processor, error))
        return false;
    BuildRequest request = {.program = command->program,
                            .is_library = option_is_given(&command->options, OPTION_LIBRARY),
                            .output = destination_of(command, error)};
    const bool is_built = request.output && make_native_code(command, processor, &request, error) &&
                          build_link(&request, error);
    if (is_built)
        describe(command, processor.level, &request);
    for (size_t i = 0; i < request.object_count; i++)
        text_free(&request.objects[i]);
    free(request.objects);
    return is_built;
}

const Verb verb_build = {
    .name = "build",
    .summary = "make a standalone executable, or a shared library",
    .needs = NEEDS_PROGRAM,
    .options = OPTION_LIST(OPTION_LIBRARY, OPTION_CPU, OPTION_ENGINE),
    .required = OPTION_LIST(OPTION_OUTPUT),
    .run = run,
};
