#include "tournaments/runner/crew.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* For releasing agents. */
#define PARTING_SECONDS 2.0
enum { MOST_IDLE_DEATHS = 5, MOST_UNEXPLAINED = 5, LEAK_BYTES = 256 << 20 };

void spar_crew_init(spar_crew *crew, spar_results *results, spar_window *window, int threads,
                    bool isolate, double deadline) {
    const spar_purity *purity = &results->purity;
    *crew = (spar_crew){results,
                        window,
                        spar_lanes_new(threads, window->followed_size),
                        spar_lanes_new(threads, window->followed_size),
                        spar_new((size_t)threads, sizeof(spar_post)),
                        .isolate = isolate || purity->parties[purity->game].is_isolated};
    spar_retry_policy_init(&crew->policy, results, deadline);
    for (int i = 0; i < threads; i++) {
        crew->posts[i].match = SPAR_IDLE;
        crew->posts[i].solo.lane = spar_lanes_at(&crew->solo_lanes, i);
    }
    for (int identity = 0; identity < purity->game; identity++) {
        window->isolated[identity] = purity->parties[identity].is_isolated;
    }
}

static bool is_wanted(const spar_crew *crew, int64_t id) {
    return id >= crew->window->written && id < crew->window->limit &&
           !spar_window_is_lent(crew->window, id) && !spar_window_get(crew->window, id);
}

static void open_post(spar_crew *crew, spar_post *post, int64_t id) {
    spar_fixture fixture;
    spar_window_fixture(crew->window, crew->results->tournament, id, &fixture);
    spar_retry_begin(&post->retry, &fixture);
    post->match = id;
    post->is_from_dead_team = false;
}

/* Takes the record in the post's lane as the match's, and lets its thread go on. */
static void close_post(spar_crew *crew, spar_post *post) {
    if (is_wanted(crew, post->match)) {
        spar_window_put(crew->window, post->match, &post->solo.lane->record);
    }
    post->match = SPAR_IDLE;
    spar_lane_release(spar_lanes_at(&crew->lanes, (int)(post - crew->posts)));
}

static void skip_post(spar_crew *crew, spar_post *post) {
    spar_record_skip(&post->solo.lane->record, post->retry.fixture.variant->rules);
    crew->is_unexplained &= !post->is_from_dead_team;
    close_post(crew, post);
}

/* An agent that fails only in a shared process would otherwise do so all night. */
static void note_unexplained(spar_crew *crew) {
    crew->results->restarts++;
    if (++crew->unexplained == MOST_UNEXPLAINED && !crew->isolate) {
        crew->isolate = crew->window->is_retiring = true;
    }
}

/* Takes the outcome of a post's last play. */
static void go_on(spar_crew *crew, spar_post *post, const spar_fault *fault) {
    spar_results *results = crew->results;
    const spar_retry *retry = &post->retry;
    spar_retry_step step = spar_retry_next(&crew->policy, &post->retry, fault);
    if (step == SPAR_PLAY_ON) {
        return;
    }
    bool is_known = retry->fault.status != SPAR_OK;
    if (is_known) {
        spar_fault_log_add(&results->faults, &retry->fixture, &retry->fault, step == SPAR_BLAME);
        crew->is_unexplained &= !post->is_from_dead_team;
    }
    if (step == SPAR_GIVE_UP) {
        crew->window->absent[retry->suspect] = true;
        skip_post(crew, post);
        return;
    }
    close_post(crew, post);
    if (step == SPAR_ACCEPT && is_known && spar_retry_is_external(retry)) {
        results->retries++;
    } else if (step == SPAR_ACCEPT && is_known) {
        note_unexplained(crew);
    }
}

static void take_over(spar_crew *crew, int index) {
    spar_post *post = &crew->posts[index];
    const spar_lane *lane = spar_lanes_at(&crew->lanes, index);
    spar_handover handover = lane->handover;
    if (handover == SPAR_NO_HANDOVER || post->match != SPAR_IDLE) {
        return;
    }
    open_post(crew, post, lane->match);
    spar_fault fault;
    if (handover == SPAR_HANDOVER_FAULT && spar_lane_fault(lane, &fault)) {
        go_on(crew, post, &fault);
    }
}

