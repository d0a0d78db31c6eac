#include "tournaments/runner/lane.h"

#include <math.h>
#include <sys/wait.h>

#include "tournaments/system/system.h"

/* Such an agent gives up by itself, but loading may take it this long. */
#define PATIENT_EXTRA_SECONDS 150.0
/* For releasing agents once the work is done. */
#define TIDYING_SECONDS 2.0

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
    lane->is_done = false;
    lane->why.message[0] = '\0';
}

void spar_lane_seat(spar_lane *lane, spar_match *match, double move_timeout) {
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

bool spar_watch_look(spar_watch *watch, const spar_lane *lane, double elapsed,
                     double move_timeout) {
    /* A long gap means that the machine slept or the watcher was stopped, which is nobody's hang.
     */
    elapsed = fmin(elapsed, 0.25);
    uint32_t beat = lane->pulse.beat;
    uint32_t game_beat = lane->game_beat;
    bool moved = beat != watch->beat || lane->match == SPAR_IDLE;
    *watch = (spar_watch){beat, game_beat, moved ? 0 : watch->silence + elapsed,
                          game_beat != watch->game_beat ? 0 : watch->game_silence + elapsed};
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
    } else if (WIFSIGNALED(death)) {
        spar_error_set(&lane->why, "it was ended by signal %d (%s)", WTERMSIG(death),
                       strsignal(WTERMSIG(death)));
    } else {
        spar_error_set(&lane->why, "it ended the process with status %d", WEXITSTATUS(death));
    }
}
