/* The fixed columns of matches.csv. The header, the writer, the reader, claims, assertions and
 * queries all come from this one table. */
#ifndef SPAR_COLUMNS_H
#define SPAR_COLUMNS_H

#include <assert.h>

#include "tournaments/schedule/tournament.h"

/* Each line is a column, in the file's order. It gives:
 *
 * - its constant and its name;
 * - its spar_cell_type, which says how it is spelled, and what an expression makes of it;
 * - whether it is one for the MATCH or one for each SEAT;
 * - its spar_validity, which says what a fault does to it;
 * - the first format of a results folder that has it. An older folder reads as an empty cell;
 * - its value, from `fixture`, `record`, `seat` and `own`, the seat's record. A DERIVED value is
 *   worked out again when a row is read back, and a STORED one is a field that reading sets.
 *
 * A new column goes last, under a new SPAR_RESULTS_FORMAT. */
// clang-format off
#define SPAR_COLUMNS(DERIVED, STORED)                                                              \
    DERIVED(MATCH_ID,      "match_id",      COUNT,       MATCH, ALWAYS, 1, fixture->id)            \
    DERIVED(VARIANT,       "variant",       VARIANT,     MATCH, ALWAYS, 1, fixture->variant->number) \
    DERIVED(POOL,          "pool",          POOL,        MATCH, ALWAYS, 1, fixture->scenario->pool) \
    DERIVED(SEED,          "seed",          COUNT,       MATCH, ALWAYS, 1, fixture->seed)          \
    DERIVED(SEAT,          "seat",          COUNT,       SEAT,  ALWAYS, 1, spar_seat_shown(fixture, seat)) \
    DERIVED(AGENT,         "agent",         AGENT,       SEAT,  ALWAYS, 1, spar_agent_at(fixture, seat)) \
    DERIVED(OPPONENT,      "opponent",      OPPONENTS,   SEAT,  ALWAYS, 1, seat)                   \
    DERIVED(SIDE,          "side",          SIDE,        SEAT,  ALWAYS, 1, spar_side_at(fixture, seat)) \
    DERIVED(OPPONENT_SIDE, "opponent_side", OTHER_SIDES, SEAT,  ALWAYS, 1, seat)                   \
    STORED(OUTCOME,        "outcome",       OUTCOME,     SEAT,  SCORED, 1, own->result.outcome)    \
    STORED(SCORE,          "score",         SCORE,       SEAT,  SCORED, 1, own->result.score)      \
    STORED(RANK,           "rank",          RANK,        SEAT,  SCORED, 1, own->result.rank)       \
    STORED(STATUS,         "status",        STATUS,      SEAT,  ALWAYS, 1, own->status)            \
    STORED(END,            "end",           ENDING,      MATCH, ALWAYS, 1, record->ending)         \
    STORED(TICKS,          "ticks",         COUNT,       MATCH, SOUND,  1, record->ticks)          \
    STORED(DECISIONS,      "decisions",     COUNT,       SEAT,  SOUND,  1, own->decisions)         \
    STORED(STATE_HASH,     "state_hash",    HASH,        MATCH, SOUND,  1, record->state_hash)     \
    STORED(USED_RANDOM,    "used_random",   TRUTH,       MATCH, SOUND,  1, record->used_random)
// clang-format on

/* Every value is held as a whole number, its code. */
typedef enum spar_cell_type {
    SPAR_CELL_COUNT, /* Empty for SPAR_NO_COUNT. */
    SPAR_CELL_RANK,  /* Empty for 0. */
    SPAR_CELL_SCORE, /* In parts of SPAR_ONE. Empty after a fault. */
    SPAR_CELL_TRUTH, /* Empty in an import, */
    SPAR_CELL_HASH,  /* as is this. No expression can use it. */
    /* The rest are text, and the code is a position among their names, */
    SPAR_CELL_VARIANT,
    SPAR_CELL_POOL,
    SPAR_CELL_AGENT,
    SPAR_CELL_SIDE,
    SPAR_CELL_OUTCOME,
    SPAR_CELL_STATUS,
    SPAR_CELL_ENDING,
    /* or the one seat that is not named. */
    SPAR_CELL_OPPONENTS,
    SPAR_CELL_OTHER_SIDES
} spar_cell_type;

/* The rows in which a value counts, from all of them to the fewest. */
typedef enum spar_validity {
    SPAR_VALID_ALWAYS,
    SPAR_VALID_SCORED,   /* The standings count the seat's result. */
    SPAR_VALID_FINISHED, /* The match came to one of the game's own endings. */
    SPAR_VALID_SOUND     /* So did its other rotations. */
} spar_validity;

/* In the order of spar_status. */
#define SPAR_ROW_STATUSES "ok|crash|timeout|illegal|opponent_fault|game_fault|skipped"

enum { SPAR_ONE_PER_SEAT, SPAR_ONE_PER_MATCH };

#define SPAR_COLUMN_CONSTANT(id, ...) SPAR_COLUMN_##id,
typedef enum spar_column {
    SPAR_COLUMNS(SPAR_COLUMN_CONSTANT, SPAR_COLUMN_CONSTANT) SPAR_FIXED_COLUMNS
} spar_column;

