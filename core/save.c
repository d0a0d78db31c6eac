/* A state or a player as bytes: a stamp, the body, and a checksum. */
#include "core/json.h"
#include "core/player.h"
#include "core/text.h"

enum { SAVE_FORMAT = 1 };

/* Hashes of all that the body's layout follows from. */
typedef struct stamp {
    char magic[4];
    uint32_t format;
    uint64_t names;
    uint64_t settings;
    uint64_t code;
    uint64_t core;
} stamp;

/* A player's body begins with this. Its memory and the used part of its arena follow. */
typedef struct player_head {
    spar_rng rng;
    spar_rng first_rng;
    int64_t iterations;
    uint64_t memory_size;
    uint64_t arena_used;
    int32_t seat;
    int32_t resumed;
} player_head;

static uint64_t hash_string(const char *string, uint64_t seed) {
    return spar_hash(string, strlen(string), seed);
}

/* `agent` is NULL for a state. False if memory ran out. */
static bool make_stamp(const spar_rules *rules, const spar_agent *agent, stamp *made) {
    *made = (stamp){.format = SAVE_FORMAT,
                    .names = hash_string(rules->game->name, 0),
                    .code = hash_string(spar_rules_inner(rules)->entry->fingerprint, 0),
                    .core = hash_string(spar_core_fingerprint, 0)};
    memcpy(made->magic, agent ? "spar" : "spst", sizeof made->magic);
    spar_text settings = {0};
    spar_rules_write_params(rules, &settings);
    if (agent) {
        made->names = hash_string(agent->type.table.name, made->names);
        made->code = hash_string(agent->type.fingerprint, made->code);
        spar_json_write(agent->options.values, JSON_COMPACT, &settings);
    }
    made->settings = hash_string(spar_text_string(&settings), 0);
    bool ok = !settings.failed;
    spar_text_free(&settings);
    return ok;
}

/* Returns where the save begins. */
static size_t begin_save(const spar_rules *rules, const spar_agent *agent, spar_text *bytes) {
    stamp own;
    size_t start = bytes->length;
    bytes->failed |= !make_stamp(rules, agent, &own);
    spar_text_append(bytes, &own, sizeof own);
    return start;
}

static void end_save(spar_text *bytes, size_t start) {
    if (!bytes->failed) {
        uint64_t checksum = spar_hash(bytes->data + start, bytes->length - start, 0);
        spar_text_append(bytes, &checksum, sizeof checksum);
    }
}

typedef struct opened {
    stamp then;
    stamp now;
    const char *body;
    size_t size;
} opened;

static bool open_save(const spar_rules *rules, const spar_agent *agent, const char *bytes,
                      size_t count, opened *save, spar_error *error) {
    const char *noun = agent ? "player" : "state";
    uint64_t checksum = 0;
    if (!make_stamp(rules, agent, &save->now)) {
        return SPAR_FAIL_MEMORY(error);
    }
    if (count < sizeof(stamp) + sizeof checksum ||
        memcmp(bytes, save->now.magic, sizeof save->now.magic) != 0) {
        return SPAR_FAIL(error, "these bytes are not a saved %s", noun);
    }
    memcpy(&save->then, bytes, sizeof(stamp));
    if (save->then.format > SAVE_FORMAT) {
        return SPAR_FAIL(error, "the saved %s needs a newer spar", noun);
    }
    count -= sizeof checksum;
    memcpy(&checksum, bytes + count, sizeof checksum);
    save->body = bytes + sizeof(stamp);
    save->size = count - sizeof(stamp);
    if (checksum != spar_hash(bytes, count, 0)) {
        return SPAR_FAIL(error, "the saved %s is damaged or cut short", noun);
    }
    return save->then.names == save->now.names ||
           SPAR_FAIL(error, "the saved %s is of another game%s", noun, agent ? " or agent" : "");
}

void spar_state_save(const spar_rules *rules, const spar_state *state, spar_text *bytes) {
    size_t start = begin_save(rules, NULL, bytes);
    spar_text_append(bytes, state, rules->state_size);
    end_save(bytes, start);
}

bool spar_state_restore(const spar_rules *rules, spar_state *state, const void *bytes, size_t count,
                        spar_error *error) {
    opened save = {0};
    if (!open_save(rules, NULL, bytes, count, &save, error)) {
        return false;
    }
    if (save.then.code == save.now.code && save.then.settings != save.now.settings) {
        return SPAR_FAIL(error, "the state was saved with other parameters");
    }
    if (save.then.code != save.now.code || save.size != rules->state_size) {
        return SPAR_FAIL(error, "the state was saved with other code of the game");
    }
    memcpy(state, save.body, save.size);
    return true;
}

void spar_player_save(const spar_player *player, spar_text *bytes) {
    const spar_seated *self = (const spar_seated *)player;
    player_head head = {.rng = player->rng,
                        .first_rng = self->first_rng,
                        .iterations = player->iterations,
                        .memory_size = self->agent->memory_size,
                        .arena_used = player->arena_used,
                        .seat = player->seat,
                        .resumed = player->resumed};
    size_t start = begin_save(player->rules, self->agent, bytes);
    spar_text_append(bytes, &head, sizeof head);
    spar_text_append(bytes, player->memory, head.memory_size);
    spar_text_append(bytes, player->arena, head.arena_used);
    end_save(bytes, start);
}

static void restore_whole(spar_player *player, const player_head *head, const char *memory) {
    spar_seated *self = spar_player_inner(player);
    memcpy(player->memory, memory, head->memory_size);
    if (head->arena_used) {
        memcpy(player->arena, memory + head->memory_size, head->arena_used);
    }
    player->arena_used = head->arena_used;
    player->rng = head->rng;
    player->iterations = head->iterations;
    player->seat = head->seat;
    player->resumed = head->resumed;
    player->is_restarted = false;
    self->first_rng = head->first_rng;
    self->status = SPAR_OK;
}

bool spar_player_restore(spar_player *player, const void *bytes, size_t count, spar_error *error) {
    const spar_agent *agent = spar_player_inner(player)->agent;
    opened save = {0};
    player_head head;
    if (!open_save(player->rules, agent, bytes, count, &save, error)) {
        return false;
    }
    if (save.size < sizeof head) {
        return SPAR_FAIL(error, "the saved player is damaged or cut short");
    }
    memcpy(&head, save.body, sizeof head);
    if (save.then.code == save.now.code && save.then.settings == save.now.settings &&
        head.memory_size == agent->memory_size && head.arena_used <= agent->arena_size &&
        save.size == sizeof head + head.memory_size + head.arena_used) {
        restore_whole(player, &head, save.body + sizeof head);
        return true;
    }
    /* An update may bring new options and defaults too, so other settings are no mistake then. */
    bool is_updated = save.then.code != save.now.code || save.then.core != save.now.core;
    if (!is_updated || head.seat < 0 || head.seat >= player->rules->seats) {
        return SPAR_FAIL(error, "the player was saved with other parameters or options");
    }
    spar_player_start(player, head.seat, head.rng.state);
    player->is_restarted = true;
    return true;
}
