#include <math.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/check/check.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"
#include "tournaments/config/config.h"
#include "tournaments/config/field.h"
#include "tournaments/runner/child.h"

enum { GAME_SEEDS = 100, GAME_SECONDS = 15, AGENT_SEEDS = 4 };

static const char *verdict(const spar_check *check) {
    if (check->failure.message[0]) {
        return "FAILED";
    }
    return check->trials ? "ok" : "-";
}

static json_t *checks_json(const spar_checks *checks) {
    json_t *all = json_object();
    for (int i = 0; i < checks->count; i++) {
        const spar_check *check = &checks->items[i];
        const char *failure = check->failure.message;
        json_object_set_new(all, check->name,
                            json_pack("{sb,sI,so*}", "passed", !*failure, "trials",
                                      (json_int_t)check->trials, "failure",
                                      *failure ? json_string(failure) : NULL));
    }
    return all;
}

static void print_checks(const char *game, const spar_checks *checks) {
    spar_text table = {0};
    for (int i = 0; i < checks->count; i++) {
        const spar_check *check = &checks->items[i];
        spar_text_add(&table, "%s\t%s\t%s\n", verdict(check), check->name, check->promise);
        if (check->failure.message[0]) {
            spar_text_add(&table, "\t\t%s\n", check->failure.message);
        }
    }
    printf("%s\n", game);
    spar_print_table(&table, "  ", "lll");
    fflush(stdout);
}

/* Collects one game's findings in `games`, and prints them unless JSON is wanted. */
static bool report(const spar_call *call, const char *game, const spar_checks *checks,
                   json_t *games) {
    json_object_set_new(games, game, checks_json(checks));
    if (!spar_call_value(call, "json")) {
        print_checks(game, checks);
    }
    return spar_checks_passed(checks);
}

static void try_compiling(void *context) {
    spar_call *call = context;
    spar_rules_free(spar_call_rules(call, call->words[1]));
}

/* If the game's compile crashes or hangs, that is the one finding. */
static bool survives_compiling(spar_call *call, double move_timeout, spar_checks *checks) {
    spar_worker_slot *slot = spar_worker_slot_new(0);
    *checks = (spar_checks){{SPAR_CHECK_SURVIVES}, 1, .place = "in compile"};
    bool survived = spar_guard(slot, move_timeout, try_compiling, call);
    spar_checks_try(checks, 0, survived, "%s", slot->why.message);
    spar_shared_free(slot);
    return survived;
}

static spar_exit check_game(spar_call *call, int seeds, double move_timeout, json_t *games,
                            json_t **played) {
    spar_checks checks;
    /* An engine is in a process of its own, and the child would start that a second time. */
    if (!spar_word_is_tournament(call->words[1]) &&
        !survives_compiling(call, move_timeout, &checks)) {
        report(call, call->words[1], &checks, games);
        return SPAR_EXIT_FAILED;
    }
    spar_rules *rules = spar_call_rules(call, call->words[1]);
    if (!rules) {
        return SPAR_EXIT_BAD_INPUT;
    }
    (spar_rules_are_external(rules) ? spar_check_engine : spar_check_game)(
        &checks, rules, seeds ? seeds : GAME_SEEDS, seeds ? INFINITY : GAME_SECONDS, move_timeout);
    *played = json_integer(checks.seeds);
    if (!seeds && checks.seeds < GAME_SEEDS && spar_checks_passed(&checks)) {
        fprintf(stderr,
                "spar: its matches are long, so %d seeds were checked; --seeds %d checks more\n",
                checks.seeds, GAME_SEEDS);
    }
    bool passed = report(call, rules->game->name, &checks, games);
    spar_rules_free(rules);
    return passed ? SPAR_EXIT_DONE : SPAR_EXIT_FAILED;
}

/* Bad input here means that the agent does not fit this game. */
static spar_exit check_agent_on(spar_call *call, const char *game, int seeds, double move_timeout,
                                json_t *games) {
    spar_rules *rules = spar_call_rules_to_clone(call, game);
    spar_agent *agent = rules ? spar_agent_new(rules, call->words[1], &call->error) : NULL;
    spar_exit status = SPAR_EXIT_BAD_INPUT;
    if (agent && spar_agent_plays_unattended(agent, &call->error)) {
        spar_checks checks;
        spar_check_agent(&checks, agent, seeds ? seeds : AGENT_SEEDS, move_timeout,
                         !spar_call_value(call, "game"));
        status = report(call, game, &checks, games) ? SPAR_EXIT_DONE : SPAR_EXIT_FAILED;
    }
    spar_agent_free(agent);
    spar_rules_free(rules);
    return status;
}

static spar_exit check_agent(spar_call *call, int seeds, double move_timeout, json_t *games) {
    const char *only = spar_call_value(call, "game");
    if (only) {
        return check_agent_on(call, only, seeds, move_timeout, games);
    }
    if (spar_call_value(call, "set") || spar_call_value(call, "params")) {
        spar_error_set(&call->error,
                       "--set and --params need --game to say whose parameters they are");
        return SPAR_EXIT_BAD_INPUT;
    }
    bool failed = false;
    spar_auto_text unfit = {0};
    for (const spar_game_entry *game = NULL;
         (game = spar_registry_next_game(call->registry, game));) {
        spar_exit status = check_agent_on(call, game->table.name, seeds, move_timeout, games);
        failed |= status == SPAR_EXIT_FAILED;
        if (status == SPAR_EXIT_BAD_INPUT) {
            spar_text_add(&unfit, "spar: not tried on %s: %s\n", game->table.name,
                          call->error.message);
        }
    }
    bool tried = json_object_size(games) > 0;
    fputs(tried && unfit.data ? unfit.data : "", stderr);
    if (!tried) {
        return SPAR_EXIT_BAD_INPUT;
    }
    return failed ? SPAR_EXIT_FAILED : SPAR_EXIT_DONE;
}

static spar_exit run(spar_call *call) {
    int64_t seeds = 0;
    double move_timeout = SPAR_DEFAULT_MOVE_TIMEOUT;
    int kind = spar_choice_expect("game|agent", call->words[0], "kind of check", &call->error);
    if (kind < 0 || !spar_call_integer(call, "seeds", 1, 1000000, &seeds) ||
        !spar_call_move_timeout(call, &move_timeout)) {
        return SPAR_EXIT_BAD_INPUT;
    }
    json_auto_t *games = spar_need(json_object());
    json_auto_t *played = NULL;
    spar_exit status = kind ? check_agent(call, (int)seeds, move_timeout, games)
                            : check_game(call, (int)seeds, move_timeout, games, &played);
    if (status != SPAR_EXIT_BAD_INPUT && spar_call_value(call, "json")) {
        spar_print_json(json_pack("{sb,sO*,sO}", "passed", status == SPAR_EXIT_DONE, "seeds",
                                  played, "games", games));
    } else if (status != SPAR_EXIT_BAD_INPUT) {
        printf("\n%s %s.\n", call->words[1], status == SPAR_EXIT_DONE ? "passes" : "FAILS");
    }
    return status;
}

static const spar_flag flags[] = {
    {"seeds", "N",
     .help = "how many seeds to try (a game: 100, or 15 seconds of them; an agent: 4)"},
    {"game", "NAME", .help = "try the agent on this game alone"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    SPAR_TIMEOUT_FLAG,
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_check_command = {
    "check",
    "(game NAME | agent SPEC)",
    2,
    2,
    "Test a game or an agent against what spar relies on.",
    "spar check game lane_race --set mode=duel",
    flags,
    run,
};
