#include "tree.h"

enum { MIN_BUCKETS = 64, BUCKETS_AN_ITERATION = 4 };

static size_t node_size(int edges) {
    return sizeof(node) + (size_t)edges * sizeof(edge);
}

static size_t first_node(const tree_shape *shape) {
    return shape->buckets * sizeof(node_link);
}

static node_link *bucket(const spar_player *player, const tree_shape *shape, uint64_t key) {
    return (node_link *)player->arena + (key & (shape->buckets - 1));
}

tree_shape spar_tree_shape(const spar_rules *rules, size_t bytes, int iterations) {
    tree_shape shape = {bytes, MIN_BUCKETS};
    /* Emptying the buckets must stay cheap beside a search. */
    while (shape.buckets / BUCKETS_AN_ITERATION < (uint32_t)iterations &&
           shape.buckets < bytes / node_size(4)) {
        shape.buckets *= 2;
    }
    size_t least = first_node(&shape) + 2 * node_size(menu_capacity(rules));
    shape.size = bytes > least ? bytes : least;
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

void spar_tree_prune(spar_player *player, const tree_shape *shape) {
    size_t half = (shape->size - first_node(shape)) / 2;
    size_t crowd = shape->buckets * node_size(8);
    size_t limit = first_node(shape) + (half < crowd ? half : crowd);
    if (player->arena_used > limit) {
        drop_the_past(player, shape);
    }
    if (player->arena_used > limit || !player->arena_used) {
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
