// Tensors: their life, and conversion between types.
#include "tests/core/samples.h"
#include "tests/support/support.h"

#include <math.h>

Test(tensor, a_view_keeps_its_elements_alive) {
    gg_tensor *owner, *view, *second;
    GG_ASSERT_OK(gg_tensor_create(GG_FLOAT32, &GG_SHAPE(2, 2), &owner));
    owner->real[3] = 7;
    GG_ASSERT_OK(gg_tensor_view(owner, GG_FLOAT32, &GG_SHAPE(4), &view));
    GG_ASSERT_OK(gg_tensor_view(view, GG_FLOAT64, &GG_SHAPE(4, 1), &second));
    gg_tensor_release(owner);
    gg_tensor_release(view);
    cr_assert_str_eq(gg_tensor_spelled(second), "float64[4,1] 0 0 0 7");
    gg_tensor_release(second);
}

Test(tensor, more_than_the_machine_has_is_refused) {
    gg_tensor *tensor;
    GG_ASSERT_REFUSED(gg_tensor_create(GG_FLOAT32, &GG_SHAPE(1LL << 50), &tensor),
                      "GRADGATE_MAX_MEMORY");
}

static const char *converted(gg_dtype from, gg_element element, gg_dtype to) {
    gg_tensor *result;
    if (gg_tensor_convert(&(gg_tensor){from, .count = 1, .elements = &element}, to, &result) !=
        GG_OK)
        return gg_error_message();
    return gg_tensor_spelled(gg_tensor_keep(gg_test_arena(), result));
}

Test(tensor, conversion_keeps_what_fits) {
    cr_assert_str_eq(converted(GG_FLOAT64, (gg_element){1e9}, GG_FLOAT16), "float16[] 65504");
    cr_assert_str_eq(converted(GG_FLOAT64, (gg_element){-128}, GG_INT8), "int8[] -128");
    cr_assert_str_eq(converted(GG_FLOAT64, (gg_element){-0x1p63}, GG_INT64),
                     "int64[] -9.22337e+18");
    cr_assert_str_eq(converted(GG_FLOAT64, (gg_element){1e19}, GG_UINT64), "uint64[] 1e+19");
    cr_assert_str_eq(converted(GG_UINT64, (gg_element){.integer = -1}, GG_FLOAT32),
                     "float32[] 1.84467e+19");
}

Test(tensor, conversion_refuses_what_does_not_fit) {
    GG_ASSERT_HAS(converted(GG_FLOAT64, (gg_element){0.5}, GG_INT32), "0.5 does not fit int32");
    GG_ASSERT_HAS(converted(GG_FLOAT64, (gg_element){NAN}, GG_INT64), "does not fit");
    GG_ASSERT_HAS(converted(GG_FLOAT64, (gg_element){0x1p63}, GG_INT64), "does not fit");
    GG_ASSERT_HAS(converted(GG_FLOAT64, (gg_element){0x1p64}, GG_UINT64), "does not fit");
    GG_ASSERT_HAS(converted(GG_INT64, (gg_element){.integer = 128}, GG_INT8), "does not fit");
    GG_ASSERT_HAS(converted(GG_INT64, (gg_element){.integer = -1}, GG_UINT64), "does not fit");
    GG_ASSERT_HAS(converted(GG_UINT64, (gg_element){.integer = -1}, GG_INT8), "does not fit");
    GG_ASSERT_HAS(converted(GG_INT64, (gg_element){.integer = 2}, GG_BOOL), "does not fit");
}

Test(tensor, the_peak_is_finite) {
    double values[] = {1, NAN, -3, -INFINITY};
    cr_assert(gg_tensor_peak(&(gg_tensor){GG_FLOAT32, .count = 4, .real = values}) == 3);
}
