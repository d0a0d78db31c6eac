#include "tournaments/runner/remedy.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/util/text.h"
#include "tournaments/runner/history.h"

static const char *const reasons[] = {
    [SPAR_WRITES_STATICS] = "writes to memory that all matches share, such as a static variable",
    [SPAR_CARRIES_STATE] = "carries something from one match to the next",
    [SPAR_UNREPEATABLE] = "plays a seed differently each time",
    [SPAR_ROW_DIFFERS] =
        "may not be the cause, but its match went otherwise when played again alone",
};

/* A row alone does not show who strayed, so suspicion falls on all that spar did not bring, or
 * else on every seat. */
static spar_culprits suspects_of(const spar_spot_check *check) {
    if (check->culprits) {
        return check->culprits;
    }
    int seats = check->fixture.variant->schedule.seats;
    spar_culprits foreign = check->results->tournament->game->is_bundled ? 0 : SPAR_GAME_CULPRIT;
    for (int seat = 0; seat < seats; seat++) {
        const spar_agent *agent = *spar_fixture_agent(&check->fixture, seat);
        if (!agent->bot && (!agent->type.module || spar_agent_is_external(agent))) {
            foreign |= UINT32_C(1) << seat;
        }
    }
    return foreign ? foreign : (UINT32_C(1) << seats) - 1;
}

/* Lists each culprit's position among the parties once, and returns how many there are. */
static int list_parties(const spar_spot_check *check, int parties[SPAR_MAX_SEATS + 1]) {
    spar_culprits culprits = suspects_of(check);
    int count = 0;
    for (int seat = 0; seat < check->fixture.variant->schedule.seats; seat++) {
        if (culprits >> seat & 1) {
            count = spar_tags_add(parties, count,
                                  spar_fixture_entrant(&check->fixture, seat)->identity);
        }
    }
    if (culprits & SPAR_GAME_CULPRIT) {
        parties[count++] = check->results->purity.game;
    }
    return count;
}

static void isolate(spar_results *results, int index, const char *reason) {
    spar_party *party = &results->purity.parties[index];
    spar_purity_isolate(&results->purity, index, reason);
    party->staleness = SPAR_ROWS_STALE;
    results->wants_redo = true;
    fprintf(stderr,
            "spar: %s. Each of its matches now gets a process of its own, and those so far are "
            "played again\n",
            spar_party_describe(party).text);
}

static void mark_unrepeatable(spar_results *results, int index, const char *reason) {
    spar_party *party = &results->purity.parties[index];
    /* Isolation has not helped. It has even done harm if the agent seeds itself from the clock, and
     * so played the same in all matches of a second. */
    if (party->is_isolated && strcmp(party->reason, reasons[SPAR_WRITES_STATICS]) != 0) {
        party->is_isolated = false;
        party->staleness = SPAR_ROWS_STALE;
        results->wants_redo = true;
    }
    spar_purity_mark_unrepeatable(&results->purity, index, reason);
    /* Its rows may say that they used no chance, and so would count as exact. A program's never
     * do, since it is handed a seed. */
    results->wants_redo |= !results->tournament->game->external &&
                           (!party->entrant || !spar_agent_is_external(party->entrant->agent));
    if (results->is_folderless) {
        fprintf(stderr, "spar: %s\n", spar_party_describe(party).text);
    }
}

void spar_remedy_unrepeatable(spar_results *results, int index) {
    mark_unrepeatable(results, index, reasons[SPAR_UNREPEATABLE]);
}

void spar_remedy_apply(const spar_spot_check *check, bool isolates_all) {
    if (check->diagnosis == SPAR_SOUND || check->diagnosis == SPAR_ROW_FAULTS) {
        return;
    }
    spar_results *results = check->results;
    const spar_purity *purity = &results->purity;
    int parties[SPAR_MAX_SEATS + 1];
    for (int i = 0, count = list_parties(check, parties); i < count; i++) {
        const spar_party *party = &purity->parties[parties[i]];
        bool is_isolated =
            isolates_all || party->is_isolated || purity->parties[purity->game].is_isolated;
        if (!party->entrant && results->tournament->game->external) {
            /* A process for each match would cost too much, and its intervals are honest anyway. */
            mark_unrepeatable(results, parties[i], reasons[SPAR_UNREPEATABLE]);
        } else if (check->diagnosis == SPAR_UNREPEATABLE || is_isolated) {
            mark_unrepeatable(results, parties[i],
                              reasons[check->culprits ? SPAR_UNREPEATABLE : SPAR_ROW_DIFFERS]);
        } else {
            isolate(results, parties[i], reasons[check->diagnosis]);
        }
        spar_history_keep(results->tournament, party);
    }
}

bool spar_remedy_may_be_race(const spar_spot_check *check) {
    spar_culprits suspects = suspects_of(check);
    bool may = check->diagnosis == SPAR_ROW_DIFFERS;
    for (int seat = 0; seat < check->fixture.variant->schedule.seats; seat++) {
        may &= !(suspects >> seat & 1) ||
               !spar_agent_is_external(*spar_fixture_agent(&check->fixture, seat));
    }
    return may;
}

bool spar_remedy_is_change(const spar_spot_check *check, spar_error *difference) {
    spar_fault fault;
    bool now_fails = check->diagnosis == SPAR_ROW_FAULTS && spar_solo_fault(&check->solo, &fault) &&
                     fault.status != SPAR_TIMEOUT && !fault.did_not_start &&
                     spar_inspection_record(check->inspection, 0)->seats;
    /* An unfinished run may just not have come to notice it, and its night must not be lost. */
    bool now_varies = check->diagnosis == SPAR_UNREPEATABLE &&
                      spar_manifest_info(check->results->folder.previous).progress.finished;
    if (!now_fails && !now_varies && check->diagnosis != SPAR_ROW_DIFFERS) {
        return false;
    }
    spar_auto_text names = {0};
    int parties[SPAR_MAX_SEATS + 1];
    for (int i = 0, count = list_parties(check, parties); i < count; i++) {
        spar_party bare = {check->results->purity.parties[parties[i]].entrant};
        spar_text_add(&names, "%s%s", i ? " or " : "", spar_party_describe(&bare).text);
    }
    if (check->culprits) {
        spar_error_set(difference,
                       "%s no longer plays match %" PRId64
                       " as it did, so something that it reads has changed",
                       spar_text_string(&names), check->fixture.id);
        return true;
    }
    spar_error_set(difference,
                   "match %" PRId64 " no longer goes as it did. Its row does not show who differs, "
                   "but something that %s reads may have changed%s",
                   check->fixture.id, spar_text_string(&names),
                   spar_remedy_may_be_race(check)
                       ? ", or threads shared memory (then --isolate plays its rows again)"
                       : "");
    return true;
}

void spar_remedy_mended_fault(spar_results *results, int identity) {
    spar_party *party = &results->purity.parties[identity];
    if (party->staleness == SPAR_ROWS_STAND) {
        party->staleness = SPAR_FAULTS_STALE;
    }
    results->wants_redo = true;
    fprintf(stderr,
            "spar: the last fault of the agent '%s' no longer recurs, so the matches that it "
            "forfeited are played again\n",
            party->entrant->name);
}
