#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "core/params/param_value.h"
#include "core/player/external_game.h"
#include "core/sheet/param_cell.h"
#include "core/util/text.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"
#include "tournaments/config/param_files.h"
#include "tournaments/config/param_workbook.h"
#include "tournaments/schedule/rules_schema.h"
#include "tournaments/util/cells.h"
#include "tournaments/util/containers.h"
#include "tournaments/util/json_rows.h"

static const struct section {
    spar_list list;
    const char *key;
    const char *title;
} sections[] = {
    {SPAR_FEATURES, "features", "Features, for scripts' conditions"},
    {SPAR_PLANS, "plans", "Plans"},
    {SPAR_PLAN_FEATURES, "plan_features", "Plan features, for personalities, as plan.<name>"},
    {SPAR_TAGS, "tags", "Tags, for ban and the uses_ columns"},
    {SPAR_METRICS, "metrics", "Metrics"},
    {SPAR_EVENTS, "events", "Events"},
    {SPAR_ENDINGS, "endings", "Endings"},
    {SPAR_ROLES, "roles", "Roles"},
};

static json_t *describe_param(const spar_param *param) {
    return json_pack("{ss,so*,so*,ss*,sb,ss*}", "type", spar_type_name(param->type), "min",
                     spar_param_has_range(param) ? spar_json_from_number(param->min) : NULL, "max",
                     spar_param_has_range(param) ? spar_json_from_number(param->max) : NULL,
                     "choices", param->choices, "per_seat", (param->flags & SPAR_PER_SEAT) != 0,
                     "help", param->help);
}

static void add_param(spar_text *table, const char *path, const spar_param *param,
                      const json_t *value) {
    spar_auto_text shown = {0};
    if (json_string_length(value)) {
        spar_text_add(&shown, "%s", json_string_value(value));
    } else if (value) {
        spar_json_write(value, JSON_COMPACT, &shown);
    }
    spar_text_add(table, "%s%s\t%.24s%s\t", path, param->flags & SPAR_PER_SEAT ? " *" : "",
                  spar_text_string(&shown), shown.length > 24 ? "..." : "");
    spar_param_add_allowed(param, table);
    spar_text_add(table, "\t%s\n", param->help ? param->help : "");
}

/* These give vectors. */
static const char **action_names(const spar_rules *rules) {
    const char **names = NULL;
    for (int i = 0; i < rules->max_actions; i++) {
        arrput(names, spar_rules_name(rules, SPAR_ACTIONS, i));
    }
    return names;
}

static const char **script_names(const spar_rules *rules, bool of_personalities) {
    const char **names = NULL;
    const spar_game_entry *game = spar_rules_inner(rules)->entry;
    for (const spar_script_entry *script = game->scripts; script; script = script->next) {
        json_auto_t *body = spar_script_entry_load(script, SPAR_IGNORED);
        if (spar_is_personality(body) == of_personalities) {
            arrput(names, script->name);
        }
    }
    return names;
}

static const char **bot_names(const spar_rules *rules) {
    const spar_external_game *external = spar_rules_inner(rules)->entry->external;
    const char **names = NULL;
    SPAR_EACH_KEY(external ? external->bots : NULL, name) {
        arrput(names, name);
    }
    return names;
}

static json_t *names_json(const char **names) {
    json_t *list = spar_json_strings(names, (int)arrlen(names));
    arrfree(names);
    return list;
}

