#include "core/engine/rules.h"

#include <assert.h>

#include "core/engine/setup.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "spar/integers.h"

enum { DEFAULT_MAX_DECISIONS = 1000000 };

static bool apply_defaults(spar_params *params, const spar_asset *file, spar_error *error) {
    json_auto_t *defaults = spar_json_parse(file->bytes, file->size, error);
    bool ok = defaults && spar_params_apply(params, defaults, error);
    return ok || SPAR_FAIL_AT(error, "%s", file->path);
}

/* Whether the path is configs/games/<game>.json, or lies in configs/games/<game>/. */
static bool holds_defaults(const char *path, const char *game) {
    static const char folder[] = "configs/games/";
    if (!spar_string_starts(path, folder) || !spar_string_starts(path + strlen(folder), game)) {
        return false;
    }
    const char *rest = path + strlen(folder) + strlen(game);
    return *rest == '/' || strcmp(rest, ".json") == 0;
}

bool spar_game_defaults(const spar_game_entry *game, spar_params *params, spar_error *error) {
    if (!spar_params_init(params, game->table.params, "parameter", error)) {
        return SPAR_FAIL_AT(error, "%s", game->table.name);
    }
    const char *own = game->table.defaults;
    bool ok = !own ||
              apply_defaults(params, &(spar_asset){"the game's defaults", own, strlen(own)}, error);
    for (const spar_asset *file = spar_bundle_assets; ok && game->is_bundled && file->path;
         file++) {
        ok = !holds_defaults(file->path, game->table.name) || apply_defaults(params, file, error);
    }
    return ok;
}

static void check_streams(const spar_rules *rules, spar_setup *setup) {
    for (int i = 0; i < spar_rules_count(rules, SPAR_STREAMS); i++) {
        const spar_item *stream = spar_rules_item(rules, SPAR_STREAMS, i);
        if (stream->offset % 8 || stream->offset < sizeof(spar_state) ||
            stream->offset + sizeof(spar_rng) > rules->state_size) {
            spar_setup_fail(setup, "the stream '%s' is not a spar_rng inside the state",
                            stream->name);
        }
    }
}

const char *spar_rules_role(const spar_rules *rules, const char *role) {
    int index = spar_rules_find(rules, SPAR_ROLES, role);
    return index < 0 ? NULL : spar_rules_help(rules, SPAR_ROLES, index);
}

static void check_roles(const spar_rules *rules, spar_setup *setup) {
    for (int i = 0; i < spar_rules_count(rules, SPAR_ROLES); i++) {
        const spar_item *role = spar_rules_item(rules, SPAR_ROLES, i);
        /* The tags of these come and go with the rows of a table, and the last gives a reason. */
        bool is_free = spar_choice_find("staples|junk|unequal_seats", role->name) >= 0;
        if (!is_free && spar_rules_find(rules, SPAR_METRICS, role->help) < 0 &&
            spar_rules_find(rules, SPAR_ENDINGS, role->help) < 0 &&
            !spar_params_get(setup->params, role->help)) {
            spar_setup_fail(setup, "the role '%s' names '%s', which the game does not have",
                            role->name, role->help);
        }
    }
}

static void check_declarations(const spar_rules *rules, spar_setup *setup) {
    const spar_game *game = rules->game;
    const struct {
        bool wrong;
        const char *lack;
    } needs[] = {
        {!rules->seats, "calls no spar_setup_shape"},
        {!spar_rules_count(rules, SPAR_ACTIONS) && !spar_rules_are_external(rules),
         "declares no action"},
        {!spar_rules_count(rules, SPAR_ENDINGS), "declares no ending"},
        {spar_rules_count(rules, SPAR_PLANS) && !game->plan_action, "has plans but no plan_action"},
        {spar_rules_count(rules, SPAR_FEATURES) && !game->features, "has no features function"},
        {spar_rules_count(rules, SPAR_PLAN_FEATURES) && !game->plan_features,
         "has no plan_features function"},
        {spar_rules_count(rules, SPAR_METRICS) && !game->metrics, "has no metrics function"},
        {!game->hide != !game->sample, "needs both hide and sample, or neither"},
    };
    for (int i = 0; i < SPAR_COUNT(needs); i++) {
        if (needs[i].wrong) {
            spar_setup_fail(setup, "the game %s %s", game->name, needs[i].lack);
        }
    }
    check_streams(rules, setup);
    check_roles(rules, setup);
}

/* Only the game knows which seats it has, and it shows that by asking for their values. */
static void check_seat_values(spar_setup *setup) {
    SPAR_EACH_KEY(setup->params->values, path) {
        const spar_param *param = spar_params_entry(setup->params, path);
        if ((param->flags & SPAR_PER_SEAT) && spar_params_shared_path(path) != path &&
            !json_object_get(setup->read, path)) {
            spar_setup_fail(setup, "%s: the game has no such seat", path);
        }
    }
}

