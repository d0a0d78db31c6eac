#include "tournaments/studies/search_request.h"

#include <stdio.h>

#include "tournaments/command/tournament_file.h"
#include "tournaments/config/config.h"
#include "tournaments/studies/variant_config.h"

/* A search needs no schedule, and judges no claim. */
static bool compile(spar_search_request *self, spar_call *call, const char *doing) {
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
        self->variant = spar_call_variant(call, &self->subject, doing);
    }
    return self->variant != NULL;
}

/* Takes it over. */
static void add_known(spar_search_request *self, spar_known_agent *known) {
    bool is_wanted = spar_known_is_quick(known);
    if (!is_wanted) {
        fprintf(
            stderr,
            "spar: leaving out '%s', as it is no script or network; --against plays any agent\n",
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

static bool add_named(spar_search_request *self, const char *name, spar_error *error) {
    spar_known_agent known;
    if (!spar_known_from_spec(&known, self->variant, name, error)) {
        spar_known_free(&known);
        return false;
    }
    add_known(self, &known);
    return true;
}

static bool read_known(spar_search_request *self, bool lists_agents, spar_error *error) {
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

static bool read_against(spar_search_request *self, spar_call *call, json_t *inputs) {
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

bool spar_search_request_read(spar_search_request *request, spar_study *study, const char *doing) {
    spar_call *call = study->call;
    study->subject = &request->subject;
    request->seed = 1;
    if (!spar_call_integer(call, "seed", 0, SPAR_MAX_EXACT, &request->seed)) {
        return false;
    }
    request->config = spar_call_load_game_or_config(call);
    bool lists_agents = json_object_get(request->config, "agents") != NULL;
    if (!request->config || !compile(request, call, doing) ||
        !read_known(request, lists_agents, study->error)) {
        return false;
    }
    json_t *known = spar_need(json_array());
    for (int i = 0; i < request->known_count; i++) {
        json_array_append_new(known, spar_agent_describe(request->known[i].agents[0]));
    }
    study->inputs = spar_need(json_pack("{ss,sI,so}", "variant", request->variant->name, "seed",
                                        (json_int_t)request->seed, "known", known));
    return read_against(request, call, study->inputs);
}

void spar_search_request_free(spar_search_request *request) {
    for (int i = 0; i < request->known_count; i++) {
        spar_known_free(&request->known[i]);
    }
    spar_known_free(&request->against);
    spar_tournament_free(&request->subject);
    json_decref(request->config);
}
