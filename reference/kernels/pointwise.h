// What the rules of pointwise functions share, beyond the loops of elementwise.h.
#pragma once

#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

// The tables of a function of one input, and of two that broadcast.
#define GG_UNARY(input) GG_UNARY_ON(input, NULL)
#define GG_UNARY_ON(input, values)                                                                 \
    .inputs = {{input, GG_T, .fills = (values)}}, .flags = GG_OP_ELEMENTWISE,                      \
    .shape = gg_shape_like_input
#define GG_BINARY(first, second)                                                                   \
    .inputs = {{first, GG_T}, {second, GG_T}}, .flags = GG_OP_ELEMENTWISE,                         \
    .shape = gg_shape_broadcast_inputs

// The position in input k that element `position` of output 0 reads, and what is there.
int64_t gg_operand_position(const gg_call *call, int k, int64_t position);
gg_element gg_operand_element(const gg_call *call, int k, int64_t position);

// A walk over output 0 whose one operand is input k.
gg_walk gg_walk_input(const gg_call *call, int k);

// 1 / (1 + exp(-x)) and log(1 + exp(x)), accurate in both tails.
double gg_sigmoid(double x);
double gg_softplus(double x);

// The gradient rule of a step function: zeros.
void gg_step_gradient(gg_builder *b, gg_backward *g);

// A kink of a function of one input: the slopes on its two sides, and the one that the rule takes.
typedef struct gg_corner {
    double at, left, right, taken;
} gg_corner;

void gg_kinks_at(const gg_call *call, const gg_tensor *dy, gg_corner corner, gg_kinks *kinks);

// The kink distance of an operator that jumps where input 0 is `point`.
double gg_kink_distance_from(const gg_call *call, double point);

// Exact, but open where input 0 is a NaN.
gg_status gg_bound_nan_open(const gg_call *call, gg_tensor **scale);

// For x times a gate (Gelu, Swish): gg_bound_elementwise_plus_input, and gg_open_limits.
gg_status gg_bound_gated(const gg_call *call, gg_tensor **scale);

// Leaves the result open where x is infinite and the formula gives a NaN, though it has a limit.
void gg_open_limits(const gg_call *call, gg_tensor *scale);

// The same for the gradient, wherever x is infinite.
void gg_open_limit_gradients(const gg_call *call, const gg_tensor *const *dy, gg_kinks *kinks);

// Leaves the result open where input 1 is an integer 0.
void gg_open_zero_divisors(const gg_call *call, gg_tensor *scale);
