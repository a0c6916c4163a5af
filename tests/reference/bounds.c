// Bounds stay narrow on ordinary data, and leave open only what the specification does.
#include "tests/reference/nodes.h"

TestSuite(bounds, .init = start);

Test(bounds, a_scatter_is_exact_where_repeated_indices_bring_one_value) {
    gg_value *y = plain("ScatterElements", GG_IN(ZEROS(3), INTS(0, 0, 1, 1), VECTOR(7, 7, 5, 6)));
    assert_holds(scale_of(y), VECTOR(0, INFINITY, 0));
}
