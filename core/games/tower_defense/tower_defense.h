/* The rules and the state of tower_defense, and what its files offer each other. */
#ifndef SPAR_GAMES_TOWER_DEFENSE_H
#define SPAR_GAMES_TOWER_DEFENSE_H

#include <spar/game.h>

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
enum { END_CLEARED, END_OVERRUN, END_CAMPAIGN, END_TIME };

/* The numbers of an effect. Each template uses a few. */
enum { TARGETS, BOUNCES, KEEP, RADIUS, DURATION, RATE, SLOWING, THRESHOLD, BOSS, BOOST, NUMBERS };

enum {
    EVENT_WAVE,
    EVENT_BUILT,
    EVENT_LEVELLED,
    EVENT_CARD,
    EVENT_BOSS,
    EVENT_KILL,
    EVENT_LEAK,
    EVENT_STORM,
    EVENT_MEDAL,
    EVENT_ATTEMPT,
    EVENT_BOUGHT,
    EVENT_SITES_FULL,
    EVENT_FIELD_FULL
};

/* After these come build_<tower> and level_<tower> for each tower, then card_<card>. */
enum {
    PLAN_DONE,
    PLAN_BUILD_FEWEST,
    PLAN_LEVEL_LOWEST,
    PLAN_LEVEL_HIGHEST,
    PLAN_LEVEL_BEST,
    PLAN_CARD,
    PLAN_PLAY,
    PLAN_BUY_STAGE,
    FIRST_KIND_PLAN
};

/* Rules */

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

/* State */

/* From `stats` on it repeats what the rules give for this tower, to spare the fight that work. */
typedef struct td_tower {
    int64_t ready_ms;
    uint8_t kind;
    uint8_t owner;
    uint8_t level;
    uint8_t ups; /* Level-ups used, on levels or on cards. */
    uint8_t ranks[MAX_OWN_CARDS];
    td_stats stats;
    td_effect effect;
    int16_t boost;       /* Percent, from the strongest aura over it. */
    int32_t shot_damage; /* With that boost. */
    uint64_t reach[2];   /* The path's tiles in range: in clear air, and in the storm. */
} td_tower;

typedef struct td_enemy {
    int32_t hp; /* At 0 it has died in this tick, and goes with the next. */
    int32_t max_hp;
    int32_t pending[AILMENTS]; /* Damage still to come. */
    uint32_t struck;           /* The sites whose shots hit it in this tick. */
    uint16_t progress;
    uint16_t wave;
    uint16_t id;
    uint8_t pending_ticks[AILMENTS];
    uint8_t pending_site[AILMENTS];
    uint8_t slowing;
    uint8_t slow_ticks;
    uint8_t breed;
    uint8_t tile;
    uint8_t unused[2];
} td_enemy;

/* One attempt at a stage. */
typedef struct td_run {
    int64_t gold[MAX_SEATS];
    uint64_t unlocked[MAX_SEATS]; /* Cards. */
    int64_t strength;             /* The health of this wave before its jitter. */
    int64_t wave_strength;
    int64_t ease; /* Up to SPAR_ONE for each kill, and less the nearer it was to the exit. */
    int32_t stage;
    int32_t tier;
    int32_t lives;
    int32_t clock; /* Ticks. */
    int32_t kills;
    int32_t wave; /* From 1. */
    int32_t wave_began;
    int32_t lives_before; /* When this wave began. */
    int32_t last_loss;
    int32_t entered; /* Of this wave. */
    int32_t next_id;
    int32_t further_bosses;
    int32_t next_boss_wave;
    int32_t enemy_count;
    uint32_t built;
    uint32_t owned[MAX_SEATS];
    int32_t shoppers; /* Seats that are done before this wave. */
    td_wave coming;
    td_tower towers[MAX_SITES];
    td_enemy enemies[MAX_ENEMIES]; /* The furthest along comes first. */
} td_run;

typedef struct td_tally {
    int64_t damage[MAX_KINDS];
    int64_t spent[MAX_KINDS];
    int32_t kills;
    int32_t bosses;
    int32_t towers;
    int32_t top_level;
} td_tally;

typedef struct td_state {
    spar_state head;
    spar_rng waves;
    int32_t in_lobby;
    int32_t attempts; /* Begun. */
    int32_t gems;
    int32_t best_wave;
    int32_t leaks;
    uint32_t open_stages;
    uint8_t medals[MAX_STAGES]; /* A bit for each tier. */
    uint8_t failures[MAX_STAGES];
    td_tally tallies[MAX_SEATS];
    td_run run;
} td_state;

_Static_assert(sizeof(td_tower) == 72 && sizeof(td_enemy) == 36, "no padding");
_Static_assert(sizeof(td_state) <= 8192, "a state is at most 8 KiB");

