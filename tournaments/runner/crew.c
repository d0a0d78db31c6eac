#include "tournaments/runner/crew.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_IDLE_DEATHS = 5, MOST_UNEXPLAINED = 5 };

void spar_crew_init(spar_crew *crew, spar_results *results, spar_window *window, int threads,
                    bool isolate) {
    *crew = (spar_crew){results, window, spar_lanes_new(threads, window->followed_size),
                        spar_new((size_t)threads, sizeof(spar_post)), .isolate = isolate};
    for (int i = 0; i < threads; i++) {
        crew->posts[i].match = SPAR_IDLE;
    }
}

static bool has_hung(spar_crew *crew, int index, double elapsed) {
    return spar_watch_look(&crew->posts[index].watch, spar_lanes_at(&crew->lanes, index), elapsed,
                           crew->results->tournament->move_timeout);
}

static bool is_wanted(const spar_crew *crew, int64_t id) {
    return id >= crew->window->written && id < crew->window->limit &&
           !spar_window_is_lent(crew->window, id) && !spar_window_get(crew->window, id);
}

static void watch_team(spar_crew *crew, double elapsed) {
    bool hung = false;
    for (int i = 0; i < crew->lanes.count; i++) {
        hung |= has_hung(crew, i, elapsed);
    }
    if (!hung && !spar_child_has_ended(crew->team)) {
        return;
    }
    spar_child_kill(crew->team);
    crew->team = 0;
    bool busy = false;
    for (int i = 0; i < crew->lanes.count; i++) {
        int64_t id = spar_lanes_at(&crew->lanes, i)->match;
        if (is_wanted(crew, id)) {
            /* One that has hung already need not cost a third timeout. */
            bool was_silent =
                crew->posts[i].watch.silence > crew->results->tournament->move_timeout / 2;
            crew->posts[i] = (spar_post){
                .match = id, .scrutiny = hung && was_silent ? SPAR_PROBED : SPAR_SUSPECT};
            busy = true;
        }
    }
    crew->is_unexplained = busy;
    busy |= crew->window->written > crew->team_began_at ||
            spar_window_is_lent(crew->window, crew->window->written) ||
            spar_window_get(crew->window, crew->window->written);
    crew->idle_deaths = busy ? 0 : crew->idle_deaths + 1;
}

static void watch_solo(spar_crew *crew, int index, double elapsed) {
    spar_post *post = &crew->posts[index];
    spar_lane *lane = spar_lanes_at(&crew->lanes, index);
    bool hung = has_hung(crew, index, elapsed);
    if (!hung && !spar_child_has_ended(post->solo)) {
        return;
    }
    int death = spar_child_kill(post->solo);
    post->solo = 0;
    if (!lane->is_done && post->scrutiny != SPAR_PROBED) {
        post->scrutiny = hung ? SPAR_PROBED : post->scrutiny + 1;
        return;
    }
    if (!lane->is_done) {
        spar_lane_blame(lane, &post->watch, hung, death);
        crew->is_unexplained = false;
    } else if (post->scrutiny != SPAR_TRUSTED && crew->isolate) {
        crew->results->restarts++;
    }
    spar_window_put(crew->window, post->match, &lane->record);
    *post = (spar_post){.match = SPAR_IDLE};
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
    for (int i = 0; i < crew->lanes.count; i++) {
        if (crew->posts[i].solo) {
            watch_solo(crew, i, elapsed);
        }
    }
    if (crew->is_unexplained && !has_solo_work(crew)) {
        crew->is_unexplained = false;
        crew->results->restarts++;
        /* An agent that fails only in a shared process would otherwise do so all night. */
        if (++crew->unexplained == MOST_UNEXPLAINED) {
            crew->isolate = true;
            crew->window->next = crew->results->matches;
        }
    }
}

/* A child must not hold the folder's lock, nor write to the results or among the summary. */
static pid_t start_child(const spar_crew *crew, spar_error *error) {
    pid_t child = spar_child_start(true);
    if (child == 0) {
        close(crew->results->folder.lock);
        close(crew->results->file);
        close(crew->results->timeline.file);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        setvbuf(stdout, NULL, _IOLBF, 0);
    } else if (child < 0) {
        spar_error_set(error, "cannot start a process: %s", strerror(errno));
    }
    return child;
}

static bool start_team(spar_crew *crew, spar_error *error) {
    if (crew->idle_deaths >= MOST_IDLE_DEATHS) {
        return SPAR_FAIL(error, "the worker keeps dying before it plays; try fewer --threads");
    }
    for (int i = 0; i < crew->lanes.count; i++) {
        spar_lane_reset(spar_lanes_at(&crew->lanes, i), SPAR_IDLE);
    }
    crew->team_began_at = crew->window->written;
    crew->window->next = crew->team_began_at;
    pid_t child = start_child(crew, error);
    if (child == 0) {
        spar_team_play(crew->results->tournament, crew->window, &crew->lanes);
        _exit(0);
    }
    crew->team = child > 0 ? child : 0;
    return child > 0;
}

static bool start_solo(spar_crew *crew, int index, spar_error *error) {
    spar_post *post = &crew->posts[index];
    spar_lane *lane = spar_lanes_at(&crew->lanes, index);
    spar_fixture fixture;
    spar_window_fixture(crew->window, crew->results->tournament, post->match, &fixture);
    spar_record_skip(&lane->record, fixture.variant->rules);
    if (spar_window_skips(crew->window, &fixture)) {
        spar_window_put(crew->window, post->match, &lane->record);
        *post = (spar_post){.match = SPAR_IDLE};
        crew->is_unexplained = false;
        return true;
    }
    spar_lane_reset(lane, post->match);
    pid_t child = start_child(crew, error);
    if (child == 0) {
        /* Stray writes must not reach other matches' records. */
        spar_window_free(crew->window);
        spar_solo_play(crew->results->tournament, &fixture, lane, post->scrutiny);
        _exit(0);
    }
    post->solo = child > 0 ? child : 0;
    return child > 0;
}

static int64_t next_isolated(spar_crew *crew) {
    spar_window *window = crew->window;
    while (window->next < window->limit && window->next < window->written + window->slots) {
        int64_t id = window->next++;
        if (is_wanted(crew, id)) {
            return id;
        }
    }
    return SPAR_IDLE;
}

/* The oldest match may be another machine's, and a later one still this crew's. */
static bool has_work(const spar_crew *crew) {
    const spar_window *window = crew->window;
    return is_wanted(crew, window->written) ||
           (spar_window_is_lent(window, window->written) && window->next < window->limit);
}

bool spar_crew_fill(spar_crew *crew, spar_error *error) {
    for (int i = 0; i < crew->lanes.count; i++) {
        spar_post *post = &crew->posts[i];
        while (!post->solo) {
            if (post->match == SPAR_IDLE && crew->isolate) {
                post->match = next_isolated(crew);
            }
            if (post->match == SPAR_IDLE) {
                break;
            }
            if (!start_solo(crew, i, error)) {
                return false;
            }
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
        if (crew->posts[i].solo) {
            kill(-crew->posts[i].solo, number);
        }
    }
}

void spar_crew_dismiss(spar_crew *crew, double grace) {
    for (double end = spar_now() + grace;
         crew->team && !spar_child_has_ended(crew->team) && spar_now() < end;) {
        spar_sleep(0.001);
    }
    if (crew->team) {
        spar_child_kill(crew->team);
    }
    for (int i = 0; i < crew->lanes.count; i++) {
        if (crew->posts[i].solo) {
            spar_child_kill(crew->posts[i].solo);
        }
    }
    spar_lanes_free(&crew->lanes);
    free(crew->posts);
}
