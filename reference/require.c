// Checks that name the input and the rule.
#include "reference/require.h"

#include <inttypes.h>

static const char *name_of(const gg_call *call, int input) {
    return gg_op_formal(call->op, call->version, input)->name;
}

gg_status gg_require_rank(const gg_expansion *e, int input, int rank) {
    const gg_value *x = e->x[input];
    GG_REQUIRE(!x || x->shape.rank == rank, "'%s' has shape %s, but must have rank %d",
               name_of(e->call, input), GG_SHAPE_TEXT(&x->shape), rank);
    return GG_OK;
}

gg_status gg_require_shape(const gg_expansion *e, int input, const gg_shape *shape) {
    const gg_value *x = e->x[input];
    GG_REQUIRE(!x || gg_shape_equal(&x->shape, shape), "'%s' has shape %s, but must be %s",
               name_of(e->call, input), GG_SHAPE_TEXT(&x->shape), GG_SHAPE_TEXT(shape));
    return GG_OK;
}

gg_status gg_require_lengths(const gg_expansion *e, int input, int64_t batch, int64_t most) {
    GG_TRY(gg_require_shape(e, input, &GG_SHAPE(batch)));
    const gg_value *x = e->x[input];
    const gg_tensor *lengths = !x ? NULL : x->given ? x->given : x->known;
    for (int64_t i = 0; lengths && i < batch; i++)
        GG_REQUIRE(lengths->integer[i] >= 0 && lengths->integer[i] <= most,
                   "'%s' holds %" PRId64 ", but a length must be from 0 to %" PRId64,
                   name_of(e->call, input), lengths->integer[i], most);
    return GG_OK;
}

gg_status gg_require_integer(const gg_call *call, int input, int64_t *integer) {
    const gg_tensor *x = call->in[input];
    if (!x)
        return GG_OK;
    GG_REQUIRE(x->count == 1, "'%s' has shape %s, but must be one element", name_of(call, input),
               GG_SHAPE_TEXT(&x->shape));
    *integer = x->integer[0];
    return GG_OK;
}
