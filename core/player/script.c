/* Scripts: the first rule whose condition holds, and that has an action to give, decides. */
#include "core/player/script.h"

#include "core/util/json.h"
#include "core/util/text.h"

/* A chance is kept as a count out of this many. */
enum { CERTAIN = 1 << 30 };

typedef struct rule {
    const spar_expr *condition; /* NULL for always. */
    spar_plan plan;
    spar_action action; /* SPAR_NO_ACTION if it has a plan. */
    int chance;
    const char *description;
} rule;

struct spar_script {
    const char *key;
    rule *rules;
    int count;
};

static bool read_options(spar_script_compiler *job, json_t *options, const char *reserved) {
    if (options && !json_is_object(options)) {
        return SPAR_FAIL_EXPECTED(&job->error, options, "an object of numbers");
    }
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value) {
        if (!spar_is_name(name) || spar_scope_has(&job->scope, name) ||
            spar_choice_find(reserved, name) >= 0) {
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

static bool check_help(const json_t *source, spar_error *error) {
    const json_t *help = json_object_get(source, "help");
    const char *text = NULL;
    return !help || spar_json_string(help, &text, error) || SPAR_FAIL_AT(error, "help");
}

bool spar_script_read_head(spar_script_compiler *job, const json_t *source, const char *keys,
                           const char *reserved) {
    spar_error *error = &job->error;
    return spar_json_format(source, 1, error) && spar_json_object(source, keys, error) &&
           check_help(source, error) &&
           (read_options(job, json_object_get(source, "options"), reserved) ||
            SPAR_FAIL_AT(error, "options"));
}

static int read_name(spar_script_compiler *job, const json_t *source, spar_list list) {
    const char *key = spar_list_noun(list);
    const char *name = NULL;
    int index = spar_json_string(json_object_get(source, key), &name, &job->error)
                    ? spar_rules_expect(job->rules, list, name, &job->error)
                    : -1;
    if (index < 0) {
        spar_error_locate(&job->error, "%s", key);
    }
    return index;
}

bool spar_script_read_plan(spar_script_compiler *job, const json_t *source, spar_plan *plan) {
    const json_t *target = json_object_get(source, "target");
    int64_t aim = SPAR_ANY_TARGET;
    int kind = read_name(job, source, SPAR_PLANS);
    if (kind < 0) {
        return false;
    }
    if (target && !spar_json_integer(target, 0, INT32_MAX, &aim, &job->error)) {
        return SPAR_FAIL_AT(&job->error, "target");
    }
    *plan = (spar_plan){kind, (int32_t)aim};
    return true;
}

bool spar_script_read_expr(spar_script_compiler *job, const json_t *source, const char *key,
                           const spar_expr **expr) {
    const json_t *member = json_object_get(source, key);
    const char *text = NULL;
    if (!member) {
        return true;
    }
    *expr = spar_json_string(member, &text, &job->error)
                ? spar_expr_compile(text, &job->scope, job->setup->arena, &job->error)
                : NULL;
    return *expr || SPAR_FAIL_AT(&job->error, "%s", key);
}

const char *spar_script_describe(spar_script_compiler *job, const json_t *source,
                                 const char *words) {
    if (!check_help(source, &job->error)) {
        return NULL;
    }
    const char *condition = spar_json_get_string(source, "if");
    const char *help = spar_json_get_string(source, "help");
    return spar_setup_format(job->setup, "%s%s%s%s%s%s", words, *condition ? " if " : "", condition,
                             *help ? " (" : "", help, *help ? ")" : "");
}

static bool read_intent(spar_script_compiler *job, const json_t *source, rule *out) {
    const json_t *plan = json_object_get(source, "plan");
    const json_t *action = json_object_get(source, "action");
    if (!plan == !action || (action && json_object_get(source, "target"))) {
        return SPAR_FAIL(&job->error,
                         "expected either \"action\", or \"plan\" with an optional target");
    }
    out->action = plan ? SPAR_NO_ACTION : read_name(job, source, SPAR_ACTIONS);
    out->description = json_string_value(plan ? plan : action);
    return plan ? spar_script_read_plan(job, source, &out->plan) : out->action >= 0;
}

static bool read_rule(spar_script_compiler *job, const json_t *source, rule *out) {
    spar_error *error = &job->error;
    if (!spar_json_object(source, "if|plan|target|action|chance|help", error) ||
        !read_intent(job, source, out) ||
        !spar_script_read_expr(job, source, "if", &out->condition)) {
        return false;
    }
    double chance = 1;
    const json_t *odds = json_object_get(source, "chance");
    if (odds && !spar_json_number(odds, 0, 1, &chance, error)) {
        return SPAR_FAIL_AT(error, "chance");
    }
    out->chance = (int)(chance * CERTAIN);
    out->description = spar_script_describe(job, source, out->description);
    return out->description != NULL;
}

bool spar_script_read_list(spar_script_compiler *job, const json_t *source, const char *key,
                           size_t fewest, const json_t **list) {
    *list = json_object_get(source, key);
    size_t count = json_array_size(*list);
    if ((*list && !json_is_array(*list)) || count < fewest || count > SPAR_MAX_RULES) {
        spar_json_mismatch(*list,
                           fewest ? "a list of 1 to 10000 rules" : "a list of up to 10000 rules",
                           &job->error);
        return SPAR_FAIL_AT(&job->error, "%s", key);
    }
    return true;
}

const spar_script *spar_script_read_rules(spar_script_compiler *job, const json_t *source,
                                          const char *key, size_t fewest) {
    const json_t *list = NULL;
    if (!spar_script_read_list(job, source, key, fewest, &list)) {
        return NULL;
    }
    spar_script *script = spar_setup_alloc(job->setup, 1, sizeof *script);
    rule *rules = spar_setup_alloc(job->setup, json_array_size(list), sizeof *rules);
    if (!script || !rules) {
        return NULL;
    }
    *script = (spar_script){key, rules, (int)json_array_size(list)};
    for (int i = 0; i < script->count; i++) {
        if (!read_rule(job, json_array_get(list, (size_t)i), &rules[i])) {
            spar_error_locate(&job->error, "%s[%d]", key, i);
            return NULL;
        }
    }
    return script;
}

spar_script_compiler spar_script_begin(spar_setup *setup) {
    const spar_rules *rules = setup->agent->rules;
    spar_script_compiler job = {rules, setup, spar_scope_new(rules)};
    int features = spar_rules_count(rules, SPAR_FEATURES);
    spar_scope_number(&job.scope, "", "seat", features + SPAR_SLOT_SEAT);
    spar_scope_number(&job.scope, "", "ticks", features + SPAR_SLOT_TICKS);
    for (int i = 0; i < features; i++) {
        spar_scope_number(&job.scope, "", spar_rules_name(rules, SPAR_FEATURES, i), i);
    }
    return job;
}

void spar_script_end(spar_script_compiler *job, const char *path, bool ok) {
    if (!ok) {
        spar_setup_fail(job->setup, "%s: %s",
                        spar_json_get_string(job->setup->agent->origins, path), job->error.message);
    }
    spar_scope_free(&job->scope);
}

const spar_script *spar_setup_script(spar_setup *setup, const char *path, ...) {
    SPAR_FORMAT_PATH(full, path);
    const json_t *source = spar_setup_value(setup, SPAR_SCRIPT, full);
    if (!setup->agent || !json_is_object(source)) {
        return NULL;
    }
    spar_script_compiler job = spar_script_begin(setup);
    const spar_script *script = NULL;
    if (spar_is_personality(source)) {
        spar_error_set(&job.error, "expected a script, with \"rules\", but this is a personality");
    } else if (spar_script_read_head(&job, source, "format|help|options|rules",
                                     "ban|" SPAR_SCRIPT_OPTION)) {
        script = spar_script_read_rules(&job, source, "rules", 1);
    }
    spar_script_end(&job, full, script != NULL);
    return setup->failed ? NULL : script;
}

void spar_script_fill_slots(spar_seated *self, const spar_state *state) {
    if (state == self->view && self->slots_hold_view) {
        return;
    }
    const spar_rules *rules = self->player.rules;
    int features = spar_rules_length(rules, SPAR_FEATURES);
    spar_state_features(rules, state, state->mover, self->features);
    for (int i = 0; i < features; i++) {
        self->slots[i].number = (double)self->features[i];
    }
    self->slots[features + SPAR_SLOT_SEAT].number = state->mover;
    self->slots[features + SPAR_SLOT_TICKS].number = state->ticks;
    self->slots_hold_view = state == self->view;
}

/* The legal actions of one state, which are listed only if a rule asks, and then once. */
typedef struct choices {
    const spar_action *actions; /* NULL until then. */
    int count;
} choices;

static choices choices_in(spar_seated *self, const spar_state *state) {
    if (state == self->view && self->player.legal_count) {
        return (choices){self->legal, self->player.legal_count};
    }
    return (choices){self->actions, spar_player_legal(&self->player, state, self->actions)};
}

static spar_action rule_action(const rule *candidate, spar_seated *self, const spar_state *state,
                               choices *legal) {
    if (candidate->action == SPAR_NO_ACTION) {
        return spar_player_plan_action(&self->player, state, candidate->plan);
    }
    *legal = legal->actions ? *legal : choices_in(self, state);
    for (int i = 0; i < legal->count; i++) {
        if (legal->actions[i] == candidate->action) {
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

spar_action spar_script_try(const spar_script *script, spar_player *player, const spar_state *state,
                            spar_plan *held) {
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
    choices legal = {0};
    for (int i = 0; i < script->count; i++) {
        const rule *candidate = &script->rules[i];
        if (candidate->condition && !filled) {
            spar_script_fill_slots(self, state);
            filled = true;
        }
        if (candidate->condition && !spar_expr_holds(candidate->condition, self->slots)) {
            continue;
        }
        action = rule_action(candidate, self, state, &legal);
        if (action == SPAR_NO_ACTION ||
            (candidate->chance < CERTAIN &&
             spar_rng_below(&player->rng, CERTAIN) >= candidate->chance)) {
            continue;
        }
        if (candidate->action == SPAR_NO_ACTION) {
            *held = (spar_plan){candidate->plan.kind + 1, candidate->plan.target};
        }
        if (noted) {
            spar_player_note(player, "%s[%d]: %s", script->key, i, candidate->description);
        }
        return action;
    }
    return SPAR_NO_ACTION;
}

spar_action spar_script_choose(const spar_script *script, spar_player *player,
                               const spar_state *state, spar_plan *held) {
    spar_action action = spar_script_try(script, player, state, held);
    if (action != SPAR_NO_ACTION) {
        return action;
    }
    if (state == player->view) {
        spar_player_note(player, "no rule fired, so it takes the first legal action");
    }
    return choices_in(spar_player_inner(player), state).actions[0];
}
