// The table of element types, and rounding to them.
#include "core/tensor/dtype.h"

#include "core/base/arena.h"
#include "core/base/machine.h"

#include <float.h>
#include <math.h>
#include <strings.h>
#include <sys/param.h>

static const gg_dtype_info types[GG_DTYPE_COUNT] = {
    [GG_NO_TYPE] = {.name = "undefined"},
    [GG_STRING] = {.name = "string"},
    [GG_COMPLEX64] = {.name = "complex64"},
    [GG_COMPLEX128] = {.name = "complex128"},
    [GG_BOOL] = {.name = "bool", .bits = 8},
    [GG_UINT2] = {.name = "uint2", .bits = 2},
    [GG_UINT4] = {.name = "uint4", .bits = 4},
    [GG_UINT8] = {.name = "uint8", .bits = 8},
    [GG_UINT16] = {.name = "uint16", .bits = 16},
    [GG_UINT32] = {.name = "uint32", .bits = 32},
    [GG_UINT64] = {.name = "uint64", .bits = 64},
    [GG_INT2] = {.name = "int2", .bits = 2, .is_signed = true},
    [GG_INT4] = {.name = "int4", .bits = 4, .is_signed = true},
    [GG_INT8] = {.name = "int8", .bits = 8, .is_signed = true},
    [GG_INT16] = {.name = "int16", .bits = 16, .is_signed = true},
    [GG_INT32] = {.name = "int32", .bits = 32, .is_signed = true},
    [GG_INT64] = {.name = "int64", .bits = 64, .is_signed = true},
    [GG_FLOAT64] = {"float64", 64, true, 53, -1022, DBL_MAX, GG_SPECIALS_IEEE},
    [GG_FLOAT32] = {"float32", 32, true, 24, -126, FLT_MAX, GG_SPECIALS_IEEE},
    [GG_FLOAT16] = {"float16", 16, true, 11, -14, 65504, GG_SPECIALS_IEEE},
    [GG_BFLOAT16] = {"bfloat16", 16, true, 8, -126, 0x1.FEp127, GG_SPECIALS_IEEE},
    [GG_FLOAT8_E4M3FN] = {"float8e4m3fn", 8, true, 4, -6, 448, GG_SPECIALS_NAN_ALL_ONES},
    [GG_FLOAT8_E4M3FNUZ] = {"float8e4m3fnuz", 8, true, 4, -7, 240, GG_SPECIALS_NAN_MINUS_ZERO},
    [GG_FLOAT8_E5M2] = {"float8e5m2", 8, true, 3, -14, 57344, GG_SPECIALS_IEEE},
    [GG_FLOAT8_E5M2FNUZ] = {"float8e5m2fnuz", 8, true, 3, -15, 57344, GG_SPECIALS_NAN_MINUS_ZERO},
    [GG_FLOAT8_E8M0] = {"float8e8m0", 8, false, 1, -127, 0x1p127, GG_SPECIALS_NAN_ALL_ONES},
    [GG_FLOAT4_E2M1] = {"float4e2m1", 4, true, 2, 0, 6, GG_SPECIALS_NONE},
    [GG_FLOAT6_E2M3] = {"float6e2m3", 6, true, 4, 0, 7.5, GG_SPECIALS_NONE},
    [GG_FLOAT6_E3M2] = {"float6e3m2", 6, true, 3, -2, 28, GG_SPECIALS_NONE},
};

static const struct {
    const char *name;
    gg_dtype type;
} aliases[] = {
    {"float", GG_FLOAT32},  {"fp32", GG_FLOAT32}, {"f32", GG_FLOAT32}, {"single", GG_FLOAT32},
    {"double", GG_FLOAT64}, {"fp64", GG_FLOAT64}, {"f64", GG_FLOAT64}, {"half", GG_FLOAT16},
    {"fp16", GG_FLOAT16},   {"f16", GG_FLOAT16},  {"long", GG_INT64},  {"bf16", GG_BFLOAT16},
    {"boolean", GG_BOOL},
};

const gg_dtype_info *gg_dtype_describe(gg_dtype type) {
    return &types[(unsigned)type < GG_DTYPE_COUNT ? type : GG_NO_TYPE];
}

const char *gg_dtype_name(gg_dtype type) {
    return gg_dtype_describe(type)->name;
}

gg_dtype gg_dtype_parse(const char *name) {
    for (int type = 0; type < GG_DTYPE_COUNT; type++)
        if (types[type].bits && strcasecmp(name, types[type].name) == 0)
            return (gg_dtype)type;
    for (int i = 0; i < GG_COUNT(aliases); i++)
        if (strcasecmp(name, aliases[i].name) == 0)
            return aliases[i].type;
    return GG_NO_TYPE;
}

