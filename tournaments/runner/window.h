/* Finished matches on their way from the threads that play them, in any order, to the supervisor
 * that writes them in order. It is shared memory, so it survives the death of a worker. */
#ifndef SPAR_WINDOW_H
#define SPAR_WINDOW_H

#include "core/match.h"
#include "tournaments/schedule/tournament.h"

typedef struct spar_window {
    _Alignas(128) _Atomic int64_t next;    /* The first match that no thread has taken. */
    _Alignas(128) _Atomic int64_t written; /* Only matches below this plus `slots` may start. */
    _Atomic int64_t fed;       /* Nor may any from here on, since it may yet come from redo.csv. */
    _Atomic int64_t skip_from; /* Matches from here on are skipped, unless they come from there. */
    _Atomic bool is_retiring;  /* The threads are to stop, and others to go back over `written`. */
    _Atomic int64_t limit;     /* The first match not to play. */
    int64_t slots;             /* A power of two. */
    size_t record_size;
    int64_t followed;     /* The first matches have slots of their own, with room for a course. */
    size_t followed_size; /* Of such a record. */
    size_t size;
    _Atomic bool *withdrawn; /* For each entrant. */
    _Atomic bool *absent;    /* For each identity: its outage has lasted too long, */
    _Atomic bool *isolated;  /* or its matches need processes of their own. */

    /* A window that borrows its matches from another machine's counts them in the order that they
     * came, here and in every `id` below but that of spar_window_record_size. */
    int64_t *borrowed; /* For each slot, the match's real number. NULL in any other window. */
    _Alignas(128) char memory[];
} spar_window;

/* It is larger for more `machines`, which may be 0 for one. */
spar_window *spar_window_new(const spar_tournament *tournament, int64_t first, int64_t limit,
                             int machines);
spar_window *spar_window_new_borrower(const spar_tournament *tournament);
void spar_window_free(spar_window *window);

void spar_window_put(spar_window *window, int64_t id, const spar_record *record);

/* The match's record if it is finished, and otherwise NULL. */
spar_record *spar_window_get(const spar_window *window, int64_t id);

size_t spar_window_record_size(const spar_window *window, int64_t id);

/* The first match that may not start yet. */
static inline int64_t spar_window_end(const spar_window *window) {
    int64_t end = window->written + window->slots;
    int64_t fed = window->fed;
    return end < fed ? end : fed;
}

/* Whether one of the match's agents is withdrawn or absent, or its time is past. */
bool spar_window_skips(const spar_window *window, int64_t id, const spar_fixture *fixture);

bool spar_window_isolates(const spar_window *window, const spar_fixture *fixture);

/* Marks a match as another machine's to play, unless it is finished. */
void spar_window_lend(spar_window *window, int64_t id);
void spar_window_reclaim(spar_window *window, int64_t id);
bool spar_window_is_lent(const spar_window *window, int64_t id);

/* Adds matches, by their real numbers, behind those that it has. They must fit, and come later in
 * the run than those. */
void spar_window_borrow(spar_window *window, int64_t first, int64_t count);

static inline int64_t spar_window_match(const spar_window *window, int64_t id) {
    return window->borrowed ? window->borrowed[id & (window->slots - 1)] : id;
}

static inline void spar_window_fixture(const spar_window *window, const spar_tournament *tournament,
                                       int64_t id, spar_fixture *fixture) {
    spar_tournament_fixture(
        tournament, spar_tournament_match(tournament, spar_window_match(window, id)), fixture);
}

#endif
