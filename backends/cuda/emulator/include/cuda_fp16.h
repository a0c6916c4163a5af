// Stands in for CUDA's float16: 5 bits of exponent and 10 of fraction.
#pragma once

#include <cuda_runtime.h>

struct __half {
    uint16_t bits;
};

inline float __half2float(__half h) {
    unsigned sign = (h.bits & 0x8000U) << 16, magnitude = h.bits & 0x7FFFU;
    if (magnitude >= 0x7C00)
        return __uint_as_float(sign | 0x7F800000 | magnitude << 13);
    if (magnitude >= 0x0400)
        return __uint_as_float(sign | ((magnitude << 13) + (112U << 23)));
    return __uint_as_float(sign | __float_as_uint(static_cast<float>(magnitude) * 0x1p-24f));
}

// To nearest, ties to even. Subnormals are whole multiples of 2^-24.
inline __half __float2half_rn(float x) {
    if (std::isnan(x))
        return {0x7FFF};
    unsigned sign = __float_as_uint(x) >> 16 & 0x8000, bits = __float_as_uint(std::fabs(x));
    unsigned magnitude = 0x7C00;
    if (std::fabs(x) < 0x1p-14f)
        magnitude = static_cast<unsigned>(std::rint(std::fabs(x) * 0x1p24f));
    else if (std::fabs(x) < 0x1p16f)
        magnitude = (bits - (112U << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
    return {static_cast<uint16_t>(sign | magnitude)};
}
