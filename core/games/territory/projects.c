/* Projects, and the engineers who stop to work on them. */
#include "territory.h"

/* Whatever would change it also cancels the project, so it need not be stored. */
territory_price territory_project_price(const territory_rules *r, const territory_tile *tile) {
    if (tile->project == PROJECT_RULE) {
        return tile->type == GENERIC ? r->standard : r->special;
    }
    if (tile->project == PROJECT_CONVERT) {
        return r->convert;
    }
    territory_price price = {.work = r->raise.work * tile->level};
    for (int i = 0; i < RESOURCES; i++) {
        price.cost[i] = r->raise.cost[i] * tile->level;
    }
    return price;
}

void territory_fund_project(const territory_rules *r, territory_tile *tile) {
    territory_price price = territory_project_price(r, tile);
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
static void close_project(territory_run *run, int at, territory_tile *tile) {
    const territory_side *side = territory_side_of(run->r, run->s, tile->owner - 1);
    territory_stack *stack = territory_stacks(run->r, side);
    for (int i = 0; i < side->stack_count; i++, stack++) {
        if (stack->tile == at && stack->type == ENGINEER) {
            stack->stop = 0;
        }
    }
    tile->project = tile->aim = 0;
    tile->work = 0;
    tile->flags &= ~TILE_FUNDED;
}

void territory_cancel_project(territory_run *run, int at) {
    territory_tile *tile = territory_tile_at(run->r, run->s, at);
    if (tile->flags & TILE_FUNDED) {
        territory_price price = territory_project_price(run->r, tile);
        for (int i = 0; i < RESOURCES; i++) {
            territory_store(run, at, tile, i, price.cost[i]);
        }
    }
    close_project(run, at, tile);
}

static void finish_project(territory_run *run, int at, territory_tile *tile) {
    const territory_rules *r = run->r;
    int seat = tile->owner - 1;
    int kind = tile->project;
    int aim = tile->aim;
    territory_price price = territory_project_price(r, tile);
    for (int i = 0; i < RESOURCES; i++) {
        territory_emit(run, EVENT_SPENT, seat, at, i, price.cost[i]);
    }
    close_project(run, at, tile);
    if (kind == PROJECT_RULE) {
        territory_set_duty(run, at, aim);
    } else if (kind == PROJECT_RAISE) {
        territory_set_level(run, at, tile->level + 1);
    } else {
        tile->type = (uint8_t)aim;
        territory_count_bonus(r, run->s, tile, 1);
        territory_set_duty(run, at, r->types[aim].duty);
        territory_set_level(run, at, 1);
    }
    territory_note_busy(run, at);
    territory_side_of(r, run->s, seat)->projects[kind - 1]++;
    territory_emit(run, EVENT_PROJECT_DONE, seat, at, kind, tile->level);
}

void territory_start_stop(territory_run *run, territory_stack *stack) {
    const territory_tile *tile = territory_tile_at(run->r, run->s, stack->tile);
    if (tile->flags & TILE_FUNDED || tile->hp < territory_full_hp(run->r, tile)) {
        stack->stop = run->now + run->r->stop_seconds;
        run->next_stop = spar_min(run->next_stop, stack->stop);
    }
}

static void end_stop(territory_run *run, territory_stack *stack) {
    const territory_rules *r = run->r;
    territory_tile *tile = territory_tile_at(r, run->s, stack->tile);
    stack->stop = 0;
    if (!(tile->flags & TILE_FUNDED)) {
        return;
    }
    int needed = territory_project_price(r, tile).work;
    int percent = 100 + territory_power(r, tile->type, EFFECT_WORKS);
    int64_t work = (int64_t)stack->count * r->work[stack->level] * percent / 100;
    tile->work = spar_min64(tile->work + work, needed);
    if (tile->work == needed) {
        finish_project(run, stack->tile, tile);
    }
}

void territory_end_stops(territory_run *run) {
    run->next_stop = INT32_MAX;
    for (int i = 0; i < run->link_count; i++) {
        territory_stack *stack = run->links[i].stack;
        if (stack->type != ENGINEER || !stack->stop) {
            continue;
        }
        if (stack->stop <= run->now) {
            end_stop(run, stack);
        } else {
            run->next_stop = spar_min(run->next_stop, stack->stop);
        }
    }
}
