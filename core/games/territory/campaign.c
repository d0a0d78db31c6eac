/* The plans that move the army. A stance picks where the flag goes, and the army's paths are then
 * bent toward it a tile at a time, the largest group first. With no flag it claims wild tiles. */
#include "plans.h"

enum { WILD_IN_MIND = 6, LOOKOUT_RANGE = 3, SPAWNER_WEIGHT = 4, MAIN_GROUPS = 4 };

static int home_of(const land_planner *p, int seat) {
    return p->r->frames[seat].home;
}

static int rank_of(const land_planner *p, int tile) {
    return p->r->frames[p->seat].rank[tile];
}

int land_nearest_rival(const land_planner *p) {
    int best = p->seat;
    for (int seat = 0; seat < p->r->seats; seat++) {
        if (seat != p->seat && !p->s->out_at[seat] &&
            (best == p->seat || rank_of(p, home_of(p, seat)) < rank_of(p, home_of(p, best)))) {
            best = seat;
        }
    }
    return best;
}

int land_goal_of_attack(const land_planner *p) {
    return land_aim(p, home_of(p, land_nearest_rival(p)));
}

/* The nearest workplace of another seat that it knows of, or else where the first would stand. */
int land_goal_of_raid(const land_planner *p) {
    for (int rank = 0; p->target == SPAR_ANY_TARGET && rank < p->r->tiles; rank++) {
        int at = p->r->frames[p->seat].order[rank];
        const land_sight *sight = &land_sights(p->side)[at];
        if (sight->owner && sight->owner != p->seat + 1 && !p->s->out_at[sight->owner - 1] &&
            sight->duty != DUTY_PASS && !land_is_home(sight->duty)) {
            return at;
        }
    }
    return land_aim(p, land_plot(p->r, land_nearest_rival(p), p->r->gate / 2));
}

/* A lost plot cuts the circuit, so taking it back comes before standing guard. */
int land_goal_of_muster(const land_planner *p) {
    for (int plot = 1; p->target == SPAR_ANY_TARGET && plot < p->r->plot_count; plot++) {
        int at = land_plot(p->r, p->seat, plot);
        if (!land_own_tile(p, at) && (plot < p->r->gate || land_sights(p->side)[at].owner)) {
            return at;
        }
    }
    return land_aim(p, land_gate(p));
}

int land_goal_of_defence(const land_planner *p) {
    return p->side->threatened == NOWHERE ? land_goal_of_muster(p)
                                          : land_aim(p, p->side->threatened);
}

int land_goal_of_expansion(const land_planner *p) {
    return NOWHERE;
}

/* A bit for each value of a sight's `owner` that leaves its tile wild. */
static unsigned wild_owners(const land_planner *p) {
    unsigned owners = 1;
    for (int seat = 0; seat < p->r->seats; seat++) {
        owners |= p->s->out_at[seat] ? 2U << seat : 0;
    }
    return owners;
}

static bool is_wild(const land_planner *p, unsigned owners, int at) {
    return owners >> land_sights(p->side)[at].owner & 1;
}

static bool is_among(const int *nodes, int size, int tile) {
    while (size > 0 && nodes[size] != tile) {
        size--;
    }
    return size > 0;
}

typedef struct wilds {
    int count;
    int tiles[WILD_IN_MIND];
} wilds;

/* The few wild tiles nearest the home that are not among the nodes after the first. */
static wilds list_wilds(const land_planner *p, const int *nodes, int size) {
    wilds found = {0};
    unsigned owners = wild_owners(p);
    const int16_t *order = p->r->frames[p->seat].order;
    for (const int16_t *at = order + 1; at < order + p->r->tiles; at++) {
        if (is_wild(p, owners, *at) && !is_among(nodes, size, *at)) {
            found.tiles[found.count++] = *at;
            if (found.count == WILD_IN_MIND) {
                break;
            }
        }
    }
    return found;
}

static int nearest_wild(const land_planner *p, const wilds *near, int from) {
    int best = from;
    for (int i = 0, least = INT32_MAX; i < near->count; i++) {
        int distance = land_distance(p->r, from, near->tiles[i]);
        best = distance < least ? near->tiles[i] : best;
        least = land_min(least, distance);
    }
    return best;
}

/* New army goes by way of a gate that merges, if the flag lies beyond it. */
static int goal_from(const land_planner *p, int at) {
    const land_rules *r = p->r;
    int flag = p->side->flag;
    int gate = land_gate(p);
    const land_tile *tile = land_own_tile(p, gate);
    if (!tile || tile->duty != DUTY_UPGRADE + ARMY) {
        return flag;
    }
    int way = land_distance(r, gate, flag);
    return way < land_distance(r, home_of(p, p->seat), flag) && way < land_distance(r, at, flag) &&
                   land_distance(r, at, home_of(p, p->seat)) <= 2
               ? gate
               : flag;
}

