/* The plans of territory that give the rarer orders. */
#include "territory_table.h"

/* Follows a plan through one order, and returns whether it had one. */
static bool follow(table *t, const char *name, int target) {
    spar_plan plan = {spar_rules_find(t->rules, SPAR_PLANS, name), target};
    REQUIRE(plan.kind >= 0);
    do {
        spar_action action = territory_plan_action(t->r, &t->s->head, plan);
        if (action == SPAR_NO_ACTION) {
            REQUIRE(!t->s->head.chain);
            return false;
        }
        REQUIRE(is_legal(t, spar_rules_name(t->rules, SPAR_ACTIONS, action)));
        spar_state_apply(t->rules, &t->s->head, action, &t->events);
    } while (t->s->head.chain);
    return true;
}

static const char *plot(const table *t, int number) {
    return t->r->tile_names[territory_plot(t->r, 0, number)];
}

TEST(fork_sends_the_army_down_two_branches) {
    table *t = sit("");
    CHECK(follow(t, "fork", SPAR_ANY_TARGET) && follow(t, "fork", SPAR_ANY_TARGET));
    CHECK(!follow(t, "fork", SPAR_ANY_TARGET));
    put(t, 0, "f2", ARMY, 0, 2);
    pass(t, 2);
    CHECK_INT(side(t, 0)->stack_count - count(t, 0, NULL, SCOUT), 2);
    CHECK_INT(count(t, 0, "f2", ARMY), 0);
}

TEST(cancel_returns_what_a_spawners_project_had_set_aside) {
    table *t = sit("");
    const char *name = plot(t, 1);
    fill(own(t, 0, name, 1), 1000);
    CHECK(follow(t, "spawn_army", at(t, name)) && !follow(t, "cancel", SPAR_ANY_TARGET));
    CHECK(follow(t, "raise", at(t, name)) && tile(t, name)->stock[0] < 1000);
    CHECK(follow(t, "cancel", SPAR_ANY_TARGET));
    CHECK_INT(tile(t, name)->stock[0], 1000);
}

TEST(home_orders_another_unit_for_the_home_base) {
    table *t = sit("");
    CHECK(!follow(t, "home", ARMY) && !follow(t, "home", SCOUT) && follow(t, "home", ENGINEER));
    CHECK_INT(tile(t, "f2")->aim, DUTY_HOME + ENGINEER);
}

TEST(merge_other_sets_the_gate_to_a_type_that_the_seat_has) {
    table *t = sit("");
    territory_tile *gate = own(t, 0, plot(t, t->r->gate), 2);
    CHECK(!follow(t, "merge_other", GATHERER));
    put(t, 0, "f2", GATHERER, 0, 7);
    CHECK(follow(t, "merge_other", GATHERER));
    CHECK_INT(gate->duty, DUTY_UPGRADE + GATHERER);
}

TEST(improve_raises_a_workplace_and_then_converts_it_to_keep_its_rule) {
    for (int level = 5; level <= 6; level++) {
        table *t = sit("");
        territory_tile *it = own(t, 0, plot(t, 1), level);
        CHECK(!follow(t, "improve", SPAR_ANY_TARGET) && follow(t, "spawn_army", at(t, plot(t, 1))));
        CHECK(follow(t, "improve", SPAR_ANY_TARGET));
        CHECK_INT(it->project, level == 5 ? PROJECT_RAISE : PROJECT_CONVERT);
        CHECK(level == 5 || t->r->types[it->aim].duty == it->duty);
    }
}

TEST(an_outpost_takes_the_foremost_tile_and_no_plot) {
    table *t = sit("");
    own(t, 0, plot(t, 1), 1)->flags |= TILE_FRESH;
    CHECK(!follow(t, "outpost", SPAR_ANY_TARGET));
    territory_tile *rear = own(t, 0, "f5", 1);
    territory_tile *front = own(t, 0, "f7", 1);
    rear->flags |= TILE_FRESH;
    front->flags |= TILE_FRESH;
    CHECK(follow(t, "outpost", SPAR_ANY_TARGET) && !follow(t, "outpost", SPAR_ANY_TARGET));
    CHECK(front->duty == DUTY_TOWER && rear->duty != DUTY_TOWER);
}

TEST(a_search_is_offered_towers_scouts_and_conversion) {
    table *t = sit("");
    spar_plan plans[64];
    int count = territory_plans(t->r, &t->s->head, plans);
    static const char *const wanted[] = {"watch", "scout", "convert", "improve", "fork", "home"};
    int found = 0;
    for (int i = 0; i < count * SPAR_COUNT(wanted); i++) {
        found += plans[i % count].kind == spar_rules_find(t->rules, SPAR_PLANS, wanted[i / count]);
    }
    CHECK_INT(found, SPAR_COUNT(wanted));
}

TEST(no_tile_is_as_tough_as_a_home) {
    const territory_rules *r = test_rules("territory", NULL)->data;
    for (int type = 0; type < r->type_count; type++) {
        CHECK(territory_pool(r, 6, type, DUTY_TOWER) < territory_pool(r, 6, GENERIC, DUTY_HOME));
    }
}
