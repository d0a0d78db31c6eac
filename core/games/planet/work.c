/* What each ability does, once a giant has spent the time on it. */
#include "planet.h"

int planet_slot_for(const planet_rules *r, const planet_state *s, int index, int tile) {
    const planet_order *order = &r->orders[index];
    const planet_source *slots = planet_sources(r, s, tile);
    if (order->verb == MAKE && !spar_bitset_has(s->sets[SET_OPEN].words, tile)) {
        return planet_weakest(r, s, tile);
    }
    for (int slot = 0; slot < r->slots; slot++) {
        const planet_source *source = &slots[slot];
        if ((order->verb == MAKE && !source->species) ||
            (order->verb == TRANSMUTE && source->becomes) ||
            (order->verb == ASPECT && planet_has_aspect_slot(source) &&
             planet_gives(planet_kind(r, source), order->resource))) {
            return slot;
        }
    }
    return NONE;
}

planet_source planet_newborn(const planet_rules *r, const planet_state *s, int order, int tile,
                             int level) {
    const planet_biome *biome = &r->biomes[planet_tiles(r, s)[tile].biome];
    return (planet_source){.species = (uint8_t)biome->species[r->orders[order].subject],
                           .favour = (uint8_t)r->orders[order].resource,
                           .level = (uint8_t)level};
}

static int skill(const planet_rules *r, const planet_state *s, const planet_intent *intent) {
    return planet_level(r, s, intent->giant - 1, r->orders[intent->order].ability);
}

static void make(const planet_rules *r, planet_state *s, const planet_intent *intent,
                 spar_events *events) {
    planet_source source = planet_newborn(r, s, intent->order, intent->tile, skill(r, s, intent));
    source.maker = intent->seat;
    planet_put(r, s, intent->tile, planet_slot_for(r, s, intent->order, intent->tile), source);
    planet_emit(s, events, EVENT_MADE, intent->seat, intent->tile, source.species,
                source.level + 1);
}

static int roll_grade(const planet_rules *r, planet_state *s, const planet_intent *intent) {
    const planet_village *village = planet_village_at(r, s, intent->tile);
    bool is_boosted = village && s->turn < village->boost && village->booster != intent->giant - 1;
    int grade = skill(r, s, intent) + (spar_rng_below(&s->grades, r->upgrade_one_in) == 0);
    return spar_min(grade, is_boosted ? SUBLIME : GREATER);
}

static void add_aspect(const planet_rules *r, planet_state *s, const planet_intent *intent,
                       spar_events *events) {
    int slot = planet_slot_for(r, s, intent->order, intent->tile);
    planet_source source = planet_sources(r, s, intent->tile)[slot];
    int aspect = r->orders[intent->order].subject;
    int grade = roll_grade(r, s, intent);
    int next = 0;
    while (source.aspects[next]) {
        next++;
    }
    source.aspects[next] = (uint8_t)(1 + aspect + ASPECTS * grade);
    planet_put(r, s, intent->tile, slot, source);
    s->sublime_aspects += grade == SUBLIME;
    planet_emit(s, events, EVENT_ASPECT, intent->seat, intent->tile, aspect, grade);
}

static void transmute(const planet_rules *r, planet_state *s, const planet_intent *intent,
                      spar_events *events) {
    int tile = intent->tile;
    int slot = planet_slot_for(r, s, intent->order, tile);
    const planet_source *source = &planet_sources(r, s, tile)[slot];
    const planet_transmutation *future = planet_future(r, source);
    planet_emit(s, events, EVENT_TRANSMUTED, intent->seat, tile, future->species, source->species);
    planet_put(r, s, tile, slot, planet_transmuted(source, future));
    if (future->consumes != NONE) {
        int spent = planet_find_kind(r, s, tile, future->consumes, slot);
        planet_put(r, s, tile, spent, (planet_source){0});
    }
    s->transmutations++;
}

static void boost(const planet_rules *r, planet_state *s, const planet_intent *intent,
                  spar_events *events) {
    int index = planet_tiles(r, s)[intent->tile].village - 1;
    planet_village *village = &planet_villages(r, s)[index];
    village->boost = (int16_t)(s->turn + r->boost_turns);
    village->booster = (uint8_t)(intent->giant - 1);
    planet_emit(s, events, EVENT_BOOSTED, intent->seat, index, village->booster, r->boost_turns);
}

void planet_perform(const planet_rules *r, planet_state *s, const planet_intent *intent,
                    spar_events *events) {
    static void (*const verbs[])(const planet_rules *, planet_state *, const planet_intent *,
                                 spar_events *) = {make, add_aspect, transmute, boost,
                                                   planet_terraform};
    verbs[r->orders[intent->order].verb](r, s, intent, events);
}
