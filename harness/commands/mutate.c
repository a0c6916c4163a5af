// gradgate mutate: run the cases on cpu, then plant faults under those that it does not fail.
#include "harness/commands/commands.h"

#include "harness/commands/watch.h"
#include "harness/judge/result.h"
#include "harness/mutation/mutation.h"
#include "reports/fields.h"
#include "reports/merge.h"
#include "reports/reports.h"

#include <string.h>

typedef struct {
    gg_plan *plan;
    gg_mutants mutants;
    json_t **judged; // by mutant
    atomic_int done;
} mutation;

static gg_status read_min_score(const gg_options *options, double *score) {
    const char *text = options->min_score ? options->min_score : "0";
    bool percent = gg_ends_with(text, "%");
    bool valid =
        gg_parse_real(gg_format(options->arena, "%.*s", (int)strlen(text) - percent, text), score);
    *score /= percent ? 100 : 1;
    GG_REQUIRE(valid && *score >= 0 && *score <= 1,
               "--min-score takes a number from 0 to 1, or from 0%% to 100%%, not '%s'", text);
    return GG_OK;
}

static gg_status parse_backend(gg_arena *arena, const gg_plan *plan, const char *text,
                               gg_backend_spec *spec) {
    return gg_backend_parse(arena, text, gg_shipped(arena, "plugins"), (int)plan->options->threads,
                            spec);
}

// The faulty backend stands in for cpu, so that the rules for cpu are the ones measured.
static bool judge_mutant(void *context, int index, gg_worker *clean) {
    mutation *m = context;
    const gg_settings *settings = &m->plan->options->settings;
    const gg_mutant *mutant = &m->mutants.items[index];
    gg_arena arena = {0};
    gg_backend_spec spec;
    gg_worker worker = {.spec = &spec};
    bool parsed = parse_backend(&arena, m->plan, gg_mutant_backend(&arena, mutant), &spec) == GG_OK;
    if (parsed && !mutant->no_kernel)
        gg_backend_probe(&arena, &spec, settings->timeout, &worker);
    if (parsed && spec.status == GG_OK) {
        const gg_job *job;
        spec.name = clean->spec->name;
        json_t *json = m->judged[index] = gg_mutant_judge(settings, mutant, &worker, &job);
        gg_plan planted = {m->plan->options, .backends = &spec};
        if (job && !mutant->no_kernel)
            gg_result_set_text(json, "repro", gg_plan_command(&arena, &planted, job, "run"));
        gg_console_progress(stderr, ++m->done, m->mutants.count, json);
    }
    gg_worker_stop(&worker);
    gg_arena_free(&arena);
    return m->judged[index] && !gg_watch_interrupted();
}

static gg_status list_mutants(mutation *m, const gg_surveyed *jobs, int job_count) {
    const gg_options *options = m->plan->options;
    gg_backend_spec faulty;
    gg_worker worker;
    GG_TRY(parse_backend(options->arena, m->plan, "faulty:fault=scaled", &faulty));
    gg_backend_probe(options->arena, &faulty, options->settings.timeout, &worker);
    gg_worker_stop(&worker);
    GG_REQUIRE(faulty.status == GG_OK, "-b faulty: %s", faulty.problem);
    for (int i = 0; i < options->faults.count; i++) {
        const char *glob = gg_format(options->arena, "%s\t*", options->faults.items[i]);
        bool known = false;
        for (int k = 0; k < faulty.faults.count; k++)
            known |= gg_glob_matches(glob, faulty.faults.items[k]);
        GG_REQUIRE(known, "--fault %s matches no fault; `gradgate backends --faults` lists them",
                   options->faults.items[i]);
    }
    gg_mutants all = gg_mutants_list(options->arena, &faulty.faults, jobs, job_count);
    for (int i = 0; i < all.count; i++)
        if (!options->faults.count || gg_any_glob_matches(&options->faults, all.items[i].fault))
            GG_PUSH(options->arena, m->mutants.items, m->mutants.count, all.items[i]);
    return GG_OK;
}

static gg_status judge_mutants(mutation *m, json_t *list) {
    gg_arena *arena = m->plan->options->arena;
    gg_plan queue = *m->plan;
    queue.job_count = m->mutants.count;
    queue.jobs = GG_NEW(arena, gg_job, queue.job_count);
    m->judged = GG_NEW(arena, json_t *, queue.job_count);
    gg_plan_run(&queue, judge_mutant, m);
    for (int i = 0; i < m->mutants.count; i++)
        if (m->judged[i])
            json_array_append_new(list, m->judged[i]);
    GG_REQUIRE((int)json_array_size(list) == m->mutants.count,
               "the faulty backend could not be started");
    return GG_OK;
}

static gg_status mutate(gg_plan *plan, json_t *const *clean, json_t *fields) {
    gg_arena *arena = plan->options->arena;
    gg_settings *settings = &plan->options->settings;
    mutation m = {plan};
    double min_score;
    GG_TRY(read_min_score(plan->options, &min_score));
    settings->watch = NULL;
    gg_surveyed *usable = NULL;
    int count = 0;
    // A case that fails with no fault planted would seem to catch them all.
    for (int i = 0; i < plan->job_count; i++)
        if (gg_outcome_of(clean[i]) == GG_OUTCOME_PASS ||
            gg_outcome_of(clean[i]) == GG_OUTCOME_UNSUPPORTED)
            GG_PUSH(arena, usable, count,
                    gg_survey_of(arena, settings->watch_context, &plan->jobs[i]));
    json_t *list = json_array();
    gg_status status = list_mutants(&m, usable, count);
    if (status == GG_OK)
        status = judge_mutants(&m, list);
    json_t *score = gg_mutation_score(list);
    json_object_set_new(fields, "mutation", score);
    json_object_set_new(score, "min_score", json_real(min_score));
    return status;
}

gg_status gg_command_mutate(gg_options *options, int *exit_status) {
    double min_score;
    GG_TRY(read_min_score(options, &min_score));
    gg_strings_add(options->arena, &options->backends, "cpu");
    gg_survey *survey = GG_NEW(options->arena, gg_survey, 1);
    *survey = (gg_survey){gg_json_hold(options->arena, json_object()), PTHREAD_MUTEX_INITIALIZER};
    options->settings.watch = gg_survey_round;
    options->settings.watch_context = survey;
    return gg_run_and_then(options, mutate, exit_status);
}
