/* What scripts share with personalities. */
#ifndef SPAR_CORE_SCRIPT_H
#define SPAR_CORE_SCRIPT_H

#include "core/engine/setup.h"
#include "core/player/player.h"

enum {
    SPAR_MAX_RULES = 10000,
    SPAR_MAX_EXPANDED_RULES = 100000, /* With a rule for each match of a wildcard. */
    SPAR_CERTAIN = 1 << 30            /* A chance is kept as a count out of this many. */
};

/* A rule for one action or plan. A wildcard or an include in the file gives several. */
typedef struct spar_rule {
    const spar_expr *condition; /* NULL for always. */
    spar_plan plan;
    spar_action action; /* SPAR_NO_ACTION if it has a plan. */
    int chance;
    int last_match; /* The last rule from the same wildcard, with which it shares its chance. */
    int source;     /* The position in the outermost list that it comes from. */
    int next_alike; /* The next rule with the same action, or -1. */
    /* A trace has these before and after the name of its action or plan. */
    const char *origin;
    const char *reason;
} spar_rule;

struct spar_script {
    spar_rule *rules;
    int count;
    bool has_plans;
    int *first_rule;      /* For each action, or -1. */
    uint64_t *plan_rules; /* A bit for each rule that has a plan. */
};

typedef struct spar_script_compiler {
    const spar_rules *rules;
    spar_setup *setup;
    spar_scope scope;
    spar_error error;
    const char *reserved; /* The names that no option may have. */
    json_t *options;      /* Those in force. */
} spar_script_compiler;

/* The game's names, `seat` and `ticks`. */
spar_scope spar_script_scope(const spar_rules *rules);

spar_script_compiler spar_script_begin(spar_setup *setup);
/* Frees the scope. Unless `ok`, it fails the setup, naming the file behind the option at `path`. */
void spar_script_end(spar_script_compiler *job, const char *path, bool ok);

/* Each of these reads members of the object `source`, and puts their keys before its errors. */

/* "format", "help" and "options". No option may have a name that is `reserved`. */
bool spar_script_read_head(spar_script_compiler *job, const json_t *source, const char *keys,
                           const char *reserved);
/* A list of at least `fewest` rules. With 0 it may be missing. */
bool spar_script_read_list(spar_script_compiler *job, const json_t *source, const char *key,
                           size_t fewest, const json_t **list);
/* A trace puts `origin` before each of these rules. */
const spar_script *spar_script_read_rules(spar_script_compiler *job, const json_t *source,
                                          const char *key, size_t fewest, const char *origin);
/* "plan" and "target". The kind is -1 for the plan of a removed row. */
bool spar_script_read_plan(spar_script_compiler *job, const json_t *source, spar_plan *plan);
/* It leaves `expr` alone if the member is missing. */
bool spar_script_read_expr(spar_script_compiler *job, const json_t *source, const char *key,
                           const spar_expr **expr);
/* Why a rule applies: its "if" after `before_condition`, or with none `otherwise`, and then its
 * "help". NULL if the help is not text. */
const char *spar_script_describe(spar_script_compiler *job, const json_t *source,
                                 const char *before_condition, const char *otherwise);

/* Links each action to its rules, so that a decision looks only at those of legal actions. The
 * script has its rules, and room for the rest. */
void spar_script_index(spar_script *script, int actions);

/* Fills the player's slots with the features, `seat` and `ticks`. */
void spar_script_fill_slots(spar_seated *self, const spar_state *state);

#endif
