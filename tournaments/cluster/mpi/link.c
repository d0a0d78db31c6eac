/* MPI's blocking calls spin, which would take a core from the matches. So all of these poll. */
#include "tournaments/cluster/link.h"

#include <mpi.h>
#include <stdlib.h>

typedef struct transfer {
    MPI_Request request;
    void *bytes;
    int count;
    int rank;
    struct transfer *next;
} transfer;

/* Oldest first. MPI itself is one for the whole process, and so are these. */
static transfer *sends;
static transfer *receives;

static void open_link(int *rank, int *size) {
    MPI_Init(NULL, NULL);
    /* A message to a rank that is lost must not end the others. */
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
}

static transfer *append(transfer **list, void *bytes, int count, int rank) {
    while (*list) {
        list = &(*list)->next;
    }
    *list = bytes ? malloc(sizeof **list) : NULL;
    if (*list) {
        **list = (transfer){MPI_REQUEST_NULL, bytes, count, rank};
    } else {
        free(bytes);
    }
    return *list;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test. */
static bool is_done(transfer *self) {
    int done = 0;
    MPI_Test(&self->request, &done, MPI_STATUS_IGNORE);
    return done;
}

static bool is_sending(void) {
    for (transfer **place = &sends; *place;) {
        transfer *self = *place;
        if (is_done(self)) {
            *place = self->next;
            free(self->bytes);
            free(self);
        } else {
            place = &self->next;
        }
    }
    return sends != NULL;
}

static bool send_to(int to, void *bytes, size_t count) {
    transfer *self = append(&sends, bytes, (int)count, to);
    if (self) {
        MPI_Isend(self->bytes, self->count, MPI_BYTE, to, 0, MPI_COMM_WORLD, &self->request);
        is_sending();
    }
    return self != NULL;
}

static void start_receives(void) {
    for (;;) {
        int found = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status);
        int count = 0;
        if (!found || MPI_Get_count(&status, MPI_BYTE, &count) != MPI_SUCCESS) {
            return;
        }
        transfer *self = append(&receives, malloc((size_t)count + 1), count, status.MPI_SOURCE);
        if (!self) {
            return;
        }
        MPI_Irecv(self->bytes, count, MPI_BYTE, self->rank, 0, MPI_COMM_WORLD, &self->request);
    }
}

static bool is_next_of_its_rank(const transfer *self) {
    const transfer *first = receives;
    while (first->rank != self->rank) {
        first = first->next;
    }
    return first == self;
}

static bool receive(int *from, void **bytes, size_t *count) {
    is_sending();
    start_receives();
    for (transfer **place = &receives; *place; place = &(*place)->next) {
        transfer *self = *place;
        if (is_next_of_its_rank(self) && is_done(self)) {
            *place = self->next;
            *from = self->rank;
            *bytes = self->bytes;
            *count = (size_t)self->count;
            free(self);
            return true;
        }
    }
    return false;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void close_link(void) {
    MPI_Finalize();
}

static void abort_job(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
}

const spar_link spar_mpi_link = {open_link, send_to, receive, is_sending, close_link, abort_job};
