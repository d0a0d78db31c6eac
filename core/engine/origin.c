#include "core/engine/origin.h"

#include <stdlib.h>

#include "core/util/json.h"

spar_origin spar_origin_make(const char *fingerprint, uint32_t layout, bool is_bundled) {
    return (spar_origin){spar_hash(fingerprint, strlen(fingerprint), 0), layout, is_bundled};
}

spar_origin spar_game_origin(const spar_game_entry *game) {
    return spar_origin_make(game->fingerprint, game->table.layout, game->is_bundled);
}

spar_origin spar_agent_origin(const spar_agent_entry *agent) {
    return spar_origin_make(agent->fingerprint, agent->table.layout, agent->module != NULL);
}

spar_fit spar_origin_fit(spar_origin then, spar_origin now) {
    if (then.code == now.code && then.layout == now.layout) {
        return SPAR_FIT_SAME;
    }
    if (!now.layout || then.is_bundled != now.is_bundled) {
        return SPAR_FIT_UNKNOWN;
    }
    if (then.layout == now.layout) {
        return SPAR_FIT_SAME;
    }
    return then.layout < now.layout ? SPAR_FIT_OLDER : SPAR_FIT_NEWER;
}

static bool refuse(const spar_game_entry *game, spar_origin then, spar_error *error) {
    const spar_game *table = &game->table;
    spar_fit fit = spar_origin_fit(then, spar_game_origin(game));
    if (fit == SPAR_FIT_UNKNOWN || !then.layout) {
        return SPAR_FAIL(error, "this was saved with other code of the game %s", table->name);
    }
    return SPAR_FAIL(error, "this was saved with layout %u of %s, which has layout %u here and %s",
                     then.layout, table->name, table->layout,
                     fit == SPAR_FIT_NEWER ? "needs an update" : "cannot migrate it");
}

bool spar_game_reads(const spar_game_entry *game, spar_origin then, spar_error *error) {
    spar_fit fit = spar_origin_fit(then, spar_game_origin(game));
    return fit == SPAR_FIT_SAME || (fit == SPAR_FIT_OLDER && game->table.migrate) ||
           refuse(game, then, error);
}

static bool migrate(const spar_rules *rules, spar_state *state, spar_origin then, const void *bytes,
                    size_t count, spar_error *error) {
    const spar_game_entry *game = spar_rules_inner(rules)->entry;
    /* The game casts the old bytes to a struct, so they must be aligned. */
    void *old = malloc(count + 1);
    spar_state *fresh = spar_state_new(rules);
    bool ok = (old && fresh) || SPAR_FAIL_MEMORY(error);
    if (ok) {
        memcpy(old, bytes, count);
        ok = game->table.migrate(rules->data, fresh, then.layout, old, count) ||
             refuse(game, then, error);
    }
    if (ok) {
        spar_state_copy(rules, state, fresh);
    }
    free(fresh);
    free(old);
    return ok;
}

bool spar_state_adopt(const spar_rules *rules, spar_state *state, spar_origin then,
                      const void *bytes, size_t count, spar_error *error) {
    const spar_game_entry *game = spar_rules_inner(rules)->entry;
    if (!spar_game_reads(game, then, error)) {
        return false;
    }
    if (spar_origin_fit(then, spar_game_origin(game)) == SPAR_FIT_OLDER) {
        return migrate(rules, state, then, bytes, count, error);
    }
    if (count != rules->state_size) {
        return SPAR_FAIL(error,
                         "the saved state has %zu bytes and one of %s has %zu, so the game's code "
                         "changed and its layout was not raised",
                         count, game->table.name, rules->state_size);
    }
    memcpy(state, bytes, count);
    return true;
}

json_t *spar_first_release_load(spar_error *error) {
    const spar_asset *file = spar_asset_find("core/engine/first_release.json");
    return spar_json_parse(file->bytes, file->size, error);
}
