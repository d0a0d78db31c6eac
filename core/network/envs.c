#include "spar/envs.h"

#include <stdlib.h>

#include "core/engine/fault.h"
#include "core/network/encoding.h"
#include "core/player/player.h"
#include "core/util/error.h"
#include "core/util/json.h"

enum { MOST_DEALS = 1000 };

typedef struct row {
    spar_state *state;
    int8_t *mask;
    spar_player **players; /* For the other seats. */
    spar_rng rng;
    int seat;
    int decisions_left;
    int32_t paid; /* Of a dense reward. */
    bool has_ended;
} row;

struct spar_envs {
    const spar_rules *rules;
    spar_envs_options options;
    spar_encoding encoding;
    bool is_observed; /* Some opponent wants to hear of each action. */
    bool is_ready;
    row *rows;
    spar_state *view;
    spar_action *legal;
    int64_t *features;
    spar_error *error; /* Of the call under way. */
    spar_arena arena;
};

static bool make_rows(spar_envs *self, spar_error *error) {
    const spar_rules *rules = self->rules;
    spar_arena *arena = &self->arena;
    self->view = spar_arena_alloc(arena, 1, rules->state_size);
    self->legal = spar_arena_alloc(arena, (size_t)rules->max_actions, sizeof(spar_action));
    self->features = spar_arena_alloc(arena, (size_t)self->encoding.features + 1, sizeof(int64_t));
    self->rows = spar_arena_alloc(arena, (size_t)self->options.count, sizeof(row));
    size_t count = (size_t)self->options.count;
    size_t moves = (size_t)self->encoding.moves;
    size_t others = (size_t)rules->seats - 1;
    /* A step goes through each of these in order, which the processor can foresee. */
    char *states = spar_arena_alloc(arena, count, rules->state_size);
    int8_t *masks = spar_arena_alloc(arena, count, moves);
    spar_player **players = spar_arena_alloc(arena, count * others + 1, sizeof(spar_player *));
    bool ok =
        self->view && self->legal && self->features && self->rows && states && masks && players;
    for (size_t i = 0; ok && i < count; i++) {
        row *own = &self->rows[i];
        own->state = (spar_state *)(states + i * rules->state_size);
        own->mask = masks + i * moves;
        own->players = players + i * others;
        for (int k = 0; ok && k < rules->seats - 1; k++) {
            own->players[k] = spar_player_new(self->options.opponents[k], error);
            ok = own->players[k] != NULL;
            self->is_observed |= self->options.opponents[k]->type.table.observe != NULL;
        }
    }
    return ok || SPAR_FAIL_MEMORY(error);
}

static bool set_up(spar_envs *self, spar_error *error) {
    const spar_envs_options *options = &self->options;
    if (options->count < 1 || options->seat < SPAR_NOBODY || options->seat >= self->rules->seats) {
        return SPAR_FAIL(error, "expected at least one match, and a seat that the game has");
    }
    for (int k = 0; k < self->rules->seats - 1; k++) {
        if (!options->opponents[k] || options->opponents[k]->rules != self->rules) {
            return SPAR_FAIL(error, "each other seat needs an agent that was made for these rules");
        }
    }
    return spar_encoding_init(&self->encoding, self->rules, options->inputs, options->moves,
                              error) &&
           make_rows(self, error);
}

spar_envs *spar_envs_new(const spar_rules *rules, const spar_envs_options *options, int *inputs,
                         int *moves, spar_error *error) {
    spar_envs *self = calloc(1, sizeof *self);
    if (!self) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    *self = (spar_envs){rules, *options};
    if (!set_up(self, error)) {
        spar_envs_free(self);
        return NULL;
    }
    *inputs = self->encoding.inputs;
    *moves = self->encoding.moves;
    return self;
}

void spar_envs_free(spar_envs *envs) {
    if (!envs) {
        return;
    }
    for (int i = 0; envs->rows && i < envs->options.count && envs->rows[i].players; i++) {
        for (int k = 0; k < envs->rules->seats - 1; k++) {
            spar_player_free(envs->rows[i].players[k]);
        }
    }
    spar_arena_free(&envs->arena);
    free(envs);
}

