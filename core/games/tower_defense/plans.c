/* Plans: each stands for one order, which it gives once the seat can pay for it. */
#include "tower_defense.h"

/* After these come build_<tower> and level_<tower> for each tower, then card_<card>. */
enum {
    PLAN_DONE,
    PLAN_BUILD_FEWEST,
    PLAN_LEVEL_LOWEST,
    PLAN_LEVEL_HIGHEST,
    PLAN_LEVEL_BEST,
    PLAN_CARD,
    PLAN_PLAY,
    PLAN_BUY_STAGE,
    FIRST_KIND_PLAN
};

enum { ANY_KIND = -1 };

static const td_order NO_ORDER = {.where = -1};

#define PLAN_FEATURES(X)                                                                           \
    X("price", price, "What its next action costs, or -1 if it has none.")                         \
    X("level", has_site ? s->run.towers[order.where].level : 0,                                    \
      "The level of the tower that it would grow, or 0.")                                          \
    X("neighbours", neighbours, "Other seats' towers within three tiles of its site.")

void td_declare_plans(const td_rules *r, spar_setup *setup) {
    PLAN_FEATURES(SPAR_DECLARE_PLAN_FEATURE);
    spar_setup_plan(setup, "done", NULL, "Buy no more before this wave.");
    spar_setup_plan(
        setup, "build_fewest", NULL,
        "Build the type that it has fewest of. Target n takes the n-th choice, from 0.");
    spar_setup_plan(setup, "level_lowest", "level", "Level its lowest tower.");
    spar_setup_plan(setup, "level_highest", "level", "Level its highest tower that can grow.");
    spar_setup_plan(setup, "level_best", "level",
                    "Level the tower that seems to gain most damage for the gold.");
    spar_setup_plan(setup, "card", "card",
                    "Pick a card for its highest tower that has one to pick. Target n takes only "
                    "each tower's n-th card, from 0.");
    spar_setup_plan(
        setup, "play", NULL,
        "Try for the next medal of the target stage, or for the one that seems easiest.");
    spar_setup_plan(setup, "buy_stage", NULL, "Buy the target stage, or the cheapest locked one.");
    for (const td_kind *kind = r->kinds; kind < r->kinds + r->kind_count; kind++) {
        spar_setup_plan(setup, spar_setup_format(setup, "build_%s", kind->name), kind->name,
                        "Build one on the target site, or where it does the most.");
        spar_setup_plan(setup, spar_setup_format(setup, "level_%s", kind->name),
                        spar_setup_format(setup, "level+%s", kind->name),
                        "Level the one on the target site, or the one that seems to gain most.");
    }
    for (const td_card *card = r->cards; card < r->cards + r->card_count; card++) {
        spar_setup_plan(setup, spar_setup_format(setup, "card_%s", card->name),
                        spar_setup_format(setup, "card+%s", card->name),
                        "Pick it for the target site, or for the highest tower that can.");
    }
    spar_setup_max_plans(setup,
                         FIRST_KIND_PLAN + 2 * r->kind_count + r->card_count + 2 * MAX_STAGES);
}

/* The members of a set that a plan's target allows. */
static uint32_t aimed(uint32_t set, int target) {
    if (target == SPAR_ANY_TARGET) {
        return set;
    }
    return target >= 0 && target < 32 ? set & spar_bit32(target) : 0;
}

/* What an aura there would lend its strength to, whoever owns it. */
static int64_t unboosted_worth(const td_rules *r, const td_state *s, int site, int radius) {
    const td_place *sites = td_stage_of(r, s)->sites;
    int64_t worth = 0;
    for (uint32_t built = s->run.built; built;) {
        int other = spar_bits_pop32(&built);
        const td_tower *tower = &s->run.towers[other];
        if (!tower->boost && td_is_within(sites[site], sites[other], radius)) {
            worth += r->kinds[tower->kind].rate[tower->level];
        }
    }
    return worth;
}

