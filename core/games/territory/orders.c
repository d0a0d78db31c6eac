/* Orders. Each is a short chain: a tile, a verb, and for some verbs the tiles to go to. */
#include <stdio.h>

#include "territory.h"

/* The row from the north as a letter, and the diagonal from the west as a number. */
const char *land_tile_name(const land_rules *r, int tile, char name[8]) {
    spar_hex hex = r->board->hexes[tile];
    snprintf(name, 8, "%c%d", 'a' + hex.r + r->radius, hex.q + r->radius + 1);
    return name;
}

static void declare_tags(spar_setup *setup) {
    static const char *const tags[][2] = {
        {"army", "Setting a tile to spawn army, or drawing its paths."},
        {"gatherer", "Setting a tile to spawn gatherers, or drawing their paths."},
        {"engineer", "Setting a tile to spawn engineers, or drawing their paths."},
        {"defender", "Setting a tile to spawn defenders, or drawing their paths."},
        {"scout", "Sending a scout."},
        {"producer", "Setting a tile to produce."},
        {"upgrade", "Setting a tile to merge units."},
        {"tower", "Making a tile a tower."},
        {"raise", "Ordering a tile's next level."},
        {"convert", "Ordering a tile made special."}};
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++) {
        spar_setup_tag(setup, tags[i][0], tags[i][1]);
    }
}

static const char *duty_tag(int duty) {
    if (land_spawned_by(duty) >= 0) {
        return land_unit_names[land_spawned_by(duty)];
    }
    if (duty == DUTY_PASS || duty == DUTY_TOWER) {
        return duty == DUTY_PASS ? NULL : "tower";
    }
    return duty < DUTY_UPGRADE ? "producer" : "upgrade";
}

static spar_action declare_tiles(const land_rules *r, spar_setup *setup, const char *prefix) {
    spar_action last = 0;
    for (int tile = 0; tile < r->tiles; tile++) {
        char name[8];
        const char *text = spar_setup_format(setup, "%s:%s", prefix, land_tile_name(r, tile, name));
        last = spar_setup_action(setup, text, NULL);
    }
    return last - r->tiles + 1;
}

void land_declare_orders(land_rules *r, spar_setup *setup) {
    declare_tags(setup);
    spar_setup_action(setup, "done", NULL);
    spar_setup_action(setup, "end", NULL);
    spar_setup_action(setup, "flag", NULL);
    spar_setup_action(setup, "raise", "raise");
    spar_setup_action(setup, "cancel", NULL);
    spar_setup_action(setup, "scout", "scout");
    for (int i = 0; i < 2 * PATH_TYPES; i++) {
        const char *unit = land_unit_names[i % PATH_TYPES];
        const char *verb = i < PATH_TYPES ? "path" : "branch";
        spar_setup_action(setup, spar_setup_format(setup, "%s:%s", verb, unit), unit);
    }
    for (int duty = 0; duty < DUTIES; duty++) {
        spar_setup_action(setup, land_duty_names[duty], duty_tag(duty));
    }
    for (int type = GENERIC + 1; type < r->type_count; type++) {
        const char *text = spar_setup_format(setup, "convert:%s", r->types[type].name);
        spar_setup_action(setup, text, "convert");
    }
    r->first_tile_action = declare_tiles(r, setup, "tile");
    r->first_goal_action = declare_tiles(r, setup, "to");
}

/* One that waits goes before one that is already on its way. */
land_stack *land_scout_on(const land_rules *r, const land_side *side, int tile) {
    land_stack *found = NULL;
    land_stack *stack = land_stacks(r, side);
    for (const land_stack *end = stack + side->stack_count; stack < end; stack++) {
        if (stack->tile == tile && stack->type == SCOUT && !stack->is_held &&
            (!found || (found->route && !stack->route))) {
            found = stack;
        }
    }
    return found;
}

