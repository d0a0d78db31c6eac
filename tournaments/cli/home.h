/* Where this program lies, and what was built with it. */
#ifndef SPAR_HOME_H
#define SPAR_HOME_H

#include "core/util/file.h"

bool spar_is_checkout(const char *folder);

/* A library that was built with this program: beside it, or where it was installed. */
spar_path spar_program_part(const char *name);

/* The source tree that this program was built in and still lies in, or "". */
spar_path spar_checkout(void);

#endif
