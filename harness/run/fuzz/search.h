// gradgate fuzz: the jobs of a search, which are drawn as they are needed.
#pragma once

#include "harness/run/fuzz/series.h"
#include "harness/run/shard.h"
#include "reports/json.h"

#include <pthread.h>

typedef struct gg_search_options {
    int64_t cases;  // of all shards together; 0 if only the time limits them
    double seconds; // 0 if only their number does
    bool graphs, keep;
} gg_search_options;

typedef struct gg_search_case {
    gg_arena arena;
    gg_fuzzed fuzzed;
    const char *path;
} gg_search_case;

// The failures whose results have one cause.
typedef struct gg_search_cause {
    const char *text;
    int *jobs;
    int count;
    gg_strings history; // the YAML of what an instance had just run, and last of one of them
    gg_arena arena;     // for what shrinking finds
    gg_result **found;  // the results of its files in found/
    int found_count;
} gg_search_cause;

enum { GG_RECENT_CASES = 256 };

// Starts with its first two members.
typedef struct gg_search {
    gg_search_options options;
    pthread_mutex_t lock; // for all that changes while jobs run

    gg_plan *plan;
    gg_shard *shard;
    const char *folder;
    double start;
    gg_arena arena;

    gg_series_list series;
    int64_t drawn;          // for all shards
    gg_search_case **cases; // by job; only those of failures last
    int job_count;          // so far
    bool is_over;
    gg_fuzz_series *counts; // by series
    int64_t unlisted[GG_OUTCOME_COUNT];

    gg_search_cause **causes;
    int cause_count, failure_count;
    gg_map cause_by_text;
    struct gg_recent_case {
        const gg_device *device;
        int instance;
        char *yaml;
    } recent[GG_RECENT_CASES];
    int64_t ended;
    const char *unwritable; // why a case could not be saved, or NULL
} gg_search;

// Gives the plan and the shard as many jobs as there can be. gg_search_free must follow.
gg_status gg_search_plan(gg_search *s, gg_plan *plan, gg_shard *shard, const char *folder);
void gg_search_free(gg_search *s);

typedef enum { GG_JOB_NONE, GG_JOB_LISTED, GG_JOB_COUNTED } gg_job_end;

// Draws and judges a job. There is none once the search is over. A long search only counts the
// results that are no failure.
gg_job_end gg_search_judge(gg_search *s, int job, gg_device *device, gg_result *result);

// Adds the coverage so far, and the warnings.
void gg_search_summarise(gg_search *s, gg_arena *arena, gg_run_summary *summary);

// Writes a case file, with a comment that marks it as a search's own.
gg_status gg_search_write(const char *path, const char *comment, const char *yaml);

// Once the jobs have run (causes.c): shrinks the failures, writes found/, and tells each result
// what it needs and where it is found. Results change only under their lock. `go_on` is told of
// each cause, and may end this early.
gg_status gg_search_shrink(gg_search *s, gg_result *results, pthread_mutex_t *results_lock,
                           bool (*go_on)(int done, int total, const char *cause));
