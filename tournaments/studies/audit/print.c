/* An audit, for people. */
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/studies/audit/audit.h"
#include "tournaments/util/format.h"

enum { MOST_SHOWN = 15 };

static void print_second_opinion(const spar_finding *finding, const char *agent) {
    static const char *const words[] = {"It holds", "It vanishes", "It is undecided"};
    int verdict = spar_choice_find("holds|vanishes|undecided", finding->stronger_agent);
    if (verdict < 0) {
        printf("    It was not tested with a stronger agent.\n");
        return;
    }
    spar_estimate value = finding->stronger_value;
    printf("    %s with %s: %.2f (%.2f to %.2f).\n", words[verdict], agent, value.value, value.low,
           value.high);
}

static void print_finding(const spar_audit *audit, const spar_finding *finding,
                          const char *folder) {
    printf("\n%2d. %s\n", (int)finding->rank, finding->finding);
    spar_estimate value = finding->value;
    if (isfinite(value.low)) {
        printf("    Evidence: %s is %.2f (%.2f to %.2f), on %s seeds.\n", finding->measure,
               value.value, value.low, value.high, spar_format_count(finding->seeds).text);
        print_second_opinion(finding, spar_roster_name(audit->stronger));
    }
    if (finding->run) {
        spar_text command = {0};
        spar_shell_replay(&command, spar_path_join(folder, finding->run).text, finding->match_id);
        printf("    To see it: %s --trace\n", spar_text_string(&command));
        spar_text_free(&command);
    }
}

void spar_audit_print(const spar_study *study) {
    const spar_audit *audit = study->state;
    const char *folder = study->folder.path.text;
    int count = (int)arrlen(audit->findings.items);
    int64_t matches = 0;
    for (const spar_trial *trial = audit->trials; trial; trial = trial->next) {
        matches += trial->seeds * trial->tournament.per_seed;
    }
    printf("%s: an audit of %s, with %s matches in %s. The examiner was %s.\n", audit->subject.name,
           audit->subject.game->table.name, spar_format_count(matches).text,
           spar_format_time(audit->seconds).text, spar_roster_name(audit->examiner));
    for (int i = 0; i < count && i < MOST_SHOWN; i++) {
        print_finding(audit, &audit->findings.items[i], folder);
    }
    if (count > MOST_SHOWN) {
        printf("\nfindings.csv has %d more.\n", count - MOST_SHOWN);
    }
    printf(count ? "\nThe evidence allows for the %s comparisons that were made.\n"
                 : "\nNothing stood out from noise in %s comparisons. A longer audit can find "
                   "smaller flaws.\n",
           spar_format_count(arrlen(audit->hypotheses)).text);
    if (json_array_size(audit->gaps)) {
        printf("It is not complete:\n");
        spar_print_lines(audit->gaps, "  ");
    }
    printf("Findings: %s/findings.csv\n", folder);
}
