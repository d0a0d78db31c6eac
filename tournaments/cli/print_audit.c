#include "tournaments/cli/print_audit.h"

#include <stdio.h>

#include "core/util/error.h"
#include "core/util/file.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

enum { MOST_SHOWN = 15 };

static void print_second_opinion(const json_t *row, const char *agent) {
    static const char *const words[] = {"It holds", "It vanishes", "It is undecided"};
    int verdict =
        spar_choice_find("holds|vanishes|undecided", spar_json_get_string(row, "stronger_agent"));
    if (verdict < 0) {
        printf("    It was not tested with a stronger agent.\n");
        return;
    }
    printf("    %s with %s: %.2f (%.2f to %.2f).\n", words[verdict], agent,
           spar_json_get_number(row, "stronger_value"),
           spar_json_get_number(row, "stronger_value_lo"),
           spar_json_get_number(row, "stronger_value_hi"));
}

static void print_finding(const json_t *record, const json_t *row, const char *folder) {
    printf("\n%2.0f. %s\n", spar_json_get_number(row, "rank"),
           spar_json_get_string(row, "finding"));
    if (json_object_get(row, "value_lo")) {
        printf("    Evidence: %s is %.2f (%.2f to %.2f), on %s seeds.\n",
               spar_json_get_string(row, "measure"), spar_json_get_number(row, "value"),
               spar_json_get_number(row, "value_lo"), spar_json_get_number(row, "value_hi"),
               spar_format_count(spar_json_get_integer(row, "seeds")).text);
        print_second_opinion(row, spar_json_get_string(record, "strong_agent"));
    }
    if (json_object_get(row, "match_id")) {
        spar_text command = {0};
        spar_shell_replay(&command, spar_path_join(folder, spar_json_get_string(row, "run")).text,
                          spar_json_get_integer(row, "match_id"));
        printf("    To see it: %s --trace\n", spar_text_string(&command));
        spar_text_free(&command);
    }
}

void spar_print_audit(const json_t *record, const char *folder) {
    const json_t *runs = json_object_get(record, "runs");
    const json_t *findings = json_object_get(record, "findings");
    const json_t *gaps = json_object_get(record, "gaps");
    int64_t matches = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        matches += spar_json_get_integer(json_array_get(runs, i), "matches");
    }
    printf("%s: an audit of %s, with %s matches in %s. The examiner was %s.\n",
           spar_json_get_string(record, "name"), spar_json_get_string(record, "game"),
           spar_format_count(matches).text,
           spar_format_time(spar_json_get_number(record, "seconds")).text,
           spar_json_get_string(record, "examiner"));
    for (size_t i = 0; i < json_array_size(findings) && i < MOST_SHOWN; i++) {
        print_finding(record, json_array_get(findings, i), folder);
    }
    if (json_array_size(findings) > MOST_SHOWN) {
        printf("\nfindings.csv has %zu more.\n", json_array_size(findings) - MOST_SHOWN);
    }
    printf(json_array_size(findings)
               ? "\nThe evidence allows for the %s comparisons that were made.\n"
               : "\nNothing stood out from noise in %s comparisons. A longer audit can find "
                 "smaller flaws.\n",
           spar_format_count(spar_json_get_integer(record, "comparisons")).text);
    for (size_t i = 0; i < json_array_size(gaps); i++) {
        printf("%s  %s\n", i ? "" : "It is not complete:\n",
               json_string_value(json_array_get(gaps, i)));
    }
    printf("Findings: %s/findings.csv\n", folder);
}
