#include "tournaments/command/print_claims.h"

#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/analysis/verdicts.h"
#include "tournaments/command/print.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

/* Beyond this many, those that hold are left to the file. */
enum { MOST_SHOWN = 60 };

static void add_figure(spar_text *table, const json_t *row) {
    const json_t *value = json_object_get(row, "value");
    const json_t *low = json_object_get(row, "value_lo");
    const json_t *high = json_object_get(row, "value_hi");
    const char *part = spar_json_get_string(row, "part");
    /* The value of an all or an any only repeats the verdict. */
    if ((spar_string_starts(part, "all") || spar_string_starts(part, "any")) &&
        spar_string_ends(part, ")")) {
        value = low = high = NULL;
    }
    if (value) {
        spar_text_add(table, "%s", spar_format_figure(json_number_value(value), 4).text);
    }
    spar_add_bounds(table, low, high);
    if (spar_json_says(row, "basis", "observed")) {
        spar_text_add(table, "%sobserved", value ? ", " : "");
    }
}

static void add_verdict(spar_text *table, const json_t *row, bool names_variants) {
    const char *verdict = spar_json_get_string(row, "verdict");
    const char *variant = names_variants ? spar_json_get_string(row, "variant") : "";
    bool holds = strcmp(verdict, "holds") == 0;
    spar_text_add(table, "%s\t%s%s%s: ", strcmp(verdict, "fails") == 0 ? "FAILS" : verdict,
                  spar_json_get_string(row, "claim"), *variant ? ", in " : "", variant);
    add_figure(table, row);
    if (!holds) {
        spar_error part;
        spar_error_set(&part, "%s", spar_json_get_string(row, "part"));
        spar_text_add(table, "\n\t  %s", part.message);
    }
    if (json_object_get(row, "note")) {
        spar_text_add(table, "\n\t  %s", spar_json_get_string(row, "note"));
    }
    if (json_object_get(row, "seeds_needed")) {
        spar_text_add(table, "; about %s more would decide it",
                      spar_format_count(spar_json_get_integer(row, "seeds_needed")).text);
    }
    spar_text_add(table, "\n");
}

void spar_print_claims(json_t *verdicts, bool names_variants) {
    size_t count = json_array_size(verdicts);
    spar_text table = {0};
    for (size_t i = 0, shown = 0; i < count && shown < MOST_SHOWN; i++) {
        const json_t *row = json_array_get(verdicts, i);
        if (count <= MOST_SHOWN || !spar_json_says(row, "verdict", "holds")) {
            add_verdict(&table, row, names_variants);
            shown++;
        }
    }
    if (count) {
        printf("\nClaims: %d hold, %d fail, %d undecided.%s\n",
               spar_verdicts_count(verdicts, "holds"), spar_verdicts_count(verdicts, "fails"),
               spar_verdicts_count(verdicts, "undecided"),
               count > MOST_SHOWN ? " All are in claims.csv." : "");
    }
    spar_print_table(&table, "  ", "ll");
    json_decref(verdicts);
}
