/* After every order of many matches, all that planet keeps up step by step must equal a recount
 * from the bare facts. The recount shares no code with the game, and uses no sets. */
#include "planet_table.h"

typedef struct recount {
    const planet_rules *r;
    const planet_state *s;
    const planet_tile *tiles;
    int natura[MAX_TILES];
    int yields[MAX_TILES][YIELDS];
    int shares[MAX_TILES][MAX_SEATS];
} recount;

static bool is_partner(const recount *c, int tile, int partner) {
    for (int slot = 0; slot < c->r->slots; slot++) {
        int index = planet_sources(c->r, c->s, tile)[slot].species;
        if (index && c->r->species[index].kind == partner && !c->r->species[index].is_dormant) {
            return true;
        }
    }
    return (partner == SET_VILLAGE && c->tiles[tile].homes) ||
           (partner == SET_DEVELOPMENT && c->tiles[tile].works == BUILT) ||
           partner == SET_BIOME + c->tiles[tile].biome;
}

static int bonus_percent(const recount *c, int tile, const planet_symbiosis *symbiosis) {
    int count = 0;
    for (int other = 0; other < c->r->tile_count; other++) {
        int steps = planet_steps(c->r, tile, other);
        int home = c->tiles[tile].village;
        const bool within[] = {steps == 1, steps <= c->r->symbiosis_range,
                               home && home == c->tiles[other].village, true};
        count += steps && within[symbiosis->where] && is_partner(c, other, symbiosis->partner);
    }
    return spar_min(count, symbiosis->most) * symbiosis->percent;
}

static int natura_of(const planet_rules *r, const planet_source *source) {
    const planet_species *species = &r->species[source->species];
    if (!source->species || species->kind != PLANT || species->is_dormant) {
        return 0;
    }
    int hundredths = 100 * species->aura;
    for (int i = 0; i < MAX_ASPECTS && source->aspects[i]; i++) {
        hundredths += r->grade_percent[planet_grade(source->aspects[i])] *
                      r->effects[PLANT][planet_aspect(source->aspects[i]) % 2].natura;
    }
    return spar_min((hundredths + 50) / 100, MAX_NATURA);
}

static void output_of(const recount *c, int tile, const planet_source *source, int *out) {
    const planet_rules *r = c->r;
    const planet_species *species = &r->species[source->species];
    int element = r->biomes[c->tiles[tile].biome].element;
    int percent = 100 + (planet_is_charged(r, c->s, element, tile) ? r->magic.percent : 0);
    for (int i = 0; i < species->symbiosis_count; i++) {
        percent += bonus_percent(c, tile, &species->symbioses[i]);
    }
    int level = r->level_percent[source->level];
    for (int resource = 0; resource < RESOURCES; resource++) {
        out[resource] = planet_gives(species->kind, resource) ? species->side * level : 0;
    }
    out[source->favour] = species->main * level * percent / 100;
    out[AWE] = 100 * species->awe;
    out[DANGER] = species->kind == ANIMAL ? 100 * species->aura : 0;
    for (int i = 0; i < MAX_ASPECTS && source->aspects[i]; i++) {
        int aspect = planet_aspect(source->aspects[i]);
        int grade = r->grade_percent[planet_grade(source->aspects[i])];
        const planet_effect *effect = &r->effects[species->kind][aspect % 2];
        bool is_lush = c->natura[tile] >= effect->threshold;
        out[aspect / 2] += grade * (effect->resource + (is_lush ? effect->bonus : 0));
        out[AWE] += grade * effect->awe * (1 + is_lush);
        out[DANGER] += grade * effect->danger * (1 + is_lush);
    }
    for (int yield = 0; yield < YIELDS; yield++) {
        out[yield] = species->is_dormant && yield != AWE ? 0 : (out[yield] + 50) / 100;
    }
}

static void count_natura(recount *c, int tile, const planet_source *source) {
    int natura = natura_of(c->r, source);
    for (int other = 0; natura && other < c->r->tile_count; other++) {
        c->natura[other] += planet_steps(c->r, tile, other) <= c->r->natura_radius ? natura : 0;
    }
}

