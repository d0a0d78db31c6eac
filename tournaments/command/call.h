/* A command's table, and one call of it: its arguments, its registry and its error. */
#ifndef SPAR_CALL_H
#define SPAR_CALL_H

#include "core/player/agent.h"
#include "tournaments/runner/runner.h"

typedef struct spar_flag {
    const char *name;
    const char *value; /* What it takes, as "N", or NULL for a switch. */
    const char *help;
    bool repeats;
} spar_flag;

enum { SPAR_MAX_FLAGS = 40 };

typedef struct spar_call {
    const struct spar_command *command;
    const char **words; /* The arguments that are not flags, ended by NULL. */
    int word_count;
    spar_flag flags[SPAR_MAX_FLAGS];
    const char **values[SPAR_MAX_FLAGS]; /* For each flag, ended by NULL. */
    int flag_count;
    spar_registry *registry;
    spar_arena arena;
    spar_error error; /* Printed if the command ends in bad input, or could not go on. */
} spar_call;

typedef struct spar_command {
    const char *name;
    const char *usage; /* Its words. */
    int fewest_words;
    int most_words;
    const char *summary;
    const char *example;
    const spar_flag *flags; /* Ended by {0}. Every command also takes --plugin and --help. */
    spar_exit (*run)(spar_call *call);
} spar_command;

#define SPAR_JSON_FLAG                                                                             \
    { "json", .help = "print the result as JSON" }
#define SPAR_ANCHOR_FLAG                                                                           \
    { "anchor", "AGENT", .help = "the agent whose rating is zero (the mean of the field)" }
#define SPAR_THREADS_FLAG                                                                          \
    { "threads", "N", .help = "how many matches to play at once (all cores)" }
#define SPAR_SET_FLAG                                                                              \
    { "set", "PATH=VALUE", "set a game parameter", .repeats = true }
#define SPAR_PARAMS_FLAG                                                                           \
    { "params", "FILE", "read game parameters from JSON, CSV or .xlsx", .repeats = true }
#define SPAR_TRACE_FLAG                                                                            \
    { "trace", .help = "show each action, the agent's reasons and the events" }
#define SPAR_HTML_FLAG                                                                             \
    { "html", "FILE", .help = "write a page on which to watch the match" }
#define SPAR_TIMEOUT_FLAG                                                                          \
    { "move-timeout", "SECONDS", "the limit for one decision (60)", false }

/* Reads the arguments that follow the command's name. */
bool spar_call_parse(spar_call *call, int argc, char **argv);
void spar_call_print_help(const spar_call *call);

const char *const *spar_call_values(const spar_call *call, const char *flag);
int spar_call_count(const spar_call *call, const char *flag);
/* The value, "" for a switch that was given, or NULL. */
const char *spar_call_value(const spar_call *call, const char *flag);

/* These leave `out` alone if the flag was not given. */
bool spar_call_integer(spar_call *call, const char *flag, int64_t min, int64_t max, int64_t *out);
bool spar_call_move_timeout(spar_call *call, double *out);

/* A number, or else the text itself, for a checker to refuse. */
json_t *spar_parse_number(const char *text);
bool spar_parse_integer(const char *text, int64_t min, int64_t max, int64_t *out,
                        spar_error *error);

/* What --for leaves after `taken` seconds, or --until if that is less. With neither, INFINITY. */
bool spar_call_seconds_left(spar_call *call, double taken, double *left);

/* Reads --threads, --seeds, --for, --until and --isolate, and checks --out. */
bool spar_call_run_options(spar_call *call, spar_run_options *options);

/* Fails if --out is given and empty. */
bool spar_call_check_out(spar_call *call);
/* What --out gives, or else results/<name>. */
spar_path spar_out_folder(const spar_call *call, const char *name);

#define SPAR_VARIANT_FLAG                                                                          \
    { "variant", "NAME", .help = "use this variant of a tournament file" }

/* A list of a tournament file's variants, each with its `name` and the paths that it `sets`. A game
 * has one, as a run of it would. */
json_t *spar_call_list_variants(spar_call *call, const char *game);
/* Compiles a game with the call's --params, --variant and --set, in the order that a run does. */
spar_rules *spar_call_rules(spar_call *call, const char *game);
/* The same for a command that copies states, and so refuses an engine. */
spar_rules *spar_call_rules_to_clone(spar_call *call, const char *game);
/* Whether a GAME is given as the tournament file that names it. */
bool spar_word_is_tournament(const char *word);

/* Ends a spar_fault_watch, and reports what a game in Lua raised under it. */
spar_exit spar_exit_for_fault(spar_exit otherwise);

#endif
