#include "tournaments/runner/preflight.h"

#include <stdio.h>

#include "tournaments/external/engine.h"
#include "tournaments/runner/child.h"
#include "tournaments/runner/history.h"
#include "tournaments/runner/retry.h"
#include "tournaments/util/system.h"

#define PAUSE_SECONDS 0.5

typedef struct launch {
    const spar_agent *agent;
    double move_timeout;
    spar_worker_slot *slot;
} launch;

static void start_player(void *context) {
    const launch *job = context;
    spar_player *player = spar_need(spar_player_new(job->agent, &job->slot->why));
    spar_player_inner(player)->heartbeat = &job->slot->heartbeat;
    player->move_timeout = job->move_timeout;
    job->slot->patient_seats = 1;
    spar_player_start(player, 0, 0);
    const char *why;
    spar_player_status(player, &why);
    spar_error_set(&job->slot->why, "%s", why);
    job->slot->is_done = true;
    spar_player_free(player);
}

static bool starts(launch *job) {
    double end = spar_now() + SPAR_GRACE_SECONDS;
    for (int tries = 1;; tries++) {
        spar_guard(job->slot, job->move_timeout, start_player, job);
        if (!job->slot->why.message[0]) {
            return true;
        }
        if (tries > 1 && spar_now() > end) {
            return false;
        }
        spar_sleep(PAUSE_SECONDS);
    }
}

bool spar_preflight(const spar_tournament *tournament, spar_error *error) {
    SPAR_AUTO(spar_purity_free) spar_purity known;
    spar_purity_init(&known, tournament);
    spar_worker_slot *slot = spar_worker_slot_new(tournament->record_size);
    bool ok = true;
    for (const spar_party *party = known.parties; ok && party < known.parties + known.game;
         party++) {
        if (!party->entrant || !spar_agent_is_external(party->entrant->agent) ||
            spar_history_count(party, SPAR_STARTED)) {
            continue;
        }
        ok = starts(&(launch){party->entrant->agent, tournament->move_timeout, slot}) ||
             SPAR_FAIL(error, "the agent '%s' does not start: %s", party->entrant->name,
                       slot->why.message);
        if (ok) {
            spar_history_note(party, SPAR_STARTED);
        }
    }
    spar_shared_free(slot);
    return ok;
}

bool spar_preflight_dice(const spar_tournament *tournament, spar_run_options *options,
                         const char *elsewhere, spar_error *error) {
    if (!tournament || !tournament->game->external) {
        return true;
    }
    spar_fixture first = spar_fixture_of(tournament, 0);
    spar_rehearsal match = {first.variant->rules, .seed = tournament->first_seed,
                            .move_timeout = tournament->move_timeout};
    for (int seat = 0; seat < match.rules->seats; seat++) {
        match.bots[seat] = spar_fixture_entrant(&first, seat)->agent->bot;
    }
    if (!spar_engine_has_fixed_dice(&match)) {
        return true;
    }
    if (options->threads > 1 && !elsewhere) {
        fputs("spar: " SPAR_FIXED_DICE ", so only one plays. " SPAR_FIXED_DICE_ADVICE "\n", stderr);
    }
    options->threads = 1;
    return !elsewhere ||
           SPAR_FAIL(error, SPAR_FIXED_DICE ", so %s would count the same matches twice. %s",
                     elsewhere, SPAR_FIXED_DICE_ADVICE);
}
