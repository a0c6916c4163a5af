// An error that one element could hide shows when many share it. So besides the worst element,
// these look at each slice, at the whole tensor, and at the slope of error on expected value.
#include "harness/judge/noise/tests.h"

#include "harness/judge/noise/bias.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

enum { FEWEST_IN_A_SLICE = 32, MOST_SCALED_SLICES = 64 };

// A scale may be off by two roundings, as from constants that are held in the tensor's type, and by
// this many times its noise.
static const double scale_roundings = 2, scale_spreads = 6;

// There are many slices, and all of one may have had the same last rounding.
static const double slice_scale_roundings = 3, slice_scale_spreads = 12;

// Under a limit this wide the expected values are all but zero, and have no scale to be off.
static const double widest_scale_limit = 100;

static const double mostly = 0.9; // of the squared error

// Over some elements. The signal is the expected value over its noise.
typedef struct {
    double count, squares, energy, along; // the sums of 1, z z, signal signal, and z signal
} sums;

typedef struct {
    gg_arena *arena;
    const gg_shape *shape;
    const gg_tests *tests;
    double unit, spread;
    sums whole, *slices[GG_MAX_RANK];
    double most_slack, last_places; // the sums of each over its noise, times |signal|
    double finest;                  // the smallest relative error at which an element fails
    const gg_dtype_info *format;
    gg_scores scores;
} scoring;

static void add(sums *to, sums more) {
    *to = (sums){to->count + more.count, to->squares + more.squares, to->energy + more.energy,
                 to->along + more.along};
}

// What is not finite is the element test's business.
static sums sums_of(scoring *s, int64_t i, double want, double got) {
    const gg_allowance *slack = &s->tests->slack;
    double noise = s->tests->noise[i], error = got - want;
    if (!(fabs(error) < INFINITY && noise > 0 && noise < INFINITY) || (want == 0 && got == 0) ||
        (slack->open && slack->open[i]))
        return (sums){0};
    double given = slack->atol + slack->rtol * fabs(want) + (slack->each ? slack->each[i] : 0);
    if (given == INFINITY)
        return (sums){0};
    double inverse = 1 / noise, signal = want * inverse;
    double z = copysign(MIN(MAX(fabs(error) - given, 0) * inverse, 1e100), error);
    s->scores.signal = MAX(s->scores.signal, fabs(signal));
    s->finest = MIN(s->finest, (s->tests->element * noise + given) / fabs(want));
    s->most_slack += MIN(given * inverse, fabs(signal)) * fabs(signal);
    s->last_places +=
        gg_last_place(want, s->format->precision, s->format->min_exponent) * inverse * fabs(signal);
    return (sums){1, z * z, signal * signal, z * signal};
}

static void add_up(scoring *s, gg_arena *scratch, const gg_tensor *expected,
                   const gg_tensor *actual) {
    const gg_shape *shape = s->shape;
    int last = shape->rank - 1;
    for (int axis = 0; axis <= last; axis++)
        if (shape->dim[axis] > 1 && actual->count >= FEWEST_IN_A_SLICE * shape->dim[axis])
            s->slices[axis] = GG_NEW(scratch, sums, shape->dim[axis]);
    int64_t width = last < 0 ? 1 : shape->dim[last];
    sums *columns = last < 0 ? NULL : s->slices[last];
    for (int64_t start = 0; start < actual->count; start += width) {
        sums row = {0};
        for (int64_t i = start; i < start + width; i++) {
            sums one = sums_of(s, i, expected->real[i], actual->real[i]);
            add(&row, one);
            if (columns)
                add(&columns[i - start], one);
        }
        add(&s->whole, row);
        int64_t rest = start / width;
        for (int axis = last - 1; axis >= 0; rest /= shape->dim[axis--])
            if (s->slices[axis])
                add(&s->slices[axis][rest % shape->dim[axis]], row);
    }
}

// Whether this share is now the largest of all, so that its finding is the one to give.
static bool leads(scoring *s, gg_test_kind test, double share) {
    gg_comparison *c = &s->scores.comparison;
    s->scores.shares[test] = MAX(s->scores.shares[test], share);
    if (!(share > c->used))
        return false;
    c->used = share;
    c->test = test;
    return share > 1;
}

