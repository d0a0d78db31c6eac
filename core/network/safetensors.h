/* The safetensors format: the length of a header in eight bytes, that header as JSON, and then the
 * tensors' bytes. All is little-endian. Only tensors of 32-bit floats are taken. */
#ifndef SPAR_CORE_SAFETENSORS_H
#define SPAR_CORE_SAFETENSORS_H

#include "core/util/json.h"

#define SPAR_METADATA_KEY "__metadata__"

/* A vector counts as one row. */
typedef struct spar_tensor {
    int rows;
    int columns;
    const char *bytes; /* They are not aligned. */
} spar_tensor;

typedef struct spar_safetensors {
    json_t *header;
    const char *data;
    size_t size;
    size_t taken; /* The bytes of the tensors that have been taken. */
} spar_safetensors;

/* It borrows the bytes. Close it even if this fails. */
bool spar_safetensors_open(spar_safetensors *file, const spar_text *bytes, spar_error *error);
void spar_safetensors_close(spar_safetensors *file);

/* All of its numbers are finite. */
bool spar_safetensors_take(spar_safetensors *file, const char *name, spar_tensor *tensor,
                           spar_error *error);
/* Once each tensor has been taken, no byte may be left over. */
bool spar_safetensors_finish(const spar_safetensors *file, spar_error *error);
float spar_tensor_at(const spar_tensor *tensor, int row, int column);

/* Lists in a header the tensor whose bytes are the next to be added to `data`. With no rows it is a
 * vector. */
bool spar_safetensors_list(json_t *header, const spar_text *data, const char *name, int rows,
                           int columns);
void spar_safetensors_write(const json_t *header, const spar_text *data, spar_text *bytes);

#endif
