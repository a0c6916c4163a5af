// QEmbedLayerNormalization: EmbedLayerNormalization whose five weights are quantised.
#include "reference/kernels/embedding.h"
#include "reference/kernels/fuzz_quantized.h"
#include "reference/kernels/quantize.h"

// How far behind a weight its scale and its zero point are among the inputs.
enum { TO_SCALE = 6, TO_ZERO = 11 };

static gg_value *dequantize(gg_builder *b, const gg_expansion *e, int input, gg_value *x) {
    gg_value *scale = e->x[input + TO_SCALE], *zero = e->x[input + TO_ZERO];
    if (b->status == GG_OK)
        gg_builder_fail(b, gg_require_scalar(e->call, input + TO_SCALE));
    return gg_emit(b, "DequantizeLinear", GG_IN(x, scale, zero), GG_PLAIN);
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    return gg_embed(b, e, dequantize, NULL);
}

static void fuzz_weights(gg_fuzz *f, int input, gg_shape shape) {
    const gg_formal *formal = &f->op->inputs[input];
    gg_fuzz_codes(f, formal->name, f->type, shape);
    gg_fuzz_input(f, formal[TO_SCALE].name, GG_SCALAR_SHAPE, &gg_scale_values);
    gg_fuzz_given_zero_point(f, formal[TO_ZERO].name, f->type, GG_SCALAR_SHAPE);
}

static void fuzz(gg_fuzz *f) {
    gg_fuzz_embedding(f, fuzz_weights);
}

const gg_op gg_op_microsoft_q_embed_layer_normalization = {
    GG_MICROSOFT("QEmbedLayerNormalization"),
    .types = GG_BYTES,
    .inputs = {{"input_ids", GG_INDEX},
               {"segment_ids", GG_INDEX | GG_OPTIONAL},
               {"word_embedding_quant", GG_T},
               {"position_embedding_quant", GG_T},
               {"segment_embedding_quant", GG_T | GG_OPTIONAL},
               {"gamma_quant", GG_T},
               {"beta_quant", GG_T},
               {"mask", GG_INDEX | GG_OPTIONAL},
               {"word_embedding_scale", GG_SINGLE},
               {"position_embedding_scale", GG_SINGLE},
               {"segment_embedding_scale", GG_SINGLE | GG_OPTIONAL},
               {"gamma_scale", GG_SINGLE},
               {"beta_scale", GG_SINGLE},
               {"word_embedding_zero_point", GG_T},
               {"position_embedding_zero_point", GG_T},
               {"segment_embedding_zero_point", GG_T | GG_OPTIONAL},
               {"gamma_zero_point", GG_T},
               {"beta_zero_point", GG_T}},
    .outputs = 2,
    .required_outputs = 2,
    .attributes = {{"epsilon", GG_FLOAT, 1e-12}},
    .flags = GG_OP_NO_DERIVATIVE,
    .expand = expand,
    .fuzz = fuzz,
};
