/* A tournament, compiled: its variants, and the match that each number stands for. */
#ifndef SPAR_TOURNAMENT_H
#define SPAR_TOURNAMENT_H

#include <math.h>

#include "core/player/agent.h"
#include "core/player/match.h"
#include "tournaments/schedule/schedule.h"
#include "tournaments/stats/sprt.h"

#define SPAR_MAX_SEEDS INT64_C(1000000000)
enum { SPAR_MAX_VARIANTS = 10000, SPAR_MAX_PAIRINGS = 1000000 };
/* An import's limits, in place of SPAR_MAX_SEATS and SPAR_MAX_AGENTS. */
enum { SPAR_MAX_LISTED_SEATS = 1000, SPAR_MAX_LISTED_AGENTS = 100000 };

/* An agent within one variant. */
typedef struct spar_entrant {
    const char *name;
    spar_agent *agent; /* NULL in a tournament restored from results, until it is needed. */
    int number;        /* Among all entrants of the tournament. */
    int identity;      /* Shared by the entrants that come from one entry of the file. */
} spar_entrant;

/* A variant's rules on one entry of its pool, with one of its sides in each seat. All scenarios of
 * a variant have its seats and endings, and record its metrics and tags, so its own rules serve to
 * read any record. */
typedef struct spar_scenario {
    spar_rules *rules;
    spar_agent **agents; /* For each entrant. NULL where the rules are the variant's own. */
    int number;          /* Among all scenarios of the tournament. */
    int pool;            /* Positions among the variant's lists, or 0 where a list is empty. */
    int sides[SPAR_MAX_SEATS];
} spar_scenario;

typedef struct spar_labels {
    const char **names;
    int count;
} spar_labels;

static inline const char *spar_label_at(const spar_labels *labels, int index) {
    return labels->count ? labels->names[index] : "-";
}

typedef struct spar_variant {
    const char *name;
    int number;
    spar_rules *rules;
    spar_entrant *entrants; /* As many as the schedule has agents. */
    spar_schedule schedule;
    int64_t first_lineup; /* Within a seed. */

    spar_labels pool;
    spar_labels sides;
    spar_scenario *scenarios; /* By pool entry, then group of sides, then their rotation. */
    int scenario_count;
    int side_rotations;
    bool has_no_seats; /* It is imported, and the file did not say who sat where. */
    bool has_teams;    /* It is imported, and some seats play together against others. */
} spar_variant;

static inline bool spar_is_imported(const spar_variant *variant) {
    return variant->schedule.kind == SPAR_LISTED;
}

/* An imported record may lack its ticks or decisions. Its values are the bits of doubles, and NaN
 * where they are missing. */
enum { SPAR_NO_COUNT = -1 };

static inline double spar_count_value(int64_t count) {
    return count == SPAR_NO_COUNT ? NAN : (double)count;
}

