/* The compiled rules of planet. */
#ifndef SPAR_PLANET_RULES_H
#define SPAR_PLANET_RULES_H

#include <spar/fields.h>
#include <spar/hex.h>
#include <spar/integers.h>
#include <spar/scene.h>

#include "tiles.h"

enum {
    MAX_SEATS = 4,
    MAX_RADIUS = 8,
    MAX_BIOMES = 16, /* Barren included. */
    MAX_SPECIES = 128,
    MAX_SYMBIOSES = 2, /* Of one species. */
    MAX_ELEMENTS = 8,
    MAX_RACES = 16,
    MAX_GOALS = 16,
    MAX_VILLAGES = 12,
    MAX_CREW = 6, /* Giants of one seat. */
    MAX_RESERVES = 16,
    MAX_BROUGHT = 8,
    MAX_QUEUE = 12,
    MAX_SLOTS = 3,
    MAX_RANK = 2, /* Transmutations of one source. */
    MAX_NEEDS = 3,
    /* These two keep a tile's natura within 16 bits, and the planet's prosperity within 32. */
    MAX_NATURA = 50,
    MAX_OUTPUT = 5000,
    LEVELS = 3,
    MAX_ASPECTS = LEVELS + MAX_RANK,
    GLOBE_RADIUS = 1000,
    NONE = -1
};

enum { FOOD, WEALTH, TECHNOLOGY, RESOURCES, AWE = RESOURCES, DANGER, YIELDS };
/* Also the order of eviction. */
enum { PLANT, ANIMAL, MINERAL, KINDS };
enum { LESSER, POTENT, GREATER, SUBLIME, GRADES };
enum { WET, DRY, ANY_CLIMATE };
enum { BARREN };
enum { ADJACENT, IN_RANGE, IN_VILLAGE, ANYWHERE };
enum { BREAKS_GREED, BREAKS_BORDER, BREAKS_DEADLINE, BREAKS_DANGER };

/* An aspect is its resource times two, plus 1 for behaviour B. */
enum { ASPECTS = 2 * RESOURCES, WAYS = 2 * KINDS };
/* The orders begin with the ways to make a source, and end with the biomes. */
enum {
    FIRST_ASPECT_ORDER = WAYS,
    ORDER_TRANSMUTE = FIRST_ASPECT_ORDER + ASPECTS,
    ORDER_BOOST,
    FIRST_LAND_ORDER,
    MAX_ORDERS = FIRST_LAND_ORDER + MAX_BIOMES - 1
};
typedef enum planet_verb { MAKE, ASPECT, TRANSMUTE, BOOST, TERRAFORM } planet_verb;

/* The sets of tiles that a state keeps. A symbiosis can count the first five, or a biome. */
enum {
    SET_KIND, /* By kind: holds such a source that is not dormant. */
    SET_VILLAGE = SET_KIND + KINDS,
    SET_DEVELOPMENT,
    SET_SLOTTED, /* By kind: holds such a source with a free aspect slot. */
    SET_RIPE = SET_SLOTTED + KINDS,
    SET_SOURCE,
    SET_OPEN, /* Has a free slot. */
    SET_HUMAN,
    SET_CLAIMED,
    SET_WET,
    SET_SPOKEN, /* The target of an intent. */
    SET_BIOME
};
/* What a species watches is a bit for each set that it counts, and these. */
enum { WATCH_BORDER = 1 << SET_CLAIMED, WATCH_ALWAYS = 1 << SET_SOURCE };

typedef struct planet_biome {
    int climate;
    int resource; /* Of its villages, or NONE if nobody settles it. */
    int moisture;
    int dormant; /* A kind, or NONE. */
    int element; /* That enriches its sources, or NONE. */
    spar_colour colour;
    int species[KINDS];    /* 0 if that kind cannot be made here. */
    const tile_set *patch; /* By target: what one order can change. */
    const tile_set *reach; /* By tile: what it wets or dries. */
} planet_biome;

typedef struct planet_symbiosis {
    const char *name;
    int where;
    int range;
    int partner; /* A set. */
    int percent;
    int most;
} planet_symbiosis;

