/* The outcome of one match, as a flat record. */
#ifndef SPAR_CORE_RECORD_H
#define SPAR_CORE_RECORD_H

#include <math.h>

#include "core/engine/rules.h"
#include "core/util/json.h"

/* Endings that are not the game's own. They follow on from SPAR_GAME_FAULT. */
enum { SPAR_END_FORFEIT = -2, SPAR_END_SKIPPED = -3, SPAR_END_STOPPED = -4 };

/* In place of a metric or a tag that the match did not have or offer. No game would come up with
 * it, as one might with the least of all integers. */
#define SPAR_NO_VALUE (INT64_MIN + 0x5ba2)

/* An engine's metric may be a real number. It is then held as the bits of a double, which as an
 * integer lie beyond any whole metric that an engine may have. */
int64_t spar_value_from_real(double real);

static inline bool spar_value_is_real(const spar_rules *rules, int64_t value) {
    return spar_rules_are_external(rules) && value != SPAR_NO_VALUE &&
           (value > SPAR_MAX_EXACT || value < -SPAR_MAX_EXACT);
}

/* Any value of a record as a number, which is NaN for SPAR_NO_VALUE. */
static inline double spar_value_number(const spar_rules *rules, int64_t value) {
    if (spar_value_is_real(rules, value)) {
        double real;
        memcpy(&real, &value, sizeof real);
        return real == 0 ? 0 : real;
    }
    return value == SPAR_NO_VALUE ? NAN : (double)value;
}

/* An engine need not declare its endings, so its records have room for a name after the seats. */
enum { SPAR_END_NAME_BYTES = 64 };

typedef struct spar_seat_record {
    spar_result result; /* All zero if the match has no outcome. */
    int32_t status;
    int64_t decisions;
    int64_t think_ns; /* If the match was timed. */
    int64_t values[]; /* The metrics, then how often each tag was used. */
} spar_seat_record;

/* The seats' records follow it in memory. It holds no pointer, so it can cross processes. */
typedef struct spar_record {
    uint64_t state_hash;
    int32_t ticks;
    int16_t ending;
    bool used_random; /* Something drew a random number, or an agent is unrepeatable. */
    bool is_timed;
    uint32_t seat_size;
    int16_t seats;
    bool is_cooperative;
    bool did_not_start; /* The forfeit is that of a program which could not be started. */
} spar_record;

/* Gives the records of `rules` the metrics and tags of `fuller`, which has all of its own in the
 * same order, and may have rows that it lacks. So one table holds the matches of both. */
bool spar_record_like(spar_rules *rules, const spar_rules *fuller, spar_error *error);

/* The rules whose metrics and tags a record has. */
static inline const spar_rules *spar_record_rules(const spar_rules *rules) {
    const spar_rules *recorded = spar_rules_inner(rules)->recorded;
    return recorded ? recorded : rules;
}

/* Where a seat's values keep the uses of a tag. */
static inline int spar_record_tag_place(const spar_rules *rules, int tag) {
    const int *places = spar_rules_inner(rules)->record_places;
    int own = spar_rules_length(rules, SPAR_METRICS) + tag;
    return places ? places[own] : own;
}

/* Writes a seat's metrics, as a record has them, over zeros. */
void spar_record_metrics(const spar_rules *rules, const spar_state *state, int seat,
                         int64_t *values);

/* Once a match is over, takes the value from each tag that was not on offer. */
void spar_record_offers(const spar_rules *rules, const spar_state *state, int seat,
                        int64_t *values);

size_t spar_record_size(const spar_rules *rules);
void spar_record_clear(spar_record *record, const spar_rules *rules);

static inline spar_seat_record *spar_record_seat(const spar_record *record, int seat) {
    return (spar_seat_record *)((char *)(record + 1) + (size_t)seat * record->seat_size);
}

/* How many `values` each seat has. */
static inline int spar_record_values(const spar_record *record) {
    return (int)((record->seat_size - sizeof(spar_seat_record)) / sizeof(int64_t));
}

/* Marks the match as lost by a fault of `seat`, or of the game if that is SPAR_NOBODY. */
void spar_record_fault(spar_record *record, int seat, spar_status status);

/* The seat that forfeited the match, or SPAR_NOBODY. */
int spar_record_culprit(const spar_record *record);

/* Marks the match as not played. */
void spar_record_skip(spar_record *record, const spar_rules *rules);

const char *spar_ending_name(const spar_rules *rules, int ending);

/* Only in a record of an engine's match. */
static inline char *spar_record_end_name(const spar_record *record) {
    return (char *)spar_record_seat(record, record->seats);
}

static inline void spar_record_copy(const spar_rules *rules, spar_record *to,
                                    const spar_record *from) {
    size_t name = spar_rules_are_external(rules) ? SPAR_END_NAME_BYTES : 0;
    memcpy(to, from, sizeof *from + (size_t)from->seats * from->seat_size + name);
}

/* The name of how the match ended. */
static inline const char *spar_record_ending(const spar_rules *rules, const spar_record *record) {
    return spar_rules_are_external(rules) && record->ending >= 0
               ? spar_record_end_name(record)
               : spar_ending_name(rules, record->ending);
}

/* "win", "draw", "loss", or "-" for none. */
const char *spar_outcome_name(int outcome);

bool spar_result_is_valid(const spar_rules *rules, const spar_result *result);

#endif
