// What reductions share. The elements that go into one result are a row, and rows are made
// contiguous, so that an operator is a function of one array.
#pragma once

#include "reference/kernels/walk.h"
#include "reference/program/axes.h"
#include "reference/program/formula.h"

// The plan of an operator that works along one axis, or along all from that one on.
typedef struct gg_axis_plan {
    gg_lanes lanes;
    unsigned axes;
    int axis;
} gg_axis_plan;

gg_status gg_plan_axis(const gg_shape *shape, int64_t axis, bool onwards, gg_axis_plan *plan);

// For a call whose plan is, or starts with, such a plan.
static inline const gg_axis_plan *gg_along(const gg_call *call) {
    return call->plan;
}

// The `label` of such an operator.
void gg_label_lanes(const gg_call *call, gg_axis_labels labels);

typedef struct gg_reduction {
    gg_shape shape, kept; // the input's, and the same with size 1 on `axes`
    unsigned axes;
    int64_t rows, length;
} gg_reduction;

gg_reduction gg_reduction_over(const gg_shape *shape, unsigned axes);
gg_shape gg_reduced_shape(const gg_reduction *over, bool keep_axes);

// The elements of x, row after row: x itself if they lie so, else a copy in the arena.
gg_status gg_reduction_rows(gg_arena *arena, const gg_reduction *over, const gg_tensor *x,
                            const gg_tensor **rows);

// The position in the input of element i of a row.
int64_t gg_reduction_place(const gg_reduction *over, int64_t row, int64_t i);

double gg_sum(const double *x, int64_t count);
double gg_sum_of_magnitudes(const double *x, int64_t count);
double gg_sum_of_squares(const double *x, int64_t count);

// The scale of the error of a sum taken in order, from the sum of the squares of its partial sums.
// It is the larger scale only where those grow far beyond the result.
double gg_partial_sums_error(double squares);

// One of the Reduce operators.
typedef struct gg_reducer {
    double (*real)(const double *x, int64_t count);

    // If NULL, integers go through `real`, and its result is truncated.
    int64_t (*integer)(gg_dtype type, const int64_t *x, int64_t count);

    // The scale of the rounding error of y = real(x, count), given gg_sum_growth; NULL with
    // gg_bound_exact.
    double (*error)(const double *x, int64_t count, double y, double growth);
} gg_reducer;

// The plan that this leaves starts with the call's gg_reduction.
gg_status gg_reduce_shape(gg_call *call, const gg_reducer *reducer);
gg_status gg_reduce_forward(gg_call *call);
gg_status gg_reduce_bound(const gg_call *call, gg_tensor **scale);
void gg_reduce_label(const gg_call *call, gg_axis_labels labels);

// In a gradient rule: the output or its cotangent, in a shape that broadcasts to the input's.
gg_value *gg_unreduce(gg_builder *b, const gg_backward *g, gg_value *reduced);

// A norm with infinity in place of 0, so that dividing by it gives 0 there.
gg_value *gg_norm_divisor(gg_builder *b, gg_value *norm);

// The tables of a Reduce operator whose `axes` became an input in this version.
#define GG_REDUCE_FAMILY(version)                                                                  \
    .inputs = {{"data", GG_T}, {"axes", GG_INDEX | GG_OPTIONAL | GG_SHAPING, .since = (version)}}, \
    .attributes = {{"axes", GG_INT_LIST, .until = (version)},                                      \
                   {"keepdims", GG_INT, 1},                                                        \
                   {"noop_with_empty_axes", GG_INT, .since = (version)}},                          \
    .forward = gg_reduce_forward, .label = gg_reduce_label
