/* What an audit writes beside its runs. */
#include "tournaments/studies/audit/audit.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/disk.h"

#define ESTIMATE(name) name "," name "_lo," name "_hi"

static const struct {
    const char *name;
    const char *header;
} measures[] = {
    {"seats", "agent,seat," ESTIMATE("edge") ",exact"},
    {"sides", "side,opponent_side," ESTIMATE("score")},
    {"payoffs", "agent,opponent," ESTIMATE("score")},
    {"equilibrium", "agent,weight," ESTIMATE("score")},
    {"options", "agent,option," ESTIMATE("pick_rate") "," ESTIMATE("take_rate") "," ESTIMATE(
                    "share") "," ESTIMATE("value")},
    {"sensitivity", "parameter,change,from,to,outcome," ESTIMATE("effect") ",confirmed"},
    {"skill", "agent,budget," ESTIMATE("score")},
    {"luck", "agent," ESTIMATE("spread")},
    {"snowball", "tenth," ESTIMATE("leader_wins")},
    {"course", "measure," ESTIMATE("value")},
    {"difficulty", "stage,tier,agent," ESTIMATE("clear_rate") ",flag"},
};

/* Frees the text. */
static void write_table(spar_study *study, const char *name, spar_text *text) {
    char file[32];
    snprintf(file, sizeof file, "%s.csv", name);
    if (study->status != SPAR_EXIT_CANNOT_GO_ON &&
        !spar_file_replace(spar_path_join(study->folder.path.text, file).text, text,
                           study->error)) {
        study->status = SPAR_EXIT_CANNOT_GO_ON;
    }
    spar_text_free(text);
}

void spar_audit_write_tables(const spar_audit *audit) {
    spar_text text = {0};
    spar_fields_csv_header(spar_finding_fields(), &text);
    spar_fields_csv_rows(spar_finding_fields(), audit->findings.items, &text);
    write_table(audit->study, "findings", &text);
    for (int i = 0; i < SPAR_COUNT(measures); i++) {
        json_t *rows = json_object_get(audit->measures, measures[i].name);
        if (rows) {
            spar_text_add(&text, "%s\n", measures[i].header);
            spar_cell_rows(&text, measures[i].header, json_incref(rows));
            write_table(audit->study, measures[i].name, &text);
        }
    }
}
