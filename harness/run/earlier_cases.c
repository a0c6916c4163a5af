// Starting a backend may take seconds. So failures are tried one after another on one new instance
// for as long as they repeat there, and a cause that has repeated is not tried again.
#include "harness/run/earlier_cases.h"

#include <inttypes.h>
#include <sys/param.h>

typedef struct {
    gg_plan *plan;
    const gg_job_place *places;
    gg_run_options options;
    bool *is_trusted; // by backend: its instance has run only failures that repeated
    bool has_state;   // some failure needed earlier cases
    gg_map repeating; // causes
    int jobs_left;
} search;

typedef struct {
    const gg_case **items; // the latest first
    int count;
} case_list;

static bool holds(case_list cases, const gg_case *c) {
    for (int i = 0; i < cases.count; i++)
        if (cases.items[i] == c)
            return true;
    return false;
}

// Those that the job's instance had run, its own among them if it had in another type or seed.
static case_list cases_before(const search *s, int job) {
    case_list cases = {0};
    int instance = s->places[job].instance_before;
    for (int i = job - 1; instance && i >= 0; i--) {
        if (s->places[i].device != s->places[job].device)
            continue;
        if (s->places[i].instance_after != instance)
            break;
        if (!cases.count || cases.items[cases.count - 1] != s->plan->jobs[i].origin)
            GG_PUSH(s->plan->arena, cases.items, cases.count, s->plan->jobs[i].origin);
    }
    return cases;
}

static bool fails(search *s, int job) {
    const gg_job *j = &s->plan->jobs[job];
    gg_result result;
    gg_run_job(j, &s->plan->devices[j->backend], &s->options, &result);
    bool failed = gg_outcome_is_failure(result.outcome);
    gg_result_free(&result);
    s->jobs_left--;
    return failed;
}

// As the repeat command would: every job of those cases and of its own, up to this one.
static bool fails_after(search *s, int job, case_list earlier) {
    const gg_job *jobs = s->plan->jobs;
    gg_device_stop(&s->plan->devices[jobs[job].backend]);
    for (int i = 0; i < job; i++)
        if (jobs[i].backend == jobs[job].backend &&
            (jobs[i].origin == jobs[job].origin || holds(earlier, jobs[i].origin)))
            fails(s, i);
    return fails(s, job);
}

// The fewest that were found to do. Once the search has cost a few runs, all stand untried. None if
// the failure does not come back even with all.
static case_list needed_cases(search *s, int job, case_list all) {
    int too_few = 0, enough = 0;
    while (!enough && too_few < all.count) {
        int count = s->jobs_left > 0 ? MIN(MAX(2 * too_few, 1), all.count) : all.count;
        *(s->jobs_left <= 0 || fails_after(s, job, (case_list){all.items, count}) ? &enough
                                                                                  : &too_few) =
            count;
    }
    while (enough - too_few > 1 && s->jobs_left > 0) {
        int middle = (too_few + enough) / 2;
        *(fails_after(s, job, (case_list){all.items, middle}) ? &enough : &too_few) = middle;
    }
    if (enough > 1 && s->jobs_left > 0 &&
        fails_after(s, job, (case_list){all.items + enough - 1, 1}))
        return (case_list){all.items + enough - 1, 1};
    return (case_list){all.items, enough};
}

static void add_words(gg_arena *arena, gg_strings *words, const char *option, const char *value) {
    const char *text = gg_format(arena, "%s%s", option, gg_shell_quote(arena, value));
    if (!gg_strings_have(words, text))
        gg_strings_add(arena, words, text);
}

// It runs the cases in the run's own types and seeds, in one worker.
static const char *command_for(const search *s, gg_arena *arena, const gg_job *job,
                               case_list earlier) {
    const gg_selection *selection = s->plan->selection;
    gg_strings words = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int i = earlier.count - 1; i >= -1; i--) {
            const gg_case *c = i < 0 ? job->origin : earlier.items[i];
            if (pass == 0)
                add_words(arena, &words, c->path[0] == '-' ? "./" : "", c->path);
            else
                add_words(arena, &words, "-k ", gg_glob_of(arena, c->text ? c->name : c->family));
        }
    add_words(arena, &words, "-b ", s->plan->backends[job->backend].text);
    for (int i = 0; i < selection->dtypes.count; i++)
        add_words(arena, &words, "--dtype ", selection->dtypes.items[i]);
    if (selection->seed >= 0)
        add_words(arena, &words, "--seed ", gg_format(arena, "%" PRId64, selection->seed));
    if (selection->seeds > 1)
        add_words(arena, &words, "--seeds ", gg_format(arena, "%" PRId64, selection->seeds));
    add_words(arena, &words, "-j ", "1");
    for (int i = 0; i < s->options.repeated.count; i++)
        gg_strings_add(arena, &words, s->options.repeated.items[i]);
    return gg_format(arena, "%s run %s", gg_shell_quote(arena, s->options.program),
                     gg_strings_join(arena, &words, " "));
}

