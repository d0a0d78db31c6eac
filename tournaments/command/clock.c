#include "tournaments/command/clock.h"

#include <string.h>

#include "core/util/error.h"
#include "core/util/text.h"

#define LONGEST_SECONDS (366 * 86400.0)

bool spar_parse_duration(const char *text, double *seconds, spar_error *error) {
    static const char units[] = "dhms";
    static const double lengths[] = {86400, 3600, 60, 1};
    *seconds = 0;
    const char *at = text;
    while (at && *at) {
        double count = 0;
        at = spar_number_read(at + strspn(at, " "), &count);
        const char *unit = at && *at && count >= 0 ? strchr(units, *at) : NULL;
        *seconds += unit ? count * lengths[unit - units] : 0;
        at = unit ? at + 1 : NULL;
    }
    return (at && *seconds > 0 && *seconds <= LONGEST_SECONDS) ||
           SPAR_FAIL(error, "expected a time of up to a year such as 8h, 90m or 1h30m, found '%s'",
                     text);
}

bool spar_parse_until(const char *text, time_t now, double *seconds, spar_error *error) {
    struct tm wanted = {0};
    const char *end = strptime(text, "%H:%M", &wanted);
    end = end && *end ? strptime(end, ":%S", &wanted) : end;
    if (!end || *end) {
        return SPAR_FAIL(error, "expected a time of day from 00:00 to 23:59, found '%s'", text);
    }
    /* Days are counted on the calendar, since one may have 23 or 25 hours. */
    *seconds = 0;
    for (int days = 0; *seconds <= 0 && days < 3; days++) {
        struct tm day;
        localtime_r(&now, &day);
        day.tm_mday += days;
        day.tm_hour = wanted.tm_hour;
        day.tm_min = wanted.tm_min;
        day.tm_sec = wanted.tm_sec;
        day.tm_isdst = -1;
        *seconds = difftime(mktime(&day), now);
    }
    return true;
}
