// SimplifiedLayerNormalization is RMSNormalization. ONNX Runtime puts it in the standard domain.
#include "reference/fuzz/rows.h"
#include "reference/kernels/microsoft.h"

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    GG_TRY(gg_without_output(call, 1, "inv_std_var"));
    e->y[0] = gg_emit(
        b, "RMSNormalization", GG_IN(e->x[0], e->x[1]),
        GG_WITH(gg_same(call, "axis"), gg_same(call, "epsilon"), gg_same(call, "stash_type")));
    return GG_OK;
}

static void simplified_fuzz(gg_fuzz *f) {
    gg_fuzz_layers(f, f->type);
    gg_fuzz_omit(f, "stash_type");
    f->outputs = 1;
}

const gg_op gg_op_simplified_layer_normalization = {
    .name = "SimplifiedLayerNormalization",
    .versions = {1},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T}, {"scale", GG_REAL}},
    .outputs = 2,
    .attributes = {{"axis", GG_INT, -1}, {"epsilon", GG_FLOAT, 1e-5}, {"stash_type", GG_INT, 1}},
    .expand = expand,
    .fuzz = simplified_fuzz,
};
