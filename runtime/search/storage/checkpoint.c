#define _DEFAULT_SOURCE /* NOLINT: for flock */
#include "runtime/search/storage/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/ir/image.h"
#include "runtime/search/storage/checksum.h"

/* The version covers the pieces of every kind of file, and how states are packed, hashed and numbered. */
enum { CHECKPOINT_VERSION = 1 };

/* A kill loses at most a tenth of the work or ten minutes, unless saving would then take too much of it. */
static const double SHORTEST_INTERVAL = 1, LONGEST_INTERVAL = 600, LOST_SHARE = 0.1, SAVING_SHARE = 0.1;

static const char MAGIC[8] = "abgcheck";

/* Numbers are in the machine's byte order, so on a machine of the other order the version differs. */
typedef struct {
    char magic[sizeof MAGIC];
    uint64_t version;
} Heading;

typedef struct {
    Subject subject;
    uint64_t rank, ranks;
} Purpose;

bool subject_of(const Line *line, Subject *subject, Error *error) {
    const Program *program = line_referee(line)->program;
    Text image = {0};
    image_write(program, &image);
    const bool has_image = !image.failed;
    *subject = (Subject){.rules = hash_bytes(image.bytes, image.length)};
    text_free(&image);
    const size_t length = line_length(line);
    for (size_t i = program->repetition == REPETITION_FREE ? length : 0; i <= length; i++)
        subject->position =
            checksum_of(line_state_before(line, i), program->identity_size, subject->position);
    return has_image || error_out_of_memory(error);
}

void checkpoint_path(const Checkpoint *checkpoint, const char *name, const char *ending, Text *path) {
    text_format(path, "%s/%s.%u.%s", checkpoint->folder, name, cluster_rank(checkpoint->cluster), ending);
}

void checkpoint_remove(const Checkpoint *checkpoint, const char *name, const char *ending) {
    Text path = {0};
    checkpoint_path(checkpoint, name, ending, &path);
    if (!path.failed)
        unlink(path.bytes);
    text_free(&path);
}

