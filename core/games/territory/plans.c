/* The plans as agents meet them: each turns the order that it wants into that order's steps. */
#include "plans.h"

enum { ON_NOTHING, ON_TILE, ON_NUMBER };

typedef struct plan_type {
    const char *name;
    const char *tags;
    int aimed;
    territory_order (*order)(const territory_planner *p); /* A plan has one of these three. */
    int (*flag)(const territory_planner *p);
    int duty;
    const char *help;
    bool is_routine; /* Left to a search's script. */
} plan_type;

static territory_order march(const territory_planner *p) {
    return territory_direct_army(p, true);
}

enum { PLAN_DONE, PLAN_EXPAND, PLAN_MUSTER, PLAN_DEFEND, PLAN_RAID, PLAN_ATTACK };

static const plan_type types[] = {
    {"done", .help = "Ends the turn."},
    {"expand", .flag = territory_goal_of_expansion,
     .help = "Lowers the flag, so that the army claims wild tiles, from the home outward."},
    {"muster", NULL, ON_TILE, .flag = territory_goal_of_muster,
     .help = "Gathers the army on a tile: by default a lost plot, or else the gate."},
    {"defend", NULL, ON_TILE, .flag = territory_goal_of_defence,
     .help = "Sends the army at the largest force near the home, or else musters."},
    {"raid", NULL, ON_TILE, .flag = territory_goal_of_raid,
     .help = "Sends the army at the nearest workplace of another seat."},
    {"attack", NULL, ON_TILE, .flag = territory_goal_of_attack,
     .help = "Sends the army at a tile: by default the nearest rival's home."},
    {"march", NULL, ON_NOTHING, march, .help = "Leads every group of army on toward the flag."},
    {"supply", "gatherer", ON_TILE, territory_plan_supply,
     .help = "Lays the gatherers' circuit through the plots in use, and through a target plot."},
    {"fortify", "defender", ON_TILE, territory_plan_fortify,
     .help = "Spawns defenders and leads them to a tile: by default the gate."},
    {"merge", "upgrade", ON_TILE, territory_plan_merge,
     .help = "Makes a tile merge army, raising it first if need be: by default the gate."},
    {"raise", "raise", ON_TILE, territory_plan_raise,
     .help = "Raises a tile: by default a producer of what is short, or else an army spawner."},
    {"raise_gate", "raise", ON_NOTHING, territory_plan_raise_gate, .help = "Raises the gate.",
     true},
    {"staff", "engineer", ON_TILE, territory_plan_staff, .help = "As supply, for engineers.", true},
    {"produce", "producer", ON_NUMBER, territory_plan_produce,
     .help = "Makes a free plot produce resource 1 to 4: by default the scarcest.", true},
    {"spawn_army", "army", ON_TILE, .duty = DUTY_SPAWN + ARMY,
     .help = "Makes a tile spawn army: by default a free plot.", true},
    {"spawn_gatherers", "gatherer", ON_TILE, .duty = DUTY_SPAWN + GATHERER,
     .help = "The same for gatherers.", true},
    {"spawn_engineers", "engineer", ON_TILE, .duty = DUTY_SPAWN + ENGINEER,
     .help = "The same for engineers.", true},
    {"spawn_defenders", "defender", ON_TILE, .duty = DUTY_SPAWN + DEFENDER,
     .help = "The same for defenders.", true},
    {"watch", "tower", ON_TILE, .duty = DUTY_TOWER, .help = "The same for a tower."},
    {"retire", "army", ON_NUMBER, territory_plan_retire,
     .help = "Turns a spawner of gatherers (1, the default), engineers (2) or defenders (3) to "
             "army.",
     true},
    {"convert", "convert", ON_TILE, territory_plan_convert,
     .help = "Makes a top-level tile special: by default the gate."},
    {"scout", "scout", ON_TILE, territory_plan_scout,
     .help = "Sends a scout from its tower to a tile: by default one near the nearest rival."},
    {"fork", NULL, ON_TILE, territory_plan_fork,
     .help = "While the flag is down, branches an army path to two wild fronts: by default the "
             "home's."},
    {"cancel", NULL, ON_TILE, territory_plan_cancel,
     .help = "Cancels a project: by default one that holds the stock of a spawner of fighters."},
    {"home", NULL, ON_NUMBER, territory_plan_home,
     .help = "Has the home spawn army (0), gatherers (1), engineers (2) or defenders (3, the "
             "default)."},
    {"merge_other", "upgrade", ON_NUMBER, territory_plan_merge_other,
     .help = "Makes the gate merge gatherers (1), engineers (2) or defenders (3, the default)."},
    {"improve", "convert", ON_NOTHING, territory_plan_improve,
     .help = "Raises one workplace to the top, and converts it to a type that suits its rule."},
    {"outpost", "tower", ON_NOTHING, territory_plan_outpost,
     .help = "Makes a tower of the free tile beyond the plots that is nearest to a rival."},
};

void territory_declare_plans(spar_setup *setup) {
    for (int i = 0; i < SPAR_COUNT(types); i++) {
        spar_setup_plan(setup, types[i].name, types[i].tags, types[i].help);
    }
    spar_setup_max_plans(setup, SPAR_COUNT(types) + MAX_SEATS);
}

/* A stance leaves stragglers to `march`, so that it does not use up every order of a turn. */
static territory_order order_of(const plan_type *type, const territory_planner *p) {
    if (!type->flag) {
        return type->order ? type->order(p) : territory_plan_build(p, type->duty);
    }
    return type->flag(p) == p->side->flag ? territory_direct_army(p, false) : (territory_order){0};
}

