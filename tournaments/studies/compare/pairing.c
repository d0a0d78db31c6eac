#include "tournaments/studies/compare/pairing.h"

#include <math.h>
#include <stdlib.h>

#include "spar/integers.h"
#include "tournaments/results/purity.h"
#include "tournaments/util/system.h"

static void add_quantities(spar_variant_pair *pair, spar_list list, const char *prefix,
                           spar_arena *arena) {
    const spar_rules *rules[] = {pair->variants[0]->rules, pair->variants[1]->rules};
    for (int i = 0; i < spar_rules_count(rules[0], list); i++) {
        const char *name = spar_rules_name(rules[0], list, i);
        int places[] = {i, spar_rules_find(rules[1], list, name)};
        if (places[1] < 0) {
            continue;
        }
        spar_quantity quantity = {spar_take_format(arena, "%s%s", prefix, name)};
        for (int run = 0; run < 2; run++) {
            int first = list == SPAR_TAGS ? spar_rules_count(rules[run], SPAR_METRICS) : 0;
            quantity.measures[run] = (spar_row_measure){SPAR_READ_METRIC, first + places[run]};
        }
        pair->quantities[pair->quantity_count++] = quantity;
    }
}

static bool same_scenario(const spar_variant_pair *pair, const spar_scenario *a,
                          const spar_scenario *b) {
    bool same = a->pool == pair->pool[b->pool];
    for (int seat = 0; same && seat < SPAR_MAX_SEATS && seat < pair->variants[0]->schedule.seats;
         seat++) {
        same = a->sides[seat] == pair->sides[b->sides[seat]];
    }
    return same;
}

static void pair_scenarios(spar_variant_pair *pair, spar_arena *arena) {
    const spar_variant *first = pair->variants[0];
    const spar_variant *second = pair->variants[1];
    pair->scenarios = spar_take(arena, (size_t)second->scenario_count, sizeof(spar_scenario *));
    for (int i = 0; i < second->scenario_count; i++) {
        for (int k = 0; k < first->scenario_count && !pair->scenarios[i]; k++) {
            const spar_scenario *scenario = &first->scenarios[(i + k) % first->scenario_count];
            pair->scenarios[i] =
                same_scenario(pair, scenario, &second->scenarios[i]) ? scenario : NULL;
        }
    }
}

/* For each of the second variant's names of this type, its code in the first, or -1. */
static int *pair_codes(const spar_variant_pair *pair, spar_cell_type type, spar_arena *arena) {
    spar_string_interner names = {0};
    for (int i = 0; i < spar_code_count(pair->variants[0], type); i++) {
        const char *name = spar_code_name(pair->variants[0], type, i);
        spar_string_interner_add(&names, name, strlen(name));
    }
    int count = spar_code_count(pair->variants[1], type);
    int *places = spar_take(arena, (size_t)count, sizeof *places);
    for (int i = 0; i < count; i++) {
        const char *name = spar_code_name(pair->variants[1], type, i);
        places[i] = spar_string_interner_find(&names, name, strlen(name));
    }
    spar_string_interner_free(&names);
    return places;
}

static void prepare_pair(spar_variant_pair *pair, spar_arena *arena) {
    const spar_variant *first = pair->variants[0];
    pair->agents = pair_codes(pair, SPAR_CELL_AGENT, arena);
    pair->pool = pair_codes(pair, SPAR_CELL_POOL, arena);
    pair->sides = pair_codes(pair, SPAR_CELL_SIDE, arena);
    pair_scenarios(pair, arena);
    static const spar_quantity fixed[] = {
        {"score", {{SPAR_READ_SCORE}, {SPAR_READ_SCORE}}},
        {"ticks", {{SPAR_READ_TICKS}, {SPAR_READ_TICKS}}},
        {"fault_rate", {{SPAR_READ_FAULT}, {SPAR_READ_FAULT}}},
        {"game_fault_rate", {{SPAR_READ_GAME_FAULT}, {SPAR_READ_GAME_FAULT}}},
        {"skip_rate", {{SPAR_READ_SKIPPED}, {SPAR_READ_SKIPPED}}}};
    int most = SPAR_COUNT(fixed) + spar_rules_count(first->rules, SPAR_METRICS) +
               spar_rules_count(first->rules, SPAR_TAGS);
    pair->quantities = spar_take(arena, (size_t)most, sizeof(spar_quantity));
    memcpy(pair->quantities, fixed, sizeof fixed);
    pair->quantity_count = SPAR_COUNT(fixed);
    add_quantities(pair, SPAR_METRICS, "metric_", arena);
    add_quantities(pair, SPAR_TAGS, "uses_", arena);
    pair->change_count = first->schedule.agents * pair->quantity_count;
    pair->changes = spar_take(arena, (size_t)pair->change_count, sizeof(spar_change));
}

