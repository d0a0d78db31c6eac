/* relic_race's blight, healing, fighting and swarm, each in a situation set up to show it. */
#include "relic_race_table.h"

static int hp(const table *t, int seat, int unit) {
    return unit_of(t, seat, unit)->hp;
}

/* Leaves seat 0 one unit, on that hex, and the hunter in its city. */
static void alone(table *t, int unit, const char *name) {
    for (int other = 0; other <= RUNNER; other++) {
        if (other != unit) {
            relic_remove_unit(&(relic_play){t->r, t->s}, 0, other);
        }
    }
    put(t, 0, unit, name);
}

static const char *enemy_hex(const table *t, int index) {
    return t->r->hex_names[t->s->enemies[index].hex];
}

/* The share of 2,000 replays of the next enemy phase in which an event happens. */
static double rate_of(table *t, int kind) {
    const relic_state start = *t->s;
    int count = 0;
    for (int i = 0; i < 2000; i++) {
        *t->s = start;
        t->s->swarm_dice = t->s->spawn_dice = t->s->tower_dice = spar_rng_derive((uint64_t)i, "t");
        t->count = 0;
        phases(t, 1);
        count += times(t, kind);
    }
    *t->s = start;
    return count / 2000.0;
}

TEST(blight_spreads_from_spawn_points_and_water_stops_it) {
    table *t = sit_on_plain("`blight.spread_percent`: 100, `map.spawn_points`: 1, ");
    lay(t, WATER, "c1 c2 d3 e3 f4 g4 h4 h3 h2 h1");
    phases(t, 1);
    CHECK_INT(times(t, EVENT_BLIGHT), 4);
    phases(t, 9);
    CHECK(spar_bitset_has(t->s->blight.words, at(t, "g3")));
    CHECK(!spar_bitset_has(t->s->blight.words, at(t, "e3")));
    CHECK(!spar_bitset_has(t->s->blight.words, at(t, "e4")));
}

TEST(blight_hurts_both_seats_and_can_kill) {
    table *t = sit_on_plain("");
    put(t, 0, RUNNER, "c4");
    put(t, 1, HUNTER, "c8");
    put_blight(t, "c4");
    put_blight(t, "c8");
    phases(t, 3);
    CHECK_INT(hp(t, 0, RUNNER), 1);
    CHECK_INT(hp(t, 1, HUNTER), 9);
    phases(t, 1);
    CHECK_INT(last(t, EVENT_PERISH).subject, RUNNER);
    CHECK_INT(metric(t, 0, "units_lost"), 1);
}

TEST(blight_shelters_an_enemy_from_arrows_the_guardian_and_decay) {
    table *t = sit_on_plain("`swarm.decay_percent`: 100, ");
    put(t, 0, ARCHER, "g6");
    put(t, 0, GUARDIAN, "g9");
    put_enemy(t, 1, "g8", 1);
    put_enemy(t, 2, "m13", 1);
    CHECK(can(t, 0, ARCHER, "attack@g8"));
    put_blight(t, "g8");
    CHECK(!can(t, 0, ARCHER, "attack@g8"));
    order(t, 0, GUARDIAN, "rest");
    put(t, 1, HUNTER, "a9");
    phases(t, 1);
    CHECK_INT(t->s->enemy_count, 2);
}

TEST(healing_from_terrain_tower_aura_and_rest_adds_up) {
    table *t = sit_on_plain("`units.runner.hp`: 30, ");
    unit_of(t, 0, RUNNER)->hp = 1;
    put(t, 0, RUNNER, "c5");
    phases(t, 1);
    CHECK_INT(hp(t, 0, RUNNER), 1);
    lay(t, SPRING, "c5 i8");
    phases(t, 1);
    CHECK_INT(hp(t, 0, RUNNER), 1 + 2);
    put(t, 0, RUNNER, "i8");
    phases(t, 1);
    CHECK_INT(hp(t, 0, RUNNER), 3 + 2 + 1);
    put(t, 0, HEALER, "i6");
    order(t, 0, RUNNER, "rest");
    phases(t, 1);
    CHECK_INT(hp(t, 0, RUNNER), 6 + 2 + 1 + 1 + 1);
    phases(t, 9);
    CHECK_INT(hp(t, 0, RUNNER), 30);
}

TEST(the_tower_brings_allies_only_to_a_seat_that_holds_it) {
    table *t = sit_on_plain("");
    put(t, 0, HEALER, "i8");
    CHECK_NEAR(rate_of(t, EVENT_ALLY), 0, 0);
    put(t, 1, HUNTER, "i9");
    CHECK_NEAR(rate_of(t, EVENT_ALLY), 0.10, 0.02);
    phases(t, 100);
    CHECK_INT(metric(t, 1, "allies"), 2);
    CHECK_INT(metric(t, 0, "allies"), 0);
    CHECK(times(t, EVENT_PARTY_FULL) > 0);
}

