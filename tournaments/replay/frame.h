/* One frame of one view, as the rows of a delta encoder. viewer/decode.js names the numbers in
 * each. */
#ifndef SPAR_FRAME_H
#define SPAR_FRAME_H

#include "core/engine/scene.h"
#include "tournaments/replay/delta_encoder.h"
#include "tournaments/replay/string_table.h"

typedef struct spar_frame_encoder {
    const spar_rules *rules;
    spar_state *view; /* Room for one. */
    spar_scene scene; /* The last that was drawn. */
    spar_string_interner strings;
    spar_text scratch;
} spar_frame_encoder;

/* Adds what `seat` sees of a full state, or all of it for SPAR_NOBODY: a row about the whole frame,
 * and then one for each shape. A game that has no scene gives its picture. */
void spar_frame_encode(spar_frame_encoder *encoder, const spar_state *state, int seat,
                       const void *moment, spar_delta_encoder *deltas);
void spar_frame_encoder_free(spar_frame_encoder *encoder);

#endif
