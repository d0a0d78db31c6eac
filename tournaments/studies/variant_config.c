#include "tournaments/studies/variant_config.h"

#include "tournaments/config/param_files.h"
#include "tournaments/external/engine.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/system.h"

json_t *spar_variant_config(const json_t *config, const spar_tournament *subject,
                            const spar_variant *variant) {
    static const char *const inherited[] = {"pool", "sides"};
    const json_t *entries = json_object_get(config, "variants");
    size_t swept =
        json_array_size(entries) ? (size_t)subject->variant_count / json_array_size(entries) : 1;
    const json_t *entry = json_array_get(entries, (size_t)variant->number / swept);
    json_t *own = spar_need(json_pack(
        "{so,s[oO],sf,si}", "game", spar_game_spell_out(subject->game), "params",
        spar_params_removals(variant->rules), spar_rules_inner(variant->rules)->params.values,
        "move_timeout", subject->move_timeout, "timeline", 0));
    for (int i = 0; i < SPAR_COUNT(inherited); i++) {
        const json_t *owner = json_object_get(entry, inherited[i]) ? entry : config;
        json_object_set(own, inherited[i], json_object_get(owner, inherited[i]));
    }
    return own;
}

json_t *spar_agent_spell_out(const spar_agent *agent) {
    spar_path library = spar_path_absolute(agent->library ? agent->library->path.text : ".");
    json_t *options = spar_need(json_deep_copy(agent->options.values));
    const char *net = spar_json_get_string(options, SPAR_NETWORK_OPTION);
    if (json_object_get(agent->files, net)) {
        spar_path path = spar_path_absolute(spar_path_join(agent->folder, net).text);
        json_object_set_new(options, SPAR_NETWORK_OPTION, json_string_nocheck(path.text));
    }
    return spar_need(json_pack("{ss,ss,so}", "name", agent->name, "type",
                               agent->library ? library.text : agent->type.table.name, "options",
                               options));
}

json_t *spar_game_own_agents(const spar_game_entry *game) {
    json_t *names = spar_need(json_array());
    for (const spar_script_entry *script = game->scripts; script; script = script->next) {
        json_array_append_new(names, json_string_nocheck(script->name));
    }
    SPAR_EACH_KEY(game->external ? game->external->bots : NULL, bot) {
        json_array_append_new(names, json_string(bot));
    }
    return names;
}

bool spar_variant_can_be_searched(const spar_variant *variant, spar_error *error) {
    return variant->rules->max_actions > 0 ||
           SPAR_FAIL(error, "the engine lists no actions, so there is no strategy to search for");
}
