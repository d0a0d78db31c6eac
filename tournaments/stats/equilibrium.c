/* Predictive regret matching in self-play. Later rounds weigh more in the average, which is what
 * converges. */
#include "tournaments/stats/equilibrium.h"

#include <math.h>
#include <stdlib.h>

#include "tournaments/system/system.h"

enum { MOST_ROUNDS = 50000, MOST_WORK = 500000000 };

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

void spar_equilibrium_find(const double *scores, int count, double *weights) {
    size_t n = (size_t)count;
    double *room = spar_new(6 * n, sizeof *room);
    player both[] = {{room, room + n, room + 2 * n}, {room + 3 * n, room + 4 * n, room + 5 * n}};
    for (int i = 0; i < count; i++) {
        both[0].mix[i] = both[1].mix[i] = 1.0 / count;
        weights[i] = 0;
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
    }
    for (int i = 0; i < count; i++) {
        weights[i] /= total;
    }
    free(room);
}