int land_army_waypoint(const land_planner *p, const int *nodes, int size) {
    if (p->side->flag != NOWHERE) {
        return goal_from(p, nodes[0]);
    }
    wilds near = list_wilds(p, nodes, size);
    return nearest_wild(p, &near, nodes[size]);
}

/* Whether a tile's path goes straight at the goal, as far as it can. */
bool land_leads_toward(const land_planner *p, int at, int type, int goal, int *end) {
    const land_tile *tile = land_planned_tile(p, at);
    int nodes[MAX_LEVEL + 1];
    int size = land_tree_tiles(p->r, land_tree(p->r, tile, type), at, nodes);
    int distance = land_distance(p->r, at, goal);
    *end = nodes[size];
    return size == land_min(distance, tile->level) &&
           land_distance(p->r, *end, goal) == distance - size;
}

static bool crosses_wild(const land_planner *p, int at) {
    int nodes[MAX_LEVEL + 1];
    int size = land_tree_tiles(p->r, land_tree(p->r, land_planned_tile(p, at), ARMY), at, nodes);
    unsigned owners = wild_owners(p);
    while (size > 0 && !is_wild(p, owners, nodes[size])) {
        size--;
    }
    return size > 0;
}

typedef struct review {
    const land_planner *p;
    int64_t weight;
    land_order order;
    wilds near; /* Listed when first needed. Until then its count is -1. */
    uint8_t is_right[MAX_TILES];
} review;

static int goal_in_review(review *v, int at) {
    if (v->p->side->flag != NOWHERE) {
        return goal_from(v->p, at);
    }
    if (v->near.count < 0) {
        v->near = list_wilds(v->p, &at, 0);
    }
    return nearest_wild(v->p, &v->near, at);
}

/* Follows the paths from a tile, to the first that would send army wrong. */
static inline void follow(review *v, int at, int64_t weight) {
    const land_planner *p = v->p;
    for (int end = at; !v->is_right[at] && land_own_tile(p, at); at = end) {
        if (p->side->flag == NOWHERE && crosses_wild(p, at)) {
            return;
        }
        if (!land_leads_toward(p, at, ARMY, goal_in_review(v, at), &end)) {
            v->weight = weight;
            v->order = (land_order){at, ACTION_PATH + ARMY};
            return;
        }
        v->is_right[at] = true;
    }
}

land_order land_direct_army(const land_planner *p, bool is_thorough) {
    int least = is_thorough ? 0 : p->side->might / MAIN_GROUPS;
    const land_rules *r = p->r;
    review v;
    v.p = p;
    v.weight = 0;
    v.near.count = -1;
    v.order = (land_order){0};
    memset(v.is_right, 0, (size_t)r->tiles);
    for (int plot = 0; plot < (is_thorough ? r->plot_count : 1); plot++) {
        int at = land_plot(r, p->seat, plot);
        const land_tile *tile = land_own_tile(p, at);
        if (tile && land_spawned_by(tile->duty) == ARMY &&
            SPAWNER_WEIGHT * tile->level > v.weight) {
            follow(&v, at, SPAWNER_WEIGHT * tile->level);
        }
    }
    const land_stack *stack = land_stacks(r, p->side);
    for (const land_stack *end = stack + p->side->stack_count; stack < end; stack++) {
        if (stack->type != ARMY) {
            continue;
        }
        int64_t might = land_might(r, stack);
        if (might >= least && might > v.weight) {
            follow(&v, land_route_end(r, stack), might);
        }
    }
    return v.order;
}

/* Short of the nearest rival's home, and beside the lane that its army would take. */
int land_goal_of_scout(const land_planner *p) {
    int rival = land_nearest_rival(p);
    int rank = land_within(p->r, home_of(p, rival), LOOKOUT_RANGE) - 2;
    return land_aim(p, p->r->frames[rival].order[rank]);
}

land_order land_plan_scout(const land_planner *p) {
    const land_stack *stack = land_stacks(p->r, p->side);
    for (const land_stack *end = stack + p->side->stack_count; stack < end; stack++) {
        if (stack->type == SCOUT && !stack->route && !stack->is_held &&
            stack->tower == stack->tile + 1 && stack->tile != land_goal_of_scout(p)) {
            return (land_order){stack->tile, ACTION_SCOUT};
        }
    }
    return (land_order){0};
}
