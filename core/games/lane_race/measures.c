/* The numbers that the game reports: features, metrics and derived values. */
#include "lane_race.h"

typedef struct measure {
    const char *name;
    const char *help;
} measure;

/* lane_features and lane_metrics write their values in the order of these two lists. */
static const measure features[] = {
    {"round", "The round being shopped for, from 1."},
    {"rounds_left", "Waves still to come, this round's included."},
    {"gold", "What it can still spend."},
    {"income", "What this round paid it, before bounties."},
    {"king_hp", "Its King's health."},
    {"rival_king_hp", "The other King's health."},
    {"last_damage", "What its King lost in the round before."},
    {"free_sites", "Sites that it can still build on."},
    {"rival_gold", "What the other seat had when the shop opened."},
    {"rival_posts", "Posts that the other seat bought in earlier rounds."},
    {"rival_shrines", "Shrines that the other seat bought in earlier rounds."},
    {0},
};

static const measure metrics[] = {
    {"king_hp", "Its King's health, which can end below 0."},
    {"rival_king_hp", "The other King's health."},
    {"king_lead", "Its King's health less the other's."},
    {"gold", "Gold in the bank."},
    {"income", "What a round pays it, before bounties."},
    {"posts", "Posts bought. Opening posts do not count."},
    {"posts_lost", "Its posts that raiders destroyed."},
    {"shrines", "Shrines built."},
    {"sent", "Raiders sent into the other lane."},
    {"leaks", "Creeps, raiders included, that reached its King."},
    {"rival_leaks", "Creeps that reached the other King."},
    {"slain", "Creeps, raiders included, killed in its own lane."},
    {"rival_post_min_hp_percent", "The lowest health of any post in the other lane, at any time."},
    {"round", "The round reached, from 1."},
    {0},
};

void lane_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const lane_rules *r = data;
    const lane_state *s = (const lane_state *)view;
    const lane_side *own = &s->sides[seat];
    const lane_side *other = &s->sides[!seat];
    *values++ = s->round;
    *values++ = r->rounds - s->round + 1;
    *values++ = lane_purse(own);
    *values++ = lane_income(r, own);
    *values++ = own->king_hp;
    *values++ = other->king_hp;
    *values++ = own->last_damage;
    *values++ = __builtin_popcountll(lane_free_sites(r, own));
    *values++ = other->gold;
    *values++ = other->posts;
    *values++ = other->shrines;
    memset(values, 0, (size_t)r->kind_count * sizeof *values);
    lane_count_kinds(r, s, seat, values);
}

/* Orders count only once they are built, so no metric tells of them. */
void lane_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const lane_state *s = (const lane_state *)state;
    const lane_side *own = &s->sides[seat];
    const lane_side *other = &s->sides[!seat];
    *values++ = own->king_hp;
    *values++ = other->king_hp;
    *values++ = own->king_hp - other->king_hp;
    *values++ = own->gold;
    *values++ = lane_income(data, own);
    *values++ = own->posts;
    *values++ = own->posts_lost;
    *values++ = own->shrines;
    *values++ = own->shrines; /* Each sends one raider as it is built. */
    *values++ = own->leaks;
    *values++ = other->leaks;
    *values++ = own->slain;
    *values++ = other->min_hp_percent;
    *values = s->round;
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
        worst = lane_max(worst, last->weight[i] ? r->breeds[i].leak : 0);
    }
    return (int64_t)worst * last->count;
}

static void declare_derived(const lane_rules *r, spar_setup *setup) {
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

void lane_declare_measures(const lane_rules *r, spar_setup *setup) {
    for (const measure *feature = features; feature->name; feature++) {
        spar_setup_feature(setup, feature->name, feature->help);
    }
    for (int kind = 0; kind < r->kind_count; kind++) {
        spar_setup_feature(setup, spar_setup_format(setup, "owned_%s", r->kinds[kind].name),
                           "How many of these it has standing or has bought this round.");
    }
    for (const measure *metric = metrics; metric->name; metric++) {
        spar_setup_metric(setup, metric->name, metric->help);
    }
    spar_setup_role(setup, "lead", "king_lead");
    spar_setup_role(setup, "margin", "king_lead");
    declare_derived(r, setup);
}