/* Returns 0, or the cause of the failure. A file system that has no locks is used without. */
static int take_folder(Checkpoint *checkpoint, char *lock_path) {
    for (char *slash = strchr(lock_path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int cause = mkdir(lock_path, 0777) == 0 || access(lock_path, F_OK) == 0 ? 0 : errno;
        *slash = '/';
        if (cause)
            return cause == ENOENT ? EACCES : cause;
    }
    checkpoint->lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (checkpoint->lock < 0)
        return errno;
    if (flock(checkpoint->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return 0;
    close(checkpoint->lock);
    return EWOULDBLOCK;
}

bool checkpoint_open(Checkpoint *checkpoint, const char *folder, double interval, const Line *line,
                     const Cluster *cluster, Error *error) {
    *checkpoint = (Checkpoint){.folder = folder, .cluster = cluster, .interval = interval};
    checkpoint->opened = checkpoint->saved = clock_read(NULL);
    checkpoint_end_saving(checkpoint);
    if (!subject_of(line, &checkpoint->subject, error))
        return false;
    Text path = {0};
    checkpoint_path(checkpoint, "rank", "lock", &path);
    const int cause = path.failed ? ENOMEM : take_folder(checkpoint, path.bytes);
    text_free(&path);
    return !cause || error_set(error, ERROR_SYSTEM, "cannot keep a checkpoint in %s: %s", folder,
                               cause == EWOULDBLOCK ? "another process is using it" : strerror(cause));
}

void checkpoint_close(Checkpoint *checkpoint) {
    close(checkpoint->lock);
}

bool checkpoint_is_due(const Checkpoint *checkpoint) {
    return clock_read(NULL) >= checkpoint->due;
}

void checkpoint_begin_saving(Checkpoint *checkpoint) {
    checkpoint->saved = clock_read(NULL);
}

void checkpoint_end_saving(Checkpoint *checkpoint) {
    const double now = clock_read(NULL);
    const double wanted =
        fmin(LONGEST_INTERVAL, fmax(SHORTEST_INTERVAL, LOST_SHARE * (now - checkpoint->opened)));
    const double affordable = (now - checkpoint->saved) / SAVING_SHARE;
    checkpoint->due = now + (checkpoint->interval > 0 ? checkpoint->interval : fmax(wanted, affordable));
}

static Purpose purpose_of(const Checkpoint *checkpoint) {
    return (Purpose){checkpoint->subject, cluster_rank(checkpoint->cluster),
                     cluster_size(checkpoint->cluster)};
}

/* Takes the result of a call that sets errno. */
static bool note(CheckpointFile *file, bool is_done, const char *action) {
    if (file->is_well && !is_done)
        file->is_well = error_set(file->error, ERROR_SYSTEM, "cannot %s %s: %s", action,
                                  text_string(&file->path), strerror(errno));
    return file->is_well;
}

static bool name_file(CheckpointFile *file, const Checkpoint *checkpoint, const char *name,
                      const char *ending, Error *error) {
    *file = (CheckpointFile){.checkpoint = checkpoint, .error = error};
    checkpoint_path(checkpoint, name, ending, &file->path);
    checkpoint_path(checkpoint, name, "part", &file->part);
    file->is_well = (!file->path.failed && !file->part.failed) || error_out_of_memory(error);
    return file->is_well;
}

static void write_bytes(CheckpointFile *file, const void *bytes, size_t length) {
    if (file->is_well && length)
        note(file, fwrite(bytes, length, 1, file->stream) == 1, "write");
}

void checkpoint_create(CheckpointFile *file, const Checkpoint *checkpoint, const char *name,
                       const char *ending, Error *error) {
    if (!name_file(file, checkpoint, name, ending, error))
        return;
    file->stream = fopen(file->part.bytes, "wbe");
    note(file, file->stream, "write");
    Heading heading = {.version = CHECKPOINT_VERSION};
    memcpy(heading.magic, MAGIC, sizeof MAGIC);
    write_bytes(file, &heading, sizeof heading);
    const Purpose purpose = purpose_of(checkpoint);
    checkpoint_put(file, &purpose, sizeof purpose);
}

void checkpoint_put(CheckpointFile *file, const void *bytes, size_t length) {
    const uint64_t stored_length = length;
    file->checksum = checksum_of(bytes, length, file->checksum);
    write_bytes(file, &stored_length, sizeof stored_length);
    write_bytes(file, bytes, length);
    write_bytes(file, &file->checksum, sizeof file->checksum);
}

/* Makes a new name outlast a loss of power, where the file system can. */
static void flush_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

bool checkpoint_commit(CheckpointFile *file) {
    if (file->stream) {
        note(file, fflush(file->stream) == 0 && fsync(fileno(file->stream)) == 0, "write");
        note(file, fclose(file->stream) == 0, "write");
        file->stream = NULL;
        if (file->is_well && note(file, rename(file->part.bytes, file->path.bytes) == 0, "write"))
            flush_folder(file->checkpoint->folder);
        else
            unlink(file->part.bytes);
    }
    return checkpoint_finish(file);
}

static bool refuse(CheckpointFile *file, const char *reason) {
    file->is_well = error_set(file->error, ERROR_INPUT,
                              "the checkpoint %s %s; to start again, empty its folder or name another",
                              text_string(&file->path), reason);
    return false;
}

bool checkpoint_require(CheckpointFile *file, bool is_sound) {
    return file->is_well && (is_sound || refuse(file, "is damaged"));
}

static bool read_bytes(CheckpointFile *file, void *bytes, size_t length) {
    if (!checkpoint_require(file, length <= file->left))
        return false;
    file->left -= length;
    return !length || note(file, fread(bytes, length, 1, file->stream) == 1, "read");
}

static bool check_purpose(CheckpointFile *file) {
    const Purpose wanted = purpose_of(file->checkpoint);
    Purpose found = {0};
    if (!checkpoint_take(file, &found, sizeof found))
        return false;
    if (found.subject.rules != wanted.subject.rules)
        return refuse(file, "is stale: it was made for other rules or params, or by another version of abg");
    if (found.subject.position != wanted.subject.position)
        return refuse(file, "is for another position");
    if (found.ranks == wanted.ranks)
        return checkpoint_require(file, found.rank == wanted.rank);
    char reason[96];
    snprintf(reason, sizeof reason, "needs %" PRIu64 " rank%s, not %" PRIu64, found.ranks,
             found.ranks == 1 ? "" : "s", wanted.ranks);
    return refuse(file, reason);
}

bool checkpoint_read(CheckpointFile *file, const Checkpoint *checkpoint, const char *name, const char *ending,
                     Error *error) {
    if (!name_file(file, checkpoint, name, ending, error))
        return false;
    file->stream = fopen(file->path.bytes, "rbe");
    if (!file->stream && errno == ENOENT)
        return false;
    struct stat status = {0};
    note(file, file->stream && fstat(fileno(file->stream), &status) == 0, "read");
    file->left = (uint64_t)status.st_size;
    Heading heading = {0};
    if (!read_bytes(file, &heading, sizeof heading) ||
        !checkpoint_require(file, memcmp(heading.magic, MAGIC, sizeof MAGIC) == 0))
        return false;
    return heading.version == CHECKPOINT_VERSION ? check_purpose(file)
                                                 : refuse(file, "is in a format that this abg does not know");
}

static bool take_rest(CheckpointFile *file, void *bytes, size_t length) {
    uint64_t stored = 0;
    if (!read_bytes(file, bytes, length) || !read_bytes(file, &stored, sizeof stored))
        return false;
    file->checksum = checksum_of(bytes, length, file->checksum);
    return checkpoint_require(file, checksum_agrees(file->checksum, stored));
}

bool checkpoint_take(CheckpointFile *file, void *bytes, size_t length) {
    uint64_t found = 0;
    return read_bytes(file, &found, sizeof found) && checkpoint_require(file, found == length) &&
           take_rest(file, bytes, length);
}

bool checkpoint_take_array(CheckpointFile *file, Block *block, size_t size, size_t *count, Budget *budget) {
    uint64_t length = 0;
    if (!read_bytes(file, &length, sizeof length) ||
        !checkpoint_require(file, length <= file->left && length % size == 0))
        return false;
    if (block->size < length) {
        block_free(block, budget);
        file->is_well = block_make(block, length, budget) || budget_error(budget, file->error);
    }
    if (!take_rest(file, block->bytes, length))
        return false;
    *count = length / size;
    return true;
}

bool checkpoint_finish(CheckpointFile *file) {
    if (file->stream)
        fclose(file->stream);
    text_free(&file->path);
    text_free(&file->part);
    return file->is_well;
}
