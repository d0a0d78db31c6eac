#include "tournaments/config/param_files.h"

#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "core/json.h"
#include "core/text.h"
#include "tournaments/config/param_sheet.h"

static bool read_json(spar_params *params, const spar_text *bytes, spar_error *error) {
    json_t *object = spar_json_parse(bytes->data, bytes->length, error);
    bool ok = object && spar_params_apply(params, object, error);
    json_decref(object);
    return ok;
}

/* A pipe has no extension to go by. */
static bool is_json(const char *path, const spar_text *bytes) {
    return spar_string_ends(path, ".json") || spar_string_ends(path, ".jsonc") ||
           bytes->data[strspn(bytes->data, " \t\r\n")] == '{';
}

bool spar_params_read_file(spar_params *params, const char *path, spar_error *error) {
    spar_text bytes = {0};
    bool ok = spar_file_read_bytes(path, SPAR_MAX_FILE_BYTES, &bytes, error);
    if (ok) {
        ok = (is_json(path, &bytes)
                  ? read_json(params, &bytes, error)
                  : spar_params_read_sheet(params, bytes.data, bytes.length, error)) ||
             SPAR_FAIL_AT(error, "%s", path);
    }
    spar_text_free(&bytes);
    return ok;
}

static bool read_one(spar_params *params, json_t *source, const char *folder, spar_error *error) {
    if (json_is_string(source)) {
        spar_path path = spar_path_join(folder, json_string_value(source));
        return spar_params_read_file(params, path.text, error);
    }
    return json_is_object(source)
               ? spar_params_apply(params, source, error)
               : SPAR_FAIL_EXPECTED(error, source, "an object, or the path of a JSON or CSV file");
}

bool spar_params_read(spar_params *params, json_t *source, const char *folder, spar_error *error) {
    if (!json_is_array(source)) {
        return !source || read_one(params, source, folder, error) || SPAR_FAIL_AT(error, "params");
    }
    for (size_t i = 0; i < json_array_size(source); i++) {
        if (!read_one(params, json_array_get(source, i), folder, error)) {
            return SPAR_FAIL_AT(error, "params[%zu]", i);
        }
    }
    return true;
}

bool spar_params_assign(spar_params *params, const char *assignment, spar_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals) {
        return SPAR_FAIL(error, "expected PATH=VALUE, found '%s'", assignment);
    }
    char path[2 * SPAR_MAX_PARAM_PATH];
    snprintf(path, sizeof path, "%.*s", (int)(equals - assignment), assignment);
    return spar_params_set_text(params, path, equals + 1, error);
}
