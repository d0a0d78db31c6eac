/* The search for a run's findings. It looks at every agent, seat and side, so it tests with
 * intervals that all hold at once (a Bonferroni correction), and quotes those of the charts. */
#include "tournaments/report/run_page.h"

#include "core/util/text.h"
#include "tournaments/analysis/scoring.h"
#include "tournaments/results/tables.h"
#include "tournaments/util/format.h"

enum { FEWEST_SEEDS = 10, MOST_NAMED = 5, STALL_PERCENT = 10 };

typedef struct finder {
    const spar_results *results;
    const spar_variant *variants;
    int variant_count;
    double z;
    spar_finding_list found;
} finder;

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

static const spar_variant_tally *tally_of(const finder *self, const spar_variant *variant) {
    return &self->results->tally.variants[variant->number];
}

/* -1 for a line with no matches. */
static double mean(const spar_line *line) {
    return line->sums.n > 0 ? line->sums.y / line->sums.n : -1;
}

/* A line with no matches could be anything. */
static spar_estimate bounds(const finder *self, const spar_line *line) {
    return line->sums.n > 0 ? spar_line_estimate(line, self->z) : (spar_estimate){0.5, 0, 1};
}

/* Only all or none is 100 or 0. */
static double percent(double share) {
    double rounded = round(1000 * share) / 10;
    return share > 0 && share < 1 ? fmin(99.9, fmax(0.1, rounded)) : rounded;
}

static spar_formatted format_score(spar_estimate score) {
    return spar_format(score.low < score.high ? "%g%% (%g%% to %g%%)" : "%g%%",
                       percent(score.value), percent(score.low), percent(score.high));
}

static spar_formatted in_variant(const finder *self, const spar_variant *variant) {
    return self->variant_count > 1 ? spar_format(" in %s", variant->name) : (spar_formatted){""};
}

/* "a, b and c". */
static const char *join_names(finder *self, const char **names, const char *conjunction) {
    spar_arena *arena = &self->found.strings;
    int count = (int)arrlen(names);
    const char *joined = names[0];
    for (int i = 1; i < count && i < MOST_NAMED; i++) {
        joined = i + 1 < count ? spar_take_format(arena, "%s, %s", joined, names[i])
                               : spar_take_format(arena, "%s %s %s", joined, conjunction, names[i]);
    }
    if (count > MOST_NAMED) {
        joined = spar_take_format(arena, "%s %s %d more", joined, conjunction, count - MOST_NAMED);
    }
    return joined;
}

/* Fixed or imported line-ups give a seat its agent's strength. */
static bool has_fair_seating(const spar_variant *variant) {
    return spar_variant_is_contest(variant) && variant->schedule.kind != SPAR_LINEUPS &&
           !spar_is_imported(variant);
}

static bool has_meetings(const spar_variant *variant) {
    return variant->schedule.agents > 1 && variant->schedule.kind != SPAR_SELF_PLAY;
}

/* Agents. */

static int best_agent(const finder *self, const spar_variant *variant) {
    const spar_line *lines = tally_of(self, variant)->agents;
    int best = 0;
    for (int i = 1; i < variant->schedule.agents; i++) {
        if (mean(&lines[i]) > mean(&lines[best])) {
            best = i;
        }
    }
    return best;
}

/* In a contest it must have beaten the other when they met. */
static bool is_ahead(const finder *self, const spar_variant *variant, int agent, int other) {
    const spar_variant_tally *tally = tally_of(self, variant);
    if (spar_variant_is_contest(variant)) {
        return bounds(self, spar_grid_at(&tally->pairs, agent, other)).low > 0.5;
    }
    return bounds(self, &tally->agents[agent]).low > bounds(self, &tally->agents[other]).high;
}

/* The best of those that the agent is not clearly ahead of, or -1. */
static int best_peer(const finder *self, const spar_variant *variant, int agent) {
    const spar_line *lines = tally_of(self, variant)->agents;
    int peer = -1;
    for (int i = 0; i < variant->schedule.agents; i++) {
        if (i != agent && (peer < 0 || mean(&lines[i]) > mean(&lines[peer])) &&
            !is_ahead(self, variant, agent, i)) {
            peer = i;
        }
    }
    return peer;
}

