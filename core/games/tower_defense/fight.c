/* One tick: enemies walk and enter, then towers shoot. */
#include "tower_defense.h"

/* A shot under way. */
typedef struct shot {
    const td_fight *f;
    int site;
    int damage;
    const int16_t *numbers;
    uint64_t reach;
} shot;

static void reward(const td_fight *f, const td_enemy *enemy, int site) {
    const td_breed *breed = &f->r->breeds[enemy->breed];
    int seat = f->s->run.towers[site].owner;
    f->s->run.gold[seat] += breed->bounty;
    f->s->run.kills++;
    int along = 100 * enemy->tile / f->stage->length;
    f->s->run.ease += SPAR_ONE - along * along * along / 100;
    f->s->tallies[seat].kills++;
    f->s->tallies[seat].bosses += breed->is_boss;
    td_emit(f->s, f->events, EVENT_KILL, seat, enemy->id, site, breed->bounty);
}

/* Only the health that the enemy had counts as damage done. */
static inline void wound(const td_fight *f, td_enemy *enemy, int site, int damage) {
    damage = spar_min(damage, enemy->hp);
    *f->damage[site] += damage;
    enemy->hp -= damage;
    if (!enemy->hp) {
        reward(f, enemy, site);
    }
}

static inline void hit(const shot *it, td_enemy *enemy, int damage) {
    int blunted = damage - it->f->r->breeds[enemy->breed].armor;
    enemy->struck |= spar_bit32(it->site);
    wound(it->f, enemy, it->site, blunted > 0 ? blunted : damage > 0);
}

static td_enemy *end_of(const td_fight *f) {
    return f->s->run.enemies + f->s->run.enemy_count;
}

/* The first living enemy from `enemy` on that stands on one of these tiles, or NULL. */
static inline td_enemy *first_on(const td_fight *f, td_enemy *enemy, uint64_t tiles) {
    for (const td_enemy *end = end_of(f); enemy < end; enemy++) {
        if (tiles >> enemy->tile & 1 && enemy->hp) {
            return enemy;
        }
    }
    return NULL;
}

/* The same for an enemy within the effect's radius of a tile. */
static inline td_enemy *first_near(const shot *it, td_enemy *enemy, int tile) {
    const td_place *tiles = it->f->stage->tiles;
    for (const td_enemy *end = end_of(it->f); enemy < end; enemy++) {
        if (td_is_within(tiles[tile], tiles[enemy->tile], it->numbers[RADIUS]) && enemy->hp) {
            return enemy;
        }
    }
    return NULL;
}

static int dose(const shot *it) {
    return (int64_t)it->damage * it->numbers[RATE] * it->numbers[DURATION] / 100 / TICKS_PER_SECOND;
}

static void afflict(const shot *it, td_enemy *enemy, int ailment, int64_t pending) {
    enemy->pending[ailment] = spar_min64(pending, MAX_HP);
    enemy->pending_ticks[ailment] = spar_max(enemy->pending_ticks[ailment], it->numbers[DURATION]);
    enemy->pending_site[ailment] = it->site;
}

/* Fires do not add up: the one with more to give stays. Of two frosts the stronger does. */
static void spread(const shot *it, const td_enemy *target, int form) {
    int fire = form == BURN ? dose(it) : 0;
    td_enemy *enemy = it->f->s->run.enemies;
    for (; (enemy = first_near(it, enemy, target->tile)); enemy++) {
        if (form == BLAST && enemy != target) {
            hit(it, enemy, it->damage * it->numbers[KEEP] / 100);
        } else if (fire > enemy->pending[BURNING]) {
            enemy->pending_ticks[BURNING] = 0;
            afflict(it, enemy, BURNING, fire);
        } else if (form == SLOW && it->numbers[DURATION] &&
                   it->numbers[SLOWING] >= enemy->slowing) {
            enemy->slowing = it->numbers[SLOWING];
            enemy->slow_ticks = it->numbers[DURATION];
        }
    }
}

static void execute(const shot *it, td_enemy *target) {
    if (it->f->r->breeds[target->breed].is_boss) {
        hit(it, target, (int64_t)it->damage * (100 + it->numbers[BOSS]) / 100);
        return;
    }
    hit(it, target, it->damage);
    if (target->hp &&
        target->hp * INT64_C(100) < (int64_t)target->max_hp * it->numbers[THRESHOLD]) {
        wound(it->f, target, it->site, target->hp);
    }
}

/* A disc only travels back along the line, so it never hits an enemy twice. */
static void bounce(const shot *it, td_enemy *enemy) {
    int damage = it->damage;
    for (int left = it->numbers[BOUNCES]; enemy; left--) {
        hit(it, enemy, damage);
        if (!left || it->f->r->breeds[enemy->breed].is_bounce_immune) {
            return;
        }
        damage = damage * it->numbers[KEEP] / 100;
        enemy = first_near(it, enemy + 1, enemy->tile);
    }
}

static void split(const shot *it, td_enemy *first) {
    td_enemy *targets[MAX_ENEMIES];
    int count = 0;
    do {
        targets[count++] = first;
    } while (count < it->numbers[TARGETS] && (first = first_on(it->f, first + 1, it->reach)));
    int share = it->damage / count;
    share += (it->damage - share) * it->numbers[KEEP] / 100;
    for (int i = 0; i < count; i++) {
        hit(it, targets[i], share);
    }
}