static void count_yields(recount *c, int tile, const planet_source *source) {
    int out[YIELDS];
    output_of(c, tile, source, out);
    int radius = planet_kind(c->r, source) == ANIMAL ? c->r->animal_radius : 0;
    for (int other = 0; other < c->r->tile_count; other++) {
        for (int yield = 0; yield < YIELDS && planet_steps(c->r, tile, other) <= radius; yield++) {
            c->yields[other][yield] += out[yield];
            c->shares[other][source->maker] += yield < RESOURCES ? out[yield] : 0;
        }
    }
}

static void for_each_source(recount *c, void (*count)(recount *, int, const planet_source *)) {
    for (int tile = 0; tile < c->r->tile_count; tile++) {
        for (int slot = 0; slot < c->r->slots; slot++) {
            if (planet_sources(c->r, c->s, tile)[slot].species) {
                count(c, tile, &planet_sources(c->r, c->s, tile)[slot]);
            }
        }
    }
}

static bool village_agrees(const recount *c, int index) {
    const planet_rules *r = c->r;
    const planet_village *village = &planet_villages(r, c->s)[index];
    int32_t yields[YIELDS] = {0};
    int32_t shares[MAX_SEATS] = {0};
    yields[village->resource] = -r->village.size * r->village.growth_yield;
    for (int tile = 0; tile < r->tile_count; tile++) {
        if (c->tiles[tile].village != index + 1) {
            continue;
        }
        for (int yield = 0; yield < YIELDS; yield++) {
            yields[yield] += c->yields[tile][yield];
        }
        for (int seat = 0; seat < MAX_SEATS; seat++) {
            shares[seat] += c->shares[tile][seat];
        }
        yields[village->resource] += c->tiles[tile].homes * r->village.growth_yield +
                                     (c->tiles[tile].works == BUILT) * r->development.yield;
    }
    return memcmp(yields, village->yields, sizeof yields) == 0 &&
           memcmp(shares, village->shares, sizeof shares) == 0;
}

static bool borders_are_apart(const recount *c, int tile) {
    int holders = 0;
    for (int index = 0; index < c->s->villages; index++) {
        bool holds = spar_bitset_has(planet_villages(c->r, c->s)[index].border.words, tile);
        holders += holds;
        if (holds != (c->tiles[tile].village == index + 1)) {
            return false;
        }
    }
    return holders == spar_bitset_has(c->s->sets[SET_CLAIMED].words, tile);
}

/* What a source can become is checked against the game's own assessment, made afresh. */
static bool slots_agree(const recount *c, int tile) {
    int used = c->tiles[tile].homes + (c->tiles[tile].works != NO_WORKS);
    bool is_ripe = false;
    bool agrees = true;
    for (int slot = 0; slot < c->r->slots; slot++) {
        const planet_source *kept = &planet_sources(c->r, c->s, tile)[slot];
        if (kept->species) {
            planet_source fresh = *kept;
            planet_assess(c->r, c->s, tile, slot, &fresh);
            agrees &= fresh.becomes == kept->becomes;
            is_ripe |= fresh.becomes != 0;
            used++;
        }
    }
    return agrees && used <= c->r->slots &&
           is_ripe == spar_bitset_has(c->s->sets[SET_RIPE].words, tile) &&
           (used < c->r->slots) == spar_bitset_has(c->s->sets[SET_OPEN].words, tile);
}

static bool climate_agrees(const recount *c) {
    int moisture[MAX_TILES] = {0};
    for (int tile = 0; tile < c->r->tile_count; tile++) {
        const planet_biome *biome = &c->r->biomes[c->tiles[tile].biome];
        for (int other = 0; biome->moisture && other < c->r->tile_count; other++) {
            moisture[other] +=
                spar_bitset_has(biome->reach[tile].words, other) ? biome->moisture : 0;
        }
    }
    bool agrees = true;
    for (int tile = 0; tile < c->r->tile_count; tile++) {
        agrees &= moisture[tile] == c->tiles[tile].moisture &&
                  (moisture[tile] > 0) == spar_bitset_has(c->s->sets[SET_WET].words, tile);
    }
    return agrees;
}

