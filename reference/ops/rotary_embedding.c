// RotaryEmbedding turns pairs of elements of each head: (u, v) becomes (u cos - v sin,
// u sin + v cos). A pair is two neighbours if `interleaved`, else one from each half.
#include "reference/fuzz/heads.h"
#include "reference/fuzz/lookups.h"
#include "reference/kernels/heads.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"

enum { X, COSINES, SINES, POSITIONS };

// A cache as [batch, 1, length, pairs], for x of [batch, heads, length, size]. One row of
// positions or angles serves the whole batch, as exporters assume.
static gg_status angles_of(gg_builder *b, const gg_expansion *e, int input, const gg_value *x,
                           int64_t pairs, gg_value **angles) {
    gg_value *cache = e->x[input], *positions = e->x[POSITIONS];
    const gg_shape *rows = positions ? &positions->shape : &cache->shape;
    int64_t batch = rows->rank && rows->dim[0] == 1 ? 1 : x->shape.dim[0], length = x->shape.dim[2];
    GG_TRY(gg_require_shape(e->call, POSITIONS, &GG_SHAPE(batch, length)));
    GG_TRY(gg_require_shape(e->call, input,
                            positions ? &GG_SHAPE(cache->shape.dim[0], pairs)
                                      : &GG_SHAPE(batch, length, pairs)));
    if (positions)
        cache = gg_binary(b, "Gather", cache, positions);
    *angles = gg_reshape(b, cache, &GG_SHAPE(batch, 1, length, pairs));
    return b->status;
}

static gg_value *rotate(gg_builder *b, gg_value *x, gg_value *cosine, gg_value *sine,
                        bool interleaved) {
    const int64_t *dim = x->shape.dim;
    int axis = interleaved ? 4 : 3;
    gg_shape paired = GG_SHAPE(dim[0], dim[1], dim[2], dim[3] / 2, dim[3] / 2);
    paired.dim[axis] = 2;
    gg_values pair = gg_unstack(b, gg_reshape(b, x, &paired), axis);
    if (b->status != GG_OK)
        return &b->broken;
    gg_value *u = pair.items[0], *v = pair.items[1];
    gg_value *u_cosine = gg_mul(b, u, cosine), *first = gg_sub(b, u_cosine, gg_mul(b, v, sine));
    gg_value *u_sine = gg_mul(b, u, sine), *second = gg_add(b, u_sine, gg_mul(b, v, cosine));
    return gg_reshape(b, gg_stack(b, GG_IN(first, second), axis), &x->shape);
}

static gg_status rotary_expand(gg_builder *b, gg_expansion *e) {
    gg_value *x = e->x[X], *cosine, *sine;
    bool packed = x->shape.rank == 3;
    GG_REQUIRE(!packed || gg_has(e->call, "num_heads"),
               "an input of rank 3 needs the attribute 'num_heads'");
    GG_TRY(packed ? gg_split_heads(b, x, "X", gg_int(e->call, "num_heads"), &x)
                  : gg_require_rank(e->call, X, 4));
    int64_t size = x->shape.dim[3], turned = gg_int(e->call, "rotary_embedding_dim");
    turned = turned ? turned : size;
    GG_REQUIRE(turned > 0 && turned <= size && turned % 2 == 0,
               "it turns %" PRId64 " elements, but needs an even number from 2 to the %" PRId64
               " of a head",
               turned, size);
    GG_TRY(angles_of(b, e, COSINES, x, turned / 2, &cosine));
    GG_TRY(angles_of(b, e, SINES, x, turned / 2, &sine));
    gg_value *y =
        rotate(b, gg_slice(b, x, 3, 0, turned), cosine, sine, gg_int(e->call, "interleaved"));
    if (turned < size)
        y = gg_concat(b, GG_IN(y, gg_slice(b, x, 3, turned, size)), 3);
    e->y[0] = packed ? gg_merge_heads(b, y) : y;
    return GG_OK;
}

static void rotary_fuzz(gg_fuzz *f) {
    int64_t pairs;
    gg_fuzz_heads h = gg_fuzz_rotated(f, "X", &pairs);
    if (gg_fuzz_wants(f, "position_ids")) {
        gg_fuzz_indices_of(f, "position_ids", GG_INT64, GG_SHAPE(h.batch, h.queries),
                           gg_fuzz_angles(f, h.queries, pairs));
        return;
    }
    gg_fuzz_input(f, "cos_cache", GG_SHAPE(h.batch, h.queries, pairs), &gg_values_within_one);
    gg_fuzz_input(f, "sin_cache", GG_SHAPE(h.batch, h.queries, pairs), &gg_values_within_one);
}

const gg_op gg_op_rotary_embedding = {
    .name = "RotaryEmbedding",
    .versions = {23},
    .types = GG_FLOATS,
    .inputs = {{"X", GG_T},
               {"cos_cache", GG_T},
               {"sin_cache", GG_T},
               {"position_ids", GG_INDEX | GG_OPTIONAL}},
    .attributes = {{"interleaved", GG_INT},
                   {"num_heads", GG_INT, .no_default = true},
                   {"rotary_embedding_dim", GG_INT}},
    .expand = rotary_expand,
    .fuzz = rotary_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
