/* The course of a match: pay, shop, build, fight, mend, and the one place where it ends. */
#include "lane_race.h"

static void build(const lane_rules *r, lane_state *s, int lane, int site, int kind,
                  spar_events *events) {
    lane_side *side = &s->sides[lane];
    int price = r->kinds[kind].price[lane];
    lane_plots(r, s, lane)[site] = (lane_plot){.hp = r->kinds[kind].hp, .kind = (int16_t)kind};
    side->built |= spar_bit(site);
    side->gold -= price;
    side->posts += kind >= FIRST_POST_KIND;
    side->shrines += kind == KIND_SHRINE;
    spar_event_emit(events, (spar_event){EVENT_BUILT, s->head.ticks, lane, site, kind, price});
    if (side->built == r->all_sites) {
        spar_event_emit(events, (spar_event){EVENT_SITES_FULL, s->head.ticks, lane});
    }
}

/* Opening posts fill the rows from the King's end, each from its middle outwards. */
static int opening_site(const lane_rules *r, int index) {
    int row = r->site_rows - 1 - index / r->site_columns;
    int turn = index % r->site_columns;
    return row * r->site_columns + r->site_columns / 2 + (turn % 2 ? -(turn + 1) / 2 : turn / 2);
}

static void open_shop(const lane_rules *r, lane_state *s, spar_events *events) {
    s->round++;
    s->head.mover = 0;
    for (int lane = 0; lane < LANES; lane++) {
        int income = lane_income(r, &s->sides[lane]);
        s->sides[lane].gold += income;
        spar_event_emit(events,
                        (spar_event){EVENT_PAID, s->head.ticks, lane, (int)s->round, 0, income});
    }
}

void lane_start(const void *data, spar_state *state, spar_events *events) {
    const lane_rules *r = data;
    lane_state *s = (lane_state *)state;
    for (int lane = 0; lane < LANES; lane++) {
        s->sides[lane].king_hp = r->king_hp;
        s->sides[lane].gold = r->starting_gold[lane];
        s->sides[lane].min_hp_percent = 100;
        for (int i = 0; i < r->opening_posts[lane]; i++) {
            build(r, s, lane, opening_site(r, i), KIND_OPENING, events);
        }
    }
    open_shop(r, s, events);
}

/* Returns how many shrines it built. */
static int fill_orders(const lane_rules *r, lane_state *s, int lane, spar_events *events) {
    lane_side *side = &s->sides[lane];
    int before = side->shrines;
    while (side->ordered) {
        int site = spar_bits_pop(&side->ordered);
        build(r, s, lane, site, lane_plots(r, s, lane)[site].order, events);
    }
    side->owed = 0;
    return side->shrines - before;
}

static void mend_house(const lane_rules *r, lane_state *s, spar_events *events) {
    int full = r->kinds[KIND_OPENING].hp;
    for (uint64_t sites = s->sides[HOUSE_LANE].built; sites;) {
        int site = spar_bits_pop(&sites);
        lane_plot *post = &lane_plots(r, s, HOUSE_LANE)[site];
        int gain = spar_min(full * r->repair_percent / 100, full - post->hp);
        if (gain) {
            post->hp += gain;
            spar_event_emit(events,
                            (spar_event){EVENT_MENDED, s->head.ticks, HOUSE_LANE, site, 0, gain});
        }
    }
}

static bool end_if_over(const lane_rules *r, lane_state *s, spar_events *events) {
    int first = s->sides[0].king_hp;
    int second = s->sides[1].king_hp;
    bool fell = first <= 0 || second <= 0;
    if (!fell && s->round < r->rounds) {
        return false;
    }
    int fallen = first < second ? END_KING0_FELL : END_KING1_FELL;
    spar_state_end(&s->head, fell ? fallen : END_ROUNDS_OVER);
    spar_event_emit(events, (spar_event){EVENT_NEUTRAL_DEFEATED, s->head.ticks, SPAR_NOBODY});
    return true;
}

static void play_round(const lane_rules *r, lane_state *s, spar_events *events) {
    int raiders[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        raiders[!lane] = fill_orders(r, s, lane, events);
    }
    lane_fight(r, s, raiders, events);
    if (end_if_over(r, s, events)) {
        return;
    }
    if (!r->duel) {
        mend_house(r, s, events);
    }
    open_shop(r, s, events);
}

void lane_apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const lane_rules *r = data;
    if (action != ACTION_DONE) {
        lane_order(r, (lane_state *)state, state->mover, action);
    } else if (r->duel && state->mover == 0) {
        state->mover = 1;
    } else {
        play_round(r, (lane_state *)state, events);
    }
}

void lane_result(const void *data, const spar_state *state, spar_result *results) {
    const lane_rules *r = data;
    const lane_side *sides = ((const lane_state *)state)->sides;
    int lead = sides[0].king_hp - sides[1].king_hp;
    if (r->duel) {
        results[0].score = spar_lead_score(lead);
        results[1].score = SPAR_ONE - results[0].score;
    } else {
        results[0].score = lead >= 0 ? SPAR_ONE : 0;
    }
}
