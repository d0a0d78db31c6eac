/* The studio from its first line to its last child. */
#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/text.h"
#include "tournaments/report/page.h"
#include "tournaments/runner/signals.h"
#include "tournaments/studio/studio.h"
#include "tournaments/util/containers.h"

/* A study may be in the middle of a slow match. What it has done is safe even if it is killed. */
enum { CLOSING_SECONDS = 20 };

/* Other pages may reach nothing. This one reaches its server, and frames the reports it fetches. */
static void make_page(spar_text *page) {
    static const char *const assets[] = {"report/charts/report.css", "report/charts/charts.css",
                                         "report/charts/data.js",    "report/charts/axes.js",
                                         "report/charts/rows.js",    "report/charts/parts.js",
                                         "studio/client.js",         "studio/page/",
                                         "studio/start.js",          NULL};
    static const char policy[] = "default-src 'none';";
    json_auto_t *data = spar_need(json_pack("{ss}", "spar", SPAR_VERSION));
    spar_auto_text closed = {0};
    spar_page_add(&closed, "spar studio", assets, data);
    const char *rest = strstr(spar_text_string(&closed), policy);
    assert(rest);
    rest += strlen(policy);
    spar_text_append(page, closed.data, (size_t)(rest - closed.data));
    spar_text_add(page, " connect-src 'self'; frame-src blob:;%s", rest);
}

/* The browser is the user's and may outlive the studio, so it is left to a grandchild. */
static void open_browser(const char *address) {
    static const char *const openers[] = {"wslview", "xdg-open", "sensible-browser"};
    pid_t child = fork();
    if (child != 0) {
        waitpid(child, NULL, 0);
        return;
    }
    if (fork() == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        signal(SIGPIPE, SIG_DFL);
        setsid();
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
            dup2(nothing, stream);
        }
        for (int i = 0; i < SPAR_COUNT(openers); i++) {
            execlp(openers[i], openers[i], address, (char *)NULL);
        }
    }
    _exit(0);
}

/* Sleeps until something happens. True if that was a signal to stop. `http` may be NULL. */
static bool await(spar_studio *studio, spar_http *http, int signals) {
    SPAR_AUTO_VECTOR struct pollfd *polled = NULL;
    arrput(polled, ((struct pollfd){signals, POLLIN}));
    arrput(polled, ((struct pollfd){http ? spar_http_descriptor(http) : -1, POLLIN}));
    spar_jobs_list_descriptors(&studio->jobs, &polled);
    poll(polled, arrlenu(polled), http ? spar_http_patience(http) : 100);
    bool should_stop = false;
    for (struct signalfd_siginfo signal; read(signals, &signal, sizeof signal) > 0;) {
        should_stop |= signal.ssi_signo != SIGCHLD;
    }
    if (spar_jobs_collect(&studio->jobs) && http) {
        spar_http_wake(http);
    }
    return should_stop;
}

/* A second Ctrl-C cuts the wait short. */
static void stop_jobs(spar_studio *studio, int signals) {
    for (ptrdiff_t i = 0; i < arrlen(studio->jobs.items); i++) {
        spar_job *job = studio->jobs.items[i];
        if (job->process && job->kind >= SPAR_JOB_RUN) {
            spar_auto_text words = {0};
            spar_job_spell(job, &words);
            fprintf(stderr, "spar: stopping %s. To continue it: %s\n", job->path,
                    spar_text_string(&words));
        }
        spar_job_stop(job);
    }
    double deadline = spar_now() + CLOSING_SECONDS;
    while (spar_jobs_count_running(&studio->jobs) && spar_now() < deadline &&
           !await(studio, NULL, signals)) {
    }
    spar_jobs_free(&studio->jobs);
}

spar_exit spar_studio_serve(spar_studio *studio, int port, bool opens_browser, spar_error *error) {
    sigset_t awaited = spar_signals_that_stop();
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    signal(SIGPIPE, SIG_IGN);
    spar_auto_text page = {0};
    make_page(&page);
    spar_http *http = spar_http_start(port, &page, spar_studio_handle, studio, error);
    if (!http) {
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    int signals = signalfd(-1, &awaited, SFD_NONBLOCK | SFD_CLOEXEC);
    if (signals < 0) {
        spar_error_set(error, "cannot wait for signals");
        spar_http_stop(http);
        return SPAR_EXIT_CANNOT_GO_ON;
    }
    /* The address has nothing in it that JSON would escape. */
    printf(spar_call_value(studio->call, "json") ? "{\"address\": \"%s\"}\n" : "%s\n",
           spar_http_address(http).text);
    fflush(stdout);
    fputs("spar: the studio is open at that address. Ctrl-C closes it\n", stderr);
    if (opens_browser) {
        open_browser(spar_http_single_use_address(http).text);
    }
    while (!await(studio, http, signals)) {
        spar_http_run(http);
    }
    spar_http_stop(http);
    stop_jobs(studio, signals);
    json_decref(studio->folders.sources);
    close(signals);
    return SPAR_EXIT_DONE;
}
