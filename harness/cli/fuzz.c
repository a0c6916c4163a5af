// gradgate fuzz: a run whose cases are drawn as it goes, and whose failures are then shrunk.
#include "harness/cli/commands.h"

#include "core/base/machine.h"
#include "harness/cli/watch.h"
#include "reports/reports.h"

#include <math.h>
#include <unistd.h>

enum { DEFAULT_CASES = 5000, SECONDS_BETWEEN_LINES = 30 };

typedef struct {
    gg_search search;
    double next_line;
} fuzzing;

static gg_status plan(void *context, gg_plan *plan, gg_shard *shard, const char *folder) {
    fuzzing *f = context;
    f->next_line = gg_seconds_now() + SECONDS_BETWEEN_LINES;
    return gg_search_plan(&f->search, plan, shard, folder);
}

static gg_job_end judge(void *context, int job, gg_device *device, gg_result *result) {
    return gg_search_judge(&((fuzzing *)context)->search, job, device, result);
}

// Where no line can be redrawn, as in the log of a CI job, one is added now and then.
static void show_progress(void *context, int done, const gg_result *latest) {
    fuzzing *f = context;
    gg_search *s = &f->search;
    double now = gg_seconds_now(), total = s->plan->job_count;
    if (s->options.seconds > 0)
        total = fmin(total, fmax(done + 1, done * s->options.seconds / (now - s->start)));
    char failed[64];
    pthread_mutex_lock(&s->lock);
    snprintf(failed, sizeof failed, "%d failed", s->failure_count);
    pthread_mutex_unlock(&s->lock);
    gg_console_progress(stderr, done, (int)total, failed, latest->name);
    if (now < f->next_line || isatty(STDERR_FILENO))
        return;
    f->next_line = now + SECONDS_BETWEEN_LINES;
    fprintf(stderr, "[%d/%d] %s\n", done, (int)total, failed);
}

static bool show_shrinking(int done, int total, const char *cause) {
    gg_console_progress(stderr, done, total, "shrunk", cause);
    return !gg_watch_interrupted();
}

static gg_status shrink(void *context, gg_plan *plan, gg_result *results, pthread_mutex_t *lock) {
    gg_search *s = &((fuzzing *)context)->search;
    if (s->is_over)
        plan->job_count = s->job_count;
    gg_console_progress(stderr, 0, s->cause_count, "shrinking", "the failures");
    return gg_search_shrink(s, results, lock, show_shrinking);
}

static void summarise(void *context, gg_arena *arena, gg_run_summary *summary) {
    gg_search_summarise(&((fuzzing *)context)->search, arena, summary);
}

// The cases in found/ stand for their failures under any seed, so each is as bad as the worst.
static gg_judged_list verdicts(void *context, const gg_result *results) {
    gg_search *s = &((fuzzing *)context)->search;
    gg_judged_list list = {0};
    for (int i = 0; i < s->cause_count; i++)
        for (int k = 0; k < s->causes[i]->found_count; k++) {
            const gg_search_cause *cause = s->causes[i];
            const gg_result *found = cause->found[k];
            gg_case *origin = GG_NEW(&s->arena, gg_case, 1);
            origin->name = origin->family = found->name;
            GG_PUSH(&s->arena, list.items, list.count, (gg_judged){origin, found});
            for (const int *job = cause->jobs; job < cause->jobs + cause->count; job++)
                if (results[*job].dtype == found->dtype && results[*job].found &&
                    gg_ends_with(results[*job].found,
                                 gg_format(&s->arena, "/%s.yaml", found->name)))
                    GG_PUSH(&s->arena, list.items, list.count, (gg_judged){origin, &results[*job]});
        }
    return list;
}

gg_status gg_command_fuzz(gg_options *options, int *exit_status) {
    gg_selection *selection = &options->selection;
    GG_REQUIRE(!selection->paths.count, "fuzz draws its own cases, and takes no path such as '%s'",
               selection->paths.items[0]);
    GG_REQUIRE(selection->backends.count <= 1, "fuzz takes one backend");
    if (!options->search.cases && options->search.seconds == 0)
        options->search.cases = DEFAULT_CASES;
    fuzzing f = {.search = {.options = options->search, .lock = PTHREAD_MUTEX_INITIALIZER}};
    gg_run_steps steps = {.context = &f,
                          .plan = plan,
                          .judge = judge,
                          .show_progress = show_progress,
                          .after_jobs = shrink,
                          .summarise = summarise,
                          .verdicts = verdicts};
    gg_status status = gg_run_with(options, &steps, exit_status);
    gg_search_free(&f.search);
    return status;
}
