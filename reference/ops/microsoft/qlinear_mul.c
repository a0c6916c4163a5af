// QLinearMul: Mul of quantised tensors.
#include "reference/kernels/qlinear.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    return gg_qlinear_binary(b, e, "Mul");
}

const gg_op gg_op_microsoft_qlinear_mul = {
    GG_QLINEAR("QLinearMul", expand),
    GG_QLINEAR_BINARY,
    .fuzz = gg_qlinear_binary_fuzz,
};