static void prepare(spar_pairing *pairing, const spar_tournament *first,
                    const spar_tournament *second) {
    pairing->count = second->variant_count;
    pairing->pairs = spar_take(&pairing->arena, (size_t)pairing->count, sizeof(spar_variant_pair));
    bool are_single = first->variant_count == 1 && second->variant_count == 1;
    for (int v = 0; v < pairing->count; v++) {
        spar_variant_pair *pair = &pairing->pairs[v];
        pair->variants[1] = &second->variants[v];
        for (int other = 0; other < first->variant_count && !pair->variants[0]; other++) {
            const spar_variant *candidate = &first->variants[other];
            /* In a log the number of seats may vary, and the most says little. */
            bool fits = candidate->schedule.seats == pair->variants[1]->schedule.seats ||
                        (spar_is_imported(candidate) && spar_is_imported(pair->variants[1]));
            if (fits && (are_single || strcmp(candidate->name, pair->variants[1]->name) == 0)) {
                pair->variants[0] = candidate;
                prepare_pair(pair, &pairing->arena);
            }
        }
    }
}

static void add_match(spar_variant_pair *pair, const spar_read_match *first,
                      const spar_read_match *second) {
    bool varies = spar_match_varies(first) || spar_match_varies(second);
    for (int seat = 0; seat < first->record->seats; seat++) {
        spar_change *change =
            &pair->changes[spar_agent_at(&first->fixture, seat) * pair->quantity_count];
        for (int i = 0; i < pair->quantity_count; i++, change++) {
            double before = spar_measure_value(pair->quantities[i].measures[0], first, seat);
            double after = spar_measure_value(pair->quantities[i].measures[1], second, seat);
            if (isnan(after - before)) {
                continue;
            }
            spar_series_add(&change->differences, after - before, varies, false);
            change->sum_before += before;
            change->magnitude += fabs(before) + fabs(after);
        }
    }
}

static int compare_lineups(const spar_fixture *a, const spar_fixture *b) {
    if (a->variant != b->variant) {
        return a->variant->number - b->variant->number;
    }
    if (a->scenario->pool != b->scenario->pool) {
        return a->scenario->pool - b->scenario->pool;
    }
    int order = spar_fixture_seats(a) - spar_fixture_seats(b);
    for (int seat = 0; !order && seat < spar_fixture_seats(a); seat++) {
        order = spar_side_at(a, seat) - spar_side_at(b, seat);
        order = order ? order : spar_agent_at(a, seat) - spar_agent_at(b, seat);
    }
    return order;
}

