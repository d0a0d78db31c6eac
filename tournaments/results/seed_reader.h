/* Reads a stored run a whole seed at a time. */
#ifndef SPAR_SEED_READER_H
#define SPAR_SEED_READER_H

#include "tournaments/analysis/scoring.h"
#include "tournaments/results/scan.h"
#include "tournaments/results/stored.h"

typedef struct spar_read_match {
    spar_fixture fixture;
    spar_record *record;
    bool is_sound;   /* No match of its group of rotations had a fault. */
    int twins_taken; /* For the pairing: how many of the matches like it have a partner. */
} spar_read_match;

static inline bool spar_match_varies(const spar_read_match *match) {
    return spar_record_varies(&match->fixture, match->record);
}

typedef struct spar_seed_reader {
    const spar_stored *stored;
    spar_layout layout;
    spar_cursor cursor;
    spar_read_match *matches;
    int64_t count; /* The matches of the seed last read. */
    uint64_t seed;
    spar_hasher *hasher;
    int64_t bytes;
    bool is_vouched; /* The rows reached the last checkpoint, with its hash. */
    spar_arena arena;
} spar_seed_reader;

/* Close the reader even if this fails. */
bool spar_seed_reader_open(spar_seed_reader *reader, const spar_stored *stored, spar_error *error);

/* False once no whole seed is left. */
bool spar_seed_reader_next(spar_seed_reader *reader);

/* Reads on to the last checkpoint, and fails unless the rows are what it says. */
bool spar_seed_reader_check(spar_seed_reader *reader, spar_error *error);
void spar_seed_reader_close(spar_seed_reader *reader);

#endif
