/* Rules as JSON, so that they can pass between processes. */
#include "core/json.h"
#include "core/rules.h"

enum { RULES_FORMAT = 1 };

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
