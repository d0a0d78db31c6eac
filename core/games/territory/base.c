/* The plans that build. They lay a base out on the plots round the home, and join those in one
 * circuit that gatherers and engineers walk for ever. */
#include "plans.h"

static const territory_order no_order = {0};

static const territory_tile *own_plot(const territory_planner *p, int plot) {
    return territory_own_tile(p, territory_plot(p->r, p->seat, plot));
}

static bool is_free(const territory_planner *p, int plot, const territory_tile *tile) {
    return tile->flags & TILE_FRESH && plot != p->r->gate;
}

/* Returns what they cost. */
static inline territory_goods count_spawns(const territory_rules *r, const territory_tile *tile,
                                           int type, territory_base *base) {
    base->army_rate += type == ARMY ? tile->level : 0;
    return r->types[tile->type].costs[type][tile->level];
}

territory_base territory_survey_base(const territory_planner *p) {
    const territory_rules *r = p->r;
    territory_base base = {0};
    territory_goods spent = {0}; /* In a spawn cycle. */
    int made[RESOURCES] = {0};   /* In percent of a level-1 producer. */
    for (const territory_tile *tile;
         base.owned < r->plot_count && (tile = own_plot(p, base.owned));) {
        base.free += is_free(p, base.owned++, tile);
        base.projects += tile->project != NO_PROJECT;
        if (territory_is_duty(tile->duty, DUTY_PRODUCE, RESOURCES)) {
            base.producers++;
            made[tile->duty - DUTY_PRODUCE] += tile->level * r->types[tile->type].yield;
        } else if (territory_is_duty(tile->duty, DUTY_SPAWN, PATH_TYPES)) {
            base.spawners[tile->duty - DUTY_SPAWN]++;
            spent += count_spawns(r, tile, tile->duty - DUTY_SPAWN, &base);
        } else if (territory_is_home(tile->duty)) {
            spent += count_spawns(r, tile, tile->duty - DUTY_HOME, &base) - r->trickle;
        } else {
            base.towers += tile->duty == DUTY_TOWER;
        }
    }
    int64_t most = INT64_MIN;
    int yield = spar_max(1, r->produce_amount * r->spawn_seconds);
    for (int i = 0; i < RESOURCES; i++) {
        int64_t lack = 100LL * spent[i] * r->produce_seconds / yield - made[i];
        if (lack > most) {
            base.scarcest = i;
            most = lack;
        }
    }
    base.shortfall = spar_clamp64(most, 0, MOST);
    return base;
}

static bool is_in_use(const territory_planner *p, int plot) {
    int at = territory_plot(p->r, p->seat, plot);
    const territory_tile *tile = territory_planned_tile(p, at);
    return tile->duty != DUTY_PASS || tile->project || territory_tree(p->r, tile, GATHERER)[0] ||
           at == p->target;
}

/* The circuit takes in the plots up to the last that is in use, and stops short of a lost one. */
static int circuit_size(const territory_planner *p) {
    int size = 0;
    while (size < p->r->plot_count && own_plot(p, size)) {
        size++;
    }
    while (size > 1 && !is_in_use(p, size - 1)) {
        size--;
    }
    return size;
}

int territory_circuit_onward(const territory_planner *p, int at) {
    int size = circuit_size(p);
    for (int plot = 0; plot < size && size > 1; plot++) {
        if (territory_plot(p->r, p->seat, plot) == at) {
            return territory_beside(p->r, at, p->r->frames[p->seat].circuit[size][plot]);
        }
    }
    return at;
}

static territory_order mend_circuit(const territory_planner *p, int type) {
    const territory_rules *r = p->r;
    int size = circuit_size(p);
    for (int plot = size - 1; plot >= 0 && size > 1; plot--) {
        int at = territory_plot(r, p->seat, plot);
        int step = territory_tree(r, territory_planned_tile(p, at), type)[0];
        if (territory_step_way(step) != r->frames[p->seat].circuit[size][plot]) {
            return (territory_order){at, ACTION_PATH + type};
        }
    }
    return no_order;
}

territory_order territory_plan_supply(const territory_planner *p) {
    return p->side->units[GATHERER] ? mend_circuit(p, GATHERER) : no_order;
}

