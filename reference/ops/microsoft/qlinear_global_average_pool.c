// QLinearGlobalAveragePool: GlobalAveragePool of a quantised tensor.
#include "reference/kernels/qlinear.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    return gg_qlinear_pool(b, e, "GlobalAveragePool", GG_PLAIN);
}

const gg_op gg_op_microsoft_qlinear_global_average_pool = {
    GG_QLINEAR("QLinearGlobalAveragePool", expand),
    GG_QLINEAR_UNARY(0),
    .attributes = {{"channels_last", GG_INT}},
    .fuzz = gg_qlinear_pool_fuzz,
};
