/* The actions: what each costs, when it is legal and what it does. */
#include <stdio.h>

#include "tower_defense.h"

/* `done` comes first. Then each site has a row of actions: the towers, `level` and the cards. In a
 * campaign each stage then has one: the tiers and `buy`. */
static int row_length(const td_rules *r) {
    return r->kind_count + 1 + r->card_count;
}

spar_action td_encode(const td_rules *r, td_order order) {
    int row = 1 + order.where * row_length(r);
    int stage_row = 1 + r->site_count * row_length(r) + order.where * (TIERS + 1);
    switch (order.verb) {
    case DO_BUILD:
        return row + order.what;
    case DO_LEVEL:
        return row + r->kind_count;
    case DO_CARD:
        return row + r->kind_count + 1 + order.what;
    case DO_PLAY:
        return stage_row + order.what;
    case DO_BUY:
        return stage_row + TIERS;
    default:
        return 0;
    }
}

td_order td_decode(const td_rules *r, spar_action action) {
    if (action-- == 0) {
        return (td_order){DO_DONE};
    }
    int beyond = action - r->site_count * row_length(r);
    if (beyond >= 0) {
        int tier = beyond % (TIERS + 1);
        return (td_order){tier < TIERS ? DO_PLAY : DO_BUY, tier, beyond / (TIERS + 1)};
    }
    int site = action / row_length(r);
    int column = action % row_length(r);
    if (column < r->kind_count) {
        return (td_order){DO_BUILD, column, site};
    }
    return (td_order){column == r->kind_count ? DO_LEVEL : DO_CARD, column - r->kind_count - 1,
                      site};
}

static void declare_site(const td_rules *r, spar_setup *setup, int site) {
    char text[320];
    for (int column = 0; column < row_length(r); column++) {
        int card = column - r->kind_count - 1;
        const char *name = card >= 0    ? r->cards[card].name
                           : card == -1 ? "level"
                                        : r->kinds[column].name;
        snprintf(text, sizeof text, "%s@%d", name, site);
        spar_setup_action(setup, text, name);
    }
}

/* Declared first, a tower's tag has the number of its kind. */
void td_declare_actions(td_rules *r, spar_setup *setup) {
    for (int kind = 0; kind < r->kind_count; kind++) {
        spar_setup_tag(setup, r->kinds[kind].name, "Building or levelling a tower of that type.");
    }
    for (int card = 0; card < r->card_count; card++) {
        spar_setup_tag(setup, r->cards[card].name, "Picking that card.");
    }
    spar_setup_tag(setup, "level", "Buying levels for any tower.");
    r->card_tag = spar_setup_tag(setup, "card", "Picking any card.");
    spar_setup_action(setup, "done", NULL);
    for (int site = 0; site < r->site_count; site++) {
        declare_site(r, setup, site);
    }
    for (int stage = 0; r->is_campaign && stage < r->stage_count; stage++) {
        for (int tier = 0; tier <= TIERS; tier++) {
            const char *verb = tier < TIERS ? td_tier_names[tier] : "buy";
            spar_setup_action(setup, spar_setup_format(setup, "%s:%s", verb, r->stages[stage].name),
                              NULL);
        }
    }
}

int td_action_tags(const void *data, const spar_state *view, spar_action action, int *tags) {
    const td_rules *r = data;
    td_order order = td_decode(r, action);
    if (order.verb != DO_LEVEL && order.verb != DO_CARD) {
        return 0;
    }
    tags[0] = order.verb == DO_CARD ? r->card_tag
                                    : ((const td_state *)view)->run.towers[order.where].kind;
    return 1;
}

static int price_of_ups(const td_rules *r, const td_tower *tower, int ups) {
    const int32_t *cost = r->kinds[tower->kind].ups_cost + tower->ups;
    return ups ? cost[ups] - cost[0] : -1;
}

static int price_of_card(const td_rules *r, const td_run *run, const td_tower *tower, int index) {
    const td_card *card = &r->cards[index];
    if (card->kind != tower->kind || !td_can_rank(r, tower, card)) {
        return -1;
    }
    return price_of_ups(r, tower, 1) + (run->unlocked[tower->owner] >> index & 1 ? 0 : card->fee);
}

