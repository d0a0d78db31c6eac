/* The tree's store: a transposition table with chained buckets, in the player's arena. */
#include "tree.h"

#include "../ucb.h"

enum { MIN_BUCKETS = 64, BUCKETS_AN_ITERATION = 4 };

/* The start of the arena. The nodes follow. */
typedef struct directory {
    uint64_t nodes;
    node_link buckets[];
} directory;

static size_t node_size(int edges) {
    return sizeof(node) + (size_t)edges * sizeof(edge);
}

static size_t first_node(const tree_shape *shape) {
    return sizeof(directory) + shape->buckets * sizeof(node_link);
}

static node_link *bucket(const spar_player *player, const tree_shape *shape, uint64_t key) {
    return &((directory *)player->arena)->buckets[key & (shape->buckets - 1)];
}

tree_shape spar_tree_shape(const spar_rules *rules, size_t bytes, int iterations) {
    tree_shape shape = {bytes, MIN_BUCKETS};
    /* Emptying the buckets must stay cheap beside a search. */
    while (shape.buckets / BUCKETS_AN_ITERATION < (uint32_t)iterations &&
           shape.buckets < bytes / node_size(4)) {
        shape.buckets *= 2;
    }
    /* A search starts with at most a node a bucket and half of the room, and an iteration adds at
     * most one node. Room beyond that could never be used. */
    int64_t two_nodes = 2 * (int64_t)node_size(max_moves(rules));
    int64_t least = (int64_t)first_node(&shape) + two_nodes;
    int64_t most = least + two_nodes * (shape.buckets + (int64_t)iterations);
    shape.size = (size_t)spar_clamp64((int64_t)bytes, least, most);
    return shape;
}

void spar_tree_clear(spar_player *player, const tree_shape *shape) {
    player->arena_used = first_node(shape);
    memset(player->arena, 0, player->arena_used);
}

/* Takes in the node that lies at the end of the used arena. */
static void link_node(spar_player *player, const tree_shape *shape, node *last) {
    assert(node_link_to(player, last) == player->arena_used);
    assert(!spar_tree_find(player, shape, last->key));
    node_link *head = bucket(player, shape, last->key);
    last->next = *head;
    *head = node_link_to(player, last);
    player->arena_used += node_size(last->capacity);
    ((directory *)player->arena)->nodes++;
    assert(player->arena_used <= shape->size);
}

/* A game's clock does not run backwards, so a node from an earlier tick is out of reach. */
static void drop_earlier_nodes(spar_player *player, const tree_shape *shape) {
    size_t end = player->arena_used;
    spar_tree_clear(player, shape);
    for (size_t from = first_node(shape); from < end;) {
        const node *old = node_at(player, (node_link)from);
        size_t size = node_size(old->capacity);
        from += size;
        if (old->ticks >= player->view->ticks) {
            node *kept = memmove(node_at(player, (node_link)player->arena_used), old, size);
            for (int i = 0; i < kept->tried; i++) {
                kept->edges[i].child = 0;
            }
            link_node(player, shape, kept);
        }
    }
}

static bool is_crowded(const spar_player *player, const tree_shape *shape) {
    return ((const directory *)player->arena)->nodes > shape->buckets ||
           player->arena_used - first_node(shape) > shape->size - player->arena_used;
}

void spar_tree_prune(spar_player *player, const tree_shape *shape) {
    if (player->arena_used && is_crowded(player, shape)) {
        drop_earlier_nodes(player, shape);
    }
    if (!player->arena_used || is_crowded(player, shape)) {
        spar_tree_clear(player, shape);
    }
}

node *spar_tree_find(const spar_player *player, const tree_shape *shape, uint64_t key) {
    node_link link = *bucket(player, shape, key);
    while (link && node_at(player, link)->key != key) {
        link = node_at(player, link)->next;
    }
    return link ? node_at(player, link) : NULL;
}

node *spar_tree_add(const tree_shape *shape, uint64_t key, const move_list *choices) {
    spar_player *player = choices->player;
    if (!choices->count || player->arena_used + node_size(choices->count) > shape->size) {
        return NULL;
    }
    const proof open = {{UNPROVEN, UNPROVEN}};
    node *added = node_at(player, (node_link)player->arena_used);
    *added = (node){.key = key,
                    .ticks = choices->state->ticks,
                    .capacity = choices->count,
                    .count = choices->count,
                    .proven = open,
                    .mover = choices->state->mover};
    for (int i = 0; i < choices->count; i++) {
        added->edges[i] = (edge){.proven = open, .choice = move_at(choices, i)};
    }
    link_node(player, shape, added);
    return added;
}

static bool is_node(const spar_player *player, const tree_shape *shape, node_link link) {
    return link >= first_node(shape) && link + sizeof(node) <= player->arena_used &&
           link % _Alignof(node) == 0 &&
           spar_tree_find(player, shape, node_at(player, link)->key) == node_at(player, link);
}

/* The solver's rule, worked out afresh. */
static int proven_score(const node *at) {
    int best = UNPROVEN;
    bool is_open = false;
    for (const edge *next = at->edges; next < at->edges + at->count; next++) {
        if (is_proven(next->proven)) {
            best = spar_max(best, next->proven.scores[at->mover]);
        } else {
            is_open = true;
        }
    }
    return is_open && best < SPAR_ONE ? UNPROVEN : best;
}

static const char *validate_node(const spar_player *player, const tree_shape *shape,
                                 const node *at) {
    if (at->count < 1 || at->count > at->capacity || at->tried < 0 || at->tried > at->count) {
        return "a node's counts of edges are out of order";
    }
    if (at->is_on_path) {
        return "a node is still on a path";
    }
    int64_t visits = 0;
    for (int i = 0; i < at->count; i++) {
        const edge *next = &at->edges[i];
        bool explores = next->visits && !is_proven(next->proven);
        if ((i < at->tried) != (next->visits > 0)) {
            return "the visited edges are not the tried ones";
        }
        if (next->inv_sqrt_visits != (explores ? ucb_inv_sqrt_visits(next->visits) : 0)) {
            return "an edge's bound is stale";
        }
        if (next->child && !is_node(player, shape, next->child)) {
            return "an edge leads to no node";
        }
        visits += next->visits;
    }
    if (at->visits != spar_min64(visits, MAX_VISITS)) {
        return "a node's visits are not the sum of its edges'";
    }
    if (proven_score(at) != (is_proven(at->proven) ? at->proven.scores[at->mover] : UNPROVEN)) {
        return "a node's proof does not follow from its edges'";
    }
    return NULL;
}

const char *spar_tree_validate(const spar_player *player, const tree_shape *shape) {
    if (!player->arena_used) {
        return NULL;
    }
    uint64_t nodes = 0;
    for (size_t link = first_node(shape); link < player->arena_used; nodes++) {
        if (!is_node(player, shape, (node_link)link)) {
            return "a node is not found by its key";
        }
        const node *at = node_at(player, (node_link)link);
        link += node_size(at->capacity);
        if (link > player->arena_used || link > shape->size) {
            return "a node runs past the end of the tree";
        }
        const char *broken = validate_node(player, shape, at);
        if (broken) {
            return broken;
        }
    }
    return nodes == ((const directory *)player->arena)->nodes ? NULL : "the nodes are miscounted";
}
