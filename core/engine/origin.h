/* Which code wrote some saved bytes, and whether today's code can read them. */
#ifndef SPAR_CORE_ORIGIN_H
#define SPAR_CORE_ORIGIN_H

#include "core/engine/rules.h"

/* Saves hold it as it lies here. */
typedef struct spar_origin {
    uint64_t code;   /* A hash of the fingerprint. */
    uint32_t layout; /* 0 if none was declared. */
    /* A plug-in may take a bundled name, and counts its layouts by itself. */
    uint32_t is_bundled;
} spar_origin;

spar_origin spar_origin_make(const char *fingerprint, uint32_t layout, bool is_bundled);
spar_origin spar_game_origin(const spar_game_entry *game);
spar_origin spar_agent_origin(const spar_agent_entry *agent);

typedef enum spar_fit {
    SPAR_FIT_SAME,
    SPAR_FIT_OLDER, /* A migration may read it. */
    SPAR_FIT_NEWER,
    SPAR_FIT_UNKNOWN
} spar_fit;

spar_fit spar_origin_fit(spar_origin then, spar_origin now);

/* Whether the game has the layout of that origin, or a migration that may read it. */
bool spar_game_reads(const spar_game_entry *game, spar_origin then, spar_error *error);

/* Copies or migrates bytes into `state`, which stays as it was if this fails. */
bool spar_state_adopt(const spar_rules *rules, spar_state *state, spar_origin then,
                      const void *bytes, size_t count, spar_error *error);

/* 1.0.0 saved only fingerprints and hashes. This gives what they stood for: "games" and "agents",
 * each by name, with its `fingerprint` and the `paths` of its table. All had layout 1. */
json_t *spar_first_release_load(spar_error *error);

#endif
