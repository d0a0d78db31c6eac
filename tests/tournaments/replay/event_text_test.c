#include "tournaments/replay/event_text.h"

#include "core/util/text.h"
#include "tests/support/test.h"

/* Of seat 0, at the start of a match. */
static void check_sentence(const char *game, const char *params, const char *kind, int subject,
                           int object, int value, const char *expected) {
    const spar_rules *rules = test_rules(game, params);
    spar_event event = {spar_rules_find(rules, SPAR_EVENTS, kind), 0, 0, subject, object, value};
    spar_auto_text text = {0};
    spar_event_describe(rules, test_start(rules, 1), &event, &text);
    CHECK_TEXT(spar_text_string(&text), expected);
}

TEST(a_listed_name_is_a_word_or_a_row_that_the_table_has_now) {
    check_sentence("lane_race", NULL, "built", 0, 1, 140,
                   "The shrine on a1 is built for 140 gold.");
    check_sentence("lane_race", NULL, "post_lost", 1, 3, 0, "The tier2 on b1 is destroyed.");
    check_sentence("lane_race", "{`posts.tier2`:null}", "post_lost", 1, 3, 0,
                   "The tier3 on b1 is destroyed.");
}

TEST(a_number_that_has_no_name_stays_a_number) {
    check_sentence("lane_race", NULL, "post_lost", 0, 99, 0, "The 99 on a1 is destroyed.");
    check_sentence("lane_race", NULL, "post_lost", 0, -1, 0, "The -1 on a1 is destroyed.");
}

TEST(the_game_names_what_only_its_state_knows_and_brackets_are_left_out) {
    check_sentence("relic_race", NULL, "step", 1, 0, 9, "The archer moves to b1.");
    check_sentence("relic_race", NULL, "blocked", 2, 0, 1,
                   "The healer is blocked by the rival hunter.");
    check_sentence("relic_race", NULL, "blocked", 2, -1, 0, "The healer takes a detour.");
    check_sentence("lane_race", NULL, "shot", 16, 7, 75,
                   "The opening post on b6 hits a creep for 75.");
    check_sentence("territory", NULL, "spawned", 0, 4, 1, "Tile a6 spawns 1 scout.");
    check_sentence("territory", NULL, "spawned", 0, 0, 2, "Tile a6 spawns 2 army units.");
}

TEST(a_name_with_a_vowel_gets_an) {
    check_sentence("tower_defense", NULL, "leak", 0, 5, 6,
                   "An ogre gets through, and takes 6 lives.");
    check_sentence("tower_defense", NULL, "leak", 0, 0, 1,
                   "A runt gets through, and takes 1 life.");
    check_sentence("relic_race", NULL, "ally", 1, 0, 0, "The tower brings an archer to a1.");
}

TEST(a_help_that_names_no_field_is_followed_by_those_that_are_set) {
    check_sentence("lane_race", NULL, "sites_full", 0, 0, 0,
                   "The last free site of a lane is built on.");
    check_sentence("lane_race", NULL, "sites_full", 3, 0, 7,
                   "The last free site of a lane is built on. (subject 3, value 7)");
}
