#include <inttypes.h>
#include <stdio.h>

#include "core/engine/fault.h"
#include "core/util/json.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"

enum { MAX_DEPTH = 64 };

/* `state` and `actions` each have room after them for `depth` more. */
static int64_t count_sequences(const spar_rules *rules, spar_state *state, spar_action *actions,
                               int depth) {
    if (depth == 0 || spar_state_is_over(state)) {
        return depth == 0;
    }
    int count = spar_state_legal(rules, state, actions);
    if (depth == 1) {
        return count;
    }
    spar_state *next = (spar_state *)((char *)state + rules->state_size);
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        spar_state_copy(rules, next, state);
        spar_state_apply(rules, next, actions[i], NULL);
        total += count_sequences(rules, next, actions + rules->max_actions, depth - 1);
    }
    return total;
}

static spar_exit run(spar_call *call) {
    int64_t depth = 0;
    int64_t seed = 1;
    bool ok = (spar_parse_integer(call->words[1], 0, MAX_DEPTH, &depth, &call->error) ||
               SPAR_FAIL_AT(&call->error, "DEPTH")) &&
              spar_call_integer(call, "seed", 0, SPAR_MAX_EXACT, &seed);
    spar_rules *rules = ok ? spar_call_rules_to_clone(call, call->words[0]) : NULL;
    if (!rules) {
        return SPAR_EXIT_BAD_INPUT;
    }
    size_t levels = (size_t)depth + 1;
    spar_state *states = spar_take(&call->arena, levels, rules->state_size);
    spar_action *actions =
        spar_take(&call->arena, levels * (size_t)rules->max_actions, sizeof *actions);
    spar_fault_watch();
    spar_state_start(rules, states, (uint64_t)seed, NULL);
    int64_t count = count_sequences(rules, states, actions, (int)depth);
    spar_exit status = spar_exit_for_fault(SPAR_EXIT_DONE);
    if (status == SPAR_EXIT_DONE && spar_call_value(call, "json")) {
        spar_print_json(json_pack("{ss,sI,sI}", "game", rules->game->name, "depth",
                                  (json_int_t)depth, "sequences", (json_int_t)count));
    } else if (status == SPAR_EXIT_DONE) {
        printf("%" PRId64 "\n", count);
    }
    spar_rules_free(rules);
    return status;
}

static const spar_flag flags[] = {
    {"seed", "N", .help = "the seed that fixes the dice (1)"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_perft_command = {
    "perft",
    "GAME DEPTH",
    2,
    2,
    "Count the action sequences of a given length.",
    "spar perft connect_four 8",
    flags,
    run,
};
