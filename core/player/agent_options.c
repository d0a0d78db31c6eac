#include "core/engine/script_include.h"
#include "core/engine/snapshot.h"
#include "core/params/param_value.h"
#include "core/player/agent.h"
#include "core/player/external_game.h"
#include "core/util/json.h"
#include "core/util/text.h"

const spar_param *spar_agent_table(const spar_agent_type *type, spar_arena *arena) {
    const spar_param *own = type->options;
    size_t count = 0;
    while (own && own[count].path) {
        count++;
    }
    spar_param *table = spar_arena_alloc(arena, count + 2, sizeof *table);
    for (size_t i = 0; table && i <= count; i++) {
        static const spar_param ban = {"ban", SPAR_TEXT, "",
                                       .help = "Tags, joined by +, whose actions it may not take."};
        table[i] = i < count ? own[i] : ban;
    }
    return table;
}

static bool apply_one(spar_params *params, const char *key, json_t *value, spar_error *error) {
    json_auto_t *single = json_pack("{sO}", key, value);
    return single ? spar_params_apply(params, single, error) : SPAR_FAIL_MEMORY(error);
}

static bool apply_game_defaults(spar_agent *agent, spar_error *error) {
    const spar_game *game = agent->rules->game;
    json_t *frozen = spar_snapshot_defaults(agent->type.snapshot, game->name);
    json_auto_t *defaults = frozen ? json_incref(frozen)
                                   : spar_game_agent_defaults(game, agent->type.table.name, error);
    bool ok = defaults != NULL;
    SPAR_EACH_MEMBER(defaults, key, value) {
        /* A plug-in may be older than the game, and lack an option that the game now sets. */
        bool applies = agent->type.module || spar_params_entry(&agent->options, key);
        ok = ok && (!applies || apply_one(&agent->options, key, value, error));
    }
    return ok || SPAR_FAIL_AT(error, "the agent defaults of %s", game->name);
}

const char *spar_agent_carrier(const spar_agent_type *type) {
    for (const spar_param *option = type->options; option && option->path; option++) {
        if (option->type == SPAR_PERSONALITY && !strcmp(option->path, SPAR_PERSONALITY_OPTION)) {
            return SPAR_PERSONALITY_OPTION;
        }
    }
    return strcmp(type->name, SPAR_SCRIPT_TYPE) == 0 ? SPAR_SCRIPT_OPTION : NULL;
}

/* The agent passes any option that is not its own on to its script or personality. */
static bool is_for_script(const spar_agent *agent, const char *key) {
    return spar_agent_carrier(&agent->type.table) && !spar_params_entry(&agent->options, key);
}

static bool apply_spec(spar_agent *agent, const spar_spec *spec, spar_error *error) {
    if (spec->options && !spec->is_typed && !spar_agent_carrier(&agent->type.table)) {
        return spar_params_apply(&agent->options, spec->options, error);
    }
    SPAR_EACH_MEMBER(spec->options, key, value) {
        if (!is_for_script(agent, key) &&
            !(spec->is_typed
                  ? spar_params_set_text(&agent->options, key, json_string_value(value), error)
                  : apply_one(&agent->options, key, value, error))) {
            return false;
        }
    }
    return true;
}

static json_t *load_script(const spar_agent *agent, json_t *value, spar_type type,
                           spar_path *origin, spar_error *error) {
    const spar_game_entry *game = spar_rules_inner(agent->rules)->entry;
    if (json_is_string(value)) {
        return spar_script_load(game, agent->folder, json_string_value(value), type, origin, error);
    }
    json_t *script = json_deep_copy(value);
    if (!spar_script_load_includes(game, agent->folder, script, error)) {
        spar_error_locate(error, "%s", origin->text);
        json_decref(script);
        return NULL;
    }
    return script;
}

static bool inline_scripts(spar_agent *agent, spar_error *error) {
    json_t *values = agent->options.values;
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
        const char *path = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        const char *name = json_string_value(value);
        spar_type type = spar_params_entry(&agent->options, path)->type;
        if ((type != SPAR_SCRIPT && type != SPAR_PERSONALITY) ||
            (name && strcmp(name, type == SPAR_SCRIPT ? "random" : "") == 0)) {
            continue;
        }
        spar_path origin = spar_path_join(".", path);
        spar_error_set(error, "out of memory");
        json_t *script = load_script(agent, value, type, &origin, error);
        if (script && !json_is_object(script)) {
            spar_json_mismatch(script,
                               type == SPAR_SCRIPT ? "a script: an object with \"rules\""
                                                   : "a personality: an object with \"scores\"",
                               error);
            json_decref(script);
            return SPAR_FAIL_AT(error, "%s", origin.text);
        }
        json_object_del(script, "$schema");
        if (json_object_iter_set_new(values, at, script) ||
            json_object_set_new(agent->origins, path, json_string_nocheck(origin.text))) {
            return false;
        }
    }
    return true;
}

