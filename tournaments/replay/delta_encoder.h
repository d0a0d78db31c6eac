/* A series of frames, each a list of rows of numbers, written as changes from the frame before.
 * viewer/decode.js reads it. */
#ifndef SPAR_DELTA_ENCODER_H
#define SPAR_DELTA_ENCODER_H

#include "spar/base.h"

typedef struct spar_delta_row {
    size_t start; /* Among the frame's numbers. */
    uint64_t key; /* Its id, or else its hash. */
} spar_delta_row;

/* Two vectors. Each row begins with its length. */
typedef struct spar_delta_frame {
    int64_t *numbers;
    spar_delta_row *rows;
} spar_delta_frame;

/* Start it from zeros. */
typedef struct spar_delta_encoder {
    spar_delta_frame before;
    spar_delta_frame now;
    size_t row_start;
} spar_delta_encoder;

/* Adds to the row under way. */
void spar_delta_encoder_add(spar_delta_encoder *deltas, int64_t number);
/* With an `id` other than 0, the row is told as a change to the one that had that id before. */
void spar_delta_encoder_end_row(spar_delta_encoder *deltas, int32_t id);
/* Adds the frame's steps as a JSON list, and returns whether anything changed. */
bool spar_delta_encoder_end_frame(spar_delta_encoder *deltas, spar_text *json);
void spar_delta_encoder_free(spar_delta_encoder *deltas);

/* Adds a number and a comma, and makes the last such comma into a list's end. */
void spar_list_add(spar_text *json, int64_t number);
void spar_list_end(spar_text *json);

#endif
