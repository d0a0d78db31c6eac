/* The least change of numbers that closes the gap behind a finding, for play that stays as it is.
 */
#ifndef SPAR_REMEDY_H
#define SPAR_REMEDY_H

#include "tournaments/studies/audit/findings.h"

/* Adds to `changes`, an object of dotted paths that is played on top of the audit's parameters. It
 * has the audit's slice of time. Numbers of the same name as a key of `evaded` come last. False if
 * no number seemed to help. */
bool spar_remedy_find(spar_audit *audit, const spar_hypothesis *finding, json_t *evaded,
                      json_t *changes);

#endif
