/* Keeps the environment's OpenMP settings from deciding how spar plays. */
#ifndef SPAR_OPENMP_H
#define SPAR_OPENMP_H

/* Removes the variables that would bind threads to cores, give fewer threads than were asked for,
 * or change their stacks. Bots do not get them either: each would bind itself to the same core.
 * It must run before the OpenMP runtime is initialised, and needs nothing else to be. */
void spar_openmp_clear(char **environment);

#endif
