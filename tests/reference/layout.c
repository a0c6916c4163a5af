// What cases cannot show of the operators that move elements: refusals, counts, bounds and ties.
#include "tests/reference/nodes.h"

TestSuite(layout, .init = start);

static gg_value *column(gg_value *x) {
    return gg_reshape(b, x, &GG_SHAPE(x->shape.dim[0], 1));
}

Test(layout, an_index_out_of_range_is_named_with_the_size) {
    const char *over = "index 3 is out of range for axis 0, of size 3";
    const char *under = "index -4 is out of range for axis 0, of size 3";
    assert_refused(plain("Gather", GG_IN(ZEROS(3, 2), INTS(0, 3))), over);
    assert_refused(plain("Gather", GG_IN(ZEROS(3, 2), INTS(-4))), under);
    assert_refused(plain("Gather", GG_IN(ZEROS(0, 2), INTS(0))), "of size 0");
    assert_refused(plain("GatherElements", GG_IN(ZEROS(3), INTS(3))), over);
    assert_refused(plain("GatherND", GG_IN(ZEROS(3, 9), INTS(-4, 5))), under);
    assert_refused(plain("ScatterElements", GG_IN(ZEROS(3), INTS(-4), ZEROS(1))), under);
    assert_refused(plain("ScatterND", GG_IN(ZEROS(3), column(INTS(3)), ZEROS(1))), over);
    assert_refused(plain("TensorScatter", GG_IN(ZEROS(1, 3, 1), ZEROS(1, 2, 1), INTS(2))),
                   "index 3 is out of range for axis 1, of size 3");
    assert_refused(plain("ReverseSequence", GG_IN(ZEROS(3, 2), INTS(1, 4))), "length 4");
}

Test(layout, shapes_that_do_not_fit_are_refused) {
    assert_refused(gg_concat(b, GG_IN(ZEROS(2, 3), ZEROS(2, 4)), 0), "differ only in axis 0");
    assert_refused(plain("Split", GG_IN(ZEROS(5), INTS(4))), "add up to 4");
    assert_refused(plain("Squeeze", GG_IN(ZEROS(1, 3), INTS(1))), "does not have size 1");
    assert_refused(plain("Unsqueeze", GG_IN(ZEROS(3), INTS(0, -3))), "listed twice");
    assert_refused(plain("Expand", GG_IN(ZEROS(3), INTS(2))), "do not broadcast");
    assert_refused(plain("GatherElements", GG_IN(ZEROS(3), column(INTS(0)))), "rank");
    assert_refused(plain("GatherND", GG_IN(ZEROS(3), INTS(0, 0))), "2 coordinates");
    assert_refused(plain("ScatterElements", GG_IN(ZEROS(3), INTS(0), ZEROS(2))), "call for [1]");
    assert_refused(plain("Slice", GG_IN(ZEROS(3), INTS(0), INTS(1), NULL, INTS(0))), "cannot be 0");
    assert_refused(plain("Pad", GG_IN(ZEROS(3), INTS(-2, -2))), "remove more");
    assert_refused(with_text("Pad", GG_IN(ZEROS(0), INTS(1, 0)), "mode", "edge"), "keeps none");
}

Test(layout, sizes_that_would_overflow_are_refused) {
    assert_refused(plain("Pad", GG_IN(ZEROS(3), INTS(INT64_MAX, INT64_MAX))), "too large");
    assert_refused(plain("Tile", GG_IN(ZEROS(4), INTS(INT64_MAX / 2))), "cannot be repeated");
    assert_refused(plain("Range", GG_IN(INTS(INT64_MIN), INTS(INT64_MAX), INTS(1))), "too many");
    assert_refused(plain("Range", GG_IN(VECTOR(0), VECTOR(INFINITY), VECTOR(1))), "too many");
    assert_refused(plain("OneHot", GG_IN(INTS(0), VECTOR(NAN), ZEROS(2))), "not a size");
    assert_refused(gg_emit(b, "DepthToSpace", GG_IN(ZEROS(1, 0, 9, 9)),
                           GG_WITH(GG_AN_INT("blocksize", INT32_MAX))),
                   "too many");
}

Test(layout, slice_takes_the_extremes_of_int64) {
    gg_value *x = VECTOR(1, 2, 3), *low = INTS(INT64_MIN), *high = INTS(INT64_MAX);
    assert_holds(ran(plain("Slice", GG_IN(x, low, high, NULL, high))).out[0], VECTOR(1));
    assert_holds(ran(plain("Slice", GG_IN(x, high, low, NULL, low))).out[0], VECTOR(3));
    assert_holds(ran(plain("Slice", GG_IN(x, high, low, NULL, INTS(-1)))).out[0], VECTOR(3, 2, 1));
}

// In float32, 0.3 / 0.1 rounds to 3; the quotient of the same two numbers in float64 is above it.
Test(layout, range_counts_in_the_declared_type) {
    cr_assert(0.3F / 0.1F == 3 && (double)0.3F / (double)0.1F > 3);
    cr_assert_eq(ran(plain("Range", GG_IN(VECTOR(0), VECTOR(0.3F), VECTOR(0.1F)))).out[0]->count,
                 3);
}

Test(layout, pad_removes_before_it_reflects) {
    gg_value *y = with_text("Pad", GG_IN(VECTOR(1, 2, 3, 4), INTS(-1, 4)), "mode", "reflect");
    assert_holds(ran(y).out[0], VECTOR(2, 3, 4, 3, 2, 3, 4));
}

Test(layout, unique_counts_all_nans_as_one_last_value) {
    gg_call call = ran(plain("Unique", GG_IN(VECTOR(NAN, 2, -0.0, NAN, 0, -INFINITY))));
    assert_holds(call.out[1], INTS(5, 2, 1, 0));
    assert_holds(call.out[2], INTS(3, 2, 1, 3, 1, 0));
    assert_holds(call.out[3], INTS(1, 2, 1, 2));
}

static gg_value *scattered(const char *reduction) {
    gg_values inputs = GG_IN(VECTOR(1, 2, 3), INTS(0, 0, -3, 1), VECTOR(1, -4, 1, -2));
    return with_text("ScatterElements", inputs, "reduction", reduction);
}

Test(layout, a_scatter_is_bounded_by_the_terms_that_meet_in_each_element) {
    assert_holds(scale_of(scattered("add")), VECTOR(7 + 2 * 1, 4, 0));
    assert_holds(scale_of(scattered("mul")), VECTOR(2 * 4, sqrt(2) * 4, 0));
    assert_holds(scale_of(scattered("max")), VECTOR(0, 0, 0));
    assert_holds(scale_of(scattered("none")), VECTOR(INFINITY, 0, 0));
}

// The data ties with updates 0 and 2. A backend may give all to one of them, but not to update 3.
Test(layout, only_the_winners_of_a_scattered_maximum_may_share_its_gradient) {
    gg_call call = ran(scattered("max"));
    const gg_tensor *dy[] = {VECTOR(3, 5, 7)->given};
    gg_tensor *expected[] = {VECTOR(1, 5, 7)->given, NULL, VECTOR(1, 0, 1, 0)->given};
    gg_tensor *actual[] = {VECTOR(0, 0, 7)->given, NULL, VECTOR(0, 0, 3, 5)->given};
    gg_tensor *shifts[3];
    GG_ASSERT_OK(gg_subgradient_shifts(&call, dy, expected, actual, shifts));
    assert_holds(shifts[0], VECTOR(-1, 0, 0));
    assert_holds(shifts[2], VECTOR(-1, 0, 2, 0));
}
