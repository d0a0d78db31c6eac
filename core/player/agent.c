#include "core/player/agent.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/engine/script_include.h"
#include "core/engine/setup.h"
#include "core/player/absent.h"
#include "core/player/external_game.h"
#include "core/util/json.h"
#include "core/util/text.h"

static bool open_library(spar_agent *agent, const char *name, spar_error *error) {
    spar_path path = spar_path_join(agent->folder, name);
    agent->library = spar_plugin_open(path.text, error);
    if (!agent->library) {
        return false;
    }
    const spar_agent_type *const *types = agent->library->agents;
    if (!types || !types[0] || types[1]) {
        return SPAR_FAIL(error, "%s: expected a library of one agent; load any other as a plug-in",
                         path.text);
    }
    agent->type.fingerprint = agent->library->fingerprint.text;
    agent->type.snapshot = agent->library->snapshot;
    return spar_agent_adopt(&agent->type.table, types[0], error) ||
           SPAR_FAIL_AT(error, "%s", path.text);
}

static bool refuse_type(const spar_compiled *rules, const char *name, spar_error *error) {
    spar_nearest nearest = {.wanted = name};
    for (const spar_script_entry *script = rules->entry->scripts; script; script = script->next) {
        spar_nearest_offer(&nearest, script->name);
    }
    if (rules->entry->external) {
        spar_json_offer_keys(rules->entry->external->bots, &nearest);
    }
    for (const spar_agent_entry *type = rules->registry->agents; type; type = type->next) {
        spar_nearest_offer(&nearest, type->table.name);
    }
    return SPAR_FAIL_UNKNOWN(error, "agent or script", &nearest);
}

bool spar_is_personality(const json_t *source) {
    bool has_own_key = false;
    SPAR_EACH_KEY(source, key) {
        has_own_key |= spar_choice_find(SPAR_PERSONALITY_KEYS, key) >= 0;
    }
    return json_object_get(source, "scores") || (has_own_key && !json_object_get(source, "rules"));
}

/* The name of the agent type that plays a file, or NULL if it cannot be read. A pipe can be read
 * only once, so that is taken for a script. */
static const char *type_for(const spar_agent *agent, const char *name, spar_error *error) {
    if (spar_path_has_folder(name) &&
        !spar_path_is_file(spar_path_join(agent->folder, name).text)) {
        return SPAR_SCRIPT_TYPE;
    }
    spar_path origin;
    json_auto_t *source = spar_script_load(spar_rules_inner(agent->rules)->entry, agent->folder,
                                           name, SPAR_SCRIPT, &origin, error);
    const char *type = spar_is_personality(source) ? SPAR_PERSONALITY_TYPE : SPAR_SCRIPT_TYPE;
    return source ? type : NULL;
}

/* An engine's bot takes no options, so with any a name of spar's means spar's agent. */
static bool find_bot(spar_agent *agent, const spar_spec *spec) {
    const spar_compiled *rules = spar_rules_inner(agent->rules);
    const spar_external_game *external = rules->entry->external;
    const char *name = json_string_value(spec->type);
    if (!external) {
        return false;
    }
    bool has_options = json_object_size(spec->options) > 0;
    bool is_type = has_options && strcmp(name, SPAR_ENGINE_BOT_TYPE) == 0;
    if (!is_type && (!json_object_get(external->bots, name) ||
                     (has_options && spar_registry_agent(rules->registry, name)))) {
        return false;
    }
    agent->type = external->bot_type;
    agent->bot = is_type ? NULL : name;
    return true;
}

/* Sets `script` if the name stands for one, or for a network. A user's names win over bundled ones.
 */
static bool find_type(spar_agent *agent, const char *name, const char **script, spar_error *error) {
    if (spar_string_ends(name, ".so")) {
        return open_library(agent, name, error);
    }
    const spar_compiled *rules = spar_rules_inner(agent->rules);
    const spar_agent_entry *type = spar_registry_agent(rules->registry, name);
    const spar_script_entry *named = spar_game_script(rules->entry, name);
    if (spar_string_ends(name, SPAR_NETWORK_SUFFIX)) {
        *script = name;
        type = spar_registry_agent(rules->registry, SPAR_NETWORK_TYPE);
    } else if (spar_path_has_folder(name) || spar_string_ends(name, ".json") ||
               (named && (!type || (named->is_users && type->module)))) {
        *script = name;
        const char *player = type_for(agent, name, error);
        if (!player) {
            return false;
        }
        type = spar_registry_agent(rules->registry, player);
    }
    if (!type) {
        return refuse_type(rules, name, error);
    }
    agent->type = *type;
    return true;
}