static void find_cycle(finder *self) {
    for (int v = 0; v < self->variant_count; v++) {
        SPAR_AUTO_VECTOR spar_cycle_row *cycles =
            spar_table_cycles(self->results, &self->variants[v]);
        if (cycles) {
            spar_auto_text words = {0};
            spar_cycle_describe(cycles, 1, &words);
            spar_finding_add(
                &self->found, "cycle", cycles[0].agent,
                "There is a cycle%s: %s. So scores and Elo depend on who else is in the field.",
                in_variant(self, &self->variants[v]).text, spar_text_string(&words));
            return;
        }
    }
}

/* In a contest the two may lie far apart in the standings, since only their meetings count. */
static spar_formatted describe_doubt(const finder *self, const spar_variant *variant, int best,
                                     int peer) {
    const char *name = variant->entrants[peer].name;
    if (!spar_variant_is_contest(variant)) {
        return spar_format(", the most, but is not clearly ahead of %s", name);
    }
    const spar_line *met = spar_grid_at(&tally_of(self, variant)->pairs, best, peer);
    if (met->sums.n == 0) {
        return spar_format(", the most, but never met %s head to head", name);
    }
    spar_estimate score = spar_line_estimate(met, spar_results_z(self->results));
    return spar_format(
        ", the most, but head to head it is not clearly ahead of %s, against which it scores %s%s",
        name, format_score(score).text,
        score.low > 0.5 ? ": among so many comparisons, that could be luck" : "");
}

static void find_leader(finder *self, const spar_variant *variant) {
    int best = best_agent(self, variant);
    int peer = best_peer(self, variant, best);
    const spar_line *line = &tally_of(self, variant)->agents[best];
    const char *name = variant->entrants[best].name;
    bool is_contest = spar_variant_is_contest(variant);
    if (line->sums.n == 0 || (is_contest && !has_meetings(variant))) {
        return;
    }
    spar_formatted rest = {""};
    if (peer >= 0) {
        rest = describe_doubt(self, variant, best, peer);
    } else if (variant->schedule.agents > 1) {
        rest = spar_format(" and %s %s", is_contest ? "beats" : "does better than",
                           variant->schedule.agents > 2 ? "every other agent"
                                                        : variant->entrants[1 - best].name);
    }
    spar_finding_add(&self->found, "leader", name, "%s scores %s%s.", name,
                     format_score(spar_line_estimate(line, spar_results_z(self->results))).text,
                     rest.text);
}

/* In a log, agents met different rivals and some only once, so the highest score means little. */
static void find_top_rated(finder *self, const spar_variant *variant) {
    spar_standing *rows = spar_table_standings(self->results, variant);
    const spar_standing *unbeaten = NULL;
    for (const spar_standing *row = rows; row < rows + arrlen(rows); row++) {
        if (row->wins == row->matches && row->wins > (unbeaten ? unbeaten->wins : 1)) {
            unbeaten = row;
        }
    }
    spar_standing best = unbeaten ? *unbeaten : (spar_standing){0};
    spar_standings_keep_surest(rows, 1);
    if (unbeaten && best.score.low >= rows->score.low) {
        spar_finding_add(&self->found, "leader", best.agent,
                         "%s won all its %lld matches, and scores %s.", best.agent,
                         (long long)best.wins, format_score(best.score).text);
    } else if (isfinite(rows->elo.low) && isfinite(rows->elo.high)) {
        spar_finding_add(&self->found, "leader", rows->agent,
                         "%s is rated %+.0f Elo (%+.0f to %+.0f), and no agent has a higher lower "
                         "bound. It scores %s.",
                         rows->agent, rows->elo.value, rows->elo.low, rows->elo.high,
                         format_score(rows->score).text);
    } else if (variant->schedule.agents <= MOST_NAMED) {
        find_leader(self, variant);
    }
    arrfree(rows);
}

/* The agent that is clearly the best in the most variants. */
static void find_overall_leader(finder *self) {
    struct {
        const char *key;
        int value;
    } *leads = NULL;
    const char *leader = NULL;
    int most = 0;
    for (int v = 0; v < self->variant_count; v++) {
        const spar_variant *variant = &self->variants[v];
        int best = best_agent(self, variant);
        if (variant->schedule.agents > 1 && best_peer(self, variant, best) < 0) {
            const char *name = variant->entrants[best].name;
            int count = shget(leads, name) + 1;
            shput(leads, name, count);
            if (count > most) {
                leader = name;
                most = count;
            }
        }
    }
    shfree(leads);
    if (leader) {
        spar_finding_add(&self->found, "leader", leader,
                         "%s is clearly the best agent in %d of the %d variants.", leader, most,
                         self->variant_count);
    }
}

