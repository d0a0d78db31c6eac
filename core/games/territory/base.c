/* The plans that build. They lay a base out on the plots round the home, and join those in one
 * circuit that gatherers and engineers walk for ever. */
#include "plans.h"

static const land_order no_order = {0};

static const land_tile *own_plot(const land_planner *p, int plot) {
    return land_own_tile(p, land_plot(p->r, p->seat, plot));
}

static bool is_free(const land_planner *p, int plot, const land_tile *tile) {
    return tile->flags & TILE_FRESH && plot != p->r->gate;
}

/* Returns what they cost. */
static inline land_goods count_spawns(const land_rules *r, const land_tile *tile, int type,
                                      land_base *base) {
    base->army_rate += type == ARMY ? tile->level : 0;
    return r->types[tile->type].costs[type][tile->level];
}

land_base land_survey_base(const land_planner *p) {
    const land_rules *r = p->r;
    land_base base = {0};
    land_goods spent = {0};    /* In a spawn cycle. */
    int made[RESOURCES] = {0}; /* In percent of a level-1 producer. */
    for (const land_tile *tile; base.owned < r->plot_count && (tile = own_plot(p, base.owned));) {
        base.free += is_free(p, base.owned++, tile);
        base.projects += tile->project != NO_PROJECT;
        if (land_is_duty(tile->duty, DUTY_PRODUCE, RESOURCES)) {
            base.producers++;
            made[tile->duty - DUTY_PRODUCE] += tile->level * r->types[tile->type].yield;
        } else if (land_is_duty(tile->duty, DUTY_SPAWN, PATH_TYPES)) {
            base.spawners[tile->duty - DUTY_SPAWN]++;
            spent += count_spawns(r, tile, tile->duty - DUTY_SPAWN, &base);
        } else if (land_is_home(tile->duty)) {
            spent += count_spawns(r, tile, tile->duty - DUTY_HOME, &base) - r->trickle;
        } else {
            base.towers += tile->duty == DUTY_TOWER;
        }
    }
    int64_t most = INT64_MIN;
    int yield = land_max(1, r->produce_amount * r->spawn_seconds);
    for (int i = 0; i < RESOURCES; i++) {
        int64_t lack = 100LL * spent[i] * r->produce_seconds / yield - made[i];
        base.scarcest = lack > most ? i : base.scarcest;
        most = lack > most ? lack : most;
    }
    base.shortfall = most > 0 ? land_at_most(most, MOST) : 0;
    return base;
}

static bool is_in_use(const land_planner *p, int plot) {
    int at = land_plot(p->r, p->seat, plot);
    const land_tile *tile = land_planned_tile(p, at);
    return tile->duty != DUTY_PASS || tile->project || land_tree(p->r, tile, GATHERER)[0] ||
           at == p->target;
}

/* The circuit takes in the plots up to the last that is in use, and stops short of a lost one. */
static int circuit_size(const land_planner *p) {
    int size = 0;
    while (size < p->r->plot_count && own_plot(p, size)) {
        size++;
    }
    while (size > 1 && !is_in_use(p, size - 1)) {
        size--;
    }
    return size;
}

int land_circuit_onward(const land_planner *p, int at) {
    int size = circuit_size(p);
    for (int plot = 0; plot < size && size > 1; plot++) {
        if (land_plot(p->r, p->seat, plot) == at) {
            return land_beside(p->r, at, p->r->frames[p->seat].circuit[size][plot]);
        }
    }
    return at;
}

static land_order mend_circuit(const land_planner *p, int type) {
    const land_rules *r = p->r;
    int size = circuit_size(p);
    for (int plot = size - 1; plot >= 0 && size > 1; plot--) {
        int at = land_plot(r, p->seat, plot);
        int step = land_tree(r, land_planned_tile(p, at), type)[0];
        if (land_step_way(step) != r->frames[p->seat].circuit[size][plot]) {
            return (land_order){at, ACTION_PATH + type};
        }
    }
    return no_order;
}

land_order land_plan_supply(const land_planner *p) {
    return p->side->units[GATHERER] ? mend_circuit(p, GATHERER) : no_order;
}

land_order land_plan_staff(const land_planner *p) {
    return p->side->units[ENGINEER] ? mend_circuit(p, ENGINEER) : no_order;
}

static land_order set_duty(const land_planner *p, int at, int duty) {
    const land_tile *tile = land_own_tile(p, at);
    return tile && land_duties_open(tile) >> duty & 1 ? (land_order){at, ACTION_DUTY + duty}
                                                      : no_order;
}

