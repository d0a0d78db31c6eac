/* territory's stockpiles, gatherers, piles and projects. */
#include "tests/core/games/territory_table.h"

TEST(a_tile_stores_up_to_its_level_times_the_cap) {
    table *t = sit("");
    own(t, 0, "f4", 2)->stock[0] = 99900;
    order(t, "tile:f4 producer:r1");
    pass(t, 10);
    CHECK_INT(tile(t, "f4")->stock[0], 100000);
    CHECK_INT(t->totals[EVENT_SPILLED], 700);
}

TEST(a_lost_level_loses_the_excess_and_a_captor_gets_the_rest) {
    table *t = sit("");
    territory_tile *it = own(t, 0, "f4", 3);
    it->stock[0] = 150000;
    it->stock[1] = 7;
    put(t, 1, "f4", ARMY, 0, 100);
    pass(t, 1);
    CHECK_INT(it->stock[0], 100000);
    pass(t, 1);
    CHECK(territory_owns(it, 1));
    CHECK_INT(it->stock[0], 50000);
    CHECK_INT(it->stock[1], 7);
}

TEST(gatherers_load_at_producers_and_drop_a_tenth_of_their_capacity_at_each_own_consumer) {
    table *t = sit("`spawn.cycle_seconds`: 600, `units.gatherer.hp`: 1000");
    own(t, 0, "f3", 1)->stock[0] = 9000;
    own(t, 0, "f4", 1);
    own(t, 0, "f5", 1);
    own(t, 1, "f6", 1)->duty = DUTY_SPAWN + ARMY;
    own(t, 0, "f7", 1);
    put(t, 0, "f2", GATHERER, 0, 3);
    order(t, "tile:f3 producer:r1 tile:f4 spawn_army tile:f7 spawn_gatherers "
             "tile:f2 path:gatherer to:f7 end");
    pass(t, 8);
    CHECK_INT(tile(t, "f3")->stock[0], 3000);
    CHECK_INT(tile(t, "f4")->stock[0], 600);
    CHECK_INT(tile(t, "f5")->stock[0] + tile(t, "f6")->stock[0], 0);
    CHECK_INT(tile(t, "f7")->stock[0], 600);
    CHECK_INT(carried(t, 0, 0), 4800);
    CHECK_INT(metric(t, 0, "delivered"), 1200);
}

TEST(a_spawner_that_holds_its_reserve_is_no_consumer) {
    table *t = sit("`gather.reserve`: 500");
    own(t, 0, "f3", 1)->stock[0] = 500;
    territory_stack *stack = put(t, 0, "f2", GATHERER, 0, 1);
    stack->cargo[0] = stack->cargo[1] = stack->cargo[2] = 1000;
    order(t, "tile:f3 spawn_army tile:f2 path:gatherer to:f4 end");
    pass(t, 2);
    CHECK_INT(carried(t, 0, 0), 1000);
    CHECK_INT(carried(t, 0, 1), 800);
    CHECK_INT(carried(t, 0, 2), 1000);
}

static table *with_pile(void) {
    table *t = sit("`stockpile.per_level`: 10");
    put(t, 0, "f6", GATHERER, 0, 5)->cargo[2] = 10000;
    put(t, 1, "f6", DEFENDER, 0, 25);
    pass(t, 1);
    REQUIRE(t->s->pile_count == 1);
    return t;
}

TEST(dead_gatherers_leave_a_pile_above_the_cap_that_any_seat_picks_up) {
    table *t = with_pile();
    CHECK_INT(territory_piles(t->r, t->s)->amount[2], 10000);
    put(t, 1, "f6", GATHERER, 0, 5);
    pass(t, 1);
    CHECK_INT(carried(t, 1, 2), 10000);
    CHECK_INT(t->s->pile_count, 0);
}

TEST(a_pile_loses_one_percent_in_each_untouched_minute) {
    table *t = with_pile();
    const territory_pile *pile = territory_piles(t->r, t->s);
    pass(t, 59);
    CHECK_INT(pile->amount[2], 10000);
    pass(t, 31);
    CHECK_INT(pile->amount[2], 9900);
    put(t, 1, "f6", GATHERER, 0, 1);
    pass(t, 60);
    CHECK_INT(pile->amount[2], 7900);
    pass(t, 1);
    CHECK_INT(pile->amount[2], 7821);
}

