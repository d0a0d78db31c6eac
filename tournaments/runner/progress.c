#include "tournaments/runner/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/text.h"
#include "tournaments/system/system.h"

enum { BAR_WIDTH = 20 };

spar_phrase spar_phrase_count(int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    spar_phrase phrase = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0) {
            phrase.text[at++] = ',';
        }
        phrase.text[at++] = digits[i];
    }
    return phrase;
}

spar_phrase spar_phrase_time(double seconds) {
    spar_phrase phrase;
    long whole = lround(fmin(seconds, 1e15));
    if (seconds < 9.95) {
        snprintf(phrase.text, sizeof phrase.text, "%.1fs", seconds);
    } else if (whole < 60) {
        snprintf(phrase.text, sizeof phrase.text, "%lds", whole);
    } else if (whole < 3600) {
        snprintf(phrase.text, sizeof phrase.text, "%ldm %02lds", whole / 60, whole % 60);
    } else if (whole < 2 * 86400) {
        snprintf(phrase.text, sizeof phrase.text, "%ldh %02ldm", whole / 3600, whole / 60 % 60);
    } else {
        snprintf(phrase.text, sizeof phrase.text, "%ldd %ldh", whole / 86400, whole / 3600 % 24);
    }
    return phrase;
}

spar_phrase spar_phrase_bytes(double bytes) {
    int unit = 0;
    for (bytes /= 1000; bytes >= 1000 && unit < 4; unit++) {
        bytes /= 1000;
    }
    spar_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.1f %cB", bytes, "kMGTP"[unit]);
    return phrase;
}

spar_phrase spar_phrase_rate(double a_second) {
    spar_phrase phrase = spar_phrase_count(llround(a_second));
    if (a_second < 10) {
        snprintf(phrase.text, sizeof phrase.text, "%.2f", a_second);
    }
    return phrase;
}

spar_progress spar_progress_begin(int64_t done) {
    const char *terminal = getenv("TERM");
    bool on_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double now = spar_now();
    return (spar_progress){on_terminal, false, now, now + (on_terminal ? 0.1 : 5), done};
}

static void draw(spar_progress *progress, double share, const char *line) {
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i < (int)(share * BAR_WIDTH) ? '#' : '-';
    }
    /* A line that wraps could not be drawn over. */
    struct winsize size = {0};
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    if ((int)strlen(line) + BAR_WIDTH + 3 < width) {
        fprintf(stderr, "\r[%s] %s\033[K", bar, line);
    } else {
        fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    }
    progress->is_drawn = true;
}

void spar_progress_show(spar_progress *progress, int64_t done, int64_t total, double deadline) {
    double now = spar_now();
    if (now < progress->next_show) {
        return;
    }
    double elapsed = now - progress->began;
    progress->next_show = now + (progress->on_terminal ? 0.1 : fmin(fmax(10, elapsed / 4), 600));
    double rate = (double)(done - progress->first) / elapsed;
    double left =
        fmin(total && rate > 0 ? (double)(total - done) / rate : INFINITY, fmax(0, deadline - now));
    double share = fmax(total ? (double)done / (double)total : 0,
                        fmin(1, elapsed / (deadline - progress->began)));
    spar_text line = {0};
    spar_text_add(&line, "%3d%% %s", (int)(100 * share), spar_phrase_count(done).text);
    if (total) {
        spar_text_add(&line, "/%s", spar_phrase_count(total).text);
    }
    spar_text_add(&line, " matches, %s/s", spar_phrase_rate(rate).text);
    if (isfinite(left)) {
        spar_text_add(&line, ", %s left", spar_phrase_time(left).text);
    }
    if (progress->on_terminal) {
        draw(progress, share, spar_text_string(&line));
    } else {
        fprintf(stderr, "spar: %s\n", spar_text_string(&line));
    }
    spar_text_free(&line);
}

void spar_progress_end(spar_progress *progress) {
    if (progress->is_drawn) {
        fputs("\r\033[K", stderr);
    }
}
