// NonZero: the coordinates of the elements that are not zero, a column for each. A NaN is not zero.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

static gg_status non_zero_shape(gg_call *call) {
    const gg_tensor *x = call->in[0];
    int64_t count = 0;
    for (int64_t i = 0; i < x->count; i++)
        count += gg_tensor_at(x, i) != 0;
    gg_set_output(call, 0, GG_INT64, &GG_SHAPE(x->shape.rank, count));
    return GG_OK;
}

static gg_status non_zero_forward(gg_call *call) {
    const gg_tensor *x = call->in[0];
    gg_tensor *y = call->out[0];
    for (int64_t i = 0, column = 0; i < x->count; i++) {
        if (gg_tensor_at(x, i) == 0)
            continue;
        gg_shape index = gg_shape_locate(&x->shape, i);
        for (int axis = 0; axis < index.rank; axis++)
            y->integer[axis * y->shape.dim[1] + column] = index.dim[axis];
        column++;
    }
    return GG_OK;
}

static void non_zero_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 5);
    gg_fuzz_input(f, "X", shape,
                  gg_fills_of(f, f->type == GG_BOOL ? "default|0|1" : "exact|0|1|special"));
    gg_fuzz_spend(f, 64 * (double)(shape.rank * gg_shape_count(&shape)));
}

const gg_op gg_op_non_zero = {
    .name = "NonZero",
    .versions = {9, 13},
    .types = GG_ALL_TYPES,
    .inputs = {{"X", GG_T | GG_SHAPING | GG_NO_GRADIENT}},
    .shape = non_zero_shape,
    .forward = non_zero_forward,
    .bound = gg_bound_exact,
    .fuzz = non_zero_fuzz,
};
