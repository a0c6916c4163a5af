// From options to jobs, and running them side by side.
#include "harness/run/plan.h"

#include "core/base/file.h"
#include "core/base/limit.h"
#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/base/resources.h"
#include "harness/device/home.h"
#include "harness/run/idle.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// For a worker with its runtime. The tensors of a case wait for room by themselves.
static const int64_t bytes_for_a_job = (int64_t)1 << 30;

// Unless -j asks for them, further workers start only once the run has lasted this long, and as
// long as a worker takes to start.
static const double least_seconds_alone = 0.25;

gg_status gg_plan_cases(gg_plan *plan) {
    const gg_selection *selection = plan->selection;
    gg_arena *arena = plan->arena;
    gg_strings paths = selection->paths;

    if (!paths.count)
        gg_strings_add(arena, &paths, gg_shipped(arena, "cases"));
    for (int i = 0; i < selection->operators.count; i++)
        GG_TRY_AT(gg_operator_glob_check(selection->operators.items[i]), "--op");
    if (selection->large)
        gg_strings_add(arena, &paths, gg_shipped(arena, "cases-large"));
    GG_TRY(gg_cases_find(arena, &paths, &plan->options->dims, &plan->found));
    for (const gg_case *c = plan->found.items; c < plan->found.items + plan->found.count; c++) {
        // A file that cannot be read may hold the very case that was asked for.
        bool named = !selection->globs.count || gg_case_matches(c, &selection->globs) ||
                     (c->error && !c->text);
        if (named && (!selection->operators.count || gg_case_holds(c, &selection->operators)))
            GG_PUSH(arena, plan->cases.items, plan->cases.count, *c);
    }
    GG_REQUIRE(plan->cases.count, "no case matches -k and --op; `gradgate list` shows their names");
    gg_warn_of_idle_filters(plan);
    return GG_OK;
}

gg_status gg_shipped_rules_load(gg_arena *arena, gg_run_options *options) {
    options->shipped_cases = gg_path_real(arena, gg_shipped(arena, "cases"));
    return gg_rules_load(arena, gg_shipped(arena, "tolerances"), GG_RULE_SHIPPED,
                         &options->shipped_rules);
}

static gg_status load_rules(gg_plan *plan) {
    const gg_selection *selection = plan->selection;
    gg_arena *arena = plan->arena;
    gg_run_options *options = plan->options;
    for (int i = 0; i < selection->expect.count; i++)
        GG_TRY(gg_known_failures_load(arena, selection->expect.items[i], &options->known_failures));
    if (!selection->no_shipped_tolerances)
        GG_TRY(gg_shipped_rules_load(arena, options));
    for (int i = 0; i < selection->tolerances.count; i++) {
        const char *path = selection->tolerances.items[i];
        int before = options->user_rules.count;
        GG_TRY(gg_rules_load(arena, path, GG_RULE_USER, &options->user_rules));
        if (options->user_rules.count == before)
            gg_strings_add(arena, &plan->warnings, gg_format(arena, "%s holds no rule", path));
    }
    for (int i = 0; i < options->require_backward.count; i++)
        GG_TRY_AT(gg_operator_glob_check(options->require_backward.items[i]), "--require-backward");
    if (options->require_backward.count && options->no_grad)
        gg_strings_add(arena, &plan->warnings, "--require-backward checks nothing under --no-grad");
    if (!selection->rtol && !selection->atol)
        return GG_OK;
    gg_rule *last = GG_NEW(arena, gg_rule, 1);
    last->origin = GG_RULE_FLAG;
    last->place = "the command line";
    if (selection->rtol)
        GG_TRY(gg_tolerance_value_parse(selection->rtol, "--rtol", &last->rtol));
    if (selection->atol)
        GG_TRY(gg_tolerance_value_parse(selection->atol, "--atol", &last->atol));
    GG_PUSH(arena, options->user_rules.items, options->user_rules.count, last);
    return GG_OK;
}

