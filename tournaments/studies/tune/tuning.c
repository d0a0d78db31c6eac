#include "tournaments/studies/tune/tuning.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/studies/stop_signals.h"
#include "tournaments/studies/tune/moves.h"
#include "tournaments/studies/tune/record.h"
#include "tournaments/util/disk.h"
#include "tournaments/util/format.h"

uint64_t spar_tuning_search_seed(const spar_problem *problem) {
    uint64_t first = problem->today.first_seed;
    return first < SPAR_MAX_EXACT / 2 ? first + SPAR_MAX_SEEDS : first - SPAR_MAX_SEEDS;
}

static void close_attempt(spar_attempt *attempt) {
    if (attempt->is_open) {
        spar_results_close(&attempt->results);
    }
    attempt->is_open = false;
    spar_tournament_free(&attempt->tournament);
}

static bool take_stop_signal(void) {
    sigset_t signals = spar_stop_signals();
    return sigtimedwait(&signals, NULL, &(struct timespec){0, 0}) > 0;
}

/* It leaves time for the confirmation at the pace so far, but at least half for itself. */
static double search_deadline(const spar_tuning *tuning) {
    double end = tuning->options.deadline;
    double pace = (spar_now() - tuning->began) / fmax(1, (double)tuning->search.spent);
    return end - fmin(2.2 * pace * (double)tuning->options.seeds, (end - tuning->began) / 2);
}

static void note_progress(spar_tuning *tuning) {
    const spar_search *search = &tuning->search;
    double now = spar_now();
    if (now < tuning->next_note || search->leader < 0) {
        return;
    }
    tuning->next_note = now + fmin(fmax(5, (now - tuning->began) / 4), 600);
    spar_text line = {0};
    spar_pick_describe(tuning->problem, &search->candidates[search->leader].pick, &line);
    const spar_reading *reading = &search->candidates[search->leader].reading;
    for (int i = 0; i < tuning->problem->target_count; i++) {
        if (isfinite(reading->figures[i].value)) {
            spar_text_add(&line, "%s%s", i ? ", " : ", at ",
                          spar_format_figure(reading->figures[i].value, 4).text);
        }
    }
    fprintf(stderr, "spar: %3d%% of the budget, %s candidates. Leading: %s\n",
            (int)(100 * (double)search->spent / (double)search->budget),
            spar_format_count(search->count).text, spar_text_string(&line));
    spar_text_free(&line);
}

static bool open_candidate(spar_tuning *tuning, const spar_pick *pick, spar_error *why_refused) {
    spar_attempt *attempt = &tuning->after;
    close_attempt(attempt);
    if (!spar_problem_compile(tuning->problem, pick, &attempt->tournament, why_refused)) {
        return false;
    }
    attempt->tournament.first_seed = spar_tuning_search_seed(tuning->problem);
    attempt->tournament.timeline_seeds = 0;
    attempt->pick = *pick;
    attempt->is_open = true;
    spar_results_begin(&attempt->results, &attempt->tournament);
    return true;
}

/* Each candidate is a tournament of its own. So the file's variants and the claims across them mean
 * what they do in a run, and an agent that one candidate breaks is withdrawn from no other. */
static spar_answer measure(void *context, const spar_pick *pick, int64_t seeds,
                           spar_reading *reading, spar_error *why_refused) {
    spar_tuning *tuning = context;
    spar_attempt *attempt = &tuning->after;
    spar_run_options options = tuning->options;
    options.seeds = seeds;
    options.deadline = search_deadline(tuning);
    tuning->met_deadline = spar_now() >= options.deadline;
    tuning->status = take_stop_signal() ? SPAR_EXIT_INTERRUPTED : SPAR_EXIT_DONE;
    if (tuning->met_deadline || tuning->status != SPAR_EXIT_DONE) {
        return SPAR_HALTED;
    }
    note_progress(tuning);
    bool continues = attempt->is_open && memcmp(&attempt->pick, pick, sizeof *pick) == 0 &&
                     attempt->results.tally.seeds <= seeds;
    if (!continues && !open_candidate(tuning, pick, why_refused)) {
        return SPAR_REFUSED;
    }
    /* Until one candidate has been read there is no pace to go by. */
    options.deadline =
        tuning->search.spent ? options.deadline : (tuning->began + tuning->options.deadline) / 2;
    tuning->status = spar_run(&attempt->results, &options, tuning->error);
    if (tuning->status != SPAR_EXIT_DONE || attempt->results.tally.seeds < seeds) {
        tuning->met_deadline = tuning->status == SPAR_EXIT_DONE;
        return SPAR_HALTED;
    }
    *reading = spar_reading_take(&attempt->results, tuning->options.seeds);
    return SPAR_MEASURED;
}

static bool write_file(const spar_tuning *tuning, const char *name, json_t *content) {
    spar_path path = spar_path_join(tuning->folder.path.text, name);
    bool ok = spar_file_replace_json(path.text, content, tuning->error);
    json_decref(content);
    return ok;
}

