/* The parameters, whose defaults are in configs/games/lane_race.json. The ranges keep every sum of
 * gold, health and ticks within 32 bits. */
#include "rules.h"

enum { MILLION = 1000000, MAX_PAY = 10000, MAX_STEPS = 1000, MAX_PACE = 200, MAX_RELOAD = 10000 };

/* A whole number that goes straight into a member of the rules. */
#define INT(path, member, least, most, text)                                                       \
    { path, SPAR_INT, NULL, least, most, .help = (text), SPAR_BIND(lane_rules, member) }

const spar_param lane_params[] = {
    {"mode", SPAR_CHOICE, .choices = "classic|duel",
     .help = "One player against the house, or two players."},
    INT("rounds", rounds, 1, MAX_ROUNDS, "How many waves come."),
    {"round_seconds", SPAR_INT, NULL, 1, 600, .help = "Time between waves, at 20 ticks a second."},
    INT("king.hp", king_hp, 1, MILLION, "Each King's health."),
    {"starting_gold", SPAR_INT, NULL, 0, MILLION, .help = "Gold before round 1's income.",
     .flags = SPAR_PER_SEAT},
    INT("income.base", base_income, 0, MAX_PAY, "Gold paid as each round's shop opens."),

    INT("lane.width", width, 1, MAX_WIDTH, "Tiles across a lane."),
    INT("lane.creep_steps", length, 1, MAX_STEPS, "A wave's walk to the goal line."),
    {"lane.raider_steps", SPAR_INT, NULL, 1, MAX_STEPS, .help = "A raider's walk to it."},
    INT("sites.rows", site_rows, 1, 32, "Rows of sites, spread along the lane."),
    INT("sites.columns", site_columns, 1, 16, "Sites in a row, spread across the lane."),

    {"wave.base", SPAR_INT, NULL, 0, 500, .help = "Round r has base + r * per_round creeps."},
    {"wave.per_round", SPAR_INT, NULL, 0, 100, .help = "Creeps that each round adds."},
    {"wave.gap_ticks", SPAR_INT, NULL, 0, 1000,
     .help = "Ticks between creeps; fewer if the wave would not enter within its round."},
    {"creeps.*.hp", SPAR_INT, NULL, 1, MILLION, .help = "The creep's health in round 1."},
    {"creeps.*.growth_percent", SPAR_INT, NULL, 0, 1000, .help = "How much of that a round adds."},
    {"creeps.*.armor", SPAR_INT, NULL, 0, MILLION, .help = "Taken off each hit, down to 1."},
    {"creeps.*.step_ticks", SPAR_INT, NULL, 1, MAX_PACE, .help = "Ticks that one step takes."},
    {"creeps.*.leak_damage", SPAR_INT, NULL, 0, MILLION, .help = "What it takes from a King."},
    {"creeps.*.bounty", SPAR_INT, NULL, 0, MAX_PAY, .help = "Gold for the seat that kills it."},
    {"creeps.*.flying", SPAR_BOOL, .help = "Whether posts hit it with their air damage."},
    {"creeps.*.weight", SPAR_INT, NULL, 0, 1000, .help = "Its share of a wave, against the rest."},
    {"creeps.*.first_round", SPAR_INT, NULL, 1, MAX_ROUNDS, .help = "When it joins the mix."},

    {"posts.*.price", SPAR_INT, NULL, 1, MILLION, .help = "What the post costs.",
     .flags = SPAR_PER_SEAT},
    {"posts.*.hp", SPAR_INT, NULL, 1, MILLION, .help = "The post's health."},
    {"posts.*.damage", SPAR_INT, NULL, 0, MILLION, .help = "What its shot does to a walker."},
    {"posts.*.air_damage", SPAR_INT, NULL, 0, MILLION, .help = "What its shot does to a flyer."},
    {"posts.*.range", SPAR_INT, NULL, 0, 100, .help = "How far it shoots, in tiles."},
    {"posts.*.reload", SPAR_INT, NULL, 1, MAX_RELOAD, .help = "Ticks between its shots."},
    {"shrine.price", SPAR_INT, NULL, 1, MILLION, .help = "What a shrine costs.",
     .flags = SPAR_PER_SEAT},
    INT("shrine.income", shrine_income, 0, MAX_PAY, "What it pays from the next round on."),
    {"raider.hp", SPAR_INT, NULL, 1, MILLION, .help = "A raider's health in round 1."},
    {"raider.growth_percent", SPAR_INT, NULL, 0, 1000, .help = "How much of that a round adds."},
    {"raider.armor", SPAR_INT, NULL, 0, MILLION, .help = "Taken off each hit, down to 1."},
    {"raider.step_ticks", SPAR_INT, NULL, 1, MAX_PACE, .help = "Ticks that one step takes."},
    {"raider.leak_damage", SPAR_INT, NULL, 0, MILLION, .help = "What it takes from a King."},
    {"raider.bounty", SPAR_INT, NULL, 0, MAX_PAY, .help = "Gold for its sender if it is killed."},
    INT("raider.damage", raider_weapon.damage, 0, MILLION, "What a strike does to a post."),
    INT("raider.range", raider_weapon.range, 0, 100, "How far it strikes, in tiles."),
    INT("raider.reload", raider_weapon.reload, 1, MAX_RELOAD, "Ticks from one strike to the next."),

    {"opening.player_posts", SPAR_INT, NULL, 0, MAX_SITES,
     .help = "Posts that a player starts with. The house is not a player.", .flags = SPAR_PER_SEAT},
    {"opening.rival_posts", SPAR_INT, NULL, 0, MAX_SITES,
     .help = "Posts that the house, seat 1 in classic, starts with.", .flags = SPAR_PER_SEAT},
    {"opening.hp", SPAR_INT, NULL, 1, MILLION, .help = "An opening post's health."},
    {"opening.damage", SPAR_INT, NULL, 0, MILLION, .help = "What its shot does to a walker."},
    {"opening.air_damage", SPAR_INT, NULL, 0, MILLION, .help = "What its shot does to a flyer."},
    {"opening.range", SPAR_INT, NULL, 0, 100, .help = "How far it shoots, in tiles."},
    {"opening.reload", SPAR_INT, NULL, 1, MAX_RELOAD, .help = "Ticks between its shots."},
    INT("rival.repair_percent", repair_percent, 0, 100,
        "How much of its full health each standing post of the house regains a round."),
    {0},
};

