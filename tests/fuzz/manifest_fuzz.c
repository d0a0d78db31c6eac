/* A run.json that is restored gives matches that can be laid out and written. */
#include <stdlib.h>

#include "core/util/json.h"
#include "tests/fuzz/fuzz.h"
#include "tournaments/results/manifest.h"
#include "tournaments/schedule/rows.h"

static void check_match(const spar_tournament *tournament, const spar_layout *layout, int64_t id) {
    spar_fixture fixture;
    spar_tournament_fixture(tournament, id, &fixture);
    for (int seat = 0; seat < fixture.variant->schedule.seats; seat++) {
        MUST(fixture.agents[seat] >= 0 && fixture.agents[seat] < fixture.variant->schedule.agents);
    }
    spar_record *record = calloc(1, tournament->record_size);
    MUST(record);
    spar_record_skip(record, fixture.variant->rules);
    spar_text rows = {0};
    spar_rows_write(layout, &fixture, record, &rows);
    spar_text room = {0};
    MUST(spar_rows_read(layout, &fixture, &rows, record, &room));
    spar_text_free(&room);
    spar_text_free(&rows);
    free(record);
}

bool fuzz_one(const spar_text *input) {
    static json_t *real;
    real = real ? real : spar_manifest_new(fuzz_tournament());
    spar_error error = {""};
    json_t *manifest = spar_json_parse(input->data, input->length, &error);
    if (!manifest) {
        return false;
    }
    /* Random paths must not be loaded as plug-ins. */
    json_object_del(manifest, "sources");
    if (spar_manifest_differs(manifest, real, &error)) {
        fuzz_refused(&error);
    }
    spar_tournament tournament;
    spar_layout layout = {0};
    error.message[0] = '\0';
    bool ok = (spar_manifest_restore(manifest, fuzz_registry(), &tournament, &error) &&
               spar_layout_init(&layout, &tournament, &error)) ||
              fuzz_refused(&error);
    if (ok) {
        check_match(&tournament, &layout, 0);
        check_match(&tournament, &layout, 2 * tournament.per_seed - 1);
    }
    spar_layout_free(&layout);
    spar_tournament_free(&tournament);
    json_decref(manifest);
    return ok;
}
