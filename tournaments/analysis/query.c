#include "tournaments/analysis/query.h"

#include "tournaments/analysis/fields.h"

static double edge_of(const spar_record *record, int seat) {
    double total = 0;
    for (int other = 0; other < record->seats; other++) {
        total += spar_record_score(record, other);
    }
    return spar_record_score(record, seat) - total / record->seats;
}

/* `holder` gives the agent or the side of a seat. */
static double against(const spar_row *row, int (*holder)(const spar_fixture *, int), int wanted) {
    double points = 0;
    int count = 0;
    for (int other = 0; other < row->record->seats; other++) {
        if (!spar_are_partners(row->fixture, row->seat, other) &&
            holder(row->fixture, other) == wanted) {
            points += (double)spar_points_by_rank(row->record, row->seat, other) / SPAR_ONE;
            count++;
        }
    }
    return count ? points / count : NAN;
}

static bool is_valid(spar_row_measure measure, const spar_read_match *match, int seat) {
    if (spar_measure_is_fault_rate(measure)) {
        return measure.kind == SPAR_READ_SKIPPED || match->record->ending != SPAR_END_SKIPPED;
    }
    return spar_match_shows(match, seat,
                            measure.kind == SPAR_READ_SCORE ? SPAR_VALID_SCORED : SPAR_VALID_SOUND);
}

double spar_measure_read(spar_row_measure measure, const spar_read_match *match, int seat) {
    const spar_variant *variant = match->fixture.variant;
    spar_row row = spar_row_of(&match->fixture, match->record, seat);
    switch (measure.kind) {
    case SPAR_READ_SCORE:
        return spar_row_number(&row, SPAR_COLUMN_SCORE);
    case SPAR_READ_EDGE:
        return edge_of(row.record, seat);
    case SPAR_READ_AGAINST:
        return against(&row, spar_agent_at, measure.index);
    case SPAR_READ_AGAINST_SIDE:
        return against(&row, spar_side_at, measure.index);
    case SPAR_READ_WON:
        return row.own->result.outcome == SPAR_WIN;
    case SPAR_READ_TICKS:
        return spar_row_number(&row, SPAR_COLUMN_TICKS);
    case SPAR_READ_COLUMN:
        return spar_row_number(&row, measure.index);
    case SPAR_READ_METRIC:
        return spar_seat_value(variant, row.own, measure.index);
    case SPAR_READ_USED: {
        double uses =
            spar_seat_value(variant, row.own, spar_record_tag_place(variant->rules, measure.index));
        return isnan(uses) ? NAN : (double)(uses > 0);
    }
    case SPAR_READ_ENDED:
        return row.record->ending == measure.index;
    case SPAR_READ_FAULT:
        return spar_seat_faulted(row.record, seat);
    case SPAR_READ_GAME_FAULT:
        return row.record->ending == SPAR_GAME_FAULT;
    default:
        return row.record->ending == SPAR_END_SKIPPED;
    }
}

double spar_measure_value(spar_row_measure measure, const spar_read_match *match, int seat) {
    return is_valid(measure, match, seat) ? spar_measure_read(measure, match, seat) : NAN;
}

void spar_measure_add(spar_row_measure measure, const spar_read_match *match, int seat,
                      spar_series *series, bool ranked) {
    double value = spar_measure_value(measure, match, seat);
    if (!isnan(value)) {
        spar_series_add(series, value, spar_match_varies(match), ranked);
    }
}

bool spar_measure_is_share(spar_row_measure measure) {
    return measure.kind != SPAR_READ_EDGE && measure.kind != SPAR_READ_TICKS &&
           measure.kind != SPAR_READ_COLUMN && measure.kind != SPAR_READ_METRIC;
}

double spar_figure_mean(const spar_figure *figure) {
    return spar_figure_exists(figure) ? figure->series.sums.y / figure->series.sums.n : NAN;
}

spar_estimate spar_figure_estimate(const spar_figure *figure, double z) {
    if (!spar_figure_exists(figure)) {
        return (spar_estimate){NAN, -INFINITY, INFINITY};
    }
    return figure->low < figure->high
               ? spar_series_mean_within(&figure->series, figure->low, figure->high, z)
               : spar_series_mean(&figure->series, z);
}

spar_estimate spar_figure_summary(const spar_figure *figure) {
    return spar_estimate_round(spar_figure_estimate(figure, SPAR_Z95), 1e4);
}

static spar_row_measure measure_of(const spar_query *query) {
    return (spar_row_measure){query->reading, query->index};
}

static bool is_picked(int only, int position) {
    return !only || only == position + 1;
}

static bool was_offered(int only, const spar_read_match *match, int seat) {
    return !only ||
           !isnan(spar_measure_value((spar_row_measure){SPAR_READ_USED, only - 1}, match, seat));
}

static bool picks(const spar_query *query, const spar_read_match *match, int seat) {
    return match->is_sound && is_picked(query->only_agent, match->fixture.agents[seat]) &&
           is_picked(query->only_seat, seat) &&
           is_picked(query->only_side, spar_side_at(&match->fixture, seat)) &&
           was_offered(query->only_offered, match, seat);
}

static spar_figure blank(const spar_query *query) {
    if (query->reading == SPAR_READ_EDGE) {
        double widest = 1 - 1.0 / query->trial->tournament.variants[query->variant].schedule.seats;
        return spar_figure_within(-widest, widest);
    }
    return spar_measure_is_share(measure_of(query)) ? spar_figure_within(0, 1) : (spar_figure){0};
}

static void add_seed(const spar_query *query, int64_t seed, spar_figure *figure) {
    const spar_variant *variant = &query->trial->tournament.variants[query->variant];
    const spar_read_match *match = spar_trial_seed(query->trial, seed) + variant->first_lineup;
    for (int64_t left = spar_schedule_size(&variant->schedule) * variant->scenario_count; left > 0;
         left--, match++) {
        for (int seat = 0; seat < variant->schedule.seats; seat++) {
            if (picks(query, match, seat)) {
                spar_measure_add(measure_of(query), match, seat, &figure->series, false);
            }
        }
    }
    spar_figure_close_seed(figure);
}

void spar_query_add(spar_query query, spar_figure *figure) {
    for (int64_t seed = 0; query.trial && seed < query.trial->seeds; seed++) {
        add_seed(&query, seed, figure);
    }
}

spar_figure spar_query_mean(spar_query query) {
    spar_figure figure = query.trial ? blank(&query) : (spar_figure){0};
    spar_query_add(query, &figure);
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

spar_figure spar_query_difference(spar_query first, spar_query second) {
    double width = first.trial ? blank(&first).high - blank(&first).low : 0;
    spar_figure figure = spar_figure_within(-width, width);
    for (int64_t seed = 0;
         first.trial && second.trial && seed < first.trial->seeds && seed < second.trial->seeds;
         seed++) {
        bool varies;
        double gap = gap_on(seed, &first, &second, &varies);
        if (!isnan(gap)) {
            spar_figure_add(&figure, gap, varies);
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
            double value = direction * spar_measure_value(measure_of(&query), match, seat);
            if (picks(&query, match, seat) && value > best) {
                best = value;
                example = id;
            }
        }
    }
    return example;
}
