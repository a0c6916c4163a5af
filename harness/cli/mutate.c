// gradgate mutate: run the cases on a backend, then plant faults under those that it does not fail.
#include "harness/cli/commands.h"

#include "harness/cli/watch.h"
#include "harness/run/mutation/mutation.h"
#include "reports/reports.h"

#include <string.h>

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

static bool show_progress(int done, int total, const gg_mutant_result *judged) {
    gg_console_progress(stderr, done, total, gg_mutant_outcome_name(judged->outcome),
                        judged->fault);
    return !gg_watch_interrupted();
}

typedef struct {
    const gg_strings *faults;
    gg_mutation_result score;
    bool is_scored;
} mutating;

static gg_status mutate(void *context, gg_plan *plan, gg_result *clean, pthread_mutex_t *lock) {
    mutating *m = context;
    GG_TRY(gg_mutate(plan, clean, m->faults, show_progress, &m->score));
    pthread_mutex_lock(lock);
    m->is_scored = !gg_watch_interrupted();
    pthread_mutex_unlock(lock);
    return GG_OK;
}

static void add_score(void *context, gg_arena *arena, gg_run_summary *summary) {
    (void)arena;
    mutating *m = context;
    summary->mutation = m->is_scored ? &m->score : NULL;
}

gg_status gg_command_mutate(gg_options *options, int *exit_status) {
    mutating m = {.faults = &options->faults};
    GG_TRY(read_min_score(options, &m.score.min_score));
    GG_REQUIRE(options->selection.backends.count <= 1, "mutate takes one backend");
    if (!options->selection.backends.count)
        gg_strings_add(options->arena, &options->selection.backends, "cpu");
    options->run.list_work = options->run.unexplained = true;
    gg_run_steps steps = {.context = &m, .after_jobs = mutate, .summarise = add_score};
    return gg_run_with(options, &steps, exit_status);
}
