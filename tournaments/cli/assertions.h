/* The expressions of `play --assert`. */
#ifndef SPAR_ASSERTIONS_H
#define SPAR_ASSERTIONS_H

#include "tournaments/cli/showing.h"

/* Compiles an assertion for this match's game and agents, before it is played. */
const spar_expr *spar_assertion_compile(const spar_showing *showing, const char *source,
                                        spar_pool *pool, spar_error *error);

bool spar_assertion_holds(const spar_showing *showing, const spar_expr *assertion);

#endif