typedef struct planet_transmutation {
    int species;
    int element;          /* A field that the tile needs, or NONE. */
    int consumes;         /* A kind in another slot of the tile, or NONE. */
    int needs[MAX_NEEDS]; /* Each is 0, or aspects of which the source must have one. */
} planet_transmutation;

typedef struct planet_species {
    const char *name;
    int kind;
    int main;
    int side;
    int awe;
    int aura; /* A plant's natura, or an animal's danger. */
    bool is_dormant;
    int watches;
    int symbiosis_count;
    planet_symbiosis symbioses[MAX_SYMBIOSES];
    int future_count;
    planet_transmutation *futures; /* The highest `main` first. */
} planet_species;

/* At the lesser grade. The last three apply only on a tile with `threshold` natura. */
typedef struct planet_effect {
    int resource;
    int natura;
    int awe;
    int danger;
    int threshold;
    int bonus;
    int bonus_awe;
    int bonus_danger;
} planet_effect;

typedef struct planet_order {
    const char *name;
    planet_verb verb;
    int subject; /* The kind, the aspect or the biome. */
    int resource;
    int ticks;
    int ability;
} planet_order;

typedef struct planet_loadout {
    const char *name;
    int member; /* Its place in a crew. */
    uint32_t abilities;
    int8_t place[MAX_ORDERS]; /* By ability: where the giant keeps its level. */
} planet_loadout;

typedef struct planet_element {
    int biome; /* That gives it off, or NONE. */
    int wells;
} planet_element;

typedef struct planet_race {
    const char *name;
    int climate;
    int biome;
    int element;
    int breaks;
} planet_race;

/* The metrics that a goal can name, in a state `s` of the rules `r`. */
#define PLANET_GOAL_METRICS(X)                                                                     \
    X("food", planet_total(r, s, FOOD), "That all villages collect.")                              \
    X("wealth", planet_total(r, s, WEALTH), "That all villages collect.")                          \
    X("technology", planet_total(r, s, TECHNOLOGY), "That all villages collect.")                  \
    X("villages", s->villages, "Villages settled.")                                                \
    X("developments", tiles_count(s->sets[SET_DEVELOPMENT]), "Developments built.")                \
    X("transmutations", s->transmutations, "Transmutations, by all seats.")                        \
    X("sublime_aspects", s->sublime_aspects, "Sublime aspects added, by all seats.")               \
    X("wars", s->wars, "Attacks of one village on another.")

/* A goal's measure is a position in that list. */
typedef struct planet_goal {
    const char *name;
    int measure;
    int at_least;
    int points;
} planet_goal;

typedef struct planet_rules {
    int seats;
    bool rivals;
    bool credits_villages;
    bool secret_goals;
    int par;
    int turns;
    int turn_ticks;
    struct {
        bool sprawl, magic, slots, races;
    } variants;

    bool is_globe;
    int tile_count;
    const spar_board *board;
    tile_set all;
    tile_set (*balls)[MAX_RADIUS + 1]; /* By tile and radius. */
    uint8_t (*closest)[MAX_TILES];     /* By a village's centre: all tiles, the closest first. */
    spar_point centres[MAX_TILES];     /* On a globe. Neighbours are listed going round a tile. */

    struct {
        int size, border, widest, widen_per, most, growth_yield, milestone;
    } village;
    struct {
        int step, turns, rest, yield, most;
    } development;
    struct {
        int decay, war, rebellion, truce, razes, stun;
    } greed;
    struct {
        int busy, harm, turns;
    } danger;
    struct {
        int per, most;
    } sprawl;
    struct {
        int radius, threshold, percent;
    } magic;
    int slots; /* Of a tile. */
    int slots_per;
    int animal_radius;
    int natura_radius;
    int upgrade_one_in;
    int boost_turns;
    int queue_size;
    int level_percent[LEVELS];
    int grade_percent[GRADES];
    planet_effect effects[KINDS][2];

    int biome_count;
    const char *biome_names[MAX_BIOMES];
    planet_biome biomes[MAX_BIOMES];
    int species_count; /* From 1, since 0 is an empty slot. */
    planet_species species[MAX_SPECIES + 1];
    int symbiosis_range;  /* The longest. */
    int watched_anywhere; /* The sets that some symbiosis counts at any distance. */
    int element_count;    /* 0 without magic. */
    int element_rows;
    const char *element_names[MAX_ELEMENTS];
    planet_element elements[MAX_ELEMENTS];
    int race_count;
    planet_race races[MAX_RACES];
    int goal_count;
    planet_goal goals[MAX_GOALS];

    int order_count;
    planet_order orders[MAX_ORDERS];
    int ability_count;
    const char *ability_names[MAX_ORDERS];
    int crew_size;
    int giant_count;
    planet_loadout giants[MAX_SEATS * MAX_CREW];
    int reserve_count;
    planet_loadout reserves[MAX_RESERVES];
    int first_bring_plan;
    spar_action first_call;
    spar_action first_tile;
    spar_action first_bring;
    spar_action first_reserve_call;

    struct {
        size_t villages, tiles, sources, fields, giants, intents;
    } at; /* Offsets in a state. */
} planet_rules;