TEST(a_kill_moves_the_unit_on_to_the_hex_and_may_wound_it) {
    table *t = sit_on_plain("`combat.wound_percent`: 100, ");
    put(t, 0, HEALER, "g6");
    put_enemy(t, 5, "g7", 1);
    put_enemy(t, 6, "g4", 1);
    CHECK(!can(t, 0, HEALER, "attack@g4"));
    order(t, 0, HEALER, "attack@g7");
    CHECK_TEXT(where(t, 0, HEALER), "g7");
    CHECK_INT(last(t, EVENT_SLAY).object, 5);
    CHECK_INT(metric(t, 0, "kills"), 1);
    CHECK_INT(hp(t, 0, HEALER), 3);
}

TEST(standing_on_a_spawn_point_seals_it_and_passing_does_not) {
    table *t = sit_on_plain("`swarm.spawn_percent`: 100, `map.spawn_points`: 1, ");
    lay(t, WATER, "d2 e2 f2");
    put(t, 0, RUNNER, "d1");
    order(t, 0, RUNNER, "go@f1");
    CHECK_INT(metric(t, 0, "sealed"), 0);
    order(t, 0, RUNNER, "go@e1");
    CHECK_INT(metric(t, 0, "sealed"), 1);
    order(t, 0, RUNNER, "go@h1");
    phases(t, 3);
    CHECK_INT(times(t, EVENT_SPAWN), 0);
}

TEST(the_archer_kills_at_a_distance_and_cannot_seal_by_combat) {
    table *t = sit_on_plain("");
    put(t, 0, ARCHER, "e2");
    put_enemy(t, 1, "e5", 1);
    put_enemy(t, 2, "e6", 1);
    put_enemy(t, 3, "e1", 1);
    CHECK(!can(t, 0, ARCHER, "attack@e6"));
    order(t, 0, ARCHER, "attack@e5");
    order(t, 0, ARCHER, "attack@e1");
    CHECK_TEXT(where(t, 0, ARCHER), "e2");
    CHECK_INT(metric(t, 0, "sealed"), 0);
    put(t, 0, HEALER, "f1");
    put_enemy(t, 4, "e1", 1);
    order(t, 0, HEALER, "attack@e1");
    CHECK_INT(metric(t, 0, "sealed"), 1);
}

TEST(the_guardian_strikes_down_two_adjacent_enemies) {
    table *t = sit_on_plain("");
    put(t, 0, GUARDIAN, "g5");
    put_enemy(t, 1, "g8", 1);
    put_enemy(t, 2, "f7", 1);
    put_enemy(t, 3, "h8", 1);
    order(t, 0, GUARDIAN, "go@g7");
    CHECK_INT(t->s->enemy_count, 1);
    CHECK_TEXT(where(t, 0, GUARDIAN), "g7");
}

TEST(the_guardian_shields_one_ally_and_can_be_killed_itself) {
    table *t = sit_on_plain(BOLD "`heal.aura_range`: 1, ");
    put(t, 0, GUARDIAN, "e6");
    put(t, 0, ARCHER, "e5");
    put(t, 0, RUNNER, "e7");
    unit_of(t, 0, RUNNER)->hp = 1;
    put_enemy(t, 1, "e4", 3);
    put_enemy(t, 2, "e8", 3);
    phases(t, 1);
    CHECK_INT(hp(t, 0, RUNNER), 1);
    CHECK_INT(hp(t, 0, ARCHER), 3);
    put(t, 0, ARCHER, "q5");
    unit_of(t, 0, GUARDIAN)->hp = 1;
    phases(t, 1);
    CHECK_INT(t->s->parties[0].alive, 1 << ARCHER | 1 << HEALER);
}

TEST(the_runner_outpaces_the_rest) {
    table *t = sit_on_plain("");
    put(t, 0, RUNNER, "g3");
    put(t, 0, HEALER, "k3");
    order(t, 0, RUNNER, "go@g12");
    order(t, 0, HEALER, "go@k12");
    CHECK_TEXT(where(t, 0, RUNNER), "g8");
    CHECK_TEXT(where(t, 0, HEALER), "k6");
}

TEST(spawning_follows_claims_and_seals) {
    table *t = sit_on_plain("`swarm.spawn_percent`: 20, ");
    CHECK_NEAR(rate_of(t, EVENT_SPAWN), 4 * 0.20, 0.05);
    put(t, 0, RUNNER, "g5");
    pick_up(t, 0, RUNNER, 0);
    CHECK_NEAR(rate_of(t, EVENT_SPAWN), 4 * 0.25, 0.05);
    put(t, 0, ARCHER, "e2");
    order(t, 0, ARCHER, "go@e1");
    CHECK_INT(relic_spawn_rate(t->r, t->s), 30);
    CHECK_NEAR(rate_of(t, EVENT_SPAWN), 3 * 0.30, 0.05);
}