static bool check_state(const spar_envs *self, const row *own) {
    const spar_state *state = own->state;
    bool is_sound =
        spar_state_is_over(state)
            ? state->ending >= 0
            : state->mover >= 0 && state->mover < self->rules->seats && own->decisions_left > 0;
    return is_sound || SPAR_FAIL(self->error, "the game faulted; spar check game says more");
}

static bool take(const spar_envs *self, row *own, spar_action action) {
    for (int k = 0; self->is_observed && k < self->rules->seats - 1; k++) {
        spar_player_observe(own->players[k], own->state, action);
    }
    spar_state_apply(self->rules, own->state, action, NULL);
    own->decisions_left--;
    return check_state(self, own);
}

static spar_action plan_action(const spar_envs *self, const spar_state *view, int kind) {
    const spar_rules *rules = self->rules;
    return rules->game->plan_action(rules->data, view, (spar_plan){kind, SPAR_ANY_TARGET});
}

/* Fills the view and the mask, and returns whether the learner has a move. */
static bool offer_moves(const spar_envs *self, row *own) {
    int moves = self->encoding.moves;
    /* A store through a pointer to bytes would have the compiler read `self` and `own` again. */
    int8_t *mask = own->mask;
    spar_action *legal = self->legal;
    bool has_any = false;
    spar_state_view(self->rules, self->view, own->state, own->seat);
    if (self->encoding.has_plans) {
        for (int kind = 0; kind < moves; kind++) {
            mask[kind] = (int8_t)(plan_action(self, self->view, kind) != SPAR_NO_ACTION);
            has_any |= mask[kind] != 0;
        }
        return has_any;
    }
    memset(mask, 0, (size_t)moves);
    int count = spar_state_legal(self->rules, self->view, legal);
    for (int i = 0; i < count; i++) {
        if (legal[i] >= 0 && legal[i] < moves) {
            mask[legal[i]] = 1;
            has_any = true;
        }
    }
    return has_any;
}

/* Where none of the learner's plans has an action, it takes the first that is legal. */
static bool play_on(const spar_envs *self, row *own) {
    while (!spar_state_is_over(own->state)) {
        int mover = (uint8_t)own->state->mover;
        spar_action action = SPAR_NO_ACTION;
        const char *why = "the seat to move has no legal action";
        if (mover != own->seat) {
            spar_player *player = own->players[mover - (mover > own->seat)];
            action = spar_player_think(player, own->state, 0);
            if (action == SPAR_NO_ACTION) {
                spar_player_status(player, &why);
            }
        } else if (offer_moves(self, own)) {
            return true;
        } else if (spar_state_legal(self->rules, self->view, self->legal) > 0) {
            action = self->legal[0];
        }
        if (action == SPAR_NO_ACTION) {
            return SPAR_FAIL(self->error, "seat %d cannot go on: %s", mover, why);
        }
        if (!take(self, own, action)) {
            return false;
        }
    }
    return true;
}

static uint64_t draw_seed(spar_rng *rng) {
    uint64_t high = spar_rng_next(rng);
    return (high << 32 | spar_rng_next(rng)) & SPAR_MAX_EXACT;
}

static bool begin(const spar_envs *self, row *own, uint64_t seed) {
    const spar_rules *rules = self->rules;
    int seat = self->options.seat;
    own->seat = seat == SPAR_NOBODY ? spar_rng_below(&own->rng, rules->seats) : seat;
    own->has_ended = false;
    own->paid = 0;
    for (int deal = 0; deal < MOST_DEALS; deal++, seed = draw_seed(&own->rng)) {
        own->decisions_left = rules->max_decisions;
        spar_state_start(rules, own->state, seed, NULL);
        for (int k = 0; k < rules->seats - 1; k++) {
            spar_player_start(own->players[k], k + (k >= own->seat), seed);
        }
        if (!check_state(self, own) || !play_on(self, own)) {
            return false;
        }
        if (!spar_state_is_over(own->state)) {
            return true;
        }
    }
    return SPAR_FAIL(self->error, "%d matches in a row ended before there was anything to decide",
                     MOST_DEALS);
}

