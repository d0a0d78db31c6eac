/* The table that a game fills in, and the calls that play one. */
#ifndef SPAR_GAME_H
#define SPAR_GAME_H

#include <string.h>

#include "spar/base.h"
#include "spar/random.h"
#include "spar/setup.h"

/* Makes one or more game tables known: SPAR_EXPORT_GAME(&game); */
#define SPAR_EXPORT_GAME(...)                                                                      \
    SPAR_EXPORT(spar_game, SPAR_EXPORT_SYMBOL(spar_plugin_games), __VA_ARGS__)

SPAR_BEGIN_API

/* The position of an action among those that the game declared. */
typedef int32_t spar_action;
#define SPAR_NO_ACTION (-1)

#define SPAR_NOBODY (-1)
#define SPAR_GAME_FAULT (-1)

/* The first member of every game's state. The whole state is one flat block with no pointers and
 * no padding, so that cloning, hashing and saving need no code from the game. A view has the same
 * layout, with what its seat does not know set to zero. */
typedef struct spar_state {
    int32_t ticks;  /* The game's own clock. */
    int8_t mover;   /* The seat that decides next, or SPAR_NOBODY once the match is over. */
    uint8_t chain;  /* Not 0 while the mover is part-way through one choice of several steps. */
    int16_t ending; /* Once over: a declared ending, or SPAR_GAME_FAULT. */
} spar_state;

/* A named intent, and what it is aimed at. With SPAR_ANY_TARGET the game picks the target. */
typedef struct spar_plan {
    int32_t kind;
    int32_t target;
} spar_plan;
#define SPAR_ANY_TARGET (-1)

typedef enum spar_outcome { SPAR_LOSS = 1, SPAR_DRAW, SPAR_WIN } spar_outcome;

/* How one seat did. Where seats compete the score is SPAR_ONE, half of it, or 0. In solo and co-op
 * play it is the game's own measure in that range. An outcome or rank (from 1) that the game leaves
 * at 0 follows from the scores. */
typedef struct spar_result {
    int32_t score;
    int32_t outcome;
    int32_t rank;
} spar_result;

/* Something that happened. The event's help says what the last three fields mean. */
typedef struct spar_event {
    int32_t kind;
    int32_t tick;
    int32_t seat;
    int32_t subject;
    int32_t object;
    int32_t value;
} spar_event;

/* Where events go. Games get NULL when nobody listens, as in a search. */
typedef struct spar_events {
    /* Required. The event lasts for the call. */
    void (*listen)(void *context, const spar_event *event);
    void *context;
    const char *fault; /* Set by spar_state_fault. */
    /* NULL unless somebody is watching. */
    void (*frame)(void *context, const spar_state *state, int milliseconds, const void *moment);
    /* Leave it NULL. A host makes this struct, so anything new will hang from here. */
    void *reserved;
} spar_events;

static inline void spar_event_emit(spar_events *events, spar_event event) {
    if (events) {
        events->listen(events->context, &event);
    }
}

/* Whether frames are wanted, for a game that has work to do to prepare one. */
static inline bool spar_events_want_frames(const spar_events *events) {
    return events && events->frame;
}

/* The viewer gets a frame after each whole choice. This adds one from the middle of `start` or
 * `apply`, which takes that long to glide into. `hide` and `scene` are called before it returns, so
 * the state must be fit for them. `moment` is NULL, or what `scene` needs beyond the state, such as
 * the shots of this tick. */
static inline void spar_event_frame(spar_events *events, const spar_state *state, int milliseconds,
                                    const void *moment) {
    if (spar_events_want_frames(events)) {
        events->frame(events->context, state, milliseconds, moment);
    }
}

static inline void spar_state_end(spar_state *state, int ending) {
    state->mover = SPAR_NOBODY;
    state->chain = 0;
    state->ending = (int16_t)ending;
}

/* Ends a match that cannot go on by the rules, such as at a full array. `why` is a literal. */
static inline void spar_state_fault(spar_state *state, spar_events *events, const char *why) {
    spar_state_end(state, SPAR_GAME_FAULT);
    if (events) {
        events->fault = why;
    }
}

/* Builds the JSON form of a view. `key` is NULL inside a list. */
typedef struct spar_writer spar_writer;
void spar_writer_int(spar_writer *writer, const char *key, int64_t value);
void spar_writer_bool(spar_writer *writer, const char *key, bool value);
void spar_writer_text(spar_writer *writer, const char *key, const char *value);
void spar_writer_null(spar_writer *writer, const char *key);
void spar_writer_object(spar_writer *writer, const char *key);
void spar_writer_list(spar_writer *writer, const char *key);
void spar_writer_close(spar_writer *writer);

/* Builds the numeric form of a view, for agents that learn: a row of floats in named parts. A
 * part's name is a literal of letters, digits and underscores. */
