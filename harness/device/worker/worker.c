// A worker's loop, on the descriptors that it was started with.
#include "harness/device/worker/worker.h"

#include "harness/device/host/plugin.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static void *await_orphaning(void *signals) {
    sigwait(signals, &(int){0});
    kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL);
    return NULL;
}

// What the backend has started must not outlive the harness either. A thread of its own takes the
// signal, so that no handler or mask of the backend's can get in the way.
static void end_with_parent(void) {
    static sigset_t signals;
    pthread_t thread;
    sigset_t all, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGRTMAX);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool is_watched = pthread_create(&thread, NULL, await_orphaning, &signals) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_watched)
        pthread_detach(thread);
    prctl(PR_SET_PDEATHSIG, is_watched ? SIGRTMAX : SIGKILL);
}

void gg_worker_serve(gg_rank_sum *sum_over_ranks) {
    end_with_parent();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setvbuf(stdout, NULL, _IOLBF, 0);
    // Its idle threads would go on spinning, on the cores that the reference needs between calls.
    setenv("OPENBLAS_THREAD_TIMEOUT", "18", 0);
    gg_channel channel = {.socket = GG_CHANNEL_SOCKET, .memory = GG_CHANNEL_MEMORY};
    fcntl(channel.socket, F_SETFD, FD_CLOEXEC);
    fcntl(channel.memory, F_SETFD, FD_CLOEXEC);

    gg_plugin plugin = {.sum_over_ranks = sum_over_ranks};
    for (bool connected = true; connected && gg_channel_receive(&channel);) {
        gg_plugin_serve(&plugin, &channel);
        connected = gg_channel_send(&channel);
        gg_channel_linger(&channel);
    }
    gg_plugin_close(&plugin);
    gg_channel_close(&channel);
}
