/* Orders. Each is a short chain: a tile, a verb, and for some verbs the tiles to go to. */
#include "territory.h"

static void order_project(const territory_rules *r, territory_tile *tile, int project, int aim) {
    tile->project = (uint8_t)project;
    tile->aim = (uint8_t)aim;
    territory_fund_project(r, tile);
}

/* Each of these returns the next question, which is ASK_TILE if the order is complete. */

static int take_verb(territory_run *run, territory_side *side, spar_action verb) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, side->picked);
    if (verb == ACTION_SCOUT) {
        return ASK_SCOUT_GOAL;
    }
    if (verb >= ACTION_PATH && verb < ACTION_DUTY) {
        side->drawn = (uint8_t)((verb - ACTION_PATH) % PATH_TYPES);
        if (verb < ACTION_BRANCH) {
            memset(territory_tree(r, tile, side->drawn), 0, (size_t)r->max_level);
        }
        return verb < ACTION_BRANCH ? ASK_WAYPOINT : ASK_FORK;
    }
    if (verb == ACTION_CANCEL) {
        territory_cancel_project(run, side->picked);
    } else if (verb == ACTION_RAISE) {
        order_project(r, tile, PROJECT_RAISE, 0);
    } else if (verb > ACTION_CONVERT) {
        order_project(r, tile, PROJECT_CONVERT, verb - ACTION_CONVERT);
    } else if (tile->flags & TILE_FRESH) {
        territory_set_duty(run, side->picked, verb - ACTION_DUTY);
    } else {
        order_project(r, tile, PROJECT_RULE, verb - ACTION_DUTY);
    }
    return ASK_TILE;
}

static int draw(const territory_rules *r, territory_state *s, territory_side *side,
                spar_action action) {
    const territory_tile *tile = territory_tile_at(r, s, side->picked);
    uint8_t *tree = territory_tree(r, tile, side->drawn);
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(r, tree, side->picked, nodes);
    if (side->asked == ASK_FORK) {
        side->pen = (uint8_t)territory_node_on(nodes, size, action - r->first_tile_action);
        return ASK_WAYPOINT;
    }
    int goal = action - r->first_goal_action;
    for (int at = nodes[side->pen]; at != goal;) {
        int way = territory_way_toward(r, s->head.mover, at, goal);
        tree[size++] = (uint8_t)(side->pen << WAY_BITS | (way + 1));
        side->pen = (uint8_t)size;
        at = territory_beside(r, at, way);
    }
    return size < tile->level ? ASK_WAYPOINT : ASK_TILE;
}

static int answer(territory_run *run, territory_side *side, spar_action action) {
    const territory_rules *r = run->r;
    int goal = action == ACTION_END ? NOWHERE : action - r->first_goal_action;
    if (side->asked == ASK_FLAG) {
        side->flag = (int16_t)goal;
        side->flag_due = (uint16_t)((run->now / r->flag_seconds + 1) * r->flag_seconds);
        return ASK_TILE;
    }
    if (action == ACTION_END) {
        return ASK_TILE;
    }
    switch (side->asked) {
    case ASK_TILE:
        side->picked = (int16_t)(action == ACTION_FLAG ? 0 : action - r->first_tile_action);
        return action == ACTION_FLAG ? ASK_FLAG : ASK_VERB;
    case ASK_VERB:
        return take_verb(run, side, action);
    case ASK_SCOUT_GOAL:
        territory_scout_on(r, side, side->picked)->route =
            goal == side->picked ? 0 : (uint32_t)goal + 1;
        return ASK_TILE;
    default:
        return draw(r, run->s, side, action);
    }
}

void territory_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const territory_rules *r = data;
    territory_state *s = (territory_state *)state;
    territory_side *side = territory_side_of(r, s, state->mover);
    bool is_free = side->asked == ASK_FLAG;
    territory_run run; /* Too large to zero. */
    territory_run_begin(&run, r, s, events);
    side->asked = (uint8_t)(action == ACTION_DONE ? ASK_TILE : answer(&run, side, action));
    state->chain = side->asked != ASK_TILE;
    if (state->chain) {
        return;
    }
    side->picked = side->drawn = side->pen = 0;
    side->orders_given += !is_free;
    if (action == ACTION_DONE || side->orders_given == r->orders) {
        side->orders_given = 0;
        territory_end_turn(r, s, events);
    }
}
