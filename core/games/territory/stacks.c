/* Units as counted stacks: listing them by tile, and adding, removing and merging them. */
#include "territory.h"

/* Of two stacks on one tile with the same kind. Scouts stay apart, as each takes its own orders. */
static inline bool can_join(const territory_stack *a, const territory_stack *b) {
    if (a->route != b->route || a->is_held != b->is_held || !a->count) {
        return false;
    }
    for (int i = 0; a->type == GATHERER && i < RESOURCES; i++) {
        if (a->cargo[i] + b->cargo[i] > MOST) {
            return false;
        }
    }
    return a->type == ENGINEER ? a->stop == b->stop : a->type != SCOUT;
}

/* Only one unit of a stack is ever hurt, so the lighter wound heals. */
static inline void absorb(territory_stack *into, const territory_stack *units) {
    into->count += units->count;
    into->wound = spar_max(into->wound, units->wound);
    for (int i = 0; units->type == GATHERER && i < RESOURCES; i++) {
        into->cargo[i] += units->cargo[i];
    }
}

/* Joins units to a stack like them and returns NULL, or else returns their place in the list. */
static inline territory_link **join(territory_link **at, int kind, const territory_stack *units) {
    for (; *at && (*at)->kind >= kind; at = &(*at)->next) {
        if ((*at)->kind == kind && can_join((*at)->stack, units)) {
            absorb((*at)->stack, units);
            return NULL;
        }
    }
    return at;
}

static inline int kind_of(const territory_rules *r, int seat, const territory_stack *stack) {
    return r->precedence[stack->type][stack->level] * MAX_SEATS + seat;
}

/* Units that stand on a tile that is not theirs may have to fight for it. */
static void note_stranger(territory_run *run, int seat, const territory_stack *stack, int owner) {
    bool is_fight = owner || stack->type == ARMY;
    for (const territory_link *link = run->here[stack->tile]; link && !is_fight;
         link = link->next) {
        is_fight = link->seat != seat;
    }
    if (is_fight && !(run->listed[stack->tile] & LISTED_FIGHT)) {
        run->listed[stack->tile] |= LISTED_FIGHT;
        run->fights[run->fight_count++] = stack->tile;
    }
}

static void list_side(territory_run *run, int seat) {
    const territory_rules *r = run->r;
    territory_side *side = territory_side_of(r, run->s, seat);
    territory_stack *first = territory_stacks(r, side);
    territory_stack *end = first + side->stack_count;
    territory_stack *kept = first;
    territory_link *link = run->links + run->link_count;
    for (territory_stack *stack = first; stack < end; stack++) {
        if (!stack->count) {
            continue;
        }
        int kind = kind_of(r, seat, stack);
        int tile = stack->tile;
        territory_link **at = join(&run->here[tile], kind, stack);
        if (!at) {
            continue;
        }
        *link = (territory_link){*at, kept, kind, seat};
        *at = link++;
        if (run->owners[tile] != seat + 1) {
            note_stranger(run, seat, stack, run->owners[tile]);
        }
        if (kept != stack) {
            *kept = *stack;
        }
        kept++;
    }
    memset(kept, 0, (size_t)(end - kept) * sizeof *kept);
    side->stack_count = (int16_t)(kept - first);
    run->link_count += side->stack_count;
}

/* It also drops the dead and joins stacks that have become alike. */
void territory_list_stacks(territory_run *run) {
    memset(run->here, 0, (size_t)run->r->tiles * sizeof(territory_link *));
    while (run->fight_count) {
        run->listed[run->fights[--run->fight_count]] &= ~LISTED_FIGHT;
    }
    run->link_count = 0;
    for (int seat = 0; seat < run->r->seats; seat++) {
        list_side(run, seat);
    }
}

void territory_pack_stacks(const territory_rules *r, territory_side *side) {
    territory_stack *kept = territory_stacks(r, side);
    territory_stack *end = kept + side->stack_count;
    while (kept < end && kept->count) {
        kept++;
    }
    for (const territory_stack *stack = kept; stack < end; stack++) {
        if (stack->count) {
            *kept++ = *stack;
        }
    }
    memset(kept, 0, (size_t)(end - kept) * sizeof *kept);
    side->stack_count = (int16_t)(kept - territory_stacks(r, side));
}

