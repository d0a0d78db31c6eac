#include "tournaments/cli/print_standings.h"

#include <math.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/results/tables.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { MOST_CYCLES_SHOWN = 3 };

static void add_score(spar_text *text, const json_t *row, const char *between) {
    if (!json_object_get(row, "score")) {
        spar_text_add(text, "-%sno matches", between);
    } else if (json_is_true(json_object_get(row, "exact"))) {
        spar_text_add(text, "%.3f%sexact", spar_json_get_number(row, "score"), between);
    } else {
        spar_text_add(text, "%.3f%s%.3f to %.3f", spar_json_get_number(row, "score"), between,
                      spar_json_get_number(row, "score_lo"), spar_json_get_number(row, "score_hi"));
    }
}

static void add_elo(spar_text *text, const json_t *row, bool names_group) {
    if (!json_object_get(row, "elo")) {
        spar_text_add(text, "\t-\t");
        return;
    }
    double low = spar_json_get_number(row, "elo_lo");
    double high = spar_json_get_number(row, "elo_hi");
    /* Adding 0 turns -0 into 0. */
    double elo = round(spar_json_get_number(row, "elo")) + 0.0;
    if (!json_object_get(row, "elo_lo")) {
        spar_text_add(text, "\t%s\tbelow %+.0f", spar_json_get_string(row, "elo_note"), high);
    } else if (!json_object_get(row, "elo_hi")) {
        spar_text_add(text, "\t%s\tabove %+.0f", spar_json_get_string(row, "elo_note"), low);
    } else if (low == high) {
        spar_text_add(text, "\t%+.0f\texact", elo);
    } else {
        spar_text_add(text, "\t%+.0f\t+/- %.0f", elo, fmax(1, (high - low) / 2));
    }
    if (names_group) {
        spar_text_add(text, " in group %.0f", spar_json_get_number(row, "group"));
    }
}

static void print_sides(const spar_results *results, const spar_variant *variant) {
    json_t *rows = spar_table_sides(results, variant);
    spar_text table = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_is_null(json_object_get(row, "opponent_side"))) {
            spar_text_add(&table, "%s%s\t", table.length ? "" : "side\tscore\t95% interval\n",
                          spar_json_get_string(row, "side"));
            add_score(&table, row, "\t");
            spar_text_add(&table, "\n");
        }
    }
    json_decref(rows);
    if (table.length) {
        printf("\n");
        spar_print_table(&table, "  ", "lrl");
    }
}

static void print_nash(const spar_results *results, const spar_variant *variant) {
    json_t *rows = spar_table_nash(results, variant);
    spar_text table = {0};
    spar_text_add(&table, "rank\tagent\tscore\t95%% interval\tshare of the mix\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        spar_text_add(&table, "%.0f\t%s\t", spar_json_get_number(row, "rank"),
                      spar_json_get_string(row, "agent"));
        add_score(&table, row, "\t");
        spar_text_add(&table, "\t%.0f%%\n", 100 * spar_json_get_number(row, "weight"));
    }
    json_decref(rows);
    printf("  So the scores and Elo above depend on who else is in the field. Copies of an agent "
           "cannot move\n  this ranking, by score against the mix of agents that none beats (Nash "
           "averaging):\n\n");
    spar_print_table(&table, "  ", "rlrl");
}

static void print_cycles(const spar_results *results, const spar_variant *variant) {
    json_t *cycles = spar_table_cycles(results, variant);
    spar_text words = {0};
    for (int number = 1; spar_cycle_describe(cycles, number, &words); number++) {
        if (number > MOST_CYCLES_SHOWN) {
            printf("  More are in cycles.csv.\n");
            break;
        }
        printf("%s  A cycle: %s.\n", number == 1 ? "\n" : "", spar_text_string(&words));
        spar_text_clear(&words);
    }
    if (json_array_size(cycles)) {
        print_nash(results, variant);
    }
    spar_text_free(&words);
    json_decref(cycles);
}

bool spar_print_standings(const spar_results *results, const spar_variant *variant) {
    static const char *const counts[] = {"matches", "wins", "draws", "losses", "faults"};
    json_t *rows = spar_table_standings(results, variant);
    bool any_exact = false;
    spar_text table = {0};
    double groups = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        groups = fmax(groups, spar_json_get_number(json_array_get(rows, i), "group"));
    }
    spar_text_add(&table, "agent\tscore\t95%% interval%s\tmatches\twins\tdraws\tlosses\tfaults\n",
                  groups ? "\tElo\t" : "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        any_exact |= json_is_true(json_object_get(row, "exact"));
        spar_text_add(&table, "%s\t", spar_json_get_string(row, "agent"));
        add_score(&table, row, "\t");
        if (groups) {
            add_elo(&table, row, groups > 1);
        }
        for (int k = 0; k < SPAR_COUNT(counts); k++) {
            spar_text_add(&table, "\t%s",
                          spar_format_count(spar_json_get_integer(row, counts[k])).text);
        }
        spar_text_add(&table, "\n");
    }
    json_decref(rows);
    if (results->tournament->variant_count > 1) {
        printf("\n%s", variant->name);
    }
    printf("\n");
    spar_print_table(&table, "  ", groups ? "lrlrl" : "lrl");
    if (groups > 1) {
        printf("\n  These groups never met, so their ratings cannot be compared.\n");
    }
    /* An import says so among its notes, with the cure. */
    if (!spar_is_imported(variant) &&
        spar_ratings_confuse_seats(&results->tally.variants[variant->number].ratings)) {
        printf("\n  No agent changes seat, so Elo cannot tell strength from the seat's edge.\n");
    }
    print_cycles(results, variant);
    print_sides(results, variant);
    rows = spar_table_seats(results, variant);
    if (json_array_size(rows) > 1 && !variant->rules->is_cooperative) {
        add_score(&table, json_array_get(rows, 0), " (");
        printf("\n  The first seat scores %s).\n", spar_text_string(&table));
        spar_text_free(&table);
    }
    const json_t *first = json_array_get(rows, 0);
    if (spar_is_imported(variant) && json_object_get(first, "elo")) {
        printf("  With the agents' strength allowed for, the earlier seat is worth %+.0f Elo "
               "(%+.0f to %+.0f).\n",
               spar_json_get_number(first, "elo"), spar_json_get_number(first, "elo_lo"),
               spar_json_get_number(first, "elo_hi"));
    }
    json_decref(rows);
    return any_exact;
}