static gg_status open_backends(gg_plan *plan, bool with_cuda) {
    const gg_selection *selection = plan->selection;
    gg_arena *arena = plan->arena;
    gg_strings texts = selection->backends;
    if (!texts.count) {
        gg_strings_add(arena, &texts, "cpu");
        if (with_cuda)
            gg_strings_add(arena, &texts, "cuda");
    }
    plan->backends = GG_NEW(arena, gg_backend_spec, texts.count);
    plan->devices = GG_NEW(arena, gg_device, texts.count);
    for (int i = 0; i < texts.count; i++) {
        gg_backend_spec *spec = &plan->backends[plan->backend_count++];
        bool optional = !selection->backends.count && i > 0;
        gg_status status = gg_backend_parse(arena, texts.items[i], (int)selection->threads, spec);
        if (status != GG_OK && optional) {
            spec->status = GG_UNSUPPORTED;
            spec->problem = "this build was made without the CUDA Toolkit";
            spec->version = spec->device = "";
            continue;
        }
        GG_TRY(status);
        gg_device_probe(arena, spec, plan->options->timeout, &plan->devices[i]);
        GG_REQUIRE(spec->status == GG_OK || (optional && spec->status == GG_UNSUPPORTED),
                   "-b %s%s: %s", spec->text,
                   spec->status == GG_UNSUPPORTED ? " is not available" : "", spec->problem);
        GG_REQUIRE(spec->level == GG_LEVEL_OP ||
                       !(plan->options->planted.node || plan->options->list_work),
                   "-b %s: faults can be planted only in a backend that takes one node at a time",
                   spec->text);
    }
    return GG_OK;
}

static gg_status add_jobs(gg_plan *plan, const gg_case *c, const gg_dtype *dtypes,
                          int dtype_count) {
    const gg_selection *selection = plan->selection;
    int64_t first = selection->seed >= 0 ? selection->seed : c->seed,
            seeds = c->error ? 1 : MAX(selection->seeds, 1);
    GG_REQUIRE(first <= INT64_MAX - (seeds - 1), "%s: the seeds would pass 2^63 - 1", c->place);
    if (!dtype_count) {
        dtypes = c->dtypes;
        dtype_count = c->dtype_count;
    }
    for (int b = 0; b < (c->error ? 1 : plan->backend_count); b++)
        for (int t = 0; t < (c->error ? 1 : MAX(dtype_count, 1)); t++)
            for (int64_t s = 0; s < seeds; s++)
                GG_PUSH(plan->arena, plan->jobs, plan->job_count,
                        (gg_job){.origin = c,
                                 .dtype = dtype_count ? dtypes[t] : GG_NO_TYPE,
                                 .seed = first + s,
                                 .backend = b});
    return GG_OK;
}

gg_status gg_plan_jobs(gg_plan *plan, bool with_cuda) {
    const gg_selection *selection = plan->selection;
    gg_dtype *dtypes = GG_NEW(plan->arena, gg_dtype, selection->dtypes.count);
    for (int i = 0; i < selection->dtypes.count; i++)
        GG_REQUIRE(gg_is_real(dtypes[i] = gg_dtype_parse(selection->dtypes.items[i])),
                   "--dtype takes float64, float32, float16 or bfloat16, not '%s'",
                   selection->dtypes.items[i]);
    gg_threads_set((int)selection->threads);
    GG_TRY(load_rules(plan));
    double start = gg_seconds_now();
    GG_TRY(open_backends(plan, with_cuda));
    plan->seconds_to_start = (gg_seconds_now() - start) / plan->backend_count;
    for (int i = 0; i < plan->cases.count; i++)
        GG_TRY(add_jobs(plan, &plan->cases.items[i], dtypes, selection->dtypes.count));
    return GG_OK;
}

