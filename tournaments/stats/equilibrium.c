/* Predictive regret matching+ in self-play, with alternating updates and quadratic averaging.
 *
 * With r the regrets of the last round, R = max(0, R + r), and the next mix is in proportion to
 * max(0, R + r). The average of the mixes, weighted by round^2, is what converges.
 *
 * Farina, Kroer and Sandholm, "Faster Game Solving via Predictive Blackwell Approachability", 2021.
 */
#include "tournaments/stats/equilibrium.h"

#include <math.h>
#include <stdlib.h>

#include "tournaments/util/system.h"

enum { MOST_ROUNDS = 50000, MOST_WORK = 100000000, ROUNDS_PER_LOOK = 8 };

typedef struct player {
    double *regrets;
    double *last; /* The regrets of the last round alone, which predict the next. */
    double *mix;
} player;

static void answer(player *self, const double *rival, const double *scores, int count) {
    double own = 0;
    for (int i = 0; i < count; i++) {
        self->last[i] = 0;
        for (int k = 0; k < count; k++) {
            self->last[i] += scores[i * count + k] * rival[k];
        }
        own += self->mix[i] * self->last[i];
    }
    double total = 0;
    for (int i = 0; i < count; i++) {
        self->last[i] -= own;
        self->regrets[i] = fmax(0, self->regrets[i] + self->last[i]);
        self->mix[i] = fmax(0, self->regrets[i] + self->last[i]);
        total += self->mix[i];
    }
    for (int i = 0; i < count; i++) {
        self->mix[i] = total > 0 ? self->mix[i] / total : 1.0 / count;
    }
}

/* By how much the best reply beats weights that add up to `total`. */
static double exploitability(const double *scores, int count, const double *weights, double total) {
    double best = 0;
    for (int i = 0; i < count; i++) {
        double score = 0;
        for (int k = 0; k < count; k++) {
            score += scores[i * count + k] * weights[k];
        }
        best = fmax(best, score);
    }
    return best / total - 0.5;
}

/* The strategy that beats every other, or -1. */
static int find_champion(const double *scores, int count) {
    int best = 0;
    for (int i = 1; i < count; i++) {
        if (scores[i * count + best] > 0.5) {
            best = i;
        }
    }
    for (int i = 0; i < count; i++) {
        if (i != best && scores[i * count + best] >= 0.5) {
            return -1;
        }
    }
    return best;
}

void spar_equilibrium_find(const double *scores, int count, double tolerance, double *weights) {
    int champion = find_champion(scores, count);
    for (int i = 0; i < count; i++) {
        weights[i] = i == champion;
    }
    if (champion >= 0) {
        return;
    }
    size_t n = (size_t)count;
    double *room = spar_new(6 * n, sizeof *room);
    player both[] = {{room, room + n, room + 2 * n}, {room + 3 * n, room + 4 * n, room + 5 * n}};
    for (int i = 0; i < count; i++) {
        both[0].mix[i] = both[1].mix[i] = 1.0 / count;
    }
    double total = 0;
    for (int round = 1; round <= MOST_ROUNDS && round <= MOST_WORK / count / count; round++) {
        answer(&both[0], both[1].mix, scores, count);
        answer(&both[1], both[0].mix, scores, count);
        double weight = (double)round * round;
        for (int i = 0; i < count; i++) {
            weights[i] += weight * both[0].mix[i];
        }
        total += weight;
        if (round % ROUNDS_PER_LOOK == 0 &&
            exploitability(scores, count, weights, total) <= tolerance) {
            break;
        }
    }
    for (int i = 0; i < count; i++) {
        weights[i] /= total;
    }
    free(room);
}