/* Adds the "ban" of the agent's options, or of its script. */
static bool read_bans(spar_agent *agent, const json_t *source, spar_error *error) {
    const json_t *ban = json_object_get(source, "ban");
    const char *tags = "";
    if (ban && !spar_json_string(ban, &tags, error)) {
        return SPAR_FAIL_AT(error, "ban");
    }
    if (!*tags) {
        return true;
    }
    size_t count = (size_t)spar_rules_count(agent->rules, SPAR_TAGS);
    if (!agent->banned_tags) {
        agent->banned_tags = spar_arena_alloc(&agent->arena, count, sizeof(bool));
    }
    if (!agent->banned_tags) {
        return SPAR_FAIL_MEMORY(error);
    }
    while (*tags) {
        int length = (int)strcspn(tags, "+");
        char name[SPAR_MAX_PARAM_PATH];
        snprintf(name, sizeof name, "%.*s", length, tags);
        int tag = spar_rules_expect(agent->rules, SPAR_TAGS, name, error);
        if (tag >= 0) {
            agent->banned_tags[tag] = true;
        } else if (strchr(name, '*') || !spar_agent_passes_over(agent, SPAR_TAGS, name)) {
            return SPAR_FAIL_AT(error, "ban");
        }
        tags += length + (tags[length] == '+');
    }
    return true;
}

bool spar_agent_compile(spar_agent *agent, spar_error *error) {
    const json_t *options = agent->options.values;
    if (!read_bans(agent, options, error) ||
        !read_bans(agent, json_object_get(options, SPAR_SCRIPT_OPTION), error)) {
        return false;
    }
    spar_setup setup = {
        .params = &agent->options, .arena = &agent->arena, .agent = agent, .error = error};
    void *settings = spar_setup_alloc(&setup, 1, agent->type.table.settings_size);
    if (settings && agent->type.table.compile) {
        agent->type.table.compile(settings, agent->rules, &setup);
    }
    if (!agent->rules->max_actions && !agent->bot) {
        spar_setup_fail(&setup, "the engine lists no actions, so only its own bots can play");
    }
    agent->settings = settings;
    return !setup.failed;
}

static bool build(spar_agent *agent, const spar_spec *spec, spar_error *error) {
    agent->name = spar_arena_copy(&agent->arena, json_string_value(spec->name));
    agent->folder = spar_arena_copy(&agent->arena, spec->folder.text);
    agent->origins = json_object();
    agent->files = json_object();
    agent->absent = json_object();
    if (!agent->name || !agent->folder || !agent->origins || !agent->files || !agent->absent) {
        return SPAR_FAIL_MEMORY(error);
    }
    const char *script = NULL;
    return (find_bot(agent, spec) ||
            find_type(agent, json_string_value(spec->type), &script, error)) &&
           spar_agent_read_options(agent, spec, script, error) && spar_agent_compile(agent, error);
}

static bool check_absent(spar_agent *agent, spar_error *error) {
    spar_related_rules none = {0};
    bool ok = spar_agent_check_absent(agent, &none, error);
    json_decref(none.confirmed);
    return ok;
}

static spar_agent *new_agent(const spar_rules *rules, json_t *value, const char *folder,
                             bool is_checked, spar_error *error) {
    spar_agent *agent = calloc(1, sizeof *agent);
    if (!agent) {
        spar_error_set(error, "out of memory");
        return NULL;
    }
    agent->rules = rules;
    SPAR_AUTO(spar_spec_free) spar_spec spec;
    bool ok = spar_spec_read(value, folder, &spec, error);
    if (ok && !(build(agent, &spec, error) && (!is_checked || check_absent(agent, error)))) {
        ok = spec.file.text[0] && SPAR_FAIL_AT(error, "%s", spec.file.text);
    }
    if (!ok) {
        spar_agent_free(agent);
        return NULL;
    }
    return agent;
}

spar_agent *spar_agent_build(const spar_rules *rules, json_t *value, const char *folder,
                             spar_error *error) {
    return new_agent(rules, value, folder, true, error);
}

spar_agent *spar_agent_build_unchecked(const spar_rules *rules, json_t *value, const char *folder,
                                       spar_error *error) {
    return new_agent(rules, value, folder, false, error);
}

spar_agent *spar_agent_new(const spar_rules *rules, const char *spec, spar_error *error) {
    json_auto_t *value = json_string(spec);
    if (!value) {
        spar_error_set(error, "the agent's spec is not UTF-8 text, or memory ran out");
        return NULL;
    }
    return spar_agent_build(rules, value, ".", error);
}

const char *spar_agent_name(const spar_agent *agent) {
    return agent->name;
}

void spar_agent_free(spar_agent *agent) {
    if (!agent) {
        return;
    }
    spar_params_free(&agent->options);
    json_decref(agent->origins);
    json_decref(agent->files);
    json_decref(agent->absent);
    spar_arena_free(&agent->arena);
    spar_plugin_close(agent->library);
    free(agent);
}

json_t *spar_agent_describe(const spar_agent *agent) {
    return json_pack("{ss,ss,sO,ss,sO}", "name", agent->name, "type", agent->type.table.name,
                     "options", agent->options.values, "fingerprint", agent->type.fingerprint,
                     "files", agent->files);
}
