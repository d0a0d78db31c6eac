/* What lies behind a spar_rules. */
#ifndef SPAR_CORE_RULES_H
#define SPAR_CORE_RULES_H

#include "core/engine/registry.h"
#include "core/params/params.h"
#include "core/util/arena.h"

enum { SPAR_LIST_COUNT = SPAR_PLAN_FEATURES + 1 };

/* One thing that a game declared. */
typedef struct spar_item {
    const char *name;
    const char *help; /* For a role, the name of what plays it. */
    int tags[SPAR_MAX_ACTION_TAGS];
    int tag_count;
    bool is_capacity;
    size_t offset; /* Of a stream. */
    double value;  /* Of a derived value. */
} spar_item;

typedef struct spar_items {
    spar_item *items;
    int count;
    int capacity;
} spar_items;

typedef struct spar_compiled {
    spar_rules rules;
    spar_game table; /* The rules' own copy, so that a probe can stand in for its functions. */
    const spar_registry *registry;
    const spar_game_entry *entry;
    spar_params params;
    spar_items lists[SPAR_LIST_COUNT];
    bool has_private_turns;
    bool has_live_metrics;
    bool is_external; /* An engine plays them, or did if they are only an outline. */
    /* NULL unless its records have the metrics and tags of other rules: see record.h. */
    const spar_rules *recorded;
    const int *record_places; /* For each of its own metrics and then tags. */
    spar_arena arena;
} spar_compiled;

static inline const spar_compiled *spar_rules_inner(const spar_rules *rules) {
    return (const spar_compiled *)rules;
}

/* spar_rules_count without the call, for what runs at every decision. */
static inline int spar_rules_length(const spar_rules *rules, spar_list list) {
    return spar_rules_inner(rules)->lists[list].count;
}

static inline const spar_item *spar_rules_item(const spar_rules *rules, spar_list list, int index) {
    return &spar_rules_inner(rules)->lists[list].items[index];
}

static inline bool spar_rules_are_external(const spar_rules *rules) {
    return spar_rules_inner(rules)->is_external;
}

/* Whether the game reports errors through fault.h. */
static inline bool spar_rules_may_raise(const spar_rules *rules) {
    return spar_rules_inner(rules)->entry->source != NULL || spar_rules_are_external(rules);
}

/* Starts `params` from the game's defaults. Free them even if this fails. */
bool spar_game_defaults(const spar_game_entry *game, spar_params *params, spar_error *error);

spar_rules *spar_rules_compile(const spar_registry *registry, const spar_game_entry *game,
                               const spar_params *params, spar_error *error);

/* Compiles parameters that spar stored. One that the game has gained since takes its default. */
spar_rules *spar_rules_restore(const spar_registry *registry, const spar_game_entry *game,
                               json_t *stored, spar_error *error);

/* As spar_rules_find, with an error that names the nearest. */
int spar_rules_expect(const spar_rules *rules, spar_list list, const char *name, spar_error *error);

/* "action", "plan" and so on. */
const char *spar_list_noun(spar_list list);

/* Whether an action that began at `before` has left its mover within one private turn. */
static inline bool spar_turn_stays_private(const spar_rules *rules, spar_state before,
                                           const spar_state *after) {
    return spar_rules_inner(rules)->has_private_turns && after->mover == before.mover &&
           after->ticks == before.ticks;
}

/* Writes the plans that the game offers the mover, with or without an action now. */
int spar_state_plans(const spar_rules *rules, const spar_state *view, spar_plan *plans);

/* Adds the part "features", with each squashed to within 1 of zero. */
void spar_observation_add_features(const spar_rules *rules, const spar_state *view, int seat,
                                   spar_observation *observation);

/* Adds any JSON to a view, and takes it over. */
void spar_writer_json(spar_writer *writer, const char *key, json_t *value);

/* One value for each plan feature. */
void spar_plan_features(const spar_rules *rules, const spar_state *view, spar_plan plan,
                        int64_t *values);

/* Adds a tag to a list unless it is there, and returns the new count. */
static inline int spar_tags_add(int *tags, int count, int tag) {
    for (int i = 0; i < count; i++) {
        if (tags[i] == tag) {
            return count;
        }
    }
    tags[count] = tag;
    return count + 1;
}

/* Writes an action's declared and positional tags, each once, and returns how many. */
int spar_action_tags(const spar_rules *rules, const spar_state *view, spar_action action,
                     int tags[2 * SPAR_MAX_ACTION_TAGS]);

static inline spar_rng *spar_state_stream(const spar_rules *rules, spar_state *state, int index) {
    return (spar_rng *)((char *)state + spar_rules_item(rules, SPAR_STREAMS, index)->offset);
}

/* The name of what plays a role, or NULL. */
const char *spar_rules_role(const spar_rules *rules, const char *role);

#endif
