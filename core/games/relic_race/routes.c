/* Routes, and what they cost. Every agent's units use these, from what their seat knows. */
#include "relic_race.h"

/* Changing places sets an ally back, so a route goes a little out of its way to avoid one. */
enum { ALLY_DETOUR = 2 };

int relic_step_cost(const relic_rules *r, const relic_state *s, int seat, int unit, int hex) {
    int cost = s->map.costs[seat][hex];
    for (int relic = 0; relic < r->relics; relic++) {
        if (relic_located(s, seat, relic) == hex) {
            return cost + (relic_may_claim(r, s, seat, unit) ? r->claim_cost : 0);
        }
    }
    return cost;
}

static void price_steps(const relic_rules *r, const relic_state *s, int seat, int unit,
                        uint8_t *costs) {
    memcpy(costs, s->map.costs[seat], MAX_HEXES);
    for (int relic = 0; relic < r->relics && relic_may_claim(r, s, seat, unit); relic++) {
        int hex = relic_located(s, seat, relic);
        if (hex != NOWHERE && costs[hex]) {
            costs[hex] = (uint8_t)(s->map.costs[seat][hex] + r->claim_cost);
        }
    }
}

static void discourage(uint8_t *costs, int hex, int points) {
    costs[hex] = costs[hex] ? (uint8_t)relic_min(costs[hex] + points, UINT8_MAX) : 0;
}

static void discourage_all(uint8_t *costs, const relic_set *hexes, int points) {
    for (int word = 0; word < 4; word++) {
        for (uint64_t left = hexes->words[word]; left; left &= left - 1) {
            discourage(costs, word * 64 + __builtin_ctzll(left), points);
        }
    }
}

static bool meets_foe(const relic_state *s, int seat, const spar_route *route) {
    for (unsigned left = s->parties[!seat].alive; left;) {
        int hex = s->sides[seat].foe_hex[relic_pop(&left)];
        for (int i = 0; i < route->length && hex != NOWHERE; i++) {
            if (route->tiles[i] == hex) {
                return true;
            }
        }
    }
    return false;
}

/* Nothing that moves is impassable: a foe costs the turns spent waiting to shove it. Foes count
 * where they were last seen, or a detour would be given up as soon as its cause was out of sight.
 */
bool relic_find_route(const relic_rules *r, const relic_state *s, int seat, int unit, int goal,
                      spar_route *route, bool *is_detour) {
    const relic_side *own = &s->sides[seat];
    int from = own->units[unit].hex;
    uint8_t costs[MAX_HEXES];
    price_steps(r, s, seat, unit, costs);
    relic_set enemies = relic_enemies_seen(s, seat);
    discourage_all(costs, &own->blight, r->wary_of_blight);
    discourage_all(costs, &enemies, r->wary_of_enemies);
    for (unsigned left = s->parties[seat].alive; left;) {
        discourage(costs, own->units[relic_pop(&left)].hex, ALLY_DETOUR);
    }
    *is_detour = false;
    if (!spar_route_find(r->board, costs, from, goal, SPAR_FAR, route)) {
        return false;
    }
    if (meets_foe(s, seat, route)) {
        int unhindered = route->cost;
        int wait = r->shove_turns * relic_points(r, s, seat, unit);
        for (unsigned left = s->parties[!seat].alive; left;) {
            int hex = own->foe_hex[relic_pop(&left)];
            if (hex != NOWHERE) {
                discourage(costs, hex, wait);
            }
        }
        spar_route_find(r->board, costs, from, goal, SPAR_FAR, route);
        *is_detour = route->cost > unhindered && !meets_foe(s, seat, route);
    }
    return true;
}

relic_set relic_reach(const relic_rules *r, const relic_state *s, int seat, int unit) {
    uint8_t costs[MAX_HEXES];
    price_steps(r, s, seat, unit, costs);
    relic_set enemies = relic_enemies_seen(s, seat);
    for (int hex; (hex = relic_pop_hex(&enemies)) != NOWHERE;) {
        costs[hex] = SPAR_IMPASSABLE;
    }
    for (unsigned left = s->sides[seat].spotted; left;) {
        costs[s->sides[seat].foe_hex[relic_pop(&left)]] = SPAR_IMPASSABLE;
    }
    uint16_t field[MAX_HEXES];
    int16_t from = s->sides[seat].units[unit].hex;
    spar_field_from(r->board, costs, &from, 1, relic_points(r, s, seat, unit), field);
    relic_set reach = {{0}};
    for (int hex = 0; hex < r->hexes; hex++) {
        if (field[hex] != SPAR_FAR || (costs[hex] && relic_steps(r, from, hex) == 1)) {
            relic_put(&reach, hex);
        }
    }
    return reach;
}