static bool run_compile(spar_compiled *compiled, spar_error *error) {
    spar_rules *rules = &compiled->rules;
    spar_setup setup = {.params = &compiled->params,
                        .arena = &compiled->arena,
                        .rules = compiled,
                        .read = json_object(),
                        .error = error};
    void *data = spar_setup_alloc(&setup, 1, compiled->table.data_size);
    if (!data || !setup.read) {
        json_decref(setup.read);
        return SPAR_FAIL_MEMORY(error);
    }
    rules->data = data;
    compiled->table.compile(data, &setup);
    check_declarations(rules, &setup);
    check_seat_values(&setup);
    json_decref(setup.read);

    int plans = spar_rules_count(rules, SPAR_PLANS);
    rules->max_actions = spar_rules_count(rules, SPAR_ACTIONS);
    rules->max_plans = plans ? spar_max(rules->max_plans, plans) : 0;
    rules->has_secrets = compiled->table.hide != NULL;
    return !setup.failed;
}

spar_rules *spar_rules_compile(const spar_registry *registry, const spar_game_entry *game,
                               const spar_params *params, spar_error *error) {
    spar_arena arena = {.has_own_pages = true};
    spar_compiled *compiled = spar_arena_alloc(&arena, 1, sizeof *compiled);
    if (!compiled) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    compiled->arena = arena;
    compiled->registry = registry;
    compiled->entry = game;
    compiled->is_external = game->external != NULL;
    compiled->table = game->table;
    compiled->rules.game = &compiled->table;
    compiled->rules.max_decisions = DEFAULT_MAX_DECISIONS;
    if (!spar_params_copy(&compiled->params, params, error) ||
        !spar_params_finish(&compiled->params, error) || !run_compile(compiled, error)) {
        spar_rules_free(&compiled->rules);
        return NULL;
    }
    /* All matches and threads share the rules, so a stray write must stop the one that makes it. */
    spar_arena_protect(&compiled->arena, true);
    return &compiled->rules;
}

spar_rules *spar_rules_new(const spar_registry *registry, const char *game, const char *params,
                           spar_error *error) {
    const spar_game_entry *entry = spar_registry_game(registry, game, error);
    if (!entry) {
        return NULL;
    }
    spar_auto_params values = {0};
    json_auto_t *given = NULL;
    bool ok = spar_game_defaults(entry, &values, error);
    if (ok && params) {
        given = spar_json_parse(params, strlen(params), error);
        ok = given && spar_params_apply(&values, given, error);
    }
    return ok ? spar_rules_compile(registry, entry, &values, error) : NULL;
}

spar_rules *spar_rules_restore(const spar_registry *registry, const spar_game_entry *game,
                               json_t *stored, spar_error *error) {
    spar_auto_params defaults = {0};
    spar_auto_params values = {0};
    bool ok = spar_game_defaults(game, &defaults, error) &&
              spar_params_init(&values, defaults.table, defaults.noun, error) &&
              spar_params_apply(&values, stored, error) &&
              spar_params_inherit(&values, &defaults, error);
    return ok ? spar_rules_compile(registry, game, &values, error) : NULL;
}

void spar_rules_free(spar_rules *rules) {
    spar_compiled *compiled = (spar_compiled *)rules;
    if (!compiled) {
        return;
    }
    /* Copies, since these lie in the pool themselves, and that is read-only. */
    spar_params params = compiled->params;
    spar_arena arena = compiled->arena;
    spar_params_free(&params);
    spar_arena_free(&arena);
}

int spar_rules_count(const spar_rules *rules, spar_list list) {
    return spar_rules_length(rules, list);
}

const char *spar_rules_name(const spar_rules *rules, spar_list list, int index) {
    assert(index >= 0 && index < spar_rules_count(rules, list));
    return spar_rules_item(rules, list, index)->name;
}

const char *spar_rules_help(const spar_rules *rules, spar_list list, int index) {
    assert(index >= 0 && index < spar_rules_count(rules, list));
    return spar_rules_item(rules, list, index)->help;
}

int spar_rules_find(const spar_rules *rules, spar_list list, const char *name) {
    for (int i = 0; i < spar_rules_count(rules, list); i++) {
        if (strcmp(spar_rules_item(rules, list, i)->name, name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *spar_list_noun(spar_list list) {
    static const char *const nouns[SPAR_LIST_COUNT] = {
        "action", "plan",          "tag",    "feature", "metric",      "event",
        "ending", "derived value", "stream", "role",    "plan feature"};
    return nouns[list];
}

int spar_rules_expect(const spar_rules *rules, spar_list list, const char *name,
                      spar_error *error) {
    int index = spar_rules_find(rules, list, name);
    if (index < 0) {
        spar_nearest nearest = {.wanted = name};
        for (int i = 0; i < spar_rules_count(rules, list); i++) {
            spar_nearest_offer(&nearest, spar_rules_name(rules, list, i));
        }
        spar_error_unknown(error, spar_list_noun(list), &nearest);
    }
    return index;
}

void spar_rules_write_params(const spar_rules *rules, spar_text *json) {
    spar_json_write(spar_rules_inner(rules)->params.values, JSON_COMPACT, json);
}
