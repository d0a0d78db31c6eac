/* An audit, for people. */
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/command/print.h"
#include "tournaments/studies/audit/findings.h"
#include "tournaments/studies/audit/lineage.h"
#include "tournaments/util/format.h"
#include "tournaments/util/json_rows.h"

static void print_finding(const spar_finding *finding, const char *folder) {
    printf("\n%2d. %s\n", (int)finding->rank, finding->finding);
    spar_estimate value = finding->value;
    spar_estimate again = finding->stronger_value;
    if (isfinite(value.low)) {
        printf("    Evidence: %s is %.2f (%.2f to %.2f), on %s seeds.\n", finding->measure,
               value.value, value.low, value.high, spar_format_count(finding->seeds).text);
        printf("    From another start it is %.2f (%.2f to %.2f).\n", again.value, again.low,
               again.high);
    }
    if (finding->script) {
        printf("    The script: %s\n", spar_path_join(folder, finding->script).text);
    }
    if (finding->run) {
        spar_auto_text command = {0};
        spar_shell_replay(&command, spar_path_join(folder, finding->run).text, finding->match_id);
        printf("    To see it: %s --trace\n", spar_text_string(&command));
    }
}

static void print_trust(const spar_audit *audit) {
    spar_text table = {0};
    bool is_contest = spar_audit_is_contest(audit);
    const json_t *rows = json_object_get(audit->measures, "strength");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double even = is_contest ? 0.5 : 0;
        if (json_object_get(row, "lead")) {
            spar_text_add(&table, "%s\t%.2f\t(%.2f to %.2f)\n",
                          spar_json_get_string(row, "opponent"),
                          even + spar_json_get_number(row, "lead"),
                          even + spar_json_get_number(row, "lead_lo"),
                          even + spar_json_get_number(row, "lead_hi"));
        }
    }
    if (table.length) {
        printf("\nThe best play that it found scores %s:\n",
               is_contest ? "against each known agent" : "this much more than each known agent");
        spar_print_table(&table, "  ", "lrl");
    }
    if (audit->main && spar_contrast_deals(&audit->main->response) > 0) {
        spar_estimate gain = spar_lineage_response_gain(audit->main);
        printf("A best response still gained %.2f (%.2f to %.2f).\n", gain.value, gain.low,
               gain.high);
    }
    if (audit->weakness) {
        printf("It gives no verdict on options or strategies: %s.\n", audit->weakness);
    }
}

static void print_fix(const json_t *fix, const char *folder) {
    printf("\n%s\n", spar_json_get_string(fix, "summary"));
    bool is_confirmed = json_is_true(json_object_get(fix, "confirmed"));
    const json_t *changes = json_object_get(fix, "changes");
    if (!is_confirmed && json_array_size(changes)) {
        printf("It got as far as:\n");
    }
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        printf("  %s from %.15g to %.15g\n", spar_json_get_string(change, "parameter"),
               spar_json_get_number(change, "from"), spar_json_get_number(change, "to"));
    }
    const json_t *findings = json_object_get(fix, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        printf("%s  %s\n", i ? "" : "The last audit found:\n",
               spar_json_get_string(json_array_get(findings, i), "finding"));
    }
    if (is_confirmed) {
        printf("The change, for \"params\" or --params: %s/params.json\n", folder);
    }
}

void spar_audit_print(const spar_study *study) {
    const spar_audit *audit = study->state;
    const char *folder = study->folder.path.text;
    int count = (int)arrlen(audit->findings.items);
    printf("%s: an audit of %s, with %s matches in %s.\n", audit->subject.name,
           audit->subject.game->table.name, spar_format_count(spar_audit_count_matches(audit)).text,
           spar_format_time(audit->seconds).text);
    if (audit->moved_to) {
        printf("It was made on %s, since the tier that was given is won or lost whatever one "
               "chooses.\n",
               audit->moved_to);
    }
    for (int i = 0; i < count; i++) {
        print_finding(&audit->findings.items[i], folder);
    }
    printf(count
               ? "\nThe evidence allows for the %s comparisons that were made.\n"
               : "\nNothing stood out in %s comparisons. A longer audit can find smaller flaws.\n",
           spar_format_count(spar_findings_comparisons(audit)).text);
    print_trust(audit);
    if (json_array_size(audit->gaps)) {
        printf("It is not complete:\n");
        spar_print_lines(audit->gaps, "  ");
    }
    if (audit->fix) {
        print_fix(audit->fix, folder);
    }
    printf("Findings: %s/findings.csv\n", folder);
}
