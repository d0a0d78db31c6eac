#include "tournaments/runner/worker.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "tournaments/runner/libc_random.h"
#include "tournaments/runner/probe.h"
#include "tournaments/system/system.h"

/* Threads take matches in batches of about this long, so that trivial games do not fight over the
 * counter, and slow ones are still shared out one by one. */
#define BATCH_SECONDS 2e-4
enum { LARGEST_BATCH = 128 };

static size_t player_count(const spar_tournament *tournament) {
    return (size_t)tournament->identity_count * SPAR_MAX_SEATS;
}

void spar_desk_init(spar_desk *desk, const spar_tournament *tournament, spar_lane *lane) {
    size_t state_size = 0;
    for (int v = 0; v < tournament->variant_count; v++) {
        for (int i = 0; i < tournament->variants[v].venue_count; i++) {
            size_t size = tournament->variants[v].venues[i].rules->state_size;
            state_size = size > state_size ? size : state_size;
        }
    }
    *desk = (spar_desk){tournament, lane, spar_new(player_count(tournament), sizeof(spar_player *)),
                        .match.state = spar_need(spar_alloc_apart(state_size))};
}

void spar_desk_free(spar_desk *desk) {
    for (size_t i = 0; i < player_count(desk->tournament); i++) {
        spar_player_free(desk->players[i]);
    }
    spar_follower_free(&desk->follower);
    free(desk->players);
    free(desk->match.state);
}

static spar_player *player_for(spar_desk *desk, const spar_fixture *fixture, int seat) {
    const spar_agent *agent = *spar_fixture_agent(fixture, seat);
    int identity = spar_fixture_entrant(fixture, seat)->identity;
    spar_player **player = &desk->players[identity * SPAR_MAX_SEATS + seat];
    spar_error ignored;
    if (!*player) {
        desk->lane->warm_ups |= 1;
        *player = spar_need(spar_player_new(agent, &ignored));
    }
    return spar_need(spar_player_bind(*player, agent, &ignored) ? *player : NULL);
}

/* Reading a thread's clock costs as much as a trivial match, so ever fewer seeds are timed. */
static bool is_timed(int64_t seed_index) {
    return seed_index < 32 || seed_index % (seed_index < 4096 ? 64 : 4096) == 0;
}

void spar_desk_seat(spar_desk *desk, const spar_fixture *fixture) {
    spar_match *match = &desk->match;
    match->rules = fixture->venue->rules;
    match->seed = fixture->seed;
    match->is_timed = is_timed(fixture->seed_index);
    for (int seat = 0; seat < match->rules->seats; seat++) {
        /* Memory that an agent asks for and cannot have is its own fault. */
        spar_pulse_set(&desk->lane->pulse, seat);
        match->players[seat] = player_for(desk, fixture, seat);
    }
    spar_pulse_set(&desk->lane->pulse, SPAR_NOBODY);
    spar_lane_seat(desk->lane, match, desk->tournament->move_timeout);
}

void spar_desk_play(spar_desk *desk, const spar_fixture *fixture) {
    spar_desk_seat(desk, fixture);
    spar_match *match = &desk->match;
    if (fixture->id < desk->followed) {
        spar_follower_play(&desk->follower, match);
    } else {
        spar_match_play(match);
    }
    if (desk->lane->warm_ups & 1) {
        desk->lane->warm_ups++;
    }
    if (match->record->ending < 0) {
        spar_lane_explain(desk->lane, match);
    }
}

/* Waits until the match may start. False if this thread is to stop instead. */
static bool await_turn(const spar_window *window, int64_t id) {
    while (!window->is_retiring) {
        bool is_within_limit = id < window->limit;
        /* A borrower's limit may still rise. */
        if (is_within_limit ? id < spar_window_end(window) : !window->borrowed) {
            return is_within_limit;
        }
        spar_sleep(0.001);
    }
    return false;
}

static bool play_into_window(spar_desk *desk, spar_window *window, int64_t id) {
    if (!await_turn(window, id)) {
        return false;
    }
    /* It may be lent or finished already, from before a restart. The order of these tests matters:
     * a lent match becomes a finished one, and a slot is reused only after `written` has passed it.
     */
    if (spar_window_is_lent(window, id) || spar_window_get(window, id) || id < window->written) {
        return true;
    }
    spar_lane *lane = desk->lane;
    spar_fixture fixture;
    spar_window_fixture(window, desk->tournament, id, &fixture);
    spar_pulse_set(&lane->pulse, SPAR_NOBODY);
    atomic_store_explicit(&lane->match, id, memory_order_relaxed);
    if (spar_window_skips(window, id, &fixture)) {
        spar_record_skip(&lane->record, fixture.variant->rules);
    } else if (spar_window_isolates(window, &fixture)) {
        spar_lane_hand_over(lane, SPAR_HANDOVER_UNPLAYED);
        return true;
    } else {
        spar_desk_play(desk, &fixture);
        if (lane->record.ending < 0) {
            spar_lane_hand_over(lane, SPAR_HANDOVER_FAULT);
            return true;
        }
    }
    spar_window_put(window, id, &lane->record);
    atomic_store_explicit(&lane->match, SPAR_IDLE, memory_order_release);
    return true;
}

static void play_thread(const spar_tournament *tournament, spar_window *window, spar_lane *lane) {
    lane->thread = gettid();
    spar_desk desk;
    spar_desk_init(&desk, tournament, lane);
    desk.followed = spar_timeline_matches(tournament);
    double start = spar_now();
    int64_t played = 0;
    int64_t batch = 1;
    for (bool more = true; more;) {
        int64_t first = atomic_fetch_add(&window->next, batch);
        for (int64_t id = first; more && id < first + batch; id++) {
            played += !spar_window_get(window, id);
            more = play_into_window(&desk, window, id);
        }
        double fitting = BATCH_SECONDS * (double)played / (spar_now() - start + BATCH_SECONDS);
        batch = fitting < LARGEST_BATCH ? 1 + (int64_t)fitting : LARGEST_BATCH;
    }
    spar_desk_free(&desk);
}

void spar_team_play(const spar_tournament *tournament, spar_window *window,
                    const spar_lanes *lanes) {
#pragma omp parallel num_threads(lanes->count)
    play_thread(tournament, window, spar_lanes_at(lanes, omp_get_thread_num()));
}

void spar_solo_play(void *match) {
    const spar_solo_match *job = match;
    if (job->scrutiny == SPAR_PROBED) {
        spar_probe_install(job->fixture.venue->rules, job->lane);
    }
    spar_desk desk;
    spar_desk_init(&desk, job->tournament, job->lane);
    desk.followed = spar_timeline_matches(job->tournament);
    desk.match.is_careful = job->scrutiny != SPAR_TRUSTED;
    spar_desk_play(&desk, &job->fixture);
    job->lane->record.used_random |= spar_libc_random_was_used(job->fixture.seed);
    job->lane->is_done = true;
    spar_desk_free(&desk);
}
