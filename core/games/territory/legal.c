/* The answers that the mover may give at each step of an order. */
#include "territory.h"

/* One that waits goes before one that is already on its way. */
territory_stack *territory_scout_on(const territory_rules *r, const territory_side *side,
                                    int tile) {
    territory_stack *found = NULL;
    territory_stack *stack = territory_stacks(r, side);
    for (const territory_stack *end = stack + side->stack_count; stack < end; stack++) {
        if (stack->tile == tile && stack->type == SCOUT && !stack->is_held &&
            (!found || (found->route && !stack->route))) {
            found = stack;
        }
    }
    return found;
}

static int list_tile_verbs(const territory_rules *r, const territory_state *s, int at,
                           spar_action *actions) {
    const territory_tile *tile = territory_tile_at(r, s, at);
    int count = 0;
    if (tile->project || tile->level < r->max_level) {
        actions[count++] = tile->project ? ACTION_CANCEL : ACTION_RAISE;
    }
    for (int type = 0; type < PATH_TYPES; type++) {
        const uint8_t *tree = territory_tree(r, tile, type);
        actions[count++] = ACTION_PATH + type;
        if (tree[0] && !tree[tile->level - 1]) {
            actions[count++] = ACTION_BRANCH + type;
        }
    }
    for (uint32_t duties = territory_duties_open(tile); duties;) {
        actions[count++] = ACTION_DUTY + spar_bits_pop32(&duties);
    }
    for (int type = GENERIC + 1; territory_can_convert(r, tile) && type < r->type_count; type++) {
        if (r->types[type].weight[territory_biomes(r, s)[at]]) {
            actions[count++] = ACTION_CONVERT + type;
        }
    }
    return count;
}

static int list_tiles(const territory_rules *r, const territory_state *s,
                      const territory_side *side, spar_action *restrict actions) {
    int seat = (uint8_t)s->head.mover;
    int count = 0;
    int tiles = side->tiles;
    spar_action first = r->first_tile_action;
    for (const int16_t *at = r->frames[seat].order; count < tiles; at++) {
        if (territory_sights(side)[*at].owner == seat + 1) {
            actions[count++] = first + *at;
        }
    }
    const territory_stack *stack = territory_stacks(r, side);
    for (int left = side->units[SCOUT]; left > 0; stack++) {
        if (stack->type != SCOUT) {
            continue;
        }
        left--;
        if (!territory_owns(territory_tile_at(r, s, stack->tile), seat) &&
            territory_scout_on(r, side, stack->tile) == stack) {
            actions[count++] = r->first_tile_action + stack->tile;
        }
    }
    return count;
}

static int list_drawing(const territory_rules *r, const territory_state *s,
                        const territory_side *side, spar_action *actions) {
    const territory_tile *tile = territory_tile_at(r, s, side->picked);
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(r, territory_tree(r, tile, side->drawn), side->picked, nodes);
    int count = 0;
    if (side->asked == ASK_FORK) {
        for (int node = 0; node <= size; node++) {
            if (territory_node_on(nodes, size, nodes[node]) == node) {
                actions[count++] = r->first_tile_action + nodes[node];
            }
        }
        return count;
    }
    const int16_t *near = spar_board_nearest(r->board, nodes[side->pen]);
    int reach = territory_within(r, nodes[side->pen], tile->level - size) - 1;
    for (int first = r->first_goal_action; count < reach; count++) {
        actions[count] = first + near[count + 1];
    }
    return count;
}

int territory_legal(const void *data, const spar_state *view, spar_action *actions) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    const territory_side *side = territory_side_of(r, s, view->mover);
    int count = 0;
    actions[count++] = ACTION_DONE;
    if (side->asked == ASK_TILE) {
        if (territory_now(s) >= side->flag_due) {
            actions[count++] = ACTION_FLAG;
        }
        return count + list_tiles(r, s, side, actions + count);
    }
    actions[count++] = ACTION_END;
    if (side->asked == ASK_VERB) {
        if (territory_scout_on(r, side, side->picked)) {
            actions[count++] = ACTION_SCOUT;
        }
        if (territory_owns(territory_tile_at(r, s, side->picked), view->mover)) {
            count += list_tile_verbs(r, s, side->picked, actions + count);
        }
        return count;
    }
    if (side->asked == ASK_FORK || side->asked == ASK_WAYPOINT) {
        return count + list_drawing(r, s, side, actions + count);
    }
    for (int tile = 0, tiles = r->tiles, first = r->first_goal_action; tile < tiles; tile++) {
        actions[count++] = first + tile;
    }
    return count;
}
