#include "tournaments/schedule/rules_schema.h"

#include "core/engine/setup.h"
#include "core/util/json.h"
#include "tournaments/schedule/tournament.h"
#include "tournaments/util/system.h"

static const struct {
    const char *key;
    spar_list list;
    int (*declare)(spar_setup *, const char *, const char *);
} lists[] = {{"metrics", SPAR_METRICS, spar_setup_metric},
             {"tags", SPAR_TAGS, spar_setup_tag},
             {"endings", SPAR_ENDINGS, spar_setup_ending}};

int spar_rules_find_role(const spar_rules *rules, const char *role, spar_list list) {
    const char *name = spar_rules_role(rules, role);
    return name ? spar_rules_find(rules, list, name) : -1;
}

json_t *spar_rules_schema_derived(const spar_rules *rules) {
    json_t *derived = json_object();
    for (int i = 0; i < spar_rules_count(rules, SPAR_DERIVED); i++) {
        const spar_item *item = spar_rules_item(rules, SPAR_DERIVED, i);
        json_object_set_new(derived, item->name, spar_json_from_number(item->value));
    }
    return derived;
}

json_t *spar_rules_schema_roles(const spar_rules *rules) {
    json_t *roles = json_object();
    for (int i = 0; i < spar_rules_count(rules, SPAR_ROLES); i++) {
        json_object_set_new(roles, spar_rules_name(rules, SPAR_ROLES, i),
                            json_string(spar_rules_help(rules, SPAR_ROLES, i)));
    }
    return roles;
}

json_t *spar_rules_schema_describe(const spar_rules *rules) {
    const spar_params *params = &spar_rules_inner(rules)->params;
    json_t *choices = json_object();
    SPAR_EACH_MEMBER(params->values, path, value) {
        const char *words = json_is_string(value) ? spar_params_entry(params, path)->choices : NULL;
        if (words) {
            json_object_set_new(choices, path, json_string(words));
        }
    }
    json_t *schema = spar_need(json_pack("{so,si,sb,so,so}", "choices", choices, "seats",
                                         rules->seats, "cooperative", rules->is_cooperative,
                                         "derived", spar_rules_schema_derived(rules), "roles",
                                         spar_rules_schema_roles(rules)));
    if (spar_rules_are_external(rules)) {
        json_object_set_new(schema, "engine", json_true());
    }
    for (int k = 0; k < SPAR_COUNT(lists); k++) {
        json_t *names = json_array();
        for (int i = 0; i < spar_rules_count(rules, lists[k].list); i++) {
            json_array_append_new(names, json_string(spar_rules_name(rules, lists[k].list, i)));
        }
        json_object_set_new(schema, lists[k].key, names);
    }
    return schema;
}

const spar_game_entry *spar_rules_schema_game(const char *name, spar_arena *arena) {
    spar_game_entry *game = spar_take(arena, 1, sizeof *game);
    game->table.name = spar_need(spar_arena_copy(arena, name));
    game->fingerprint = "";
    return game;
}

static void declare_all(spar_compiled *compiled, const json_t *schema, spar_setup *setup) {
    /* An import may have more seats than a game can. */
    int64_t seats = spar_json_get_integer(schema, "seats");
    bool is_crowd = seats > SPAR_MAX_SEATS && seats <= SPAR_MAX_LISTED_SEATS;
    spar_setup_shape(setup, is_crowd ? SPAR_MAX_SEATS : (int)seats, sizeof(spar_state));
    if (is_crowd) {
        compiled->rules.seats = (int)seats;
    }
    compiled->is_external = json_is_true(json_object_get(schema, "engine"));
    compiled->rules.is_cooperative = json_is_true(json_object_get(schema, "cooperative"));
    for (int k = 0; k < SPAR_COUNT(lists); k++) {
        const json_t *names = json_object_get(schema, lists[k].key);
        for (size_t i = 0; i < json_array_size(names); i++) {
            const char *name = json_string_value(json_array_get(names, i));
            lists[k].declare(setup, name ? name : "", NULL);
        }
    }
    SPAR_EACH_MEMBER(json_object_get(schema, "roles"), name, value) {
        spar_setup_role(setup, name, json_is_string(value) ? json_string_value(value) : "");
    }
    SPAR_EACH_MEMBER(json_object_get(schema, "derived"), name, value) {
        spar_setup_derived(setup, name, 0, 1, NULL);
        spar_items *derived = &compiled->lists[SPAR_DERIVED];
        if (!setup->failed) {
            derived->items[derived->count - 1].value = json_number_value(value);
        }
    }
}

/* Just enough of a table for claims to be checked, and for a seat without a value of its own to get
 * the shared one. */
static const spar_param *table_for(json_t *params, const json_t *choices, spar_arena *arena) {
    spar_param *table = spar_take(arena, json_object_size(params) + 1, sizeof *table);
    spar_param *param = table;
    SPAR_EACH_KEY(params, path) {
        const char *words = json_string_value(json_object_get(choices, path));
        *param++ = (spar_param){path, SPAR_TEXT,
                                .choices = words ? spar_need(spar_arena_copy(arena, words)) : NULL,
                                .flags = SPAR_PER_SEAT};
    }
    return table;
}

spar_rules *spar_rules_schema_restore(const spar_game_entry *game, const json_t *schema,
                                      json_t *params, spar_error *error) {
    spar_arena arena = {0};
    spar_compiled *compiled = spar_take(&arena, 1, sizeof *compiled);
    compiled->arena = arena;
    compiled->entry = game;
    compiled->rules.game = &game->table;
    compiled->params =
        (spar_params){table_for(params, json_object_get(schema, "choices"), &compiled->arena),
                      "parameter", .values = json_incref(params)};
    spar_setup setup = {&compiled->params, &compiled->arena, compiled, .error = error};
    declare_all(compiled, schema, &setup);
    if (setup.failed) {
        spar_error_locate(error, "outline");
        spar_rules_free(&compiled->rules);
        return NULL;
    }
    return &compiled->rules;
}
