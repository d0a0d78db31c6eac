/* A study from its flags to its page. */
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/util/json.h"
#include "tournaments/command/print.h"
#include "tournaments/report/report.h"
#include "tournaments/results/manifest.h"
#include "tournaments/runner/preflight.h"
#include "tournaments/studies/study.h"

void spar_study_add_caveats(json_t *caveats, const json_t *manifest, const char *name) {
    spar_run_info info = spar_manifest_info(manifest);
    spar_error caveat;
    for (size_t i = 0; i < json_array_size(info.caveats); i++) {
        spar_error_set(&caveat, "Another run may differ: %s.",
                       json_string_value(json_array_get(info.caveats, i)));
        json_object_set(caveats, caveat.message, json_true());
    }
    if (name && !info.progress.finished) {
        spar_error_set(&caveat, "The run %s is unfinished.", name);
        json_object_set(caveats, caveat.message, json_true());
    }
}

/* The caveats about every run in a folder of runs. */
static json_t *gather_caveats(const char *folder) {
    json_t *caveats = spar_need(json_object());
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        spar_path path = spar_path_join(folder, entries[i]->d_name);
        json_auto_t *manifest =
            *entries[i]->d_name == '.' ? NULL : spar_manifest_load(path.text, SPAR_IGNORED);
        spar_study_add_caveats(caveats, manifest, NULL);
        free(entries[i]);
    }
    free((void *)entries);
    return caveats;
}

bool spar_study_write_page(const spar_study *study, const char *title, json_t *data) {
    return spar_report_write(study->folder.path.text, study->type->command.name, title, data,
                             study->error);
}

static bool draw(const spar_study *study, const json_t *record) {
    json_auto_t *data = spar_need(json_deep_copy(record));
    if (study->type->file) {
        json_object_set_new(data, "doubts", gather_caveats(study->folder.path.text));
    }
    return study->type->page(study, data);
}

/* Says where the page is, or why there is none, and prints the record if --json asks for that. */
static void name_page(const spar_study *study, json_t *record, bool is_drawn) {
    json_t *json = spar_call_value(study->call, "json") ? record : NULL;
    spar_print_report_path(study->folder.path.text, is_drawn, study->error, json);
    if (json) {
        spar_print_json(json_incref(json));
    }
}

static void conclude(spar_study *study) {
    const spar_study_type *type = study->type;
    json_auto_t *record = type->record(study);
    if (type->file && !spar_study_write(study, type->file, json_incref(record))) {
        return;
    }
    if (!spar_call_value(study->call, "json")) {
        type->print(study);
        /* The answer need not wait for its page. */
        fflush(stdout);
    }
    bool is_drawn = draw(study, record);
    name_page(study, record, is_drawn);
    /* One that lacks only its page is still unfinished, so that the same command draws that. */
    if (type->file && is_drawn && study->status == SPAR_EXIT_DONE) {
        unlink(study->journal.path.text);
    }
}

static spar_exit carry_out(spar_study *study) {
    const spar_study_type *type = study->type;
    if (type->file) {
        spar_study_begin(study);
    }
    if (type->file && study->status == SPAR_EXIT_DONE &&
        !spar_preflight_dice(study->subject, &study->options,
                             spar_journal_has_more(&study->journal) ? "to continue" : NULL,
                             study->error)) {
        study->status = SPAR_EXIT_BAD_INPUT;
    }
    if (type->file && study->status == SPAR_EXIT_DONE) {
        spar_study_save(study);
    }
    spar_exit answer = study->status == SPAR_EXIT_DONE ? type->run(study) : study->status;
    if (study->status == SPAR_EXIT_DONE || study->status == SPAR_EXIT_INTERRUPTED) {
        conclude(study);
    }
    if (study->status == SPAR_EXIT_INTERRUPTED) {
        fprintf(stderr, "spar: the same command continues the %s\n", type->noun);
    } else if (study->status == SPAR_EXIT_CANNOT_GO_ON) {
        spar_error_set(study->error, "%s. Once that is mended, the same command continues the %s",
                       study->error->message, type->noun);
    } else if (study->status == SPAR_EXIT_BAD_INPUT && study->journal.is_open) {
        study->journal.header.met_bad_input = true;
        spar_journal_write_header(&study->journal, SPAR_IGNORED);
    }
    return study->status == SPAR_EXIT_DONE ? answer : study->status;
}

spar_exit spar_study_command(spar_call *call) {
    /* The command is the first member of its study's table. */
    const spar_study_type *type = (const spar_study_type *)call->command;
    spar_study study = {type, call, &call->error, spar_new(1, type->state_size),
                        .default_seconds = INFINITY};
    bool is_ready =
        (!type->file || spar_call_run_options(call, &study.options)) && type->prepare(&study);
    spar_exit status = SPAR_EXIT_DONE;
    if (!is_ready) {
        status = SPAR_EXIT_BAD_INPUT;
    } else if (spar_call_value(call, "dry-run")) {
        type->plan(&study);
    } else {
        status = carry_out(&study);
    }
    type->release(&study);
    free(study.state);
    json_decref(study.inputs);
    spar_journal_close(&study.journal);
    spar_folder_release(&study.folder);
    return status;
}

static bool check_stored(const spar_study *study, const json_t *record) {
    if (!spar_json_format(record, study->type->format, study->error)) {
        return false;
    }
    if (!study->type->has_answer(record)) {
        return SPAR_FAIL(study->error, "the %s did not finish, so there is nothing to draw",
                         study->type->noun);
    }
    return !spar_call_value(study->call, "claims") ||
           SPAR_FAIL(study->error,
                     "--claims judges a run, so name one of the folders beside this file");
}

/* A study's figures are in its record, so only its page is made again. */
spar_exit spar_study_redraw(const spar_study_type *type, spar_call *call, const char *folder) {
    spar_study study = {type, call, &call->error, .folder.path = spar_path_join(".", folder)};
    spar_path path = spar_path_join(folder, type->file);
    json_auto_t *record = spar_json_load(path.text, study.error);
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (record && (check_stored(&study, record) || SPAR_FAIL_AT(study.error, "%s", path.text))) {
        status = draw(&study, record) ? SPAR_EXIT_DONE : SPAR_EXIT_CANNOT_GO_ON;
    }
    if (status == SPAR_EXIT_DONE) {
        name_page(&study, record, true);
    }
    return status;
}