const char *gg_plan_selector(gg_arena *arena, const gg_plan *plan, const gg_backend_spec *backend) {
    gg_backend_identity own = gg_backend_identify(arena, backend),
                        *all = GG_NEW(arena, gg_backend_identity, plan->backend_count);
    bool has_namesake = false;
    for (int i = 0; i < plan->backend_count; i++) {
        all[i] = gg_backend_identify(arena, &plan->backends[i]);
        has_namesake |= gg_equal(all[i].name, own.name) && !gg_equal(all[i].options, own.options);
    }
    const char *label = gg_backend_label_among(arena, &own, all, plan->backend_count);
    if (has_namesake && gg_equal(label, own.name))
        label = gg_format(arena, "%s:%s", own.name, own.options);
    return gg_glob_of(arena, label);
}

void gg_plan_finish(gg_plan *plan) {
    for (int i = 0; i < plan->backend_count; i++) {
        gg_device_stop(&plan->devices[i]);
        if (plan->devices[i].bad_end[0])
            gg_strings_add(plan->arena, &plan->warnings,
                           gg_format(plan->arena, "%s %s in `destroy`, after its cases had run",
                                     gg_plan_selector(plan->arena, plan, &plan->backends[i]),
                                     plan->devices[i].bad_end));
    }
}

int gg_plan_width(const gg_plan *plan) {
    const gg_selection *selection = plan->selection;
    if (selection->jobs)
        return (int)selection->jobs;
    int64_t by_memory =
        gg_limit_value(GG_LIMIT_MEMORY) / bytes_for_a_job / MAX(plan->backend_count, 1);
    return (int)MAX(MIN(gg_available_processors() / MAX(selection->threads, 1), by_memory), 1);
}

typedef struct {
    gg_plan *plan;
    gg_work *work;
    void *context;
    atomic_int next;
    atomic_bool stopped;
} queue;

static void take_jobs(queue *q, gg_device *devices) {
    for (int job; !q->stopped && (job = q->next++) < q->plan->job_count;)
        if (!q->work(q->context, job, &devices[q->plan->jobs[job].backend]))
            q->stopped = true;
}

typedef struct {
    queue *q;
    pthread_t thread;
    gg_device *devices;
} helper;

static void *help_with_jobs(void *context) {
    helper *h = context;
    queue *q = h->q;
    double start = gg_seconds_now() + MAX(least_seconds_alone, q->plan->seconds_to_start);
    while (!q->plan->selection->jobs && gg_seconds_now() < start && !q->stopped &&
           q->next < q->plan->job_count)
        usleep(1000);
    take_jobs(q, h->devices);
    for (int i = 0; i < q->plan->backend_count; i++)
        gg_device_stop(&h->devices[i]);
    return NULL;
}

void gg_plan_run(gg_plan *plan, gg_work *work, void *context) {
    queue q = {.plan = plan, .work = work, .context = context};
    int count = MAX(MIN(gg_plan_width(plan), plan->job_count) - 1, 0), started = 0;
    helper *helpers = GG_NEW(plan->arena, helper, count);
    for (helper *h = helpers; h < helpers + count; h++) {
        *h = (helper){.q = &q, .devices = GG_NEW(plan->arena, gg_device, plan->backend_count)};
        for (int i = 0; i < plan->backend_count; i++)
            h->devices[i].backend = &plan->backends[i];
    }
    for (int i = 0; i < plan->backend_count; i++)
        plan->devices[i].backend = &plan->backends[i];
    while (started < count &&
           pthread_create(&helpers[started].thread, NULL, help_with_jobs, &helpers[started]) == 0)
        started++;
    take_jobs(&q, plan->devices);
    for (const helper *h = helpers; h < helpers + started; h++) {
        pthread_join(h->thread, NULL);
        for (int i = 0; i < plan->backend_count; i++)
            if (h->devices[i].bad_end[0])
                memcpy(plan->devices[i].bad_end, h->devices[i].bad_end, sizeof h->devices->bad_end);
    }
}