static lane_kind read_post(spar_setup *setup, const char *name, const char *row) {
    lane_kind post = {.name = name};
    post.hp = spar_setup_int(setup, "%s.hp", row);
    post.weapon.damage = spar_setup_int(setup, "%s.damage", row);
    post.weapon.air_damage = spar_setup_int(setup, "%s.air_damage", row);
    post.weapon.range = spar_setup_int(setup, "%s.range", row);
    post.weapon.reload = spar_setup_int(setup, "%s.reload", row);
    return post;
}

static void read_prices(lane_kind *kind, spar_setup *setup, const char *row) {
    for (int lane = 0; lane < LANES; lane++) {
        kind->price[lane] = spar_setup_int(setup, "seat%d.%s.price", lane, row);
    }
}

static void read_kinds(lane_rules *r, spar_setup *setup) {
    r->kinds[KIND_OPENING] = read_post(setup, "opening", "opening");
    r->kinds[KIND_SHRINE].name = "shrine";
    read_prices(&r->kinds[KIND_SHRINE], setup, "shrine");
    r->kind_count =
        FIRST_POST_KIND + spar_setup_count_within(setup, "posts", 0, MAX_KINDS - FIRST_POST_KIND);
    spar_setup_refuse_keys(setup, "posts", "opening|shrine|post");
    for (int kind = FIRST_POST_KIND; kind < r->kind_count; kind++) {
        const char *key = spar_setup_key(setup, kind - FIRST_POST_KIND, "posts");
        const char *row = spar_setup_format(setup, "posts.%s", key);
        r->kinds[kind] = read_post(setup, key, row);
        read_prices(&r->kinds[kind], setup, row);
    }
}

