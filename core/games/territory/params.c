/* The parameters, whose defaults are in configs/games/territory.json. The ranges keep every second
 * within 16 bits, and every pool and count within 32. */
#include "rules.h"

enum { MILLION = 1000000, MAX_WAIT = 600, MAX_COST = 100000 };

#define COST(path, n, what)                                                                        \
    { path ".cost.r" #n, SPAR_INT, "0", 0, MAX_COST, .help = "R" #n " for " what "." }
#define COSTS(path, what)                                                                          \
    COST(path, 1, what), COST(path, 2, what), COST(path, 3, what), COST(path, 4, what)
#define HEALTH(unit)                                                                               \
    { "units." unit ".hp", SPAR_INT, NULL, 1, 10000, .help = "Its health at level 0." }
#define DAMAGE(unit)                                                                               \
    { "units." unit ".damage", SPAR_INT, NULL, 0, 10000, .help = "Its hit a round at level 0." }
#define PROJECT(path, what)                                                                        \
    COSTS(path, what), {                                                                           \
        path ".work", SPAR_INT, NULL, 1, 100000, .help = "Work-seconds for " what "."              \
    }
#define START(unit)                                                                                \
    {                                                                                              \
        "start." unit, SPAR_INT, "0", 0, 10000, .help = "How many begin on the home base.",        \
                                                .flags = SPAR_PER_SEAT                             \
    }

/* A whole number that goes straight into a member of the rules. */
#define INT(path, member, least, most, text)                                                       \
    { path, SPAR_INT, NULL, least, most, .help = (text), SPAR_BIND(territory_rules, member) }

const spar_param territory_params[] = {
    INT("seats", seats, 2, MAX_SEATS, "How many play, each for itself."),
    INT("time_limit_seconds", limit_seconds, 1, 7200, "At 3 ticks a second."),
    INT("orders.turn_seconds", turn_seconds, 1, MAX_WAIT, "Time from one turn to the next."),
    INT("orders.per_turn", orders, 1, 20, "The most orders of a seat in one turn."),
    INT("orders.flag_seconds", flag_seconds, 1, MAX_WAIT,
        "A seat may move its flag once in each period of this length."),
    {"faction.home_unit", SPAR_CHOICE, .choices = "army|gatherer|engineer|defender",
     .help = "What the home base spawns at first.", .flags = SPAR_PER_SEAT},
    START("army"),
    START("gatherer"),
    START("engineer"),
    START("defender"),

    INT("map.radius", radius, 3, MAX_RADIUS, "Rings round the centre: 5 is 91 tiles."),
    {"map.wild_stock", SPAR_INT, NULL, 0, MILLION,
     .help = "How much of each resource lies on every tile at the start."},
    {"map.centre", SPAR_TEXT, .help = "The type of the centre tile: a row of types, or generic."},
    {"biomes.*.special_percent", SPAR_INT, NULL, 0, 100,
     .help = "The share of the biome's tiles that roll a type from its pool."},
    {"types.*.effect", SPAR_CHOICE, .choices = "none|trap|training|nexus|yield|works",
     .help = "The template of what the type does."},
    {"types.*.power", SPAR_INT, NULL, 0, 1000,
     .help = "A trap's damage a round for each level. Otherwise a percentage: off the cost of "
             "spawning (training), or onto all of the owner's production (nexus), the tile's own "
             "(yield) or engineers' work there (works)."},
    {"types.*.rule", SPAR_CHOICE,
     .choices = "pass_through|spawn_army|spawn_gatherers|spawn_engineers|spawn_defenders|producer|"
                "tower",
     .help = "The rule that it has when claimed."},
    {"types.*.setting", SPAR_INT, "1", 1, RESOURCES, .help = "For a producer, the resource."},
    {"types.*.biome", SPAR_TEXT, "any", .help = "The biome whose pool holds it, or any."},
    {"types.*.weight", SPAR_INT, NULL, 0, 1000,
     .help = "Its share of that pool. With 0 it is neither rolled nor converted to."},

    INT("tile.max_level", max_level, 1, MAX_LEVEL, "The top level, and a home base's."),
    INT("tile.hp_per_level", hp_per_level, 1, 10000, "A level's pool is this times it."),
    INT("tile.home_hp_factor", home_hp_factor, 1, 100, "Multiplies a home base's pools."),
    INT("tile.nexus_hp_factor", nexus_hp_factor, 1, 100, "Multiplies a nexus's pools."),
    INT("tile.damage_per_level", tile_damage, 0, 10000,
        "What an owned tile does to enemies on it in a round."),
    INT("stockpile.per_level", cap_per_level, 1, 100 * MILLION,
        "How much of each resource a tile stores for each level."),
    INT("producer.cycle_seconds", produce_seconds, 1, MAX_WAIT, "Time between its yields."),
    INT("producer.per_level", produce_amount, 0, 10000, "A producer's yield for each level."),
    INT("home.trickle", trickle, 0, 10000,
        "How much of each resource a home base adds in a spawn cycle."),
    INT("spawn.cycle_seconds", spawn_seconds, 1, MAX_WAIT, "Time between a tile's spawns."),
    {"upgrade.ratio", SPAR_INT, NULL, 2, MAX_RATIO,
     .help = "Units that merge into one a level higher."},
    {"upgrade.discount_per_level", SPAR_INT, NULL, 0, 50,
     .help = "Taken off the ratio for each tile level above 2, down to a ratio of 2."},
    INT("tower.respawn_seconds", respawn_seconds, 1, MAX_WAIT, "Time to replace a scout."),
    INT("tower.vision", tower_vision, 0, 2 * MAX_RADIUS, "Hexes that a tower sees."),

    INT("units.spawn_level", spawn_level, 0, MAX_LEVEL, "The level of new units."),
    INT("units.step_seconds", step_seconds, 1, MAX_WAIT, "Time to walk one hex."),
    INT("units.defender_speed_percent", defender_speed, 1, 100, "Of the others' speed."),
    {"units.hp_growth_percent", SPAR_INT, NULL, 100, 1000,
     .help = "A unit's health, against the level below. It stops at 1e9."},
    {"units.damage_growth_percent", SPAR_INT, NULL, 100, 1000, .help = "The same for damage."},
    HEALTH("army"),
    DAMAGE("army"),
    COSTS("units.army", "one army unit"),
    HEALTH("gatherer"),
    COSTS("units.gatherer", "one gatherer"),
    HEALTH("engineer"),
    COSTS("units.engineer", "one engineer"),
    HEALTH("defender"),
    DAMAGE("defender"),
    COSTS("units.defender", "one defender"),
    HEALTH("scout"),
    INT("units.scout.vision", scout_vision, 1, 2 * MAX_RADIUS,
        "Hexes that a level-0 scout sees. Each level adds one."),

    {"gather.capacity", SPAR_INT, NULL, 1, MILLION,
     .help = "How much of each resource a level-0 gatherer carries."},
    {"gather.growth_percent", SPAR_INT, NULL, 100, 1000,
     .help = "Its capacity, against the level below. It stops at 1e9."},
    INT("gather.drop_percent", drop_percent, 1, 100,
        "The share of their capacity that gatherers drop at a consumer."),
    INT("gather.reserve", reserve, 1, 1000 * MILLION,
        "A spawner consumes a resource that it needs until it holds this much."),
    INT("pile.decay_percent_per_minute", decay_percent, 0, 100,
        "What a loose pile loses in each minute that it lies untouched."),

    INT("project.stop_seconds", stop_seconds, 1, MAX_WAIT, "How long an engineer stops."),
    {"project.level0_percent", SPAR_INT, NULL, 0, 100,
     .help = "A level-0 engineer's share of a level-1's work."},
    PROJECT("project.standard", "changing a generic tile's rule"),
    PROJECT("project.special", "changing a special tile's rule"),
    PROJECT("project.raise", "raising a tile, times the level that it has"),
    PROJECT("project.convert", "making a tile special"),

    INT("combat.rounds_per_second", rounds_per_second, 1, 12, "Rounds of a fight in a second."),
    INT("combat.front_units", front, 1, MILLION,
        "The most units of one seat that strike on a tile in a round."),
    INT("combat.cover_units", cover, 1, MILLION,
        "This many defending units take half of the damage off their tile."),
    INT("regen.per_second", regen, 0, 10000, "What an owned tile heals by itself."),
    INT("regen.per_defender", regen_defender, 0, 10000, "What a stationed defender adds."),
    INT("regen.per_engineer", regen_engineer, 0, 10000, "What a stopped engineer adds."),
    INT("regen.cap_units", regen_cap, 0, 10000, "The most units that add to healing."),
    {0},
};

const char *const territory_unit_names[UNIT_TYPES] = {"army", "gatherer", "engineer", "defender",
                                                      "scout"};

const char *const territory_duty_names[DUTIES] = {
    "pass_through",     "spawn_army",       "spawn_gatherers",
    "spawn_engineers",  "spawn_defenders",  "producer:r1",
    "producer:r2",      "producer:r3",      "producer:r4",
    "upgrade:army",     "upgrade:gatherer", "upgrade:engineer",
    "upgrade:defender", "upgrade:scout",    "tower",
    "home:army",        "home:gatherer",    "home:engineer",
    "home:defender"};

static void read_cost(int32_t cost[RESOURCES], spar_setup *setup, const char *group,
                      const char *name) {
    for (int i = 0; i < RESOURCES; i++) {
        cost[i] = spar_setup_int(setup, "%s.%s.cost.r%d", group, name, i + 1);
    }
}

static territory_price read_project(spar_setup *setup, const char *name) {
    territory_price price = {.work = 100 * spar_setup_int(setup, "project.%s.work", name)};
    read_cost(price.cost, setup, "project", name);
    return price;
}

/* It compounds in hundredths, so that slow growth of a small number is not rounded away. */
static void grow(int32_t by_level[MAX_LEVEL + 1], int first, int percent) {
    int64_t hundredths = (int64_t)first * 100;
    for (int level = 0; level <= MAX_LEVEL; level++) {
        by_level[level] = spar_min64(hundredths / 100, MOST);
        if (by_level[level] < MOST) {
            hundredths = hundredths * percent / 100;
        }
    }
}

static void read_unit(territory_rules *r, spar_setup *setup, int type) {
    territory_unit *unit = &r->units[type];
    const char *name = territory_unit_names[type];
    grow(unit->hp, spar_setup_int(setup, "units.%s.hp", name),
         spar_setup_int(setup, "units.hp_growth_percent"));
    if (type != SCOUT) {
        read_cost(unit->cost, setup, "units", name);
    }
    if (territory_is_fighter(type)) {
        grow(unit->damage, spar_setup_int(setup, "units.%s.damage", name),
             spar_setup_int(setup, "units.damage_growth_percent"));
        for (int level = 0; level <= MAX_LEVEL; level++) {
            unit->might[level] = spar_max(1, unit->hp[level] / spar_max(1, r->units[ARMY].hp[0]));
        }
    }
}

/* Those that hit hardest stand in front. */
static void rank_units(territory_rules *r) {
    enum { LEVELS = MAX_LEVEL + 1 };
    for (int one = 0; one < UNIT_TYPES * LEVELS; one++) {
        const territory_unit *unit = &r->units[one / LEVELS];
        for (int other = 0; other < UNIT_TYPES * LEVELS; other++) {
            int lead = unit->damage[one % LEVELS] - r->units[other / LEVELS].damage[other % LEVELS];
            r->precedence[one / LEVELS][one % LEVELS] += lead > 0 || (lead == 0 && one < other);
        }
    }
}

static void read_units(territory_rules *r, spar_setup *setup) {
    for (int type = 0; type < UNIT_TYPES; type++) {
        read_unit(r, setup, type);
    }
    rank_units(r);
    grow(r->capacity, spar_setup_int(setup, "gather.capacity"),
         spar_setup_int(setup, "gather.growth_percent"));
    if (r->spawn_level > r->max_level) {
        spar_setup_fail(setup, "units.spawn_level: %d is above the tile.max_level of %d",
                        r->spawn_level, r->max_level);
    }
}

static void read_projects(territory_rules *r, spar_setup *setup) {
    r->work[0] = r->stop_seconds * spar_setup_int(setup, "project.level0_percent");
    for (int level = 1; level <= MAX_LEVEL; level++) {
        r->work[level] = level * r->stop_seconds * (80 + 20 * level);
    }
    r->standard = read_project(setup, "standard");
    r->special = read_project(setup, "special");
    r->raise = read_project(setup, "raise");
    r->convert = read_project(setup, "convert");
}

void territory_read_params(territory_rules *r, spar_setup *setup) {
    spar_setup_read_bound(setup, r);
    for (int seat = 0; seat < r->seats; seat++) {
        territory_frame *frame = &r->frames[seat];
        frame->home_unit = spar_setup_choice(setup, "seat%d.faction.home_unit", seat);
        for (int type = 0; type < PATH_TYPES; type++) {
            frame->start[type] =
                spar_setup_int(setup, "seat%d.start.%s", seat, territory_unit_names[type]);
        }
    }
    int ratio = spar_setup_int(setup, "upgrade.ratio");
    int discount = spar_setup_int(setup, "upgrade.discount_per_level");
    for (int level = 0; level <= MAX_LEVEL; level++) {
        r->ratio[level] = spar_max(2, ratio - discount * spar_max(0, level - UPGRADE_LEVEL));
    }
    read_units(r, setup);
    read_projects(r, setup);
    territory_read_terrain(r, setup);
}
