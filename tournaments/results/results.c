#include "tournaments/results/results.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/text.h"
#include "tournaments/results/scan.h"
#include "tournaments/results/tables.h"
#include "tournaments/util/disk.h"

static bool fail_on_matches(const spar_results *results, const char *verb, spar_error *error) {
    return SPAR_FAIL(error, "%s/" SPAR_MATCHES_FILE ": cannot %s: %s", results->folder.path.text,
                     verb, strerror(errno));
}

static void free_totals(spar_results *results) {
    spar_stream_free(&results->group);
    spar_tally_free(&results->tally);
    spar_evidence_free(&results->evidence);
    spar_arena_free(&results->totals);
    spar_hasher_free(results->hasher);
}

static bool count_match(spar_results *results, const spar_fixture *fixture,
                        const spar_record *record) {
    results->matches++;
    if (spar_stream_add(&results->group, fixture, record)) {
        spar_tally_add(&results->tally, &results->group);
        spar_evidence_add(&results->evidence, &results->group);
        spar_stream_clear(&results->group);
    }
    spar_reservoirs_add(&results->reservoirs, fixture, record);
    if (fixture->ends_seed) {
        spar_stop_look(&results->stop, results->tournament, &results->tally, &results->evidence);
    }
    return spar_fault_policy_add(&results->fault_policy, fixture, record);
}

static void clear_totals(spar_results *results) {
    free_totals(results);
    spar_stream_init(&results->group, results->tournament, results->tournament->largest_group);
    spar_tally_init(&results->tally, results->tournament);
    results->stop = spar_stop_begin(results->tournament);
    spar_evidence_init(&results->evidence, results->tournament);
    spar_fault_policy_init(&results->fault_policy, results->tournament, &results->totals);
    spar_reservoirs_init(&results->reservoirs, results->tournament, &results->totals);
    results->hasher = spar_need(spar_hasher_new());
    results->matches = results->bytes = 0;
    spar_text_clear(&results->buffer);
}

