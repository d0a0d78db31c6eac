/* A match as its list of actions, which plays again without its agents. */
#ifndef SPAR_RECORDING_H
#define SPAR_RECORDING_H

#include "core/player/match.h"
#include "tournaments/replay/match_view.h"

enum { SPAR_RECORDING_FORMAT = 2 };

/* A person's game must open after an edit, so with `keeps_source` it holds a Lua game's files.
 * Without them it is a test of the game as it will then be. */
json_t *spar_recording_new(const spar_match_view *match, bool keeps_source);

typedef struct spar_recording {
    json_t *json;
    spar_rules *rules;
    spar_agent *agents[SPAR_MAX_SEATS]; /* Stand-ins that repeat the actions. */
    uint64_t seed;
    int32_t tick_limit;
    size_t next; /* The action to repeat next. */
} spar_recording;

/* Takes over `json`. Free the recording even if this fails. */
bool spar_recording_open(spar_recording *recording, json_t *json, spar_registry *registry,
                         spar_error *error);
void spar_recording_free(spar_recording *recording);

/* Hands the recording to the players of a match between its agents. */
void spar_recording_cue(spar_recording *recording, spar_match *match);

/* A person may leave while another seat thinks, whose stand-in is then the one to run out of
 * actions. This lays the forfeit at the right door. */
void spar_recording_settle(const spar_recording *recording, spar_record *record);

/* The seat of the person who may still go on with it, or SPAR_NOBODY if it is finished. */
int spar_recording_left_by(const spar_recording *recording);

/* Whether a match played from it came out as recorded. If not, the error says how. */
bool spar_recording_agrees(const spar_recording *recording, const spar_record *record,
                           spar_error *error);

#endif
