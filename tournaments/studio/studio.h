/* `spar studio`: a page on which to play a game, change its numbers and look up matches.
 *
 * The server runs no game and no agent. Each thing that the page asks for becomes a command line
 * (command_line.c), which runs as a child (jobs.c), and the page is handed what that prints. */
#ifndef SPAR_STUDIO_H
#define SPAR_STUDIO_H

#include "tournaments/command/call.h"
#include "tournaments/studio/folders.h"
#include "tournaments/studio/http.h"
#include "tournaments/studio/jobs.h"

typedef struct spar_studio {
    const spar_call *call; /* Its --plugin, --params, --set and --threads are handed on. */
    const char *subject;   /* The game or tournament file to begin with, or NULL. */
    spar_studio_folders folders;
    spar_jobs jobs;
} spar_studio;

/* Prints the address, and serves until a signal asks it to stop. */
spar_exit spar_studio_serve(spar_studio *studio, int port, bool opens_browser, spar_error *error);

/* A spar_request_handler, whose context is the studio. */
void spar_studio_handle(void *context, spar_request *request);

/* Starts the command that the request's body describes, or refuses the request. */
spar_job *spar_studio_start(spar_studio *studio, spar_request *request);

/* A new string that gives a command the agent which the page named, as seen from `folder`. NULL,
 * with the request refused, if it names a program or what the studio may not read. */
json_t *spar_studio_spec(const spar_studio *studio, spar_request *request, const json_t *value,
                         const char *folder);

/* The request's member as a path that the studio may read. Otherwise NULL, with it refused. */
const char *spar_studio_path(const spar_studio *studio, spar_request *request, const char *key);
bool spar_studio_allows(const spar_studio *studio, spar_request *request, const char *path);

#endif
