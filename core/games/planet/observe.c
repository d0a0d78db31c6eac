/* A seat's view as numbers. Lists by seat begin with its own, and lists by tile follow the actions.
 * A village's figures stand on each tile of its border. */
#include "planet.h"

/* Some amounts exceed these, which only set the scale. */
enum { RICH_SOURCE = 500, RICH_VILLAGE = 2500, RICH_PLANET = 15000, LUSH = 20, LONG_WORK = 20 };

static void observe_era(const planet_rules *r, const planet_state *s, int seat,
                        spar_observation *out) {
    spar_observation_part(out, "era");
    spar_observation_add(out, s->turn, r->turns);
    spar_observation_add(out, s->head.mover == seat, 1);
    spar_observation_add(out, s->villages, r->village.most);
    spar_observation_add(out, s->settlers - s->villages, r->village.most);
    spar_observation_add(out, s->wars, r->turns);
    spar_observation_add(out, s->transmutations, r->turns);
    spar_observation_add(out, s->sublime_aspects, r->turns);
    spar_observation_part(out, "credit");
    for (int i = 0; i < r->seats; i++) {
        spar_observation_add(out, planet_credit(r, s, (seat + i) % r->seats), RICH_PLANET);
    }
    spar_observation_part(out, "choice");
    spar_observation_one_hot(out, s->order - 1, r->order_count);
    spar_observation_one_hot(out, s->called ? (s->called - 1) % r->crew_size : NONE, r->crew_size);
    if (r->secret_goals) {
        spar_observation_part(out, "goal");
        spar_observation_one_hot(out, s->goals[seat] - 1, r->goal_count);
    }
}

static void observe_giant(const planet_rules *r, const planet_state *s, int giant,
                          spar_observation *out) {
    const planet_giant *self = &planet_giants(r, s)[giant];
    spar_observation_one_hot(out, self->tile, r->tile_count);
    spar_observation_add(out, self->work, LONG_WORK);
    spar_observation_add(out, self->stunned, r->greed.stun);
    for (int ability = 0; ability < r->ability_count; ability++) {
        bool can = planet_can(r, s, giant, ability);
        spar_observation_add(out, can ? 1 + planet_level(r, s, giant, ability) : 0, LEVELS);
    }
}

/* Of the intents on the tile it gives the latest, which is what the next would follow. */
static void observe_land(const planet_rules *r, const planet_state *s, int tile,
                         spar_observation *out) {
    const planet_tile *place = &planet_tiles(r, s)[tile];
    spar_observation_one_hot(out, place->biome, r->biome_count);
    spar_observation_add(out, place->moisture > 0, 1);
    spar_observation_add(out, place->natura, LUSH);
    spar_observation_add(out, place->homes, r->slots);
    spar_observation_add(out, place->works, BUILT);
    for (int element = 0; element < r->element_count; element++) {
        spar_observation_add(out, planet_is_charged(r, s, element, tile), 1);
    }
    int order = NONE;
    for (int i = 0; i < s->intents; i++) {
        if (planet_intents(r, s)[i].tile == tile) {
            order = planet_intents(r, s)[i].order;
        }
    }
    spar_observation_one_hot(out, order, r->order_count);
}

static void observe_village(const planet_rules *r, const planet_state *s, int tile,
                            spar_observation *out) {
    static const planet_village nobody = {.resource = RESOURCES};
    const planet_village *found = planet_village_at(r, s, tile);
    const planet_village *village = found ? found : &nobody;
    spar_observation_one_hot(out, village->resource, RESOURCES);
    spar_observation_one_hot(out, village->race - 1, r->race_count);
    spar_observation_add(out, planet_prosperity(village), RICH_VILLAGE);
    spar_observation_add(out, village->yields[AWE], RICH_SOURCE);
    spar_observation_add(out, village->yields[DANGER], r->danger.harm);
    spar_observation_add(out, village->greed, r->greed.rebellion);
    spar_observation_add(
        out, village->goal ? village->goal - village->yields[village->resource] : 0, RICH_VILLAGE);
    spar_observation_add(out, spar_max(village->due - s->turn, 0), r->development.turns);
    spar_observation_add(out, spar_max(village->boost - s->turn, 0), r->boost_turns);
}

static void observe_source(const planet_rules *r, const planet_source *source, int seat,
                           spar_observation *out) {
    bool stands = source->species != 0;
    int maker = (source->maker - seat + r->seats) % r->seats;
    int counts[2] = {0};
    for (int i = 0; i < MAX_ASPECTS && source->aspects[i]; i++) {
        counts[planet_aspect(source->aspects[i]) % 2]++;
    }
    spar_observation_one_hot(out, stands ? planet_kind(r, source) : NONE, KINDS);
    spar_observation_one_hot(out, stands ? maker : NONE, r->seats);
    for (int yield = 0; yield < YIELDS; yield++) {
        bool spreads = stands && planet_kind(r, source) == ANIMAL;
        spar_observation_add(out, source->out[yield], spreads ? RICH_SOURCE / 10 : RICH_SOURCE);
    }
    spar_observation_add(out, stands ? source->level + 1 : 0, LEVELS);
    spar_observation_add(out, source->rank, MAX_RANK);
    spar_observation_add(out, counts[0], MAX_ASPECTS);
    spar_observation_add(out, counts[1], MAX_ASPECTS);
    spar_observation_add(out, planet_has_aspect_slot(source), 1);
    spar_observation_add(out, source->becomes != 0, 1);
}

void planet_observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)view;
    observe_era(r, s, seat, out);
    spar_observation_part(out, "giants");
    for (int i = 0; i < r->giant_count; i++) {
        observe_giant(r, s, (planet_first_giant(r, seat) + i) % r->giant_count, out);
    }
    spar_observation_part(out, "land");
    for (int tile = 0; tile < r->tile_count; tile++) {
        observe_land(r, s, tile, out);
    }
    spar_observation_part(out, "villages");
    for (int tile = 0; tile < r->tile_count; tile++) {
        observe_village(r, s, tile, out);
    }
    spar_observation_part(out, "sources");
    for (int slot = 0; slot < r->tile_count * r->slots; slot++) {
        observe_source(r, planet_sources(r, s, 0) + slot, seat, out);
    }
}
