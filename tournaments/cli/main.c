#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "core/sheet/sheet.h"
#include "core/util/hash.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/home.h"
#include "tournaments/cluster/launch.h"
#include "tournaments/external/engine.h"
#include "tournaments/studies/list.h"
#include "tournaments/util/containers.h"

/* Removes the variables that would bind threads to cores, give fewer threads than were asked for,
 * or change their stacks. Bots do not get them either: each would bind itself to the same core. */
static void clear_openmp_settings(int argc, char **argv, char **environment) {
    /* As prefixes, they cover forms such as OMP_STACKSIZE_ALL and KMP_STACKOFFSET too. */
    static const char *const prefixes[] = {"OMP_PROC_BIND",
                                           "OMP_PLACES",
                                           "GOMP_CPU_AFFINITY",
                                           "KMP_AFFINITY",
                                           "KMP_HW_SUBSET",
                                           "KMP_PLACE_THREADS",
                                           "OMP_THREAD_LIMIT",
                                           "OMP_DYNAMIC",
                                           "OMP_MAX_ACTIVE_LEVELS",
                                           "KMP_ALL_THREADS",
                                           "KMP_MAX_THREADS",
                                           "KMP_DEVICE_THREAD_LIMIT",
                                           "KMP_LIBRARY",
                                           "OMP_STACKSIZE",
                                           "GOMP_STACKSIZE",
                                           "KMP_STACK",
                                           NULL};
    spar_environment_remove(environment, prefixes);
}

/* libgomp reads its variables, and binds this thread to one core, as soon as it is loaded. By main,
 * the cores that the process was given would be lost. */
static void (*const preinit)(int, char **, char **)
    __attribute__((used, section(".preinit_array"))) = clear_openmp_settings;

#define STUDY_COMMAND(name) &spar_##name##_study.command,

/* clang-format off */
static const spar_command *const commands[] = {
    &spar_run_command, &spar_studio_command, &spar_play_command, &spar_replay_command,
    &spar_matches_command, &spar_report_command, &spar_import_command,
    SPAR_STUDIES(STUDY_COMMAND)
    &spar_merge_command, &spar_list_command, &spar_describe_command, &spar_new_command,
    &spar_check_command, &spar_snapshot_command, &spar_versus_command, &spar_perft_command,
    &spar_bench_command, &spar_schema_command,
};
/* clang-format on */

static void print_overview(FILE *out) {
    fputs("usage: spar COMMAND [arguments]\n\n"
          "Plays seeded matches between game agents, and writes the outcomes to CSV.\n\n",
          out);
    for (int i = 0; i < SPAR_COUNT(commands); i++) {
        const char *summary = commands[i]->summary;
        fprintf(out, "  %-9s %.*s\n", commands[i]->name, (int)strcspn(summary, "\n"), summary);
    }
    fputs("\nEach command has --help. To begin:\n  spar run configs/quickstart.json\n", out);
}

static const spar_command *find_command(const char *name, spar_error *error) {
    spar_nearest nearest = {.wanted = name};
    for (int i = 0; i < SPAR_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
        spar_nearest_offer(&nearest, commands[i]->name);
    }
    spar_error_unknown(error, "command", &nearest);
    return NULL;
}

/* In a checkout the scripts and Lua games on disk win over those built in, so an edit needs no
 * rebuild. */
static bool fill_registry(spar_call *call) {
    spar_library_pin_paths();
    call->registry = spar_registry_new(&call->error);
    bool ok = call->registry != NULL;
    /* The studio loads no user's code, so that none can bring it down. Its children do. */
    if (call->command == &spar_studio_command) {
        return ok;
    }
    spar_path checkout = spar_checkout();
    spar_path scripts = spar_path_join(checkout.text, "configs/scripts");
    ok = ok && (!checkout.text[0] ||
                (spar_registry_add_checkout(call->registry, checkout.text, &call->error) &&
                 spar_registry_add_scripts(call->registry, scripts.text, &call->error)));
    for (const char *const *path = spar_call_values(call, "plugin"); ok && *path; path++) {
        ok = spar_registry_load(call->registry, *path, &call->error);
    }
    return ok;
}

static spar_exit dispatch(spar_call *call, int argc, char **argv) {
    call->command = find_command(argv[0], &call->error);
    if (!call->command || !spar_call_parse(call, argc, argv)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    if (spar_call_value(call, "help")) {
        spar_call_print_help(call);
        return SPAR_EXIT_DONE;
    }
    if (call->command == &spar_run_command && spar_call_value(call, "shard")) {
        spar_launch_stand_alone();
    }
    return fill_registry(call) ? call->command->run(call) : SPAR_EXIT_BAD_INPUT;
}

/* Internal. The Python package checks a file against run.json with it, as Python has no XXH3. */
static spar_exit print_hash_of_input(void) {
    uint64_t hash = 0;
    spar_error error;
    if (!spar_hash_file("/dev/stdin", &hash, &error)) {
        fprintf(stderr, "spar: %s\n", error.message);
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    puts(spar_hash_format(hash).text);
    return SPAR_EXIT_DONE;
}

/* Read by agents/external/pin.c. One command plays one version of a bot from start to end. */
__attribute__((visibility("default"))) const bool spar_host_pins_bots = true;

/* Once, however often the file is read. */
static void print_note(const char *note) {
    static spar_string_set *said;
    if (spar_string_set_add(&said, note)) {
        fprintf(stderr, "spar: note: %s\n", note);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return SPAR_EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("spar " SPAR_VERSION);
        return SPAR_EXIT_DONE;
    }
    if (strcmp(argv[1], "_hash") == 0) {
        return print_hash_of_input();
    }
    if (spar_choice_find("help|--help|-h", argv[1]) >= 0) {
        if (argc == 2) {
            print_overview(stdout);
            return SPAR_EXIT_DONE;
        }
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    /* A file that outgrows its limit should be an error that we can report. */
    signal(SIGXFSZ, SIG_IGN);
    spar_sheet_set_note_handler(print_note);
    spar_call call = {0};
    spar_exit status = dispatch(&call, argc - 1, argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && status == SPAR_EXIT_DONE) {
        spar_error_set(&call.error, "cannot write the output: %s", strerror(errno));
        status = SPAR_EXIT_CANNOT_GO_ON;
    }
    if (status == SPAR_EXIT_BAD_INPUT || status == SPAR_EXIT_CANNOT_GO_ON) {
        fprintf(stderr, "spar: %s\n", call.error.message);
    }
    spar_registry_free(call.registry);
    spar_engines_close();
    spar_arena_free(&call.arena);
    return (int)status;
}
