/* The compiled rules and the state of relic_race, shared by its files.
 *
 * A "hex" is a tile of the board. A "unit" belongs to a seat and an "enemy" to the swarm. A "foe"
 * is a unit of the other seat. */
#ifndef SPAR_RELIC_RACE_H
#define SPAR_RELIC_RACE_H

#include <spar/game.h>
#include <spar/hex.h>

enum {
    SEATS = 2,
    RIVAL_SEAT = 1,
    MAX_RADIUS = 8,
    MAX_HEXES = 224, /* The 217 of that radius, rounded up to whole words. */
    NOWHERE = 255,
    MAX_TURNS = 200,
    MAX_KINDS = 16,
    MAX_STARTERS = 6,
    MAX_UNITS = 8, /* Of one seat, the dead included. A set of them is one byte. */
    MAX_ENEMIES = 24,
    MAX_RELICS = 7,
    MAX_RUINS = 16, /* A set of them is 16 bits. */
    MAX_SPAWNS = 8,
    MAX_SPRINGS = 6,
    MAX_FORDS = 4,
    MAX_REACH = 6 /* Of sight, and of every other circle. */
};

enum { WATER, PLAIN, FOREST, HILLS, FORD, RUIN, SPRING, SPAWN_POINT, TOWER, CITY, TERRAINS };
enum { ROLE_PARTY, ROLE_RIVAL, ROLE_ALLY };
enum { RELIC_HIDDEN, RELIC_LIT, RELIC_CARRIED, RELIC_HOME };
enum { END_DECIDED, END_NO_UNITS, END_TIME_LIMIT };

/* Actions come in this order: one rest, one go and one attack for each hex, then one track and one
 * beacon for each relic. */
enum { ORDER_REST, ORDER_GO, ORDER_ATTACK, ORDER_TRACK, ORDER_BEACON, ORDERS };

enum {
    EVENT_STEP,
    EVENT_CLAIM,
    EVENT_DELIVER,
    EVENT_DROP,
    EVENT_SLAY,
    EVENT_WOUND,
    EVENT_HEAL,
    EVENT_PERISH,
    EVENT_BLOCKED,
    EVENT_SHOVE,
    EVENT_SEAL,
    EVENT_FOUND,
    EVENT_TRACK,
    EVENT_BEACON,
    EVENT_ALLY,
    EVENT_SPAWN,
    EVENT_HOP,
    EVENT_HESITATE,
    EVENT_VANISH,
    EVENT_BITE,
    EVENT_KILL,
    EVENT_BLIGHT,
    EVENT_SWARM_FULL,
    EVENT_PARTY_FULL
};

enum {
    TALLY_KILLS,
    TALLY_REVENGE,
    TALLY_SEALED,
    TALLY_TRACKS,
    TALLY_BLOCKED,
    TALLY_SWITCHES,
    TALLY_STUCK,
    TALLY_WOUNDS,
    TALLY_HEALED,
    TALLIES
};

typedef struct relic_set {
    uint64_t words[4];
} relic_set;

typedef struct relic_kind {
    const char *name;
    int role;
    int hp;
    int move;
    int sight;
    int search;
    int range;
    int strikes;
    int dread;
    int aura;
    bool shields;
} relic_kind;

typedef struct relic_rules {
    bool duel;
    int turns;
    int relics;

    int radius;
    int ruins;
    int spawns;
    int springs;
    int fords; /* Of one river. 0 without rivers. */
    int river_distance;
    int ruin_distance;
    int water_percent;
    int forest_percent;
    int hills_percent;

    uint8_t step_cost[SEATS][TERRAINS];
    int claim_cost;
    int carry_cost;
    int carry_limit;

    int beacons;
    int shove_turns;
    int shove_damage;
    int wound_percent;
    int wary_of_blight;

    int blight_percent;
    int blight_damage;
    int rest_heal;
    int spring_heal;
    int tower_heal;
    int tower_range;
    int aura_range;
    int ally_percent;
    int max_allies;

    int spawn_percent;
    int decay_percent;
    int hesitate_percent;
    int claim_rise;
    int seal_rise;
    int decay_distance;
    int bite;

    bool all_knowing[SEATS];
    bool no_return[SEATS];

    int kind_count;
    relic_kind kinds[MAX_KINDS];
    int ally_kind; /* -1 if no row is an ally. */

    const spar_board *board;
    int hexes;
    int city[SEATS];
    int tower;
    uint8_t mirror[MAX_HEXES];
    const char *hex_names[MAX_HEXES];
    relic_set everywhere;
    relic_set circles[MAX_REACH + 1][MAX_HEXES]; /* By radius and centre. */
    int first_action[ORDERS + 1];
    int goal_tags[TERRAINS]; /* The tag of a walk to such a hex, for those that have one. */
} relic_rules;

