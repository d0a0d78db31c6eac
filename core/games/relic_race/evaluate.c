/* How well each seat stands, for a search. */
#include "relic_race.h"

/* The evaluation counts in hundredths: of a turn for times, and of a relic for worth. */
enum { WHOLE = 100, NEVER = 40 * WHOLE };

static int time_home(const relic_rules *r, const relic_state *s, int seat, int unit) {
    return WHOLE * s->map.home[seat][s->sides[seat].units[unit].hex] /
           relic_points(r, s, seat, unit);
}

/* A straight line stands in for the route, which would take too long to find. */
static int time_to_claim(const relic_rules *r, const relic_state *s, int seat, int relic) {
    int hex = s->prizes[relic].hex;
    int wait = relic_has_room(r, s, seat) ? 0 : NEVER;
    int least = NEVER;
    for (uint32_t left = s->parties[seat].alive; left;) {
        int unit = spar_bits_pop32(&left);
        int move = relic_kind_of(r, s, seat, unit)->move;
        int time = 3 * WHOLE / 2 * relic_steps(r, s->sides[seat].units[unit].hex, hex) / move;
        if (relic_carries(s, seat, unit)) {
            wait = spar_min(wait, time_home(r, s, seat, unit));
            time = time_home(r, s, seat, unit) + WHOLE * s->map.home[seat][hex] / move;
        }
        least = spar_min(least, time);
    }
    int search = spar_max(0, spar_bits_count(s->sides[seat].suspects[relic]) - 1);
    return spar_max(wait, least + WHOLE / 2 * search);
}

/* What a relic is worth to seat 0, less what it is worth to seat 1. */
static int relic_worth(const relic_rules *r, const relic_state *s, int relic) {
    const relic_prize *prize = &s->prizes[relic];
    if (relic_is_loose(prize)) {
        int lead = time_to_claim(r, s, 1, relic) - time_to_claim(r, s, 0, relic);
        return spar_softsign(lead, 3 * WHOLE, WHOLE) * 2 / 3;
    }
    int worth = WHOLE;
    if (prize->status == RELIC_CARRIED) {
        int hp = s->sides[prize->seat].units[prize->unit].hp;
        int time = time_home(r, s, prize->seat, prize->unit);
        worth = 95 - 70 * time / (time + 2 * WHOLE * hp);
    }
    return prize->seat ? -worth : worth;
}

/* The last of a seat's health is worth the most. */
static int health_worth(const relic_state *s, int seat) {
    int health = 0;
    for (uint32_t left = s->parties[seat].alive; left;) {
        health += 2 + s->sides[seat].units[spar_bits_pop32(&left)].hp;
    }
    return 2 * spar_softsign(health, 8, WHOLE);
}

void relic_evaluate(const void *data, const spar_state *state, int32_t *values) {
    const relic_rules *r = data;
    const relic_state *s = (const relic_state *)state;
    int worth = (health_worth(s, 0) - health_worth(s, 1)) / 2;
    for (int relic = 0; relic < r->relics; relic++) {
        worth += relic_worth(r, s, relic);
    }
    int edge = spar_softsign(worth, WHOLE, SPAR_ONE / 2);
    if (spar_state_is_over(state)) {
        edge = edge / 4 + spar_sign(relic_lead(s)) * 3 * SPAR_ONE / 8;
    }
    values[0] = SPAR_ONE / 2 + edge;
    values[1] = SPAR_ONE / 2 - edge;
}
