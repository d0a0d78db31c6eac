/* Resources: in stockpiles, in loose piles, and in the hands of gatherers. */
#include "territory.h"

static territory_pile *nearest_pile(const territory_run *run, int at) {
    territory_pile *piles = territory_piles(run->r, run->s);
    territory_pile *best = piles;
    for (territory_pile *pile = piles; pile < piles + run->s->pile_count; pile++) {
        if (territory_distance(run->r, at, pile->tile) <
            territory_distance(run->r, at, best->tile)) {
            best = pile;
        }
    }
    return best;
}

static void clear_if_empty(territory_run *run, territory_pile *pile) {
    if (territory_is_empty(pile->amount)) {
        territory_pile *last = &territory_piles(run->r, run->s)[--run->s->pile_count];
        territory_tile_at(run->r, run->s, pile->tile)->flags &= ~TILE_HAS_PILE;
        /* Filling the gap with the last would let the order tell of piles in the fog. */
        memmove(pile, pile + 1, (size_t)(last - pile) * sizeof *pile);
        *last = (territory_pile){0};
    }
}

void territory_drop_pile(territory_run *run, int at, const int32_t amount[RESOURCES]) {
    territory_tile *tile = territory_tile_at(run->r, run->s, at);
    if (territory_is_empty(amount)) {
        return;
    }
    if (!(tile->flags & TILE_HAS_PILE) && run->s->pile_count < run->r->max_piles) {
        territory_piles(run->r, run->s)[run->s->pile_count++].tile = (int16_t)at;
        tile->flags |= TILE_HAS_PILE;
    }
    territory_emit(run, EVENT_PILES_FULL, SPAR_NOBODY, at, 0, !(tile->flags & TILE_HAS_PILE));
    territory_pile *pile = nearest_pile(run, at);
    pile->due = (uint16_t)(run->now + MINUTE);
    for (int i = 0; i < RESOURCES; i++) {
        int kept = spar_min(amount[i], MOST - pile->amount[i]);
        pile->amount[i] += kept;
        territory_emit(run, EVENT_SPILLED, SPAR_NOBODY, at, i, amount[i] - kept);
    }
}

/* The loss is rounded up, so that every pile is gone in the end. */
void territory_decay_piles(territory_run *run) {
    territory_pile *piles = territory_piles(run->r, run->s);
    for (int index = run->s->pile_count - 1; index >= 0; index--) {
        territory_pile *pile = &piles[index];
        if (pile->due > run->now) {
            continue;
        }
        pile->due = (uint16_t)(run->now + MINUTE);
        for (int i = 0; i < RESOURCES; i++) {
            int loss = (int)(((int64_t)pile->amount[i] * run->r->decay_percent + 99) / 100);
            pile->amount[i] -= loss;
            territory_emit(run, EVENT_DECAYED, SPAR_NOBODY, pile->tile, i, loss);
        }
        clear_if_empty(run, pile);
    }
}

static inline int load(territory_stack *stack, int hold, int resource, int32_t *from) {
    int taken = spar_max(0, spar_min(hold - stack->cargo[resource], *from));
    *from -= taken;
    stack->cargo[resource] += taken;
    return taken;
}

static void pick_up(territory_run *run, territory_stack *stack) {
    territory_pile *pile = nearest_pile(run, stack->tile);
    for (int i = 0; i < RESOURCES; i++) {
        if (load(stack, territory_hold(run->r, stack), i, &pile->amount[i])) {
            pile->due = (uint16_t)(run->now + MINUTE);
        }
    }
    clear_if_empty(run, pile);
}

/* A bit for each resource that a tile needs, to spawn or for a project that waits. `lacks` gets
 * those of which it is short, and so a consumer. */
static inline unsigned needs_of(const territory_rules *r, const territory_tile *tile,
                                unsigned *lacks) {
    int type = territory_spawned_by(tile->duty);
    unsigned needs = type < 0 ? 0 : r->units[type].needs;
    for (uint32_t rest = needs; rest;) {
        int i = spar_bits_pop32(&rest);
        *lacks |= (unsigned)(tile->stock[i] < spar_max(r->reserve, r->units[type].cost[i])) << i;
    }
    if (territory_awaits_materials(tile)) {
        territory_price price = territory_project_price(r, tile);
        for (int i = 0; i < RESOURCES; i++) {
            needs |= (unsigned)(price.cost[i] > 0) << i;
            *lacks |= (unsigned)(tile->stock[i] < price.cost[i]) << i;
        }
    }
    return needs;
}

static void unload(territory_run *run, int seat, territory_stack *stack, territory_tile *tile,
                   unsigned lacks) {
    const territory_rules *r = run->r;
    int share = (int)(((int64_t)territory_hold(r, stack) * r->drop_percent + 99) / 100);
    while (lacks) {
        int i = spar_bits_pop32(&lacks);
        int given =
            spar_min(spar_min(share, stack->cargo[i]), territory_cap(r, tile) - tile->stock[i]);
        stack->cargo[i] -= given;
        tile->stock[i] += given;
        territory_side_of(r, run->s, seat)->delivered += given;
        territory_emit(run, EVENT_DELIVERED, seat, stack->tile, i, given);
    }
    if (territory_awaits_materials(tile)) {
        territory_fund_project(r, tile);
    }
}

/* Gatherers that wait on a tile load there, but drop only as they arrive. */
void territory_gather(territory_run *run, int seat, territory_stack *stack, bool arrives) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, stack->tile);
    if (tile->flags & TILE_HAS_PILE) {
        pick_up(run, stack);
    }
    if (!territory_owns(tile, seat)) {
        return;
    }
    unsigned lacks = 0;
    unsigned needs = needs_of(r, tile, &lacks);
    if (lacks && arrives) {
        unload(run, seat, stack, tile, lacks);
    }
    unsigned offers = territory_is_home(tile->duty) ? (1U << RESOURCES) - 1 : 0;
    if (territory_is_duty(tile->duty, DUTY_PRODUCE, RESOURCES)) {
        offers = 1U << (tile->duty - DUTY_PRODUCE);
    }
    for (offers &= ~needs; offers;) {
        int i = spar_bits_pop32(&offers);
        load(stack, territory_hold(r, stack), i, &tile->stock[i]);
    }
}