TEST(cargo_joins_the_nearest_pile_once_the_map_holds_its_most) {
    table *t = sit("");
    for (int i = 0; i <= t->r->max_piles; i++) {
        const char *name = t->r->tile_names[i];
        put(t, 0, name, GATHERER, 0, 1)->cargo[0] = 10;
        put(t, 1, name, DEFENDER, 0, 5);
    }
    pass(t, 1);
    int total = 0;
    for (int i = 0; i < t->s->pile_count; i++) {
        total += territory_piles(t->r, t->s)[i].amount[0];
    }
    CHECK_INT(total, 10 * (t->r->max_piles + 1));
    CHECK_INT(t->totals[EVENT_PILES_FULL], 1);
}

/* f4 is a producer of R4 with a funded standard project, of 120 work-seconds, to be a tower. */
static table *with_project(const char *members) {
    table *t = sit(members);
    own(t, 0, "f4", 1)->stock[2] = 1000;
    order(t, "tile:f4 producer:r4 tile:f4 tower tile:f2 path:engineer to:f5 end");
    return t;
}

/* They reach f4 after two seconds. */
static void send_engineers(table *t, int level, int how_many) {
    put(t, 0, "f2", ENGINEER, level, how_many);
    pass(t, 2);
}

TEST(the_first_rule_is_free_and_the_next_is_a_project_whose_price_is_set_aside) {
    table *t = with_project("");
    CHECK_INT(tile(t, "f4")->duty, DUTY_PRODUCE + 3);
    CHECK_INT(tile(t, "f4")->project, PROJECT_RULE);
    CHECK_INT(tile(t, "f4")->stock[2], 700);
    order(t, "tile:f4");
    CHECK(!is_legal(t, "raise") && !is_legal(t, "spawn_army") && is_legal(t, "cancel"));
}

TEST(the_first_rule_is_free_again_after_a_capture) {
    table *t = with_project("");
    put(t, 1, "f4", ARMY, 0, 100);
    pass(t, 1);
    order(t, "done tile:f4 tower");
    CHECK_INT(tile(t, "f4")->duty, DUTY_TOWER);
    CHECK_INT(tile(t, "f4")->stock[2], 1000);
}

TEST(even_the_first_change_on_a_special_tile_is_a_dearer_project) {
    table *t = sit("");
    set_type(t, "f4", "trap");
    fill(tile(t, "f4"), 1000);
    put(t, 0, "f4", ARMY, 0, 1);
    pass(t, 1);
    order(t, "tile:f4 tower");
    CHECK_INT(tile(t, "f4")->duty, DUTY_PASS);
    CHECK_INT(tile(t, "f4")->stock[2], 400);
    CHECK_INT(territory_project_price(t->r, tile(t, "f4")).work, 24000);
}

TEST(a_project_short_of_stock_waits_for_deliveries_and_engineers_add_nothing) {
    table *t = with_project("`project.standard.cost.r3`: 1200");
    send_engineers(t, 1, 12);
    pass(t, 20);
    CHECK_INT(tile(t, "f4")->work, 0);
    CHECK_INT(tile(t, "f4")->stock[2], 1000);
    put(t, 0, "f2", GATHERER, 0, 1)->cargo[2] = 2000;
    order(t, "tile:f2 path:gatherer to:f5 end");
    pass(t, 2);
    CHECK(tile(t, "f4")->flags & TILE_FUNDED);
    CHECK_INT(tile(t, "f4")->stock[2], 0);
}

TEST(twelve_level_one_engineers_finish_120_work_seconds_in_ten_seconds) {
    table *t = with_project("");
    send_engineers(t, 1, 12);
    pass(t, 9);
    CHECK_INT(count(t, 0, "f4", ENGINEER), 12);
    CHECK_INT(tile(t, "f4")->duty, DUTY_PRODUCE + 3);
    pass(t, 1);
    CHECK_INT(tile(t, "f4")->duty, DUTY_TOWER);
    CHECK_INT(count(t, 0, "f5", ENGINEER), 12);
    CHECK_INT(metric(t, 0, "projects_done"), 1);
}

