// RotaryEmbedding: the standard one, with its inputs in another order. A single position is that of
// each row's first token, and the caches give the size of a head if no attribute does.
#include "reference/fuzz/heads.h"
#include "reference/fuzz/lookups.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/microsoft.h"

enum { X, POSITIONS, COSINES, SINES };

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    const gg_shape *x = &e->x[X]->shape;
    GG_TRY(gg_only_default(call, "scale"));
    GG_TRY(gg_only_default(call, "is_packed_batching"));
    GG_REQUIRE(x->rank == 3 || x->rank == 4, "'input' has shape %s, but must have rank 3 or 4",
               GG_SHAPE_TEXT(x));
    GG_TRY(gg_require_rank(call, COSINES, 2));
    int64_t heads = gg_int(call, "num_heads"), length = x->dim[x->rank - 2];
    if (!heads && x->rank == 3) {
        GG_REQUIRE(!gg_int(call, "rotary_embedding_dim"), "rotary_embedding_dim needs num_heads");
        heads = x->dim[2] / MAX(2 * e->x[COSINES]->shape.dim[1], 1);
    }
    gg_value *positions = e->x[POSITIONS];
    if (positions->shape.rank < 2) {
        GG_TRY(gg_require_scalar(call, POSITIONS));
        positions = gg_add(b, positions, gg_progression(b, 0, 1, length, 0));
        positions = gg_expand(b, positions, &GG_SHAPE(x->dim[0], length));
    }
    e->y[0] = gg_emit(b, "RotaryEmbedding", GG_IN(e->x[X], e->x[COSINES], e->x[SINES], positions),
                      GG_WITH(GG_AN_INT("num_heads", x->rank == 3 ? heads : x->dim[1]),
                              gg_same(call, "interleaved"), gg_same(call, "rotary_embedding_dim")));
    return GG_OK;
}

static void fuzz(gg_fuzz *f) {
    int64_t pairs;
    gg_fuzz_heads h = gg_fuzz_rotated(f, "input", &pairs);
    int64_t rows = gg_fuzz_angles(f, h.queries, pairs);
    if (gg_pick_flag(f, "a single position"))
        gg_fuzz_indices_of(f, "position_ids", GG_INT64, GG_SHAPE(1), rows - h.queries + 1);
    else
        gg_fuzz_indices_of(f, "position_ids", GG_INT64, GG_SHAPE(h.batch, h.queries), rows);
}

const gg_op gg_op_microsoft_rotary_embedding = {
    GG_MICROSOFT("RotaryEmbedding"),
    .types = GG_FLOATS,
    .inputs = {{"input", GG_T},
               {"position_ids", GG_INDEX},
               {"cos_cache", GG_T},
               {"sin_cache", GG_T}},
    .attributes = {{"interleaved", GG_INT},
                   {"num_heads", GG_INT},
                   {"rotary_embedding_dim", GG_INT},
                   {"scale", GG_FLOAT, 1, .tries = "default"},
                   {"is_packed_batching", GG_INT, .tries = "default"}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
