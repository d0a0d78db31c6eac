/* Resources: in stockpiles, in loose piles, and in the hands of gatherers. */
#include "territory.h"

static land_pile *nearest_pile(const land_run *run, int at) {
    land_pile *piles = land_piles(run->r, run->s);
    land_pile *best = piles;
    for (land_pile *pile = piles; pile < piles + run->s->pile_count; pile++) {
        if (land_distance(run->r, at, pile->tile) < land_distance(run->r, at, best->tile)) {
            best = pile;
        }
    }
    return best;
}

static void clear_if_empty(land_run *run, land_pile *pile) {
    if (land_is_empty(pile->amount)) {
        land_pile *last = &land_piles(run->r, run->s)[--run->s->pile_count];
        land_tile_at(run->r, run->s, pile->tile)->flags &= ~TILE_HAS_PILE;
        /* Filling the gap with the last would let the order tell of piles in the fog. */
        memmove(pile, pile + 1, (size_t)(last - pile) * sizeof *pile);
        *last = (land_pile){0};
    }
}

void land_drop_pile(land_run *run, int at, const int32_t amount[RESOURCES]) {
    land_tile *tile = land_tile_at(run->r, run->s, at);
    if (land_is_empty(amount)) {
        return;
    }
    if (!(tile->flags & TILE_HAS_PILE) && run->s->pile_count < run->r->max_piles) {
        land_piles(run->r, run->s)[run->s->pile_count++].tile = (int16_t)at;
        tile->flags |= TILE_HAS_PILE;
    }
    land_tell(run, EVENT_PILES_FULL, SPAR_NOBODY, at, 0, !(tile->flags & TILE_HAS_PILE));
    land_pile *pile = nearest_pile(run, at);
    pile->due = (uint16_t)(run->now + MINUTE);
    for (int i = 0; i < RESOURCES; i++) {
        int kept = land_min(amount[i], MOST - pile->amount[i]);
        pile->amount[i] += kept;
        land_tell(run, EVENT_SPILLED, SPAR_NOBODY, at, i, amount[i] - kept);
    }
}

/* The loss is rounded up, so that every pile is gone in the end. */
void land_decay_piles(land_run *run) {
    land_pile *piles = land_piles(run->r, run->s);
    for (int index = run->s->pile_count - 1; index >= 0; index--) {
        land_pile *pile = &piles[index];
        if (pile->due > run->now) {
            continue;
        }
        pile->due = (uint16_t)(run->now + MINUTE);
        for (int i = 0; i < RESOURCES; i++) {
            int loss = (int)(((int64_t)pile->amount[i] * run->r->decay_percent + 99) / 100);
            pile->amount[i] -= loss;
            land_tell(run, EVENT_DECAYED, SPAR_NOBODY, pile->tile, i, loss);
        }
        clear_if_empty(run, pile);
    }
}

static inline int load(land_stack *stack, int hold, int resource, int32_t *from) {
    int taken = land_max(0, land_min(hold - stack->cargo[resource], *from));
    *from -= taken;
    stack->cargo[resource] += taken;
    return taken;
}

static void pick_up(land_run *run, land_stack *stack) {
    land_pile *pile = nearest_pile(run, stack->tile);
    for (int i = 0; i < RESOURCES; i++) {
        if (load(stack, land_hold(run->r, stack), i, &pile->amount[i])) {
            pile->due = (uint16_t)(run->now + MINUTE);
        }
    }
    clear_if_empty(run, pile);
}

/* A bit for each resource that a tile needs, to spawn or for a project that waits. `lacks` gets
 * those of which it is short, and so a consumer. */
static inline unsigned needs_of(const land_rules *r, const land_tile *tile, unsigned *lacks) {
    int type = land_spawned_by(tile->duty);
    unsigned needs = type < 0 ? 0 : r->units[type].needs;
    for (unsigned rest = needs; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        *lacks |= (unsigned)(tile->stock[i] < land_max(r->reserve, r->units[type].cost[i])) << i;
    }
    if (land_awaits_materials(tile)) {
        land_price price = land_project_price(r, tile);
        for (int i = 0; i < RESOURCES; i++) {
            needs |= (unsigned)(price.cost[i] > 0) << i;
            *lacks |= (unsigned)(tile->stock[i] < price.cost[i]) << i;
        }
    }
    return needs;
}

static void unload(land_run *run, int seat, land_stack *stack, land_tile *tile, unsigned lacks) {
    const land_rules *r = run->r;
    int share = (int)(((int64_t)land_hold(r, stack) * r->drop_percent + 99) / 100);
    for (; lacks; lacks &= lacks - 1) {
        int i = __builtin_ctz(lacks);
        int given = land_min(land_min(share, stack->cargo[i]), land_cap(r, tile) - tile->stock[i]);
        stack->cargo[i] -= given;
        tile->stock[i] += given;
        land_side_of(r, run->s, seat)->delivered += given;
        land_tell(run, EVENT_DELIVERED, seat, stack->tile, i, given);
    }
    if (land_awaits_materials(tile)) {
        land_fund_project(r, tile);
    }
}

/* Gatherers that wait on a tile load there, but drop only as they arrive. */
void land_gather(land_run *run, int seat, land_stack *stack, bool arrives) {
    const land_rules *r = run->r;
    land_tile *tile = land_tile_at(r, run->s, stack->tile);
    if (tile->flags & TILE_HAS_PILE) {
        pick_up(run, stack);
    }
    if (!land_owns(tile, seat)) {
        return;
    }
    unsigned lacks = 0;
    unsigned needs = needs_of(r, tile, &lacks);
    if (lacks && arrives) {
        unload(run, seat, stack, tile, lacks);
    }
    unsigned offers = land_is_home(tile->duty) ? (1U << RESOURCES) - 1 : 0;
    if (land_is_duty(tile->duty, DUTY_PRODUCE, RESOURCES)) {
        offers = 1U << (tile->duty - DUTY_PRODUCE);
    }
    for (offers &= ~needs; offers; offers &= offers - 1) {
        int i = __builtin_ctz(offers);
        load(stack, land_hold(r, stack), i, &tile->stock[i]);
    }
}
