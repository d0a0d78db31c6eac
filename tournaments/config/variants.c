#include "tournaments/config/variants.h"

#include <stdlib.h>
#include <string.h>

#include "core/json.h"
#include "core/text.h"
#include "tournaments/config/param_files.h"
#include "tournaments/schedule/tournament.h"
#include "tournaments/system/system.h"

static bool check_count(size_t count, spar_error *error) {
    return count <= SPAR_MAX_VARIANTS ||
           SPAR_FAIL(error, "more than the limit of %d variants", SPAR_MAX_VARIANTS);
}

static spar_alternative *add(spar_alternatives *list, const char *name, const spar_params *from,
                             json_t *source) {
    list->items = spar_need(realloc(list->items, (size_t)(list->count + 1) * sizeof *list->items));
    spar_alternative *item = &list->items[list->count++];
    *item = (spar_alternative){spar_need(strdup(name)), .source = source};
    spar_error ignored;
    if (!spar_params_copy(&item->params, from, &ignored)) {
        spar_out_of_memory();
    }
    return item;
}

typedef struct sheet_job {
    spar_alternatives *list;
    const spar_params *base;
    int name_column;
} sheet_job;

static bool is_header(void *context, const char *const *names, int count) {
    sheet_job *job = context;
    job->name_column = spar_sheet_column(names, count, "name|variant");
    return job->name_column >= 0;
}

static bool on_row(void *context, const spar_sheet *sheet, spar_error *error) {
    sheet_job *job = context;
    const char *name = sheet->cells[job->name_column];
    if (!spar_label_check(name, error) || !check_count((size_t)job->list->count + 1, error)) {
        return false;
    }
    spar_params *params = &add(job->list, name, job->base, NULL)->params;
    for (int i = 0; i < sheet->columns; i++) {
        const char *path = sheet->names[i];
        bool is_remark =
            spar_choice_find(SPAR_REMARK_COLUMNS, path) >= 0 && !spar_params_entry(params, path);
        if (i != job->name_column && *sheet->cells[i] && !is_remark &&
            !spar_params_set_cell(params, path, sheet->cells[i], sheet->separator, error)) {
            return false;
        }
    }
    return true;
}

static bool read_entry(spar_alternatives *list, json_t *entry, const spar_params *base,
                       const char *folder, spar_error *error) {
    const char *name = NULL;
    if (!spar_json_object(entry, "name|params|agents|schedule|lineups", error)) {
        return false;
    }
    if (!spar_json_string(json_object_get(entry, "name"), &name, error) ||
        !spar_label_check(name, error)) {
        return SPAR_FAIL_AT(error, "name");
    }
    return spar_params_read(&add(list, name, base, entry)->params, json_object_get(entry, "params"),
                            folder, error);
}

static bool read_listed(spar_alternatives *list, json_t *variants, const spar_params *base,
                        const char *folder, spar_error *error) {
    if (json_is_string(variants)) {
        sheet_job job = {list, base, 0};
        spar_sheet sheet = {is_header, on_row, &job,
                            .expected = "a column 'name', and one for each parameter"};
        spar_path path = spar_path_join(folder, json_string_value(variants));
        if (!spar_sheet_read(&sheet, path.text, error)) {
            return SPAR_FAIL_AT(error, "variants");
        }
    }
    if (!check_count(json_array_size(variants), error)) {
        return SPAR_FAIL_AT(error, "variants");
    }
    for (size_t i = 0; i < json_array_size(variants); i++) {
        if (!read_entry(list, json_array_get(variants, i), base, folder, error)) {
            return SPAR_FAIL_AT(error, "variants[%zu]", i);
        }
    }
    if (list->count == 0) {
        spar_json_mismatch(variants, "a list or a CSV file of at least one variant", error);
        return SPAR_FAIL_AT(error, "variants");
    }
    return true;
}

static bool add_swept(spar_alternatives *grid, const spar_alternative *from, const char *path,
                      json_t *value, spar_error *error) {
    spar_text name = {0};
    spar_text_add(&name, "%s%s%s=", from->name, *from->name ? " " : "", path);
    if (json_is_string(value)) {
        spar_text_add(&name, "%s", json_string_value(value));
    } else {
        spar_json_write(value, JSON_COMPACT, &name);
    }
    json_t *change = spar_need(json_pack("{sO}", path, value));
    spar_alternative *item = add(grid, spar_text_string(&name), &from->params, from->source);
    bool ok =
        spar_params_apply(&item->params, change, error) && spar_label_check(item->name, error);
    json_decref(change);
    spar_text_free(&name);
    return ok;
}

static bool check_sweep(const spar_alternatives *list, json_t *sweep, spar_error *error) {
    if (!json_object_size(sweep)) {
        return SPAR_FAIL_EXPECTED(error, sweep, "an object of parameters, each with a list");
    }
    size_t count = (size_t)list->count;
    const char *path;
    json_t *values;
    json_object_foreach(sweep, path, values) {
        if (!json_array_size(values)) {
            spar_json_mismatch(values, "a list of values", error);
            return SPAR_FAIL_AT(error, "%s", path);
        }
        count *= json_array_size(values);
        if (!check_count(count, error)) {
            return false;
        }
    }
    return true;
}

static bool apply_sweep(spar_alternatives *list, json_t *sweep, spar_error *error) {
    bool ok = check_sweep(list, sweep, error);
    const char *path;
    json_t *values;
    json_object_foreach(sweep, path, values) {
        spar_alternatives grid = {0};
        for (int i = 0; ok && i < list->count; i++) {
            for (size_t k = 0; ok && k < json_array_size(values); k++) {
                ok = add_swept(&grid, &list->items[i], path, json_array_get(values, k), error);
            }
        }
        spar_alternatives_free(list);
        *list = grid;
    }
    return ok || SPAR_FAIL_AT(error, "sweep");
}

bool spar_alternatives_read(spar_alternatives *list, const json_t *config, const spar_params *base,
                            const char *folder, spar_error *error) {
    json_t *variants = json_object_get(config, "variants");
    json_t *sweep = json_object_get(config, "sweep");
    if (!variants) {
        add(list, sweep ? "" : "base", base, NULL);
    } else if (!read_listed(list, variants, base, folder, error)) {
        return false;
    }
    return !sweep || apply_sweep(list, sweep, error);
}

void spar_alternatives_free(spar_alternatives *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->items[i].name);
        spar_params_free(&list->items[i].params);
    }
    free(list->items);
    *list = (spar_alternatives){0};
}
