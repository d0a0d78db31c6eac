/* How the race stands, in turns: what a seat needs, and what the loser lacked. */
#include "relic_race.h"

static int turns_for(int cost, int points) {
    return (cost + points - 1) / points;
}

static int turns_home(const relic_rules *r, const relic_state *s, int seat, int unit) {
    int cost = s->map.home[seat][s->sides[seat].units[unit].hex];
    return turns_for(cost, relic_points(r, s, seat, unit));
}

/* How long the seat must wait for room to claim. */
static int turns_to_unload(const relic_rules *r, const relic_state *s, int seat) {
    int least = relic_has_room(r, s, seat) ? 0 : r->turns;
    for (uint32_t left = s->parties[seat].carriers; left;) {
        least = spar_min(least, turns_home(r, s, seat, spar_bits_pop32(&left)));
    }
    return least;
}

/* It goes by terrain alone, and allows one turn to locate the relic if the seat has not. */
int relic_turns_to_fetch(const relic_rules *r, const relic_state *s, int seat, int relic,
                         bool and_back) {
    int16_t hex = s->prizes[relic].hex;
    uint16_t field[MAX_HEXES];
    spar_field_to(r->board, s->map.costs[seat], &hex, 1, SPAR_FAR, field);
    int wait = turns_to_unload(r, s, seat);
    int least = r->turns;
    for (uint32_t left = s->parties[seat].alive; left;) {
        int unit = spar_bits_pop32(&left);
        int move = relic_kind_of(r, s, seat, unit)->move;
        bool is_laden = relic_carries(s, seat, unit);
        int from = is_laden ? r->city[seat] : s->sides[seat].units[unit].hex;
        int turns = (is_laden ? turns_home(r, s, seat, unit) : 0) +
                    turns_for(field[from] + r->claim_cost, move) + relic_is_sought(s, seat, relic);
        turns = spar_max(turns, wait + 1);
        if (and_back && !r->no_return[seat]) {
            turns += turns_for(s->map.home[seat][hex], spar_max(1, move - r->carry_cost));
        }
        if (move >= s->map.costs[seat][hex] + r->claim_cost) {
            least = spar_min(least, turns);
        }
    }
    return least;
}

static int turns_lacking(const relic_rules *r, const relic_state *s, int loser, int relic) {
    const relic_prize *prize = &s->prizes[relic];
    if (relic_is_loose(prize)) {
        return relic_turns_to_fetch(r, s, loser, relic, true);
    }
    if (prize->seat != loser) {
        return prize->late;
    }
    return prize->status == RELIC_HOME ? 0 : turns_home(r, s, loser, prize->unit);
}

/* The least head start with which the loser would have had most of the relics. */
int relic_turns_short(const relic_rules *r, const relic_state *s, int loser) {
    int lacking[MAX_RELICS];
    for (int relic = 0; relic < r->relics; relic++) {
        lacking[relic] = turns_lacking(r, s, loser, relic);
    }
    int turns = 1;
    for (; turns < r->turns && s->parties[loser].alive; turns++) {
        int gained = 0;
        for (int relic = 0; relic < r->relics; relic++) {
            gained += lacking[relic] <= turns;
        }
        if (2 * gained > r->relics) {
            return turns;
        }
    }
    return r->turns;
}
