#include "tournaments/config/variants.h"

#include <stdlib.h>
#include <string.h>

#include "core/sheet/param_cell.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/config/param_files.h"
#include "tournaments/util/containers.h"

static bool check_count(size_t count, spar_error *error) {
    return count <= SPAR_MAX_VARIANTS ||
           SPAR_FAIL(error, "more than the limit of %d variants", SPAR_MAX_VARIANTS);
}

static spar_alternative *add(spar_alternatives *list, const char *name, const spar_params *from,
                             json_t *source) {
    spar_alternative *item = arraddnptr(list->items, 1);
    list->count++;
    *item = (spar_alternative){spar_need(strdup(name)), .source = source};
    if (!spar_params_copy(&item->params, from, SPAR_IGNORED)) {
        spar_out_of_memory();
    }
    if (list->is_sparse) {
        json_object_clear(item->params.values);
    }
    return item;
}

static size_t count_values(const spar_params *params) {
    size_t count = 0;
    SPAR_EACH_MEMBER(params->values, path, value) {
        count += 1 + json_array_size(value);
    }
    return count;
}

/* Many variants of a large table would take all memory, though each is within its own limit. */
static bool check_values(size_t count, spar_error *error) {
    return count <= SPAR_MAX_VARIANT_VALUES ||
           SPAR_FAIL(error, "variants times parameters is over the limit of %d",
                     SPAR_MAX_VARIANT_VALUES);
}

/* Counts in the newest variant. */
static bool check_size(spar_alternatives *list, spar_error *error) {
    list->values += count_values(&list->items[list->count - 1].params);
    return check_values(list->values, error);
}

typedef struct sheet_job {
    spar_alternatives *list;
    spar_speller speller; /* Of the base parameters. */
    int name_column;
    spar_spelling *paths; /* For each column. One without text is passed over. */
} sheet_job;

static spar_header_fit judge(void *context, const spar_sheet *sheet) {
    sheet_job *job = context;
    job->name_column = spar_sheet_column(sheet, "name|variant|variant_name");
    if (job->name_column < 0 || sheet->columns < 2) {
        return SPAR_NO_HEADER;
    }
    arrsetlen(job->paths, sheet->columns);
    bool is_sure = false;
    for (int i = 0; i < sheet->columns; i++) {
        const char *header = sheet->headers[i];
        job->paths[i] = spar_spell(&job->speller, header);
        bool is_remark = *header == '#' || (!job->paths[i].param && spar_header_is_remark(header));
        if (i == job->name_column || is_remark) {
            job->paths[i] = (spar_spelling){0};
        }
        is_sure |= job->paths[i].param != NULL;
    }
    return is_sure ? SPAR_SURE_HEADER : SPAR_POSSIBLE_HEADER;
}

static bool on_row(void *context, const spar_sheet *sheet, spar_error *error) {
    sheet_job *job = context;
    const char *name = sheet->cells[job->name_column];
    if (!*name && spar_row_is_aside(job->paths, sheet)) {
        return true;
    }
    if (job->list->count >= 2 && spar_is_summary(name, NULL, NULL)) {
        return SPAR_FAIL(error,
                         "'%s' looks like a row of totals, or another summary. Remove or rename it",
                         name);
    }
    if (sheet->is_bare) {
        return SPAR_FAIL(error,
                         "'%.200s' could be a remark, or a variant that changes nothing. Start a "
                         "remark with '# ', or give the variant its empty cells",
                         sheet->cells[0]);
    }
    if (job->list->count == 0 && !spar_check_columns_differ(job->paths, sheet, error)) {
        return false;
    }
    if (!spar_label_check(name, error) || !spar_sheet_check_name(name, error) ||
        !check_count((size_t)job->list->count + 1, error)) {
        return false;
    }
    spar_params *params = &add(job->list, name, job->speller.params, NULL)->params;
    for (int i = 0; i < sheet->filled; i++) {
        const spar_spelling *path = &job->paths[i];
        if (path->text[0] && !spar_cell_is_blank(sheet->cells[i]) &&
            !spar_params_set_cell(params, &job->speller, path, sheet, i, error)) {
            return path->param ? false : spar_params_blame_column(sheet->headers[i], error);
        }
    }
    return check_size(job->list, error);
}

bool spar_alternatives_read_sheet(spar_alternatives *list, const spar_params *base,
                                  const spar_text *bytes, const char *tab, spar_error *error) {
    sheet_job job = {list, spar_speller_new(base)};
    spar_sheet sheet = {judge, on_row, &job,
                        .expected = "a column 'name', and one for each parameter", .own_tab = tab};
    bool ok = spar_sheet_parse(&sheet, bytes->data, bytes->length, error) &&
              (list->count > 0 || SPAR_FAIL(error, "no row under the header has a name"));
    spar_speller_free(&job.speller);
    arrfree(job.paths);
    return ok;
}

static bool read_file(spar_alternatives *list, const spar_params *base, const char *path,
                      const char *tab, spar_error *error) {
    spar_auto_text bytes = {0};
    return spar_file_read_bytes(path, SPAR_MAX_FILE_BYTES, &bytes, error) &&
           (spar_alternatives_read_sheet(list, base, &bytes, tab, error) ||
            SPAR_FAIL_AT(error, "%s", path));
}

