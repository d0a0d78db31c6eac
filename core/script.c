/* Scripts: the first rule whose condition holds, and that has an action to give, decides. */
#include <stdio.h>

#include "core/json.h"
#include "core/player.h"
#include "core/setup.h"
#include "core/text.h"

/* A chance is kept as a count out of this many. */
enum { CERTAIN = 1 << 30, MAX_RULES = 10000 };

typedef struct rule {
    const spar_expr *condition; /* NULL for always. */
    spar_plan plan;
    spar_action action; /* SPAR_NO_ACTION if it has a plan. */
    int chance;
    const char *description;
} rule;

struct spar_script {
    rule *rules;
    int count;
};

typedef struct compiler {
    const spar_rules *rules;
    spar_setup *setup;
    spar_scope scope;
    spar_error error;
} compiler;

static bool read_options(compiler *job, json_t *options) {
    if (options && !json_is_object(options)) {
        return SPAR_FAIL_EXPECTED(&job->error, options, "an object of numbers");
    }
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value) {
        if (!spar_is_name(name) || spar_scope_has(&job->scope, name) ||
            spar_choice_find("ban|" SPAR_SCRIPT_OPTION, name) >= 0) {
            return SPAR_FAIL(&job->error, "'%s' is taken, or is not a plain name", name);
        }
        if (!json_is_number(value)) {
            spar_json_mismatch(value, "a number", &job->error);
            return SPAR_FAIL_AT(&job->error, "%s", name);
        }
        spar_scope_constant(&job->scope, "", name, value);
    }
    return true;
}

static bool read_intent(compiler *job, const json_t *source, rule *out) {
    spar_error *error = &job->error;
    const json_t *plan = json_object_get(source, "plan");
    const json_t *action = json_object_get(source, "action");
    const json_t *target = json_object_get(source, "target");
    if (!plan == !action || (action && target)) {
        return SPAR_FAIL(error, "expected either \"action\", or \"plan\" with an optional target");
    }
    const char *name = NULL;
    int index = spar_json_string(plan ? plan : action, &name, error)
                    ? spar_rules_expect(job->rules, plan ? SPAR_PLANS : SPAR_ACTIONS, name, error)
                    : -1;
    if (index < 0) {
        return SPAR_FAIL_AT(error, plan ? "plan" : "action");
    }
    int64_t aim = SPAR_ANY_TARGET;
    if (target && !spar_json_integer(target, 0, INT32_MAX, &aim, error)) {
        return SPAR_FAIL_AT(error, "target");
    }
    out->plan = (spar_plan){index, (int32_t)aim};
    out->action = plan ? SPAR_NO_ACTION : index;
    out->description = name;
    return true;
}

static bool check_help(const json_t *source, spar_error *error) {
    const json_t *help = json_object_get(source, "help");
    const char *text = NULL;
    return !help || spar_json_string(help, &text, error) || SPAR_FAIL_AT(error, "help");
}

static bool read_rule(compiler *job, const json_t *source, rule *out) {
    spar_error *error = &job->error;
    if (!spar_json_object(source, "if|plan|target|action|chance|help", error) ||
        !check_help(source, error) || !read_intent(job, source, out)) {
        return false;
    }
    double chance = 1;
    const json_t *odds = json_object_get(source, "chance");
    if (odds && !spar_json_number(odds, 0, 1, &chance, error)) {
        return SPAR_FAIL_AT(error, "chance");
    }
    out->chance = (int)(chance * CERTAIN);
    const json_t *condition = json_object_get(source, "if");
    const char *text = "";
    if (condition) {
        if (spar_json_string(condition, &text, error)) {
            out->condition = spar_expr_compile(text, &job->scope, job->setup->pool, error);
        }
        if (!out->condition) {
            return SPAR_FAIL_AT(error, "if");
        }
    }
    const char *help = spar_json_get_string(source, "help");
    out->description =
        spar_setup_format(job->setup, "%s%s%s%s%s%s", out->description, condition ? " if " : "",
                          text, *help ? " (" : "", help, *help ? ")" : "");
    return true;
}

static bool read_script(compiler *job, const json_t *source, spar_script *script) {
    spar_error *error = &job->error;
    if (!spar_json_format(source, 1, error) ||
        !spar_json_object(source, "format|help|options|rules", error) ||
        !check_help(source, error)) {
        return false;
    }
    if (!read_options(job, json_object_get(source, "options"))) {
        return SPAR_FAIL_AT(error, "options");
    }
    const json_t *rules = json_object_get(source, "rules");
    if (json_array_size(rules) < 1 || json_array_size(rules) > MAX_RULES) {
        spar_json_mismatch(rules, "a list of 1 to 10000 rules", error);
        return SPAR_FAIL_AT(error, "rules");
    }
    script->count = (int)json_array_size(rules);
    script->rules = spar_setup_alloc(job->setup, (size_t)script->count, sizeof(rule));
    if (!script->rules) {
        return SPAR_FAIL_MEMORY(error);
    }
    for (int i = 0; i < script->count; i++) {
        if (!read_rule(job, json_array_get(rules, (size_t)i), &script->rules[i])) {
            return SPAR_FAIL_AT(error, "rules[%d]", i);
        }
    }
    return true;
}

