// From results to the JSON that every report is a view of. docs/reference/results.md describes it.
#pragma once

#include "core/formats/json.h"
#include "core/result/result.h"

typedef enum { GG_MUTANT_CAUGHT, GG_MUTANT_MISSED, GG_MUTANT_NOT_REACHED } gg_mutant_outcome;

const char *gg_mutant_outcome_name(gg_mutant_outcome outcome);

// What became of one planted fault. Each text from `node` on may be NULL.
typedef struct gg_mutant_result {
    const char *fault, *operators, *phases;
    const char *node;
    double factor; // of the scale in that node
    gg_mutant_outcome outcome;
    bool scored, right_culprit;
    const char *why, *shown_by, *repro;
} gg_mutant_result;

typedef struct gg_mutation_result {
    gg_mutant_result *mutants;
    int count;
    double min_score;
} gg_mutation_result;

// The cases of one operator in a search, or its graphs. Of the pairs and triples of features that
// were possible, so many were in a case that was judged.
typedef struct gg_fuzz_series {
    const char *name;
    int64_t cases, judged;
    int64_t pairs, pairs_judged, triples, triples_judged;
} gg_fuzz_series;

typedef struct gg_fuzz_result {
    gg_fuzz_series *series;
    int count;
    int64_t unlisted[GG_OUTCOME_COUNT]; // results that were only counted
} gg_fuzz_result;

// One call of `gradgate run`, `mutate` or `fuzz`, or as much of it as has finished.
typedef struct gg_run_summary {
    const char *command;
    double seconds;
    const char *incomplete; // why results are missing, or NULL
    bool fail_fast;         // that is why
    gg_strings warnings;

    gg_backend_identity *backends;
    const gg_result **results;
    int backend_count, result_count;

    int shard, shard_count; // both 0 if the run is whole
    const char *shard_plan;
    int *positions; // of the results among the jobs of all shards

    const gg_mutation_result *mutation; // may be NULL
    const gg_fuzz_result *fuzz;         // the same
} gg_run_summary;

// The arena holds them.
json_t *gg_result_json(gg_arena *arena, const gg_result *result);
json_t *gg_run_json(gg_arena *arena, const gg_run_summary *run);
