/* territory's tiles, paths and tile rules, each in a situation set up to show it. */
#include "tests/core/games/territory_table.h"

static double derived(const spar_rules *rules, const char *name) {
    return spar_rules_item(rules, SPAR_DERIVED, spar_rules_find(rules, SPAR_DERIVED, name))->value;
}

TEST(the_derived_values_follow_from_the_defaults) {
    const spar_rules *rules = test_rules("territory", NULL);
    CHECK_INT(derived(rules, "tile_total_hp"), 2100);
    CHECK_INT(derived(rules, "home_total_hp"), 10500);
    CHECK_INT(derived(rules, "stockpile_cap_top"), 300000);
    CHECK_INT(derived(rules, "raw_units_per_top_unit"), 117649);
}

TEST(army_claims_the_wild_tiles_that_it_crosses_at_level_one) {
    table *t = sit("");
    CHECK_INT(tile(t, "f2")->level, 6);
    put(t, 0, "f2", ARMY, 0, 1);
    put(t, 0, "f2", GATHERER, 0, 1);
    order(t, "tile:f2 path:army to:f4 end tile:f2 path:gatherer to:e3 end");
    pass(t, 3);
    CHECK(territory_owns(tile(t, "f3"), 0) && territory_owns(tile(t, "f4"), 0));
    CHECK_INT(tile(t, "f4")->level, 1);
    CHECK_INT(tile(t, "f4")->hp, 100);
    CHECK_INT(tile(t, "f4")->duty, DUTY_PASS);
    CHECK_INT(count(t, 0, "e3", GATHERER), 1);
    CHECK_INT(tile(t, "e3")->owner, 0);
}

TEST(a_claimed_grove_produces_essence_at_twice_the_rate) {
    table *t = sit("");
    set_type(t, "f4", "ancient_grove");
    put(t, 0, "f4", ARMY, 0, 1);
    pass(t, 11);
    CHECK_INT(tile(t, "f4")->duty, DUTY_PRODUCE + 3);
    CHECK_INT(tile(t, "f4")->stock[3], 800);
}

TEST(the_steps_of_a_tree_add_up_to_at_most_its_level) {
    table *t = sit("");
    own(t, 0, "f4", 3);
    order(t, "tile:f4 path:army");
    CHECK(is_legal(t, "to:f7") && !is_legal(t, "to:f8"));
    order(t, "to:f6 end tile:f4 branch:army tile:f5");
    CHECK(is_legal(t, "to:e6") && !is_legal(t, "to:d7"));
    order(t, "to:e6 tile:f4");
    CHECK(!is_legal(t, "branch:army"));
    order(t, "path:gatherer");
    CHECK(is_legal(t, "to:f7"));
}

TEST(a_fork_shares_evenly_and_its_branches_take_turns_at_the_odd_unit) {
    table *t = sit("");
    own(t, 0, "f4", 3);
    order(t, "tile:f4 path:gatherer to:f6 end tile:f4 branch:gatherer tile:f5 to:e6");
    put(t, 0, "f4", GATHERER, 0, 5)->cargo[0] = 500;
    pass(t, 2);
    CHECK_INT(count(t, 0, "f6", GATHERER), 3);
    CHECK_INT(count(t, 0, "e6", GATHERER), 2);
    CHECK_INT(carried(t, 0, 0), 500);
    put(t, 0, "f4", GATHERER, 0, 1);
    pass(t, 2);
    CHECK_INT(count(t, 0, "e6", GATHERER), 3);
}

TEST(a_lost_level_cuts_the_newest_step_from_each_tree) {
    table *t = sit("");
    territory_tile *it = own(t, 0, "f4", 3);
    order(t, "tile:f4 path:army to:f6 end tile:f4 branch:army tile:f4 to:e5");
    put(t, 1, "f4", ARMY, 0, 100);
    pass(t, 1);
    int nodes[MAX_LEVEL + 1];
    CHECK_INT(it->level, 2);
    REQUIRE(territory_tree_tiles(t->r, territory_tree(t->r, it, ARMY), at(t, "f4"), nodes) == 2);
    CHECK_INT(nodes[2], at(t, "f6"));
}

