/* The end of a turn: blight hurts and spreads, units heal, and the tower may bring an ally. */
#include "relic_race.h"

int relic_healing_at(const relic_rules *r, const relic_state *s, int seat, int unit, int hex) {
    int amount = s->map.terrain[hex] == SPRING || hex == r->city[seat] ? r->spring_heal : 0;
    amount += relic_steps(r, r->tower, hex) <= r->tower_range ? r->tower_heal : 0;
    for (uint32_t left = s->parties[seat].alive & ~(1U << unit); left;) {
        int ally = spar_bits_pop32(&left);
        if (relic_steps(r, hex, s->sides[seat].units[ally].hex) <= r->aura_range) {
            amount += relic_kind_of(r, s, seat, ally)->aura;
        }
    }
    return amount;
}

static void hurt_and_heal(const relic_play *play, int seat) {
    const relic_rules *r = play->r;
    const relic_state *s = play->s;
    const relic_unit *units = s->sides[seat].units;
    for (uint32_t left = s->parties[seat].alive; left;) {
        int unit = spar_bits_pop32(&left);
        if (spar_bitset_has(s->blight.words, units[unit].hex)) {
            relic_wound(play, seat, unit, r->blight_damage);
        }
    }
    for (uint32_t left = s->parties[seat].alive; left;) {
        int unit = spar_bits_pop32(&left);
        if (units[unit].hp < relic_kind_of(r, s, seat, unit)->hp) {
            relic_heal(play, seat, unit, relic_healing_at(r, s, seat, unit, units[unit].hex));
        }
    }
}

/* Cities, springs and the tower stay clean. */
static void spread_blight(const relic_play *play) {
    const relic_rules *r = play->r;
    relic_state *s = play->s;
    relic_set beside = relic_around(r, &s->blight);
    beside = relic_both(&beside, &s->map.land);
    beside = relic_without(&beside, &s->blight);
    for (int hex; (hex = relic_pop_hex(&beside)) != NOWHERE;) {
        if (relic_roll(&s->blight_dice, r->blight_percent) && s->map.terrain[hex] < SPRING) {
            spar_bitset_add(s->blight.words, hex);
            relic_emit(play, EVENT_BLIGHT, SPAR_NOBODY, hex, 0, 0);
        }
    }
}

void relic_enlist(const relic_play *play, int seat, int kind, int hex) {
    relic_state *s = play->s;
    relic_party *party = &s->parties[seat];
    int unit = party->count++;
    party->kinds[unit] = (uint8_t)kind;
    party->alive |= (uint8_t)(1U << unit);
    s->sides[seat].units[unit] = (relic_unit){hex, play->r->kinds[kind].hp, NOWHERE, 0, hex};
    relic_look(play->r, s, seat);
    relic_search_near(play, seat, unit);
}

/* It comes to the nearest free hex, and first to those on its own seat's side. */
static void bring_ally(const relic_play *play, int seat) {
    const relic_rules *r = play->r;
    relic_state *s = play->s;
    if (s->parties[seat].allies == r->max_allies) {
        relic_emit(play, EVENT_PARTY_FULL, seat, 0, 0, 0);
        return;
    }
    int hex = r->tower;
    for (const int16_t *next = spar_board_nearest(r->board, r->tower);
         !s->map.costs[seat][hex] || !relic_is_empty(s, hex); next++) {
        hex = seat ? r->mirror[*next] : *next;
    }
    int unit = s->parties[seat].count;
    s->parties[seat].allies++;
    relic_enlist(play, seat, r->ally_kind, hex);
    relic_show(play, (spar_event){EVENT_ALLY, 0, seat, unit, hex, 0}, r->tower, hex);
    relic_stand(play, seat, unit);
}

void relic_land_phase(const relic_play *play) {
    const relic_rules *r = play->r;
    relic_state *s = play->s;
    bool is_due = relic_roll(&s->tower_dice, r->ally_percent) && r->ally_kind >= 0;
    for (int seat = 0; seat < SEATS; seat++) {
        hurt_and_heal(play, seat);
        if (is_due && relic_unit_at(s, seat, r->tower) >= 0) {
            bring_ally(play, seat);
        }
    }
    if (spar_bits_count(s->sealed) < r->spawns) {
        spread_blight(play);
    }
}
