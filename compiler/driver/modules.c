#include "compiler/driver/modules.h"

#include <string.h>
#include <sys/stat.h>

#include "compiler/check/codes.h"
#include "compiler/driver/bundle.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/file.h"
#include "runtime/base/spelling.h"
#include "runtime/ir/image.h"

enum { MAX_FILES = 256 };

typedef enum { FILE_PARSED, FILE_LINKING, FILE_LINKED } FileState;

/* A file's mistakes are held back until it turns out to be the one that is wanted. */
struct LoadedFile {
    Module module;
    Source source;
    Diagnostics mistakes;
    FileState state;
    const BundledFile *bundled; /* or NULL; then, unless it is mere text: */
    dev_t device;
    ino_t inode;
    const LoadedFile *named_by; /* while it is being linked */
    uint32_t depth;
};

static Arena *arena_of(const Loader *loader) {
    return loader->diagnostics->arena;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A file of mappings is a variant of their source that changes nothing. It is titled once that is linked. */
static void adopt_source(Loader *loader, Module *module, const Node *declaration) {
    if (declaration->kind != NODE_MAPPING || !declaration->left)
        return;
    const Node game = {.kind = NODE_GAME, .span = declaration->name->span, .right = declaration->left};
    module->game = arena_copy(arena_of(loader), &game, 1, sizeof game);
    module->holds_mappings = true;
}

static LoadedFile *add_file(Loader *loader, Source source) {
    LoadedFile *file = ARENA_NEW(arena_of(loader), LoadedFile);
    file->source = source;
    file->mistakes.arena = arena_of(loader);
    file->module.tree = parse_source(&file->source, &file->mistakes);
    const Nodes declarations = file->module.tree->items;
    for (uint32_t i = 0; i < declarations.count && !file->module.game; i++)
        if (declarations.items[i]->kind == NODE_GAME)
            file->module.game = declarations.items[i];
    for (uint32_t i = 0; i < declarations.count && !file->module.game; i++)
        adopt_source(loader, &file->module, declarations.items[i]);
    ARENA_APPEND(arena_of(loader), loader->files, loader->file_count, file);
    return file;
}

static const BundledFile *bundled_at(const char *path) {
    const BundledFile *bundled = bundled_files;
    while (bundled->path && strcmp(bundled->path, path) != 0)
        bundled++;
    return bundled;
}

static const char *bundled_text(const char *path) {
    return bundled_at(path)->text;
}

static LoadedFile *open_bundled(Loader *loader, const char *path) {
    const BundledFile *bundled = bundled_at(path);
    if (!bundled->path)
        return NULL;
    for (uint32_t i = 0; i < loader->file_count; i++)
        if (loader->files[i]->bundled == bundled)
            return loader->files[i];
    const char *text = arena_string(arena_of(loader), bundled->text, bundled->length);
    LoadedFile *file = add_file(loader, (Source){bundled->path, text, bundled->length,
                                                 starts_with(path, LIBRARY_FOLDER), bundled_text});
    file->bundled = bundled;
    return file;
}

/* Returns the name, without folders or ending, of a source file under `folder`; or NULL for any other. */
static const char *bundled_name(Loader *loader, const BundledFile *bundled, const char *folder) {
    size_t length = 0;
    const char *name = bundle_source_name(bundled, folder, &length);
    return name ? arena_string(arena_of(loader), name, length) : NULL;
}

static LoadedFile *open_bundled_name(Loader *loader, const char *folder, const char *name) {
    for (const BundledFile *bundled = bundled_files; bundled->path; bundled++) {
        const char *candidate = bundled_name(loader, bundled, folder);
        if (candidate && strcmp(candidate, name) == 0)
            return open_bundled(loader, bundled->path);
    }
    return NULL;
}

static const char *nearest_bundled(Loader *loader, const char *folder, const char *name) {
    Spelling spelling = {.written = name};
    for (const BundledFile *bundled = bundled_files; bundled->path; bundled++) {
        const char *candidate = bundled_name(loader, bundled, folder);
        if (candidate)
            spelling_offer(&spelling, candidate);
    }
    return spelling.best;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool source_file_read(const char *path, Text *contents, Error *error) {
    if (!file_read(path, MAX_SOURCE_BYTES, contents, error))
        return false;
    return !image_is_recognised(text_string(contents), contents->length) ||
           error_set(error, ERROR_INPUT, "%s is a compiled game, and this needs its source", path);
}

static LoadedFile *open_path(Loader *loader, const char *path, Error *error) {
    struct stat status = {0};
    const bool exists = stat(path, &status) == 0;
    for (uint32_t i = 0; exists && i < loader->file_count; i++)
        if (loader->files[i]->inode == status.st_ino && loader->files[i]->device == status.st_dev)
            return loader->files[i];
    Text *buffer = &loader->buffer;
    text_free(buffer);
    const char *unsaved = loader->overlay.find ? loader->overlay.find(loader->overlay.context, path) : NULL;
    if (unsaved)
        text_add(buffer, unsaved);
    else if (!source_file_read(path, buffer, error))
        return NULL;
    const char *text = arena_string(arena_of(loader), text_string(buffer), buffer->length);
    LoadedFile *file = add_file(loader, (Source){path, text, buffer->length, false, NULL});
    file->device = status.st_dev;
    file->inode = status.st_ino;
    return file;
}

/* Returns how much of the file's path stands before a path that it gives. */
static int folder_length(const Source *source, const char *relative) {
    const char *slash = relative[0] == '/' ? NULL : strrchr(source->path, '/');
    return slash ? (int)(slash + 1 - source->path) : 0;
}

static const char *path_beside(Loader *loader, const LoadedFile *file, const char *relative) {
    const int length = folder_length(&file->source, relative);
    return arena_format(arena_of(loader), "%.*s%s", length, file->source.path, relative);
}

static Diagnostic *report_missing(Loader *loader, const Node *name, const char *message) {
    return diagnose(loader->diagnostics, SEVERITY_ERROR, CODE_MISSING_FILE, name->span, "%s", message);
}

/* Opens the file at `path`, within the bundle if `from` is. Returns NULL after reporting why not. */
static LoadedFile *open_named_path(Loader *loader, const LoadedFile *from, const Node *name,
                                   const char *path) {
    Error *error = ARENA_NEW(arena_of(loader), Error);
    LoadedFile *file = from->bundled                     ? open_bundled(loader, path)
                       : file_check_regular(path, error) ? open_path(loader, path, error)
                                                         : NULL;
    if (!file && from->bundled)
        error_set(error, ERROR_INPUT, "%s is not among the bundled files", path);
    if (file)
        return file;
    Diagnostic *diagnostic = report_missing(loader, name, error->message);
    if (name->kind == NODE_STRING && !strpbrk(name->text, "./"))
        diagnostic->help =
            "a name stands without quotes; in quotes stands a path, with its ending " SOURCE_ENDING;
    return NULL;
}

static void report_unknown_module(Loader *loader, const Node *name, bool wants_game) {
    Arena *arena = arena_of(loader);
    Diagnostic *diagnostic = report_missing(
        loader, name,
        arena_format(arena, "there is no %s named `%s`", wants_game ? "game" : "library", name->text));
    const char *meant = nearest_bundled(loader, wants_game ? EXAMPLE_FOLDER : LIBRARY_FOLDER, name->text);
    if (meant) {
        diagnostic->help = arena_format(arena, "did you mean `%s`?", meant);
        diagnostic_fix(diagnostic, name->span, meant);
    } else {
        diagnostic->help =
            arena_format(arena, "%s" SOURCE_ENDING " is neither beside this file nor %s", name->text,
                         wants_game ? "among the bundled examples" : "in the standard library");
    }
}

/* A neighbour of the wrong sort gives way, so that a game may have the name of a library it imports. */
static LoadedFile *find_module(Loader *loader, const LoadedFile *from, const Node *name, bool wants_game) {
    if (name->kind == NODE_STRING)
        return open_named_path(loader, from, name, path_beside(loader, from, name->text));
    const char *path =
        path_beside(loader, from, arena_format(arena_of(loader), "%s" SOURCE_ENDING, name->text));
    LoadedFile *neighbour = from->bundled ? open_bundled(loader, path) : NULL;
    if (!from->bundled && is_file(path)) {
        neighbour = open_named_path(loader, from, name, path);
        if (!neighbour)
            return NULL;
    }
    if (neighbour == from || strcmp(path, from->source.path) == 0)
        neighbour = NULL;
    if (neighbour && (neighbour->module.game ? wants_game : !wants_game || neighbour->mistakes.error_count))
        return neighbour;
    LoadedFile *file = open_bundled_name(loader, wants_game ? EXAMPLE_FOLDER : LIBRARY_FOLDER, name->text);
    if (!file)
        file = neighbour;
    if (!file)
        file = open_bundled_name(loader, wants_game ? LIBRARY_FOLDER : EXAMPLE_FOLDER, name->text);
    if (!file)
        report_unknown_module(loader, name, wants_game);
    return file;
}

static void report_cycle(Loader *loader, const LoadedFile *from, const LoadedFile *file, const Node *name) {
    const char *circle = file->source.path;
    for (const LoadedFile *link = from; link != file; link = link->named_by)
        circle = arena_format(arena_of(loader), "%s needs %s", link->source.path, circle);
    diagnose(loader->diagnostics, SEVERITY_ERROR, CODE_FILE_CYCLE, name->span,
             "a file cannot build on itself: %s needs %s", file->source.path, circle);
}

static void link_file(Loader *loader, LoadedFile *file);

/* Returns the module that `name` stands for, or NULL after reporting an error. */
static const Module *link_module(Loader *loader, const LoadedFile *from, const Node *name, bool wants_game) {
    if (from->depth == MAX_NESTING) {
        diagnose(loader->diagnostics, SEVERITY_ERROR, CODE_BEYOND_LIMIT, name->span,
                 "files build on each other more than %d deep here", MAX_NESTING);
        return NULL;
    }
    if (loader->file_count > MAX_FILES) {
        diagnose(loader->diagnostics, SEVERITY_ERROR, CODE_BEYOND_LIMIT, name->span,
                 "a game is made of at most %d files", MAX_FILES);
        return NULL;
    }
    LoadedFile *file = find_module(loader, from, name, wants_game);
    if (!file)
        return NULL;
    if (file->state == FILE_LINKING) {
        report_cycle(loader, from, file, name);
        return NULL;
    }
    if (!file->mistakes.error_count && wants_game != (file->module.game != NULL)) {
        diagnose(loader->diagnostics, SEVERITY_ERROR, CODE_WRONG_FILE, name->span, "%s is %s",
                 file->source.path, wants_game ? "a library, not a game" : "a game, not a library")
            ->help = wants_game ? "a library's names are brought in by `import`"
                                : "to build on a game, write `game \"TITLE\" extends NAME`";
        return NULL;
    }
    if (file->state == FILE_PARSED) {
        file->named_by = from;
        file->depth = from->depth + 1;
        link_file(loader, file);
    }
    return &file->module;
}

static void release_mistakes(Loader *loader, const LoadedFile *file) {
    for (uint32_t i = 0; i < file->mistakes.count; i++) {
        const Diagnostic *mistake = file->mistakes.items[i];
        *diagnose(loader->diagnostics, mistake->severity, mistake->code, mistake->span, "%s",
                  mistake->message) = *mistake;
    }
}

static void link_file(Loader *loader, LoadedFile *file) {
    Module *module = &file->module;
    file->state = FILE_LINKING;
    release_mistakes(loader, file);
    if (module->game && module->game->right)
        module->parent = link_module(loader, file, module->game->right, true);
    if (module->holds_mappings && module->game && module->parent)
        ((Node *)module->game)->value = module->parent->game->value;
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const Node *node = module->tree->items.items[i];
        for (uint32_t j = 0; node->kind == NODE_IMPORT && j < node->items.count; j++) {
            const Module *library = link_module(loader, file, node->items.items[j], false);
            if (library)
                ARENA_APPEND(arena_of(loader), module->imports, module->import_count, library);
        }
    }
    file->state = FILE_LINKED;
}

static void suggest_game(Loader *loader, const char *path, Error *error) {
    const char *with_ending = arena_format(arena_of(loader), "%s" SOURCE_ENDING, path);
    if (is_file(with_ending)) {
        error_append(error, "; did you mean %s?", with_ending);
        return;
    }
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    const char *name = arena_string(arena_of(loader), base, strcspn(base, "."));
    const char *meant = nearest_bundled(loader, EXAMPLE_FOLDER, name);
    if (meant)
        error_append(error, "; did you mean the bundled example `%s`?", meant);
    else if (strcmp(name, path) == 0)
        error_append(error, "; no bundled example has that name either");
}

static LoadedFile *open_game_file(Loader *loader, const char *path, Error *error) {
    const bool exists = is_file(path);
    LoadedFile *file = exists ? NULL : open_bundled_name(loader, EXAMPLE_FOLDER, path);
    if (!file)
        file = open_path(loader, path, error);
    if (!file && !exists)
        suggest_game(loader, path, error);
    return file;
}

const Module *load_game(Loader *loader, const char *path, const char *text, Error *error) {
    Arena *arena = arena_of(loader);
    path = arena_string(arena, path, strlen(path));
    const size_t length = text ? strlen(text) : 0;
    if (length > MAX_SOURCE_BYTES) {
        error_set(error, ERROR_INPUT, "%s is longer than the limit of %d bytes", path, MAX_SOURCE_BYTES);
        return NULL;
    }
    LoadedFile *file =
        text ? add_file(loader, (Source){path, arena_string(arena, text, length), length, false, NULL})
             : open_game_file(loader, path, error);
    if (!file)
        return NULL;
    link_file(loader, file);
    return &file->module;
}

const Module *load_image(Loader *loader, const Node *name) {
    LoadedFile *const *from = loader->files;
    while (&(*from)->source != name->span.source)
        from++;
    return link_module(loader, *from, name, true);
}

static bool defines(const Module *module, const char *name) {
    for (uint32_t i = 0; i < module->tree->items.count; i++) {
        const Node *node = module->tree->items.items[i];
        if (node->name && strcmp(node->name->text, name) == 0)
            return true;
        for (uint32_t j = 0; node->kind == NODE_ENUM && j < node->items.count; j++)
            if (strcmp(node->items.items[j]->text, name) == 0)
                return true;
    }
    return false;
}

const char *library_defining(Loader *loader, const char *name) {
    for (const BundledFile *bundled = bundled_files; bundled->path; bundled++) {
        const char *library = bundled_name(loader, bundled, LIBRARY_FOLDER);
        if (library && defines(&open_bundled(loader, bundled->path)->module, name))
            return library;
    }
    return NULL;
}

static void list_beside(const Node *name, const char *ending, Text *paths) {
    const Source *source = name->span.source;
    text_format(paths, "%.*s%s%s", folder_length(source, name->text), source->path, name->text, ending);
    text_add_char(paths, '\0');
}

static void list_module(const Node *name, Text *paths) {
    if (name && name->kind == NODE_NAME)
        list_beside(name, SOURCE_ENDING, paths);
}

/* Any string may turn out to be the path of a map. */
static void list_named_files(const Node *node, void *paths) {
    if (node->kind == NODE_STRING)
        list_beside(node, "", paths);
    if (node->kind == NODE_GAME || node->kind == NODE_MAPPING) {
        list_module(node->left, paths);
        list_module(node->right, paths);
    }
    for (uint32_t i = 0; node->kind == NODE_IMPORT && i < node->items.count; i++)
        list_module(node->items.items[i], paths);
    if (node->kind != NODE_TEST)
        node_visit_children(node, list_named_files, paths);
}

void loader_list_files(const Loader *loader, Text *paths) {
    for (uint32_t i = 0; i < loader->file_count; i++) {
        const LoadedFile *file = loader->files[i];
        if (file->bundled)
            continue;
        text_add_bytes(paths, file->source.path, strlen(file->source.path) + 1);
        list_named_files(file->module.tree, paths);
    }
}
