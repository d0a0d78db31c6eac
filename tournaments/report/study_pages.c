/* Gathers the data of the reports that rest on several runs. */
#include <dirent.h>
#include <stdlib.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/replay/replay_builder.h"
#include "tournaments/report/packed.h"
#include "tournaments/report/report.h"
#include "tournaments/results/manifest.h"
#include "tournaments/util/json_rows.h"

enum {
    MOST_CHANGES = 20000,
    MOST_PARAMS = 5000,
    MOST_CANDIDATES = 5000,
    AUDIT_REPLAYS_BYTES = 3600000,
    MOST_REPLAY_BYTES = 400000,
    MOST_AUDIT_REPLAYS = 24
};

static json_t *pack_first(const json_t *rows, size_t most) {
    spar_packed table = {most};
    for (size_t i = 0; i < json_array_size(rows) && !table.is_cut; i++) {
        spar_packed_add(&table, json_pack("[O]", json_array_get(rows, i)));
    }
    return spar_packed_finish(&table);
}

/* Adds, as keys, what a run's manifest says against trusting it. */
static void add_doubts(json_t *doubts, const json_t *manifest, const char *name) {
    const json_t *reasons = json_object_get(manifest, "unrepeatable_because");
    spar_error doubt;
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        spar_error_set(&doubt, "Another run may differ: %s.",
                       json_string_value(json_array_get(reasons, i)));
        json_object_set(doubts, doubt.message, json_true());
    }
    if (name && !json_is_true(json_object_get(json_object_get(manifest, "progress"), "finished"))) {
        spar_error_set(&doubt, "The run %s is unfinished.", name);
        json_object_set(doubts, doubt.message, json_true());
    }
}

/* The doubts about every run in a folder of runs. */
static json_t *gather_doubts(const char *folder) {
    json_t *doubts = spar_need(json_object());
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        spar_path path = spar_path_join(folder, entries[i]->d_name);
        spar_error ignored;
        json_t *manifest =
            *entries[i]->d_name == '.' ? NULL : spar_manifest_load(path.text, &ignored);
        add_doubts(doubts, manifest, NULL);
        json_decref(manifest);
        free(entries[i]);
    }
    free((void *)entries);
    return doubts;
}

bool spar_report_comparison(const char *folder, const spar_stored runs[2], json_t *comparison,
                            spar_error *error) {
    json_t *doubts = spar_need(json_object());
    json_t *data = spar_need(json_copy(comparison));
    const json_t *changes = json_object_get(comparison, "changes");
    for (int i = 0; i < 2; i++) {
        add_doubts(doubts, runs[i].manifest, runs[i].folder);
        json_object_set_new(data, i ? "after" : "before", json_string(runs[i].folder));
    }
    json_int_t changed = 0;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        changed += spar_json_says(json_array_get(changes, i), "verdict", "changed");
    }
    json_object_update_new(
        data, json_pack("{ss,si,so,sI,so,so,so}", "game", runs[1].tournament.game->table.name,
                        "variant_count", runs[1].tournament.variant_count, "doubts", doubts,
                        "changed", changed, "changes", pack_first(changes, MOST_CHANGES), "params",
                        pack_first(json_object_get(comparison, "params"), MOST_PARAMS), "claims",
                        spar_packed_claims(
                            spar_verdicts_from_json(json_object_get(comparison, "claims")))));
    return spar_report_write(folder, "compare", "What changed", data, error);
}

static json_t *show_finding(spar_replay_builder *builder, const char *run, int64_t id, json_t *kept,
                            spar_registry *registry) {
    spar_error ignored;
    json_t *manifest = spar_manifest_load(run, &ignored);
    spar_tournament tournament = {0};
    spar_layout layout = {0};
    json_t *match = NULL;
    if (manifest && !spar_manifest_import(manifest) &&
        spar_manifest_restore(manifest, registry, &tournament, &ignored) &&
        spar_layout_init(&layout, &tournament, &ignored)) {
        spar_fixture fixture;
        spar_tournament_fixture(&tournament, id, &fixture);
        /* A match whose agents cannot be restored is still described. */
        if (registry) {
            spar_manifest_restore_agents(manifest, &fixture, &ignored);
        }
        builder->move_timeout = tournament.move_timeout;
        match = spar_replay_builder_show(builder, run, &layout, &fixture, kept, 0);
    }
    spar_layout_free(&layout);
    spar_tournament_free(&tournament);
    json_decref(manifest);
    return match;
}

/* Gives each finding the key of its `match` in the object that it returns. */
static json_t *show_findings(const char *folder, const json_t *findings, spar_registry *registry,
                             double seconds) {
    json_t *matches = spar_need(json_object());
    json_t *kept = spar_replays_load(folder);
    size_t count = json_array_size(findings);
    size_t shares = count < MOST_AUDIT_REPLAYS ? count : MOST_AUDIT_REPLAYS;
    size_t bytes = AUDIT_REPLAYS_BYTES / (shares ? shares : 1);
    spar_replay_builder builder = {spar_replay_builder_seconds(seconds),
                                   bytes < MOST_REPLAY_BYTES ? bytes : MOST_REPLAY_BYTES};
    for (size_t i = 0; i < count; i++) {
        json_t *finding = json_array_get(findings, i);
        const char *run = spar_json_get_string(finding, "run");
        int64_t id = spar_json_get_integer(finding, "match_id");
        if (!json_is_integer(json_object_get(finding, "match_id")) || id < 0) {
            continue;
        }
        spar_error key;
        spar_error_set(&key, "%lld in %s", (long long)id, run);
        if (!json_object_get(matches, key.message)) {
            spar_path path = spar_path_join(folder, run);
            builder.seconds *= json_object_size(matches) < MOST_AUDIT_REPLAYS;
            json_object_set_new(matches, key.message,
                                show_finding(&builder, path.text, id,
                                             json_object_get(kept, key.message), registry));
        }
        json_object_set_new(finding, "match", json_string(key.message));
    }
    json_decref(kept);
    return matches;
}

static json_t *load_study(const char *folder, const char *name, spar_error *error) {
    spar_path path = spar_path_join(folder, name);
    json_t *study = spar_json_load(path.text, error);
    json_object_set_new(study, "doubts", gather_doubts(folder));
    return study;
}

bool spar_report_audit(const char *folder, spar_registry *registry, double replay_seconds,
                       spar_error *error) {
    json_t *audit = load_study(folder, "audit.json", error);
    if (!audit) {
        return false;
    }
    json_t *matches =
        show_findings(folder, json_object_get(audit, "findings"), registry, replay_seconds);
    json_object_set_new(audit, "matches", matches);
    if (registry && !spar_replays_save(folder, matches, error)) {
        json_decref(audit);
        return false;
    }
    spar_error title;
    spar_error_set(&title, "Audit of %s", spar_json_get_string(audit, "game"));
    return spar_report_write(folder, "audit", title.message, audit, error);
}

bool spar_report_tuning(const char *folder, spar_error *error) {
    json_t *tuning = load_study(folder, "tune.json", error);
    if (!tuning) {
        return false;
    }
    json_t *candidates = json_object_get(tuning, "candidates");
    json_object_set_new(tuning, "candidate_count",
                        json_integer((json_int_t)json_array_size(candidates)));
    for (size_t i = json_array_size(candidates); i-- > MOST_CANDIDATES;) {
        json_array_remove(candidates, i);
    }
    return spar_report_write(folder, "tune", spar_json_get_string(tuning, "name"), tuning, error);
}
