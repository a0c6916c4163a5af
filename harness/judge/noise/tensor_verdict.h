// From a tensor's tolerance and its noise to its verdict, whoever computed the two.
#pragma once

#include "harness/judge/noise/measure.h"

bool gg_is_automatic(const gg_tensor_verdict *v);

// Of numbers that were written by hand.
double gg_stated_resolution(const gg_tensor_verdict *v);

// `v` has its numbers and its peak, and `t` its noise, expected values and any slack of its own.
// Sets `t->actual`, unless the numbers were written by hand, pass, and prove something.
void gg_plan_noise(const gg_tensor_verdict *v, gg_noisy_tensor *t, const gg_tensor *actual,
                   bool always);

// The scores of any tensor of that form, under the tolerance.
gg_scores gg_score_by_tolerance(gg_arena *arena, const gg_tensor_verdict *v,
                                const gg_noisy_tensor *t, const gg_tensor *actual);

// Once the noise is measured: sets the status to pass or fail, with the figures.
gg_scores gg_read_noise(gg_tensor_verdict *v, const gg_noisy_tensor *t, const gg_tensor *actual);

// These are for a tensor that passes, and may make it unjudged: if it is drowned in its noise, and
// if half of its elements are open. Those count only if one was excused, or with `always`.
void gg_note_resolution(gg_arena *arena, gg_tensor_verdict *v, const gg_noisy_tensor *t);
void gg_note_open_elements(gg_arena *arena, gg_tensor_verdict *v, const gg_noisy_tensor *t,
                           const gg_comparison *c, const char *why, bool always);

// One line on a tensor that fails.
const char *gg_failure_text(gg_arena *arena, const gg_tensor_verdict *v);
