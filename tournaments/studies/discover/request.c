/* Reads what `spar discover` was asked: the game, its known agents and the flags. */
#include <stdio.h>

#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/studies/discover/discovery.h"
#include "tournaments/studies/variant_config.h"

enum { DEFAULT_SECONDS = 120, FEWEST_MATCHES = 2000 };
#define MOST_MATCHES INT64_C(1000000000000)

/* A search needs no schedule, and judges no claim. */
static bool compile(spar_discovery *self, spar_call *call) {
    static const char *const unused[] = {"lineups", "stop", "claims", "tune"};
    for (int i = 0; i < SPAR_COUNT(unused); i++) {
        json_object_del(self->config, unused[i]);
    }
    json_object_set_new(self->config, "schedule", json_string("self_play"));
    if (!json_object_get(self->config, "agents")) {
        json_object_set_new(self->config, "agents", json_pack("[s]", "random"));
    }
    if (spar_call_add_params(call, self->config) &&
        spar_config_compile(&self->subject, call->registry, self->config, call->words[0],
                            spar_call_values(call, "set"), &call->error)) {
        self->variant = spar_call_variant(call, &self->subject, "searching");
    }
    return self->variant != NULL;
}

/* Takes it over. */
static void add_known(spar_discovery *self, spar_known_agent *known) {
    bool is_wanted = spar_known_is_quick(known);
    if (!is_wanted) {
        fprintf(stderr, "spar: leaving out '%s', as it is no script; --against plays any agent\n",
                known->name);
    }
    for (int i = 0; is_wanted && i < self->known_count; i++) {
        is_wanted = strcmp(self->known[i].name, known->name) != 0;
    }
    if (is_wanted && self->known_count == SPAR_MAX_KNOWN) {
        fprintf(stderr, "spar: leaving out '%s', as %d agents are the most\n", known->name,
                SPAR_MAX_KNOWN - 1);
        is_wanted = false;
    }
    if (is_wanted) {
        self->known[self->known_count++] = *known;
    } else {
        spar_known_free(known);
    }
}

static bool add_named(spar_discovery *self, const char *name, spar_error *error) {
    spar_known_agent known;
    if (!spar_known_from_spec(&known, self->variant, name, error)) {
        spar_known_free(&known);
        return false;
    }
    add_known(self, &known);
    return true;
}

static bool read_known(spar_discovery *self, bool lists_agents, spar_error *error) {
    if (!spar_variant_can_be_searched(self->variant, error) || !add_named(self, "random", error)) {
        return false;
    }
    for (int i = 0; i < self->variant->schedule.agents; i++) {
        spar_known_agent known;
        spar_known_from_entrant(&known, self->variant, i);
        add_known(self, &known);
    }
    json_auto_t *names = lists_agents ? NULL : spar_game_own_agents(self->subject.game);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        spar_error why;
        if (!add_named(self, name, &why)) {
            fprintf(stderr, "spar: leaving out '%s': %s\n", name, why.message);
        }
    }
    return true;
}

/* Each value may hold several, joined by "+" as in an agent's `ban`. */
static bool read_tags(const spar_discovery *self, spar_call *call, const char *flag,
                      spar_tag_list *list, json_t *inputs) {
    json_t *names = spar_need(json_array());
    json_object_set_new(inputs, flag, names);
    for (const char *const *value = spar_call_values(call, flag); *value; value++) {
        for (const char *rest = *value; rest;) {
            const char *plus = strchr(rest, '+');
            char *name = spar_take_format(&call->arena, "%.*s", (int)strcspn(rest, "+"), rest);
            int tag = spar_rules_expect(self->variant->rules, SPAR_TAGS, name, &call->error);
            if (tag < 0) {
                return SPAR_FAIL_AT(&call->error, "--%s", flag);
            }
            if (list->count == SPAR_MAX_LISTED_TAGS) {
                return SPAR_FAIL(&call->error, "--%s: more than the limit of %d tags", flag,
                                 SPAR_MAX_LISTED_TAGS);
            }
            if (list != &self->bans && spar_tag_list_has(&self->bans, tag)) {
                return SPAR_FAIL(&call->error, "--%s: '%s' is also banned", flag, name);
            }
            spar_tag_list_add(list, tag);
            json_array_append_new(names, json_string(name));
            rest = plus ? plus + 1 : NULL;
        }
    }
    return true;
}

static bool read_against(spar_discovery *self, spar_call *call, json_t *inputs) {
    const char *spec = spar_call_value(call, "against");
    if (!spec) {
        return true;
    }
    if (self->variant->rules->seats == 1) {
        return SPAR_FAIL(&call->error, "--against: %s has one seat here, so there is no opponent",
                         self->subject.game->table.name);
    }
    if (!spar_known_from_spec(&self->against, self->variant, spec, &call->error)) {
        return SPAR_FAIL_AT(&call->error, "--against");
    }
    json_object_set_new(inputs, "against", spar_agent_describe(self->against.agents[0]));
    return true;
}

bool spar_discovery_read(spar_discovery *discovery, spar_study *study) {
    spar_call *call = study->call;
    study->subject = &discovery->subject;
    discovery->seed = 1;
    discovery->is_from_scratch = spar_call_value(call, "from-scratch") != NULL;
    if (!spar_call_integer(call, "seed", 0, SPAR_MAX_EXACT, &discovery->seed) ||
        !spar_call_integer(call, "matches", FEWEST_MATCHES, MOST_MATCHES, &discovery->matches)) {
        return false;
    }
    if (!discovery->matches) {
        study->default_seconds = DEFAULT_SECONDS;
    }
    discovery->config = spar_call_load_game_or_config(call);
    bool lists_agents = json_object_get(discovery->config, "agents") != NULL;
    if (!discovery->config || !compile(discovery, call) ||
        !read_known(discovery, lists_agents, study->error)) {
        return false;
    }
    json_t *known = spar_need(json_array());
    for (int i = 0; i < discovery->known_count; i++) {
        json_array_append_new(known, spar_agent_describe(discovery->known[i].agents[0]));
    }
    study->inputs =
        spar_need(json_pack("{ss,sI,sI,sb,so}", "variant", discovery->variant->name, "seed",
                            (json_int_t)discovery->seed, "matches", (json_int_t)discovery->matches,
                            "from_scratch", discovery->is_from_scratch, "known", known));
    return read_tags(discovery, call, "ban", &discovery->bans, study->inputs) &&
           read_tags(discovery, call, "require", &discovery->required, study->inputs) &&
           read_against(discovery, call, study->inputs);
}
