#include "tournaments/studies/train/league.h"

#include <inttypes.h>

#include "spar/integers.h"
#include "tournaments/analysis/scoring.h"

enum { FEW_FAULTS = 10, SOUND_TO_FAULTY = 20 };
#define MEMORY 0.01F     /* How much one match moves a rival's score. */
#define PAST_SHARE 0.25F /* These are weights, beside 1 for itself. */
#define KNOWN_SHARE 0.5F /* For one that is its equal. */
#define OUTCLASSING 0.2F /* Above a fair score, from where a rival has little more to teach. */
#define LEAST_THREAT 0.01F

int spar_league_known_count(const spar_lesson *lesson) {
    const spar_search_request *request = &lesson->request;
    if (request->against.name) {
        return 1;
    }
    return spar_variant_is_contest(request->variant) ? request->known_count : 0;
}

const spar_known_agent *spar_league_known(const spar_lesson *lesson, int rival) {
    const spar_search_request *request = &lesson->request;
    return request->against.name ? &request->against : &request->known[rival];
}

bool spar_league_has_left(const spar_learner *learner, int rival) {
    const spar_rival *own = &learner->rivals[rival];
    return own->faults >= FEW_FAULTS && own->matches < SOUND_TO_FAULTY * own->faults;
}

static float threat_of(const spar_lesson *lesson, int rival) {
    float fair = 1 / (float)lesson->request.variant->rules->seats;
    float lack =
        fminf(2, fmaxf(0, 1 + (fair - lesson->learner->rivals[rival].score) / OUTCLASSING));
    return fmaxf(LEAST_THREAT, lack * lack);
}

int spar_league_draw(const spar_lesson *lesson, spar_rng *rng) {
    const spar_learner *learner = lesson->learner;
    if (lesson->request.against.name) {
        return 0;
    }
    float weights[SPAR_MAX_RIVALS] = {0};
    float total = 1;
    int known = spar_league_known_count(lesson);
    for (int i = 0; i < known; i++) {
        if (!spar_league_has_left(learner, i)) {
            total += weights[i] = KNOWN_SHARE * threat_of(lesson, i);
        }
    }
    for (int i = SPAR_MAX_KNOWN; known && i < SPAR_MAX_KNOWN + learner->past_count; i++) {
        total += weights[i] = PAST_SHARE * threat_of(lesson, i) / (float)learner->past_count;
    }
    float left = total * (float)(spar_rng_next(rng) >> 8) * 0x1p-24F;
    for (int i = 0; i < SPAR_MAX_RIVALS; i++) {
        left -= weights[i];
        if (left < 0) {
            return i;
        }
    }
    return SPAR_ITSELF;
}

void spar_league_hear(spar_learner *learner, int rival, float score) {
    if (rival != SPAR_ITSELF) {
        learner->rivals[rival].matches++;
        learner->rivals[rival].score += MEMORY * (score - learner->rivals[rival].score);
    }
}

void spar_league_keep_version(const spar_lesson *lesson, int number) {
    spar_learner *learner = lesson->learner;
    int place = number % SPAR_PAST_VERSIONS;
    size_t count = lesson->shape.weight_count;
    memcpy(lesson->past + (size_t)place * count, learner->numbers, count * sizeof(float));
    learner->past_count = spar_max(learner->past_count, place + 1);
    learner->rivals[SPAR_MAX_KNOWN + place].score =
        1 / (float)lesson->request.variant->rules->seats;
}

void spar_league_blame(const spar_lesson *lesson, int rival, uint64_t seed, const char *why) {
    spar_learner *learner = lesson->learner;
    bool is_games = rival == SPAR_ITSELF || rival >= SPAR_MAX_KNOWN;
    if (is_games) {
        learner->game_faults++;
    } else {
        learner->rivals[rival].faults++;
    }
    if (learner->faults++) {
        return;
    }
    if (is_games) {
        spar_error_set(&learner->first_fault, "the game failed on seed %" PRIu64 ": %s", seed, why);
    } else {
        spar_error_set(&learner->first_fault, "the agent '%s' failed on seed %" PRIu64 ": %s",
                       spar_league_known(lesson, rival)->name, seed, why);
    }
}
