// BiasGelu: C = Gelu(A + B).
#include "reference/kernels/microsoft.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(gg_require_row(e->call, 1, e->x[0]));
    e->y[0] = gg_unary(b, "Gelu", gg_add(b, e->x[0], e->x[1]));
    return GG_OK;
}

const gg_op gg_op_microsoft_bias_gelu = {
    GG_MICROSOFT("BiasGelu"), .types = GG_FLOATS,     .inputs = {{"A", GG_T}, {"B", GG_T}},
    .expand = expand,         .fuzz = gg_biased_fuzz,
};
