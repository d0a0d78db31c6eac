#include "tournaments/analysis/claim_names.h"

#include <math.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/util/containers.h"

/* Joins names as "a|b", or gives NULL if one of them would not survive that. */
static const char *join_choices(spar_string_set *set, spar_arena *arena) {
    spar_auto_text joined = {0};
    bool ok = true;
    for (int i = 0; i < shlen(set); i++) {
        ok = ok && !strchr(set[i].key, '|');
        spar_text_add(&joined, "%s%s", joined.length ? "|" : "", set[i].key);
    }
    return ok ? spar_need(spar_arena_copy(arena, spar_text_string(&joined))) : NULL;
}

/* All that a column of text can hold in this tournament, or NULL if that cannot be listed. */
static const char *list_choices(const spar_tournament *tournament, spar_cell_type type,
                                spar_arena *arena) {
    if (type == SPAR_CELL_OUTCOME || type == SPAR_CELL_STATUS) {
        return type == SPAR_CELL_OUTCOME ? "win|draw|loss" : SPAR_ROW_STATUSES;
    }
    spar_auto_set *set = NULL;
    bool names_others = type == SPAR_CELL_OPPONENTS || type == SPAR_CELL_OTHER_SIDES;
    if (names_others) {
        spar_string_set_add(&set, "-");
        type = type == SPAR_CELL_OPPONENTS ? SPAR_CELL_AGENT : SPAR_CELL_SIDE;
    }
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        if ((names_others && variant->schedule.seats > 2) ||
            (type == SPAR_CELL_ENDING && spar_rules_are_external(variant->rules))) {
            return NULL;
        }
        int first = type == SPAR_CELL_ENDING ? SPAR_END_SKIPPED : 0;
        for (int code = first; code < spar_code_count(variant, type); code++) {
            spar_string_set_add(&set, spar_code_name(variant, type, code));
        }
    }
    return join_choices(set, arena);
}

static void name_columns(spar_scope *scope, const spar_tournament *tournament, spar_arena *arena) {
    for (int column = 0; column < SPAR_FIXED_COLUMNS; column++) {
        const struct spar_column_info *info = &spar_columns[column];
        if (spar_column_is_text(column)) {
            spar_scope_text(scope, info->name, column, list_choices(tournament, info->type, arena));
        } else if (info->type != SPAR_CELL_HASH) {
            spar_scope_number(scope, "", info->name, column);
        }
    }
}

/* The slot of a name that any variant may have, given at its first mention. */
static int slot_for(spar_scope *scope, const char *prefix, const char *name, int *count) {
    spar_auto_text full = {0};
    spar_text_add(&full, "%s%s", prefix, name);
    int slot = spar_scope_slot(scope, spar_text_string(&full));
    if (slot < 0) {
        slot = (*count)++;
        spar_scope_number(scope, prefix, name, slot);
    }
    return slot;
}

static int *place_values(spar_scope *scope, const spar_rules *rules, int *count,
                         spar_arena *arena) {
    int metrics = spar_rules_count(rules, SPAR_METRICS);
    int tags = spar_rules_count(rules, SPAR_TAGS);
    int *places = spar_take(arena, (size_t)metrics + (size_t)tags, sizeof *places);
    for (int i = 0; i < metrics; i++) {
        const char *name = spar_rules_name(rules, SPAR_METRICS, i);
        places[i] = slot_for(scope, "metric_", name, count);
        if (!spar_scope_has(scope, name)) {
            spar_scope_number(scope, "", name, places[i]);
        }
    }
    for (int i = 0; i < tags; i++) {
        places[metrics + i] = slot_for(scope, "uses_", spar_rules_name(rules, SPAR_TAGS, i), count);
    }
    return places;
}

/* Each is known as param.<path>, and by its column. */
static void name_params(spar_scope *scope, const spar_params *table, json_t *paths, int *count,
                        spar_arena *arena) {
    SPAR_EACH_MEMBER(paths, path, value) {
        const char *dotted = spar_take_format(arena, "param.%s", path);
        for (int i = 0; i < 2; i++) {
            const char *name = i ? spar_param_column_name(path, arena) : dotted;
            if (json_is_string(value)) {
                const spar_param *param = spar_params_entry(table, path);
                spar_scope_text(scope, name, *count, param ? param->choices : NULL);
            } else if (!json_is_array(value)) {
                spar_scope_number(scope, "", name, *count);
            }
        }
        ++*count;
    }
}

typedef struct naming {
    spar_names *names;
    spar_scope *scope;
    json_t *paths;
    spar_arena *arena;
} naming;

