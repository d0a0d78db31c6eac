/* What an order does, and the numbers of a tower that follow from it. */
#include "tower_defense.h"

static void take_boost(const td_stage *stage, td_run *run, int site) {
    td_tower *tower = &run->towers[site];
    tower->boost = 0;
    for (uint32_t others = run->built & ~spar_bit32(site); others;) {
        int other = spar_bits_pop32(&others);
        const int16_t *aura = run->towers[other].effect.numbers;
        if (aura[BOOST] > tower->boost &&
            td_is_within(stage->sites[site], stage->sites[other], aura[RADIUS])) {
            tower->boost = aura[BOOST];
        }
    }
    tower->shot_damage = tower->stats.damage * (100 + tower->boost) / 100;
}

/* Most purchases add too little range to take in another tile. */
static void update_reach(const td_stage *stage, int site, int before, int range, uint64_t *reach) {
    if (td_square_within(range) != td_square_within(before)) {
        *reach = td_reach(stage, site, range);
    }
}

static void refresh(const td_rules *r, td_state *s, int site) {
    const td_stage *stage = td_stage_of(r, s);
    td_tower *tower = &s->run.towers[site];
    td_definition full = td_define(r, tower->kind, tower->level, tower->ranks);
    update_reach(stage, site, tower->stats.range, full.stats.range, &tower->reach[0]);
    if (stage->has_storm) {
        update_reach(stage, site, td_storm_range(r, tower->stats.range),
                     td_storm_range(r, full.stats.range), &tower->reach[1]);
    } else {
        tower->reach[1] = tower->reach[0];
    }
    tower->stats = full.stats;
    tower->effect = full.effect;
    for (uint32_t sites = full.effect.form == AURA ? s->run.built : spar_bit32(site); sites;) {
        take_boost(stage, &s->run, spar_bits_pop32(&sites));
    }
}

static void build(const td_rules *r, td_state *s, td_order order, int price, spar_events *events) {
    int seat = (int)s->head.mover;
    s->run.towers[order.where] = (td_tower){.kind = order.what, .owner = seat, .level = 1};
    s->run.built |= spar_bit32(order.where);
    s->run.owned[seat] |= spar_bit32(order.where);
    s->tallies[seat].towers++;
    td_emit(s, events, EVENT_BUILT, seat, order.where, order.what, price);
    if (!td_free_sites(r, s)) {
        td_emit(s, events, EVENT_SITES_FULL, seat, order.where, 0, 0);
    }
}

static void spend(const td_rules *r, td_state *s, td_order order, spar_events *events) {
    int seat = (int)s->head.mover;
    int price = td_price(r, s, order);
    td_tower *tower = &s->run.towers[order.where];
    if (order.verb == DO_BUILD) {
        build(r, s, order, price, events);
    } else if (order.verb == DO_LEVEL) {
        int levels = td_next_levels(r, tower);
        tower->level += levels;
        tower->ups += levels;
        td_emit(s, events, EVENT_LEVELLED, seat, order.where, tower->level, price);
    } else {
        tower->ranks[r->cards[order.what].slot]++;
        tower->ups++;
        s->run.unlocked[seat] |= UINT64_C(1) << order.what;
        td_emit(s, events, EVENT_CARD, seat, order.where, order.what, price);
    }
    s->run.gold[seat] -= price;
    s->tallies[seat].spent[tower->kind] += price;
    s->tallies[seat].top_level = spar_max(s->tallies[seat].top_level, tower->level);
    refresh(r, s, order.where);
}

void td_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const td_rules *r = data;
    td_state *s = (td_state *)state;
    td_order order = td_decode(r, action);
    if (order.verb == DO_DONE) {
        td_finish_shopping(r, s, events);
    } else if (order.verb == DO_PLAY) {
        td_begin_run(r, s, order.where, order.what, events);
    } else if (order.verb == DO_BUY) {
        int price = r->stages[order.where].price;
        s->gems -= price;
        s->open_stages |= spar_bit32(order.where);
        td_emit(s, events, EVENT_BOUGHT, state->mover, order.where, 0, price);
    } else {
        spend(r, s, order, events);
    }
}