static inline int64_t spar_real_pack(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double spar_seat_value(const spar_variant *variant, const spar_seat_record *own,
                                     int place) {
    double real;
    memcpy(&real, &own->values[place], sizeof real);
    if (spar_is_imported(variant)) {
        return real;
    }
    return spar_value_number(variant->rules, own->values[place]);
}

/* One of `count` parts of a run: every count-th seed, from the one at `index`. Its matches keep the
 * numbers that they have in the whole run. */
typedef struct spar_shard {
    int index;
    int count;        /* 0 for a whole run. */
    int64_t of_seeds; /* The whole run's, or 0 under a deadline. */
} spar_shard;
enum { SPAR_MAX_SHARDS = 10000 };

typedef struct spar_tournament {
    const char *name;
    const spar_game_entry *game;
    spar_variant *variants;
    int variant_count;
    int entrant_count;
    int identity_count;
    int scenario_count;
    int largest_group;  /* Matches in a group of rotations. */
    int64_t per_seed;   /* Matches. In an import, the most that any seed has. */
    size_t record_size; /* The largest among the variants. */

    uint64_t first_seed;
    int64_t seeds; /* 0 if the file gives none. */
    spar_shard shard;
    double move_timeout;
    int64_t timeline_seeds;     /* The first seeds, which are followed through their matches. */
    json_t *judging;            /* The file's "claims" and "stop", for the results to keep. */
    struct spar_claims *claims; /* NULL if it makes none. */
    bool stops_on_claims;
    bool has_sprt;
    spar_sprt sprt;
    double precision; /* The half-width of a score at which to stop, or 0. */

    const char *anchor; /* The agent whose rating is zero, or NULL. */

    int stored_format;      /* Of the folder that it was restored from, or else 0. */
    spar_labels fractional; /* The columns that that folder's run.json lists as such. */
    spar_arena arena;
} spar_tournament;

/* A seat of an imported match. Those of one team are neighbours. */
typedef struct spar_listed_seat {
    int32_t agent;
    int32_t side;
    int32_t team;
} spar_listed_seat;

typedef struct spar_fixture {
    int64_t id;
    int64_t seed_index; /* Among the seeds that this run, or shard, plays. */
    uint64_t seed;
    const spar_variant *variant;
    const spar_scenario *scenario;
    int agents[SPAR_MAX_SEATS]; /* Positions among the variant's entrants. */
    /* In an import, whose matches differ in size, these take the place of the agents and of the
     * scenario's sides. They lie behind the match's record. */
    spar_listed_seat *listed;
    int listed_count;
    bool is_unseated; /* Nobody knows who sat where. */
    bool is_drawn;    /* Chance chose this line-up. */
    bool ends_group;  /* Of rotations: the agents' round the seats, times the sides'. */
    bool ends_seed;
} spar_fixture;

/* Lays out the scenarios of a variant whose pool, sides and schedule are set. With neither list,
 * the one scenario has the variant's rules. Otherwise their rules are still to be compiled. */
bool spar_variant_lay_out(spar_variant *variant, spar_arena *arena, spar_error *error);

/* Numbers the variants, entrants and matches once all variants are filled in. */
bool spar_tournament_finish(spar_tournament *tournament, spar_error *error);
/* Fails unless some variant has an agent of this name. NULL changes nothing. */
bool spar_tournament_set_anchor(spar_tournament *tournament, const char *name, spar_error *error);
void spar_tournament_free(spar_tournament *tournament);

/* Not for an import, whose fixtures only a cursor can give. */
void spar_tournament_fixture(const spar_tournament *tournament, int64_t id, spar_fixture *fixture);

/* The same by value, where a copy's cost does not matter. */
static inline spar_fixture spar_fixture_of(const spar_tournament *tournament, int64_t id) {
    spar_fixture fixture;
    spar_tournament_fixture(tournament, id, &fixture);
    return fixture;
}

/* The number of the match that is played after `place` others. Only in a shard do they differ. */
static inline int64_t spar_tournament_match(const spar_tournament *tournament, int64_t place) {
    const spar_shard *shard = &tournament->shard;
    int64_t before =
        shard->count ? place / tournament->per_seed * (shard->count - 1) + shard->index : 0;
    return place + before * tournament->per_seed;
}

/* How many of the whole run's first `seeds` are played here. */
static inline int64_t spar_tournament_share(const spar_tournament *tournament, int64_t seeds) {
    const spar_shard *shard = &tournament->shard;
    return shard->count ? (seeds + shard->count - 1 - shard->index) / shard->count : seeds;
}

static inline int spar_fixture_seats(const spar_fixture *fixture) {
    return fixture->listed ? fixture->listed_count : fixture->variant->schedule.seats;
}

static inline int spar_agent_at(const spar_fixture *fixture, int seat) {
    return fixture->listed ? fixture->listed[seat].agent : fixture->agents[seat];
}

static inline int spar_side_at(const spar_fixture *fixture, int seat) {
    return fixture->listed ? fixture->listed[seat].side : fixture->scenario->sides[seat];
}

/* Whether they are one seat, or of one team. */
static inline bool spar_are_partners(const spar_fixture *fixture, int seat, int other) {
    if (fixture->listed) {
        return fixture->listed[seat].team == fixture->listed[other].team;
    }
    return seat == other;
}

static inline spar_listed_seat *spar_record_listed(spar_record *record,
                                                   const spar_variant *variant) {
    return (spar_listed_seat *)((char *)record + spar_record_size(variant->rules));
}

static inline const spar_entrant *spar_fixture_entrant(const spar_fixture *fixture, int seat) {
    return &fixture->variant->entrants[spar_agent_at(fixture, seat)];
}

/* Where a seat's agent is kept, compiled for the match's own rules. */
static inline spar_agent **spar_fixture_agent(const spar_fixture *fixture, int seat) {
    int entrant = fixture->agents[seat];
    return fixture->scenario->agents ? &fixture->scenario->agents[entrant]
                                     : &fixture->variant->entrants[entrant].agent;
}

/* The rivals' names joined by "|", or "-" if there are none, or more than a game could seat. `room`
 * may be used to hold it. */
const char *spar_fixture_opponents(const spar_fixture *fixture, int seat, spar_text *room);
const char *spar_fixture_opponent_sides(const spar_fixture *fixture, int seat, spar_text *room);

#endif
