/* The choice of a crew in planet. */
#include "planet_table.h"

TEST(a_reserve_takes_a_giants_place_with_its_own_abilities_and_name) {
    table *t = sit("");
    CHECK(may(t, "desert") && may(t, "call_mire") && !may(t, "badlands") && !may(t, "call_dust"));
    give(t, "bring_dust");
    CHECK_INT(t->s->turn, 0);
    CHECK(!may(t, "desert") && !may(t, "call_mire") && may(t, "call_dust badlands t9"));
    CHECK(!may(t, "bring_dust") && !may(t, "bring_brine") && may(t, "bring_ember"));
    run(t, "badlands t9");
    CHECK_INT(village_of(t, 0)->resource, TECHNOLOGY);
}

TEST(a_crew_is_settled_by_its_first_order_or_the_first_turn) {
    CHECK(!may(sit(""), "wait bring_dust"));
    CHECK(!may(sit(""), "desert bring_dust"));
    CHECK(may(sit("`seats`: 2"), "wait bring_dust"));
    CHECK(!may(sit("`seats`: 2"), "desert t9 bring_dust"));
}

TEST(each_rival_chooses_its_own_crew) {
    table *t = sit("`seats`: 2, `mode`: `rivals`");
    give(t, "bring_dust badlands t9");
    CHECK(may(t, "desert") && !may(t, "badlands"));
    CHECK(may(t, "bring_dust call_dust badlands t30"));
}

TEST(a_reserve_for_a_place_that_the_crew_lacks_is_left_out) {
    table *t = sit("`giant.count`: 3");
    CHECK(spar_rules_find(t->rules, SPAR_ACTIONS, "bring_dust") < 0 && may(t, "bring_bloom"));
}

TEST(a_plan_to_settle_brings_the_giant_that_it_needs) {
    table *t = sit("");
    spar_plan plan = {spar_rules_find(t->rules, SPAR_PLANS, "settle_mangrove"), SPAR_ANY_TARGET};
    CHECK_INT(planet_plan_action(t->r, &t->s->head, plan),
              spar_rules_find(t->rules, SPAR_ACTIONS, "bring_brine"));
}