typedef struct relic_unit {
    uint8_t hex;
    uint8_t hp;
    uint8_t goal;   /* Where it was last sent, or NOWHERE once there is no more to do there. */
    uint8_t waited; /* Turns in a row spent behind another unit. */
    uint8_t before; /* Where it began its previous turn. */
    uint8_t stall;  /* Turns in a row that took it nowhere new. */
} relic_unit;

typedef struct relic_enemy {
    uint16_t id;
    uint8_t hex;
    uint8_t speed;
    uint16_t victims; /* A bit for each seat that has lost a unit to it. */
} relic_enemy;

typedef struct relic_prize {
    uint8_t status;
    uint8_t hex; /* Secret while it is hidden. */
    uint8_t seat;
    uint8_t unit;
    uint8_t was_claimed;
    uint8_t late; /* Secret: how many turns behind the other seat was at the latest claim. */
} relic_prize;

/* What everybody knows of a seat. */
typedef struct relic_party {
    uint8_t kinds[MAX_UNITS];
    uint8_t lost_turn[MAX_UNITS];
    uint8_t count;
    uint8_t alive;
    uint8_t carriers;
    uint8_t home;
    uint8_t home_turn; /* Of its latest delivery. */
    uint8_t claims;
    uint8_t beacons;
    uint8_t allies;
} relic_party;

/* What a seat alone knows. */
typedef struct relic_side {
    relic_set sight;
    relic_set blight; /* As last seen. */
    relic_unit units[MAX_UNITS];
    uint16_t suspects[MAX_RELICS]; /* The ruins where each hidden relic may be. */
    uint16_t tallies[TALLIES];
    uint8_t foe_hex[MAX_UNITS]; /* Where each was last seen, until that hex is seen without it. */
    uint8_t foe_turn[MAX_UNITS];
    uint32_t spotted; /* The foes in view now. */
    uint32_t active;  /* The unit to be given an order, on this seat's turn. */
} relic_side;

typedef struct relic_map {
    relic_set land;
    uint8_t terrain[MAX_HEXES];
    uint8_t costs[SEATS][MAX_HEXES]; /* Of a step, by terrain alone. */
    uint8_t home[SEATS][MAX_HEXES];  /* Points to the city by those costs, up to 255. */
    uint8_t ruins[MAX_RUINS];
    uint8_t spawns[MAX_SPAWNS];
    uint8_t fords[SEATS][MAX_FORDS];
    uint8_t springs[MAX_SPRINGS];
    uint8_t first_seat;
    uint8_t unused;
} relic_map;

/* `head.ticks` is the turn, from 1. */
typedef struct relic_state {
    spar_state head;
    spar_rng map_dice;
    spar_rng spawn_dice;
    spar_rng swarm_dice;
    spar_rng combat_dice;
    spar_rng blight_dice;
    spar_rng tower_dice;
    relic_map map;
    relic_side sides[SEATS];
    relic_set blight; /* Secret. */
    relic_set swarm;  /* The hexes of the enemies. A view keeps those in sight. */
    relic_enemy enemies[MAX_ENEMIES];
    relic_party parties[SEATS];
    relic_prize prizes[MAX_RELICS];
    uint16_t news; /* Counts what is announced: claims, deliveries, drops and beacons. */
    uint16_t enemy_count;
    uint16_t sealed;
} relic_state;

/* What a frame shows beyond the state: an event, and the hexes between which it happened. */
typedef struct relic_moment {
    spar_event event;
    int from;
    int to;
} relic_moment;

/* A step of the game under way. */
typedef struct relic_play {
    const relic_rules *r;
    relic_state *s;
    spar_events *events;
} relic_play;