static int price_in_lobby(const td_rules *r, const td_state *s, td_order order) {
    bool is_open = s->open_stages & td_bit(order.where);
    if (order.verb == DO_BUY) {
        return is_open ? -1 : r->stages[order.where].price;
    }
    bool is_earned = order.what == BRONZE || s->medals[order.where] & td_bit(order.what - 1);
    return is_open && is_earned ? 0 : -1;
}

int td_price(const td_rules *r, const td_state *s, td_order order) {
    if ((order.verb == DO_BUY || order.verb == DO_PLAY) != s->in_lobby) {
        return -1;
    }
    if (s->in_lobby) {
        return price_in_lobby(r, s, order);
    }
    if (order.verb == DO_DONE) {
        return 0;
    }
    if (order.verb == DO_BUILD) {
        return td_free_sites(r, s) & td_bit(order.where) ? r->kinds[order.what].price : -1;
    }
    if (!(s->run.owned[s->head.mover] & td_bit(order.where))) {
        return -1;
    }
    const td_tower *tower = &s->run.towers[order.where];
    return order.verb == DO_LEVEL ? price_of_ups(r, tower, td_next_levels(r, tower))
                                  : price_of_card(r, &s->run, tower, order.what);
}

static bool can_pay(const td_state *s, int price) {
    return price >= 0 && price <= (s->in_lobby ? s->gems : s->run.gold[s->head.mover]);
}

bool td_can(const td_rules *r, const td_state *s, td_order order) {
    return can_pay(s, td_price(r, s, order));
}

/* The open tiers come before `buy`, so an agent that takes the first action gets on with play. */
static int list_lobby(const td_rules *r, const td_state *s, spar_action *actions) {
    int count = 0;
    for (int tier = 0; tier <= TIERS; tier++) {
        for (int stage = 0; stage < r->stage_count; stage++) {
            td_order order = {tier < TIERS ? DO_PLAY : DO_BUY, tier, stage};
            if (td_can(r, s, order)) {
                actions[count++] = td_encode(r, order);
            }
        }
    }
    return count;
}

static int list_growth(const td_rules *r, const td_state *s, int site, spar_action *actions) {
    const td_tower *tower = &s->run.towers[site];
    const td_kind *kind = &r->kinds[tower->kind];
    int count = 0;
    if (can_pay(s, price_of_ups(r, tower, td_next_levels(r, tower)))) {
        actions[count++] = td_encode(r, (td_order){DO_LEVEL, 0, site});
    }
    for (int slot = 0; tower->level >= r->levels_per_rank && slot < kind->card_count; slot++) {
        if (can_pay(s, price_of_card(r, &s->run, tower, kind->cards[slot]))) {
            actions[count++] = td_encode(r, (td_order){DO_CARD, kind->cards[slot], site});
        }
    }
    return count;
}

int td_legal(const void *data, const spar_state *view, spar_action *restrict actions) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    if (s->in_lobby) {
        return list_lobby(r, s, actions);
    }
    int count = 0;
    actions[count++] = td_encode(r, (td_order){DO_DONE});
    for (int kind = 0; kind < r->kind_count; kind++) {
        for (uint32_t sites = can_pay(s, r->kinds[kind].price) ? td_free_sites(r, s) : 0; sites;) {
            actions[count++] = td_encode(r, (td_order){DO_BUILD, kind, td_pop(&sites)});
        }
    }
    for (uint32_t sites = s->run.owned[view->mover]; sites;) {
        count += list_growth(r, s, td_pop(&sites), actions + count);
    }
    return count;
}

static void take_boost(const td_stage *stage, td_run *run, int site) {
    td_tower *tower = &run->towers[site];
    tower->boost = 0;
    for (uint32_t others = run->built & ~td_bit(site); others;) {
        int other = td_pop(&others);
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
    for (uint32_t sites = full.effect.form == AURA ? s->run.built : td_bit(site); sites;) {
        take_boost(stage, &s->run, td_pop(&sites));
    }
}

static void build(const td_rules *r, td_state *s, td_order order, int price, spar_events *events) {
    int seat = (int)s->head.mover;
    s->run.towers[order.where] = (td_tower){.kind = order.what, .owner = seat, .level = 1};
    s->run.built |= td_bit(order.where);
    s->run.owned[seat] |= td_bit(order.where);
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
    s->tallies[seat].top_level = td_max(s->tallies[seat].top_level, tower->level);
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
        s->open_stages |= td_bit(order.where);
        td_emit(s, events, EVENT_BOUGHT, state->mover, order.where, 0, price);
    } else {
        spend(r, s, order, events);
    }
}
