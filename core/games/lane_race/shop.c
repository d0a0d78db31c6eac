/* Buying: the actions and plans, and keeping a round's orders from the other seat. */
#include "lane_race.h"

static spar_action build_action(const lane_rules *r, int kind, int site) {
    return FIRST_BUILD_ACTION + (kind - KIND_SHRINE) * r->site_count + site;
}

/* Declared in this order, a plan that builds has the number of its kind. */
void lane_declare_shop(const lane_rules *r, spar_setup *setup) {
    spar_setup_action(setup, "done", NULL);
    spar_setup_plan(setup, "done", NULL, "Buy no more this round, and keep the rest.");
    spar_setup_tag(setup, "post", "Buying a post of any type.");
    for (int kind = KIND_SHRINE; kind < r->kind_count; kind++) {
        const char *name = r->kinds[kind].name;
        bool shrine = kind == KIND_SHRINE;
        const char *tags = shrine ? name : spar_setup_format(setup, "post+%s", name);
        spar_setup_tag(setup, name, shrine ? "Buying a shrine." : "Buying a post of that type.");
        for (int site = 0; site < r->site_count; site++) {
            spar_setup_action(setup, spar_setup_format(setup, "%s@%s", name, r->sites[site].name),
                              tags);
        }
        spar_setup_plan(setup, spar_setup_format(setup, "build_%s", name), tags,
                        shrine ? "Buy one on the target site, or on the one that posts want least."
                               : "Buy one on the target site, or where it covers the most.");
    }
}

static bool can_afford(const lane_rules *r, const lane_state *s, int lane, int kind) {
    return r->kinds[kind].price[lane] <= lane_purse(&s->sides[lane]);
}

int lane_legal(const void *data, const spar_state *view, spar_action *actions) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    uint64_t open = lane_free_sites(r, &s->sides[view->mover]);
    int count = 0;
    actions[count++] = ACTION_DONE;
    for (int kind = KIND_SHRINE; kind < r->kind_count; kind++) {
        spar_action first = build_action(r, kind, 0);
        for (uint64_t sites = can_afford(r, s, view->mover, kind) ? open : 0; sites;) {
            actions[count++] = first + spar_bits_pop(&sites);
        }
    }
    return count;
}

void lane_order(const lane_rules *r, lane_state *s, int lane, spar_action action) {
    int kind = KIND_SHRINE + (action - FIRST_BUILD_ACTION) / r->site_count;
    int site = (action - FIRST_BUILD_ACTION) % r->site_count;
    s->sides[lane].ordered |= spar_bit(site);
    s->sides[lane].owed += r->kinds[kind].price[lane];
    lane_plots(r, s, lane)[site].order = (int16_t)kind;
}

static spar_action try_build(const lane_rules *r, const lane_state *s, int lane, int kind,
                             int target) {
    uint64_t open = lane_free_sites(r, &s->sides[lane]);
    if (target != SPAR_ANY_TARGET) {
        open &= target >= 0 && target < r->site_count ? spar_bit(target) : 0;
    }
    if (!open || !can_afford(r, s, lane, kind)) {
        return SPAR_NO_ACTION;
    }
    const uint8_t *best = r->kinds[kind].ranking;
    while (!(open & spar_bit(*best))) {
        best++;
    }
    return build_action(r, kind, *best);
}

spar_action lane_plan_action(const void *data, const spar_state *view, spar_plan plan) {
    if (plan.kind == PLAN_DONE) {
        return ACTION_DONE;
    }
    return try_build(data, (const lane_state *)view, view->mover, plan.kind, plan.target);
}

void lane_count_kinds(const lane_rules *r, const lane_state *s, int lane, int64_t *counts) {
    const lane_plot *plots = lane_plots(r, s, lane);
    for (uint64_t sites = s->sides[lane].built; sites;) {
        counts[plots[spar_bits_pop(&sites)].kind]++;
    }
    for (uint64_t sites = s->sides[lane].ordered; sites;) {
        counts[plots[spar_bits_pop(&sites)].order]++;
    }
}

void lane_hide(const void *data, spar_state *state, int seat) {
    lane_state *s = (lane_state *)state;
    lane_side *other = &s->sides[!seat];
    lane_plot *plots = lane_plots(data, s, !seat);
    while (other->ordered) {
        plots[spar_bits_pop(&other->ordered)].order = 0;
    }
    other->owed = 0;
}

/* A kind on sale, the likelier the more of it the lane already has. */
static int guess_wish(const lane_rules *r, const int64_t *owned, spar_rng *rng) {
    enum { HABIT = 3 };
    int total = 0;
    for (int kind = KIND_SHRINE; kind < r->kind_count; kind++) {
        total += 1 + HABIT * (int)owned[kind];
    }
    int kind = KIND_OPENING;
    for (int lot = spar_rng_below(rng, total); lot >= 0;) {
        lot -= 1 + HABIT * (int)owned[++kind];
    }
    return kind;
}

/* Only seat 0 can have finished unseen. It buys what it wishes for until it has to save up. */
void lane_sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    const lane_rules *r = data;
    lane_state *s = (lane_state *)state;
    lane_hide(data, state, seat);
    if (seat != 1 || state->mover != 1) {
        return;
    }
    int64_t owned[MAX_KINDS] = {0};
    lane_count_kinds(r, s, 0, owned);
    for (;;) {
        spar_action action = try_build(r, s, 0, guess_wish(r, owned, rng), SPAR_ANY_TARGET);
        if (action == SPAR_NO_ACTION) {
            return;
        }
        lane_order(r, s, 0, action);
    }
}
