#include "tournaments/runner/lane.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tournaments/runner/libc_random.h"
#include "tournaments/system/system.h"

/* Such an agent gives up by itself, but loading may take it this long. */
#define PATIENT_EXTRA_SECONDS 150.0
/* For releasing agents once the work is done. */
#define TIDYING_SECONDS 2.0
#define LONGEST_LAP_SECONDS 0.25
enum { LAPS_IN_A_LIMIT = 20 };

spar_lanes spar_lanes_new(int count, size_t record_size) {
    size_t stride = ((sizeof(spar_lane) + record_size) / 128 + 1) * 128;
    spar_lanes lanes = {spar_shared_new(stride * (size_t)count), stride, count};
    for (int i = 0; i < count; i++) {
        spar_lane_reset(spar_lanes_at(&lanes, i), SPAR_IDLE);
    }
    return lanes;
}

void spar_lanes_free(spar_lanes *lanes) {
    spar_shared_free(lanes->memory, lanes->stride * (size_t)lanes->count);
}

void spar_lane_reset(spar_lane *lane, int64_t match) {
    spar_pulse_set(&lane->pulse, SPAR_NOBODY);
    lane->game_beat = 0;
    lane->match = match;
    lane->is_done = lane->has_seated = lane->wrote_to_rules = false;
    lane->why.message[0] = lane->notes[0] = '\0';
    lane->warm_ups = 0;
    lane->handover = SPAR_NO_HANDOVER;
    sem_init(&lane->resume, true, 0);
}

void spar_lane_explain(spar_lane *lane, const spar_match *match) {
    spar_error_set(&lane->why, "%s", match->why);
    lane->notes[0] = '\0';
    int seat = spar_record_culprit(match->record);
    if (seat != SPAR_NOBODY) {
        const spar_text *notes = &spar_player_inner(match->players[seat])->notes;
        spar_output_append(lane->notes, notes->data, notes->length);
    }
}

bool spar_lane_fault(const spar_lane *lane, spar_fault *fault) {
    const spar_record *record = &lane->record;
    if (record->ending != SPAR_END_FORFEIT && record->ending != SPAR_GAME_FAULT) {
        return false;
    }
    int seat = spar_record_culprit(record);
    *fault = (spar_fault){seat, SPAR_FAULTY_GAME, record->did_not_start, .why = lane->why};
    if (seat != SPAR_NOBODY) {
        fault->status = (spar_status)spar_record_seat(record, seat)->status;
    }
    memcpy(fault->output, lane->notes, SPAR_FAULT_OUTPUT_BYTES);
    return true;
}

void spar_lane_hand_over(spar_lane *lane, spar_handover why) {
    lane->handover = why;
    kill(getppid(), SIGCHLD);
    while (sem_wait(&lane->resume) != 0) {
    }
}

void spar_lane_release(spar_lane *lane) {
    if (lane->handover != SPAR_NO_HANDOVER) {
        lane->match = SPAR_IDLE;
        lane->handover = SPAR_NO_HANDOVER;
        sem_post(&lane->resume);
    }
}

void spar_lane_seat(spar_lane *lane, spar_match *match, double move_timeout) {
    if (!lane->has_seated && !lane->thread) {
        spar_libc_random_seed(match->seed);
    }
    lane->has_seated = true;
    uint32_t patient = 0;
    for (int seat = 0; seat < match->rules->seats; seat++) {
        spar_seated *seated = spar_player_inner(match->players[seat]);
        seated->pulse = &lane->pulse;
        seated->player.move_timeout = move_timeout;
        patient |= seated->agent->type.table.flags & SPAR_AGENT_EXTERNAL ? 1U << seat : 0;
    }
    atomic_store_explicit(&lane->patient_seats, patient, memory_order_relaxed);
    match->record = &lane->record;
}

/* Reading the stopwatch costs more than most decisions do, so only a long silence is timed by it.
 */
static double count_time(spar_watch *watch, const spar_lane *lane, pid_t process, double elapsed,
                         double move_timeout) {
    /* A long gap means that the machine slept or the watcher was stopped, which is nobody's hang.
     */
    watch->uncounted += fmin(elapsed, 0.25);
    if (watch->uncounted < fmin(move_timeout / LAPS_IN_A_LIMIT, LONGEST_LAP_SECONDS)) {
        return 0;
    }
    pid_t thread = lane->thread;
    watch->stopwatch.is_for_thread = thread != 0;
    double counted =
        spar_stopwatch_lap(&watch->stopwatch, thread ? thread : process, watch->uncounted);
    watch->uncounted = 0;
    return counted;
}

bool spar_watch_look(spar_watch *watch, const spar_lane *lane, pid_t process, double elapsed,
                     double move_timeout) {
    uint32_t beat = lane->pulse.beat;
    uint32_t game_beat = lane->game_beat;
    if (beat != watch->beat || lane->match == SPAR_IDLE || lane->handover != SPAR_NO_HANDOVER) {
        *watch = (spar_watch){beat, game_beat};
        return false;
    }
    double counted = count_time(watch, lane, process, elapsed, move_timeout);
    watch->silence += counted;
    watch->game_silence = game_beat == watch->game_beat ? watch->game_silence + counted : 0;
    watch->game_beat = game_beat;
    if (lane->is_done) {
        return watch->silence > fmin(move_timeout, TIDYING_SECONDS);
    }
    int seat = lane->pulse.seat;
    bool patient = seat >= 0 && seat < SPAR_MAX_SEATS && (lane->patient_seats >> seat & 1);
    return watch->silence > (patient ? 2 * move_timeout + PATIENT_EXTRA_SECONDS : move_timeout);
}

void spar_lane_blame(spar_lane *lane, const spar_watch *watch, bool hung, int death) {
    /* A search that never ends is often inside the game too, but not inside one call of it. */
    bool in_game = (lane->game_beat & 1) && (!hung || watch->game_silence > watch->silence / 2);
    int seat = lane->pulse.seat;
    bool is_seat = seat >= 0 && seat < lane->record.seats;
    spar_record_fault(&lane->record, is_seat && !in_game ? seat : SPAR_NOBODY,
                      hung ? SPAR_TIMEOUT : SPAR_CRASH);
    if (hung) {
        spar_error_set(&lane->why, "it did not return within the time limit");
    } else if (lane->wrote_to_rules) {
        spar_error_set(&lane->why, "it wrote to the rules, which are read-only");
    } else if (WIFSIGNALED(death)) {
        spar_error_set(&lane->why, "it was ended by signal %d (%s)", WTERMSIG(death),
                       strsignal(WTERMSIG(death)));
    } else {
        spar_error_set(&lane->why, "it ended the process with status %d", WEXITSTATUS(death));
    }
}
