/* What the default numbers of lane_race are meant to give, on a modest number of seeds. */
#include "tests/support/test.h"

enum { SEEDS = 300 };

static const char *const buyers[] = {"spend", "save", "income"};

typedef struct spread {
    double least;
    double mean;
    double most;
} spread;

/* A metric, or "score", of a script in classic. */
static spread measure(const char *params, const char *script, const char *name) {
    const spar_rules *rules = test_rules("lane_race", params);
    spar_match *match = test_match(rules, script, NULL);
    spread found = {1e9, 0, -1e9};
    for (match->seed = 1; match->seed <= SEEDS; match->seed++) {
        spar_match_play(match);
        double value = strcmp(name, "score") == 0
                           ? (double)spar_record_seat(match->record, 0)->result.score / SPAR_ONE
                           : (double)test_metric(rules, match->state, 0, name);
        found.least = value < found.least ? value : found.least;
        found.most = value > found.most ? value : found.most;
        found.mean += value / SEEDS;
    }
    return found;
}

static double derived(const char *params, const char *name) {
    const spar_rules *rules = test_rules("lane_race", params);
    int index = spar_rules_find(rules, SPAR_DERIVED, name);
    REQUIRE(index >= 0);
    return spar_rules_item(rules, SPAR_DERIVED, index)->value;
}

TEST(the_first_purse_buys_one_post_and_a_shrine_pays_back_in_seven_rounds) {
    CHECK_INT(derived(NULL, "round1_tier1_posts"), 1);
    CHECK_INT(derived(NULL, "shrine_payback_round"), 7);
    CHECK_INT(derived("{`shrine.income`: 0}", "shrine_payback_round"), 1000000000);
}

TEST(a_bastion_costs_over_two_rounds_and_a_saver_has_one_by_round_five) {
    CHECK_NEAR(derived(NULL, "bastion_cost_in_rounds"), 2.15, 0.1);
    const char *five_rounds = "{`rounds`: 5}";
    CHECK(measure(five_rounds, "save:cash_in_rounds=0", "posts").least >= 1);
}

TEST(an_unguarded_king_dies_before_the_last_round_but_never_to_one_wave) {
    CHECK(measure("{`opening.player_posts`: 0}", "idle", "round").most < 10);
    CHECK(measure("{`opening.player_posts`: 0}", "idle", "king_hp").most <= 0);
    CHECK(derived(NULL, "worst_wave_damage") < 3200);
}

TEST(idle_always_falls_late_while_the_house_stands) {
    CHECK_INT(measure(NULL, "idle", "score").most, 0);
    CHECK_INT(measure(NULL, "idle", "posts").most, 0);
    CHECK_INT(measure(NULL, "idle", "income").most, 46);
    CHECK(measure(NULL, "idle", "gold").least > 0);
    CHECK(measure(NULL, "idle", "king_hp").most <= 0);
    CHECK(measure(NULL, "idle", "round").least >= 7);
    CHECK(measure(NULL, "idle", "rival_king_hp").least > 0);
    CHECK(measure(NULL, "idle", "leaks").least > measure(NULL, "idle", "rival_leaks").mean);
    CHECK(measure(NULL, "idle", "slain").least > 0);
}

TEST(each_buying_script_wins_often_and_in_its_own_way) {
    int64_t health[SPAR_COUNT(buyers)];
    for (int i = 0; i < SPAR_COUNT(buyers); i++) {
        CHECK_NEAR(measure(NULL, buyers[i], "score").mean, 0.7, 0.2);
        CHECK(measure(NULL, buyers[i], "rival_king_hp").least <= 0);
        spar_match *match = test_match(test_rules("lane_race", NULL), buyers[i], NULL);
        spar_match_play(match);
        health[i] = test_metric(match->rules, match->state, 0, "king_hp");
    }
    CHECK(health[0] != health[1] && health[1] != health[2] && health[0] != health[2]);
}

TEST(only_shrines_lead_to_damage_on_the_houses_posts) {
    CHECK_INT(measure(NULL, "spend", "rival_post_min_hp_percent").least, 100);
    CHECK(measure(NULL, "income", "rival_post_min_hp_percent").most < 100);
}

TEST(ten_opening_posts_hold_a_narrow_lane_and_leak_more_in_a_wide_one) {
#define TEN_EACH "`opening.player_posts`: 10, `opening.rival_posts`: 10"
    CHECK(measure("{" TEN_EACH "}", "idle", "king_hp").least > 0);
    CHECK(measure("{" TEN_EACH ", `lane.width`: 22}", "idle", "leaks").mean >
          1.2 * measure("{" TEN_EACH "}", "idle", "leaks").mean);
}

TEST(no_script_wins_with_no_opening_posts_against_six) {
    const char *params = "{`opening.player_posts`: 0, `opening.rival_posts`: 6}";
    CHECK_INT(measure(params, "idle", "score").most, 0);
    for (int i = 0; i < SPAR_COUNT(buyers); i++) {
        CHECK_INT(measure(params, buyers[i], "score").most, 0);
    }
}

TEST(no_seat_and_no_script_rules_the_duel) {
    const spar_rules *rules = test_rules("lane_race", "{`mode`: `duel`}");
    double first_seat = 0;
    for (int i = 0; i < 9; i++) {
        spar_match *match = test_match(rules, buyers[i / 3], buyers[i % 3]);
        double score = 0;
        for (match->seed = 1; match->seed <= SEEDS; match->seed++) {
            spar_match_play(match);
            score += (double)spar_record_seat(match->record, 0)->result.score / SPAR_ONE / SEEDS;
        }
        CHECK_NEAR(score, 0.5, 0.15);
        first_seat += score / 9;
    }
    CHECK_NEAR(first_seat, 0.5, 0.03);
}
