/* One round's fighting, in both lanes.
 *
 * Within a tick, creeps enter, creeps cross the goal line, the match stops if a King is down, posts
 * shoot in the order of their sites, and raiders strike in the order in which they came.
 *
 * Nothing here visits every tick. A post or a raider sleeps until it has reloaded, or, with nothing
 * in range, until the first tick at which something could be. */
#include "lane_race.h"

enum { NEVER = INT32_MAX };

typedef struct gun {
    int wake;
    int site;
    int reload;
    int earliest; /* No creep is in range at a lower age. */
    lane_plot *plot;
    const lane_window *windows; /* By path. */
    lane_creep *first;          /* No creep before this one will be in range again. */
} gun;

typedef struct raider {
    int wake;
    lane_creep *creep;
} raider;

/* Which guns wake at each tick of a short stretch. As sets of bits, the next to act is found
 * without looking at the others. */
enum { SLOTS = 64 };
typedef struct agenda {
    int start;
    int end;
    int later;      /* The earliest wake from `end` on. */
    uint64_t ticks; /* Those, counted from `start`, at which any gun wakes. */
    uint64_t *guns; /* For each of those ticks. */
} agenda;

/* One lane during a round. */
typedef struct field {
    const lane_rules *rules;
    spar_events *events;
    int lane;
    lane_side *side;
    lane_side *other;
    int wake;       /* No gun wakes before this. */
    int checkpoint; /* The next tick at which entries and crossings must be up to date. */
    int last_exit;  /* The latest tick at which a creep left the board. */
    int gun_count;
    int raider_count;
    lane_creep *unannounced; /* The first creep whose entry has had no event. */
    lane_creep *end;
    uint64_t slots[SLOTS]; /* Room for an agenda, which leaves it all zero. */
    gun guns[MAX_SITES];
    raider raiders[MAX_SITES];
    /* In order of entry. At `end` is one that never enters, which stops every search. */
    lane_creep creeps[MAX_CREEPS + 1];
} field;

static void emit(const field *f, int kind, int tick, int subject, int object, int value) {
    if (f->events) {
        spar_event_emit(f->events, (spar_event){kind, tick, f->lane, subject, object, value});
    }
}

static int crossing_tick(const field *f, const lane_creep *creep) {
    return creep->born + lane_walk(&f->rules->breeds[creep->breed]);
}

static void remove_creep(field *f, lane_creep *creep, int tick) {
    creep->born = GONE;
    f->last_exit = spar_max(f->last_exit, tick);
}

static void shoot(field *f, gun *post, lane_creep *creep, int tick) {
    int damage = post->windows[creep->path].damage;
    post->wake = post->plot->ready = tick + post->reload;
    creep->hp -= damage;
    emit(f, EVENT_SHOT, tick, post->site, creep->id, damage);
    if (creep->hp <= 0) {
        int bounty = f->rules->breeds[creep->breed].bounty;
        (creep->breed == BREED_RAIDER ? f->other : f->side)->gold += bounty;
        f->side->slain++;
        remove_creep(f, creep, tick);
        emit(f, EVENT_KILL, tick, creep->id, post->site, bounty);
    }
}

/* A post shoots the creep in range that entered first. */
static void wake_gun(field *f, gun *post, int tick) {
    const lane_window *windows = post->windows;
    lane_creep *creep = post->first;
    while (tick - creep->born >= windows[creep->path].until) {
        creep++;
    }
    post->first = creep;
    int wake = NEVER;
    for (; creep->born < wake - post->earliest; creep++) {
        const lane_window *window = &windows[creep->path];
        int age = tick - creep->born;
        if (age < window->from) {
            wake = spar_min(wake, creep->born + window->from);
        } else if (age < window->until) {
            shoot(f, post, creep, tick);
            return;
        }
    }
    post->wake = wake;
}

static void strike(field *f, raider *attacker, gun *post, int tick) {
    const lane_rules *r = f->rules;
    lane_plot *plot = post->plot;
    attacker->wake = attacker->creep->ready = tick + r->raider_weapon.reload;
    plot->hp = spar_max(plot->hp - r->raider_weapon.damage, 0);
    f->side->min_hp_percent =
        spar_min(f->side->min_hp_percent, plot->hp * 100 / r->kinds[plot->kind].hp);
    emit(f, EVENT_POST_HIT, tick, attacker->creep->id, post->site, r->raider_weapon.damage);
    if (!plot->hp) {
        emit(f, EVENT_POST_LOST, tick, post->site, plot->kind, 0);
        *plot = (lane_plot){0};
        post->wake = NEVER;
        f->side->built &= ~spar_bit(post->site);
        f->side->posts_lost++;
    }
}

