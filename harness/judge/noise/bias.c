// A correct kernel may lean too, as when it rounds a factor that all elements share. That error
// grows with the significand, to twice as many units just under a power of two as just over one.
// The error of a wrong rounding does not, so the elements are grouped by their significands.
#include "harness/judge/noise/bias.h"

#include "core/base/machine.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/tensor/codec.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

enum {
    GROUPS = 4,
    FEWEST_ELEMENTS = 4096,
    FEWEST_IN_A_GROUP = 256,
    MOST_UNITS = 4,
    STANDARD_ERRORS = 60,
    BLOCK = 512
};
static const double largest_mean = 0.25, most_unevenness = 0.12;

// Errors are counted in whole steps, so that their sums are the same in any order.
static const double steps_in_a_unit = 4096;

typedef struct {
    int64_t sums[GROUPS], counts[GROUPS], squares;
} totals;

typedef struct {
    const gg_tensor *expected, *actual;
    totals *chunks;
} measuring;

GG_VECTORISED static void add_block(const gg_dtype_info *format, const double *want,
                                    const double *rounded, const double *got, int count,
                                    totals *to) {
    int32_t steps[BLOCK], groups[BLOCK];
    double least = gg_power_of_two(format->min_exponent), largest = format->largest,
           places = gg_power_of_two(format->precision - 1);
    for (int i = 0; i < count; i++) {
        uint64_t bits = (gg_double_bits){want[i]}.bits, exponent = bits & UINT64_C(0x7FF) << 52;
        double inverse =
            copysign((gg_double_bits){.bits = (UINT64_C(2046) << 52) - exponent}.real, want[i]);
        double size = fabs(want[i]), error = (got[i] - want[i]) * inverse * places;
        bool counts = (size >= least) & (size < largest) & (rounded[i] != want[i]) &
                      (fabs(error) < MOST_UNITS);
        steps[i] = (int32_t)(counts ? error * steps_in_a_unit : 0);
        groups[i] = (int32_t)(counts ? (want[i] * inverse - 1) * GROUPS : GROUPS);
    }
    for (int group = 0; group < GROUPS; group++) {
        int32_t sum = 0, members = 0;
        for (int i = 0; i < count; i++) {
            sum += steps[i] & -(groups[i] == group);
            members += groups[i] == group;
        }
        to->sums[group] += sum;
        to->counts[group] += members;
    }
    int64_t squares = 0;
    for (int i = 0; i < count; i++)
        squares += (int32_t)(steps[i] * steps[i]);
    to->squares += squares;
}

static void add_chunk(void *context, int64_t first, int64_t end) {
    const measuring *m = context;
    totals all = {0};
    for (int64_t start = first; start < end; start += BLOCK) {
        gg_element left[BLOCK], right[BLOCK];
        double rounded[BLOCK];
        int count = (int)MIN(BLOCK, end - start);
        const double *want = (const double *)gg_tensor_read(m->expected, start, count, left);
        gg_round_each(m->actual->type, want, rounded, count);
        add_block(gg_dtype_describe(m->actual->type), want, rounded,
                  (const double *)gg_tensor_read(m->actual, start, count, right), count, &all);
    }
    m->chunks[first / GG_CHUNK] = all;
}

gg_bias gg_bias_measure(const gg_tensor *expected, const gg_tensor *actual) {
    if (!gg_is_real(actual->type) || gg_dtype_bytes(actual->type) != 2 ||
        actual->count < FEWEST_ELEMENTS)
        return (gg_bias){0};
    gg_arena arena = {0};
    measuring m = {expected, actual, GG_NEW(&arena, totals, gg_chunk_count(actual->count))};
    gg_in_chunks(actual->count, add_chunk, &m);
    double sums[GROUPS] = {0}, counts[GROUPS] = {0}, sum = 0, squares = 0, count = 0;
    for (const totals *t = m.chunks; t < m.chunks + gg_chunk_count(actual->count); t++) {
        for (int group = 0; group < GROUPS; group++) {
            sums[group] += (double)t->sums[group] / steps_in_a_unit;
            counts[group] += (double)t->counts[group];
            sum += (double)t->sums[group] / steps_in_a_unit;
            count += (double)t->counts[group];
        }
        squares += (double)t->squares / (steps_in_a_unit * steps_in_a_unit);
    }
    gg_arena_free(&arena);
    if (count < GROUPS * FEWEST_IN_A_GROUP)
        return (gg_bias){0};
    double mean = sum / count, variance = fmax(squares / count - mean * mean, 0);
    bool certain = fabs(mean) > STANDARD_ERRORS * sqrt(variance / count);
    for (int group = 0; group < GROUPS; group++)
        certain &= counts[group] >= FEWEST_IN_A_GROUP &&
                   fabs(sums[group] / counts[group] - mean) < most_unevenness * fabs(mean);
    return (gg_bias){
        .mean = mean, .share = certain ? fabs(mean) / largest_mean : 0, .count = (int64_t)count};
}

const char *gg_bias_text(gg_arena *arena, gg_bias bias) {
    return gg_format(arena,
                     "is biased %s zero, by %.2f units in the last place on average over %" PRId64
                     " elements",
                     bias.mean < 0 ? "towards" : "away from", fabs(bias.mean), bias.count);
}
