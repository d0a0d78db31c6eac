/* Compiles a personality's JSON. */
#include "core/player/personality.h"

#include "core/expr/expr_tree.h"
#include "core/util/json.h"

static void add_plan_names(spar_script_compiler *job) {
    int extra = spar_rules_count(job->rules, SPAR_FEATURES);
    spar_scope_number(&job->scope, "", "since_thought", extra + SPAR_SLOT_SINCE_THOUGHT);
    spar_scope_number(&job->scope, "plan.", "held", extra + SPAR_SLOT_HELD);
    spar_scope_number(&job->scope, "plan.", "target", extra + SPAR_SLOT_TARGET);
    for (int i = 0; i < spar_rules_count(job->rules, SPAR_PLAN_FEATURES); i++) {
        spar_scope_number(&job->scope, "plan.", spar_rules_name(job->rules, SPAR_PLAN_FEATURES, i),
                          extra + SPAR_EXTRA_SLOTS + i);
    }
}

static bool read_formula(spar_script_compiler *job, const json_t *source, const char *key,
                         spar_formula *out) {
    if (!spar_script_read_expr(job, source, key, &out->expr)) {
        return false;
    }
    int first = spar_rules_count(job->rules, SPAR_FEATURES) + SPAR_EXTRA_SLOTS;
    out->reads_plan_features = spar_expr_reads(out->expr, first, INT32_MAX);
    return true;
}

static bool read_score(spar_script_compiler *job, const json_t *source, spar_score_rule *out) {
    const json_t *score = json_object_get(source, "score");
    if (!json_is_number(score) && !json_is_string(score)) {
        return SPAR_FAIL_KEY(&job->error, "score", score, "a number or an expression");
    }
    out->fixed_score = json_number_value(score);
    return json_is_number(score) || read_formula(job, source, "score", &out->score);
}

static bool read_rule(spar_script_compiler *job, const json_t *source, spar_score_rule *out) {
    if (!spar_json_object(source, "plan|target|if|score|wait|help", &job->error) ||
        !spar_script_read_plan(job, source, &out->plan) ||
        !read_formula(job, source, "if", &out->condition) || !read_score(job, source, out)) {
        return false;
    }
    const json_t *wait = json_object_get(source, "wait");
    if (wait && !json_is_boolean(wait)) {
        return SPAR_FAIL_KEY(&job->error, "wait", wait, "true or false");
    }
    out->waits = json_is_true(wait);
    out->description = spar_script_describe(job, source, ", as ", "");
    return out->description != NULL;
}

static bool read_trigger(spar_script_compiler *job, const json_t *source, spar_trigger *out) {
    if (!spar_json_object(source, "if|changed|help", &job->error)) {
        return false;
    }
    out->is_condition = json_object_get(source, "if") != NULL;
    if (out->is_condition == (json_object_get(source, "changed") != NULL)) {
        return SPAR_FAIL(&job->error, "expected either \"if\" or \"changed\"");
    }
    if (!read_formula(job, source, out->is_condition ? "if" : "changed", &out->watched)) {
        return false;
    }
    const char *change =
        spar_setup_format(job->setup, "%s has changed", spar_json_get_string(source, "changed"));
    out->description = spar_script_describe(job, source, "", change);
    return out->description != NULL;
}

static bool read_rules(spar_script_compiler *job, const json_t *source,
                       spar_whole_personality *whole) {
    const json_t *list = NULL;
    if (!spar_script_read_list(job, source, "scores", 1, &list)) {
        return false;
    }
    whole->rules = spar_setup_alloc(job->setup, json_array_size(list), sizeof *whole->rules);
    for (int i = 0; whole->rules && i < (int)json_array_size(list); i++) {
        spar_score_rule rule = {0};
        if (!read_rule(job, json_array_get(list, (size_t)i), &rule)) {
            return SPAR_FAIL_AT(&job->error, "scores[%d]", i);
        }
        if (rule.plan.kind >= 0) {
            whole->rules[whole->rule_count++] = rule;
        }
    }
    /* All that the game offers, a plan of its own for each rule, and the held one. */
    whole->personality.max_wishes = job->rules->max_plans + whole->rule_count + 1;
    return true;
}

static bool read_triggers(spar_script_compiler *job, const json_t *source,
                          spar_whole_personality *whole) {
    const json_t *list = NULL;
    if (!spar_script_read_list(job, source, "rethink", 0, &list)) {
        return false;
    }
    whole->personality.triggers = (int)json_array_size(list);
    whole->triggers = spar_setup_alloc(job->setup, json_array_size(list), sizeof *whole->triggers);
    for (int i = 0; whole->triggers && i < whole->personality.triggers; i++) {
        if (!read_trigger(job, json_array_get(list, (size_t)i), &whole->triggers[i])) {
            return SPAR_FAIL_AT(&job->error, "rethink[%d]", i);
        }
    }
    return true;
}

static bool read_personality(spar_script_compiler *job, const json_t *source,
                             spar_whole_personality *whole) {
    if (!spar_is_personality(source) && json_object_get(source, "rules")) {
        return SPAR_FAIL(&job->error,
                         "expected a personality, with \"scores\", but this is a script");
    }
    if (!spar_script_read_head(job, source, "format|help|options|" SPAR_PERSONALITY_KEYS,
                               "ban|since_thought|" SPAR_PERSONALITY_OPTION "|" SPAR_TRAITS)) {
        return false;
    }
    /* These two lists are read first, because they have no plan to ask about. */
    spar_personality *out = &whole->personality;
    out->reflexes = spar_script_read_rules(job, source, "reflexes", 0, "by reflex: ");
    out->otherwise =
        out->reflexes ? spar_script_read_rules(job, source, "otherwise", 0, "meanwhile: ") : NULL;
    add_plan_names(job);
    return out->otherwise && read_rules(job, source, whole) && read_triggers(job, source, whole);
}

const spar_personality *spar_setup_personality(spar_setup *setup, const char *path, ...) {
    SPAR_FORMAT_PATH(full, path);
    const json_t *source = spar_setup_value(setup, SPAR_PERSONALITY, full);
    spar_whole_personality *whole = spar_setup_alloc(setup, 1, sizeof *whole);
    if (!setup->agent || !json_is_object(source) || !whole) {
        return NULL;
    }
    spar_script_compiler job = spar_script_begin(setup);
    spar_script_end(&job, full, read_personality(&job, source, whole));
    return setup->failed ? NULL : &whole->personality;
}
