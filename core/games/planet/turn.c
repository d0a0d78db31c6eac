/* The course of an era: seats give orders, giants work, and then the villages have their turn. */
#include "planet.h"

static uint8_t deal(const planet_rules *r, spar_rng *rng) {
    return r->secret_goals ? (uint8_t)(1 + spar_rng_below(rng, r->goal_count)) : 0;
}

void planet_start(const void *data, spar_state *state, spar_events *events) {
    const planet_rules *r = data;
    planet_state *s = (planet_state *)state;
    s->opener = (uint8_t)spar_rng_below(&s->deal, r->seats);
    state->mover = (int8_t)s->opener;
    for (int seat = 0; seat < r->seats; seat++) {
        s->goals[seat] = deal(r, &s->deal);
    }
    /* A crew wakes together, before the wells are placed, so that magic does not move it. */
    for (int giant = 0, tile = 0; giant < r->giant_count; giant++) {
        if (giant % r->crew_size == 0) {
            tile = spar_rng_below(&s->world, r->tile_count);
        }
        planet_giants(r, s)[giant].tile = (uint8_t)tile;
    }
    planet_start_land(r, s);
    planet_settle(r, s, events);
    planet_survey(r, s);
}

static void run_turn(const planet_rules *r, planet_state *s, spar_events *events) {
    for (int tick = 0; tick < r->turn_ticks; tick++) {
        planet_tick(r, s, events);
    }
    planet_settle(r, s, events);
    for (int village = 0; village < s->villages; village++) {
        planet_grow(r, s, village, events);
        planet_live(r, s, village, events);
    }
    s->turn++;
    s->opener = (uint8_t)((s->opener + 1) % r->seats);
}

/* The first seat to move changes every turn, since it wins a race for a tile. */
static void pass_on(const planet_rules *r, planet_state *s, spar_events *events) {
    s->head.chain = s->order = s->called = 0;
    if (++s->movers == r->seats) {
        s->movers = 0;
        run_turn(r, s, events);
    }
    if (s->turn == r->turns) {
        spar_state_end(&s->head, END_ERA_OVER);
        return;
    }
    s->head.mover = (int8_t)((s->opener + s->movers) % r->seats);
    planet_survey(r, s);
}

static void call(const planet_rules *r, planet_state *s, int member) {
    s->called = (uint8_t)(1 + planet_first_giant(r, s->head.mover) + member);
    s->head.chain = 1;
}

/* It takes no turn. */
static void bring(const planet_rules *r, planet_state *s, int reserve, spar_events *events) {
    int giant = planet_first_giant(r, s->head.mover) + r->reserves[reserve].member;
    planet_giants(r, s)[giant].reserve = 1 + reserve;
    planet_emit(s, events, EVENT_BROUGHT, s->head.mover, giant, 0, 0);
    planet_survey(r, s);
}

void planet_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const planet_rules *r = data;
    planet_state *s = (planet_state *)state;
    if (action == ACTION_WAIT) {
        pass_on(r, s, events);
    } else if (action < r->first_call) {
        s->order = (uint8_t)(1 + action - FIRST_ORDER_ACTION);
        state->chain = 1;
    } else if (action < r->first_tile) {
        call(r, s, action - r->first_call);
    } else if (action >= r->first_reserve_call) {
        call(r, s, r->reserves[action - r->first_reserve_call].member);
    } else if (action >= r->first_bring) {
        bring(r, s, action - r->first_bring, events);
    } else {
        planet_intent intent = {s->order - 1, action - r->first_tile, s->called, state->mover,
                                s->called != 0};
        planet_give(r, s, intent, events);
        pass_on(r, s, events);
    }
}

void planet_hide(const void *data, spar_state *state, int seat) {
    planet_state *s = (planet_state *)state;
    uint8_t own = s->goals[seat];
    memset(s->goals, 0, sizeof s->goals);
    s->goals[seat] = own;
}

void planet_sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    const planet_rules *r = data;
    planet_state *s = (planet_state *)state;
    for (int other = 0; other < r->seats; other++) {
        s->goals[other] = other == seat ? s->goals[seat] : deal(r, rng);
    }
}
