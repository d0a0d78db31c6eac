/* Symmetric positive definite systems. GSL would do this, but its licence is not ours. */
#ifndef SPAR_MATRIX_H
#define SPAR_MATRIX_H

/* Replaces the lower triangle of an n by n matrix with its Cholesky factor. */
void spar_matrix_factor(double *matrix, int n);

/* Replaces `vector` with the solution of the factored system. */
void spar_matrix_solve(const double *factor, int n, double *vector);

#endif
