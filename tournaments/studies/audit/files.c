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

static bool write_table(const spar_audit *audit, const char *name, const char *header,
                        json_t *rows) {
    spar_text file = {0};
    spar_text text = {0};
    spar_text_add(&file, "%s.csv", name);
    spar_text_add(&text, "%s\n", header);
    spar_cell_rows(&text, header, json_incref(rows));
    bool ok = spar_file_replace(spar_path_join(audit->folder, spar_need(file.data)).text, &text,
                                audit->error);
    spar_text_free(&file);
    spar_text_free(&text);
    return ok;
}

bool spar_audit_write(const spar_audit *audit, const json_t *record) {
    bool ok = spar_file_replace_json(spar_path_join(audit->folder, SPAR_AUDIT_FILE).text, record,
                                     audit->error) &&
              write_table(
                  audit, "findings",
                  "rank,kind,subject,severity,finding,measure," ESTIMATE(
                      "value") ",seeds,stronger_agent," ESTIMATE("stronger_value") ",run,match_id",
                  json_object_get(record, "findings"));
    for (int i = 0; ok && i < SPAR_COUNT(measures); i++) {
        json_t *rows = json_object_get(json_object_get(record, "measures"), measures[i].name);
        ok = !rows || write_table(audit, measures[i].name, measures[i].header, rows);
    }
    return ok;
}