/* The script or personality that the agent plays, or NULL. */
static json_t *script_of(const spar_agent *agent) {
    return json_object_get(agent->options.values, spar_agent_carrier(&agent->type.table));
}

json_t *spar_agent_option(const spar_agent *agent, const char *name, const spar_param **param,
                          spar_error *error) {
    *param = spar_params_entry(&agent->options, name);
    json_t *own = spar_script_options(script_of(agent));
    json_t *value = *param ? spar_params_get(&agent->options, name) : json_object_get(own, name);
    if (!value) {
        spar_nearest nearest = {.wanted = name};
        spar_json_offer_keys(own, &nearest);
        spar_params_offer(&agent->options, &nearest);
        spar_error_unknown(error, "option", &nearest);
    }
    json_decref(own);
    return value;
}

/* The outermost script gets it, since its options win over those of the scripts within. */
static bool set_script_option(const spar_agent *agent, const char *key, json_t *value, bool typed,
                              spar_error *error) {
    const spar_param *none;
    if (!spar_agent_option(agent, key, &none, error)) {
        return false;
    }
    json_t *script = script_of(agent);
    if (!json_object_get(script, "options")) {
        json_object_set_new(script, "options", json_object());
    }
    json_t *options = json_object_get(script, "options");
    static const spar_param number = {.type = SPAR_REAL, .min = -1e15, .max = 1e15};
    json_t *checked = typed ? spar_param_parse(&number, json_string_value(value), error)
                            : spar_param_check(&number, value, error);
    if (!checked) {
        return SPAR_FAIL_AT(error, "%s", key);
    }
    return json_object_set_new(options, key, checked) == 0 || SPAR_FAIL_MEMORY(error);
}

/* A personality's traits count for more than the game's defaults, and for less than the spec. */
static bool apply_traits(spar_agent *agent, const spar_spec *spec, spar_error *error) {
    SPAR_EACH_MEMBER(json_object_get(agent->options.values, SPAR_PERSONALITY_OPTION), key, value) {
        const spar_param *option = spar_params_entry(&agent->options, key);
        if (!option || spar_choice_find(SPAR_TRAITS, key) < 0) {
            continue;
        }
        json_auto_t *checked = spar_param_check(option, value, error);
        bool ok = checked && (json_object_get(spec->options, key) ||
                              json_object_set(agent->options.values, key, checked) == 0 ||
                              SPAR_FAIL_MEMORY(error));
        if (!ok) {
            return SPAR_FAIL_AT(error, "%s: %s",
                                spar_json_get_string(agent->origins, SPAR_PERSONALITY_OPTION), key);
        }
    }
    return true;
}

bool spar_agent_read_options(spar_agent *agent, const spar_spec *spec, const char *script,
                             spar_error *error) {
    const spar_param *table = spar_agent_table(&agent->type.table, &agent->arena);
    if (!table) {
        return SPAR_FAIL_MEMORY(error);
    }
    const char *carrier = script && spar_string_ends(script, SPAR_NETWORK_SUFFIX)
                              ? SPAR_NETWORK_OPTION
                              : spar_agent_carrier(&agent->type.table);
    if (script && !carrier) {
        return SPAR_FAIL(error, "%s: the agent '%s' takes no personality", script,
                         agent->type.table.name);
    }
    bool ok =
        spar_params_init(&agent->options, table, "option", error) &&
        apply_game_defaults(agent, error) &&
        (!script || apply_one(&agent->options, carrier, spec->type, error)) &&
        (!agent->bot || apply_one(&agent->options, SPAR_ENGINE_BOT_OPTION, spec->type, error)) &&
        apply_spec(agent, spec, error) && spar_params_finish(&agent->options, error) &&
        inline_scripts(agent, error) && apply_traits(agent, spec, error);
    SPAR_EACH_MEMBER(spec->options, key, value) {
        ok = ok && (!is_for_script(agent, key) ||
                    set_script_option(agent, key, value, spec->is_typed, error));
    }
    return ok;
}
