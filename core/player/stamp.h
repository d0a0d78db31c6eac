/* What surrounds a saved state or player: a stamp that says what its layout follows from, and then,
 * after the body, a checksum. */
#ifndef SPAR_CORE_STAMP_H
#define SPAR_CORE_STAMP_H

#include "core/engine/origin.h"
#include "core/player/agent.h"

/* In all of these `agent` is NULL for a state. */

/* Adds the stamp, and returns where it begins, which spar_stamp_seal takes. */
size_t spar_stamp_write(const spar_rules *rules, const spar_agent *agent, spar_text *bytes);
void spar_stamp_seal(spar_text *bytes, size_t start);

typedef struct spar_stamped {
    spar_origin game;
    spar_origin agent;
    /* The parameters and options are the same, apart from any that have been added since. */
    bool has_same_settings;
    /* The actions and plans that there were have kept their numbers. */
    bool has_same_numbers;
    bool is_updated; /* The code of spar, the game or the agent differs. */
    const char *body;
    size_t size;
} spar_stamped;

/* Refuses bytes that are damaged, of a newer format, or of another game or agent. */
bool spar_stamp_read(const spar_rules *rules, const spar_agent *agent, const char *bytes,
                     size_t count, spar_stamped *save, spar_error *error);

#endif
