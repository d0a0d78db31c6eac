/* The expressions of `play --assert`. */
#ifndef SPAR_ASSERTIONS_H
#define SPAR_ASSERTIONS_H

#include "tournaments/cli/match_view.h"

/* Compiles an assertion for this match's game and agents, before it is played. */
const spar_expr *spar_assertion_compile(const spar_match_view *view, const char *source,
                                        spar_arena *arena, spar_error *error);

bool spar_assertion_holds(const spar_match_view *view, const spar_expr *assertion);

#endif
