#include "tournaments/util/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

spar_formatted spar_format_count(int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    int first_digit = count < 0 ? 1 : 0;
    spar_formatted out = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > first_digit && (length - i) % 3 == 0) {
            out.text[at++] = ',';
        }
        out.text[at++] = digits[i];
    }
    return out;
}

spar_formatted spar_format_time(double seconds) {
    spar_formatted out;
    long whole = lround(fmin(seconds, 1e15));
    if (seconds < 9.95) {
        snprintf(out.text, sizeof out.text, "%.1fs", seconds);
    } else if (whole < 60) {
        snprintf(out.text, sizeof out.text, "%lds", whole);
    } else if (whole < 3600) {
        snprintf(out.text, sizeof out.text, "%ldm %02lds", whole / 60, whole % 60);
    } else if (whole < 2 * 86400) {
        snprintf(out.text, sizeof out.text, "%ldh %02ldm", whole / 3600, whole / 60 % 60);
    } else {
        snprintf(out.text, sizeof out.text, "%ldd %ldh", whole / 86400, whole / 3600 % 24);
    }
    return out;
}

spar_formatted spar_format_bytes(double bytes) {
    int unit = 0;
    for (bytes /= 1000; bytes >= 1000 && unit < 4; unit++) {
        bytes /= 1000;
    }
    spar_formatted out;
    snprintf(out.text, sizeof out.text, "%.1f %cB", bytes, "kMGTP"[unit]);
    return out;
}

spar_formatted spar_format_rate(double a_second) {
    spar_formatted out = spar_format_count(llround(a_second));
    if (a_second < 10) {
        snprintf(out.text, sizeof out.text, "%.2f", a_second);
    }
    return out;
}

spar_formatted spar_format_figure(double value, int digits) {
    if (fabs(value) >= 999.5 && fabs(value) < 1e15) {
        return spar_format_count(llround(value));
    }
    spar_formatted out;
    snprintf(out.text, sizeof out.text, "%.*g", digits, value);
    return out;
}

spar_formatted spar_format_change(double value) {
    spar_formatted out;
    snprintf(out.text, sizeof out.text, "%s%s", signbit(value) ? "" : "+",
             spar_format_figure(value, 3).text);
    return out;
}
