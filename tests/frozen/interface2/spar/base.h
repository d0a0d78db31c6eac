/* Versions, errors and growable text: what every other spar header builds on.
 *
 * A struct in these headers keeps its size and layout for good, unless its comment says that it
 * grows. Start any that you make from zeros, as an initializer does. An enum may gain values. */
#ifndef SPAR_BASE_H
#define SPAR_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPAR_VERSION "2.0.0"

/* Rises with each release that adds to these headers. A plug-in with a higher one is refused. */
#define SPAR_ABI_VERSION 2

#define SPAR_MAX_SEATS 16

/* Scores and evaluations are fixed point, and this is their 1. */
#define SPAR_ONE 10000

/* The number of elements in an array. */
#define SPAR_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* On Windows the DLL has a list of its exports, and elsewhere they are marked here. */
#if defined(__GNUC__) && !defined(_WIN32)
#define SPAR_BEGIN_VISIBLE _Pragma("GCC visibility push(default)")
#define SPAR_END_VISIBLE _Pragma("GCC visibility pop")
#else
#define SPAR_BEGIN_VISIBLE
#define SPAR_END_VISIBLE
#endif

#ifdef __cplusplus
#define SPAR_BEGIN_API SPAR_BEGIN_VISIBLE extern "C" {
#define SPAR_END_API                                                                               \
    }                                                                                              \
    SPAR_END_VISIBLE
#else
#define SPAR_BEGIN_API SPAR_BEGIN_VISIBLE
#define SPAR_END_API SPAR_END_VISIBLE
#endif

/* Formats are C99's on every system. */
#if defined(__MINGW32__) && !defined(__clang__)
#define SPAR_PRINTF_STYLE gnu_printf
#else
#define SPAR_PRINTF_STYLE printf
#endif
#ifdef __GNUC__
#define SPAR_PRINTF(format_at)                                                                     \
    __attribute__((format(SPAR_PRINTF_STYLE, format_at, (format_at) + 1)))
#else
#define SPAR_PRINTF(format_at)
#endif

/* The first two fields of a game or agent table, which let a later spar load it. */
#define SPAR_TABLE(type) .size = sizeof(type), .version = SPAR_ABI_VERSION

/* The build gives each bundled game and agent a symbol of its own. A plug-in uses the one that the
 * loader looks for, so the same source serves as both. */
#ifdef SPAR_BUNDLED
#define SPAR_EXPORT_SYMBOL(plugin_symbol) SPAR_BUNDLED
#else
#define SPAR_EXPORT_SYMBOL(plugin_symbol) plugin_symbol
#endif
#define SPAR_EXPORT(type, symbol, ...)                                                             \
    SPAR_BEGIN_API extern const type *const symbol[];                                              \
    SPAR_END_API                                                                                   \
    const type *const symbol[] = {__VA_ARGS__, NULL}

SPAR_BEGIN_API

/* One line for the user. A function that takes an error fills it when it returns false or NULL. */
typedef struct spar_error {
    char message[1024];
} spar_error;

void spar_error_set(spar_error *error, const char *format, ...) SPAR_PRINTF(2);

/* Puts "<location>: " before the message. */
void spar_error_locate(spar_error *error, const char *format, ...) SPAR_PRINTF(2);

/* Finds what a misspelt name meant: zero it, set `wanted`, then offer every valid name. */
typedef struct spar_nearest {
    const char *wanted;
    char best[160];
    int distance;
} spar_nearest;

void spar_nearest_offer(spar_nearest *nearest, const char *name);

/* Text that grows. Start from all zeros. `data` is NUL-terminated once anything has been added.
 * If memory runs out, `failed` is set and later additions do nothing. */
typedef struct spar_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} spar_text;

void spar_text_add(spar_text *text, const char *format, ...) SPAR_PRINTF(2);
void spar_text_append(spar_text *text, const void *bytes, size_t count);
/* Leaves it all zeros, and so ready for use again. */
void spar_text_free(spar_text *text);

SPAR_END_API

#endif
