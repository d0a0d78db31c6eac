/* The schema of a tournament file. */

#include "tournaments/analysis/claim.h"
#include "tournaments/cli/schema_words.h"
#include "tournaments/config/config.h"
#include "tournaments/config/stop_rule.h"
#include "tournaments/external/engine.h"
#include "tournaments/studies/tune/problem.h"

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
    json_t *named = json_pack("{so}", "enum", spar_json_choices(SPAR_SCHEDULES));
    add(object, "params", sources(typed("object")),
        "The game's parameters: an object, the path of a JSON file or a sheet, or a list of "
        "those.");
    add(object, "agents", list_of(text_or(ref("agent")), SPAR_MAX_AGENTS),
        "Who plays: each a spec such as mcts:iterations=200, or an object.");
    add(object, "schedule", json_pack("{s[oo]}", "anyOf", named, nested), "Who meets whom.");
    add(object, "lineups", lineups, "The matches of each seed, each a list of names by seat.");
    add(object, "pool", named_params(SPAR_MAX_VARIANTS),
        "Maps or stages, all played and judged together: a list, or the path of a sheet.");
    add(object, "sides", named_params(SPAR_MAX_AGENTS),
        "Factions or load-outs, each with parameters for one seat: a list, or a sheet's path.");
}

static json_t *engine_schema(void) {
    json_t *engine = closed("command");
    add(engine, "command", text_or(list_of(typed("string"), INT32_MAX)),
        "The program and its arguments. There is no shell.");
    add(engine, "folder", typed("string"), "Where it runs. By default that is this file's folder.");
    add(engine, "load_timeout", ranged("number", SPAR_LEAST_LOAD_TIMEOUT, SPAR_MOST_LOAD_TIMEOUT),
        "Seconds that it has to answer hello.");
    add(engine, "format", ranged("integer", 1, SPAR_ENGINE_FORMAT), "The version of this object.");
    return engine;
}

static json_t *game_case(const json_t *definitions, const char *game) {
    spar_formatted name = spar_format("params:%s", game);
    json_t *params = sources(ref(name.text));
    return when("game", game,
                json_pack("{sO,s{s{s{so}}},so}", "params", params, "variants", "items",
                          "properties", "params", params, "sweep",
                          spar_schema_sweep(definitions, name.text)));
}

static json_t *tournament_rules(const json_t *definitions, const spar_registry *registry,
                                json_t *games) {
    json_t *rules = spar_need(json_array());
    /* A plug-in may bring a game that this schema has never heard of. */
    json_array_append_new(rules, json_pack("{s{s[s]},s{s{s{s[{sO}{ss}]}}}}", "if", "required",
                                           "plugins", "else", "properties", "game", "anyOf", "enum",
                                           games, "pattern", "\\.lua$"));
    /* The file needs agents, unless each variant has its own. */
    json_array_append_new(rules,
                          json_pack("{s{s[s],s{s{ss,s{s[s]}}}},s{s[s]}}", "if", "required",
                                    "variants", "properties", "variants", "type", "array", "items",
                                    "required", "agents", "else", "required", "agents"));
    for (const spar_game_entry *game = NULL; (game = spar_registry_next_game(registry, game));) {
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
    add(tune, "adapt", typed("boolean"),
        "Whether the scripts adapt to each candidate before it is judged.");
    return tune;
}

static json_t *audit_schema(void) {
    json_t *audit = closed(NULL);
    add(audit, "staples", with(typed("array"), "items", typed("string")),
        "Tags that every player is meant to need.");
    add(audit, "junk", with(typed("array"), "items", typed("string")),
        "Tags that nobody is meant to want.");
    add(audit, "unequal_seats", typed("boolean"), "Whether seats are meant to differ in strength.");
    return audit;
}

json_t *spar_schema_tournament(const json_t *definitions, const spar_registry *registry) {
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
    add(file, "game", with(text_or(engine_schema()), "examples", games),
        "The game to play: its name, the path of its Lua file, or the engine that plays it.");
    add_field(file);
    add(file, "seeds", ranged("integer", 1, SPAR_MAX_SEEDS), "How many seeds to play.");
    add(file, "first_seed", ranged("integer", 0, (double)(SPAR_MAX_EXACT - SPAR_MAX_SEEDS)),
        "The seed to start from.");
    add(file, "variants", text_or(list_of(variant, SPAR_MAX_VARIANTS)),
        "Alternatives that are judged apart: a list, or the path of a sheet.");
    add(file, "sweep", sweep, "A list of values for each dotted path. Every mix is a variant.");
    add(file, "timeline", ranged("integer", 0, SPAR_MAX_SEEDS),
        "How many seeds to follow through their matches, for timeline.csv.");
    add(file, "claims", claims_schema(), "Statements about the results, each judged by the run.");
    add(file, "tune", tune_schema(), "What spar tune may change, and what it aims for.");
    add(file, "audit", audit_schema(), "What spar audit takes as meant, and not as a flaw.");
    add(file, "stop", stop_schema(), "When to stop before all the seeds are played.");
    add(file, "plugins", with(typed("array"), "items", typed("string")),
        "Shared libraries with more games and agents.");
    add(file, "move_timeout", ranged("number", SPAR_MIN_MOVE_TIMEOUT, SPAR_MAX_MOVE_TIMEOUT),
        "The seconds that one decision may take.");
    return with(file, "allOf", tournament_rules(definitions, registry, games));
}
