/* Fights, claims and captures. All sides of a round strike at once. */
#include "territory.h"

typedef struct party {
    int64_t power;
    int64_t taken;
    int fighters;
    const territory_link *front; /* Its first stack. */
} party;

typedef struct fight {
    party parties[MAX_SEATS]; /* Only those of the seats present are set. */
    unsigned present;         /* A bit for each seat with units here, or with the tile. */
    unsigned armies;          /* And for each with army. */
} fight;

static inline party *party_of(fight *f, int seat, const territory_link *front) {
    if (!(f->present >> seat & 1)) {
        f->present |= 1U << seat;
        f->parties[seat] = (party){.front = front};
    }
    return &f->parties[seat];
}

/* It takes the dead out of the tile's list as it goes, since a long fight leaves many. */
static inline void muster(territory_run *run, int at, fight *f) {
    const territory_rules *r = run->r;
    f->present = f->armies = 0;
    for (territory_link **next = &run->here[at], *link; (link = *next);) {
        const territory_stack *stack = link->stack;
        if (!stack->count) {
            *next = link->next;
            continue;
        }
        next = &link->next;
        party *own = party_of(f, link->seat, link);
        if (territory_is_fighter(stack->type)) {
            if (own->fighters < r->front) {
                own->power += (int64_t)spar_min(r->front - own->fighters, stack->count) *
                              r->units[stack->type].damage[stack->level];
            }
            own->fighters += stack->count;
            f->armies |= (unsigned)(stack->type == ARMY) << link->seat;
        }
    }
}

static inline void slay(territory_run *run, const fight *f, int seat, territory_stack *stack,
                        int dead) {
    if (stack->type != ARMY) {
        territory_remove_units(run, seat, stack, dead, EVENT_KILLED);
        return;
    }
    int64_t might = (int64_t)dead * run->r->units[ARMY].might[stack->level];
    for (uint32_t rest = f->present & ~(1U << seat); rest;) {
        territory_side *side = territory_side_of(run->r, run->s, spar_bits_pop32(&rest));
        side->army_slain = spar_min64(side->army_slain + might, MOST);
    }
    stack->count -= dead;
    territory_emit(run, EVENT_KILLED, seat, stack->tile, ARMY, dead);
}

/* Those that hit hardest stand in front, and are hit first. */
static inline void take_losses(territory_run *run, const fight *f, int seat) {
    int64_t damage = f->parties[seat].taken;
    for (const territory_link *link = f->parties[seat].front; link && damage; link = link->next) {
        if (link->seat != seat) {
            continue;
        }
        territory_stack *stack = link->stack;
        int hp = run->r->units[stack->type].hp[stack->level];
        damage += stack->wound;
        stack->wound = 0;
        if (damage >= hp) {
            int dead = spar_min64(damage / hp, stack->count);
            damage -= (int64_t)dead * hp;
            slay(run, f, seat, stack, dead);
        }
        if (stack->count) {
            stack->wound = (int32_t)damage;
            return;
        }
    }
}

/* The strongest of the seats with army here, or SPAR_NOBODY if two tie. */
static int captor_of(const fight *f, int owner) {
    int captor = SPAR_NOBODY;
    int64_t most = -1;
    for (uint32_t rest = f->armies; rest;) {
        int seat = spar_bits_pop32(&rest);
        if (seat != owner && f->parties[seat].power >= most) {
            captor = f->parties[seat].power > most ? seat : SPAR_NOBODY;
            most = f->parties[seat].power;
        }
    }
    return captor;
}

static void empty_pool(territory_run *run, int at, territory_tile *tile, const fight *f) {
    int owner = tile->owner - 1;
    if (tile->level > 1) {
        territory_emit(run, EVENT_LEVEL_LOST, owner, at, 0, tile->level);
        if (tile->project) {
            territory_cancel_project(run, at);
        }
        territory_set_level(run, at, tile->level - 1);
        return;
    }
    int captor = captor_of(f, owner);
    run->fallen |= territory_is_home(tile->duty) ? 1U << owner : 0;
    tile->hp = 0;
    territory_set_owner(run, at, captor);
    if (captor != SPAR_NOBODY) {
        territory_side_of(run->r, run->s, captor)->captures += owner != SPAR_NOBODY;
        territory_emit(run, owner == SPAR_NOBODY ? EVENT_CLAIMED : EVENT_CAPTURED, captor, at,
                       owner, 1);
    }
}

