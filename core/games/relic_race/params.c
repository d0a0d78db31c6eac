/* The parameters, whose defaults are in configs/games/relic_race.json. The ranges keep health,
 * turns and the cost of a step within a byte. */
#include "rules.h"

enum { MAX_HP = 100, MAX_MOVE = 20, MAX_COST = 9, MAX_WARINESS = 20 };

const spar_param relic_params[] = {
    {"mode", SPAR_CHOICE, .choices = "rival|duel",
     .help = "A party against a lone hunter, or equal parties on a mirrored map."},
    {"turns", SPAR_INT, NULL, 1, MAX_TURNS, .help = "The turn limit."},
    {"relics", SPAR_INT, NULL, 1, MAX_RELICS, .help = "How many relics are hidden."},

    {"map.radius", SPAR_INT, NULL, 6, MAX_RADIUS, .help = "6, 7 or 8: 127, 169 or 217 hexes."},
    {"map.ruins", SPAR_INT, NULL, 1, MAX_RUINS, .help = "Places where a relic may be hidden."},
    {"map.ruin_distance", SPAR_INT, NULL, 3, 6, .help = "The fewest hexes from a city to a ruin."},
    {"map.spawn_points", SPAR_INT, NULL, 0, MAX_SPAWNS, .help = "Sources of enemies and blight."},
    {"map.springs", SPAR_INT, NULL, 0, MAX_SPRINGS, .help = "Hexes that heal."},
    {"map.rivers", SPAR_BOOL, .help = "Whether a river curves round each city."},
    {"map.river_distance", SPAR_INT, NULL, 2, 4,
     .help = "Hexes from a city to its river. Ruins, springs and spawn points lie beyond."},
    {"map.fords", SPAR_INT, NULL, 1, MAX_FORDS, .help = "Passes through each river."},
    {"map.lake_percent", SPAR_INT, NULL, 0, 30,
     .help = "The most of the map that lakes cover. They never cut land off."},
    {"map.forest_percent", SPAR_INT, NULL, 0, 100, .help = "Open land that is forest."},
    {"map.hills_percent", SPAR_INT, NULL, 0, 100, .help = "Open land that is hills."},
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

    {"claim.move_cost", SPAR_INT, NULL, 0, MAX_COST,
     .help = "Points that a claim adds to the cost of entering a relic's hex."},
    {"carry.move_cost", SPAR_INT, NULL, 0, MAX_MOVE,
     .help = "Points that a carrier loses each turn, down to 1."},
    {"carry.limit", SPAR_INT, NULL, 1, MAX_RELICS,
     .help = "Relics that a seat may have on the road at once. A unit holds one."},

    {"beacon.count", SPAR_INT, NULL, 0, MAX_RELICS, .help = "Beacons that each seat may light."},
    {"shove.turns", SPAR_INT, NULL, 1, 8,
     .help = "Turns that a unit waits behind one of the other seat before it shoves past."},
    {"shove.damage", SPAR_INT, NULL, 0, MAX_HP, .help = "What the shoved unit loses."},
    {"combat.wound_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance that a hand-to-hand kill costs 1 health. In blight it always does."},
    {"route.blight_cost", SPAR_INT, NULL, 0, MAX_WARINESS,
     .help = "Points of detour that a route takes to avoid a hex of known blight."},

    {"blight.spread_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance a turn that land beside blight catches it, while a spawn point is open."},
    {"blight.damage", SPAR_INT, NULL, 0, MAX_HP, .help = "What ending a turn in blight takes."},
    {"heal.rest", SPAR_INT, NULL, 0, MAX_HP, .help = "Health for resting."},
    {"heal.spring", SPAR_INT, NULL, 0, MAX_HP, .help = "Health a turn on a spring or in a city."},
    {"heal.aura_range", SPAR_INT, NULL, 1, MAX_REACH, .help = "How far an aura heals."},
    {"tower.heal", SPAR_INT, NULL, 0, MAX_HP, .help = "Health a turn near the tower."},
    {"tower.range", SPAR_INT, NULL, 0, MAX_REACH, .help = "How far the tower heals."},
    {"tower.ally_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance a turn of an ally, for a seat with a unit on the tower."},
    {"tower.max_allies", SPAR_INT, NULL, 0, MAX_UNITS - MAX_STARTERS,
     .help = "The most allies that a seat gets in a match."},

    {"swarm.spawn_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance a turn that an open spawn point makes an enemy."},
    {"swarm.claim_rise_percent", SPAR_INT, NULL, 0, 1000,
     .help = "How much of that chance each relic ever claimed adds."},
    {"swarm.seal_rise_percent", SPAR_INT, NULL, 0, 1000,
     .help = "How much of it each sealed spawn point adds."},
    {"swarm.decay_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance a turn that an enemy far from every unit vanishes, outside blight."},
    {"swarm.decay_distance", SPAR_INT, NULL, 1, 2 * MAX_RADIUS,
     .help = "The fewest hexes that count as far."},
    {"swarm.hesitate_percent", SPAR_INT, NULL, 0, 100,
     .help = "The chance a turn that an enemy near a guardian holds still."},
    {"swarm.damage", SPAR_INT, NULL, 1, MAX_HP, .help = "What an enemy's bite takes."},

    {"rival.all_knowing", SPAR_BOOL, .help = "Lifts a limit: seat 1 sees the whole map."},
    {"rival.free_terrain", SPAR_BOOL, .help = "Lifts a limit: all land costs seat 1 one point."},
    {"rival.no_return", SPAR_BOOL, .help = "Lifts a limit: seat 1's claims count at once."},
    {0},
};

