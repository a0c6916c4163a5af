// From failures to the files in found/. One kernel may have several bugs, so a failure is shrunk in
// its turn unless it has all that an earlier one of that kernel was found to need.
#include "harness/run/fuzz/search.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/run/fuzz/shrink_case.h"
#include "harness/run/known_failures.h"
#include "reports/spell.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

// For each kernel. Past these, the other failures share one file, which is not shrunk.
enum { MOST_FINDINGS = 6, MOST_SHRUNK = 24, MOST_UNREPEATED = 3 };

// All causes together get half the time of the search, but each has some time, and none too much.
static const double least_for_all = 120, least_for_one = 2, most_for_one = 60;

typedef struct {
    gg_small_case small;
    gg_choices *signs; // each says what a failure must have to belong here
    int *jobs;
    int sign_count, count;
} finding;

typedef struct {
    gg_search *search;
    gg_result *results;
    pthread_mutex_t *results_lock;
    bool (*go_on)(int done, int total, const char *cause);
    int done, width;
    double deadline;
} shrinking;

// In a graph, the step at which a choice was made does not matter.
static bool has_choice(const gg_choices *choices, const gg_choice *need) {
    for (const gg_choice *c = choices->items; c < choices->items + choices->count; c++)
        if (c->kind == need->kind && gg_equal(c->name, need->name) &&
            (c->kind != GG_CHOICE_SIZE    ? gg_equal(c->option, need->option)
             : need->size < GG_PLAIN_SIZE ? c->size == need->size
                                          : c->size >= need->size))
            return true;
    return false;
}

// Many steps give the same nodes, so of a graph the operators count, and not the steps' choices.
static bool belongs(const finding *f, const gg_fuzzed *failed) {
    for (int i = 0; i < f->small.operators.count; i++)
        if (!gg_strings_have(&failed->operators, f->small.operators.items[i]))
            return false;
    for (const gg_choices *sign = f->signs; sign < f->signs + f->sign_count; sign++) {
        bool has_all = true;
        for (int i = 0; i < sign->count; i++)
            has_all &= sign->items[i].step || has_choice(&failed->choices, &sign->items[i]);
        if (has_all)
            return true;
    }
    return false;
}

static bool is_telling(const gg_choice *need) {
    return !gg_ends_with(need->name, "type") && !gg_equal(need->name, "opset") &&
           !gg_equal(need->name, "gradients");
}

// Whether `b` has most of what `a` needs, types and the like aside.
static bool is_mostly_in(const gg_choices *a, const gg_choices *b) {
    int telling = 0, shared = 0;
    for (int i = 0; i < a->count; i++) {
        telling += is_telling(&a->items[i]);
        shared += is_telling(&a->items[i]) && has_choice(b, &a->items[i]);
    }
    return 2 * shared > telling;
}

// Shrinking may stop at different places for one bug.
static bool is_same_bug(const gg_small_case *a, const gg_small_case *b, bool are_graphs) {
    return gg_equal(a->title, b->title) || (!are_graphs && (is_mostly_in(&a->needs, &b->needs) ||
                                                            is_mostly_in(&b->needs, &a->needs)));
}

// Several options may bring a fault out, as any fill with a NaN does.
static void add_signs(gg_arena *arena, finding *f, const gg_choices *needs,
                      const gg_fuzzed *failed) {
    gg_choices own = gg_choices_copy(arena, needs);
    for (int i = 0; i < own.count; i++) {
        const gg_choice *had =
            gg_choice_find(&failed->choices, own.items[i].step, own.items[i].name);
        if (had && had->kind == GG_CHOICE_OPTION)
            own.items[i].option = had->option;
    }
    GG_PUSH(arena, f->signs, f->sign_count, *needs);
    GG_PUSH(arena, f->signs, f->sign_count, own);
}

typedef struct {
    finding items[MOST_FINDINGS + 1]; // the last is for those that are left over
    int count, shrunk, unrepeated;
    double deadline;
} findings;

static bool hangs_for_long(const gg_search *s, const gg_search_cause *cause) {
    return gg_starts_with(cause->text, gg_outcome_name(GG_OUTCOME_TIMEOUT)) &&
           s->plan->options->timeout > least_for_one;
}

static finding *finding_for(const gg_search *s, gg_search_cause *cause, int job, gg_device *device,
                            findings *all) {
    const gg_fuzzed *failed = &s->cases[job]->fuzzed;
    finding *rest = &all->items[MOST_FINDINGS], *f = all->items;
    while (f < all->items + all->count && !belongs(f, failed))
        f++;
    if (f < all->items + all->count)
        return f;
    if (all->shrunk >= MOST_SHRUNK || all->unrepeated >= MOST_UNREPEATED ||
        gg_seconds_now() > all->deadline || hangs_for_long(s, cause))
        return rest;
    gg_small_case small;
    bool repeats = gg_shrink_fuzzed(&cause->arena, failed, s->series.seed, cause->text, device,
                                    s->plan->options,
                                    fmax(all->deadline, gg_seconds_now() + least_for_one), &small);
    all->unrepeated += !repeats;
    all->shrunk += repeats;
    for (f = all->items; repeats && f < all->items + all->count; f++)
        if (is_same_bug(&f->small, &small, s->options.graphs))
            break;
    if (!repeats || f == rest)
        return rest;
    if (f == all->items + all->count)
        all->items[all->count++].small = small;
    add_signs(&cause->arena, f, &small.needs, failed);
    return f;
}

// The last of them on a new instance, after those before it.
static bool fails_after(const gg_search *s, gg_device *device, gg_strings cases) {
    gg_run_options options = gg_quiet_options(s->plan->options);
    bool fails = false;
    gg_device_stop(device);
    for (int i = 0; i < cases.count; i++) {
        gg_result result;
        gg_run_yaml("", cases.items[i], device, &options, &result);
        fails = gg_outcome_is_failure(result.outcome);
        gg_result_free(&result);
    }
    return fails;
}

