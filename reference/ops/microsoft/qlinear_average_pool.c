// QLinearAveragePool: AveragePool of a quantised tensor.
#include "reference/kernels/qlinear.h"
#include "reference/kernels/window.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    return gg_qlinear_pool(b, e, "AveragePool",
                           GG_WITH(gg_same(call, "auto_pad"), gg_same(call, "ceil_mode"),
                                   gg_same(call, "count_include_pad"), gg_same(call, "pads"),
                                   gg_same(call, "kernel_shape"), gg_same(call, "strides")));
}

const gg_op gg_op_microsoft_qlinear_average_pool = {
    GG_QLINEAR("QLinearAveragePool", expand),
    GG_QLINEAR_UNARY(GG_OPTIONAL),
    .attributes = {GG_WINDOW_ATTRIBUTES,
                   {"kernel_shape", GG_INT_LIST, .required = true},
                   {"ceil_mode", GG_INT},
                   {"count_include_pad", GG_INT},
                   {"channels_last", GG_INT}},
    .fuzz = gg_qlinear_pool_fuzz,
};