static void strike(const shot *it, td_enemy *target, int form) {
    if (form == EXECUTE) {
        execute(it, target);
    } else if (form == BOUNCE) {
        bounce(it, target);
    } else if (form == SPLIT) {
        split(it, target);
    } else {
        hit(it, target, it->damage);
    }
    if (form == POISON && dose(it)) {
        afflict(it, target, POISONED, (int64_t)target->pending[POISONED] + dose(it));
    } else if (form == BLAST || form == BURN || form == SLOW) {
        spread(it, target, form);
    }
}

/* A tower that keeps shooting carries over what is left of a tick, so every level's interval
 * counts to the millisecond. */
static void shoot(const td_fight *f, uint64_t guards) {
    td_run *run = &f->s->run;
    int64_t now = (int64_t)run->clock * TICK_MS;
    uint32_t covered = td_storm_sites(f->r, f->s);
    for (uint32_t sites = (guards & ~covered) | (guards >> MAX_SITES & covered); sites;) {
        int site = spar_bits_pop32(&sites);
        td_tower *tower = &run->towers[site];
        if (tower->ready_ms > now) {
            continue;
        }
        uint64_t reach = tower->reach[covered >> site & 1];
        td_enemy *target = first_on(f, run->enemies, reach);
        if (target) {
            int64_t since = tower->ready_ms > now - TICK_MS ? tower->ready_ms : now;
            tower->ready_ms = since + tower->stats.interval;
            strike(&(shot){f, site, tower->shot_damage, tower->effect.numbers, reach}, target,
                   tower->effect.form);
        }
    }
}

static inline void suffer(const td_fight *f, td_enemy *enemy, int ailment) {
    if (enemy->pending_ticks[ailment] && enemy->hp) {
        int part = enemy->pending[ailment] / enemy->pending_ticks[ailment]--;
        enemy->pending[ailment] -= part;
        wound(f, enemy, enemy->pending_site[ailment], part);
    }
}

static inline int stride(const td_fight *f, td_enemy *enemy) {
    int speed = f->r->breeds[enemy->breed].speed;
    if (enemy->slow_ticks) {
        speed = (int)((unsigned)(speed * (100 - enemy->slowing)) / 100);
        enemy->slow_ticks--;
        if (!enemy->slow_ticks) {
            enemy->slowing = 0;
        }
    }
    return speed;
}

static void leak(const td_fight *f, const td_enemy *enemy) {
    int cost = spar_min(f->r->breeds[enemy->breed].lives, f->s->run.lives);
    f->s->run.lives -= cost;
    f->s->leaks++;
    td_emit(f->s, f->events, EVENT_LEAK, SPAR_NOBODY, enemy->id, enemy->breed, cost);
}

/* Puts the enemy at `place`, or as far before it as it has overtaken. */
static inline void file_in(const td_enemy *first, td_enemy *place, const td_enemy *enemy) {
    if (place == enemy && (place == first || place[-1].progress >= enemy->progress)) {
        return;
    }
    td_enemy moved = *enemy;
    for (; place > first && place[-1].progress < moved.progress; place--) {
        *place = place[-1];
    }
    *place = moved;
}

/* Returns the guards of the enemies' tiles. A tile is left half-way to the next one's middle. */
static uint64_t march(const td_fight *f) {
    td_enemy *first = f->s->run.enemies;
    td_enemy *end = end_of(f);
    td_enemy *kept = first;
    int exit = (f->stage->length - 1) * STEP;
    uint64_t guards = 0;
    for (td_enemy *enemy = first; enemy < end; enemy++) {
        if (!enemy->hp) {
            continue;
        }
        if (enemy->pending_ticks[POISONED] || enemy->pending_ticks[BURNING]) {
            suffer(f, enemy, POISONED);
            suffer(f, enemy, BURNING);
        }
        int progress = enemy->progress + (enemy->hp ? stride(f, enemy) : 0);
        if (progress >= exit) {
            leak(f, enemy);
            continue;
        }
        enemy->struck = 0;
        enemy->progress = progress;
        enemy->tile = (unsigned)(progress + STEP / 2) / STEP;
        guards |= f->guards[enemy->tile];
        file_in(first, kept++, enemy);
    }
    if (kept < end) {
        memset(kept, 0, (size_t)(end - kept) * sizeof *kept);
        f->s->run.enemy_count = (int32_t)(kept - first);
    }
    return guards;
}

static void post_guard(td_fight *f, uint64_t tiles, uint64_t guard) {
    while (tiles) {
        f->guards[spar_bits_pop(&tiles)] |= guard;
    }
}

void td_begin_fight(td_fight *f, const td_rules *r, td_state *s, spar_events *events) {
    f->r = r;
    f->stage = td_stage_of(r, s);
    f->s = s;
    f->events = events;
    memset(f->guards, 0, sizeof f->guards);
    for (uint32_t sites = s->run.built; sites;) {
        int site = spar_bits_pop32(&sites);
        const td_tower *tower = &s->run.towers[site];
        uint64_t guard = spar_bit32(site);
        f->damage[site] = &s->tallies[tower->owner].damage[tower->kind];
        post_guard(f, tower->reach[1], guard | guard << MAX_SITES);
        post_guard(f, tower->reach[0] & ~tower->reach[1], guard);
    }
}

void td_tick(const td_fight *f) {
    td_run *run = &f->s->run;
    uint64_t guards = run->enemy_count ? march(f) : 0;
    while (td_is_enemy_due(f->r, run)) {
        td_admit_enemy(f->r, f->s, f->events);
        guards |= f->guards[0];
    }
    if (guards && run->lives) {
        shoot(f, guards);
    }
}
