/* The actions. Each is the whole turn of the mover's active unit. */
#include "relic_race.h"

static void declare_order(relic_rules *r, spar_setup *setup, int order, const char *verb) {
    bool is_for_relics = order >= ORDER_TRACK;
    int targets = is_for_relics ? r->relics : r->hexes;
    for (int i = 0; i < targets; i++) {
        const char *target =
            is_for_relics ? spar_setup_format(setup, "relic%d", i) : r->hex_names[i];
        spar_setup_action(setup, spar_setup_format(setup, "%s@%s", verb, target), verb);
    }
    r->first_action[order + 1] = r->first_action[order] + targets;
}

static bool takes_part(const relic_rules *r, const relic_kind *kind) {
    return !r->duel || kind->role != ROLE_RIVAL;
}

void relic_declare_orders(relic_rules *r, spar_setup *setup) {
    spar_setup_tag(setup, "rest", "Stay, and regain health.");
    spar_setup_tag(setup, "go", "Walk towards a hex, as far as the unit's points go.");
    spar_setup_tag(setup, "attack", "Kill an enemy in range.");
    spar_setup_tag(setup, "track", "Learn a relic's bearing, in private.");
    spar_setup_tag(setup, "beacon", "Show a relic's hex to both seats.");
    r->first_action[ORDER_GO] = 1 + spar_setup_action(setup, "rest", "rest");
    declare_order(r, setup, ORDER_GO, "go");
    declare_order(r, setup, ORDER_ATTACK, "attack");
    declare_order(r, setup, ORDER_TRACK, "track");
    declare_order(r, setup, ORDER_BEACON, "beacon");
    r->goal_tags[SPAWN_POINT] = spar_setup_tag(setup, "seal", "Head for an open spawn point.");
    r->goal_tags[TOWER] = spar_setup_tag(setup, "tower", "Head for the tower.");
    r->goal_tags[SPRING] = spar_setup_tag(setup, "spring", "Head for a spring.");
    r->goal_tags[FORD] =
        spar_setup_tag(setup, "block", "Head for a ford of the other seat's river.");
    for (relic_kind *kind = r->kinds; kind < r->kinds + r->kind_count; kind++) {
        kind->tag = takes_part(r, kind)
                        ? spar_setup_tag(setup, kind->name, "Give such a unit any order but rest.")
                        : -1;
    }
    /* The rival has nobody else to send. */
    const char *staples = "go";
    for (const relic_kind *kind = r->kinds; !r->duel && kind < r->kinds + r->kind_count; kind++) {
        if (kind->role == ROLE_RIVAL) {
            staples = spar_setup_format(setup, "%s+%s", staples, kind->name);
        }
    }
    spar_setup_role(setup, "staples", staples);
}

static int order_of(const relic_rules *r, spar_action action) {
    int order = ORDER_REST;
    while (action >= r->first_action[order + 1]) {
        order++;
    }
    return order;
}

int relic_action_tags(const void *data, const spar_state *view, spar_action action, int *tags) {
    const relic_rules *r = data;
    const relic_state *s = (const relic_state *)view;
    int order = order_of(r, action);
    if (order == ORDER_REST) {
        return 0;
    }
    tags[0] = relic_kind_of(r, s, view->mover, (int)s->sides[view->mover].active)->tag;
    if (order != ORDER_GO) {
        return 1;
    }
    int hex = action - r->first_action[ORDER_GO];
    int terrain = s->map.terrain[hex];
    tags[1] = r->goal_tags[terrain];
    bool is_special =
        terrain == TOWER || terrain == SPRING || relic_open_spawn_point(r, s, hex) >= 0 ||
        (terrain == FORD && relic_steps(r, r->city[!view->mover], hex) == r->river_distance);
    return 1 + is_special;
}

/* A unit's tag is on offer to a seat that has had such a unit. */
bool relic_is_offered(const void *data, const spar_state *state, int seat, int tag) {
    const relic_rules *r = data;
    const relic_state *s = (const relic_state *)state;
    bool is_of_a_unit = false;
    for (const relic_kind *kind = r->kinds; kind < r->kinds + r->kind_count; kind++) {
        is_of_a_unit |= kind->tag == tag;
    }
    for (int unit = 0; unit < s->parties[seat].count; unit++) {
        if (relic_kind_of(r, s, seat, unit)->tag == tag) {
            return true;
        }
    }
    return !is_of_a_unit;
}

/* Nearly every hex is a goal, so this writes four at a time and keeps those that are in the set.
 * The attacks that are declared next leave room for the excess. */
