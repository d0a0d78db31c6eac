/* Filling the fog for a search, with a guess that fits what the seat knows. */
#include "relic_race.h"

enum { TRIES_TO_PLACE = 24, FIRST_GUESSED_ID = 60000 };

typedef struct guess {
    const relic_rules *r;
    relic_state *s;
    int seat;
    spar_rng *rng;
    relic_set fog; /* Land out of sight where nothing has been put yet. */
} guess;

static int random_member(spar_rng *rng, unsigned bits) {
    for (int skip = spar_rng_below(rng, spar_bits_count(bits)); skip > 0; skip--) {
        bits &= bits - 1;
    }
    return spar_bits_first(bits);
}

/* Gives each hidden relic from this one on a different ruin among its suspects. The truth is one
 * way to do that, so backing up always finds a way. */
static bool guess_relics(const guess *job, int relic, unsigned taken) {
    relic_state *s = job->s;
    if (relic == job->r->relics) {
        return true;
    }
    if (s->prizes[relic].status != RELIC_HIDDEN) {
        return guess_relics(job, relic + 1, taken);
    }
    for (uint32_t left = s->sides[job->seat].suspects[relic] & ~taken; left;) {
        int ruin = random_member(job->rng, left);
        s->prizes[relic].hex = s->map.ruins[ruin];
        if (guess_relics(job, relic + 1, taken | 1U << ruin)) {
            return true;
        }
        left &= ~(1U << ruin);
    }
    return false;
}

/* Each ruin is the likelier to have been searched by the other seat the later it is and the nearer
 * that seat's city. */
static void guess_foe_suspects(const guess *job) {
    const relic_rules *r = job->r;
    relic_state *s = job->s;
    int other = !job->seat;
    int walked = (s->head.ticks - 1) * relic_kind_of(r, s, other, 0)->move;
    unsigned unsearched = 0;
    for (int ruin = 0; ruin < r->ruins && !r->all_knowing[other]; ruin++) {
        int spare = walked - s->map.home[other][s->map.ruins[ruin]];
        unsearched |= (unsigned)!relic_roll(job->rng, spar_min(2 * spare, 80)) << ruin;
    }
    for (int relic = 0; relic < r->relics; relic++) {
        unsigned truth = 0;
        for (int ruin = 0; ruin < r->ruins && s->prizes[relic].status == RELIC_HIDDEN; ruin++) {
            truth |= (unsigned)(s->map.ruins[ruin] == s->prizes[relic].hex) << ruin;
        }
        s->sides[other].suspects[relic] = (uint16_t)(truth & unsearched ? unsearched : truth);
    }
}

/* A hex of the fog within `radius` of `centre`, or NOWHERE if a few tries find none. */
static int fog_near(guess *job, int centre, int radius) {
    const int16_t *nearest = spar_board_nearest(job->r->board, centre);
    int count = spar_board_within(job->r->board, centre, radius);
    for (int tries = 0; tries < TRIES_TO_PLACE; tries++) {
        int hex = nearest[spar_rng_below(job->rng, count)];
        if (spar_bitset_has(job->fog.words, hex)) {
            return hex;
        }
    }
    return NOWHERE;
}

/* It is put within a walk of where it was last seen. Its true hex is in the fog, so there is room
 * for it somewhere. */
static void guess_foe(guess *job, int foe) {
    const relic_rules *r = job->r;
    relic_state *s = job->s;
    const relic_side *own = &s->sides[job->seat];
    const relic_kind *kind = relic_kind_of(r, s, !job->seat, foe);
    bool is_lost = own->foe_hex[foe] == NOWHERE;
    int turns = s->head.ticks - (is_lost ? 1 : own->foe_turn[foe]);
    int hex = fog_near(job, is_lost ? r->city[!job->seat] : own->foe_hex[foe],
                       spar_min(1 + turns * kind->move / 2, r->radius + 2));
    if (hex == NOWHERE) {
        relic_set anywhere = job->fog;
        hex = relic_pop_hex(&anywhere);
    }
    spar_bitset_remove(job->fog.words, hex);
    int wounds = spar_rng_below(job->rng, 1 + spar_min(kind->hp / 2, (s->head.ticks - 1) / 3));
    s->sides[!job->seat].units[foe] = (relic_unit){hex, kind->hp - wounds, NOWHERE};
}

/* Where it has looked it knows better. */
static void guess_blight(const guess *job) {
    const relic_rules *r = job->r;
    relic_state *s = job->s;
    int radius = spar_min(MAX_REACH, (s->head.ticks * r->blight_percent * 3 / 2 + 30) / 100);
    for (int point = 0; point < r->spawns; point++) {
        relic_join(&s->blight, &r->circles[radius][s->map.spawns[point]]);
    }
    s->blight = relic_both(&s->blight, &job->fog);
    relic_join(&s->blight, &s->sides[job->seat].blight);
}

/* An open spawn point has had about three turns to fill the fog round it. */
static void guess_enemies(guess *job) {
    relic_state *s = job->s;
    int percent = relic_spawn_rate(job->r, s);
    for (int point = 0; point < job->r->spawns; point++) {
        for (int age = 0; age < spar_min(3, s->head.ticks - 1) && !(s->sealed >> point & 1);
             age++) {
            int hex = relic_roll(job->rng, percent) ? fog_near(job, s->map.spawns[point], 2 * age)
                                                    : NOWHERE;
            if (hex != NOWHERE && s->enemy_count < MAX_ENEMIES && s->map.terrain[hex] != CITY) {
                spar_bitset_remove(job->fog.words, hex);
                relic_add_enemy(s, FIRST_GUESSED_ID + s->head.ticks * MAX_ENEMIES + s->enemy_count,
                                hex, relic_speed_of_roll(1 + spar_rng_below(job->rng, 6)));
            }
        }
    }
}

void relic_sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    const relic_rules *r = data;
    relic_state *s = (relic_state *)state;
    relic_hide(r, state, seat);
    guess job = {r, s, seat, rng, relic_without(&s->map.land, &s->sides[seat].sight)};
    for (uint32_t left = s->sides[seat].spotted; left;) {
        spar_bitset_remove(job.fog.words, s->sides[seat].foe_hex[spar_bits_pop32(&left)]);
    }
    guess_relics(&job, 0, 0);
    guess_foe_suspects(&job);
    guess_blight(&job);
    unsigned foes = s->parties[!seat].alive;
    for (uint32_t left = foes & ~s->sides[seat].spotted; left;) {
        guess_foe(&job, spar_bits_pop32(&left));
    }
    guess_enemies(&job);

    relic_side *other = &s->sides[!seat];
    relic_side own = s->sides[seat];
    memset(other->foe_hex, NOWHERE, sizeof other->foe_hex);
    other->active = foes ? (uint32_t)spar_bits_first(foes) : 0;
    relic_look(r, s, !seat);
    s->sides[seat] = own;
}