/* A raider strikes the post in range whose site comes first. */
static void wake_raider(field *f, raider *attacker, int tick) {
    const lane_creep *creep = attacker->creep;
    const lane_window *windows = f->rules->strikes + creep->path * f->rules->site_count;
    attacker->wake = NEVER;
    for (gun *post = f->guns; post < f->guns + f->gun_count; post++) {
        const lane_window *window = &windows[post->site];
        if (creep->born + window->until <= tick || !post->plot->hp) {
            continue;
        }
        if (creep->born + window->from <= tick) {
            strike(f, attacker, post, tick);
            return;
        }
        attacker->wake = spar_min(attacker->wake, creep->born + window->from);
    }
}

static void book(agenda *plan, int index, int wake) {
    if (wake >= plan->end) {
        plan->later = spar_min(plan->later, wake);
        return;
    }
    int slot = wake - plan->start;
    plan->ticks |= spar_bit(slot);
    plan->guns[slot] |= spar_bit(index);
}

/* Plays every shot before the tick `until`. */
static void fire_guns(field *f, int until) {
    uint64_t *slots = f->slots;
    while (f->wake < until) {
        agenda plan = {f->wake, spar_min(f->wake + SLOTS, until), NEVER, 0, slots};
        for (int i = 0; i < f->gun_count; i++) {
            book(&plan, i, f->guns[i].wake);
        }
        while (plan.ticks) {
            int slot = spar_bits_pop(&plan.ticks);
            uint64_t due = slots[slot];
            slots[slot] = 0;
            do {
                int i = spar_bits_pop(&due);
                wake_gun(f, &f->guns[i], plan.start + slot);
                book(&plan, i, f->guns[i].wake);
            } while (due);
        }
        f->wake = plan.later;
    }
}

/* Plays every shot and strike before the tick `until`. */
static void exchange_fire(field *f, int until) {
    for (;;) {
        raider *next = NULL;
        for (raider *each = f->raiders; each < f->raiders + f->raider_count; each++) {
            if (each->wake < (next ? next->wake : until)) {
                next = each;
            }
        }
        fire_guns(f, next ? next->wake + 1 : until);
        if (!next) {
            return;
        }
        wake_raider(f, next, next->wake);
    }
}

/* Returns the tick of the next entry. */
static int announce_entries(field *f, int tick) {
    for (; f->unannounced->born <= tick; f->unannounced++) {
        const lane_creep *creep = f->unannounced;
        emit(f, EVENT_SPAWN, tick, creep->id, creep->breed, creep->path % f->rules->width);
    }
    return f->unannounced->born;
}

/* Settles every crossing up to and including `tick`, and returns the tick of the next. */
static int settle_crossings(field *f, int tick) {
    int next = NEVER;
    for (lane_creep *creep = f->creeps; creep < f->end; creep++) {
        if (creep->born == GONE) {
            continue;
        }
        int due = crossing_tick(f, creep);
        if (due > tick) {
            next = spar_min(next, due);
            continue;
        }
        int damage = f->rules->breeds[creep->breed].leak;
        f->side->king_hp -= damage;
        f->side->last_damage += damage;
        f->side->leaks++;
        remove_creep(f, creep, due);
        emit(f, EVENT_LEAK, due, creep->id, creep->breed, damage);
    }
    return next;
}

static void pass_checkpoint(field *f, int tick) {
    exchange_fire(f, tick);
    int entry = f->events ? announce_entries(f, tick) : NEVER;
    f->checkpoint = spar_min(entry, settle_crossings(f, tick));
}

static void add_creep(field *f, lane_creep creep) {
    creep.id = f->side->entered++;
    *f->end++ = creep;
}

static void arm_posts(field *f, lane_plot *plots, int now) {
    const lane_rules *r = f->rules;
    f->gun_count = 0;
    memset(f->slots, 0, sizeof f->slots);
    for (uint64_t sites = f->side->built; sites;) {
        int site = spar_bits_pop(&sites);
        lane_plot *plot = &plots[site];
        if (plot->kind != KIND_SHRINE) {
            f->guns[f->gun_count++] = (gun){.wake = spar_max(plot->ready, now),
                                            .site = site,
                                            .reload = r->kinds[plot->kind].weapon.reload,
                                            .earliest = r->kinds[plot->kind].earliest[site],
                                            .plot = plot,
                                            .windows = lane_shots(r, plot->kind, site),
                                            .first = f->creeps};
        }
    }
}

