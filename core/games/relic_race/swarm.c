/* The enemy phase: enemies vanish, chase and bite, oldest first, and then new ones appear. */
#include "relic_race.h"

int relic_speed_of_roll(int roll) {
    static const int speeds[] = {1, 1, 1, 2, 2, 3};
    return speeds[roll - 1];
}

int relic_spawn_rate(const relic_rules *r, const relic_state *s) {
    int claimed = 0;
    for (int relic = 0; relic < r->relics; relic++) {
        claimed += s->prizes[relic].was_claimed;
    }
    int rise = claimed * r->claim_rise + spar_bits_count(s->sealed) * r->seal_rise;
    return spar_min(100, r->spawn_percent * (100 + rise) / 100);
}

relic_enemy *relic_enemy_at(const relic_state *s, int hex) {
    relic_enemy *enemy = (relic_enemy *)s->enemies;
    while (enemy->hex != hex) {
        enemy++;
    }
    return enemy;
}

void relic_add_enemy(relic_state *s, int id, int hex, int speed) {
    s->enemies[s->enemy_count++] = (relic_enemy){id, hex, speed};
    spar_bitset_add(s->swarm.words, hex);
}

void relic_remove_enemy(relic_state *s, relic_enemy *enemy) {
    relic_enemy *last = &s->enemies[--s->enemy_count];
    spar_bitset_remove(s->swarm.words, enemy->hex);
    memmove(enemy, enemy + 1, (size_t)(last - enemy) * sizeof *enemy);
    *last = (relic_enemy){0};
}

/* What the enemies go by. It changes only when a unit dies. */
typedef struct hunt {
    const relic_play *play;
    int count;
    int16_t prey[SEATS * MAX_UNITS];
    relic_set barred; /* The cities, and the hexes of shielded units. */
    relic_set dread;
    int known;
    relic_set within[MAX_HEXES]; /* The land within 0, 1, ... `known` steps of a unit. */
} hunt;

static void scent(hunt *job) {
    const relic_rules *r = job->play->r;
    const relic_state *s = job->play->s;
    job->count = 0;
    job->known = 0;
    job->barred = job->dread = job->within[0] = (relic_set){{0}};
    for (int seat = 0; seat < SEATS; seat++) {
        unsigned shielded = relic_shielded(r, s, seat);
        spar_bitset_add(job->barred.words, r->city[seat]);
        for (uint32_t left = s->parties[seat].alive; left;) {
            int unit = spar_bits_pop32(&left);
            int hex = s->sides[seat].units[unit].hex;
            job->prey[job->count++] = (int16_t)hex;
            spar_bitset_add(job->within[0].words, hex);
            relic_join(&job->dread, &r->circles[relic_kind_of(r, s, seat, unit)->dread][hex]);
            if (shielded >> unit & 1) {
                spar_bitset_add(job->barred.words, hex);
            }
        }
    }
}

/* The steps by land from a hex to the nearest unit, or 0 if there is none. Sets of hexes spread
 * several times faster than a field does, and only as far as they are asked to. */
static int steps_to_prey(hunt *job, int hex) {
    const relic_play *play = job->play;
    for (int steps = 0; steps < play->r->hexes; steps++) {
        if (spar_bitset_has(job->within[steps].words, hex)) {
            return steps;
        }
        if (steps == job->known) {
            const relic_set *inner = &job->within[steps];
            relic_set rim = steps ? relic_without(inner, inner - 1) : *inner;
            relic_set wider = relic_around(play->r, &rim);
            relic_join(&wider, inner);
            job->within[++job->known] = relic_both(&wider, &play->s->map.land);
        }
    }
    return 0;
}

/* The side that it tries first turns with the enemy and the turn, so that no seat is favoured. */
static int next_hop(const hunt *job, const relic_enemy *enemy, const relic_set *nearer) {
    const relic_state *s = job->play->s;
    int first = enemy->id + s->head.ticks;
    for (int turn = 0; turn < SPAR_HEX_SIDES; turn++) {
        int hex = job->play->r->board->neighbours[enemy->hex][(first + turn) % SPAR_HEX_SIDES];
        if (hex != SPAR_NO_TILE && spar_bitset_has(nearer->words, hex) &&
            !spar_bitset_has(s->swarm.words, hex) && !spar_bitset_has(job->barred.words, hex)) {
            return hex;
        }
    }
    return NOWHERE;
}