/* Only of a thread that hung is it known that its own match is the one at fault. */
static void salvage_match(spar_crew *crew, int index, bool hung, int death) {
    spar_post *post = &crew->posts[index];
    spar_lane *lane = spar_lanes_at(&crew->lanes, index);
    open_post(crew, post, lane->match);
    post->is_from_dead_team = crew->is_unexplained = true;
    spar_record_clear(&lane->record, post->retry.fixture.variant->rules);
    spar_lane_blame(lane, &post->thread_watch, hung, death);
    spar_lane_fault(lane, &crew->team_fault);
    crew->team_fault.ended_process = true;
    crew->team_fixture = post->retry.fixture;
    if (hung && post->thread_watch.silence > crew->results->tournament->move_timeout / 2) {
        go_on(crew, post, &crew->team_fault);
    } else {
        post->retry.failures = 1;
        post->retry.scrutiny = SPAR_SUSPECT;
    }
}

static void bury_team(spar_crew *crew, bool hung) {
    int death = spar_child_kill(crew->team);
    crew->team = 0;
    bool busy = crew->window->is_retiring;
    for (int i = 0; i < crew->lanes.count; i++) {
        take_over(crew, i);
        if (crew->posts[i].match == SPAR_IDLE &&
            is_wanted(crew, spar_lanes_at(&crew->lanes, i)->match)) {
            salvage_match(crew, i, hung, death);
        }
        busy |= crew->posts[i].match != SPAR_IDLE;
    }
    crew->team_fault.seat = SPAR_NOBODY;
    crew->team_fault.status = hung ? SPAR_TIMEOUT : SPAR_CRASH;
    busy |= crew->window->written > crew->team_began_at ||
            spar_window_is_lent(crew->window, crew->window->written) ||
            spar_window_get(crew->window, crew->window->written);
    crew->idle_deaths = busy ? 0 : crew->idle_deaths + 1;
}

/* Memory may grow in any match that has a new player. Beyond that it is taken for a leak, and the
 * team makes way for a fresh one. */
static void watch_memory(spar_crew *crew) {
    int64_t warm_ups = 0;
    bool is_warming_up = false;
    for (int i = 0; i < crew->lanes.count; i++) {
        uint32_t own = spar_lanes_at(&crew->lanes, i)->warm_ups;
        warm_ups += own;
        is_warming_up |= own & 1;
    }
    int64_t bytes = spar_child_memory(crew->team);
    if (is_warming_up || warm_ups != crew->team_warm_ups) {
        crew->team_warm_ups = warm_ups;
        crew->team_allowance = bytes + LEAK_BYTES;
    } else if (warm_ups && bytes > crew->team_allowance) {
        crew->window->is_retiring = true;
    }
}

static void watch_team(spar_crew *crew, double elapsed) {
    bool hung = false;
    bool is_leaving = crew->window->is_retiring;
    for (int i = 0; i < crew->lanes.count; i++) {
        take_over(crew, i);
        is_leaving &= spar_lanes_at(&crew->lanes, i)->match == SPAR_IDLE;
        hung |= spar_watch_look(&crew->posts[i].thread_watch, spar_lanes_at(&crew->lanes, i),
                                crew->team, elapsed, crew->results->tournament->move_timeout);
    }
    crew->team_lingering = is_leaving ? crew->team_lingering + elapsed : 0;
    if (hung || crew->team_lingering > PARTING_SECONDS || spar_child_has_ended(crew->team)) {
        bury_team(crew, hung);
    } else {
        watch_memory(crew);
    }
}

static bool has_solo_work(const spar_crew *crew) {
    for (int i = 0; i < crew->lanes.count; i++) {
        if (crew->posts[i].match != SPAR_IDLE) {
            return true;
        }
    }
    return false;
}

void spar_crew_watch(spar_crew *crew, double elapsed) {
    if (crew->team) {
        watch_team(crew, elapsed);
    }
    for (spar_post *post = crew->posts; post < crew->posts + crew->lanes.count; post++) {
        if (post->solo.child &&
            spar_solo_is_over(&post->solo, elapsed, crew->results->tournament->move_timeout)) {
            spar_fault fault;
            go_on(crew, post, spar_solo_fault(&post->solo, &fault) ? &fault : NULL);
        }
    }
    if (crew->is_unexplained && !has_solo_work(crew)) {
        crew->is_unexplained = false;
        spar_fault_log_add(&crew->results->faults, &crew->team_fixture, &crew->team_fault, false);
        note_unexplained(crew);
    }
}

static void play_as_team(void *context) {
    const spar_crew *crew = context;
    spar_team_play(crew->results->tournament, crew->window, &crew->lanes);
}

