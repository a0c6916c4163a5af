// What the matrix products share in fuzzing.
#pragma once

#include "reference/fuzz/operands.h"

typedef struct gg_fuzz_product {
    gg_shape a, b, y;
    int64_t rows, depth, columns;
} gg_fuzz_product;

// As in NumPy: stacks that broadcast, and vectors if `with_vectors`.
gg_fuzz_product gg_pick_product(gg_fuzz *f, bool with_vectors);

// Two matrices, as the attributes transA and transB have them.
gg_fuzz_product gg_pick_gemm(gg_fuzz *f);

// At times, gives two floating factors data whose products or partial sums pass float16's range
// while the result does not. The terms of one sum must lie along the last axis of `a`.
void gg_fuzz_factors(gg_fuzz *f, gg_fuzz_tensor *a, gg_fuzz_tensor *b);

// An input with a deviation of 1 / sqrt(depth), so that a sum over `depth` keeps its terms' size.
gg_fuzz_tensor *gg_fuzz_weights(gg_fuzz *f, const char *name, gg_shape shape, int64_t depth);

// As a layer has it: a stack of rows, times one matrix.
gg_fuzz_product gg_pick_layer(gg_fuzz *f);

// For an expansion with a product at each step. Its nodes count once they are traced, but a long
// one must be refused before that.
void gg_fuzz_spend_on_steps(gg_fuzz *f, int64_t steps);
