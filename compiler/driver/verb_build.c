#include "compiler/driver/build.h"
#include "compiler/driver/destination.h"
#include "runtime/engine/loader.h"

/* Leaves `object` empty if the game is to be interpreted. */
static bool make_native_code(Command *command, Text *object, Error *error) {
    const Options *options = &command->options;
    if (option_is(options, OPTION_ENGINE, "interp"))
        return true;
    const bool is_demanded = option_is(options, OPTION_ENGINE, "jit");
    Error absence = {0};
    const NativePlugin *plugin = loader_plugin(is_demanded ? error : &absence);
    if (!plugin)
        return !is_demanded;
    const Processor processor =
        option_is_given(options, OPTION_PORTABLE) ? PROCESSOR_PORTABLE : PROCESSOR_HOST;
    return plugin->write_object(command->program, processor, object, error);
}

static void describe(Command *command, const BuildRequest *request) {
    const char *contents = "native code for this processor (--portable suits older ones too)";
    if (!request->object->length)
        contents = option_is(&command->options, OPTION_ENGINE, "interp")
                       ? "the interpreter"
                       : "the interpreter (native code needs the package llvm-dev)";
    else if (option_is_given(&command->options, OPTION_PORTABLE))
        contents = "portable native code";
    text_format(&command->text, "Built %s with %s.\n", request->output, contents);
    command_put(command, "file", json_of_string(request->output));
    command_put(command, "engine", json_string(request->object->length ? "native" : "interpreter"));
}

static bool run(Command *command, Error *error) {
    Text object = {0};
    const BuildRequest request = {.program = command->program,
                                  .object = &object,
                                  .is_library = option_is_given(&command->options, OPTION_LIBRARY),
                                  .output = destination_of(command, error)};
    const bool is_built =
        request.output && make_native_code(command, &object, error) && build_link(&request, error);
    if (is_built)
        describe(command, &request);
    text_free(&object);
    return is_built;
}

const Verb verb_build = {
    .name = "build",
    .summary = "make a standalone executable, or a shared library",
    .needs = NEEDS_PROGRAM,
    .options = OPTION_LIST(OPTION_LIBRARY, OPTION_PORTABLE, OPTION_ENGINE),
    .required = OPTION_LIST(OPTION_OUTPUT),
    .run = run,
};