bool territory_add_units(territory_run *run, int seat, const territory_stack *units) {
    territory_side *side = territory_side_of(run->r, run->s, seat);
    int kind = kind_of(run->r, seat, units);
    territory_link **at = join(&run->here[units->tile], kind, units);
    if (!at) {
        return true;
    }
    if (side->stack_count == run->r->max_stacks) {
        territory_emit(run, EVENT_STACKS_FULL, seat, units->tile, units->type, units->count);
        return false;
    }
    territory_stack *stack = &territory_stacks(run->r, side)[side->stack_count++];
    *stack = *units;
    run->links[run->link_count] = (territory_link){*at, stack, kind, seat};
    *at = &run->links[run->link_count++];
    return true;
}

static void mourn_scout(territory_run *run, const territory_stack *scout) {
    if (scout->tower) {
        territory_tile *tower = territory_tile_at(run->r, run->s, scout->tower - 1);
        tower->scouts--;
        territory_wake_tiles(run);
        if (!tower->respawn) {
            tower->respawn = run->now + run->r->respawn_seconds;
        }
    }
}

void territory_remove_units(territory_run *run, int seat, territory_stack *stack, int count,
                            int event) {
    territory_emit(run, event, seat, stack->tile, stack->type, count);
    if (stack->type == GATHERER) {
        territory_stack lost = territory_split(stack, count);
        territory_drop_pile(run, stack->tile, lost.cargo);
        return;
    }
    if (stack->type == SCOUT) {
        mourn_scout(run, stack);
    }
    stack->count -= count;
}

static void announce(territory_run *run, int seat, const territory_stack *made, int used) {
    territory_side *side = territory_side_of(run->r, run->s, seat);
    side->top_level = (uint8_t)spar_max(side->top_level, made->level);
    side->worked[RULE_UPGRADE] += used;
    territory_emit(run, EVENT_MERGED, seat, made->tile, made->type, used);
    territory_emit(run, EVENT_PROMOTED, seat, made->tile, made->type, made->count);
}

/* The first scout of a full set becomes the merged one, and stays with its tower. */
static void merge_scouts(territory_run *run, int seat, territory_stack *first, int ratio, int top) {
    while (first->is_held) {
        territory_stack *others[MAX_RATIO];
        int count = 0;
        for (territory_link *link = run->here[first->tile]; link && count < ratio - 1;
             link = link->next) {
            territory_stack *other = link->stack;
            if (other != first && other->count && other->is_held && other->level == first->level) {
                others[count++] = other;
            }
        }
        if (count < ratio - 1) {
            return;
        }
        while (count--) {
            mourn_scout(run, others[count]);
            others[count]->count = 0;
        }
        first->level++;
        first->wound = 0;
        first->is_held = first->level < top;
        announce(run, seat, first, ratio);
    }
}

static void merge_stack(territory_run *run, int seat, territory_stack *stack, int ratio, int top) {
    territory_stack rest = *stack;
    int used = stack->count / ratio * ratio;
    territory_stack made = territory_split(&rest, used);
    made.count = used / ratio;
    made.level++;
    made.is_held = made.level < top;
    int32_t excess[RESOURCES] = {0};
    for (int i = 0; made.type == GATHERER && i < RESOURCES; i++) {
        excess[i] = made.cargo[i] - spar_min64(territory_hold(run->r, &made), made.cargo[i]);
        made.cargo[i] -= excess[i];
    }
    if (territory_add_units(run, seat, &made)) {
        *stack = rest;
        territory_drop_pile(run, made.tile, excess);
        announce(run, seat, &made, used);
    }
}

/* The lowest level goes first, so that what it makes can merge again at once. */
void territory_merge(territory_run *run, int at) {
    const territory_tile *tile = territory_tile_at(run->r, run->s, at);
    int ratio = run->r->ratio[tile->level];
    for (int level = 0; level < tile->level; level++) {
        for (territory_link *link = run->here[at]; link; link = link->next) {
            territory_stack *stack = link->stack;
            if (!stack->is_held || stack->level != level || !stack->count) {
                continue;
            }
            if (stack->type == SCOUT) {
                merge_scouts(run, link->seat, stack, ratio, tile->level);
            } else if (stack->count >= ratio) {
                merge_stack(run, link->seat, stack, ratio, tile->level);
            }
        }
    }
}
