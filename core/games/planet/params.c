/* The parameters, whose defaults are in configs/games/planet.json. */
#include "rules.h"

enum { MILLION = 1000000, MAX_TURNS = 1000, MAX_TICKS = 1000, MAX_AMOUNT = 1000 };

#define CLIMATES "wet|dry|any"

/* A bar before each name, so the choices begin at the second character. */
#define BAR_AND_NAME(name, value, help) "|" name
static const char goal_metrics[] = PLANET_GOAL_METRICS(BAR_AND_NAME);

const char *const planet_yield_names[YIELDS] = {"food", "wealth", "technology", "awe", "danger"};
const char *const planet_kind_names[KINDS] = {"plant", "animal", "mineral"};

const spar_param planet_params[] = {
    {"topology", SPAR_CHOICE, .choices = "hex|ring", .help = "A globe of hexes, or a loop."},
    {"globe.frequency", SPAR_INT, NULL, 1, 4, .help = "The globe has 10 * f * f + 2 tiles."},
    {"ring.tiles", SPAR_INT, NULL, 3, MAX_TILES, .help = "The length of the ring."},
    {"era.turns", SPAR_INT, NULL, 1, MAX_TURNS, .help = "Each gives each seat one order."},
    {"era.turn_ticks", SPAR_INT, NULL, 1, 20, .help = "Ticks in a turn. A giant's step takes one."},
    {"era.par", SPAR_INT, NULL, 1, MILLION, .help = "The points that score a half in co-op."},
    {"seats", SPAR_INT, NULL, 1, MAX_SEATS, .help = "How many play."},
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
    {"symbiosis.range", SPAR_INT, NULL, 1, MAX_RADIUS, .help = "The radius that range means."},
    {"source.level_percent", SPAR_INT_LIST, NULL, 0, MAX_AMOUNT,
     .help = "The yields of a normal, a great and a superior source."},
    {"animal.radius", SPAR_INT, NULL, 0, MAX_RADIUS, .help = "How far an animal reaches."},
    {"natura.radius", SPAR_INT, NULL, 0, MAX_RADIUS, .help = "How far a plant's natura spreads."},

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

    {"aspect.upgrade_one_in", SPAR_INT, NULL, 1, MILLION,
     .help = "An aspect is a grade above the ability's level one time in this many."},
    {"aspect.grade_percent", SPAR_INT_LIST, NULL, 0, MAX_AMOUNT,
     .help = "The effects of a lesser, a potent, a greater and a sublime aspect."},
    {"aspect.plant.a_resource", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What A yields."},
    {"aspect.plant.a_natura", SPAR_INT, NULL, 0, MAX_NATURA, .help = "A's natura."},
    {"aspect.plant.b_resource", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What B yields."},
    {"aspect.plant.b_bonus", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "B's bonus."},
    {"aspect.plant.threshold", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "The natura for that."},
    {"aspect.animal.resource", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What A and B yield."},
    {"aspect.animal.bonus", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "Their bonus."},
    {"aspect.animal.b_danger", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "The danger that comes with B's yield, and again with its bonus."},
    {"aspect.animal.threshold", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "The natura for a bonus."},
    {"aspect.mineral.a_resource", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What A yields."},
    {"aspect.mineral.a_bonus", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "A's bonus."},
    {"aspect.mineral.b_resource", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What B yields."},
    {"aspect.mineral.b_bonus", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "B's bonus."},
    {"aspect.mineral.b_awe", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "The awe that comes with B's yield, and again with its bonus."},
    {"aspect.mineral.threshold", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "The natura for a bonus."},

    {"giant.count", SPAR_INT, NULL, 1, MAX_CREW,
     .help = "Giants in all, or for each rival. They take the rows of giants in turn."},
    {"giant.slots", SPAR_INT, NULL, 1, MAX_BROUGHT, .help = "The most abilities that one brings."},
    {"giants.*.abilities", SPAR_TEXT_LIST, .flags = SPAR_PER_SEAT,
     .help = "Biomes, ways such as food_plant, food_aspect and its like, transmute and boost."},
    {"queue.size", SPAR_INT, NULL, 0, MAX_QUEUE, .help = "A seat's intents, begun or not."},
    {"ticks.terraform", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to change the land."},
    {"ticks.make", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to make a source."},
    {"ticks.aspect", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to add an aspect."},
    {"ticks.transmute", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to transmute."},
    {"ticks.boost", SPAR_INT, NULL, 1, MAX_TICKS, .help = "The time to boost a village."},
    {"boost.turns", SPAR_INT, NULL, 1, MAX_TURNS, .help = "How long a boost lasts."},

    {"village.size", SPAR_INT, NULL, 1, 12, .help = "Tiles that a settler takes."},
    {"village.border", SPAR_INT, NULL, 1, 64, .help = "Tiles in a new border, with the village's."},
    {"village.widen_per", SPAR_INT, NULL, 1, MILLION, .help = "Prosperity for each tile more."},
    {"village.widen_most", SPAR_INT, NULL, 0, 64, .help = "The most tiles that this adds."},
    {"village.most", SPAR_INT, NULL, 1, MAX_VILLAGES, .help = "The most settlers in an era."},
    {"village.milestone", SPAR_INT, NULL, 0, MILLION,
     .help = "Settler n, from 0, appears at this times n * (n + 1) / 2 prosperity."},
    {"village.growth_yield", SPAR_INT, NULL, 0, MAX_AMOUNT,
     .help = "What each slot taken by sprawl or infill yields of the village's resource."},
    {"development.step", SPAR_INT, NULL, 1, MILLION,
     .help = "The planet's nth development for a resource takes n times this more of it."},
    {"development.turns", SPAR_INT, NULL, 1, MAX_TURNS, .help = "The time to meet a goal."},
    {"development.rest", SPAR_INT, NULL, 0, MAX_TURNS, .help = "Turns between two goals."},
    {"development.yield", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "Of the village's resource."},
    {"development.most", SPAR_INT, NULL, 0, 12, .help = "The most that a village builds."},
    {"greed.decay", SPAR_INT, NULL, 0, MILLION,
     .help = "Each turn greed gains the village's growth, and loses this and its awe."},
    {"greed.war", SPAR_INT, NULL, 1, MILLION, .help = "The greed that an attack takes and spends."},
    {"greed.rebellion", SPAR_INT, NULL, 1, MILLION, .help = "The greed at which it rebels."},
    {"war.truce", SPAR_INT, NULL, 1, MAX_TURNS, .help = "Turns from one attack to its next."},
    {"war.razes", SPAR_INT, NULL, 0, 20, .help = "The neighbour's tiles that lose their sources."},
    {"rebellion.ticks", SPAR_INT, NULL, 0, MAX_TICKS, .help = "How long a giant stays down."},
    {"danger.busy", SPAR_INT, NULL, 1, MILLION, .help = "Danger that keeps a village peaceful."},
    {"danger.harm", SPAR_INT, NULL, 1, MILLION, .help = "Danger that harms a village."},
    {"danger.turns", SPAR_INT, NULL, 1, 100, .help = "Turns of that for each tile razed."},

    {"goals.*.metric", SPAR_CHOICE, .choices = &goal_metrics[1],
     .help = "What the goal measures, on the whole planet at the end."},
    {"goals.*.at_least", SPAR_INT, NULL, 0, MILLION, .help = "What that must reach."},
    {"goals.*.points", SPAR_INT, NULL, 0, MILLION, .help = "What the seat then gets."},
    {"sprawl.per", SPAR_INT, NULL, 1, MILLION, .help = "Prosperity for each tile more."},
    {"sprawl.most", SPAR_INT, NULL, 0, 20, .help = "The most tiles that a village adds."},
    {"magic.radius", SPAR_INT, NULL, 0, MAX_RADIUS, .help = "How far an element spreads."},
    {"magic.threshold", SPAR_INT, NULL, 1, 100, .help = "Wells or tiles that a field takes."},
    {"magic.percent", SPAR_INT, NULL, 0, MAX_AMOUNT, .help = "What a biome's element adds."},
    {"elements.*.wells", SPAR_INT, NULL, 0, 20, .help = "Seeded tiles that give it off."},
    {"elements.*.biome", SPAR_TEXT, "", .help = "A biome that gives it off too."},
    {"slots.count", SPAR_INT, NULL, 2, MAX_SLOTS, .help = "The slots of a tile, in that variant."},
    {"slots.per", SPAR_INT, NULL, 1, MILLION,
     .help = "Prosperity for each further slot that a village takes on its own tiles."},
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

static void read_effects(planet_rules *r, spar_setup *setup) {
    planet_effect *plant = r->effects[PLANT];
    plant[0].resource = spar_setup_int(setup, "aspect.plant.a_resource");
    plant[0].natura = spar_setup_int(setup, "aspect.plant.a_natura");
    plant[1].resource = spar_setup_int(setup, "aspect.plant.b_resource");
    plant[1].bonus = spar_setup_int(setup, "aspect.plant.b_bonus");
    plant[1].threshold = spar_setup_int(setup, "aspect.plant.threshold");

    planet_effect *animal = r->effects[ANIMAL];
    animal[0].resource = spar_setup_int(setup, "aspect.animal.resource");
    animal[0].bonus = spar_setup_int(setup, "aspect.animal.bonus");
    animal[0].threshold = spar_setup_int(setup, "aspect.animal.threshold");
    animal[1] = animal[0];
    animal[1].danger = animal[1].bonus_danger = spar_setup_int(setup, "aspect.animal.b_danger");

    planet_effect *mineral = r->effects[MINERAL];
    mineral[0].resource = spar_setup_int(setup, "aspect.mineral.a_resource");
    mineral[0].bonus = spar_setup_int(setup, "aspect.mineral.a_bonus");
    mineral[0].threshold = mineral[1].threshold = spar_setup_int(setup, "aspect.mineral.threshold");
    mineral[1].resource = spar_setup_int(setup, "aspect.mineral.b_resource");
    mineral[1].bonus = spar_setup_int(setup, "aspect.mineral.b_bonus");
    mineral[1].awe = mineral[1].bonus_awe = spar_setup_int(setup, "aspect.mineral.b_awe");
}

static void read_villages(planet_rules *r, spar_setup *setup) {
    r->village.size = spar_setup_int(setup, "village.size");
    r->village.border = spar_setup_int(setup, "village.border");
    r->village.widen_per = spar_setup_int(setup, "village.widen_per");
    r->village.widest = r->village.border + spar_setup_int(setup, "village.widen_most");
    r->village.most = spar_setup_int(setup, "village.most");
    r->village.milestone = spar_setup_int(setup, "village.milestone");
    r->village.growth_yield = spar_setup_int(setup, "village.growth_yield");
    if (r->village.border < r->village.size) {
        spar_setup_fail(setup, "village.border: %d tiles cannot hold a village.size of %d",
                        r->village.border, r->village.size);
    }
    r->development.step = spar_setup_int(setup, "development.step");
    r->development.turns = spar_setup_int(setup, "development.turns");
    r->development.rest = spar_setup_int(setup, "development.rest");
    r->development.yield = spar_setup_int(setup, "development.yield");
    r->development.most = spar_setup_int(setup, "development.most");
    r->greed.decay = spar_setup_int(setup, "greed.decay");
    r->greed.war = spar_setup_int(setup, "greed.war");
    r->greed.rebellion = spar_setup_int(setup, "greed.rebellion");
    r->greed.truce = spar_setup_int(setup, "war.truce");
    r->greed.razes = spar_setup_int(setup, "war.razes");
    r->greed.stun = spar_setup_int(setup, "rebellion.ticks");
    r->danger.busy = spar_setup_int(setup, "danger.busy");
    r->danger.harm = spar_setup_int(setup, "danger.harm");
    r->danger.turns = spar_setup_int(setup, "danger.turns");
}

static void read_variants(planet_rules *r, spar_setup *setup) {
    r->variants.sprawl = spar_setup_bool(setup, "variants.sprawl");
    r->variants.magic = spar_setup_bool(setup, "variants.magic");
    r->variants.slots = spar_setup_bool(setup, "variants.slots");
    r->variants.races = spar_setup_bool(setup, "variants.races");
    r->sprawl.per = spar_setup_int(setup, "sprawl.per");
    r->sprawl.most = spar_setup_int(setup, "sprawl.most");
    r->magic.radius = spar_setup_int(setup, "magic.radius");
    r->magic.threshold = spar_setup_int(setup, "magic.threshold");
    r->magic.percent = spar_setup_int(setup, "magic.percent");
    r->slots = r->variants.slots ? spar_setup_int(setup, "slots.count") : 1;
    r->slots_per = spar_setup_int(setup, "slots.per");
}

void planet_read_numbers(planet_rules *r, spar_setup *setup) {
    r->seats = spar_setup_int(setup, "seats");
    r->rivals = spar_setup_choice(setup, "mode") == 1 && r->seats > 1;
    r->credits_villages = spar_setup_choice(setup, "credit") == 1;
    r->secret_goals = spar_setup_bool(setup, "secret_goals");
    r->turns = spar_setup_int(setup, "era.turns");
    r->turn_ticks = spar_setup_int(setup, "era.turn_ticks");
    r->par = spar_setup_int(setup, "era.par");
    r->animal_radius = spar_setup_int(setup, "animal.radius");
    r->natura_radius = spar_setup_int(setup, "natura.radius");
    r->symbiosis_range = spar_setup_int(setup, "symbiosis.range");
    r->upgrade_one_in = spar_setup_int(setup, "aspect.upgrade_one_in");
    r->boost_turns = spar_setup_int(setup, "boost.turns");
    r->queue_size = spar_setup_int(setup, "queue.size");
    read_percents(setup, "source.level_percent", r->level_percent, LEVELS);
    read_percents(setup, "aspect.grade_percent", r->grade_percent, GRADES);
    read_effects(r, setup);
    read_villages(r, setup);
    read_variants(r, setup);
}
