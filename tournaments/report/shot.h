/* One frame of one view, as the rows of a track. viewer/film.js names the numbers in each. */
#ifndef SPAR_SHOT_H
#define SPAR_SHOT_H

#include "core/scene.h"
#include "tournaments/report/track.h"
#include "tournaments/report/words.h"

typedef struct spar_camera {
    const spar_rules *rules;
    spar_state *view; /* Room for one. */
    spar_scene scene; /* The last that was drawn. */
    spar_lexicon words;
    spar_text scratch;
} spar_camera;

/* Adds what `seat` sees of a full state, or all of it for SPAR_NOBODY: a row about the whole frame,
 * and then one for each shape. A game that has no scene gives its picture. */
void spar_shot_take(spar_camera *camera, const spar_state *state, int seat, const void *moment,
                    spar_track *track);
void spar_camera_free(spar_camera *camera);

#endif
