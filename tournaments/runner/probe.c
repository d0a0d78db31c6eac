#include <stdlib.h>

#include "tournaments/runner/lane.h"
#include "tournaments/system/system.h"

/* A game's functions take no context of ours, so this has to be global. Only a child process with
 * one thread ever sets it. */
static struct {
    spar_game original;
    spar_lane *lane;
    spar_action *actions;
} probe;

/* An agent that has all but used up the stack overflows it here, and not inside the game. */
__attribute__((noinline)) static void reach_down(void) {
    volatile char room[64 << 10];
    for (size_t i = sizeof room; i > 0; i -= 4096) {
        room[i - 1] = 0;
    }
}

static void beat(void) {
    uint32_t count = atomic_load_explicit(&probe.lane->game_beat, memory_order_relaxed);
    atomic_store_explicit(&probe.lane->game_beat, count + 1, memory_order_relaxed);
}

static bool is_legal(const void *data, const spar_state *state, spar_action action) {
    int count = spar_state_is_over(state) ? 0 : probe.original.legal(data, state, probe.actions);
    for (int i = 0; i < count; i++) {
        if (probe.actions[i] == action) {
            return true;
        }
    }
    return false;
}

/* The game answers only for what it was rightly asked to do. */
static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    reach_down();
    probe.lane->steps++;
    if (!is_legal(data, state, action)) {
        probe.original.apply(data, state, action, events);
        return;
    }
    beat();
    probe.original.apply(data, state, action, events);
    beat();
}

static void playout(const void *data, spar_state *state, spar_rng *rng) {
    reach_down();
    beat();
    probe.original.playout(data, state, rng);
    beat();
}

void spar_probe_install(const spar_rules *rules, spar_lane *lane) {
    spar_game *table = (spar_game *)rules->game;
    probe.original = *table;
    probe.lane = lane;
    probe.actions = spar_new((size_t)rules->max_actions, sizeof(spar_action));
    table->apply = apply;
    table->playout = table->playout ? playout : NULL;
}
