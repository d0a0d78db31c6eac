/* Decides the columns of matches.csv, and prepares the cells that never change. */
#include <limits.h>

#include "core/util/json.h"
#include "core/util/real.h"
#include "core/util/text.h"
#include "spar/integers.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/containers.h"

static const spar_params *params_of(const spar_tournament *tournament, int variant) {
    return &spar_rules_inner(tournament->variants[variant].rules)->params;
}

static bool differs(const spar_tournament *tournament, const char *path) {
    json_t *first = spar_params_get(params_of(tournament, 0), path);
    for (int v = 1; v < tournament->variant_count; v++) {
        json_t *other = spar_params_get(params_of(tournament, v), path);
        if (first != other && !json_equal(first, other)) {
            return true;
        }
    }
    return false;
}

static bool is_listed_fractional(const spar_tournament *tournament, const char *column) {
    for (int i = 0; i < tournament->fractional.count; i++) {
        if (strcmp(tournament->fractional.names[i], column) == 0) {
            return true;
        }
    }
    return false;
}

/* The declared type counts even where this run has only whole values, since runs are read together.
 * A stored run goes by what it recorded: its game may be gone, or may have changed. */
static bool is_real(const spar_tournament *tournament, const char *path) {
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_params *params = params_of(tournament, v);
        const json_t *value = spar_params_get(params, path);
        if (json_is_real(value)) {
            return true;
        }
        if (json_is_integer(value) && !tournament->stored_format) {
            const spar_param *param = spar_params_entry(params, path);
            if (param && param->type == SPAR_REAL) {
                return true;
            }
        }
    }
    return false;
}

json_t *spar_param_paths(const spar_tournament *tournament) {
    json_t *paths = spar_need(json_object());
    for (int v = 0; v < tournament->variant_count; v++) {
        json_object_update_missing(paths, params_of(tournament, v)->values);
    }
    return paths;
}

char *spar_param_column_name(const char *path, spar_arena *arena) {
    char *name = spar_take_format(arena, "param_%s", path);
    for (char *dot = strchr(name, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '_';
    }
    return name;
}

static spar_param_column *list_params(const spar_tournament *tournament, spar_arena *arena) {
    spar_param_column *columns = NULL;
    json_auto_t *paths = spar_param_paths(tournament);
    SPAR_EACH_KEY(paths, path) {
        char *name = spar_param_column_name(path, arena);
        spar_param_column column = {name, spar_need(spar_arena_copy(arena, path))};
        ptrdiff_t taken = shgeti(columns, name);
        if (taken >= 0) {
            columns[taken].clash = column.path;
            continue;
        }
        column.is_fractional = is_real(tournament, path) || is_listed_fractional(tournament, name);
        column.differs = differs(tournament, path);
        shputs(columns, column);
    }
    return columns;
}

void spar_param_cell(spar_text *out, const spar_variant *variant, const spar_param_column *column) {
    const json_t *value = spar_params_get(&spar_rules_inner(variant->rules)->params, column->path);
    spar_text_append(out, ",", 1);
    spar_cell_json(out, value);
    if (column->is_fractional && json_is_integer(value)) {
        spar_text_add(out, ".0");
    }
}

json_t *spar_fractional_params(const spar_tournament *tournament) {
    spar_auto_arena arena = {0};
    spar_param_column *columns = list_params(tournament, &arena);
    json_t *names = spar_need(json_array());
    for (int i = 0; i < shlen(columns); i++) {
        if (columns[i].is_fractional) {
            json_array_append_new(names, json_string(columns[i].key));
        }
    }
    shfree(columns);
    return names;
}

/* A metric's or a tag's name, and whether its column is fractional, as an entry of an stb_ds map.
 */
typedef struct value_column {
    const char *key;
    bool value;
} value_column;

/* Variants may differ in their metrics and tags, so the file has all of them. */
static value_column *add_columns(const spar_tournament *tournament, spar_list list,
                                 const char *prefix, spar_text *header) {
    value_column *columns = NULL;
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_rules *rules = tournament->variants[v].rules;
        for (int i = 0; i < spar_rules_count(rules, list); i++) {
            const char *name = spar_rules_name(rules, list, i);
            if (shgeti(columns, name) < 0) {
                size_t start = header->length + 1;
                spar_text_add(header, ",%s%s", prefix, name);
                spar_need(header->failed ? NULL : header);
                shput(columns, name, is_listed_fractional(tournament, header->data + start));
            }
        }
    }
    return columns;
}

static spar_piece keep(spar_layout *layout, spar_text *text) {
    char *bytes = spar_take(&layout->arena, text->length + SPAR_SHORT_PIECE, 1);
    memcpy(spar_need(text->failed ? NULL : bytes), spar_text_string(text), text->length);
    spar_piece piece = {bytes, text->length};
    spar_text_free(text);
    return piece;
}

static spar_piece keep_word(spar_layout *layout, const char *word) {
    spar_text cell = {0};
    spar_text_add(&cell, "%s", word);
    return keep(layout, &cell);
}

static spar_piece keep_name(spar_layout *layout, const char *name) {
    spar_text cell = {0};
    spar_cell_text(&cell, name);
    return keep(layout, &cell);
}

