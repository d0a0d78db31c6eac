/* The sandstorm, which follows from the run's clock alone. Each period is calm at first, and ends
 * as the storm's back edge leaves the map. */
#include "tower_defense.h"

/* Where an edge is that set out from the left that many ticks ago. */
static int edge(const td_rules *r, const td_stage *stage, int ticks) {
    int width = stage->width * TILE;
    return ticks < 0 ? 0 : ticks >= r->storm.sweep ? width : width * ticks / r->storm.sweep;
}

td_storm td_storm_now(const td_rules *r, const td_state *s) {
    const td_stage *stage = td_stage_of(r, s);
    int length = 2 * r->storm.sweep + r->storm.hold;
    if (!stage->has_storm || !length || s->in_lobby) {
        return (td_storm){.ticks_to_next = -1};
    }
    int age = s->run.clock % r->storm.period - (r->storm.period - length);
    if (age < 0) {
        return (td_storm){.ticks_to_next = -age};
    }
    return (td_storm){edge(r, stage, age - r->storm.sweep - r->storm.hold), edge(r, stage, age),
                      r->storm.period - age, length - age};
}

uint32_t td_storm_sites(const td_rules *r, const td_state *s) {
    const td_stage *stage = td_stage_of(r, s);
    td_storm storm = td_storm_now(r, s);
    if (storm.front - storm.back == stage->width * TILE) {
        return s->run.built;
    }
    uint32_t covered = 0;
    for (uint32_t sites = storm.ticks_left ? s->run.built : 0; sites;) {
        int site = td_pop(&sites);
        int middle = stage->sites[site].x * TILE + TILE / 2;
        covered |= storm.back <= middle && middle < storm.front ? td_bit(site) : 0;
    }
    return covered;
}
