/* The sandstorm, which follows from the run's clock alone. Each period is calm at first, and ends
 * as the storm's back edge leaves the map. */
#include "tower_defense.h"

/* Where an edge is that set out from the left that many ticks ago. */
static int edge(const td_rules *r, const td_stage *stage, int ticks) {
    int width = stage->width * TILE;
    if (ticks < 0) {
        return 0;
    }
    return ticks >= r->storm.sweep ? width : width * ticks / r->storm.sweep;
}

static td_storm storm_at(const td_rules *r, const td_stage *stage, int clock) {
    int length = 2 * r->storm.sweep + r->storm.hold;
    if (!stage->has_storm || !length) {
        return (td_storm){.ticks_to_next = -1};
    }
    int age = clock % r->storm.period - (r->storm.period - length);
    if (age < 0) {
        return (td_storm){.ticks_to_next = -age};
    }
    return (td_storm){edge(r, stage, age - r->storm.sweep - r->storm.hold), edge(r, stage, age),
                      r->storm.period - age, length - age};
}

td_storm td_storm_now(const td_rules *r, const td_state *s) {
    return s->in_lobby ? (td_storm){.ticks_to_next = -1}
                       : storm_at(r, td_stage_of(r, s), s->run.clock);
}

void td_chart_storm(const td_rules *r, td_stage *stage, spar_setup *setup) {
    stage->covered = spar_setup_alloc(setup, (size_t)r->storm.period, sizeof *stage->covered);
    for (int tick = 0; stage->covered && tick < r->storm.period; tick++) {
        td_storm storm = storm_at(r, stage, tick);
        for (int site = 0; site < stage->site_count; site++) {
            int middle = stage->sites[site].x * TILE + TILE / 2;
            stage->covered[tick] |=
                storm.back <= middle && middle < storm.front ? spar_bit32(site) : 0;
        }
    }
}
