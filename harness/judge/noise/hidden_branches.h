// Branches that the backend does not show. Where a kink's computed input lies within its noise of
// the kink, nobody can know which way the backend went, and both ways count as noise.
#pragma once

#include "harness/judge/exact_pass.h"
#include "harness/judge/noise/jitter.h"

// `call` has run on noisy inputs and followed `branch`, that of the exact pass. others[k], in the
// call's arena, is output k with every such branch taken the other way, or NULL if there is none.
void gg_other_branches(const gg_call *call, const gg_branch *branch, gg_key key,
                       gg_tensor **others);

// Moves each element at random, by a part of its way to the other result or away from it.
void gg_blend_branches(gg_tensor *y, const gg_tensor *other, gg_draws draws);

// Brings the other codes of a quantiser nearer to its own, for what is computed from them.
void gg_temper_codes(const gg_tensor *own, gg_tensor *other);
