/* A network in a player's hands. */
#include "core/engine/setup.h"
#include "core/network/network_file.h"
#include "core/player/player.h"
#include "core/util/file.h"
#include "core/util/hash.h"
#include "core/util/text.h"

#define WORTH_NOTING 0.01F

const spar_network *spar_setup_network(spar_setup *setup, const char *option) {
    const char *name = spar_setup_text(setup, "%s", option);
    spar_path path = spar_path_join(spar_setup_folder(setup), name);
    spar_network *network = *name ? spar_setup_alloc(setup, 1, sizeof *network) : NULL;
    if (!network || setup->failed) {
        return NULL;
    }
    spar_agent *agent = setup->agent;
    spar_auto_text bytes = {0};
    spar_error why;
    if (!spar_file_read_bytes(path.text, SPAR_MAX_NETWORK_BYTES, &bytes, &why) ||
        !(spar_network_read(network, agent->rules, &bytes, setup->arena, &why) ||
          SPAR_FAIL_AT(&why, "%s", name))) {
        spar_setup_fail(setup, "%s", why.message);
        return NULL;
    }
    spar_setup_depend_hash(setup, name, spar_hash(bytes.data, bytes.length, 0));
    if (spar_pass_size(network) > agent->pass_size) {
        agent->pass_size = spar_pass_size(network);
    }
    return network;
}

bool spar_network_has_plans(const spar_network *network) {
    return network->encoding.has_plans;
}

static int list_moves(const spar_network *network, spar_player *player, const spar_state *state,
                      int32_t *moves) {
    int count = 0;
    if (network->encoding.has_plans) {
        for (int kind = 0; kind < network->encoding.moves; kind++) {
            spar_plan plan = {kind, SPAR_ANY_TARGET};
            moves[count] = kind;
            count += spar_player_plan_action(player, state, plan) != SPAR_NO_ACTION;
        }
        return count;
    }
    const spar_action *legal = player->legal;
    int listed = player->legal_count;
    if (state != player->view) {
        legal = moves;
        listed = spar_player_legal(player, state, moves);
    }
    /* A faulty game may list an action that has no row. */
    for (int i = 0; i < listed; i++) {
        moves[count] = legal[i];
        count += legal[i] >= 0 && legal[i] < network->encoding.moves;
    }
    return count;
}

spar_advice spar_network_advise(const spar_network *network, spar_player *player,
                                const spar_state *state, double temperature) {
    spar_pass *pass = spar_pass_in(spar_player_inner(player)->pass, network);
    float *outputs = pass->outputs.values;
    int count = list_moves(network, player, state, pass->outputs.places);
    spar_advice advice = {count, pass->outputs.places, outputs, 0.5F};
    if (count < 2) {
        outputs[0] = 1;
        pass->outputs.count = 0;
        return advice;
    }
    spar_pass_read(pass, player->rules, state);
    spar_pass_forward(pass, &pass->inputs, count);
    spar_softmax(outputs, count, (float)temperature);
    float score = outputs[count + SPAR_HEAD_SCORE];
    score = score < 1 ? score : 1;
    advice.value = score > 0 ? score : 0;
    return advice;
}

int spar_advice_draw(const spar_advice *advice, spar_rng *rng) {
    int best = 0;
    for (int i = 1; i < advice->count; i++) {
        best = advice->chances[i] > advice->chances[best] ? i : best;
    }
    /* A match in which nothing is drawn is known to be the same on every seed. */
    if (advice->chances[best] == 1) {
        return best;
    }
    float left = (float)(spar_rng_next(rng) >> 8) * 0x1p-24F;
    for (int i = 0; i < advice->count; i++) {
        left -= advice->chances[i];
        if (left < 0) {
            return i;
        }
    }
    return best;
}

static void note_advice(const spar_network *network, spar_player *player,
                        const spar_advice *advice) {
    spar_list list = network->encoding.has_plans ? SPAR_PLANS : SPAR_ACTIONS;
    if (advice->count < 2) {
        spar_player_note(player, "has only one choice");
        return;
    }
    spar_player_note(player, "expects to score %.2f", advice->value);
    for (int i = 0; i < advice->count; i++) {
        if (advice->chances[i] >= WORTH_NOTING) {
            spar_player_note(player, "%s: %.0f%%",
                             spar_rules_name(player->rules, list, advice->moves[i]),
                             100 * advice->chances[i]);
        }
    }
}

/* As in a script, a held plan's kind counts from 1. */
spar_action spar_network_choose(const spar_network *network, spar_player *player,
                                const spar_state *state, double temperature, spar_plan *held) {
    if (state->chain && held->kind > 0 && held->kind <= network->encoding.moves) {
        spar_plan plan = {held->kind - 1, SPAR_ANY_TARGET};
        spar_action next = spar_player_plan_action(player, state, plan);
        if (next != SPAR_NO_ACTION) {
            return next;
        }
    }
    *held = (spar_plan){0};
    spar_advice advice =
        spar_network_advise(network, player, state, temperature * network->temperature);
    if (!advice.count) {
        spar_action *legal = spar_player_inner(player)->actions;
        return spar_player_legal(player, state, legal) > 0 ? legal[0] : SPAR_NO_ACTION;
    }
    if (player->tracing && state == player->view) {
        note_advice(network, player, &advice);
    }
    int move = advice.moves[spar_advice_draw(&advice, &player->rng)];
    if (!network->encoding.has_plans) {
        return move;
    }
    *held = (spar_plan){move + 1, SPAR_ANY_TARGET};
    return spar_player_plan_action(player, state, (spar_plan){move, SPAR_ANY_TARGET});
}
