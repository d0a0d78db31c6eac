#include "tournaments/studies/known.h"

#include "tournaments/config/field.h"

bool spar_known_from_spec(spar_known_agent *known, const spar_variant *variant, const char *spec,
                          spar_error *error) {
    *known =
        (spar_known_agent){.agents = spar_new((size_t)variant->scenario_count, sizeof(void *))};
    /* The variant's own rules have every row, so they tell a slip from what one side lacks. */
    spar_agent *checked = spar_agent_new(variant->rules, spec, error);
    bool ok = checked && spar_agent_plays_unattended(checked, error);
    spar_agent_free(checked);
    json_auto_t *value = spar_need(json_string_nocheck(spec));
    while (ok && known->owned_count < variant->scenario_count) {
        const spar_rules *rules = variant->scenarios[known->owned_count].rules;
        const spar_agent *agent = spar_agent_build_unchecked(rules, value, ".", error);
        known->agents[known->owned_count++] = agent;
        ok = agent != NULL;
    }
    known->name = ok ? known->agents[0]->name : NULL;
    return ok;
}

void spar_known_from_entrant(spar_known_agent *known, const spar_variant *variant, int entrant) {
    *known = (spar_known_agent){variant->entrants[entrant].name,
                                spar_new((size_t)variant->scenario_count, sizeof(void *))};
    for (int i = 0; i < variant->scenario_count; i++) {
        spar_fixture fixture = {.variant = variant, .scenario = &variant->scenarios[i]};
        fixture.agents[0] = entrant;
        known->agents[i] = *spar_fixture_agent(&fixture, 0);
    }
}

void spar_known_free(spar_known_agent *known) {
    for (int i = 0; i < known->owned_count; i++) {
        spar_agent_free((spar_agent *)known->agents[i]);
    }
    free((void *)known->agents);
    *known = (spar_known_agent){0};
}

bool spar_known_is_quick(const spar_known_agent *known) {
    const char *quick = SPAR_SCRIPT_TYPE "|" SPAR_PERSONALITY_TYPE "|" SPAR_NETWORK_TYPE "|random";
    return known->agents[0]->bot || spar_choice_find(quick, known->agents[0]->type.table.name) >= 0;
}
