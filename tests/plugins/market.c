/* A test game that uses what the reference games do not: items from data, values for one seat, any
 * number of seats, co-op, sealed orders, choices in chains, and plans with targets.
 *
 * Each round every seat secretly picks an item and then how many to buy, or passes. When all have
 * chosen, each gains its items' worth and a die. */
#include <spar/fields.h>

enum { MAX_ITEMS = 200, MAX_SEATS = 4, MAX_AMOUNT = 3 };
enum { PASS, FIRST_AMOUNT, FIRST_ITEM = FIRST_AMOUNT + MAX_AMOUNT };
enum { PLAN_PASS, PLAN_BUY };
enum { BOUGHT, PURSE_FULL };

typedef struct rules {
    int seats;
    int rounds;
    int purse_cap;
    bool coop;
    int gold[MAX_SEATS];
    int items;
    int price[MAX_ITEMS];
    int worth[MAX_ITEMS];
    int tag[MAX_ITEMS];
} rules;

typedef struct trader {
    int32_t gold;
    int32_t points;
    int32_t item; /* From 1; 0 for none. */
    int32_t amount;
} trader;

typedef struct market {
    spar_state head; /* A tick is one round. */
    spar_rng luck;
    trader traders[MAX_SEATS];
    int32_t owned[]; /* For each seat, how many of each item. */
} market;

static const spar_param params[] = {
    {"seats", SPAR_INT, "2", 1, MAX_SEATS, .help = "How many play."},
    {"rounds", SPAR_INT, "5", 1, 100, .help = "How long."},
    {"mode", SPAR_CHOICE, "rivals", .choices = "rivals|coop", .help = "Who shares a score."},
    {"gold", SPAR_INT, "10", 0, 1000, .help = "The first purse.", .flags = SPAR_PER_SEAT},
    {"purse_cap", SPAR_INT, "20", 0, 1000, .help = "Income beyond this is lost."},
    {"items.*.price", SPAR_INT, NULL, 1, 10000, .help = "What one costs."},
    {"items.*.worth", SPAR_REAL, "1", 0, 100, .help = "What one scores."},
    {"items.*.open", SPAR_BOOL, "true", .help = "Whether it is worth anything."},
    {0},
};

#define FEATURES(X) X("gold", ((const market *)view)->traders[seat].gold, "The purse.")

#define METRICS(X)                                                                                 \
    X("points", m->traders[seat].points, "In tenths.")                                             \
    for (int item = 0; item < r->items; item++) {                                                  \
        X(spar_setup_format(setup, "owned_%s", spar_setup_key(setup, item, "items")),              \
          m->owned[seat * r->items + item], "How many it bought.")                                 \
    }

static void compile_items(rules *r, spar_setup *setup) {
    r->items = spar_setup_count_within(setup, "items", 0, MAX_ITEMS);
    for (int i = 0; i < r->items; i++) {
        const char *key = spar_setup_key(setup, i, "items");
        r->price[i] = spar_setup_int(setup, "items.%s.price", key);
        r->worth[i] = spar_setup_fixed(setup, 10, "items.%s.worth", key) *
                      spar_setup_bool(setup, "items.%s.open", key);
        r->tag[i] = spar_setup_tag(setup, key, "Choosing that item, and how many of it.");
        spar_setup_action(setup, spar_setup_format(setup, "buy_%s", key), key);
    }
}

static void compile(void *data, spar_setup *setup) {
    rules *r = data;
    r->seats = spar_setup_int(setup, "seats");
    r->rounds = spar_setup_int(setup, "rounds");
    r->purse_cap = spar_setup_int(setup, "purse_cap");
    r->coop = spar_setup_choice(setup, "mode") == 1;
    if (r->coop) {
        spar_setup_cooperative(setup);
    }
    for (int seat = 0; seat < r->seats; seat++) {
        r->gold[seat] = spar_setup_int(setup, "seat%d.gold", seat);
    }
    spar_setup_action(setup, "pass", NULL);
    for (int amount = 1; amount <= MAX_AMOUNT; amount++) {
        spar_setup_action(setup, spar_setup_format(setup, "x%d", amount), NULL);
    }
    compile_items(r, setup);
    spar_setup_shape(setup, r->seats, sizeof(market) + sizeof(int32_t) * r->seats * r->items);
    spar_setup_stream(setup, "luck", offsetof(market, luck));
    spar_setup_ending(setup, "closed", "The last round is over.");
    spar_setup_plan(setup, "pass", NULL, "Buy nothing.");
    spar_setup_plan(setup, "buy", NULL, "Buy as many as it can of an item, or of the first.");
    spar_setup_max_plans(setup, 1 + r->items);
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_event(setup, "bought", "`value` of the item `subject`.");
    spar_setup_capacity(setup, "purse_full", "Income was lost.");
    spar_setup_derived(setup, "half_rounds", r->rounds, 2, "Half of the rounds.");
}

static void start(const void *data, spar_state *state, spar_events *events) {
    const rules *r = data;
    for (int seat = 0; seat < r->seats; seat++) {
        ((market *)state)->traders[seat].gold = r->gold[seat];
    }
}

static int affordable(const rules *r, const trader *own, int item) {
    int count = own->gold / r->price[item];
    return count < MAX_AMOUNT ? count : MAX_AMOUNT;
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    const rules *r = data;
    const trader *own = &((const market *)view)->traders[view->mover];
    int count = 0;
    if (view->chain) {
        for (; count < affordable(r, own, own->item - 1); count++) {
            actions[count] = FIRST_AMOUNT + count;
        }
        return count;
    }
    actions[count++] = PASS;
    for (int item = 0; item < r->items; item++) {
        if (affordable(r, own, item)) {
            actions[count++] = FIRST_ITEM + item;
        }
    }
    return count;
}