static bool take_move(const spar_envs *self, row *own, int move) {
    if (!self->encoding.has_plans) {
        return take(self, own, move);
    }
    for (spar_action next; (next = plan_action(self, own->state, move)) != SPAR_NO_ACTION;) {
        if (!take(self, own, next)) {
            return false;
        }
        if (!own->state->chain) {
            break;
        }
    }
    return true;
}

static void finish(const spar_envs *self, row *own, size_t at, const spar_envs_arrays *arrays) {
    const spar_rules *rules = self->rules;
    spar_result results[SPAR_MAX_SEATS];
    spar_state_results(rules, own->state, results);
    for (int k = 0; k < rules->seats - 1; k++) {
        spar_player_finish(own->players[k], &results[k + (k >= own->seat)]);
    }
    arrays->results[at] = results[own->seat];
    arrays->endings[at] = own->state->ending;
    spar_state_metrics(rules, own->state, own->seat,
                       arrays->metrics + at * (size_t)spar_rules_length(rules, SPAR_METRICS));
}

static bool advance(const spar_envs *self, row *own, int64_t move, size_t at,
                    const spar_envs_arrays *arrays) {
    bool is_legal = move >= 0 && move < self->encoding.moves && own->mask[move];
    if (is_legal && !(take_move(self, own, (int)move) && play_on(self, own))) {
        return false;
    }
    int32_t earned[SPAR_MAX_SEATS] = {0};
    own->has_ended = !is_legal || spar_state_is_over(own->state);
    if (spar_state_is_over(own->state)) {
        finish(self, own, at, arrays);
        earned[own->seat] = arrays->results[at].score;
    } else if (is_legal && self->options.is_dense) {
        spar_state_evaluate(self->rules, own->state, earned);
    }
    if (earned[own->seat] != own->paid) {
        arrays->rewards[at] = (double)(earned[own->seat] - own->paid) / SPAR_ONE;
        own->paid = earned[own->seat];
    }
    return true;
}

/* While a match goes on, the view is the one that its moves were offered on. */
static void show(const spar_envs *self, const row *own, size_t at, const spar_envs_arrays *arrays) {
    size_t moves = (size_t)self->encoding.moves;
    if (own->has_ended) {
        spar_state_view(self->rules, self->view, own->state, own->seat);
    } else {
        memcpy(arrays->masks + at * moves, own->mask, moves);
    }
    spar_encoding_read(&self->encoding, self->rules, self->view, own->seat, self->features,
                       arrays->inputs + at * (size_t)self->encoding.inputs);
    arrays->seats[at] = own->seat;
    arrays->ended[at] = own->has_ended;
}

/* One of `seeds` and `moves` is NULL. */
static bool run(spar_envs *self, const uint64_t *seeds, const int64_t *moves,
                const spar_envs_arrays *arrays, spar_error *error) {
    self->error = error;
    bool ok = true;
    spar_fault_watch();
    for (size_t at = 0; ok && at < (size_t)self->options.count; at++) {
        row *own = &self->rows[at];
        if (!moves) {
            own->rng = spar_rng_derive(seeds[at], "later matches");
            ok = begin(self, own, seeds[at]);
        } else {
            ok = own->has_ended ? begin(self, own, draw_seed(&own->rng))
                                : advance(self, own, moves[at], at, arrays);
        }
        if (ok) {
            show(self, own, at, arrays);
        }
    }
    const char *raised = spar_fault_take();
    self->is_ready = raised ? SPAR_FAIL(error, "the game faulted: %s", raised) : ok;
    return self->is_ready;
}

bool spar_envs_reset(spar_envs *envs, const uint64_t *seeds, const spar_envs_arrays *arrays,
                     spar_error *error) {
    return (seeds || SPAR_FAIL(error, "expected seeds")) && run(envs, seeds, NULL, arrays, error);
}

bool spar_envs_step(spar_envs *envs, const int64_t *moves, const spar_envs_arrays *arrays,
                    spar_error *error) {
    return ((envs->is_ready && moves) || SPAR_FAIL(error, "expected a reset, and then moves")) &&
           run(envs, NULL, moves, arrays, error);
}