static inline bool relic_has(const relic_set *set, int hex) {
    return set->words[hex >> 6] >> (hex & 63) & 1;
}

static inline void relic_put(relic_set *set, int hex) {
    set->words[hex >> 6] |= UINT64_C(1) << (hex & 63);
}

static inline void relic_take(relic_set *set, int hex) {
    set->words[hex >> 6] &= ~(UINT64_C(1) << (hex & 63));
}

static inline void relic_join(relic_set *set, const relic_set *more) {
    for (int i = 0; i < 4; i++) {
        set->words[i] |= more->words[i];
    }
}

static inline relic_set relic_both(const relic_set *a, const relic_set *b) {
    relic_set both;
    for (int i = 0; i < 4; i++) {
        both.words[i] = a->words[i] & b->words[i];
    }
    return both;
}

static inline relic_set relic_without(const relic_set *a, const relic_set *b) {
    relic_set rest;
    for (int i = 0; i < 4; i++) {
        rest.words[i] = a->words[i] & ~b->words[i];
    }
    return rest;
}

static inline bool relic_meet(const relic_set *a, const relic_set *b) {
    relic_set both = relic_both(a, b);
    return both.words[0] | both.words[1] | both.words[2] | both.words[3];
}

/* These hexes and all their neighbours. */
static inline relic_set relic_around(const relic_rules *r, const relic_set *hexes) {
    relic_set around = {{0}};
    for (int word = 0; word < 4; word++) {
        for (uint64_t left = hexes->words[word]; left; left &= left - 1) {
            relic_join(&around, &r->circles[1][word * 64 + __builtin_ctzll(left)]);
        }
    }
    return around;
}

/* Removes the lowest hex from a set and returns it, or NOWHERE if the set is empty. */
static inline int relic_pop_hex(relic_set *set) {
    for (int i = 0; i < 4; i++) {
        if (set->words[i]) {
            int bit = __builtin_ctzll(set->words[i]);
            set->words[i] &= set->words[i] - 1;
            return i * 64 + bit;
        }
    }
    return NOWHERE;
}

/* Removes the lowest bit from a small set that is not empty, and returns its position. */
static inline int relic_pop(unsigned *bits) {
    int bit = __builtin_ctz(*bits);
    *bits &= *bits - 1;
    return bit;
}

