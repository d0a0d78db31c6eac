/* The plans that move the army. A stance picks where the flag goes, and the army's paths are then
 * bent toward it a tile at a time, the largest group first. With no flag it claims wild tiles. */
#include "plans.h"

enum { WILD_IN_MIND = 6, LOOKOUT_RANGE = 3, SPAWNER_WEIGHT = 4, MAIN_GROUPS = 4 };

static int home_of(const territory_planner *p, int seat) {
    return p->r->frames[seat].home;
}

static int rank_of(const territory_planner *p, int tile) {
    return p->r->frames[p->seat].rank[tile];
}

int territory_nearest_rival(const territory_planner *p) {
    int best = p->seat;
    for (int seat = 0; seat < p->r->seats; seat++) {
        if (seat != p->seat && !p->s->out_at[seat] &&
            (best == p->seat || rank_of(p, home_of(p, seat)) < rank_of(p, home_of(p, best)))) {
            best = seat;
        }
    }
    return best;
}

int territory_goal_of_attack(const territory_planner *p) {
    return territory_aim(p, home_of(p, territory_nearest_rival(p)));
}

/* The nearest workplace of another seat that it knows of, or else where the first would stand. */
int territory_goal_of_raid(const territory_planner *p) {
    for (int rank = 0; p->target == SPAR_ANY_TARGET && rank < p->r->tiles; rank++) {
        int at = p->r->frames[p->seat].order[rank];
        const territory_sight *sight = &territory_sights(p->side)[at];
        if (sight->owner && sight->owner != p->seat + 1 && !p->s->out_at[sight->owner - 1] &&
            sight->duty != DUTY_PASS && !territory_is_home(sight->duty)) {
            return at;
        }
    }
    return territory_aim(p, territory_plot(p->r, territory_nearest_rival(p), p->r->gate / 2));
}

/* A lost plot cuts the circuit, so taking it back comes before standing guard. */
int territory_goal_of_muster(const territory_planner *p) {
    for (int plot = 1; p->target == SPAR_ANY_TARGET && plot < p->r->plot_count; plot++) {
        int at = territory_plot(p->r, p->seat, plot);
        if (!territory_own_tile(p, at) &&
            (plot < p->r->gate || territory_sights(p->side)[at].owner)) {
            return at;
        }
    }
    return territory_aim(p, territory_gate(p));
}

int territory_goal_of_defence(const territory_planner *p) {
    return p->side->threatened == NOWHERE ? territory_goal_of_muster(p)
                                          : territory_aim(p, p->side->threatened);
}

int territory_goal_of_expansion(const territory_planner *p) {
    return NOWHERE;
}

/* A bit for each value of a sight's `owner` that leaves its tile wild. */
static unsigned wild_owners(const territory_planner *p) {
    unsigned owners = 1;
    for (int seat = 0; seat < p->r->seats; seat++) {
        owners |= p->s->out_at[seat] ? 2U << seat : 0;
    }
    return owners;
}

static bool is_wild(const territory_planner *p, unsigned owners, int at) {
    return owners >> territory_sights(p->side)[at].owner & 1;
}

typedef struct wilds {
    int count;
    int tiles[WILD_IN_MIND];
} wilds;

/* The few wild tiles nearest the home that are not among the nodes after the first. */
static wilds list_wilds(const territory_planner *p, const int *nodes, int size) {
    wilds found = {0};
    unsigned owners = wild_owners(p);
    const int16_t *order = p->r->frames[p->seat].order;
    for (const int16_t *at = order + 1; at < order + p->r->tiles; at++) {
        if (is_wild(p, owners, *at) && territory_node_on(nodes + 1, size - 1, *at) < 0) {
            found.tiles[found.count++] = *at;
            if (found.count == WILD_IN_MIND) {
                break;
            }
        }
    }
    return found;
}

static int nearest_wild(const territory_planner *p, const wilds *near, int from) {
    int best = from;
    for (int i = 0, least = INT32_MAX; i < near->count; i++) {
        int distance = territory_distance(p->r, from, near->tiles[i]);
        if (distance < least) {
            best = near->tiles[i];
            least = distance;
        }
    }
    return best;
}

/* New army goes by way of a gate that merges, if the flag lies beyond it. */
static int goal_from(const territory_planner *p, int at) {
    const territory_rules *r = p->r;
    int flag = p->side->flag;
    int gate = territory_gate(p);
    const territory_tile *tile = territory_own_tile(p, gate);
    if (!tile || tile->duty != DUTY_UPGRADE + ARMY) {
        return flag;
    }
    int way = territory_distance(r, gate, flag);
    return way < territory_distance(r, home_of(p, p->seat), flag) &&
                   way < territory_distance(r, at, flag) &&
                   territory_distance(r, at, home_of(p, p->seat)) <= 2
               ? gate
               : flag;
}

int territory_army_waypoint(const territory_planner *p, const int *nodes, int size) {
    if (p->side->flag != NOWHERE) {
        return goal_from(p, nodes[0]);
    }
    wilds near = list_wilds(p, nodes, size);
    return nearest_wild(p, &near, nodes[p->side->pen]);
}

