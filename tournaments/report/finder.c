#include "tournaments/report/finder.h"

#include <math.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/analysis/scoring.h"
#include "tournaments/util/format.h"

enum { MOST_NAMED = 5 };

/* Looking early and looking in many places each add to the square of z. */
static double joint_z(const spar_results *results) {
    int count = 0;
    for (int v = 0; v < results->tournament->variant_count; v++) {
        const spar_variant *variant = &results->tournament->variants[v];
        count += variant->schedule.agents + variant->schedule.seats + variant->sides.count;
    }
    double alone = spar_results_z(results);
    /* Each can be found only too high, which halves its chance of a false finding. */
    double joint = spar_joint_z((count + 1) / 2);
    return sqrt(alone * alone + joint * joint - SPAR_Z95 * SPAR_Z95);
}

spar_finder spar_finder_begin(const spar_results *results) {
    return (spar_finder){results, results->tournament, joint_z(results), spar_need(json_array())};
}

const spar_variant_tally *spar_finder_tally(const spar_finder *self, const spar_variant *variant) {
    return &self->results->tally.variants[variant->number];
}

double spar_line_mean(const spar_line *line) {
    return line->sums.n > 0 ? line->sums.y / line->sums.n : -1;
}

spar_estimate spar_finder_bounds(const spar_finder *self, const spar_line *line) {
    return line->sums.n > 0 ? spar_line_estimate(line, self->z) : (spar_estimate){0.5, 0, 1};
}

double spar_percent(double share) {
    double percent = round(1000 * share) / 10;
    return share > 0 && share < 1 ? fmin(99.9, fmax(0.1, percent)) : percent;
}

spar_formatted spar_finder_phrase(const spar_finder *self, const spar_line *line) {
    spar_estimate score = spar_line_estimate(line, spar_results_z(self->results));
    spar_formatted phrase;
    snprintf(phrase.text, sizeof phrase.text, line->varies ? "%g%% (%g%% to %g%%)" : "%g%%",
             spar_percent(score.value), spar_percent(score.low), spar_percent(score.high));
    return phrase;
}

void spar_finder_say(spar_finder *self, spar_text *sentence) {
    json_array_append_new(self->findings, json_string(spar_text_string(sentence)));
    spar_text_free(sentence);
}

void spar_finder_say_names(spar_finder *self, const char *start, json_t *names, const char *joint,
                           const char *end) {
    size_t count = json_object_size(names);
    spar_text text = {0};
    void *next = json_object_iter(names);
    for (size_t i = 0; i < count && i < MOST_NAMED;
         i++, next = json_object_iter_next(names, next)) {
        spar_text_add(&text, i == 0 || i + 1 < count ? "%s%s" : " %s %s",
                      i == 0          ? start
                      : i + 1 < count ? ", "
                                      : joint,
                      json_object_iter_key(next));
    }
    if (count > MOST_NAMED) {
        spar_text_add(&text, " %s %zu more", joint, count - MOST_NAMED);
    }
    if (count) {
        spar_text_add(&text, "%s", end);
        spar_finder_say(self, &text);
    }
}

/* Fixed or imported line-ups give a seat its agent's strength. */
bool spar_has_fair_seating(const spar_variant *variant) {
    return spar_variant_is_contest(variant) && variant->schedule.kind != SPAR_LINEUPS &&
           !spar_is_imported(variant);
}

bool spar_has_meetings(const spar_variant *variant) {
    return variant->schedule.agents > 1 && variant->schedule.kind != SPAR_SELF_PLAY;
}