static json_t *game_json(const spar_rules *rules) {
    const spar_compiled *compiled = spar_rules_inner(rules);
    json_t *table = json_object();
    for (const spar_param *param = compiled->params.table; param->path; param++) {
        json_object_set_new(table, param->path, describe_param(param));
    }
    json_t *game = json_pack(
        "{ss,ss,si,sI,sO,so,so,so,so,so}", "name", rules->game->name, "help", rules->game->help,
        "seats", rules->seats, "state_bytes", (json_int_t)rules->state_size, "params",
        compiled->params.values, "param_table", table, "derived", spar_rules_schema_derived(rules),
        "scripts", names_json(script_names(rules, false)), "personalities",
        names_json(script_names(rules, true)), "actions", names_json(action_names(rules)));
    json_object_set_new(game, "fingerprint", json_string(compiled->entry->fingerprint));
    if (spar_rules_are_external(rules)) {
        json_object_set_new(game, "agents", names_json(bot_names(rules)));
    }
    for (int s = 0; s < SPAR_COUNT(sections); s++) {
        json_t *helps = json_object();
        for (int i = 0; i < spar_rules_count(rules, sections[s].list); i++) {
            const spar_item *item = spar_rules_item(rules, sections[s].list, i);
            json_object_set_new(helps, item->name, json_string(item->help));
        }
        json_object_set_new(game, sections[s].key, helps);
    }
    return game;
}

static void print_names(const char *title, const char **names) {
    enum { MOST_SHOWN = 12 };
    size_t count = arrlenu(names);
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        printf("%s%s", i ? ", " : title, names[i]);
    }
    if (count > MOST_SHOWN) {
        printf(", and %zu more", count - MOST_SHOWN);
    }
    printf("%s", count ? "\n" : "");
    arrfree(names);
}

static void print_game(const spar_rules *rules) {
    const spar_params *params = &spar_rules_inner(rules)->params;
    printf("%s: %s\nSeats that take an agent: %d. State: %zu bytes.\n", rules->game->name,
           rules->game->help, rules->seats, rules->state_size);
    spar_text table = {0};
    bool any_per_seat = false;
    SPAR_EACH_MEMBER(params->values, path, value) {
        const spar_param *param = spar_params_entry(params, path);
        any_per_seat |= (param->flags & SPAR_PER_SEAT) != 0;
        add_param(&table, path, param, value);
    }
    spar_print_section(any_per_seat ? "Parameters (* can be set for one seat, as seat0.<path>)"
                                    : "Parameters",
                       &table, "lrll");
    for (int i = 0; i < spar_rules_count(rules, SPAR_DERIVED); i++) {
        const spar_item *item = spar_rules_item(rules, SPAR_DERIVED, i);
        /* From a million on, six digits would need an exponent. */
        spar_text_add(&table, fabs(item->value) < 999999.5 ? "%s\t%.6g\t%s\n" : "%s\t%.0f\t%s\n",
                      item->name, item->value, item->help);
    }
    spar_print_section("Derived values", &table, "lrl");
    for (int s = 0; s < SPAR_COUNT(sections); s++) {
        for (int i = 0; i < spar_rules_count(rules, sections[s].list); i++) {
            const spar_item *item = spar_rules_item(rules, sections[s].list, i);
            spar_text_add(&table, "%s\t%s\n", item->name, item->help);
        }
        spar_print_section(sections[s].title, &table, "ll");
    }
    print_names("\nActions: ", action_names(rules));
    print_names("\nThe engine's own agents: ", bot_names(rules));
    print_names("\nScripts: ", script_names(rules, false));
    print_names("\nPersonalities: ", script_names(rules, true));
}

/* Text that is more than a word goes as a JSON string. Bare, it could lose its spaces, or a
 * spreadsheet could take it for a date or a formula. So does a word that would be read as a row's
 * name. */
static void add_value_cell(spar_text *sheet, const spar_speller *speller, const char *path,
                           const json_t *value) {
    const char *text = json_string_value(value);
    if (!text || !*text ||
        (isalpha((unsigned char)*text) && spar_is_name(text) &&
         spar_cell_reads_as(speller, path, text, value))) {
        spar_cell_json(sheet, value);
        return;
    }
    spar_auto_text quoted = {0};
    spar_json_write(value, 0, &quoted);
    spar_cell_text(sheet, spar_text_string(&quoted));
}

