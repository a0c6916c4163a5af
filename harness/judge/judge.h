// One round of a case on a backend, judged.
#pragma once

#include "harness/judge/end_to_end/verdict.h"

enum { GG_DEFAULT_TIMEOUT = 300 }; // seconds

// All of it lives in the arena that it was made in.
typedef struct gg_round_record {
    gg_traced_case traced;
    gg_device_run run;
    gg_verdict verdict; // empty unless the run is complete
} gg_round_record;

// What holds for every job of a run.
typedef struct gg_run_options {
    gg_rules shipped_rules, user_rules; // the case's own come between them
    const char *shipped_cases;          // their folder, as a real path
    bool no_case_rules;
    gg_rules known_failures;
    gg_dims dims;
    bool no_node_checks, no_reuse, no_grad, no_fallback, deterministic, finite_differences;
    bool thorough;    // measure all noise well, for calibrate
    bool unexplained; // do not look for the arithmetic that explains a failure, for mutate
    bool unlocated;   // nor for the culprit that no node check names
    bool is_search;   // which finds out for itself what a failure needs
    bool list_work;   // in each result, for mutate
    int64_t sample;   // elements of each result that a node check looks at; 0 for all
    gg_planted planted;
    gg_strings require_backward;
    double timeout;
    const char *dump;
    const char *checkpoints, *resume; // where training writes them, and where it starts from

    // For the commands in a result: the program, and the words that can change a verdict.
    const char *program;
    gg_strings repeated;

    // Optional: sees each round, and each pass of training, that the backend got through.
    void (*watch)(void *context, const gg_round_record *record);
    void *watch_context;
} gg_run_options;

// What every round of one case on one backend is judged with.
typedef struct gg_judge {
    const gg_run_options *options;
    gg_device *device;
    gg_rules rules; // those that select the two, in order
    bool releases;  // the caller reads no tensor of a round that passed
} gg_judge;

// It also gives the backend its time for the case.
gg_judge gg_judge_for(const gg_loaded_case *loaded, gg_device *device,
                      const gg_run_options *options);

// Draws, traces, runs and judges one round.
// GG_MISBEHAVED, GG_CRASHED and GG_TIMED_OUT are the backend's.
gg_status gg_judge_round(gg_arena *arena, const gg_judge *judge, const gg_loaded_case *loaded,
                         int round, gg_round_record *record);

// Whether it has a culprit or a tensor that fails.
bool gg_round_fails(const gg_round_record *record);

// The culprit, the counts, the pictures, and each tensor where this round is its worst so far.
void gg_result_add_round(gg_result *result, const gg_round_record *record);

// Each node and phase in which there was work for a backend.
void gg_result_add_work(gg_result *result, const gg_round_record *record);

// Every input and every compared tensor, as .npy files.
gg_status gg_dump_round(const char *folder, const gg_round_record *record);

// One of them. With `exact`, floats are written as float64.
gg_status gg_dump_tensor(gg_arena *arena, const char *folder, const char *name,
                         const gg_tensor *tensor, bool exact);
