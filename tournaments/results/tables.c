#include "tournaments/results/tables.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/json.h"
#include "tournaments/analysis/estimate_json.h"
#include "tournaments/analysis/payoffs.h"
#include "tournaments/analysis/verdicts.h"
#include "tournaments/stats/nash.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/json_rows.h"

static void set_count(json_t *row, const char *key, int64_t count) {
    json_object_set_new(row, key, json_integer(count));
}

static json_t *start_row(const spar_variant *variant, const char *key, json_t *value) {
    return spar_need(json_pack("{ss,so}", "variant", variant->name, key, value));
}

static void set_elo(json_t *row, spar_estimate elo) {
    /* Rounding must not close an interval. */
    if (elo.high > elo.low && elo.high - elo.low < 0.2) {
        elo = (spar_estimate){elo.value, elo.value - 0.1, elo.value + 0.1};
    }
    spar_json_set_estimate(row, "elo", elo, 10);
}

static void set_rating(json_t *row, const spar_rating *rating, bool varies) {
    static const char *const notes[] = {[SPAR_LOST_ALL] = "lost all",
                                        [SPAR_LOST_TO_CORE] = "outclassed",
                                        [SPAR_WON_ALL] = "won all",
                                        [SPAR_BEAT_CORE] = "dominant"};
    spar_estimate elo = rating->elo;
    bool is_exact = !varies && rating->kind == SPAR_IN_CORE;
    set_elo(row, is_exact ? (spar_estimate){elo.value, elo.value, elo.value} : elo);
    set_count(row, "group", rating->group);
    if (notes[rating->kind]) {
        json_object_set_new(row, "elo_note", json_string(notes[rating->kind]));
    }
}

static void set_score(json_t *row, const spar_line *line, double z) {
    set_count(row, "matches", (int64_t)line->sums.n);
    if (line->sums.n > 0) {
        spar_json_set_estimate(row, "score", spar_line_estimate(line, z), 1e6);
    }
    json_object_set_new(row, "exact", json_boolean(line->sums.n > 0 && !line->varies));
}

typedef struct place {
    const spar_line *line;
    spar_rating rating;
} place;

/* Scores mislead where agents met different rivals, so ratings come first. */
static int by_strength(const void *left, const void *right) {
    const place *both[] = {left, right};
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const spar_sums *sums = &both[i]->line->sums;
        keys[i][0] = both[i]->rating.group ? -both[i]->rating.group : -SPAR_MAX_AGENTS;
        keys[i][1] = round(10 * both[i]->rating.elo.value);
        keys[i][2] = sums->n > 0 ? sums->y / sums->n : -1;
    }
    for (int k = 0; k < 3; k++) {
        if (keys[0][k] != keys[1][k]) {
            return keys[0][k] > keys[1][k] ? -1 : 1;
        }
    }
    return (both[0]->line > both[1]->line) - (both[0]->line < both[1]->line);
}

