/* The reference games against their known values. */
#include "tests/support/test.h"

static int64_t sequences(const spar_rules *rules, const spar_state *state, int depth) {
    if (spar_state_is_over(state)) {
        return 0;
    }
    spar_action actions[7];
    int count = spar_state_legal(rules, state, actions);
    int64_t total = 0;
    for (int i = 0; depth > 1 && i < count; i++) {
        uint64_t next[8];
        spar_state_copy(rules, (spar_state *)next, state);
        spar_state_apply(rules, (spar_state *)next, actions[i], NULL);
        total += sequences(rules, (spar_state *)next, depth - 1);
    }
    return depth == 1 ? count : total;
}

TEST(connect_four_has_the_known_numbers_of_sequences) {
    static const int64_t known[] = {7, 49, 343, 2401, 16807, 117649, 823536, 5673234};
    const spar_rules *rules = test_rules("connect_four", NULL);
    for (int depth = 1; depth <= SPAR_COUNT(known); depth++) {
        CHECK_INT(sequences(rules, test_start(rules, 1), depth), known[depth - 1]);
    }
}

TEST(connect_four_in_random_play_has_the_known_rates) {
    enum { MATCHES = 400000 };
    const spar_rules *rules = test_rules("connect_four", NULL);
    spar_player *player = test_player(rules, "random", 0, 1);
    double counts[3] = {0};
    for (int i = 0; i < MATCHES; i++) {
        int32_t scores[2];
        spar_state_start(rules, player->scratch, 1, NULL);
        spar_player_playout(player, player->scratch);
        spar_state_scores(rules, player->scratch, scores);
        counts[2 * scores[0] / SPAR_ONE]++;
    }
    /* Four standard errors. */
    CHECK_NEAR(counts[2] / MATCHES, 0.5557, 0.0032);
    CHECK_NEAR(counts[1] / MATCHES, 0.0026, 0.00033);
}

TEST(connect_four_sees_lines_in_all_four_directions) {
    static const char *const wins[] = {"0 1 0 1 0 1 0", "3 3 4 4 5 5 6", "0 1 1 2 2 3 2 3 3 6 3",
                                       "6 5 5 4 4 3 4 3 3 0 3"};
    const spar_rules *rules = test_rules("connect_four", NULL);
    for (int i = 0; i < SPAR_COUNT(wins); i++) {
        spar_state *state = test_start(rules, 1);
        test_play(rules, state, wins[i]);
        REQUIRE(spar_state_is_over(state));
        int32_t scores[2];
        spar_state_scores(rules, state, scores);
        CHECK_INT(scores[0], SPAR_ONE);
    }
}

TEST(connect_four_openings_vary_and_never_end_the_match) {
    const spar_rules *rules = test_rules("connect_four", "{`opening_moves`: 20}");
    uint64_t previous = 0;
    for (uint64_t seed = 1; seed <= 500; seed++) {
        spar_state *state = test_start(rules, seed);
        CHECK_INT(state->ticks, 20);
        CHECK(!spar_state_is_over(state));
        uint64_t hash = spar_state_hash(rules, test_view(rules, state, 0));
        CHECK(hash != previous);
        previous = hash;
    }
}

static int card(const spar_rules *rules, const spar_state *state, int seat) {
    return (int)test_feature(rules, state, seat, "card");
}

TEST(kuhn_poker_pays_each_line_of_betting) {
    static const struct {
        const char *actions;
        int with_higher;
        int with_lower;
    } lines[] = {{"pass pass", 1, -1},
                 {"bet bet", 2, -2},
                 {"bet pass", 1, 1},
                 {"pass bet pass", -1, -1},
                 {"pass bet bet", 2, -2}};
    const spar_rules *rules = test_rules("kuhn_poker", NULL);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        for (int i = 0; i < SPAR_COUNT(lines); i++) {
            spar_state *state = test_start(rules, seed);
            bool higher = card(rules, state, 0) > card(rules, state, 1);
            test_play(rules, state, lines[i].actions);
            int chips = higher ? lines[i].with_higher : lines[i].with_lower;
            CHECK_INT(test_metric(rules, state, 0, "chips"), chips);
            CHECK_INT(test_metric(rules, state, 1, "chips"), -chips);
        }
    }
}

