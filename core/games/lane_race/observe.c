/* A seat's view as numbers. Each part has the seat's own lane, and then the other. */
#include "lane_race.h"

/* Some purses and crowds exceed these, which only set the scale. */
enum { RICH = 1000, CROWD = 10 };

static void observe_side(const lane_rules *r, const lane_side *side, spar_observation *out) {
    spar_observation_add(out, side->king_hp, r->king_hp);
    spar_observation_add(out, side->last_damage, r->king_hp);
    spar_observation_add(out, lane_purse(side), RICH);
    spar_observation_add(out, lane_income(r, side), RICH);
}

/* Kind by kind and then site by site, as the actions are. */
static void observe_buildings(const lane_rules *r, const lane_state *s, int lane,
                              spar_observation *out) {
    for (int kind = 0; kind < r->kind_count; kind++) {
        for (int site = 0; site < r->site_count; site++) {
            const lane_plot *plot = &lane_plots(r, s, lane)[site];
            bool stands = (s->sides[lane].built & spar_bit(site)) && plot->kind == kind;
            int full = r->kinds[kind].hp;
            spar_observation_add(out, stands * (plot->hp ? plot->hp : spar_max(full, 1)), full);
        }
    }
}

static void observe_creeps(const lane_rules *r, const lane_state *s, int lane,
                           spar_observation *out) {
    int counts[MAX_BREEDS] = {0};
    for (int i = 0; i < s->sides[lane].carried; i++) {
        counts[lane_carried(r, s, lane)[i].breed]++;
    }
    for (int breed = 0; breed < r->breed_count; breed++) {
        spar_observation_add(out, counts[breed], CROWD);
    }
}

void lane_observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    spar_observation_part(out, "round");
    spar_observation_add(out, s->round, r->rounds);
    spar_observation_part(out, "to_move");
    spar_observation_add(out, view->mover == seat, 1);
    spar_observation_part(out, "sides");
    observe_side(r, &s->sides[seat], out);
    observe_side(r, &s->sides[!seat], out);
    spar_observation_part(out, "buildings");
    observe_buildings(r, s, seat, out);
    observe_buildings(r, s, !seat, out);
    spar_observation_part(out, "creeps");
    observe_creeps(r, s, seat, out);
    observe_creeps(r, s, !seat, out);
    /* The other seat's orders are secret. */
    spar_observation_part(out, "orders");
    for (int kind = KIND_SHRINE; kind < r->kind_count; kind++) {
        for (int site = 0; site < r->site_count; site++) {
            spar_observation_add(out, lane_plots(r, s, seat)[site].order == kind, 1);
        }
    }
}
