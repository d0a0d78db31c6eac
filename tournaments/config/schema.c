#include "tournaments/config/schema.h"

#include <stdio.h>

#include "core/agent.h"
#include "core/expr.h"
#include "core/json.h"
#include "core/script.h"
#include "tournaments/claims/claim.h"
#include "tournaments/config/config.h"
#include "tournaments/config/schema_table.h"
#include "tournaments/config/stop_rule.h"
#include "tournaments/system/system.h"
#include "tournaments/tune/problem.h"

/* Each function below takes over the JSON that it is handed, except for `definitions`. */

static json_t *typed(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *ranged(const char *type, double min, double max) {
    return json_pack("{ss,so,so}", "type", type, "minimum", spar_json_from_number(min), "maximum",
                     spar_json_from_number(max));
}

static json_t *with(json_t *schema, const char *keyword, json_t *value) {
    json_object_set_new(spar_need(schema), keyword, spar_need(value));
    return schema;
}

static json_t *list_of(json_t *item, int most) {
    return json_pack("{ss,si,si,so}", "type", "array", "minItems", 1, "maxItems", most, "items",
                     item);
}

/* Unlike "anyOf", this leaves an editor in no doubt about which form a mistake belongs to. */
static json_t *text_or(json_t *other) {
    return json_pack("{so,so}", "if", typed("string"), "else", other);
}

/* An object with no keys but those that `add` gives it. */
static json_t *closed(const char *required) {
    json_t *schema = spar_need(json_pack("{ss,sb,s{sb}}", "type", "object", "additionalProperties",
                                         false, "properties", "$schema", true));
    return required ? with(schema, "required", spar_schema_choices(required)) : schema;
}

static void add(json_t *object, const char *key, json_t *schema, const char *help) {
    /* Draft 7 ignores whatever stands beside a reference. */
    schema = json_object_get(schema, "$ref") ? json_pack("{s[o]}", "allOf", schema) : schema;
    json_object_set_new(json_object_get(object, "properties"), key,
                        with(schema, "description", json_string(help)));
}

/* Applies `properties` to an object whose `key` has this value. */
static json_t *when(const char *key, const char *value, json_t *properties) {
    return json_pack("{s{s[s],s{s{ss}}},s{so}}", "if", "required", key, "properties", key, "const",
                     value, "then", "properties", properties);
}

static json_t *label(void) {
    return json_pack("{ss,si,ss}", "type", "string", "maxLength", SPAR_MAX_LABEL_BYTES, "pattern",
                     "^(?!-$| *$)[^\\x00-\\x1f\\x7f-\\x9f]*$");
}

static json_t *expression(void) {
    return with(typed("string"), "maxLength", json_integer(SPAR_MAX_EXPR_BYTES));
}

static json_t *rule_schema(void) {
    json_t *rule = closed(NULL);
    add(rule, "if", expression(), "The condition under which the rule applies.");
    add(rule, "plan", typed("string"), "The plan to follow.");
    add(rule, "target", ranged("integer", 0, INT32_MAX), "What the plan aims at.");
    add(rule, "action", typed("string"), "The action to take, if it is legal.");
    add(rule, "chance", ranged("number", 0, 1), "How likely the rule is to fire.");
    add(rule, "help", typed("string"), "Why the rule is there.");
    with(rule, "oneOf", json_pack("[{s[s]},{s[s]}]", "required", "plan", "required", "action"));
    return with(rule, "dependencies", json_pack("{s[s]}", "target", "plan"));
}

/* The keys that a script and a personality share. */
static json_t *behaviour_schema(const char *required) {
    json_t *file = closed(required);
    json_t *options = with(typed("object"), "additionalProperties", typed("number"));
    with(options, "propertyNames", json_pack("{ss}", "pattern", "^" SPAR_NAME_PATTERN "$"));
    add(file, "format", ranged("integer", 1, 1), "The version of this file format.");
    add(file, "help", typed("string"), "How it plays.");
    add(file, "options", options, "Numbers that its rules use and an agent's spec may change.");
    return file;
}

static json_t *script_schema(void) {
    json_t *script = behaviour_schema("rules");
    add(script, "rules", list_of(rule_schema(), SPAR_MAX_RULES),
        "The first rule that applies decides.");
    return script;
}

static json_t *score_schema(void) {
    json_t *rule = closed("plan|score");
    add(rule, "plan", typed("string"), "The plan to score, once for each of its targets.");
    add(rule, "target", ranged("integer", 0, INT32_MAX), "Score this target alone.");
    add(rule, "if", expression(), "The condition under which the rule applies.");
    add(rule, "score", with(expression(), "type", spar_schema_choices("number|string")),
        "A number or an expression. The highest wins.");
    add(rule, "wait", typed("boolean"), "Whether the plan counts while it has no action.");
    add(rule, "help", typed("string"), "Why the rule is there.");
    return rule;
}

static json_t *trigger_schema(void) {
    json_t *trigger = closed(NULL);
    add(trigger, "if", expression(), "It fires when this becomes true.");
    add(trigger, "changed", expression(), "It fires when this takes a new value.");
    add(trigger, "help", typed("string"), "What has happened, in words.");
    return with(trigger, "oneOf",
                json_pack("[{s[s]},{s[s]}]", "required", "if", "required", "changed"));
}

static json_t *optional_rules(json_t *rule) {
    return with(list_of(rule, SPAR_MAX_RULES), "minItems", json_integer(0));
}

/* Its traits are options of the agent that plays it, so that must be defined first. */
static json_t *personality_schema(const json_t *definitions) {
    json_t *file = behaviour_schema("scores");
    json_t *traits = spar_schema_choices(SPAR_TRAITS);
    for (size_t i = 0; i < json_array_size(traits); i++) {
        const char *trait = json_string_value(json_array_get(traits, i));
        char name[SPAR_MAX_PARAM_PATH];
        snprintf(name, sizeof name, "options:%s:%s", SPAR_PERSONALITY_TYPE, trait);
        json_object_set(json_object_get(file, "properties"), trait,
                        json_object_get(definitions, name));
    }
    json_decref(traits);
    add(file, "scores", list_of(score_schema(), SPAR_MAX_RULES),
        "The first rule that applies to a plan scores it.");
    add(file, "rethink", optional_rules(trigger_schema()), "What makes it think again.");
    add(file, "reflexes", optional_rules(rule_schema()),
        "A script's rules, tried first at every decision. It keeps its plan.");
    add(file, "otherwise", optional_rules(rule_schema()),
        "A script's rules, for when it waits or has no plan.");
    return file;
}

static bool define_options(json_t *definitions, const spar_agent_type *type, json_t *cases,
                           spar_error *error) {
    char name[SPAR_MAX_PARAM_PATH];
    snprintf(name, sizeof name, "options:%s", type->name);
    spar_pool pool = {0};
    spar_params options;
    const spar_param *table = spar_need((void *)spar_agent_table(type, &pool));
    bool ok =
        spar_params_init(&options, table, "option", error) || SPAR_FAIL_AT(error, "%s", type->name);
    if (ok) {
        spar_schema_define_table(definitions, name, &options);
        json_array_append_new(
            cases,
            when("type", type->name, json_pack("{so}", "options", spar_schema_ref("%s", name))));
    }
    if (ok && spar_agent_carrier(type)) {
        with(json_object_get(definitions, name), "additionalProperties", typed("number"));
    }
    spar_params_free(&options);
    spar_pool_free(&pool);
    return ok;
}

/* Any text may be a type, since it may name a script or a plug-in's agent. */
static bool define_agent(json_t *definitions, const spar_registry *registry, spar_error *error) {
    json_t *types = spar_need(json_array());
    json_t *cases = spar_need(json_array());
    json_t *agent = closed("type");
    json_object_set_new(definitions, "agent", agent);
    add(agent, "format", ranged("integer", 1, 1), "The version of this file format.");
    add(agent, "name", label(), "What the results call the agent.");
    add(agent, "type", with(typed("string"), "examples", types),
        "An agent type, a script's or personality's name or path, or a one-agent library.");
    add(agent, "options", typed("object"), "The options of that type or script.");
    with(agent, "allOf", cases);
    json_object_set_new(definitions, "script", script_schema());
    for (const spar_agent_entry *type = registry->agents; type; type = type->next) {
        json_array_append_new(types, json_string(type->table.name));
        if (!define_options(definitions, &type->table, cases, error)) {
            return false;
        }
    }
    json_object_set_new(definitions, "personality", personality_schema(definitions));
    return true;
}

static bool define_game(json_t *definitions, const spar_game_entry *game, spar_error *error) {
    char name[SPAR_MAX_PARAM_PATH];
    snprintf(name, sizeof name, "params:%s", game->table.name);
    spar_params defaults;
    bool ok = spar_game_defaults(game, &defaults, error);
    if (ok) {
        spar_schema_define_table(definitions, name, &defaults);
    }
    spar_params_free(&defaults);
    return ok;
}

/* `params`: one source or a list of them, each a path or such an object. */
static json_t *sources(json_t *object) {
    json_t *one = spar_need(text_or(object));
    return json_pack("{so,s{sO},so}", "if", typed("array"), "then", "items", one, "else", one);
}

static json_t *named_params(int most) {
    json_t *entry = closed("name");
    add(entry, "name", label(), "What the results call it.");
    add(entry, "params", sources(typed("object")), "The parameters that it changes.");
    return text_or(list_of(entry, most));
}

/* The keys that a tournament and a variant share. */
static void add_field(json_t *object) {
    json_t *lineups = list_of(list_of(typed("string"), SPAR_MAX_SEATS), SPAR_MAX_LINEUPS);
    json_t *nested = closed("lineups");
    json_object_set(json_object_get(nested, "properties"), "lineups", lineups);
    json_t *named = json_pack("{so}", "enum", spar_schema_choices(SPAR_SCHEDULES));
    add(object, "params", sources(typed("object")),
        "The game's parameters: an object, the path of a JSON or CSV file, or a list of those.");
    add(object, "agents", list_of(text_or(spar_schema_ref("agent")), SPAR_MAX_AGENTS),
        "Who plays: each a spec such as mcts:iterations=200, or an object.");
    add(object, "schedule", json_pack("{s[oo]}", "anyOf", named, nested), "Who meets whom.");
    add(object, "lineups", lineups, "The matches of each seed, each a list of names by seat.");
    add(object, "pool", named_params(SPAR_MAX_VARIANTS),
        "Maps or stages, all played and judged together: a list, or the path of a CSV file.");
    add(object, "sides", named_params(SPAR_MAX_AGENTS),
        "Factions or load-outs, each with parameters for one seat: a list, or a CSV file's path.");
}

static json_t *game_case(const json_t *definitions, const char *game) {
    char name[SPAR_MAX_PARAM_PATH];
    snprintf(name, sizeof name, "params:%s", game);
    json_t *params = sources(spar_schema_ref("%s", name));
    return when("game", game,
                json_pack("{sO,s{s{s{so}}},so}", "params", params, "variants", "items",
                          "properties", "params", params, "sweep",
                          spar_schema_sweep(definitions, name)));
}

static json_t *tournament_rules(const json_t *definitions, const spar_registry *registry,
                                json_t *games) {
    json_t *rules = spar_need(json_array());
    /* A plug-in may bring a game that this schema has never heard of. */
    json_array_append_new(rules, json_pack("{s{s[s]},s{s{s{sO}}}}", "if", "required", "plugins",
                                           "else", "properties", "game", "enum", games));
    /* The file needs agents, unless each variant has its own. */
    json_array_append_new(rules,
                          json_pack("{s{s[s],s{s{ss,s{s[s]}}}},s{s[s]}}", "if", "required",
                                    "variants", "properties", "variants", "type", "array", "items",
                                    "required", "agents", "else", "required", "agents"));
    for (const spar_game_entry *game = registry->games; game; game = game->next) {
        json_array_append_new(games, json_string(game->table.name));
        json_array_append_new(rules, game_case(definitions, game->table.name));
    }
    return rules;
}

static json_t *stop_schema(void) {
    json_t *elo = ranged("number", -SPAR_MAX_TEST_ELO, SPAR_MAX_TEST_ELO);
    json_t *rate = ranged("number", SPAR_MIN_STOP_RATE, SPAR_MAX_STOP_RATE);
    json_t *test = closed(NULL);
    add(test, "elo0", json_copy(elo), "The lead in Elo that counts as not stronger.");
    add(test, "elo1", elo, "The lead in Elo that counts as stronger.");
    add(test, "alpha", json_copy(rate), "The chance of wrongly finding it stronger.");
    add(test, "beta", json_copy(rate), "The chance of wrongly finding it not stronger.");
    json_t *stop = closed(NULL);
    add(stop, "sprt", test, "A sequential test of whether the first of two agents is stronger.");
    add(stop, "precision", rate, "How closely the scores must be known.");
    with(stop, "oneOf", json_pack("[{s[s]},{s[s]}]", "required", "sprt", "required", "precision"));
    return with(text_or(stop), "then", json_pack("{ss}", "const", "claims"));
}

static json_t *claims_schema(void) {
    json_t *claim = closed("name|check");
    add(claim, "name", label(), "What the claim says, in words.");
    add(claim, "check", expression(),
        "The claim, such as mean(score where agent == 'income') > 0.4.");
    add(claim, "variants", list_of(typed("string"), SPAR_MAX_VARIANTS),
        "Judge it in these variants only.");
    return with(list_of(claim, SPAR_MAX_CLAIMS), "minItems", json_integer(0));
}

static json_t *ranges_schema(void) {
    json_t *range = closed(NULL);
    add(range, "min", typed("number"), "The least value to try.");
    add(range, "max", typed("number"), "The greatest value to try.");
    add(range, "step", with(typed("number"), "exclusiveMinimum", json_integer(0)),
        "The distance between the values to try.");
    add(range, "values", list_of(json_true(), SPAR_MAX_SETTING_VALUES), "The values to try.");
    with(range, "oneOf",
         json_pack("[{s[ss]},{s[s],si}]", "required", "min", "max", "required", "values",
                   "maxProperties", 1));
    return with(typed("object"), "additionalProperties", range);
}

static json_t *target_schema(void) {
    json_t *target = closed(NULL);
    add(target, "name", label(), "What the target is, in words.");
    add(target, "of", expression(), "The figure that should hit the value.");
    add(target, "value", typed("number"), "The value to hit.");
    add(target, "tolerance", with(typed("number"), "exclusiveMinimum", json_integer(0)),
        "How far from the value the figure may be.");
    add(target, "maximize", expression(), "A figure to make as large as possible.");
    add(target, "minimize", expression(), "A figure to make as small as possible.");
    add(target, "variants", list_of(typed("string"), SPAR_MAX_VARIANTS),
        "Aim for it in these variants only.");
    return with(target, "oneOf",
                json_pack("[{s[sss]},{s[s]},{s[s]}]", "required", "of", "value", "tolerance",
                          "required", "maximize", "required", "minimize"));
}

static json_t *tune_schema(void) {
    json_t *tune = closed(NULL);
    add(tune, "params", ranges_schema(), "A range for each dotted path that may change.");
    add(tune, "agents", with(typed("object"), "additionalProperties", ranges_schema()),
        "For each agent's name, a range for each option that may change.");
    add(tune, "targets",
        with(list_of(target_schema(), SPAR_MAX_TARGETS), "minItems", json_integer(0)),
        "What to aim for, while keeping the claims.");
    add(tune, "budget", ranged("integer", 1, (double)SPAR_MAX_TUNE_BUDGET),
        "The most seeds that the search plays, over all its candidates.");
    return tune;
}

static json_t *tournament_schema(const json_t *definitions, const spar_registry *registry) {
    json_t *variant = closed("name");
    add(variant, "name", label(), "What the results call the variant.");
    add_field(variant);
    json_t *sweep = with(typed("object"), "minProperties", json_integer(1));
    with(sweep, "additionalProperties", list_of(json_true(), SPAR_MAX_VARIANTS));
    json_t *games = spar_need(json_array());

    json_t *file = closed("game");
    add(file, "format", ranged("integer", 1, SPAR_CONFIG_FORMAT),
        "The version of this file format.");
    add(file, "name", label(), "Names the results folder. By default it is the file's name.");
    add(file, "game", with(typed("string"), "examples", games), "The game to play.");
    add_field(file);
    add(file, "seeds", ranged("integer", 1, SPAR_MAX_SEEDS), "How many seeds to play.");
    add(file, "first_seed", ranged("integer", 0, (double)(SPAR_MAX_EXACT - SPAR_MAX_SEEDS)),
        "The seed to start from.");
    add(file, "variants", text_or(list_of(variant, SPAR_MAX_VARIANTS)),
        "Alternatives that are judged apart: a list, or the path of a CSV file.");
    add(file, "sweep", sweep, "A list of values for each dotted path. Every mix is a variant.");
    add(file, "timeline", ranged("integer", 0, SPAR_MAX_SEEDS),
        "How many seeds to follow through their matches, for timeline.csv.");
    add(file, "claims", claims_schema(), "Statements about the results, each judged by the run.");
    add(file, "tune", tune_schema(), "What spar tune may change, and what it aims for.");
    add(file, "stop", stop_schema(), "When to stop before all the seeds are played.");
    add(file, "plugins", with(typed("array"), "items", typed("string")),
        "Shared libraries with more games and agents.");
    add(file, "move_timeout", ranged("number", SPAR_MIN_MOVE_TIMEOUT, SPAR_MAX_MOVE_TIMEOUT),
        "The seconds that one decision may take.");
    return with(file, "allOf", tournament_rules(definitions, registry, games));
}

/* Copies the definitions that a schema refers to, and those that they do. */
static void gather(json_t *schema, const json_t *definitions, json_t *used) {
    const char *name = strrchr(spar_json_get_string(schema, "$ref"), '/');
    if (name && !json_object_get(used, name + 1)) {
        json_object_set(used, name + 1, json_object_get(definitions, name + 1));
        gather(json_object_get(used, name + 1), definitions, used);
    }
    for (size_t i = 0; i < json_array_size(schema); i++) {
        gather(json_array_get(schema, i), definitions, used);
    }
    const char *key;
    json_t *member;
    json_object_foreach(schema, key, member) {
        gather(member, definitions, used);
    }
}

/* Each schema stands alone, so that it works wherever it is copied. */
static void publish(json_t *all, const json_t *definitions, const char *name,
                    const char *definition) {
    json_t *body = spar_need(json_object_get(definitions, definition));
    json_t *used = spar_need(json_object());
    gather(body, definitions, used);
    json_t *schema = spar_need(json_pack(
        "{ss,ss+}", "$schema", "http://json-schema.org/draft-07/schema#", "title", "spar ", name));
    json_object_update(schema, body);
    json_object_set_new(all, name, with(schema, "definitions", used));
}

json_t *spar_schemas_new(const spar_registry *registry, spar_error *error) {
    json_t *definitions = spar_need(json_object());
    bool ok = define_agent(definitions, registry, error);
    for (const spar_game_entry *game = registry->games; ok && game; game = game->next) {
        ok = define_game(definitions, game, error);
    }
    json_t *all = ok ? spar_need(json_object()) : NULL;
    if (ok) {
        json_object_set_new(definitions, "tournament", tournament_schema(definitions, registry));
        publish(all, definitions, "tournament", "tournament");
        publish(all, definitions, "agent", "agent");
        publish(all, definitions, "script", "script");
        publish(all, definitions, "personality", "personality");
    }
    for (const spar_game_entry *game = registry->games; ok && game; game = game->next) {
        char name[SPAR_MAX_PARAM_PATH];
        char definition[SPAR_MAX_PARAM_PATH];
        snprintf(name, sizeof name, "%s.params", game->table.name);
        snprintf(definition, sizeof definition, "params:%s", game->table.name);
        publish(all, definitions, name, definition);
    }
    json_decref(definitions);
    return all;
}