static spar_piece *keep_labels(spar_layout *layout, const spar_labels *labels, size_t *longest) {
    int count = labels->count ? labels->count : 1;
    spar_piece *pieces = spar_take(&layout->arena, (size_t)count, sizeof *pieces);
    for (int i = 0; i < count; i++) {
        pieces[i] = labels->count ? keep_name(layout, labels->names[i]) : keep_word(layout, "-");
        *longest = pieces[i].size > *longest ? pieces[i].size : *longest;
    }
    return pieces;
}

/* For the columns from `first` on: notes which are fractional, and where each variant keeps them.
 */
static void place_values(spar_layout *layout, const spar_tournament *tournament, spar_list list,
                         value_column *columns, int first) {
    for (int i = 0; i < shlen(columns); i++) {
        layout->is_fractional[first + i] = columns[i].value;
    }
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_rules *rules = tournament->variants[v].rules;
        int *values = layout->variants[v].values + first;
        memset(values, -1, shlenu(columns) * sizeof *values);
        int before = list == SPAR_TAGS ? spar_rules_count(rules, SPAR_METRICS) : 0;
        for (int i = 0; i < spar_rules_count(rules, list); i++) {
            values[shgeti(columns, spar_rules_name(rules, list, i))] = before + i;
        }
    }
}

static void prepare_cells(spar_layout *layout, const spar_variant *variant,
                          spar_variant_cells *cells) {
    const spar_rules *rules = variant->rules;
    cells->name = keep_name(layout, variant->name);
    spar_text params = {0};
    for (int i = 0; i < shlen(layout->params); i++) {
        spar_param_column column = layout->params[i];
        column.is_fractional &= spar_layout_shows_point(layout);
        if (column.differs) {
            spar_param_cell(&params, variant, &column);
        }
    }
    cells->params = keep(layout, &params);
    cells->agents = spar_take(&layout->arena, (size_t)variant->schedule.agents, sizeof(spar_piece));
    size_t longest = 0;
    for (int i = 0; i < variant->schedule.agents; i++) {
        cells->agents[i] = keep_name(layout, variant->entrants[i].name);
        longest = cells->agents[i].size > longest ? cells->agents[i].size : longest;
    }
    cells->pool = keep_labels(layout, &variant->pool, &longest);
    cells->sides = keep_labels(layout, &variant->sides, &longest);
    size_t numbers =
        SPAR_FIXED_COLUMNS + 1 + (size_t)(layout->metric_columns + layout->tag_columns);
    cells->longest_row = SPAR_REAL_BYTES * numbers +
                         (2 * (size_t)spar_min(rules->seats, SPAR_MAX_SEATS) + 1) * (longest + 4) +
                         cells->name.size + cells->params.size + SPAR_SHORT_PIECE +
                         SPAR_END_NAME_BYTES;
    for (int i = 0; i < spar_rules_count(rules, SPAR_ENDINGS); i++) {
        cells->longest_row += strlen(spar_rules_name(rules, SPAR_ENDINGS, i));
    }
}

bool spar_layout_init(spar_layout *layout, const spar_tournament *tournament, spar_error *error) {
    int format = tournament->stored_format ? tournament->stored_format : INT_MAX;
    *layout = (spar_layout){tournament, .format = format};
    spar_text header = {0};
    for (int column = 0; column < SPAR_FIXED_COLUMNS; column++) {
        if (spar_layout_has(layout, column)) {
            spar_text_add(&header, "%s%s", column ? "," : "", spar_columns[column].name);
        }
    }
    layout->has_teams = tournament->variants->has_teams;
    spar_text_add(&header, "%s", layout->has_teams ? ",team" : "");
    bool ok = true;
    spar_param_column *params = layout->params = list_params(tournament, &layout->arena);
    for (spar_param_column *param = params; param && param < params + shlen(params); param++) {
        if (ok && param->clash) {
            ok = SPAR_FAIL(error, "the parameters %s and %s would share the column %s", param->path,
                           param->clash, param->key);
        }
        if (param->differs) {
            spar_text_add(&header, ",%s", param->key);
            layout->param_columns++;
        }
    }
    spar_text metric_header = {0};
    value_column *metrics = add_columns(tournament, SPAR_METRICS, "metric_", &metric_header);
    layout->metric_header = keep(layout, &metric_header);
    spar_text_add(&header, "%s", layout->metric_header.bytes);
    value_column *tags = add_columns(tournament, SPAR_TAGS, "uses_", &header);
    spar_text_add(&header, "\n");
    layout->header = keep(layout, &header);
    for (int outcome = 0; outcome <= SPAR_WIN; outcome++) {
        layout->outcomes[outcome] = keep_word(layout, spar_outcome_name(outcome));
    }
    layout->metric_columns = (int)shlen(metrics);
    layout->tag_columns = (int)shlen(tags);
    size_t values = shlenu(metrics) + shlenu(tags);
    layout->is_fractional = spar_take(&layout->arena, values + 1, sizeof(bool));
    layout->variants =
        spar_take(&layout->arena, (size_t)tournament->variant_count, sizeof *layout->variants);
    for (int v = 0; v < tournament->variant_count; v++) {
        prepare_cells(layout, &tournament->variants[v], &layout->variants[v]);
        layout->variants[v].values = spar_take(&layout->arena, values, sizeof(int));
    }
    place_values(layout, tournament, SPAR_METRICS, metrics, 0);
    place_values(layout, tournament, SPAR_TAGS, tags, layout->metric_columns);
    shfree(metrics);
    shfree(tags);
    return ok;
}

void spar_layout_free(spar_layout *layout) {
    shfree(layout->params);
    spar_arena_free(&layout->arena);
}
