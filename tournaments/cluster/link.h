/* Messages between the ranks of an MPI job. The code that calls MPI is a library of its own, loaded
 * only under mpirun, so the program needs no MPI to build or to start. */
#ifndef SPAR_LINK_H
#define SPAR_LINK_H

#include "spar/base.h"

/* No call waits for another rank. Messages from one rank to another keep their order. */
typedef struct spar_link {
    void (*open)(int *rank, int *size);
    /* These take, and give, bytes from malloc, the second with one to spare. False if memory ran
     * out, or nothing has come. */
    bool (*send)(int to, void *bytes, size_t count);
    bool (*receive)(int *from, void **bytes, size_t *count);
    /* Moves the sends along, and returns whether any is still under way. */
    bool (*is_sending)(void);
    void (*close)(void);
    /* Ends every rank, and the job with this status. */
    void (*abort)(int status);
} spar_link;

#define SPAR_LINK_SYMBOL "spar_mpi_link"
extern __attribute__((visibility("default"))) const spar_link spar_mpi_link;

#endif
