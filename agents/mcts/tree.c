#include "tree.h"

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
    uint64_t two_nodes = 2 * node_size(menu_capacity(rules));
    uint64_t least = first_node(&shape) + two_nodes;
    uint64_t most = least + two_nodes * (shape.buckets + (uint64_t)iterations);
    shape.size = bytes < least ? least : bytes > most ? most : bytes;
    return shape;
}

void spar_tree_clear(spar_player *player, const tree_shape *shape) {
    player->arena_used = first_node(shape);
    memset(player->arena, 0, player->arena_used);
}

/* Takes in the node that lies at the end of the used arena. */
static void adopt(spar_player *player, const tree_shape *shape, node *last) {
    node_link *head = bucket(player, shape, last->key);
    last->next = *head;
    *head = node_link_to(player, last);
    player->arena_used += node_size(last->capacity);
    ((directory *)player->arena)->nodes++;
}

/* A game's clock does not run backwards, so a node from an earlier tick is out of reach. */
static void drop_the_past(spar_player *player, const tree_shape *shape) {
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
            adopt(player, shape, kept);
        }
    }
}

static bool is_crowded(const spar_player *player, const tree_shape *shape) {
    return ((const directory *)player->arena)->nodes > shape->buckets ||
           player->arena_used - first_node(shape) > shape->size - player->arena_used;
}

void spar_tree_prune(spar_player *player, const tree_shape *shape) {
    if (player->arena_used && is_crowded(player, shape)) {
        drop_the_past(player, shape);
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

node *spar_tree_add(const tree_shape *shape, uint64_t key, const menu *choices) {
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
        added->edges[i] = (edge){.proven = open, .choice = menu_move(choices, i)};
    }
    adopt(player, shape, added);
    return added;
}