territory_order territory_plan_staff(const territory_planner *p) {
    return p->side->units[ENGINEER] ? mend_circuit(p, ENGINEER) : no_order;
}

static territory_order set_duty(const territory_planner *p, int at, int duty) {
    const territory_tile *tile = territory_own_tile(p, at);
    return tile && territory_duties_open(tile) >> duty & 1
               ? (territory_order){at, ACTION_DUTY + duty}
               : no_order;
}

static territory_order build_on_free_plot(const territory_planner *p, int duty) {
    const territory_tile *tile;
    for (int plot = 1; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (is_free(p, plot, tile) && !tile->project) {
            return set_duty(p, territory_plot(p->r, p->seat, plot), duty);
        }
    }
    return no_order;
}

territory_order territory_plan_build(const territory_planner *p, int duty) {
    return p->target == SPAR_ANY_TARGET ? build_on_free_plot(p, duty)
                                        : set_duty(p, p->target, duty);
}

/* Beyond the plots a tower takes no workplace. It builds none within sight of another. */
territory_order territory_plan_outpost(const territory_planner *p) {
    const territory_rules *r = p->r;
    const int16_t *from_rival = r->frames[territory_nearest_rival(p)].order;
    int site = NOWHERE;
    int tower = NOWHERE;
    for (int i = r->tiles - 1; i >= 0; i--) {
        const territory_tile *tile = territory_own_tile(p, from_rival[i]);
        if (tile && r->frames[p->seat].rank[from_rival[i]] >= r->plot_count) {
            site = tile->flags & TILE_FRESH ? from_rival[i] : site;
            tower = tile->duty == DUTY_TOWER ? from_rival[i] : tower;
        }
    }
    if (site == NOWHERE ||
        (tower != NOWHERE && territory_distance(r, tower, site) <= r->tower_vision)) {
        return no_order;
    }
    return set_duty(p, site, DUTY_TOWER);
}

territory_order territory_plan_produce(const territory_planner *p) {
    int resource = p->target == SPAR_ANY_TARGET ? territory_survey_base(p).scarcest : p->target - 1;
    return resource >= 0 && resource < RESOURCES ? build_on_free_plot(p, DUTY_PRODUCE + resource)
                                                 : no_order;
}

static territory_order raise_tile(const territory_planner *p, int at) {
    const territory_tile *tile = territory_own_tile(p, at);
    return tile && !tile->project && tile->level < p->r->max_level
               ? (territory_order){at, ACTION_RAISE}
               : no_order;
}

/* Every level adds as much as the last and costs more, so the lowest tile is the best buy. */
static territory_order raise_lowest(const territory_planner *p, int duty) {
    territory_order best = no_order;
    int lowest = p->r->max_level;
    const territory_tile *tile;
    for (int plot = 1; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (tile->duty == duty && !tile->project && tile->level < lowest) {
            lowest = tile->level;
            best = (territory_order){territory_plot(p->r, p->seat, plot), ACTION_RAISE};
        }
    }
    return best;
}

territory_order territory_plan_raise(const territory_planner *p) {
    if (p->target != SPAR_ANY_TARGET) {
        return raise_tile(p, p->target);
    }
    territory_base base = territory_survey_base(p);
    return raise_lowest(p, base.shortfall > 0 ? DUTY_PRODUCE + base.scarcest : DUTY_SPAWN + ARMY);
}

/* Best is a type that keeps the tile's rule, and then one with the same kind of rule. */
static territory_order convert_tile(const territory_planner *p, int at) {
    const territory_tile *tile = territory_own_tile(p, at);
    territory_order best = no_order;
    int closest = DUTIES;
    for (int type = 1; tile && territory_can_convert(p->r, tile) && type < p->r->type_count;
         type++) {
        int gap = p->r->types[type].duty - tile->duty;
        gap = spar_max(gap, -gap);
        if (p->r->types[type].weight[territory_biomes(p->r, p->s)[at]] && gap < closest) {
            closest = gap;
            best = (territory_order){at, ACTION_CONVERT + type};
        }
    }
    return best;
}

territory_order territory_plan_convert(const territory_planner *p) {
    return convert_tile(p, territory_aim(p, territory_gate(p)));
}