static land_order build_on_free_plot(const land_planner *p, int duty) {
    const land_tile *tile;
    for (int plot = 1; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (is_free(p, plot, tile) && !tile->project) {
            return set_duty(p, land_plot(p->r, p->seat, plot), duty);
        }
    }
    return no_order;
}

land_order land_plan_build(const land_planner *p, int duty) {
    return p->target == SPAR_ANY_TARGET ? build_on_free_plot(p, duty)
                                        : set_duty(p, p->target, duty);
}

land_order land_plan_produce(const land_planner *p) {
    int resource = p->target == SPAR_ANY_TARGET ? land_survey_base(p).scarcest : p->target - 1;
    return resource >= 0 && resource < RESOURCES ? build_on_free_plot(p, DUTY_PRODUCE + resource)
                                                 : no_order;
}

static land_order raise_tile(const land_planner *p, int at) {
    const land_tile *tile = land_own_tile(p, at);
    return tile && !tile->project && tile->level < p->r->max_level ? (land_order){at, ACTION_RAISE}
                                                                   : no_order;
}

/* Every level adds as much as the last and costs more, so the lowest tile is the best buy. */
static land_order raise_lowest(const land_planner *p, int duty) {
    land_order best = no_order;
    int lowest = p->r->max_level;
    const land_tile *tile;
    for (int plot = 1; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (tile->duty == duty && !tile->project && tile->level < lowest) {
            lowest = tile->level;
            best = (land_order){land_plot(p->r, p->seat, plot), ACTION_RAISE};
        }
    }
    return best;
}

land_order land_plan_raise(const land_planner *p) {
    if (p->target != SPAR_ANY_TARGET) {
        return raise_tile(p, p->target);
    }
    land_base base = land_survey_base(p);
    return raise_lowest(p, base.shortfall > 0 ? DUTY_PRODUCE + base.scarcest : DUTY_SPAWN + ARMY);
}

/* Best is a type that keeps the tile's rule, and then one with the same kind of rule. */
static land_order convert_tile(const land_planner *p, int at) {
    const land_tile *tile = land_own_tile(p, at);
    land_order best = no_order;
    int closest = DUTIES;
    for (int type = 1; tile && land_can_convert(p->r, tile) && type < p->r->type_count; type++) {
        int gap = p->r->types[type].duty - tile->duty;
        gap = land_max(gap, -gap);
        if (p->r->types[type].weight[land_biomes(p->r, p->s)[at]] && gap < closest) {
            closest = gap;
            best = (land_order){at, ACTION_CONVERT + type};
        }
    }
    return best;
}

land_order land_plan_convert(const land_planner *p) {
    return convert_tile(p, land_aim(p, land_gate(p)));
}

land_order land_plan_retire(const land_planner *p) {
    int type = land_aim(p, GATHERER);
    const land_tile *tile;
    for (int plot = 1; type < PATH_TYPES && plot < p->r->plot_count && (tile = own_plot(p, plot));
         plot++) {
        if (tile->duty == DUTY_SPAWN + type) {
            return set_duty(p, land_plot(p->r, p->seat, plot), DUTY_SPAWN + ARMY);
        }
    }
    return no_order;
}

land_order land_plan_merge(const land_planner *p) {
    int at = land_aim(p, land_gate(p));
    land_order order = set_duty(p, at, DUTY_UPGRADE + ARMY);
    const land_tile *tile = land_own_tile(p, at);
    return tile && tile->level < UPGRADE_LEVEL ? raise_tile(p, at) : order;
}

/* Follows the defenders' way from a tile, to the first one that sends them wrong. */
static land_order lead_defenders(const land_planner *p, int at, int goal) {
    for (int end = at; land_own_tile(p, at); at = end) {
        if (!land_leads_toward(p, at, DEFENDER, goal, &end)) {
            return (land_order){at, ACTION_PATH + DEFENDER};
        }
        if (at == goal) {
            break;
        }
    }
    return no_order;
}

land_order land_plan_fortify(const land_planner *p) {
    int goal = land_aim(p, land_gate(p));
    bool has_spawner = false;
    const land_tile *tile;
    for (int plot = 0; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (land_spawned_by(tile->duty) == DEFENDER) {
            land_order order = lead_defenders(p, land_plot(p->r, p->seat, plot), goal);
            if (order.verb != ACTION_DONE) {
                return order;
            }
            has_spawner |= !land_is_home(tile->duty);
        }
    }
    return has_spawner ? no_order : build_on_free_plot(p, DUTY_SPAWN + DEFENDER);
}

land_order land_plan_raise_gate(const land_planner *p) {
    return raise_tile(p, land_gate(p));
}
