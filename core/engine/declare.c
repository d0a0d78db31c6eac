/* The calls by which a game describes itself while it compiles. */
#include <stdio.h>

#include "core/engine/rules.h"
#include "core/engine/setup.h"
#include "core/util/encoding.h"
#include "core/util/text.h"

enum { MAX_ITEMS = 1 << 20, MAX_NAMED_ITEMS = 30000, MAX_STATE_BYTES = 64 << 20 };

static bool is_game(spar_setup *setup) {
    if (!setup->rules) {
        spar_setup_fail(setup, "an agent made a declaration that only a game can make");
    }
    return !setup->failed && setup->rules;
}

static bool is_action_text(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ') {
            return false;
        }
    }
    return *text != '\0';
}

static bool is_free_name(spar_setup *setup, spar_list list, const char *name) {
    bool action = list == SPAR_ACTIONS;
    if (!spar_is_utf8(name, strlen(name)) ||
        !(action ? is_action_text(name) : spar_is_name(name))) {
        spar_setup_fail(setup, "'%s' cannot name the game's %s", name, spar_list_noun(list));
    } else if (!action && spar_rules_find(&setup->rules->rules, list, name) >= 0) {
        /* Actions can be too many to compare here, so `spar check game` does that. */
        spar_setup_fail(setup, "the %s '%s' is declared twice", spar_list_noun(list), name);
    } else if (setup->rules->lists[list].count >= (action ? MAX_ITEMS : MAX_NAMED_ITEMS)) {
        spar_setup_fail(setup, "the game declares too many %ss", spar_list_noun(list));
    }
    return !setup->failed;
}

/* Returns the item's position, or 0 with the setup failed. */
static int declare(spar_setup *setup, spar_list list, spar_item item) {
    if (!is_game(setup) || !is_free_name(setup, list, item.name)) {
        return 0;
    }
    spar_items *items = &setup->rules->lists[list];
    if (items->count == items->capacity) {
        int capacity = 2 * items->capacity + 8;
        spar_item *grown = spar_setup_alloc(setup, (size_t)capacity, sizeof *grown);
        if (!grown) {
            return 0;
        }
        if (items->count) {
            memcpy(grown, items->items, (size_t)items->count * sizeof *grown);
        }
        items->items = grown;
        items->capacity = capacity;
    }
    item.name = spar_setup_format(setup, "%s", item.name);
    item.help = item.help ? spar_setup_format(setup, "%s", item.help) : "";
    items->items[items->count] = item;
    return items->count++;
}

int spar_setup_tag(spar_setup *setup, const char *name, const char *help) {
    int tag = is_game(setup) ? spar_rules_find(&setup->rules->rules, SPAR_TAGS, name) : -1;
    if (tag < 0) {
        return declare(setup, SPAR_TAGS, (spar_item){.name = name, .help = help});
    }
    if (help) {
        setup->rules->lists[SPAR_TAGS].items[tag].help = spar_setup_format(setup, "%s", help);
    }
    return tag;
}

static int declare_tagged(spar_setup *setup, spar_list list, spar_item item, const char *tags) {
    while (tags && *tags) {
        if (item.tag_count == SPAR_MAX_ACTION_TAGS) {
            spar_setup_fail(setup, "'%s' has more than %d tags", item.name, SPAR_MAX_ACTION_TAGS);
            break;
        }
        int length = (int)strcspn(tags, "+");
        char name[SPAR_MAX_PARAM_PATH];
        snprintf(name, sizeof name, "%.*s", length, tags);
        item.tag_count =
            spar_tags_add(item.tags, item.tag_count, spar_setup_tag(setup, name, NULL));
        tags += length + (tags[length] == '+');
    }
    return declare(setup, list, item);
}

spar_action spar_setup_action(spar_setup *setup, const char *text, const char *tags) {
    return declare_tagged(setup, SPAR_ACTIONS, (spar_item){.name = text}, tags);
}

int spar_setup_plan(spar_setup *setup, const char *name, const char *tags, const char *help) {
    return declare_tagged(setup, SPAR_PLANS, (spar_item){.name = name, .help = help}, tags);
}

