// The comparison that every verdict rests on. It is written so that a NaN can only fail.
#include "harness/judge/compare.h"

#include "core/base/machine.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 64 };

const char *gg_compare_form(gg_arena *arena, gg_dtype type, const gg_shape *shape,
                            const gg_tensor *actual) {
    if (!actual)
        return "is missing";
    if (actual->type == type && gg_shape_equal(&actual->shape, shape))
        return NULL;
    return gg_format(arena, "is %s, expected %s", gg_type_text(arena, actual->type, &actual->shape),
                     gg_type_text(arena, type, shape));
}

bool gg_same_bits(const gg_tensor *a, const gg_tensor *b) {
    if (!a || !b)
        return a == b;
    return a->type == b->type && gg_shape_equal(&a->shape, &b->shape) &&
           (!a->count ||
            memcmp(a->elements, b->elements, (size_t)a->count * sizeof(gg_element)) == 0);
}

static double half_ulp(const gg_dtype_info *format, double magnitude) {
    int exponent = isfinite(magnitude) ? gg_exponent_of(magnitude) : format->min_exponent;
    return gg_power_of_two((exponent < format->min_exponent ? format->min_exponent : exponent) -
                           format->precision);
}

// For a pair that is not equal and not both finite.
static bool is_overflow(gg_dtype type, double expected, double actual, double allowed) {
    return isinf(actual) && isfinite(expected) &&
           gg_round(type, expected + copysign(allowed, actual)) == actual;
}

static double integer_distance(gg_dtype type, int64_t a, int64_t b) {
    bool less = type == GG_UINT64 ? (uint64_t)a < (uint64_t)b : a < b;
    return (double)(less ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b);
}

static void count_over(gg_comparison *c, int64_t i, double used, bool finite) {
    c->over += used > 1;
    c->over_special += used > 1 && !finite;
    if (used > c->used) {
        c->used = used;
        c->worst = i;
    }
}

// Nearly every element is no worse than one before it. This tells so of a whole block at once.
GG_VECTORISED static bool is_settled(const double *expected, const double *actual,
                                     const double *each, const gg_allowance *a, double used) {
    double rtol = used * a->rtol, atol = used * a->atol;
    int64_t settled = 0;
    for (int i = 0; i < BLOCK; i++)
        settled += (actual[i] == expected[i]) | (fabs(actual[i] - expected[i]) <
                                                 atol + rtol * fabs(expected[i]) + used * each[i]);
    return settled == BLOCK;
}

// The start of the first block from `i` on that may hold a worse element.
static int64_t skip_settled(const double *expected, const double *actual, const gg_allowance *a,
                            double used, int64_t i, int64_t count) {
    static const double zeros[BLOCK];
    while (i + BLOCK <= count &&
           is_settled(expected + i, actual + i, a->each ? a->each + i : zeros, a, used))
        i += BLOCK;
    return i;
}

gg_comparison gg_compare(const gg_tensor *expected, const gg_tensor *actual,
                         const gg_allowance *a) {
    gg_comparison c = {.worst = actual->count ? 0 : -1};
    const gg_dtype_info *format = gg_dtype_describe(actual->type);
    bool floating = format->precision, rounds = a->rounds_once && floating && format->bits == 16;
    for (int64_t i = 0; i < actual->count; i++) {
        if (floating && !rounds && i % BLOCK == 0 &&
            (i = skip_settled(expected->real, actual->real, a, c.used < 1 ? c.used : 1, i,
                              actual->count)) == actual->count)
            break;
        double allowed = a->each ? a->each[i] : 0, error;
        bool finite = true;
        if (floating) {
            double want = expected->real[i], got = actual->real[i];
            if (want == got || (isnan(want) && isnan(got)))
                continue;
            allowed += a->atol + (isfinite(want) ? a->rtol * fabs(want) : 0);
            if (rounds)
                allowed += half_ulp(format, fabs(want) + allowed);
            error = fabs(got - want);
            finite = isfinite(got) && isfinite(want);
            if (is_overflow(actual->type, want, got, allowed)) {
                c.overflowed++;
                continue;
            }
        } else {
            error = integer_distance(actual->type, expected->integer[i], actual->integer[i]);
        }
        if (error <= c.used * allowed && c.used <= 1 && error < INFINITY)
            continue;
        double used = allowed == INFINITY               ? 0
                      : error == 0                      ? 0
                      : error < INFINITY && allowed > 0 ? error / allowed
                                                        : INFINITY;
        if (used > 1 && a->open && a->open[i])
            c.excused++;
        else
            count_over(&c, i, used, finite);
    }
    return c;
}

double gg_smallest_normal(gg_dtype type) {
    return type == GG_FLOAT64 ? DBL_MIN : FLT_MIN;
}

// A value of 8 bits or fewer is a branch: it is followed, and has no noise.
double gg_peak_allowance(gg_dtype type, double peak) {
    const gg_dtype_info *format = gg_dtype_describe(type);
    if (!gg_is_real(type))
        return 0;
    return (format->bits < 32 ? 8 : 64) * gg_unit_roundoff(type) *
           fmax(peak, ldexp(1, format->min_exponent));
}

static void measure(const gg_tensor *expected, const gg_tensor *actual, gg_worst *worst) {
    bool is_integer = !gg_is_floating(actual->type);
    for (int64_t i = 0; i < actual->count; i++) {
        double error =
            is_integer ? integer_distance(actual->type, expected->integer[i], actual->integer[i])
                       : fabs(actual->real[i] - expected->real[i]);
        double size = fabs(is_integer ? gg_tensor_at(expected, i) : expected->real[i]);
        worst->error = error > worst->error && error < INFINITY ? error : worst->error;
        worst->peak = size > worst->peak && size < INFINITY ? size : worst->peak;
    }
}

const char *gg_element_text(gg_arena *arena, const gg_tensor *tensor, int64_t position) {
    if (!gg_is_floating(tensor->type))
        return gg_format(arena, tensor->type == GG_UINT64 ? "%" PRIu64 : "%" PRId64,
                         tensor->integer[position]);
    double x = tensor->real[position];
    return isnan(x) ? "nan" : gg_format(arena, "%.*g", tensor->type == GG_FLOAT64 ? 17 : 9, x);
}

gg_worst gg_worst_of(gg_arena *arena, const gg_comparison *c, const gg_tensor *expected,
                     const gg_tensor *actual) {
    if (c->worst < 0)
        return (gg_worst){0};
    gg_worst worst = {.known = true,
                      .index = gg_shape_locate(&actual->shape, c->worst),
                      .expected = gg_element_text(arena, expected, c->worst),
                      .actual = gg_element_text(arena, actual, c->worst),
                      .used = c->used,
                      .test = c->test,
                      .type = actual->type,
                      .over = c->over,
                      .over_special = c->over_special,
                      .count = actual->count};
    measure(expected, actual, &worst);
    return worst;
}

const char *gg_excess_text(gg_arena *arena, const gg_worst *worst, const char *element_limit) {
    return !(worst->used < 1e12) ? ""
           : worst->test == GG_TEST_ELEMENT
               ? gg_format(arena, ": %.3gx its %s", worst->used, element_limit)
               : gg_format(arena, ": %.3gx the limit of the %s test", worst->used,
                           gg_test_name(worst->test));
}
