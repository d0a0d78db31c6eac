/* Every study, in the order of `spar --help`. The folder NAME defines `spar_NAME_study`. */
#ifndef SPAR_STUDY_LIST_H
#define SPAR_STUDY_LIST_H

#include "tournaments/studies/study.h"

#define SPAR_STUDIES(X)                                                                            \
    X(compare)                                                                                     \
    X(discover)                                                                                    \
    X(train)                                                                                       \
    X(audit)                                                                                       \
    X(tune)

#define SPAR_STUDY_DECLARE(name) extern const spar_study_type spar_##name##_study;
SPAR_STUDIES(SPAR_STUDY_DECLARE)

#endif
