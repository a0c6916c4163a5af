// Planting faults under a user's cases, to measure how many of them those cases catch.
#pragma once

#include "harness/judge/judge.h"

#include <pthread.h>

// One fault in one place, and the jobs that may catch it. Its JSON is as in results.json.
typedef struct gg_mutant {
    const char *fault;
    const char *node;      // NULL for a fault of the catalogue
    gg_strings operators;  // that may be blamed; none means any
    gg_strings phases;     // the same
    const char *needs;     // the input that shows it, or NULL if any should
    const char *no_kernel; // why it cannot be planted, or NULL
    double factor;         // of the scale in a node
    const gg_job **jobs;
    int job_count;
} gg_mutant;

typedef struct gg_mutants {
    gg_mutant *items;
    int count;
} gg_mutants;

// The nodes of every job. gg_survey_round is the `watch` of a run's settings, and fills it.
typedef struct gg_survey {
    json_t *jobs;
    pthread_mutex_t lock;
} gg_survey;

void gg_survey_round(void *context, const gg_job *job, const gg_round_record *record);

// `nodes` is an object with {node, op, phase, precision, on_backend} for each node and each phase
// in which there is work for it.
typedef struct gg_surveyed {
    const gg_job *job;
    json_t *nodes;
} gg_surveyed;

gg_surveyed gg_survey_of(gg_arena *arena, const gg_survey *survey, const gg_job *job);

// A mutant for each line of the faulty backend's catalogue that applies to some job, and then one
// for each floating node and phase of each case.
gg_mutants gg_mutants_list(gg_arena *arena, const gg_strings *catalogue, const gg_surveyed *jobs,
                           int job_count);

// The text of -b that plants it.
const char *gg_mutant_backend(gg_arena *arena, const gg_mutant *mutant);

// Runs its jobs until one fails. `shown_by` becomes the job that caught it, or that should have.
json_t *gg_mutant_judge(const gg_settings *settings, const gg_mutant *mutant, gg_worker *worker,
                        const gg_job **shown_by);

// The counts and the score of a list of judged mutants, which it takes over.
json_t *gg_mutation_score(json_t *mutants);