static void print_sheet(const spar_rules *rules) {
    const spar_params *params = &spar_rules_inner(rules)->params;
    puts("parameter,value,allowed,help");
    json_auto_t *removals = spar_params_removals(rules);
    SPAR_EACH_KEY(removals, path) {
        printf("%s,null,,Removes this row from the game.\n", path);
    }
    spar_speller speller = spar_speller_new(params);
    SPAR_EACH_MEMBER(params->values, path, value) {
        const spar_param *param = spar_params_entry(params, path);
        spar_auto_text allowed = {0};
        /* A cell that began with a minus sign would need an apostrophe, which shows. */
        spar_text_add(&allowed, "%s", spar_param_has_range(param) && param->min < 0 ? "from " : "");
        spar_param_add_allowed(param, &allowed);
        spar_auto_text row = {0};
        spar_text_add(&row, "%s,", path);
        add_value_cell(&row, &speller, path, value);
        spar_text_add(&row, ",");
        spar_cell_text(&row, spar_text_string(&allowed));
        spar_text_add(&row, ",");
        spar_cell_text(&row, param->help ? param->help : "");
        puts(spar_text_string(&row));
    }
    spar_speller_free(&speller);
}

static spar_exit describe_game(spar_call *call) {
    const char *workbook = spar_call_value(call, "xlsx");
    bool wants_csv = spar_call_value(call, "csv");
    if (wants_csv + (workbook != NULL) + (spar_call_value(call, "json") != NULL) > 1) {
        spar_error_set(&call->error, "give --%s or --%s, not both", wants_csv ? "csv" : "json",
                       workbook ? "xlsx" : "json");
        return SPAR_EXIT_BAD_INPUT;
    }
    spar_rules *rules = spar_call_rules(call, call->words[0]);
    if (!rules) {
        return SPAR_EXIT_BAD_INPUT;
    }
    bool ok = true;
    if (spar_call_value(call, "json")) {
        spar_print_json(game_json(rules));
    } else if ((wants_csv || workbook) &&
               !json_object_size(spar_rules_inner(rules)->params.values)) {
        ok = SPAR_FAIL(&call->error, "%s has no parameters to put in a sheet", rules->game->name);
    } else if (workbook) {
        ok = spar_params_write_workbook(rules, workbook, &call->error);
    } else if (wants_csv) {
        print_sheet(rules);
    } else {
        print_game(rules);
    }
    spar_rules_free(rules);
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_BAD_INPUT;
}

static spar_exit list_variants(spar_call *call) {
    static const char *const of_one[] = {"variant", "csv", "xlsx"};
    for (int i = 0; i < SPAR_COUNT(of_one); i++) {
        if (spar_call_value(call, of_one[i])) {
            spar_error_set(&call->error, "give --variants or --%s, not both", of_one[i]);
            return SPAR_EXIT_BAD_INPUT;
        }
    }
    json_auto_t *variants = spar_call_list_variants(call, call->words[0]);
    if (!variants) {
        return SPAR_EXIT_BAD_INPUT;
    }
    if (spar_call_value(call, "json")) {
        spar_print_json(json_pack("{sO}", "variants", variants));
    } else {
        for (size_t i = 0; i < json_array_size(variants); i++) {
            puts(spar_json_get_string(json_array_get(variants, i), "name"));
        }
    }
    return SPAR_EXIT_DONE;
}

