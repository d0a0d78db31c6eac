#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "agents/external/family.h"
#include "core/engine/fault.h"
#include "core/player/match.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/clock.h"
#include "tournaments/command/print.h"
#include "tournaments/config/field.h"
#include "tournaments/util/format.h"

/* One agent in every seat, with what the jobs below count. */
typedef struct rig {
    spar_agent *agent;
    spar_match match;
    int64_t ticks;
    int64_t iterations;
} rig;

static bool rig_up(rig *self, spar_call *call, const spar_rules *rules, const char *spec) {
    self->agent = spar_agent_new(rules, spec, &call->error);
    if (!self->agent || !spar_agent_plays_unattended(self->agent, &call->error)) {
        return SPAR_FAIL_AT(&call->error, "--agent %.60s", spec);
    }
    self->match.rules = rules;
    self->match.state = spar_take(&call->arena, 1, rules->state_size);
    self->match.record = spar_take(&call->arena, 1, spar_record_size(rules));
    /* Every game has seat 0, which the jobs below use. */
    for (int seat = 0; seat == 0 || seat < rules->seats; seat++) {
        self->match.players[seat] = spar_need(spar_player_new(self->agent, &call->error));
        spar_player_start(self->match.players[seat], seat, 1);
    }
    spar_state_start(rules, self->match.state, 1, NULL);
    return true;
}

static void rig_down(rig *self) {
    for (int seat = 0; seat < SPAR_MAX_SEATS; seat++) {
        spar_player_free(self->match.players[seat]);
    }
    spar_agent_free(self->agent);
}

static void clone_once(rig *self) {
    spar_state_copy(self->match.rules, self->match.players[0]->scratch, self->match.state);
}

static void playout_once(rig *self) {
    spar_player *player = self->match.players[0];
    spar_state_sample(player->rules, player->scratch, self->match.state, 0, &player->rng);
    spar_player_playout(player, player->scratch);
}

static void count_iterations(rig *self) {
    for (int seat = 0; seat < SPAR_MAX_SEATS && self->match.players[seat]; seat++) {
        self->iterations += self->match.players[seat]->iterations;
    }
}

static void match_once(rig *self) {
    self->match.seed++;
    spar_match_play(&self->match);
    self->ticks += self->match.record->ticks;
    count_iterations(self);
}

typedef struct timed {
    double runs;
    double seconds;
} timed;

typedef struct reading {
    double wall;
    spar_family used;
} reading;

static reading read_clocks(void) {
    reading now = {spar_now(), spar_family_survey(getpid())};
    if (!now.used.threads) {
        now.used.cpu_seconds = (double)clock() / CLOCKS_PER_SEC;
    }
    return now;
}

/* CPU time, which other programs' load does not change. A bot may do its thinking where no clock of
 * ours sees it, as on a GPU, so all its time counts but the waits for a core. */
static double seconds_since(const reading *start, const rig *self) {
    reading now = read_clocks();
    double cpu = now.used.cpu_seconds - start->used.cpu_seconds;
    double queued = now.used.queued_seconds - start->used.queued_seconds;
    bool is_bot = self->agent->type.table.flags & SPAR_AGENT_EXTERNAL;
    return is_bot ? fmax(cpu, now.wall - start->wall - queued) : cpu;
}

/* Batches grow, so that reading the clock does not weigh on a short job. */
static timed repeat(void (*volatile job)(rig *), rig *self, double seconds) {
    int64_t runs = 0;
    reading start = read_clocks();
    do {
        int64_t batch = 1 + runs / 8;
        for (int64_t i = 0; i < batch; i++) {
            job(self);
        }
        runs += batch;
    } while (spar_now() < start.wall + seconds);
    return (timed){(double)runs, seconds_since(&start, self)};
}

/* A search can take hours over a long game. So its first match is played in slices that grow with
 * the time spent, and given up at the limit. That counts as no runs. */
static timed try_one_match(rig *self, double seconds) {
    const spar_rules *rules = self->match.rules;
    spar_state *state = self->match.state;
    spar_player *const *players = self->match.players;
    reading start = read_clocks();
    for (int64_t slices = 0; !spar_state_is_over(state) && spar_now() < start.wall + seconds;
         slices++) {
        spar_action action = spar_player_think(players[state->mover], state, 1 + slices / 8);
        if (action == SPAR_NO_ACTION) {
            break;
        }
        for (int seat = 0; action != SPAR_THINKING && seat < rules->seats; seat++) {
            spar_player_observe(players[seat], state, action);
        }
        if (action != SPAR_THINKING) {
            spar_state_apply(rules, state, action, NULL);
        }
    }
    return (timed){spar_state_is_over(state), seconds_since(&start, self)};
}