static void find_winless(finder *self, const spar_variant *variant) {
    const spar_line *lines = tally_of(self, variant)->agents;
    SPAR_AUTO_VECTOR const char **names = NULL;
    for (int i = 0; spar_variant_is_contest(variant) && i < variant->schedule.agents; i++) {
        if (lines[i].sums.seeds >= FEWEST_SEEDS && !lines[i].outcomes[SPAR_WIN]) {
            arrput(names, variant->entrants[i].name);
        }
    }
    if (names) {
        spar_finding_add(&self->found, "winless", NULL, "%s never won.",
                         join_names(self, names, "and"));
    }
}

/* Variants. */

/* The worst and the best of some lines that have matches. */
typedef struct spread {
    const char *agent;
    const spar_line *worst, *best;
    const spar_variant *worst_in, *best_in;
} spread;

static void widen(spread *self, const spar_variant *variant, const spar_line *line) {
    if (line->sums.n == 0) {
        return;
    }
    if (!self->worst || mean(line) < mean(self->worst)) {
        self->worst = line;
        self->worst_in = variant;
    }
    if (!self->best || mean(line) > mean(self->best)) {
        self->best = line;
        self->best_in = variant;
    }
}

static bool find_most_moved(finder *self) {
    int count = self->results->tournament->identity_count;
    SPAR_AUTO_FREE spread *spreads = spar_new((size_t)count, sizeof *spreads);
    for (int v = 0; v < self->variant_count; v++) {
        const spar_variant *variant = &self->variants[v];
        for (int i = 0; i < variant->schedule.agents; i++) {
            spread *own = &spreads[variant->entrants[i].identity];
            own->agent = variant->entrants[i].name;
            widen(own, variant, &tally_of(self, variant)->agents[i]);
        }
    }
    spread widest = {0};
    double most = 0;
    for (const spread *own = spreads; own < spreads + count; own++) {
        double gap = own->best ? bounds(self, own->best).low - bounds(self, own->worst).high : 0;
        if (gap > most) {
            widest = *own;
            most = gap;
        }
    }
    if (widest.best) {
        spar_finding_add(&self->found, "most_moved", widest.agent,
                         "The variants move %s the most: from %g%% in %s to %g%% in %s.",
                         widest.agent, percent(mean(widest.worst)), widest.worst_in->name,
                         percent(mean(widest.best)), widest.best_in->name);
    }
    return widest.best != NULL;
}

/* The variant in which the best and the worst agent are nearest. */
static void find_most_even(finder *self) {
    spread nearest = {0};
    double least = INFINITY;
    for (int v = 0; v < self->variant_count; v++) {
        const spar_variant *variant = &self->variants[v];
        if (!has_fair_seating(variant) || !has_meetings(variant)) {
            return;
        }
        spread field = {0};
        for (int i = 0; i < variant->schedule.agents; i++) {
            widen(&field, variant, &tally_of(self, variant)->agents[i]);
        }
        if (field.best && mean(field.best) - mean(field.worst) < least) {
            least = mean(field.best) - mean(field.worst);
            nearest = field;
        }
    }
    if (nearest.best) {
        spar_finding_add(&self->found, "most_even", nearest.best_in->name,
                         "On these seeds the agents came closest in %s, at %g%% to %g%%.",
                         nearest.best_in->name, percent(mean(nearest.worst)),
                         percent(mean(nearest.best)));
    }
}

/* Seats and sides. */

/* The score of a seat or a side. */
typedef struct share {
    const char *side; /* NULL for a seat. */
    int64_t seat;
    int64_t matches;
    spar_estimate score;
    bool is_adjusted;
} share;

static share *list_shares(const finder *self, const spar_variant *variant, bool of_sides,
                          double z) {
    share *shares = NULL;
    spar_side_row *sides = of_sides ? spar_table_sides(self->results, variant, z) : NULL;
    spar_seat_row *seats = of_sides ? NULL : spar_table_seats(self->results, variant, z);
    for (int i = 0; i < arrlen(sides); i++) {
        if (!sides[i].opponent_side) {
            arrput(shares, ((share){sides[i].side, 0, sides[i].matches, sides[i].score,
                                    sides[i].adjusted}));
        }
    }
    for (int i = 0; i < arrlen(seats); i++) {
        if (seats[i].matches) {
            arrput(shares, ((share){NULL, i, seats[i].matches, seats[i].score, seats[i].adjusted}));
        }
    }
    arrfree(sides);
    arrfree(seats);
    return shares;
}

