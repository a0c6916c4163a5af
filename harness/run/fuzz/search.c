// Jobs from the series, and what their results add up to.
#include "harness/run/fuzz/search.h"

#include "core/base/file.h"
#include "core/base/machine.h"
#include "harness/run/earlier_cases.h"
#include "harness/run/fuzz/shrink_case.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

// They keep a search within some gigabytes of memory, and its report within a browser's.
enum { MOST_JOBS = 1000000, MOST_LISTED = 25000, MOST_FAILURES = 10000 };

static const char mark[] = "# From gradgate fuzz";

gg_status gg_search_write(const char *path, const char *comment, const char *yaml) {
    gg_arena arena = {0};
    const char *text = gg_format(&arena, "%s%s\n%s", mark, comment, yaml);
    gg_status status = gg_file_write(path, text, strlen(text));
    gg_arena_free(&arena);
    return status;
}

// What an earlier search left would pass for this one's. Other files are the user's.
static void clear_folder(const gg_search *s, const char *name) {
    gg_arena arena = {0};
    gg_strings names = {0};
    const char *folder = gg_path_join(&arena, s->folder, name);
    gg_folder_list(&arena, folder, &names);
    for (int i = 0; i < names.count; i++) {
        gg_arena mapped = {0};
        gg_bytes text;
        const char *path = gg_path_join(&mapped, folder, names.items[i]);
        if (gg_file_read(&mapped, path, &text) == GG_OK && text.size >= strlen(mark) &&
            memcmp(text.data, mark, strlen(mark)) == 0) {
            gg_file_release(path);
            unlink(path);
        }
        gg_arena_free(&mapped);
    }
    gg_arena_free(&arena);
}

static gg_status choose_series(gg_search *s) {
    const gg_selection *selection = s->plan->selection;
    unsigned dtypes = 0;
    for (int i = 0; i < selection->dtypes.count; i++)
        dtypes |= GG_TYPE_BIT(gg_dtype_parse(selection->dtypes.items[i]));
    s->series = (gg_series_list){.arena = &s->arena, .seed = MAX(selection->seed, 0)};
    GG_TRY((s->options.graphs ? gg_series_of_graphs
                              : gg_series_of_operators)(&s->series, &selection->operators, dtypes));
    const gg_strings *listed = &s->plan->backends->operators;
    for (int i = 0; listed->count && !selection->operators.count && i < s->series.count; i++)
        s->series.items[i].is_unlisted = !gg_strings_have(listed, s->series.items[i].name);
    s->counts = GG_NEW(&s->arena, gg_fuzz_series, s->series.count);
    return GG_OK;
}

// Each shard draws every case, since those before a case steer it, and judges every Nth.
static void plan_jobs(gg_search *s) {
    gg_plan *plan = s->plan;
    gg_shard *shard = s->shard;
    int shards = MAX(shard->count, 1), first = MAX(shard->index - 1, 0);
    int64_t cases =
        s->options.cases ? s->options.cases : MIN((int64_t)MOST_JOBS * shards, INT32_MAX);
    plan->job_count = (int)((cases - first + shards - 1) / shards);
    plan->jobs = GG_NEW(plan->arena, gg_job, plan->job_count);
    s->cases = GG_NEW(&s->arena, gg_search_case *, plan->job_count);
    shard->positions = GG_NEW(plan->arena, int, plan->job_count);
    for (int i = 0; shard->count && i < plan->job_count; i++)
        shard->positions[i] = first + i * shards;

    gg_key digest = gg_key_name(gg_key_number((gg_key){0}, (uint64_t)cases), plan->backends->name);
    digest = gg_key_name(digest, plan->backends->options);
    for (const gg_series *x = s->series.items; x < s->series.items + s->series.count; x++) {
        digest = gg_key_number(gg_key_number(digest, x->key.words[0]), x->subject.dtypes);
        for (int i = 0; i < x->subject.wanted_count; i++)
            digest = gg_key_name(digest, x->subject.wanted[i]->name);
    }
    shard->plan = gg_format(plan->arena, "%08x%08x", digest.words[0], digest.words[1]);
}

