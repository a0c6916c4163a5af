// gradgate run: judge every job, then write the reports.
#include "harness/commands/commands.h"

#include "core/file.h"
#include "harness/commands/expect.h"
#include "harness/commands/shard.h"
#include "harness/commands/watch.h"
#include "harness/judge/result.h"
#include "reports/fields.h"
#include "reports/merge.h"
#include "reports/reports.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

// Saving takes at most a twentieth of a run.
static const double seconds_between_saves = 1, work_per_save = 20;

typedef struct {
    gg_options *options;
    gg_plan plan;
    gg_shard shard;
    gg_rules expected;
    gg_sequel *sequel; // or NULL
    const char *folder;
    double start;

    pthread_mutex_t lock; // for the rest, which the watcher's thread uses too
    json_t **results;     // by job; NULL until the plan stands, and for a job that has not ended
    int done, saved;
    double next_save;
    char unwritable[512]; // why the last save failed
    bool delivered;
} run;

// Results keep these when they are merged with those of other machines.
static void record_origin(json_t *result, const gg_backend_spec *backend) {
    gg_result_set_text(result, "gradgate", GG_VERSION);
    gg_result_set_text(result, "backend_version", backend->version);
    gg_result_set_text(result, "device", backend->device);
    json_object_set_new(result, "threads", json_integer(backend->threads));
}

static bool judge_job(void *context, int index, gg_worker *worker) {
    run *r = context;
    const gg_options *options = r->plan.options;
    const gg_job *job = &r->plan.jobs[index];
    const gg_backend_spec *backend = worker->spec;
    json_t *result = backend->status == GG_OK
                         ? gg_judge(&options->settings, job, worker)
                         : gg_result_without_run(job, backend, "skipped", backend->problem);
    gg_arena arena = {0};
    gg_result_set_text(result, "repro", gg_plan_command(&arena, &r->plan, job, "run"));
    if (json_object_get(result, "culprit") && !json_object_get(result, "training"))
        gg_result_set_text(
            result, "shrink",
            gg_format(&arena, "%s --out repro", gg_plan_command(&arena, &r->plan, job, "shrink")));
    gg_arena_free(&arena);
    gg_expect_apply(&r->expected, job, backend, result);
    record_origin(result, backend);
    if (gg_watch_interrupted()) {
        json_decref(result);
        return false;
    }
    bool stops = options->fail_fast && gg_outcome_is_failure(gg_outcome_of(result));
    pthread_mutex_lock(&r->lock);
    r->results[index] = result;
    stops |= r->unwritable[0] != '\0';
    gg_console_progress(stderr, ++r->done, r->plan.job_count, result);
    pthread_mutex_unlock(&r->lock);
    return !stops;
}

static bool names_a_backend(const run *r, const gg_rule *rule) {
    gg_arena *arena = r->plan.options->arena;
    gg_strings known = gg_backend_names(arena, gg_shipped(arena, "plugins"));
    gg_strings_add(arena, &known, "reference");
    for (int i = 0; i < r->plan.backend_count; i++)
        gg_strings_add(arena, &known, r->plan.backends[i].name);
    for (int i = 0; i < rule->backends.count; i++) {
        const char *glob = rule->backends.items[i];
        for (int k = 0; k < known.count; k++)
            if (gg_glob_matches(gg_format(arena, "%.*s", (int)strcspn(glob, ":"), glob),
                                known.items[k]))
                return true;
    }
    return !rule->backends.count;
}

// A rule for a backend or a type that did not run is not idle, unless no such backend exists.
static void warn_of_idle_rules(const run *r, const gg_rules *rules, json_t *report) {
    for (int i = 0; i < rules->count; i++) {
        const gg_rule *rule = rules->items[i];
        bool selective = rule->cases.count || rule->tensors.count || rule->operators.count;
        if (!rule->used && (rule->reached ? selective : !names_a_backend(r, rule)))
            gg_result_remark(
                report, "warnings",
                gg_format(r->plan.options->arena, "%s: this rule matches nothing", rule->place));
    }
}

static json_t *backends_of(const gg_plan *plan) {
    json_t *backends = json_array();
    for (const gg_backend_spec *b = plan->backends; b < plan->backends + plan->backend_count; b++)
        json_array_append_new(backends, json_pack("{so so so so si}", "name", gg_json_text(b->name),
                                                  "options", gg_json_text(b->options), "version",
                                                  gg_json_text(b->version), "device",
                                                  gg_json_text(b->device), "threads", b->threads));
    return backends;
}

// What has finished. `cause` says why that is not all, or is NULL.
static json_t *assemble(gg_arena *arena, const run *r, const char *cause) {
    json_t *results = json_array(), *positions = gg_json_hold(arena, json_array());
    int planned = r->results ? r->plan.job_count : 0;
    for (int i = 0; i < planned; i++) {
        if (r->results[i])
            json_array_append(results, r->results[i]);
        if (r->results[i] && r->shard.count)
            json_array_append_new(positions, json_integer(r->shard.positions[i]));
    }
    json_t *report =
        json_pack("{si ss so sf}", "format", GG_RESULTS_FORMAT, "gradgate", GG_VERSION, "command",
                  gg_json_text(r->options->command_line), "seconds", gg_seconds_now() - r->start);
    if (cause)
        gg_result_set_text(report, "incomplete",
                           gg_format(arena, "%s after %d of %d results", cause, r->done, planned));
    if (r->results && r->shard.count)
        json_object_set_new(report, "shard",
                            json_pack("{si si ss sO}", "index", r->shard.index, "count",
                                      r->shard.count, "plan", r->shard.plan, "positions",
                                      positions));
    json_object_set_new(report, "backends", r->results ? backends_of(&r->plan) : json_array());
    json_object_set_new(report, "results", results);
    return gg_json_hold(arena, report);
}