/* The best seat or side. `size` is its lead over the mean of them all, or 0 unless that is clear.
 */
typedef struct edge {
    const spar_variant *variant;
    int index;
    double size;
} edge;

static edge edge_in(const finder *self, const spar_variant *variant, bool of_sides) {
    share *shares = list_shares(self, variant, of_sides, self->z);
    double points = 0;
    double matches = 0;
    for (int i = 0; i < arrlen(shares); i++) {
        points += shares[i].score.value * (double)shares[i].matches;
        matches += (double)shares[i].matches;
    }
    edge found = {variant};
    for (int i = 0; i < arrlen(shares); i++) {
        double lead = shares[i].score.value - points / matches;
        /* Scores are rounded to a millionth. */
        if (shares[i].score.low > points / matches + 1e-6 && lead > found.size) {
            found.index = i;
            found.size = lead;
        }
    }
    arrfree(shares);
    return found;
}

static spar_formatted format_share(const share *own) {
    return spar_format("%s%s", format_score(own->score).text,
                       own->is_adjusted ? " between equal agents" : "");
}

static bool find_edge(finder *self, bool of_sides) {
    edge most = {0};
    int count = 0;
    for (int v = 0; v < self->variant_count; v++) {
        const spar_variant *variant = &self->variants[v];
        bool can_tell = of_sides || spar_variant_is_contest(variant);
        edge found = can_tell ? edge_in(self, variant, of_sides) : (edge){0};
        if (found.size > 0) {
            count++;
        }
        if (found.size > most.size) {
            most = found;
        }
    }
    if (!most.variant) {
        return false;
    }
    share *shares = list_shares(self, most.variant, of_sides, spar_results_z(self->results));
    const share *best = &shares[most.index];
    spar_formatted who =
        of_sides ? spar_format("The side %s", best->side) : spar_format("Seat %d", (int)best->seat);
    spar_formatted others =
        spar_format(" Some %s has one in %d variants.", of_sides ? "side" : "seat", count);
    spar_finding_add(&self->found, of_sides ? "unfair_side" : "unfair_seat", NULL,
                     "%s has an edge: it scores %s%s.%s", who.text, format_share(best).text,
                     in_variant(self, most.variant).text, count > 1 ? others.text : "");
    arrfree(shares);
    return true;
}

static void find_even_seats(finder *self, const spar_variant *variant) {
    share *seats = list_shares(self, variant, false, spar_results_z(self->results));
    if (seats && spar_variant_is_contest(variant) &&
        !spar_ratings_confuse_seats(&tally_of(self, variant)->ratings)) {
        spar_finding_add(&self->found, "even_seats", NULL,
                         "No seat has a clear edge: the first scores %s.",
                         format_share(&seats[0]).text);
    }
    arrfree(seats);
}

static void find_in_sample(finder *self, const spar_page_sample *sample) {
    int64_t matches = sample->matches;
    int64_t stalls = sample->stalls;
    if (stalls && 100 * stalls >= STALL_PERCENT * matches) {
        spar_finding_add(&self->found, "stalls", NULL, "%s of %s matches ran into the time limit.",
                         spar_format_count(stalls).text, spar_format_count(matches).text);
    }
    if (sample->unused) {
        spar_finding_add(&self->found, "unused", NULL, "No agent used %s in %s matches.",
                         join_names(self, sample->unused, "or"), spar_format_count(matches).text);
    }
}

spar_finding_list spar_report_findings(const spar_results *results,
                                       const spar_page_sample *sample) {
    const spar_tournament *tournament = results->tournament;
    const spar_variant *only = tournament->variant_count == 1 ? tournament->variants : NULL;
    finder self = {results, tournament->variants, tournament->variant_count, joint_z(results)};
    find_cycle(&self);
    if (!only) {
        if (find_most_moved(&self)) {
            find_most_even(&self);
        }
        find_overall_leader(&self);
    } else if (spar_is_imported(only) && spar_variant_is_contest(only)) {
        find_top_rated(&self, only);
    } else if (!tournament->has_sprt) {
        find_leader(&self, only);
    }
    find_edge(&self, true);
    bool has_edge = find_edge(&self, false);
    find_in_sample(&self, sample);
    if (only) {
        find_winless(&self, only);
        if (!has_edge) {
            find_even_seats(&self, only);
        }
    }
    return self.found;
}
