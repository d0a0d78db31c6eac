#include "core/util/text.h"
#include "tests/support/test.h"
#include "tournaments/replay/event_names.h"

static void check_names(const char *game, const char *params, const char *event,
                        const char *expected) {
    const spar_rules *rules = test_rules(game, params);
    json_t *names = spar_event_names(rules, spar_rules_find(rules, SPAR_EVENTS, event));
    spar_text text = {0};
    spar_json_write(names, JSON_COMPACT, &text);
    CHECK_HAS(text.data, test_json(expected));
    spar_text_free(&text);
    json_decref(names);
}

TEST(an_events_names_are_words_and_the_rows_that_a_table_has_now) {
    check_names("lane_race", NULL, "paid", "{}");
    check_names("lane_race", NULL, "built", "{`object`:[`opening`,`shrine`,`tier1`,`tier2`,");
    check_names("lane_race", "{`posts.tier2`:null}", "built", "`tier1`,`tier3`,");
    check_names("tower_defense", NULL, "medal", "`bastion`],`object`:[`bronze`,");
    check_names("planet", NULL, "terraformed", "[`barren`,`ocean`,");
}
