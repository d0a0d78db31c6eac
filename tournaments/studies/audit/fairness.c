/* Self-play, in which neither agent is the better, and what seats and sides are worth in it. */
#include "tournaments/studies/audit/findings.h"
#include "tournaments/studies/audit/lineage.h"

/* Its first matches are followed, as in any run, for the study of their trajectory. */
static json_t *self_play_of(json_t *agent) {
    return json_pack("{s[O],ss,sn}", "agents", agent, "schedule", "self_play", "timeline");
}

static bool is_handed_over(const spar_audit *audit) {
    return audit->examiner != json_array_get(audit->discovered, 0);
}

/* A script that meets itself can turn the least difference into a sure win for either seat, so an
 * edge is taken over the self-play of several. */
static json_t *mirrors_of(spar_lineage *lineage) {
    enum { MIRRORS = 5 };
    if (!lineage->strongest) {
        lineage->strongest = spar_lineage_strongest(lineage, MIRRORS);
    }
    return json_pack("{sO,ss,si}", "agents", lineage->strongest, "schedule", "self_play",
                     "timeline", 0);
}

const spar_trial *spar_audit_second_self_play(spar_audit *audit) {
    if (!audit->second_self_play) {
        audit->second_self_play =
            spar_audit_play(audit, "second-self-play", self_play_of(audit->second), 1);
    }
    return audit->second_self_play;
}

spar_figure spar_recheck_in_self_play(spar_audit *audit, spar_hypothesis *hypothesis) {
    spar_query query = hypothesis->query;
    query.trial = spar_audit_second_self_play(audit);
    query.only_agent = 0;
    return spar_query_mean(query);
}

static spar_figure recheck_edge(spar_audit *audit, spar_hypothesis *hypothesis) {
    if (!is_handed_over(audit)) {
        if (!audit->second_mirrors) {
            audit->second_mirrors = spar_audit_play(audit, "second-strategies-self-play",
                                                    mirrors_of(audit->independent), 1);
        }
        spar_query query = hypothesis->query;
        query.trial = audit->second_mirrors;
        return spar_query_mean(query);
    }
    if (hypothesis->query.trial == audit->self_play) {
        return spar_recheck_in_self_play(audit, hypothesis);
    }
    /* What scripts suggest is new to both of the stronger agent's runs. */
    hypothesis->query.trial = audit->self_play;
    spar_query query = hypothesis->query;
    spar_figure edge = spar_query_mean(query);
    query.trial = spar_audit_second_self_play(audit);
    spar_query_add(query, &edge);
    return edge;
}

static const spar_kind unfair_seat = {"unfair_seat",
                                      "the seat's score in self-play beyond its fair share",
                                      0,
                                      0.02,
                                      0.5,
                                      1,
                                      recheck_edge,
                                      .bearable = 0.15};
static const spar_kind unfair_side = {
    "unfair_side",   "the side's score beyond its fair share", 0, 0.02, 0.5, 1, recheck_edge,
    .bearable = 0.15};

/* Seats that decide this many times as often as one another are not playing the same game. */
static bool are_unlike(const spar_trial *trial) {
    static const double unlike = 2.5;
    double decisions[SPAR_MAX_SEATS] = {0};
    for (const spar_read_match *match = trial->matches;
         match < spar_trial_seed(trial, trial->seeds); match++) {
        for (int seat = 0; match->is_sound && seat < match->record->seats; seat++) {
            decisions[seat] += (double)spar_record_seat(match->record, seat)->decisions;
        }
    }
    double fewest = INFINITY;
    double most = 0;
    for (int seat = 0; seat < trial->tournament.variants[0].schedule.seats; seat++) {
        fewest = fmin(fewest, decisions[seat]);
        most = fmax(most, decisions[seat]);
    }
    return most > unlike * fewest;
}

/* Even where seats are alike, one script's way of breaking ties may favour one of them. */
static bool do_most_agree(spar_query query, int direction) {
    int agents = query.trial->tournament.variants[0].schedule.agents;
    int agreeing = 0;
    for (query.only_agent = 1; query.only_agent <= agents; query.only_agent++) {
        spar_figure edge = spar_query_mean(query);
        agreeing += direction * spar_figure_mean(&edge) >= unfair_seat.notable / 2;
    }
    return 2 * agreeing > agents;
}

