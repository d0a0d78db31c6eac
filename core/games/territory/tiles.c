/* What changing a tile's rule, level or owner brings. */
#include "territory.h"

/* Half-filled merges are lost, and a tower's scouts live on without it. */
static void release_units(territory_run *run, int at) {
    territory_tile *tile = territory_tile_at(run->r, run->s, at);
    int seat = tile->owner - 1;
    const territory_side *side = territory_side_of(run->r, run->s, seat);
    territory_stack *stack = territory_stacks(run->r, side);
    for (int i = 0; i < side->stack_count; i++, stack++) {
        if (stack->tile == at && stack->is_held && stack->count) {
            territory_remove_units(run, seat, stack, stack->count, EVENT_SCRAPPED);
        }
        if (stack->type == SCOUT && stack->tower == at + 1) {
            stack->tower = 0;
        }
    }
    tile->scouts = 0;
    tile->respawn = 0;
}

void territory_set_duty(territory_run *run, int at, int duty) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, at);
    if (tile->duty >= DUTY_UPGRADE && !territory_is_home(duty)) {
        release_units(run, at);
    }
    bool produces = territory_is_duty(duty, DUTY_PRODUCE, RESOURCES);
    tile->duty = (uint8_t)duty;
    tile->due = (uint16_t)(run->now + (produces ? r->produce_seconds : r->spawn_seconds));
    tile->flags &= ~TILE_FRESH;
    run->knows_wakes = false;
}

/* A tree loses its newest steps first, and those are never the parents of older ones. */
void territory_set_level(territory_run *run, int at, int level) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, at);
    if (level < territory_level_needed(tile->duty)) {
        territory_set_duty(run, at, DUTY_PASS);
    }
    run->knows_wakes = false;
    tile->level = (uint8_t)level;
    tile->hp = territory_full_hp(r, tile);
    for (int type = 0; type < PATH_TYPES; type++) {
        memset(territory_tree(r, tile, type) + level, 0, (size_t)(r->max_level - level));
    }
    /* Units that an upgrade tile holds go free once their level is no longer below its own. */
    for (territory_link *link = run->here[at]; link; link = link->next) {
        link->stack->is_held &= link->stack->level < level;
    }
    for (int i = 0; i < RESOURCES; i++) {
        territory_store(run, at, tile, i, 0);
    }
}

void territory_count_bonus(const territory_rules *r, territory_state *s, const territory_tile *tile,
                           int sign) {
    if (tile->owner) {
        territory_side_of(r, s, tile->owner - 1)->bonus +=
            sign * territory_power(r, tile->type, EFFECT_NEXUS);
    }
}

void territory_set_owner(territory_run *run, int at, int seat) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, at);
    int loser = tile->owner - 1;
    if (tile->owner) {
        territory_cancel_project(run, at);
        territory_set_duty(run, at, DUTY_PASS);
        memset(tile->trees, 0, PATH_TYPES * (size_t)r->max_level);
        tile->hp = spar_min(tile->hp, territory_full_hp(r, tile));
    }
    territory_count_bonus(r, run->s, tile, -1);
    tile->owner = run->owners[at] = (uint8_t)(seat + 1);
    territory_count_bonus(r, run->s, tile, 1);
    if (tile->owner) {
        territory_set_duty(run, at, r->types[tile->type].duty);
        territory_set_level(run, at, 1);
        tile->flags |= tile->type == GENERIC ? TILE_FRESH : 0;
        territory_note_busy(run, at);
    }
    if (loser >= 0) {
        /* It saw the tile fall, even if it sees nothing of it by the next turn. */
        territory_sight *sight = &territory_sights(territory_side_of(r, run->s, loser))[at];
        territory_sight last = territory_sight_of(r, tile);
        last.seen = sight->seen;
        last.foes = sight->foes;
        *sight = last;
    }
}