/* A name is text, and must not steer its file to some other place. */
static bool write_agent(spar_tuning *tuning, const spar_pick *pick, const char *name) {
    json_t *agents = json_object_get(tuning->files, "agents");
    char file[SPAR_MAX_LABEL_BYTES + 32];
    int length = snprintf(file, sizeof file, "agent-%s", name);
    for (char *at = file; *at; at++) {
        *at = spar_is_name_char(*at) || *at == '-' ? *at : '_';
    }
    snprintf(file + length, 24, ".json");
    for (int n = 2; spar_path_is_file(spar_path_join(tuning->folder.path.text, file).text); n++) {
        snprintf(file + length, 24, ".%d.json", n);
    }
    json_object_set_new(agents, name, json_string(file));
    return write_file(tuning, file, spar_problem_agent(tuning->problem, pick, name));
}

static bool write_values(spar_tuning *tuning, const spar_pick *pick) {
    const spar_problem *problem = tuning->problem;
    bool ok = true;
    if (!problem->settings[0].agent) {
        json_object_set_new(tuning->files, "params", json_string("params.json"));
        ok = write_file(tuning, "params.json", spar_problem_params(problem, pick));
    }
    const char *name;
    json_t *unused;
    json_object_foreach(problem->agents, name, unused) {
        ok = ok && write_agent(tuning, pick, name);
    }
    return ok;
}

static spar_exit play_folder(spar_tuning *tuning, spar_attempt *attempt, const spar_pick *pick,
                             const spar_run_options *options) {
    close_attempt(attempt);
    if (!spar_problem_compile(tuning->problem, pick, &attempt->tournament, tuning->error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_path path = spar_path_join(tuning->folder.path.text, pick ? "after" : "before");
    attempt->is_open = true;
    spar_exit status =
        spar_results_open(&attempt->results, &attempt->tournament, path.text, false, tuning->error);
    return status == SPAR_EXIT_DONE ? spar_run(&attempt->results, options, tuning->error) : status;
}

/* Both play the same seeds, however few the deadline allows. */
static spar_exit confirm(spar_tuning *tuning, const spar_pick *pick) {
    spar_run_options options = tuning->options;
    options.deadline = (spar_now() + options.deadline) / 2;
    spar_exit status = play_folder(tuning, &tuning->after, pick, &options);
    options.seeds = tuning->after.results.tally.seeds;
    options.deadline = INFINITY;
    return status == SPAR_EXIT_DONE ? play_folder(tuning, &tuning->before, NULL, &options) : status;
}

static bool write_record(spar_tuning *tuning, spar_milestone mark) {
    json_decref(tuning->record);
    tuning->record = spar_tuning_record(tuning, mark);
    return write_file(tuning, SPAR_TUNE_FILE, json_incref(tuning->record));
}

static spar_exit search_and_confirm(spar_tuning *tuning) {
    spar_search *search = &tuning->search;
    spar_search_run(search);
    close_attempt(&tuning->after);
    if (tuning->status == SPAR_EXIT_CANNOT_GO_ON) {
        return tuning->status;
    }
    if (search->leader < 0 && !search->is_halted) {
        spar_error_set(tuning->error, "every candidate was refused, the first with: %s",
                       search->candidates[0].refusal);
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_pick pick = spar_tuning_choice(tuning);
    if (!write_values(tuning, &pick) || !write_record(tuning, SPAR_SEARCHED)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    spar_exit status = tuning->status == SPAR_EXIT_DONE ? confirm(tuning, &pick) : tuning->status;
    if (status != SPAR_EXIT_DONE && status != SPAR_EXIT_INTERRUPTED) {
        return status;
    }
    if (!write_record(tuning, status == SPAR_EXIT_DONE ? SPAR_CONFIRMED : SPAR_CUT_OFF)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    return spar_record_status(tuning->record);
}

spar_exit spar_tuning_run(spar_tuning *tuning, const char *out) {
    int64_t seeds = tuning->options.seeds;
    tuning->search = (spar_search){{tuning->problem, seeds},
                                   spar_search_budget(tuning->problem, seeds),
                                   measure,
                                   tuning,
                                   .leader = -1};
    tuning->files = spar_need(json_pack("{s{}}", "agents"));
    tuning->began = spar_now();
    tuning->next_note = tuning->began + 2;
    spar_exit status =
        spar_folder_renew(&tuning->folder, out, SPAR_TUNE_FILE, "candidates", tuning->error);
    if (tuning->folder.moved_to.text[0]) {
        fprintf(stderr, "spar: moved the earlier tuning to %s\n", tuning->folder.moved_to.text);
    }
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    sigset_t signals = spar_stop_signals();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &signals, &before);
    /* The record comes first: it is what marks the folder as a tuning's. */
    status =
        write_record(tuning, SPAR_SEARCHED) ? search_and_confirm(tuning) : SPAR_EXIT_CANNOT_GO_ON;
    while (take_stop_signal()) {
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

void spar_tuning_free(spar_tuning *tuning) {
    close_attempt(&tuning->before);
    close_attempt(&tuning->after);
    spar_search_free(&tuning->search);
    spar_folder_release(&tuning->folder);
    json_decref(tuning->files);
    json_decref(tuning->record);
}
