#include "runtime/engine/workshop.h"

#include <stdlib.h>

#include "runtime/engine/loader.h"
#include "runtime/engine/processor.h"
#include "runtime/ir/image.h"

static const Shelf CODE_SHELF = {.name = "code", .version = 1, .limit = 128 << 20};

ObjectRequest workshop_request(const Program *program, Processor processor) {
    const char *lanes = getenv("ABG_LANES");
    return (ObjectRequest){program, processor, ALL_HOT_ENTRIES, !lanes || strcmp(lanes, "off") != 0, NULL};
}

bool workshop_open(Workshop *workshop, const Program *program, Error *error) {
    if (!loader_identify_plugin(&workshop->key, error))
        return false;
    /* The request gets its copy of the program only when something has to be compiled. */
    const ObjectRequest request = workshop_request(NULL, processor_of_host());
    workshop->request = request;
    const uint64_t settings[] = {NATIVE_PLUGIN_VERSION, request.processor.level,
                                 request.processor.has_fast_deposit, request.packs_lanes};
    cache_key_add(&workshop->key, settings, sizeof settings);
    image_write(program, &workshop->image);
    cache_key_add(&workshop->key, workshop->image.bytes, workshop->image.length);
    return !workshop->image.failed || error_out_of_memory(error);
}

void workshop_close(Workshop *workshop) {
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++) {
        if (workshop->parts[entry].linker)
            workshop->parts[entry].linker->unlink(workshop->parts[entry].mapping.code);
        mapping_close(&workshop->parts[entry].mapping);
    }
    program_free((Program *)workshop->request.program);
    text_free(&workshop->image);
}

static CacheKey key_of(const Workshop *workshop, Entry entry) {
    CacheKey key = workshop->key;
    cache_key_add(&key, &entry, sizeof entry);
    return key;
}

static const NativeCode *link_object(Workshop *workshop, Entry entry, const Text *object, Error *error) {
    MappedCode *mapping = &workshop->parts[entry].mapping;
    *mapping = mapping_open(object);
    if (mapping->code)
        return mapping->code;
    const NativePlugin *plugin = loader_plugin(error);
    mapping->code = plugin ? plugin->link(object, error) : NULL;
    workshop->parts[entry].linker = mapping->code ? plugin : NULL;
    return mapping->code;
}

const NativeCode *workshop_fetch(Workshop *workshop, Entry entry) {
    Text object = {0};
    Error ignored;
    const bool is_cached = cache_read(&CODE_SHELF, key_of(workshop, entry), &object);
    const NativeCode *code = is_cached ? link_object(workshop, entry, &object, &ignored) : NULL;
    text_free(&object);
    return code;
}

const NativeCode *workshop_compile(Workshop *workshop, Entry entry, Error *error) {
    if (!workshop->request.program)
        workshop->request.program = image_read(workshop->image.bytes, workshop->image.length, error);
    const NativePlugin *plugin = workshop->request.program ? loader_plugin(error) : NULL;
    workshop->request.entries = 1U << entry;
    Text object = {0};
    const NativeCode *code = NULL;
    if (plugin && plugin->write_object(&workshop->request, &object, error)) {
        cache_write(&CODE_SHELF, key_of(workshop, entry), object.bytes, object.length);
        code = link_object(workshop, entry, &object, error);
    }
    text_free(&object);
    return code;
}
