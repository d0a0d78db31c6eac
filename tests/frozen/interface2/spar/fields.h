/* Field lists (X macros): each row gives a name, its value and its help, and the one list both
 * declares the names and writes the values, so that the two cannot drift apart.
 *
 *     #define FEATURES(X)                                          \
 *         X("gold", s->gold[seat], "What it can spend.")           \
 *         X("lives", s->lives, "The shared lives.")
 *
 * `compile` then says FEATURES(SPAR_DECLARE_FEATURE), and `features` FEATURES(SPAR_WRITE_VALUE).
 * Each use compiles only the columns that it needs, to the code that one would write by hand.
 *
 * Rows may stand in a `for` or an `if` on the rules, as for a keyed table, whose names
 * spar_setup_format makes. Both uses must have the rules under the name that the list gives them.
 */
#ifndef SPAR_FIELDS_H
#define SPAR_FIELDS_H

#include "spar/game.h"

/* These need a spar_setup named `setup`. */
#define SPAR_DECLARE_FEATURE(name, value, help) spar_setup_feature(setup, name, help);
#define SPAR_DECLARE_PLAN_FEATURE(name, value, help) spar_setup_plan_feature(setup, name, help);
#define SPAR_DECLARE_METRIC(name, value, help) spar_setup_metric(setup, name, help);
#define SPAR_DECLARE_EVENT(name, value, help) spar_setup_event(setup, name, help);
#define SPAR_DECLARE_CAPACITY(name, value, help) spar_setup_capacity(setup, name, help);

/* This needs the pointer `values`, and moves it on. */
#define SPAR_WRITE_VALUE(name, value, help) *values++ = (value);

/* The values with commas between, for an enum of events or an array. */
#define SPAR_LIST_VALUE(name, value, help) value,

#endif
