#include <spar/agent.h>

typedef struct settings {
    const spar_script *script;
} settings;

static const spar_param options[] = {
    {"script", SPAR_SCRIPT, .help = "The script: its name in the game, its path, or its object."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    own->script = spar_setup_script(setup, "script");
    if (!own->script) {
        spar_setup_fail(setup, "script: expected a script; for random play use the agent 'random'");
    }
    spar_setup_memory(setup, sizeof(spar_plan), 0);
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    return spar_script_choose(own->script, player, player->view, player->memory);
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "scripted",
    .help = "Follows a JSON priority list of conditions and plans.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
