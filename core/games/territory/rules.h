/* The compiled rules of territory: its parameters, and all that follows from the map's shape. */
#ifndef SPAR_TERRITORY_RULES_H
#define SPAR_TERRITORY_RULES_H

#include <spar/bits.h>
#include <spar/fields.h>
#include <spar/hex.h>
#include <spar/integers.h>

enum {
    TICKS_PER_SECOND = 3,
    MINUTE = 60,
    MAX_SEATS = 4,
    MAX_RADIUS = 12,
    MAX_TILES = 3 * MAX_RADIUS * (MAX_RADIUS + 1) + 1,
    MAX_STACKS = 3 * MAX_TILES, /* Of all seats together. */
    MAX_LEVEL = 10,             /* A route of that many steps is one word. */
    MAX_TYPES = 16,
    MAX_RATIO = 50,
    MAX_BONUS = 1000, /* Percent, from all of a seat's nexus tiles together. */
    MAX_BIOMES = 8,
    MAX_PLOTS = 19, /* A home and two rings round it. */
    RESOURCES = 4,
    MOST = 1000000000, /* Where a unit's health and damage, a cargo and a pile stop growing. */
    NOWHERE = SPAR_NO_TILE
};

/* The types before the scout have paths. */
enum { ARMY, GATHERER, ENGINEER, DEFENDER, SCOUT, UNIT_TYPES, PATH_TYPES = SCOUT };

/* A duty is a tile's rule and its setting in one number: the rule's constant plus the setting. */
enum {
    DUTY_PASS,
    DUTY_SPAWN,
    DUTY_PRODUCE = DUTY_SPAWN + PATH_TYPES,
    DUTY_UPGRADE = DUTY_PRODUCE + RESOURCES,
    DUTY_TOWER = DUTY_UPGRADE + UNIT_TYPES,
    DUTY_HOME,
    DUTIES = DUTY_HOME + PATH_TYPES
};

/* The nine rules. The four spawners follow RULE_SPAWN. */
enum {
    RULE_PASS,
    RULE_SPAWN,
    RULE_PRODUCER = RULE_SPAWN + PATH_TYPES,
    RULE_UPGRADE,
    RULE_TOWER,
    RULE_HOME,
    RULES
};

enum { UPGRADE_LEVEL = 2 };
enum { GENERIC }; /* The rows of `types` follow it. */
enum { EFFECT_NONE, EFFECT_TRAP, EFFECT_TRAINING, EFFECT_NEXUS, EFFECT_YIELD, EFFECT_WORKS };
enum { NO_PROJECT, PROJECT_RULE, PROJECT_RAISE, PROJECT_CONVERT, PROJECT_KINDS };

/* An amount of each resource, which one vector instruction adds or compares. The compiler writes
 * plain code for a processor that has none. */
typedef int32_t territory_goods
    __attribute__((vector_size(RESOURCES * sizeof(int32_t)), aligned(4)));

typedef struct territory_unit {
    int32_t cost[RESOURCES];
    unsigned needs; /* A bit for each resource in its cost. */
    int32_t hp[MAX_LEVEL + 1];
    int32_t damage[MAX_LEVEL + 1];
    int32_t might[MAX_LEVEL + 1]; /* A fighter's health, in level-0 army units. 0 for others. */
} territory_unit;

typedef struct territory_type {
    const char *name;
    int effect;
    int power;
    int duty;
    int yield;                                        /* In percent of a generic tile's. */
    int32_t pools[DUTIES];                            /* Its health for each level. */
    territory_goods costs[PATH_TYPES][MAX_LEVEL + 1]; /* Of that many units spawned on it. */
    int weight[MAX_BIOMES];                           /* In each biome's pool. */
} territory_type;

typedef struct territory_price {
    int32_t cost[RESOURCES];
    int32_t work; /* Hundredths of a work-second. */
} territory_price;

/* The map as one seat sees it. Ties are broken in this frame, so that no seat is favoured. */
typedef struct territory_frame {
    int home;
    int home_unit;
    int start[PATH_TYPES];
    uint8_t ways[SPAR_HEX_SIDES]; /* The directions, in the seat's order. */
    int16_t plots[MAX_PLOTS];
    /* In a circuit of the first n plots, plot i leads on in direction circuit[n][i]. */
    uint8_t circuit[MAX_PLOTS + 1][MAX_PLOTS];
    int16_t order[MAX_TILES]; /* The tiles, from its home outward. */
    int16_t rank[MAX_TILES];  /* Where each tile stands in `order`. */
} territory_frame;