static spar_value *new_slots(const naming *job, const spar_variant *variant,
                             const spar_rules *rules) {
    const spar_names *names = job->names;
    spar_value *slots =
        spar_take(job->arena, (size_t)names->first_aggregate + SPAR_MAX_AGGREGATES, sizeof *slots);
    for (int slot = SPAR_FIXED_COLUMNS; slot < names->first_aggregate; slot++) {
        slots[slot].number = NAN;
    }
    slots[SPAR_COLUMN_VARIANT].text = variant->name;
    slots[SPAR_COLUMN_POOL].text = spar_label_at(&variant->pool, 0);
    int slot = names->first_setting;
    SPAR_EACH_MEMBER(job->paths, path, kind) {
        const json_t *value = spar_params_get(&spar_rules_inner(rules)->params, path);
        if (json_is_string(kind)) {
            slots[slot].text = value ? json_string_value(value) : "";
        } else if (value) {
            slots[slot].number = json_is_true(value) ? 1 : json_number_value(value);
        }
        slot++;
    }
    for (int i = 0; i < spar_rules_count(rules, SPAR_DERIVED); i++) {
        const spar_item *item = spar_rules_item(rules, SPAR_DERIVED, i);
        slots[slot_for(job->scope, "derived.", item->name, &slot)].number = item->value;
    }
    return slots;
}

static void fill_variant(const naming *job, const spar_variant *variant) {
    spar_names *names = job->names;
    spar_value *own = names->slots[variant->number] = new_slots(job, variant, variant->rules);
    for (const spar_scenario *scenario = variant->scenarios;
         scenario < variant->scenarios + variant->scenario_count; scenario++) {
        spar_value *slots = scenario->agents ? new_slots(job, variant, scenario->rules) : own;
        names->rows[scenario->number] = slots;
        void *path = json_object_iter(job->paths);
        for (int slot = names->first_setting; scenario->agents && slot < names->first_aggregate;
             slot++) {
            names->is_local[slot] |=
                json_is_string(json_object_iter_value(path))
                    ? strcmp(slots[slot].text, own[slot].text) != 0
                    : slots[slot].number != own[slot].number &&
                          !(isnan(slots[slot].number) && isnan(own[slot].number));
            path = json_object_iter_next(job->paths, path);
        }
    }
}

static void name_derived(spar_scope *scope, const spar_rules *rules, int *count) {
    for (int i = 0; i < spar_rules_count(rules, SPAR_DERIVED); i++) {
        slot_for(scope, "derived.", spar_rules_name(rules, SPAR_DERIVED, i), count);
    }
}

spar_scope spar_names_init(spar_names *names, const spar_tournament *tournament,
                           spar_arena *arena) {
    const spar_variant *variants = tournament->variants;
    spar_scope scope = spar_scope_new(NULL);
    name_columns(&scope, tournament, arena);
    int count = SPAR_FIXED_COLUMNS;
    names->places = spar_take(arena, (size_t)tournament->variant_count, sizeof(int *));
    names->slots = spar_take(arena, (size_t)tournament->variant_count, sizeof(spar_value *));
    for (int v = 0; v < tournament->variant_count; v++) {
        names->places[v] = place_values(&scope, variants[v].rules, &count, arena);
    }
    names->first_setting = count;
    json_auto_t *paths = spar_param_paths(tournament);
    for (int v = 0; v < tournament->variant_count; v++) {
        for (int i = 0; variants[v].scenarios[0].agents && i < variants[v].scenario_count; i++) {
            json_object_update_missing(
                paths, spar_rules_inner(variants[v].scenarios[i].rules)->params.values);
        }
    }
    name_params(&scope, &spar_rules_inner(variants[0].rules)->params, paths, &count, arena);
    for (int v = 0; v < tournament->variant_count; v++) {
        name_derived(&scope, variants[v].rules, &count);
        for (int i = 0; variants[v].scenarios[0].agents && i < variants[v].scenario_count; i++) {
            name_derived(&scope, variants[v].scenarios[i].rules, &count);
        }
    }
    scope.first_aggregate = names->first_aggregate = count;
    names->rows = spar_take(arena, (size_t)tournament->scenario_count, sizeof(spar_value *));
    names->is_local = spar_take(arena, (size_t)count, sizeof(bool));
    names->is_metric = spar_take(arena, (size_t)count, sizeof(bool));
    for (int v = 0; v < tournament->variant_count; v++) {
        for (int i = 0; i < spar_rules_count(variants[v].rules, SPAR_METRICS); i++) {
            names->is_metric[names->places[v][i]] = true;
        }
        fill_variant(&(naming){names, &scope, paths, arena}, &variants[v]);
    }
    return scope;
}

const spar_value *spar_names_read_row(const spar_names *names, const bool *is_read,
                                      const spar_read_match *match, int seat, spar_text *joined) {
    const spar_variant *variant = match->fixture.variant;
    spar_value *slots = names->rows[match->fixture.scenario->number];
    spar_row row = spar_row_of(&match->fixture, match->record, seat);
    for (int slot = 0; slot < SPAR_FIXED_COLUMNS; slot++) {
        if (is_read[slot] && spar_column_is_text(slot)) {
            slots[slot].text = spar_row_text(&row, slot, &joined[slot]);
        } else if (is_read[slot]) {
            spar_row_measure column = {SPAR_READ_COLUMN, slot};
            slots[slot].number = spar_measure_read(column, match, seat);
        }
    }
    for (int place = 0; place < spar_record_values(match->record); place++) {
        int slot = names->places[variant->number][place];
        if (is_read[slot]) {
            spar_row_measure value = {SPAR_READ_METRIC, place};
            slots[slot].number = spar_measure_read(value, match, seat);
        }
    }
    return slots;
}
