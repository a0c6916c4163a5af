// The comparison that every verdict rests on. It is written so that a NaN can only fail.
#include "harness/judge/compare.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/tensor/codec.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

enum { BLOCK = 64, STRETCH = 8 * BLOCK };

const char *gg_compare_form(gg_arena *arena, gg_dtype type, const gg_shape *shape,
                            const gg_tensor *actual) {
    if (!actual)
        return "is missing";
    if (actual->type == type && gg_shape_equal(&actual->shape, shape))
        return NULL;
    return gg_format(arena, "is %s, expected %s", gg_type_text(arena, actual->type, &actual->shape),
                     gg_type_text(arena, type, shape));
}

static inline double half_ulp(const gg_dtype_info *format, double magnitude) {
    return gg_last_place(magnitude, format->precision, format->min_exponent) / 2;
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

typedef struct {
    const gg_tensor *expected, *actual;
    const gg_allowance *allowance;
    gg_dtype_info format;
    bool rounds;
    gg_comparison *chunks;
} comparing;

// Nearly every element is no worse than one before it. This tells so of a whole block at once.
GG_VECTORISED static bool is_settled(const comparing *job, const double *expected,
                                     const double *actual, const double *each, double used) {
    double rtol = job->allowance->rtol, atol = job->allowance->atol;
    int64_t settled = 0;
    for (int i = 0; i < BLOCK; i++) {
        double size = fabs(expected[i]), allowed = each[i] + (atol + rtol * size);
        if (job->rounds)
            allowed += half_ulp(&job->format, size + allowed);
        settled += (actual[i] == expected[i]) | (fabs(actual[i] - expected[i]) < used * allowed);
    }
    return settled == BLOCK;
}

static void compare_element(const comparing *job, int64_t i, gg_element expected, gg_element actual,
                            gg_comparison *c) {
    const gg_allowance *a = job->allowance;
    gg_dtype type = job->actual->type;
    double allowed = a->each ? a->each[i] : 0, error;
    bool finite = true;
    if (job->format.precision) {
        double want = expected.real, got = actual.real;
        if (want == got || (isnan(want) && isnan(got)))
            return;
        allowed += a->atol + (isfinite(want) ? a->rtol * fabs(want) : 0);
        if (job->rounds)
            allowed += half_ulp(&job->format, fabs(want) + allowed);
        error = fabs(got - want);
        finite = isfinite(got) && isfinite(want);
        if (is_overflow(type, want, got, allowed)) {
            c->overflowed++;
            return;
        }
    } else {
        error = integer_distance(type, expected.integer, actual.integer);
    }
    if (error <= c->used * allowed && c->used <= 1 && error < INFINITY)
        return;
    double used = allowed == INFINITY               ? 0
                  : error == 0                      ? 0
                  : error < INFINITY && allowed > 0 ? error / allowed
                                                    : INFINITY;
    if (used > 1 && a->open && a->open[i])
        c->excused++;
    else
        count_over(c, i, used, finite);
}

static void compare_chunk(void *context, int64_t first, int64_t end) {
    static const double zeros[BLOCK];
    const comparing *job = context;
    const double *each = job->allowance->each;
    gg_comparison c = {0};
    for (int64_t start = first; start < end; start += STRETCH) {
        gg_element left[STRETCH], right[STRETCH];
        int64_t count = MIN(STRETCH, end - start);
        const gg_element *want = gg_tensor_read(job->expected, start, count, left),
                         *got = gg_tensor_read(job->actual, start, count, right);
        for (int64_t block = 0; block < count; block += BLOCK) {
            if (job->format.precision && block + BLOCK <= count &&
                is_settled(job, (const double *)want + block, (const double *)got + block,
                           each ? each + start + block : zeros, MIN(c.used, 1)))
                continue;
            for (int64_t i = block; i < MIN(block + BLOCK, count); i++)
                compare_element(job, start + i, want[i], got[i], &c);
        }
    }
    job->chunks[first / GG_CHUNK] = c;
}

gg_comparison gg_compare(const gg_tensor *expected, const gg_tensor *actual,
                         const gg_allowance *allowance) {
    gg_arena arena = {0};
    int64_t chunks = gg_chunk_count(actual->count);
    gg_comparison c = {.worst = actual->count ? 0 : -1}, only;
    comparing job = {expected, actual, allowance, *gg_dtype_describe(actual->type),
                     .chunks = chunks > 1 ? GG_NEW(&arena, gg_comparison, chunks) : &only};
    job.rounds = allowance->rounds_once && job.format.precision && job.format.bits == 16;
    gg_in_chunks(actual->count, compare_chunk, &job);
    for (const gg_comparison *part = job.chunks; part < job.chunks + chunks; part++) {
        if (part->used > c.used) {
            c.used = part->used;
            c.worst = part->worst;
        }
        c.over += part->over;
        c.over_special += part->over_special;
        c.excused += part->excused;
        c.overflowed += part->overflowed;
    }
    gg_arena_free(&arena);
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

typedef struct {
    const gg_tensor *expected, *actual;
    double *errors; // by chunk
} measuring;

// Magnitudes are in the order of their bits, and a maximum of integers is vectorised.
GG_VECTORISED static double largest_error(const gg_element *expected, const gg_element *actual,
                                          int64_t count) {
    int64_t largest = 0;
    for (int64_t i = 0; i < count; i++) {
        double error = fabs(actual[i].real - expected[i].real);
        largest = MAX(largest, (gg_element){error < INFINITY ? error : 0}.integer);
    }
    return (gg_element){.integer = largest}.real;
}

static void measure_chunk(void *context, int64_t first, int64_t end) {
    const measuring *m = context;
    double largest = 0;
    for (int64_t start = first; start < end; start += STRETCH) {
        gg_element left[STRETCH], right[STRETCH];
        int64_t count = MIN(STRETCH, end - start);
        const gg_element *want = gg_tensor_read(m->expected, start, count, left),
                         *got = gg_tensor_read(m->actual, start, count, right);
        if (gg_is_floating(m->actual->type))
            largest = fmax(largest, largest_error(want, got, count));
        else
            for (int64_t i = 0; i < count; i++)
                largest = fmax(largest,
                               integer_distance(m->actual->type, want[i].integer, got[i].integer));
    }
    m->errors[first / GG_CHUNK] = largest;
}

static void measure(gg_arena *arena, const gg_tensor *expected, const gg_tensor *actual,
                    gg_worst *worst) {
    measuring m = {expected, actual, GG_NEW(arena, double, gg_chunk_count(actual->count))};
    gg_in_chunks(actual->count, measure_chunk, &m);
    for (int64_t i = 0; i < gg_chunk_count(actual->count); i++)
        worst->error = fmax(worst->error, m.errors[i]);
    worst->peak = gg_tensor_peak(expected);
}

const char *gg_element_text(gg_arena *arena, const gg_tensor *tensor, int64_t position) {
    if (!gg_is_floating(tensor->type))
        return gg_format(arena, tensor->type == GG_UINT64 ? "%" PRIu64 : "%" PRId64,
                         tensor->integer[position]);
    double x = gg_tensor_at(tensor, position);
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
    measure(arena, expected, actual, &worst);
    return worst;
}

const char *gg_excess_text(gg_arena *arena, const gg_worst *worst, const char *element_limit) {
    return !(worst->used < 1e12) ? ""
           : worst->test == GG_TEST_ELEMENT
               ? gg_format(arena, ": %.3gx its %s", worst->used, element_limit)
               : gg_format(arena, ": %.3gx the limit of the %s test", worst->used,
                           gg_test_name(worst->test));
}
