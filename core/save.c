/* A player as bytes: a header, its memory, the used part of its arena, and a checksum. */
#include "core/json.h"
#include "core/player.h"

enum { SAVE_FORMAT = 1 };

typedef struct header {
    char magic[4];
    uint32_t format;
    uint64_t identity;
    spar_rng rng;
    spar_rng first_rng;
    int64_t iterations;
    uint64_t memory_size;
    uint64_t arena_used;
    int32_t seat;
    int32_t resumed;
} header;

static const char magic[4] = {'s', 'p', 'a', 'r'};

/* The layout of memory and arena follows from these, so they must match on restoring. */
static bool identify(const spar_agent *agent, uint64_t *identity) {
    spar_text text = {0};
    spar_text_add(&text, "%s %s %s %s ", agent->rules->game->name,
                  spar_rules_inner(agent->rules)->entry->fingerprint, agent->type.table.name,
                  agent->type.fingerprint);
    spar_rules_write_params(agent->rules, &text);
    spar_json_write(agent->options.values, JSON_COMPACT, &text);
    bool ok = !text.failed;
    *identity = spar_hash(text.data, text.length, 0);
    spar_text_free(&text);
    return ok;
}

void spar_player_save(const spar_player *player, spar_text *bytes) {
    const spar_seated *self = (const spar_seated *)player;
    header head = {.format = SAVE_FORMAT,
                   .rng = player->rng,
                   .first_rng = self->first_rng,
                   .iterations = player->iterations,
                   .memory_size = self->agent->memory_size,
                   .arena_used = player->arena_used,
                   .seat = player->seat,
                   .resumed = player->resumed};
    memcpy(head.magic, magic, sizeof magic);
    bytes->failed |= !identify(self->agent, &head.identity);
    size_t start = bytes->length;
    spar_text_append(bytes, &head, sizeof head);
    spar_text_append(bytes, player->memory, head.memory_size);
    spar_text_append(bytes, player->arena, head.arena_used);
    if (!bytes->failed) {
        uint64_t checksum = spar_hash(bytes->data + start, bytes->length - start, 0);
        spar_text_append(bytes, &checksum, sizeof checksum);
    }
}

static bool read_header(const spar_agent *agent, const char *bytes, size_t count, header *head,
                        spar_error *error) {
    uint64_t checksum = 0;
    uint64_t identity = 0;
    if (count < sizeof *head + sizeof checksum || memcmp(bytes, magic, sizeof magic) != 0) {
        return SPAR_FAIL(error, "these bytes are not a saved player");
    }
    memcpy(head, bytes, sizeof *head);
    if (head->format > SAVE_FORMAT) {
        return SPAR_FAIL(error, "the player was saved by a newer spar");
    }
    count -= sizeof checksum;
    memcpy(&checksum, bytes + count, sizeof checksum);
    if (checksum != spar_hash(bytes, count, 0)) {
        return SPAR_FAIL(error, "the saved player is damaged or cut short");
    }
    if (!identify(agent, &identity)) {
        return SPAR_FAIL_MEMORY(error);
    }
    bool fits = head->identity == identity && head->memory_size == agent->memory_size &&
                head->arena_used <= agent->arena_size &&
                count == sizeof *head + head->memory_size + head->arena_used;
    return fits || SPAR_FAIL(error, "the player was saved with other rules, agent code or options");
}

bool spar_player_restore(spar_player *player, const void *bytes, size_t count, spar_error *error) {
    spar_seated *self = spar_player_inner(player);
    header head;
    if (!read_header(self->agent, bytes, count, &head, error)) {
        return false;
    }
    const char *memory = (const char *)bytes + sizeof head;
    memcpy(player->memory, memory, head.memory_size);
    if (head.arena_used) {
        memcpy(player->arena, memory + head.memory_size, head.arena_used);
    }
    player->arena_used = head.arena_used;
    player->rng = head.rng;
    player->iterations = head.iterations;
    player->seat = head.seat;
    player->resumed = head.resumed;
    self->first_rng = head.first_rng;
    self->status = SPAR_OK;
    return true;
}
