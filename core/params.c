#include "core/params.h"

#include <stdio.h>
#include <string.h>

#include "core/json.h"
#include "core/param_value.h"
#include "core/text.h"

static bool check_entry(const spar_param *param, spar_error *error) {
    bool whole = param->type == SPAR_INT || param->type == SPAR_INT_LIST;
    if (param->type < SPAR_INT || param->type > SPAR_PERSONALITY) {
        return SPAR_FAIL(error, "it has no valid type");
    }
    if (param->type == SPAR_CHOICE && !param->choices) {
        return SPAR_FAIL(error, "it has no choices");
    }
    if ((param->flags & SPAR_OPTIONAL) && (param->value || (param->flags & SPAR_PER_SEAT))) {
        return SPAR_FAIL(error, "it is optional, so it can have no default and no value by seat");
    }
    if (!(param->min <= param->max) ||
        (whole && (param->min < INT32_MIN || param->max > INT32_MAX))) {
        return SPAR_FAIL(error, "its range is empty or does not fit an int");
    }
    return true;
}

bool spar_params_init(spar_params *params, const spar_param *table, const char *noun,
                      spar_error *error) {
    static const spar_param none[] = {{0}};
    *params = (spar_params){table ? table : none, noun, json_object(), json_object()};
    for (const spar_param *param = params->table; param->path; param++) {
        if (!check_entry(param, error)) {
            return SPAR_FAIL_AT(error, "the table's entry for %s", param->path);
        }
    }
    return (params->values && params->rows) || SPAR_FAIL_MEMORY(error);
}

bool spar_params_copy(spar_params *to, const spar_params *from, spar_error *error) {
    /* A value is replaced and never changed, so thousands of variants can share it. */
    *to = (spar_params){from->table, from->noun, json_object(), json_deep_copy(from->rows)};
    return (to->rows && json_object_update(to->values, from->values) == 0) ||
           SPAR_FAIL_MEMORY(error);
}

void spar_params_free(spar_params *params) {
    json_decref(params->values);
    json_decref(params->rows);
    *params = (spar_params){0};
}

const char *spar_params_shared_path(const char *path) {
    if (!spar_string_starts(path, "seat")) {
        return path;
    }
    size_t digits = strspn(path + 4, "0123456789");
    return digits && path[4 + digits] == '.' ? path + 5 + digits : path;
}

static bool ends_segment(char c) {
    return c == '.' || !c;
}

/* Walks both while their segments agree. Returns the rest of the pattern once the path is used up,
 * or NULL. */
static const char *match(const char *pattern, const char *path) {
    for (;;) {
        bool any = *pattern == '*' && ends_segment(pattern[1]) && !ends_segment(*path);
        for (; !ends_segment(*path); path++) {
            if (!any && *pattern++ != *path) {
                return NULL;
            }
        }
        pattern += any;
        if (!ends_segment(*pattern)) {
            return NULL;
        }
        if (!*path++) {
            return pattern;
        }
        if (!*pattern++) {
            return NULL;
        }
    }
}

static const spar_param *find_entry(const spar_params *params, const char *path) {
    for (const spar_param *param = params->table; param->path; param++) {
        /* A game with much content looks up thousands of paths, and most differ at once. */
        if (*param->path != *path && *param->path != '*') {
            continue;
        }
        const char *rest = match(param->path, path);
        if (rest && !*rest) {
            return param;
        }
    }
    return NULL;
}

const spar_param *spar_params_entry(const spar_params *params, const char *path) {
    const spar_param *param = find_entry(params, path);
    if (param) {
        return param;
    }
    param = find_entry(params, spar_params_shared_path(path));
    return param && (param->flags & SPAR_PER_SEAT) ? param : NULL;
}

json_t *spar_params_get(const spar_params *params, const char *path) {
    json_t *value = json_object_get(params->values, path);
    if (value || !spar_params_entry(params, path)) {
        return value;
    }
    return json_object_get(params->values, spar_params_shared_path(path));
}

