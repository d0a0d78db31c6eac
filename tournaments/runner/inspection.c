#include "tournaments/runner/inspection.h"

#include <stdlib.h>
#include <time.h>

#include "tournaments/runner/worker.h"
#include "tournaments/system/system.h"

/* Something that is set up on first use is written once, or once for each seat. */
enum { WRITES_OF_A_HABIT = 3 };

static size_t inspection_size(size_t record_size) {
    /* The last record is room for swapping. */
    return sizeof(spar_inspection) + (SPAR_MOST_SAMPLED + 1) * record_size;
}

spar_inspection *spar_inspection_new(const spar_tournament *tournament) {
    spar_inspection *inspection = spar_shared_new(inspection_size(tournament->record_size));
    inspection->record_size = tournament->record_size;
    return inspection;
}

void spar_inspection_free(spar_inspection *inspection) {
    spar_shared_free(inspection, inspection_size(inspection->record_size));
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
    spar_desk desk;
    bool *has_played; /* By identity. */
    clockid_t clock;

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
    clock_gettime(self->clock, &now);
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

/* Returns those who wrote to static memory, if all of them had played before. */
static spar_culprits play(inspector *self, int row) {
    spar_fixture fixture;
    spar_tournament_fixture(self->desk.tournament, self->job->plan.ids[row], &fixture);
    bool is_warm = true;
    for (int seat = 0; seat < fixture.variant->schedule.seats; seat++) {
        is_warm &= self->has_played[spar_fixture_entrant(&fixture, seat)->identity];
        /* Processor time is the same on a busy machine, but does not see another program's. */
        if (spar_agent_is_external(*spar_fixture_agent(&fixture, seat)) &&
            self->clock != CLOCK_MONOTONIC) {
            self->clock = CLOCK_MONOTONIC;
            self->end = 0;
        }
    }
    self->steps = self->movers = self->strays = 0;
    self->desk.match.tick_limit = 0;
    if (is_warm) {
        spar_desk_seat(&self->desk, &fixture);
        spar_statics_watch(&self->desk.match, &self->desk.lane->pulse);
    }
    spar_desk_play(&self->desk, &fixture);
    for (int seat = 0; seat < fixture.variant->schedule.seats; seat++) {
        self->has_played[spar_fixture_entrant(&fixture, seat)->identity] |=
            self->movers >> seat & 1;
    }
    return is_warm ? spar_statics_stop() : 0;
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
    const spar_record *played = &self->desk.lane->record;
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
    const spar_inspection_plan *plan = &self->job->plan;
    spar_culprits writers[SPAR_MOST_SAMPLED] = {0};
    int writes = 0;
    self->seconds = plan->other_seconds;
    self->end = 0;
    for (int row = 1; row < plan->count; row++) {
        writers[row] = play(self, row);
        writes += writers[row] != 0;
        if (!compare(self, row) || read_clock(self) > self->end) {
            break;
        }
    }
    if (writes >= WRITES_OF_A_HABIT) {
        memcpy(self->job->result.writers, writers, sizeof writers);
    }
}

void spar_inspection_play(spar_inspection *inspection, const spar_tournament *tournament,
                          spar_lane *lane) {
    const spar_inspection_plan *plan = &inspection->plan;
    spar_inspection_result *result = &inspection->result;
    inspector self = {inspection,
                      .has_played = spar_new((size_t)tournament->identity_count, sizeof(bool)),
                      .clock = CLOCK_PROCESS_CPUTIME_ID,
                      .writes_trace = !plan->retraces,
                      .follows_trace = plan->retraces,
                      .seconds = plan->first_seconds};
    spar_desk_init(&self.desk, tournament, lane);
    self.desk.match.on_action = on_action;
    self.desk.match.context = &self;

    play(&self, 0);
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
        result->writers[0] = play(&self, 0);
        result->carriers = self.strays;
    }
    lane->is_done = true;
    spar_desk_free(&self.desk);
    free(self.has_played);
}
