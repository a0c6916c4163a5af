// What the quantised operators share in fuzzing: codes, zero points, scales and blocks.
#pragma once

#include "reference/fuzz/fuzz.h"
#include "reference/kernels/quantize.h"

// The floats of ONNX Runtime's quantised operators.
#define GG_SCALE_FLOATS (GG_TYPE_BIT(GG_FLOAT32) | GG_TYPE_BIT(GG_FLOAT16))

extern const gg_fills gg_spanned_values; // whose range gives the scale

gg_fuzz_tensor *gg_fuzz_codes(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape);

// NULL if it is optional and left out. That of a floating type is 0.
gg_fuzz_tensor *gg_fuzz_zero_point(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape);

// The same for one that must be given.
gg_fuzz_tensor *gg_fuzz_given_zero_point(gg_fuzz *f, const char *name, gg_dtype type,
                                         gg_shape shape);

// Mostly that of the first operand, since few kernels take another.
gg_dtype gg_pick_result_type(gg_fuzz *f, gg_dtype operand, unsigned types);

// The shape of a scale or a zero point: a scalar, or a vector with a value for each of `channels`.
gg_shape gg_pick_grain(gg_fuzz *f, const char *name, int64_t channels);

// The codes, scale and zero point of a matrix with so many columns, by the inputs' names.
void gg_fuzz_columns(gg_fuzz *f, const char *const names[3], gg_dtype type, gg_shape shape,
                     int64_t columns);

// The scale of a sum of `depth` products, whose factors have scales from gg_scale_values.
void gg_fuzz_scale_of_sums(gg_fuzz *f, const char *name, int64_t depth);

// An int32 bias for such a sum.
void gg_fuzz_integer_bias(gg_fuzz *f, const char *name, gg_shape shape);

// Refuses a sum of so many products of bytes that int32 may overflow, with an open result.
void gg_fuzz_limit_depth(gg_fuzz *f, int64_t depth);

// A length of some blocks, of which the last may be cut short.
int64_t gg_pick_blocks(gg_fuzz *f, int64_t block);

// The whole of a QuantizeLinear or a DequantizeLinear of any domain, for codes of these types. The
// operator's `fuzz_types` are those of its floats. Both return the scale.
gg_fuzz_tensor *gg_fuzz_quantize(gg_fuzz *f, unsigned types);
gg_fuzz_tensor *gg_fuzz_dequantize(gg_fuzz *f, unsigned types);