typedef struct spar_observation spar_observation;
void spar_observation_part(spar_observation *observation, const char *name);
/* Adds value / scale, which should lie between about -1 and 1. A scale below 1 counts as 1. */
void spar_observation_add(spar_observation *observation, int64_t value, int64_t scale);
/* Adds `count` numbers: a 1 at `index` if that is among them, and 0 elsewhere. */
void spar_observation_one_hot(spar_observation *observation, int index, int count);
/* Adds a 0 or a 1 for each of the lowest `count` bits, lowest first. `count` is at most 64. */
void spar_observation_add_bits(spar_observation *observation, uint64_t bits, int count);

/* Takes the shapes of one frame: see spar/scene.h. */
typedef struct spar_scene spar_scene;

#define SPAR_MAX_ACTION_TAGS 8

/* A game. `data` is the block that compile filled, which all threads share and nothing changes.
 * No other function may allocate, use floating point or touch a mutable global.
 *
 * A function whose argument is named `view` is given either the mover's view or a full state, and
 * must answer the same for both: it reads only what that seat knows. */
typedef struct spar_game {
    uint32_t size;    /* SPAR_TABLE(spar_game) sets these two. */
    uint32_t version; /* The table grows only at its end. */
    const char *name;
    const char *help;
    const spar_param *params;
    size_t data_size;

    /* Reads the parameters into zeroed `data`, and declares the game with the calls below. */
    void (*compile)(void *data, spar_setup *setup);
    /* Writes the mover's actions, at least one, and returns how many. */
    int (*legal)(const void *data, const spar_state *view, spar_action *actions);
    /* Takes a legal action and runs on to the next decision or the end. */
    void (*apply)(const void *data, spar_state *state, spar_action action, spar_events *events);
    /* Fills one zeroed result for each seat of a finished match. */
    void (*result)(const void *data, const spar_state *state, spar_result *results);

    /* Everything from here on is optional. */

    /* Runs up to the first decision. The state comes zeroed, with its streams seeded. */
    void (*start)(const void *data, spar_state *state, spar_events *events);

    /* Zeroes all that `seat` does not know, in a state or in that seat's view. The core wipes the
     * streams. */
    void (*hide)(const void *data, spar_state *state, int seat);
    /* Replaces all that hide zeroes with a guess that fits what `seat` knows. It works on a full
     * state too. The core has already renewed the streams. */
    void (*sample)(const void *data, spar_state *state, int seat, spar_rng *rng);
    /* Whether `observer` does not get to see the action that the mover is about to take. */
    bool (*is_secret)(const void *data, const spar_state *state, spar_action action, int observer);

    /* The legal action that furthers a plan, or SPAR_NO_ACTION if it has none now. */
    spar_action (*plan_action)(const void *data, const spar_state *view, spar_plan plan);
    /* The plans worth a search's time. The default is every declared plan with SPAR_ANY_TARGET. */
    int (*plans)(const void *data, const spar_state *view, spar_plan *plans);
    /* Tags that depend on the position, beyond the declared ones. Returns how many it wrote, at
     * most SPAR_MAX_ACTION_TAGS. */
    int (*action_tags)(const void *data, const spar_state *view, spar_action action, int *tags);

    /* One value for each declared feature, as `seat` knows it. */
    void (*features)(const void *data, const spar_state *view, int seat, int64_t *values);
    /* One value for each declared metric. It may be asked for at any decision, and at the end. */
    void (*metrics)(const void *data, const spar_state *state, int seat, int64_t *values);
    /* How well each seat stands, from 0 to SPAR_ONE. At the end it should still reflect the
     * margin, so that a search prefers a safe win. The default is a half, and the score at the
     * end. */
    void (*evaluate)(const void *data, const spar_state *state, int32_t *values);

    /* A faster way to play to the end at random. It must give exactly what repeating
     * apply(actions[spar_rng_below(rng, count)]) gives. */
    void (*playout)(const void *data, spar_state *state, spar_rng *rng);

    /* A seat's view as the members of a JSON object, and as lines of text for a person. */
    void (*write)(const void *data, const spar_state *view, int seat, spar_writer *writer);
    void (*picture)(const void *data, const spar_state *view, int seat, spar_text *text);

    /* JSON: the options that suit this game, by agent type, as in {"mcts": {"iterations": 300}}. */
    const char *agent_defaults;
    /* JSON, for a plug-in: parameter values, and an object of scripts by name. A bundled game keeps
     * these in configs/games/<name>.json and configs/scripts/<name>/. */
    const char *defaults;
    const char *scripts;

    /* Draws a seat's view, or the full state if `seat` is SPAR_NOBODY. `moment` is what
     * spar_event_frame was given, and NULL after an action. Nothing hides it, so draw from it only
     * what `seat` may see. */
    void (*scene)(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *scene);

    /* These three serve the `rival` agent. A plan may have no action now, and its target may be one
     * that `plans` offered earlier, or any number that a personality names. */

    /* One value for each declared plan feature, such as how far the target is. They come zeroed. */
    void (*plan_features)(const void *data, const spar_state *view, spar_plan plan,
                          int64_t *values);
    /* Adds a few words for a target, such as "the relic at c4". The default is its number. */
    void (*target_name)(const void *data, const spar_state *view, spar_plan plan, spar_text *name);
    /* As plan_action, but it takes what looks best within this turn's reach, and plans no route. */
    spar_action (*shortsighted_action)(const void *data, const spar_state *view, spar_plan plan);

    /* A seat's view as numbers. The same rules give the same parts of the same lengths, for every
     * seat, at every decision and at the end. The default has the seat, the mover, the features and
     * the view's bytes. */
    void (*observe)(const void *data, const spar_state *view, int seat,
                    spar_observation *observation);

    /* The version of the state's layout, from 1. Saves outlast any change to the code that keeps
     * it. Raise it when a field is added or moved or changes its meaning. With 0, a save fits only
     * the very code that made it. */
    uint32_t layout;
    /* Fills zeroed `state` from a state or a view of an earlier layout, which is 0 for a save of
     * code that declared none. Returns false for a layout or a size that it does not know. */
    bool (*migrate)(const void *data, spar_state *state, uint32_t layout, const void *old,
                    size_t old_size);

    /* For a game that deals only some of its options into a match, such as a market of cards:
     * whether this match, now over, offered the tag to the seat. The tag's figures then leave out
     * the matches that did not. It is asked only about tags that the seat never used. */
    bool (*is_offered)(const void *data, const spar_state *state, int seat, int tag);

    /* Adds what a number in an event is called, for the log. The event's help asks for it with a
     * noun of the game's choice, as in `value@hex`. It is called as the event is emitted, so
     * `state` is part-way through an action. If it adds nothing, the number is shown. */
    void (*field_name)(const void *data, const spar_state *state, const spar_event *event,
                       const char *noun, int number, spar_text *name);
} spar_game;

