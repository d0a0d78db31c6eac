#include "tournaments/runner/inspection.h"

#include <time.h>

#include "tournaments/runner/child.h"
#include "tournaments/runner/worker.h"
#include "tournaments/util/system.h"

/* Something that is set up on first use is written once, or once for each seat or thread. */
enum { WRITES_OF_A_HABIT = 6 };

spar_inspection *spar_inspection_new(const spar_tournament *tournament) {
    /* The last record is room for swapping. */
    size_t records = (SPAR_MOST_SAMPLED + 1) * tournament->record_size;
    spar_inspection *inspection = spar_shared_new(sizeof *inspection + records);
    inspection->record_size = tournament->record_size;
    return inspection;
}

spar_record *spar_inspection_record(const spar_inspection *inspection, int row) {
    return (spar_record *)(inspection->records + (size_t)row * inspection->record_size);
}

void spar_inspection_add(spar_inspection *inspection, int64_t id, const spar_record *record) {
    spar_record *own = spar_inspection_record(inspection, inspection->plan.count);
    inspection->plan.ids[inspection->plan.count++] = id;
    own->seats = 0;
    if (record) {
        memcpy(own, record, inspection->record_size);
    }
}

void spar_inspection_promote(spar_inspection *inspection, int row) {
    int64_t *ids = inspection->plan.ids;
    int64_t first = ids[0];
    ids[0] = ids[row];
    ids[row] = first;
    spar_record *spare = spar_inspection_record(inspection, SPAR_MOST_SAMPLED);
    size_t size = inspection->record_size;
    memcpy(spare, spar_inspection_record(inspection, 0), size);
    memmove(spar_inspection_record(inspection, 0), spar_inspection_record(inspection, row), size);
    memcpy(spar_inspection_record(inspection, row), spare, size);
}

typedef struct inspector {
    spar_inspection *job;
    spar_worker_context worker;
    bool has_external;
    int writes; /* Rows in which a watch saw any. */

    /* The play at hand. */
    bool writes_trace;
    bool follows_trace;
    double seconds;
    double end; /* 0 until the first decision, so that a program's loading does not count. */
    int64_t steps;
    spar_culprits movers;
    spar_culprits strays; /* The first to leave the trace. */
} inspector;

