/* One pass over a match's actions, which writes its frames and its log. */
#ifndef SPAR_REEL_H
#define SPAR_REEL_H

#include "tournaments/report/film.h"

typedef struct spar_reel {
    int64_t stride;  /* One frame in this many is kept. With 0 they are only counted. */
    size_t log_room; /* The bytes for actions, and again for their reasons and for events. */

    /* Afterwards. */
    int64_t offered; /* The frames that there were to keep. */
    bool is_log_cut;
    spar_error scene_fault;
    /* JSON, and then the words that its numbers stand for, each after a NUL. */
    spar_text text;
} spar_reel;

/* False if the actions did not lead to the recorded state. */
bool spar_reel_shoot(spar_reel *reel, const spar_footage *footage, spar_pulse *pulse);

#endif
