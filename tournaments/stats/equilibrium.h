/* The mix of strategies that no single strategy beats, in a game of two like seats. */
#ifndef SPAR_EQUILIBRIUM_H
#define SPAR_EQUILIBRIUM_H

/* `scores` is `count` by `count`: what each strategy scores against each other one, with a half on
 * the diagonal. The weights add up to 1. Where several mixes would do, it gives one of them. The
 * search ends once nothing beats the mix by more than `tolerance`, or after a fixed amount of work.
 */
void spar_equilibrium_find(const double *scores, int count, double tolerance, double *weights);

#endif