TEST(a_pass_through_tile_relays_each_type_along_its_own_tree) {
    table *t = sit("");
    own(t, 0, "f4", 1);
    put(t, 0, "f2", GATHERER, 0, 2);
    put(t, 0, "f2", ENGINEER, 0, 3);
    order(t, "tile:f2 path:gatherer to:f4 end tile:f2 path:engineer to:f4 end "
             "tile:f4 path:gatherer to:e5 tile:f4 path:engineer to:g4");
    pass(t, 5);
    CHECK_INT(count(t, 0, "e5", GATHERER), 2);
    CHECK_INT(count(t, 0, "g4", ENGINEER), 3);
    CHECK_INT(metric(t, 0, "relayed"), 5);
}

TEST(a_spawner_makes_its_level_in_units_every_three_seconds_from_its_own_stock) {
    for (int type = 0; type < PATH_TYPES; type++) {
        table *t = sit("");
        territory_tile *it = own(t, 0, "f4", 4);
        fill(it, 1000);
        order(t, "tile:f4");
        order(t, territory_duty_names[DUTY_SPAWN + type]);
        pass(t, 2);
        CHECK_INT(count(t, 0, "f4", type), 0);
        pass(t, 4);
        CHECK_INT(count_at_level(t, 0, "f4", type, 0), 8);
        for (int i = 0; i < RESOURCES; i++) {
            CHECK_INT(it->stock[i], 1000 - 8 * t->r->units[type].cost[i]);
        }
    }
}

TEST(a_spawner_makes_only_what_it_can_pay_for_and_training_halves_the_price) {
    table *t = sit("`units.spawn_level`: 1");
    set_type(t, "f5", "training");
    fill(own(t, 0, "f4", 6), 150);
    fill(own(t, 0, "f5", 6), 150);
    order(t, "tile:f4 spawn_army tile:f5 spawn_army");
    pass(t, 9);
    CHECK_INT(count_at_level(t, 0, "f4", ARMY, 1), 2);
    CHECK_INT(count_at_level(t, 0, "f5", ARMY, 1), 5);
}

TEST(a_producer_yields_one_resource_in_step_with_its_level) {
    table *t = sit("");
    own(t, 0, "f4", 1);
    own(t, 0, "f5", 3);
    order(t, "tile:f4 producer:r2 tile:f5 producer:r3");
    pass(t, 20);
    CHECK_INT(tile(t, "f4")->stock[1], 800);
    CHECK_INT(tile(t, "f5")->stock[2], 2400);
    CHECK_INT(t->totals[EVENT_PRODUCED], 3200);
}

TEST(a_home_base_trickles_spawns_its_factions_unit_and_keeps_one_scout) {
    table *t = sit("`home.trickle`: 500, `seat1.faction.home_unit`: `engineer`");
    pass(t, 6);
    CHECK_INT(count(t, 0, "f2", ARMY), 12);
    CHECK_INT(count(t, 1, "f10", ENGINEER), 12);
    CHECK_INT(count(t, 0, NULL, SCOUT), 1);
    CHECK_INT(tile(t, "f2")->stock[0], 1000 - 12 * 60);
    CHECK_INT(tile(t, "f2")->stock[3], 1000);
}

TEST(the_home_rule_is_permanent_and_is_nowhere_else) {
    table *t = sit("");
    own(t, 0, "f4", 6);
    order(t, "tile:f2");
    CHECK(is_legal(t, "home:defender") && !is_legal(t, "tower") && !is_legal(t, "convert:trap"));
    order(t, "end tile:f4");
    CHECK(!is_legal(t, "home:army") && is_legal(t, "tower"));
}

TEST(defenders_walk_at_a_tenth_of_the_speed_and_stay_at_the_end) {
    table *t = sit("");
    put(t, 0, "f2", DEFENDER, 0, 1);
    order(t, "tile:f2 path:defender to:f4 end");
    pass(t, 9);
    CHECK_INT(count(t, 0, "f2", DEFENDER), 1);
    pass(t, 10);
    CHECK_INT(count(t, 0, "f3", DEFENDER), 1);
    pass(t, 40);
    CHECK_INT(count(t, 0, "f4", DEFENDER), 1);
}

