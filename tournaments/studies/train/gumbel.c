#include "tournaments/studies/train/gumbel.h"

#include <math.h>
#include <stdlib.h>

#include "spar/integers.h"
#include "tournaments/util/system.h"

enum { SIMULATIONS = 32, MOST_CONSIDERED = 16, NODES = 2 * SIMULATIONS, MOST_FORCED = 1000 };
#define SIGMA_VISITS 50
#define SIGMA_SCALE 0.25F

typedef struct edge {
    spar_action action;
    float chance;
    float logit;
    float noise;
    float total;
    int visits;
    int child; /* Or 0. */
} edge;

typedef struct node {
    int count; /* 0 once the match is over. */
    int mover;
    int visits;
    float value; /* For the mover. */
    edge *edges;
    spar_state *state;
} node;

struct spar_gumbel {
    const spar_network *network;
    spar_player *player;
    int used;
    node nodes[NODES];
    float *policy;
    spar_arena arena;
};

spar_gumbel *spar_gumbel_new(int actions, size_t state_size) {
    spar_gumbel *self = spar_need(spar_alloc_apart(sizeof *self));
    self->policy = spar_take(&self->arena, (size_t)actions, sizeof(float));
    for (int i = 0; i < NODES; i++) {
        self->nodes[i].edges = spar_take(&self->arena, (size_t)actions, sizeof(edge));
        self->nodes[i].state = spar_take(&self->arena, 1, state_size);
    }
    return self;
}

void spar_gumbel_free(spar_gumbel *search) {
    if (search) {
        spar_arena_free(&search->arena);
    }
    free(search);
}

static void take_advice(node *at, const spar_advice *advice) {
    *at = (node){advice->count, at->state->mover, 0, advice->value, at->edges, at->state};
    for (int i = 0; i < advice->count; i++) {
        at->edges[i] =
            (edge){advice->moves[i], advice->chances[i], spar_exact_log(advice->chances[i])};
    }
}

/* Plays on to the next choice, since only there does the network have a value. */
static int expand(spar_gumbel *self, const node *from, spar_action action) {
    const spar_rules *rules = self->player->rules;
    node *at = &self->nodes[self->used];
    spar_state_copy(rules, at->state, from->state);
    for (int forced = 0; forced < MOST_FORCED; forced++) {
        spar_state_apply(rules, at->state, action, NULL);
        if (at->state->mover < 0 || at->state->mover >= rules->seats) {
            break;
        }
        spar_advice advice = spar_network_advise(self->network, self->player, at->state, 1);
        if (advice.count != 1) {
            take_advice(at, &advice);
            return self->used++;
        }
        action = advice.moves[0];
    }
    int32_t scores[SPAR_MAX_SEATS] = {SPAR_ONE / 2};
    if (spar_state_is_over(at->state)) {
        spar_state_scores(rules, at->state, scores);
    }
    *at = (node){0, 0, 0, (float)scores[0] / SPAR_ONE, at->edges, at->state};
    return self->used++;
}

/* Fills `policy` with the improved logits. A move without a visit is worth what the position is. */
static void improve_logits(const node *at, float *policy) {
    float tried = 0;
    float expected = 0;
    int most = 0;
    for (const edge *each = at->edges; each < at->edges + at->count; each++) {
        if (each->visits) {
            tried += each->chance;
            expected += each->chance * each->total / (float)each->visits;
            most = spar_max(most, each->visits);
        }
    }
    float visits = (float)at->visits;
    float mixed = most ? (at->value + visits * expected / tried) / (1 + visits) : at->value;
    for (int i = 0; i < at->count; i++) {
        const edge *each = &at->edges[i];
        float q = each->visits ? each->total / (float)each->visits : mixed;
        policy[i] = each->logit + SIGMA_SCALE * (float)(SIGMA_VISITS + most) * q;
    }
}

static edge *select_edge(const node *at, float *policy) {
    improve_logits(at, policy);
    spar_softmax(policy, at->count, 1);
    int best = 0;
    for (int i = 0; i < at->count; i++) {
        policy[i] -= (float)at->edges[i].visits / (float)(1 + at->visits);
        best = policy[i] > policy[best] ? i : best;
    }
    return &at->edges[best];
}

/* Returns what the simulation came to for the node's mover. */
static float simulate(spar_gumbel *self, node *at, edge *taken) {
    bool is_new = !taken->child;
    if (is_new) {
        taken->child = expand(self, at, taken->action);
    }
    node *next = &self->nodes[taken->child];
    float value = is_new || !next->count ? next->value
                                         : simulate(self, next, select_edge(next, self->policy));
    value = next->mover == at->mover ? value : 1 - value;
    taken->total += value;
    taken->visits++;
    at->visits++;
    return value;
}

/* The best of the root's moves that have had just so many visits. */
static edge *best_with(const spar_gumbel *self, int visits) {
    const node *root = self->nodes;
    edge *best = root->edges;
    float highest = -INFINITY;
    for (int i = 0; i < root->count; i++) {
        float merit = root->edges[i].noise + self->policy[i];
        if (root->edges[i].visits == visits && merit > highest) {
            best = &root->edges[i];
            highest = merit;
        }
    }
    return best;
}

/* Those that are still in the running all have the same visits, which is what this returns. */
static int halve(spar_gumbel *self) {
    node *root = self->nodes;
    int considered = spar_min(root->count, MOST_CONSIDERED);
    int phases = 1;
    while (1 << phases < considered) {
        phases++;
    }
    int visits = 0;
    for (int phase = 0; phase < phases; phase++, considered = (considered + 1) / 2) {
        for (int lap = spar_max(1, SIMULATIONS / (phases * considered)); lap > 0; lap--, visits++) {
            for (int i = 0; i < considered; i++) {
                improve_logits(root, self->policy);
                simulate(self, root, best_with(self, visits));
            }
        }
    }
    return visits;
}

spar_teaching spar_gumbel_search(spar_gumbel *search, const spar_network *network,
                                 spar_player *player) {
    spar_advice advice = spar_network_advise(network, player, player->view, 1);
    if (advice.count < 2) {
        return (spar_teaching){player->legal[0]};
    }
    search->network = network;
    search->player = player;
    search->used = 1;
    node *root = search->nodes;
    spar_player_sample(player, root->state);
    take_advice(root, &advice);
    for (int i = 0; i < root->count; i++) {
        float uniform = ((float)(spar_rng_next(&player->rng) >> 9) + 0.5F) * 0x1p-23F;
        root->edges[i].noise = -spar_exact_log(-spar_exact_log(uniform));
    }
    int visits = halve(search);
    improve_logits(root, search->policy);
    const edge *best = best_with(search, visits);
    spar_softmax(search->policy, root->count, 1);
    return (spar_teaching){best->action, best->total / (float)best->visits, search->policy};
}
