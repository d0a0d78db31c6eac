/* The parameters, whose defaults are in configs/games/relic_race.json. The ranges keep health,
 * turns and the cost of a step within a byte. */
#include "rules.h"

enum { MAX_HP = 100, MAX_MOVE = 20, MAX_COST = 9, MAX_WARINESS = 20 };

/* A whole number that goes straight into a member of the rules. */
#define INT(path, member, least, most, text)                                                       \
    { path, SPAR_INT, NULL, least, most, .help = (text), SPAR_BIND(relic_rules, member) }

const spar_param relic_params[] = {
    {"mode", SPAR_CHOICE, .choices = "rival|duel",
     .help = "A party against a lone hunter, or equal parties on a mirrored map."},
    INT("turns", turns, 1, MAX_TURNS, "The turn limit."),
    INT("relics", relics, 1, MAX_RELICS, "How many relics are hidden."),

    INT("map.radius", radius, 6, MAX_RADIUS, "6, 7 or 8: 127, 169 or 217 hexes."),
    INT("map.ruins", ruins, 1, MAX_RUINS, "Places where a relic may be hidden."),
    INT("map.ruin_distance", ruin_distance, 3, 6, "The fewest hexes from a city to a ruin."),
    INT("map.spawn_points", spawns, 0, MAX_SPAWNS, "Sources of enemies and blight."),
    INT("map.springs", springs, 0, MAX_SPRINGS, "Hexes that heal."),
    {"map.rivers", SPAR_BOOL, .help = "Whether a river curves round each city."},
    INT("map.river_distance", river_distance, 2, 4,
        "Hexes from a city to its river. Ruins, springs and spawn points lie beyond."),
    {"map.fords", SPAR_INT, NULL, 1, MAX_FORDS, .help = "Passes through each river."},
    INT("map.lake_percent", water_percent, 0, 30,
        "The most of the map that lakes cover. They never cut land off."),
    INT("map.forest_percent", forest_percent, 0, 100, "Open land that is forest."),
    INT("map.hills_percent", hills_percent, 0, 100, "Open land that is hills."),
    {"terrain.plain_cost", SPAR_INT, NULL, 1, MAX_COST,
     .help = "Points to enter a plain, or any landmark."},
    {"terrain.forest_cost", SPAR_INT, NULL, 1, MAX_COST, .help = "Points to enter a forest."},
    {"terrain.hills_cost", SPAR_INT, NULL, 1, MAX_COST, .help = "Points to enter hills."},

    {"units.*.role", SPAR_CHOICE, .choices = "party|rival|ally",
     .help = "Whether it starts in a party, starts as the rival, or comes from the tower."},
    {"units.*.hp", SPAR_INT, NULL, 1, MAX_HP, .help = "Its health."},
    {"units.*.move", SPAR_INT, NULL, 1, MAX_MOVE, .help = "Its movement points for a turn."},
    {"units.*.sight", SPAR_INT, "2", 1, MAX_REACH, .help = "How far it sees, in hexes."},
    {"units.*.search", SPAR_INT, "1", 1, MAX_REACH,
     .help = "How near it must come to a ruin to learn what it holds."},
    {"units.*.range", SPAR_INT, "1", 1, MAX_REACH,
     .help = "How far it kills. Above 1 it shoots: it takes no wound and does not advance."},
    {"units.*.strikes", SPAR_INT, "0", 0, 6,
     .help = "Adjacent enemies that it strikes down after each order."},
    {"units.*.shields", SPAR_BOOL, "false",
     .help = "Whether it keeps enemies out of the hex of one ally beside it."},
    {"units.*.dread", SPAR_INT, "0", 0, MAX_REACH, .help = "Enemies this near to it may hesitate."},
    {"units.*.aura", SPAR_INT, "0", 0, MAX_HP, .help = "Health it gives allies near it, a turn."},

    INT("claim.move_cost", claim_cost, 0, MAX_COST,
        "Points that a claim adds to the cost of entering a relic's hex."),
    INT("carry.move_cost", carry_cost, 0, MAX_MOVE,
        "Points that a carrier loses each turn, down to 1."),
    INT("carry.limit", carry_limit, 1, MAX_RELICS,
        "Relics that a seat may have on the road at once. A unit holds one."),

    INT("beacon.count", beacons, 0, MAX_RELICS, "Beacons that each seat may light."),
    INT("shove.turns", shove_turns, 1, 8,
        "Turns that a unit waits behind one of the other seat before it shoves past."),
    INT("shove.damage", shove_damage, 0, MAX_HP, "What the shoved unit loses."),
    INT("combat.wound_percent", wound_percent, 0, 100,
        "The chance that a hand-to-hand kill costs 1 health. In blight it always does."),
    INT("route.blight_cost", wary_of_blight, 0, MAX_WARINESS,
        "Points of detour that a route takes to avoid a hex of known blight."),

    INT("blight.spread_percent", blight_percent, 0, 100,
        "The chance a turn that land beside blight catches it, while a spawn point is open."),
    INT("blight.damage", blight_damage, 0, MAX_HP, "What ending a turn in blight takes."),
    INT("heal.rest", rest_heal, 0, MAX_HP, "Health for resting."),
    INT("heal.spring", spring_heal, 0, MAX_HP, "Health a turn on a spring or in a city."),
    INT("heal.aura_range", aura_range, 1, MAX_REACH, "How far an aura heals."),
    INT("tower.heal", tower_heal, 0, MAX_HP, "Health a turn near the tower."),
    INT("tower.range", tower_range, 0, MAX_REACH, "How far the tower heals."),
    INT("tower.ally_percent", ally_percent, 0, 100,
        "The chance a turn of an ally, for a seat with a unit on the tower."),
    INT("tower.max_allies", max_allies, 0, MAX_UNITS - MAX_STARTERS,
        "The most allies that a seat gets in a match."),

    INT("swarm.spawn_percent", spawn_percent, 0, 100,
        "The chance a turn that an open spawn point makes an enemy."),
    INT("swarm.claim_rise_percent", claim_rise, 0, 1000,
        "How much of that chance each relic ever claimed adds."),
    INT("swarm.seal_rise_percent", seal_rise, 0, 1000,
        "How much of it each sealed spawn point adds."),
    INT("swarm.decay_percent", decay_percent, 0, 100,
        "The chance a turn that an enemy far from every unit vanishes, outside blight."),
    INT("swarm.decay_distance", decay_distance, 1, 2 * MAX_RADIUS,
        "The fewest hexes that count as far."),
    INT("swarm.hesitate_percent", hesitate_percent, 0, 100,
        "The chance a turn that an enemy near a guardian holds still."),
    INT("swarm.damage", bite, 1, MAX_HP, "What an enemy's bite takes."),

    {"rival.all_knowing", SPAR_BOOL, .help = "Lifts a limit: seat 1 sees the whole map."},
    {"rival.free_terrain", SPAR_BOOL, .help = "Lifts a limit: all land costs seat 1 one point."},
    {"rival.no_return", SPAR_BOOL, .help = "Lifts a limit: seat 1's claims count at once."},
    {0},
};