TEST(kuhn_poker_in_random_play_gives_the_first_seat_an_eighth) {
    enum { HANDS = 200000 };
    spar_match *match = test_match(test_rules("kuhn_poker", NULL), "random", "random");
    double chips = 0;
    for (match->seed = 1; match->seed <= HANDS; match->seed++) {
        spar_match_play(match);
        chips += (double)spar_record_seat(match->record, 0)->values[0];
    }
    CHECK_NEAR(chips / HANDS, 0.125, 0.013);
}

TEST(kuhn_poker_hides_the_other_card_until_a_showdown) {
    const spar_rules *rules = test_rules("kuhn_poker", NULL);
    uint64_t view_by_card[4] = {0};
    int deals[4][4] = {{0}};
    for (uint64_t seed = 1; seed <= 600; seed++) {
        spar_state *state = test_start(rules, seed);
        int own = card(rules, state, 0);
        deals[own][card(rules, state, 1)]++;
        uint64_t hash = spar_state_hash(rules, test_view(rules, state, 0));
        CHECK(!view_by_card[own] || view_by_card[own] == hash);
        view_by_card[own] = hash;
        test_play(rules, state, seed % 2 ? "bet pass" : "bet bet");
        CHECK_INT(card(rules, test_view(rules, state, 0), 1), seed % 2 ? 0 : card(rules, state, 1));
    }
    for (int own = 1; own <= 3; own++) {
        for (int other = 1; other <= 3; other++) {
            CHECK_NEAR(deals[own][other], own == other ? 0 : 100, own == other ? 0 : 37);
        }
    }
}

TEST(pig_banks_on_hold_and_loses_the_stake_on_a_one) {
    const spar_rules *rules = test_rules("pig", NULL);
    int faces[7] = {0};
    for (uint64_t seed = 1; seed <= 600; seed++) {
        spar_state *state = test_start(rules, seed);
        test_play(rules, state, "roll");
        int64_t stake = test_feature(rules, state, 0, "at_stake");
        faces[stake ? stake : 1]++;
        CHECK_INT(state->mover, stake ? 0 : 1);
        CHECK_INT(test_metric(rules, state, 0, "busts"), !stake);
        test_play(rules, state, "hold");
        CHECK_INT(test_metric(rules, state, 0, "points"), stake);
    }
    for (int face = 1; face <= 6; face++) {
        CHECK_NEAR(faces[face], 100, 37);
    }
}

TEST(pig_hides_the_coming_dice) {
    const spar_rules *rules = test_rules("pig", NULL);
    spar_state *one = test_start(rules, 1);
    spar_state *other = test_start(rules, 2);
    CHECK(spar_state_hash(rules, one) != spar_state_hash(rules, other));
    CHECK_INT(spar_state_hash(rules, test_view(rules, one, 0)),
              spar_state_hash(rules, test_view(rules, other, 0)));
}

TEST(pig_is_drawn_when_nobody_rolls) {
    spar_match *match =
        test_match(test_rules("pig", "{`max_turns`: 8}"), "random:ban=roll", "random:ban=roll");
    spar_match_play(match);
    CHECK_TEXT(spar_ending_name(match->rules, match->record->ending), "time_limit");
    CHECK_INT(match->record->ticks, 8);
    CHECK_INT(spar_record_seat(match->record, 0)->result.outcome, SPAR_DRAW);
}

static void check_hold20(spar_match *match, spar_action action) {
    int64_t stake = test_feature(match->rules, match->state, match->state->mover, "at_stake");
    int64_t points = test_feature(match->rules, match->state, match->state->mover, "points");
    CHECK_TEXT(spar_rules_name(match->rules, SPAR_ACTIONS, action),
               stake >= 20 || points + stake >= 100 ? "hold" : "roll");
}

TEST(hold20_holds_at_twenty_or_when_that_wins) {
    spar_match *match = test_match(test_rules("pig", NULL), "hold20", "hold20");
    match->on_action = check_hold20;
    for (match->seed = 1; match->seed <= 20; match->seed++) {
        spar_match_play(match);
        CHECK_TEXT(spar_ending_name(match->rules, match->record->ending), "target_reached");
    }
}
