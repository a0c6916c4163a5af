// What reductions, running totals and normalisations share in fuzzing.
#pragma once

#include "reference/fuzz/operands.h"

// Integer overflow is undefined, and so is a product that passes the range on its way. So what a
// row may hold depends on its length.
typedef struct gg_row_fills {
    const gg_fills *few, *many;
} gg_row_fills;

extern const gg_row_fills gg_term_values, gg_squared_values, gg_factor_values;
extern const gg_fills gg_normalised_values;

const gg_fills *gg_fills_for_rows(const gg_row_fills *fills, int64_t length);

// The inputs of a Reduce operator.
void gg_fuzz_reduction(gg_fuzz *f, gg_shape shape, const gg_row_fills *fills);

// Statistics of nothing are undefined. This also settles the stash of float64 data, and counts the
// work of a normalisation's gradient.
void gg_fuzz_statistics(gg_fuzz *f, const gg_shape *shape, int64_t length);

// Input 0 and the attribute "axis" of a normalisation over the axes from that one on, and input 1,
// the scale, of this type. It gives the scale's shape.
gg_shape gg_fuzz_layers(gg_fuzz *f, gg_dtype scale_type);

// A divisor of a number; 1 for 0.
int64_t gg_pick_divisor(gg_fuzz *f, const char *name, int64_t number);
