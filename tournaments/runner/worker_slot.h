/* A slot is where one thread or child process plays, in memory that its parent can watch. */
#ifndef SPAR_WORKER_SLOT_H
#define SPAR_WORKER_SLOT_H

#include <semaphore.h>

#include "agents/external/stopwatch.h"
#include "tournaments/results/fault_log.h"

enum { SPAR_IDLE = -1 };

/* Why a thread waits for its parent to see to its match. */
typedef enum spar_handover {
    SPAR_NO_HANDOVER,
    SPAR_HANDOVER_UNPLAYED,
    SPAR_HANDOVER_FAULT
} spar_handover;

typedef struct spar_worker_slot {
    spar_heartbeat heartbeat;
    _Atomic uint32_t game_beat; /* Odd while a probe sees the game's code running for an agent. */
    _Atomic uint32_t patient_seats; /* A bit for each seat whose agent keeps its own time. */
    _Atomic bool is_game_patient;   /* The same for the game. */
    _Atomic int64_t match;          /* The one under way, or SPAR_IDLE. */
    _Atomic bool is_done;           /* A child with one job reached its end. */
    _Atomic uint32_t warm_ups;      /* Odd during a match that has a new player. */
    _Atomic pid_t thread;           /* Its id, if other slots share the process, and otherwise 0. */
    _Atomic spar_handover handover;
    sem_t resume;
    bool keeps_output;   /* Set by the parent: what its child prints is the command's own output. */
    bool has_seated;     /* Its child has begun a match. */
    bool wrote_to_rules; /* A probe saw that this is what the child died of. */
    int64_t steps;       /* The applies that a probe has seen. */
    spar_error why;      /* The reason for a fault, */
    char notes[SPAR_FAULT_OUTPUT_BYTES + 1]; /* and what its agent had to add. */
    spar_record record;                      /* The seats' records follow. */
} spar_worker_slot;

typedef struct spar_worker_slots {
    char *memory;
    size_t stride;
    int count;
} spar_worker_slots;

/* Release their `memory`, or the one slot, with spar_shared_free. */
spar_worker_slots spar_worker_slots_new(int count, size_t record_size);
spar_worker_slot *spar_worker_slot_new(size_t record_size);

static inline spar_worker_slot *spar_worker_slots_at(const spar_worker_slots *slots, int index) {
    return (spar_worker_slot *)(slots->memory + (size_t)index * slots->stride);
}

/* Readies a slot for a new child. */
void spar_worker_slot_reset(spar_worker_slot *slot, int64_t match);

/* Makes the match's players report to the slot, and its outcome go there. */
void spar_worker_slot_seat(spar_worker_slot *slot, spar_match *match, double move_timeout);

/* Keeps the reason of a match that ended in a fault. */
void spar_worker_slot_explain(spar_worker_slot *slot, const spar_match *match);

/* Describes the fault of the slot's record. False if it has none. */
bool spar_worker_slot_fault(const spar_worker_slot *slot, spar_fault *fault);

/* In a thread: wakes the parent, and waits until that calls spar_worker_slot_release. */
void spar_worker_slot_hand_over(spar_worker_slot *slot, spar_handover why);
void spar_worker_slot_release(spar_worker_slot *slot);

/* The parent's view of how long a slot has been silent. Start from zeros. */
typedef struct spar_watch {
    uint32_t beat;
    uint32_t game_beat;
    double silence;
    double game_silence;
    double uncounted; /* Since the stopwatch was last read. */
    spar_stopwatch stopwatch;
} spar_watch;

/* Adds the time since the last look, less what the slot's process spent waiting for a core, and
 * returns whether the slot has hung. */
bool spar_watch_look(spar_watch *watch, const spar_worker_slot *slot, pid_t process, double elapsed,
                     double move_timeout);

/* Marks the slot's record with the fault of whoever was running when its child hung, or died with
 * the wait status `death`. */
void spar_worker_slot_blame(spar_worker_slot *slot, const spar_watch *watch, bool hung, int death);

#endif
