/* Means and paired differences over the rows of a trial. */
#include <math.h>

#include "tournaments/analysis/scoring.h"
#include "tournaments/studies/audit/trial.h"

static double edge_of(const spar_record *record, int seat) {
    double total = 0;
    for (int other = 0; other < record->seats; other++) {
        total += spar_record_score(record, other);
    }
    return spar_record_score(record, seat) - total / record->seats;
}

/* `holders` gives the agent or the side of each seat. */
static double against(const spar_record *record, int seat, const int *holders, int wanted) {
    double points = 0;
    int count = 0;
    for (int other = 0; other < record->seats; other++) {
        if (other != seat && holders[other] == wanted) {
            points += (double)spar_points_by_rank(record, seat, other) / SPAR_ONE;
            count++;
        }
    }
    return count ? points / count : NAN;
}

/* NAN if the row is not one of the query's. */
static double read_row(const spar_query *query, const spar_read_match *match, int seat) {
    const spar_fixture *fixture = &match->fixture;
    const spar_record *record = match->record;
    const spar_seat_record *own = spar_record_seat(record, seat);
    if (!match->is_sound || (query->only_agent && query->only_agent != fixture->agents[seat] + 1) ||
        (query->only_seat && query->only_seat != seat + 1) ||
        (query->only_side && query->only_side != fixture->scenario->sides[seat] + 1)) {
        return NAN;
    }
    switch (query->reading) {
    case SPAR_READ_SCORE:
        return spar_record_score(record, seat);
    case SPAR_READ_EDGE:
        return edge_of(record, seat);
    case SPAR_READ_SHORTFALL:
        return -edge_of(record, seat);
    case SPAR_READ_AGAINST:
        return against(record, seat, fixture->agents, query->index);
    case SPAR_READ_AGAINST_SIDE:
        return against(record, seat, fixture->scenario->sides, query->index);
    case SPAR_READ_WON:
        return own->result.outcome == SPAR_WIN;
    case SPAR_READ_TICKS:
        return record->ticks;
    case SPAR_READ_METRIC:
        return (double)own->values[query->index];
    case SPAR_READ_USED:
        return own->values[spar_rules_count(fixture->variant->rules, SPAR_METRICS) + query->index] >
               0;
    default:
        return record->ending == query->index;
    }
}

static spar_figure blank(const spar_query *query) {
    double widest = 1 - 1.0 / query->trial->tournament.variants[query->variant].schedule.seats;
    switch (query->reading) {
    case SPAR_READ_EDGE:
    case SPAR_READ_SHORTFALL:
        return spar_figure_within(-widest, widest);
    case SPAR_READ_TICKS:
    case SPAR_READ_METRIC:
        return (spar_figure){0};
    default:
        return spar_figure_within(0, 1);
    }
}

static void add_seed(const spar_query *query, int64_t seed, spar_figure *figure) {
    const spar_variant *variant = &query->trial->tournament.variants[query->variant];
    const spar_read_match *match = spar_trial_seed(query->trial, seed) + variant->first_lineup;
    for (int64_t left = spar_schedule_size(&variant->schedule) * variant->scenario_count; left > 0;
         left--, match++) {
        for (int seat = 0; seat < variant->schedule.seats; seat++) {
            double value = read_row(query, match, seat);
            if (!isnan(value)) {
                spar_figure_add(figure, value, spar_match_varies(match));
            }
        }
    }
    spar_figure_close_seed(figure);
}

spar_figure spar_query_mean(spar_query query) {
    spar_figure figure = query.trial ? blank(&query) : (spar_figure){0};
    for (int64_t seed = 0; query.trial && seed < query.trial->seeds; seed++) {
        add_seed(&query, seed, &figure);
    }
    return figure;
}

/* NAN unless both have rows on this seed. */
static double gap_on(int64_t seed, const spar_query *first, const spar_query *second,
                     bool *varies) {
    spar_figure both[2] = {0};
    add_seed(first, seed, &both[0]);
    add_seed(second, seed, &both[1]);
    *varies = both[0].series.varies || both[1].series.varies;
    return spar_figure_mean(&both[0]) - spar_figure_mean(&both[1]);
}

static int64_t shared_seeds(const spar_query *first, const spar_query *second) {
    if (!first->trial || !second->trial) {
        return 0;
    }
    return first->trial->seeds < second->trial->seeds ? first->trial->seeds : second->trial->seeds;
}

spar_figure spar_query_difference(spar_query first, spar_query second) {
    double width = first.trial ? blank(&first).high - blank(&first).low : 0;
    spar_figure figure = spar_figure_within(-width, width);
    for (int64_t seed = 0; seed < shared_seeds(&first, &second); seed++) {
        bool varies;
        double gap = gap_on(seed, &first, &second, &varies);
        if (!isnan(gap)) {
            spar_figure_add(&figure, gap, varies);
            spar_figure_close_seed(&figure);
        }
    }
    return figure;
}

spar_figure spar_query_contest(spar_query first, spar_query second, int lead) {
    spar_figure figure = spar_figure_within(-0.5, 0.5);
    spar_query leads[] = {first, second};
    leads[0].reading = leads[1].reading = SPAR_READ_METRIC;
    leads[0].index = leads[1].index = lead;
    for (int64_t seed = 0; seed < shared_seeds(&first, &second); seed++) {
        bool varies;
        double gap = gap_on(seed, &first, &second, &varies);
        gap = gap == 0 && lead >= 0 ? gap_on(seed, &leads[0], &leads[1], &varies) : gap;
        if (!isnan(gap)) {
            spar_figure_add(&figure, ((gap > 0) - (gap < 0)) / 2.0, varies);
            spar_figure_close_seed(&figure);
        }
    }
    return figure;
}

int64_t spar_query_example(spar_query query, int direction) {
    const spar_trial *trial = query.trial;
    int64_t example = -1;
    double best = -INFINITY;
    for (int64_t id = 0; trial && id < trial->seeds * trial->tournament.per_seed; id++) {
        const spar_read_match *match = &trial->matches[id];
        for (int seat = 0;
             match->fixture.variant->number == query.variant && seat < match->record->seats;
             seat++) {
            double value = direction * read_row(&query, match, seat);
            if (value > best) {
                best = value;
                example = id;
            }
        }
    }
    return example;
}
