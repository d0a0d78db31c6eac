/* All that a training has learnt and counted. It is flat, so that processes can share it and a
 * journal can keep it. */
#ifndef SPAR_LEARNER_H
#define SPAR_LEARNER_H

#include "core/network/network.h"
#include "tournaments/studies/search_request.h"

enum { SPAR_PAST_VERSIONS = 16, SPAR_MAX_RIVALS = SPAR_MAX_KNOWN + SPAR_PAST_VERSIONS };

/* The known agents come first among the rivals, and then the network's past versions. */
typedef struct spar_rival {
    float score;     /* The network's of late, against it. */
    int64_t matches; /* That came to an end. */
    int64_t faults;
} spar_rival;

typedef struct spar_learner {
    int64_t iterations;
    int64_t steps; /* The decisions that it has learnt from. */
    int64_t matches;
    int64_t faults;
    int64_t game_faults; /* Among those. */
    double steps_a_match;
    double entropy;       /* Of a decision of late, in nats. */
    float adam_decays[2]; /* What is left of the zeros that its two averages began with. */
    float reward_scale;   /* These two make a metric about 1 in size. */
    float lead_scale;
    int32_t is_calibrated;
    int32_t has_evaluation; /* The game's says something before the end. */
    int32_t fruitless;      /* The iterations in a row that gave nothing to learn from. */
    int32_t lost;           /* Those of them that a crash or a hang cut short. */
    int32_t has_learnt;
    int32_t past_count;
    int32_t averaged; /* The iterations whose weights the file's are the mean of. */
    spar_rival rivals[SPAR_MAX_RIVALS];
    spar_error first_fault;
    /* The weights, Adam's two averages for each, the weights that go into the file, and then each
     * input's shift and its scale. */
    _Alignas(64) float numbers[];
} spar_learner;

/* What does not change during a training. */
typedef struct spar_lesson {
    spar_search_request request;
    spar_network shape;    /* With no weights, and the highest temperature for the file. */
    int reward;            /* The metric to maximize, or -1 for the score. */
    int lead;              /* The metric that says who is ahead, or -1. */
    bool searches;         /* It learns from a search's choices, and not by PPO. */
    spar_learner *learner; /* In shared memory, as are these weights. */
    float *past;
} spar_lesson;

static inline size_t spar_learner_size(const spar_network *shape) {
    size_t numbers = 4 * shape->weight_count + 2 * (size_t)shape->encoding.inputs;
    return sizeof(spar_learner) + numbers * sizeof(float);
}

static inline float *spar_learner_scaling(const spar_learner *learner, const spar_network *shape) {
    return (float *)learner->numbers + 4 * shape->weight_count;
}

/* The network that is being trained. */
static inline spar_network spar_learner_network(const spar_learner *learner,
                                                const spar_network *shape) {
    spar_network network = *shape;
    network.weights = (float *)learner->numbers;
    network.temperature = 1;
    if (learner->is_calibrated) {
        network.shift = spar_learner_scaling(learner, shape);
        network.scale = network.shift + shape->encoding.inputs;
    }
    return network;
}

/* The network as its file has it. The entropy that keeps training broad makes each decision a
 * little worse, which adds up over a long match. */
static inline spar_network spar_learner_result(const spar_learner *learner,
                                               const spar_network *shape) {
    spar_network network = spar_learner_network(learner, shape);
    network.weights += 3 * shape->weight_count;
    enum { SHORT_MATCH = 12 };
    network.temperature =
        fminf(shape->temperature, learner->steps_a_match > SHORT_MATCH ? 0.5F : 1);
    return network;
}

#endif