/* Offers a pattern with the wanted path's own segments in place of each "*". */
static void offer_pattern(const char *pattern, spar_nearest *nearest) {
    const char *wanted = spar_params_shared_path(nearest->wanted);
    spar_text name = {0};
    spar_text_append(&name, nearest->wanted, (size_t)(wanted - nearest->wanted));
    while (*pattern) {
        size_t length = strcspn(pattern, ".");
        size_t given = strcspn(wanted, ".");
        bool any = *pattern == '*' && given > 0;
        spar_text_append(&name, any ? wanted : pattern, any ? given : length);
        spar_text_append(&name, ".", pattern[length] != '\0');
        pattern += length + (pattern[length] != '\0');
        wanted += given + (wanted[given] != '\0');
    }
    spar_nearest_offer(nearest, spar_text_string(&name));
    spar_text_free(&name);
}

void spar_params_offer(const spar_params *params, spar_nearest *nearest) {
    const char *path;
    json_t *value;
    json_object_foreach(params->values, path, value) {
        spar_nearest_offer(nearest, path);
    }
    bool seated = spar_params_shared_path(nearest->wanted) != nearest->wanted;
    for (const spar_param *param = params->table; param->path; param++) {
        if (!seated || (param->flags & SPAR_PER_SEAT)) {
            offer_pattern(param->path, nearest);
        }
    }
}

static bool refuse_path(const spar_params *params, const char *path, spar_error *error) {
    if (find_entry(params, spar_params_shared_path(path))) {
        return SPAR_FAIL(error, "%s: %s cannot be set for one seat alone", path,
                         spar_params_shared_path(path));
    }
    spar_nearest nearest = {.wanted = path};
    spar_params_offer(params, &nearest);
    return SPAR_FAIL_UNKNOWN(error, params->noun, &nearest);
}

static bool add_row(spar_params *params, const char *table, const char *key, spar_error *error) {
    if (!spar_is_name(key)) {
        return SPAR_FAIL(error, "the key '%s' may hold only letters, digits and underscores", key);
    }
    if (!json_object_get(params->rows, table) &&
        json_object_set_new(params->rows, table, json_object())) {
        return SPAR_FAIL_MEMORY(error);
    }
    json_t *keys = json_object_get(params->rows, table);
    if (json_object_set_new(keys, key, json_true())) {
        return SPAR_FAIL_MEMORY(error);
    }
    return json_object_size(keys) <= SPAR_MAX_TABLE_ROWS ||
           SPAR_FAIL(error, "more than the limit of %d rows", SPAR_MAX_TABLE_ROWS);
}

/* Notes the row that each "*" of the pattern stands for. */
static bool add_rows(spar_params *params, const char *pattern, const char *path,
                     spar_error *error) {
    for (const char *segment = path; strchr(pattern, '*');) {
        int length = (int)strcspn(segment, ".");
        if (*pattern == '*') {
            char table[SPAR_MAX_PARAM_PATH];
            char key[SPAR_MAX_PARAM_PATH];
            snprintf(table, sizeof table, "%.*s", segment > path ? (int)(segment - path) - 1 : 0,
                     path);
            snprintf(key, sizeof key, "%.*s", length, segment);
            if (!add_row(params, table, key, error)) {
                return false;
            }
        }
        pattern += strcspn(pattern, ".");
        pattern += *pattern != '\0';
        segment += length + (segment[length] != '\0');
    }
    return true;
}

/* Takes `value`, which is NULL if its check failed. */
static bool store(spar_params *params, const spar_param *param, const char *path, json_t *value,
                  spar_error *error) {
    if (!value) {
        return SPAR_FAIL_AT(error, "%s", path);
    }
    if (json_object_set_new(params->values, path, value)) {
        return SPAR_FAIL(error, "%s: not UTF-8 text, or out of memory", path);
    }
    const char *shared = find_entry(params, path) ? path : spar_params_shared_path(path);
    return add_rows(params, param->path, shared, error) || SPAR_FAIL_AT(error, "%s", path);
}

static bool is_under(const char *path, const char *row) {
    size_t length = strlen(row);
    return strncmp(path, row, length) == 0 && (!path[length] || path[length] == '.');
}

static void remove_under(json_t *object, const char *row) {
    const char *path;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, path, value) {
        if (is_under(path, row) || is_under(spar_params_shared_path(path), row)) {
            json_object_del(object, path);
        }
    }
}

static void remove_cell(json_t *values, const char *row, const char *column, bool per_seat) {
    char path[2 * SPAR_MAX_PARAM_PATH + 16];
    snprintf(path, sizeof path, "%s%s", row, column);
    json_object_del(values, path);
    for (int seat = 0; per_seat && seat < SPAR_MAX_SEATS; seat++) {
        snprintf(path, sizeof path, "seat%d.%s%s", seat, row, column);
        json_object_del(values, path);
    }
}

