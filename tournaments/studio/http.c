#include "tournaments/studio/http.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "core/util/error.h"
#include "core/util/json.h"
#include "core/util/text.h"
#include "tournaments/studio/microhttpd/link.h"
#include "tournaments/util/containers.h"

/* docs/studio.md states these. */
enum { MOST_BODY_BYTES = 64 << 10, MOST_HEAD_BYTES = 32 << 10, MOST_CONNECTIONS = 64 };
enum { IDLE_SECONDS = 60, LONGEST_WAIT_SECONDS = 20, SECRET_BYTES = 24 };

#define API "/api/"
#define BEARER "Bearer "

static const spar_microhttpd *mhd;

typedef struct secret {
    char text[2 * SECRET_BYTES + 1];
} secret;

struct spar_http {
    struct MHD_Daemon *daemon;
    int port;
    secret token;
    secret ticket; /* "" once it is spent. */
    const spar_text *page;
    spar_request_handler handle;
    void *context;
    struct MHD_Connection **waiting; /* A vector. */
    double next_wake;
    bool is_stopping;
};

typedef struct upload {
    spar_text body;
    double began;
} upload;

static bool make_secret(secret *out) {
    unsigned char bytes[SECRET_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        snprintf(out->text + 2 * i, 3, "%02x", bytes[i]);
    }
    return true;
}

/* It takes as long however much of a guess is right. */
static bool is_secret(const secret *wanted, const char *given) {
    if (!given || !wanted->text[0] || strlen(given) != sizeof wanted->text - 1) {
        return false;
    }
    volatile int differences = 0;
    for (size_t i = 0; i < sizeof wanted->text; i++) {
        differences |= wanted->text[i] ^ given[i];
    }
    return differences == 0;
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return mhd->lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *query(struct MHD_Connection *connection, const char *name) {
    return mhd->lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static enum MHD_Result reply(struct MHD_Connection *connection, int status, const char *type,
                             const spar_text *body, const char *location) {
    static const char *const always[][2] = {{"Cache-Control", "no-store"},
                                            {"Content-Security-Policy", "frame-ancestors 'none'"},
                                            {"Cross-Origin-Resource-Policy", "same-origin"},
                                            {"Referrer-Policy", "no-referrer"},
                                            {"X-Content-Type-Options", "nosniff"}};
    struct MHD_Response *response = spar_need(
        mhd->create_response_from_buffer(body->length, body->data, MHD_RESPMEM_MUST_COPY));
    mhd->add_response_header(response, "Content-Type", type);
    for (int i = 0; i < SPAR_COUNT(always); i++) {
        mhd->add_response_header(response, always[i][0], always[i][1]);
    }
    if (location) {
        mhd->add_response_header(response, "Location", location);
    }
    enum MHD_Result result = mhd->queue_response(connection, (unsigned)status, response);
    mhd->destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, int status, const char *why) {
    spar_auto_text body = {0};
    spar_text_add(&body, "%s\n", why);
    return reply(connection, status, "text/plain; charset=utf-8", &body, NULL);
}

/* A site that points its own name at this machine sends that name. */
static bool is_own_host(const spar_http *http, const char *host) {
    spar_formatted port = spar_format(":%d", http->port);
    const char *rest = host ? strchrnul(host, ':') : NULL;
    if (!rest || (strcmp(rest, port.text) != 0 && (*rest || http->port != 80))) {
        return false;
    }
    spar_formatted name = spar_format("%.*s", (int)(rest - host), host);
    return spar_choice_find("127.0.0.1|localhost", name.text) >= 0;
}

static bool has_token(const spar_http *http, struct MHD_Connection *connection) {
    const char *given = header(connection, "Authorization");
    return is_secret(&http->token, given && spar_string_starts(given, BEARER)
                                       ? given + strlen(BEARER)
                                       : query(connection, "token"));
}

/* Decides on the head alone, so that no body is read for a stranger or past the limit. */
static enum MHD_Result admit(spar_http *http, struct MHD_Connection *connection, const char *path,
                             const char *method, void **state) {
    const char *host = header(connection, "Host");
    const char *origin = header(connection, "Origin");
    const char *length = header(connection, "Content-Length");
    if (!is_own_host(http, host)) {
        return refuse(connection, SPAR_HTTP_FORBIDDEN,
                      "The studio answers only to its own address.");
    }
    if (origin && strcmp(origin, spar_format("http://%s", host).text) != 0) {
        return refuse(connection, SPAR_HTTP_FORBIDDEN, "The studio answers only its own page.");
    }
    if (is_secret(&http->ticket, query(connection, "ticket"))) {
        http->ticket.text[0] = '\0';
        return reply(connection, MHD_HTTP_SEE_OTHER, "text/plain", &(spar_text){0},
                     spar_format("/?token=%s", http->token.text).text);
    }
    if (!has_token(http, connection)) {
        return refuse(connection, SPAR_HTTP_FORBIDDEN,
                      "The token is missing or wrong. Open the address that spar studio printed.");
    }
    if (header(connection, "Transfer-Encoding")) {
        return refuse(connection, MHD_HTTP_LENGTH_REQUIRED, "A body needs a Content-Length.");
    }
    if (length && strtoull(length, NULL, 10) > MOST_BODY_BYTES) {
        return refuse(connection, 413,
                      spar_format("A body may have at most %d bytes.", MOST_BODY_BYTES).text);
    }
    bool is_page = strcmp(path, "/") == 0;
    if (!is_page && !spar_string_starts(path, API)) {
        return refuse(connection, SPAR_HTTP_NOT_FOUND, "The studio has no such page.");
    }
    if (strcmp(method, is_page ? "GET" : "POST") != 0) {
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "That method is not allowed here.");
    }
    upload *begun = *state = spar_new(1, sizeof *begun);
    begun->began = spar_now();
    return MHD_YES;
}

static enum MHD_Result answer(spar_http *http, struct MHD_Connection *connection, const char *path,
                              const upload *sent) {
    spar_request request = {path + strlen(API), .status = SPAR_HTTP_BAD_REQUEST};
    request.may_wait = !http->is_stopping && spar_now() < sent->began + LONGEST_WAIT_SECONDS;
    json_auto_t *body = request.body =
        spar_json_parse(spar_text_string(&sent->body), sent->body.length, &request.error);
    if (body && (json_is_object(body) || SPAR_FAIL_EXPECTED(&request.error, body, "an object"))) {
        http->handle(http->context, &request);
    }
    if (request.waits) {
        mhd->suspend_connection(connection);
        arrput(http->waiting, connection);
        return MHD_YES;
    }
    json_auto_t *given = request.answer;
    if (!given) {
        return refuse(connection, request.status, request.error.message);
    }
    spar_auto_text text = {0};
    spar_json_write(given, JSON_COMPACT, &text);
    return reply(connection, SPAR_HTTP_OK, "application/json", &text, NULL);
}

/* It is called for the head, for each piece of the body, at the end, and after each wait. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *count, void **state) {
    spar_http *http = context;
    upload *sent = *state;
    if (!sent) {
        return admit(http, connection, path, method, state);
    }
    if (*count) {
        spar_text_append(&sent->body, bytes, *count);
        *count = 0;
        return sent->body.length <= MOST_BODY_BYTES ? MHD_YES : MHD_NO;
    }
    return spar_string_starts(path, API)
               ? answer(http, connection, path, sent)
               : reply(connection, SPAR_HTTP_OK, "text/html; charset=utf-8", http->page, NULL);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode why) {
    upload *sent = *state;
    if (sent) {
        spar_text_free(&sent->body);
        free(sent);
    }
}

bool spar_http_load(const char *module, spar_error *error) {
    void *library = dlopen(module, RTLD_NOW);
    mhd = library ? dlsym(library, SPAR_MICROHTTPD_SYMBOL) : NULL;
    return mhd || SPAR_FAIL(error, "cannot load the studio's server: %s", dlerror());
}

/* Returns the socket, and sets the port to the one that it got. */
static int listen_on(int *port, spar_error *error) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, MOST_CONNECTIONS) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        spar_error_set(error, "cannot listen on port %d: %s. --port 0 picks a free one", *port,
                       strerror(errno));
        if (listener >= 0) {
            close(listener);
        }
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

