/* One match, played in a watched child process with all that it takes to show it afterwards: what
 * `play`, `replay` and the replays of a report share. */
#ifndef SPAR_MATCH_VIEW_H
#define SPAR_MATCH_VIEW_H

#include "tournaments/runner/worker_slot.h"
#include "tournaments/schedule/tournament.h"
#include "tournaments/util/system.h"

/* The part of a match that a person at play is shown: one seat's view, from an action on. */
typedef struct spar_excerpt {
    int seat;             /* SPAR_NOBODY for the truth. */
    int64_t first_action; /* With -1 it has the start too. */
} spar_excerpt;

typedef struct spar_match_view {
    const spar_rules *rules;
    const spar_agent *agents[SPAR_MAX_SEATS];
    uint64_t seed;
    int32_t tick_limit;
    double move_timeout;
    bool was_followed;     /* By a timeline, in a match that ended in a game fault. */
    int32_t next_measured; /* The first tick that it has not yet looked at. */
    bool is_traced;
    bool keeps_notes; /* The agents' reasons, which a replay shows. */
    const char *page; /* Where spar_match_view_write_page is to put the viewer, or NULL. */
    bool is_json;     /* Then all but the result goes to standard error. */
    struct spar_recording *recording; /* If the agents are its stand-ins. */
    const spar_excerpt *excerpt;      /* Unless NULL, a replay holds only this, as its truth. */
    /* As a match's, whose `context` is this view. */
    spar_action (*decide)(spar_match *match, spar_player *player);

    bool is_probed;
    /* Shared with the child. */
    spar_worker_slot *slot;    /* Its `why` has the reason for a fault, or "". */
    const spar_record *record; /* The slot's. */
    spar_action *actions;
    struct spar_tape *tape; /* If an engine plays the game. */
    char *notes;            /* The agents' reasons for the first actions, each ended by a NUL. */
    struct spar_shown {
        size_t action_count;
        size_t notes_size;
        int64_t events[]; /* How often each fired. */
    } * shown;
} spar_match_view;

/* Sets the rules, the seed and the agents. */
void spar_match_view_cast(spar_match_view *view, const spar_fixture *fixture);

void spar_match_view_play(spar_match_view *view);
/* The same in two steps, for a caller that starts the child itself: one before that, and one in it
 * whose `context` is the view. */
void spar_match_view_open(spar_match_view *view);
void spar_match_view_play_here(void *context);
void spar_match_view_free(spar_match_view *view);

#endif