static void check_recount(const table *t) {
    recount c = {t->r, t->s, planet_tiles(t->r, t->s)};
    for_each_source(&c, count_natura);
    for_each_source(&c, count_yields);
    bool apart = true;
    bool tiles_agree = climate_agrees(&c);
    for (int tile = 0; tile < t->r->tile_count; tile++) {
        apart &= borders_are_apart(&c, tile);
        tiles_agree &= c.natura[tile] == c.tiles[tile].natura && slots_agree(&c, tile);
    }
    REQUIRE(apart);
    REQUIRE(tiles_agree);
    for (int village = 0; village < t->s->villages; village++) {
        REQUIRE(village_agrees(&c, village));
    }
}

/* Mostly plans, which build a lively planet, and some random orders, which wreck parts of it. */
static void play_one_choice(table *t, spar_rng *rng) {
    spar_state *state = &t->s->head;
    spar_plan plan = {0, SPAR_ANY_TARGET};
    bool is_planned = spar_rng_below(rng, 5) > 0;
    for (int tries = 0; is_planned && tries < 50; tries++) {
        plan.kind = 1 + spar_rng_below(rng, t->rules->max_plans - 1);
        if (planet_plan_action(t->r, state, plan) != SPAR_NO_ACTION) {
            break;
        }
    }
    do {
        spar_action legal[MAX_TILES];
        spar_action action = is_planned ? planet_plan_action(t->r, state, plan) : SPAR_NO_ACTION;
        if (action == SPAR_NO_ACTION) {
            action = legal[spar_rng_below(rng, spar_state_legal(t->rules, state, legal))];
        }
        spar_state_apply(t->rules, state, action, &t->events);
    } while (state->chain);
}

#define RESTLESS                                                                                   \
    "`greed.war`: 200, `greed.rebellion`: 400, `danger.harm`: 60, `development.step`: 40,"         \
    "`village.milestone`: 100, `sprawl.per`: 250, `slots.per`: 250"
#define ALL_VARIANTS "`variants`: {`sprawl`: true, `magic`: true, `slots`: true, `races`: true}"

TEST(yields_kept_step_by_step_equal_a_full_recount_and_borders_never_overlap) {
    static const char *const settings[] = {
        "",
        "`topology`: `ring`, `ring.tiles`: 48, `era.turn_ticks`: 12",
        "`seats`: 3, `mode`: `rivals`, `era.turns`: 40",
        "`variants.sprawl`: true, `globe.frequency`: 2",
        "`variants.magic`: true, `natura.radius`: 2, `animal.radius`: 1",
        "`variants.slots`: true, `slots.count`: 3",
        "`symbioses.lode.where`: `village`, `symbioses.grazing.where`: `anywhere`,"
        "`symbioses.thicket.with`: `barren`, `symbioses.tended.where`: `range`",
        ALL_VARIANTS,
        ALL_VARIANTS ", `topology`: `ring`, `ring.tiles`: 40, `seats`: 2, `era.turn_ticks`: 12"};
    int fired[EVENT_KINDS] = {0};
    for (int i = 0; i < SPAR_COUNT(settings); i++) {
        table *t = sit_on(RESTLESS, settings[i], 1);
        for (uint64_t seed = 1; seed <= 8; seed++) {
            spar_rng rng = spar_rng_derive(seed, settings[i]);
            spar_state_start(t->rules, &t->s->head, seed, NULL);
            while (!spar_state_is_over(&t->s->head)) {
                play_one_choice(t, &rng);
                check_recount(t);
            }
        }
        for (int kind = 0; kind < EVENT_KINDS; kind++) {
            fired[kind] += t->fired[kind];
        }
    }
    /* So every way in which a planet can change has been recounted. */
    for (int kind = 0; kind < EVENT_KINDS; kind++) {
        CHECK(fired[kind] >= 10);
    }
}

TEST(a_set_has_the_same_count_with_and_without_the_popcount_instruction) {
    spar_rng rng = spar_rng_derive(1, "sets");
    for (int percent = 0; percent <= 100; percent++) {
        tile_set set = {0};
        int count = 0;
        for (int tile = 0; tile < MAX_TILES; tile++) {
            bool is_in = spar_rng_below(&rng, 100) < percent;
            tiles_put(&set, tile, is_in);
            count += is_in;
        }
        CHECK_INT(tiles_count(set), count);
        CHECK_INT(tiles_count_plainly(set), count);
    }
}
