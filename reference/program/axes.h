// The axes along which a call falls apart. If every tensor is cut down to the same indices along
// the axes with one label, the smaller call gives the same results there, and the same gradients
// for the inputs that have that label. Threads share out a call in that way, and a sampled check
// picks from it.
#pragma once

#include "reference/program/op.h"

// An axis of output 0 has its own position + 1 for a label, if it has any. The axis that a product
// sums over is no output's: cutting it leaves only the gradients as they were.
enum { GG_NO_LABEL, GG_SUMMED_LABEL = GG_MAX_RANK + 1, GG_LABEL_COUNT };

typedef struct gg_labels {
    int of[GG_MAX_RANK];
} gg_labels;

// By input and by output.
typedef struct gg_axis_labels {
    gg_labels *in, *out;
} gg_axis_labels;

// In the arena. An axis of size 1 has none, so a tensor that is broadcast is never cut there.
gg_axis_labels gg_labels_of(gg_arena *arena, const gg_call *call);

// For an operator's `label`: the tensors line up from their last axes, as in broadcasting, and each
// axis of output 0 stands apart unless it is in the mask `joined`.
void gg_label_all_but(const gg_call *call, unsigned joined, gg_axis_labels labels);

// Does `work` on parts of a large call, on threads, or on the call itself. `results` has a tensor
// or NULL for each output, in its shape; they are cut with it, and are zeros when `work` gets them.
typedef gg_status gg_call_work(gg_call *call, gg_tensor **results);
gg_status gg_call_in_parts(gg_call *call, gg_tensor **results, gg_call_work *work);