json_t *spar_table_standings(const spar_results *results, const spar_variant *variant) {
    const spar_variant_tally *tally = &results->tally.variants[variant->number];
    const spar_line *lines = tally->agents;
    spar_rating ratings[SPAR_MAX_AGENTS + 1];
    spar_ratings_fit(&tally->ratings, spar_results_z(results), ratings);
    place order[SPAR_MAX_AGENTS];
    bool varies = false;
    for (int i = 0; i < variant->schedule.agents; i++) {
        order[i] = (place){&lines[i], ratings[i]};
        varies |= lines[i].varies;
    }
    qsort(order, (size_t)variant->schedule.agents, sizeof order[0], by_strength);
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < variant->schedule.agents; i++) {
        const spar_line *line = order[i].line;
        json_t *row =
            start_row(variant, "agent", json_string(variant->entrants[line - lines].name));
        set_score(row, line, spar_results_z(results));
        set_count(row, "wins", line->outcomes[SPAR_WIN]);
        set_count(row, "draws", line->outcomes[SPAR_DRAW]);
        set_count(row, "losses", line->outcomes[SPAR_LOSS]);
        set_count(row, "faults", line->faults);
        if (order[i].rating.group) {
            set_rating(row, &order[i].rating, varies);
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

json_t *spar_table_pairs(const spar_results *results, const spar_variant *variant) {
    int agents = variant->schedule.agents;
    json_t *rows = spar_need(json_array());
    for (int pair = 0; pair < agents * agents; pair++) {
        const spar_line *line = &results->tally.variants[variant->number].pairs[pair];
        if (line->sums.n > 0) {
            json_t *row =
                start_row(variant, "agent", json_string(variant->entrants[pair / agents].name));
            json_object_set_new(row, "opponent",
                                json_string(variant->entrants[pair % agents].name));
            set_score(row, line, spar_results_z(results));
            spar_estimate score = spar_line_estimate(line, spar_results_z(results));
            set_elo(row, spar_estimate_elo(score));
            json_array_append_new(rows, row);
        }
    }
    return rows;
}

static int by_nash_score(const void *left, const void *right) {
    const spar_nash_rating *a = *(const spar_nash_rating *const *)left;
    const spar_nash_rating *b = *(const spar_nash_rating *const *)right;
    if (a->score.value != b->score.value) {
        return a->score.value > b->score.value ? -1 : 1;
    }
    return a->rank != b->rank ? a->rank - b->rank : (a > b) - (a < b);
}

json_t *spar_table_nash(const spar_results *results, const spar_variant *variant) {
    spar_arena arena = {0};
    double z = spar_results_z(results);
    spar_payoffs payoffs = spar_payoffs_new(&results->tally, variant, z, &arena);
    json_t *rows = spar_need(json_array());
    /* Unmet pairs are guessed from Elo, which is worth doing only where Elo is known to mislead. */
    if (payoffs.count && (payoffs.is_complete || payoffs.cycles.count)) {
        spar_nash_rating ratings[SPAR_MAX_AGENTS];
        const spar_nash_rating *order[SPAR_MAX_AGENTS];
        spar_nash_rate(payoffs.scores, payoffs.count, z, ratings);
        for (int i = 0; i < payoffs.count; i++) {
            order[i] = &ratings[i];
        }
        qsort((void *)order, (size_t)payoffs.count, sizeof(spar_nash_rating *), by_nash_score);
        for (int i = 0; i < payoffs.count; i++) {
            const char *name = variant->entrants[payoffs.agents[order[i] - ratings]].name;
            json_t *row = start_row(variant, "agent", json_string(name));
            set_count(row, "rank", order[i]->rank);
            json_object_set_new(row, "weight", spar_json_rounded(order[i]->weight, 1e3));
            spar_json_set_estimate(row, "score", order[i]->score, 1e4);
            json_array_append_new(rows, row);
        }
    }
    spar_arena_free(&arena);
    return rows;
}

json_t *spar_table_cycles(const spar_results *results, const spar_variant *variant) {
    spar_arena arena = {0};
    spar_payoffs payoffs =
        spar_payoffs_new(&results->tally, variant, spar_results_z(results), &arena);
    json_t *rows = spar_need(json_array());
    for (int number = 0; number < payoffs.cycles.count; number++) {
        const spar_cycle *cycle = &payoffs.cycles.items[number];
        for (int i = 0; i < cycle->length; i++) {
            int winner = cycle->members[i];
            int loser = cycle->members[(i + 1) % cycle->length];
            json_t *row = start_row(variant, "cycle", json_integer(number + 1));
            json_object_set_new(row, "agent",
                                json_string(variant->entrants[payoffs.agents[winner]].name));
            json_object_set_new(row, "opponent",
                                json_string(variant->entrants[payoffs.agents[loser]].name));
            spar_json_set_estimate(row, "score", payoffs.scores[winner * payoffs.count + loser],
                                   1e6);
            json_array_append_new(rows, row);
        }
    }
    spar_arena_free(&arena);
    return rows;
}

bool spar_cycle_describe(const json_t *cycles, int number, spar_text *out) {
    bool is_found = false;
    for (size_t i = 0; i < json_array_size(cycles); i++) {
        const json_t *row = json_array_get(cycles, i);
        if (spar_json_get_integer(row, "cycle") == number) {
            spar_text_add(out, "%s beats %s",
                          is_found ? ", which" : spar_json_get_string(row, "agent"),
                          spar_json_get_string(row, "opponent"));
            is_found = true;
        }
    }
    return is_found;
}

json_t *spar_table_seats(const spar_results *results, const spar_variant *variant) {
    json_t *rows = spar_need(json_array());
    for (int seat = 0; !variant->has_no_seats && seat < variant->schedule.seats; seat++) {
        json_t *row = start_row(variant, "seat", json_integer(seat));
        set_score(row, &results->tally.variants[variant->number].seats[seat],
                  spar_results_z(results));
        json_array_append_new(rows, row);
    }
    const spar_variant_tally *tally = &results->tally.variants[variant->number];
    spar_rating ratings[SPAR_MAX_AGENTS + 1];
    spar_ratings_fit(&tally->ratings, spar_results_z(results), ratings);
    spar_estimate edge = ratings[variant->schedule.agents].elo;
    if (ratings[variant->schedule.agents].group && tally->seats[0].sums.n > 0) {
        set_elo(json_array_get(rows, 0), tally->seats[0].varies
                                             ? edge
                                             : (spar_estimate){edge.value, edge.value, edge.value});
    }
    return rows;
}

json_t *spar_table_sides(const spar_results *results, const spar_variant *variant) {
    int count = variant->sides.count;
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < count * (count + 1); i++) {
        const spar_line *line = &results->tally.variants[variant->number].sides[i];
        int other = i % (count + 1);
        if (line->sums.n > 0) {
            json_t *row =
                start_row(variant, "side", json_string(variant->sides.names[i / (count + 1)]));
            json_object_set_new(row, "opponent_side",
                                other < count ? json_string(variant->sides.names[other])
                                              : json_null());
            set_score(row, line, spar_results_z(results));
            json_array_append_new(rows, row);
        }
    }
    return rows;
}

json_t *spar_table_pool(const spar_results *results, const spar_variant *variant) {
    int agents = variant->schedule.agents;
    int width = agents + variant->schedule.seats;
    json_t *rows = spar_need(json_array());
    for (int i = 0; i < variant->pool.count * width; i++) {
        int agent = i % width;
        if (agent >= agents && variant->has_no_seats) {
            continue;
        }
        json_t *row = start_row(variant, "pool", json_string(variant->pool.names[i / width]));
        json_object_set_new(row, "agent",
                            agent < agents ? json_string(variant->entrants[agent].name)
                                           : json_null());
        if (agent >= agents) {
            set_count(row, "seat", agent - agents);
        }
        set_score(row, &results->tally.variants[variant->number].pool[i], spar_results_z(results));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *table_timings(const spar_results *results, const spar_variant *variant) {
    json_t *rows = spar_need(json_array());
    for (int i = 0; !spar_is_imported(variant) && i < variant->schedule.agents; i++) {
        const spar_timing *timing = &results->timings[variant->entrants[i].number];
        double milliseconds = (double)timing->nanoseconds / 1e6;
        json_t *row = start_row(variant, "agent", json_string(variant->entrants[i].name));
        set_count(row, "matches_timed", timing->matches);
        set_count(row, "decisions_timed", timing->decisions);
        if (timing->matches > 0 && timing->decisions > 0) {
            json_object_set_new(row, "ms_per_match",
                                spar_json_rounded(milliseconds / (double)timing->matches, 1e6));
            json_object_set_new(row, "ms_per_decision",
                                spar_json_rounded(milliseconds / (double)timing->decisions, 1e6));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static bool save(const spar_results *results, const char *name, spar_text *text,
                 spar_error *error) {
    spar_path path = spar_path_join(results->folder.path.text, name);
    bool ok = spar_file_replace(path.text, text, error);
    spar_text_free(text);
    return ok;
}

json_t *spar_table_claims(const spar_results *results) {
    return spar_verdicts_new(&results->evidence, spar_results_z(results));
}

/* It is written even with no claims, so that no verdict outlives its claim. */
static bool write_claims(const spar_results *results, spar_error *error) {
    static const char header[] =
        "variant,claim,verdict,basis,part,value,value_lo,value_hi,seeds,seeds_needed,note";
    spar_text text = {0};
    spar_text_add(&text, "%s\n", header);
    spar_cell_rows(&text, header, spar_table_claims(results));
    return save(results, "claims.csv", &text, error);
}

bool spar_tables_write(const spar_results *results, spar_error *error) {
    static const struct {
        const char *file;
        const char *header;
        json_t *(*rows)(const spar_results *, const spar_variant *);
        bool is_optional;
    } tables[] = {
        {"standings.csv",
         "variant,agent,matches,wins,draws,losses,faults,score,score_lo,score_hi,elo,elo_lo,elo_hi,"
         "group,exact,elo_note",
         spar_table_standings},
        {"pairs.csv",
         "variant,agent,opponent,matches,score,score_lo,score_hi,elo,elo_lo,elo_hi,exact",
         spar_table_pairs},
        {"nash.csv", "variant,agent,rank,weight,score,score_lo,score_hi", spar_table_nash, true},
        {"cycles.csv", "variant,cycle,agent,opponent,score,score_lo,score_hi", spar_table_cycles,
         true},
        {"seats.csv", "variant,seat,matches,score,score_lo,score_hi,exact,elo,elo_lo,elo_hi",
         spar_table_seats},
        {"sides.csv", "variant,side,opponent_side,matches,score,score_lo,score_hi,exact",
         spar_table_sides, true},
        {"pool.csv", "variant,pool,agent,seat,matches,score,score_lo,score_hi,exact",
         spar_table_pool, true},
        {"timings.csv", "variant,agent,matches_timed,decisions_timed,ms_per_match,ms_per_decision",
         table_timings, true},
    };
    for (int t = 0; t < SPAR_COUNT(tables); t++) {
        spar_text text = {0};
        spar_text_add(&text, "%s\n", tables[t].header);
        for (int v = 0; v < results->tournament->variant_count; v++) {
            spar_cell_rows(&text, tables[t].header,
                           tables[t].rows(results, &results->tournament->variants[v]));
        }
        if (tables[t].is_optional && text.length == strlen(tables[t].header) + 1) {
            spar_text_free(&text);
            /* More seeds can take a cycle away again. */
            unlink(spar_path_join(results->folder.path.text, tables[t].file).text);
        } else if (!save(results, tables[t].file, &text, error)) {
            return false;
        }
    }
    return write_claims(results, error);
}

bool spar_tables_write_variants(const spar_results *results, spar_error *error) {
    const spar_tournament *tournament = results->tournament;
    json_t *paths = spar_param_kinds(tournament, false);
    spar_text text = {0};
    spar_text_add(&text, "variant");
    const char *path;
    json_t *unused;
    json_object_foreach(paths, path, unused) {
        spar_param_column(&text, path);
    }
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        spar_text_add(&text, "\n");
        spar_cell_text(&text, variant->name);
        spar_param_cells(&text, variant, paths);
    }
    spar_text_add(&text, "\n");
    json_decref(paths);
    return save(results, "variants.csv", &text, error);
}