static void tell(const search *s, const gg_job *job, case_list needed, gg_result *result) {
    if (!needed.count) {
        gg_result_say(result, "it passed when it was run again, alone and after the same cases");
        return;
    }
    const char *first = needed.items[needed.count - 1]->name;
    if (needed.count == 1)
        gg_result_say(result, "it passes alone, and fails once the backend has run %s", first);
    else
        gg_result_say(result, "it passes alone, and fails after %d earlier cases, from %s on",
                      needed.count, first);
    result->repro = command_for(s, &result->arena, job, needed);
    result->shrink = NULL;
}

static bool repeats_alone(search *s, int job) {
    int backend = s->plan->jobs[job].backend;
    if (!s->is_trusted[backend] || s->has_state)
        gg_device_stop(&s->plan->devices[backend]);
    return s->is_trusted[backend] = fails(s, job);
}

// The earlier calls may be within the case. One new instance of each backend, which never gets any,
// serves for all causes.
static void try_without_earlier_calls(search *s, const bool *repeats, gg_result *results,
                                      pthread_mutex_t *results_lock) {
    bool *is_new = GG_NEW(s->plan->arena, bool, s->plan->backend_count);
    s->options.no_reuse = true;
    for (int job = 0; job < s->plan->job_count; job++) {
        int backend = s->plan->jobs[job].backend;
        if (!repeats[job] || s->plan->backends[backend].level != GG_LEVEL_OP)
            continue;
        if (!is_new[backend])
            gg_device_stop(&s->plan->devices[backend]);
        is_new[backend] = true;
        if (fails(s, job))
            continue;
        pthread_mutex_lock(results_lock);
        gg_result_say(&results[job],
                      "it passes with --no-reuse, so the backend may keep state from "
                      "the node's calls on an empty batch or on other values");
        pthread_mutex_unlock(results_lock);
    }
}

// A hang would have to be waited for again, and training may take hours.
void gg_find_earlier_cases(gg_plan *plan, const gg_job_place *places, gg_result *results,
                           pthread_mutex_t *results_lock) {
    gg_arena *arena = plan->arena;
    search s = {.plan = plan,
                .places = places,
                .options = *plan->options,
                .is_trusted = GG_NEW(arena, bool, plan->backend_count),
                .jobs_left = 4 * plan->job_count + 64};
    s.options.unexplained = s.options.unlocated = true;
    s.options.dump = NULL;
    bool *repeats = GG_NEW(arena, bool, plan->job_count); // the first failure of each cause
    for (int job = 0; job < plan->job_count; job++) {
        gg_result *result = &results[job];
        if (!places[job].device || result->training ||
            (result->outcome != GG_OUTCOME_FAIL && result->outcome != GG_OUTCOME_CRASH))
            continue;
        const char *cause =
            gg_format(arena, "%d %s", plan->jobs[job].backend, gg_result_symptom(arena, result));
        case_list all = gg_map_get(&s.repeating, cause) ? (case_list){0} : cases_before(&s, job);
        if (!all.count || repeats_alone(&s, job)) {
            repeats[job] = !gg_map_get(&s.repeating, cause);
            gg_map_put(arena, &s.repeating, cause, cause);
            continue;
        }
        case_list needed = needed_cases(&s, job, all);
        s.has_state |= needed.count > 0;
        pthread_mutex_lock(results_lock);
        tell(&s, &plan->jobs[job], needed, result);
        pthread_mutex_unlock(results_lock);
    }
    if (!s.options.no_reuse && !s.options.no_node_checks)
        try_without_earlier_calls(&s, repeats, results, results_lock);
}
