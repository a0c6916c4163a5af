// A packed tensor is the same as a wide one to all that reads it, and the loops over many elements
// give what the functions of one element do.
#include "core/base/parallel.h"
#include "core/tensor/codec.h"
#include "tests/core/samples.h"
#include "tests/support/support.h"

#include <math.h>

static const gg_dtype types[] = {GG_FLOAT32, GG_FLOAT16, GG_BFLOAT16};

static gg_tensor *packed_copy(const gg_tensor *wide) {
    gg_tensor *packed;
    GG_ASSERT_OK(gg_tensor_stored(wide, &packed));
    cr_assert(packed->packed && !packed->elements);
    return gg_tensor_keep(gg_test_arena(), packed);
}

Test(packed, every_half_decodes_as_it_does_alone) {
    enum { COUNT = 1 << 16 };
    uint16_t *codes = GG_NEW(gg_test_arena(), uint16_t, COUNT);
    gg_element *x = GG_NEW(gg_test_arena(), gg_element, COUNT);
    for (int i = 0; i < COUNT; i++)
        codes[i] = (uint16_t)i;
    for (int t = 1; t < GG_COUNT(types); t++) {
        gg_decode_each(types[t], codes, COUNT, x);
        int wrong = 0;
        for (int i = 0; i < COUNT; i++)
            wrong += !gg_same_real(x[i].real, gg_decode(types[t], codes[i]).real);
        cr_assert_eq(wrong, 0, "%s", gg_dtype_name(types[t]));
    }
}

// Ties between two halves, their neighbours, and any double at all.
static gg_tensor *hard_to_round(gg_dtype type) {
    gg_tensor *x = gg_sample_tensor(GG_FLOAT64, GG_SHAPE(4, 1 << 16));
    for (int64_t code = 0; code + 1 < 1 << 16; code++) {
        double tie =
            gg_decode(type, (uint64_t)code).real / 2 + gg_decode(type, (uint64_t)code + 1).real / 2;
        x->real[4 * code] = tie;
        x->real[4 * code + 1] = nextafter(tie, 0);
        x->real[4 * code + 2] = nextafter(tie, 2 * tie);
    }
    return x;
}

Test(packed, many_elements_round_and_encode_as_each_does_alone) {
    for (int t = 1; t < GG_COUNT(types); t++) {
        const gg_tensor *x = hard_to_round(types[t]);
        uint16_t *codes = GG_NEW(gg_test_arena(), uint16_t, x->count);
        double *rounded = GG_NEW(gg_test_arena(), double, x->count);
        gg_encode_each(types[t], x->elements, x->count, codes);
        gg_round_each(types[t], x->real, rounded, x->count);
        int wrong = 0;
        for (int64_t i = 0; i < x->count; i++)
            wrong += !gg_same_real(rounded[i], gg_round(types[t], x->real[i])) ||
                     !gg_same_real(gg_decode(types[t], codes[i]).real, rounded[i]);
        cr_assert_eq(wrong, 0, "%s", gg_dtype_name(types[t]));
    }
}

Test(packed, it_has_the_elements_and_the_peak_of_the_wide_one) {
    gg_threads_set(3);
    for (int round = 0; round < 12; round++) {
        gg_tensor *wide =
                      gg_sample_tensor(types[round % 3], GG_SHAPE(gg_sample_integer(9, 100000))),
                  *again;
        double peak = 0;
        for (int64_t i = 0; i < wide->count; i++) {
            wide->real[i] = isfinite(wide->real[i]) ? wide->real[i] : 0;
            peak = fmax(peak, fabs(wide->real[i]));
        }
        const gg_tensor *packed = packed_copy(wide);
        GG_ASSERT_OK(gg_tensor_widened(packed, &again));
        gg_assert_same_tensor(gg_tensor_keep(gg_test_arena(), again), wide);
        cr_assert(gg_tensor_peak(packed) == peak && gg_tensor_peak(wide) == peak);
        cr_assert(gg_tensor_is_finite(packed));
        cr_assert_eq(gg_tensor_extreme(packed), gg_tensor_extreme(wide));
        cr_assert_eq(fabs(gg_tensor_at(packed, gg_tensor_extreme(packed))), peak);
    }
}

Test(packed, a_nan_is_more_extreme_than_an_infinity_and_neither_is_the_peak) {
    for (int t = 0; t < GG_COUNT(types); t++) {
        gg_tensor *x;
        GG_ASSERT_OK(gg_tensor_create_in(gg_test_arena(), types[t], &GG_SHAPE(70000), &x));
        x->real[5] = -3;
        x->real[40000] = -INFINITY;
        cr_assert_eq(gg_tensor_extreme(packed_copy(x)), 40000);
        x->real[69999] = NAN;
        cr_assert_eq(gg_tensor_extreme(packed_copy(x)), 69999);
        cr_assert_eq(gg_tensor_peak(packed_copy(x)), 3);
        cr_assert_not(gg_tensor_is_finite(packed_copy(x)));
    }
}