TEST(only_an_enemy_far_from_every_unit_vanishes) {
    table *t = sit_on_plain("");
    put_enemy(t, 1, "c6", 1);
    CHECK_NEAR(rate_of(t, EVENT_VANISH), 0.20, 0.025);
    put(t, 1, HUNTER, "c10");
    CHECK_NEAR(rate_of(t, EVENT_VANISH), 0, 0);
}

TEST(only_an_enemy_near_a_guardian_hesitates) {
    table *t = sit_on_plain(LASTING);
    put_enemy(t, 1, "c6", 1);
    put(t, 0, GUARDIAN, "c9");
    CHECK_NEAR(rate_of(t, EVENT_HESITATE), 0, 0);
    put(t, 0, GUARDIAN, "c8");
    CHECK_NEAR(rate_of(t, EVENT_HOP), 0.50, 0.03);
}

TEST(speed_is_rolled_once_on_a_die) {
    table *t = sit_on_plain(LASTING "`swarm.spawn_percent`: 100, ");
    const relic_state start = *t->s;
    int speeds[4] = {0};
    for (int i = 0; i < 1500; i++) {
        *t->s = start;
        t->s->spawn_dice = spar_rng_derive((uint64_t)i, "speeds");
        phases(t, 1);
        for (int enemy = 0; enemy < 4; enemy++) {
            speeds[t->s->enemies[enemy].speed]++;
        }
    }
    CHECK_NEAR(speeds[1] / 6000.0, 3 / 6.0, 0.02);
    CHECK_NEAR(speeds[2] / 6000.0, 2 / 6.0, 0.02);
    CHECK_NEAR(speeds[3] / 6000.0, 1 / 6.0, 0.02);

    t = sit_on_plain(LASTING);
    alone(t, RUNNER, "c1");
    put_enemy(t, 1, "c8", 2);
    phases(t, 2);
    CHECK_TEXT(enemy_hex(t, 0), "c4");
}

TEST(enemies_chase_the_nearest_unit_of_either_seat_by_land) {
    table *t = sit_on_plain(LASTING);
    alone(t, RUNNER, "c3");
    put(t, 1, HUNTER, "c10");
    put_enemy(t, 1, "c6", 1);
    const relic_state start = *t->s;
    phases(t, 1);
    CHECK_TEXT(enemy_hex(t, 0), "c5");
    *t->s = start;
    lay(t, WATER, "a3 b4 c5 d5 e5 f5");
    phases(t, 1);
    CHECK_TEXT(enemy_hex(t, 0), "c7");
}

TEST(enemies_block_both_seats) {
    for (int seat = 0; seat < SEATS; seat++) {
        table *t = sit_on_plain("`units.guardian.strikes`: 0, ");
        lay(t, WATER, "a2 a3 a4 a6 a7 c2 c3 c4 c5 c6 c7 c8 c9");
        put(t, seat, 0, "b2");
        put_enemy(t, 1, "b4", 1);
        order(t, seat, 0, "go@b6");
        CHECK_TEXT(where(t, seat, 0), "b3");
    }
}

TEST(a_kill_is_a_hop_on_to_the_victim_and_names_both) {
    table *t = sit_on_plain("");
    alone(t, RUNNER, "c3");
    unit_of(t, 0, RUNNER)->hp = 2;
    put_enemy(t, 41, "c4", 1);
    put_enemy(t, 42, "c1", 3);
    t->count = 0;
    phases(t, 1);
    REQUIRE(t->count == 4);
    CHECK(t->log[0].kind == EVENT_BITE && t->log[0].subject == 41);
    CHECK(t->log[1].kind == EVENT_HOP && t->log[1].value == at(t, "c2"));
    CHECK(t->log[2].kind == EVENT_HOP && t->log[2].value == at(t, "c3"));
    CHECK(t->log[3].kind == EVENT_KILL && t->log[3].subject == 42 && t->log[3].object == RUNNER);
    CHECK_TEXT(enemy_hex(t, 0), "c4");
    CHECK_TEXT(enemy_hex(t, 1), "c3");
}

TEST(killing_the_killer_is_revenge) {
    table *t = sit_on_plain("");
    put(t, 0, RUNNER, "c3");
    unit_of(t, 0, RUNNER)->hp = 1;
    put_enemy(t, 1, "c4", 1);
    phases(t, 1);
    put(t, 0, ARCHER, "c5");
    put_enemy(t, 2, "c6", 1);
    order(t, 0, ARCHER, "attack@c6");
    CHECK_INT(metric(t, 0, "revenge_kills"), 0);
    order(t, 0, ARCHER, "attack@c3");
    CHECK_INT(metric(t, 0, "revenge_kills"), 1);
}

TEST(no_enemy_enters_a_city_and_the_swarm_has_a_limit) {
    table *t = sit_on_plain(LASTING "`swarm.spawn_percent`: 100, ");
    alone(t, RUNNER, "i2");
    phases(t, 20);
    CHECK_INT(times(t, EVENT_BITE), 0);
    CHECK_INT(t->s->enemy_count, MAX_ENEMIES);
    CHECK(times(t, EVENT_SWARM_FULL) > 0);
}
