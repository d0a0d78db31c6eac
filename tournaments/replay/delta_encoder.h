/* A series of frames, each a list of rows of numbers, written as changes from the frame before.
 * viewer/film.js reads it. */
#ifndef SPAR_DELTA_ENCODER_H
#define SPAR_DELTA_ENCODER_H

#include "spar/base.h"

/* From a hash or an id to a number above 0. Start this and the structs below from zeros. */
typedef struct spar_lookup {
    struct spar_lookup_slot *slots;
    size_t capacity;
    size_t count;
} spar_lookup;

typedef struct spar_rows {
    spar_text numbers; /* Of int64_t. Each row begins with its length. */
    spar_text index;   /* Where each row starts, and its key. */
    spar_lookup places;
} spar_rows;

typedef struct spar_delta_encoder {
    spar_rows before;
    spar_rows now;
    size_t row_start;
} spar_delta_encoder;

/* Adds to the row under way. */
void spar_delta_encoder_add(spar_delta_encoder *track, int64_t number);
/* With an `id` other than 0, the row is told as a change to the one that had that id before. */
void spar_delta_encoder_end_row(spar_delta_encoder *track, int32_t id);
/* Adds the frame's steps as a JSON list, and returns whether anything changed. */
bool spar_delta_encoder_end_frame(spar_delta_encoder *track, spar_text *json);
void spar_delta_encoder_free(spar_delta_encoder *track);

/* Adds a number and a comma, and makes the last such comma into a list's end. */
void spar_list_add(spar_text *json, int64_t number);
void spar_list_end(spar_text *json);

#endif
