#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/statvfs.h>

#include "core/json.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/clock.h"
#include "tournaments/cli/print.h"
#include "tournaments/cli/summary.h"
#include "tournaments/config/config.h"
#include "tournaments/runner/progress.h"
#include "tournaments/runner/runner.h"

static bool read_deadline(spar_call *call, double *deadline) {
    const char *duration = spar_call_value(call, "for");
    const char *until = spar_call_value(call, "until");
    double lengths[] = {INFINITY, INFINITY};
    if (duration && !spar_parse_duration(duration, &lengths[0], &call->error)) {
        return SPAR_FAIL_AT(&call->error, "--for");
    }
    if (until && !spar_parse_until(until, time(NULL), &lengths[1], &call->error)) {
        return SPAR_FAIL_AT(&call->error, "--until");
    }
    *deadline = spar_now() + fmin(lengths[0], lengths[1]);
    return true;
}

static bool read_options(spar_call *call, spar_run_options *options) {
    int64_t threads = spar_default_threads();
    const char *out = spar_call_value(call, "out");
    bool ok = spar_call_integer(call, "threads", 1, SPAR_MAX_THREADS, &threads) &&
              spar_call_integer(call, "seeds", 1, SPAR_MAX_SEEDS, &options->seeds) &&
              read_deadline(call, &options->deadline) &&
              (!out || *out || SPAR_FAIL(&call->error, "--out: expected a folder, found nothing"));
    options->threads = (int)threads;
    options->isolate = spar_call_value(call, "isolate") != NULL;
    return ok;
}

/* A name is text, and must not steer the results to some other place. */
static spar_path out_folder(const spar_call *call, const char *name) {
    const char *out = spar_call_value(call, "out");
    spar_path path = out ? spar_path_join(".", out) : spar_path_join("results", "");
    size_t start = strlen(path.text);
    for (size_t i = 0; !out && name[i]; i++) {
        bool unsafe = name[i] == '/' || name[i] == '\\' || (i == 0 && name[i] == '.');
        path.text[start + i] = unsafe ? '_' : name[i];
        path.text[start + i + 1] = '\0';
    }
    return path;
}

static double free_bytes(spar_path path) {
    struct statvfs disk;
    for (int level = 0; level < 256; level++, path = spar_path_folder(path.text)) {
        if (statvfs(path.text, &disk) == 0) {
            return (double)disk.f_bavail * (double)disk.f_frsize;
        }
    }
    return 0;
}

static void print_estimate(const spar_tournament *tournament, const json_t *estimate) {
    int64_t faults = spar_json_get_integer(estimate, "sample_faults");
    printf("%s: the configuration is sound.\n", tournament->name);
    printf("  variants  %d\n  seeds     %s\n  matches   %s\n", tournament->variant_count,
           spar_phrase_count(spar_json_get_integer(estimate, "seeds")).text,
           spar_phrase_count(spar_json_get_integer(estimate, "matches")).text);
    if (json_object_get(estimate, "seconds")) {
        double bytes = json_number_value(json_object_get(estimate, "bytes"));
        double room = json_number_value(json_object_get(estimate, "free_bytes"));
        printf("  time      about %s with --threads %d\n  disk      about %s, of %s free%s\n",
               spar_phrase_time(json_number_value(json_object_get(estimate, "seconds"))).text,
               (int)spar_json_get_integer(estimate, "threads"), spar_phrase_bytes(bytes).text,
               spar_phrase_bytes(room).text, bytes > room ? ": it will not fit" : "");
    }
    printf("Estimated from a sample of %s matches. Nothing was written.\n",
           spar_phrase_count(spar_json_get_integer(estimate, "sample_matches")).text);
    if (faults) {
        printf("Faults in the sample: %s. A run with --seeds 3 will name them.\n",
               spar_phrase_count(faults).text);
    }
}

