#include "tournaments/studies/train/ppo.h"

#include "spar/integers.h"

enum { ADAM_BLOCK = 512 };
#define CLIP 0.2F
#define RETURN_WEIGHT 2.0F
#define SCORE_WEIGHT 1.0F
#define TAUGHT_SCORE_WEIGHT 6.0F
#define FIRST_DECAY 0.9F
#define SECOND_DECAY 0.999F
/* Keeps the averages of a weight that is out of use from becoming denormal, which is slow. */
#define TINY 1e-25F

typedef struct share_room {
    _Alignas(64) float *gradient;
    void *pass;
    float *error; /* Of each unit of a layer. */
    double entropy;
} share_room;

struct spar_ppo {
    share_room rooms[SPAR_SHARES];
    const spar_lesson *lesson;
    spar_network network;
    spar_ppo_rates rates;
    float advantage_mean;
    float advantage_scale;
};

spar_ppo *spar_ppo_new(const spar_lesson *lesson) {
    spar_ppo *self = spar_need(spar_alloc_apart(sizeof *self));
    self->lesson = lesson;
    for (share_room *room = self->rooms; room < self->rooms + SPAR_SHARES; room++) {
        room->gradient = spar_need(spar_alloc_apart(lesson->shape.weight_count * sizeof(float)));
        room->pass = spar_need(spar_alloc_apart(spar_pass_size(&lesson->shape)));
        room->error = spar_need(spar_alloc_apart(SPAR_MAX_WIDTH * sizeof(float)));
    }
    return self;
}

void spar_ppo_free(spar_ppo *ppo) {
    for (share_room *room = ppo->rooms; room < ppo->rooms + SPAR_SHARES; room++) {
        free(room->gradient);
        free(room->pass);
        free(room->error);
    }
    free(ppo);
}

static float entropy_of(const float *chances, int count) {
    float entropy = 0;
    for (int i = 0; i < count; i++) {
        entropy -= chances[i] * spar_exact_log(chances[i]);
    }
    return entropy;
}

/* These two turn the chances and the values into the objective's gradient by the outputs. */
static void differentiate_teaching(const spar_decision *decision, const float *taught,
                                   float *outputs) {
    for (int i = 0; i < decision->move_count; i++) {
        outputs[i] = taught[i] - outputs[i];
    }
    float *values = outputs + decision->move_count;
    values[SPAR_HEAD_SCORE] = TAUGHT_SCORE_WEIGHT * (decision->score - values[SPAR_HEAD_SCORE]);
    values[SPAR_HEAD_RETURN] = 0;
}

static void differentiate(const spar_ppo *self, const spar_decision *decision, float entropy,
                          float *outputs) {
    int count = decision->move_count;
    float advantage = (decision->advantage - self->advantage_mean) * self->advantage_scale;
    float ratio = outputs[decision->chosen] / decision->chance;
    bool is_clipped = advantage > 0 ? ratio > 1 + CLIP : ratio < 1 - CLIP;
    /* A move that was all but ruled out could have any ratio. */
    float push = is_clipped ? 0 : fminf(ratio, 4) * advantage;
    for (int i = 0; i < count; i++) {
        float bonus = -outputs[i] * (spar_exact_log(outputs[i]) + entropy);
        outputs[i] =
            push * ((float)(i == decision->chosen) - outputs[i]) + self->rates.entropy * bonus;
    }
    float *values = outputs + count;
    values[SPAR_HEAD_SCORE] = SCORE_WEIGHT * (decision->score - values[SPAR_HEAD_SCORE]);
    values[SPAR_HEAD_RETURN] =
        RETURN_WEIGHT * (decision->expected + decision->advantage - values[SPAR_HEAD_RETURN]);
}

/* Only a unit that fired passes an error on. Each layer's list of those ends up with the errors. */
static void backpropagate(const spar_network *network, spar_pass *pass, const spar_sparse *inputs,
                          share_room *room) {
    const spar_kernels *kernels = network->kernels;
    const spar_layer *head = &network->head;
    const spar_sparse *outputs = &pass->outputs;
    kernels->add_outer(room->gradient + head->matrix, pass->last, head->width, outputs);
    for (int i = 0; i < outputs->count; i++) {
        room->gradient[head->bias + (size_t)outputs->places[i]] += outputs->values[i];
    }
    memset(room->error, 0, (size_t)head->width * sizeof(float));
    kernels->add_rows(room->error, network->weights + head->matrix, head->width, outputs);
    spar_sparse *fired = &pass->units[network->depth - 1];
    for (int k = 0; k < fired->count; k++) {
        fired->values[k] = room->error[fired->places[k]];
    }
    for (int i = network->depth - 1; i >= 0; i--) {
        const spar_layer *layer = &network->hidden[i];
        fired = &pass->units[i];
        memset(room->error, 0, (size_t)layer->width * sizeof(float));
        for (int k = 0; k < fired->count; k++) {
            room->error[fired->places[k]] = fired->values[k];
            room->gradient[layer->bias + (size_t)fired->places[k]] += fired->values[k];
        }
        const spar_sparse *below = i ? &pass->units[i - 1] : inputs;
        kernels->add_outer(room->gradient + layer->matrix, room->error, layer->width, below);
        if (i) {
            kernels->dot_rows(network->weights + layer->matrix, room->error, layer->width, below);
        }
    }
}

