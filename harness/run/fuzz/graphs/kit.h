// What the steps of a graph are written with. C leaves the order of a call's arguments open, so at
// most one of them may add to the graph, or a seed's graphs would depend on the compiler.
#pragma once

#include "harness/run/fuzz/draft.h"

#include <math.h>
#include <sys/param.h>

// A step adds nodes that read a floating tensor of rank 1 to 5, and gives another.
typedef struct gg_graph_step {
    const char *name;
    gg_fuzz_tensor *(*add)(gg_fuzz *f, gg_fuzz_tensor *x);
} gg_graph_step;

// Each ends with a NULL name.
extern const gg_graph_step gg_rewrite_steps[], gg_layer_steps[], gg_formula_steps[];

gg_fuzz_tensor *gg_step_unary(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *x);
gg_fuzz_tensor *gg_step_binary(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *a,
                               gg_fuzz_tensor *b);

// For Add and Mul: a pattern must not depend on the order of the two.
gg_fuzz_tensor *gg_step_either_way(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *a,
                                   gg_fuzz_tensor *b);

// Constants: a floating scalar, one that may have axes of 1, and a list of integers.
gg_fuzz_tensor *gg_step_scalar(gg_fuzz *f, double value);
gg_fuzz_tensor *gg_step_number(gg_fuzz *f, double value);
gg_fuzz_tensor *gg_step_ints(gg_fuzz *f, gg_shape values);

// A constant, or at times an input. `fill` may be NULL.
gg_fuzz_tensor *gg_step_weight(gg_fuzz *f, const char *name, gg_shape shape, const char *fill);

// One whose products with standard normal data, summed over `depth`, are of size 1.
gg_fuzz_tensor *gg_step_matrix(gg_fuzz *f, gg_shape shape, int64_t depth);

// One that broadcasts to x: mostly along `axis`, as a fusion expects.
gg_fuzz_tensor *gg_step_channels(gg_fuzz *f, const char *name, const gg_fuzz_tensor *x, int axis);

gg_fuzz_tensor *gg_step_reshape(gg_fuzz *f, gg_fuzz_tensor *x, gg_shape shape);
gg_fuzz_tensor *gg_step_transpose(gg_fuzz *f, gg_fuzz_tensor *x, gg_shape order);
gg_fuzz_tensor *gg_step_cast(gg_fuzz *f, gg_fuzz_tensor *x, gg_dtype type);
gg_fuzz_tensor *gg_step_slice(gg_fuzz *f, gg_fuzz_tensor *x, int axis, int64_t start, int64_t end,
                              int64_t step);

// It keeps the axes.
gg_fuzz_tensor *gg_step_reduce(gg_fuzz *f, const char *op_type, gg_fuzz_tensor *x, gg_shape axes);

// With leading axes of 1 added, or with its first axes merged.
gg_fuzz_tensor *gg_step_at_rank(gg_fuzz *f, gg_fuzz_tensor *x, int rank);

// One of those that runtimes fuse into the node before, or none.
gg_fuzz_tensor *gg_step_activation(gg_fuzz *f, gg_fuzz_tensor *x);

// A node of one of these operators, "Relu|Softmax", drawn as it is when it is fuzzed alone.
gg_fuzz_tensor *gg_step_operator(gg_fuzz *f, gg_fuzz_tensor *x, const char *choice,
                                 const char *op_types);

static inline int64_t gg_last_size(const gg_fuzz_tensor *x) {
    return x->shape.dim[MAX(x->shape.rank - 1, 0)];
}
