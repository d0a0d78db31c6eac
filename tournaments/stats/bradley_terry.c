/* Fits the Bradley-Terry model by Newton's method. It maximises
 *   sum over meetings of (y ln p + (n - y) ln(1 - p)) - precision / 2 * sum of strength^2,
 * with p as in the header, for y points in n meetings.
 *
 * Bradley and Terry, "Rank Analysis of Incomplete Block Designs: I", 1952. */
#include "tournaments/stats/bradley_terry.h"

#include <math.h>
#include <string.h>

#include "tournaments/stats/matrix.h"
#include "tournaments/util/system.h"

enum { MOST_STEPS = 200 };

double spar_fit_expects(const spar_fit *fit, int earlier, int later) {
    const double *strengths = fit->strengths;
    return 1 / (1 + exp(strengths[later] - strengths[earlier] - strengths[fit->size - 1]));
}

static void linearise(spar_fit *fit, const spar_meetings *meetings, double *slope) {
    int n = fit->size;
    int agents = n - 1;
    memset(fit->factor, 0, (size_t)n * (size_t)n * sizeof(double));
    for (int i = 0; i < n; i++) {
        slope[i] = -SPAR_PRIOR_PRECISION * fit->strengths[i];
        fit->factor[i * n + i] = SPAR_PRIOR_PRECISION;
    }
    for (int pair = 0; pair < agents * agents; pair++) {
        const int terms[] = {agents, pair / agents, pair % agents};
        static const double signs[] = {1, 1, -1};
        int used = terms[1] == terms[2] ? 1 : 3;
        double chance = spar_fit_expects(fit, terms[1], terms[2]);
        for (int a = 0; a < used; a++) {
            slope[terms[a]] += signs[a] * (meetings[pair].points - meetings[pair].count * chance);
            for (int b = 0; b < used; b++) {
                fit->factor[terms[a] * n + terms[b]] +=
                    signs[a] * signs[b] * meetings[pair].count * chance * (1 - chance);
            }
        }
    }
    for (int i = 0; i < n; i++) {
        fit->information[i] = fit->factor[i * n + i];
    }
    spar_matrix_factor(fit->factor, n);
}

spar_fit spar_fit_new(const spar_meetings *meetings, int agents, spar_arena *arena) {
    size_t n = (size_t)agents + 1;
    spar_fit fit = {agents + 1, spar_take(arena, n, sizeof(double)),
                    spar_take(arena, n, sizeof(double)), spar_take(arena, n * n, sizeof(double))};
    double *step = spar_take(arena, n, sizeof *step);
    double longest = 1;
    for (int round = 0; round < MOST_STEPS && longest > 1e-7; round++) {
        linearise(&fit, meetings, step);
        spar_matrix_solve(fit.factor, fit.size, step);
        longest = 0;
        for (int i = 0; i < fit.size; i++) {
            longest = fmax(longest, fabs(step[i]));
        }
        /* Newton's steps overshoot where the curve is flat, so long ones are cut. */
        for (int i = 0; i < fit.size; i++) {
            fit.strengths[i] += step[i] / fmax(1, longest);
        }
    }
    return fit;
}
