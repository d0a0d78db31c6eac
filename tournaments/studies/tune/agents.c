#include "tournaments/studies/tune/agents.h"

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/util/containers.h"
#include "tournaments/util/system.h"

const spar_agent *spar_tournament_agent(const spar_tournament *tournament, const char *name,
                                        spar_error *error) {
    spar_nearest nearest = {.wanted = name};
    for (int v = 0; v < tournament->variant_count; v++) {
        const spar_variant *variant = &tournament->variants[v];
        for (int i = 0; i < variant->schedule.agents; i++) {
            if (strcmp(variant->entrants[i].name, name) == 0) {
                return variant->entrants[i].agent;
            }
            spar_nearest_offer(&nearest, variant->entrants[i].name);
        }
    }
    spar_error_unknown(error, "agent", &nearest);
    return NULL;
}

json_t *spar_agent_anchor(json_t *value, const char *folder) {
    const char *text = json_string_value(value);
    if (!text || !(strchr(text, '/') || spar_string_ends(text, ".json") ||
                   spar_string_ends(text, ".so") || spar_string_ends(text, SPAR_NETWORK_SUFFIX))) {
        return json_incref(value);
    }
    return json_string_nocheck(spar_path_absolute(spar_path_join(folder, text).text).text);
}

static json_t *as_object(const spar_spec *spec, const spar_agent *agent) {
    json_t *options = spar_need(json_object());
    SPAR_EACH_MEMBER(spec->options, key, given) {
        const spar_param *param = NULL;
        json_t *parsed = spar_agent_option(agent, key, &param, SPAR_IGNORED);
        /* A script that is given as an object may include files, which `parsed` holds. */
        given = json_is_object(given) && spar_param_is_script(param) ? parsed : given;
        json_object_set_new(options, key,
                            spar_param_is_script(param) || strcmp(key, SPAR_NETWORK_OPTION) == 0
                                ? spar_agent_anchor(given, spec->folder.text)
                                : json_incref(spec->is_typed && parsed ? parsed : given));
    }
    return spar_need(json_pack("{si,sO,so,so}", "format", 1, "name", spec->name, "type",
                               spar_agent_anchor(spec->type, spec->folder.text), "options",
                               options));
}

/* A place in the file that lists an agent. */
typedef struct mention {
    json_t *list;
    size_t index;
} mention;

/* A vector of those of one name, in the file's own list of agents and then in each variant's. */
static mention *find_mentions(json_t *config, const char *folder, const char *name) {
    mention *found = NULL;
    json_t *variants = json_object_get(config, "variants");
    for (size_t v = 0; v <= json_array_size(variants); v++) {
        json_t *list = json_object_get(v ? json_array_get(variants, v - 1) : config, "agents");
        for (size_t i = 0; i < json_array_size(list); i++) {
            SPAR_AUTO(spar_spec_free) spar_spec spec;
            if (spar_spec_read(json_array_get(list, i), folder, &spec, SPAR_IGNORED) &&
                strcmp(json_string_value(spec.name), name) == 0) {
                arrput(found, ((mention){list, i}));
            }
        }
    }
    return found;
}

json_t *spar_config_agent(json_t *config, const char *folder, const spar_agent *agent,
                          spar_error *error) {
    SPAR_AUTO_VECTOR mention *all = find_mentions(config, folder, agent->name);
    json_t *first = all ? json_array_get(all->list, all->index) : NULL;
    bool are_alike = first != NULL;
    for (int i = 1; i < arrlen(all); i++) {
        are_alike &= json_equal(first, json_array_get(all[i].list, all[i].index));
    }
    if (!are_alike) {
        spar_error_set(error, "different agents have this name; give each its own");
        return NULL;
    }
    SPAR_AUTO(spar_spec_free) spar_spec spec;
    return spar_spec_read(first, folder, &spec, error) ? as_object(&spec, agent) : NULL;
}

void spar_config_replace_agent(json_t *config, const char *folder, const char *name,
                               json_t *object) {
    SPAR_AUTO_VECTOR mention *all = find_mentions(config, folder, name);
    for (int i = 0; i < arrlen(all); i++) {
        json_array_set(all[i].list, all[i].index, object);
    }
}