static inline int64_t td_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t td_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Rounded up, as a countdown is. */
static inline int td_seconds(int ticks) {
    return (ticks + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
}

static inline uint32_t td_bit(int index) {
    return UINT32_C(1) << index;
}

/* Takes the lowest bit out of a set, and gives its position. */
static inline int td_pop(uint32_t *set) {
    int index = __builtin_ctz(*set);
    *set &= *set - 1;
    return index;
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

static inline const td_stage *td_stage_of(const td_rules *r, const td_state *s) {
    return &r->stages[s->run.stage];
}

static inline int td_last_wave(const td_rules *r, const td_state *s) {
    return s->run.tier == ENDLESS ? r->endless.max_waves : td_stage_of(r, s)->wave_count;
}

static inline uint32_t td_free_sites(const td_rules *r, const td_state *s) {
    return (uint32_t)((UINT64_C(1) << td_stage_of(r, s)->site_count) - 1) & ~s->run.built;
}

static inline int td_storm_range(const td_rules *r, int range) {
    return range * (100 - r->storm.cut) / 100;
}

/* The towers that the storm covers now. */
static inline uint32_t td_storm_sites(const td_rules *r, const td_state *s) {
    const td_stage *stage = td_stage_of(r, s);
    return stage->has_storm ? stage->covered[s->run.clock % r->storm.period] & s->run.built : 0;
}

static inline bool td_is_enemy_due(const td_rules *r, const td_run *run) {
    int64_t elapsed = run->clock - run->wave_began;
    return run->entered < run->coming.size && run->enemy_count < MAX_ENEMIES &&
           run->entered * r->entry_ticks <= elapsed * run->coming.size;
}

/* How many levels the tower's next purchase gives. */
static inline int td_next_levels(const td_rules *r, const td_tower *tower) {
    return td_min(r->batch, r->max_level - 1 - tower->ups);
}

/* Whether the tower is fit for another rank of one of its own cards. */
static inline bool td_can_rank(const td_rules *r, const td_tower *tower, const td_card *card) {
    int rank = tower->ranks[card->slot] + 1;
    return tower->level >= rank * r->levels_per_rank && rank <= card->ranks &&
           td_next_levels(r, tower);
}

static inline void td_emit(const td_state *s, spar_events *events, int kind, int seat, int subject,
                           int object, int value) {
    spar_event_emit(events, (spar_event){kind, s->head.ticks, seat, subject, object, value});
}

/* params.c */
extern const spar_param td_params[];
extern const char *const td_tier_names[TIERS];
void td_read_params(td_rules *r, spar_setup *setup);
int td_count_rows(spar_setup *setup, const char *table, int least, int most);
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

/* storm.c. Its edges are in hundredths of a tile from the left. */
typedef struct td_storm {
    int back;
    int front;
    int ticks_to_next;
    int ticks_left; /* 0 in clear weather. */
} td_storm;
td_storm td_storm_now(const td_rules *r, const td_state *s);
void td_chart_storm(const td_rules *r, td_stage *stage, spar_setup *setup);

/* waves.c */
int td_boss_gap(const td_rules *r, int n);
void td_draw_wave(const td_rules *r, td_state *s, spar_events *events);
int td_wave_hp(const td_rules *r, const td_run *run, int breed);
void td_admit_enemy(const td_rules *r, td_state *s, spar_events *events);

/* fight.c. A fight holds what follows from the towers, so it lasts until the next purchase. */
typedef struct td_fight {
    const td_rules *r;
    const td_stage *stage;
    td_state *s;
    spar_events *events;
    int64_t *damage[MAX_SITES]; /* Where each site's is counted. */
    /* The sites that reach each tile: in clear air, and in the high half, in the storm. */
    uint64_t guards[MAX_TILES];
} td_fight;
void td_begin_fight(td_fight *f, const td_rules *r, td_state *s, spar_events *events);
void td_tick(const td_fight *f);

/* run.c */
void td_start(const void *data, spar_state *state, spar_events *events);
void td_begin_run(const td_rules *r, td_state *s, int stage, int tier, spar_events *events);
void td_finish_shopping(const td_rules *r, td_state *s, spar_events *events);
int td_count_medals(const td_rules *r, const td_state *s);

/* shop.c. An action is a verb and the site or stage that it is aimed at. */
typedef enum td_verb { DO_DONE, DO_BUILD, DO_LEVEL, DO_CARD, DO_BUY, DO_PLAY } td_verb;
typedef struct td_order {
    td_verb verb;
    int what;  /* The tower, card or tier. */
    int where; /* The site or stage. */
} td_order;
void td_declare_actions(td_rules *r, spar_setup *setup);
spar_action td_encode(const td_rules *r, td_order order);
td_order td_decode(const td_rules *r, spar_action action);
/* The price of a well-formed order, or -1 if no sum would make it legal for the mover. */
int td_price(const td_rules *r, const td_state *s, td_order order);
bool td_can(const td_rules *r, const td_state *s, td_order order);
int td_legal(const void *data, const spar_state *view, spar_action *actions);
void td_apply(const void *data, spar_state *state, spar_action action, spar_events *events);
int td_action_tags(const void *data, const spar_state *view, spar_action action, int *tags);

/* plans.c */
void td_declare_plans(const td_rules *r, spar_setup *setup);
spar_action td_plan_action(const void *data, const spar_state *view, spar_plan plan);
void td_plan_features(const void *data, const spar_state *view, spar_plan plan, int64_t *values);
int td_plans(const void *data, const spar_state *view, spar_plan *plans);

/* evaluate.c */
/* Roughly what the tower's site, effect and boost make of its bare damage: percent, times tiles. */
int td_leverage(const td_tower *tower);
void td_result(const void *data, const spar_state *state, spar_result *results);
void td_evaluate(const void *data, const spar_state *state, int32_t *values);

/* measures.c */
void td_declare_measures(const td_rules *r, spar_setup *setup);
void td_features(const void *data, const spar_state *view, int seat, int64_t *values);
void td_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* show.c */
void td_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void td_picture(const void *data, const spar_state *view, int seat, spar_text *text);

/* observe.c */
void td_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void td_scene(const void *data, const spar_state *view, int seat, const void *moment,
              spar_scene *scene);

#endif
