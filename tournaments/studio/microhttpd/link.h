/* The calls of libmicrohttpd that the studio makes. That library loads GnuTLS, which would more
 * than double the time that every command takes to start. So only a small module links to it, and
 * only the studio loads that. */
#ifndef SPAR_MICROHTTPD_LINK_H
#define SPAR_MICROHTTPD_LINK_H

#include <microhttpd.h>

#define SPAR_MICROHTTPD_CALLS(X)                                                                   \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(get_daemon_info)                                                                             \
    X(get_timeout)                                                                                 \
    X(run)                                                                                         \
    X(lookup_connection_value)                                                                     \
    X(suspend_connection)                                                                          \
    X(resume_connection)                                                                           \
    X(create_response_from_buffer)                                                                 \
    X(add_response_header)                                                                         \
    X(queue_response)                                                                              \
    X(destroy_response)

#define SPAR_MICROHTTPD_MEMBER(name) __typeof__(MHD_##name) *(name);
typedef struct spar_microhttpd {
    SPAR_MICROHTTPD_CALLS(SPAR_MICROHTTPD_MEMBER)
} spar_microhttpd;

#define SPAR_MICROHTTPD_SYMBOL "spar_microhttpd_calls"

#endif