static bool read_entry(spar_alternatives *list, json_t *entry, const char *keys,
                       const spar_params *base, const char *folder, spar_error *error) {
    const char *name = NULL;
    if (!spar_json_object(entry, keys, error)) {
        return false;
    }
    if (!spar_json_string(json_object_get(entry, "name"), &name, error) ||
        !spar_label_check(name, error)) {
        return SPAR_FAIL_AT(error, "name");
    }
    return spar_params_read(&add(list, name, base, entry)->params, json_object_get(entry, "params"),
                            folder, error) &&
           check_size(list, error);
}

bool spar_alternatives_read_list(spar_alternatives *list, const json_t *config, const char *key,
                                 const char *keys, const spar_params *base, const char *folder,
                                 spar_error *error) {
    json_t *entries = json_object_get(config, key);
    if (json_is_string(entries)) {
        spar_path path = spar_path_join(folder, json_string_value(entries));
        return read_file(list, base, path.text, key, error) || SPAR_FAIL_AT(error, "%s", key);
    }
    if (!check_count(json_array_size(entries), error) ||
        !check_values(json_array_size(entries) * count_values(base), error)) {
        return SPAR_FAIL_AT(error, "%s", key);
    }
    for (size_t i = 0; i < json_array_size(entries); i++) {
        if (!read_entry(list, json_array_get(entries, i), keys, base, folder, error)) {
            return SPAR_FAIL_AT(error, "%s[%zu]", key, i);
        }
    }
    if (list->count == 0) {
        return SPAR_FAIL_KEY(error, key, entries, "a list or a sheet with at least one entry");
    }
    return true;
}

static bool add_swept(spar_alternatives *grid, const spar_alternative *from, const char *path,
                      json_t *value, spar_error *error) {
    spar_auto_text name = {0};
    spar_text_add(&name, "%s%s%s=", from->name, *from->name ? " " : "", path);
    if (json_is_string(value)) {
        spar_text_add(&name, "%s", json_string_value(value));
    } else if (json_is_number(value)) {
        /* 100.0 and 1e2 must name the same variant as 100. */
        json_auto_t *plain = spar_need(spar_json_from_number(json_number_value(value)));
        spar_json_write(plain, 0, &name);
    } else {
        spar_json_write(value, JSON_COMPACT, &name);
    }
    json_auto_t *change = spar_need(json_pack("{sO}", path, value));
    spar_alternative *item = add(grid, spar_text_string(&name), &from->params, from->source);
    return spar_params_apply(&item->params, change, error) && spar_label_check(item->name, error) &&
           check_size(grid, error);
}

static bool check_sweep(const spar_alternatives *list, json_t *sweep, spar_error *error) {
    if (!json_object_size(sweep)) {
        return SPAR_FAIL_EXPECTED(error, sweep, "an object of parameters, each with a list");
    }
    size_t count = (size_t)list->count;
    SPAR_EACH_MEMBER(sweep, path, values) {
        if (!json_array_size(values)) {
            return SPAR_FAIL_KEY(error, path, values, "a list of values under a dotted path");
        }
        count *= json_array_size(values);
        if (!check_count(count, error)) {
            return false;
        }
    }
    return check_values(count / (size_t)list->count * list->values, error);
}

static bool apply_sweep(spar_alternatives *list, json_t *sweep, spar_error *error) {
    bool ok = check_sweep(list, sweep, error);
    SPAR_EACH_MEMBER(sweep, path, values) {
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
        list->values = count_values(base);
    } else if (!spar_alternatives_read_list(list, config, "variants", SPAR_VARIANT_KEYS, base,
                                            folder, error)) {
        return false;
    }
    return !sweep || apply_sweep(list, sweep, error);
}

void spar_alternatives_free(spar_alternatives *list) {
    for (int i = 0; i < list->count; i++) {
        free(list->items[i].name);
        spar_params_free(&list->items[i].params);
    }
    arrfree(list->items);
    *list = (spar_alternatives){0};
}

const json_t *spar_variant_entry(const json_t *config, const char *name) {
    const json_t *entries = json_object_get(config, "variants");
    const char *swept = json_object_iter_key(json_object_iter(json_object_get(config, "sweep")));
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *own = spar_json_get_string(entry, "name");
        spar_auto_text start = {0};
        spar_text_add(&start, "%s %s=", own, swept ? swept : "");
        if (swept ? spar_string_starts(name, spar_text_string(&start)) : strcmp(name, own) == 0) {
            return entry;
        }
    }
    return NULL;
}

const spar_variant *spar_variant_find(const spar_tournament *tournament, const char *name,
                                      spar_error *error) {
    for (int v = 0; v < tournament->variant_count; v++) {
        if (strcmp(tournament->variants[v].name, name) == 0) {
            return &tournament->variants[v];
        }
    }
    spar_nearest nearest = {.wanted = name};
    for (int v = 0; v < tournament->variant_count; v++) {
        spar_nearest_offer(&nearest, tournament->variants[v].name);
    }
    spar_error_unknown(error, "variant", &nearest);
    return NULL;
}