spar_http *spar_http_start(int port, const spar_text *page, spar_request_handler handle,
                           void *context, spar_error *error) {
    int listener = listen_on(&port, error);
    if (listener < 0) {
        return NULL;
    }
    spar_http *http = spar_new(1, sizeof *http);
    *http = (spar_http){.port = port, .page = page, .handle = handle, .context = context};
    if (make_secret(&http->token) && make_secret(&http->ticket)) {
        /* clang-format off */
        http->daemon = mhd->start_daemon(
            MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, http,
            MHD_OPTION_LISTEN_SOCKET, listener,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MOST_HEAD_BYTES,
            MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
            MHD_OPTION_END);
        /* clang-format on */
    }
    if (!http->daemon) {
        spar_error_set(error, "cannot start the server: %s", strerror(errno));
        free(http);
        return NULL;
    }
    return http;
}

spar_formatted spar_http_address(const spar_http *http) {
    return spar_format("http://127.0.0.1:%d/?token=%s", http->port, http->token.text);
}

spar_formatted spar_http_single_use_address(const spar_http *http) {
    return spar_format("http://127.0.0.1:%d/?ticket=%s", http->port, http->ticket.text);
}

int spar_http_descriptor(const spar_http *http) {
    return mhd->get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int spar_http_patience(const spar_http *http) {
    enum { SECOND = 1000 };
    MHD_UNSIGNED_LONG_LONG milliseconds = SECOND;
    mhd->get_timeout(http->daemon, &milliseconds);
    return milliseconds < SECOND ? (int)milliseconds : SECOND;
}

void spar_http_run(spar_http *http) {
    /* Those that have waited long enough find out by being asked again. */
    if (spar_now() >= http->next_wake) {
        http->next_wake = spar_now() + 1;
        spar_http_wake(http);
    }
    mhd->run(http->daemon);
}

void spar_http_wake(spar_http *http) {
    while (arrlen(http->waiting)) {
        mhd->resume_connection(arrpop(http->waiting));
    }
}

void spar_http_stop(spar_http *http) {
    http->is_stopping = true;
    spar_http_wake(http);
    mhd->run(http->daemon);
    mhd->stop_daemon(http->daemon);
    arrfree(http->waiting);
    free(http);
}
