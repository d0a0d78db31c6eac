/* The planner, and the giants' walking and working. */
#include "planet.h"

static bool would_work(const planet_rules *r, const planet_state *s, const planet_intent *intent) {
    tile_set tiles = planet_workable(r, s, intent->order, intent->is_direct);
    return spar_bitset_has(tiles.words, intent->tile);
}

static void release(const planet_rules *r, planet_state *s, planet_intent *intent) {
    if (intent->giant) {
        planet_giant *giant = &planet_giants(r, s)[intent->giant - 1];
        giant->is_busy = false;
        giant->work = 0;
        intent->giant = 0;
    }
}

static void strike_off(const planet_rules *r, planet_state *s, int index) {
    planet_intent *intents = planet_intents(r, s);
    release(r, s, &intents[index]);
    s->intents--;
    memmove(&intents[index], &intents[index + 1], (size_t)(s->intents - index) * sizeof *intents);
    intents[s->intents] = (planet_intent){0};
}

static void drop(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    const planet_intent *intent = &planet_intents(r, s)[index];
    planet_emit(s, events, EVENT_DROPPED, intent->seat, intent->tile, intent->order, 0);
    s->dropped++;
    strike_off(r, s, index);
}

static void assign(const planet_rules *r, planet_state *s, planet_intent *intent, int giant) {
    intent->giant = (uint8_t)(giant + 1);
    planet_giants(r, s)[giant].is_busy = true;
    planet_giants(r, s)[giant].work = (int16_t)r->orders[intent->order].ticks;
}

static bool waits_its_turn(const planet_rules *r, const planet_intent *intents, int index) {
    for (int i = 0; i < index; i++) {
        if (intents[i].tile == intents[index].tile &&
            planet_crew(r, intents[i].seat) == planet_crew(r, intents[index].seat)) {
            return true;
        }
    }
    return false;
}

static int nearest_idle(const planet_rules *r, const planet_state *s, const planet_intent *intent) {
    const planet_giant *giants = planet_giants(r, s);
    int first = planet_first_giant(r, intent->seat);
    int best = NONE;
    for (int giant = first; giant < first + r->crew_size; giant++) {
        if (!giants[giant].is_busy && !giants[giant].stunned &&
            planet_can(r, s, giant, r->orders[intent->order].ability) &&
            (best == NONE || planet_steps(r, intent->tile, giants[giant].tile) <
                                 planet_steps(r, intent->tile, giants[best].tile))) {
            best = giant;
        }
    }
    return best;
}

static void plan(const planet_rules *r, planet_state *s, spar_events *events) {
    planet_intent *intents = planet_intents(r, s);
    for (int i = 0; i < s->intents; i++) {
        if (intents[i].giant) {
            continue;
        }
        int giant = nearest_idle(r, s, &intents[i]);
        if (giant == NONE || waits_its_turn(r, intents, i)) {
            continue;
        }
        if (would_work(r, s, &intents[i])) {
            assign(r, s, &intents[i], giant);
        } else {
            drop(r, s, i--, events);
        }
    }
}

/* A queued intent goes back to wait for a giant, and an earlier direct order is dropped. */
static void interrupt(const planet_rules *r, planet_state *s, int giant, spar_events *events) {
    planet_intent *intents = planet_intents(r, s);
    for (int i = 0; i < s->intents; i++) {
        if (intents[i].giant == giant + 1 && intents[i].is_direct) {
            drop(r, s, i, events);
            return;
        }
        if (intents[i].giant == giant + 1) {
            release(r, s, &intents[i]);
        }
    }
}

void planet_give(const planet_rules *r, planet_state *s, planet_intent intent,
                 spar_events *events) {
    if (intent.is_direct) {
        interrupt(r, s, intent.giant - 1, events);
        assign(r, s, &intent, intent.giant - 1);
    }
    planet_intents(r, s)[s->intents++] = intent;
    if (events && !intent.is_direct && planet_queued(r, s, intent.seat) == r->queue_size) {
        planet_emit(s, events, EVENT_QUEUE_FULL, intent.seat, 0, 0, 0);
    }
    plan(r, s, events);
}

static int step_towards(const planet_rules *r, int from, int to) {
    const int16_t *next = r->board->neighbours[from];
    while (planet_steps(r, to, *next) >= planet_steps(r, to, from)) {
        next++;
    }
    return *next;
}

/* Returns whether the intent's time is now spent. */
static bool advance(const planet_rules *r, planet_state *s, const planet_intent *intent) {
    planet_giant *giant = intent->giant ? &planet_giants(r, s)[intent->giant - 1] : NULL;
    if (!giant || giant->stunned) {
        return false;
    }
    if (giant->tile != intent->tile) {
        giant->tile = (uint8_t)step_towards(r, giant->tile, intent->tile);
        return false;
    }
    return --giant->work == 0;
}

void planet_tick(const planet_rules *r, planet_state *s, spar_events *events) {
    planet_intent *intents = planet_intents(r, s);
    bool has_idle = false;
    s->head.ticks++;
    for (int i = 0; i < s->intents; i++) {
        if (!advance(r, s, &intents[i])) {
            continue;
        }
        if (would_work(r, s, &intents[i])) {
            planet_perform(r, s, &intents[i], events);
            strike_off(r, s, i--);
        } else {
            drop(r, s, i--, events);
        }
        has_idle = true;
    }
    for (int i = 0; s->rebellions && i < r->giant_count; i++) {
        planet_giant *giant = &planet_giants(r, s)[i];
        if (giant->stunned) {
            giant->stunned--;
            has_idle |= giant->stunned == 0;
        }
    }
    if (has_idle) {
        plan(r, s, events);
    }
}

/* The giants that are up, and will have nothing to do a turn from now: a bit for each. */
static uint32_t soon_idle(const planet_rules *r, const planet_state *s) {
    const planet_giant *giants = planet_giants(r, s);
    const planet_intent *intents = planet_intents(r, s);
    uint32_t idle = 0;
    for (int giant = 0; giant < r->giant_count; giant++) {
        idle |= (uint32_t)!giants[giant].stunned << giant;
    }
    for (const planet_intent *intent = intents; intent < intents + s->intents; intent++) {
        int giant = intent->giant - 1;
        if (giant != NONE) {
            int left = giants[giant].work + planet_steps(r, giants[giant].tile, intent->tile);
            idle &= ~((uint32_t)(left > r->turn_ticks) << giant);
            continue;
        }
        int first = planet_first_giant(r, intent->seat);
        for (giant = first; giant < first + r->crew_size; giant++) {
            if (idle >> giant & 1 && planet_can(r, s, giant, r->orders[intent->order].ability)) {
                idle &= ~(1U << giant);
                break;
            }
        }
    }
    return idle;
}

void planet_survey(const planet_rules *r, planet_state *s) {
    s->sets[SET_SPOKEN] = (tile_set){0};
    for (int i = 0; i < s->intents; i++) {
        tiles_put(&s->sets[SET_SPOKEN], planet_intents(r, s)[i].tile, true);
    }
    s->ready = 0;
    if (planet_queued(r, s, s->head.mover) < r->queue_size) {
        uint32_t idle = soon_idle(r, s);
        int first = planet_first_giant(r, s->head.mover);
        for (int giant = first; giant < first + r->crew_size; giant++) {
            s->ready |= idle >> giant & 1 ? planet_loadout_of(r, s, giant)->abilities : 0;
        }
    }
}
