/* The numbers that the game reports: features, metrics and derived values. */
#include "lane_race.h"

#define FEATURES(X)                                                                                \
    X("round", s->round, "The round being shopped for, from 1.")                                   \
    X("rounds_left", r->rounds - s->round + 1, "Waves still to come, this round's included.")      \
    X("gold", lane_purse(own), "What it can still spend.")                                         \
    X("income", lane_income(r, own), "What this round paid it, before bounties.")                  \
    X("king_hp", own->king_hp, "Its King's health.")                                               \
    X("rival_king_hp", other->king_hp, "The other King's health.")                                 \
    X("last_damage", own->last_damage, "What its King lost in the round before.")                  \
    X("free_sites", spar_bits_count(lane_free_sites(r, own)), "Sites that it can still build on.") \
    X("rival_gold", other->gold, "What the other seat had when the shop opened.")                  \
    X("rival_posts", other->posts, "Posts that the other seat bought in earlier rounds.")          \
    X("rival_shrines", other->shrines, "Shrines that the other seat bought in earlier rounds.")    \
    for (int kind = 0; kind < r->kind_count; kind++) {                                             \
        X(spar_setup_format(setup, "owned_%s", r->kinds[kind].name), owned[kind],                  \
          "How many of these it has standing or has bought this round.")                           \
    }

/* A shrine sends one raider as it is built, so `sent` counts shrines. */
#define METRICS(X)                                                                                 \
    X("king_hp", own->king_hp, "Its King's health, which can end below 0.")                        \
    X("rival_king_hp", other->king_hp, "The other King's health.")                                 \
    X("king_lead", own->king_hp - other->king_hp, "Its King's health less the other's.")           \
    X("gold", own->gold, "Gold in the bank.")                                                      \
    X("income", lane_income(data, own), "What a round pays it, before bounties.")                  \
    X("posts", own->posts, "Posts bought. Opening posts do not count.")                            \
    X("posts_lost", own->posts_lost, "Its posts that raiders destroyed.")                          \
    X("shrines", own->shrines, "Shrines built.")                                                   \
    X("sent", own->shrines, "Raiders sent into the other lane.")                                   \
    X("leaks", own->leaks, "Creeps, raiders included, that reached its King.")                     \
    X("rival_leaks", other->leaks, "Creeps that reached the other King.")                          \
    X("slain", own->slain, "Creeps, raiders included, killed in its own lane.")                    \
    X("rival_post_min_hp_percent", other->min_hp_percent,                                          \
      "The lowest health of any post in the other lane, at any time.")                             \
    X("round", s->round, "The round reached, from 1.")

void lane_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    const lane_side *own = &s->sides[seat];
    const lane_side *other = &s->sides[!seat];
    int64_t owned[MAX_KINDS];
    memset(owned, 0, (size_t)r->kind_count * sizeof *owned);
    lane_count_kinds(r, s, seat, owned);
    FEATURES(SPAR_WRITE_VALUE);
}

/* Orders count only once they are built, so no metric tells of them. */
void lane_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const lane_state *s = (const lane_state *)state;
    const lane_side *own = &s->sides[seat];
    const lane_side *other = &s->sides[!seat];
    METRICS(SPAR_WRITE_VALUE);
}

/* Seat 0's price for a row of `posts`, or 0 if the data has removed that row. */
static int price_of(const lane_rules *r, const char *name) {
    for (int kind = FIRST_POST_KIND; kind < r->kind_count; kind++) {
        if (strcmp(r->kinds[kind].name, name) == 0) {
            return r->kinds[kind].price[0];
        }
    }
    return 0;
}

/* A price that nothing pays for gets a large number, so that a sweep can pass through 0. */
static void declare_wait(spar_setup *setup, const char *name, int64_t price, int64_t pay,
                         const char *help) {
    enum { FOR_EVER = 1000000000 };
    spar_setup_derived(setup, name, pay ? price : FOR_EVER, pay ? pay : 1,
                       spar_setup_format(setup, "%s 1e9 if there is no pay.", help));
}

static void declare_bastion_cost(const lane_rules *r, spar_setup *setup, int price) {
    const lane_wave *wave = &r->waves[5];
    int64_t pay = (int64_t)r->base_income * wave->total_weight;
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        pay += (int64_t)wave->count * wave->weight[i] * r->breeds[i].bounty;
    }
    declare_wait(setup, "bastion_cost_in_rounds", (int64_t)price * wave->total_weight, pay,
                 "Seat 0's price for tier3, over round 5's base income and mean full bounty.");
}

static int64_t worst_wave_damage(const lane_rules *r) {
    const lane_wave *last = &r->waves[r->rounds];
    int worst = 0;
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        worst = spar_max(worst, last->weight[i] ? r->breeds[i].leak : 0);
    }
    return (int64_t)worst * last->count;
}

void lane_declare_measures(const lane_rules *r, spar_setup *setup) {
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    spar_setup_role(setup, "lead", "king_lead");
    spar_setup_role(setup, "margin", "king_lead");

    int pay = r->shrine_income;
    int payments = pay ? (r->kinds[KIND_SHRINE].price[0] + pay - 1) / pay : 0;
    declare_wait(setup, "shrine_payback_round", payments, pay > 0,
                 "Payments needed to cover seat 0's price for a shrine.");
    int bastion = price_of(r, "tier3");
    if (bastion) {
        declare_bastion_cost(r, setup, bastion);
    }
    int cheap = price_of(r, "tier1");
    if (cheap) {
        spar_setup_derived(setup, "round1_tier1_posts",
                           (r->starting_gold[0] + r->base_income) / cheap, 1,
                           "How many tier1 posts seat 0's first purse buys.");
    }
    spar_setup_derived(setup, "worst_wave_damage", worst_wave_damage(r), 1,
                       "The most that any one wave could take from a King.");
}