/* The way from the home to f5 leads through an upgrade tile on f3. */
static table *with_forge(const char *members, int level, const char *unit) {
    table *t = sit(members);
    char actions[128];
    own(t, 0, "f3", level);
    snprintf(actions, sizeof actions, "tile:f3 upgrade:%s", unit);
    order(t, actions);
    order(t, "tile:f2 path:army to:f5 end tile:f2 path:gatherer to:f5 end "
             "tile:f2 path:engineer to:f5 end tile:f2 path:defender to:f5 end");
    return t;
}

TEST(an_upgrade_tile_needs_level_two) {
    table *t = sit("");
    own(t, 0, "f3", 1);
    order(t, "tile:f3");
    CHECK(!is_legal(t, "upgrade:army"));
}

TEST(seven_merge_into_one_and_cascade_up_to_the_tiles_level) {
    table *t = with_forge("", 2, "army");
    order(t, "tile:f3 path:army to:e4 end");
    put(t, 0, "f2", ARMY, 0, 49 + 2 * 7 + 3);
    pass(t, 3);
    CHECK_INT(count_at_level(t, 0, "e4", ARMY, 2), 1);
    CHECK_INT(count_at_level(t, 0, "f3", ARMY, 1), 2);
    CHECK_INT(count_at_level(t, 0, "f3", ARMY, 0), 3);
    CHECK_INT(count(t, 0, NULL, ARMY), 6);
    CHECK_INT(metric(t, 0, "top_unit_level"), 2);
}

TEST(an_upgrade_tile_lets_other_types_and_units_of_its_level_pass) {
    table *t = with_forge("", 2, "army");
    put(t, 0, "f2", ARMY, 2, 7);
    put(t, 0, "f2", GATHERER, 0, 7);
    pass(t, 3);
    CHECK_INT(count_at_level(t, 0, "f5", ARMY, 2), 7);
    CHECK_INT(count_at_level(t, 0, "f5", GATHERER, 0), 7);
}

TEST(a_discount_lowers_the_ratio_on_higher_tiles) {
    table *t = with_forge("`upgrade.discount_per_level`: 2", 4, "army");
    put(t, 0, "f2", ARMY, 0, 81);
    pass(t, 1);
    CHECK_INT(count_at_level(t, 0, "f3", ARMY, 4), 1);
}

TEST(an_upgrade_tile_beaten_below_level_two_reverts_until_a_project_sets_it_again) {
    table *t = with_forge("`units.army.hp`: 1000", 2, "gatherer");
    put(t, 1, "f3", ARMY, 0, 70);
    pass(t, 1);
    CHECK_INT(tile(t, "f3")->level, 1);
    CHECK_INT(tile(t, "f3")->duty, DUTY_PASS);
    tile(t, "f3")->level = 2;
    order(t, "tile:f3 upgrade:gatherer");
    CHECK_INT(tile(t, "f3")->duty, DUTY_PASS);
    CHECK_INT(tile(t, "f3")->project, PROJECT_RULE);
}

TEST(merged_gatherers_pool_their_cargo_and_the_rest_falls) {
    table *t = with_forge("", 2, "gatherer");
    territory_stack *stack = put(t, 0, "f2", GATHERER, 0, 7);
    stack->cargo[0] = 7 * 2000;
    stack->cargo[1] = 70;
    pass(t, 1);
    CHECK_INT(count_at_level(t, 0, "f3", GATHERER, 1), 1);
    CHECK_INT(carried(t, 0, 0), 10000);
    CHECK_INT(carried(t, 0, 1), 70);
    REQUIRE(t->s->pile_count == 1);
    CHECK_INT(territory_piles(t->r, t->s)->amount[0], 4000);
}

TEST(engineers_and_defenders_routed_through_are_merged) {
    for (int type = ENGINEER; type <= DEFENDER; type++) {
        table *t = with_forge("", 2, territory_unit_names[type]);
        put(t, 0, "f2", type, 0, 7);
        pass(t, 10);
        CHECK_INT(count_at_level(t, 0, "f3", type, 1), 1);
    }
}

