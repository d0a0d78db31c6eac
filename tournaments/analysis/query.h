/* How every analysis asks something of rows. A measure takes a number from a row, unless a fault
 * has made it void. A spar_series then adds up each seed's numbers into one sample.
 *
 * Comparisons and the report name their measures here, and a claim is an expression of them. A
 * spar_query adds a filter, and takes the measure over a whole run. */
#ifndef SPAR_QUERY_H
#define SPAR_QUERY_H

#include "tournaments/analysis/fault_policy.h"
#include "tournaments/analysis/stream.h"
#include "tournaments/schedule/columns.h"
#include "tournaments/stats/series.h"

typedef enum spar_read_kind {
    SPAR_READ_SCORE,
    SPAR_READ_EDGE,         /* The score, less the mean of all seats in the match. */
    SPAR_READ_AGAINST,      /* By rank, against each seat of the agent `index`, */
    SPAR_READ_AGAINST_SIDE, /* or of that side. */
    SPAR_READ_WON,
    SPAR_READ_TICKS,
    SPAR_READ_COLUMN, /* The fixed one at `index`, which holds numbers. */
    SPAR_READ_METRIC, /* The one at `index`. Past the metrics come the counts of the tags. */
    SPAR_READ_USED,   /* Whether it used the tag `index` at all, where that was on offer. */
    SPAR_READ_ENDED,  /* Whether the match had the ending `index`. */
    /* The rates of faults, which come last. */
    SPAR_READ_FAULT,
    SPAR_READ_GAME_FAULT,
    SPAR_READ_SKIPPED
} spar_read_kind;

typedef struct spar_row_measure {
    spar_read_kind kind;
    int index;
} spar_row_measure;

/* Whether a value of this validity counts in the seat's row. */
static inline bool spar_match_shows(const spar_read_match *match, int seat,
                                    spar_validity validity) {
    switch (validity) {
    case SPAR_VALID_SCORED:
        return spar_seat_has_result(match->record, seat);
    case SPAR_VALID_FINISHED:
        return match->record->ending >= 0;
    case SPAR_VALID_SOUND:
        return match->is_sound;
    default:
        return true;
    }
}

/* Whatever a fault did to it. NaN if the row has none. */
double spar_measure_read(spar_row_measure measure, const spar_read_match *match, int seat);
/* The same, but also NaN if a fault took it away. */
double spar_measure_value(spar_row_measure measure, const spar_read_match *match, int seat);

/* Adds the row's value, if it has one. `ranked` keeps it for quantiles. */
void spar_measure_add(spar_row_measure measure, const spar_read_match *match, int seat,
                      spar_series *series, bool ranked);

/* Whether it lies from 0 to 1. */
bool spar_measure_is_share(spar_row_measure measure);

static inline bool spar_measure_is_fault_rate(spar_row_measure measure) {
    return measure.kind >= SPAR_READ_FAULT;
}

/* A mean over seeds, kept as sums so that its interval can be drawn at any strictness later. */
typedef struct spar_figure {
    spar_series series;
    double low; /* What a value can be. Equal ends stand for no known bounds. */
    double high;
} spar_figure;

static inline spar_figure spar_figure_within(double low, double high) {
    return (spar_figure){.low = low, .high = high};
}

static inline void spar_figure_add(spar_figure *figure, double value, bool varies) {
    spar_series_add(&figure->series, value, varies, false);
}

/* Call after each seed's values. Without a series' batches, a figure can be copied and dropped. */
static inline void spar_figure_close_seed(spar_figure *figure) {
    spar_series_close_seed(&figure->series, SPAR_NO_BATCH);
}

static inline bool spar_figure_exists(const spar_figure *figure) {
    return figure->series.sums.n > 0;
}

/* With no values the mean is NAN and the interval has no ends. */
double spar_figure_mean(const spar_figure *figure);
spar_estimate spar_figure_estimate(const spar_figure *figure, double z);
/* With a 95% interval, and rounded for a table. */
spar_estimate spar_figure_summary(const spar_figure *figure);

/* A tournament with its matches kept in memory, so that any question can be put to them. */
typedef struct spar_trial {
    char name[32]; /* Of its folder, or "" if it has none. */
    spar_tournament tournament;
    spar_stream stream;
    spar_read_match *matches;       /* The stream's, in order. */
    int64_t seeds;                  /* Whole ones. */
    double seconds;                 /* That it took, if it has no folder. */
    spar_fault_policy fault_policy; /* Only its counts and firsts. */
    struct spar_trial *next;
} spar_trial;

static inline const spar_read_match *spar_trial_seed(const spar_trial *trial, int64_t seed) {
    return trial->matches + seed * trial->tournament.per_seed;
}

/* Picks rows of one variant, and a number from each. Faults take their whole group away. */
typedef struct spar_query {
    const spar_trial *trial;
    spar_read_kind reading;
    int index;
    int variant;
    /* Each is a position plus one, or 0 for any. */
    int only_agent;
    int only_seat;
    int only_side;
    int only_offered; /* A tag. */
} spar_query;

spar_figure spar_query_mean(spar_query query);
/* Pools it with the same query's figure from a trial on other seeds. */
void spar_query_add(spar_query query, spar_figure *figure);

/* The first mean less the second, seed by seed. Both trials begin at the same seed. */
spar_figure spar_query_difference(spar_query first, spar_query second);

/* The earliest match with the highest value, or with a negative `direction` the lowest. -1 if there
 * is none. */
int64_t spar_query_example(spar_query query, int direction);

#endif
