/* A reorder buffer: finished matches on their way from the threads that play them, in any order, to
 * the supervisor that writes them in order. Match n lies in entry n mod `capacity` of a ring. It is
 * shared memory, so it survives the death of a worker.
 *
 * Invariants, which are asserted:
 * - `written` only rises, and passes only finished matches.
 * - A match is put or lent only while written <= n < written + capacity, so no entry is used again
 *   before the supervisor is done with it. */
#ifndef SPAR_REORDER_BUFFER_H
#define SPAR_REORDER_BUFFER_H

#include "core/player/match.h"
#include "tournaments/schedule/tournament.h"

typedef struct spar_reorder_buffer {
    _Alignas(128) _Atomic int64_t next;    /* The first match that no thread has taken. */
    _Alignas(128) _Atomic int64_t written; /* Only matches below this plus `capacity` may start. */
    _Atomic int64_t fed;       /* Nor may any from here on, since it may yet come from redo.csv. */
    _Atomic int64_t skip_from; /* Matches from here on are skipped, unless they come from there. */
    _Atomic bool is_retiring;  /* The threads are to stop, and others to go back over `written`. */
    _Atomic int64_t limit;     /* The first match not to play. */
    int64_t capacity;          /* A power of two. */
    size_t record_size;
    int64_t followed; /* The first matches have entries of their own, with room for a trajectory. */
    size_t followed_size; /* Of such a record. */
    size_t size;
    _Atomic bool *withdrawn; /* For each entrant. */
    _Atomic bool *absent;    /* For each identity: its outage has lasted too long, */
    _Atomic bool *isolated;  /* or its matches need processes of their own. */

    /* For each entry, the match's real number, if the matches are borrowed from another machine.
     * They are then counted in the order that they came, here and in every `id` below but that of
     * spar_reorder_buffer_record_size. */
    int64_t *borrowed;
    _Alignas(128) char memory[];
} spar_reorder_buffer;

/* It is larger for more `machines`, which may be 0 for one. */
spar_reorder_buffer *spar_reorder_buffer_new(const spar_tournament *tournament, int64_t first,
                                             int64_t limit, int machines);
spar_reorder_buffer *spar_reorder_buffer_new_borrower(const spar_tournament *tournament);
void spar_reorder_buffer_free(spar_reorder_buffer *reorder);

void spar_reorder_buffer_put(spar_reorder_buffer *reorder, int64_t id, const spar_record *record);

/* The match's record if it is finished, and otherwise NULL. */
spar_record *spar_reorder_buffer_get(const spar_reorder_buffer *reorder, int64_t id);

/* Frees the entries of the matches before `end`. */
void spar_reorder_buffer_advance(spar_reorder_buffer *reorder, int64_t end);

size_t spar_reorder_buffer_record_size(const spar_reorder_buffer *reorder, int64_t id);

/* The first match that may not start yet. */
static inline int64_t spar_reorder_buffer_end(const spar_reorder_buffer *reorder) {
    int64_t end = reorder->written + reorder->capacity;
    int64_t fed = reorder->fed;
    return end < fed ? end : fed;
}

/* Whether one of the match's agents is withdrawn or absent, or its time is past. */
bool spar_reorder_buffer_skips(const spar_reorder_buffer *reorder, int64_t id,
                               const spar_fixture *fixture);

bool spar_reorder_buffer_isolates(const spar_reorder_buffer *reorder, const spar_fixture *fixture);

/* Marks a match as another machine's to play. It must not be finished. */
void spar_reorder_buffer_lend(spar_reorder_buffer *reorder, int64_t id);
void spar_reorder_buffer_reclaim(spar_reorder_buffer *reorder, int64_t id);
bool spar_reorder_buffer_is_lent(const spar_reorder_buffer *reorder, int64_t id);

/* Adds matches, by their real numbers, behind those that it has. They must fit, and come later in
 * the run than those. */
void spar_reorder_buffer_borrow(spar_reorder_buffer *reorder, int64_t first, int64_t count);

static inline int64_t spar_reorder_buffer_match(const spar_reorder_buffer *reorder, int64_t id) {
    return reorder->borrowed ? reorder->borrowed[id & (reorder->capacity - 1)] : id;
}

static inline void spar_reorder_buffer_fixture(const spar_reorder_buffer *reorder,
                                               const spar_tournament *tournament, int64_t id,
                                               spar_fixture *fixture) {
    spar_tournament_fixture(
        tournament, spar_tournament_match(tournament, spar_reorder_buffer_match(reorder, id)),
        fixture);
}

#endif