static bool start_team(spar_crew *crew, spar_error *error) {
    if (crew->idle_deaths >= MOST_IDLE_DEATHS) {
        return SPAR_FAIL(error, "the worker keeps dying before it plays; try fewer --threads");
    }
    for (int i = 0; i < crew->lanes.count; i++) {
        spar_lane_reset(spar_lanes_at(&crew->lanes, i), SPAR_IDLE);
    }
    crew->team_began_at = crew->window->written;
    crew->team_warm_ups = 0;
    crew->window->next = crew->team_began_at;
    crew->window->is_retiring = false;
    pid_t child = spar_run_fork(crew->results, error);
    if (child == 0) {
        spar_child_run(play_as_team, crew);
        _exit(0);
    }
    crew->team = child > 0 ? child : 0;
    return child > 0;
}

static bool start_solo(spar_crew *crew, spar_post *post, spar_error *error) {
    const spar_retry *retry = &post->retry;
    spar_solo_match match = {crew->results->tournament, retry->fixture, post->solo.lane,
                             retry->scrutiny};
    if (retry->control != SPAR_NO_MATCH) {
        spar_tournament_fixture(match.tournament, retry->control, &match.fixture);
        match.scrutiny = SPAR_TRUSTED;
    }
    spar_record_skip(&match.lane->record, match.fixture.variant->rules);
    /* What an agent prints has been shown once already. */
    pid_t child = spar_solo_start(&post->solo, crew->results, post->match, retry->failures, error);
    if (child == 0) {
        /* Stray writes must not reach other matches' records. */
        spar_window_free(crew->window);
        spar_lanes_free(&crew->lanes);
        spar_child_run(spar_solo_play, &match);
        _exit(0);
    }
    return child > 0;
}

static void take_next_match(spar_crew *crew, spar_post *post) {
    spar_window *window = crew->window;
    while (post->match == SPAR_IDLE && window->next < window->limit &&
           window->next < spar_window_end(window)) {
        int64_t id = window->next++;
        if (is_wanted(crew, id)) {
            open_post(crew, post, id);
        }
    }
}

static bool fill_post(spar_crew *crew, spar_post *post, spar_error *error) {
    while (!post->solo.child) {
        if (crew->isolate && !crew->window->is_retiring) {
            take_next_match(crew, post);
        }
        if (post->match == SPAR_IDLE) {
            break;
        }
        if (spar_window_skips(crew->window, post->match, &post->retry.fixture)) {
            skip_post(crew, post);
        } else {
            return spar_now() < post->retry.not_before || start_solo(crew, post, error);
        }
    }
    return true;
}

/* The oldest match may be another machine's, and a later one still this crew's. */
static bool has_work(const spar_crew *crew) {
    const spar_window *window = crew->window;
    return is_wanted(crew, window->written) ||
           (spar_window_is_lent(window, window->written) &&
            (window->next < window->limit || window->is_retiring));
}

bool spar_crew_fill(spar_crew *crew, spar_error *error) {
    if (crew->isolate && crew->window->is_retiring && !crew->team && !has_solo_work(crew)) {
        crew->window->is_retiring = false;
        crew->window->next = crew->window->written;
    }
    for (int i = 0; i < crew->lanes.count; i++) {
        if (!fill_post(crew, &crew->posts[i], error)) {
            return false;
        }
    }
    bool needs_team = !crew->isolate && !crew->team && !has_solo_work(crew) && has_work(crew);
    return !needs_team || start_team(crew, error);
}

void spar_crew_signal(const spar_crew *crew, int number) {
    if (crew->team) {
        kill(-crew->team, number);
    }
    for (int i = 0; i < crew->lanes.count; i++) {
        if (crew->posts[i].solo.child) {
            kill(-crew->posts[i].solo.child, number);
        }
    }
}

void spar_crew_dismiss(spar_crew *crew, double grace) {
    for (int i = 0; i < crew->lanes.count; i++) {
        spar_solo_stop(&crew->posts[i].solo);
    }
    for (double end = spar_now() + grace;
         crew->team && !spar_child_has_ended(crew->team) && spar_now() < end;) {
        for (int i = 0; i < crew->lanes.count; i++) {
            spar_lane_release(spar_lanes_at(&crew->lanes, i));
        }
        spar_sleep(0.001);
    }
    if (crew->team) {
        spar_child_kill(crew->team);
    }
    spar_retry_policy_free(&crew->policy);
    spar_lanes_free(&crew->lanes);
    spar_lanes_free(&crew->solo_lanes);
    free(crew->posts);
    *crew = (spar_crew){0};
}
