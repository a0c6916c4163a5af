// Judging tensors by their noise, with no more passes than each verdict needs.
#pragma once

#include "harness/judge/noise/noise.h"

enum { GG_FEWER_PASSES = 3, GG_FEW_PASSES = 8 };

// A share of a limit that more passes are unlikely to bring under 1.
enum { GG_HOPELESS = 4 };

// What is asked of one pass, and what it gives. The arrays are by tensor.
typedef struct gg_pass_request {
    int number; // the same number gives the same results
    const bool *wanted;
    gg_tensor **results; // new references
    bool *is_rounded;    // set where arithmetic went into a result
    bool hides;          // set if a branch could have been hidden
    double scale;        // how much of the errors counts; it starts at 1

    // Optional. A source may call it once a result is there, and it then takes that from `results`.
    void (*take)(struct gg_pass_request *request, int index);
} gg_pass_request;

// Where passes come from: the reference, or another framework.
typedef struct gg_noise_source {
    gg_status (*run)(const void *context, gg_pass_request *request);
    const void *context;
    int count; // of tensors
} gg_noise_source;

// One for each tensor of a source.
typedef struct gg_noisy_tensor {
    gg_noise noise;
    bool is_rounded;

    const gg_tensor *expected, *actual; // `actual` is NULL if it is not to be judged
    gg_allowance slack;

    // As far as its noise is measured. The allowance has no `each`.
    gg_scores scores;
    double largest_noise;
} gg_noisy_tensor;

// Scores every tensor that has an `actual`. One pass can show that an error is small, but a tensor
// fails only after a few, or after `most` if it is a close call. That and `fewest` are 1 or one
// of the named numbers.
gg_status gg_judge_by_noise(gg_arena *arena, gg_noise_source source, gg_noisy_tensor *tensors,
                            int fewest, int most);

// The scores of two tensors under this one's noise and slack.
gg_scores gg_score_by_noise(gg_arena *arena, const gg_noisy_tensor *tensor,
                            const gg_tensor *expected, const gg_tensor *actual);

// Whether its expected values are only what float64 leaves of terms that cancel.
bool gg_is_true_zero(const gg_noisy_tensor *tensor);

// Its slack, in which the elements that its noise leaves open are open too.
gg_allowance gg_noisy_slack(gg_arena *arena, const gg_noisy_tensor *tensor);

// The largest share of a limit that the chosen tensors would use under other passes.
double gg_used_under(gg_noise_source source, const gg_noisy_tensor *tensors, const bool *chosen);