int spar_setup_ending(spar_setup *setup, const char *name, const char *help) {
    if (spar_choice_find("forfeit|game_fault|skipped|stopped", name) >= 0) {
        spar_setup_fail(setup, "the ending '%s' is one that spar itself uses", name);
    }
    return declare(setup, SPAR_ENDINGS, (spar_item){.name = name, .help = help});
}

int spar_setup_feature(spar_setup *setup, const char *name, const char *help) {
    return declare(setup, SPAR_FEATURES, (spar_item){.name = name, .help = help});
}

int spar_setup_plan_feature(spar_setup *setup, const char *name, const char *help) {
    if (spar_choice_find("held|target", name) >= 0) {
        spar_setup_fail(setup, "the plan feature '%s' is one that spar itself gives", name);
    }
    return declare(setup, SPAR_PLAN_FEATURES, (spar_item){.name = name, .help = help});
}

int spar_setup_metric(spar_setup *setup, const char *name, const char *help) {
    return declare(setup, SPAR_METRICS, (spar_item){.name = name, .help = help});
}

int spar_setup_event(spar_setup *setup, const char *name, const char *help) {
    return declare(setup, SPAR_EVENTS, (spar_item){.name = name, .help = help});
}

int spar_setup_capacity(spar_setup *setup, const char *name, const char *help) {
    return declare(setup, SPAR_EVENTS,
                   (spar_item){.name = name, .help = help, .is_capacity = true});
}

void spar_setup_start_stream(spar_setup *setup, const char *name, size_t offset) {
    declare(setup, SPAR_STREAMS, (spar_item){.name = name, .offset = offset});
}

void spar_setup_stream(spar_setup *setup, const char *name, size_t offset) {
    spar_setup_start_stream(setup, name, offset);
    if (is_game(setup)) {
        setup->rules->rules.has_chance = true;
    }
}

void spar_setup_derived(spar_setup *setup, const char *name, int64_t numerator, int64_t denominator,
                        const char *help) {
    if (denominator == 0) {
        spar_setup_fail(setup, "the derived value '%s' divides by zero", name);
        return;
    }
    double value = (double)numerator / (double)denominator;
    declare(setup, SPAR_DERIVED, (spar_item){.name = name, .help = help, .value = value});
}

void spar_setup_role(spar_setup *setup, const char *role, const char *name) {
    declare(setup, SPAR_ROLES, (spar_item){.name = role, .help = name});
}

void spar_setup_shape(spar_setup *setup, int seats, size_t state_size) {
    if (seats < 1 || seats > SPAR_MAX_SEATS) {
        spar_setup_fail(setup, "a game has from 1 to %d seats, not %d", SPAR_MAX_SEATS, seats);
    } else if (state_size < sizeof(spar_state) || state_size > MAX_STATE_BYTES) {
        spar_setup_fail(setup, "a state has from %zu bytes to 64 MiB, not %zu bytes",
                        sizeof(spar_state), state_size);
    } else if (is_game(setup)) {
        setup->rules->rules.seats = seats;
        setup->rules->rules.state_size = (state_size + 7) / 8 * 8;
    }
}

void spar_setup_cooperative(spar_setup *setup) {
    if (is_game(setup)) {
        setup->rules->rules.is_cooperative = true;
    }
}

void spar_setup_private_turns(spar_setup *setup) {
    if (is_game(setup)) {
        setup->rules->has_private_turns = true;
    }
}

void spar_setup_live_metrics(spar_setup *setup) {
    if (is_game(setup)) {
        setup->rules->has_live_metrics = true;
    }
}

void spar_setup_max_plans(spar_setup *setup, int count) {
    if (is_game(setup)) {
        setup->rules->rules.max_plans = count;
    }
}

void spar_setup_max_decisions(spar_setup *setup, int count) {
    if (count < 1) {
        spar_setup_fail(setup, "a game needs room for at least one decision, not %d", count);
    } else if (is_game(setup)) {
        setup->rules->rules.max_decisions = count;
    }
}
