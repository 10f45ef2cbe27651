#include "compiler/driver/build.h"
#include "compiler/driver/destination.h"
#include "runtime/engine/loader.h"
#include "runtime/engine/processor.h"
#include "runtime/engine/workshop.h"

/* Leaves `object` empty if the game is to be interpreted. */
static bool make_native_code(Command *command, Processor processor, Text *object, Error *error) {
    const Options *options = &command->options;
    if (option_is(options, OPTION_ENGINE, "interp"))
        return true;
    const bool is_demanded = option_is(options, OPTION_ENGINE, "jit");
    Error absence = {0};
    const NativePlugin *plugin = loader_plugin(is_demanded ? error : &absence);
    if (!plugin)
        return !is_demanded;
    const ObjectRequest request = workshop_request(command->program, processor);
    return plugin->write_object(&request, object, error);
}

static void describe(Command *command, Level level, const BuildRequest *request) {
    Text *text = &command->text;
    text_format(text, "Built %s with ", request->output);
    if (option_is(&command->options, OPTION_ENGINE, "interp"))
        text_add(text, "the interpreter.\n");
    else if (!request->object->length)
        text_add(text, "the interpreter (native code needs the package llvm-dev).\n");
    else if (level == LEVEL_PORTABLE)
        text_add(text, "portable native code.\n");
    else
        text_format(text, "native code for %s (older processors interpret it; see --cpu).\n",
                    processor_level_name(level));
    command_put(command, "cpu",
                request->object->length ? json_string(processor_level_name(level)) : json_null());
    command_put(command, "file", json_of_string(request->output));
    command_put(command, "engine", json_string(request->object->length ? "native" : "interpreter"));
}

static bool run(Command *command, Error *error) {
    const char *name = option_text(&command->options, OPTION_CPU);
    Processor processor;
    if (!processor_named(name ? name : "native", &processor, error))
        return false;
    Text object = {0};
    const BuildRequest request = {.program = command->program,
                                  .object = &object,
                                  .is_library = option_is_given(&command->options, OPTION_LIBRARY),
                                  .output = destination_of(command, error)};
    const bool is_built =
        request.output && make_native_code(command, processor, &object, error) && build_link(&request, error);
    if (is_built)
        describe(command, processor.level, &request);
    text_free(&object);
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
