#include <stdio.h>
#include <stdlib.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/print.h"
#include "tournaments/cli/showing.h"
#include "tournaments/config/config.h"
#include "tournaments/results/manifest.h"
#include "tournaments/results/scan.h"

/* If the replay does not agree, the call's error says how. */
static spar_exit conclude(spar_call *call, const spar_showing *showing, bool agrees) {
    if (showing->is_json) {
        json_t *result = spar_showing_json(showing);
        json_object_set_new(result, "reproduced", json_boolean(agrees));
        spar_print_json(result);
    } else {
        spar_showing_print(showing);
        printf("%s", agrees ? "\nThe replay agrees with what was stored.\n" : "");
    }
    fflush(stdout);
    if (!agrees) {
        fprintf(stderr, "spar: %s\n", call->error.message);
    }
    bool faulted = showing->lane->record.ending == SPAR_GAME_FAULT;
    spar_exit status = spar_showing_write_page(showing, &call->error);
    return status == SPAR_EXIT_DONE && (faulted || !agrees) ? SPAR_EXIT_FAILED : status;
}

static spar_exit replay_file(spar_call *call, spar_showing *showing) {
    const char *path = call->words[0];
    json_t *json = spar_json_load(path, &call->error);
    if (!json) {
        spar_path manifest = spar_path_join(path, SPAR_MANIFEST_FILE);
        if (spar_path_is_file(manifest.text)) {
            spar_error_set(&call->error, "%s is a results folder, so give a MATCH_ID after it",
                           path);
        }
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_recording recording;
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (spar_recording_open(&recording, json, call->registry, &call->error)) {
        showing->rules = recording.rules;
        showing->seed = recording.seed;
        showing->tick_limit = recording.tick_limit;
        showing->recording = &recording;
        memcpy(showing->agents, recording.agents, sizeof showing->agents);
        spar_showing_play(showing);
        status = conclude(call, showing,
                          spar_recording_agrees(&recording, &showing->lane->record, &call->error));
        spar_showing_free(showing);
        showing->recording = NULL;
    } else {
        spar_error_locate(&call->error, "%s", path);
    }
    spar_recording_free(&recording);
    return status;
}

static bool same_rows(const spar_layout *layout, const spar_fixture *fixture,
                      const spar_record *stored, const spar_record *played, spar_error *error) {
    spar_text was = {0};
    spar_text now = {0};
    spar_rows_write(layout, fixture, stored, &was);
    spar_rows_write(layout, fixture, played, &now);
    bool same = strcmp(spar_text_string(&was), spar_text_string(&now)) == 0;
    spar_error_set(error, "the replay differs. Stored: %.450s Played: %.450s", was.data, now.data);
    spar_text_free(&was);
    spar_text_free(&now);
    return same;
}

static spar_exit replay_fixture(spar_call *call, spar_showing *showing, const json_t *manifest,
                                const spar_tournament *tournament, int64_t id) {
    const char *folder = call->words[0];
    spar_error *error = &call->error;
    spar_fixture fixture;
    spar_tournament_fixture(tournament, id, &fixture);
    spar_record *stored = spar_take(&call->pool, 1, tournament->record_size);
    spar_layout layout = {0};
    bool ready =
        (spar_manifest_restore_agents(manifest, tournament, &fixture, error) ||
         SPAR_FAIL_AT(error, "%s cannot be replayed", folder)) &&
        spar_layout_init(&layout, tournament, error) &&
        spar_scan_find(folder, &layout, &fixture, stored, error) &&
        (stored->ending != SPAR_END_SKIPPED ||
         SPAR_FAIL(error, "match %s was skipped, so there is nothing to replay", call->words[1]));
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (ready) {
        showing->rules = fixture.venue->rules;
        showing->seed = fixture.seed;
        for (int seat = 0; seat < showing->rules->seats; seat++) {
            showing->agents[seat] = *spar_fixture_agent(&fixture, seat);
        }
        spar_showing_play(showing);
        status = conclude(call, showing,
                          same_rows(&layout, &fixture, stored, &showing->lane->record, error));
        spar_showing_free(showing);
    }
    spar_layout_free(&layout);
    return status;
}

static spar_exit replay_row(spar_call *call, spar_showing *showing) {
    int64_t id = 0;
    if (!spar_parse_integer(call->words[1], 0, SPAR_MAX_EXACT, &id, &call->error)) {
        spar_error_locate(&call->error, "MATCH_ID");
        return SPAR_EXIT_BAD_INPUT;
    }
    json_t *manifest = spar_manifest_load(call->words[0], &call->error);
    spar_tournament tournament = {0};
    bool ready =
        manifest && (spar_manifest_restore(manifest, call->registry, &tournament, &call->error) ||
                     SPAR_FAIL_AT(&call->error, "%s/" SPAR_MANIFEST_FILE, call->words[0]));
    if (!spar_call_value(call, "move-timeout")) {
        showing->move_timeout = tournament.move_timeout;
    }
    spar_exit status =
        ready ? replay_fixture(call, showing, manifest, &tournament, id) : SPAR_EXIT_BAD_INPUT;
    spar_tournament_free(&tournament);
    json_decref(manifest);
    return status;
}

static spar_exit run(spar_call *call) {
    spar_showing showing = {.move_timeout = SPAR_DEFAULT_MOVE_TIMEOUT,
                            .is_traced = spar_call_value(call, "trace") != NULL,
                            .page = spar_call_value(call, "html"),
                            .is_json = spar_call_value(call, "json") != NULL};
    if (!spar_call_move_timeout(call, &showing.move_timeout)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    return call->word_count == 1 ? replay_file(call, &showing) : replay_row(call, &showing);
}

static const spar_flag flags[] = {
    SPAR_TRACE_FLAG, SPAR_HTML_FLAG, SPAR_TIMEOUT_FLAG, SPAR_JSON_FLAG, {0}};

const spar_command spar_replay_command = {
    "replay",
    "(DIR MATCH_ID | FILE)",
    1,
    2,
    "Play a row or a recording again, and check that it ends the same.",
    "spar replay results/quickstart 17 --trace",
    flags,
    run,
};
