// Conversion between element types, with one rounding to nearest even.
#include "cpu/convert.h"

#include <float.h>
#include <math.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

typedef union {
    float value;
    uint32_t bits;
} single;

bool gg_cpu_is_floating(int32_t type) {
    return type == GG_TYPE_FLOAT32 || type == GG_TYPE_FLOAT64 || type == GG_TYPE_FLOAT16 ||
           type == GG_TYPE_BFLOAT16;
}

bool gg_cpu_is_integer(int32_t type) {
    return (type >= GG_TYPE_UINT8 && type <= GG_TYPE_INT64) || type == GG_TYPE_BOOL ||
           type == GG_TYPE_UINT32 || type == GG_TYPE_UINT64;
}

static bool is_half(int32_t type) {
    return type == GG_TYPE_FLOAT16 || type == GG_TYPE_BFLOAT16;
}

static float widen_half(uint16_t half, int32_t type) {
    if (type == GG_TYPE_BFLOAT16)
        return (single){.bits = (uint32_t)half << 16}.value;
    uint32_t magnitude = half & 0x7fffU;
    single wide = {.bits = (magnitude << 13) + ((127U - 15) << 23)};
    if (magnitude >= 0x7c00)
        wide.bits |= 0x7f800000U;
    else if (magnitude < 0x400)
        wide.value = (float)magnitude * 0x1p-24F;
    return half & 0x8000 ? -wide.value : wide.value;
}

static uint32_t shift_to_nearest_even(uint32_t bits, int shift) {
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static uint16_t narrow_to_bfloat16(float value) {
    uint32_t bits = (single){value}.bits, sign = bits >> 16 & 0x8000, magnitude = bits & INT32_MAX;
    return sign | (isnan(value) ? 0x7fc0 : shift_to_nearest_even(magnitude, 16));
}

static uint16_t narrow_to_half(float value, int32_t type) {
    uint32_t bits = (single){value}.bits, sign = bits >> 16 & 0x8000, magnitude = bits & INT32_MAX;
    if (type == GG_TYPE_BFLOAT16)
        return narrow_to_bfloat16(value);
    if (isnan(value))
        return sign | 0x7e00;
    if (fabsf(value) >= 65520)
        return sign | 0x7c00;
    if (fabsf(value) < 0x1p-14F)
        return sign | (uint32_t)rintf(fabsf(value) * 0x1p24F);
    return sign | shift_to_nearest_even(magnitude - ((127U - 15) << 23), 13);
}

// A float whose last bit says "inexact" rounds to a narrower type as the exact value would.
static float round_to_odd(long double value) {
    single near = {(float)value};
    if (near.value != value && isfinite(near.value) && !(near.bits & 1))
        near.bits += fabsl(value) > fabsf(near.value) ? 1U : -1U;
    return near.value;
}

static long double load(const void *data, int32_t type, int64_t i) {
    switch (type) {
    case GG_TYPE_FLOAT32:
        return ((const float *)data)[i];
    case GG_TYPE_FLOAT64:
        return ((const double *)data)[i];
    case GG_TYPE_FLOAT16:
    case GG_TYPE_BFLOAT16:
        return widen_half(((const uint16_t *)data)[i], type);
    case GG_TYPE_INT8:
        return ((const int8_t *)data)[i];
    case GG_TYPE_INT16:
        return ((const int16_t *)data)[i];
    case GG_TYPE_INT32:
        return ((const int32_t *)data)[i];
    case GG_TYPE_INT64:
        return ((const int64_t *)data)[i];
    case GG_TYPE_UINT16:
        return ((const uint16_t *)data)[i];
    case GG_TYPE_UINT32:
        return ((const uint32_t *)data)[i];
    case GG_TYPE_UINT64:
        return ((const uint64_t *)data)[i];
    default:
        return ((const uint8_t *)data)[i];
    }
}

static uint64_t integer_bits(long double value) {
    if (isnan(value))
        return 0;
    if (value >= 0)
        return value < 0x1p64L ? (uint64_t)value : UINT64_MAX;
    return (uint64_t)(value > -0x1p63L ? (int64_t)value : INT64_MIN);
}

static void store_integer(void *data, size_t size, int64_t i, uint64_t bits) {
    if (size == 8)
        ((uint64_t *)data)[i] = bits;
    else if (size == 4)
        ((uint32_t *)data)[i] = (uint32_t)bits;
    else if (size == 2)
        ((uint16_t *)data)[i] = (uint16_t)bits;
    else
        ((uint8_t *)data)[i] = (uint8_t)bits;
}

static void store(void *data, int32_t type, int64_t i, long double value) {
    if (type == GG_TYPE_FLOAT32)
        ((float *)data)[i] = (float)value;
    else if (type == GG_TYPE_FLOAT64)
        ((double *)data)[i] = (double)value;
    else if (is_half(type))
        ((uint16_t *)data)[i] = narrow_to_half(round_to_odd(value), type);
    else if (type == GG_TYPE_BOOL)
        ((uint8_t *)data)[i] = value != 0;
    else
        store_integer(data, gg_backend_element_size(type), i, integer_bits(value));
}

void gg_cpu_convert(void *to, int32_t to_type, const void *from, int32_t from_type, int64_t count) {
    if (to_type == from_type)
        memmove(to, from, (size_t)count * gg_backend_element_size(to_type));
    else if (to_type == GG_TYPE_FLOAT32 && is_half(from_type))
        for (int64_t i = 0; i < count; i++)
            ((float *)to)[i] = widen_half(((const uint16_t *)from)[i], from_type);
    else if (from_type == GG_TYPE_FLOAT32 && to_type == GG_TYPE_BFLOAT16)
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = narrow_to_bfloat16(((const float *)from)[i]);
    else if (from_type == GG_TYPE_FLOAT32 && is_half(to_type))
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = narrow_to_half(((const float *)from)[i], to_type);
    else
        for (int64_t i = 0; i < count; i++)
            store(to, to_type, i, load(from, from_type, i));
}
