/* What each order costs, and which are legal. */
#include "tower_defense.h"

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
    bool is_open = s->open_stages & spar_bit32(order.where);
    if (order.verb == DO_BUY) {
        return is_open ? -1 : r->stages[order.where].price;
    }
    bool is_earned = order.what == BRONZE || s->medals[order.where] & spar_bit32(order.what - 1);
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
        return td_free_sites(r, s) & spar_bit32(order.where) ? r->kinds[order.what].price : -1;
    }
    if (!(s->run.owned[s->head.mover] & spar_bit32(order.where))) {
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
            actions[count++] = td_encode(r, (td_order){DO_BUILD, kind, spar_bits_pop32(&sites)});
        }
    }
    for (uint32_t sites = s->run.owned[view->mover]; sites;) {
        count += list_growth(r, s, spar_bits_pop32(&sites), actions + count);
    }
    return count;
}
