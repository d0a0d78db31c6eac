/* Walking. All units step at the same moments, so those that share a way stay one stack. */
#include "territory.h"

/* Of the steps that lead nearer, the one that passes closest to the centre, so that lanes cross
 * there. */
int territory_way_toward(const territory_rules *r, int seat, int from, int to) {
    int nearer = territory_distance(r, to, from) - 1;
    int best = 0;
    int least = INT32_MAX;
    for (int i = 0; i < SPAR_HEX_SIDES; i++) {
        int way = r->frames[seat].ways[i];
        int next = territory_beside(r, from, way);
        if (next != NOWHERE && territory_distance(r, to, next) == nearer &&
            territory_distance(r, r->tiles / 2, next) < least) {
            best = way;
            least = territory_distance(r, r->tiles / 2, next);
        }
    }
    return best;
}

/* The ends of a tree's branches: the route to each, and the step that reaches it. */
typedef struct branches {
    int count;
    uint32_t routes[MAX_LEVEL];
    uint8_t *steps[MAX_LEVEL];
} branches;

static void list_branches(uint8_t *tree, int most, branches *out) {
    uint32_t routes[MAX_LEVEL + 1] = {0};
    uint8_t shifts[MAX_LEVEL + 1] = {0};
    uint32_t parents = 0;
    int size = 0;
    for (; size < most && tree[size]; size++) {
        int parent = territory_step_parent(tree[size]);
        routes[size + 1] = routes[parent] | (uint32_t)(tree[size] & WAY_MASK) << shifts[parent];
        shifts[size + 1] = (uint8_t)(shifts[parent] + WAY_BITS);
        parents |= 1U << parent;
    }
    out->count = 0;
    for (int node = 1; node <= size; node++) {
        if (!(parents >> node & 1)) {
            out->routes[out->count] = routes[node];
            out->steps[out->count++] = &tree[node - 1];
        }
    }
}

/* Each branch gets an even share, and they take turns at the odd units. The parts that are split
 * off go to the end of the seat's stacks, and so step later in this same march. */
static void fork_stack(territory_run *run, int seat, territory_stack *stack, const branches *ends) {
    territory_side *side = territory_side_of(run->r, run->s, seat);
    int turn = 0;
    for (int i = 0; i < ends->count; i++) {
        if (*ends->steps[i] & STEP_IS_NEXT) {
            turn = i;
        }
        *ends->steps[i] &= ~STEP_IS_NEXT;
    }
    int share = stack->count / ends->count;
    int odd = stack->count % ends->count;
    stack->route = ends->routes[turn];
    if (side->stack_count + ends->count - 1 > run->r->max_stacks) {
        territory_emit(run, EVENT_STACKS_FULL, seat, stack->tile, stack->type, stack->count);
        share = 0;
        odd = 1;
    }
    for (int i = 1; i < ends->count && share + (i < odd) > 0; i++) {
        territory_stack *part = &territory_stacks(run->r, side)[side->stack_count++];
        *part = territory_split(stack, share + (i < odd));
        part->route = ends->routes[(turn + i) % ends->count];
    }
    *ends->steps[(turn + odd) % ends->count] |= STEP_IS_NEXT;
}

static void take_branches(territory_run *run, int seat, territory_stack *stack, uint8_t *tree,
                          int most) {
    branches ends;
    list_branches(tree, most, &ends);
    if (ends.count > 1) {
        fork_stack(run, seat, stack, &ends);
    } else if (ends.count) {
        stack->route = ends.routes[0];
    }
}

/* Gives a stack at the end of its route the tree of the tile that it stands on. */
static inline void relay(territory_run *run, int seat, territory_stack *stack, int type,
                         const territory_tile *tile) {
    uint8_t *tree = territory_tree(run->r, tile, type);
    if (!tree[0]) {
        return;
    }
    if (tile->duty == DUTY_PASS) {
        territory_side_of(run->r, run->s, seat)->worked[RULE_PASS] += stack->count;
    }
    if (tile->level == 1 || !tree[1]) {
        stack->route = tree[0] & WAY_MASK;
    } else {
        take_branches(run, seat, stack, tree, tile->level);
    }
}

