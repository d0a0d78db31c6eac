/* The numeric form of a view. */
#include <math.h>
#include <stdlib.h>

#include "core/engine/rules.h"
#include "spar/integers.h"

struct spar_observation {
    float *values;
    int room;
    int count;
    spar_text *parts;
    const char *part; /* The one being written, which began at `part_start`. */
    int part_start;
};

static void end_part(spar_observation *observation, const char *after) {
    int length = observation->count - observation->part_start;
    if (observation->parts && (observation->part || length)) {
        spar_text_add(observation->parts, "\"%s\":%d%s",
                      observation->part ? observation->part : "values", length, after);
    }
}

void spar_observation_part(spar_observation *observation, const char *name) {
    end_part(observation, ",");
    observation->part = name;
    observation->part_start = observation->count;
}

static void put(spar_observation *observation, float value) {
    if (observation->count < observation->room) {
        observation->values[observation->count] = value;
    }
    observation->count++;
}

void spar_observation_add(spar_observation *observation, int64_t value, int64_t scale) {
    put(observation, scale > 1 ? (float)value / (float)scale : (float)value);
}

void spar_observation_one_hot(spar_observation *observation, int index, int count) {
    for (int i = 0; i < count; i++) {
        spar_observation_add(observation, i == index, 1);
    }
}

void spar_observation_add_bits(spar_observation *observation, uint64_t bits, int count) {
    /* A board's planes are most of what a batch of matches writes, so they go four at a time. */
    static const float nibbles[16][4] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
    };
    float *values = observation->values;
    int at = observation->count;
    int end = spar_min(at + count, observation->room);
    for (; at + 4 <= end; at += 4, bits >>= 4) {
        memcpy(values + at, nibbles[bits & 15], sizeof nibbles[0]);
    }
    for (; at < end; at++, bits >>= 1) {
        values[at] = nibbles[bits & 1][0];
    }
    observation->count += spar_max(count, 0);
}

void spar_observation_add_features(const spar_rules *rules, const spar_state *view, int seat,
                                   spar_observation *observation) {
    int count = spar_rules_count(rules, SPAR_FEATURES);
    int64_t *values = calloc((size_t)count + 1, sizeof *values);
    if (values) {
        spar_state_features(rules, view, seat, values);
    }
    spar_observation_part(observation, "features");
    for (int i = 0; i < count; i++) {
        /* Their ranges are unknown, so they are squashed, in a way that keeps their order. */
        float value = values ? (float)values[i] : 0;
        put(observation, value / (fabsf(value) + 10));
    }
    free(values);
}

/* The features are what the game thinks matters, and the bytes leave nothing out. */
static void observe_any_game(const spar_rules *rules, const spar_state *view, int seat,
                             spar_observation *observation) {
    spar_observation_part(observation, "seat");
    spar_observation_one_hot(observation, seat, rules->seats);
    spar_observation_part(observation, "mover");
    spar_observation_one_hot(observation, view->mover, rules->seats);
    spar_observation_add_features(rules, view, seat, observation);
    spar_observation_part(observation, "bytes");
    for (size_t i = 0; i < rules->state_size; i++) {
        spar_observation_add(observation, ((const uint8_t *)view)[i], UINT8_MAX);
    }
}

int spar_view_observe(const spar_rules *rules, const spar_state *view, int seat, float *values,
                      int room, spar_text *parts) {
    spar_observation observation = {.room = room, .parts = parts};
    observation.values = values;
    if (parts) {
        spar_text_add(parts, "{");
    }
    if (rules->game->observe) {
        rules->game->observe(rules->data, view, seat, &observation);
    } else {
        observe_any_game(rules, view, seat, &observation);
    }
    end_part(&observation, "");
    if (parts) {
        spar_text_add(parts, "}");
    }
    return observation.count;
}