static void propose_edge(spar_audit *audit, const char *subject, spar_query query) {
    bool is_by_scripts = query.trial == audit->mirrors;
    if (!(is_by_scripts || (query.trial == audit->self_play && is_handed_over(audit))) ||
        (query.only_seat && audit->design.has_unequal_seats)) {
        return;
    }
    bool is_seat = query.only_seat > 0;
    spar_figure edge = spar_query_mean(query);
    spar_query scores = query;
    scores.reading = SPAR_READ_SCORE;
    spar_figure score = spar_query_mean(scores);
    /* Of two, one's loss is the other's gain and is reported as that. */
    int count = is_seat ? spar_audit_rules(audit)->seats : audit->variant->sides.count;
    int directions = count == 2 ? 1 : 2;
    /* One match, however often it is repeated, says nothing of what is fair. */
    for (int i = 0; edge.series.varies && i < directions; i++) {
        if (!do_most_agree(query, i ? -1 : 1)) {
            continue;
        }
        spar_hypothesis hypothesis = {is_seat ? &unfair_seat : &unfair_side,
                                      subject,
                                      edge,
                                      query,
                                      .is_reversed = i,
                                      .shown_by = is_by_scripts ? mirrors_of(audit->main)
                                                                : self_play_of(audit->examiner)};
        spar_findings_propose(
            audit, hypothesis, "%s%s is %s. It scores %.0f%% where %.0f%% is fair, when %s%s.",
            is_seat ? "Playing in " : "Playing the side ", subject,
            i ? "a disadvantage" : "an advantage", 100 * spar_figure_mean(&score),
            100 * (spar_figure_mean(&score) - spar_figure_mean(&edge)),
            is_by_scripts ? "each of the best strategies meets itself"
                          : "the best play meets itself",
            is_by_scripts && is_handed_over(audit) ? ", and stronger play bears that out" : "");
    }
}

#define SEAT_FIELDS(X) X(text, agent) X(count, seat) X(estimate, edge) X(flag, exact)
SPAR_STRUCT(seat_row, SEAT_FIELDS);

#define SIDE_FIELDS(X) X(text, side) X(scope, opponent_side) X(estimate, score)
SPAR_STRUCT(side_row, SIDE_FIELDS);

static void measure_seats(spar_audit *audit, const spar_trial *trial) {
    const spar_variant *variant = &trial->tournament.variants[0];
    bool is_pooled = trial == audit->mirrors;
    for (int agent = 0; agent < (is_pooled ? 1 : variant->schedule.agents); agent++) {
        const char *name = is_pooled ? spar_roster_unused_name(audit, "strategies")
                                     : variant->entrants[agent].name;
        for (int seat = 0; seat < variant->schedule.seats; seat++) {
            spar_query query = {trial, SPAR_READ_EDGE, .only_agent = is_pooled ? 0 : agent + 1,
                                .only_seat = seat + 1};
            spar_figure edge = spar_query_mean(query);
            bool is_exact = spar_figure_exists(&edge) && !edge.series.varies;
            seat_row row = {name, seat, spar_figure_summary(&edge), is_exact};
            spar_audit_measure(audit, "seats", seat_row_fields(), &row);
            propose_edge(audit, spar_take_format(&audit->arena, "seat %d", seat), query);
        }
    }
}

static void measure_sides(spar_audit *audit, const spar_trial *trial, bool is_tabled) {
    const spar_labels *sides = &audit->variant->sides;
    for (int side = 0; sides->count > 1 && side < sides->count; side++) {
        for (int other = 0; is_tabled && other < sides->count; other++) {
            spar_figure score = spar_query_mean(
                (spar_query){trial, SPAR_READ_AGAINST_SIDE, other, .only_side = side + 1});
            if (other != side) {
                side_row row = {sides->names[side], sides->names[other],
                                spar_figure_summary(&score)};
                spar_audit_measure(audit, "sides", side_row_fields(), &row);
            }
        }
        propose_edge(audit, sides->names[side],
                     (spar_query){trial, SPAR_READ_EDGE, .only_side = side + 1});
    }
}

/* Where seats do not compete, a side has no rival, only a score. */
static void measure_lone_sides(spar_audit *audit, const spar_trial *trial) {
    const spar_labels *sides = &audit->variant->sides;
    for (int side = 0; side < sides->count; side++) {
        spar_figure score = spar_query_mean((spar_query){trial, .only_side = side + 1});
        side_row row = {sides->names[side], NULL, spar_figure_summary(&score)};
        spar_audit_measure(audit, "sides", side_row_fields(), &row);
    }
}

void spar_audit_self_play(spar_audit *audit) {
    bool is_contest = spar_audit_is_contest(audit);
    const spar_trial *known = NULL;
    if (is_contest && json_array_size(audit->strategies)) {
        known = spar_audit_play(
            audit, "mirror",
            json_pack("{sO,ss}", "agents", audit->strategies, "schedule", "self_play"),
            is_handed_over(audit) ? 0.04 : 0.15);
    }
    /* A search plays too few matches for a small edge to stand out among many comparisons. */
    if (is_contest) {
        audit->mirrors = spar_audit_play(audit, "strategies-self-play", mirrors_of(audit->main),
                                         is_handed_over(audit) ? 0.06 : 0.55);
    }
    audit->self_play = spar_audit_play(audit, "self-play", self_play_of(audit->examiner), 1);
    audit->design.has_unequal_seats |=
        !audit->design.speaks_of_seats && audit->self_play && are_unlike(audit->self_play);
    const spar_trial *trials[] = {audit->self_play, audit->mirrors, known};
    for (int i = 0; is_contest && i < SPAR_COUNT(trials); i++) {
        if (trials[i]) {
            measure_seats(audit, trials[i]);
            measure_sides(audit, trials[i], !json_object_get(audit->measures, "sides"));
        }
    }
    if (audit->self_play) {
        if (!is_contest) {
            measure_lone_sides(audit, audit->self_play);
        }
        spar_audit_dynamics(audit);
    }
}
