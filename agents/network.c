#include <spar/network.h>

typedef struct settings {
    const spar_network *network;
    double temperature;
} settings;

static const spar_param options[] = {
    {"net", SPAR_TEXT, "", .help = "The path of its .safetensors file."},
    {"temperature", SPAR_REAL, "1", 0, 1000,
     .help = "0 always takes its best move. Above 1 it strays more, and is easier to beat."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    own->temperature = spar_setup_real(setup, "temperature");
    own->network = spar_setup_network(setup, "net");
    if (!own->network) {
        spar_setup_fail(setup, "net: expected the path of a network, such as spar train writes");
    }
    spar_setup_memory(setup, sizeof(spar_plan), 0);
}

static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    return spar_network_choose(own->network, player, player->view, own->temperature,
                               player->memory);
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "network",
    .help = "Chooses by a trained policy network, without looking ahead.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