gg_status gg_search_plan(gg_search *s, gg_plan *plan, gg_shard *shard, const char *folder) {
    s->plan = plan;
    s->shard = shard;
    s->folder = folder;
    GG_TRY(gg_plan_jobs(plan, false));
    GG_TRY(choose_series(s));
    // An entry that matches many cases cannot be meant to say that each of them fails.
    for (int i = 0; i < plan->options->known_failures.count; i++)
        plan->options->known_failures.items[i]->sometimes = true;
    plan->options->is_search = true;
    plan_jobs(s);
    clear_folder(s, "found");
    clear_folder(s, "cases");
    s->start = gg_seconds_now();
    return gg_folder_create(gg_path_join(&s->arena, folder, "found"));
}

static void free_case(gg_search_case **c) {
    if (*c)
        gg_arena_free(&(*c)->arena);
    free(*c);
    *c = NULL;
}

void gg_search_free(gg_search *s) {
    for (int i = 0; i < s->job_count; i++)
        free_case(&s->cases[i]);
    for (int i = 0; i < GG_RECENT_CASES; i++)
        free(s->recent[i].yaml);
    for (int i = 0; i < s->cause_count; i++) {
        for (int k = 0; k < s->causes[i]->found_count; k++)
            gg_result_free(s->causes[i]->found[k]);
        gg_arena_free(&s->causes[i]->arena);
    }
    gg_arena_free(&s->arena);
}

// Under the lock. NULL if the search was over before that job.
static gg_search_case *case_of(gg_search *s, int job) {
    s->is_over |= s->failure_count >= MOST_FAILURES || s->unwritable ||
                  (s->options.seconds > 0 && gg_seconds_now() - s->start >= s->options.seconds);
    while (!s->is_over && s->job_count <= job) {
        gg_search_case *c = calloc(1, sizeof *c);
        s->is_over = !c || !gg_series_next(&s->series, &c->arena, &c->fuzzed);
        if (s->is_over || s->drawn++ % MAX(s->shard->count, 1) != MAX(s->shard->index - 1, 0)) {
            free_case(&c);
            continue;
        }
        c->path = gg_format(&c->arena, "%s/%s.yaml", gg_path_join(&c->arena, s->folder, "cases"),
                            gg_name_from(&c->arena, c->fuzzed.name));
        s->cases[s->job_count++] = c;
    }
    return job < s->job_count ? s->cases[job] : NULL;
}

static gg_strings history_of(gg_search *s, const gg_device *device, int instance) {
    gg_strings texts = {0};
    for (int64_t i = MAX(s->ended - GG_RECENT_CASES, 0); i < s->ended; i++) {
        const struct gg_recent_case *c = &s->recent[i % GG_RECENT_CASES];
        if (c->device == device && c->instance == instance && c->yaml)
            gg_strings_add(&s->arena, &texts, gg_text_copy(&s->arena, c->yaml));
    }
    return texts;
}

static void add_failure(gg_search *s, int job, const char *text, const gg_device *device) {
    gg_search_cause *cause = gg_map_get(&s->cause_by_text, text);
    if (!cause) {
        cause = GG_NEW(&s->arena, gg_search_cause, 1);
        cause->text = gg_text_copy(&s->arena, text);
        cause->history =
            history_of(s, device, s->recent[(s->ended - 1) % GG_RECENT_CASES].instance);
        gg_map_put(&s->arena, &s->cause_by_text, cause->text, cause);
        GG_PUSH(&s->arena, s->causes, s->cause_count, cause);
    }
    GG_PUSH(&s->arena, cause->jobs, cause->count, job);
    s->failure_count++;
}

static void count_result(gg_search *s, gg_search_case *c, gg_outcome outcome) {
    gg_series *series = c->fuzzed.series;
    gg_fuzz_series *counts = &s->counts[series - s->series.items];
    counts->cases++;
    if (outcome != GG_OUTCOME_PASS && outcome != GG_OUTCOME_XFAIL &&
        !gg_outcome_is_failure(outcome))
        return;
    counts->judged++;
    gg_coverage_add(&series->coverage,
                    gg_features_of(&c->arena, &series->coverage, &c->fuzzed.choices), GG_JUDGED);
}