typedef struct territory_rules {
    int seats;
    int limit_seconds;
    int turn_seconds;
    int orders;
    int flag_seconds;

    int max_level;
    int hp_per_level;
    int home_hp_factor;
    int nexus_hp_factor;
    int tile_damage;
    int cap_per_level;
    int spawn_seconds;
    int spawn_level;
    int step_seconds;
    int defender_speed;
    int ratio[MAX_LEVEL + 1];
    int respawn_seconds;
    int tower_vision;
    int scout_vision;
    int produce_seconds;
    int produce_amount;
    int trickle;
    int32_t capacity[MAX_LEVEL + 1];
    int drop_percent;
    int reserve;
    int decay_percent;
    int stop_seconds;
    int32_t work[MAX_LEVEL + 1]; /* Of one engineer's stop, in hundredths. */
    int rounds_per_second;
    int front;
    int cover;
    int regen;
    int regen_defender;
    int regen_engineer;
    int regen_cap;
    territory_unit units[UNIT_TYPES];
    uint8_t precedence[UNIT_TYPES][16]; /* By level: how many kinds stand behind it in a fight. */
    territory_price standard, special, raise, convert;

    int wild_stock;
    int centre_type;
    int type_count;
    int biome_count;
    territory_type types[MAX_TYPES];
    const char *biome_names[MAX_BIOMES];
    int special_percent[MAX_BIOMES];

    const spar_board *board;
    int radius;
    int tiles;
    int16_t within[MAX_TILES][2 * MAX_RADIUS + 1];
    territory_frame frames[MAX_SEATS];

    /* A seat's plots are the tiles on which plans build, in the order in which they join the
     * supply circuit. */
    int plot_count;
    int gate; /* The plot next to the home that faces the middle of the map. */

    /* The state's layout. */
    int max_stacks; /* Of one seat. */
    int max_piles;
    size_t tile_size, piles_at, sides_at, side_size, stacks_at;

    spar_action first_tile_action;
    spar_action first_goal_action;
    /* The row from the north as a letter, and the diagonal from the west as a number. */
    const char *tile_names[MAX_TILES];
} territory_rules;

extern const spar_param territory_params[];
extern const char *const territory_unit_names[UNIT_TYPES];
extern const char *const territory_duty_names[DUTIES];

void territory_read_params(territory_rules *r, spar_setup *setup);
void territory_read_terrain(territory_rules *r, spar_setup *setup);
void territory_lay_out_board(territory_rules *r, spar_setup *setup);

static inline bool territory_is_empty(const int32_t amount[RESOURCES]) {
    return !(amount[0] | amount[1] | amount[2] | amount[3]);
}

static inline int territory_distance(const territory_rules *r, int from, int to) {
    return spar_board_steps(r->board, from, to);
}

static inline int territory_beside(const territory_rules *r, int tile, int way) {
    return r->board->neighbours[tile][way];
}

static inline int territory_within(const territory_rules *r, int tile, int radius) {
    return r->within[tile][spar_min(radius, 2 * r->radius)];
}

static inline int territory_plot(const territory_rules *r, int seat, int plot) {
    return r->frames[seat].plots[plot];
}

/* The tile that is to seat `to` what `tile` is to seat `from`. */
static inline int territory_twin(const territory_rules *r, int tile, int from, int to) {
    return r->frames[to].order[r->frames[from].rank[tile]];
}

static inline bool territory_is_duty(int duty, int first, int settings) {
    return duty >= first && duty < first + settings;
}

static inline bool territory_is_home(int duty) {
    return duty >= DUTY_HOME;
}

/* The type that a duty spawns, or -1. */
static inline int territory_spawned_by(int duty) {
    if (territory_is_home(duty)) {
        return duty - DUTY_HOME;
    }
    return territory_is_duty(duty, DUTY_SPAWN, PATH_TYPES) ? duty - DUTY_SPAWN : -1;
}

static inline char territory_duty_letter(int duty) {
    return "-AGEDPPPPUUUUUTHHHH"[duty];
}

static inline int territory_level_needed(int duty) {
    return territory_is_duty(duty, DUTY_UPGRADE, UNIT_TYPES) ? UPGRADE_LEVEL : 1;
}

static inline bool territory_is_fighter(int type) {
    return type == ARMY || type == DEFENDER;
}

/* The power of a type's effect, if it is that effect. */
static inline int territory_power(const territory_rules *r, int type, int effect) {
    return r->types[type].effect == effect ? r->types[type].power : 0;
}

#endif
