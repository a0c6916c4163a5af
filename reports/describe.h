// The sentences that the console, summary.md and junit.xml share. What these functions give has
// been through gg_spell_line, and no line starts with a user's text.
#pragma once

#include "reports/digest.h"

// "FAIL bert_head  cuda  float32  seed 1", then the culprit, what it affects, and the commands.
// The digest gives a short name to the backend, and may be NULL.
gg_strings gg_describe_result(const gg_digest *digest, gg_arena *arena, const json_t *result);

// "grad/w: 1.02 x expected everywhere", or "".
const char *gg_describe_pattern(gg_arena *arena, const json_t *result);

// The lines that say what a figure such as 0.43x is, or "" if the run has no such figure.
const char *gg_describe_scale(const gg_digest *digest);

// The first of the bundle's results, and the cases of the others.
gg_strings gg_describe_cause(const gg_digest *digest, const gg_bundle *cause);

// The warnings and notes of one result.
gg_strings gg_describe_result_remarks(gg_arena *arena, const json_t *result);

// The warnings about the run as a whole.
gg_strings gg_describe_run_warnings(const gg_digest *digest);

// Those, then up to `most` remarks of each kind, the fallbacks, the worst seed and the resolution.
gg_strings gg_describe_remarks(const gg_digest *digest, int most);

// About so many lines of that, the last of which counts what was left out.
gg_strings gg_describe_briefly(const gg_digest *digest, bool is_small, int most_lines);

// "Det x2, Erf x1": the nodes that ran on the reference.
const char *gg_describe_fallbacks(gg_arena *arena, const gg_bundle *bundle, int most);

// "12 passed, 1 failed, 0 skipped"
const char *gg_describe_totals(const gg_digest *digest);

// The outcome of `gradgate mutate`, or no lines (mutation.c).
gg_strings gg_describe_mutation(gg_arena *arena, const json_t *run);

// Whether its score is below --min-score.
bool gg_mutation_fails(const json_t *run);

typedef enum gg_run_status {
    GG_RUN_PASSED,
    GG_RUN_FAILED, // against a baseline, only by a regression
    GG_RUN_INCOMPLETE,
    GG_RUN_ERROR,
    GG_RUN_JUDGED_NOTHING,
    GG_RUN_BACKEND_IDLE // one that was named judged nothing
} gg_run_status;

gg_run_status gg_run_status_of(const gg_digest *digest);
const char *gg_run_status_name(gg_run_status status);

// Why a run without failures is no pass, or NULL. Of a shard, that is not known.
const char *gg_describe_nothing_judged(const gg_digest *digest);