static spar_action *list_goals(spar_action *actions, spar_action first, const relic_set *hexes) {
    static const spar_action members[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    for (int word = 0; word < 4; word++) {
        spar_action base = first + 64 * word;
        for (uint64_t left = hexes->words[word]; left; left >>= 4, base += 4) {
            for (int i = 0; i < 4; i++) {
                actions[i] = base + members[left & 15][i];
            }
            actions += counts[left & 15];
        }
    }
    return actions;
}

int relic_legal(const void *data, const spar_state *view, spar_action *actions) {
    const relic_rules *r = data;
    const relic_state *s = (const relic_state *)view;
    int seat = (int)view->mover;
    int unit = (int)s->sides[seat].active;
    spar_action *end = actions;
    *end++ = relic_action(r, ORDER_REST, 0);
    relic_set goals = s->map.land;
    spar_bitset_remove(goals.words, r->city[!seat]);
    spar_bitset_remove(goals.words, s->sides[seat].units[unit].hex);
    end = list_goals(end, r->first_action[ORDER_GO], &goals);
    relic_set targets = relic_targets(r, s, seat, unit);
    for (int hex; (hex = relic_pop_hex(&targets)) != NOWHERE;) {
        *end++ = relic_action(r, ORDER_ATTACK, hex);
    }
    int last = s->parties[seat].beacons < r->beacons ? ORDER_BEACON : ORDER_TRACK;
    for (int order = ORDER_TRACK; order <= last; order++) {
        for (int relic = 0; relic < r->relics; relic++) {
            if (relic_is_sought(s, seat, relic)) {
                *end++ = relic_action(r, order, relic);
            }
        }
    }
    return (int)(end - actions);
}

static bool has_errand(const relic_rules *r, const relic_state *s, int seat, int unit) {
    bool is_any_loose = false;
    for (int relic = 0; relic < r->relics; relic++) {
        int cost = s->map.costs[seat][s->prizes[relic].hex];
        is_any_loose |= relic_is_loose(&s->prizes[relic]) && cost &&
                        cost + r->claim_cost <= relic_points(r, s, seat, unit);
    }
    return relic_carries(s, seat, unit) || (is_any_loose && relic_may_claim(r, s, seat, unit));
}

/* Whether it has an enemy or a foe beside it. */
static bool is_hindered(const relic_rules *r, const relic_state *s, int seat, int hex) {
    bool is_beside = relic_meet(&s->swarm, &r->circles[1][hex]);
    for (uint32_t left = s->parties[!seat].alive; left;) {
        is_beside |= relic_steps(r, hex, s->sides[!seat].units[spar_bits_pop32(&left)].hex) == 1;
    }
    return is_beside;
}

/* Counts the third and later turns in a row on which a unit with somewhere to go, and nobody in its
 * way, stands still outside its city or paces between two hexes. It judges positions, so it is fair
 * to any agent. */
static void note_progress(const relic_play *play, int seat, int unit, int from, bool is_busy) {
    enum { PATIENCE = 3 };
    relic_side *side = &play->s->sides[seat];
    relic_unit *self = &side->units[unit];
    bool is_stalled = !is_busy && self->hex != play->r->city[seat] &&
                      (self->hex == from || self->hex == self->before) &&
                      has_errand(play->r, play->s, seat, unit) &&
                      !is_hindered(play->r, play->s, seat, self->hex);
    self->stall = is_stalled ? self->stall + 1 : 0;
    self->before = (uint8_t)from;
    side->tallies[TALLY_STUCK] += self->stall >= PATIENCE;
}

void relic_obey(const relic_play *play, spar_action action) {
    const relic_rules *r = play->r;
    relic_state *s = play->s;
    int seat = (int)s->head.mover;
    int unit = (int)s->sides[seat].active;
    relic_unit was = s->sides[seat].units[unit];
    int claims = s->parties[seat].claims;
    int order = order_of(r, action);
    int target = action - r->first_action[order];
    if (order == ORDER_REST) {
        relic_heal(play, seat, unit, r->rest_heal);
    } else if (order == ORDER_GO) {
        relic_go(play, seat, unit, target);
    } else if (order == ORDER_ATTACK) {
        relic_attack(play, seat, unit, target);
    } else if (order == ORDER_TRACK) {
        relic_track(play, seat, unit, target);
    } else {
        relic_light_beacon(play, seat, unit, target);
    }
    if (s->parties[seat].alive >> unit & 1) {
        bool is_busy = order > ORDER_GO || s->sides[seat].units[unit].hp > was.hp ||
                       s->parties[seat].claims > claims;
        relic_stand(play, seat, unit);
        note_progress(play, seat, unit, was.hex, is_busy);
        relic_strike(play, seat, unit);
    }
}
