/* Interface 1: the public headers, joined and without their comments. Never edit this file: it
 * stands for the plug-ins that users have already built. */
#ifndef SPAR_FROZEN_H
#define SPAR_FROZEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SPAR_VERSION "0.1.0"
#ifndef SPAR_ABI_VERSION
#define SPAR_ABI_VERSION 1
#endif
#define SPAR_MAX_SEATS 16
#define SPAR_ONE 10000
#define SPAR_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define SPAR_TABLE(type) .size = sizeof(type), .version = SPAR_ABI_VERSION
#ifdef SPAR_BUNDLED
#define SPAR_EXPORT_SYMBOL(plugin_symbol) SPAR_BUNDLED
#else
#define SPAR_EXPORT_SYMBOL(plugin_symbol) plugin_symbol
#endif
#define SPAR_EXPORT(type, symbol, ...)                                                             \
    extern __attribute__((visibility("default"))) const type *const symbol[];                      \
    const type *const symbol[] = {__VA_ARGS__, NULL}
typedef struct spar_error {
    char message[1024];
} spar_error;
void spar_error_set(spar_error *error, const char *format, ...) SPAR_PRINTF(2);
void spar_error_locate(spar_error *error, const char *format, ...) SPAR_PRINTF(2);
typedef struct spar_nearest {
    const char *wanted;
    char best[160];
    int distance;
} spar_nearest;
void spar_nearest_offer(spar_nearest *nearest, const char *name);
typedef struct spar_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} spar_text;
void spar_text_add(spar_text *text, const char *format, ...) SPAR_PRINTF(2);
void spar_text_append(spar_text *text, const void *bytes, size_t count);
void spar_text_free(spar_text *text);

typedef struct spar_rng {
    uint64_t state;
    uint64_t increment;
} spar_rng;
static inline uint32_t spar_rng_next(spar_rng *rng) {
    uint64_t old = rng->state;
    rng->state = old * UINT64_C(6364136223846793005) + (rng->increment | 1);
    uint32_t mixed = (uint32_t)(((old >> 18) ^ old) >> 27);
    uint32_t turn = (uint32_t)(old >> 59);
    return (mixed >> turn) | (mixed << ((32 - turn) & 31));
}
static inline int spar_rng_below(spar_rng *rng, int bound) {
    uint32_t range = (uint32_t)bound;
    uint64_t product = (uint64_t)spar_rng_next(rng) * range;
    if ((uint32_t)product < range) {
        uint32_t surplus = (0 - range) % range;
        while ((uint32_t)product < surplus) {
            product = (uint64_t)spar_rng_next(rng) * range;
        }
    }
    return (int)(product >> 32);
}
spar_rng spar_rng_seed(uint64_t seed, uint64_t stream);
spar_rng spar_rng_derive(uint64_t seed, const char *purpose);
spar_rng spar_rng_split(spar_rng *parent);

