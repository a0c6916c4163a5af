// The indices of a sample, and tensors cut down to them.
#pragma once

#include "reference/program/axes.h"

// By label, in rising order. A count of 0 stands for the whole axis.
typedef struct gg_picks {
    const int64_t *at[GG_LABEL_COUNT];
    int64_t count[GG_LABEL_COUNT];
} gg_picks;

// How many elements a sample has for which `wanted` are asked.
int64_t gg_sample_count(const gg_shape *shape, const gg_labels *labels, int64_t wanted);

// Along each labelled axis that is long: the first indices, more of the last, and one from each
// stretch between. They take in the tensor's largest element, or a NaN if it has any.
gg_picks gg_pick_sample(gg_arena *arena, gg_key key, const gg_tensor *x, const gg_labels *labels,
                        int64_t wanted);

// The tensor itself if nothing is cut from it, or else one that the arena holds.
gg_status gg_cut_to_picks(gg_arena *arena, gg_tensor *x, const gg_labels *labels,
                          const gg_picks *picks, gg_tensor **cut);
