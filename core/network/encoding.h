/* What a network sees of a game, and what it chooses among. */
#ifndef SPAR_CORE_NETWORK_ENCODING_H
#define SPAR_CORE_NETWORK_ENCODING_H

#include "spar/game.h"

typedef enum spar_inputs { SPAR_SEES_OBSERVATION, SPAR_SEES_FEATURES, SPAR_SEES_BOTH } spar_inputs;

static inline const char *spar_inputs_name(spar_inputs sees) {
    return (const char *const[]){"observation", "features", "observation+features"}[sees];
}

typedef struct spar_encoding {
    spar_inputs sees;
    bool has_plans;
    int observed; /* The inputs that are the observation. */
    int features; /* These follow, and then the ticks and a 1 for the seat. */
    int inputs;
    int moves;
    /* A hash of the names and the order of all these. Parameters that keep it do not matter. */
    uint64_t signature;
} spar_encoding;

/* The length of the observation, which is 0 for an engine, or -1 if memory ran out. `parts` is as
 * for spar_view_observe. */
int spar_observation_size(const spar_rules *rules, spar_text *parts);

/* `inputs` is a name of spar_inputs, and `moves` is "actions" or "plans". */
bool spar_encoding_init(spar_encoding *encoding, const spar_rules *rules, const char *inputs,
                        const char *moves, spar_error *error);

/* A seat's inputs. `room` holds a value for each feature. */
void spar_encoding_read(const spar_encoding *encoding, const spar_rules *rules,
                        const spar_state *view, int seat, int64_t *room, float *inputs);

#endif
