#include <spar/agent.h>

static spar_action act(spar_player *player) {
    return player->legal[spar_rng_below(&player->rng, player->legal_count)];
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "random",
    .help = "Takes any legal action, each as likely as the next.",
    .act = act,
    .flags = SPAR_AGENT_PORTABLE_MEMORY,
    .layout = 1,
};

SPAR_EXPORT_AGENT(&agent);
