/* A results folder, opened for reading with neither its game nor its agents. */
#ifndef SPAR_STORED_H
#define SPAR_STORED_H

#include "tournaments/schedule/tournament.h"

typedef struct spar_stored {
    const char *folder;
    json_t *manifest;
    spar_tournament tournament;
} spar_stored;

/* Close it even if this fails. */
bool spar_stored_open(spar_stored *stored, const char *folder, spar_error *error);
void spar_stored_close(spar_stored *stored);

#endif