static inline int relic_count(unsigned bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

static inline int relic_min(int a, int b) {
    return a < b ? a : b;
}

static inline int relic_max(int a, int b) {
    return a > b ? a : b;
}

static inline bool relic_roll(spar_rng *dice, int percent) {
    return spar_rng_below(dice, 100) < percent;
}

static inline int relic_steps(const relic_rules *r, int from, int to) {
    return spar_board_steps(r->board, from, to);
}

static inline spar_action relic_action(const relic_rules *r, int order, int target) {
    return r->first_action[order] + target;
}

static inline const relic_kind *relic_kind_of(const relic_rules *r, const relic_state *s, int seat,
                                              int unit) {
    return &r->kinds[s->parties[seat].kinds[unit]];
}

static inline bool relic_carries(const relic_state *s, int seat, int unit) {
    return s->parties[seat].carriers >> unit & 1;
}

/* A unit's movement points for a turn. */
static inline int relic_points(const relic_rules *r, const relic_state *s, int seat, int unit) {
    int burden = relic_carries(s, seat, unit) ? r->carry_cost : 0;
    return relic_max(1, relic_kind_of(r, s, seat, unit)->move - burden);
}

static inline bool relic_has_room(const relic_rules *r, const relic_state *s, int seat) {
    return relic_count(s->parties[seat].carriers) < r->carry_limit;
}

static inline bool relic_may_claim(const relic_rules *r, const relic_state *s, int seat, int unit) {
    return !relic_carries(s, seat, unit) && relic_has_room(r, s, seat);
}

static inline bool relic_is_loose(const relic_prize *prize) {
    return prize->status <= RELIC_LIT;
}

/* The unit of `seat` on a hex, or -1. */
static inline int relic_unit_at(const relic_state *s, int seat, int hex) {
    for (unsigned left = s->parties[seat].alive; left;) {
        int unit = relic_pop(&left);
        if (s->sides[seat].units[unit].hex == hex) {
            return unit;
        }
    }
    return -1;
}

static inline bool relic_is_empty(const relic_state *s, int hex) {
    return !relic_has(&s->swarm, hex) && relic_unit_at(s, 0, hex) < 0 &&
           relic_unit_at(s, 1, hex) < 0;
}

static inline relic_set relic_enemies_seen(const relic_state *s, int seat) {
    return relic_both(&s->swarm, &s->sides[seat].sight);
}

/* Where `seat` knows that a loose relic lies, or NOWHERE. */
static inline int relic_located(const relic_state *s, int seat, int relic) {
    const relic_prize *prize = &s->prizes[relic];
    unsigned ruins = s->sides[seat].suspects[relic];
    if (prize->status == RELIC_HIDDEN) {
        return ruins && !(ruins & (ruins - 1)) ? s->map.ruins[__builtin_ctz(ruins)] : NOWHERE;
    }
    return prize->status == RELIC_LIT ? prize->hex : NOWHERE;
}

/* Whether a relic is hidden, and `seat` has yet to locate it. */
static inline bool relic_is_sought(const relic_state *s, int seat, int relic) {
    unsigned ruins = s->sides[seat].suspects[relic];
    return ruins & (ruins - 1);
}

/* The open spawn point on a hex, or -1. */
static inline int relic_open_spawn_point(const relic_rules *r, const relic_state *s, int hex) {
    for (int point = 0; point < r->spawns && s->map.terrain[hex] == SPAWN_POINT; point++) {
        if (s->map.spawns[point] == hex && !(s->sealed >> point & 1)) {
            return point;
        }
    }
    return -1;
}

static inline void relic_emit(const relic_play *play, int kind, int seat, int subject, int object,
                              int value) {
    spar_event_emit(play->events,
                    (spar_event){kind, play->s->head.ticks, seat, subject, object, value});
}

/* relic_race.c: emits an event and gives it a frame in the viewer. `event.tick` is filled in. */
void relic_show_event(const relic_play *play, spar_event event, int from, int to);

static inline void relic_show(const relic_play *play, spar_event event, int from, int to) {
    if (play->events) {
        relic_show_event(play, event, from, to);
    }
}

/* params.c */
extern const spar_param relic_params[];
void relic_read_params(relic_rules *r, spar_setup *setup);

/* map.c */
void relic_lay_out_board(relic_rules *r, spar_setup *setup);
void relic_make_map(const relic_rules *r, relic_state *s);
/* Works out `land`, `costs` and `home` from the terrain. */
void relic_survey(const relic_rules *r, relic_map *map);

/* knowledge.c */
/* Brings what a seat sees up to date, after one of its units has moved, come or gone. */
void relic_look(const relic_rules *r, relic_state *s, int seat);
void relic_search_near(const relic_play *play, int seat, int unit);
/* Tells both seats where a hidden relic is. */
void relic_reveal(const relic_rules *r, relic_state *s, int relic);
void relic_track(const relic_play *play, int seat, int unit, int relic);
void relic_light_beacon(const relic_play *play, int seat, int unit, int relic);
int relic_bearing(const relic_rules *r, int from, int to);
/* The ruins that may hold a relic which `seat` has yet to locate. */
unsigned relic_open_ruins(const relic_rules *r, const relic_state *s, int seat);

/* views.c */
void relic_hide(const void *data, spar_state *state, int seat);
void relic_sample(const void *data, spar_state *state, int seat, spar_rng *rng);
bool relic_is_secret(const void *data, const spar_state *state, spar_action action, int observer);

/* routes.c: all of these use only what the unit's seat knows. */
/* The points that a unit pays to enter a hex, a claim included. */
int relic_step_cost(const relic_rules *r, const relic_state *s, int seat, int unit, int hex);
/* False if there is no route. `is_detour` says whether a foe makes it dearer. */
bool relic_find_route(const relic_rules *r, const relic_state *s, int seat, int unit, int goal,
                      spar_route *route, bool *is_detour);
/* The hexes that a unit could end this turn on, its own included. */
relic_set relic_reach(const relic_rules *r, const relic_state *s, int seat, int unit);

/* travel.c */
void relic_go(const relic_play *play, int seat, int unit, int goal);
/* Moves a unit to a hex, with all that follows but a claim. A unit that stands there
 * changes places with it. */
void relic_step(const relic_play *play, int seat, int unit, int hex);
/* The unit has come to a stop, which seals a spawn point under it. */
void relic_stand(const relic_play *play, int seat, int unit);

/* combat.c */
relic_set relic_targets(const relic_rules *r, const relic_state *s, int seat, int unit);
void relic_attack(const relic_play *play, int seat, int unit, int hex);
void relic_strike(const relic_play *play, int seat, int unit);
/* The units of a seat whose hexes enemies cannot enter for a guardian beside them. */
unsigned relic_shielded(const relic_rules *r, const relic_state *s, int seat);
/* Takes health, and returns whether none is left. */
bool relic_hurt(relic_state *s, int seat, int unit, int damage);
/* The same for all but a bite, with its event and any death. */
void relic_wound(const relic_play *play, int seat, int unit, int damage);
void relic_heal(const relic_play *play, int seat, int unit, int amount);
void relic_remove_unit(const relic_play *play, int seat, int unit);

/* swarm.c */
void relic_swarm_phase(const relic_play *play);
int relic_spawn_rate(const relic_rules *r, const relic_state *s);
int relic_speed_of_roll(int roll);
relic_enemy *relic_enemy_at(const relic_state *s, int hex);
void relic_add_enemy(relic_state *s, int id, int hex, int speed);
void relic_remove_enemy(relic_state *s, relic_enemy *enemy);

/* land.c */
void relic_land_phase(const relic_play *play);
/* What a unit would regain on a hex at the end of a turn. */
int relic_healing_at(const relic_rules *r, const relic_state *s, int seat, int unit, int hex);
void relic_enlist(const relic_play *play, int seat, int kind, int hex);

/* orders.c */
void relic_declare_orders(relic_rules *r, spar_setup *setup);
int relic_legal(const void *data, const spar_state *view, spar_action *actions);
int relic_action_tags(const void *data, const spar_state *view, spar_action action, int *tags);
/* The mover's active unit does this. */
void relic_obey(const relic_play *play, spar_action action);

/* turn.c */
void relic_start(const void *data, spar_state *state, spar_events *events);
void relic_apply(const void *data, spar_state *state, spar_action action, spar_events *events);
/* The seat that would win if the match ended now, or SPAR_NOBODY. */
int relic_leader(const relic_state *s);
void relic_result(const void *data, const spar_state *state, spar_result *results);

/* race.c */
/* The turns that a seat needs to claim a loose relic, or with `and_back` to get it home too. */
int relic_turns_to_fetch(const relic_rules *r, const relic_state *s, int seat, int relic,
                         bool and_back);
int relic_turns_home(const relic_rules *r, const relic_state *s, int seat, int unit);
int relic_turns_short(const relic_rules *r, const relic_state *s, int loser);
void relic_evaluate(const void *data, const spar_state *state, int32_t *values);

/* plans.c */
void relic_declare_plans(const relic_rules *r, spar_setup *setup);
spar_action relic_plan_action(const void *data, const spar_state *view, spar_plan plan);
int relic_plans(const void *data, const spar_state *view, spar_plan *plans);
spar_action relic_shortsighted_action(const void *data, const spar_state *view, spar_plan plan);
void relic_plan_features(const void *data, const spar_state *view, spar_plan plan, int64_t *values);
void relic_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name);

/* measures.c */
void relic_declare_measures(const relic_rules *r, spar_setup *setup);
void relic_features(const void *data, const spar_state *view, int seat, int64_t *values);
void relic_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* show.c */
extern const char *const relic_terrain_names[TERRAINS];
extern const char *const relic_status_names[];
/* Where a seat knows a relic to be, loose or not, or NOWHERE. SPAR_NOBODY knows all. */
int relic_known_hex(const relic_state *s, int seat, int relic);
void relic_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void relic_picture(const void *data, const spar_state *view, int seat, spar_text *text);

/* observe.c */
void relic_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void relic_scene(const void *data, const spar_state *view, int seat, const void *moment,
                 spar_scene *scene);

#endif