// Under the lock.
static void save_progress(run *r) {
    gg_arena arena = {0};
    double start = gg_seconds_now();
    if (gg_reports_write(assemble(&arena, r, "the run had not ended"), r->folder) != GG_OK)
        snprintf(r->unwritable, sizeof r->unwritable, "%s; stopped", gg_error_message());
    r->saved = r->done;
    r->next_save = start + fmax(seconds_between_saves, work_per_save * (gg_seconds_now() - start));
    gg_arena_free(&arena);
}

static void on_tick(void *context) {
    run *r = context;
    pthread_mutex_lock(&r->lock);
    if (r->saved < r->done && !r->unwritable[0] && gg_seconds_now() >= r->next_save)
        save_progress(r);
    pthread_mutex_unlock(&r->lock);
}

// It keeps the lock, since the process ends.
static void on_interrupt(void *context, const char *signal_name) {
    run *r = context;
    gg_arena arena = {0};
    pthread_mutex_lock(&r->lock);
    gg_console_progress(stderr, 0, 0, NULL);
    if (!r->delivered)
        gg_report_deliver(assemble(&arena, r, gg_format(&arena, "stopped by %s", signal_name)),
                          r->folder);
    gg_arena_free(&arena);
}

static gg_status prepare(run *r) {
    gg_options *options = r->options;
    GG_TRY(gg_plan_cases(options, &r->plan));
    for (int i = 0; i < options->expect.count; i++)
        GG_TRY(gg_expectations_load(options->arena, options->expect.items[i], &r->expected));
    GG_TRY(gg_plan_jobs(&r->plan, true));
    gg_shard_select(&r->shard, &r->plan);
    GG_TRY(gg_folder_create(r->folder));
    pthread_mutex_lock(&r->lock);
    r->results = GG_NEW(options->arena, json_t *, r->plan.job_count + 1);
    // However this run ends, an earlier one's verdict must not stand for it.
    gg_reports_remove(r->folder);
    save_progress(r);
    gg_status status = r->unwritable[0] ? GG_FAIL(GG_SYSTEM, "%s", r->unwritable) : GG_OK;
    pthread_mutex_unlock(&r->lock);
    return status;
}

// Under the lock.
static gg_status conclude(run *r, json_t *more_fields, int *exit_status) {
    const gg_options *options = r->options;
    bool cut = r->done < r->plan.job_count;
    const char *cause = r->unwritable[0] ? r->unwritable : "stopped by --fail-fast";
    json_t *report = assemble(options->arena, r, cut ? cause : NULL);
    json_object_update(report, more_fields);
    if (cut && !r->unwritable[0])
        json_object_set_new(report, "fail_fast", json_true());
    bool full = !options->globs.count && !options->operators.count && !options->settings.no_grad &&
                !cut && r->shard.count <= 1;
    if (full && !options->paths.count && !options->dims.count)
        warn_of_idle_rules(r, &options->settings.shipped_rules, report);
    if (full)
        warn_of_idle_rules(r, &options->settings.user_rules, report);
    gg_console_progress(stderr, 0, 0, NULL);
    *exit_status = gg_report_deliver(report, r->folder);
    r->delivered = true;
    r->saved = r->done;
    return options->write_expect
               ? gg_expect_write(options->write_expect, json_object_get(report, "results"))
               : GG_OK;
}

static gg_status judge_and_report(run *r, int *exit_status) {
    GG_TRY(gg_watch_start(&(gg_watcher){on_tick, on_interrupt, r}));
    gg_status status = prepare(r);
    if (status == GG_OK)
        gg_plan_run(&r->plan, judge_job, r);
    json_t *more_fields = gg_json_hold(r->options->arena, json_object());
    if (status == GG_OK && r->sequel && r->done == r->plan.job_count)
        status = r->sequel(&r->plan, r->results, more_fields);
    pthread_mutex_lock(&r->lock);
    if (status == GG_OK && !gg_watch_interrupted())
        status = conclude(r, more_fields, exit_status);
    pthread_mutex_unlock(&r->lock);
    gg_plan_finish(&r->plan);
    gg_watch_stop();
    for (int i = 0; r->results && i < r->plan.job_count; i++)
        json_decref(r->results[i]);
    return status;
}

gg_status gg_run_and_then(gg_options *options, gg_sequel *sequel, int *exit_status) {
    run r = {options, .sequel = sequel, .start = gg_seconds_now(),
             .lock = PTHREAD_MUTEX_INITIALIZER};
    const char *out = gg_report_folder(options);
    int lock;
    GG_TRY(gg_shard_parse(options->shard, &r.shard));
    GG_TRY(gg_shard_enter(options->arena, &r.shard, out, &lock));
    r.folder = gg_shard_folder(options->arena, &r.shard, out, r.shard.index);
    gg_status status = judge_and_report(&r, exit_status);
    gg_shard_leave(options->arena, &r.shard, out, lock, *exit_status != GG_EXIT_PASS);
    return status;
}

gg_status gg_command_run(gg_options *options, int *exit_status) {
    options->settings.checkpoints = gg_checkpoints_in(options->arena, gg_report_folder(options));
    return gg_run_and_then(options, NULL, exit_status);
}