/* Whether a tile's path goes straight at the goal, as far as it can. */
bool territory_leads_toward(const territory_planner *p, int at, int type, int goal, int *end) {
    const territory_tile *tile = territory_planned_tile(p, at);
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(p->r, territory_tree(p->r, tile, type), at, nodes);
    int distance = territory_distance(p->r, at, goal);
    *end = nodes[size];
    return size == spar_min(distance, tile->level) &&
           territory_distance(p->r, *end, goal) == distance - size;
}

static bool crosses_wild(const territory_planner *p, int at) {
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(p->r, territory_tree(p->r, territory_planned_tile(p, at), ARMY),
                                    at, nodes);
    unsigned owners = wild_owners(p);
    while (size > 0 && !is_wild(p, owners, nodes[size])) {
        size--;
    }
    return size > 0;
}

static bool has_branch(const uint8_t *tree, int size) {
    for (int step = 1; step < size; step++) {
        if (territory_step_parent(tree[step]) != step) {
            return true;
        }
    }
    return false;
}

/* A fork takes two orders: a line of half the tile's steps, and then a branch from its root. */
territory_order territory_plan_fork(const territory_planner *p) {
    int at = territory_aim(p, home_of(p, p->seat));
    const territory_tile *tile = territory_own_tile(p, at);
    if (!tile || p->side->flag != NOWHERE) {
        return (territory_order){0};
    }
    const uint8_t *tree = territory_tree(p->r, tile, ARMY);
    int nodes[MAX_LEVEL + 1];
    int size = territory_tree_tiles(p->r, tree, at, nodes);
    bool is_forked = has_branch(tree, size);
    bool is_begun = crosses_wild(p, at) && (is_forked || size <= tile->level / 2);
    wilds near = list_wilds(p, nodes, is_begun ? size : 0);
    int way = territory_distance(p->r, at, nearest_wild(p, &near, at));
    if ((is_begun && is_forked) || !way ||
        way > (is_begun ? tile->level - size : tile->level / 2)) {
        return (territory_order){0};
    }
    return (territory_order){at, (is_begun ? ACTION_BRANCH : ACTION_PATH) + ARMY};
}

int territory_fork_room(const territory_planner *p, int size) {
    const territory_tile *tile = territory_planned_tile(p, p->side->picked);
    bool is_branch = p->side->pen != size || has_branch(territory_tree(p->r, tile, ARMY), size);
    return (is_branch ? tile->level : tile->level / 2) - size;
}

typedef struct review {
    const territory_planner *p;
    int64_t weight;
    territory_order order;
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
    const territory_planner *p = v->p;
    for (int end = at; !v->is_right[at] && territory_own_tile(p, at); at = end) {
        if (p->side->flag == NOWHERE && crosses_wild(p, at)) {
            return;
        }
        if (!territory_leads_toward(p, at, ARMY, goal_in_review(v, at), &end)) {
            v->weight = weight;
            v->order = (territory_order){at, ACTION_PATH + ARMY};
            return;
        }
        v->is_right[at] = true;
    }
}

territory_order territory_direct_army(const territory_planner *p, bool is_thorough) {
    int least = is_thorough ? 0 : p->side->might / MAIN_GROUPS;
    const territory_rules *r = p->r;
    review v;
    v.p = p;
    v.weight = 0;
    v.near.count = -1;
    v.order = (territory_order){0};
    memset(v.is_right, 0, (size_t)r->tiles);
    for (int plot = 0; plot < (is_thorough ? r->plot_count : 1); plot++) {
        int at = territory_plot(r, p->seat, plot);
        const territory_tile *tile = territory_own_tile(p, at);
        if (tile && territory_spawned_by(tile->duty) == ARMY &&
            SPAWNER_WEIGHT * tile->level > v.weight) {
            follow(&v, at, SPAWNER_WEIGHT * tile->level);
        }
    }
    const territory_stack *stack = territory_stacks(r, p->side);
    for (const territory_stack *end = stack + p->side->stack_count; stack < end; stack++) {
        if (stack->type != ARMY) {
            continue;
        }
        int64_t might = territory_might(r, stack);
        if (might >= least && might > v.weight) {
            follow(&v, territory_route_end(r, stack), might);
        }
    }
    return v.order;
}

/* Short of the nearest rival's home, and beside the lane that its army would take. */
int territory_goal_of_scout(const territory_planner *p) {
    int rival = territory_nearest_rival(p);
    int rank = territory_within(p->r, home_of(p, rival), LOOKOUT_RANGE) - 2;
    return territory_aim(p, p->r->frames[rival].order[rank]);
}

territory_order territory_plan_scout(const territory_planner *p) {
    const territory_stack *stack = territory_stacks(p->r, p->side);
    for (const territory_stack *end = stack + p->side->stack_count; stack < end; stack++) {
        if (stack->type == SCOUT && !stack->route && !stack->is_held &&
            stack->tower == stack->tile + 1 && stack->tile != territory_goal_of_scout(p)) {
            return (territory_order){stack->tile, ACTION_SCOUT};
        }
    }
    return (territory_order){0};
}
