// Arithmetic on shapes.
#include "tests/core/samples.h"
#include "tests/support/support.h"

Test(shape, strides_undo_locating) {
    for (int round = 0; round < 200; round++) {
        gg_shape shape = gg_sample_shape();
        int64_t strides[GG_MAX_RANK], position = gg_sample_integer(0, 1000), found = 0;
        if (!gg_shape_count(&shape))
            continue;
        position %= gg_shape_count(&shape);
        gg_shape_strides(&shape, strides);
        gg_shape index = gg_shape_locate(&shape, position);
        for (int i = 0; i < shape.rank; i++)
            found += index.dim[i] * strides[i];
        cr_assert_eq(found, position);
    }
    gg_shape index = gg_shape_locate(&GG_SHAPE(2, 3, 4), 21);
    cr_assert_str_eq(GG_SHAPE_TEXT(&index), "[1,2,1]");
}

Test(shape, broadcasting_is_symmetric_and_agrees_with_its_one_way_form) {
    for (int round = 0; round < 2000; round++) {
        gg_shape a = gg_sample_shape(), b = gg_sample_shape(), ab, ba;
        bool fits = gg_shape_broadcast(&a, &b, &ab) == GG_OK;
        cr_assert_eq(gg_shape_broadcast(&b, &a, &ba) == GG_OK, fits);
        cr_assert_eq(gg_shape_broadcasts_to(&a, &b), fits && gg_shape_equal(&ab, &b));
        cr_assert(!fits || (gg_shape_equal(&ab, &ba) && gg_shape_broadcasts_to(&a, &ab)));
    }
}

Test(shape, broadcasting_aligns_the_last_axes) {
    gg_shape shape = GG_SHAPE(5, 1, 1);
    GG_ASSERT_OK(gg_shape_broadcast(&shape, &GG_SHAPE(0, 3), &shape));
    cr_assert_str_eq(GG_SHAPE_TEXT(&shape), "[5,0,3]");
    GG_ASSERT_REFUSED(gg_shape_broadcast(&GG_SHAPE(2, 3), &GG_SHAPE(2), &shape), "[2,3] and [2]");
}

Test(shape, impossible_shapes_are_refused) {
    GG_ASSERT_REFUSED(gg_shape_check(&GG_SHAPE(2, -1)), "negative");
    GG_ASSERT_REFUSED(gg_shape_check(&GG_SHAPE(0, 1LL << 32, 1LL << 32)), "too many");
    gg_shape shape;
    GG_ASSERT_REFUSED(gg_shape_from((int64_t[GG_MAX_RANK + 1]){0}, GG_MAX_RANK + 1, &shape),
                      "at most 16");
}

Test(shape, the_longest_text_fits) {
    gg_shape shape = {GG_MAX_RANK};
    for (int i = 0; i < GG_MAX_RANK; i++)
        shape.dim[i] = INT64_MIN;
    cr_assert_eq(strlen(GG_SHAPE_TEXT(&shape)), 21 * GG_MAX_RANK + 1);
}
