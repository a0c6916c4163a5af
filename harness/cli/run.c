// gradgate run: judge every job, then write the reports.
#include "harness/cli/commands.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/cli/out_folder.h"
#include "harness/cli/watch.h"
#include "harness/run/earlier_cases.h"
#include "harness/run/idle.h"
#include "harness/run/shard.h"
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
    const gg_run_steps *steps;
    const char *folder;
    double start;
    gg_job_place *places; // by job

    pthread_mutex_t lock; // for the rest, which the watcher's thread uses too
    gg_result *results;   // by job; NULL until the plan stands
    bool *listed;
    int done, saved;
    double next_save;
    char unwritable[512]; // why the last save failed
    bool delivered;
} run;

static bool judge_job(void *context, int index, gg_device *device) {
    run *r = context;
    gg_result *result = &r->results[index];
    const gg_run_steps *steps = r->steps;
    int instance = gg_instance_of(device);
    gg_job_end end = GG_JOB_LISTED;
    if (steps->judge)
        end = steps->judge(steps->context, index, device, result);
    else
        gg_run_job(&r->plan.jobs[index], device, &r->options->run, result);
    r->places[index] = (gg_job_place){device, instance, gg_instance_of(device)};
    if (end == GG_JOB_NONE || gg_watch_interrupted())
        return false;

    bool stops = r->options->fail_fast && gg_outcome_is_failure(result->outcome);
    pthread_mutex_lock(&r->lock);
    r->listed[index] = end == GG_JOB_LISTED;
    r->done++;
    stops |= r->unwritable[0] != '\0';
    if (steps->show_progress)
        steps->show_progress(steps->context, r->done, result);
    else
        gg_console_progress(stderr, r->done, r->plan.job_count, gg_outcome_name(result->outcome),
                            result->name);
    pthread_mutex_unlock(&r->lock);
    if (end == GG_JOB_COUNTED)
        gg_result_free(result);
    return !stops;
}

// What has finished. `cause` says why that is not all, or is NULL.
static gg_run_summary summarise(gg_arena *arena, const run *r, const char *cause) {
    int planned = r->results ? r->plan.job_count : 0;
    gg_run_summary summary = {.command = r->options->command_line,
                              .seconds = gg_seconds_now() - r->start,
                              .shard = r->shard.index,
                              .shard_count = r->results ? r->shard.count : 0,
                              .shard_plan = r->shard.plan,
                              .positions = GG_NEW(arena, int, planned)};
    for (int i = 0; r->results && i < r->plan.backend_count; i++) {
        GG_PUSH(arena, summary.backends, summary.backend_count,
                gg_backend_identify(arena, &r->plan.backends[i]));
        summary.backends[i].is_named = r->options->selection.backends.count;
    }
    for (int i = 0; i < planned; i++) {
        if (!r->listed[i])
            continue;
        summary.positions[summary.result_count] = r->shard.count ? r->shard.positions[i] : i;
        GG_PUSH(arena, summary.results, summary.result_count, &r->results[i]);
    }
    if (cause)
        summary.incomplete =
            r->options->search.seconds > 0
                ? gg_format(arena, "%s after %d results", cause, r->done)
                : gg_format(arena, "%s after %d of %d results", cause, r->done, planned);
    if (r->results && r->steps->summarise)
        r->steps->summarise(r->steps->context, arena, &summary);
    return summary;
}

static const json_t *report_so_far(gg_arena *arena, const run *r, const char *cause) {
    gg_run_summary summary = summarise(arena, r, cause);
    return gg_run_json(arena, &summary);
}

// Under the lock.
static void save_progress(run *r) {
    gg_arena arena = {0};
    double start = gg_seconds_now();
    if (gg_reports_write(report_so_far(&arena, r, "the run had not ended"), r->folder) != GG_OK)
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
    gg_console_progress(stderr, 0, 0, "", "");
    if (!r->delivered)
        gg_report_deliver(r->options,
                          report_so_far(&arena, r, gg_format(&arena, "stopped by %s", signal_name)),
                          r->folder);
    gg_arena_free(&arena);
}

static gg_status make_plan(run *r) {
    gg_options *options = r->options;
    if (r->steps->plan) {
        r->plan = gg_options_plan(options);
        gg_status status = r->steps->plan(r->steps->context, &r->plan, &r->shard, r->folder);
        gg_plan_complain(&r->plan);
        return status;
    }
    GG_TRY(gg_options_cases(options, &r->plan));
    GG_TRY(gg_options_jobs(&r->plan, true));
    gg_warn_of_idle_known_failures(&r->plan);
    r->plan.warnings_told = r->plan.warnings.count; // there may be many, so the report has them
    gg_shard_select(&r->shard, &r->plan);
    return GG_OK;
}