static void settle(const rules *r, market *m, int seat, spar_events *events) {
    trader *own = &m->traders[seat];
    if (own->item) {
        int item = own->item - 1;
        own->gold -= own->amount * r->price[item];
        own->points += own->amount * r->worth[item];
        m->owned[seat * r->items + item] += own->amount;
        spar_event_emit(events, (spar_event){BOUGHT, m->head.ticks, seat, item, 0, own->amount});
    }
    own->item = own->amount = 0;
    own->points += spar_rng_below(&m->luck, 6);
    own->gold += 4;
    if (own->gold > r->purse_cap) {
        own->gold = r->purse_cap;
        spar_event_emit(events, (spar_event){PURSE_FULL, m->head.ticks, seat});
    }
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const rules *r = data;
    market *m = (market *)state;
    state->chain = action >= FIRST_ITEM;
    if (state->chain) {
        m->traders[state->mover].item = 1 + action - FIRST_ITEM;
        return;
    }
    m->traders[state->mover].amount = action;
    if (++state->mover < r->seats) {
        return;
    }
    for (int seat = 0; seat < r->seats; seat++) {
        settle(r, m, seat, events);
    }
    state->mover = 0;
    if (++state->ticks == r->rounds) {
        spar_state_end(state, 0);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    const rules *r = data;
    const trader *traders = ((const market *)state)->traders;
    int total = 0;
    for (int seat = 0; seat < r->seats; seat++) {
        int level = 0;
        results[seat].rank = 1;
        for (int other = 0; other < r->seats; other++) {
            results[seat].rank += traders[other].points > traders[seat].points;
            level += traders[other].points == traders[seat].points;
        }
        results[seat].score = results[seat].rank > 1 ? 0 : SPAR_ONE / (level > 1 ? 2 : 1);
        total += traders[seat].points;
    }
    for (int seat = 0; (r->coop || r->seats == 1) && seat < r->seats; seat++) {
        int score = total * 20 / r->seats;
        results[seat] = (spar_result){.score = score < SPAR_ONE ? score : SPAR_ONE};
    }
}

static void hide(const void *data, spar_state *state, int seat) {
    for (int other = 0; other < MAX_SEATS; other++) {
        if (other != seat) {
            trader *sealed = &((market *)state)->traders[other];
            sealed->item = sealed->amount = 0;
        }
    }
    state->chain &= state->mover == seat;
}

static void sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    const rules *r = data;
    hide(data, state, seat);
    for (int other = 0; r->items && other < state->mover; other++) {
        trader *sealed = &((market *)state)->traders[other];
        int item = spar_rng_below(rng, r->items);
        if (other != seat && affordable(r, sealed, item)) {
            sealed->item = 1 + item;
            sealed->amount = 1;
        }
    }
}

static bool is_secret(const void *data, const spar_state *state, spar_action action, int observer) {
    return true;
}

static spar_action plan_action(const void *data, const spar_state *view, spar_plan plan) {
    const rules *r = data;
    const trader *own = &((const market *)view)->traders[view->mover];
    if (plan.kind == PLAN_PASS) {
        return view->chain ? SPAR_NO_ACTION : PASS;
    }
    int item = plan.target == SPAR_ANY_TARGET ? 0 : plan.target;
    if (item >= r->items || !affordable(r, own, item) || (view->chain && own->item != item + 1)) {
        return SPAR_NO_ACTION;
    }
    return view->chain ? FIRST_AMOUNT + affordable(r, own, item) - 1 : FIRST_ITEM + item;
}

static int plans(const void *data, const spar_state *view, spar_plan *out) {
    const rules *r = data;
    out[0] = (spar_plan){PLAN_PASS, SPAR_ANY_TARGET};
    for (int item = 0; item < r->items; item++) {
        out[1 + item] = (spar_plan){PLAN_BUY, item};
    }
    return 1 + r->items;
}

static int action_tags(const void *data, const spar_state *view, spar_action action, int *tags) {
    if (view->chain) {
        tags[0] = ((const rules *)data)->tag[((const market *)view)->traders[view->mover].item - 1];
    }
    return view->chain;
}

static void features(const void *data, const spar_state *view, int seat, int64_t *values) {
    FEATURES(SPAR_WRITE_VALUE);
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const rules *r = data;
    const market *m = (const market *)state;
    METRICS(SPAR_WRITE_VALUE);
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "market",
    .help = "Buy items in secret. A test game.",
    .params = params,
    .data_size = sizeof(rules),
    .compile = compile,
    .start = start,
    .legal = legal,
    .apply = apply,
    .result = result,
    .hide = hide,
    .sample = sample,
    .is_secret = is_secret,
    .plan_action = plan_action,
    .plans = plans,
    .action_tags = action_tags,
    .features = features,
    .metrics = metrics,
    .defaults = "{\"items\": {\"apple\": {\"price\": 2}, \"gem\": {\"price\": 4, \"worth\": 4.5}}}",
    .scripts =
        "{\"apples\": {\"rules\": [{\"plan\": \"buy\"}, {\"plan\": \"pass\"}]},"
        " \"gems\": {\"rules\": [{\"plan\": \"buy\", \"target\": 1}, {\"plan\": \"pass\"}]}}",
};

SPAR_EXPORT_GAME(&game);