typedef enum spar_type {
    SPAR_INT = 1,
    SPAR_REAL,
    SPAR_BOOL,
    SPAR_CHOICE,
    SPAR_TEXT,
    SPAR_INT_LIST,
    SPAR_TEXT_LIST,
    SPAR_SCRIPT
} spar_type;
#define SPAR_PER_SEAT 1U
typedef struct spar_param {
    const char *path;
    spar_type type;
    const char *value;
    double min;
    double max;
    const char *help;
    const char *choices;
    uint32_t flags;
} spar_param;
typedef struct spar_setup spar_setup;
int spar_setup_int(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
double spar_setup_real(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
bool spar_setup_bool(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
int spar_setup_fixed(spar_setup *setup, int scale, const char *path, ...) SPAR_PRINTF(3);
int spar_setup_choice(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
const char *spar_setup_text(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
int spar_setup_count(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
const char *spar_setup_key(spar_setup *setup, int row, const char *path, ...) SPAR_PRINTF(3);
const char *spar_setup_format(spar_setup *setup, const char *format, ...) SPAR_PRINTF(2);
void *spar_setup_alloc(spar_setup *setup, size_t count, size_t size);
void spar_setup_fail(spar_setup *setup, const char *format, ...) SPAR_PRINTF(2);
bool spar_setup_failed(const spar_setup *setup);

#define SPAR_EXPORT_GAME(...)                                                                      \
    SPAR_EXPORT(spar_game, SPAR_EXPORT_SYMBOL(spar_plugin_games), __VA_ARGS__)
typedef int32_t spar_action;
#define SPAR_NO_ACTION (-1)
#define SPAR_NOBODY (-1)
#define SPAR_GAME_FAULT (-1)
typedef struct spar_state {
    int32_t ticks;
    int8_t mover;
    uint8_t chain;
    int16_t ending;
} spar_state;
typedef struct spar_plan {
    int32_t kind;
    int32_t target;
} spar_plan;
#define SPAR_ANY_TARGET (-1)
typedef enum spar_outcome { SPAR_LOSS = 1, SPAR_DRAW, SPAR_WIN } spar_outcome;
typedef struct spar_result {
    int32_t score;
    int32_t outcome;
    int32_t rank;
} spar_result;
typedef struct spar_event {
    int32_t kind;
    int32_t tick;
    int32_t seat;
    int32_t subject;
    int32_t object;
    int32_t value;
} spar_event;
typedef struct spar_events {
    void (*listen)(void *context, const spar_event *event);
    void *context;
    const char *fault;
} spar_events;
static inline void spar_event_emit(spar_events *events, spar_event event) {
    if (events) {
        events->listen(events->context, &event);
    }
}
static inline void spar_state_end(spar_state *state, int ending) {
    state->mover = SPAR_NOBODY;
    state->chain = 0;
    state->ending = (int16_t)ending;
}
static inline void spar_state_fault(spar_state *state, spar_events *events, const char *why) {
    spar_state_end(state, SPAR_GAME_FAULT);
    if (events) {
        events->fault = why;
    }
}
typedef struct spar_writer spar_writer;
void spar_writer_int(spar_writer *writer, const char *key, int64_t value);
void spar_writer_bool(spar_writer *writer, const char *key, bool value);
void spar_writer_text(spar_writer *writer, const char *key, const char *value);
void spar_writer_object(spar_writer *writer, const char *key);
void spar_writer_list(spar_writer *writer, const char *key);
void spar_writer_close(spar_writer *writer);
#define SPAR_MAX_ACTION_TAGS 8
typedef struct spar_game {
    uint32_t size;
    uint32_t version;
    const char *name;
    const char *help;
    const spar_param *params;
    size_t data_size;
    void (*compile)(void *data, spar_setup *setup);
    int (*legal)(const void *data, const spar_state *view, spar_action *actions);
    void (*apply)(const void *data, spar_state *state, spar_action action, spar_events *events);
    void (*result)(const void *data, const spar_state *state, spar_result *results);
    void (*start)(const void *data, spar_state *state, spar_events *events);
    void (*hide)(const void *data, spar_state *state, int seat);
    void (*sample)(const void *data, spar_state *state, int seat, spar_rng *rng);
    bool (*is_secret)(const void *data, const spar_state *state, spar_action action, int observer);
    spar_action (*plan_action)(const void *data, const spar_state *view, spar_plan plan);
    int (*plans)(const void *data, const spar_state *view, spar_plan *plans);
    int (*action_tags)(const void *data, const spar_state *view, spar_action action, int *tags);
    void (*features)(const void *data, const spar_state *view, int seat, int64_t *values);
    void (*metrics)(const void *data, const spar_state *state, int seat, int64_t *values);
    void (*evaluate)(const void *data, const spar_state *state, int32_t *values);
    void (*playout)(const void *data, spar_state *state, spar_rng *rng);
    void (*write)(const void *data, const spar_state *view, int seat, spar_writer *writer);
    void (*picture)(const void *data, const spar_state *view, int seat, spar_text *text);
    const char *agent_defaults;
    const char *defaults;
    const char *scripts;
} spar_game;
void spar_setup_shape(spar_setup *setup, int seats, size_t state_size);
spar_action spar_setup_action(spar_setup *setup, const char *text, const char *tags);
int spar_setup_ending(spar_setup *setup, const char *name, const char *help);
void spar_setup_stream(spar_setup *setup, const char *name, size_t offset);
void spar_setup_start_stream(spar_setup *setup, const char *name, size_t offset);
int spar_setup_plan(spar_setup *setup, const char *name, const char *tags, const char *help);
int spar_setup_tag(spar_setup *setup, const char *name, const char *help);
int spar_setup_feature(spar_setup *setup, const char *name, const char *help);
int spar_setup_metric(spar_setup *setup, const char *name, const char *help);
int spar_setup_event(spar_setup *setup, const char *name, const char *help);
int spar_setup_capacity(spar_setup *setup, const char *name, const char *help);
void spar_setup_derived(spar_setup *setup, const char *name, int64_t numerator, int64_t denominator,
                        const char *help);
void spar_setup_role(spar_setup *setup, const char *role, const char *name);
void spar_setup_cooperative(spar_setup *setup);
void spar_setup_max_plans(spar_setup *setup, int count);
void spar_setup_max_decisions(spar_setup *setup, int count);
typedef struct spar_rules {
    const spar_game *game;
    const void *data;
    size_t state_size;
    int seats;
    int max_actions;
    int max_plans;
    int max_decisions;
    bool has_chance;
    bool has_secrets;
    bool is_cooperative;
} spar_rules;
typedef enum spar_list {
    SPAR_ACTIONS,
    SPAR_PLANS,
    SPAR_TAGS,
    SPAR_FEATURES,
    SPAR_METRICS,
    SPAR_EVENTS,
    SPAR_ENDINGS,
    SPAR_DERIVED,
    SPAR_STREAMS,
    SPAR_ROLES
} spar_list;
int spar_rules_count(const spar_rules *rules, spar_list list);
const char *spar_rules_name(const spar_rules *rules, spar_list list, int index);
const char *spar_rules_help(const spar_rules *rules, spar_list list, int index);
int spar_rules_find(const spar_rules *rules, spar_list list, const char *name);
void spar_rules_write_params(const spar_rules *rules, spar_text *json);
spar_state *spar_state_new(const spar_rules *rules);
void spar_state_start(const spar_rules *rules, spar_state *state, uint64_t seed,
                      spar_events *events);
static inline bool spar_state_is_over(const spar_state *state) {
    return state->mover == SPAR_NOBODY;
}
static inline void spar_state_copy(const spar_rules *rules, spar_state *to,
                                   const spar_state *from) {
    memcpy(to, from, rules->state_size);
}
static inline int spar_state_legal(const spar_rules *rules, const spar_state *view,
                                   spar_action *actions) {
    return rules->game->legal(rules->data, view, actions);
}
static inline void spar_state_apply(const spar_rules *rules, spar_state *state, spar_action action,
                                    spar_events *events) {
    rules->game->apply(rules->data, state, action, events);
}
void spar_state_view(const spar_rules *rules, spar_state *view, const spar_state *state, int seat);
void spar_state_sample(const spar_rules *rules, spar_state *state, const spar_state *view, int seat,
                       spar_rng *rng);
void spar_state_results(const spar_rules *rules, const spar_state *state, spar_result *results);
void spar_state_scores(const spar_rules *rules, const spar_state *state, int32_t *scores);
void spar_state_evaluate(const spar_rules *rules, const spar_state *state, int32_t *values);
void spar_state_features(const spar_rules *rules, const spar_state *view, int seat,
                         int64_t *values);
void spar_state_metrics(const spar_rules *rules, const spar_state *state, int seat,
                        int64_t *values);
bool spar_state_shows(const spar_rules *rules, const spar_state *state, spar_action action,
                      int observer);
uint64_t spar_state_hash(const spar_rules *rules, const spar_state *state);
void spar_view_write(const spar_rules *rules, const spar_state *view, int seat, spar_text *json);
void spar_view_picture(const spar_rules *rules, const spar_state *view, int seat, spar_text *text);

#define SPAR_EXPORT_AGENT(...)                                                                     \
    SPAR_EXPORT(spar_agent_type, SPAR_EXPORT_SYMBOL(spar_plugin_agents), __VA_ARGS__)
#define SPAR_THINKING (-2)
typedef enum spar_status {
    SPAR_OK,
    SPAR_CRASH,
    SPAR_TIMEOUT,
    SPAR_ILLEGAL,
    SPAR_OPPONENT_FAULT,
    SPAR_FAULTY_GAME,
    SPAR_SKIPPED
} spar_status;
typedef struct spar_player {
    const spar_rules *rules;
    const void *settings;
    int seat;
    spar_rng rng;
    void *memory;
    void *arena;
    size_t arena_used;
    void *resource;
    const spar_state *view;
    const spar_action *legal;
    int legal_count;
    int64_t slice;
    bool resumed;
    bool tracing;
    bool has_bans;
    int64_t iterations;
    spar_state *scratch;
    spar_action *scratch_actions;
    spar_plan *scratch_plans;
    double move_timeout;
} spar_player;
#define SPAR_AGENT_INTERACTIVE 1U
#define SPAR_AGENT_EXTERNAL 2U
typedef struct spar_agent_type {
    uint32_t size;
    uint32_t version;
    const char *name;
    const char *help;
    spar_action (*act)(spar_player *player);
    const spar_param *options;
    size_t settings_size;
    void (*compile)(void *settings, const spar_rules *rules, spar_setup *setup);
    void (*start)(spar_player *player);
    void (*observe)(spar_player *player, int seat, spar_action action);
    void (*finish)(spar_player *player, const spar_result *result);
    void (*release)(spar_player *player);
    uint32_t flags;
} spar_agent_type;
void spar_setup_memory(spar_setup *setup, size_t memory_size, size_t arena_size);
void spar_setup_budget(spar_setup *setup, int64_t iterations, int64_t steps);
void spar_setup_unrepeatable(spar_setup *setup);
const char *spar_setup_folder(spar_setup *setup);
void spar_setup_depend(spar_setup *setup, const char *path);
static inline void spar_player_sample(spar_player *player, spar_state *state) {
    spar_state_sample(player->rules, state, player->view, player->seat, &player->rng);
}
int spar_player_legal(spar_player *player, const spar_state *state, spar_action *actions);
int spar_player_plans(spar_player *player, const spar_state *state, spar_plan *plans);
spar_action spar_player_plan_action(spar_player *player, const spar_state *state, spar_plan plan);
void spar_player_playout(spar_player *player, spar_state *state);
void spar_player_note(spar_player *player, const char *format, ...) SPAR_PRINTF(2);
void spar_player_fail(spar_player *player, spar_status status, const char *format, ...)
    SPAR_PRINTF(3);
typedef struct spar_script spar_script;
const spar_script *spar_setup_script(spar_setup *setup, const char *path, ...) SPAR_PRINTF(2);
spar_action spar_script_choose(const spar_script *script, spar_player *player,
                               const spar_state *state, spar_plan *held);

typedef struct spar_registry spar_registry;
spar_registry *spar_registry_new(spar_error *error);
bool spar_registry_add_game(spar_registry *registry, const spar_game *game, spar_error *error);
bool spar_registry_add_agent(spar_registry *registry, const spar_agent_type *type,
                             spar_error *error);
bool spar_registry_load(spar_registry *registry, const char *path, spar_error *error);
void spar_registry_free(spar_registry *registry);
spar_rules *spar_rules_new(const spar_registry *registry, const char *game, const char *params,
                           spar_error *error);
void spar_rules_free(spar_rules *rules);
typedef struct spar_agent spar_agent;
spar_agent *spar_agent_new(const spar_rules *rules, const char *spec, spar_error *error);
const char *spar_agent_name(const spar_agent *agent);
void spar_agent_free(spar_agent *agent);
spar_player *spar_player_new(const spar_agent *agent, spar_error *error);
void spar_player_free(spar_player *player);
void spar_player_start(spar_player *player, int seat, uint64_t seed);
spar_action spar_player_think(spar_player *player, const spar_state *state, int64_t slice);
void spar_player_observe(spar_player *player, const spar_state *state, spar_action action);
void spar_player_finish(spar_player *player, const spar_result *result);
spar_status spar_player_status(const spar_player *player, const char **why);
void spar_player_save(const spar_player *player, spar_text *bytes);
bool spar_player_restore(spar_player *player, const void *bytes, size_t count, spar_error *error);

#endif
