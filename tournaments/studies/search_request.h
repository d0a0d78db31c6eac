/* What a study that looks for strong play is asked: a game, its known agents, and whom to beat. */
#ifndef SPAR_SEARCH_REQUEST_H
#define SPAR_SEARCH_REQUEST_H

#include "tournaments/studies/known.h"
#include "tournaments/studies/study.h"

enum { SPAR_SEARCH_SECONDS = 120 };

typedef struct spar_search_request {
    json_t *config;
    spar_tournament subject;
    const spar_variant *variant;
    int64_t seed;
    spar_known_agent against; /* Its name is NULL without --against. */
    spar_known_agent known[SPAR_MAX_KNOWN];
    int known_count; /* The first is `random`. */
} spar_search_request;

/* Sets the study's subject and begins its inputs. `doing` is as for spar_call_variant. Free it even
 * if this fails. */
bool spar_search_request_read(spar_search_request *request, spar_study *study, const char *doing);
void spar_search_request_free(spar_search_request *request);

#endif
