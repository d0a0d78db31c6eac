#include "tournaments/analysis/claim_names.h"

#include <math.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/schedule/rows.h"
#include "tournaments/util/system.h"

/* Joins names as "a|b", or gives NULL if one of them would not survive that. */
static const char *choices_of(json_t *set, spar_arena *arena) {
    spar_text joined = {0};
    bool ok = true;
    const char *name;
    json_t *unused;
    json_object_foreach(set, name, unused) {
        ok = ok && !strchr(name, '|');
        spar_text_add(&joined, "%s%s", joined.length ? "|" : "", name);
    }
    const char *choices = ok ? spar_need(spar_arena_copy(arena, spar_text_string(&joined))) : NULL;
    spar_text_free(&joined);
    json_decref(set);
    return choices;
}

static void add_labels(json_t *set, const spar_labels *labels) {
    json_object_set(set, spar_label_at(labels, 0), json_true());
    for (int i = 1; i < labels->count; i++) {
        json_object_set(set, labels->names[i], json_true());
    }
}

static void name_columns(spar_scope *scope, const spar_tournament *tournament, spar_arena *arena) {
    json_t *variants = json_object();
    json_t *agents = json_object();
    json_t *endings = json_object();
    json_t *opponents = json_pack("{sb}", "-", true);
    json_t *entries = json_object();
    json_t *sides = json_object();
    json_t *opponent_sides = json_pack("{sb}", "-", true);
    bool are_single = true; /* No row has several opponents. */
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        are_single = are_single && variant->schedule.seats <= 2;
        json_object_set(variants, variant->name, json_true());
        add_labels(entries, &variant->pool);
        add_labels(sides, &variant->sides);
        for (int i = 0; i < variant->schedule.agents; i++) {
            json_object_set(agents, variant->entrants[i].name, json_true());
        }
        for (int i = SPAR_END_SKIPPED; i < spar_rules_count(variant->rules, SPAR_ENDINGS); i++) {
            json_object_set(endings, spar_ending_name(variant->rules, i), json_true());
        }
    }
    json_object_update(opponents, agents);
    const char *opponent_names = choices_of(opponents, arena);
    json_object_update(opponent_sides, sides);
    const char *side_names = choices_of(opponent_sides, arena);
    spar_scope_text(scope, "pool", SPAR_SLOT_POOL, choices_of(entries, arena));
    spar_scope_text(scope, "side", SPAR_SLOT_SIDE, choices_of(sides, arena));
    spar_scope_text(scope, "opponent_side", SPAR_SLOT_OPPONENT_SIDE,
                    are_single ? side_names : NULL);
    spar_scope_text(scope, "variant", SPAR_SLOT_VARIANT, choices_of(variants, arena));
    spar_scope_text(scope, "agent", SPAR_SLOT_AGENT, choices_of(agents, arena));
    spar_scope_text(scope, "opponent", SPAR_SLOT_OPPONENT, are_single ? opponent_names : NULL);
    spar_scope_text(scope, "outcome", SPAR_SLOT_OUTCOME, "win|draw|loss");
    spar_scope_text(scope, "status", SPAR_SLOT_STATUS,
                    "ok|crash|timeout|illegal|opponent_fault|game_fault|skipped");
    spar_scope_text(scope, "end", SPAR_SLOT_END, choices_of(endings, arena));
    spar_scope_number(scope, "", "seed", SPAR_SLOT_SEED);
    spar_scope_number(scope, "", "match_id", SPAR_SLOT_MATCH_ID);
    spar_scope_number(scope, "", "seat", SPAR_SLOT_ROW_SEAT);
    spar_scope_number(scope, "", "score", SPAR_SLOT_SCORE);
    spar_scope_number(scope, "", "rank", SPAR_SLOT_RANK);
    spar_scope_number(scope, "", "ticks", SPAR_SLOT_ROW_TICKS);
    spar_scope_number(scope, "", "decisions", SPAR_SLOT_DECISIONS);
    spar_scope_number(scope, "", "used_random", SPAR_SLOT_USED_RANDOM);
}

