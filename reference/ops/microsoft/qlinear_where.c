// QLinearWhere: Where between quantised tensors.
#include "reference/kernels/qlinear.h"

enum { CONDITION, X, Y = 4, Z_SCALE = 7 };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *yes = gg_dequantized(b, e, X), *no = gg_dequantized(b, e, Y);
    return gg_requantize(b, e, gg_where(b, e->x[CONDITION], yes, no), Z_SCALE);
}

static void fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 4);
    gg_qlinear_fuzz_operand(f, X, shape);
    gg_qlinear_fuzz_operand(f, Y, gg_pick_broadcast(f, "shape of Y", shape));
    gg_fuzz_input(f, "condition", gg_pick_broadcast(f, "shape of condition", shape),
                  &gg_any_values);
    gg_qlinear_fuzz_scale(f, Z_SCALE);
}

const gg_op gg_op_microsoft_qlinear_where = {
    GG_QLINEAR("QLinearWhere", expand),
    .inputs = {{"condition", GG_FLAG},
               {"X", GG_T},
               {"x_scale", GG_SINGLE},
               {"x_zero_point", GG_T},
               {"Y", GG_T},
               {"y_scale", GG_SINGLE},
               {"y_zero_point", GG_T},
               {"z_scale", GG_SINGLE},
               {"z_zero_point", GG_T}},
    .fuzz = fuzz,
};