// Enough of the cases that ran before it to make it fail again, or NULL.
static const char *needed_history(const gg_search *s, gg_search_cause *cause, gg_device *device) {
    const gg_strings *all = &cause->history;
    for (int count = 1; count < all->count;) {
        count = MIN(4 * count, all->count);
        gg_strings latest = {all->items + all->count - count, count};
        if (fails_after(s, device, latest))
            return gg_strings_join(&cause->arena, &latest, "");
    }
    return NULL;
}

static void describe_rest(const gg_search *s, gg_search_cause *cause, gg_device *device,
                          findings *all) {
    finding *rest = &all->items[MOST_FINDINGS];
    bool is_unrepeated = !all->count && all->unrepeated;
    const char *history = is_unrepeated ? needed_history(s, cause, device) : NULL;
    rest->small = (gg_small_case){
        .title =
            gg_name_from(&cause->arena, gg_format(&cause->arena, "%s not shrunk", cause->text)),
        .yaml = history ? history : s->cases[rest->jobs[0]]->fuzzed.yaml,
        .wording = history                    ? "only after earlier cases"
                   : is_unrepeated            ? "only at times"
                   : hangs_for_long(s, cause) ? "too slowly to be shrunk; --timeout 2 would do"
                                              : "in further ways, which were not searched for",
        .mark = "others"};
    all->items[all->count++] = *rest;
}

static void tell(const gg_search_cause *cause, const finding *f, const char *path, bool is_only,
                 const gg_result *found, gg_result *result) {
    gg_arena *arena = &result->arena;
    result->needs = gg_text_copy(arena, f->small.wording);
    result->found = gg_text_copy(arena, path);
    if (!is_only)
        result->cause = gg_format(arena, "%s: %s", cause->text, f->small.mark);
    if (found->outcome == GG_OUTCOME_XFAIL) {
        result->failed_as = result->outcome;
        result->covers_any = found->covers_any;
        result->outcome = GG_OUTCOME_XFAIL;
        result->reason = gg_text_copy(arena, found->reason);
    }
}

// A known failure names the file in found/, and then covers all that led to it.
static gg_status deliver(shrinking *k, gg_search_cause *cause, const finding *f, bool is_only,
                         gg_device *device) {
    gg_arena *arena = &cause->arena;
    gg_search *s = k->search;
    const char *path =
        gg_format(arena, "%s/%s.yaml", gg_path_join(arena, s->folder, "found"), f->small.title);
    const char *comment = gg_format(arena, ", on %s: %s.\n# It fails %s.", device->backend->name,
                                    gg_spell_line(arena, cause->text), f->small.wording);
    GG_TRY(gg_search_write(path, comment, f->small.yaml));
    gg_result *found = GG_NEW(arena, gg_result, 1);
    gg_run_options options = gg_quiet_options(s->plan->options);
    gg_run_yaml(path, f->small.name ? f->small.yaml : s->cases[f->jobs[0]]->fuzzed.yaml, device,
                &options, found);
    found->name = f->small.title;
    gg_known_failures_apply(&s->plan->options->known_failures,
                            &(gg_case){.name = found->name, .family = found->name}, found);
    GG_PUSH(arena, cause->found, cause->found_count, found);
    pthread_mutex_lock(k->results_lock);
    for (int i = 0; i < f->count; i++)
        tell(cause, f, path, is_only, found, &k->results[f->jobs[i]]);
    pthread_mutex_unlock(k->results_lock);
    return GG_OK;
}

static int rising(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static bool shrink_cause(void *context, int index, gg_device *device) {
    shrinking *k = context;
    gg_search *s = k->search;
    gg_search_cause *cause = s->causes[index];
    double now = gg_seconds_now(),
           share = (k->deadline - now) * k->width / (s->cause_count - index);
    findings all = {.deadline = now + fmin(fmax(share, least_for_one), most_for_one)};
    qsort(cause->jobs, (size_t)cause->count, sizeof *cause->jobs, rising);
    for (int i = 0; i < cause->count; i++) {
        finding *f = finding_for(s, cause, cause->jobs[i], device, &all);
        GG_PUSH(&cause->arena, f->jobs, f->count, cause->jobs[i]);
    }
    if (all.items[MOST_FINDINGS].count)
        describe_rest(s, cause, device, &all);
    gg_status status = GG_OK;
    for (int i = 0; i < all.count && status == GG_OK; i++)
        status = deliver(k, cause, &all.items[i], all.count == 1, device);

    pthread_mutex_lock(&s->lock);
    if (status != GG_OK)
        s->unwritable = gg_text_copy(&s->arena, gg_error_message());
    bool goes_on = k->go_on(++k->done, s->cause_count, cause->text) && !s->unwritable;
    pthread_mutex_unlock(&s->lock);
    return goes_on;
}

gg_status gg_search_shrink(gg_search *s, gg_result *results, pthread_mutex_t *results_lock,
                           bool (*go_on)(int done, int total, const char *cause)) {
    gg_plan causes = *s->plan;
    causes.job_count = s->unwritable ? 0 : s->cause_count;
    double now = gg_seconds_now();
    shrinking k = {s,
                   results,
                   results_lock,
                   go_on,
                   .width = gg_plan_width(&causes),
                   .deadline = now + fmax((now - s->start) / 2, least_for_all)};
    gg_plan_run(&causes, shrink_cause, &k);
    return s->unwritable ? GG_FAIL(GG_SYSTEM, "%s", s->unwritable) : GG_OK;
}