static spar_exit describe_agent(spar_call *call, const spar_agent_type *type) {
    json_t *defaults = json_object();
    json_t *entries = json_object();
    spar_auto_text table = {0};
    for (const spar_param *option = spar_agent_table(type, &call->arena); option && option->path;
         option++) {
        json_t *value =
            option->value ? spar_param_parse(option, option->value, SPAR_IGNORED) : NULL;
        add_param(&table, option->path, option, value);
        json_object_set_new(defaults, option->path, value ? value : json_null());
        json_object_set_new(entries, option->path, describe_param(option));
    }
    json_t *by_game = json_object();
    spar_auto_text lines = {0};
    for (const spar_game_entry *game = call->registry->games; game; game = game->next) {
        const char *text = game->table.agent_defaults;
        json_auto_t *all = text ? spar_json_parse(text, strlen(text), SPAR_IGNORED) : NULL;
        if (json_object_set(by_game, game->table.name, json_object_get(all, type->name)) == 0) {
            spar_text_add(&lines, "%s\t", game->table.name);
            spar_json_write(json_object_get(all, type->name), 0, &lines);
            spar_text_add(&lines, "\n");
        }
    }
    json_auto_t *agent =
        json_pack("{ss,ss,so,so,so}", "name", type->name, "help", type->help, "options", defaults,
                  "option_table", entries, "game_defaults", by_game);
    if (spar_call_value(call, "json")) {
        spar_print_json(json_incref(agent));
    } else {
        printf("%s: %s\n", type->name, type->help);
        spar_print_section("Options", &table, "lrll");
        spar_print_section("Defaults that games set", &lines, "ll");
    }
    return SPAR_EXIT_DONE;
}

/* Several games may have a script of one name. */
static spar_exit describe_scripts(spar_call *call, spar_nearest *nearest) {
    json_auto_t *found = spar_need(json_object());
    bool ok = true;
    for (const spar_game_entry *game = call->registry->games; ok && game; game = game->next) {
        for (const spar_script_entry *script = game->scripts; script; script = script->next) {
            spar_nearest_offer(nearest, script->name);
        }
        const spar_script_entry *script = spar_game_script(game, nearest->wanted);
        if (script) {
            json_t *body = spar_script_entry_load(script, &call->error);
            ok = json_object_set_new(found, game->table.name, body) == 0;
        }
    }
    if (ok && !json_object_size(found)) {
        ok = SPAR_FAIL_UNKNOWN(&call->error, "game, agent or script", nearest);
    }
    if (ok) {
        spar_print_json(json_incref(found));
    }
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_BAD_INPUT;
}

static spar_exit run(spar_call *call) {
    if (spar_call_value(call, "variants")) {
        return list_variants(call);
    }
    if (spar_path_is_lua(call->words[0]) || spar_word_is_tournament(call->words[0])) {
        return describe_game(call);
    }
    spar_nearest nearest = {.wanted = call->words[0]};
    for (const spar_game_entry *game = call->registry->games; game; game = game->next) {
        if (strcmp(game->table.name, nearest.wanted) == 0) {
            return describe_game(call);
        }
        spar_nearest_offer(&nearest, game->table.name);
    }
    if (spar_call_value(call, "csv") || spar_call_value(call, "xlsx")) {
        (void)SPAR_FAIL_UNKNOWN(&call->error, "game", &nearest);
        return SPAR_EXIT_BAD_INPUT;
    }
    for (const spar_agent_entry *agent = call->registry->agents; agent; agent = agent->next) {
        if (strcmp(agent->table.name, nearest.wanted) == 0) {
            return describe_agent(call, &agent->table);
        }
        spar_nearest_offer(&nearest, agent->table.name);
    }
    return describe_scripts(call, &nearest);
}

static const spar_flag flags[] = {
    SPAR_VARIANT_FLAG,
    {"variants", .help = "list only its variants"},
    SPAR_SET_FLAG,
    SPAR_PARAMS_FLAG,
    {"csv", .help = "print a game's parameters as a sheet, to edit and read back"},
    {"xlsx", "FILE", .help = "write them as a workbook, with a tab for each table"},
    SPAR_JSON_FLAG,
    {0}};

const spar_command spar_describe_command = {
    "describe",
    "NAME",
    1,
    1,
    "Show a game's parameters, plans and metrics, an agent's options, or a script or personality.",
    "spar describe lane_race --set shrine.price=100",
    flags,
    run,
};