static timed time_agent(rig *self, double seconds) {
    double end = spar_now() + seconds;
    timed first = try_one_match(self, seconds);
    double left = end - spar_now();
    if (first.runs > 0 && left > seconds / 2) {
        return repeat(match_once, self, left);
    }
    count_iterations(self);
    return first;
}

typedef struct figure {
    const char *key;
    const char *title;
    const char *unit;
    double value; /* NAN if no match ended in the time. */
} figure;

/* It prints nothing after an error in a game in Lua, whose rates would mean nothing. */
static void measure(rig *plain, rig *chosen, double seconds, bool as_json) {
    timed clones = repeat(clone_once, plain, seconds / 10);
    timed playouts = repeat(playout_once, plain, seconds / 5);
    timed matches = repeat(match_once, plain, seconds / 5);
    timed searches = time_agent(chosen, seconds / 2);
    if (spar_fault_pending()) {
        return;
    }
    const spar_rules *rules = plain->match.rules;
    const figure figures[] = {
        {"state_bytes", "state", "bytes", (double)rules->state_size},
        {"clone_ns", "clone", "ns", 1e9 * clones.seconds / clones.runs},
        {"playouts_per_second", "random playouts", "a second", playouts.runs / playouts.seconds},
        {"matches_per_second", "random matches", "a second, through views and agents",
         matches.runs / matches.seconds},
        {"ticks_per_second", "ticks", "a second, in those matches",
         (double)plain->ticks / matches.seconds},
        {"agent_matches_per_second", "agent's matches", "a second, in self-play",
         searches.runs > 0 ? searches.runs / searches.seconds : NAN},
        {"simulations_per_second", "agent's simulations", "a second",
         (double)chosen->iterations / searches.seconds},
    };
    json_auto_t *json =
        json_pack("{ss,ss}", "game", rules->game->name, "agent", chosen->agent->name);
    spar_auto_text table = {0};
    for (const figure *own = figures; own < figures + SPAR_COUNT(figures); own++) {
        double value = spar_round(own->value, own->value < 1000 ? 100 : 1);
        if (isfinite(value)) {
            json_object_set_new(json, own->key, spar_json_from_number(value));
            spar_text_add(&table, "%s\t%s\t%s\n", own->title, spar_format_rate(value).text,
                          own->unit);
        } else {
            json_object_set_new(json, own->key, json_null());
            spar_text_add(&table, "%s\t-\tnone ended in the time; --for gives more\n", own->title);
        }
    }
    if (as_json) {
        spar_print_json(json_incref(json));
    } else {
        printf("%s in CPU time on one thread, with the agent %s\n", rules->game->name,
               chosen->agent->name);
        spar_print_table(&table, "  ", "lrl");
    }
}

static spar_exit run(spar_call *call) {
    const char *duration = spar_call_value(call, "for");
    const char *spec = spar_call_value(call, "agent");
    double seconds = 2;
    bool ok = !duration || spar_parse_duration(duration, &seconds, &call->error) ||
              SPAR_FAIL_AT(&call->error, "--for");
    spar_rules *rules = ok ? spar_call_rules_to_clone(call, call->words[0]) : NULL;
    spar_fault_watch();
    rig plain = {0};
    rig chosen = {0};
    ok = rules && rig_up(&plain, call, rules, "random") &&
         rig_up(&chosen, call, rules, spec ? spec : "uct:iterations=1000");
    if (ok) {
        measure(&plain, &chosen, seconds, spar_call_value(call, "json") != NULL);
    }
    spar_exit status = spar_exit_for_fault(ok ? SPAR_EXIT_DONE : SPAR_EXIT_BAD_INPUT);
    rig_down(&plain);
    rig_down(&chosen);
    spar_rules_free(rules);
    return status;
}

static const spar_flag flags[] = {
    {"agent", "SPEC", .help = "the agent to time in self-play (uct:iterations=1000)"},
    {"for", "TIME", .help = "about how long to measure (2s)"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    SPAR_JSON_FLAG,
    {0},
};

const spar_command spar_bench_command = {
    "bench",
    "GAME",
    1,
    1,
    "Measure state size, clone time, and playout, match and search rates.",
    "spar bench connect_four --agent mcts",
    flags,
    run,
};
