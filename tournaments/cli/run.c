#include <math.h>
#include <stdio.h>
#include <sys/statvfs.h>

#include "tournaments/cli/home.h"
#include "tournaments/cli/run_session.h"
#include "tournaments/command/print.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/results/manifest.h"
#include "tournaments/runner/preflight.h"
#include "tournaments/util/cores.h"
#include "tournaments/util/format.h"

static double free_bytes(spar_path path) {
    struct statvfs disk;
    for (int level = 0; level < 256; level++, path = spar_path_folder(path.text)) {
        if (statvfs(path.text, &disk) == 0) {
            return (double)disk.f_bavail * (double)disk.f_frsize;
        }
    }
    return 0;
}

/* What a dry run expects. With an empty sample, `seconds` and `bytes` are absent. */
#define FORECAST_FIELDS(X)                                                                         \
    X(count, seeds)                                                                                \
    X(count, matches)                                                                              \
    X(count, threads)                                                                              \
    X(count, sample_matches)                                                                       \
    X(count, sample_faults)                                                                        \
    X(number, free_bytes)                                                                          \
    X(number, seconds)                                                                             \
    X(number, bytes)
SPAR_STRUCT(forecast, FORECAST_FIELDS);

static void print_forecast(const spar_tournament *tournament, const forecast *run) {
    printf("%s: the configuration is sound.\n", tournament->name);
    printf("  variants  %d\n  seeds     %s\n  matches   %s\n", tournament->variant_count,
           spar_format_count(run->seeds).text, spar_format_count(run->matches).text);
    if (run->sample_matches) {
        printf("  time      about %s with --threads %d\n  disk      about %s, of %s free%s\n",
               spar_format_time(run->seconds).text, (int)run->threads,
               spar_format_bytes(run->bytes).text, spar_format_bytes(run->free_bytes).text,
               run->bytes > run->free_bytes ? ": it will not fit" : "");
    }
    printf("Estimated from a sample of %s matches. Nothing was written.\n",
           spar_format_count(run->sample_matches).text);
    if (run->sample_faults) {
        printf("Faults in the sample: %s. A run with --seeds 3 will name them.\n",
               spar_format_count(run->sample_faults).text);
    }
}