static spar_scope script_scope(const spar_rules *rules) {
    spar_scope scope = spar_scope_new(rules);
    int features = spar_rules_count(rules, SPAR_FEATURES);
    spar_scope_number(&scope, "", "seat", features + SPAR_SLOT_SEAT);
    spar_scope_number(&scope, "", "ticks", features + SPAR_SLOT_TICKS);
    for (int i = 0; i < features; i++) {
        spar_scope_number(&scope, "", spar_rules_name(rules, SPAR_FEATURES, i), i);
    }
    return scope;
}

const spar_script *spar_setup_script(spar_setup *setup, const char *path, ...) {
    char full[SPAR_MAX_PARAM_PATH];
    va_list arguments;
    va_start(arguments, path);
    vsnprintf(full, sizeof full, path, arguments);
    va_end(arguments);
    const json_t *source = spar_setup_value(setup, SPAR_SCRIPT, full);
    spar_script *script = spar_setup_alloc(setup, 1, sizeof *script);
    if (!setup->agent || !json_is_object(source) || !script) {
        return NULL;
    }
    compiler job = {setup->agent->rules, setup, .scope = script_scope(setup->agent->rules)};
    if (!read_script(&job, source, script)) {
        spar_setup_fail(setup, "%s: %s", spar_json_get_string(setup->agent->origins, full),
                        job.error.message);
    }
    spar_scope_free(&job.scope);
    return setup->failed ? NULL : script;
}

static void fill_slots(spar_seated *self, const spar_state *state) {
    const spar_rules *rules = self->player.rules;
    int features = spar_rules_count(rules, SPAR_FEATURES);
    spar_state_features(rules, state, state->mover, self->features);
    for (int i = 0; i < features; i++) {
        self->slots[i].number = (double)self->features[i];
    }
    self->slots[features + SPAR_SLOT_SEAT].number = state->mover;
    self->slots[features + SPAR_SLOT_TICKS].number = state->ticks;
}

static spar_action rule_action(const rule *candidate, spar_seated *self, const spar_state *state) {
    if (candidate->action == SPAR_NO_ACTION) {
        return spar_player_plan_action(&self->player, state, candidate->plan);
    }
    int count = spar_player_legal(&self->player, state, self->actions);
    for (int i = 0; i < count; i++) {
        if (self->actions[i] == candidate->action) {
            return candidate->action;
        }
    }
    return SPAR_NO_ACTION;
}

/* `held` keeps a plan's kind plus one, so that zero means none. */
static spar_action continue_chain(spar_player *player, const spar_state *state,
                                  const spar_plan *held) {
    if (!state->chain || !held->kind) {
        return SPAR_NO_ACTION;
    }
    return spar_player_plan_action(player, state, (spar_plan){held->kind - 1, held->target});
}

spar_action spar_script_choose(const spar_script *script, spar_player *player,
                               const spar_state *state, spar_plan *held) {
    spar_seated *self = spar_player_inner(player);
    bool noted = player->tracing && state == player->view;
    spar_action action = continue_chain(player, state, held);
    if (action != SPAR_NO_ACTION) {
        if (noted) {
            spar_player_note(player, "goes on with %s",
                             spar_rules_name(player->rules, SPAR_PLANS, held->kind - 1));
        }
        return action;
    }
    *held = (spar_plan){0};
    bool filled = false;
    for (int i = 0; i < script->count; i++) {
        const rule *candidate = &script->rules[i];
        if (candidate->condition && !filled) {
            fill_slots(self, state);
            filled = true;
        }
        if (candidate->condition && !spar_expr_holds(candidate->condition, self->slots)) {
            continue;
        }
        action = rule_action(candidate, self, state);
        if (action == SPAR_NO_ACTION ||
            (candidate->chance < CERTAIN &&
             spar_rng_below(&player->rng, CERTAIN) >= candidate->chance)) {
            continue;
        }
        if (candidate->action == SPAR_NO_ACTION) {
            *held = (spar_plan){candidate->plan.kind + 1, candidate->plan.target};
        }
        if (noted) {
            spar_player_note(player, "rules[%d]: %s", i, candidate->description);
        }
        return action;
    }
    if (noted) {
        spar_player_note(player, "no rule fired, so it takes the first legal action");
    }
    spar_player_legal(player, state, self->actions);
    return self->actions[0];
}