static lane_breed read_breed(spar_setup *setup, const char *name, const char *row, int steps) {
    lane_breed breed = {.name = name, .steps = steps};
    breed.hp = spar_setup_int(setup, "%s.hp", row);
    breed.growth = spar_setup_int(setup, "%s.growth_percent", row);
    breed.armor = spar_setup_int(setup, "%s.armor", row);
    breed.pace = spar_setup_int(setup, "%s.step_ticks", row);
    breed.leak = spar_setup_int(setup, "%s.leak_damage", row);
    breed.bounty = spar_setup_int(setup, "%s.bounty", row);
    return breed;
}

static void read_breeds(lane_rules *r, spar_setup *setup) {
    int raider_steps = spar_setup_int(setup, "lane.raider_steps");
    r->breeds[BREED_RAIDER] = read_breed(setup, "raider", "raider", raider_steps);
    r->breed_count = FIRST_WAVE_BREED +
                     spar_setup_count_within(setup, "creeps", 0, MAX_BREEDS - FIRST_WAVE_BREED);
    spar_setup_refuse_keys(setup, "creeps", "raider");
    for (int i = FIRST_WAVE_BREED; i < r->breed_count; i++) {
        const char *key = spar_setup_key(setup, i - FIRST_WAVE_BREED, "creeps");
        const char *row = spar_setup_format(setup, "creeps.%s", key);
        r->breeds[i] = read_breed(setup, key, row, r->length);
        r->breeds[i].flying = spar_setup_bool(setup, "%s.flying", row);
        r->breeds[i].weight = spar_setup_int(setup, "%s.weight", row);
        r->breeds[i].first_round = spar_setup_int(setup, "%s.first_round", row);
    }
}

static void read_sites(lane_rules *r, spar_setup *setup) {
    r->site_count = r->site_rows * r->site_columns;
    if (r->site_count > MAX_SITES) {
        spar_setup_fail(setup, "sites.rows: %d rows of %d are more than the limit of %d sites",
                        r->site_rows, r->site_columns, MAX_SITES);
    } else if (r->site_columns > r->width) {
        spar_setup_fail(setup, "sites.columns: %d do not fit a lane.width of %d", r->site_columns,
                        r->width);
    } else if (r->site_rows > r->length) {
        spar_setup_fail(setup, "sites.rows: %d do not fit a lane.creep_steps of %d", r->site_rows,
                        r->length);
    }
}

/* Both counts are read in both modes, so that one file of seat values serves either. */
static void read_opening(lane_rules *r, spar_setup *setup, int lane) {
    int player = spar_setup_int(setup, "seat%d.opening.player_posts", lane);
    int rival = spar_setup_int(setup, "seat%d.opening.rival_posts", lane);
    bool house = lane_is_house(r, lane);
    r->opening_posts[lane] = house ? rival : player;
    r->starting_gold[lane] = spar_setup_int(setup, "seat%d.starting_gold", lane);
    if (r->opening_posts[lane] > r->site_count) {
        spar_setup_fail(setup, "opening.%s_posts: %d do not fit on %d sites; raise sites.rows",
                        house ? "rival" : "player", r->opening_posts[lane], r->site_count);
    }
}

void lane_read_params(lane_rules *r, spar_setup *setup) {
    spar_setup_read_bound(setup, r);
    r->duel = spar_setup_choice(setup, "mode") == 1;
    r->round_ticks = spar_setup_int(setup, "round_seconds") * TICKS_PER_SECOND;
    read_sites(r, setup);
    read_kinds(r, setup);
    read_breeds(r, setup);
    for (int lane = 0; lane < LANES; lane++) {
        read_opening(r, setup, lane);
    }
}
