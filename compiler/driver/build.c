#include "compiler/driver/build.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/base/file.h"
#include "runtime/engine/loader.h"
#include "runtime/ir/image.h"

extern char **environ;

typedef enum { FILE_SOURCE, FILE_LINKED, FILE_LOG, FIRST_OBJECT } TemporaryFile;

typedef struct {
    const BuildRequest *request;
    Text runtime, folder;
    Arena arena;
    const char **paths; /* by TemporaryFile, and then the other objects */
    size_t path_count;
    sigset_t signal_mask; /* the caller's */
} Workshop;

static void write_list_of_images(const BuildRequest *request, Text *source) {
    for (size_t number = 1; number < request->object_count; number++)
        text_format(source, "extern const char " IMAGE_CODE_SYMBOL "[];\n", number);
    text_add(source, "const void *const abg_built_images[] = {");
    for (size_t number = 1; number < request->object_count; number++)
        text_format(source, IMAGE_CODE_SYMBOL ", ", number);
    text_add(source, "0};\n");
}

/* Writes the definitions of runtime/engine/built.h. A string compiles far faster than a list of bytes. */
static bool write_source(const BuildRequest *request, const char *path, Error *error) {
    Text image = {0};
    Text source = {0};
    image_write(request->program, &image);
    text_add(&source, "const char abg_built_image[] = \"");
    for (size_t index = 0; index < image.length; index++)
        text_format(&source, "\\%o", (unsigned char)image.bytes[index]);
    text_format(&source, "\";\nconst unsigned long long abg_built_image_length = %zu;\n", image.length);
    write_list_of_images(request, &source);
    if (!request->object_count)
        text_format(&source, "const unsigned long long %s[%zu] = {0};\n", NATIVE_CODE_SYMBOL,
                    sizeof(NativeCode) / sizeof(uint64_t));
    const bool is_written = image.failed || source.failed
                                ? error_out_of_memory(error)
                                : file_write(path, source.bytes, source.length, error);
    text_free(&source);
    text_free(&image);
    return is_written;
}

