#include "tournaments/command/print_claims.h"

#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/util/format.h"

/* Beyond this many, those that hold are left to the file. */
enum { MOST_SHOWN = 60 };

static void add_figure(spar_text *table, const spar_claim_verdict *row) {
    /* The value of an all or an any only repeats the verdict. */
    bool is_truth =
        (spar_string_starts(row->part, "all") || spar_string_starts(row->part, "any")) &&
        spar_string_ends(row->part, ")");
    spar_estimate figure = is_truth ? SPAR_NO_ESTIMATE : row->value;
    if (isfinite(figure.value)) {
        spar_text_add(table, "%s", spar_format_figure(figure.value, 4).text);
    }
    spar_add_bounds(table, figure.low, figure.high);
    if (row->basis == SPAR_BASIS_OBSERVED) {
        spar_text_add(table, "%sobserved", isfinite(figure.value) ? ", " : "");
    }
}

static void add_verdict(spar_text *table, const spar_claim_verdict *row, bool names_variants) {
    spar_text_add(table, "%s\t%s",
                  row->verdict == SPAR_CLAIM_FAILS ? "FAILS"
                                                   : spar_claim_status_names[row->verdict],
                  row->claim);
    if (names_variants && row->variant) {
        spar_text_add(table, ", in %s", row->variant);
    }
    spar_text_add(table, ": ");
    add_figure(table, row);
    if (row->verdict != SPAR_CLAIM_HOLDS) {
        /* As a message, it is one line of bounded length. */
        spar_error part;
        spar_error_set(&part, "%s", row->part);
        spar_text_add(table, "\n\t  %s", part.message);
    }
    if (*row->note) {
        spar_text_add(table, "\n\t  %s", row->note);
    }
    if (row->seeds_needed != SPAR_NO_COUNT) {
        spar_text_add(table, "; about %s more would decide it",
                      spar_format_count(row->seeds_needed).text);
    }
    spar_text_add(table, "\n");
}

void spar_print_claims(spar_claim_verdict *verdicts, bool names_variants) {
    int count = (int)arrlen(verdicts);
    spar_text table = {0};
    for (int i = 0, shown = 0; i < count && shown < MOST_SHOWN; i++) {
        if (count <= MOST_SHOWN || verdicts[i].verdict != SPAR_CLAIM_HOLDS) {
            add_verdict(&table, &verdicts[i], names_variants);
            shown++;
        }
    }
    if (count) {
        printf("\nClaims: %d hold, %d fail, %d undecided.%s\n",
               spar_verdicts_count(verdicts, SPAR_CLAIM_HOLDS),
               spar_verdicts_count(verdicts, SPAR_CLAIM_FAILS),
               spar_verdicts_count(verdicts, SPAR_CLAIM_UNDECIDED),
               count > MOST_SHOWN ? " All are in claims.csv." : "");
    }
    spar_print_table(&table, "  ", "ll");
    arrfree(verdicts);
}
