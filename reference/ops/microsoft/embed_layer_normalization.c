// EmbedLayerNormalization: BERT's first layer.
#include "reference/fuzz/rows.h"
#include "reference/kernels/embedding.h"

enum { POSITION_IDS = 8 };

static gg_value *as_it_is(gg_builder *b, const gg_expansion *e, int input, gg_value *x) {
    (void)b;
    (void)e;
    (void)input;
    return x;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_shape *ids = &e->x[0]->shape;
    gg_value *places = e->x[POSITION_IDS];
    if (places && !gg_shape_equal(&places->shape, ids))
        GG_TRY(gg_require_shape(e->call, POSITION_IDS, &GG_SHAPE(1, ids->dim[1])));
    return gg_embed(b, e, as_it_is, places);
}

static void fuzz_weights(gg_fuzz *f, int input, gg_shape shape) {
    gg_fuzz_input(f, f->op->inputs[input].name, shape,
                  shape.rank == 2 ? &gg_normalised_values : &gg_moderate_values);
}

// ONNX Runtime loads no node without the output mask_index.
static void fuzz(gg_fuzz *f) {
    f->outputs = 2 + gg_pick_flag(f, "embedding_sum");
    gg_fuzz_embedding(f, fuzz_weights);
}

const gg_op gg_op_microsoft_embed_layer_normalization = {
    GG_MICROSOFT("EmbedLayerNormalization"),
    .types = GG_FLOATS,
    .inputs = {{"input_ids", GG_INDEX},
               {"segment_ids", GG_INDEX | GG_OPTIONAL},
               {"word_embedding", GG_T},
               {"position_embedding", GG_T},
               {"segment_embedding", GG_T | GG_OPTIONAL},
               {"gamma", GG_T},
               {"beta", GG_T},
               {"mask", GG_INDEX | GG_OPTIONAL},
               {"position_ids", GG_INDEX | GG_OPTIONAL}},
    .outputs = 3,
    .attributes = {{"epsilon", GG_FLOAT, 1e-12},
                   {"mask_index_type", GG_INT, 1, .tries = "default"}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_TYPE_BIT(GG_FLOAT32) | GG_TYPE_BIT(GG_FLOAT16),
};