static int list_tile_verbs(const land_rules *r, const land_state *s, int at, spar_action *actions) {
    const land_tile *tile = land_tile_at(r, s, at);
    int count = 0;
    if (tile->project || tile->level < r->max_level) {
        actions[count++] = tile->project ? ACTION_CANCEL : ACTION_RAISE;
    }
    for (int type = 0; type < PATH_TYPES; type++) {
        const uint8_t *tree = land_tree(r, tile, type);
        actions[count++] = ACTION_PATH + type;
        if (tree[0] && !tree[tile->level - 1]) {
            actions[count++] = ACTION_BRANCH + type;
        }
    }
    for (unsigned duties = land_duties_open(tile); duties; duties &= duties - 1) {
        actions[count++] = ACTION_DUTY + __builtin_ctz(duties);
    }
    for (int type = GENERIC + 1; land_can_convert(r, tile) && type < r->type_count; type++) {
        if (r->types[type].weight[land_biomes(r, s)[at]]) {
            actions[count++] = ACTION_CONVERT + type;
        }
    }
    return count;
}

static int list_verbs(const land_rules *r, const land_state *s, const land_side *side,
                      spar_action *actions) {
    int count = 0;
    if (land_scout_on(r, side, side->picked)) {
        actions[count++] = ACTION_SCOUT;
    }
    if (land_owns(land_tile_at(r, s, side->picked), s->head.mover)) {
        count += list_tile_verbs(r, s, side->picked, actions + count);
    }
    return count;
}

static int list_tiles(const land_rules *r, const land_state *s, const land_side *side,
                      spar_action *restrict actions) {
    int seat = (uint8_t)s->head.mover;
    int count = 0;
    int tiles = side->tiles;
    spar_action first = r->first_tile_action;
    for (const int16_t *at = r->frames[seat].order; count < tiles; at++) {
        if (land_sights(side)[*at].owner == seat + 1) {
            actions[count++] = first + *at;
        }
    }
    const land_stack *stack = land_stacks(r, side);
    for (int left = side->units[SCOUT]; left > 0; stack++) {
        if (stack->type != SCOUT) {
            continue;
        }
        left--;
        if (!land_owns(land_tile_at(r, s, stack->tile), seat) &&
            land_scout_on(r, side, stack->tile) == stack) {
            actions[count++] = r->first_tile_action + stack->tile;
        }
    }
    return count;
}

/* The first node on that tile, or -1. */
static int node_on(const int *nodes, int size, int tile) {
    for (int node = 0; node <= size; node++) {
        if (nodes[node] == tile) {
            return node;
        }
    }
    return -1;
}

static int list_drawing(const land_rules *r, const land_state *s, const land_side *side,
                        spar_action *actions) {
    const land_tile *tile = land_tile_at(r, s, side->picked);
    int nodes[MAX_LEVEL + 1];
    int size = land_tree_tiles(r, land_tree(r, tile, side->drawn), side->picked, nodes);
    int count = 0;
    if (side->asked == ASK_FORK) {
        for (int node = 0; node <= size; node++) {
            if (node_on(nodes, size, nodes[node]) == node) {
                actions[count++] = r->first_tile_action + nodes[node];
            }
        }
        return count;
    }
    const int16_t *near = spar_board_nearest(r->board, nodes[side->pen]);
    int reach = land_within(r, nodes[side->pen], tile->level - size) - 1;
    for (int first = r->first_goal_action; count < reach; count++) {
        actions[count] = first + near[count + 1];
    }
    return count;
}

int land_legal(const void *data, const spar_state *view, spar_action *actions) {
    const land_rules *r = data;
    const land_state *s = (const land_state *)view;
    const land_side *side = land_side_of(r, s, view->mover);
    int count = 0;
    actions[count++] = ACTION_DONE;
    if (side->asked == ASK_TILE) {
        if (land_now(s) >= side->flag_due) {
            actions[count++] = ACTION_FLAG;
        }
        return count + list_tiles(r, s, side, actions + count);
    }
    actions[count++] = ACTION_END;
    if (side->asked == ASK_VERB) {
        return count + list_verbs(r, s, side, actions + count);
    }
    if (side->asked == ASK_FORK || side->asked == ASK_WAYPOINT) {
        return count + list_drawing(r, s, side, actions + count);
    }
    for (int tile = 0, tiles = r->tiles, first = r->first_goal_action; tile < tiles; tile++) {
        actions[count++] = first + tile;
    }
    return count;
}