/* It keeps to the highest plain tile that some type of its biome would let keep its rule. */
territory_order territory_plan_improve(const territory_planner *p) {
    const territory_rules *r = p->r;
    int best = NOWHERE;
    int highest = 0;
    const territory_tile *tile;
    for (int plot = 1; plot < r->plot_count && (tile = own_plot(p, plot)); plot++) {
        int at = territory_plot(r, p->seat, plot);
        for (int type = GENERIC + 1; tile->type == GENERIC && tile->duty != DUTY_PASS &&
                                     tile->level > highest && type < r->type_count;
             type++) {
            if (r->types[type].duty == tile->duty &&
                r->types[type].weight[territory_biomes(r, p->s)[at]]) {
                best = at;
                highest = tile->level;
            }
        }
    }
    if (best == NOWHERE) {
        return no_order;
    }
    return highest < r->max_level ? raise_tile(p, best) : convert_tile(p, best);
}

territory_order territory_plan_home(const territory_planner *p) {
    int type = territory_aim(p, DEFENDER);
    return type < PATH_TYPES ? set_duty(p, territory_plot(p->r, p->seat, 0), DUTY_HOME + type)
                             : no_order;
}

/* What a spawner's project has set aside would pay for units at once. */
territory_order territory_plan_cancel(const territory_planner *p) {
    const territory_tile *tile;
    if (p->target != SPAR_ANY_TARGET) {
        tile = territory_own_tile(p, p->target);
        return tile && tile->project ? (territory_order){p->target, ACTION_CANCEL} : no_order;
    }
    for (int plot = 0; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        int type = territory_spawned_by(tile->duty);
        if (tile->flags & TILE_FUNDED && type >= 0 && territory_is_fighter(type)) {
            return (territory_order){territory_plot(p->r, p->seat, plot), ACTION_CANCEL};
        }
    }
    return no_order;
}

territory_order territory_plan_retire(const territory_planner *p) {
    int type = territory_aim(p, GATHERER);
    const territory_tile *tile;
    for (int plot = 1; type < PATH_TYPES && plot < p->r->plot_count && (tile = own_plot(p, plot));
         plot++) {
        if (tile->duty == DUTY_SPAWN + type) {
            return set_duty(p, territory_plot(p->r, p->seat, plot), DUTY_SPAWN + ARMY);
        }
    }
    return no_order;
}

static territory_order merge_on(const territory_planner *p, int at, int type) {
    const territory_tile *tile = territory_own_tile(p, at);
    return tile && tile->level < UPGRADE_LEVEL ? raise_tile(p, at)
                                               : set_duty(p, at, DUTY_UPGRADE + type);
}

territory_order territory_plan_merge(const territory_planner *p) {
    return merge_on(p, territory_aim(p, territory_gate(p)), ARMY);
}

/* Defenders stand on the gate, and the circuit passes through it. */
territory_order territory_plan_merge_other(const territory_planner *p) {
    int type = territory_aim(p, DEFENDER);
    return type < PATH_TYPES && p->side->units[type] ? merge_on(p, territory_gate(p), type)
                                                     : no_order;
}

/* Follows the defenders' way from a tile, to the first one that sends them wrong. */
static territory_order lead_defenders(const territory_planner *p, int at, int goal) {
    for (int end = at; territory_own_tile(p, at); at = end) {
        if (!territory_leads_toward(p, at, DEFENDER, goal, &end)) {
            return (territory_order){at, ACTION_PATH + DEFENDER};
        }
        if (at == goal) {
            break;
        }
    }
    return no_order;
}

territory_order territory_plan_fortify(const territory_planner *p) {
    int goal = territory_aim(p, territory_gate(p));
    bool has_spawner = false;
    const territory_tile *tile;
    for (int plot = 0; plot < p->r->plot_count && (tile = own_plot(p, plot)); plot++) {
        if (territory_spawned_by(tile->duty) == DEFENDER) {
            territory_order order = lead_defenders(p, territory_plot(p->r, p->seat, plot), goal);
            if (order.verb != ACTION_DONE) {
                return order;
            }
            has_spawner |= !territory_is_home(tile->duty);
        }
    }
    return has_spawner ? no_order : build_on_free_plot(p, DUTY_SPAWN + DEFENDER);
}

territory_order territory_plan_raise_gate(const territory_planner *p) {
    return raise_tile(p, territory_gate(p));
}
