#include "tournaments/runner/history.h"

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/util/system.h"

/* Both map a key, as below, to a count or to what was found. */
static json_t *counts;
static json_t *findings;

typedef struct key {
    char text[24];
} key;

/* A bundled script is as good as another, but each external program is code of its own. */
static key key_of(const spar_agent *agent, bool is_for_code, char purpose) {
    spar_text text = {0};
    spar_text_add(&text, "%s %s", agent->type.table.name, agent->type.fingerprint);
    if (!is_for_code || spar_agent_is_external(agent)) {
        spar_text_add(&text, " %s", agent->folder);
        spar_json_write(agent->options.values, JSON_COMPACT, &text);
        spar_json_write(agent->files, JSON_COMPACT, &text);
    }
    key made;
    snprintf(made.text, sizeof made.text, "%c%s", purpose,
             spar_hash_format(spar_hash(text.data, text.length, 0)).text);
    spar_text_free(&text);
    return made;
}

static key deed_key(const spar_party *party, spar_deed deed) {
    return key_of(party->entrant->agent, deed >= SPAR_CODE_CHECKED, (char)('0' + deed));
}

int spar_history_count(const spar_party *party, spar_deed deed) {
    return (int)spar_json_get_integer(counts, deed_key(party, deed).text);
}

void spar_history_note(const spar_party *party, spar_deed deed) {
    counts = counts ? counts : spar_need(json_object());
    json_object_set_new(counts, deed_key(party, deed).text,
                        json_integer(spar_history_count(party, deed) + 1));
}

bool spar_history_suspects(const spar_party *party) {
    return findings && json_object_get(findings, key_of(party->entrant->agent, true, 'c').text);
}

static key finding_key(const spar_tournament *tournament, const spar_party *party) {
    if (party->entrant) {
        return key_of(party->entrant->agent, false, 'a');
    }
    key made;
    snprintf(made.text, sizeof made.text, "g%s", tournament->game->fingerprint);
    return made;
}

void spar_history_keep(const spar_tournament *tournament, const spar_party *party) {
    findings = findings ? findings : spar_need(json_object());
    json_object_set_new(findings, finding_key(tournament, party).text,
                        json_pack("{sb,sb,ss}", "isolated", party->is_isolated, "unrepeatable",
                                  party->is_unrepeatable, "reason", party->reason));
    if (party->entrant) {
        json_object_set(findings, key_of(party->entrant->agent, true, 'c').text, json_true());
    }
}

void spar_history_recall(const spar_tournament *tournament, spar_purity *purity) {
    for (int i = 0; findings && i <= purity->game; i++) {
        const spar_party *party = &purity->parties[i];
        if (!party->entrant && i != purity->game) {
            continue;
        }
        const json_t *found = json_object_get(findings, finding_key(tournament, party).text);
        if (json_is_true(json_object_get(found, "isolated"))) {
            spar_purity_isolate(purity, i, spar_json_get_string(found, "reason"));
        }
        if (json_is_true(json_object_get(found, "unrepeatable"))) {
            spar_purity_doubt(purity, i, spar_json_get_string(found, "reason"));
        }
    }
}
