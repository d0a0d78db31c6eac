/* What an owned tile does as the seconds pass: it produces, spawns and heals. */
#include "territory.h"

static inline void produce(territory_run *run, int at, territory_tile *tile, int first, int count,
                           int amount) {
    const territory_rules *r = run->r;
    territory_side *side = territory_side_of(r, run->s, tile->owner - 1);
    int percent = r->types[tile->type].yield + spar_min(side->bonus, MAX_BONUS);
    int made = amount * percent / 100;
    side->worked[territory_is_home(tile->duty) ? RULE_HOME : RULE_PRODUCER] += made * count;
    for (int resource = first; resource < first + count; resource++) {
        territory_emit(run, EVENT_PRODUCED, tile->owner - 1, at, resource, made);
        territory_store(run, at, tile, resource, made);
    }
}

/* Whether any amount is below 0, by their sign bits. */
static inline bool is_short(territory_goods goods) {
    uint64_t halves[2];
    memcpy(halves, &goods, sizeof halves);
    return (halves[0] | halves[1]) & UINT64_C(0x8000000080000000);
}

/* It makes as many as it can pay for, up to its level. */
static void spawn(territory_run *run, int at, territory_tile *tile, int type) {
    const territory_rules *r = run->r;
    int seat = tile->owner - 1;
    territory_goods stock;
    memcpy(&stock, tile->stock, sizeof stock);
    const territory_goods *costs = r->types[tile->type].costs[type];
    int count = tile->level;
    while (count && is_short(stock - costs[count])) {
        count--;
    }
    if (!count) {
        return;
    }
    territory_stack units = {count, .tile = (int16_t)at, .type = type, .level = r->spawn_level};
    if (!territory_add_units(run, seat, &units)) {
        return;
    }
    stock -= costs[count];
    memcpy(tile->stock, &stock, sizeof stock);
    for (int i = 0; run->events && i < RESOURCES; i++) {
        territory_emit(run, EVENT_SPENT, seat, at, i, costs[count][i]);
    }
    territory_side *side = territory_side_of(r, run->s, seat);
    side->spawned += count;
    side->army_spawned += type == ARMY ? count : 0;
    side->worked[RULE_SPAWN + type] += territory_is_home(tile->duty) ? 0 : count;
    territory_emit(run, EVENT_SPAWNED, seat, at, type, count);
}

static void end_cycle(territory_run *run, int at, territory_tile *tile) {
    const territory_rules *r = run->r;
    int duty = tile->duty;
    int type = territory_spawned_by(duty);
    tile->due = (uint16_t)(run->now + (type < 0 ? r->produce_seconds : r->spawn_seconds));
    if (territory_is_duty(duty, DUTY_PRODUCE, RESOURCES)) {
        produce(run, at, tile, duty - DUTY_PRODUCE, 1, r->produce_amount * tile->level);
    } else if (territory_is_home(duty)) {
        produce(run, at, tile, 0, RESOURCES, r->trickle);
    }
    if (territory_awaits_materials(tile)) {
        territory_fund_project(r, tile);
    }
    if (type >= 0) {
        spawn(run, at, tile, type);
    }
}

/* A new tower or level is manned at once. The dead are replaced one at a time. */
static void keep_scouts(territory_run *run, int at, territory_tile *tile) {
    const territory_rules *r = run->r;
    int seat = tile->owner - 1;
    int wanted = tile->duty == DUTY_TOWER ? tile->level : 1;
    territory_stack scout = {1, .tile = (int16_t)at, .type = SCOUT, .level = r->spawn_level,
                             .tower = at + 1};
    while (tile->scouts < wanted && tile->respawn <= run->now &&
           territory_add_units(run, seat, &scout)) {
        tile->scouts++;
        tile->respawn = (uint16_t)(tile->respawn ? run->now + r->respawn_seconds : 0);
        territory_side_of(r, run->s, seat)->worked[RULE_TOWER] += tile->duty == DUTY_TOWER;
        territory_emit(run, EVENT_SPAWNED, seat, at, SCOUT, 1);
    }
    if (tile->scouts >= wanted) {
        tile->respawn = 0;
    }
    /* One that found no stack to spare tries again whenever any rule acts. */
    run->knows_wakes &= tile->scouts >= wanted || tile->respawn > run->now;
}

static void heal(territory_run *run, int at, territory_tile *tile) {
    const territory_rules *r = run->r;
    int engineers = 0;
    int defenders = 0;
    for (const territory_link *link = run->here[at]; link; link = link->next) {
        const territory_stack *stack = link->stack;
        if (stack->count && !territory_owns(tile, link->seat)) {
            return;
        }
        engineers += stack->type == ENGINEER && stack->stop ? stack->count : 0;
        defenders += stack->type == DEFENDER && !stack->route ? stack->count : 0;
    }
    engineers = spar_min(engineers, r->regen_cap);
    defenders = spar_min(defenders, r->regen_cap - engineers);
    int gain = r->regen + engineers * r->regen_engineer + defenders * r->regen_defender;
    tile->hp = spar_min(tile->hp + gain, territory_full_hp(r, tile));
}

/* Returns the next second at which the tile's rule acts. */
static int work_tile(territory_run *run, int at) {
    territory_tile *tile = territory_tile_at(run->r, run->s, at);
    if (tile->duty == DUTY_PASS) {
        return INT16_MAX;
    }
    if (tile->due <= run->now) {
        end_cycle(run, at, tile);
    }
    if (tile->duty < DUTY_TOWER || (territory_is_home(tile->duty) && tile->scouts)) {
        return tile->due;
    }
    keep_scouts(run, at, tile);
    return tile->respawn ? spar_min(tile->due, tile->respawn) : tile->due;
}

void territory_work_tiles(territory_run *run) {
    int16_t now = (int16_t)run->now;
    int16_t *wakes = run->wakes;
    int count = run->busy_count;
    if (!run->knows_wakes) {
        memset(wakes, 0, (size_t)count * sizeof *wakes);
        run->knows_wakes = true;
    }
    for (int i = 0; i < count; i++) {
        if (wakes[i] <= now) {
            wakes[i] = (int16_t)work_tile(run, run->busy[i]);
        }
    }
    int16_t next = INT16_MAX;
    for (int i = 0; i < count; i++) {
        next = wakes[i] < next ? wakes[i] : next;
    }
    run->next_work = next;
}

void territory_heal_tiles(territory_run *run) {
    for (int i = 0; i < run->hurt_count; i++) {
        territory_tile *tile = territory_tile_at(run->r, run->s, run->hurt[i]);
        if (tile->owner) {
            heal(run, run->hurt[i], tile);
        }
    }
}
