#include "tournaments/studies/train/calibration.h"

typedef struct moments {
    double count;
    double sum;
    double squares;
} moments;

static void add(moments *to, double value) {
    to->count++;
    to->sum += value;
    to->squares += value * value;
}

static double inverse_size(const moments *of) {
    return of->squares > 0 ? sqrt(of->count / of->squares) : 1;
}

/* An input that is sometimes zero keeps its zero, which costs a pass nothing. Returns the mean
 * square that it then has. */
static double scale_input(const moments *seen, double decisions, float *shift, float *scale) {
    if (seen->count < decisions) {
        *scale = (float)inverse_size(seen);
        return seen->count / decisions;
    }
    double mean = seen->sum / seen->count;
    double deviation = sqrt(fmax(0, seen->squares / seen->count - mean * mean));
    double unit = fmax(deviation, 0.1 * fabs(mean));
    *shift = (float)mean;
    *scale = (float)(1 / unit);
    return deviation * deviation / (unit * unit);
}

/* Returns the mean squared length of the inputs. */
static double scale_inputs(const spar_lesson *lesson, const spar_experience *shares) {
    int inputs = lesson->shape.encoding.inputs;
    SPAR_AUTO_FREE moments *seen = spar_new((size_t)inputs, sizeof *seen);
    double decisions = 0;
    for (const spar_experience *share = shares; share < shares + SPAR_SHARES; share++) {
        for (int i = 0; i < arrlen(share->decisions); i++) {
            spar_sparse own = spar_experience_inputs(share, &share->decisions[i]);
            for (int k = 0; k < own.count; k++) {
                add(&seen[own.places[k]], own.values[k]);
            }
            lesson->learner->has_evaluation |= share->decisions[i].standing != 0.5F;
            decisions++;
        }
    }
    float *shifts = spar_learner_scaling(lesson->learner, &lesson->shape);
    double length = 0;
    for (int i = 0; i < inputs; i++) {
        length += scale_input(&seen[i], decisions, &shifts[i], &shifts[inputs + i]);
    }
    return fmax(1, length);
}

/* He's initialization. The head stays at zero, so that at first all moves are as likely. */
static void draw_weights(const spar_lesson *lesson, double input_length) {
    spar_rng rng = spar_rng_derive((uint64_t)lesson->request.seed, "weights");
    for (int i = 0; i < lesson->shape.depth; i++) {
        const spar_layer *layer = &lesson->shape.hidden[i];
        double reach = sqrt(i ? 6.0 / layer->rows : 3 / input_length);
        for (size_t at = layer->matrix; at < layer->bias; at++) {
            lesson->learner->numbers[at] = (float)(reach * (spar_rng_next(&rng) * 0x1p-31 - 1));
        }
    }
}

void spar_calibrate(const spar_lesson *lesson, const spar_experience shares[SPAR_SHARES],
                    const spar_episode *episodes, int count) {
    spar_learner *learner = lesson->learner;
    moments rewards = {0};
    moments leads = {0};
    for (int i = 0; i < count; i++) {
        if (episodes[i].has_ended) {
            add(&rewards, episodes[i].reward);
            add(&leads, episodes[i].lead);
        }
    }
    learner->reward_scale = (float)(0.5 * inverse_size(&rewards));
    learner->lead_scale = (float)inverse_size(&leads);
    draw_weights(lesson, scale_inputs(lesson, shares));
    learner->adam_decays[0] = learner->adam_decays[1] = 1;
    learner->is_calibrated = true;
}
