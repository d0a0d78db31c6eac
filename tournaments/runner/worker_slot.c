#include "tournaments/runner/worker_slot.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tournaments/external/engine.h"
#include "tournaments/runner/libc_random.h"
#include "tournaments/util/system.h"

/* Such an agent gives up by itself, but loading may take it this long. */
#define PATIENT_EXTRA_SECONDS 150.0
/* For releasing agents once the work is done. */
#define TIDYING_SECONDS 2.0
#define LONGEST_LAP_SECONDS 0.25
enum { LAPS_IN_A_LIMIT = 20 };

spar_worker_slots spar_worker_slots_new(int count, size_t record_size) {
    size_t stride = ((sizeof(spar_worker_slot) + record_size) / 128 + 1) * 128;
    spar_worker_slots slots = {spar_shared_new(stride * (size_t)count), stride, count};
    for (int i = 0; i < count; i++) {
        spar_worker_slot_reset(spar_worker_slots_at(&slots, i), SPAR_IDLE);
    }
    return slots;
}

spar_worker_slot *spar_worker_slot_new(size_t record_size) {
    return (spar_worker_slot *)spar_worker_slots_new(1, record_size).memory;
}

void spar_worker_slot_reset(spar_worker_slot *slot, int64_t match) {
    spar_heartbeat_set(&slot->heartbeat, SPAR_NOBODY);
    slot->game_beat = 0;
    slot->match = match;
    slot->is_done = slot->has_seated = slot->wrote_to_rules = false;
    slot->why.message[0] = slot->notes[0] = '\0';
    slot->warm_ups = 0;
    slot->handover = SPAR_NO_HANDOVER;
    sem_init(&slot->resume, true, 0);
}

void spar_worker_slot_explain(spar_worker_slot *slot, const spar_match *match) {
    spar_error_set(&slot->why, "%s", match->why);
    slot->notes[0] = '\0';
    int seat = spar_record_culprit(match->record);
    if (seat != SPAR_NOBODY) {
        const spar_text *notes = &spar_player_inner(match->players[seat])->notes;
        spar_output_append(slot->notes, notes->data, notes->length);
    } else if (spar_rules_are_external(match->rules)) {
        size_t length = 0;
        const char *log = spar_engine_last_log(&length);
        spar_output_append(slot->notes, log, length);
    }
}

bool spar_worker_slot_fault(const spar_worker_slot *slot, spar_fault *fault) {
    const spar_record *record = &slot->record;
    if (record->ending != SPAR_END_FORFEIT && record->ending != SPAR_GAME_FAULT) {
        return false;
    }
    int seat = spar_record_culprit(record);
    *fault = (spar_fault){seat, SPAR_FAULTY_GAME, record->did_not_start, .why = slot->why};
    if (seat != SPAR_NOBODY) {
        fault->status = (spar_status)spar_record_seat(record, seat)->status;
    }
    memcpy(fault->output, slot->notes, SPAR_FAULT_OUTPUT_BYTES);
    return true;
}

void spar_worker_slot_hand_over(spar_worker_slot *slot, spar_handover why) {
    slot->handover = why;
    kill(getppid(), SIGCHLD);
    while (sem_wait(&slot->resume) != 0) {
    }
}

void spar_worker_slot_release(spar_worker_slot *slot) {
    if (slot->handover != SPAR_NO_HANDOVER) {
        slot->match = SPAR_IDLE;
        slot->handover = SPAR_NO_HANDOVER;
        sem_post(&slot->resume);
    }
}

void spar_worker_slot_seat(spar_worker_slot *slot, spar_match *match, double move_timeout) {
    if (!slot->has_seated && !slot->thread) {
        spar_libc_random_seed(match->seed);
    }
    slot->has_seated = true;
    uint32_t patient = 0;
    for (int seat = 0; seat < match->rules->seats; seat++) {
        spar_seated *seated = spar_player_inner(match->players[seat]);
        seated->heartbeat = &slot->heartbeat;
        seated->player.move_timeout = move_timeout;
        patient |= seated->agent->type.table.flags & SPAR_AGENT_EXTERNAL ? 1U << seat : 0;
    }
    atomic_store_explicit(&slot->patient_seats, patient, memory_order_relaxed);
    atomic_store_explicit(&slot->is_game_patient, spar_rules_are_external(match->rules),
                          memory_order_relaxed);
    match->record = &slot->record;
}

/* Reading the stopwatch costs more than most decisions do, so only a long silence is timed by it.
 */
static double count_time(spar_watch *watch, const spar_worker_slot *slot, pid_t process,
                         double elapsed, double move_timeout) {
    /* A long gap means that the machine slept or the watcher was stopped, which is nobody's hang.
     */
    watch->uncounted += fmin(elapsed, 0.25);
    if (watch->uncounted < fmin(move_timeout / LAPS_IN_A_LIMIT, LONGEST_LAP_SECONDS)) {
        return 0;
    }
    pid_t thread = slot->thread;
    watch->stopwatch.is_for_thread = thread != 0;
    double counted =
        spar_stopwatch_lap(&watch->stopwatch, thread ? thread : process, watch->uncounted);
    watch->uncounted = 0;
    return counted;
}

bool spar_watch_look(spar_watch *watch, const spar_worker_slot *slot, pid_t process, double elapsed,
                     double move_timeout) {
    uint32_t beat = slot->heartbeat.beat;
    uint32_t game_beat = slot->game_beat;
    if (beat != watch->beat || slot->match == SPAR_IDLE || slot->handover != SPAR_NO_HANDOVER) {
        *watch = (spar_watch){beat, game_beat};
        return false;
    }
    double counted = count_time(watch, slot, process, elapsed, move_timeout);
    watch->silence += counted;
    watch->game_silence = game_beat == watch->game_beat ? watch->game_silence + counted : 0;
    watch->game_beat = game_beat;
    if (slot->is_done) {
        return watch->silence > fmin(move_timeout, TIDYING_SECONDS);
    }
    int seat = slot->heartbeat.seat;
    /* An engine is timed by the thread that waits for it. */
    if (seat == SPAR_NOBODY && slot->is_game_patient) {
        return false;
    }
    bool patient = seat >= 0 && seat < SPAR_MAX_SEATS && (slot->patient_seats >> seat & 1);
    return watch->silence > (patient ? 2 * move_timeout + PATIENT_EXTRA_SECONDS : move_timeout);
}

void spar_worker_slot_blame(spar_worker_slot *slot, const spar_watch *watch, bool hung, int death) {
    /* A search that never ends is often inside the game too, but not inside one call of it. */
    bool in_game = (slot->game_beat & 1) && (!hung || watch->game_silence > watch->silence / 2);
    int seat = slot->heartbeat.seat;
    bool is_seat = seat >= 0 && seat < slot->record.seats;
    spar_record_fault(&slot->record, is_seat && !in_game ? seat : SPAR_NOBODY,
                      hung ? SPAR_TIMEOUT : SPAR_CRASH);
    if (hung) {
        spar_error_set(&slot->why, "it did not return within the time limit");
    } else if (slot->wrote_to_rules) {
        spar_error_set(&slot->why, "it wrote to the rules, which are read-only");
    } else if (WIFSIGNALED(death)) {
        spar_error_set(&slot->why, "it was ended by signal %d (%s)", WTERMSIG(death),
                       strsignal(WTERMSIG(death)));
    } else {
        spar_error_set(&slot->why, "it ended the process with status %d", WEXITSTATUS(death));
    }
}
