#include "tests/support/test.h"

/* What the spy was handed. */
static uint64_t view_hash;
static int seen_by_seat[2];

static spar_action spy_act(spar_player *player) {
    view_hash = spar_state_hash(player->rules, player->view);
    return player->legal[player->legal_count - 1];
}

static void spy_observe(spar_player *player, int seat, spar_action action) {
    seen_by_seat[seat]++;
}

static spar_action take_first_declared(spar_player *player) {
    return 0;
}

static void add_agent(const char *name, spar_action (*act)(spar_player *)) {
    spar_agent_type type = {SPAR_TABLE(spar_agent_type), name, .act = act, .observe = spy_observe};
    spar_error error;
    REQUIRE(spar_registry_add_agent(test_registry(), &type, &error));
    memset(seen_by_seat, 0, sizeof seen_by_seat);
}

TEST(an_agent_is_handed_its_view_and_never_the_state) {
    add_agent("spy", spy_act);
    const spar_rules *rules = test_rules("kuhn_poker", NULL);
    spar_state *state = test_start(rules, 3);
    spar_player_think(test_player(rules, "spy", 0, 3), state, 0);
    CHECK_INT(view_hash, spar_state_hash(rules, test_view(rules, state, 0)));
    CHECK(view_hash != spar_state_hash(rules, state));
}

TEST(an_agent_observes_open_actions_and_not_secret_ones) {
    add_agent("spy", spy_act);
    spar_match *match = test_match(test_rules("market", NULL), "spy", "random");
    spar_match_play(match);
    CHECK_INT(seen_by_seat[0], spar_record_seat(match->record, 0)->decisions);
    CHECK_INT(seen_by_seat[1], 0);
    match = test_match(test_rules("connect_four", NULL), "spy", "random");
    spar_match_play(match);
    CHECK_INT(seen_by_seat[1], spar_record_seat(match->record, 1)->decisions);
}

TEST(a_banned_action_is_illegal_unless_there_is_no_other) {
    add_agent("roller", take_first_declared);
    const spar_rules *rules = test_rules("pig", NULL);
    spar_player *player = test_player(rules, "roller:ban=roll", 0, 1);
    const char *why = NULL;
    CHECK_INT(spar_player_think(player, test_start(rules, 1), 0), SPAR_NO_ACTION);
    CHECK_INT(spar_player_status(player, &why), SPAR_ILLEGAL);
    CHECK_TEXT(why, "it chose 'roll', which is not legal now");
    player = test_player(rules, "roller:ban=roll+hold", 0, 1);
    CHECK_INT(spar_player_think(player, test_start(rules, 1), 0), 0);
}

TEST(a_ban_binds_only_the_players_own_seat) {
    const spar_rules *rules = test_rules("market", NULL);
    spar_state *state = test_start(rules, 1);
    spar_player *own = test_player(rules, "random:ban=gem", 0, 1);
    spar_player *other = test_player(rules, "random:ban=gem", 1, 1);
    CHECK_INT(spar_player_legal(own, state, own->scratch_actions), 2);
    CHECK_INT(spar_player_plans(own, state, own->scratch_plans), 2);
    CHECK_INT(spar_player_legal(other, state, other->scratch_actions), 3);
}

TEST(tags_that_depend_on_the_position_are_counted) {
    const spar_rules *rules = test_rules("market", "{`rounds`: 1}");
    spar_match *match = test_match(rules, "gems", "gems");
    spar_match_play(match);
    int place = spar_rules_count(rules, SPAR_METRICS) + spar_rules_find(rules, SPAR_TAGS, "gem");
    CHECK_INT(spar_record_seat(match->record, 1)->values[place], 2);
}

TEST(a_save_that_does_not_fit_is_refused_and_changes_nothing) {
    const spar_rules *rules = test_rules("pig", NULL);
    spar_text bytes = {0};
    spar_player_save(test_player(rules, "hold20", 1, 9), &bytes);
    spar_error error;
    CHECK(!spar_player_restore(test_player(rules, "hold20:limit=3", 0, 1), bytes.data, bytes.length,
                               &error));
    CHECK_HAS(error.message, "other parameters or options");
    spar_player *player = test_player(rules, "hold20", 0, 1);
    for (size_t i = 0; i < bytes.length; i++) {
        CHECK(!spar_player_restore(player, bytes.data, i, &error));
        bytes.data[i] ^= 1;
        CHECK(!spar_player_restore(player, bytes.data, bytes.length, &error));
        bytes.data[i] ^= 1;
    }
    CHECK_INT(player->seat, 0);
    CHECK(spar_player_restore(player, bytes.data, bytes.length, &error));
    CHECK_INT(player->seat, 1);
    spar_text_free(&bytes);
}

