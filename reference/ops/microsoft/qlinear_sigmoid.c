// QLinearSigmoid: Sigmoid of a quantised tensor.
#include "reference/kernels/qlinear.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    return gg_requantize(b, e, gg_unary(b, "Sigmoid", gg_dequantized(b, e, 0)), 3);
}

const gg_op gg_op_microsoft_qlinear_sigmoid = {
    GG_QLINEAR("QLinearSigmoid", expand),
    GG_QLINEAR_UNARY(GG_OPTIONAL),
    .fuzz = gg_qlinear_unary_fuzz,
};