/* Declarations, made in compile. Those that return an int return the position in their list, from
 * 0, in the order declared. Strings are copied. A name, other than an action's, is letters, digits
 * and underscores. `tags` is NULL, one name, or several joined by "+". */

/* Required. `seats` counts the seats that take an agent. */
void spar_setup_shape(spar_setup *setup, int seats, size_t state_size);
spar_action spar_setup_action(spar_setup *setup, const char *text, const char *tags);
int spar_setup_ending(spar_setup *setup, const char *name, const char *help);

/* A spar_rng at `offset` in the state. The core seeds it from the match's seed and this name, wipes
 * it in views and renews it in samples. */
void spar_setup_stream(spar_setup *setup, const char *name, size_t offset);
/* The same for a stream that only `start` draws from, as for a map. It leaves play itself free of
 * chance, so that a search may prove who wins. */
void spar_setup_start_stream(spar_setup *setup, const char *name, size_t offset);
int spar_setup_plan(spar_setup *setup, const char *name, const char *tags, const char *help);
/* Naming a tag declares it. This call gives it help, and returns its position. */
int spar_setup_tag(spar_setup *setup, const char *name, const char *help);
int spar_setup_feature(spar_setup *setup, const char *name, const char *help);
int spar_setup_plan_feature(spar_setup *setup, const char *name, const char *help);
int spar_setup_metric(spar_setup *setup, const char *name, const char *help);
int spar_setup_event(spar_setup *setup, const char *name, const char *help);
/* An event that says a limit of the rules was reached. It takes a position among the events. */
int spar_setup_capacity(spar_setup *setup, const char *name, const char *help);
void spar_setup_derived(spar_setup *setup, const char *name, int64_t numerator, int64_t denominator,
                        const char *help);
/* Tells the analyses what plays a role: a metric for "lead" and "margin", a parameter for "stage"
 * and "tier", an ending for "time_limit", and tags joined by "+" for "staples" and "junk". For
 * "unequal_seats", `name` says why they are meant to be. */
void spar_setup_role(spar_setup *setup, const char *role, const char *name);
/* Says that the seats play together, so that one's fault is not the others' win. */
void spar_setup_cooperative(spar_setup *setup);
/* Says that the mover learns nothing from its own actions until the turn passes or the clock moves,
 * and that `apply` works on its view until then. A match then makes one view for the whole turn,
 * which saves a copy of a large state at every step. */
void spar_setup_private_turns(spar_setup *setup);
/* Says that `metrics` also works on the state of a spar_event_frame, so that the viewer's figures
 * keep up with its picture. Otherwise they are those of the last decision. */
