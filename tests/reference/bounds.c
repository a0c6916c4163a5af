// Bounds stay narrow on ordinary data, and leave open only what the specification does.
#include "tests/reference/nodes.h"

TestSuite(bounds, .init = start);

Test(bounds, a_scatter_is_exact_where_repeated_indices_bring_one_value) {
    gg_value *y = plain("ScatterElements", GG_IN(ZEROS(3), INTS(0, 0, 1, 1), VECTOR(7, 7, 5, 6)));
    assert_holds(scale_of(y), VECTOR(0, INFINITY, 0));
}

static double last_allowance(gg_value *y) {
    const gg_tensor *scale = scale_of(y);
    return GG_BOUND_FACTOR * gg_unit_roundoff(GG_FLOAT32) * scale->real[scale->count - 1];
}

Test(bounds, a_long_range_of_whole_numbers_may_not_be_off_by_one) {
    cr_assert_lt(last_allowance(plain("Range", GG_IN(VECTOR(0), VECTOR(8192), VECTOR(1)))), 0.01);
}

Test(bounds, a_range_may_drift_as_repeated_addition_does) {
    gg_value *y = plain("Range", GG_IN(VECTOR(0), VECTOR(800), VECTOR(0.1F)));
    int64_t last = y->shape.dim[0] - 1;
    float sum = 0;
    for (int64_t i = 0; i < last; i++)
        sum += 0.1F;
    cr_assert_lt(fabs(sum - result(y)->real[last]), last_allowance(y));
}

Test(bounds, the_arcs_are_narrow_at_the_ends_of_their_domain) {
    cr_assert_lt(last_allowance(plain("Acos", GG_IN(VECTOR(1)))), 1e-5);
    cr_assert_lt(last_allowance(plain("Asin", GG_IN(VECTOR(-1)))), 1e-5);
}
