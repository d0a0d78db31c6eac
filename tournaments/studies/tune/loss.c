/* With a violation v of the claims, misses m in tolerances, and a change c in shares of the ranges:
 *
 *     loss = v + log(1 + sum of huber(m) + c)
 *
 * where huber(m) is m^2 up to a half and m - 1/4 beyond. With something to maximize, c moves out of
 * the logarithm, into a bounded term that also holds the gain. */
#include "tournaments/studies/tune/loss.h"

#include <math.h>

/* Moving a setting across its whole range costs as much as missing by half a tolerance. Touching it
 * at all costs a fifth of that, so that fewer settings change. */
#define CHANGE_COST 0.5
#define TOUCH 0.2
#define UNUSABLE 1e6

static double change_of(const spar_problem *problem, const spar_pick *pick) {
    double sum = 0;
    for (int i = 0; i < problem->setting_count; i++) {
        double change = spar_setting_change(&problem->settings[i], pick->at[i]);
        sum += change > 0 ? change + TOUCH : 0;
    }
    return CHANGE_COST * sum;
}

static double share_of(const spar_scales *scales, const spar_reading *reading) {
    return fmin(1, (double)reading->seeds / (double)scales->seeds);
}

/* What is maximized, or minus what is minimized, averaged over its variants. False if neither. */
static bool find_objective(const spar_problem *problem, const spar_reading *reading,
                           double *objective, double *half_width) {
    double count = 0;
    *objective = *half_width = 0;
    for (int i = 0; i < problem->target_count; i++) {
        spar_goal goal = problem->targets[i].goal;
        if (goal != SPAR_HIT_VALUE) {
            *objective += (goal == SPAR_MAXIMIZE ? 1 : -1) * reading->figures[i].value;
            *half_width += spar_estimate_half_width(reading->figures[i]);
            count++;
        }
    }
    *objective /= fmax(1, count);
    *half_width /= fmax(1, count);
    return count > 0;
}

void spar_scales_learn(spar_scales *scales, const spar_reading *reading) {
    double objective = 0;
    double half_width = 0;
    if (scales->unit == 0 && find_objective(scales->problem, reading, &objective, &half_width) &&
        isfinite(objective)) {
        scales->origin = objective;
        scales->unit = half_width > 0 ? 2 * half_width * sqrt(share_of(scales, reading))
                                      : fmax(fabs(objective) / 100, 1e-3);
    }
}

/* The search's own error and then the confirmation's must both fit inside the tolerance. Values
 * that need no change may use all the rest of it, and others go at least half-way in. */
static double miss_of(const spar_scales *scales, const spar_reading *reading, int number,
                      double widest) {
    const spar_target *target = &scales->problem->targets[number];
    if (target->goal != SPAR_HIT_VALUE) {
        return 0;
    }
    spar_estimate figure = reading->figures[number];
    double half_width = spar_estimate_half_width(figure) * sqrt(share_of(scales, reading));
    double band = fmin(widest, fmax(0.15, 1 - 2 * half_width / target->tolerance));
    double off = (figure.value - target->value) / target->tolerance;
    return isfinite(off) ? copysign(fmax(0, fabs(off) - band), off) : NAN;
}

double spar_target_miss(const spar_scales *scales, const spar_reading *reading, int target) {
    return miss_of(scales, reading, target, 0.5);
}

/* A small miss may be noise, and must not outweigh a smaller change. */
static double huber(double miss) {
    if (miss < 0) {
        return 0;
    }
    return miss < 0.5 ? miss * miss : miss - 0.25;
}

double spar_loss(const spar_scales *scales, const spar_pick *pick, const spar_reading *reading,
                 spar_optimism optimism) {
    /* Near-equals are many when climbing, and each would be played to the end. */
    static const double climbing[] = {[SPAR_HOPEFUL] = 0.1, [SPAR_LENIENT] = 0.5};
    const spar_problem *problem = scales->problem;
    double unplayed = sqrt(1 - share_of(scales, reading));
    double change = change_of(problem, pick);
    double miss = 0;
    for (int i = 0; i < problem->target_count; i++) {
        if (problem->targets[i].goal == SPAR_HIT_VALUE) {
            double off = fabs(miss_of(scales, reading, i, change > 0 ? 0.5 : 1)) -
                         optimism / 2.0 * unplayed * spar_estimate_half_width(reading->figures[i]) /
                             problem->targets[i].tolerance;
            miss += huber(off);
        }
    }
    double objective = 0;
    double half_width = 0;
    double loss = reading->violation[optimism];
    if (find_objective(problem, reading, &objective, &half_width)) {
        objective += climbing[optimism] * unplayed * half_width;
        double rest = change / 4 - (objective - scales->origin) / scales->unit;
        /* It is bounded, so that no gain buys a broken claim or a missed value. */
        loss += log1p(miss) + 0.1 * rest / (50 + fabs(rest));
    } else {
        loss += log1p(miss + change);
    }
    return isfinite(loss) && !reading->is_spoilt ? loss : UNUSABLE + change;
}

double spar_loss_floor(const spar_scales *scales, const spar_pick *pick) {
    const spar_problem *problem = scales->problem;
    for (int i = 0; i < problem->target_count; i++) {
        if (problem->targets[i].goal != SPAR_HIT_VALUE) {
            return -INFINITY;
        }
    }
    return log1p(change_of(problem, pick));
}
