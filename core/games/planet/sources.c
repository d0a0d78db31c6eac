/* What one source yields, and what it can become. Nothing here changes the state. */
#include "planet.h"

int planet_partners(const planet_rules *r, const planet_state *s, int tile,
                    const planet_symbiosis *symbiosis) {
    tile_set partners = s->sets[symbiosis->partner];
    if (symbiosis->where == IN_VILLAGE) {
        const planet_village *village = planet_village_at(r, s, tile);
        partners = village ? tiles_and(partners, village->border) : (tile_set){0};
    } else if (symbiosis->where != ANYWHERE) {
        partners = tiles_and(partners, r->balls[tile][symbiosis->range]);
    }
    int count = tiles_count(tiles_but(partners, r->balls[tile][0]));
    return spar_min(count, symbiosis->most);
}

int planet_find_kind(const planet_rules *r, const planet_state *s, int tile, int kind, int but) {
    const planet_source *slots = planet_sources(r, s, tile);
    for (int slot = 0; slot < r->slots; slot++) {
        if (slot != but && slots[slot].species && planet_kind(r, &slots[slot]) == kind) {
            return slot;
        }
    }
    return NONE;
}

/* Amounts are summed in hundredths, so that an animal's small yields are rounded only once. */
typedef struct tally {
    int64_t yields[YIELDS];
    int natura;
    int aspects; /* A bit for each that the source has. */
} tally;

static void add_species(const planet_rules *r, const planet_state *s, int tile,
                        const planet_source *source, tally *sum) {
    const planet_species *species = &r->species[source->species];
    int percent = 100;
    for (int i = 0; i < species->symbiosis_count; i++) {
        const planet_symbiosis *symbiosis = &species->symbioses[i];
        percent += symbiosis->percent * planet_partners(r, s, tile, symbiosis);
    }
    if (planet_is_charged(r, s, r->biomes[planet_tiles(r, s)[tile].biome].element, tile)) {
        percent += r->magic.percent;
    }
    int64_t level = r->level_percent[source->level];
    int first = planet_resource(species->kind, 0);
    int other = source->favour == first ? planet_resource(species->kind, 1) : first;
    sum->yields[source->favour] = species->main * level * percent / 100;
    sum->yields[other] = species->side * level;
    sum->yields[AWE] = 100 * species->awe;
    sum->yields[DANGER] = species->kind == ANIMAL ? 100 * species->aura : 0;
    sum->natura = species->kind == PLANT ? 100 * species->aura : 0;
}

static void add_aspects(const planet_rules *r, const planet_source *source, int natura,
                        tally *sum) {
    for (int i = 0; i < MAX_ASPECTS && source->aspects[i]; i++) {
        int aspect = planet_aspect(source->aspects[i]);
        int grade = r->grade_percent[planet_grade(source->aspects[i])];
        const planet_effect *effect = &r->effects[planet_kind(r, source)][aspect % 2];
        int is_lush = natura >= effect->threshold;
        sum->yields[aspect / 2] += grade * (effect->resource + is_lush * effect->bonus);
        sum->yields[AWE] += grade * (effect->awe + is_lush * effect->bonus_awe);
        sum->yields[DANGER] += grade * (effect->danger + is_lush * effect->bonus_danger);
        sum->natura += grade * effect->natura;
        sum->aspects |= 1 << aspect;
    }
}

static bool is_open_to(const planet_rules *r, const planet_state *s, int tile, int slot,
                       int aspects, const planet_transmutation *future) {
    for (int i = 0; i < MAX_NEEDS && future->needs[i]; i++) {
        if (!(future->needs[i] & aspects)) {
            return false;
        }
    }
    return (future->element == NONE || planet_is_charged(r, s, future->element, tile)) &&
           (future->consumes == NONE || planet_find_kind(r, s, tile, future->consumes, slot) >= 0);
}

static int whole(int64_t hundredths, int most) {
    return hundredths < 100 * most ? (int)((uint32_t)(hundredths + 50) / 100) : most;
}

static void assess(const planet_rules *r, const planet_state *s, int tile, int slot, int natura,
                   planet_source *source) {
    const planet_species *species = &r->species[source->species];
    tally sum = {0};
    add_species(r, s, tile, source, &sum);
    add_aspects(r, source, natura, &sum);
    if (species->is_dormant) {
        sum = (tally){.yields[AWE] = sum.yields[AWE], .aspects = sum.aspects};
    }
    for (int yield = 0; yield < YIELDS; yield++) {
        source->out[yield] = (int16_t)whole(sum.yields[yield], MAX_OUTPUT);
    }
    source->natura = (uint8_t)whole(sum.natura, MAX_NATURA);
    source->becomes = 0;
    for (int i = 0; source->rank < MAX_RANK && i < species->future_count; i++) {
        if (is_open_to(r, s, tile, slot, sum.aspects, &species->futures[i])) {
            source->becomes = (uint8_t)(i + 1);
            return;
        }
    }
}

void planet_assess(const planet_rules *r, const planet_state *s, int tile, int slot,
                   planet_source *source) {
    assess(r, s, tile, slot, planet_tiles(r, s)[tile].natura, source);
}

void planet_assess_in_place(const planet_rules *r, const planet_state *s, int tile, int slot,
                            planet_source *source) {
    planet_assess(r, s, tile, slot, source);
    int change = source->natura - planet_sources(r, s, tile)[slot].natura;
    assess(r, s, tile, slot, planet_tiles(r, s)[tile].natura + change, source);
}

planet_source planet_transmuted(const planet_source *source, const planet_transmutation *future) {
    planet_source changed = *source;
    changed.species = (uint8_t)future->species;
    changed.rank++;
    return changed;
}