static int goal_of_path(const territory_planner *p, const int *nodes, int size) {
    if (p->side->drawn == ARMY) {
        return territory_army_waypoint(p, nodes, size);
    }
    return p->side->drawn == DEFENDER ? territory_aim(p, territory_gate(p))
                                      : territory_circuit_onward(p, p->side->picked);
}

static spar_action next_waypoint(const territory_planner *p, bool is_fork) {
    const territory_rules *r = p->r;
    const territory_tile *tile = territory_planned_tile(p, p->side->picked);
    int nodes[MAX_LEVEL + 1];
    int size =
        territory_tree_tiles(r, territory_tree(r, tile, p->side->drawn), p->side->picked, nodes);
    int at = nodes[p->side->pen];
    int goal = goal_of_path(p, nodes, size);
    int left = is_fork ? territory_fork_room(p, size) : tile->level - size;
    if (left <= 0) {
        return ACTION_END;
    }
    if (territory_distance(r, at, goal) <= left) {
        return at == goal ? ACTION_END : r->first_goal_action + goal;
    }
    while (left--) {
        at = territory_beside(r, at, territory_way_toward(r, p->seat, at, goal));
    }
    return r->first_goal_action + at;
}

/* The type whose paths are all that a plan orders, or -1. It need not think twice for its verb. */
static int only_path_of(const plan_type *type) {
    if (type->flag || type->order == march) {
        return ARMY;
    }
    if (type->order == territory_plan_supply) {
        return GATHERER;
    }
    return type->order == territory_plan_staff ? ENGINEER : -1;
}

static spar_action next_step(const plan_type *type, const territory_planner *p) {
    const territory_side *side = p->side;
    if (side->asked == ASK_TILE && type->flag && territory_now(p->s) >= side->flag_due) {
        return ACTION_FLAG;
    }
    if (side->asked == ASK_VERB && only_path_of(type) >= 0) {
        return territory_own_tile(p, side->picked) ? ACTION_PATH + only_path_of(type)
                                                   : SPAR_NO_ACTION;
    }
    if (side->asked == ASK_TILE || side->asked == ASK_VERB) {
        territory_order order = order_of(type, p);
        if (order.verb == ACTION_DONE || (side->asked == ASK_VERB && order.tile != side->picked)) {
            return SPAR_NO_ACTION;
        }
        return side->asked == ASK_VERB ? order.verb : p->r->first_tile_action + order.tile;
    }
    if (side->asked == ASK_FLAG && type->flag) {
        int goal = type->flag(p);
        return goal == NOWHERE ? ACTION_END : p->r->first_goal_action + goal;
    }
    if (side->asked == ASK_SCOUT_GOAL && type->order == territory_plan_scout) {
        return p->r->first_goal_action + territory_goal_of_scout(p);
    }
    bool is_fork = type->order == territory_plan_fork;
    if (side->asked == ASK_FORK && is_fork) {
        return p->r->first_tile_action + side->picked;
    }
    return side->asked == ASK_WAYPOINT && type->aimed != ON_NUMBER ? next_waypoint(p, is_fork)
                                                                   : SPAR_NO_ACTION;
}

spar_action territory_plan_action(const void *data, const spar_state *view, spar_plan plan) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    if (plan.kind == PLAN_DONE || plan.target >= r->tiles) {
        return plan.kind == PLAN_DONE ? ACTION_DONE : SPAR_NO_ACTION;
    }
    territory_planner p = {r, s, territory_side_of(r, s, view->mover), view->mover, plan.target};
    return next_step(&types[plan.kind], &p);
}

/* The stances, an attack on each rival, and the ways to build that change a match's course.
 * While the flag may be moved, the turn is not offered up before a stance is taken. */
int territory_plans(const void *data, const spar_state *view, spar_plan *plans) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    int count = 0;
    bool is_due =
        !view->chain && territory_now(s) >= territory_side_of(r, s, view->mover)->flag_due;
    for (int kind = is_due ? PLAN_EXPAND : PLAN_DONE; kind < SPAR_COUNT(types); kind++) {
        for (int seat = 0; kind == PLAN_ATTACK && seat < r->seats; seat++) {
            if (seat != view->mover && !s->out_at[seat]) {
                plans[count++] = (spar_plan){kind, r->frames[seat].home};
            }
        }
        if (kind != PLAN_ATTACK && !types[kind].is_routine) {
            plans[count++] = (spar_plan){kind, SPAR_ANY_TARGET};
        }
    }
    return count;
}

void territory_name_target(const void *data, const spar_state *view, spar_plan plan,
                           spar_text *text) {
    const territory_rules *r = data;
    if (types[plan.kind].aimed == ON_TILE && plan.target >= 0 && plan.target < r->tiles) {
        spar_text_add(text, "%s", r->tile_names[plan.target]);
    } else if (types[plan.kind].order == territory_plan_produce) {
        spar_text_add(text, "R%d", plan.target);
    } else if (types[plan.kind].order == territory_plan_retire && plan.target >= 0 &&
               plan.target < PATH_TYPES) {
        spar_text_add(text, "a spawner of %ss", territory_unit_names[plan.target]);
    } else if (types[plan.kind].aimed == ON_NUMBER && plan.target >= 0 &&
               plan.target < PATH_TYPES) {
        spar_text_add(text, "%s", territory_unit_names[plan.target]);
    } else if (plan.target >= 0) {
        spar_text_add(text, "%d", plan.target);
    }
}