static void order_project(const land_rules *r, land_tile *tile, int project, int aim) {
    tile->project = (uint8_t)project;
    tile->aim = (uint8_t)aim;
    land_fund_project(r, tile);
}

/* Each of these returns the next question, which is ASK_TILE if the order is complete. */

static int take_verb(land_run *run, land_side *side, spar_action verb) {
    const land_rules *r = run->r;
    land_tile *tile = land_tile_at(r, run->s, side->picked);
    if (verb == ACTION_SCOUT) {
        return ASK_SCOUT_GOAL;
    }
    if (verb >= ACTION_PATH && verb < ACTION_DUTY) {
        side->drawn = (uint8_t)((verb - ACTION_PATH) % PATH_TYPES);
        if (verb < ACTION_BRANCH) {
            memset(land_tree(r, tile, side->drawn), 0, (size_t)r->max_level);
        }
        return verb < ACTION_BRANCH ? ASK_WAYPOINT : ASK_FORK;
    }
    if (verb == ACTION_CANCEL) {
        land_cancel_project(run, side->picked);
    } else if (verb == ACTION_RAISE) {
        order_project(r, tile, PROJECT_RAISE, 0);
    } else if (verb > ACTION_CONVERT) {
        order_project(r, tile, PROJECT_CONVERT, verb - ACTION_CONVERT);
    } else if (tile->flags & TILE_FRESH) {
        land_set_duty(run, side->picked, verb - ACTION_DUTY);
    } else {
        order_project(r, tile, PROJECT_RULE, verb - ACTION_DUTY);
    }
    return ASK_TILE;
}

static int draw(const land_rules *r, land_state *s, land_side *side, spar_action action) {
    const land_tile *tile = land_tile_at(r, s, side->picked);
    uint8_t *tree = land_tree(r, tile, side->drawn);
    int nodes[MAX_LEVEL + 1];
    int size = land_tree_tiles(r, tree, side->picked, nodes);
    if (side->asked == ASK_FORK) {
        side->pen = (uint8_t)node_on(nodes, size, action - r->first_tile_action);
        return ASK_WAYPOINT;
    }
    int goal = action - r->first_goal_action;
    for (int at = nodes[side->pen]; at != goal;) {
        int way = land_way_toward(r, s->head.mover, at, goal);
        tree[size++] = (uint8_t)(side->pen << WAY_BITS | (way + 1));
        side->pen = (uint8_t)size;
        at = land_beside(r, at, way);
    }
    return size < tile->level ? ASK_WAYPOINT : ASK_TILE;
}

static int answer(land_run *run, land_side *side, spar_action action) {
    const land_rules *r = run->r;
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
        land_scout_on(r, side, side->picked)->route = goal == side->picked ? 0 : (uint32_t)goal + 1;
        return ASK_TILE;
    default:
        return draw(r, run->s, side, action);
    }
}

void land_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const land_rules *r = data;
    land_state *s = (land_state *)state;
    land_side *side = land_side_of(r, s, state->mover);
    bool is_free = side->asked == ASK_FLAG;
    land_run run; /* Too large to zero. */
    land_run_begin(&run, r, s, events);
    side->asked = (uint8_t)(action == ACTION_DONE ? ASK_TILE : answer(&run, side, action));
    state->chain = side->asked != ASK_TILE;
    if (state->chain) {
        return;
    }
    side->picked = side->drawn = side->pen = 0;
    side->orders_given += !is_free;
    if (action == ACTION_DONE || side->orders_given == r->orders) {
        side->orders_given = 0;
        land_end_turn(r, s, events);
    }
}
