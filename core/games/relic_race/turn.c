/* The order of a turn, and how a match ends. */
#include "relic_race.h"

int relic_lead(const relic_state *s) {
    const relic_party *first = &s->parties[0];
    const relic_party *second = &s->parties[1];
    int lead = first->home - second->home;
    if (!lead) {
        lead = first->home ? second->home_turn - first->home_turn : first->claims - second->claims;
    }
    return lead;
}

/* Once no relic is left or the seat behind cannot even draw level, the rest would change nothing.
 */
static bool is_decided(const relic_rules *r, const relic_state *s) {
    int left = r->relics - s->parties[0].home - s->parties[1].home;
    int lead = relic_lead(s);
    int leader = lead > 0 ? 0 : 1;
    if (!left || !lead || !s->parties[leader].home) {
        return !left;
    }
    const relic_party *behind = &s->parties[!leader];
    return !behind->alive || s->parties[leader].home > behind->home + left;
}

static bool ends(const relic_rules *r, relic_state *s) {
    if (!s->parties[0].alive && !s->parties[1].alive) {
        spar_state_end(&s->head, END_NO_UNITS);
    } else if (is_decided(r, s)) {
        spar_state_end(&s->head, END_DECIDED);
    }
    return spar_state_is_over(&s->head);
}

/* Hands the move to the first of these units that is alive, if there is one. */
static bool activate(relic_state *s, int seat, unsigned units) {
    units &= s->parties[seat].alive;
    s->sides[seat].active = units ? (uint32_t)spar_bits_first(units) : 0;
    s->head.mover = (int8_t)(units ? seat : s->head.mover);
    return units != 0;
}

static void begin_turn(const relic_rules *r, relic_state *s) {
    s->head.ticks++;
    for (int seat = 0; seat < SEATS; seat++) {
        relic_look(r, s, seat);
    }
    if (!activate(s, s->map.first_seat, ~0U)) {
        activate(s, !s->map.first_seat, ~0U);
    }
}

static void end_turn(const relic_play *play) {
    relic_state *s = play->s;
    relic_swarm_phase(play);
    relic_land_phase(play);
    if (ends(play->r, s)) {
        return;
    }
    if (s->head.ticks == play->r->turns) {
        spar_state_end(&s->head, END_TIME_LIMIT);
    } else {
        begin_turn(play->r, s);
    }
}

/* The first unit starts in the city, and the rest round it. */
static void muster(const relic_play *play, int seat) {
    const relic_rules *r = play->r;
    const int16_t *place = spar_board_nearest(r->board, r->city[0]);
    int role = seat == RIVAL_SEAT && !r->duel ? ROLE_RIVAL : ROLE_PARTY;
    for (int kind = 0; kind < r->kind_count; kind++) {
        if (r->kinds[kind].role == role) {
            relic_enlist(play, seat, kind, seat ? r->mirror[*place] : *place);
            place++;
        }
    }
}

void relic_start(const void *data, spar_state *state, spar_events *events) {
    const relic_rules *r = data;
    relic_state *s = (relic_state *)state;
    relic_play play = {r, s, events};
    relic_make_map(r, s);
    for (int point = 0; point < r->spawns; point++) {
        spar_bitset_add(s->blight.words, s->map.spawns[point]);
    }
    for (relic_side *side = s->sides; side < s->sides + SEATS; side++) {
        side->blight = s->blight;
        memset(side->foe_hex, NOWHERE, sizeof side->foe_hex);
        for (int relic = 0; relic < r->relics; relic++) {
            side->suspects[relic] = (uint16_t)((1U << r->ruins) - 1);
        }
    }
    muster(&play, 0);
    muster(&play, 1);
    begin_turn(r, s);
}

void relic_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    relic_state *s = (relic_state *)state;
    relic_play play = {data, s, events};
    int seat = (int)state->mover;
    relic_obey(&play, action);
    if (ends(data, s) || activate(s, seat, ~1U << s->sides[seat].active)) {
        return;
    }
    if (seat != s->map.first_seat || !activate(s, !seat, ~0U)) {
        end_turn(&play);
    }
}

void relic_result(const void *data, const spar_state *state, spar_result *results) {
    results[0].score = spar_lead_score(relic_lead((const relic_state *)state));
    results[1].score = SPAR_ONE - results[0].score;
}
