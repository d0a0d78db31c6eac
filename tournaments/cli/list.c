#include <stdio.h>

#include "core/player/agent.h"
#include "core/util/json.h"
#include "tournaments/cli/cli.h"
#include "tournaments/command/print.h"

/* A script that cannot be read is still listed, with the reason as its help. */
static void list_scripts(const spar_game_entry *game, json_t *scripts, json_t *personalities) {
    for (const spar_script_entry *script = game->scripts; script; script = script->next) {
        spar_error error;
        json_t *body = spar_script_entry_load(script, &error);
        json_object_set_new(spar_is_personality(body) ? personalities : scripts, script->name,
                            json_string(body ? spar_json_get_string(body, "help") : error.message));
        json_decref(body);
    }
}

static void print_section(const char *title, const char *of, json_t *helps) {
    spar_text table = {0};
    const char *name;
    json_t *help;
    json_object_foreach(helps, name, help) {
        spar_text_add(&table, "%s\t%s\n", name, json_string_value(help));
    }
    if (table.length) {
        printf("%s%s\n", title, of);
    }
    spar_print_table(&table, "  ", "ll");
}

static spar_exit run(spar_call *call) {
    json_t *games = json_object();
    json_t *agents = json_object();
    json_t *scripts = json_object();
    json_t *personalities = json_object();
    for (const spar_game_entry *game = call->registry->games; game; game = game->next) {
        json_object_set_new(games, game->table.name, json_string(game->table.help));
        json_object_set_new(scripts, game->table.name, json_object());
        json_object_set_new(personalities, game->table.name, json_object());
        list_scripts(game, json_object_get(scripts, game->table.name),
                     json_object_get(personalities, game->table.name));
    }
    for (const spar_agent_entry *agent = call->registry->agents; agent; agent = agent->next) {
        json_object_set_new(agents, agent->table.name, json_string(agent->table.help));
    }
    json_t *all = json_pack("{so,so,so,so}", "games", games, "agents", agents, "scripts", scripts,
                            "personalities", personalities);
    if (spar_call_value(call, "json")) {
        spar_print_json(all);
        return SPAR_EXIT_DONE;
    }
    print_section("Games", "", games);
    print_section("\nAgents", "", agents);
    const char *game;
    json_t *own;
    json_object_foreach(scripts, game, own) {
        print_section("\nScripts for ", game, own);
        print_section("\nPersonalities for ", game, json_object_get(personalities, game));
    }
    json_decref(all);
    return SPAR_EXIT_DONE;
}

static const spar_flag flags[] = {SPAR_JSON_FLAG, {0}};

const spar_command spar_list_command = {
    "list", "", 0, 0, "List the games, agents, scripts and personalities.", "spar list", flags, run,
};