/* An agent that the host adds has other code than the bundled one whose name it takes. */
TEST(a_player_saved_with_other_code_starts_again_in_its_seat) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    spar_state *state = test_start(rules, 1);
    spar_state_apply(rules, state, 3, NULL);
    spar_player *saved = test_player(rules, "mcts", 1, 9);
    CHECK_INT(spar_player_think(saved, state, 5), SPAR_THINKING);
    spar_text bytes = {0};
    spar_player_save(saved, &bytes);
    spar_error error;
    CHECK(!spar_player_restore(test_player(rules, "uct", 0, 1), bytes.data, bytes.length, &error));
    CHECK_HAS(error.message, "another game or agent");
    CHECK(spar_player_restore(saved, bytes.data, bytes.length, &error));
    CHECK(saved->resumed && !saved->is_restarted);

    add_agent("mcts", take_first_declared);
    spar_player *updated = test_player(rules, "mcts", 0, 1);
    CHECK(spar_player_restore(updated, bytes.data, bytes.length, &error));
    CHECK(updated->is_restarted && !updated->resumed);
    CHECK_INT(updated->seat, 1);
    CHECK_INT(spar_player_think(updated, state, 5), 0);
    spar_text_free(&bytes);
}

TEST(a_state_is_restored_only_under_the_rules_that_saved_it) {
    const spar_rules *rules = test_rules("pig", NULL);
    spar_state *saved = test_start(rules, 1);
    spar_state *state = test_start(rules, 2);
    uint64_t before = spar_state_hash(rules, state);
    spar_text bytes = {0};
    spar_state_save(rules, saved, &bytes);
    spar_error error;
    for (size_t i = 0; i < bytes.length; i++) {
        CHECK(!spar_state_restore(rules, state, bytes.data, i, &error));
        bytes.data[i] ^= 1;
        CHECK(!spar_state_restore(rules, state, bytes.data, bytes.length, &error));
        bytes.data[i] ^= 1;
    }
    const spar_rules *other = test_rules("pig", "{`target`: 50}");
    CHECK(!spar_state_restore(other, state, bytes.data, bytes.length, &error));
    CHECK_HAS(error.message, "other parameters");
    REQUIRE(spar_registry_add_game(test_registry(), rules->game, &error));
    CHECK(!spar_state_restore(test_rules("pig", NULL), state, bytes.data, bytes.length, &error));
    CHECK_HAS(error.message, "other code of the game");
    CHECK_INT(spar_state_hash(rules, state), before);
    CHECK(spar_state_restore(rules, state, bytes.data, bytes.length, &error));
    CHECK_INT(spar_state_hash(rules, state), spar_state_hash(rules, saved));
    spar_text_free(&bytes);
}

static spar_action quit(spar_player *player) {
    spar_player_fail(player, SPAR_QUIT, "enough");
    return SPAR_NO_ACTION;
}

TEST(only_a_person_can_quit) {
    add_agent("quitter", quit);
    const spar_rules *rules = test_rules("pig", NULL);
    spar_player *player = test_player(rules, "quitter", 0, 1);
    spar_player_think(player, test_start(rules, 1), 0);
    CHECK_INT(spar_player_status(player, NULL), SPAR_CRASH);
}

TEST(a_table_from_an_older_spar_has_its_missing_end_zeroed) {
    spar_agent_type type = {offsetof(spar_agent_type, options), 1, "old", .act = spy_act,
                            .flags = 1};
    spar_error error;
    REQUIRE(spar_registry_add_agent(test_registry(), &type, &error));
    CHECK_INT(spar_registry_agent(test_registry(), "old")->table.flags, 0);
    type.version = SPAR_ABI_VERSION + 1;
    CHECK(!spar_registry_add_agent(test_registry(), &type, &error));
    CHECK_HAS(error.message, "built for a newer spar");
}

TEST(a_users_agent_wins_over_a_bundled_agent_or_script) {
    add_agent("mcts", take_first_declared);
    add_agent("hold20", take_first_declared);
    const spar_rules *rules = test_rules("pig", NULL);
    CHECK(test_agent(rules, "mcts")->type.table.act == take_first_declared);
    CHECK(test_agent(rules, "hold20")->type.table.act == take_first_declared);
}

static void compile_with_a_tag_twice(void *data, spar_setup *setup) {
    spar_setup_shape(setup, 1, sizeof(spar_state));
    spar_setup_action(setup, "go", "bold+quick+bold");
    spar_setup_ending(setup, "gone", "");
}

TEST(a_tag_that_an_action_names_twice_counts_once) {
    spar_game game = *test_rules("kuhn_poker", NULL)->game;
    game = (spar_game){SPAR_TABLE(spar_game),
                       "twice",
                       .compile = compile_with_a_tag_twice,
                       .legal = game.legal,
                       .apply = game.apply,
                       .result = game.result};
    spar_error error;
    REQUIRE(spar_registry_add_game(test_registry(), &game, &error));
    const spar_rules *rules = test_rules("twice", NULL);
    int tags[2 * SPAR_MAX_ACTION_TAGS];
    CHECK_INT(spar_action_tags(rules, test_start(rules, 1), 0, tags), 2);
}
