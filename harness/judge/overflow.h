// Gradients that a loss scale has made overflow. The first overflow is judged as any rounding is.
// After it, all that matters is that the optimizer gets to see it.
#pragma once

#include "harness/judge/end_to_end/verdict.h"

// Whether it is a real tensor with an infinity or a NaN. It may be NULL.
bool gg_has_overflowed(const gg_tensor *tensor);

// Whether this is a backward step, in training, that was given an infinite or NaN cotangent.
bool gg_follows_overflow(gg_device_run *run, const gg_operation *operation,
                         gg_tensor *const *inputs);

// What such a step is held to. An infinity may become any other, or NaN, but not a number. Whether
// a zero factor hides it or gives NaN is the formula's choice.
const gg_tensor *gg_open_overflow(gg_arena *arena, const gg_tensor *expected,
                                  const gg_tensor *actual);

// The gradients of a step that will be skipped are never used, so none of them is left `unjudged`.
// One that fails still fails.
void gg_discard_overflowed_gradients(const gg_device_run *run, gg_verdict *verdict);
