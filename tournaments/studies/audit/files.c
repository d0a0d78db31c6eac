/* What an audit writes beside its runs. */
#include "tournaments/studies/audit/audit.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/disk.h"

#define ESTIMATE(name) name, name "_lo", name "_hi"

static const struct {
    const char *name;
    const char *columns[15]; /* They end with NULL. */
} measures[] = {
    {"seats", {"agent", "seat", ESTIMATE("edge"), "exact"}},
    {"sides", {"side", "opponent_side", ESTIMATE("score")}},
    {"payoffs", {"agent", "opponent", ESTIMATE("score")}},
    {"equilibrium", {"agent", "weight", ESTIMATE("score")}},
    {"options",
     {"agent", "option", ESTIMATE("pick_rate"), ESTIMATE("take_rate"), ESTIMATE("share"),
      ESTIMATE("value")}},
    {"sensitivity",
     {"parameter", "change", "from", "to", "outcome", ESTIMATE("effect"), "confirmed"}},
    {"skill", {"agent", "budget", ESTIMATE("score")}},
    {"luck", {"agent", ESTIMATE("spread")}},
    {"snowball", {"tenth", ESTIMATE("leader_wins")}},
    {"course", {"measure", ESTIMATE("value")}},
    {"difficulty", {"stage", "tier", "agent", ESTIMATE("clear_rate"), "flag"}},
};

/* With no row, it is the header. JSON keeps a whole value as an integer, so only a column's name
 * tells whether it holds fractions. */
static void add_line(spar_text *text, const char *const *columns, const json_t *row) {
    for (; *columns; columns++) {
        const json_t *value = json_object_get(row, *columns);
        bool is_whole = spar_choice_find("seat|budget|tenth|stage|tier", *columns) >= 0;
        if (!row || json_is_null(value)) {
            spar_text_add(text, "%s", row ? "-" : *columns);
        } else if (json_is_number(value) && !is_whole) {
            spar_cell_real(text, json_number_value(value), 6);
        } else {
            spar_cell_json(text, value);
        }
        spar_text_add(text, columns[1] ? "," : "\n");
    }
}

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
            add_line(&text, measures[i].columns, NULL);
            for (size_t row = 0; row < json_array_size(rows); row++) {
                add_line(&text, measures[i].columns, json_array_get(rows, row));
            }
            write_table(audit->study, measures[i].name, &text);
        }
    }
}
