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
static bool find_merit(const spar_problem *problem, const spar_reading *reading, double *merit,
                       double *doubt) {
    double count = 0;
    *merit = *doubt = 0;
    for (int i = 0; i < problem->target_count; i++) {
        spar_goal goal = problem->targets[i].goal;
        if (goal != SPAR_HIT_VALUE) {
            *merit += (goal == SPAR_MAXIMIZE ? 1 : -1) * reading->figures[i].value;
            *doubt += spar_estimate_doubt(reading->figures[i]);
            count++;
        }
    }
    *merit /= fmax(1, count);
    *doubt /= fmax(1, count);
    return count > 0;
}

void spar_scales_learn(spar_scales *scales, const spar_reading *reading) {
    double merit = 0;
    double doubt = 0;
    if (scales->unit == 0 && find_merit(scales->problem, reading, &merit, &doubt) &&
        isfinite(merit)) {
        scales->origin = merit;
        scales->unit =
            doubt > 0 ? 2 * doubt * sqrt(share_of(scales, reading)) : fmax(fabs(merit) / 100, 1e-3);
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
    double doubt = spar_estimate_doubt(figure) * sqrt(share_of(scales, reading));
    double band = fmin(widest, fmax(0.15, 1 - 2 * doubt / target->tolerance));
    double off = (figure.value - target->value) / target->tolerance;
    return isfinite(off) ? copysign(fmax(0, fabs(off) - band), off) : NAN;
}

double spar_target_miss(const spar_scales *scales, const spar_reading *reading, int target) {
    return miss_of(scales, reading, target, 0.5);
}

double spar_loss(const spar_scales *scales, const spar_pick *pick, const spar_reading *reading,
                 spar_benefit benefit) {
    /* Near-equals are many when climbing, and each would be played to the end. */
    static const double climbing[] = {[SPAR_HOPEFUL] = 0.1, [SPAR_LENIENT] = 0.5};
    const spar_problem *problem = scales->problem;
    double unplayed = sqrt(1 - share_of(scales, reading));
    double change = change_of(problem, pick);
    double miss = 0;
    for (int i = 0; i < problem->target_count; i++) {
        if (problem->targets[i].goal == SPAR_HIT_VALUE) {
            double off = fabs(miss_of(scales, reading, i, change > 0 ? 0.5 : 1)) -
                         benefit / 2.0 * unplayed * spar_estimate_doubt(reading->figures[i]) /
                             problem->targets[i].tolerance;
            /* A small miss may be noise, and must not outweigh a smaller change. */
            miss += off < 0 ? 0 : off < 0.5 ? off * off : off - 0.25;
        }
    }
    double merit = 0;
    double doubt = 0;
    double loss = reading->strain[benefit];
    if (find_merit(problem, reading, &merit, &doubt)) {
        merit += climbing[benefit] * unplayed * doubt;
        double rest = change / 4 - (merit - scales->origin) / scales->unit;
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
