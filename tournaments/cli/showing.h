/* One match, played in a watched child process and then shown: what `play` and `replay` share. */
#ifndef SPAR_SHOWING_H
#define SPAR_SHOWING_H

#include "tournaments/results/recording.h"
#include "tournaments/runner/lane.h"

typedef struct spar_showing {
    const spar_rules *rules;
    const spar_agent *agents[SPAR_MAX_SEATS];
    uint64_t seed;
    int32_t tick_limit;
    double move_timeout;
    bool is_traced;
    bool is_json;              /* Then all but the result goes to standard error. */
    spar_recording *recording; /* If the agents are its stand-ins. */
    const char *record_to;     /* A file, or NULL. */

    /* Afterwards. */
    spar_lanes lanes;
    spar_lane *lane;
    struct spar_shown {
        bool is_recorded;
        spar_error unrecorded; /* Why not. */
        int64_t events[];      /* How often each fired. */
    } * shown;
} spar_showing;

void spar_showing_play(spar_showing *showing);
void spar_showing_free(spar_showing *showing);

json_t *spar_showing_json(const spar_showing *showing);
void spar_showing_print(const spar_showing *showing);

#endif