static inline bool would_merge(const territory_tile *tile, const territory_stack *stack, int type) {
    return tile->duty == DUTY_UPGRADE + type && stack->level < tile->level;
}

static void hold(territory_stack *stack) {
    stack->is_held = true;
    stack->route = 0;
}

static void step_scout(territory_run *run, int seat, territory_stack *scout) {
    const territory_rules *r = run->r;
    int from = scout->tile;
    int goal = (int)scout->route - 1;
    scout->came = territory_way_toward(r, seat, from, goal) + 1;
    scout->tile = (int16_t)territory_beside(r, from, scout->came - 1);
    if (scout->tile == goal) {
        scout->route = 0;
    }
    const territory_tile *tile = territory_tile_at(r, run->s, scout->tile);
    if (territory_owns(tile, seat) && would_merge(tile, scout, SCOUT) && scout->tower &&
        territory_distance(r, scout->tower - 1, scout->tile) >
            territory_distance(r, scout->tower - 1, from)) {
        hold(scout);
    }
}

/* Each caller gives `type` as a constant, and so gets a copy with that type's rules alone. */
__attribute__((always_inline)) static inline void step_stack(const territory_rules *r,
                                                             territory_run *run, int seat,
                                                             territory_stack *stack, int type) {
    int at = stack->tile;
    const territory_tile *tile = territory_tile_at(r, run->s, at);
    if (!stack->route && territory_owns(tile, seat) && !would_merge(tile, stack, type)) {
        relay(run, seat, stack, type, tile);
    }
    uint32_t route = stack->route;
    if (route) {
        at = territory_beside(r, at, territory_step_way((int)(route & WAY_MASK)));
        tile = territory_tile_at(r, run->s, at);
        stack->came = route & WAY_MASK;
        stack->tile = (int16_t)at;
        stack->route = route >> WAY_BITS;
    }
    if (type == GATHERER) {
        territory_gather(run, seat, stack, route != 0);
    }
    if (would_merge(tile, stack, type) && territory_owns(tile, seat)) {
        hold(stack);
    } else if (type == ENGINEER && (tile->flags & TILE_FUNDED || run->listed[at] & LISTED_HURT) &&
               territory_owns(tile, seat)) {
        territory_start_stop(run, stack);
    }
}

static inline bool is_pinned(const territory_run *run, const territory_stack *stack) {
    return run->listed[stack->tile] & LISTED_FIGHT;
}

static void march_side(const territory_rules *r, territory_run *run, int seat,
                       bool defenders_step) {
    const territory_side *side = territory_side_of(r, run->s, seat);
    territory_stack *stack = territory_stacks(r, side);
    for (int i = 0; i < side->stack_count; i++, stack++) {
        int type = stack->type;
        stack->came = 0;
        if (!stack->count || stack->is_held) {
            continue;
        }
        if (type == ARMY && !is_pinned(run, stack)) {
            step_stack(r, run, seat, stack, ARMY);
        } else if (type == GATHERER) {
            step_stack(r, run, seat, stack, GATHERER);
        } else if (type == ENGINEER && !stack->stop) {
            step_stack(r, run, seat, stack, ENGINEER);
        } else if (type == DEFENDER && defenders_step && !is_pinned(run, stack)) {
            step_stack(r, run, seat, stack, DEFENDER);
        } else if (type == SCOUT && stack->route) {
            step_scout(run, seat, stack);
        }
    }
}

/* Seats take turns at stepping first, which decides only who gets a pile that two reach at once. */
void territory_march(territory_run *run) {
    const territory_rules *r = run->r;
    int beat = run->now / r->step_seconds;
    bool defenders_step = beat * r->defender_speed % 100 < r->defender_speed;
    for (int i = 0; i < r->seats; i++) {
        march_side(r, run, (beat + i) % r->seats, defenders_step);
    }
    territory_list_stacks(run);
    for (int i = 0; i < run->busy_count; i++) {
        if (territory_is_duty(territory_tile_at(r, run->s, run->busy[i])->duty, DUTY_UPGRADE,
                              UNIT_TYPES)) {
            territory_merge(run, run->busy[i]);
        }
    }
}