static void hop(const relic_play *play, relic_enemy *enemy, int hex) {
    int from = enemy->hex;
    spar_bitset_remove(play->s->swarm.words, from);
    spar_bitset_add(play->s->swarm.words, hex);
    enemy->hex = (uint8_t)hex;
    relic_show(play, (spar_event){EVENT_HOP, 0, SPAR_NOBODY, enemy->id, from, hex}, from, hex);
}

/* The victim is removed after the hop, so that the viewer shows the killer come down on it. */
static void bite(hunt *job, relic_enemy *enemy, int hex) {
    const relic_play *play = job->play;
    int seat = relic_unit_at(play->s, 0, hex) < 0;
    int unit = relic_unit_at(play->s, seat, hex);
    int from = enemy->hex;
    if (!relic_hurt(play->s, seat, unit, play->r->bite)) {
        relic_show(play, (spar_event){EVENT_BITE, 0, seat, enemy->id, unit, play->r->bite}, from,
                   hex);
        return;
    }
    hop(play, enemy, hex);
    enemy->victims |= (uint16_t)(1U << seat);
    relic_show(play, (spar_event){EVENT_KILL, 0, seat, enemy->id, unit, hex}, from, hex);
    relic_remove_unit(play, seat, unit);
    scent(job);
}

static void chase(hunt *job, relic_enemy *enemy) {
    const relic_play *play = job->play;
    if (spar_bitset_has(job->dread.words, enemy->hex) &&
        relic_roll(&play->s->swarm_dice, play->r->hesitate_percent)) {
        relic_emit(play, EVENT_HESITATE, SPAR_NOBODY, enemy->id, enemy->hex, 0);
        return;
    }
    int away = steps_to_prey(job, enemy->hex);
    for (int steps = 0; steps < enemy->speed && away > 0; steps++) {
        int hex = next_hop(job, enemy, &job->within[--away]);
        if (hex == NOWHERE) {
            return;
        }
        if (away == 0) {
            bite(job, enemy, hex);
        } else {
            hop(play, enemy, hex);
        }
    }
}

static bool vanishes(const hunt *job, const relic_enemy *enemy) {
    const relic_rules *r = job->play->r;
    for (int i = 0; i < job->count; i++) {
        if (relic_steps(r, enemy->hex, job->prey[i]) < r->decay_distance) {
            return false;
        }
    }
    return !spar_bitset_has(job->play->s->blight.words, enemy->hex) &&
           relic_roll(&job->play->s->swarm_dice, r->decay_percent);
}

/* Every point draws the same dice whatever it does, so that one seal does not reshuffle the rest.
 * An enemy is named for its turn and point, since a running number would tell of those unseen. */
static void spawn(const relic_play *play) {
    relic_state *s = play->s;
    int percent = relic_spawn_rate(play->r, s);
    for (int point = 0; point < play->r->spawns; point++) {
        bool is_due = relic_roll(&s->spawn_dice, percent);
        int speed = relic_speed_of_roll(1 + spar_rng_below(&s->spawn_dice, 6));
        int hex = s->map.spawns[point];
        int id = s->head.ticks * 10 + point;
        if (!is_due || s->sealed >> point & 1 || !relic_is_empty(s, hex)) {
            continue;
        }
        if (s->enemy_count == MAX_ENEMIES) {
            relic_emit(play, EVENT_SWARM_FULL, SPAR_NOBODY, point, hex, 0);
        } else {
            relic_add_enemy(s, id, hex, speed);
            relic_show(play, (spar_event){EVENT_SPAWN, 0, SPAR_NOBODY, id, hex, speed}, hex, hex);
        }
    }
}

void relic_swarm_phase(const relic_play *play) {
    relic_state *s = play->s;
    hunt job;
    job.play = play;
    scent(&job);
    for (int i = 0; i < s->enemy_count;) {
        relic_enemy *enemy = &s->enemies[i];
        if (vanishes(&job, enemy)) {
            relic_emit(play, EVENT_VANISH, SPAR_NOBODY, enemy->id, enemy->hex, 0);
            relic_remove_enemy(s, enemy);
        } else {
            chase(&job, enemy);
            i++;
        }
    }
    spawn(play);
}
