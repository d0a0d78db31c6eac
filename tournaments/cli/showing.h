/* One match, played in a watched child process and then shown: what `play` and `replay` share. */
#ifndef SPAR_SHOWING_H
#define SPAR_SHOWING_H

#include "tournaments/report/film.h"
#include "tournaments/results/recording.h"
#include "tournaments/runner/lane.h"
#include "tournaments/system/system.h"

typedef struct spar_showing {
    const spar_rules *rules;
    const spar_agent *agents[SPAR_MAX_SEATS];
    uint64_t seed;
    int32_t tick_limit;
    double move_timeout;
    bool is_traced;
    const char *page;          /* Where spar_showing_write_page is to put the viewer, or NULL. */
    bool is_json;              /* Then all but the result goes to standard error. */
    spar_recording *recording; /* If the agents are its stand-ins. */

    /* Afterwards. */
    spar_lanes lanes;
    spar_lane *lane;
    struct spar_shown {
        size_t action_count;
        size_t notes_size;
        int64_t events[]; /* How often each fired. The actions follow, and then their notes. */
    } * shown;
} spar_showing;

void spar_showing_play(spar_showing *showing);
void spar_showing_free(spar_showing *showing);

/* What was played, with the agents' reasons. */
spar_footage spar_showing_footage(const spar_showing *showing);
bool spar_showing_record(const spar_showing *showing, const char *path, spar_error *error);
/* Does nothing if no page is wanted. Returns SPAR_EXIT_FAILED, and says why on standard error, if
 * the game cannot be drawn. */
spar_exit spar_showing_write_page(const spar_showing *showing, spar_error *error);
json_t *spar_showing_json(const spar_showing *showing);
void spar_showing_print(const spar_showing *showing);

#endif
