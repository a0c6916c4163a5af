// Plain rules from the largest noise over many seeds.
// The numbers come from the reference's noise, never from the backend's error. The backend is run
// to make sure that it is right and that they hold for it.
#include "harness/run/calibration.h"

#include "core/base/map.h"
#include "core/formats/yaml.h"
#include "reference/program/bound.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *selectors, *tensor;
    gg_dtype type;
    double atol;
    bool judged;
} line;

typedef struct gg_calibration {
    gg_plan *plan;
    pthread_mutex_t lock;
    gg_map by_text;
    line **lines;
    int line_count;
    gg_status status; // of the first job that could not be calibrated
    const char *refusal;
} calibration;

// Noise is the backend's business only where a rule declares its arithmetic.
static const char *selectors_of(gg_arena *arena, const gg_plan *plan, const gg_round_record *record,
                                const gg_backend_spec *backend) {
    const gg_loaded_case *loaded = record->traced.loaded;
    const gg_rules *rules = record->run.context.rules;
    const char *only = "";
    for (int i = 0; i < rules->count; i++)
        if (rules->items[i]->declares)
            only = gg_format(arena, ", backend: %s",
                             gg_yaml_quote(arena, gg_plan_selector(arena, plan, backend)));
    return gg_format(arena, "case: %s, dtype: %s%s",
                     gg_yaml_quote(arena, gg_glob_of(arena, loaded->origin->name)),
                     gg_dtype_name(loaded->dtype), only);
}

static void add_round(calibration *c, int job, const gg_round_record *record) {
    gg_arena *arena = c->plan->arena, *scratch = record->traced.arena;
    const char *selectors =
        selectors_of(scratch, c->plan, record, &c->plan->backends[c->plan->jobs[job].backend]);
    for (int i = 0; i < record->traced.target_count; i++) {
        const gg_tensor_verdict *v = &record->verdict.tensors[i];
        if (!v->name || isnan(v->auto_atol))
            continue;
        const char *text = gg_format(scratch, "%s %s", selectors, v->name);
        line *l = gg_map_get(&c->by_text, text);
        if (!l) {
            l = GG_NEW(arena, line, 1);
            *l = (line){.selectors = gg_format(arena, "%s", selectors),
                        .tensor = gg_yaml_quote(arena, v->name),
                        .type = record->traced.targets[i].value->type};
            gg_map_put(arena, &c->by_text, gg_format(arena, "%s", text), l);
            GG_PUSH(arena, c->lines, c->line_count, l);
        }
        l->atol = fmax(l->atol, v->auto_atol);
        l->judged |= v->status == GG_TENSOR_PASS;
    }
}

typedef struct {
    calibration *c;
    int job;
    bool fails;
} watched_job;

static void watch_round(void *context, const gg_round_record *record) {
    watched_job *w = context;
    w->fails |= gg_round_fails(record) || !record->verdict.tensors;
    if (w->fails)
        return;
    pthread_mutex_lock(&w->c->lock);
    add_round(w->c, w->job, record);
    pthread_mutex_unlock(&w->c->lock);
}

// Every pass of a training case counts. Parameters keep their rounding bound, and so do all tensors
// of a case that needs MPI where there is none.
static bool work(void *context, int index, gg_device *device) {
    calibration *c = context;
    const gg_job *job = &c->plan->jobs[index];
    watched_job w = {.c = c, .job = index};
    gg_run_options options = *c->plan->options;
    options.thorough = true;
    options.watch = watch_round;
    options.watch_context = &w;
    gg_result result;
    gg_status status = gg_run_job(job, device, &options, &result);
    bool fails = w.fails || gg_outcome_is_failure(result.outcome);
    if (fails || status != GG_OK) {
        const char *lead = status != GG_OK ? ""
                           : result.culprit
                               ? "a node check fails, and a fault must not be calibrated in: "
                               : "it does not pass with `auto`: ";
        pthread_mutex_lock(&c->lock);
        if (!c->refusal) {
            c->status = fails ? GG_MISBEHAVED : status;
            c->refusal =
                gg_format(c->plan->arena, "refusing to calibrate %s on %s, seed %lld: %s%s",
                          job->origin->name, device->backend->text, (long long)job->seed, lead,
                          gg_strings_join(&result.arena, &result.message, "\n"));
        }
        pthread_mutex_unlock(&c->lock);
    }
    gg_result_free(&result);
    return !fails && status == GG_OK;
}

// Up to two digits, in a form that every YAML reader takes for a number.
static const char *rounded_up(gg_arena *arena, double x) {
    double unit = pow(10, floor(log10(x)) - 1);
    return gg_format(arena, "%.1e", ceil(x / unit) * unit);
}

static int by_text(const void *a, const void *b) {
    const line *left = *(line *const *)a, *right = *(line *const *)b;
    int order = strcmp(left->selectors, right->selectors);
    return order ? order : strcmp(left->tensor, right->tensor);
}

gg_status gg_calibration_write(FILE *file, const void *context) {
    const calibration *c = context;
    gg_arena *arena = c->plan->arena;
    fprintf(
        file,
        "# From `gradgate calibrate` over %lld seeds. Each atol follows from the largest noise of\n"
        "# that tensor, and each rtol is a few roundings of its type.\n",
        (long long)c->plan->selection->seeds);
    for (int i = 0; i < c->line_count; i++) {
        const line *l = c->lines[i];
        double rtol =
            gg_unit_roundoff(l->type) * (gg_dtype_bytes(l->type) < 4 ? 2 : GG_BOUND_FACTOR);
        if (i == 0 || !gg_equal(l->selectors, c->lines[i - 1]->selectors))
            fputc('\n', file);
        if (l->judged)
            fprintf(file, "- {%s, tensor: %s, rtol: %s, atol: %s}\n", l->selectors, l->tensor,
                    rounded_up(arena, rtol), rounded_up(arena, l->atol));
        else
            fprintf(file, "# %s, tensor: %s cannot be judged, and keeps `auto`\n", l->selectors,
                    l->tensor);
    }
    return GG_OK;
}

gg_status gg_calibrate(gg_plan *plan, const struct gg_calibration **rules) {
    calibration *c = GG_NEW(plan->arena, calibration, 1);
    *c = (calibration){.plan = plan, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < plan->backend_count; i++)
        GG_REQUIRE(plan->backends[i].level != GG_LEVEL_REFERENCE,
                   "calibrate needs a backend that computes in the case's type, such as cpu");
    gg_plan_run(plan, work, c);
    if (c->refusal)
        return GG_FAIL(c->status, "%s", c->refusal);
    GG_REQUIRE(c->line_count, "these cases have no floating tensor to write a rule for");
    qsort(c->lines, (size_t)c->line_count, sizeof(line *), by_text);
    *rules = c;
    return GG_OK;
}