/* Starts a field with the creeps that the last round left, and the new raiders. */
static void open_field(field *f, lane_state *s, int raiders) {
    f->side = &s->sides[f->lane];
    f->other = &s->sides[!f->lane];
    f->wake = f->last_exit = s->head.ticks;
    f->side->last_damage = 0;
    f->end = f->creeps;
    for (int i = 0; i < f->side->carried; i++) {
        *f->end++ = lane_carried(f->rules, s, f->lane)[i];
    }
    f->unannounced = f->end;
    for (int i = 0; i < raiders; i++) {
        add_creep(f, lane_draw_raider(f->rules, s, f->lane));
    }
    f->raider_count = 0;
    for (lane_creep *creep = f->creeps; creep < f->end; creep++) {
        if (creep->breed == BREED_RAIDER) {
            f->raiders[f->raider_count++] = (raider){spar_max(creep->ready, s->head.ticks), creep};
        }
    }
    arm_posts(f, lane_plots(f->rules, s, f->lane), s->head.ticks);
}

/* A creep that has crossed is out of every window, so when it is settled matters only to a listener
 * or to a King that it might kill. Otherwise all can wait for the end of the round. */
static bool needs_checkpoints(const field *f) {
    int threat = 0;
    for (const lane_creep *creep = f->creeps; creep < f->end; creep++) {
        threat += f->rules->breeds[creep->breed].leak;
    }
    return f->events || threat >= f->side->king_hp;
}

static void close_field(field *f, lane_state *s, bool keep_creeps) {
    lane_creep *kept = lane_carried(f->rules, s, f->lane);
    int count = 0;
    for (const lane_creep *creep = f->creeps; keep_creeps && creep < f->end; creep++) {
        if (creep->born != GONE) {
            kept[count++] = *creep;
        }
    }
    for (int i = count; i < f->side->carried; i++) {
        kept[i] = (lane_creep){0};
    }
    f->side->carried = count;
}

/* Returns the tick before `end` at which a King falls, or NEVER. */
__attribute__((always_inline)) static inline int run_fields(field *fields, int end) {
    for (;;) {
        int tick = spar_min(fields[0].checkpoint, fields[1].checkpoint);
        if (tick >= end) {
            return NEVER;
        }
        bool fell = false;
        for (field *f = fields; f < fields + LANES; f++) {
            if (f->checkpoint == tick) {
                pass_checkpoint(f, tick);
                fell |= f->side->king_hp <= 0;
            }
        }
        if (fell) {
            return tick;
        }
    }
}

/* The same with a frame after each beat. Kept out of line, it costs other matches nothing. */
__attribute__((noinline, cold)) static int watch_fields(field *fields, lane_state *s, int end) {
    lane_beat beat = {.events = fields->events};
    spar_events relay = {.listen = lane_beat_listen, &beat};
    for (field *f = fields; f < fields + LANES; f++) {
        beat.creeps[f->lane] = f->creeps;
        beat.creep_count[f->lane] = (int)(f->end - f->creeps);
        f->events = &relay;
    }
    int fall = NEVER;
    for (int tick = s->head.ticks; fall == NEVER && tick < end;) {
        tick = spar_min(tick + BEAT_TICKS, end);
        fall = run_fields(fields, tick);
        for (field *f = fields; f < fields + LANES; f++) {
            exchange_fire(f, spar_min(fall, tick));
        }
        lane_beat_end(s, &beat, spar_min(fall, tick));
    }
    fields[0].events = fields[1].events = beat.events;
    return fall;
}

static void send_wave(const lane_rules *r, lane_state *s, field *fields) {
    const lane_creep *wave = fields[0].end;
    int count = lane_draw_wave(r, s, fields[0].end);
    for (field *f = fields; f < fields + LANES; f++) {
        for (int i = 0; i < count; i++) {
            add_creep(f, wave[i]);
        }
        *f->end = (lane_creep){.born = NEVER};
        f->checkpoint = needs_checkpoints(f) ? s->head.ticks : NEVER;
    }
}

void lane_fight(const lane_rules *r, lane_state *s, const int *raiders, spar_events *events) {
    field fields[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        fields[lane].rules = r;
        fields[lane].events = events;
        fields[lane].lane = lane;
        open_field(&fields[lane], s, raiders[lane]);
    }
    send_wave(r, s, fields);
    int next_round = s->head.ticks + r->round_ticks;
    int end = next_round + (s->round == r->rounds ? r->longest_walk : 0);
    int fall =
        spar_events_want_frames(events) ? watch_fields(fields, s, end) : run_fields(fields, end);
    for (field *f = fields; f < fields + LANES; f++) {
        exchange_fire(f, spar_min(fall, end));
        bool walking = settle_crossings(f, spar_min(fall, end - 1)) != NEVER;
        /* A King can fall with more creeps afoot than the state has room for, so none is kept. */
        close_field(f, s, walking && fall == NEVER);
    }
    int cleared = spar_max(fields[0].last_exit, fields[1].last_exit);
    s->head.ticks = fall != NEVER ? fall : spar_max(next_round, cleared);
}