/* Each side's power is split evenly among the other sides. */
static inline void trade_blows(fight *f) {
    unsigned sides = f->present;
    unsigned others = sides & (sides - 1);
    if (!(others & (others - 1))) {
        f->parties[spar_bits_first(sides)].taken = f->parties[spar_bits_first(others)].power;
        f->parties[spar_bits_first(others)].taken = f->parties[spar_bits_first(sides)].power;
        return;
    }
    int rivals = -1;
    int64_t total = 0;
    for (uint32_t rest = sides; rest;) {
        total += f->parties[spar_bits_pop32(&rest)].power;
        rivals++;
    }
    for (uint32_t rest = sides; rest;) {
        party *own = &f->parties[spar_bits_pop32(&rest)];
        own->taken = (total - own->power) / spar_max(rivals, 1);
    }
}

/* Returns what the tile itself takes. */
static inline int64_t defend(territory_run *run, const territory_tile *tile, fight *f) {
    const territory_rules *r = run->r;
    party *own = party_of(f, tile->owner - 1, NULL);
    own->power += tile->level * (r->tile_damage + territory_power(r, tile->type, EFFECT_TRAP));
    trade_blows(f);
    if (territory_is_home(tile->duty) && own->taken) {
        territory_side_of(r, run->s, tile->owner - 1)->siege_rounds++;
    }
    int64_t whole = r->cover + own->fighters;
    int64_t share = own->taken / whole * r->cover + own->taken % whole * r->cover / whole;
    own->taken -= share;
    return share;
}

/* False once there is nothing more to fight about. A tile without an owner is attacked only by an
 * army that has it to itself. */
static bool fight_on(territory_run *run, int at) {
    territory_tile *tile = territory_tile_at(run->r, run->s, at);
    fight f;
    muster(run, at, &f);
    unsigned foes = tile->owner ? f.present & ~(1U << (tile->owner - 1)) : f.present;
    bool is_alone = !(foes & (foes - 1));
    int64_t damage = 0;
    if (tile->owner ? !foes : is_alone && !f.armies) {
        return false;
    }
    if (tile->owner) {
        damage = defend(run, tile, &f);
        territory_note_hurt(run, at);
    } else if (is_alone) {
        damage = f.parties[spar_bits_first(foes)].power;
    } else {
        trade_blows(&f);
    }
    for (uint32_t rest = f.present; rest;) {
        take_losses(run, &f, spar_bits_pop32(&rest));
    }
    if (damage < tile->hp) {
        tile->hp -= (int32_t)damage;
    } else if (tile->owner || is_alone) {
        empty_pool(run, at, tile, &f);
    }
    return true;
}

static void knock_out(territory_run *run, int seat) {
    const territory_side *side = territory_side_of(run->r, run->s, seat);
    territory_stack *stack = territory_stacks(run->r, side);
    run->s->out_at[seat] = run->s->head.ticks + 1;
    territory_emit(run, EVENT_OUT, seat, run->r->frames[seat].home, 0, 1);
    for (int i = 0; i < side->stack_count; i++, stack++) {
        if (stack->count) {
            territory_remove_units(run, seat, stack, stack->count, EVENT_DISBANDED);
        }
    }
    for (int at = 0; at < run->r->tiles; at++) {
        if (territory_owns(territory_tile_at(run->r, run->s, at), seat)) {
            territory_set_owner(run, at, SPAR_NOBODY);
        }
    }
}

void territory_fight_round(territory_run *run) {
    int kept = 0;
    run->fallen = 0;
    for (int i = 0; i < run->fight_count; i++) {
        int at = run->fights[i];
        if (fight_on(run, at)) {
            run->fights[kept++] = (int16_t)at;
        } else {
            run->listed[at] &= ~LISTED_FIGHT;
        }
    }
    run->fight_count = kept;
    for (uint32_t rest = run->fallen; rest;) {
        knock_out(run, spar_bits_pop32(&rest));
    }
}
