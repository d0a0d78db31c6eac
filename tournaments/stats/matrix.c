/* The Cholesky factorisation A = L L^T, row by row, and solving by forward and back substitution.
 *   L_ii = sqrt(A_ii - sum_k L_ik^2), and L_ij = (A_ij - sum_k L_ik L_jk) / L_jj for j < i. */
#include "tournaments/stats/matrix.h"

#include <math.h>

void spar_matrix_factor(double *matrix, int n) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = matrix[i * n + j];
            for (int k = 0; k < j; k++) {
                rest -= matrix[i * n + k] * matrix[j * n + k];
            }
            /* Rounding must not take a tiny pivot to zero. */
            matrix[i * n + j] = i == j ? sqrt(fmax(rest, 1e-9)) : rest / matrix[j * n + j];
        }
    }
}

void spar_matrix_solve(const double *factor, int n, double *vector) {
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < i; k++) {
            vector[i] -= factor[i * n + k] * vector[k];
        }
        vector[i] /= factor[i * n + i];
    }
    for (int i = n - 1; i >= 0; i--) {
        vector[i] /= factor[i * n + i];
        for (int k = 0; k < i; k++) {
            vector[k] -= factor[i * n + k] * vector[i];
        }
    }
}