static td_order choose_site(const td_rules *r, const td_state *s, int kind, int target) {
    const td_stage *stage = td_stage_of(r, s);
    const td_effect *effect = &r->kinds[kind].effect;
    uint32_t open = aimed(td_free_sites(r, s), target);
    td_order best = NO_ORDER;
    int64_t most = -1;
    for (int i = 0; i < stage->site_count; i++) {
        int site = stage->ranking[kind][i];
        if (!(open & spar_bit32(site))) {
            continue;
        }
        if (effect->form != AURA) {
            return (td_order){DO_BUILD, kind, site};
        }
        int64_t worth = unboosted_worth(r, s, site, effect->numbers[RADIUS]);
        if (worth > most) {
            best = (td_order){DO_BUILD, kind, site};
            most = worth;
        }
    }
    return best;
}

/* The types by how many the mover has, and then in the order of their table. */
static td_order choose_fewest(const td_rules *r, const td_state *s, int skipped) {
    uint8_t counts[MAX_KINDS] = {0};
    for (uint32_t sites = s->run.owned[s->head.mover]; sites;) {
        counts[s->run.towers[spar_bits_pop32(&sites)].kind]++;
    }
    for (int count = 0; count <= MAX_SITES; count++) {
        for (int kind = 0; kind < r->kind_count; kind++) {
            if (counts[kind] != count) {
                continue;
            }
            if (skipped <= 0) {
                return choose_site(r, s, kind, SPAR_ANY_TARGET);
            }
            skipped--;
        }
    }
    return NO_ORDER;
}

static int64_t level_gain(const td_rules *r, const td_tower *tower, int levels) {
    const td_kind *kind = &r->kinds[tower->kind];
    int64_t gain = (int64_t)(kind->rate[tower->level + levels] - kind->rate[tower->level]) *
                   td_leverage(tower) / 100;
    return gain / (kind->ups_cost[tower->ups + levels] - kind->ups_cost[tower->ups]);
}

static td_order choose_level(const td_rules *r, const td_state *s, int plan, int kind, int target) {
    td_order best = NO_ORDER;
    int64_t most = INT64_MIN;
    for (uint32_t sites = aimed(s->run.owned[s->head.mover], target); sites;) {
        int site = spar_bits_pop32(&sites);
        const td_tower *tower = &s->run.towers[site];
        int levels = td_next_levels(r, tower);
        if (!levels || (kind != ANY_KIND && kind != tower->kind)) {
            continue;
        }
        int64_t merit = plan == PLAN_LEVEL_HIGHEST ? tower->level : -tower->level;
        if (plan == PLAN_LEVEL_BEST) {
            merit = level_gain(r, tower, levels);
        }
        if (merit > most) {
            best = (td_order){DO_LEVEL, 0, site};
            most = merit;
        }
    }
    return best;
}

static td_order choose_card(const td_rules *r, const td_state *s, uint32_t sites, int kind,
                            uint32_t slots) {
    td_order best = NO_ORDER;
    int highest = 0;
    while (sites) {
        int site = spar_bits_pop32(&sites);
        const td_tower *tower = &s->run.towers[site];
        const td_kind *own = &r->kinds[tower->kind];
        if (tower->level <= highest || tower->level < r->levels_per_rank ||
            (kind != ANY_KIND && kind != tower->kind)) {
            continue;
        }
        for (int slot = 0; slot < own->card_count; slot++) {
            if (slots & spar_bit32(slot) && td_can_rank(r, tower, &r->cards[own->cards[slot]])) {
                best = (td_order){DO_CARD, own->cards[slot], site};
                highest = tower->level;
                break;
            }
        }
    }
    return best;
}

/* A stage that has just beaten it seems a tier harder. One with every medal comes last. */
static td_order choose_stage(const td_rules *r, const td_state *s, td_verb verb, int target) {
    uint32_t all = spar_bit32(r->stage_count) - 1;
    td_order best = NO_ORDER;
    int least = INT32_MAX;
    for (uint32_t stages = aimed(verb == DO_BUY ? all & ~s->open_stages : s->open_stages, target);
         stages;) {
        int stage = spar_bits_pop32(&stages);
        int medals = spar_bits_count(s->medals[stage]);
        int hardness = medals == TIERS ? UINT8_MAX : medals + s->failures[stage];
        int burden = verb == DO_BUY ? r->stages[stage].price : hardness;
        if (burden < least) {
            best = (td_order){verb, spar_min(medals, ENDLESS), stage};
            least = burden;
        }
    }
    return best;
}

