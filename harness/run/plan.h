// Many jobs: choosing them, and running them side by side.
#pragma once

#include "harness/run/job.h"

// As the options of the same names give them.
typedef struct gg_selection {
    gg_strings paths, globs, operators;
    bool large; // add the shipped cases of large sizes
    gg_strings backends, dtypes;
    int64_t seed, seeds; // -1 unless given
    gg_strings tolerances, expect;
    const char *rtol, *atol;
    bool no_shipped_tolerances;
    int64_t jobs, threads; // with no jobs, as many as the machine has room for
} gg_selection;

// Starts with its first three members.
typedef struct gg_plan {
    gg_arena *arena;
    const gg_selection *selection;
    gg_run_options *options;

    gg_cases found, cases; // in the paths, and those of them that -k and --op keep
    gg_backend_spec *backends;
    gg_device *devices; // of the calling thread, one for each backend
    int backend_count;
    double seconds_to_start; // of one
    gg_job *jobs;
    int job_count;
    gg_strings warnings;
    int warnings_told;
} gg_plan;

gg_status gg_plan_cases(gg_plan *plan);

// Adds the rules, the backends and the jobs. gg_plan_finish must follow, whatever the status,
// and may add warnings.
gg_status gg_plan_jobs(gg_plan *plan, bool with_cuda);
void gg_plan_finish(gg_plan *plan);

// How many run at a time.
int gg_plan_width(const gg_plan *plan);

// A `backend` for a rule, which selects no other of the plan and holds on another machine.
const char *gg_plan_selector(gg_arena *arena, const gg_plan *plan, const gg_backend_spec *backend);

// Calls `work` for each job, on as many threads as -j says, until one returns false.
typedef bool gg_work(void *context, int job, gg_device *device);
void gg_plan_run(gg_plan *plan, gg_work *work, void *context);

// Gives the options the rules that come with gradgate.
gg_status gg_shipped_rules_load(gg_arena *arena, gg_run_options *options);
