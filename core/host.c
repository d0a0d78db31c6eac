/* Calls for hosts in other languages: checked play, and rules that pass between processes. */
#include "core/json.h"
#include "core/rules.h"

enum { RULES_FORMAT = 1 };

int spar_state_actions(const spar_rules *rules, const spar_state *view, spar_action *actions) {
    return spar_state_is_over(view) ? 0 : spar_state_legal(rules, view, actions);
}

static void ignore(void *context, const spar_event *event) {
}

bool spar_state_step(const spar_rules *rules, spar_state *state, spar_action action,
                     spar_action *actions, spar_error *error) {
    if (spar_state_is_over(state)) {
        return SPAR_FAIL(error, "the match is over");
    }
    if (action < 0 || action >= rules->max_actions) {
        return SPAR_FAIL(error, "%d is no action of %s", action, rules->game->name);
    }
    int left = spar_state_legal(rules, state, actions);
    while (left > 0 && actions[left - 1] != action) {
        left--;
    }
    if (left < 1) {
        return SPAR_FAIL(error, "'%s' is not legal now",
                         spar_rules_name(rules, SPAR_ACTIONS, action));
    }
    spar_events events = {.listen = ignore, .fault = "it gave no reason"};
    spar_state_apply(rules, state, action, &events);
    return !spar_state_is_over(state) || state->ending != SPAR_GAME_FAULT ||
           SPAR_FAIL(error, "the game faulted: %s", events.fault);
}

int spar_state_plan_actions(const spar_rules *rules, const spar_state *view, spar_plan *plans,
                            spar_action *actions) {
    int count = spar_state_is_over(view) ? 0 : spar_state_plans(rules, view, plans);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        plans[kept] = plans[i];
        actions[kept] = rules->game->plan_action(rules->data, view, plans[i]);
        kept += actions[kept] != SPAR_NO_ACTION;
    }
    return kept;
}

static const char *plugin_of(const spar_compiled *compiled) {
    for (const spar_plugin *plugin = compiled->registry->plugins; plugin; plugin = plugin->next) {
        if (plugin->fingerprint.text == compiled->entry->fingerprint) {
            return plugin->path.text;
        }
    }
    return NULL;
}

void spar_rules_save(const spar_rules *rules, spar_text *json) {
    const spar_compiled *compiled = spar_rules_inner(rules);
    spar_text_add(json, "{\"format\":%d,\"game\":\"%s\",\"fingerprint\":\"%s\",", RULES_FORMAT,
                  rules->game->name, compiled->entry->fingerprint);
    /* NULL for no plug-in, and for a path that is not UTF-8, which JSON cannot hold. */
    json_t *plugin = json_string(plugin_of(compiled));
    if (plugin) {
        spar_text_add(json, "\"plugin\":");
        spar_json_write(plugin, 0, json);
        spar_text_add(json, ",");
        json_decref(plugin);
    }
    spar_text_add(json, "\"params\":");
    spar_rules_write_params(rules, json);
    spar_text_add(json, "}");
}

static spar_rules *restore(const spar_registry *registry, json_t *saved, spar_error *error) {
    const char *name;
    const char *print;
    json_t *params;
    if (json_unpack(saved, "{ss,ss,so}", "game", &name, "fingerprint", &print, "params", &params)) {
        spar_error_set(error, "saved rules need a game, a fingerprint and params");
        return NULL;
    }
    const spar_game_entry *game = spar_registry_game(registry, name, error);
    if (game && strcmp(print, game->fingerprint) != 0) {
        spar_error_set(error, "these rules of %s were saved with other code of the game", name);
        return NULL;
    }
    return game ? spar_rules_restore(registry, game, params, error) : NULL;
}

spar_rules *spar_rules_load(const spar_registry *registry, const char *json, spar_error *error) {
    json_t *saved = spar_json_parse(json, strlen(json), error);
    spar_rules *rules = saved && spar_json_format(saved, RULES_FORMAT, error)
                            ? restore(registry, saved, error)
                            : NULL;
    json_decref(saved);
    return rules;
}
