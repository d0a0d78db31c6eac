/* tune.json, which is also what --json prints. docs/results.md lists its keys. */
#ifndef SPAR_TUNE_RECORD_H
#define SPAR_TUNE_RECORD_H

#include "tournaments/studies/tune/tuning.h"

enum { SPAR_TUNE_FORMAT = 1 };

typedef enum spar_milestone { SPAR_SEARCHED, SPAR_CUT_OFF, SPAR_CONFIRMED } spar_milestone;

json_t *spar_tuning_record(const spar_tuning *tuning, spar_milestone reached);

/* The exit status that a record's verdict stands for. */
spar_exit spar_record_status(const json_t *record);

/* The leader, or the start if there is none. */
spar_pick spar_tuning_choice(const spar_tuning *tuning);

/* "shrine.price=120, income:shrines=3", or "no change". */
void spar_pick_describe(const spar_problem *problem, const spar_pick *pick, spar_text *text);

#endif