void spar_setup_live_metrics(spar_setup *setup);
/* The most that the table's `plans` writes, if that is more than the plans declared. */
void spar_setup_max_plans(spar_setup *setup, int count);
/* A match with more decisions than this (1,000,000 unless set) is a game fault. */
void spar_setup_max_decisions(spar_setup *setup, int count);

/* A game compiled with its parameters, which all threads share. Only the library makes one, and it
 * grows at its end: never copy it. */
typedef struct spar_rules {
    const spar_game *game;
    const void *data;
    size_t state_size; /* Bytes, a multiple of 8. */
    int seats;
    int max_actions; /* The room that a list of actions needs. */
    int max_plans;   /* The same for plans; 0 if the game has none. */
    int max_decisions;
    bool has_chance;  /* It draws random numbers after the start. */
    bool has_secrets; /* It hides facts. */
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
    SPAR_ROLES,
    SPAR_PLAN_FEATURES
} spar_list;

int spar_rules_count(const spar_rules *rules, spar_list list);
/* `index` is below the count. These two strings live as long as the rules. */
const char *spar_rules_name(const spar_rules *rules, spar_list list, int index);
const char *spar_rules_help(const spar_rules *rules, spar_list list, int index);
/* The position of a name, or -1. */
int spar_rules_find(const spar_rules *rules, spar_list list, const char *name);
/* Adds every parameter, as one flat JSON object. */
void spar_rules_write_params(const spar_rules *rules, spar_text *json);

/* A zeroed block, or NULL. On Linux, free() releases it too. */
spar_state *spar_state_new(const spar_rules *rules);
void spar_state_free(spar_state *state);
/* Begins a match, whatever the block held. `events` may be NULL, here and in spar_state_apply. */
void spar_state_start(const spar_rules *rules, spar_state *state, uint64_t seed,
                      spar_events *events);

static inline bool spar_state_is_over(const spar_state *state) {
    return state->mover == SPAR_NOBODY;
}

static inline void spar_state_copy(const spar_rules *rules, spar_state *to,
                                   const spar_state *from) {
    memcpy(to, from, rules->state_size);
}

/* These two check nothing: the match must not be over, `actions` needs room for max_actions, and
 * `action` must be legal. spar/spar.h has checked forms. */
static inline int spar_state_legal(const spar_rules *rules, const spar_state *view,
                                   spar_action *actions) {
    return rules->game->legal(rules->data, view, actions);
}

static inline void spar_state_apply(const spar_rules *rules, spar_state *state, spar_action action,
                                    spar_events *events) {
    rules->game->apply(rules->data, state, action, events);
}

/* Copies the state into `view`, with all that `seat` does not know set to zero. */
void spar_state_view(const spar_rules *rules, spar_state *view, const spar_state *state, int seat);

/* A full state that fits `seat`'s view, with fresh streams. Only such a state can be played on. */
void spar_state_sample(const spar_rules *rules, spar_state *state, const spar_state *view, int seat,
                       spar_rng *rng);

/* Each seat's complete result in a finished match. A game fault counts as a draw. */
void spar_state_results(const spar_rules *rules, const spar_state *state, spar_result *results);
/* The scores alone, which is quicker. This and the next write one value for each seat. */
void spar_state_scores(const spar_rules *rules, const spar_state *state, int32_t *scores);
void spar_state_evaluate(const spar_rules *rules, const spar_state *state, int32_t *values);
/* These two write one value for each declared feature or metric. */
void spar_state_features(const spar_rules *rules, const spar_state *view, int seat,
                         int64_t *values);
void spar_state_metrics(const spar_rules *rules, const spar_state *state, int seat,
                        int64_t *values);

/* Whether `observer` sees the action that the mover is about to take. */
bool spar_state_shows(const spar_rules *rules, const spar_state *state, spar_action action,
                      int observer);

/* The same on every little-endian machine and with every compiler. */
uint64_t spar_state_hash(const spar_rules *rules, const spar_state *state);

/* Add a seat's view as a JSON object, or as lines for a person. A game without `write` gives its
 * features, and one without `picture` gives the JSON. */
void spar_view_write(const spar_rules *rules, const spar_state *view, int seat, spar_text *json);
void spar_view_picture(const spar_rules *rules, const spar_state *view, int seat, spar_text *text);

/* Writes a seat's view as numbers, at most `room` of them, and returns how many there are.
 * `parts`, unless NULL, is given a JSON object of each part's length, in order. */
int spar_view_observe(const spar_rules *rules, const spar_state *view, int seat, float *values,
                      int room, spar_text *parts);

/* Adds a plan's name and then its target's, if it has one, as the mover knows it. */
void spar_plan_describe(const spar_rules *rules, const spar_state *view, spar_plan plan,
                        spar_text *text);

SPAR_END_API

#endif
