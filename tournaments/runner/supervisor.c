#include <math.h>
#include <signal.h>
#include <time.h>

#include "core/json.h"
#include "tournaments/runner/crew.h"
#include "tournaments/runner/progress.h"
#include "tournaments/runner/runner.h"

enum { FLUSH_BYTES = 256 << 10 };
#define FLUSH_SECONDS 0.2
#define SAVE_SECONDS 1.0
#define CHECKPOINT_SECONDS 5.0

typedef struct supervisor {
    spar_results *results;
    const spar_run_options *options;
    spar_window *window;
    spar_crew crew;
    spar_progress progress;
    sigset_t signals;
    bool is_past_deadline;
    int64_t skipped_in_a_row;
    double next_flush;
    double next_save;
    double next_checkpoint;
} supervisor;

/* The number of matches in the seeds that the first `matches` touch. */
static int64_t whole_seeds(const spar_tournament *tournament, int64_t matches) {
    return (matches + tournament->per_seed - 1) / tournament->per_seed * tournament->per_seed;
}

static void announce_withdrawals(supervisor *s) {
    const spar_tournament *tournament = s->results->tournament;
    for (int v = 0; v < tournament->variant_count; v++) {
        for (int i = 0; i < tournament->variants[v].schedule.agents; i++) {
            const spar_entrant *entrant = &tournament->variants[v].entrants[i];
            s->window->withdrawn[entrant->number] =
                s->results->conduct.variants[v].is_withdrawn ||
                spar_conduct_is_withdrawn(&s->results->conduct, entrant);
        }
    }
}

/* With everything withdrawn and no limit on seeds, it would only fill the disk with skipped rows.
 */
static bool is_over_early(const supervisor *s) {
    return s->results->stop.verdict != SPAR_UNDECIDED ||
           (!s->options->seeds && s->skipped_in_a_row >= 100 * s->results->tournament->per_seed);
}

/* Moves finished matches to the results, in order, and at most a window's worth. */
static bool drain(supervisor *s, spar_error *error) {
    spar_results *results = s->results;
    int64_t end = results->matches + s->window->slots;
    end = end < s->window->limit ? end : s->window->limit;
    bool ok = true;
    for (spar_record *record;
         ok && results->matches < end && (record = spar_window_get(s->window, results->matches));) {
        spar_fixture fixture;
        spar_tournament_fixture(results->tournament, results->matches, &fixture);
        /* A thread may have played it before the agent's withdrawal was known. */
        if (spar_conduct_skips(&results->conduct, &fixture)) {
            spar_record_skip(record, fixture.variant->rules);
        }
        s->skipped_in_a_row = record->ending == SPAR_END_SKIPPED ? s->skipped_in_a_row + 1 : 0;
        if (spar_results_add(results, &fixture, record)) {
            announce_withdrawals(s);
        }
        if (fixture.ends_seed && is_over_early(s)) {
            end = results->matches;
            s->window->limit = end;
        }
        if (results->buffer.length >= FLUSH_BYTES) {
            s->window->written = results->matches;
            ok = spar_results_flush(results, error);
        }
    }
    s->window->written = results->matches;
    return ok;
}

static bool keep_safe(supervisor *s, double now, spar_error *error) {
    if (now < s->next_flush || s->results->is_folderless) {
        return true;
    }
    s->next_flush = now + FLUSH_SECONDS;
    if (!spar_results_flush(s->results, error)) {
        return false;
    }
    if (now >= s->next_save) {
        spar_window_save(s->window, s->results->folder.path.text);
        s->next_save = spar_now() + SAVE_SECONDS;
    }
    if (now < s->next_checkpoint) {
        return true;
    }
    bool ok = spar_results_checkpoint(s->results, false, error);
    /* Large tables or a slow disk make checkpoints rarer, so that they stay a small cost. */
    double after = spar_now();
    s->next_checkpoint = after + fmin(fmax(CHECKPOINT_SECONDS, 50 * (after - now)), 120);
    return ok;
}

static void stop_at_next_seed(supervisor *s) {
    int64_t begun = s->window->next > s->results->matches ? s->window->next : s->results->matches;
    int64_t end =
        whole_seeds(s->results->tournament, begun > s->progress.first ? begun : begun + 1);
    if (end < s->window->limit) {
        s->window->limit = end;
    }
    s->is_past_deadline = true;
}