static void read_map(relic_rules *r, spar_setup *setup) {
    r->radius = spar_setup_int(setup, "map.radius");
    r->ruins = spar_setup_int(setup, "map.ruins");
    r->spawns = spar_setup_int(setup, "map.spawn_points");
    r->springs = spar_setup_int(setup, "map.springs");
    r->fords = spar_setup_bool(setup, "map.rivers") ? spar_setup_int(setup, "map.fords") : 0;
    r->river_distance = spar_setup_int(setup, "map.river_distance");
    r->ruin_distance = spar_setup_int(setup, "map.ruin_distance");
    r->water_percent = spar_setup_int(setup, "map.lake_percent");
    r->forest_percent = spar_setup_int(setup, "map.forest_percent");
    r->hills_percent = spar_setup_int(setup, "map.hills_percent");
    if (r->relics > r->ruins) {
        spar_setup_fail(setup, "relics: %d do not fit in %d map.ruins", r->relics, r->ruins);
    } else if (r->forest_percent + r->hills_percent > 100) {
        spar_setup_fail(setup, "map.forest_percent: %d and a map.hills_percent of %d pass 100",
                        r->forest_percent, r->hills_percent);
    }
}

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

static void read_orders(relic_rules *r, spar_setup *setup) {
    r->claim_cost = spar_setup_int(setup, "claim.move_cost");
    r->carry_cost = spar_setup_int(setup, "carry.move_cost");
    r->carry_limit = spar_setup_int(setup, "carry.limit");

    r->beacons = spar_setup_int(setup, "beacon.count");
    r->shove_turns = spar_setup_int(setup, "shove.turns");
    r->shove_damage = spar_setup_int(setup, "shove.damage");
    r->wound_percent = spar_setup_int(setup, "combat.wound_percent");
    r->wary_of_blight = spar_setup_int(setup, "route.blight_cost");
}

static void read_land(relic_rules *r, spar_setup *setup) {
    r->blight_percent = spar_setup_int(setup, "blight.spread_percent");
    r->blight_damage = spar_setup_int(setup, "blight.damage");
    r->rest_heal = spar_setup_int(setup, "heal.rest");
    r->spring_heal = spar_setup_int(setup, "heal.spring");
    r->aura_range = spar_setup_int(setup, "heal.aura_range");
    r->tower_heal = spar_setup_int(setup, "tower.heal");
    r->tower_range = spar_setup_int(setup, "tower.range");
    r->ally_percent = spar_setup_int(setup, "tower.ally_percent");
    r->max_allies = spar_setup_int(setup, "tower.max_allies");
}

static void read_swarm(relic_rules *r, spar_setup *setup) {
    r->spawn_percent = spar_setup_int(setup, "swarm.spawn_percent");
    r->claim_rise = spar_setup_int(setup, "swarm.claim_rise_percent");
    r->seal_rise = spar_setup_int(setup, "swarm.seal_rise_percent");
    r->decay_percent = spar_setup_int(setup, "swarm.decay_percent");
    r->decay_distance = spar_setup_int(setup, "swarm.decay_distance");
    r->hesitate_percent = spar_setup_int(setup, "swarm.hesitate_percent");
    r->bite = spar_setup_int(setup, "swarm.damage");
}

void relic_read_params(relic_rules *r, spar_setup *setup) {
    r->duel = spar_setup_choice(setup, "mode") == 1;
    r->turns = spar_setup_int(setup, "turns");
    r->relics = spar_setup_int(setup, "relics");
    r->all_knowing[RIVAL_SEAT] = spar_setup_bool(setup, "rival.all_knowing");
    r->no_return[RIVAL_SEAT] = spar_setup_bool(setup, "rival.no_return");
    read_map(r, setup);
    read_orders(r, setup);
    read_land(r, setup);
    read_swarm(r, setup);
    for (int seat = 0; seat < SEATS; seat++) {
        read_costs(r, setup, seat);
    }
    read_kinds(r, setup);
}
