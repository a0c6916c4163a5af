// gradgate run: judge every job, then write the reports.
#include "harness/commands/commands.h"

#include "core/file.h"
#include "core/map.h"
#include "harness/commands/expect.h"
#include "harness/judge/result.h"
#include "reports/reports.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    gg_plan plan;
    gg_rules expected;
    json_t **results; // by job; NULL if the run stopped before it
    int done;
    pthread_mutex_t lock;
} run;

static bool has_status(const json_t *result, const char *status) {
    return gg_equal(json_string_value(json_object_get(result, "status")), status);
}

static bool is_red(const json_t *result) {
    return gg_result_failed(result) || has_status(result, "xpass");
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
    if (json_object_get(result, "culprit"))
        gg_result_set_text(
            result, "shrink",
            gg_format(&arena, "%s --out repro", gg_plan_command(&arena, &r->plan, job, "shrink")));
    gg_arena_free(&arena);
    gg_expect_apply(&r->expected, job, backend, result);
    pthread_mutex_lock(&r->lock);
    r->results[index] = result;
    gg_console_progress(stderr, ++r->done, r->plan.job_count, result);
    pthread_mutex_unlock(&r->lock);
    return !(options->fail_fast && is_red(result));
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

static json_t *assemble(const run *r, double seconds) {
    const gg_options *options = r->plan.options;
    json_t *backends = json_array(), *results = json_array();
    for (int i = 0; i < r->plan.backend_count; i++) {
        const gg_backend_spec *b = &r->plan.backends[i];
        json_array_append_new(backends, json_pack("{so so so so si}", "name", gg_json_text(b->name),
                                                  "options", gg_json_text(b->options), "version",
                                                  gg_json_text(b->version), "device",
                                                  gg_json_text(b->device), "threads", b->threads));
    }
    for (int i = 0; i < r->plan.job_count; i++)
        if (r->results[i])
            json_array_append_new(results, r->results[i]);
    json_t *report = json_pack("{si ss so sf so so}", "format", 1, "gradgate", GG_VERSION,
                               "command", gg_json_text(options->command_line), "seconds", seconds,
                               "backends", backends, "results", results);
    bool full = !options->globs.count && !options->operators.count && !options->settings.no_grad &&
                r->done == r->plan.job_count;
    if (full && !options->paths.count && !options->dims.count)
        warn_of_idle_rules(r, &options->settings.shipped_rules, report);
    if (full)
        warn_of_idle_rules(r, &options->settings.user_rules, report);
    return report;
}

static int exit_status_of(const run *r) {
    gg_map said = {0};
    bool red = false, judged = false;
    for (int i = 0; i < r->plan.job_count; i++) {
        const json_t *result = r->results[i];
        const char *message = json_string_value(json_object_get(result, "message"));
        red |= is_red(result);
        judged |= has_status(result, "pass") || has_status(result, "xfail");
        if (has_status(result, "error") && !gg_map_get(&said, message)) {
            gg_map_put(r->plan.options->arena, &said, message, result);
            gg_complain(message);
        }
    }
    if (!said.count && !red && !judged)
        gg_complain("nothing was judged");
    return said.count ? GG_EXIT_ERROR : red ? GG_EXIT_FAIL : judged ? GG_EXIT_PASS : GG_EXIT_ERROR;
}

static gg_status judge_and_report(run *r, int *exit_status) {
    gg_options *options = r->plan.options;
    gg_arena *arena = options->arena;
    const char *out = options->out ? options->out : "gradgate-report";
    double start = gg_seconds_now();
    for (int i = 0; i < options->expect.count; i++)
        GG_TRY(gg_expectations_load(arena, options->expect.items[i], &r->expected));
    GG_TRY(gg_plan_jobs(&r->plan, true));
    GG_TRY(gg_folder_create(out));
    r->results = GG_NEW(arena, json_t *, r->plan.job_count);
    gg_plan_run(&r->plan, judge_job, r);
    gg_console_progress(stderr, r->plan.job_count, r->plan.job_count, NULL);

    json_t *report = assemble(r, gg_seconds_now() - start);
    gg_console_report(stdout, report);
    fflush(stdout);
    *exit_status = exit_status_of(r);
    gg_status status = gg_reports_write(report, out);
    if (status == GG_OK && options->write_expect)
        status = gg_expect_write(options->write_expect, json_object_get(report, "results"));
    if (status == GG_OK)
        printf("report: %s\n", gg_path_join(arena, out, "index.html"));
    json_decref(report);
    return status;
}

gg_status gg_command_run(gg_options *options, int *exit_status) {
    run r = {.lock = PTHREAD_MUTEX_INITIALIZER};
    GG_TRY(gg_plan_cases(options, &r.plan));
    gg_status status = judge_and_report(&r, exit_status);
    gg_plan_finish(&r.plan);
    return status;
}
