// Elements as ONNX stores them. It packs the 4- and 2-bit types, lowest bits first, where the ABI
// gives each element a byte.
#pragma once

#include "gradgate/backend.h"

static inline size_t gg_elements_per_byte(int32_t type) {
    enum { UINT4 = 21, INT4, FLOAT4E2M1, UINT2 = 25, INT2 };
    if (type == UINT2 || type == INT2)
        return 4;
    return type == UINT4 || type == INT4 || type == FLOAT4E2M1 ? 2 : 1;
}

static inline size_t gg_packed_size(const gg_backend_tensor *tensor) {
    size_t share = gg_elements_per_byte(tensor->type);
    return ((size_t)gg_backend_count(tensor) + share - 1) / share *
           gg_backend_element_size(tensor->type);
}

static inline void gg_pack(const gg_backend_tensor *tensor, uint8_t *packed) {
    const uint8_t *bytes = tensor->data;
    size_t share = gg_elements_per_byte(tensor->type), bits = 8 / share;
    size_t count = (size_t)gg_backend_count(tensor) * gg_backend_element_size(tensor->type);
    if (share == 1 && count)
        memcpy(packed, bytes, count);
    for (size_t i = 0; share > 1 && i < count; i++)
        packed[i / share] = (uint8_t)((i % share ? packed[i / share] : 0) |
                                      (bytes[i] & ((1u << bits) - 1)) << i % share * bits);
}

static inline void gg_unpack(const uint8_t *packed, gg_backend_tensor *tensor) {
    uint8_t *bytes = tensor->data;
    size_t share = gg_elements_per_byte(tensor->type), bits = 8 / share;
    size_t count = (size_t)gg_backend_count(tensor) * gg_backend_element_size(tensor->type);
    if (share == 1 && count)
        memcpy(bytes, packed, count);
    for (size_t i = 0; share > 1 && i < count; i++)
        bytes[i] = (uint8_t)(packed[i / share] >> i % share * bits & ((1u << bits) - 1));
}
