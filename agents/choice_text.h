/* Actions and plans as text, for agents that talk to a program or a person. A plan is "name" or
 * "name:target". */
#ifndef SPAR_AGENTS_CHOICE_TEXT_H
#define SPAR_AGENTS_CHOICE_TEXT_H

#include <spar/agent.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct plan_text {
    char text[256];
} plan_text;

static inline plan_text plan_write(const spar_rules *rules, spar_plan plan) {
    plan_text out;
    const char *name = spar_rules_name(rules, SPAR_PLANS, plan.kind);
    if (plan.target == SPAR_ANY_TARGET) {
        snprintf(out.text, sizeof out.text, "%s", name);
    } else {
        snprintf(out.text, sizeof out.text, "%s:%d", name, plan.target);
    }
    return out;
}

/* False unless the text names one of the game's plans, with no target or a well-formed one. */
static inline bool plan_read(const spar_rules *rules, const char *text, spar_plan *plan) {
    plan_text name;
    size_t length = strcspn(text, ":");
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, text);
    *plan = (spar_plan){spar_rules_find(rules, SPAR_PLANS, name.text), SPAR_ANY_TARGET};
    if (text[length]) {
        const char *digits = text + length + 1;
        long long target = strtoll(digits, NULL, 10);
        if (!*digits || digits[strspn(digits, "0123456789")] || target > INT32_MAX) {
            return false;
        }
        plan->target = (int32_t)target;
    }
    return plan->kind >= 0;
}

/* The legal action with this text, or SPAR_NO_ACTION. */
static inline spar_action legal_action_named(const spar_player *player, const char *text) {
    for (int i = 0; i < player->legal_count; i++) {
        if (strcmp(spar_rules_name(player->rules, SPAR_ACTIONS, player->legal[i]), text) == 0) {
            return player->legal[i];
        }
    }
    return SPAR_NO_ACTION;
}

#endif
