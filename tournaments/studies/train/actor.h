/* Plays one thread's matches, and keeps what the network decided in them. */
#ifndef SPAR_ACTOR_H
#define SPAR_ACTOR_H

#include "tournaments/runner/worker_slot.h"
#include "tournaments/studies/train/experience.h"
#include "tournaments/studies/train/league.h"

typedef struct spar_episode {
    uint64_t seed;
    int scenario;
    int seat; /* The network's. Against itself it has the others too. */
    int rival;

    /* What came of it. */
    bool is_played; /* There was time for it. */
    bool has_ended;
    bool varies;
    int culprit; /* Otherwise, for spar_league_blame. */
    int steps;
    float score;
    float reward; /* The lesson's two metrics, as they are. */
    float lead;
    char why[200];
} spar_episode;

typedef struct spar_actor spar_actor;

spar_actor *spar_actor_new(const spar_lesson *lesson, spar_worker_slot *slot);
void spar_actor_free(spar_actor *actor);

/* `shaping` is the weight of the dense reward. With no `experience`, it plays as its file would. */
void spar_actor_play(spar_actor *actor, spar_episode *episode, spar_experience *experience,
                     float shaping);

#endif