/* The keys of the table in which `path` would be a row, or NULL. */
static json_t *siblings(const spar_params *params, const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? json_object_getn(params->rows, path, (size_t)(dot - path)) : NULL;
}

/* Only a table within the row needs a search of all values, which is slow for a large table. */
static bool remove_row(spar_params *params, const char *path) {
    json_t *keys = siblings(params, path);
    if (!keys || json_object_del(keys, strrchr(path, '.') + 1) != 0) {
        return false;
    }
    for (const spar_param *param = params->table; param->path; param++) {
        const char *column = match(param->path, path);
        if (column && strchr(column, '*')) {
            remove_under(params->values, path);
            remove_under(params->rows, path);
        } else if (column) {
            remove_cell(params->values, path, column, param->flags & SPAR_PER_SEAT);
        }
    }
    return true;
}

static bool refuse_removal(const spar_params *params, const char *path, spar_error *error) {
    spar_nearest nearest = {.wanted = strrchr(path, '.') + 1};
    const char *key;
    json_t *unused;
    json_object_foreach(siblings(params, path), key, unused) {
        spar_nearest_offer(&nearest, key);
    }
    spar_error_unknown(error, "row", &nearest);
    return SPAR_FAIL_AT(error, "%s", path);
}

static bool check_length(const char *path, size_t length, spar_error *error) {
    return length < SPAR_MAX_PARAM_PATH ||
           SPAR_FAIL(error, "%.40s...: longer than the limit of %d bytes", path,
                     SPAR_MAX_PARAM_PATH - 1);
}

bool spar_params_set_text(spar_params *params, const char *path, const char *text,
                          spar_error *error) {
    if (!check_length(path, strlen(path), error)) {
        return false;
    }
    if (strcmp(text, "null") == 0 && siblings(params, path)) {
        return remove_row(params, path) || refuse_removal(params, path, error);
    }
    const spar_param *param = spar_params_entry(params, path);
    if (!param) {
        return refuse_path(params, path, error);
    }
    return store(params, param, path, spar_param_parse(param, text, error), error);
}

static bool is_group(const spar_params *params, const char *path) {
    for (const spar_param *param = params->table; param->path; param++) {
        if (match(param->path, spar_params_shared_path(path))) {
            return true;
        }
    }
    return false;
}

static bool apply_members(spar_params *params, const char *prefix, json_t *object, json_t *seen,
                          spar_error *error);

static bool apply_value(spar_params *params, const char *path, json_t *value, json_t *seen,
                        spar_error *error) {
    if (json_is_null(value) && siblings(params, path)) {
        return remove_row(params, path) || refuse_removal(params, path, error);
    }
    const spar_param *param = spar_params_entry(params, path);
    if (param) {
        if (json_object_get(seen, path)) {
            return SPAR_FAIL(error, "%s: set twice, once nested and once dotted", path);
        }
        return (json_object_set_new(seen, path, json_true()) == 0 || SPAR_FAIL_MEMORY(error)) &&
               store(params, param, path, spar_param_check(param, value, error), error);
    }
    if (*path && json_is_object(value) && (json_object_size(value) || is_group(params, path))) {
        return apply_members(params, path, value, seen, error);
    }
    return refuse_path(params, path, error);
}

static bool apply_members(spar_params *params, const char *prefix, json_t *object, json_t *seen,
                          spar_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        char path[SPAR_MAX_PARAM_PATH];
        int length = snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", key);
        bool is_about_file =
            strcmp(path, "$schema") == 0 || strcmp(path, SPAR_PARAMS_FORMAT_KEY) == 0;
        if (!is_about_file && !(check_length(path, (size_t)length, error) &&
                                apply_value(params, path, value, seen, error))) {
            return false;
        }
    }
    return true;
}

bool spar_params_apply(spar_params *params, json_t *object, spar_error *error) {
    if (!json_is_object(object)) {
        return SPAR_FAIL_EXPECTED(error, object, "an object");
    }
    if (!spar_json_format_at(object, SPAR_PARAMS_FORMAT_KEY, SPAR_PARAMS_FORMAT, error)) {
        return false;
    }
    json_t *seen = json_object();
    bool ok = seen ? apply_members(params, "", object, seen, error) : SPAR_FAIL_MEMORY(error);
    json_decref(seen);
    return ok;
}