static bool open_matches(spar_results *results, spar_error *error) {
    spar_path path = spar_path_join(results->folder.path.text, SPAR_MATCHES_FILE);
    if (results->file >= 0) {
        close(results->file);
    }
    results->file = open(path.text, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    return results->file >= 0 || fail_on_matches(results, "open", error);
}

/* Leaves in the file just the bytes that were counted, which have LF line ends. */
static bool trim_matches(spar_results *results, spar_error *error) {
    if (lseek(results->file, 0, SEEK_END) == results->bytes) {
        return true;
    }
    spar_path path = spar_path_join(results->folder.path.text, SPAR_MATCHES_FILE);
    return spar_file_restore_line_ends(path.text, error) && open_matches(results, error) &&
           (ftruncate(results->file, results->bytes) == 0 ||
            fail_on_matches(results, "write", error));
}

/* Refuses rows that are not those of the last checkpoint, once the cursor has read all that it can.
 */
static bool check_unchanged(const spar_results *results, spar_cursor *in, const char *path,
                            spar_error *error) {
    int64_t vouched = in->checkpoint.bytes;
    if (spar_is_imported(results->tournament->variants) &&
        (!in->is_vouched || in->bytes != vouched)) {
        return SPAR_FAIL(
            error, "%s: it has been changed since spar wrote it. Import the file again", path);
    }
    if (!in->is_vouched && (in->bytes >= vouched || spar_cursor_finds_damage(in))) {
        return SPAR_FAIL(error,
                         "%s: it has been changed since spar wrote it, %s line %" PRId64
                         ". Put the original back, or run with --fresh to move it aside",
                         path, in->bytes >= vouched ? "before" : "near", in->lines + 1);
    }
    /* A run cuts off what follows its last row. A reader cannot tell which part is the run's. */
    return results->file >= 0 || !in->is_vouched ||
           spar_cursor_check_end(in, results->folder.path.text, error);
}

/* Rebuilds the totals from the file, and cuts off what a crash left at its end. */
static spar_exit read_back(spar_results *results, spar_checkpoint progress, spar_error *error) {
    clear_totals(results);
    spar_path path = spar_path_join(results->folder.path.text, SPAR_MATCHES_FILE);
    SPAR_AUTO(spar_cursor_close) spar_cursor in;
    if (!spar_cursor_open(&in, &results->layout, fopen(path.text, "rbe"), progress)) {
        spar_text_append(&results->buffer, results->layout.header.bytes,
                         results->layout.header.size);
    }
    spar_record *record = spar_take(&results->totals, 1, results->tournament->record_size);
    for (spar_fixture fixture; spar_cursor_next(&in, &fixture, record);) {
        count_match(results, &fixture, record);
    }
    results->bytes = in.bytes;
    spar_hasher_free(results->hasher);
    results->hasher = in.hasher;
    in.hasher = NULL;
    bool is_read = !spar_cursor_has_failed(&in) || fail_on_matches(results, "read", error);
    if (is_read && !check_unchanged(results, &in, path.text, error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    bool ok = is_read && (results->file < 0 || trim_matches(results, error));
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
}

void spar_results_add_progress(spar_results *results, const spar_run_info *info) {
    for (int i = 0; i < results->tournament->entrant_count; i++) {
        const json_t *stored = json_array_get(info->timings, (size_t)i);
        results->timings[i].matches += json_integer_value(json_array_get(stored, 0));
        results->timings[i].decisions += json_integer_value(json_array_get(stored, 1));
        results->timings[i].nanoseconds += json_integer_value(json_array_get(stored, 2));
    }
    results->restarts += info->progress.restarts;
    results->retries += info->progress.retries;
    results->wants_redo |= spar_purity_add(&results->purity, info->checks);
}

static json_t *list_caveats(const spar_results *results, bool finished) {
    json_t *caveats = json_array();
    if (results->fault_policy.counts[SPAR_TIMEOUT]) {
        json_array_append_new(caveats, json_string("a time limit decided some matches"));
    }
    if (results->fault_policy.has_stray_skips) {
        json_array_append_new(caveats,
                              json_string("it skipped matches that could be played, and fills "
                                          "them in when it is run again"));
    }
    const spar_purity *purity = &results->purity;
    if (!finished && !purity->rows_checked && !purity->any_unrepeatable &&
        spar_rules_are_external(results->tournament->variants->rules)) {
        json_array_append_new(caveats, json_string("the engine has yet to play a seed again"));
    }
    for (int i = 0; purity->any_unrepeatable && i <= purity->game; i++) {
        if (purity->parties[i].is_unrepeatable) {
            json_array_append_new(caveats,
                                  json_string(spar_party_describe(&purity->parties[i]).text));
        }
    }
    spar_manifest_list_unrepeatable(results->manifest, caveats);
    return caveats;
}

static bool write_manifest(spar_results *results, bool finished, spar_error *error) {
    json_t *timings = json_array();
    for (int i = 0; i < results->tournament->entrant_count; i++) {
        const spar_timing *timing = &results->timings[i];
        json_array_append_new(timings, json_pack("[III]", (json_int_t)timing->matches,
                                                 (json_int_t)timing->decisions,
                                                 (json_int_t)timing->nanoseconds));
    }
    json_t *caveats = list_caveats(results, finished);
    json_object_set_new(results->manifest, "repeatable", json_boolean(!json_array_size(caveats)));
    json_object_set_new(results->manifest, "unrepeatable_because", caveats);
    if (results->stop.is_armed) {
        json_object_set_new(results->manifest, "stop",
                            spar_stop_describe(&results->stop, results->tournament));
    }
    spar_hash_text hash = spar_hash_format(spar_hasher_value(results->hasher));
    spar_checkpoint checkpoint = {.finished = finished,
                                  .seeds = results->tally.seeds,
                                  .matches = results->matches,
                                  .bytes = results->bytes,
                                  .hash = hash.text,
                                  .restarts = results->restarts,
                                  .timeouts = results->fault_policy.counts[SPAR_TIMEOUT],
                                  .retries = results->retries};
    json_t *progress = spar_fields_object(spar_checkpoint_fields(), &checkpoint);
    json_object_set_new(progress, "checks", spar_purity_describe(&results->purity));
    json_object_set_new(progress, "timings", timings);
    json_object_set_new(results->manifest, "progress", progress);
    spar_path path = spar_path_join(results->folder.path.text, SPAR_MANIFEST_FILE);
    return spar_file_replace_json(path.text, results->manifest, error);
}

static void init(spar_results *results, const spar_tournament *tournament, json_t *manifest) {
    *results = (spar_results){tournament, .manifest = manifest, .file = -1};
    results->timings = spar_new((size_t)tournament->entrant_count, sizeof(spar_timing));
    results->hasher = spar_need(spar_hasher_new());
    spar_purity_init(&results->purity, tournament);
}

/* Continues or starts the run in the folder, which has been claimed. */
static spar_exit open_files(spar_results *results, spar_error *error) {
    const char *folder = results->folder.path.text;
    /* The manifest comes first: it is what marks the folder as spar's. */
    if ((!results->folder.previous && !write_manifest(results, false, error)) ||
        !open_matches(results, error)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    spar_run_info previous = spar_manifest_info(results->folder.previous);
    spar_results_add_progress(results, &previous);
    spar_exit status = read_back(results, previous.progress, error);
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    spar_redo_open(&results->redo, &results->layout, folder, results->matches);
    bool ok =
        spar_file_restore_line_ends(spar_path_join(folder, SPAR_FAULTS_FILE).text, error) &&
        spar_timeline_open(&results->timeline, &results->layout, folder, results->matches, error) &&
        spar_tables_write_variants(results, error);
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
}

spar_exit spar_results_open(spar_results *results, const spar_tournament *tournament,
                            const char *path, bool fresh, spar_error *error) {
    return spar_results_open_as(results, tournament, spar_manifest_new(tournament), path, fresh,
                                error);
}

spar_exit spar_results_open_as(spar_results *results, const spar_tournament *tournament,
                               json_t *manifest, const char *path, bool fresh, spar_error *error) {
    init(results, tournament, manifest);
    if (!spar_layout_init(&results->layout, tournament, error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_exit status = spar_folder_claim(&results->folder, path, results->manifest, fresh, error);
    return status == SPAR_EXIT_DONE ? open_files(results, error) : status;
}

spar_exit spar_results_disown(spar_results *results, const spar_error *difference,
                              spar_error *error) {
    results->folder.why_moved = *difference;
    spar_exit status = spar_folder_disown(&results->folder, error);
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    const spar_tournament *tournament = results->tournament;
    spar_folder folder = results->folder;
    results->folder = (spar_folder){0};
    spar_results_close(results);
    init(results, tournament, spar_manifest_new(tournament));
    results->folder = folder;
    return spar_layout_init(&results->layout, tournament, error) ? open_files(results, error)
                                                                 : SPAR_EXIT_BAD_INPUT;
}

spar_exit spar_results_reopen(spar_results *results, const spar_tournament *tournament,
                              const char *path, json_t *manifest, spar_error *error) {
    init(results, tournament, json_incref(manifest));
    spar_exit status = spar_layout_init(&results->layout, tournament, error)
                           ? spar_folder_lock(&results->folder, path, error)
                           : SPAR_EXIT_BAD_INPUT;
    spar_run_info info = spar_manifest_info(manifest);
    spar_results_add_progress(results, &info);
    return status == SPAR_EXIT_DONE ? read_back(results, info.progress, error) : status;
}

void spar_results_begin(spar_results *results, const spar_tournament *tournament) {
    init(results, tournament, NULL);
    results->is_folderless = true;
    clear_totals(results);
}

bool spar_results_add(spar_results *results, const spar_fixture *fixture,
                      const spar_record *record) {
    if (!results->is_folderless) {
        spar_rows_write(&results->layout, fixture, record, &results->buffer);
        spar_timeline_add(&results->timeline, &results->layout, fixture, record);
    }
    for (int seat = 0; record->is_timed && seat < record->seats; seat++) {
        spar_timing *timing = &results->timings[spar_fixture_entrant(fixture, seat)->number];
        timing->matches++;
        timing->decisions += spar_record_seat(record, seat)->decisions;
        timing->nanoseconds += spar_record_seat(record, seat)->think_ns;
    }
    if (results->on_match) {
        results->on_match(results->context, fixture, record);
    }
    return count_match(results, fixture, record);
}

double spar_results_z(const spar_results *results) {
    return results->stop.is_armed ? spar_sequence_z((double)results->tally.seeds) : SPAR_Z95;
}

static bool is_in_place(const spar_results *results, spar_error *error) {
    spar_path path = spar_path_join(results->folder.path.text, SPAR_MATCHES_FILE);
    return spar_lock_check(results->folder.path.text, error) &&
           (spar_is_open_at(results->file, AT_FDCWD, path.text) ||
            SPAR_FAIL(error, "%s: it was removed or replaced while spar was writing to it",
                      path.text));
}

bool spar_results_flush(spar_results *results, spar_error *error) {
    if (!is_in_place(results, error)) {
        return false;
    }
    spar_text *buffer = &results->buffer;
    const char *folder = results->folder.path.text;
    /* A continued run goes on from the last row of matches.csv, so that must never be ahead of the
     * other two, after a crash or a failed write. */
    if (!spar_timeline_flush(&results->timeline, folder, error) ||
        !spar_fault_log_flush(&results->faults, folder, error)) {
        return false;
    }
    if (!spar_write_all(results->file, buffer->data, buffer->length)) {
        return fail_on_matches(results, "write", error);
    }
    spar_hasher_add(results->hasher, buffer->data, buffer->length);
    spar_write_behind(results->file, results->bytes, results->bytes + (int64_t)buffer->length);
    results->bytes += (int64_t)buffer->length;
    spar_text_clear(buffer);
    return true;
}

bool spar_results_checkpoint(spar_results *results, bool finished, spar_error *error) {
    if (results->is_folderless) {
        return true;
    }
    if (!spar_results_flush(results, error) ||
        !(fdatasync(results->file) == 0 || fail_on_matches(results, "write", error))) {
        return false;
    }
    if (results->redo.matches && (finished || results->matches >= results->redo.matches)) {
        spar_redo_close(&results->redo);
        unlink(spar_path_join(results->folder.path.text, SPAR_REDO_FILE).text);
    }
    return spar_tables_write(results, error) && write_manifest(results, finished, error);
}

static void forget_matches(spar_results *results) {
    for (int i = 0; i <= results->purity.game; i++) {
        results->purity.parties[i].staleness = SPAR_ROWS_STAND;
    }
    results->wants_redo = false;
    results->rewinds++;
    clear_totals(results);
}

/* Until matches.csv is empty, run.json says which of its rows are stale. So whenever this is cut
 * short, the next run does it again. */
bool spar_results_rewind(spar_results *results, spar_error *error) {
    if (results->is_folderless) {
        forget_matches(results);
        return true;
    }
    const spar_layout *layout = &results->layout;
    const char *folder = results->folder.path.text;
    if (!spar_results_checkpoint(results, false, error) ||
        !spar_redo_write(&results->redo, layout, &results->purity, folder, error) ||
        !(ftruncate(results->file, 0) == 0 || fail_on_matches(results, "write", error))) {
        return false;
    }
    forget_matches(results);
    spar_text_append(&results->buffer, layout->header.bytes, layout->header.size);
    spar_redo_open(&results->redo, layout, folder, 0);
    spar_timeline_close(&results->timeline);
    return spar_timeline_open(&results->timeline, layout, folder, 0, error) &&
           spar_results_checkpoint(results, false, error);
}

void spar_results_salvage(spar_results *results) {
    if (!results->is_folderless && is_in_place(results, SPAR_IGNORED) &&
        read_back(results, (spar_checkpoint){0}, SPAR_IGNORED) == SPAR_EXIT_DONE) {
        spar_results_checkpoint(results, false, SPAR_IGNORED);
    }
}

void spar_results_close(spar_results *results) {
    if (results->file >= 0) {
        close(results->file);
    }
    spar_timeline_close(&results->timeline);
    free_totals(results);
    spar_redo_close(&results->redo);
    spar_purity_free(&results->purity);
    spar_text_free(&results->faults);
    free(results->timings);
    spar_text_free(&results->buffer);
    spar_layout_free(&results->layout);
    json_decref(results->manifest);
    spar_folder_release(&results->folder);
}
