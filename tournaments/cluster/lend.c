/* Rank 0's side. */
#include <stdio.h>
#include <stdlib.h>

#include "core/json.h"
#include "tournaments/cluster/cluster.h"
#include "tournaments/results/manifest.h"

static bool agrees(const json_t *own, const json_t *hello, spar_error *error) {
    if (!hello || json_is_string(hello)) {
        return SPAR_FAIL(error, "%s", hello ? json_string_value(hello) : "it is another program");
    }
    static const char *const keys[] = {"spar", "move_timeout"};
    for (int i = 0; i < SPAR_COUNT(keys); i++) {
        if (!json_equal(json_object_get(own, keys[i]), json_object_get(hello, keys[i]))) {
            return SPAR_FAIL(error, "its %s is not rank 0's", i ? keys[i] : "version of spar");
        }
    }
    if (spar_manifest_shard_differs(own, hello, error) ||
        spar_manifest_differs(own, hello, error)) {
        return SPAR_FAIL_AT(error, "it differs from rank 0");
    }
    const json_t *both[] = {json_object_get(own, "rank"), json_object_get(hello, "rank")};
    return (spar_json_get_integer(both[0], "followed") ==
                spar_json_get_integer(both[1], "followed") &&
            spar_json_get_integer(both[0], "record_size") ==
                spar_json_get_integer(both[1], "record_size")) ||
           SPAR_FAIL(error, "its timeline is not rank 0's");
}

static bool is_cramped(const json_t *hello) {
    return json_is_true(json_object_get(json_object_get(hello, "rank"), "is_cramped"));
}

static void warn_of_binding(int cramped) {
    if (cramped) {
        fprintf(stderr,
                "spar: ranks that are bound to one core, which all their threads must share: %d. "
                "Give mpirun --bind-to none\n",
                cramped);
    }
}

spar_exit spar_cluster_muster(spar_cluster *cluster, const spar_tournament *tournament, int threads,
                              spar_error *error) {
    if (!cluster->link) {
        warn_of_binding(spar_launch_is_cramped(threads));
        return SPAR_EXIT_DONE;
    }
    json_t *own = spar_cluster_hello(tournament, threads);
    int cramped = is_cramped(own);
    bool ok = true;
    for (int greeted = 1; ok && greeted < cluster->size;) {
        int from;
        size_t size;
        spar_message *message = spar_cluster_receive(cluster, &from, &size);
        if (!message) {
            spar_sleep(0.001);
        } else if (message->kind == SPAR_HELLO) {
            json_t *hello = json_loads(message->rest, JSON_DECODE_ANY, NULL);
            ok = agrees(own, hello, error) || SPAR_FAIL_AT(error, "rank %d", from);
            cramped += is_cramped(hello);
            greeted++;
            json_decref(hello);
        } else if (message->kind == SPAR_WANT) {
            cluster->peers[from].wanted = message->count;
        } else {
            cluster->peers[from].has_left = true;
            ok = SPAR_FAIL(error, "rank %d left before the run began", from);
        }
        free(message);
    }
    json_decref(own);
    warn_of_binding(ok ? cramped : 0);
    return ok ? SPAR_EXIT_DONE : SPAR_EXIT_BAD_INPUT;
}

static void take_records(spar_window *window, const spar_message *message) {
    const char *at = message->rest;
    for (int64_t i = 0; i < message->count; i++) {
        int64_t id = *(const int64_t *)at;
        if (spar_window_is_lent(window, id)) {
            spar_window_put(window, id, (const spar_record *)(at + sizeof id));
        }
        at += sizeof id + spar_window_record_size(window, id);
    }
}

static spar_exit read_messages(spar_cluster *cluster, spar_results *results, spar_window *window,
                               spar_error *error) {
    spar_exit status = SPAR_EXIT_DONE;
    int from;
    size_t size;
    for (spar_message *message; (message = spar_cluster_receive(cluster, &from, &size));
         free(message)) {
        if (message->kind == SPAR_RECORDS) {
            take_records(window, message);
            results->restarts += message->first;
        } else if (message->kind == SPAR_WANT) {
            cluster->peers[from].wanted = message->count;
        } else {
            cluster->peers[from] = (spar_peer){.has_left = true};
            spar_error_set(error, "rank %d: %s", from, message->rest);
            status = (spar_exit)message->first;
            /* An interruption is no error, but nobody else would say where it came from. */
            if (status == SPAR_EXIT_INTERRUPTED) {
                fprintf(stderr, "spar: %s\n", error->message);
            }
        }
    }
    return status;
}

static void announce_withdrawals(spar_cluster *cluster, const spar_results *results,
                                 const spar_window *window) {
    size_t count = results->conduct.any_withdrawn ? (size_t)results->tournament->entrant_count : 0;
    char *flags = count ? spar_new(count, 1) : NULL;
    int withdrawn = 0;
    for (size_t i = 0; i < count; i++) {
        flags[i] = (char)window->withdrawn[i];
        withdrawn += flags[i];
    }
    for (int rank = 1; withdrawn > cluster->withdrawn && rank < cluster->size; rank++) {
        spar_cluster_send(cluster, rank, (spar_message){SPAR_WITHDRAWN}, flags, count);
    }
    cluster->withdrawn = withdrawn;
    free(flags);
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Takes a block from the counter that this rank's own threads use. False if there is none now. */
static bool lend_block(spar_cluster *cluster, spar_window *window, int rank) {
    int64_t first = window->next;
    int64_t count;
    do {
        /* Blocks shrink towards the end, so that all ranks finish together. */
        int64_t share =
            (window->limit - first + 2 * (int64_t)cluster->size - 1) / (2 * (int64_t)cluster->size);
        count = least(least(cluster->peers[rank].wanted, share),
                      window->written + window->slots - first);
        if (count <= 0 || first < cluster->lent_end || first < window->written) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&window->next, &first, first + count));
    for (int64_t id = first; id < first + count; id++) {
        spar_window_lend(window, id);
    }
    cluster->lent_end = first + count;
    cluster->peers[rank].wanted = 0;
    spar_cluster_send(cluster, rank, (spar_message){SPAR_BLOCK, first, count}, NULL, 0);
    return true;
}

spar_exit spar_cluster_lend(void *context, spar_results *results, spar_window *window,
                            spar_error *error) {
    spar_cluster *cluster = context;
    spar_exit status = read_messages(cluster, results, window, error);
    if (status != SPAR_EXIT_DONE) {
        return status;
    }
    announce_withdrawals(cluster, results, window);
    for (int i = 0; i < cluster->size; i++) {
        if (cluster->peers[cluster->turn].wanted && !lend_block(cluster, window, cluster->turn)) {
            break;
        }
        cluster->turn = (cluster->turn + 1) % cluster->size;
    }
    return SPAR_EXIT_DONE;
}