static spar_exit dry_run(spar_call *call, const spar_tournament *tournament,
                         const spar_run_options *options, const spar_path *out) {
    spar_layout layout;
    if (!spar_layout_init(&layout, tournament, &call->error)) {
        spar_layout_free(&layout);
        return SPAR_EXIT_BAD_INPUT;
    }
    double allowed = options->deadline - spar_now();
    int64_t seeds = options->seeds ? options->seeds : SPAR_MAX_SEEDS;
    spar_sample sample = spar_run_sample(tournament, &layout, options->seeds ? seeds : 100000);
    spar_layout_free(&layout);
    /* Threads beyond the cores add no speed. */
    double cores = fmin(options->threads, spar_default_threads());
    double share = sample.matches ? (double)tournament->per_seed / (double)sample.matches : 0;
    double seed_seconds = sample.seconds * share / cores;
    if (sample.matches && allowed / seed_seconds < (double)seeds) {
        seeds = (int64_t)fmax(1, ceil(allowed / seed_seconds));
    }
    json_t *estimate =
        spar_need(json_pack("{sI,sI,si,sI,sI,sI}", "seeds", (json_int_t)seeds, "matches",
                            (json_int_t)(seeds * tournament->per_seed), "threads", options->threads,
                            "sample_matches", (json_int_t)sample.matches, "sample_faults",
                            (json_int_t)sample.faults, "free_bytes", (json_int_t)free_bytes(*out)));
    if (sample.matches) {
        json_object_set_new(estimate, "seconds",
                            json_real(round(1e3 * seed_seconds * (double)seeds) / 1e3));
        json_object_set_new(estimate, "bytes",
                            spar_json_from_number(round(sample.bytes * share * (double)seeds)));
    }
    if (spar_call_value(call, "json")) {
        spar_print_json(estimate);
    } else {
        print_estimate(tournament, estimate);
        json_decref(estimate);
    }
    return SPAR_EXIT_DONE;
}

static void tell_of_folder(const spar_results *results, const spar_run_options *options) {
    const spar_folder *folder = &results->folder;
    if (folder->moved_to.text[0]) {
        fprintf(stderr, "spar: moved the earlier run to %s, because %s\n", folder->moved_to.text,
                folder->why_moved.message);
    } else if (results->matches) {
        bool enough =
            options->seeds && results->matches >= options->seeds * results->tournament->per_seed;
        fprintf(stderr, "spar: %s holds %s matches already; %s\n", folder->path.text,
                spar_phrase_count(results->matches).text,
                enough ? "give more --seeds to extend it, or --fresh to start again"
                       : "continuing");
    }
}

static spar_exit play(spar_call *call, const spar_tournament *tournament,
                      const spar_run_options *options, const spar_path *out) {
    /* A log reader that goes away must not take the night with it. */
    signal(SIGPIPE, SIG_IGN);
    spar_results results;
    spar_exit status = spar_results_open(&results, tournament, out->text,
                                         spar_call_value(call, "fresh") != NULL, &call->error);
    if (status != SPAR_EXIT_BAD_INPUT) {
        tell_of_folder(&results, options);
    }
    status = status == SPAR_EXIT_DONE ? spar_run(&results, options, &call->error) : status;
    if (status == SPAR_EXIT_DONE || status == SPAR_EXIT_INTERRUPTED) {
        spar_summary_print(&results, status == SPAR_EXIT_DONE,
                           spar_call_value(call, "json") != NULL);
    } else if (status == SPAR_EXIT_CANNOT_GO_ON) {
        spar_error_set(&call->error, "%s. Once that is mended, the same command continues the run",
                       call->error.message);
    }
    if (status == SPAR_EXIT_DONE && results.conduct.counts[SPAR_FAULTY_GAME]) {
        status = SPAR_EXIT_FAILED;
    }
    spar_results_close(&results);
    return status;
}

static spar_exit run(spar_call *call) {
    spar_run_options options = {0};
    spar_tournament tournament = {0};
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (read_options(call, &options) &&
        spar_config_read(&tournament, call->registry, call->words[0], spar_call_values(call, "set"),
                         &call->error)) {
        options.seeds = options.seeds ? options.seeds : tournament.seeds;
        if (!options.seeds && isinf(options.deadline)) {
            options.seeds = SPAR_DEFAULT_SEEDS;
        }
        spar_path out = out_folder(call, tournament.name);
        status =
            (spar_call_value(call, "dry-run") ? dry_run : play)(call, &tournament, &options, &out);
    }
    spar_tournament_free(&tournament);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the results folder (results/<name>)"},
    {"threads", "N", .help = "how many matches to play at once (all cores)"},
    {"seeds", "N", .help = "how many seeds to play, in place of the file's"},
    SPAR_SET_FLAG,
    {"for", "TIME", .help = "stop on a whole seed after this long, as in 8h or 1h30m"},
    {"until", "HH:MM", .help = "stop on a whole seed at this time of day"},
    {"dry-run", .help = "check the file, and estimate matches, time and disk"},
    {"fresh", .help = "move an earlier run aside and start again"},
    {"isolate", .help = "give every match a process of its own"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_run_command = {
    "run",
    "CONFIG",
    1,
    1,
    "Play a tournament.\nThe same command continues an unfinished run, and more seeds or time "
    "extend "
    "a finished one.",
    "spar run configs/overnight.json --until 07:00",
    flags,
    run,
};
