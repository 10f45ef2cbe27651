#include "compiler/driver/edition.h"

#include "runtime/base/hash.h"

/* Libraries may import each other many times over, so only so many files count. */
enum { MOST_FILES = 1000 };

static uint64_t with_words(uint64_t hash, Span span) {
    const char *bytes = span_bytes(span);
    bool is_in_string = false;
    bool is_in_comment = false;
    for (uint32_t i = 0; i < span_length(span); i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            is_in_comment = false;
        else if (bytes[i] == '#' && !is_in_string)
            is_in_comment = true;
        if (is_in_comment || (!is_in_string && (unsigned char)bytes[i] <= ' '))
            continue;
        const size_t length = is_in_string && bytes[i] == '\\' ? 2 : 1;
        hash = hash_bytes_wide(bytes + i, length, hash).low;
        is_in_string ^= bytes[i] == '"';
        i += length - 1;
    }
    return hash;
}

static uint64_t with_module(uint64_t hash, const Module *module, int *files) {
    if (!module || module->tree->span.source->is_library || ++*files > MOST_FILES)
        return hash;
    for (uint32_t i = 0; i < module->tree->items.count; i++)
        if (module->tree->items.items[i]->kind != NODE_TEST &&
            module->tree->items.items[i]->kind != NODE_DISPLAY)
            hash = with_words(hash, module->tree->items.items[i]->span);
    for (uint32_t i = 0; i < module->import_count; i++)
        hash = with_module(hash, module->imports[i], files);
    return with_module(hash, module->parent, files);
}

uint64_t edition_of(const Module *module) {
    int files = 0;
    return with_module(0, module, &files);
}
