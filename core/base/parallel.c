// Fork and join on POSIX threads. Each thread that forks keeps its own helpers. It takes spans
// itself and waits only for those that a helper has begun, so a late helper delays nothing.
#include "core/base/parallel.h"

#include "core/base/machine.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_THREADS = 64, NANOSECONDS_WORTH_A_THREAD = 10000 };

// Waking a thread takes about as long as a small kernel, and the next one is seldom far off.
static const double seconds_awake = 300e-6;

static atomic_int thread_count = 1;
static _Thread_local bool in_span;

void gg_threads_set(int count) {
    thread_count = MAX(MIN(count, MOST_THREADS), 1);
}

typedef struct {
    gg_span_work *work;
    void *context;
    int64_t count, spans;
    _Atomic int64_t unclaimed, unfinished;

    // Of the first span that failed. A message belongs to the thread that set it.
    pthread_mutex_t lock;
    int64_t failed;
    gg_status status;
    char error[400];

    sem_t alarm;
    atomic_int sleepers, members; // the last to leave frees the team
    atomic_bool is_dismissed;
} team;

static void run_span(team *t, int64_t span) {
    in_span = true;
    gg_status status =
        t->work(t->context, t->count * span / t->spans, t->count * (span + 1) / t->spans);
    in_span = false;
    if (status != GG_OK) {
        pthread_mutex_lock(&t->lock);
        if (t->status == GG_OK || span < t->failed) {
            t->failed = span;
            t->status = status;
            snprintf(t->error, sizeof t->error, "%s", gg_error_message());
        }
        pthread_mutex_unlock(&t->lock);
    }
    t->unfinished--;
}

static bool take_spans(team *t) {
    bool any = false;
    for (int64_t left; (left = t->unclaimed) > 0;)
        if (atomic_compare_exchange_weak(&t->unclaimed, &left, left - 1)) {
            run_span(t, t->spans - left);
            any = true;
        }
    return any;
}

static void leave(team *t) {
    if (--t->members == 0)
        free(t);
}

static void *help(void *argument) {
    team *t = argument;
    for (double last_work = gg_seconds_now(); !t->is_dismissed; sched_yield())
        if (take_spans(t)) {
            last_work = gg_seconds_now();
        } else if (gg_seconds_now() - last_work > seconds_awake) {
            t->sleepers++;
            sem_wait(&t->alarm);
            last_work = gg_seconds_now();
        }
    leave(t);
    return NULL;
}

static void dismiss(void *argument) {
    team *t = argument;
    t->is_dismissed = true;
    for (int i = 0; i < MOST_THREADS; i++)
        sem_post(&t->alarm);
    leave(t);
}

static pthread_key_t own_team;

static void create_key(void) {
    pthread_key_create(&own_team, dismiss);
}

// Helpers take no signals, which are the program's.
static void hire(team *t) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (pthread_t thread; t->members < thread_count && !pthread_create(&thread, NULL, help, t);) {
        t->members++;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

// NULL if there is no memory.
static team *team_of_this_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    team *t = pthread_getspecific(own_team);
    if (!t && (t = calloc(1, sizeof *t))) {
        pthread_mutex_init(&t->lock, NULL);
        sem_init(&t->alarm, 0, 0);
        t->members = 1;
        pthread_setspecific(own_team, t);
    }
    if (t && t->members < thread_count)
        hire(t);
    return t;
}

static gg_status run_spans(int64_t spans, int64_t count, gg_span_work *work, void *context) {
    team *t = in_span || thread_count == 1 || spans < 2 ? NULL : team_of_this_thread();
    if (!t)
        return work(context, 0, count);
    t->work = work;
    t->context = context;
    t->count = count;
    t->status = GG_OK;
    t->unfinished = t->spans = spans;
    t->unclaimed = spans;
    for (int sleepers = atomic_exchange(&t->sleepers, 0); sleepers > 0; sleepers--)
        sem_post(&t->alarm);
    take_spans(t);
    while (t->unfinished)
        sched_yield();
    return t->status == GG_OK ? GG_OK : GG_FAIL(t->status, "%s", t->error);
}

gg_status gg_parallel(int64_t count, double cost, gg_span_work *work, void *context) {
    double worth = fmin((double)count, (double)count * cost / NANOSECONDS_WORTH_A_THREAD);
    return run_spans((int64_t)fmin(worth, thread_count), count, work, context);
}

gg_status gg_parallel_each(int64_t count, gg_span_work *work, void *context) {
    return run_spans(MIN(count, 16 * thread_count), count, work, context);
}

typedef struct {
    gg_chunk_work *work;
    void *context;
    int64_t count;
} chunking;

static gg_status run_chunks(void *context, int64_t first, int64_t end) {
    const chunking *c = context;
    for (int64_t chunk = first; chunk < end; chunk++)
        c->work(c->context, chunk * GG_CHUNK, MIN((chunk + 1) * GG_CHUNK, c->count));
    return GG_OK;
}

void gg_in_chunks(int64_t count, gg_chunk_work *work, void *context) {
    (void)gg_parallel_each(gg_chunk_count(count), run_chunks, &(chunking){work, context, count});
}

typedef struct {
    char *to;
    const char *from;
} copying;

static gg_status copy_span(void *context, int64_t first, int64_t end) {
    const copying *c = context;
    memcpy(c->to + first, c->from + first, (size_t)(end - first));
    return GG_OK;
}

void gg_copy_bytes(void *to, const void *from, size_t size) {
    if (size)
        (void)gg_parallel((int64_t)size, 0.05, copy_span, &(copying){to, from});
}
