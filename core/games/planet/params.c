/* The parameters, whose defaults are in configs/games/planet.json. */
#include "rules.h"

enum { MILLION = 1000000, MAX_TURNS = 1000, MAX_TICKS = 1000, MAX_AMOUNT = 1000 };

#define CLIMATES "wet|dry|any"

/* A bar before each name, so the choices begin at the second character. */
#define BAR_AND_NAME(name, value, help) "|" name
static const char goal_metrics[] = PLANET_GOAL_METRICS(BAR_AND_NAME);

const char *const planet_yield_names[YIELDS] = {"food", "wealth", "technology", "awe", "danger"};
const char *const planet_kind_names[KINDS] = {"plant", "animal", "mineral"};

/* A whole number that goes straight into a member of the rules. */
#define INT(path, member, least, most, text)                                                       \
    { path, SPAR_INT, NULL, least, most, .help = (text), SPAR_BIND(planet_rules, member) }

const spar_param planet_params[] = {
    {"topology", SPAR_CHOICE, .choices = "hex|ring", .help = "A globe of hexes, or a loop."},
    {"globe.frequency", SPAR_INT, NULL, 1, 4, .help = "The globe has 10 * f * f + 2 tiles."},
    {"ring.tiles", SPAR_INT, NULL, 3, MAX_TILES, .help = "The length of the ring."},
    INT("era.turns", turns, 1, MAX_TURNS, "Each gives each seat one order."),
    INT("era.turn_ticks", turn_ticks, 1, 20, "Ticks in a turn. A giant's step takes one."),
    INT("era.par", par, 1, MILLION, "The points that score a half in co-op."),
    INT("seats", seats, 1, MAX_SEATS, "How many play."),
    {"mode", SPAR_CHOICE, .choices = "coop|rivals",
     .help = "Whether seats share the giants and the score. A seat alone plays as in co-op."},
    {"credit", SPAR_CHOICE, .choices = "sources|villages",
     .help = "A rival gets what its sources yield, or the villages that it does most for."},
    {"secret_goals", SPAR_BOOL, .help = "Whether each seat is dealt a hidden row of goals."},
    {"variants.sprawl", SPAR_BOOL, .help = "A growing village spreads over more tiles."},
    {"variants.magic", SPAR_BOOL, .help = "Fields of the elements enrich and transmute sources."},
    {"variants.slots", SPAR_BOOL, .help = "A tile has several slots, which people take over."},
    {"variants.races", SPAR_BOOL, .help = "Each village has a people that breaks one rule."},

    {"species.*.kind", SPAR_CHOICE, .choices = "plant|animal|mineral", .help = "What it is."},
    {"species.*.main", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "Its yield of the favoured resource, on each tile that it reaches."},
    {"species.*.side", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "The same of the other resource."},
    {"species.*.awe", SPAR_INT, "0", 0, MAX_AMOUNT, .help = "Its awe, on each tile it reaches."},
    {"species.*.aura", SPAR_INT, "0", 0, MAX_NATURA,
     .help = "A plant's natura or an animal's danger. A mineral has none."},
    {"species.*.symbioses", SPAR_TEXT_LIST, "", .help = "Up to two rows of symbioses."},
    {"species.*.biome", SPAR_TEXT, "", .help = "Where it is made, unless it is transmuted."},
    {"species.*.from", SPAR_TEXT_LIST, "", .help = "The species that transmute into it."},
    {"species.*.needs", SPAR_TEXT_LIST, "",
     .help = "Up to three aspects that this takes: a, b, a resource, or both as in food_a."},
    {"species.*.element", SPAR_TEXT, "", .help = "A field that this takes, with magic."},
    {"species.*.consumes", SPAR_TEXT, "",
     .help = "A kind of source in another slot of the tile, which this uses up."},
    {"symbioses.*.where", SPAR_CHOICE, .choices = "adjacent|range|village|anywhere",
     .help = "Where its partners count."},
    {"symbioses.*.with", SPAR_TEXT, .help = "A kind of source, village, development or a biome."},
    {"symbioses.*.percent", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "What each partner's tile adds to the species' main yield."},
    {"symbioses.*.most", SPAR_INT, NULL, 1, 20, .help = "The most partners that count."},
    INT("symbiosis.range", symbiosis_range, 1, MAX_RADIUS, "The radius that range means."),
    {"source.level_percent", SPAR_INT_LIST, NULL, 0, MAX_AMOUNT,
     .help = "The yields of a normal, a great and a superior source."},
    INT("animal.radius", animal_radius, 0, MAX_RADIUS, "How far an animal reaches."),
    INT("natura.radius", natura_radius, 0, MAX_RADIUS, "How far a plant's natura spreads."),

    {"biomes.*.climate", SPAR_CHOICE, .choices = CLIMATES,
     .help = "What it needs. A tile is wet while its moisture is above 0."},
    {"biomes.*.village", SPAR_CHOICE, "none", .choices = "none|food|wealth|technology",
     .help = "The resource that belongs with its villages, if it has any."},
    {"biomes.*.spread", SPAR_INT, NULL, 1, MAX_TILES,
     .help = "An order also changes the barren tiles among this many nearest its target."},
    {"biomes.*.moisture", SPAR_INT, "0", -10, 10, .help = "What a tile adds to those near it."},
    {"biomes.*.reach", SPAR_INT, "0", 0, MAX_TILES, .help = "To how many of the nearest tiles."},
    {"biomes.*.dormant", SPAR_TEXT, "", .help = "A kind that gives nothing until transmuted."},
    {"biomes.*.element", SPAR_TEXT, "", .help = "A field that enriches its sources, with magic."},
    {"biomes.*.colour", SPAR_CHOICE, "grey",
     .choices = "blue|orange|green|pink|sky|red|yellow|brown|grey", .help = "In the viewer."},

    INT("aspect.upgrade_one_in", upgrade_one_in, 1, MILLION,
        "An aspect is a grade above the ability's level one time in this many."),
    {"aspect.grade_percent", SPAR_INT_LIST, NULL, 0, MAX_AMOUNT,
     .help = "The effects of a lesser, a potent, a greater and a sublime aspect."},
    INT("aspect.plant.a_resource", effects[PLANT][0].resource, 0, MAX_AMOUNT, "What A yields."),
    INT("aspect.plant.a_natura", effects[PLANT][0].natura, 0, MAX_NATURA, "A's natura."),
    INT("aspect.plant.b_resource", effects[PLANT][1].resource, 0, MAX_AMOUNT, "What B yields."),
    INT("aspect.plant.b_bonus", effects[PLANT][1].bonus, 0, MAX_AMOUNT, "B's bonus."),
    INT("aspect.plant.threshold", effects[PLANT][1].threshold, 0, MAX_AMOUNT,
        "The natura for that."),
    INT("aspect.animal.resource", effects[ANIMAL][0].resource, 0, MAX_AMOUNT,
        "What A and B yield."),
    INT("aspect.animal.bonus", effects[ANIMAL][0].bonus, 0, MAX_AMOUNT, "Their bonus."),
    {"aspect.animal.b_danger", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "The danger that comes with B's yield, and again with its bonus."},
    INT("aspect.animal.threshold", effects[ANIMAL][0].threshold, 0, MAX_AMOUNT,
        "The natura for a bonus."),
    INT("aspect.mineral.a_resource", effects[MINERAL][0].resource, 0, MAX_AMOUNT, "What A yields."),
    INT("aspect.mineral.a_bonus", effects[MINERAL][0].bonus, 0, MAX_AMOUNT, "A's bonus."),
    INT("aspect.mineral.b_resource", effects[MINERAL][1].resource, 0, MAX_AMOUNT, "What B yields."),
    INT("aspect.mineral.b_bonus", effects[MINERAL][1].bonus, 0, MAX_AMOUNT, "B's bonus."),
    INT("aspect.mineral.b_awe", effects[MINERAL][1].awe, 0, MAX_AMOUNT,
        "The awe that comes with B's yield, and again with its bonus."),
    INT("aspect.mineral.threshold", effects[MINERAL][0].threshold, 0, MAX_AMOUNT,
        "The natura for a bonus."),

    INT("giant.count", crew_size, 1, MAX_CREW,
        "Giants in all, or for each rival. They take the rows of giants in turn."),
    {"giant.slots", SPAR_INT, NULL, 1, MAX_BROUGHT, .help = "The most abilities that one brings."},
    {"giants.*.abilities", SPAR_TEXT_LIST, .flags = SPAR_PER_SEAT,
     .help = "Biomes, ways such as food_plant, food_aspect and its like, transmute and boost."},
    {"reserves.*.place", SPAR_INT, NULL, 1, MAX_CREW,
     .help = "The giant of the crew, from 1, in whose place a seat may bring this one."},
    {"reserves.*.abilities", SPAR_TEXT_LIST,
     .help = "As a giant's. It brings as many of them as fit."},
    INT("queue.size", queue_size, 0, MAX_QUEUE, "A seat's intents, begun or not."),
    {"ticks.terraform", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to change the land."},
    {"ticks.make", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to make a source."},
    {"ticks.aspect", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to add an aspect."},
    {"ticks.transmute", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to transmute."},
    {"ticks.boost", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to boost a village."},
    INT("boost.turns", boost_turns, 1, MAX_TURNS, "How long a boost lasts."),

    INT("village.size", village.size, 1, 12, "Tiles that a settler takes."),
    INT("village.border", village.border, 1, 64, "Tiles in a new border, with the village's."),
    INT("village.widen_per", village.widen_per, 1, MILLION, "Prosperity for each tile more."),
    {"village.widen_most", SPAR_INT, NULL, 0, 64, .help = "The most tiles that this adds."},
    INT("village.most", village.most, 1, MAX_VILLAGES, "The most settlers in an era."),
    INT("village.milestone", village.milestone, 0, MILLION,
        "Settler n, from 0, appears at this times n * (n + 1) / 2 prosperity."),
    INT("village.growth_yield", village.growth_yield, 0, MAX_AMOUNT,
        "What each slot taken by sprawl or infill yields of the village's resource."),
    INT("development.step", development.step, 1, MILLION,
        "The planet's nth development for a resource takes n times this more of it."),
    INT("development.turns", development.turns, 1, MAX_TURNS, "The time to meet a goal."),
    INT("development.rest", development.rest, 0, MAX_TURNS, "Turns between two goals."),
    INT("development.yield", development.yield, 0, MAX_AMOUNT, "Of the village's resource."),
    INT("development.most", development.most, 0, 12, "The most that a village builds."),
    INT("greed.decay", greed.decay, 0, MILLION,
        "Each turn greed gains the village's growth, and loses this and its awe."),
    INT("greed.war", greed.war, 1, MILLION, "The greed that an attack takes and spends."),
    INT("greed.rebellion", greed.rebellion, 1, MILLION, "The greed at which it rebels."),
    INT("war.truce", greed.truce, 1, MAX_TURNS, "Turns from one attack to its next."),
    INT("war.razes", greed.razes, 0, 20, "The neighbour's tiles that lose their sources."),
    INT("rebellion.ticks", greed.stun, 0, MAX_TICKS, "How long a giant stays down."),
    INT("danger.busy", danger.busy, 1, MILLION, "Danger that keeps a village peaceful."),
    INT("danger.harm", danger.harm, 1, MILLION, "Danger that harms a village."),
    INT("danger.turns", danger.turns, 1, 100, "Turns of that for each tile razed."),

    {"goals.*.metric", SPAR_CHOICE, .choices = &goal_metrics[1],
     .help = "What the goal measures, on the whole planet at the end."},
    {"goals.*.at_least", SPAR_INT, NULL, 0, MILLION, .help = "What that must reach."},
    {"goals.*.points", SPAR_INT, NULL, 0, MILLION, .help = "What the seat then gets."},
    INT("sprawl.per", sprawl.per, 1, MILLION, "Prosperity for each tile more."),
    INT("sprawl.most", sprawl.most, 0, 20, "The most tiles that a village adds."),
    INT("magic.radius", magic.radius, 0, MAX_RADIUS, "How far an element spreads."),
    INT("magic.threshold", magic.threshold, 1, 100, "Wells or tiles that a field takes."),
    INT("magic.percent", magic.percent, 0, MAX_AMOUNT, "What a biome's element adds."),
    {"elements.*.wells", SPAR_INT, NULL, 0, 20, .help = "Seeded tiles that give it off."},
    {"elements.*.biome", SPAR_TEXT, "", .help = "A biome that gives it off too."},
    {"slots.count", SPAR_INT, NULL, 2, MAX_SLOTS, .help = "The slots of a tile, in that variant."},
    INT("slots.per", slots_per, 1, MILLION,
        "Prosperity for each further slot that a village takes on its own tiles."),
    {"races.*.breaks", SPAR_CHOICE, .choices = "greed|border|deadline|danger",
     .help = "Never greedy, starts at its widest, goals never lapse, or ignores danger."},
    {"races.*.climate", SPAR_CHOICE, .choices = CLIMATES,
     .help = "Where it settles. Of the rows that fit a village, the last wins."},
    {"races.*.biome", SPAR_TEXT, "", .help = "A biome that it needs too."},
    {"races.*.element", SPAR_TEXT, "", .help = "A field that it needs too, with magic."},
    {0},
};

static void read_percents(spar_setup *setup, const char *path, int *percents, int count) {
    int given = spar_setup_count(setup, "%s", path);
    if (given != count) {
        spar_setup_fail(setup, "%s: expected %d numbers, not %d", path, count, given);
    }
    for (int i = 0; i < count; i++) {
        percents[i] = spar_setup_int(setup, "%s.%d", path, i);
    }
}

/* The table has bound each number to one place. Some hold for B too, or for a bonus. */
static void share_effects(planet_rules *r, spar_setup *setup) {
    planet_effect *animal = r->effects[ANIMAL];
    animal[1] = animal[0];
    animal[1].danger = animal[1].bonus_danger = spar_setup_int(setup, "aspect.animal.b_danger");
    planet_effect *mineral = r->effects[MINERAL];
    mineral[1].threshold = mineral[0].threshold;
    mineral[1].bonus_awe = mineral[1].awe;
}

void planet_read_numbers(planet_rules *r, spar_setup *setup) {
    spar_setup_read_bound(setup, r);
    r->rivals = spar_setup_choice(setup, "mode") == 1 && r->seats > 1;
    r->credits_villages = spar_setup_choice(setup, "credit") == 1;
    r->secret_goals = spar_setup_bool(setup, "secret_goals");
    read_percents(setup, "source.level_percent", r->level_percent, LEVELS);
    read_percents(setup, "aspect.grade_percent", r->grade_percent, GRADES);
    share_effects(r, setup);
    r->village.widest = r->village.border + spar_setup_int(setup, "village.widen_most");
    if (r->village.border < r->village.size) {
        spar_setup_fail(setup, "village.border: %d tiles cannot hold a village.size of %d",
                        r->village.border, r->village.size);
    }
    r->variants.sprawl = spar_setup_bool(setup, "variants.sprawl");
    r->variants.magic = spar_setup_bool(setup, "variants.magic");
    r->variants.slots = spar_setup_bool(setup, "variants.slots");
    r->variants.races = spar_setup_bool(setup, "variants.races");
    r->slots = r->variants.slots ? spar_setup_int(setup, "slots.count") : 1;
}
