#include <stdio.h>

#include "core/json.h"
#include "tournaments/cli/assertions.h"
#include "tournaments/cli/cli.h"
#include "tournaments/cli/print.h"
#include "tournaments/config/config.h"

static int count_values(const spar_call *call, const char *flag) {
    int count = 0;
    while (spar_call_values(call, flag)[count]) {
        count++;
    }
    return count;
}

/* With no --agent at all, every seat plays at random. */
static bool make_agents(spar_call *call, spar_showing *showing) {
    const spar_rules *rules = showing->rules;
    int given = count_values(call, "agent");
    if (given && given != rules->seats) {
        return SPAR_FAIL(
            &call->error,
            "--agent: with these parameters %s takes %d, one for each seat, but got %d",
            rules->game->name, rules->seats, given);
    }
    for (int seat = 0; seat < rules->seats; seat++) {
        const char *spec = given ? spar_call_values(call, "agent")[seat] : "random";
        showing->agents[seat] = spar_agent_new(rules, spec, &call->error);
        if (!showing->agents[seat]) {
            return SPAR_FAIL_AT(&call->error, "--agent %.60s", spec);
        }
    }
    return true;
}

static bool read_flags(spar_call *call, spar_showing *showing) {
    int64_t seed = 1;
    int64_t ticks = 0;
    bool ok = spar_call_integer(call, "seed", 0, SPAR_MAX_EXACT, &seed) &&
              spar_call_integer(call, "ticks", 1, INT32_MAX, &ticks) &&
              spar_call_move_timeout(call, &showing->move_timeout);
    showing->seed = (uint64_t)seed;
    showing->tick_limit = (int32_t)ticks;
    showing->is_traced = spar_call_value(call, "trace") != NULL;
    showing->page = spar_call_value(call, "html");
    showing->is_json = spar_call_value(call, "json") != NULL;
    return ok;
}

static spar_exit play_and_judge(spar_call *call, spar_showing *showing) {
    const char *const *sources = spar_call_values(call, "assert");
    int count = count_values(call, "assert");
    const spar_expr **assertions = spar_take(&call->pool, (size_t)count, sizeof(spar_expr *));
    for (int i = 0; i < count; i++) {
        assertions[i] = spar_assertion_compile(showing, sources[i], &call->pool, &call->error);
        if (!assertions[i]) {
            spar_error_locate(&call->error, "--assert");
            return SPAR_EXIT_BAD_INPUT;
        }
    }
    spar_showing_play(showing);
    const spar_record *record = &showing->lane->record;
    if (record->did_not_start) {
        spar_error_set(&call->error, "the agent '%s' does not start: %s",
                       showing->agents[spar_record_culprit(record)]->name,
                       showing->lane->why.message);
        return SPAR_EXIT_BAD_INPUT;
    }
    if (showing->is_json) {
        spar_print_json(spar_showing_json(showing));
    } else {
        spar_showing_print(showing);
    }
    fflush(stdout);
    bool failed = showing->lane->record.ending == SPAR_GAME_FAULT;
    for (int i = 0; i < count; i++) {
        if (!spar_assertion_holds(showing, assertions[i])) {
            fprintf(stderr, "spar: the assertion failed: %s\n", sources[i]);
            failed = true;
        }
    }
    const char *recording = spar_call_value(call, "record");
    if (recording && !spar_showing_record(showing, recording, &call->error)) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    spar_exit status = spar_showing_write_page(showing, &call->error);
    return status == SPAR_EXIT_DONE && failed ? SPAR_EXIT_FAILED : status;
}

static spar_exit run(spar_call *call) {
    spar_rules *rules = spar_call_rules(call, call->words[0]);
    spar_showing showing = {.rules = rules, .move_timeout = SPAR_DEFAULT_MOVE_TIMEOUT};
    bool ready = rules && read_flags(call, &showing) && make_agents(call, &showing);
    spar_exit status = ready ? play_and_judge(call, &showing) : SPAR_EXIT_BAD_INPUT;
    spar_showing_free(&showing);
    for (int seat = 0; seat < SPAR_MAX_SEATS; seat++) {
        spar_agent_free((spar_agent *)showing.agents[seat]);
    }
    spar_rules_free(rules);
    return status;
}

static const spar_flag flags[] = {
    {"agent", "SPEC", "the agent of the next seat", .repeats = true},
    {"seed", "N", .help = "the match's seed (1)"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"ticks", "N", .help = "stop at the first decision from this tick on"},
    {"assert", "EXPR", "fail unless this holds afterwards", .repeats = true},
    SPAR_TRACE_FLAG,
    {"record", "FILE", .help = "save the actions, for spar replay"},
    SPAR_HTML_FLAG,
    SPAR_TIMEOUT_FLAG,
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_play_command = {
    "play",
    "GAME",
    1,
    1,
    "Play one match.",
    "spar play pig --agent hold20 --agent mcts --seed 7 --assert 'ticks < 100'",
    flags,
    run,
};