/* Whether the row that the pattern's last "*" stands for exists. */
static bool has_row(const spar_params *params, const char *pattern, const char *path) {
    const char *star = strrchr(pattern, '*');
    const char *key = path;
    for (const char *at = pattern; star && at < star; at++) {
        key += *at == '.' ? strcspn(key, ".") + 1 : 0;
    }
    json_t *keys = json_object_getn(params->rows, path, key > path ? (size_t)(key - path) - 1 : 0);
    return !star || json_object_getn(keys, key, strcspn(key, "."));
}

bool spar_params_inherit(spar_params *params, const spar_params *defaults, spar_error *error) {
    const char *path;
    json_t *value;
    json_object_foreach(defaults->values, path, value) {
        const spar_param *param = find_entry(params, path);
        if (param && !(param->flags & SPAR_OPTIONAL) && !json_object_get(params->values, path) &&
            has_row(params, param->path, path) && json_object_set(params->values, path, value)) {
            return SPAR_FAIL_MEMORY(error);
        }
    }
    return true;
}

typedef struct finishing {
    spar_params *params;
    const spar_param *param;
    json_t *ordered;
    spar_error *error;
} finishing;

static bool finish_value(const finishing *job, const char *path) {
    json_t *value = json_incref(json_object_get(job->params->values, path));
    if (!value && (job->param->flags & SPAR_OPTIONAL)) {
        return true;
    }
    if (!value && !job->param->value) {
        return SPAR_FAIL(job->error, "%s: missing; expected a value of type %s", path,
                         spar_type_name(job->param->type));
    }
    value = value ? value : spar_param_parse(job->param, job->param->value, job->error);
    if (!value) {
        return SPAR_FAIL_AT(job->error, "the default of %s", path);
    }
    bool ok = json_object_set_new(job->ordered, path, value) == 0;
    for (int seat = 0; ok && (job->param->flags & SPAR_PER_SEAT) && seat < SPAR_MAX_SEATS; seat++) {
        char own[2 * SPAR_MAX_PARAM_PATH + 16];
        snprintf(own, sizeof own, "seat%d.%s", seat, path);
        value = json_object_get(job->params->values, own);
        ok = !value || json_object_set(job->ordered, own, value) == 0;
    }
    return ok || SPAR_FAIL_MEMORY(job->error);
}

/* An incomplete row is most often a misspelling of another. */
static bool blame_row(json_t *keys, const char *key, spar_error *error) {
    spar_nearest nearest = {.wanted = key};
    const char *other;
    json_t *unused;
    json_object_foreach(keys, other, unused) {
        if (strcmp(other, key) != 0) {
            spar_nearest_offer(&nearest, other);
        }
    }
    if (nearest.best[0]) {
        spar_error_set(error, "%s. If '%s' is not meant as a new row, the nearest is '%s'",
                       error->message, key, nearest.best);
    }
    return false;
}

/* Finishes every path that `pattern` stands for. */
static bool finish_pattern(const finishing *job, const char *pattern) {
    const char *star = strchr(pattern, '*');
    if (!star) {
        return finish_value(job, pattern);
    }
    int before = (int)(star - pattern);
    json_t *keys = json_object_getn(job->params->rows, pattern, before ? (size_t)before - 1 : 0);
    const char *key;
    json_t *unused;
    json_object_foreach(keys, key, unused) {
        char path[2 * SPAR_MAX_PARAM_PATH];
        snprintf(path, sizeof path, "%.*s%s%s", before, pattern, key, star + 1);
        if (!finish_pattern(job, path)) {
            return blame_row(keys, key, job->error);
        }
    }
    return true;
}

bool spar_params_finish(spar_params *params, spar_error *error) {
    finishing job = {params, params->table, json_object(), error};
    bool ok = job.ordered || SPAR_FAIL_MEMORY(error);
    for (; ok && job.param->path; job.param++) {
        ok = finish_pattern(&job, job.param->path);
    }
    const char *path;
    json_t *value;
    json_object_foreach(params->values, path, value) {
        ok = ok && (json_object_get(job.ordered, path) ||
                    SPAR_FAIL(error, "%s: the game has no such seat", path));
    }
    json_decref(ok ? params->values : job.ordered);
    params->values = ok ? job.ordered : params->values;
    return ok;
}
