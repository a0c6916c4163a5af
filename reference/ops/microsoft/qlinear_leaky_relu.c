// QLinearLeakyRelu: LeakyRelu of a quantised tensor.
#include "reference/kernels/qlinear.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *x = gg_dequantized(b, e, 0);
    gg_value *y = gg_emit(b, "LeakyRelu", GG_IN(x), GG_WITH(gg_same(e->call, "alpha")));
    return gg_requantize(b, e, y, 3);
}

const gg_op gg_op_microsoft_qlinear_leaky_relu = {
    GG_QLINEAR("QLinearLeakyRelu", expand),
    GG_QLINEAR_UNARY(GG_OPTIONAL),
    .attributes = {{"alpha", GG_FLOAT, 0.01}},
    .fuzz = gg_qlinear_unary_fuzz,
};
