/* What the fuzz targets share. Each defines fuzz_one. */
#ifndef SPAR_FUZZ_H
#define SPAR_FUZZ_H

#include "tournaments/schedule/tournament.h"

/* `input` has a NUL after its last byte. Returns whether the input was accepted. */
bool fuzz_one(const spar_text *input);

#define MUST(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *what, const char *file, int line);

/* Checks that a refusal has one line of text to show, and returns false. */
bool fuzz_refused(const spar_error *error);

/* These last as long as the process. The tournament is tournament.json. */
spar_registry *fuzz_registry(void);
const spar_tournament *fuzz_tournament(void);

#endif
