// Element types: their names, sizes and rounding.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Numbered as in ONNX's TensorProto.DataType.
typedef enum gg_dtype {
    GG_NO_TYPE,
    GG_FLOAT32,
    GG_UINT8,
    GG_INT8,
    GG_UINT16,
    GG_INT16,
    GG_INT32,
    GG_INT64,
    GG_STRING,
    GG_BOOL,
    GG_FLOAT16,
    GG_FLOAT64,
    GG_UINT32,
    GG_UINT64,
    GG_COMPLEX64,
    GG_COMPLEX128,
    GG_BFLOAT16,
    GG_FLOAT8_E4M3FN,
    GG_FLOAT8_E4M3FNUZ,
    GG_FLOAT8_E5M2,
    GG_FLOAT8_E5M2FNUZ,
    GG_UINT4,
    GG_INT4,
    GG_FLOAT4_E2M1,
    GG_FLOAT8_E8M0,
    GG_UINT2,
    GG_INT2,
    GG_FLOAT6_E2M3,
    GG_FLOAT6_E3M2,
    GG_DTYPE_COUNT
} gg_dtype;

// Sets of types, as masks.
#define GG_TYPE_BIT(type) (1U << (type))
#define GG_FLOATS                                                                                  \
    (GG_TYPE_BIT(GG_FLOAT64) | GG_TYPE_BIT(GG_FLOAT32) | GG_TYPE_BIT(GG_FLOAT16) |                 \
     GG_TYPE_BIT(GG_BFLOAT16))
#define GG_SIGNED                                                                                  \
    (GG_TYPE_BIT(GG_INT8) | GG_TYPE_BIT(GG_INT16) | GG_TYPE_BIT(GG_INT32) | GG_TYPE_BIT(GG_INT64))
#define GG_UNSIGNED                                                                                \
    (GG_TYPE_BIT(GG_UINT8) | GG_TYPE_BIT(GG_UINT16) | GG_TYPE_BIT(GG_UINT32) |                     \
     GG_TYPE_BIT(GG_UINT64))
#define GG_INTEGERS (GG_SIGNED | GG_UNSIGNED)
#define GG_FLOAT8S                                                                                 \
    (GG_TYPE_BIT(GG_FLOAT8_E4M3FN) | GG_TYPE_BIT(GG_FLOAT8_E4M3FNUZ) |                             \
     GG_TYPE_BIT(GG_FLOAT8_E5M2) | GG_TYPE_BIT(GG_FLOAT8_E5M2FNUZ))
#define GG_NUMBERS (GG_FLOATS | GG_INTEGERS)
#define GG_BOOLEANS GG_TYPE_BIT(GG_BOOL)
#define GG_ALL_TYPES (~0U)

// How a floating format spells what is not a number.
typedef enum gg_specials {
    GG_SPECIALS_IEEE,           // infinities and NaNs in the top exponent
    GG_SPECIALS_NAN_ALL_ONES,   // no infinities
    GG_SPECIALS_NAN_MINUS_ZERO, // no infinities and no negative zero
    GG_SPECIALS_NONE,
} gg_specials;

typedef struct gg_dtype_info {
    const char *name;
    int bits; // 0 for the types that are out of scope
    bool is_signed;
    int precision;    // bits of the significand, the hidden one included; 0 unless floating
    int min_exponent; // of the smallest normal number
    double largest;   // finite value
    gg_specials specials;
} gg_dtype_info;

const gg_dtype_info *gg_dtype_describe(gg_dtype type);
const char *gg_dtype_name(gg_dtype type);

// Knows the usual spellings (fp32, float, half, bf16, long), in any letter case. Else GG_NO_TYPE.
gg_dtype gg_dtype_parse(const char *name);

// Whether a number from a file is a type that tensors can have.
bool gg_dtype_supported(int64_t number);

// Any floating format, those of 8 bits or fewer included.
bool gg_is_floating(gg_dtype type);

// One of GG_FLOATS: a type that a case can run in, and that has gradients.
bool gg_is_real(gg_dtype type);

// Bytes of one element in memory; those of under 8 bits take one.
int gg_dtype_bytes(gg_dtype type);

// The largest relative error of one rounding: 2^-24 for float32.
double gg_unit_roundoff(gg_dtype type);

// To nearest, ties to even. Past the largest value it gives infinity, or NaN where the type has
// none, or the largest value where it has neither.
double gg_round(gg_dtype type, double x);

// gg_round on an array; y may be x. And whether it would change any value.
void gg_round_each(gg_dtype type, const double *x, double *y, int64_t count);
bool gg_rounding_changes(gg_dtype type, const double *x, int64_t count);

// The same as gg_round, but a finite x stays finite.
double gg_round_saturating(gg_dtype type, double x);

// To a significand of `precision` bits, with subnormals below 2^min_exponent and no overflow.
double gg_round_bits(double x, int precision, int min_exponent);

typedef union gg_double_bits {
    double real;
    uint64_t bits;
} gg_double_bits;

// 2^exponent, for an exponent of a normal double; and the reverse, floor(log2 |x|), which is -1023
// for zero. Both are far quicker than ldexp and ilogb, and are used for every element.
static inline double gg_power_of_two(int exponent) {
    return (gg_double_bits){.bits = (uint64_t)(exponent + 1023) << 52}.real;
}

static inline int gg_exponent_of(double x) {
    return (int)((gg_double_bits){x}.bits >> 52 & 0x7FF) - 1023;
}

// The unit in the last place of x in such a format. Zero, infinity and NaN have that of a
// subnormal.
static inline double gg_last_place(double x, int precision, int min_exponent) {
    int64_t exponent = (int64_t)((gg_double_bits){x}.bits >> 52 & 0x7FF),
            least = min_exponent + 1023;
    exponent = exponent < least || exponent == 0x7FF ? least : exponent;
    return (gg_double_bits){.bits = (uint64_t)exponent << 52}.real * gg_power_of_two(1 - precision);
}

// The low bits of x that an integer type keeps, sign-extended if it is signed.
int64_t gg_wrap(gg_dtype type, int64_t x);
void gg_wrap_each(gg_dtype type, int64_t *x, int64_t count);

// x towards zero, as an integer of 8 bits or more: the type's nearest end beyond those, 0 for NaN.
int64_t gg_saturate(gg_dtype type, double x);