static spar_exit dry_run(spar_call *call, const spar_tournament *tournament,
                         const spar_run_options *options, const spar_path *out) {
    SPAR_AUTO(spar_layout_free) spar_layout layout;
    if (!spar_layout_init(&layout, tournament, &call->error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    double allowed = options->deadline - spar_now();
    int64_t seeds =
        spar_tournament_share(tournament, options->seeds ? options->seeds : SPAR_MAX_SEEDS);
    spar_sample sample =
        spar_run_sample(&layout, options->seeds ? seeds : 100000, options->isolate);
    /* Threads beyond the cores add no speed. */
    double cores = fmin(options->threads, spar_default_threads());
    double share = sample.matches ? (double)tournament->per_seed / (double)sample.matches : 0;
    double seed_seconds = sample.seconds * share / cores;
    if (sample.matches && allowed / seed_seconds < (double)seeds) {
        seeds = (int64_t)fmax(1, ceil(allowed / seed_seconds));
    }
    forecast expected = {seeds,
                         seeds * tournament->per_seed,
                         options->threads,
                         sample.matches,
                         sample.faults,
                         free_bytes(*out),
                         NAN,
                         NAN};
    if (sample.matches) {
        expected.seconds = ceil(1e3 * seed_seconds * (double)seeds) / 1e3;
        expected.bytes = round(sample.bytes * share * (double)seeds);
    }
    if (spar_call_value(call, "json")) {
        spar_print_json(spar_fields_object(forecast_fields(), &expected));
    } else {
        print_forecast(tournament, &expected);
    }
    return SPAR_EXIT_DONE;
}

static spar_exit tell_if_outdated(spar_run_session *session, spar_call *call) {
    spar_run_session_settle(session, call);
    spar_error why;
    json_auto_t *stored = spar_manifest_load(session->out.text, &why);
    json_auto_t *now = spar_manifest_new(&session->tournament);
    bool is_outdated = !stored || spar_manifest_shard_differs(stored, now, &why) ||
                       spar_manifest_differs(stored, now, &why);
    if (spar_call_value(call, "json")) {
        spar_print_json(json_pack("{sb,so*}", "outdated", is_outdated, "why",
                                  is_outdated ? json_string(why.message) : NULL));
    } else if (is_outdated) {
        printf("%s is outdated: %s\n", session->out.text, why.message);
    } else {
        printf("%s holds matches of this very tournament.\n", session->out.text);
    }
    return SPAR_EXIT_DONE;
}

static bool read_shard(spar_call *call, spar_tournament *tournament) {
    const char *text = spar_call_value(call, "shard");
    if (!text) {
        return true;
    }
    spar_formatted index = spar_format("%.*s", (int)strcspn(text, "/"), text);
    const char *slash = strchr(text, '/');
    int64_t numbers[2] = {0};
    if (!slash || !spar_parse_integer(slash + 1, 1, SPAR_MAX_SHARDS, &numbers[1], &call->error) ||
        !spar_parse_integer(index.text, 0, numbers[1] - 1, &numbers[0], &call->error)) {
        return SPAR_FAIL(
            &call->error,
            "--shard: expected I/N, with N from 1 to %d and I from 0 to N - 1, found '%s'",
            SPAR_MAX_SHARDS, text);
    }
    tournament->shard = (spar_shard){(int)numbers[0], (int)numbers[1]};
    return !spar_stop_begin(tournament).is_armed ||
           SPAR_FAIL(&call->error,
                     "--shard: %s has a \"stop\" rule, which needs all seeds in order. Remove it, "
                     "or use mpirun",
                     call->words[0]);
}

static spar_exit lead(spar_run_session *session, spar_call *call) {
    spar_run_options *options = &session->options;
    spar_cluster *cluster = &session->cluster;
    spar_run_session_settle(session, call);
    spar_exit status =
        spar_cluster_muster(cluster, &session->tournament, options->threads, &call->error);
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    if (spar_call_value(call, "dry-run")) {
        return dry_run(call, &session->tournament, options, &session->out);
    }
    options->machines = cluster->size;
    options->lend = cluster->link ? spar_cluster_lend : NULL;
    options->context = cluster;
    return spar_run_session_play(session, call);
}

static spar_exit run(spar_call *call) {
    spar_run_session session = {0};
    if (!spar_cluster_open(&session.cluster, spar_program_part("mpi.so").text, &call->error)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    bool only_asks = spar_call_value(call, "outdated");
    json_auto_t *config =
        spar_call_run_options(call, &session.options) ? spar_call_load_config(call) : NULL;
    bool ready = config && spar_call_add_params(call, config) &&
                 spar_config_compile(&session.tournament, call->registry, config, call->words[0],
                                     spar_call_values(call, "set"), &call->error) &&
                 read_shard(call, &session.tournament) &&
                 spar_tournament_set_anchor(&session.tournament, spar_call_value(call, "anchor"),
                                            &call->error) &&
                 (only_asks || spar_preflight(&session.tournament, &call->error));
    /* Rank 0 speaks for all, and mpirun then ends with its status. */
    spar_exit status = SPAR_EXIT_DONE;
    if (only_asks) {
        if (session.cluster.rank == 0) {
            status = ready ? tell_if_outdated(&session, call) : SPAR_EXIT_BAD_INPUT;
        }
    } else if (session.cluster.rank > 0) {
        spar_cluster_serve(&session.cluster, ready ? &session.tournament : NULL, &session.options,
                           &call->error);
    } else {
        status = ready ? lead(&session, call) : SPAR_EXIT_BAD_INPUT;
    }
    spar_cluster_close(&session.cluster);
    spar_tournament_free(&session.tournament);
    return status;
}

static const spar_flag flags[] = {
    {"out", "DIR", .help = "the results folder (results/<name>)"},
    SPAR_THREADS_FLAG,
    {"seeds", "N", .help = "how many seeds to play, in place of the file's"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    SPAR_WITH_FLAG,
    {"for", "TIME", .help = "stop on a whole seed after this long, as in 8h or 1h30m"},
    {"until", "HH:MM", .help = "stop on a whole seed at this time of day"},
    {"dry-run", .help = "check the file, and estimate matches, time and disk"},
    {"outdated", .help = "say only whether the results are of another tournament by now"},
    {"fresh", .help = "move an earlier run aside and start again"},
    {"shard", "I/N", .help = "play every Nth seed, from the Ith (from 0), for spar merge"},
    {"isolate", .help = "give every match a process of its own"},
    SPAR_ANCHOR_FLAG,
    {"live", .help = "print only the figures so far, as lines of JSON while it plays"},
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_run_command = {
    "run",
    "CONFIG",
    1,
    1,
    "Play a tournament.\nThe same command continues an unfinished run, and more seeds or time "
    "extend a finished one.",
    "spar run configs/overnight.json --until 07:00",
    flags,
    run,
};