TEST(an_engineers_work_grows_with_its_level_and_level_zero_does_a_share) {
    static const int work_seconds[] = {5, 10, 24, 42, 64};
    for (int level = 0; level < SPAR_COUNT(work_seconds); level++) {
        table *t = with_project("");
        send_engineers(t, level, 1);
        pass(t, 15);
        CHECK_INT(tile(t, "f4")->work, 100 * work_seconds[level]);
    }
}

TEST(a_workshop_doubles_the_work_done_on_it) {
    table *t = sit("");
    set_type(t, "f4", "brass_workshop");
    fill(own(t, 0, "f4", 1), 1000);
    order(t, "tile:f4 raise tile:f2 path:engineer to:f5 end");
    send_engineers(t, 1, 1);
    pass(t, 10);
    CHECK_INT(tile(t, "f4")->work, 2000);
}

TEST(cancelling_returns_the_materials_and_loses_the_work) {
    table *t = with_project("");
    send_engineers(t, 1, 11);
    pass(t, 10);
    CHECK_INT(tile(t, "f4")->work, 11000);
    order(t, "tile:f4 cancel");
    CHECK_INT(tile(t, "f4")->stock[2], 1000);
    order(t, "tile:f4 tower");
    CHECK_INT(tile(t, "f4")->work, 0);
}

TEST(a_rule_change_keeps_stock_and_trees_and_loses_a_half_done_cycle) {
    table *t = sit("`spawn.cycle_seconds`: 20");
    fill(own(t, 0, "f4", 1), 1000);
    order(t, "tile:f4 spawn_army tile:f4 path:gatherer to:e5 tile:f4 spawn_gatherers "
             "tile:f2 path:engineer to:f5 end");
    send_engineers(t, 1, 12);
    pass(t, 29);
    CHECK_INT(metric(t, 0, "units_spawned"), 0);
    CHECK_INT(tile(t, "f4")->stock[0], 1000);
    pass(t, 1);
    CHECK_INT(count(t, 0, "e5", GATHERER), 1);
}

TEST(a_rule_change_loses_half_filled_merges) {
    table *t = sit("");
    fill(own(t, 0, "f4", 2), 1000);
    put(t, 0, "f4", ARMY, 0, 10);
    order(t, "tile:f4 upgrade:army tile:f4 tower tile:f2 path:engineer to:f5 end");
    send_engineers(t, 1, 12);
    pass(t, 10);
    CHECK_INT(count(t, 0, NULL, ARMY), 0);
    CHECK_INT(t->totals[EVENT_SCRAPPED], 4);
}

TEST(raising_costs_more_with_each_level_and_fills_the_new_pool) {
    table *t = sit("");
    fill(own(t, 0, "f4", 3), 5000);
    order(t, "tile:f4 raise tile:f2 path:engineer to:f5 end");
    CHECK_INT(tile(t, "f4")->stock[0], 5000 - 3 * 600);
    send_engineers(t, 1, 12);
    pass(t, 10);
    CHECK_INT(tile(t, "f4")->level, 4);
    CHECK_INT(tile(t, "f4")->hp, 400);
}

TEST(only_a_top_level_generic_tile_converts_and_it_starts_again_from_level_one) {
    table *t = sit("");
    own(t, 0, "f3", 5);
    fill(own(t, 0, "f4", 6), 5000);
    territory_biomes(t->r, t->s)[at(t, "f4")] = 1;
    order(t, "tile:f3");
    CHECK(!is_legal(t, "convert:trap"));
    order(t, "end tile:f4");
    CHECK(!is_legal(t, "raise") && !is_legal(t, "convert:brass_workshop"));
    order(t, "convert:ancient_grove tile:f2 path:engineer to:f5 end");
    send_engineers(t, 1, 24);
    pass(t, 10);
    CHECK_TEXT(t->r->types[tile(t, "f4")->type].name, "ancient_grove");
    CHECK_INT(tile(t, "f4")->level, 1);
    CHECK_INT(tile(t, "f4")->duty, DUTY_PRODUCE + 3);
    CHECK_INT(tile(t, "f4")->stock[3], 3000);
}
