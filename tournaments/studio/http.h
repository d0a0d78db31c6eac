/* The studio's door: a server on the loopback address that lets in only its own page. It runs on
 * the caller's thread, so that what lies behind it needs no locks and can fork. */
#ifndef SPAR_HTTP_H
#define SPAR_HTTP_H

#include <jansson.h>

#include "spar/base.h"
#include "tournaments/util/format.h"

enum {
    SPAR_HTTP_OK = 200,
    SPAR_HTTP_BAD_REQUEST = 400,
    SPAR_HTTP_FORBIDDEN = 403,
    SPAR_HTTP_NOT_FOUND = 404,
    SPAR_HTTP_CONFLICT = 409,
    SPAR_HTTP_TOO_MANY = 429,
    SPAR_HTTP_FAILED = 500
};

typedef struct spar_request {
    const char *name; /* What follows /api/. */
    json_t *body;     /* An object. */
    bool may_wait;

    /* A handler sets one of these three: */
    json_t *answer;
    spar_error error; /* with a `status` other than that of a bad request if it likes, */
    int status;
    bool waits; /* or this, to be asked again after spar_http_wake. */
} spar_request;

typedef void (*spar_request_handler)(void *context, spar_request *request);

typedef struct spar_http spar_http;

/* Call it first, with the path of the module that microhttpd/link.c is built as. */
bool spar_http_load(const char *module, spar_error *error);

/* `page` must outlive the server. A `port` of 0 picks a free one. */
spar_http *spar_http_start(int port, const spar_text *page, spar_request_handler handle,
                           void *context, spar_error *error);

/* With the token. */
spar_formatted spar_http_address(const spar_http *http);
/* One that leads there only once, since other users can read a browser's command line. */
spar_formatted spar_http_single_use_address(const spar_http *http);

/* Poll this descriptor, for at most so many milliseconds, and then run it. */
int spar_http_descriptor(const spar_http *http);
int spar_http_patience(const spar_http *http);
void spar_http_run(spar_http *http);

void spar_http_wake(spar_http *http);
void spar_http_stop(spar_http *http);

#endif