bool gg_dtype_supported(int64_t number) {
    return number > 0 && number < GG_DTYPE_COUNT && types[number].bits;
}

bool gg_is_floating(gg_dtype type) {
    return gg_dtype_describe(type)->precision > 0;
}

bool gg_is_real(gg_dtype type) {
    return gg_is_floating(type) && types[type].bits >= 16;
}

int gg_dtype_bytes(gg_dtype type) {
    return (gg_dtype_describe(type)->bits + 7) / 8;
}

double gg_unit_roundoff(gg_dtype type) {
    return ldexp(1, -gg_dtype_describe(type)->precision);
}

// Adding a power of two whose last place is the target's makes the processor do the rounding.
double gg_round_bits(double x, int precision, int min_exponent) {
    int exponent = gg_exponent_of(x);
    exponent = (exponent < min_exponent ? min_exponent : exponent) + 53 - precision;
    if (exponent > 1023 || precision >= 53)
        return x;
    double shifter = gg_power_of_two(exponent);
    return copysign((fabs(x) + shifter) - shifter, x);
}

double gg_round(gg_dtype type, double x) {
    if (type == GG_FLOAT32)
        return (float)x;
    const gg_dtype_info *format = &types[type];
    double rounded = gg_round_bits(x, format->precision, format->min_exponent);
    if (fabs(rounded) > format->largest)
        return format->specials == GG_SPECIALS_IEEE   ? copysign(INFINITY, x)
               : format->specials == GG_SPECIALS_NONE ? copysign(format->largest, x)
                                                      : NAN;
    return rounded == 0 && format->specials == GG_SPECIALS_NAN_MINUS_ZERO ? 0 : rounded;
}

GG_VECTORISED static void round_to_singles(const double *x, double *y, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        y[i] = (float)x[i];
}

// As gg_round_bits does. Far past the type's range, any shifter leaves x too large.
GG_VECTORISED static void round_to_halves(const gg_dtype_info *format, const double *x, double *y,
                                          int64_t count) {
    double least = gg_power_of_two(format->min_exponent), largest = format->largest,
           lift = gg_power_of_two(53 - format->precision);
    for (int64_t i = 0; i < count; i++) {
        double size = fabs(x[i]), within = size < 0x1p200 ? MAX(size, least) : 0x1p200;
        uint64_t exponent = (gg_double_bits){within}.bits & UINT64_C(0x7FF) << 52;
        double shifter = (gg_double_bits){.bits = exponent}.real * lift;
        double rounded = (size + shifter) - shifter;
        y[i] = copysign(rounded > largest ? INFINITY : rounded, x[i]);
    }
}

void gg_round_each(gg_dtype type, const double *x, double *y, int64_t count) {
    if (type == GG_FLOAT32)
        round_to_singles(x, y, count);
    else if (type == GG_FLOAT16 || type == GG_BFLOAT16)
        round_to_halves(&types[type], x, y, count);
    else
        for (int64_t i = 0; i < count; i++)
            y[i] = gg_round(type, x[i]);
}

GG_VECTORISED static int64_t count_changes(const double *x, const double *y, int64_t count) {
    int64_t changes = 0;
    for (int64_t i = 0; i < count; i++)
        changes += (x[i] != y[i]) & !isnan(x[i]);
    return changes;
}

bool gg_rounding_changes(gg_dtype type, const double *x, int64_t count) {
    double rounded[256];
    for (int64_t i = 0; type != GG_FLOAT64 && i < count; i += GG_COUNT(rounded)) {
        int64_t length = MIN(count - i, GG_COUNT(rounded));
        gg_round_each(type, x + i, rounded, length);
        if (count_changes(x + i, rounded, length))
            return true;
    }
    return false;
}

double gg_round_saturating(gg_dtype type, double x) {
    double largest = types[type].largest;
    return isfinite(x) && fabs(x) > largest ? copysign(largest, x) : gg_round(type, x);
}

int64_t gg_wrap(gg_dtype type, int64_t x) {
    int unused = 64 - types[type].bits;
    uint64_t high = (uint64_t)x << unused;
    return types[type].is_signed ? (int64_t)high >> unused : (int64_t)(high >> unused);
}

void gg_wrap_each(gg_dtype type, int64_t *x, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        x[i] = gg_wrap(type, x[i]);
}

int64_t gg_saturate(gg_dtype type, double x) {
    const gg_dtype_info *info = gg_dtype_describe(type);
    uint64_t highest = UINT64_MAX >> (64 - info->bits + info->is_signed);
    int64_t lowest = info->is_signed ? -(int64_t)highest - 1 : 0;
    if (isnan(x))
        return 0;
    if (x <= (double)lowest)
        return lowest;
    return x < 0 ? (int64_t)x : (int64_t)(x >= (double)highest ? highest : (uint64_t)x);
}