static td_order choose_for_content(const td_rules *r, const td_state *s, spar_plan plan) {
    int index = plan.kind - FIRST_KIND_PLAN;
    if (index >= 2 * r->kind_count) {
        const td_card *card = &r->cards[index - 2 * r->kind_count];
        return choose_card(r, s, aimed(s->run.owned[s->head.mover], plan.target), card->kind,
                           spar_bit32(card->slot));
    }
    return index % 2 ? choose_level(r, s, PLAN_LEVEL_BEST, index / 2, plan.target)
                     : choose_site(r, s, index / 2, plan.target);
}

static td_order choose(const td_rules *r, const td_state *s, spar_plan plan) {
    if ((plan.kind == PLAN_PLAY || plan.kind == PLAN_BUY_STAGE) != s->in_lobby) {
        return NO_ORDER;
    }
    switch (plan.kind) {
    case PLAN_DONE:
        return (td_order){DO_DONE};
    case PLAN_BUILD_FEWEST:
        return choose_fewest(r, s, plan.target);
    case PLAN_LEVEL_LOWEST:
    case PLAN_LEVEL_HIGHEST:
    case PLAN_LEVEL_BEST:
        return choose_level(r, s, plan.kind, ANY_KIND, plan.target);
    case PLAN_CARD:
        return choose_card(r, s, s->run.owned[s->head.mover], ANY_KIND,
                           aimed(UINT32_MAX, plan.target));
    case PLAN_PLAY:
    case PLAN_BUY_STAGE:
        return choose_stage(r, s, plan.kind == PLAN_PLAY ? DO_PLAY : DO_BUY, plan.target);
    default:
        return choose_for_content(r, s, plan);
    }
}

spar_action td_plan_action(const void *data, const spar_state *view, spar_plan plan) {
    const td_state *s = (const td_state *)view;
    td_order order = choose(data, s, plan);
    return order.where >= 0 && td_can(data, s, order) ? td_encode(data, order) : SPAR_NO_ACTION;
}

void td_plan_features(const void *data, const spar_state *view, spar_plan plan, int64_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    td_order order = choose(r, s, plan);
    int price = order.where >= 0 ? td_price(r, s, order) : -1;
    bool has_site = price >= 0 && !s->in_lobby && order.verb != DO_DONE;
    const td_place *sites = td_stage_of(r, s)->sites;
    int neighbours = 0;
    for (uint32_t others = s->run.built & ~s->run.owned[view->mover]; has_site && others;) {
        neighbours += td_is_within(sites[order.where], sites[spar_bits_pop32(&others)], 3 * TILE);
    }
    PLAN_FEATURES(SPAR_WRITE_VALUE);
}

/* The plans for each tower and card cover what the general ones do. */
int td_plans(const void *data, const spar_state *view, spar_plan *plans) {
    const td_rules *r = data;
    int count = 0;
    if (((const td_state *)view)->in_lobby) {
        for (int stage = 0; stage < r->stage_count; stage++) {
            plans[count++] = (spar_plan){PLAN_BUY_STAGE, stage};
            plans[count++] = (spar_plan){PLAN_PLAY, stage};
        }
        return count;
    }
    plans[count++] = (spar_plan){PLAN_DONE, SPAR_ANY_TARGET};
    for (int i = 0; i < 2 * r->kind_count + r->card_count; i++) {
        plans[count++] = (spar_plan){FIRST_KIND_PLAN + i, SPAR_ANY_TARGET};
    }
    return count;
}

void td_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name) {
    const td_rules *r = data;
    bool is_stage = plan.kind == PLAN_PLAY || plan.kind == PLAN_BUY_STAGE;
    if (is_stage && plan.target >= 0 && plan.target < r->stage_count) {
        spar_text_add(name, "%s", r->stages[plan.target].name);
    } else if (is_stage || plan.kind == PLAN_BUILD_FEWEST || plan.kind == PLAN_CARD) {
        spar_text_add(name, "(choice %lld)", plan.target + 1LL);
    } else {
        spar_text_add(name, "on site %d", plan.target);
    }
}
