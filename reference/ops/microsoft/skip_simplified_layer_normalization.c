// SkipSimplifiedLayerNormalization: RMSNormalization of input + skip + bias, over the last axis.
#include "reference/kernels/microsoft.h"

enum { GAMMA = 2, BIAS };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    gg_value *sum;
    GG_TRY(gg_skip_sum(b, e, BIAS, &sum));
    e->y[0] = gg_emit(b, "RMSNormalization", GG_IN(sum, e->x[GAMMA]),
                      GG_WITH(GG_A_FLOAT("epsilon", gg_float(e->call, "epsilon"))));
    return GG_OK;
}

const gg_op gg_op_microsoft_skip_simplified_layer_normalization = {
    GG_MICROSOFT("SkipSimplifiedLayerNormalization"),
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T}, {"skip", GG_T}, {"gamma", GG_T}, {"bias", GG_T | GG_OPTIONAL}},
    .outputs = 4,
    .attributes = {{"epsilon", GG_FLOAT, 1e-12}},
    .expand = expand,
    .fuzz = gg_skip_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
