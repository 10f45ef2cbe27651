#include "runtime/commands/team.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/search/storage/checksum.h"

static const double MEGABYTE = 1 << 20;

/* Returns a hash of what decides the course of the shared work. Budgets and folders may differ by rank. */
static uint64_t hash_question(const Command *command, Subject subject) {
    static const Option decisive[] = {OPTION_DEPTH, OPTION_METHOD, OPTION_GAMES, OPTION_AGENTS, OPTION_SEED};
    uint64_t hash =
        checksum_of(&subject, sizeof subject, option_is_given(&command->options, OPTION_CHECKPOINT));
    for (size_t i = 0; i < sizeof decisive / sizeof *decisive; i++) {
        const char *value = option_text(&command->options, decisive[i]);
        hash = checksum_of(value, value ? strlen(value) : 0, hash);
    }
    return checksum_of(command->verb->name, strlen(command->verb->name), hash);
}

bool team_meet(Command *command, bool is_well, Error *error) {
    const Cluster *cluster = command->cluster;
    if (!cluster)
        return is_well;
    command->has_met = true;
    Subject subject = {0};
    if (!cluster_agree(cluster, is_well && subject_of(command->line, &subject, error), error))
        return false;
    const uint64_t own = hash_question(command, subject);
    uint64_t first = own;
    cluster_broadcast(cluster, &first, sizeof first, 0);
    if (own != first)
        error_set(error, ERROR_INPUT, "its game, position or options are not those of rank 0");
    return cluster_agree(cluster, own == first, error);
}

void team_put_ranks(Command *command) {
    if (!command->cluster)
        return;
    command_put(command, "ranks", json_integer(command->cluster->size));
    text_format(&command->text, "on %u ranks\n", command->cluster->size);
}

/* /tmp is often memory itself. */
static const char *spill_folder(const Options *options, bool spills) {
    if (option_is_given(options, OPTION_SPILL))
        return option_text(options, OPTION_SPILL);
    if (!spills)
        return NULL;
    if (option_is_given(options, OPTION_CHECKPOINT))
        return option_text(options, OPTION_CHECKPOINT);
    const char *temporary = getenv("TMPDIR");
    return !option_is_given(options, OPTION_MEMORY) ? NULL : temporary && *temporary ? temporary : "/var/tmp";
}

static bool open_checkpoint(Team *team, const Command *command, Error *error) {
    const Options *options = &command->options;
    const char *folder = option_text(options, OPTION_CHECKPOINT);
    if (!folder)
        return !option_is_given(options, OPTION_CHECKPOINT_EVERY) ||
               error_set(error, ERROR_USAGE, "--checkpoint-every needs --checkpoint DIR");
    if (!*folder)
        return error_set(error, ERROR_USAGE, "--checkpoint needs the name of a folder");
    if (option_is_given(options, OPTION_EACH))
        return error_set(error, ERROR_USAGE, "--checkpoint is for one position, and not for --each");
    if (!checkpoint_open(&team->checkpoint, folder, option_seconds(options, OPTION_CHECKPOINT_EVERY, 0),
                         command->line, command->cluster, error))
        return false;
    team->facilities.checkpoint = &team->checkpoint;
    return true;
}

bool team_open(Team *team, Command *command, bool spills, Error *error) {
    const Cluster *cluster = command->cluster;
    *team = (Team){.facilities = {
                       .cluster = cluster,
                       .spill_folder = spill_folder(&command->options, spills),
                       .rank_states = cluster ? calloc(cluster->size, sizeof(uint64_t)) : NULL,
                   }};
    const bool has_memory = !cluster || team->facilities.rank_states || error_out_of_memory(error);
    return team_meet(command, has_memory && open_checkpoint(team, command, error), error);
}

void team_part(Team *team, Command *command) {
    const Cluster *cluster = command->cluster;
    command->budget.nodes = cluster_sum(cluster, command->budget.nodes);
    team->checkpoint.resumed_nodes = cluster_sum(cluster, team->checkpoint.resumed_nodes);
}

static void put_shares(const Facilities *facilities, Command *command) {
    json_t *shares = json_array();
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (unsigned rank = 0; rank < command->cluster->size; rank++) {
        const uint64_t states = facilities->rank_states[rank];
        command_append(command, shares, json_integer((json_int_t)states));
        least = states < least ? states : least;
        most = states > most ? states : most;
    }
    command_put(command, "ranks", json_integer(command->cluster->size));
    command_put(command, "rank_states", shares);
    command_put(command, "bytes_sent", json_integer((json_int_t)facilities->sent));
    text_format(&command->text, "on %u ranks, with %" PRIu64 " to %" PRIu64 " states each and %.1f MB sent\n",
                command->cluster->size, least, most, (double)facilities->sent / MEGABYTE);
}

void team_put_account(const Team *team, Command *command) {
    const Facilities *facilities = &team->facilities;
    const uint64_t resumed = team->checkpoint.resumed_nodes;
    if (command->cluster)
        put_shares(facilities, command);
    if (team->checkpoint.folder)
        command_put(command, "resumed_nodes", json_integer((json_int_t)resumed));
    if (resumed)
        text_format(&command->text, "resumed from a checkpoint of %" PRIu64 " nodes\n", resumed);
    if (!facilities->written)
        return;
    command_put(command, "bytes_written", json_integer((json_int_t)facilities->written));
    if (!option_is_given(&command->options, OPTION_EACH))
        text_format(&command->text, "%.1f MB written to disk\n", (double)facilities->written / MEGABYTE);
}

void team_close(Team *team) {
    if (team->facilities.checkpoint)
        checkpoint_close(&team->checkpoint);
    free(team->facilities.rank_states);
}
