#include "tournaments/runner/retry.h"

#define LEAST_PATIENCE_SECONDS 20.0
#define PATIENCE_SHARE 0.1
#define SHORTEST_PAUSE_SECONDS 0.05
#define LONGEST_PAUSE_SECONDS 5.0
/* Two agents that fail by turns would otherwise vouch for themselves for ever. */
enum { MOST_FAILURES_WITH_CONTROL = 8 };

void spar_retry_policy_init(spar_retry_policy *policy, const spar_results *results, double deadline,
                            spar_arena *arena) {
    *policy = (spar_retry_policy){results, spar_now(), deadline};
    size_t identities = (size_t)results->tournament->identity_count;
    policy->outages = spar_take(arena, identities, sizeof *policy->outages);
}

void spar_retry_begin(spar_retry *retry, const spar_fixture *fixture) {
    *retry = (spar_retry){*fixture, SPAR_TRUSTED, SPAR_NO_MATCH, .suspect = SPAR_NOBODY,
                          .vouched = SPAR_NOBODY};
}

bool spar_retry_is_external(const spar_retry *retry) {
    if (retry->fault.ended_process) {
        return false;
    }
    return retry->fault.seat == SPAR_NOBODY
               ? spar_rules_are_external(retry->fixture.variant->rules)
               : spar_agent_is_external(*spar_fixture_agent(&retry->fixture, retry->fault.seat));
}

static int identity_at(const spar_fixture *fixture, int seat) {
    return seat == SPAR_NOBODY ? SPAR_NOBODY : spar_fixture_entrant(fixture, seat)->identity;
}

static spar_retry_step pause_since(spar_retry *retry, double since) {
    double now = spar_now();
    retry->not_before =
        now + fmin(fmax((now - since) / 4, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS);
    return SPAR_PLAY_ON;
}

/* The other agents' matches wait too, so a run spares an outage only a share of its time, unless
 * they have nobody else to play. */
static double patience(const spar_retry_policy *policy, double now) {
    bool has_deadline = !isinf(policy->deadline);
    if (has_deadline && policy->results->tournament->identity_count <= 2) {
        return INFINITY;
    }
    double length = (has_deadline ? policy->deadline : now) - policy->began;
    return fmax(LEAST_PATIENCE_SECONDS, PATIENCE_SHARE * length);
}

static spar_retry_step wait_out(spar_retry_policy *policy, spar_retry *retry, int identity) {
    struct spar_outage *outage = &policy->outages[identity];
    double now = spar_now();
    if (!outage->since) {
        outage->since = now;
    } else if (now - outage->since > patience(policy, now) || now > policy->deadline) {
        return SPAR_GIVE_UP;
    }
    return pause_since(retry, outage->since);
}

static void end_outages(spar_retry_policy *policy, const spar_fixture *finished) {
    for (int seat = 0; seat < finished->variant->schedule.seats; seat++) {
        policy->outages[identity_at(finished, seat)].since = 0;
    }
}

static spar_retry_step after_control(spar_retry_policy *policy, spar_retry *retry,
                                     const spar_fault *fault) {
    spar_fixture control = spar_fixture_of(policy->results->tournament, retry->control);
    int failed = fault ? identity_at(&control, fault->seat) : SPAR_NOBODY;
    if (failed == retry->suspect) {
        return wait_out(policy, retry, failed);
    }
    /* The suspect may share its rival's outage, so that is waited out too. */
    if (failed != SPAR_NOBODY && wait_out(policy, retry, failed) == SPAR_PLAY_ON) {
        return SPAR_PLAY_ON;
    }
    if (!fault) {
        end_outages(policy, &control);
    }
    retry->vouched = retry->suspect;
    retry->control = SPAR_NO_MATCH;
    return SPAR_PLAY_ON;
}

/* An illegal move from code in this process has nothing to do with the world outside. */
static bool may_be_outage(const spar_retry *retry) {
    return retry->suspect != SPAR_NOBODY &&
           (retry->fault.status != SPAR_ILLEGAL || spar_retry_is_external(retry));
}

static spar_retry_step after_fault(spar_retry_policy *policy, spar_retry *retry,
                                   const spar_fault *fault) {
    bool was_probed = retry->scrutiny == SPAR_PROBED;
    retry->fault = *fault;
    retry->suspect = identity_at(&retry->fixture, fault->seat);
    /* A hang need not cost a third timeout. */
    bool needs_probe =
        fault->ended_process && (retry->scrutiny != SPAR_TRUSTED || fault->status == SPAR_TIMEOUT);
    retry->scrutiny = was_probed || needs_probe ? SPAR_PROBED : SPAR_SUSPECT;
    bool has_recurred = retry->failures++ > 0 && (was_probed || !fault->ended_process);
    if (fault->did_not_start) {
        retry->vouched = SPAR_NOBODY;
        return wait_out(policy, retry, retry->suspect);
    }
    if (!may_be_outage(retry) || retry->vouched == retry->suspect) {
        return has_recurred ? SPAR_BLAME : SPAR_PLAY_ON;
    }
    const spar_reservoir *finished = &policy->results->reservoirs.agents[retry->suspect];
    if (finished->count &&
        (retry->vouched == SPAR_NOBODY || retry->failures < MOST_FAILURES_WITH_CONTROL)) {
        retry->control = finished->rows[0].id;
        return SPAR_PLAY_ON;
    }
    struct spar_outage *outage = &policy->outages[retry->suspect];
    if (!outage->first_fault) {
        outage->first_fault = spar_now();
    }
    if (!fault->ended_process && spar_now() < outage->first_fault + SPAR_GRACE_SECONDS) {
        return pause_since(retry, outage->first_fault);
    }
    return has_recurred ? SPAR_BLAME : SPAR_PLAY_ON;
}

spar_retry_step spar_retry_next(spar_retry_policy *policy, spar_retry *retry,
                                const spar_fault *fault) {
    if (retry->control != SPAR_NO_MATCH) {
        return after_control(policy, retry, fault);
    }
    if (fault) {
        return after_fault(policy, retry, fault);
    }
    end_outages(policy, &retry->fixture);
    return SPAR_ACCEPT;
}
