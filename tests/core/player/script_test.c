#include "core/util/text.h"
#include "tests/support/test.h"

static const char *scripted(const char *script) {
    char *spec = test_alloc(1024);
    snprintf(spec, 1024, "{`type`: `scripted`, `options`: {`script`: %s}}", script);
    return spec;
}

static const char *choice(spar_player *player, const spar_state *state) {
    spar_action action = spar_player_think(player, state, 0);
    REQUIRE(action >= 0);
    return spar_rules_name(player->rules, SPAR_ACTIONS, action);
}

static const char *first_choice(const char *params, const char *spec) {
    const spar_rules *rules = test_rules("market", params);
    return choice(test_player(rules, spec, 0, 1), test_start(rules, 1));
}

TEST(the_first_rule_that_holds_and_has_an_action_decides) {
    const char *spec = scripted("{`rules`: [{`if`: `gold > 9`, `action`: `pass`},"
                                "{`plan`: `buy`, `target`: 1}, {`action`: `buy_apple`}]}");
    CHECK_TEXT(first_choice("{`gold`: 10}", spec), "pass");
    CHECK_TEXT(first_choice("{`gold`: 4}", spec), "buy_gem");
    CHECK_TEXT(first_choice("{`gold`: 3}", spec), "buy_apple");
    CHECK_TEXT(first_choice("{`gold`: 0}", spec), "pass");
}

TEST(conditions_see_parameters_derived_values_and_options) {
    const char *spec = scripted("{`options`: {`keep`: 2.5}, `rules`: [{`action`: `buy_gem`, `if`: "
                                "`param.mode == 'coop' and "
                                "derived.half_rounds == keep and seat == 0 and ticks == 0`}]}");
    CHECK_TEXT(first_choice("{`mode`: `coop`}", spec), "buy_gem");
    CHECK_TEXT(first_choice("{`mode`: `coop`, `rounds`: 6}", spec), "pass");
    CHECK_TEXT(first_choice(NULL, spec), "pass");
}

TEST(a_plan_is_held_through_its_chain) {
    const spar_rules *rules = test_rules("market", NULL);
    spar_player *player = test_player(
        rules, scripted("{`rules`: [{`action`: `x1`}, {`plan`: `buy`, `target`: 1}]}"), 0, 1);
    spar_state *state = test_start(rules, 1);
    test_play(rules, state, choice(player, state));
    CHECK_TEXT(choice(player, state), "x2");
}

TEST(a_rule_fires_by_its_chance) {
    const spar_rules *rules = test_rules("pig", NULL);
    spar_player *player = test_player(
        rules, scripted("{`rules`: [{`action`: `hold`, `chance`: 0.25}, {`action`: `roll`}]}"), 0,
        1);
    spar_state *state = test_start(rules, 1);
    int holds = 0;
    for (int i = 0; i < 4000; i++) {
        holds += strcmp(choice(player, state), "hold") == 0;
    }
    CHECK_NEAR(holds, 1000, 110);
}

TEST(a_ban_moves_a_script_on_to_its_next_rule) {
    CHECK_TEXT(first_choice(NULL, "gems"), "buy_gem");
    CHECK_TEXT(first_choice(NULL, "gems:ban=gem"), "pass");
}

TEST(a_trace_names_the_rule_that_fired) {
    const spar_rules *rules = test_rules("market", NULL);
    spar_player *player = test_player(
        rules,
        scripted("{`rules`: [{`action`: `x1`}, {`if`: `gold > 1`, `plan`: `buy`, `help`: `why`}]}"),
        0, 1);
    player->tracing = true;
    choice(player, test_start(rules, 1));
    CHECK_TEXT(spar_text_string(&spar_player_inner(player)->notes),
               "rules[1]: buy if gold > 1 (why)\n");
}

TEST(a_bad_script_is_refused_with_the_place_and_the_nearest_name) {
    static const char *const cases[][2] = {
        {"{`rules`: [{`plan`: `pass`}, {`plan`: `by`}]}",
         "rules[1]: plan: unknown plan 'by'; the nearest valid name is 'buy'"},
        {"{`rules`: [{`if`: `glod > 1`, `plan`: `buy`}]}", "the nearest valid name is 'gold'"},
        {"{`rules`: [{`plan`: `buy`, `action`: `pass`}]}", "rules[0]: expected either"},
        {"{`rules`: [{`plan`: `buy`, `chance`: 30}]}", "chance: expected a number from 0 to 1"},
        {"{`rules`: [], `options`: {`gold`: 1}}", "options: 'gold' is taken"},
        {"{`rules`: []}", "rules: expected a list"},
        {"{`format`: 2}", "needs a newer spar"},
    };
    const spar_rules *rules = test_rules("market", NULL);
    for (int i = 0; i < SPAR_COUNT(cases); i++) {
        spar_error error;
        CHECK(!spar_agent_new(rules, test_json(scripted(cases[i][0])), &error));
        CHECK_HAS(error.message, cases[i][1]);
    }
}