/* The slot of a name that any variant may have, given at its first mention. */
static int slot_for(spar_scope *scope, const char *prefix, const char *name, int *count) {
    spar_text full = {0};
    spar_text_add(&full, "%s%s", prefix, name);
    int slot = spar_scope_slot(scope, spar_text_string(&full));
    spar_text_free(&full);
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
static void name_params(spar_scope *scope, const spar_params *table, json_t *paths, int *count) {
    const char *path;
    json_t *value;
    json_object_foreach(paths, path, value) {
        spar_text forms[2] = {{0}};
        spar_text_add(&forms[0], ",param.%s", path);
        spar_param_column(&forms[1], path);
        for (int i = 0; i < 2; i++) {
            const char *name = (char *)spar_need(forms[i].data) + 1;
            if (json_is_string(value)) {
                const spar_param *param = spar_params_entry(table, path);
                spar_scope_text(scope, name, *count, param ? param->choices : NULL);
            } else if (!json_is_array(value)) {
                spar_scope_number(scope, "", name, *count);
            }
            spar_text_free(&forms[i]);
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
    for (int slot = SPAR_FIXED_SLOTS; slot < names->first_aggregate; slot++) {
        slots[slot].number = NAN;
    }
    slots[SPAR_SLOT_VARIANT].text = variant->name;
    slots[SPAR_SLOT_POOL].text = spar_label_at(&variant->pool, 0);
    int slot = names->first_setting;
    const char *path;
    json_t *kind;
    json_object_foreach(job->paths, path, kind) {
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
    int count = SPAR_FIXED_SLOTS;
    names->places = spar_take(arena, (size_t)tournament->variant_count, sizeof(int *));
    names->slots = spar_take(arena, (size_t)tournament->variant_count, sizeof(spar_value *));
    for (int v = 0; v < tournament->variant_count; v++) {
        names->places[v] = place_values(&scope, variants[v].rules, &count, arena);
    }
    names->first_setting = count;
    json_t *paths = spar_param_paths(tournament, false);
    for (int v = 0; v < tournament->variant_count; v++) {
        for (int i = 0; variants[v].scenarios[0].agents && i < variants[v].scenario_count; i++) {
            json_object_update_missing(
                paths, spar_rules_inner(variants[v].scenarios[i].rules)->params.values);
        }
    }
    name_params(&scope, &spar_rules_inner(variants[0].rules)->params, paths, &count);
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
    json_decref(paths);
    return scope;
}

spar_value *spar_names_row(const spar_names *names, const spar_fixture *fixture,
                           const spar_record *record, int seat, spar_text joined[2]) {
    const spar_rules *rules = fixture->variant->rules;
    const spar_seat_record *own = spar_record_seat(record, seat);
    spar_value *slots = names->rows[fixture->scenario->number];
    slots[SPAR_SLOT_SEED].number = (double)fixture->seed;
    slots[SPAR_SLOT_MATCH_ID].number = (double)fixture->id;
    slots[SPAR_SLOT_ROW_SEAT].number = fixture->variant->has_no_seats ? NAN : (double)seat;
    slots[SPAR_SLOT_POOL].text = spar_label_at(&fixture->variant->pool, fixture->scenario->pool);
    slots[SPAR_SLOT_AGENT].text = spar_fixture_entrant(fixture, seat)->name;
    slots[SPAR_SLOT_OPPONENT].text = spar_fixture_opponents(fixture, seat, &joined[0]);
    slots[SPAR_SLOT_SIDE].text = spar_label_at(&fixture->variant->sides, fixture->sides[seat]);
    slots[SPAR_SLOT_OPPONENT_SIDE].text = spar_fixture_opponent_sides(fixture, seat, &joined[1]);
    slots[SPAR_SLOT_OUTCOME].text = spar_outcome_name(own->result.outcome);
    slots[SPAR_SLOT_STATUS].text = spar_status_name((spar_status)own->status);
    slots[SPAR_SLOT_END].text = spar_ending_name(rules, record->ending);
    slots[SPAR_SLOT_SCORE].number = (double)own->result.score / SPAR_ONE;
    slots[SPAR_SLOT_RANK].number = own->result.rank;
    slots[SPAR_SLOT_ROW_TICKS].number = spar_count_value(record->ticks);
    slots[SPAR_SLOT_DECISIONS].number = spar_count_value(own->decisions);
    slots[SPAR_SLOT_USED_RANDOM].number = record->used_random;
    const int *places = names->places[fixture->variant->number];
    int values = spar_rules_count(rules, SPAR_METRICS) + spar_rules_count(rules, SPAR_TAGS);
    for (int i = 0; i < values; i++) {
        slots[places[i]].number = spar_seat_value(fixture->variant, own, i);
    }
    return slots;
}
