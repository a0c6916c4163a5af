// Rounding bounds: how far an honest kernel may be from the exact result of its own inputs.
//
// An operator's `bound` fills a scale for each output element, as doubles that start at 0. The
// element may be off by GG_BOUND_FACTOR * u * scale, with u the unit roundoff of the arithmetic.
// The judge adds the rounding of half types and the smallest normal number. An integer output may
// be off by its scale itself, and an infinite scale accepts anything, for results that the
// specification leaves open.
#pragma once

#include "reference/program/op.h"

#include <math.h>

enum { GG_BOUND_FACTOR = 16 };

// A result that is infinite or NaN must be just that, so it never gives an infinite scale.
static inline double gg_finite_magnitude(double x) {
    return fabs(x) < INFINITY ? fabs(x) : 0;
}

// How a scale grows with the length of a sum. With call->exact_sums it does not, and the scale is
// then the size of what the operator's formula rounds on its way.
static inline double gg_sum_growth(const gg_call *call, int64_t terms) {
    return call->exact_sums ? 1 : sqrt((double)terms);
}

// What a rounding to this type adds to a scale, as a multiple of the magnitude that is rounded,
// where the specification itself rounds an intermediate. It is 0 unless that is a half type.
static inline double gg_half_rounding(const gg_call *call, gg_dtype type) {
    bool half = (type == GG_FLOAT16 || type == GG_BFLOAT16) && !call->exact_sums;
    return half ? gg_unit_roundoff(type) / (GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32)) : 0;
}

// The scale that lets an element of an integer type, or of a floating one narrower than float64, be
// off by `gap`.
double gg_scale_allowing(gg_dtype type, double gap);

// Allocates the scales of a call that has run, in its arena, and fills them. NULL for an output
// that is exact.
gg_status gg_bound_scales(const gg_call *call, gg_tensor ***scales);

// Bounds of their own: no arithmetic, and a few roundings of the result (|y|).
gg_status gg_bound_exact(const gg_call *call, gg_tensor **scale);
gg_status gg_bound_rounded(const gg_call *call, gg_tensor **scale);

// Output 0 alone, with no cancellation: `factor` times |y|.
gg_status gg_bound_relative(const gg_call *call, double factor, gg_tensor **scale);

// An elementwise function: |y| + the sum over floating inputs of |x df/dx|. The other two add a
// term for what cancels in the usual formula: 1 (Erf, Sigmoid, Softplus), or |x| (Gelu).
gg_status gg_bound_elementwise(const gg_call *call, gg_tensor **scale);
gg_status gg_bound_elementwise_plus_one(const gg_call *call, gg_tensor **scale);
gg_status gg_bound_elementwise_plus_input(const gg_call *call, gg_tensor **scale);

// For an output 0 that is an exponential. A vector exp, such as oneDNN's, computes half the result
// and doubles it, so it flushes to zero from below twice float32's smallest normal number.
// Another, such as tract's, clamps its argument at -87, and so never goes under that range.
void gg_allow_flushed_half(const gg_call *call, gg_tensor **scale);

// Output 0 as a sum of `terms` products of inputs: sum |term| + sqrt(terms) |y|. The first part
// comes from running the kernel on magnitudes, so any coefficients must be positive.
gg_status gg_bound_sum(const gg_call *call, int64_t terms, gg_tensor **scale);

// A copy of a floating tensor with each element's magnitude; any other tensor itself.
gg_status gg_magnitudes(gg_arena *arena, const gg_tensor *tensor, const gg_tensor **magnitudes);

// The terms of each element of a sum.
typedef struct gg_terms {
    int64_t count;
    double *squares;   // their sum, for each element
    double *biases;    // the one term of each element that is a bias, or NULL
    bool are_products; // of two operands, which tensor cores may multiply
    bool is_finished;  // afterwards, by a factor or a bias, so the sum may be rounded before
} gg_terms;

// Fills `squares` by running the kernel on squares. `weight` is the factor of each term.
gg_status gg_square_terms(const gg_call *call, double weight, gg_terms *terms);

// The same for the elements of one tensor as gg_magnitudes, with squares.
gg_status gg_squares(gg_arena *arena, const gg_tensor *tensor, const gg_tensor **squares);