static const char *scale_text(gg_arena *arena, double slope, double limit) {
    return gg_format(arena, "too %s by %.3g%%, where rounding explains %.2g%%",
                     slope > 0 ? "large" : "small", 100 * fabs(slope), 100 * limit);
}

static void test_slice(scoring *s, int axis, int64_t index) {
    sums slice = s->slices[axis][index];
    if (slice.count < FEWEST_IN_A_SLICE)
        return;
    double rms = sqrt(slice.squares / slice.count);
    if (leads(s, GG_TEST_SLICE, rms / s->tests->slice))
        s->scores.finding = gg_format(
            s->arena, "has %.3g times its noise at index %" PRId64 " of axis %d", rms, index, axis);
    if (s->shape->dim[axis] > MOST_SCALED_SLICES || slice.energy == 0)
        return;
    double slope = slice.along / slice.energy;
    double limit = slice_scale_roundings * s->unit +
                   slice_scale_spreads * s->spread * sqrt(s->whole.energy / slice.energy);
    if (limit < widest_scale_limit && leads(s, GG_TEST_SLICE, fabs(slope) / limit))
        s->scores.finding = gg_format(s->arena, "at index %" PRId64 " of axis %d is %s", index,
                                      axis, scale_text(s->arena, slope, limit));
}

static void test_whole(scoring *s) {
    const gg_tests *tests = s->tests;
    double rms = sqrt(s->whole.squares / s->whole.count), energy = s->whole.energy;
    if (leads(s, GG_TEST_WHOLE, rms / tests->whole))
        s->scores.finding =
            gg_format(s->arena, "has %.3g times its noise, over the whole tensor", rms);
    if (energy == 0)
        return;
    // Subnormal numbers are rounded more coarsely.
    s->unit = MAX(s->unit, s->last_places / 2 / energy);
    s->spread = MAX(tests->spread, 1 / sqrt(energy));
    double slope = s->whole.along / energy,
           limit = scale_roundings * s->unit + scale_spreads * s->spread;
    s->scores.slope = slope * slope * energy > mostly * s->whole.squares ? slope : 0;
    if (limit < widest_scale_limit && leads(s, GG_TEST_SCALE, fabs(slope) / limit))
        s->scores.finding = gg_format(s->arena, "is %s", scale_text(s->arena, slope, limit));
    double of_noise = fmin(limit, fmin(tests->whole * sqrt(s->whole.count / energy),
                                       tests->element / s->scores.signal));
    s->scores.resolution = fmin(of_noise + s->most_slack / energy, s->finest);
    s->scores.slack_share = s->scores.resolution - of_noise;
}

static gg_allowance element_allowance(gg_arena *arena, const gg_tests *tests, int64_t count) {
    gg_allowance allowance = tests->slack;
    double *each = GG_NEW(arena, double, count);
    for (int64_t i = 0; i < count; i++)
        each[i] = tests->element * tests->noise[i] + (allowance.each ? allowance.each[i] : 0);
    allowance.each = each;
    return allowance;
}

gg_scores gg_score(gg_arena *arena, const gg_tensor *expected, const gg_tensor *actual,
                   gg_dtype type, const gg_tests *tests) {
    scoring s = {.arena = arena,
                 .shape = &actual->shape,
                 .tests = tests,
                 .unit = gg_unit_roundoff(type),
                 .finest = INFINITY,
                 .format = gg_dtype_describe(type),
                 .scores = {.allowance = tests->bound
                                             ? *tests->bound
                                             : element_allowance(arena, tests, actual->count),
                            .resolution = NAN}};
    s.scores.comparison = gg_compare(expected, actual, &s.scores.allowance);
    s.scores.shares[GG_TEST_ELEMENT] = s.scores.comparison.used;

    gg_arena scratch = {0};
    add_up(&s, &scratch, expected, actual);
    if (s.whole.count)
        test_whole(&s);
    for (int axis = 0; axis < actual->shape.rank; axis++)
        for (int64_t index = 0; s.slices[axis] && index < actual->shape.dim[axis]; index++)
            test_slice(&s, axis, index);
    gg_arena_free(&scratch);
    gg_bias bias = gg_bias_measure(expected, actual);
    if (bias.share > 1 && leads(&s, GG_TEST_SCALE, bias.share))
        s.scores.finding = gg_bias_text(arena, bias);
    return s.scores;
}
