/* Routes, and what they cost. Every agent's units use these, from what their seat knows. */
#include "relic_race.h"

/* A unit cannot stop on an ally, so a route goes a little out of its way to avoid one. */
enum { ALLY_DETOUR = 1 };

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
    costs[hex] = costs[hex] ? (uint8_t)spar_min(costs[hex] + points, UINT8_MAX) : 0;
}

static void discourage_all(uint8_t *costs, const relic_set *hexes, int points) {
    for (int word = 0; word < 4; word++) {
        for (uint64_t left = hexes->words[word]; left;) {
            discourage(costs, word * 64 + spar_bits_pop(&left), points);
        }
    }
}

static bool crosses(const spar_route *route, const relic_set *hexes) {
    for (int i = 0; i < route->length; i++) {
        if (spar_bitset_has(hexes->words, route->tiles[i])) {
            return true;
        }
    }
    return false;
}

/* The costs of a walk that is to end this turn, which nothing in view may stand in the way of. */
static void price_one_turn(const relic_rules *r, const relic_state *s, int seat, int unit,
                           uint8_t *costs) {
    price_steps(r, s, seat, unit, costs);
    relic_set enemies = relic_enemies_seen(s, seat);
    for (int hex; (hex = relic_pop_hex(&enemies)) != NOWHERE;) {
        costs[hex] = SPAR_IMPASSABLE;
    }
    for (uint32_t left = s->sides[seat].spotted; left;) {
        costs[s->sides[seat].foe_hex[spar_bits_pop32(&left)]] = SPAR_IMPASSABLE;
    }
}

static bool find_short_route(const relic_rules *r, const relic_state *s, int seat, int unit,
                             int goal, spar_route *route) {
    int from = s->sides[seat].units[unit].hex;
    int points = relic_points(r, s, seat, unit);
    int steps = relic_steps(r, from, goal);
    if (steps > points) {
        return false;
    }
    uint8_t costs[MAX_HEXES];
    price_one_turn(r, s, seat, unit, costs);
    int limit = steps == 1 ? spar_max(points, costs[goal]) : points;
    return spar_route_find(r->board, costs, from, goal, limit, route);
}

/* A foe costs the turns spent waiting to shove it. It counts where it was last seen, or a detour
 * would be given up as soon as its cause was out of sight. Returns whether the route goes round. */
static bool weigh_foes(const relic_rules *r, const relic_state *s, int seat, int unit,
                       uint8_t *costs, spar_route *route) {
    relic_set foes = {{0}};
    for (uint32_t left = s->parties[!seat].alive; left;) {
        int hex = s->sides[seat].foe_hex[spar_bits_pop32(&left)];
        if (hex != NOWHERE) {
            spar_bitset_add(foes.words, hex);
        }
    }
    discourage_all(costs, &foes, r->shove_turns * relic_points(r, s, seat, unit));
    if (!crosses(route, &foes)) {
        return false;
    }
    int unhindered = route->cost;
    spar_route_find(r->board, costs, s->sides[seat].units[unit].hex,
                    route->tiles[route->length - 1], SPAR_FAR, route);
    return route->cost > unhindered && !crosses(route, &foes);
}

/* It goes round enemies only if that loses less than a turn gains. Enemies follow it and slip in
 * and out of sight, so with longer detours it could pace between two routes for ever. */
static void dodge_enemies(const relic_rules *r, const relic_state *s, int seat, int unit,
                          uint8_t *costs, spar_route *route) {
    relic_set enemies = relic_enemies_seen(s, seat);
    int goal = route->tiles[route->length - 1];
    spar_bitset_remove(enemies.words, goal);
    if (!crosses(route, &enemies)) {
        return;
    }
    for (int hex; (hex = relic_pop_hex(&enemies)) != NOWHERE;) {
        costs[hex] = SPAR_IMPASSABLE;
    }
    spar_route round;
    if (spar_route_find(r->board, costs, s->sides[seat].units[unit].hex, goal,
                        route->cost + relic_points(r, s, seat, unit) / 2, &round)) {
        route->cost = round.cost;
        route->length = round.length;
        memcpy(route->tiles, round.tiles, (size_t)round.length * sizeof *round.tiles);
    }
}

/* A goal within this turn's reach is reached. A longer route is wary, but nothing that moves can
 * close it. */
bool relic_find_route(const relic_rules *r, const relic_state *s, int seat, int unit, int goal,
                      spar_route *route, bool *is_detour) {
    const relic_side *own = &s->sides[seat];
    *is_detour = false;
    if (find_short_route(r, s, seat, unit, goal, route)) {
        return true;
    }
    uint8_t costs[MAX_HEXES];
    price_steps(r, s, seat, unit, costs);
    discourage_all(costs, &own->blight, r->wary_of_blight);
    for (uint32_t left = s->parties[seat].alive; left;) {
        discourage(costs, own->units[spar_bits_pop32(&left)].hex, ALLY_DETOUR);
    }
    if (!spar_route_find(r->board, costs, own->units[unit].hex, goal, SPAR_FAR, route)) {
        return false;
    }
    *is_detour = weigh_foes(r, s, seat, unit, costs, route);
    dodge_enemies(r, s, seat, unit, costs, route);
    return true;
}

int relic_plain_stage(const relic_rules *r, const relic_state *s, int seat, int unit, int goal) {
    uint8_t costs[MAX_HEXES];
    spar_route route;
    price_steps(r, s, seat, unit, costs);
    if (!spar_route_find(r->board, costs, s->sides[seat].units[unit].hex, goal, SPAR_FAR, &route)) {
        return goal;
    }
    price_one_turn(r, s, seat, unit, costs);
    int stage = route.tiles[0];
    int points = relic_points(r, s, seat, unit);
    for (int i = 0; i < route.length && costs[route.tiles[i]]; i++) {
        points -= costs[route.tiles[i]];
        stage = points >= 0 ? route.tiles[i] : stage;
    }
    return stage;
}

relic_set relic_reach(const relic_rules *r, const relic_state *s, int seat, int unit) {
    uint8_t costs[MAX_HEXES];
    price_one_turn(r, s, seat, unit, costs);
    uint16_t field[MAX_HEXES];
    int16_t from = s->sides[seat].units[unit].hex;
    spar_field_from(r->board, costs, &from, 1, relic_points(r, s, seat, unit), field);
    relic_set reach = {{0}};
    for (int hex = 0; hex < r->hexes; hex++) {
        if (field[hex] != SPAR_FAR || (costs[hex] && relic_steps(r, from, hex) == 1)) {
            spar_bitset_add(reach.words, hex);
        }
    }
    return reach;
}
