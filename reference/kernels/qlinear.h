// ONNX Runtime's QLinear operators dequantise, apply a standard operator, and quantise. Each writes
// that as its `expand`. The integers of an expansion must match exactly, yet a kernel may round a
// near tie either way, so the rules here run the expansion as a kernel with a bound.
#pragma once

#include "reference/kernels/microsoft.h"
#include "reference/kernels/quantize.h"

#define GG_QLINEAR(op_type, formula)                                                               \
    GG_MICROSOFT(op_type), .types = GG_BYTES, .flags = GG_OP_NO_DERIVATIVE, .expand = (formula),   \
                           .shape = gg_qlinear_shape, .forward = gg_qlinear_forward,               \
                           .bound = gg_qlinear_bound, .kink_distance = gg_qlinear_kink_distance

// The inputs of an operator with one operand. `optional` goes to its zero points.
#define GG_QLINEAR_UNARY(optional)                                                                 \
    .inputs = {{"X", GG_T},                                                                        \
               {"X_scale", GG_SINGLE},                                                             \
               {"X_zero_point", GG_T | (optional)},                                                \
               {"Y_scale", GG_SINGLE},                                                             \
               {"Y_zero_point", GG_T | (optional)}}

#define GG_QLINEAR_BINARY                                                                          \
    .inputs = {{"A", GG_T},                                                                        \
               {"A_scale", GG_SINGLE},                                                             \
               {"A_zero_point", GG_T | GG_OPTIONAL},                                               \
               {"B", GG_T},                                                                        \
               {"B_scale", GG_SINGLE},                                                             \
               {"B_zero_point", GG_T | GG_OPTIONAL},                                               \
               {"C_scale", GG_SINGLE},                                                             \
               {"C_zero_point", GG_T | GG_OPTIONAL}}

// The real numbers of an input, whose scale and zero point are the next two.
gg_value *gg_dequantized(gg_builder *b, const gg_expansion *e, int input);

// Sets the output to y, quantised by the input `scale` and the zero point that follows it. With no
// zero point it has the type of input 0.
gg_status gg_requantize(gg_builder *b, gg_expansion *e, gg_value *y, int scale);

// Whole expansions: of a standard operator with two operands, and of a pool, which may have the
// attribute channels_last.
gg_status gg_qlinear_binary(gg_builder *b, gg_expansion *e, const char *op_type);
gg_status gg_qlinear_pool(gg_builder *b, gg_expansion *e, const char *op_type,
                          gg_attributes attributes);

gg_status gg_qlinear_shape(gg_call *call);
gg_status gg_qlinear_forward(gg_call *call);
gg_status gg_qlinear_bound(const gg_call *call, gg_tensor **scale);
double gg_qlinear_kink_distance(const gg_call *call);

// For `fuzz`: an input with the scale and zero point that follow it, and those two alone.
void gg_qlinear_fuzz_operand(gg_fuzz *f, int input, gg_shape shape);
void gg_qlinear_fuzz_scale(gg_fuzz *f, int scale);

// Whole draws: of an elementwise operator with one operand or two, and of a pool.
void gg_qlinear_unary_fuzz(gg_fuzz *f);
void gg_qlinear_binary_fuzz(gg_fuzz *f);
void gg_qlinear_pool_fuzz(gg_fuzz *f);
