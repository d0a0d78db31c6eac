/* Walking a route, and what a unit does by arriving: claiming, delivering and sealing. */
#include "relic_race.h"

static void deliver(const relic_play *play, int seat, int unit, int relic) {
    relic_state *s = play->s;
    relic_party *party = &s->parties[seat];
    int hex = s->prizes[relic].hex;
    s->prizes[relic].status = RELIC_HOME;
    s->prizes[relic].hex = (uint8_t)play->r->city[seat];
    party->carriers &= (uint8_t) ~(1U << unit);
    party->home++;
    party->home_turn = (uint8_t)s->head.ticks;
    s->news++;
    relic_look(play->r, s, seat);
    relic_show(play, (spar_event){EVENT_DELIVER, 0, seat, unit, relic, party->home}, hex, hex);
}

static int relic_carried_by(const relic_state *s, int seat, int unit) {
    int relic = 0;
    while (s->prizes[relic].status != RELIC_CARRIED || s->prizes[relic].seat != seat ||
           s->prizes[relic].unit != unit) {
        relic++;
    }
    return relic;
}

static void claim(const relic_play *play, int seat, int unit, int relic) {
    const relic_rules *r = play->r;
    relic_state *s = play->s;
    relic_prize *prize = &s->prizes[relic];
    int late = relic_turns_to_fetch(r, s, !seat, relic, false);
    if (prize->status == RELIC_HIDDEN) {
        relic_reveal(r, s, relic);
    }
    *prize = (relic_prize){RELIC_CARRIED, prize->hex, seat, unit, true, late};
    s->parties[seat].carriers |= (uint8_t)(1U << unit);
    s->parties[seat].claims++;
    s->news++;
    relic_look(r, s, seat);
    relic_show(play, (spar_event){EVENT_CLAIM, 0, seat, unit, relic, prize->hex}, prize->hex,
               prize->hex);
    if (r->no_return[seat] || prize->hex == r->city[seat]) {
        deliver(play, seat, unit, relic);
    }
}

static bool try_claim(const relic_play *play, int seat, int unit, int hex) {
    for (int relic = 0; relic < play->r->relics; relic++) {
        if (relic_located(play->s, seat, relic) == hex &&
            relic_may_claim(play->r, play->s, seat, unit)) {
            claim(play, seat, unit, relic);
            return true;
        }
    }
    return false;
}

static void place(relic_state *s, int seat, int unit, int hex) {
    s->sides[seat].units[unit].hex = (uint8_t)hex;
    if (relic_carries(s, seat, unit)) {
        s->prizes[relic_carried_by(s, seat, unit)].hex = (uint8_t)hex;
    }
}

static void arrive(const relic_play *play, int seat, int unit, int from) {
    relic_state *s = play->s;
    int hex = s->sides[seat].units[unit].hex;
    relic_look(play->r, s, seat);
    relic_search_near(play, seat, unit);
    relic_show(play, (spar_event){EVENT_STEP, 0, seat, unit, from, hex}, from, hex);
    if (hex == play->r->city[seat] && relic_carries(s, seat, unit)) {
        deliver(play, seat, unit, relic_carried_by(s, seat, unit));
    }
}

void relic_step(const relic_play *play, int seat, int unit, int hex) {
    relic_state *s = play->s;
    int from = s->sides[seat].units[unit].hex;
    int other_seat = relic_unit_at(s, seat, hex) >= 0 ? seat : !seat;
    int other = relic_unit_at(s, other_seat, hex);
    place(s, seat, unit, hex);
    if (other >= 0) {
        place(s, other_seat, other, from);
        relic_look(play->r, s, seat);
        arrive(play, other_seat, other, hex);
        relic_stand(play, other_seat, other);
    }
    arrive(play, seat, unit, from);
}

void relic_stand(const relic_play *play, int seat, int unit) {
    int hex = play->s->sides[seat].units[unit].hex;
    int point = relic_open_spawn_point(play->r, play->s, hex);
    if (point >= 0) {
        play->s->sealed |= (uint16_t)(1U << point);
        play->s->sides[seat].tallies[TALLY_SEALED]++;
        relic_show(play, (spar_event){EVENT_SEAL, 0, seat, unit, point, hex}, hex, hex);
    }
}

/* A unit passes through allies, but cannot stop on one short of its goal. Returns the place in the
 * route of the first hex from `first` on where it could stop, and pays for the way there. */
static int pass_allies(const relic_play *play, int seat, int unit, const spar_route *route,
                       int first, int *points) {
    int place = first;
    for (; place < route->length - 1 && relic_unit_at(play->s, seat, route->tiles[place]) >= 0;
         place++) {
        *points -= play->s->map.costs[seat][route->tiles[place]];
    }
    *points -= relic_step_cost(play->r, play->s, seat, unit, route->tiles[place]);
    return place;
}

/* Changing places at once would let two allies in a pass undo each other's steps for ever. */
static void queue_behind_ally(const relic_play *play, int seat, int unit, int hex) {
    relic_unit *self = &play->s->sides[seat].units[unit];
    self->waited = !self->waited;
    if (!self->waited) {
        relic_step(play, seat, unit, hex);
    }
}

/* Returns the foe that stopped it, or -1. A claim ends the walk. */
static int walk(const relic_play *play, int seat, int unit, const spar_route *route) {
    relic_state *s = play->s;
    relic_unit *self = &s->sides[seat].units[unit];
    int points = relic_points(play->r, s, seat, unit);
    for (int next = 0; next < route->length && points > 0;) {
        int place = pass_allies(play, seat, unit, route, next, &points);
        int hex = route->tiles[place];
        int foe = relic_unit_at(s, !seat, hex);
        bool is_stopped = spar_bitset_has(s->swarm.words, hex) || (points < 0 && place > 0);
        if (next == 0 && place > 0 && (is_stopped || foe >= 0)) {
            queue_behind_ally(play, seat, unit, route->tiles[0]);
            break;
        }
        if (is_stopped) {
            break;
        }
        if (foe >= 0 && (place > 0 || self->waited < play->r->shove_turns)) {
            self->waited += place == 0;
            return foe;
        }
        self->waited = 0;
        if (foe >= 0) {
            relic_emit(play, EVENT_SHOVE, seat, unit, foe, hex);
            relic_step(play, seat, unit, hex);
            relic_wound(play, !seat, foe, play->r->shove_damage);
        } else {
            relic_step(play, seat, unit, hex);
        }
        if (points >= 0 && try_claim(play, seat, unit, hex)) {
            break;
        }
        next = place + 1;
    }
    return -1;
}

void relic_go(const relic_play *play, int seat, int unit, int goal) {
    relic_side *side = &play->s->sides[seat];
    relic_unit *self = &side->units[unit];
    side->tallies[TALLY_SWITCHES] += self->goal != NOWHERE && self->goal != goal;
    self->goal = (uint8_t)goal;
    spar_route route;
    bool is_detour;
    if (!relic_find_route(play->r, play->s, seat, unit, goal, &route, &is_detour)) {
        return;
    }
    int from = self->hex;
    int foe = walk(play, seat, unit, &route);
    if (self->hex == goal) {
        self->goal = NOWHERE;
    }
    if (foe >= 0 || is_detour) {
        side->tallies[TALLY_BLOCKED]++;
        relic_show(play, (spar_event){EVENT_BLOCKED, 0, seat, unit, foe, self->waited}, from,
                   self->hex);
    }
}
