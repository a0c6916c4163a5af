// LayerNormalization of the sum of a word's, a position's and a segment's embedding. The output
// `mask_index` counts the ones in each row of the mask.
#include "reference/kernels/embedding.h"

#include "reference/fuzz/lookups.h"
#include "reference/kernels/indexing.h"

enum { IDS, SEGMENT_IDS, WORDS, POSITIONS, SEGMENTS, GAMMA, BETA, MASK };
enum { Y, MASK_INDEX, SUM };

static gg_status check(const gg_expansion *e) {
    const gg_call *call = e->call;
    const gg_shape *ids = &e->x[IDS]->shape;
    GG_TRY(gg_require_rank(call, IDS, 2));
    GG_REQUIRE(!e->x[SEGMENT_IDS] == !e->x[SEGMENTS],
               "'segment_ids' and 'segment_embedding' go together");
    GG_TRY(gg_require_shape(call, SEGMENT_IDS, ids));
    GG_TRY(gg_require_shape(call, MASK, ids));
    GG_TRY(gg_require_rank(call, WORDS, 2));
    for (int k = POSITIONS; k <= SEGMENTS && e->x[k]; k++)
        GG_TRY(
            gg_require_shape(call, k, &GG_SHAPE(e->x[k]->shape.dim[0], e->x[WORDS]->shape.dim[1])));
    GG_TRY(gg_require_row(call, GAMMA, e->x[WORDS]));
    return gg_require_row(call, BETA, e->x[WORDS]);
}

static gg_value *count_ones(gg_builder *b, gg_value *mask, int64_t batch) {
    if (!mask)
        return gg_filled(b, GG_INT32, &GG_SHAPE(batch), 0);
    gg_value *ones = gg_cast(b, gg_test(b, mask, "Equal", 1), GG_INT32);
    return gg_reshape(b, gg_reduce(b, "ReduceSum", ones, 1U << 1), &GG_SHAPE(batch));
}

static gg_value *look_up(gg_builder *b, const gg_expansion *e, gg_weight_reader *read, int table,
                         gg_value *ids) {
    return read(b, e, table, gg_binary(b, "Gather", e->x[table], ids));
}

gg_status gg_embed(gg_builder *b, gg_expansion *e, gg_weight_reader *read, gg_value *places) {
    GG_TRY(check(e));
    const int64_t *dim = e->x[IDS]->shape.dim;
    places = places ? places : gg_progression(b, 0, 1, dim[1], 0);
    gg_value *sum = look_up(b, e, read, WORDS, e->x[IDS]);
    sum = gg_add(b, sum, look_up(b, e, read, POSITIONS, places));
    if (e->x[SEGMENTS])
        sum = gg_add(b, sum, look_up(b, e, read, SEGMENTS, e->x[SEGMENT_IDS]));
    gg_value *gamma = read(b, e, GAMMA, e->x[GAMMA]), *beta = read(b, e, BETA, e->x[BETA]);
    e->y[Y] = gg_emit(b, "LayerNormalization", GG_IN(sum, gamma, beta),
                      GG_WITH(GG_A_FLOAT("epsilon", gg_float(e->call, "epsilon"))));
    if (gg_wants_output(e->call, MASK_INDEX))
        e->y[MASK_INDEX] = count_ones(b, e->x[MASK], dim[0]);
    e->y[SUM] = sum;
    return GG_OK;
}

void gg_fuzz_embedding(gg_fuzz *f, gg_weight_fuzzer *add) {
    int64_t batch = gg_pick_count(f, "batch"), length = gg_pick_count(f, "length");
    int64_t hidden = gg_pick_count(f, "hidden size"), words = gg_pick_count(f, "words");
    int64_t positions = length + gg_pick_size(f, "spare positions");
    gg_shape ids = GG_SHAPE(batch, length);
    gg_fuzz_epsilon_for(f, hidden);
    gg_fuzz_indices_of(f, "input_ids", GG_INT32, ids, words);
    add(f, WORDS, GG_SHAPE(words, hidden));
    add(f, POSITIONS, GG_SHAPE(positions, hidden));
    add(f, GAMMA, GG_SHAPE(hidden));
    add(f, BETA, GG_SHAPE(hidden));
    if (gg_fuzz_wants(f, "segment_ids")) {
        gg_fuzz_indices_of(f, "segment_ids", GG_INT32, ids, 2);
        add(f, SEGMENTS, GG_SHAPE(2, hidden));
    }
    if (gg_fuzz_wants(f, "mask"))
        gg_fuzz_connect(f, "mask", gg_fuzz_tensor_of(f, "mask", GG_INT32, ids, NULL))->fill =
            "masked_end";
    if (gg_fuzz_wants(f, "position_ids")) {
        ids.dim[0] = gg_pick_flag(f, "positions for the whole batch") ? 1 : batch;
        gg_fuzz_indices_of(f, "position_ids", GG_INT32, ids, positions);
    }
}
