/* What a snapshot's file holds beside its code: the options that each game set for the agent when
 * it was frozen, with their scripts in full. */
#ifndef SPAR_CORE_SNAPSHOT_H
#define SPAR_CORE_SNAPSHOT_H

#include "core/engine/registry.h"

/* Adds them to the bytes of the agent's library. One that is a snapshot already keeps its own. */
bool spar_snapshot_add(const spar_registry *registry, const spar_agent_entry *agent,
                       spar_text *library, spar_error *error);

/* `snapshot` becomes NULL for a library that is none. A file cut short is refused. */
bool spar_snapshot_read(const spar_text *library, json_t **snapshot, spar_error *error);

/* NULL if there is no snapshot, or if it did not know the game. */
static inline json_t *spar_snapshot_defaults(const json_t *snapshot, const char *game) {
    return json_object_get(json_object_get(snapshot, "game_defaults"), game);
}

#endif
