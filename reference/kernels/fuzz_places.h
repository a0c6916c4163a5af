// What the operators that move and index elements share in fuzzing.
#pragma once

#include "reference/fuzz/operands.h"

// The name of a choice that is made for each axis. Those between the first and the last share one.
const char *gg_choice_on_axis(gg_fuzz *f, const char *name, int axis, int rank);

// The axes that an operator's lists speak of, from 0: all, or those that this writes into its
// optional "axes", in that type. Returns how many.
int gg_fuzz_listed_axes(gg_fuzz *f, int rank, gg_dtype type, int axes[GG_MAX_RANK]);

// 0 to count - 1, in any order.
void gg_fuzz_shuffle(const gg_fuzz *f, const char *name, int count, int64_t *order);

// The sizes of `count` parts that add up to `whole`. Some may be 0.
int64_t *gg_pick_parts(gg_fuzz *f, int64_t whole, int64_t count);

// A diagonal of the last two axes, which may lie outside them.
int64_t gg_pick_diagonal(gg_fuzz *f, const gg_shape *shape);

// The input "indices" into `data`, with what else GatherElements or GatherND needs to read them.
// If `are_distinct`, no element is indexed twice. These give the shape of what is indexed.
gg_shape gg_fuzz_element_indices(gg_fuzz *f, const gg_shape *data, bool are_distinct);
gg_shape gg_fuzz_tuple_indices(gg_fuzz *f, const gg_shape *data, bool are_distinct);

// The shape of a list of indices: a vector, a scalar, or a matrix or two of them.
gg_shape gg_pick_list_shape(gg_fuzz *f);