/* Sleeps until a child ends or a moment has passed. True if the user asked to stop. */
static bool await(supervisor *s, bool hurry) {
    int number = sigtimedwait(&s->signals, NULL, &(struct timespec){0, hurry ? 0 : 5000000});
    if (number == SIGTSTP) {
        /* The children are in groups of their own, which Ctrl-Z does not reach. */
        spar_crew_signal(&s->crew, SIGSTOP);
        raise(SIGSTOP);
        spar_crew_signal(&s->crew, SIGCONT);
    }
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

static spar_exit supervise(supervisor *s, spar_error *error) {
    spar_results *results = s->results;
    double before = spar_now();
    for (;;) {
        double now = spar_now();
        int64_t had = results->matches;
        spar_crew_watch(&s->crew, now - before);
        before = now;
        if (!drain(s, error) || !keep_safe(s, now, error)) {
            return SPAR_EXIT_CANNOT_GO_ON;
        }
        if (now >= s->options->deadline && !s->is_past_deadline) {
            stop_at_next_seed(s);
        }
        if (results->matches >= s->window->limit) {
            return SPAR_EXIT_DONE;
        }
        if (!spar_crew_fill(&s->crew, error)) {
            return SPAR_EXIT_CANNOT_GO_ON;
        }
        spar_progress_show(&s->progress, results->matches, s->options->seeds ? s->window->limit : 0,
                           s->options->deadline);
        if (await(s, results->matches - had > s->window->slots / 4)) {
            return drain(s, error) ? SPAR_EXIT_INTERRUPTED : SPAR_EXIT_CANNOT_GO_ON;
        }
    }
}

static void block_signals(sigset_t *signals, sigset_t *before) {
    sigemptyset(signals);
    sigaddset(signals, SIGCHLD);
    sigaddset(signals, SIGINT);
    sigaddset(signals, SIGTERM);
    sigaddset(signals, SIGTSTP);
    struct sigaction hangup;
    /* Under nohup, a closed terminal must not stop the night. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaddset(signals, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, signals, before);
}

static int64_t first_limit(const spar_results *results, int64_t seeds) {
    const spar_tournament *tournament = results->tournament;
    int64_t most = SPAR_MAX_EXACT / tournament->per_seed;
    seeds = seeds ? seeds : SPAR_MAX_SEEDS;
    int64_t wanted = (seeds < most ? seeds : most) * tournament->per_seed;
    int64_t begun = whole_seeds(tournament, results->matches);
    return wanted > begun && results->stop.verdict == SPAR_UNDECIDED ? wanted : begun;
}

spar_exit spar_run(spar_results *results, const spar_run_options *options, spar_error *error) {
    const char *folder = results->folder.path.text;
    int64_t limit = first_limit(results, options->seeds);
    double now = spar_now();
    supervisor s = {results,
                    options,
                    spar_window_new(results->tournament, results->matches, limit),
                    .progress = spar_progress_begin(results->matches),
                    .next_save = now + SAVE_SECONDS,
                    .next_checkpoint = now + CHECKPOINT_SECONDS};
    sigset_t before;
    block_signals(&s.signals, &before);
    if (results->is_folderless) {
        s.progress.next_show = INFINITY;
    } else {
        spar_window_load(s.window, folder);
    }
    announce_withdrawals(&s);
    spar_crew_init(&s.crew, results, s.window, options->threads, options->isolate);

    bool ready = results->matches == limit || spar_results_checkpoint(results, false, error);
    spar_exit status = ready ? supervise(&s, error) : SPAR_EXIT_CANNOT_GO_ON;
    spar_crew_dismiss(&s.crew, status == SPAR_EXIT_DONE ? 2 : 0);
    spar_progress_end(&s.progress);
    if (status == SPAR_EXIT_CANNOT_GO_ON ||
        !spar_results_checkpoint(results, status == SPAR_EXIT_DONE, error)) {
        spar_results_salvage(results);
        status = SPAR_EXIT_CANNOT_GO_ON;
    } else if (!results->is_folderless) {
        spar_window_save(s.window, folder);
    }
    spar_window_free(s.window);
    /* A second Ctrl-C, given while the tables were being written, has been obeyed already. A
     * caller that blocks it means to go on to another run, and must not lose it. */
    while (!sigismember(&before, SIGINT) &&
           sigtimedwait(&s.signals, NULL, &(struct timespec){0, 0}) > 0) {
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}
