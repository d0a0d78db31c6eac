/* The matches of a run in their order: groups of rotations, within seeds. Live runs, stored folders
 * and an audit's trials all pass through it on their way to any analysis.
 *
 * It holds the rule that a fault voids its rotations. A group seats the same agents in every order
 * on one seed, so that the seats' edges cancel. A mean of only some of it would favour a seat. */
#ifndef SPAR_STREAM_H
#define SPAR_STREAM_H

#include "tournaments/analysis/scoring.h"

typedef struct spar_read_match {
    spar_fixture fixture;
    spar_record *record;
    bool is_sound; /* Its group is whole, and no match of it had a fault or was skipped. */
} spar_read_match;

static inline bool spar_match_varies(const spar_read_match *match) {
    return spar_record_varies(&match->fixture, match->record);
}

/* It keeps the matches since it was last cleared: a group for a live run, whose seeds can be too
 * large to hold, a seed for a stored one, and all of them for a trial. */
typedef struct spar_stream {
    spar_read_match *matches;
    int64_t count;
    int64_t capacity;
    int64_t group; /* Where the group that is not yet whole begins. */
    char *records;
    size_t record_size;
} spar_stream;

void spar_stream_init(spar_stream *stream, const spar_tournament *tournament, int64_t capacity);
void spar_stream_free(spar_stream *stream);

static inline void spar_stream_clear(spar_stream *stream) {
    stream->count = stream->group = 0;
}

/* Copies the next match in. Returns whether that made a group whole. */
bool spar_stream_add(spar_stream *stream, const spar_fixture *fixture, const spar_record *record);

/* The same in two steps, with no copy: fill in the fixture and the record, then commit them. */
spar_read_match *spar_stream_reserve(spar_stream *stream);
bool spar_stream_commit(spar_stream *stream);

#endif
