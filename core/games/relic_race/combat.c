/* Units killing enemies, and units losing and regaining health. */
#include "relic_race.h"

/* Blight shelters an enemy from all but a neighbour's attack. */
relic_set relic_targets(const relic_rules *r, const relic_state *s, int seat, int unit) {
    const relic_side *own = &s->sides[seat];
    int hex = own->units[unit].hex;
    relic_set range =
        relic_without(&r->circles[relic_kind_of(r, s, seat, unit)->range][hex], &own->blight);
    relic_join(&range, &r->circles[1][hex]);
    relic_set enemies = relic_enemies_seen(s, seat);
    return relic_both(&range, &enemies);
}

static void slay(const relic_play *play, int seat, int unit, int hex) {
    relic_side *side = &play->s->sides[seat];
    relic_enemy *enemy = relic_enemy_at(play->s, hex);
    spar_event event = {EVENT_SLAY, 0, seat, unit, enemy->id, hex};
    side->tallies[TALLY_KILLS]++;
    side->tallies[TALLY_REVENGE] += enemy->victims >> seat & 1;
    relic_remove_enemy(play->s, enemy);
    relic_show(play, event, side->units[unit].hex, hex);
}

void relic_attack(const relic_play *play, int seat, int unit, int hex) {
    relic_state *s = play->s;
    slay(play, seat, unit, hex);
    if (relic_kind_of(play->r, s, seat, unit)->range == 1) {
        relic_step(play, seat, unit, hex);
        relic_stand(play, seat, unit);
        if (relic_roll(&s->combat_dice, play->r->wound_percent) ||
            spar_bitset_has(s->blight.words, hex)) {
            relic_wound(play, seat, unit, 1);
        }
    }
}

void relic_strike(const relic_play *play, int seat, int unit) {
    const relic_state *s = play->s;
    int strikes = relic_kind_of(play->r, s, seat, unit)->strikes;
    if (!strikes) {
        return;
    }
    relic_set beside = relic_both(&s->swarm, &play->r->circles[1][s->sides[seat].units[unit].hex]);
    beside = relic_without(&beside, &s->blight);
    for (int hex; strikes > 0 && (hex = relic_pop_hex(&beside)) != NOWHERE; strikes--) {
        slay(play, seat, unit, hex);
    }
}

/* A carrier comes first, and then whoever has least health. */
static unsigned ward_of(const relic_rules *r, const relic_state *s, int seat, int guard,
                        unsigned choices) {
    const relic_unit *units = s->sides[seat].units;
    unsigned ward = 0;
    int least = INT32_MAX;
    while (choices) {
        int unit = spar_bits_pop32(&choices);
        int need = relic_carries(s, seat, unit) ? 0 : units[unit].hp;
        if (relic_steps(r, units[guard].hex, units[unit].hex) == 1 && need < least) {
            least = need;
            ward = 1U << unit;
        }
    }
    return ward;
}

/* A guardian is never shielded, or two of them could not be touched. */
unsigned relic_shielded(const relic_rules *r, const relic_state *s, int seat) {
    unsigned alive = s->parties[seat].alive;
    unsigned guards = 0;
    for (uint32_t left = alive; left;) {
        int unit = spar_bits_pop32(&left);
        guards |= (unsigned)relic_kind_of(r, s, seat, unit)->shields << unit;
    }
    unsigned shielded = 0;
    for (uint32_t left = guards; left;) {
        shielded |= ward_of(r, s, seat, spar_bits_pop32(&left), alive & ~guards & ~shielded);
    }
    return shielded;
}

bool relic_hurt(relic_state *s, int seat, int unit, int damage) {
    relic_unit *self = &s->sides[seat].units[unit];
    damage = spar_min(damage, self->hp);
    self->hp -= (uint8_t)damage;
    s->sides[seat].tallies[TALLY_WOUNDS] += (uint16_t)damage;
    return self->hp == 0;
}

void relic_wound(const relic_play *play, int seat, int unit, int damage) {
    if (!damage) {
        return;
    }
    int hex = play->s->sides[seat].units[unit].hex;
    relic_emit(play, EVENT_WOUND, seat, unit, hex, damage);
    if (relic_hurt(play->s, seat, unit, damage)) {
        relic_remove_unit(play, seat, unit);
        relic_show(play, (spar_event){EVENT_PERISH, 0, seat, unit, hex, 0}, hex, hex);
    }
}

void relic_heal(const relic_play *play, int seat, int unit, int amount) {
    relic_unit *self = &play->s->sides[seat].units[unit];
    amount = spar_min(amount, relic_kind_of(play->r, play->s, seat, unit)->hp - self->hp);
    if (amount > 0) {
        self->hp += (uint8_t)amount;
        play->s->sides[seat].tallies[TALLY_HEALED] += (uint16_t)amount;
        relic_emit(play, EVENT_HEAL, seat, unit, self->hex, amount);
    }
}

void relic_remove_unit(const relic_play *play, int seat, int unit) {
    relic_state *s = play->s;
    relic_party *party = &s->parties[seat];
    for (int relic = 0; relic < play->r->relics; relic++) {
        relic_prize *prize = &s->prizes[relic];
        if (prize->status == RELIC_CARRIED && prize->seat == seat && prize->unit == unit) {
            prize->status = RELIC_LIT;
            s->news++;
            relic_emit(play, EVENT_DROP, seat, unit, relic, prize->hex);
        }
    }
    party->alive &= (uint8_t) ~(1U << unit);
    party->carriers &= party->alive;
    party->lost_turn[unit] = (uint8_t)s->head.ticks;
    s->sides[seat].units[unit] = (relic_unit){0};
    relic_look(play->r, s, seat);
}