/* It is in a header so that a look-up of a constant column costs nothing. */
#define SPAR_COLUMN_INFO(is_stored, id, name, type, per, valid, format, value)                     \
    {name, SPAR_CELL_##type, SPAR_VALID_##valid, format, SPAR_ONE_PER_##per, is_stored},
#define SPAR_DERIVED_INFO(...) SPAR_COLUMN_INFO(false, __VA_ARGS__)
#define SPAR_STORED_INFO(...) SPAR_COLUMN_INFO(true, __VA_ARGS__)
static const struct spar_column_info {
    const char *name;
    spar_cell_type type;
    spar_validity validity;
    int format;
    bool is_per_match;
    bool is_stored;
} spar_columns[] = {SPAR_COLUMNS(SPAR_DERIVED_INFO, SPAR_STORED_INFO)};

/* For a function that takes a column. Where that is a constant, only its own case is compiled. */
#define SPAR_PER_COLUMN static inline __attribute__((always_inline))

/* One seat of a match. */
typedef struct spar_row {
    const spar_fixture *fixture;
    const spar_record *record;
    spar_seat_record *own;
    int seat;
} spar_row;

static inline spar_row spar_row_of(const spar_fixture *fixture, const spar_record *record,
                                   int seat) {
    return (spar_row){fixture, record, spar_record_seat(record, seat), seat};
}

static inline int spar_seat_shown(const spar_fixture *fixture, int seat) {
    return fixture->is_unseated ? SPAR_NO_COUNT : seat;
}

static inline bool spar_column_is_text(spar_column column) {
    return spar_columns[column].type >= SPAR_CELL_VARIANT;
}

#define SPAR_COLUMN_GET(id, name, type, per, valid, format, value)                                 \
    case SPAR_COLUMN_##id:                                                                         \
        return (int64_t)(value);
SPAR_PER_COLUMN int64_t spar_row_code(const spar_row *row, spar_column column) {
    const spar_fixture *fixture = row->fixture;
    const spar_record *record = row->record;
    const spar_seat_record *own = row->own;
    int seat = row->seat;
    switch (column) {
        SPAR_COLUMNS(SPAR_COLUMN_GET, SPAR_COLUMN_GET) // NOLINT(bugprone-branch-clone)
    default:
        __builtin_unreachable();
    }
}

/* Does nothing for a derived column. */
#define SPAR_COLUMN_SKIP(...)
#define SPAR_COLUMN_SET(id, name, type, per, valid, format, field)                                 \
    case SPAR_COLUMN_##id:                                                                         \
        (field) = (__typeof__(field))code;                                                         \
        break;
SPAR_PER_COLUMN void spar_record_set(spar_record *record, spar_seat_record *own, spar_column column,
                                     int64_t code) {
    switch (column) {
        SPAR_COLUMNS(SPAR_COLUMN_SKIP, SPAR_COLUMN_SET)
    default:
        break;
    }
}

/* NaN if the row has none. A forfeit has the score that the standings count. */
SPAR_PER_COLUMN double spar_row_number(const spar_row *row, spar_column column) {
    assert(!spar_column_is_text(column));
    int64_t code = spar_row_code(row, column);
    switch (spar_columns[column].type) {
    case SPAR_CELL_SCORE:
        return (double)code / SPAR_ONE;
    case SPAR_CELL_RANK:
        return code ? (double)code : NAN;
    default:
        return spar_count_value(code);
    }
}

/* One past a variant's last code of a type whose names are its own. */
static inline int spar_code_count(const spar_variant *variant, spar_cell_type type) {
    switch (type) {
    case SPAR_CELL_POOL:
        return variant->pool.count ? variant->pool.count : 1;
    case SPAR_CELL_SIDE:
        return variant->sides.count ? variant->sides.count : 1;
    case SPAR_CELL_AGENT:
        return variant->schedule.agents;
    case SPAR_CELL_ENDING:
        return spar_rules_count(variant->rules, SPAR_ENDINGS);
    default:
        return 1;
    }
}

/* The text of a code, for the types that have a list of names. */
SPAR_PER_COLUMN const char *spar_code_name(const spar_variant *variant, spar_cell_type type,
                                           int code) {
    switch (type) {
    case SPAR_CELL_VARIANT:
        return variant->name;
    case SPAR_CELL_POOL:
        return spar_label_at(&variant->pool, code);
    case SPAR_CELL_AGENT:
        assert(code < variant->schedule.agents && variant->entrants);
        return variant->entrants[code].name;
    case SPAR_CELL_SIDE:
        return spar_label_at(&variant->sides, code);
    case SPAR_CELL_OUTCOME:
        return spar_outcome_name(code);
    case SPAR_CELL_STATUS:
        return spar_status_name((spar_status)code);
    default:
        assert(type == SPAR_CELL_ENDING);
        return spar_ending_name(variant->rules, code);
    }
}

/* `room` may be used to hold it. */
SPAR_PER_COLUMN const char *spar_row_text(const spar_row *row, spar_column column,
                                          spar_text *room) {
    int code = (int)spar_row_code(row, column);
    switch (spar_columns[column].type) {
    case SPAR_CELL_OPPONENTS:
        return spar_fixture_opponents(row->fixture, code, room);
    case SPAR_CELL_OTHER_SIDES:
        return spar_fixture_opponent_sides(row->fixture, code, room);
    case SPAR_CELL_ENDING:
        return spar_record_ending(row->fixture->variant->rules, row->record);
    default:
        return spar_code_name(row->fixture->variant, spar_columns[column].type, code);
    }
}

#endif