extern const char *const planet_yield_names[YIELDS];
extern const char *const planet_kind_names[KINDS];

/* A kind's first or second resource. */
static inline int planet_resource(int kind, int which) {
    if (which == 0) {
        return kind == MINERAL ? WEALTH : FOOD;
    }
    return kind == ANIMAL ? WEALTH : TECHNOLOGY;
}

static inline bool planet_gives(int kind, int resource) {
    return planet_resource(kind, 0) == resource || planet_resource(kind, 1) == resource;
}

static inline int planet_land_order(int biome) {
    return FIRST_LAND_ORDER + biome - 1;
}

static inline int planet_crew(const planet_rules *r, int seat) {
    return r->rivals ? seat : 0;
}

static inline int planet_first_giant(const planet_rules *r, int seat) {
    return planet_crew(r, seat) * r->crew_size;
}

/* A tile's neighbours come first in its row of the board. */
static inline int planet_sides(const planet_rules *r, int tile) {
    return tiles_count(r->balls[tile][1]) - 1;
}

static inline int planet_steps(const planet_rules *r, int from, int to) {
    return spar_board_steps(r->board, from, to);
}

/* params.c */
extern const spar_param planet_params[];
void planet_read_numbers(planet_rules *r, spar_setup *setup);

/* world.c */
void planet_build_world(planet_rules *r, spar_setup *setup);
/* For each tile, the `count` tiles nearest to it, itself included. */
const tile_set *planet_nearest_sets(const planet_rules *r, spar_setup *setup, int count);

/* outline.c */
/* The line between a tile and its neighbour on that side. */
void planet_edge(const planet_rules *r, int tile, int side, spar_point ends[2]);
/* Returns how many corners it wrote, going round. */
int planet_corners(const planet_rules *r, int tile, spar_point corners[SPAR_HEX_SIDES]);
/* A tile's middle. On a ring, `lift` moves it outward. */
spar_point planet_place(const planet_rules *r, int tile, int lift);
int planet_mark_size(const planet_rules *r);

/* content.c */
/* The position of `name` among `names`. If it is not there, the setup fails at `path`. */
int planet_look_up(spar_setup *setup, const char *path, const char *name, const char *const *names,
                   int count);
/* These read a name, and give NONE for an empty one. */
int planet_read_name(spar_setup *setup, const char *row, const char *column,
                     const char *const *names, int count);
int planet_read_biome(const planet_rules *r, spar_setup *setup, const char *row);
int planet_read_element(const planet_rules *r, spar_setup *setup, const char *row);
void planet_read_content(planet_rules *r, spar_setup *setup);

/* species.c */
void planet_read_species(planet_rules *r, spar_setup *setup);

/* abilities.c */
void planet_list_orders(planet_rules *r, spar_setup *setup);
void planet_read_giants(planet_rules *r, spar_setup *setup);
void planet_declare_actions(planet_rules *r, spar_setup *setup);
/* The name of its action, plan and tag. */
const char *planet_bring_name(const planet_rules *r, spar_setup *setup, int reserve);
const char *planet_order_tags(const planet_rules *r, spar_setup *setup, int index);

#endif
