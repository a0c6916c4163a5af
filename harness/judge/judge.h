// One result: a case on a backend, in one type and with one seed.
#pragma once

#include "harness/judge/verdict.h"

#include <jansson.h>

enum { GG_DEFAULT_TIMEOUT = 300 }; // seconds

struct gg_job;
struct gg_round_record;

// What holds for every job of a run.
typedef struct gg_settings {
    gg_rules shipped_rules, user_rules; // the case's own come between them
    const char *shipped_cases;          // their folder, as a real path
    bool no_case_rules;
    gg_dims dims;
    bool no_node_checks, no_grad, no_fallback, deterministic, finite_differences;
    bool thorough; // measure all noise twice, for calibrate
    gg_strings require_backward;
    double timeout;
    const char *dump;

    // Optional: sees each round and each pass of training, on the thread of its job.
    void (*watch)(void *context, const struct gg_job *job, const struct gg_round_record *record);
    void *watch_context;
    const char *checkpoints, *resume; // where training writes them, and where it starts from
} gg_settings;

// The folder of a run's checkpoints, within that of its report.
const char *gg_checkpoints_in(gg_arena *arena, const char *report);

typedef struct gg_job {
    const gg_case *origin;
    gg_dtype dtype; // GG_NO_TYPE: the case's own
    int64_t seed;
    int backend;
} gg_job;

// One round, judged. All of it lives in the arena that it was made in.
typedef struct gg_round_record {
    gg_trial trial;
    gg_observation observation;
    gg_verdict verdict; // empty unless the observation is complete
    int redraws;
} gg_round_record;

// The rules that select this problem on this backend, in order.
gg_status gg_select_rules(const gg_settings *settings, const gg_problem *problem,
                          const gg_backend_spec *backend, gg_rules *rules);

// Draws, traces, runs and judges one round, and draws again while a hidden branch is in the way.
// GG_MISBEHAVED, GG_CRASHED and GG_TIMED_OUT are the backend's.
gg_status gg_judge_round(gg_arena *arena, const gg_settings *settings, const gg_problem *problem,
                         const gg_rules *rules, gg_worker *worker, int round,
                         gg_round_record *record);

// Whether it has a culprit or a tensor that fails.
bool gg_round_fails(const gg_round_record *record);

// A result as in results.json, less its commands. Whatever goes wrong is in its status.
json_t *gg_judge(const gg_settings *settings, const gg_job *job, gg_worker *worker);

// The same for a job that does not run.
json_t *gg_result_without_run(const gg_job *job, const gg_backend_spec *backend, const char *status,
                              const char *message);

// Every input and every compared tensor, as .npy files.
gg_status gg_dump_round(const char *folder, const gg_round_record *record);

// One of them. With `exact`, floats are written as float64.
gg_status gg_dump_tensor(gg_arena *arena, const char *folder, const char *name,
                         const gg_tensor *tensor, bool exact);