TEST(scouts_merge_only_when_heading_away_from_their_tower) {
    table *t = sit("`upgrade.ratio`: 2");
    own(t, 0, "f3", 2);
    own(t, 0, "f4", 2);
    order(t, "tile:f3 tower");
    pass(t, 1);
    order(t, "tile:f3 scout to:f5 tile:f3 scout to:f5");
    pass(t, 2);
    order(t, "tile:f4 upgrade:scout tile:f5 scout to:f3 tile:f5 scout to:f3");
    pass(t, 2);
    CHECK_INT(count_at_level(t, 0, "f3", SCOUT, 0), 2);
    order(t, "tile:f3 scout to:f5 tile:f3 scout to:f5");
    pass(t, 2);
    CHECK_INT(count_at_level(t, 0, "f4", SCOUT, 1), 1);
    CHECK_INT(count(t, 0, NULL, SCOUT), 2);
}

TEST(a_tower_keeps_its_level_in_free_scouts_that_go_and_wait) {
    table *t = sit("");
    own(t, 0, "f4", 3);
    order(t, "tile:f4 tower");
    pass(t, 1);
    CHECK_INT(count(t, 0, "f4", SCOUT), 3);
    order(t, "tile:f4 scout to:b9");
    pass(t, 30);
    CHECK_INT(count(t, 0, "b9", SCOUT), 1);
    CHECK_INT(count(t, 0, "f4", SCOUT), 2);
    CHECK_INT(t->totals[EVENT_SPENT], 0);
}

TEST(a_dead_scout_is_replaced_after_ten_seconds) {
    table *t = sit("");
    own(t, 0, "f4", 1);
    put(t, 1, "f5", ARMY, 0, 50);
    order(t, "tile:f4 tower");
    pass(t, 1);
    order(t, "tile:f4 scout to:f5");
    pass(t, 2);
    CHECK_INT(t->totals[EVENT_KILLED], 1);
    pass(t, 9);
    CHECK_INT(count(t, 0, "f4", SCOUT), 0);
    pass(t, 1);
    CHECK_INT(count(t, 0, "f4", SCOUT), 1);
}

TEST(a_captured_towers_scouts_live_on_and_the_captor_starts_a_fresh_pool) {
    table *t = sit("`map.centre`: `nexus`, `tile.nexus_hp_factor`: 1");
    put(t, 0, "f6", ARMY, 0, 100);
    pass(t, 1);
    order(t, "tile:f6 scout to:d8 tile:f6 path:army to:f5");
    pass(t, 2);
    put(t, 1, "f6", ARMY, 0, 100);
    pass(t, 1);
    CHECK(territory_owns(tile(t, "f6"), 1));
    CHECK_INT(count(t, 1, "f6", SCOUT), 1);
    order(t, "tile:d8 scout to:c8");
    pass(t, 1);
    CHECK_INT(count(t, 0, "c8", SCOUT), 1);
}

TEST(a_nexus_is_guarded_and_raises_all_of_its_owners_production) {
    table *t = sit("`map.centre`: `nexus`, `tile.nexus_hp_factor`: 8");
    own(t, 0, "f4", 1);
    order(t, "tile:f4 producer:r1");
    put(t, 0, "f6", ARMY, 0, 100);
    pass(t, 2);
    CHECK_INT(tile(t, "f6")->owner, 0);
    CHECK_INT(tile(t, "f6")->hp, 200);
    pass(t, 8);
    CHECK_INT(tile(t, "f6")->hp, 800);
    CHECK_INT(tile(t, "f4")->stock[0], 500);
}

TEST(a_seat_out_of_stacks_spawns_nothing_and_pays_nothing) {
    table *t = sit("");
    fill(tile(t, "f2"), 1000);
    while (side(t, 0)->stack_count < t->r->max_stacks) {
        put(t, 0, "f2", SCOUT, 0, 1);
    }
    pass(t, 3);
    CHECK_INT(count(t, 0, NULL, ARMY), 0);
    CHECK_INT(tile(t, "f2")->stock[0], 1000);
    CHECK(t->totals[EVENT_STACKS_FULL] >= 6);
}
