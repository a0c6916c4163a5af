// The thread that watches a run.
#include "harness/cli/watch.h"

#include "core/base/arena.h"
#include "harness/device/worker/live_workers.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

static const struct {
    int number;
    const char *name;
} endings[] = {{SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGHUP, "SIGHUP"}};

static gg_watcher current;
static pthread_t thread;
static int finished; // an event
static atomic_int caught;
static struct sigaction earlier[GG_COUNT(endings)];

static void catch_ending(int number) {
    atomic_compare_exchange_strong(&caught, &(int){0}, number);
}

static void end_if_interrupted(void) {
    for (int i = 0; i < GG_COUNT(endings); i++) {
        if (endings[i].number != caught)
            continue;
        gg_live_workers_kill();
        current.interrupt(current.context, endings[i].name);
        signal(caught, SIG_DFL);
        raise(caught);
        _exit(128 + caught); // the first process of a container outlives its own signal
    }
}

static void *watch(void *unused) {
    while (poll(&(struct pollfd){.fd = finished, .events = POLLIN}, 1, TICK_MILLISECONDS) <= 0) {
        end_if_interrupted();
        current.tick(current.context);
    }
    return unused;
}

gg_status gg_watch_start(const gg_watcher *watcher) {
    current = *watcher;
    finished = eventfd(0, EFD_CLOEXEC);
    int failed = finished < 0 ? errno : pthread_create(&thread, NULL, watch, NULL);
    if (failed) {
        close(finished);
        return GG_FAIL(GG_SYSTEM, "a thread could not be started: %s", strerror(failed));
    }
    for (int i = 0; i < GG_COUNT(endings); i++) {
        sigaction(endings[i].number, NULL, &earlier[i]);
        bool under_nohup = endings[i].number == SIGHUP && earlier[i].sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(endings[i].number,
                      &(struct sigaction){.sa_handler = catch_ending, .sa_flags = SA_RESTART},
                      NULL);
    }
    return GG_OK;
}

void gg_watch_stop(void) {
    eventfd_write(finished, 1);
    pthread_join(thread, NULL);
    close(finished);
    for (int i = 0; i < GG_COUNT(endings); i++)
        sigaction(endings[i].number, &earlier[i], NULL);
    end_if_interrupted();
}

bool gg_watch_interrupted(void) {
    return caught;
}
