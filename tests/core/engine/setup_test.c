/* The calls that read a table of parameters for a game. */
#include "tests/support/test.h"

typedef struct rules {
    int turns;
    struct {
        int before, size;
    } map;
    int16_t narrow;
} rules;

static const spar_param params[] = {
    {"turns", SPAR_INT, "30", 1, 99, SPAR_BIND(rules, turns)},
    {"map.size", SPAR_INT, "7", 1, 99, SPAR_BIND(rules, map.size)},
    {"least", SPAR_INT, "0", 0, 2},
    {"steps", SPAR_INT_LIST, "1", 0, 9},
    {"units.*.hp", SPAR_INT, NULL, 1, 99},
    {0},
};

static const spar_param too_narrow[] = {{"turns", SPAR_INT, "30", 1, 99, SPAR_BIND(rules, narrow)},
                                        {0}};
static const spar_param no_integer[] = {{"turns", SPAR_REAL, "30", 1, 99, SPAR_BIND(rules, turns)},
                                        {0}};

static void compile(void *data, spar_setup *setup) {
    spar_setup_read_bound(setup, data);
    spar_setup_count_within(setup, "units", spar_setup_int(setup, "least"), 2);
    spar_setup_count_within(setup, "steps", 0, 2);
    spar_setup_refuse_keys(setup, "units", "any|none");
    spar_setup_shape(setup, 1, sizeof(spar_state));
    spar_setup_action(setup, "wait", NULL);
    spar_setup_ending(setup, "over", "It is over.");
}

/* What was read, or else the error. It borrows the functions of play, which it never calls. */
static const char *outcome(const spar_param *table, const char *values) {
    static spar_error error;
    const spar_game *pig = test_rules("pig", NULL)->game;
    spar_game game = {SPAR_TABLE(spar_game),      .name = "bound",      .params = table,
                      .data_size = sizeof(rules), .compile = compile,   .legal = pig->legal,
                      .apply = pig->apply,        .result = pig->result};
    REQUIRE(spar_registry_add_game(test_registry(), &game, &error));
    spar_rules *made = spar_rules_new(test_registry(), "bound", test_json(values), &error);
    if (made) {
        const rules *r = made->data;
        spar_error_set(&error, "read %d %d %d", r->turns, r->map.before, r->map.size);
    }
    spar_rules_free(made);
    return error.message;
}

TEST(bound_parameters_land_in_their_members_alone) {
    CHECK_TEXT(outcome(params, "{}"), "read 30 0 7");
    CHECK_TEXT(outcome(params, "{`map.size`: 12, `units.anyone.hp`: 1}"), "read 30 0 12");
}

TEST(only_a_whole_number_binds_and_only_to_an_int) {
    CHECK_HAS(outcome(too_narrow, "{}"), "turns: the code binds it to a member that is no int");
    CHECK_HAS(outcome(no_integer, "{}"), "the code reads 'turns' as type");
}

TEST(tables_and_lists_keep_to_their_limits_and_off_the_games_names) {
    CHECK_HAS(outcome(params, "{`least`: 1}"), "units: expected from 1 to 2 rows, not 0");
    CHECK_HAS(outcome(params, "{`units.a.hp`: 1, `units.b.hp`: 1, `units.c.hp`: 1}"),
              "units: expected at most 2 rows, not 3");
    CHECK_HAS(outcome(params, "{`steps`: [1, 2, 3]}"), "steps: expected at most 2, not 3");
    CHECK_HAS(outcome(params, "{`units.none.hp`: 1}"),
              "units.none: the game itself uses the name 'none'");
}
