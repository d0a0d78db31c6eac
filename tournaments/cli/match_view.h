/* One match, played in a watched child process and then shown: what `play` and `replay` share. */
#ifndef SPAR_MATCH_VIEW_H
#define SPAR_MATCH_VIEW_H

#include "tournaments/replay/replay.h"
#include "tournaments/results/recording.h"
#include "tournaments/runner/worker_slot.h"
#include "tournaments/util/system.h"

typedef struct spar_match_view {
    const spar_rules *rules;
    const spar_agent *agents[SPAR_MAX_SEATS];
    uint64_t seed;
    int32_t tick_limit;
    double move_timeout;
    bool is_traced;
    const char *page;          /* Where spar_match_view_write_page is to put the viewer, or NULL. */
    bool is_json;              /* Then all but the result goes to standard error. */
    spar_recording *recording; /* If the agents are its stand-ins. */

    /* Afterwards. */
    spar_worker_slots slots;
    spar_worker_slot *slot;
    struct spar_shown {
        size_t action_count;
        size_t notes_size;
        int64_t events[]; /* How often each fired. The actions follow, and then their notes. */
    } * shown;
} spar_match_view;

void spar_match_view_play(spar_match_view *view);
void spar_match_view_free(spar_match_view *view);

/* What was played, with the agents' reasons. */
spar_match_log spar_match_view_log(const spar_match_view *view);
bool spar_match_view_record(const spar_match_view *view, const char *path, spar_error *error);
/* Does nothing if no page is wanted. Returns SPAR_EXIT_FAILED, and says why on standard error, if
 * the game cannot be drawn. */
spar_exit spar_match_view_write_page(const spar_match_view *view, spar_error *error);
json_t *spar_match_view_json(const spar_match_view *view);
void spar_match_view_print(const spar_match_view *view);

#endif