static gg_status save_case(const gg_search *s, const gg_search_case *c, const gg_device *device,
                           gg_result *result) {
    gg_case file = {.path = c->path};
    gg_job job = {.origin = &file, .seed = result->seed};
    result->repro = gg_job_command(&result->arena, &job, device->backend, s->plan->options, "run");
    return gg_search_write(c->path, ".", c->fuzzed.yaml);
}

gg_job_end gg_search_judge(gg_search *s, int job, gg_device *device, gg_result *result) {
    pthread_mutex_lock(&s->lock);
    gg_search_case *c = case_of(s, job);
    pthread_mutex_unlock(&s->lock);
    if (!c)
        return GG_JOB_NONE;
    int instance = gg_instance_of(device);
    // The comment is the first line of the file, and the places in messages must allow for it.
    gg_run_yaml(c->path, gg_format(&c->arena, "\n%s", c->fuzzed.yaml), device, s->plan->options,
                result);
    const char *cause =
        gg_outcome_is_failure(result->outcome) ? gg_result_symptom(&c->arena, result) : NULL;
    bool is_wrong = cause || result->outcome == GG_OUTCOME_ERROR;
    bool is_saved = is_wrong || s->options.keep;
    gg_status status = is_saved ? save_case(s, c, device, result) : GG_OK;
    result->place = is_saved ? result->place : NULL;

    pthread_mutex_lock(&s->lock);
    if (status != GG_OK)
        s->unwritable = gg_text_copy(&s->arena, gg_error_message());
    struct gg_recent_case *recent = &s->recent[s->ended++ % GG_RECENT_CASES];
    free(recent->yaml);
    *recent = (struct gg_recent_case){device, instance ? instance : device->starts,
                                      strdup(c->fuzzed.yaml)};
    count_result(s, c, result->outcome);
    if (cause)
        add_failure(s, job, cause, device);
    else
        free_case(&s->cases[job]);
    bool is_listed = is_wrong || job < MOST_LISTED;
    s->unlisted[result->outcome] += !is_listed;
    pthread_mutex_unlock(&s->lock);
    return is_listed ? GG_JOB_LISTED : GG_JOB_COUNTED;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const gg_fuzz_series *)left)->name, ((const gg_fuzz_series *)right)->name);
}

void gg_search_summarise(gg_search *s, gg_arena *arena, gg_run_summary *summary) {
    gg_fuzz_result *fuzz = GG_NEW(arena, gg_fuzz_result, 1);
    pthread_mutex_lock(&s->lock);
    memcpy(fuzz->unlisted, s->unlisted, sizeof fuzz->unlisted);
    for (int i = 0; i < s->series.count; i++) {
        const gg_series *series = &s->series.items[i];
        gg_fuzz_series counts = s->counts[i];
        gg_coverage_count pairs, triples;
        gg_coverage_totals(&series->coverage, &pairs, &triples);
        counts.name = series->name;
        counts.pairs = pairs.possible;
        counts.pairs_judged = pairs.judged;
        counts.triples = triples.possible;
        counts.triples_judged = triples.judged;
        if (series->count || !series->is_over)
            GG_PUSH(arena, fuzz->series, fuzz->count, counts);
        else if (s->plan->selection->operators.count || !series->subject.dtypes)
            gg_strings_add(arena, &summary->warnings,
                           gg_format(arena, "no case of %s could be drawn: %s", series->name,
                                     series->refusal));
    }
    if (s->failure_count >= MOST_FAILURES)
        gg_strings_add(arena, &summary->warnings,
                       gg_format(arena, "the search stopped at %d failures", s->failure_count));
    pthread_mutex_unlock(&s->lock);
    if (fuzz->count)
        qsort(fuzz->series, (size_t)fuzz->count, sizeof *fuzz->series, by_name);
    summary->fuzz = fuzz;
}