static void learn_from(const spar_ppo *self, share_room *room, const spar_experience *share,
                       const spar_decision *decision) {
    spar_pass *pass = spar_pass_in(room->pass, &self->network);
    spar_sparse inputs = spar_experience_inputs(share, decision);
    memcpy(pass->outputs.places, share->moves + decision->first_move,
           (size_t)decision->move_count * sizeof(int32_t));
    spar_pass_forward(pass, &inputs, decision->move_count);
    float *outputs = pass->outputs.values;
    spar_softmax(outputs, decision->move_count, 1);
    float entropy = entropy_of(outputs, decision->move_count);
    room->entropy += entropy;
    if (self->lesson->searches) {
        differentiate_teaching(decision, share->taught + decision->first_move, outputs);
    } else {
        differentiate(self, decision, entropy, outputs);
    }
    backpropagate(&self->network, pass, &inputs, room);
}

/* Adam's step does not depend on the gradient's size, so the sum serves as well as the mean. */
static void step_weights(spar_ppo *self, size_t first, const float decays[2]) {
    size_t total = self->network.weight_count;
    size_t count = total - first < ADAM_BLOCK ? total - first : ADAM_BLOCK;
    float sum[ADAM_BLOCK] = {0};
    for (const share_room *room = self->rooms; room < self->rooms + SPAR_SHARES; room++) {
        float *restrict own = room->gradient + first;
        for (size_t i = 0; i < count; i++) {
            sum[i] += own[i];
            own[i] = 0;
        }
    }
    float *restrict weights = self->network.weights + first;
    float *restrict means = weights + total;
    float *restrict squares = means + total;
    float rate = self->rates.step * sqrtf(1 - decays[1]) / (1 - decays[0]);
    for (size_t i = 0; i < count; i++) {
        means[i] = FIRST_DECAY * means[i] + (1 - FIRST_DECAY) * sum[i] + TINY;
        squares[i] = SECOND_DECAY * squares[i] + (1 - SECOND_DECAY) * sum[i] * sum[i] + TINY;
        weights[i] += rate * means[i] / (sqrtf(squares[i]) + 1e-3F);
    }
}

static void shuffle(spar_decision *decisions, spar_rng rng) {
    for (int i = (int)arrlen(decisions) - 1; i > 0; i--) {
        int other = spar_rng_below(&rng, i + 1);
        spar_decision kept = decisions[i];
        decisions[i] = decisions[other];
        decisions[other] = kept;
    }
}

/* Returns how many decisions there are. */
static int normalize_advantages(spar_ppo *self, const spar_experience *shares) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const spar_experience *share = shares; share < shares + SPAR_SHARES; share++) {
        for (int i = 0; i < arrlen(share->decisions); i++) {
            double advantage = share->decisions[i].advantage;
            count++;
            sum += advantage;
            squares += advantage * advantage;
        }
    }
    double mean = sum / count;
    self->advantage_mean = (float)mean;
    self->advantage_scale = (float)(1 / (sqrt(fmax(0, squares / count - mean * mean)) + 1e-3));
    return (int)count;
}

static void learn_from_part(spar_ppo *self, spar_experience *shares, int number, int step,
                            int parts) {
    spar_experience *share = &shares[number];
    int part = step % parts;
    if (part == 0) {
        uint64_t place = (uint64_t)step * SPAR_SHARES + (uint64_t)number;
        shuffle(share->decisions, spar_rng_derive(place, "shuffle"));
    }
    ptrdiff_t count = arrlen(share->decisions);
    for (ptrdiff_t i = count * part / parts; i < count * (part + 1) / parts; i++) {
        learn_from(self, &self->rooms[number], share, &share->decisions[i]);
    }
}

void spar_ppo_learn(spar_ppo *ppo, spar_experience shares[SPAR_SHARES], spar_ppo_rates rates,
                    int threads) {
    spar_learner *learner = ppo->lesson->learner;
    ppo->network = spar_learner_network(learner, &ppo->lesson->shape);
    ppo->rates = rates;
    int count = normalize_advantages(ppo, shares);
    int parts = spar_max(1, (count + rates.minibatch / 2) / rates.minibatch);
    float *decays = learner->adam_decays;
    for (int step = 0; step < rates.epochs * parts; step++) {
        decays[0] = fmaxf(TINY, decays[0] * FIRST_DECAY);
        decays[1] = fmaxf(TINY, decays[1] * SECOND_DECAY);
#pragma omp parallel num_threads(threads)
        {
#pragma omp for schedule(static)
            for (int number = 0; number < SPAR_SHARES; number++) {
                learn_from_part(ppo, shares, number, step, parts);
            }
#pragma omp for schedule(static) nowait
            for (size_t first = 0; first < ppo->network.weight_count; first += ADAM_BLOCK) {
                step_weights(ppo, first, decays);
            }
        }
    }
    learner->entropy = 0;
    for (share_room *room = ppo->rooms; room < ppo->rooms + SPAR_SHARES; room++) {
        learner->entropy += room->entropy / (rates.epochs * count);
        room->entropy = 0;
    }
}