static void read_costs(relic_rules *r, spar_setup *setup, int seat) {
    uint8_t *costs = r->step_cost[seat];
    memset(costs, spar_setup_int(setup, "terrain.plain_cost"), TERRAINS);
    costs[FOREST] = (uint8_t)spar_setup_int(setup, "terrain.forest_cost");
    costs[HILLS] = (uint8_t)spar_setup_int(setup, "terrain.hills_cost");
    if (seat == RIVAL_SEAT && spar_setup_bool(setup, "rival.free_terrain")) {
        memset(costs, 1, TERRAINS);
    }
    costs[WATER] = SPAR_IMPASSABLE;
}

static relic_kind read_kind(spar_setup *setup, const char *name) {
    return (relic_kind){.name = name,
                        .role = spar_setup_choice(setup, "units.%s.role", name),
                        .hp = spar_setup_int(setup, "units.%s.hp", name),
                        .move = spar_setup_int(setup, "units.%s.move", name),
                        .sight = spar_setup_int(setup, "units.%s.sight", name),
                        .search = spar_setup_int(setup, "units.%s.search", name),
                        .range = spar_setup_int(setup, "units.%s.range", name),
                        .strikes = spar_setup_int(setup, "units.%s.strikes", name),
                        .dread = spar_setup_int(setup, "units.%s.dread", name),
                        .aura = spar_setup_int(setup, "units.%s.aura", name),
                        .shields = spar_setup_bool(setup, "units.%s.shields", name)};
}

/* A seat that could never pay for a claim would make every map unwinnable. */
static void check_starters(const relic_rules *r, spar_setup *setup, int role, int seat) {
    const char *name = role == ROLE_PARTY ? "party" : "rival";
    int count = 0;
    int fastest = 0;
    for (const relic_kind *kind = r->kinds; kind < r->kinds + r->kind_count; kind++) {
        count += kind->role == role;
        fastest = spar_max(fastest, kind->role == role ? kind->move : 0);
    }
    int price = r->step_cost[seat][RUIN] + r->claim_cost;
    if (count < 1 || count > MAX_STARTERS) {
        spar_setup_fail(setup, "units: expected 1 to %d rows with the role '%s', not %d",
                        MAX_STARTERS, name, count);
    } else if (fastest < price) {
        spar_setup_fail(setup,
                        "claim.move_cost: with terrain.plain_cost a claim takes %d points, and no "
                        "unit with the role '%s' has a move above %d",
                        price, name, fastest);
    }
}

static void read_kinds(relic_rules *r, spar_setup *setup) {
    r->kind_count = spar_setup_count_within(setup, "units", 0, MAX_KINDS);
    r->ally_kind = -1;
    for (int i = 0; i < r->kind_count; i++) {
        r->kinds[i] = read_kind(setup, spar_setup_key(setup, i, "units"));
        if (r->kinds[i].role == ROLE_ALLY && r->ally_kind >= 0) {
            spar_setup_fail(setup, "units.%s.role: only one row can be the ally, and %s is",
                            r->kinds[i].name, r->kinds[r->ally_kind].name);
        } else if (r->kinds[i].role == ROLE_ALLY) {
            r->ally_kind = i;
        }
    }
    check_starters(r, setup, ROLE_PARTY, 0);
    check_starters(r, setup, r->duel ? ROLE_PARTY : ROLE_RIVAL, RIVAL_SEAT);
}

void relic_read_params(relic_rules *r, spar_setup *setup) {
    spar_setup_read_bound(setup, r);
    r->duel = spar_setup_choice(setup, "mode") == 1;
    r->all_knowing[RIVAL_SEAT] = spar_setup_bool(setup, "rival.all_knowing");
    r->no_return[RIVAL_SEAT] = spar_setup_bool(setup, "rival.no_return");
    r->fords = spar_setup_bool(setup, "map.rivers") ? spar_setup_int(setup, "map.fords") : 0;
    if (r->relics > r->ruins) {
        spar_setup_fail(setup, "relics: %d do not fit in %d map.ruins", r->relics, r->ruins);
    } else if (r->forest_percent + r->hills_percent > 100) {
        spar_setup_fail(setup, "map.forest_percent: %d and a map.hills_percent of %d pass 100",
                        r->forest_percent, r->hills_percent);
    }
    for (int seat = 0; seat < SEATS; seat++) {
        read_costs(r, setup, seat);
    }
    read_kinds(r, setup);
}
