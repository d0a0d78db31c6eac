#include "tournaments/config/param_files.h"

#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "core/json.h"
#include "core/text.h"
#include "tournaments/system/system.h"

bool spar_params_set_cell(spar_params *params, const char *path, const char *cell, char separator,
                          spar_error *error) {
    const spar_param *param = spar_params_entry(params, path);
    if (!param || (param->type != SPAR_INT && param->type != SPAR_REAL)) {
        return spar_params_set_text(params, path, cell, error);
    }
    spar_text plain = {0};
    bool ok = spar_sheet_number(cell, separator, param->type == SPAR_INT, &plain, error)
                  ? spar_params_set_text(params, path, spar_text_string(&plain), error)
                  : SPAR_FAIL_AT(error, "%s", path);
    spar_text_free(&plain);
    return ok;
}

typedef struct sheet_job {
    spar_params *params;
    json_t *seen;
    int key_column;
    int value_column;                /* -1 in a keyed table. */
    char table[SPAR_MAX_PARAM_PATH]; /* The keyed table's path. */
} sheet_job;

/* How well a header fits the keyed table whose path is in job->table. */
static int table_fit(const sheet_job *job, const char *const *names, int count, int *key_column) {
    char own[2 * SPAR_MAX_PARAM_PATH];
    int singular = (int)strlen(job->table) - spar_string_ends(job->table, "s");
    snprintf(own, sizeof own, "%s|%.*s", job->table, singular, job->table);
    *key_column = spar_sheet_column(names, count, own);
    int fit = *key_column >= 0 && count > 1 ? SPAR_MAX_SHEET_COLUMNS : 0;
    if (!fit) {
        *key_column = spar_sheet_column(names, count, "name|key|id");
    }
    for (int i = 0; *key_column >= 0 && i < count; i++) {
        snprintf(own, sizeof own, "%s.row.%s", job->table, names[i]);
        fit += spar_params_entry(job->params, own) != NULL;
    }
    return fit;
}

/* The key column names the table, or else the other columns must tell which it is. */
static bool find_table(sheet_job *job, const char *const *names, int count) {
    sheet_job best = *job;
    int best_fit = 0;
    bool tied = false;
    for (const spar_param *param = job->params->table; param->path; param++) {
        const char *star = strstr(param->path, ".*.");
        if (!star) {
            continue;
        }
        snprintf(job->table, sizeof job->table, "%.*s", (int)(star - param->path), param->path);
        int fit = table_fit(job, names, count, &job->key_column);
        if (fit > best_fit) {
            best = *job;
            best_fit = fit;
            tied = false;
        } else if (fit == best_fit && strcmp(best.table, job->table) != 0) {
            tied = true;
        }
    }
    *job = best;
    job->value_column = -1;
    return best_fit > 0 && !tied;
}

static bool is_header(void *context, const char *const *names, int count) {
    sheet_job *job = context;
    job->key_column = spar_sheet_column(names, count, "parameter");
    job->value_column = spar_sheet_column(names, count, "value");
    return (job->key_column >= 0 && job->value_column >= 0) || find_table(job, names, count);
}

static bool on_row(void *context, const spar_sheet *sheet, spar_error *error) {
    sheet_job *job = context;
    const char *key = sheet->cells[job->key_column];
    if (!*key) {
        return SPAR_FAIL(error, "the cell under '%s' is empty", sheet->names[job->key_column]);
    }
    if (json_object_get(job->seen, key)) {
        return SPAR_FAIL(error, "'%s' has a row already", key);
    }
    json_object_set_new(job->seen, key, json_true());
    if (job->value_column >= 0) {
        return spar_params_set_cell(job->params, key, sheet->cells[job->value_column],
                                    sheet->separator, error);
    }
    for (int i = 0; i < sheet->columns; i++) {
        char path[2 * SPAR_MAX_PARAM_PATH];
        snprintf(path, sizeof path, "%s.%s.%s", job->table, key, sheet->names[i]);
        bool is_remark = spar_choice_find(SPAR_REMARK_COLUMNS, sheet->names[i]) >= 0 &&
                         !spar_params_entry(job->params, path);
        if (i != job->key_column && *sheet->cells[i] && !is_remark &&
            !spar_params_set_cell(job->params, path, sheet->cells[i], sheet->separator, error)) {
            return false;
        }
    }
    return true;
}

bool spar_params_read_sheet(spar_params *params, const char *bytes, size_t count,
                            spar_error *error) {
    sheet_job job = {params, spar_need(json_object())};
    spar_sheet sheet = {is_header, on_row, &job,
                        .expected = "the columns 'parameter' and 'value', or a column named after "
                                    "one of the game's keyed tables"};
    bool ok = spar_sheet_parse(&sheet, bytes, count, error);
    json_decref(job.seen);
    return ok;
}

static bool read_json(spar_params *params, const spar_text *bytes, spar_error *error) {
    json_t *object = spar_json_parse(bytes->data, bytes->length, error);
    bool ok = object && spar_params_apply(params, object, error);
    json_decref(object);
    return ok;
}

bool spar_params_read_file(spar_params *params, const char *path, spar_error *error) {
    spar_text bytes = {0};
    bool ok = spar_file_read_bytes(path, SPAR_MAX_FILE_BYTES, &bytes, error);
    if (ok) {
        bool is_json = spar_string_ends(path, ".json") || spar_string_ends(path, ".jsonc");
        ok = (is_json ? read_json(params, &bytes, error)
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
