// What the operators of ONNX Runtime's domain, com.microsoft, share.
#pragma once

#include "reference/kernels/kit.h"

#define GG_MICROSOFT(op_type) .name = (op_type), .domain = "com.microsoft", .versions = {1}

// Refusals of what is valid but not implemented: an attribute with another number than its default,
// an input, and an output.
gg_status gg_only_default(const gg_call *call, const char *attribute);
gg_status gg_without_input(const gg_call *call, int input);
gg_status gg_without_output(const gg_call *call, int output, const char *name);

// A vector as long as the last axis of `x`. An input that is left out passes.
gg_status gg_require_row(const gg_call *call, int input, const gg_value *x);

// Input 0 plus `skip`, input 1, plus the input `bias`: what the Skip normalisations normalise. It
// is also their output 3.
gg_status gg_skip_sum(gg_builder *b, gg_expansion *e, int bias, gg_value **sum);

// The `fuzz` of an operator whose other inputs are vectors as long as the last axis of its first,
// and that of the Skip normalisations.
void gg_biased_fuzz(gg_fuzz *f);
void gg_skip_fuzz(gg_fuzz *f);

// So short a row can have a variance near 0. Rounding would then decide it under a tiny epsilon.
void gg_fuzz_epsilon_for(gg_fuzz *f, int64_t length);

// scale (x - x_zero)(w - w_zero) + bias, where the product of the integers is exact. `scale`,
// `w_zero` and `bias` may hold a value for each column. The zero points and `bias` may be NULL.
gg_value *gg_scaled_product(gg_builder *b, gg_value *x, gg_value *x_zero, gg_value *w,
                            gg_value *w_zero, gg_value *scale, gg_value *bias);

// The first `count` numbers of `bits` bits along the last axis of uint8 data, low bits first.
gg_value *gg_unpack_bits(gg_builder *b, gg_value *bytes, int bits, int64_t count, gg_dtype type);

// (levels - zeros) scales, where each `block` levels along `axis` share a zero and a scale. `zeros`
// may be a scalar.
gg_value *gg_dequantize_blocks(gg_builder *b, gg_value *levels, gg_value *zeros, gg_value *scales,
                               int axis, int64_t block);

// The attributes `bits` and `block_size`, of which only the usual values pass.
gg_status gg_block_attributes(const gg_call *call, int *bits, int64_t *block);

static inline int64_t gg_parts_of(int64_t count, int64_t size) {
    return count / size + (count % size > 0);
}