static gg_status prepare(run *r) {
    gg_options *options = r->options;
    GG_TRY(make_plan(r));
    if (options->write_expect)
        GG_TRY(gg_known_failures_check_file(options->arena, options->write_expect));
    pthread_mutex_lock(&r->lock);
    r->results = GG_NEW(options->arena, gg_result, r->plan.job_count);
    r->places = GG_NEW(options->arena, gg_job_place, r->plan.job_count);
    r->listed = GG_NEW(options->arena, bool, r->plan.job_count);
    save_progress(r);
    gg_status status = r->unwritable[0] ? GG_FAIL(GG_SYSTEM, "%s", r->unwritable) : GG_OK;
    pthread_mutex_unlock(&r->lock);
    return status;
}

static gg_status write_expect(run *r) {
    gg_judged_list judged = {.is_whole = r->done == r->plan.job_count && r->shard.count <= 1};
    if (r->steps->verdicts)
        judged = r->steps->verdicts(r->steps->context, r->results);
    for (int i = 0; !r->steps->verdicts && i < r->plan.job_count; i++)
        if (r->listed[i])
            GG_PUSH(r->options->arena, judged.items, judged.count,
                    (gg_judged){r->plan.jobs[i].origin, &r->results[i]});
    return gg_known_failures_write(r->options->write_expect, &r->plan, &judged);
}

// Under the lock.
static gg_status conclude(run *r, int *exit_status) {
    const gg_options *options = r->options;
    bool cut = r->done < r->plan.job_count;
    const char *cause = r->unwritable[0] ? r->unwritable : "stopped by --fail-fast";
    gg_run_summary summary = summarise(options->arena, r, cut ? cause : NULL);
    summary.fail_fast = cut && !r->unwritable[0];
    if (!cut && r->shard.count <= 1 && !r->steps->plan)
        gg_warn_of_idle_rules(&r->plan, summary.results, summary.result_count);
    for (int i = 0; i < r->plan.warnings.count; i++)
        gg_strings_add(options->arena, &summary.warnings, r->plan.warnings.items[i]);
    gg_console_progress(stderr, 0, 0, "", "");
    *exit_status = gg_report_deliver(options, gg_run_json(options->arena, &summary), r->folder);
    r->delivered = true;
    r->saved = r->done;
    return options->write_expect ? write_expect(r) : GG_OK;
}

static gg_status judge_and_report(run *r, int *exit_status) {
    GG_TRY(gg_watch_start(&(gg_watcher){.tick = on_tick, .interrupt = on_interrupt, .context = r}));
    gg_status status = prepare(r);
    if (status == GG_OK)
        gg_plan_run(&r->plan, judge_job, r);
    bool goes_on = status == GG_OK && !r->unwritable[0] && !gg_watch_interrupted();
    if (goes_on && r->steps->after_jobs)
        status = r->steps->after_jobs(r->steps->context, &r->plan, r->results, &r->lock);
    else if (goes_on)
        gg_find_earlier_cases(&r->plan, r->places, r->results, &r->lock);
    gg_plan_finish(&r->plan);
    pthread_mutex_lock(&r->lock);
    if (status == GG_OK && !gg_watch_interrupted())
        status = conclude(r, exit_status);
    pthread_mutex_unlock(&r->lock);
    gg_watch_stop();
    for (int i = 0; r->results && i < r->plan.job_count; i++)
        if (r->places[i].device)
            gg_result_free(&r->results[i]);
    return status;
}

gg_status gg_run_with(gg_options *options, const gg_run_steps *steps, int *exit_status) {
    run r = {.options = options,
             .steps = steps,
             .start = gg_seconds_now(),
             .lock = PTHREAD_MUTEX_INITIALIZER};
    gg_out_folder folder = {.lock = -1};
    int lock;
    GG_TRY(gg_shard_parse(options->shard, &r.shard));
    GG_TRY(gg_shard_enter(options->arena, &r.shard, gg_out_path(options), &lock));
    gg_status status = gg_out_take(options, &r.shard, &folder);
    r.folder = folder.path;
    if (!steps->plan && !steps->after_jobs)
        options->run.checkpoints = gg_checkpoints_in(options->arena, gg_out_path(options));
    if (status == GG_OK)
        status = judge_and_report(&r, exit_status);
    gg_out_leave(&folder);
    gg_shard_leave(options->arena, &r.shard, gg_out_path(options), lock,
                   *exit_status != GG_EXIT_PASS);
    return status;
}

gg_status gg_command_run(gg_options *options, int *exit_status) {
    return gg_run_with(options, &(gg_run_steps){0}, exit_status);
}
