// Elements as files and backends store them: little-endian, in the width of their type.
#pragma once

#include "core/tensor/tensor.h"

// The bit pattern of one element. Floats are rounded as by gg_round.
uint64_t gg_encode(gg_dtype type, gg_element element);

// A bool keeps its whole byte, so that a value other than 0 or 1 can be seen.
gg_element gg_decode(gg_dtype type, uint64_t bits);

// `bytes` holds gg_dtype_bytes(type) for each element, at any alignment.
void gg_encode_each(gg_dtype type, const gg_element *x, int64_t count, void *bytes);
void gg_decode_each(gg_dtype type, const void *bytes, int64_t count, gg_element *x);

// The same for a whole tensor, which may be packed.
void gg_tensor_pack(const gg_tensor *tensor, void *bytes);
void gg_tensor_unpack(gg_tensor *tensor, const void *bytes);

// Some elements of a tensor: its own, or if it is packed, a copy in `room`.
const gg_element *gg_tensor_read(const gg_tensor *tensor, int64_t first, int64_t count,
                                 gg_element *room);
