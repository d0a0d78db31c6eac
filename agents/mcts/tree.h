/* The search tree: a node for each view that a mover has had, found by its key.
 *
 * Nothing hidden from a seat tells its nodes apart, so it cannot answer an order that it did not
 * see. Two ways to one position share a node, and what the last search learnt is found again. */
#ifndef SPAR_AGENTS_MCTS_TREE_H
#define SPAR_AGENTS_MCTS_TREE_H

#include <assert.h>

#include "../moves.h"

/* An offset in the arena, or 0 for none. */
typedef uint32_t node_link;

enum { UNPROVEN = -1, MAX_VISITS = INT32_MAX };

/* The scores that best play leads to, for one or two seats. The first may be UNPROVEN. */
typedef struct proof {
    int16_t scores[2];
} proof;

typedef struct edge {
    double mean; /* For the node's mover. */
    float inv_sqrt_visits;
    uint32_t visits;
    node_link child; /* A short cut, kept only if the move always leads to one node. */
    proof proven;
    move choice;
    float prior; /* With a network, its chance of the move. */
} edge;

typedef struct node {
    uint64_t key;
    node_link next; /* In the same bucket. */
    int32_t ticks;
    uint32_t visits;
    float exploration_scale;
    int32_t capacity;
    int32_t count;
    int32_t tried; /* These edges come first. */
    proof proven;
    int16_t mover;
    bool is_on_path;
    bool has_favourite; /* The first edge is the rollout script's choice. */
    float value;        /* With a network, what that expects the mover to score. */
    edge edges[];
} node;

typedef struct tree_shape {
    size_t size;
    uint32_t buckets; /* A power of two. */
} tree_shape;

static inline bool is_proven(proof outcome) {
    return outcome.scores[0] != UNPROVEN;
}

static inline node *node_at(const spar_player *player, node_link link) {
    assert(link && link % _Alignof(node) == 0);
    return (node *)((char *)player->arena + link);
}

static inline node_link node_link_to(const spar_player *player, const node *target) {
    return (node_link)((const char *)target - (const char *)player->arena);
}

/* A shape of at most `bytes`, or as much more as a root needs. */
tree_shape spar_tree_shape(const spar_rules *rules, size_t bytes, int iterations);

void spar_tree_clear(spar_player *player, const tree_shape *shape);

/* Makes room for a search from the player's view, keeping what it can. Links do not outlast it. */
void spar_tree_prune(spar_player *player, const tree_shape *shape);

/* NULL if there is none. */
node *spar_tree_find(const spar_player *player, const tree_shape *shape, uint64_t key);

/* NULL if the tree is full or there is no move. */
node *spar_tree_add(const tree_shape *shape, uint64_t key, const move_list *choices);

/* For tests: the first invariant that the tree breaks, or NULL. It holds between iterations. */
const char *spar_tree_validate(const spar_player *player, const tree_shape *shape);

#endif