/* Starts a program with its output going to the log. Returns 0, or the cause of the failure. */
static int start(const Workshop *workshop, const char *const *arguments, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawnattr_init(&attributes);
    if (!cause) {
        posix_spawnattr_setsigmask(&attributes, &workshop->signal_mask);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
        const char *log = workshop->paths[FILE_LOG];
        const bool is_ready =
            !posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600) &&
            !posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
        cause = is_ready ? posix_spawnp(process, arguments[0], &actions, &attributes,
                                        (char *const *)arguments, environ)
                         : ENOMEM;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool report_log(const Workshop *workshop, Error *error) {
    Text log = {0};
    file_read(workshop->paths[FILE_LOG], ERROR_MESSAGE_SIZE, &log, error);
    if (log.length && log.bytes[log.length - 1] == '\n')
        text_cut(&log, log.length - 1);
    error_set(error, ERROR_SYSTEM, "cc could not link the game%s%s", log.length ? ":\n" : "",
              text_string(&log));
    text_free(&log);
    return false;
}

static bool run_cc(Workshop *workshop, Error *error) {
    enum { LIBRARY_ARGUMENTS = 2 };
    const char **paths = workshop->paths;
    const char *const usual[] = {"cc",
                                 "-fPIC",
                                 "-Wl,-S",
                                 "-o",
                                 paths[FILE_LINKED],
                                 paths[FILE_SOURCE],
                                 workshop->runtime.bytes,
                                 ABG_LINK_FLAGS NULL};
    const size_t most = sizeof usual / sizeof *usual + workshop->request->object_count + LIBRARY_ARGUMENTS;
    const char **arguments = ARENA_ARRAY(&workshop->arena, const char *, most);
    if (!arguments)
        return error_out_of_memory(error);
    size_t count = 0;
    for (; usual[count]; count++)
        arguments[count] = usual[count];
    for (size_t file = FIRST_OBJECT; file < workshop->path_count; file++)
        arguments[count++] = paths[file];
    if (workshop->request->is_library) {
        arguments[count++] = "-shared";
        arguments[count] = "-Wl,-u,abg_game_open_built,-Bsymbolic";
    }
    pid_t process = 0;
    const int cause = start(workshop, arguments, &process);
    if (cause)
        return error_set(error, ERROR_SYSTEM,
                         "cannot run cc, which links the game: %s; install the package gcc", strerror(cause));
    int status = 0;
    while (waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            return error_set(error, ERROR_SYSTEM, "cannot wait for cc: %s", strerror(errno));
    return (WIFEXITED(status) && WEXITSTATUS(status) == 0) || report_log(workshop, error);
}

/* Whoever may read the file may run it. A device is left as it is. */
static bool make_executable(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    const mode_t mode = status.st_mode & 0777;
    return chmod(path, mode | (mode & 0444) >> 2) == 0 ||
           error_set(error, ERROR_SYSTEM, "cannot make %s executable: %s", path, strerror(errno));
}

static bool name_temporaries(Workshop *workshop) {
    static const char *const names[FIRST_OBJECT] = {"image.c", "linked", "log"};
    const size_t count = FIRST_OBJECT + workshop->request->object_count;
    const char *folder = workshop->folder.bytes;
    workshop->paths = ARENA_ARRAY(&workshop->arena, const char *, count);
    for (size_t file = 0; workshop->paths && file < count; file++) {
        workshop->paths[file] = file < FIRST_OBJECT
                                    ? arena_format(&workshop->arena, "%s/%s", folder, names[file])
                                    : arena_format(&workshop->arena, "%s/code%zu.o", folder, file);
        if (!workshop->paths[file])
            break;
        workshop->path_count++;
    }
    return workshop->path_count == count;
}

static bool link_in_folder(Workshop *workshop, Error *error) {
    const BuildRequest *request = workshop->request;
    if (!name_temporaries(workshop))
        return error_out_of_memory(error);
    const char **paths = workshop->paths;
    for (size_t i = 0; i < request->object_count; i++)
        if (!file_write(paths[FIRST_OBJECT + i], request->objects[i].bytes, request->objects[i].length,
                        error))
            return false;
    Text linked = {0};
    const bool is_linked = write_source(request, paths[FILE_SOURCE], error) && run_cc(workshop, error) &&
                           file_read(paths[FILE_LINKED], SIZE_MAX, &linked, error) &&
                           file_write(request->output, linked.bytes, linked.length, error) &&
                           make_executable(request->output, error);
    text_free(&linked);
    return is_linked;
}

static bool link_through_temporaries(Workshop *workshop, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    text_format(&workshop->folder, "%s%s/abg-XXXXXX", *parent == '/' ? "" : "./", parent);
    if (workshop->folder.failed)
        return error_out_of_memory(error);
    if (!mkdtemp(workshop->folder.bytes))
        return error_set(error, ERROR_SYSTEM, "cannot make a temporary folder in %s: %s", parent,
                         strerror(errno));
    const bool is_linked = link_in_folder(workshop, error);
    for (size_t file = 0; file < workshop->path_count; file++)
        unlink(workshop->paths[file]);
    rmdir(workshop->folder.bytes);
    return is_linked;
}

static bool find_runtime(Workshop *workshop, Error *error) {
    if (!loader_path(workshop->request->is_library ? "libabg.a" : "abg-runtime.o", &workshop->runtime, error))
        return false;
    return access(workshop->runtime.bytes, R_OK) == 0 ||
           error_set(error, ERROR_SYSTEM, "cannot read %s, which make leaves beside abg: %s",
                     workshop->runtime.bytes, strerror(errno));
}

bool build_link(const BuildRequest *request, Error *error) {
    Workshop workshop = {.request = request};
    /* Ctrl-C still stops cc at once, but stops this process only when it has tidied up. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, &workshop.signal_mask);
    const bool is_linked = find_runtime(&workshop, error) && link_through_temporaries(&workshop, error);
    pthread_sigmask(SIG_SETMASK, &workshop.signal_mask, NULL);
    arena_free(&workshop.arena);
    text_free(&workshop.folder);
    text_free(&workshop.runtime);
    return is_linked;
}
