#include "core/network/safetensors.h"

#include <math.h>
#include <string.h>

#include "core/util/error.h"
#include "core/util/text.h"

bool spar_safetensors_open(spar_safetensors *file, const spar_text *bytes, spar_error *error) {
    *file = (spar_safetensors){0};
    uint64_t length = 0;
    if (bytes->length >= 4 && memcmp(bytes->data, "PK\3\4", 4) == 0) {
        return SPAR_FAIL(error, "not a safetensors file but a zip, as torch.save writes. Save it "
                                "with safetensors.torch.save_file");
    }
    if (bytes->length <= sizeof length || bytes->data[sizeof length] != '{') {
        return SPAR_FAIL(error, "not a safetensors file");
    }
    memcpy(&length, bytes->data, sizeof length);
    if (length > bytes->length - sizeof length) {
        return SPAR_FAIL(error, "the file is damaged: it ends within its header");
    }
    file->data = bytes->data + sizeof length + length;
    file->size = bytes->length - sizeof length - length;
    json_error_t wrong;
    file->header = json_loadb(bytes->data + sizeof length, length, JSON_REJECT_DUPLICATES, &wrong);
    return file->header ||
           SPAR_FAIL(error, "the file is damaged: its header is not JSON at byte %d",
                     wrong.position);
}

void spar_safetensors_close(spar_safetensors *file) {
    json_decref(file->header);
    file->header = NULL;
}

float spar_tensor_at(const spar_tensor *tensor, int row, int column) {
    float value;
    size_t place = (size_t)row * (size_t)tensor->columns + (size_t)column;
    memcpy(&value, tensor->bytes + place * sizeof value, sizeof value);
    return value;
}

static bool read_entry(const spar_safetensors *file, json_t *entry, spar_tensor *tensor,
                       spar_error *error) {
    enum { LONGEST = 1 << 24 };
    const char *type = "";
    json_t *shape = NULL;
    json_int_t begin = 0;
    json_int_t end = 0;
    if (json_unpack(entry, "{ss,so,s[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end)) {
        return SPAR_FAIL(error, "expected a dtype, a shape and two data_offsets");
    }
    if (strcmp(type, "F32") != 0) {
        return SPAR_FAIL(error, "its type is %.20s; save it as float32", type);
    }
    size_t rank = json_array_size(shape);
    int64_t rows = rank == 2 ? json_integer_value(json_array_get(shape, 0)) : 1;
    int64_t columns = json_integer_value(json_array_get(shape, rank - 1));
    if (rank > 2 || rows < 1 || rows > LONGEST || columns < 1 || columns > LONGEST) {
        return SPAR_FAIL_KEY(error, "shape", shape, "one or two lengths");
    }
    if (begin < 0 || end < begin || (uint64_t)end > file->size ||
        end - begin != rows * columns * (int64_t)sizeof(float)) {
        return SPAR_FAIL(error, "the file is damaged, or cut short");
    }
    *tensor = (spar_tensor){(int)rows, (int)columns, file->data + begin};
    bool is_finite = true;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            is_finite &= isfinite(spar_tensor_at(tensor, row, column)) != 0;
        }
    }
    return is_finite || SPAR_FAIL(error, "it holds NaN or an infinity");
}

bool spar_safetensors_take(spar_safetensors *file, const char *name, spar_tensor *tensor,
                           spar_error *error) {
    json_t *entry = json_object_get(file->header, name);
    if (!entry) {
        return SPAR_FAIL(error, "it has no tensor '%s'; docs/training.md gives the layout", name);
    }
    if (!read_entry(file, entry, tensor, error)) {
        return SPAR_FAIL_AT(error, "%s", name);
    }
    file->taken += (size_t)tensor->rows * (size_t)tensor->columns * sizeof(float);
    return true;
}

bool spar_safetensors_finish(const spar_safetensors *file, spar_error *error) {
    return file->taken == file->size ||
           SPAR_FAIL(error, "the file is damaged: it has %zu bytes for tensors of %zu", file->size,
                     file->taken);
}

bool spar_safetensors_list(json_t *header, const spar_text *data, const char *name, int rows,
                           int columns) {
    json_int_t begin = (json_int_t)data->length;
    json_int_t size = (json_int_t)sizeof(float) * (rows ? rows : 1) * columns;
    json_t *shape = rows ? json_pack("[ii]", rows, columns) : json_pack("[i]", columns);
    return json_object_set_new(header, name,
                               json_pack("{ss,so,s[II]}", "dtype", "F32", "shape", shape,
                                         "data_offsets", begin, begin + size)) == 0;
}

void spar_safetensors_write(const json_t *header, const spar_text *data, spar_text *bytes) {
    spar_auto_text text = {0};
    spar_json_write(header, JSON_COMPACT, &text);
    /* Other readers map the tensors where they lie. */
    spar_text_add(&text, "%*s", (int)(-text.length % sizeof(uint64_t)), "");
    uint64_t length = text.length;
    spar_text_append(bytes, &length, sizeof length);
    spar_text_append(bytes, text.data, text.length);
    spar_text_append(bytes, data->data, data->length);
    bytes->failed |= text.failed || data->failed;
}