static double read_clock(const inspector *self) {
    struct timespec now;
    /* Processor time is the same on a busy machine, but does not see another program's. */
    clock_gettime(self->has_external ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void trace_step(inspector *self, const spar_match *match, spar_action action) {
    struct spar_step *known = &self->job->trace[self->steps];
    struct spar_step step = {(uint32_t)spar_state_hash(match->rules, match->state), action};
    if (self->writes_trace) {
        *known = step;
    } else if (step.state_hash != known->state_hash) {
        self->strays = SPAR_GAME_CULPRIT;
    } else if (step.action != known->action) {
        self->strays = UINT32_C(1) << match->state->mover;
    }
}

static bool is_time_to_stop(const inspector *self, const spar_match *match) {
    if (self->follows_trace) {
        return self->strays || self->steps >= self->job->steps;
    }
    bool all_have_moved = self->movers == (UINT32_C(1) << match->rules->seats) - 1;
    return all_have_moved && read_clock(self) > self->end;
}

static void on_action(spar_match *match, spar_action action) {
    inspector *self = match->context;
    if ((self->writes_trace || self->follows_trace) && self->steps < SPAR_MOST_TRACED) {
        trace_step(self, match, action);
    }
    if (!self->end) {
        self->end = read_clock(self) + self->seconds;
    }
    self->steps++;
    self->movers |= UINT32_C(1) << match->state->mover;
    if (is_time_to_stop(self, match)) {
        match->tick_limit = INT32_MIN;
    }
    spar_statics_rearm();
}

/* Returns who wrote to shared memory, if it watches. */
static spar_culprits play(inspector *self, int row, bool watches) {
    spar_fixture fixture = spar_fixture_of(self->worker.tournament, self->job->plan.ids[row]);
    int seats = fixture.variant->schedule.seats;
    for (int seat = 0; seat < seats; seat++) {
        if (!self->has_external && spar_agent_is_external(*spar_fixture_agent(&fixture, seat))) {
            self->has_external = true;
            self->end = 0;
        }
    }
    self->steps = self->movers = self->strays = 0;
    self->worker.match.tick_limit = 0;
    if (watches) {
        spar_worker_context_seat(&self->worker, &fixture);
        spar_statics_watch(&self->worker.match, &self->worker.slot->heartbeat);
    }
    spar_worker_context_play(&self->worker, &fixture);
    return watches ? spar_statics_stop() : 0;
}

static bool is_same_match(const spar_record *one, const spar_record *other) {
    bool same = one->state_hash == other->state_hash && one->ticks == other->ticks &&
                one->ending == other->ending;
    for (int seat = 0; same && seat < one->seats; seat++) {
        const spar_seat_record *a = spar_record_seat(one, seat);
        const spar_seat_record *b = spar_record_seat(other, seat);
        same = memcmp(&a->result, &b->result, sizeof a->result) == 0 &&
               a->decisions == b->decisions &&
               memcmp(a->values, b->values, one->seat_size - sizeof *a) == 0;
    }
    return same;
}

/* Returns whether the row was played to its end without a fault. */
static bool compare(inspector *self, int row) {
    spar_inspection_result *result = &self->job->result;
    const spar_record *played = &self->worker.slot->record;
    const spar_record *stored = spar_inspection_record(self->job, row);
    if (played->ending == SPAR_END_STOPPED) {
        return false;
    }
    result->compared++;
    bool has_faulted = played->ending < 0;
    if (result->mismatch == SPAR_NO_ROW &&
        (has_faulted || (stored->seats && !is_same_match(played, stored)))) {
        result->mismatch = row;
        result->has_faulted = has_faulted;
    }
    return !has_faulted;
}

static void play_others(inspector *self) {
    self->seconds = self->job->plan.other_seconds;
    self->end = 0;
    for (int row = 1; row < self->job->plan.count; row++) {
        play(self, row, false);
        /* The clock starts at a decision, and where an engine's own bots play there is none. */
        if (!compare(self, row) || (self->end && read_clock(self) > self->end)) {
            break;
        }
    }
}

static void prepare_worker(inspector *self, const spar_tournament *tournament,
                           spar_worker_slot *slot) {
    spar_worker_context_init(&self->worker, tournament, slot);
    self->worker.match.on_action = on_action;
    self->worker.match.context = self;
}

/* What is set up on first use is not written again in the same match, nor in match after match. */
static bool watch_row(inspector *self, int row) {
    spar_culprits writers = play(self, row, true);
    if (writers && ++self->writes < WRITES_OF_A_HABIT) {
        double end = self->end;
        self->end = INFINITY;
        writers = play(self, row, true);
        self->end = end;
    }
    self->job->result.writers[row] = writers;
    return writers;
}

static void play_watched(inspector *self, int rows) {
    const spar_inspection_plan *plan = &self->job->plan;
    spar_inspection_result *result = &self->job->result;
    self->follows_trace = !plan->watches_whole;
    self->end = INFINITY;
    bool has_written = watch_row(self, 0);
    if (!result->compared) {
        result->was_watched = true;
        compare(self, 0);
    }
    self->follows_trace = false;
    self->end = read_clock(self) + plan->other_seconds;
    for (int row = 1; row < rows && !has_written && read_clock(self) < self->end; row++) {
        has_written = watch_row(self, row);
    }
}

static void play_as_second_thread(void *first) {
    inspector self = *(const inspector *)first;
    prepare_worker(&self, self.worker.tournament, self.worker.slot);
    /* Only rows that it has played once, so that what their agents set up is there. */
    play_watched(&self, self.job->result.compared);
    spar_worker_context_free(&self.worker);
}

void spar_inspection_play(spar_inspection *inspection, const spar_tournament *tournament,
                          spar_worker_slot *slot) {
    const spar_inspection_plan *plan = &inspection->plan;
    spar_inspection_result *result = &inspection->result;
    inspector self = {inspection, .has_external = tournament->game->external != NULL,
                      .writes_trace = !plan->retraces, .follows_trace = plan->retraces,
                      .seconds = plan->first_seconds};
    spar_statics_prepare();
    prepare_worker(&self, tournament, slot);

    play(&self, 0, false);
    result->unrepeatable = self.strays;
    if (self.writes_trace) {
        inspection->steps = self.steps;
    }
    self.writes_trace = self.follows_trace = false;
    if (compare(&self, 0)) {
        play_others(&self);
    }
    if (plan->repeats && !result->has_faulted && !result->unrepeatable) {
        self.follows_trace = true;
        play(&self, 0, false);
        result->carriers = self.strays;
        /* A second thread would have to start the other program again. */
        if (self.has_external) {
            play_watched(&self, 1);
        } else {
            spar_run_on_new_thread(play_as_second_thread, &self);
        }
    }
    slot->is_done = true;
    spar_worker_context_free(&self.worker);
}
