/* Projects, and the engineers who stop to work on them. */
#include "territory.h"

/* Whatever would change it also cancels the project, so it need not be stored. */
land_price land_project_price(const land_rules *r, const land_tile *tile) {
    if (tile->project == PROJECT_RULE) {
        return tile->type == GENERIC ? r->standard : r->special;
    }
    if (tile->project == PROJECT_CONVERT) {
        return r->convert;
    }
    land_price price = {.work = r->raise.work * tile->level};
    for (int i = 0; i < RESOURCES; i++) {
        price.cost[i] = r->raise.cost[i] * tile->level;
    }
    return price;
}

void land_fund_project(const land_rules *r, land_tile *tile) {
    land_price price = land_project_price(r, tile);
    for (int i = 0; i < RESOURCES; i++) {
        if (tile->stock[i] < price.cost[i]) {
            return;
        }
    }
    for (int i = 0; i < RESOURCES; i++) {
        tile->stock[i] -= price.cost[i];
    }
    tile->flags |= TILE_FUNDED;
}

/* Engineers leave with the project, so that half a stop is never credited to the next one. */
static void close_project(land_run *run, int at, land_tile *tile) {
    const land_side *side = land_side_of(run->r, run->s, tile->owner - 1);
    land_stack *stack = land_stacks(run->r, side);
    for (int i = 0; i < side->stack_count; i++, stack++) {
        if (stack->tile == at && stack->type == ENGINEER) {
            stack->stop = 0;
        }
    }
    tile->project = tile->aim = 0;
    tile->work = 0;
    tile->flags &= ~TILE_FUNDED;
}

void land_cancel_project(land_run *run, int at) {
    land_tile *tile = land_tile_at(run->r, run->s, at);
    if (tile->flags & TILE_FUNDED) {
        land_price price = land_project_price(run->r, tile);
        for (int i = 0; i < RESOURCES; i++) {
            land_store(run, at, tile, i, price.cost[i]);
        }
    }
    close_project(run, at, tile);
}

static void finish_project(land_run *run, int at, land_tile *tile) {
    const land_rules *r = run->r;
    int seat = tile->owner - 1;
    int kind = tile->project;
    int aim = tile->aim;
    land_price price = land_project_price(r, tile);
    for (int i = 0; i < RESOURCES; i++) {
        land_tell(run, EVENT_SPENT, seat, at, i, price.cost[i]);
    }
    close_project(run, at, tile);
    if (kind == PROJECT_RULE) {
        land_set_duty(run, at, aim);
    } else if (kind == PROJECT_RAISE) {
        land_set_level(run, at, tile->level + 1);
    } else {
        tile->type = (uint8_t)aim;
        land_count_bonus(r, run->s, tile, 1);
        land_set_duty(run, at, r->types[aim].duty);
        land_set_level(run, at, 1);
    }
    land_note_busy(run, at);
    land_side_of(r, run->s, seat)->projects[kind - 1]++;
    land_tell(run, EVENT_PROJECT_DONE, seat, at, kind, tile->level);
}

void land_start_stop(land_run *run, land_stack *stack) {
    const land_tile *tile = land_tile_at(run->r, run->s, stack->tile);
    if (tile->flags & TILE_FUNDED || tile->hp < land_full_hp(run->r, tile)) {
        stack->stop = run->now + run->r->stop_seconds;
        run->next_stop = land_min(run->next_stop, stack->stop);
    }
}

static void end_stop(land_run *run, land_stack *stack) {
    const land_rules *r = run->r;
    land_tile *tile = land_tile_at(r, run->s, stack->tile);
    stack->stop = 0;
    if (!(tile->flags & TILE_FUNDED)) {
        return;
    }
    int needed = land_project_price(r, tile).work;
    int percent = 100 + land_power(r, tile->type, EFFECT_WORKS);
    int64_t work = (int64_t)stack->count * r->work[stack->level] * percent / 100;
    tile->work = land_at_most(tile->work + work, needed);
    if (tile->work == needed) {
        finish_project(run, stack->tile, tile);
    }
}

void land_end_stops(land_run *run) {
    run->next_stop = INT32_MAX;
    for (int i = 0; i < run->link_count; i++) {
        land_stack *stack = run->links[i].stack;
        if (stack->type != ENGINEER || !stack->stop) {
            continue;
        }
        if (stack->stop <= run->now) {
            end_stop(run, stack);
        } else {
            run->next_stop = land_min(run->next_stop, stack->stop);
        }
    }
}
