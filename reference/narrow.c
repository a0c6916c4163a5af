// Rounding, saturation and truncation.
#include "reference/narrow.h"

#include "reference/bound.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

gg_status gg_require_type(const gg_call *call, int k, unsigned allowed) {
    GG_REQUIRE(!call->in[k] || allowed & GG_TYPE_BIT(call->in[k]->type),
               "input '%s' cannot be of type %s", gg_op_formal(call->op, call->version, k)->name,
               gg_dtype_name(call->in[k]->type));
    return GG_OK;
}

gg_status gg_type_attribute(const gg_call *call, const char *name, unsigned allowed,
                            gg_dtype fallback, gg_dtype *type) {
    int64_t number = gg_int(call, name) ? gg_int(call, name) : fallback;
    GG_REQUIRE(number > 0 && number < GG_DTYPE_COUNT,
               "attribute '%s' is %" PRId64 ", which names no element type", name, number);
    *type = (gg_dtype)number;
    if (!gg_dtype_supported(number))
        return GG_FAIL(GG_UNSUPPORTED, "attribute '%s' asks for %s tensors, which are out of scope",
                       name, gg_dtype_name(*type));
    GG_REQUIRE(allowed & GG_TYPE_BIT(*type), "'%s' cannot be %s", name, gg_dtype_name(*type));
    return GG_OK;
}

double gg_round_even(double x) {
    return nearbyint(x);
}

double gg_narrow_real(gg_dtype type, double x, bool saturate) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    if (saturate && format->bits == 8 && fabs(x) > format->largest)
        return copysign(format->largest, x);
    return isnan(x) && format->specials == GG_SPECIALS_NONE ? 0 : gg_round(type, x);
}

double gg_tie_distance(gg_dtype type, double x) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    if (!isfinite(x))
        return INFINITY;
    int exponent = x == 0 ? format->min_exponent : MAX(ilogb(x), format->min_exponent);
    double step = ldexp(1, exponent + 1 - format->precision);
    return fabs(fmod(fabs(x), step) - step / 2);
}

double gg_lowest_integer(gg_dtype type) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    return format->is_signed ? -ldexp(1, format->bits - 1) : 0;
}

static double past_highest(gg_dtype type) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    return ldexp(1, format->bits - format->is_signed);
}

double gg_highest_integer(gg_dtype type) {
    return past_highest(type) - 1;
}

bool gg_integer_holds(gg_dtype type, double x) {
    return trunc(x) >= gg_lowest_integer(type) && x < past_highest(type);
}

int64_t gg_truncate(double x) {
    if (x >= 0x1p63 && x < 0x1p64)
        return (int64_t)(uint64_t)x;
    return x >= -0x1p63 && x < 0x1p63 ? (int64_t)x : 0;
}

double gg_scale_allowing(gg_dtype type, double gap) {
    if (isnan(gap))
        return INFINITY;
    return gg_is_floating(type) ? gap / (GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32)) : gap;
}
