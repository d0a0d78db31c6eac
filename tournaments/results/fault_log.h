/* faults.csv: why each fault happened, whether or not it cost a match. */
#ifndef SPAR_FAULT_LOG_H
#define SPAR_FAULT_LOG_H

#include "tournaments/schedule/tournament.h"

#define SPAR_FAULTS_FILE "faults.csv"

enum { SPAR_FAULT_OUTPUT_BYTES = 4096 };

typedef struct spar_fault {
    int seat; /* SPAR_NOBODY if it is the game's, or nobody knows whose. */
    spar_status status;
    bool did_not_start;
    bool ended_process; /* It crashed or hung the process that played the match. */
    spar_error why;
    char output[SPAR_FAULT_OUTPUT_BYTES + 1]; /* The end of what it printed. */
} spar_fault;

/* Adds to an `output`, and drops from its start what no longer fits. */
void spar_output_append(char output[SPAR_FAULT_OUTPUT_BYTES + 1], const char *bytes, size_t count);

void spar_fault_log_add(spar_text *rows, const spar_fixture *fixture, const spar_fault *fault,
                        bool recurred);

/* Adds the rows of a folder's file, if it has one. */
void spar_fault_log_read(spar_text *rows, const char *folder);

/* Appends the rows, if there are any, to the folder's file, and clears them. */
bool spar_fault_log_flush(spar_text *rows, const char *folder, spar_error *error);

#endif
