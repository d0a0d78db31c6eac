/* The compiled rules of tower_defense: its towers, cards, enemies and stages. */
#ifndef SPAR_TOWER_DEFENSE_RULES_H
#define SPAR_TOWER_DEFENSE_RULES_H

#include <spar/bits.h>
#include <spar/fields.h>
#include <spar/integers.h>

enum {
    TICKS_PER_SECOND = 5,
    TICK_MS = 1000 / TICKS_PER_SECOND,
    TILE = 100,  /* Ranges and radii are in hundredths of a tile. */
    STEP = 1000, /* Progress along the path is in thousandths of one. */
    TOP_LEVEL = 100,
    FULL_STRENGTH = 10000,
    MAX_HP = 1000000000,
    MAX_TICKS = 1000000000
};

enum {
    MAX_SEATS = 4,
    MAX_KINDS = 24,
    MAX_OWN_CARDS = 4,
    MAX_CARDS = 64,
    MAX_BREEDS = 32,
    MAX_STAGES = 16,
    MAX_SITES = 32,
    MAX_TILES = 64,
    MAX_WAVES = 200,
    MAX_GROUPS = 6,
    MAX_WAVE_SIZE = 200,
    MAX_ENEMIES = 96
};

enum { BRONZE, SILVER, GOLD, ENDLESS, TIERS };
enum { PLAIN, AURA, BLAST, POISON, EXECUTE, BURN, SLOW, BOUNCE, SPLIT, TEMPLATES };
enum { POISONED, BURNING, AILMENTS };
enum { ANY_BREED = MAX_BREEDS };

/* The numbers of an effect. Each template uses a few. */
enum { TARGETS, BOUNCES, KEEP, RADIUS, DURATION, RATE, SLOWING, THRESHOLD, BOSS, BOOST, NUMBERS };

typedef struct td_stats {
    int32_t damage;
    int32_t range;
    int32_t interval; /* Milliseconds. */
} td_stats;

typedef struct td_effect {
    int16_t form; /* Its template. */
    int16_t numbers[NUMBERS];
} td_effect;

typedef struct td_definition {
    td_stats stats;
    td_effect effect;
} td_definition;

/* How one of an effect's numbers is written in data. */
typedef struct td_column {
    const char *name;
    int scale;
    int least;
    int most;
    unsigned templates; /* A bit for each that uses it. */
} td_column;

typedef struct td_card {
    const char *name;
    int kind;
    int slot; /* Among that tower's cards. */
    int number;
    int per_rank;
    int ranks;
    int fee;
} td_card;

typedef struct td_kind {
    const char *name;
    int price;
    td_stats first;
    td_stats last;
    td_effect effect;
    int card_count;
    int cards[MAX_OWN_CARDS];
    int32_t ups_cost[TOP_LEVEL]; /* Of that many level-ups, from a new tower. */
    int32_t rate[TOP_LEVEL + 1]; /* Damage in 100 seconds at each level, without the effect. */
} td_kind;

typedef struct td_breed {
    const char *name;
    int hp;
    int speed; /* Progress in a tick. */
    int armor;
    int bounty;
    int lives;
    int weight;
    bool is_boss;
    bool is_bounce_immune;
} td_breed;

typedef struct td_group {
    uint8_t breed;
    uint8_t count;
} td_group;

typedef struct td_wave {
    td_group groups[MAX_GROUPS + 1]; /* The last is room for an endless run's boss. */
    int16_t size;
} td_wave;

typedef struct td_place {
    int8_t x;
    int8_t y;
} td_place;

typedef struct td_stage {
    const char *name;
    int price;
    int hp_percent;
    bool has_storm;
    uint32_t *covered; /* With a storm: the sites under it, at each tick of its period. */
    int width;
    int height;
    int length;
    td_place tiles[MAX_TILES];
    int site_count;
    td_place sites[MAX_SITES];
    uint8_t ranking[MAX_KINDS][MAX_SITES]; /* The sites for each tower, best first. */
    int wave_count;
    int last_boss_wave;
    int enemy_count;
    td_wave waves[MAX_WAVES];
} td_stage;

typedef struct td_tier {
    int hp_percent;
    int growth; /* Hundredths of a percent. */
    int gems;
} td_tier;

typedef struct td_rules {
    bool is_campaign;
    int seats;
    int stage;
    int tier;
    int lives;
    int starting_gold[MAX_SEATS];
    int income;
    int coop_percent;
    int max_level;
    int batch;
    int levels_per_rank;
    int wave_ticks;
    int entry_ticks;
    int jitter;
    struct {
        int period, sweep, hold; /* Ticks. */
        int cut;
    } storm;
    struct {
        int growth, boss_gap, min_boss_gap, diamond_wave, max_waves;
    } endless;
    struct {
        int attempts, goal, gems_per_wave;
    } campaign;
    td_tier tiers[TIERS];

    int kind_count;
    int card_count;
    int breed_count;
    int stage_count;
    int site_count; /* Of the stage with the most. */
    int total_weight;
    int boss_count;
    int card_tag;
    td_kind kinds[MAX_KINDS];
    td_card cards[MAX_CARDS];
    td_breed breeds[MAX_BREEDS];
    td_stage *stages;
} td_rules;

/* Rounded up, as a countdown is. */
static inline int td_seconds(int ticks) {
    return (ticks + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}

/* The largest square of a distance, in tiles, that a radius takes in. */
static inline int td_square_within(int radius) {
    return radius * radius / (TILE * TILE);
}

static inline bool td_is_within(td_place a, td_place b, int radius) {
    int dx = a.x - b.x;
    int dy = a.y - b.y;
    return dx * dx + dy * dy <= td_square_within(radius);
}

static inline int td_storm_range(const td_rules *r, int range) {
    return range * (100 - r->storm.cut) / 100;
}

/* params.c */
extern const spar_param td_params[];
extern const char *const td_tier_names[TIERS];
void td_read_params(td_rules *r, spar_setup *setup);
/* The position of the row that the value at `path` names, or 0 with the setup failed. */
int td_find_row(spar_setup *setup, const char *table, const char *key, const char *path);

/* towers.c */
extern const td_column td_columns[NUMBERS];
extern const char *const td_template_names[TEMPLATES];
void td_read_towers(td_rules *r, spar_setup *setup);
/* The full definition of a tower: its level's three numbers, with its effect and cards on top. */
td_definition td_define(const td_rules *r, int kind, int level, const uint8_t *ranks);

/* stages.c */
void td_read_stages(td_rules *r, spar_setup *setup);
uint64_t td_reach(const td_stage *stage, int site, int range);

/* storm.c */
void td_chart_storm(const td_rules *r, td_stage *stage, spar_setup *setup);

#endif
