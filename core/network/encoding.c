#include "core/network/encoding.h"

#include <math.h>
#include <stdlib.h>

#include "core/engine/rules.h"
#include "core/player/external_game.h"
#include "core/util/error.h"
#include "core/util/hash.h"
#include "core/util/json.h"
#include "core/util/text.h"

int spar_observation_size(const spar_rules *rules, spar_text *parts) {
    if (spar_rules_are_external(rules)) {
        return 0;
    }
    spar_state *state = spar_state_new(rules);
    spar_state *view = spar_state_new(rules);
    int size = -1;
    if (state && view) {
        spar_state_start(rules, state, 1, NULL);
        spar_state_view(rules, view, state, 0);
        size = spar_view_observe(rules, view, 0, NULL, 0, parts);
    }
    free(state);
    free(view);
    return size;
}

static int add_names(spar_text *text, const spar_rules *rules, spar_list list) {
    int count = spar_rules_count(rules, list);
    for (int i = 0; i < count; i++) {
        spar_text_add(text, "\n%s", spar_rules_name(rules, list, i));
    }
    spar_text_add(text, "\n");
    return count;
}

static int find_choice(const char *key, const char *choices, const char *name, spar_error *error) {
    int choice = spar_choice_find(choices, name);
    if (choice < 0) {
        spar_error_set(error, "%s: expected one of %s, found '%.100s'", key, choices, name);
    }
    return choice;
}

bool spar_encoding_init(spar_encoding *encoding, const spar_rules *rules, const char *inputs,
                        const char *moves, spar_error *error) {
    int sees = find_choice("inputs", "observation|features|observation+features", inputs, error);
    int has_plans = find_choice("moves", "actions|plans", moves, error);
    if (sees < 0 || has_plans < 0) {
        return false;
    }
    *encoding = (spar_encoding){sees, has_plans};
    spar_auto_text names = {0};
    if (sees != SPAR_SEES_FEATURES) {
        encoding->inputs = encoding->observed = spar_observation_size(rules, &names);
        if (!encoding->observed) {
            return SPAR_FAIL(error, "%s has no observation, so a network can see only features",
                             rules->game->name);
        }
    }
    if (sees != SPAR_SEES_OBSERVATION) {
        encoding->features = add_names(&names, rules, SPAR_FEATURES);
        encoding->inputs += encoding->features + 1 + rules->seats;
    }
    encoding->moves = add_names(&names, rules, has_plans ? SPAR_PLANS : SPAR_ACTIONS);
    if (names.failed || encoding->observed < 0) {
        return SPAR_FAIL_MEMORY(error);
    }
    encoding->signature = spar_hash(names.data, names.length, 0);
    return encoding->moves > 0 || SPAR_FAIL(error, "%s has no %s", rules->game->name, moves);
}

void spar_encoding_read(const spar_encoding *encoding, const spar_rules *rules,
                        const spar_state *view, int seat, int64_t *room, float *inputs) {
    if (encoding->sees != SPAR_SEES_FEATURES) {
        spar_view_observe(rules, view, seat, inputs, encoding->observed, NULL);
        inputs += encoding->observed;
    }
    if (encoding->sees == SPAR_SEES_OBSERVATION) {
        return;
    }
    const spar_external_game *external = spar_rules_inner(rules)->entry->external;
    if (external) {
        spar_value *values = (spar_value *)room;
        external->read_features(rules->data, view, seat, values);
        for (int i = 0; i < encoding->features; i++) {
            *inputs++ = (float)fmax(-(double)SPAR_MAX_EXACT,
                                    fmin(values[i].number, (double)SPAR_MAX_EXACT));
        }
    } else {
        spar_state_features(rules, view, seat, room);
        for (int i = 0; i < encoding->features; i++) {
            *inputs++ = (float)room[i];
        }
    }
    *inputs++ = (float)view->ticks;
    for (int each = 0; each < rules->seats; each++) {
        *inputs++ = (float)(each == seat);
    }
}
