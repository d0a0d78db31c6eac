/* A training begins with random play, which shows how large the game's numbers are. */
#ifndef SPAR_CALIBRATION_H
#define SPAR_CALIBRATION_H

#include "tournaments/studies/train/actor.h"

/* Sets the scales of the inputs and the rewards, and draws the first weights. */
void spar_calibrate(const spar_lesson *lesson, const spar_experience shares[SPAR_SHARES],
                    const spar_episode *episodes, int count);

#endif
