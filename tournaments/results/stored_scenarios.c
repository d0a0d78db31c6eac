#include "tournaments/results/stored_scenarios.h"

#include "core/util/json.h"
#include "tournaments/config/scenarios.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/system.h"

static void describe_labels(const spar_labels *labels, const char *key, json_t *object) {
    json_t *names = json_array();
    for (int i = 0; i < labels->count; i++) {
        json_array_append_new(names, json_string(labels->names[i]));
    }
    if (labels->count) {
        json_object_set(object, key, names);
    }
    json_decref(names);
}

void spar_scenarios_describe(const spar_variant *variant, json_t *object) {
    if (!variant->scenarios[0].agents) {
        return;
    }
    describe_labels(&variant->pool, "pool", object);
    describe_labels(&variant->sides, "sides", object);
    json_t *scenarios = json_array();
    for (int i = 0; i < variant->scenario_count; i++) {
        const spar_rules *rules = variant->scenarios[i].rules;
        json_array_append_new(scenarios,
                              json_pack("{sO,so}", "params", spar_rules_inner(rules)->params.values,
                                        "derived", spar_rules_schema_derived(rules)));
    }
    json_object_set_new(object, "venues", scenarios);
}

static bool restore_labels(spar_labels *labels, const json_t *names, size_t most, spar_arena *arena,
                           spar_error *error) {
    size_t count = json_array_size(names);
    if (count > most) {
        return SPAR_FAIL(error, "more than the limit of %zu names", most);
    }
    *labels = (spar_labels){spar_take(arena, count, sizeof(char *)), (int)count};
    for (size_t i = 0; i < count; i++) {
        if (!spar_json_string(json_array_get(names, i), &labels->names[i], error)) {
            return false;
        }
        labels->names[i] = spar_need(spar_arena_copy(arena, labels->names[i]));
    }
    return true;
}

static spar_rules *restore_rules(const spar_compiled *own, json_t *outline, const json_t *stored,
                                 spar_error *error) {
    json_t *params = json_object_get(stored, "params");
    if (!json_is_object(params)) {
        spar_json_mismatch(params, "parameters", error);
        return NULL;
    }
    if (own->registry) {
        return spar_rules_restore(own->registry, own->entry, params, error);
    }
    outline = spar_need(json_copy(outline));
    json_object_set(outline, "derived", json_object_get(stored, "derived"));
    spar_rules *rules = spar_rules_schema_restore(own->entry, outline, params, error);
    json_decref(outline);
    return rules;
}

bool spar_scenarios_restore(spar_variant *variant, const json_t *stored, spar_arena *arena,
                            spar_error *error) {
    if (!restore_labels(&variant->pool, json_object_get(stored, "pool"), SPAR_MAX_VARIANTS, arena,
                        error) ||
        !restore_labels(&variant->sides, json_object_get(stored, "sides"), SPAR_MAX_AGENTS, arena,
                        error) ||
        !spar_variant_lay_out(variant, arena, error)) {
        return false;
    }
    for (int i = 0; variant->scenarios[0].agents && i < variant->scenario_count; i++) {
        spar_scenario *scenario = &variant->scenarios[i];
        scenario->rules =
            restore_rules(spar_rules_inner(variant->rules), json_object_get(stored, "outline"),
                          json_array_get(json_object_get(stored, "venues"), (size_t)i), error);
        if (!scenario->rules || !spar_scenario_fits(variant, scenario, error)) {
            return SPAR_FAIL_AT(error, "venues[%d]", i);
        }
    }
    return true;
}
