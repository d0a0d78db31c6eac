/* Plays one match into a record. */
#ifndef SPAR_CORE_MATCH_H
#define SPAR_CORE_MATCH_H

#include "core/player/player.h"
#include "core/player/record.h"

typedef struct spar_match {
    const spar_rules *rules;
    spar_player *players[SPAR_MAX_SEATS];
    uint64_t seed;
    spar_state *state;
    spar_record *record;

    /* The rest is optional. */
    spar_events *events;
    int32_t tick_limit; /* Unless 0, it stops at the first decision from that tick on. */
    bool is_timed;
    /* The record keeps up with every step, for a process that may die at any of them. */
    bool is_careful;
    void (*on_action)(struct spar_match *match, spar_action action); /* Before it is applied. */
    /* In place of spar_player_think. With SPAR_NO_ACTION and no forfeit, the match stops. */
    spar_action (*decide)(struct spar_match *match, spar_player *player);
    void *context;

    const char *why; /* Afterwards: the reason for a fault, or "". */
} spar_match;

void spar_match_play(spar_match *match);

/* A listener for a caller that wants only a fault's reason, or frames. */
static inline void spar_event_ignore(void *context, const spar_event *event) {
}

#endif