static int by_lineup(const void *left, const void *right) {
    const spar_fixture *a = &((const spar_read_match *)left)->fixture;
    const spar_fixture *b = &((const spar_read_match *)right)->fixture;
    int order = compare_lineups(a, b);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* A seed may have one line-up many times. Each such match is a partner once, in order: `taken`
 * counts, at the first of them, how many have one. */
static const spar_read_match *take_partner(const spar_variant_pair *pair,
                                           const spar_fixture *second, const spar_stream *first,
                                           int *taken) {
    spar_scenario scenario = {.pool = pair->pool[second->scenario->pool]};
    spar_listed_seat seats[SPAR_MAX_LISTED_SEATS];
    spar_fixture wanted = {.variant = pair->variants[0],
                           .scenario = &scenario,
                           .listed = seats,
                           .listed_count = spar_fixture_seats(second)};
    for (int seat = 0; seat < wanted.listed_count; seat++) {
        seats[seat] = (spar_listed_seat){pair->agents[spar_agent_at(second, seat)],
                                         pair->sides[spar_side_at(second, seat)]};
    }
    spar_read_match *end = first->matches + first->count;
    spar_read_match *low = first->matches;
    for (spar_read_match *high = end; low < high;) {
        spar_read_match *middle = low + (high - low) / 2;
        if (compare_lineups(&middle->fixture, &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == end) {
        return NULL;
    }
    int *twins = &taken[low - first->matches];
    const spar_read_match *partner = low + *twins;
    if (partner == end || compare_lineups(&partner->fixture, &wanted) != 0) {
        return NULL;
    }
    ++*twins;
    return partner;
}

static void add_seed(spar_pairing *pairing, spar_stream *firsts, const spar_stream *seconds) {
    qsort(firsts->matches, (size_t)firsts->count, sizeof(spar_read_match), by_lineup);
    SPAR_AUTO_FREE int *taken = spar_new((size_t)firsts->count, sizeof *taken);
    bool has_pair = false;
    for (int64_t i = 0; i < seconds->count; i++) {
        const spar_read_match *second = &seconds->matches[i];
        spar_variant_pair *pair = &pairing->pairs[second->fixture.variant->number];
        const spar_read_match *first =
            pair->variants[0] ? take_partner(pair, &second->fixture, firsts, taken) : NULL;
        if (!first) {
            continue;
        }
        /* A fault in either run voids the match in both. */
        bool is_sound = first->is_sound && second->is_sound;
        for (int run = 0; pairing->evidence && run < 2; run++) {
            spar_read_match match = run ? *second : *first;
            match.is_sound = is_sound;
            spar_evidence_add_match(&pairing->evidence[run], &match);
        }
        add_match(pair, first, second);
        if (is_sound) {
            pairing->matches++;
        } else {
            pairing->dropped++;
        }
        has_pair = true;
    }
    for (int v = 0; v < pairing->count; v++) {
        for (int i = 0; i < pairing->pairs[v].change_count; i++) {
            spar_series_close_seed(&pairing->pairs[v].changes[i].differences, pairing->seeds);
        }
    }
    for (int run = 0; pairing->evidence && run < 2; run++) {
        spar_evidence_close_seed(&pairing->evidence[run], pairing->seeds);
    }
    if (has_pair) {
        pairing->seeds++;
    }
}

static bool read_both(spar_pairing *pairing, spar_seed_reader readers[2], spar_error *error) {
    bool is_behind[] = {true, true};
    for (;;) {
        for (int run = 0; run < 2; run++) {
            if (is_behind[run] && !spar_seed_reader_next(&readers[run])) {
                return spar_seed_reader_check(&readers[0], error) &&
                       spar_seed_reader_check(&readers[1], error);
            }
        }
        is_behind[0] = readers[0].seed <= readers[1].seed;
        is_behind[1] = readers[1].seed <= readers[0].seed;
        if (is_behind[0] && is_behind[1]) {
            add_seed(pairing, &readers[0].stream, &readers[1].stream);
        }
    }
}

static bool read_runs(spar_pairing *pairing, const spar_stored runs[2], bool with_claims,
                      const char *why_apart, spar_error *error) {
    *pairing = (spar_pairing){.why_apart = why_apart};
    pairing->evidence = with_claims ? spar_take(&pairing->arena, 2, sizeof(spar_evidence)) : NULL;
    for (int run = 0; with_claims && run < 2; run++) {
        spar_evidence_init(&pairing->evidence[run], &runs[run].tournament);
    }
    prepare(pairing, &runs[0].tournament, &runs[1].tournament);
    spar_seed_reader readers[2] = {{0}};
    bool ok = spar_seed_reader_open(&readers[0], &runs[0], error) &&
              spar_seed_reader_open(&readers[1], &runs[1], error) &&
              (why_apart ? spar_pairing_read_apart(pairing, 0, &readers[0], error) &&
                               spar_pairing_read_apart(pairing, 1, &readers[1], error)
                         : read_both(pairing, readers, error));
    spar_seed_reader_close(&readers[0]);
    spar_seed_reader_close(&readers[1]);
    return ok;
}

static const char *why_not_pair(const spar_stored runs[2]) {
    for (int run = 0; run < 2; run++) {
        if (runs[run].info.is_imported && !runs[run].info.imported.has_seeds) {
            return "an imported file has no seeds";
        }
        if (spar_purity_doubts_game(runs[run].info.checks)) {
            return "the game plays a seed differently each time";
        }
    }
    return runs[0].tournament.variants->has_no_seats != runs[1].tournament.variants->has_no_seats
               ? "only one of the two has seats"
               : NULL;
}

/* A few seeds can be shared by luck, and pairing would then throw most of the evidence away. */
static bool pairs_enough(const spar_pairing *pairing, const spar_stored runs[2]) {
    int64_t fewest = spar_min64(runs[0].info.progress.matches, runs[1].info.progress.matches);
    return 2 * (pairing->matches + pairing->dropped) >= fewest && pairing->seeds;
}

static bool shares_an_agent(const spar_pairing *pairing) {
    for (const spar_variant_pair *pair = pairing->pairs; pair < pairing->pairs + pairing->count;
         pair++) {
        for (int i = 0; i < pair->change_count; i++) {
            if (spar_change_is_apart(&pair->changes[i])) {
                return true;
            }
        }
    }
    return false;
}

bool spar_pairing_read(spar_pairing *pairing, const spar_stored runs[2], bool with_claims,
                       spar_error *error) {
    bool ok = read_runs(pairing, runs, with_claims, why_not_pair(runs), error);
    bool has_import = runs[0].info.is_imported || runs[1].info.is_imported;
    if (ok && has_import && !pairing->why_apart && !pairs_enough(pairing, runs)) {
        spar_pairing_free(pairing);
        ok = read_runs(pairing, runs, with_claims,
                       "fewer than half of the matches share a seed and a line-up", error);
    }
    if (ok && pairing->why_apart) {
        return shares_an_agent(pairing) ||
               SPAR_FAIL(
                   error,
                   "%s and %s have nothing in common: one needs an agent of the same name, in "
                   "a variant of the same name and number of seats",
                   runs[0].folder, runs[1].folder);
    }
    return ok &&
           (pairing->seeds ||
            SPAR_FAIL(
                error,
                "%s and %s have no match in common: one needs the same seed, "
                "variant and pool entry, with agents and sides of the same names in the same seats",
                runs[0].folder, runs[1].folder));
}

void spar_pairing_free(spar_pairing *pairing) {
    for (int v = 0; v < pairing->count; v++) {
        for (int i = 0; i < pairing->pairs[v].change_count; i++) {
            spar_series_free(&pairing->pairs[v].changes[i].differences);
        }
    }
    for (int run = 0; pairing->evidence && run < 2; run++) {
        spar_evidence_free(&pairing->evidence[run]);
    }
    spar_arena_free(&pairing->arena);
}
