// y = softmax(scale Q K^T + bias + mask) V. A key that the mask hides gets mask_filter_value added,
// so it keeps a weight if all are hidden. One that `unidirectional` hides has none.
#include "reference/kernels/masked_attention.h"

#include "reference/kernels/heads.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/stack.h"

gg_value *gg_attention_scores(gg_builder *b, const gg_call *call, gg_value *q, gg_value *k) {
    double scale = gg_float(call, "scale");
    q = gg_scale(b, q, scale != 0 ? scale : 1 / sqrt((double)q->shape.dim[3]));
    return gg_grouped_product(b, q, gg_swap_axes(b, k, 2, 3));
}

gg_status gg_add_attention_bias(gg_builder *b, gg_value *bias, gg_value **scores) {
    GG_TRY(b->status);
    const gg_shape *whole = &(*scores)->shape;
    GG_REQUIRE(!bias || (bias->shape.rank == 4 && gg_shape_broadcasts_to(&bias->shape, whole)),
               "'attention_bias' has shape %s, but the scores have %s", GG_SHAPE_TEXT(&bias->shape),
               GG_SHAPE_TEXT(whole));
    *scores = gg_add(b, *scores, bias);
    return b->status;
}

// Whether each key comes before the position that part 0 or 1 of a mask gives for its row.
static gg_value *before(gg_builder *b, gg_value *mask, int part, const int64_t *dim) {
    gg_value *positions = gg_slice(b, mask, 0, part * dim[0], (part + 1) * dim[0]);
    positions = gg_reshape(b, gg_cast(b, positions, GG_INT64), &GG_SHAPE(dim[0], 1, 1, 1));
    return gg_binary(b, "Less", gg_progression(b, 0, 1, dim[3], 0), positions);
}

// A mask holds where each row's keys end, or that and then where they start, or a flag for each
// key, or for each query and key.
static gg_status keys_kept(gg_builder *b, gg_value *mask, const int64_t *dim, gg_value **kept) {
    const gg_shape *shape = &mask->shape;
    if (gg_shape_equal(shape, &GG_SHAPE(dim[0]))) {
        *kept = before(b, mask, 0, dim);
    } else if (gg_shape_equal(shape, &GG_SHAPE(2 * dim[0]))) {
        gg_value *started = gg_unary(b, "Not", before(b, mask, 1, dim));
        *kept = gg_binary(b, "And", started, before(b, mask, 0, dim));
    } else if (gg_shape_equal(shape, &GG_SHAPE(dim[0], dim[3])) ||
               gg_shape_equal(shape, &GG_SHAPE(dim[0], dim[2], dim[3]))) {
        mask = gg_reshape(b, mask, &GG_SHAPE(dim[0], 1, shape->rank == 3 ? dim[2] : 1, dim[3]));
        *kept = gg_test(b, mask, "Greater", 0);
    } else {
        return GG_FAIL(GG_UNSUPPORTED,
                       "the mask has shape %s, but the reference implements [batch], [2 batch], "
                       "[batch, keys] and [batch, queries, keys], which here is %s",
                       GG_SHAPE_TEXT(shape), GG_SHAPE_TEXT(&GG_SHAPE(dim[0], dim[2], dim[3])));
    }
    return GG_OK;
}

static gg_value *add_unless(gg_builder *b, gg_value *scores, gg_value *kept, double filter) {
    gg_value *zero = gg_like(b, scores, 0);
    return gg_add(b, scores, gg_where(b, kept, zero, gg_like(b, scores, filter)));
}

static gg_status prepend(gg_builder *b, gg_value *past, gg_value **x) {
    const int64_t *dim = (*x)->shape.dim;
    GG_REQUIRE(gg_shape_equal(&past->shape, &GG_SHAPE(dim[0], dim[1], past->shape.dim[2], dim[3])),
               "a past of shape %s cannot go before %s", GG_SHAPE_TEXT(&past->shape),
               GG_SHAPE_TEXT(&(*x)->shape));
    *x = gg_concat(b, GG_IN(past, *x), 2);
    return b->status;
}

gg_status gg_attend(gg_builder *b, const gg_call *call, gg_attention *a, gg_value **y) {
    bool causal = gg_int(call, "unidirectional");
    GG_TRY(gg_check_heads(a->q, a->k, a->v));
    if (causal && a->q->shape.dim[2] != a->k->shape.dim[2])
        return GG_FAIL(GG_UNSUPPORTED, "the reference implements 'unidirectional' only for as many "
                                       "new keys as there are queries");
    if (a->past_key) {
        GG_TRY(prepend(b, a->past_key, &a->k));
        GG_TRY(prepend(b, a->past_value, &a->v));
        GG_TRY(gg_check_heads(a->q, a->k, a->v));
    }
    gg_value *scores = gg_attention_scores(b, call, a->q, a->k), *kept;
    GG_TRY(gg_add_attention_bias(b, a->bias, &scores));
    const int64_t *dim = scores->shape.dim;
    if (a->mask) {
        GG_TRY(keys_kept(b, a->mask, dim, &kept));
        scores = add_unless(b, scores, kept, gg_float(call, "mask_filter_value"));
    }
    if (causal) {
        gg_value *keys = gg_progression(b, 0, 1, dim[3], 0);
        kept = gg_binary(b, "LessOrEqual", keys, gg_progression(b, dim[3] - dim[2], 1, dim[2], 1));
        scores = add_unless(b, scores, kept, -INFINITY);
    }
    *y = gg_merge_heads(b, gg_grouped_product(b, gg_unary(b, "Softmax", scores), a->v));
    return b->status;
}

static gg_status split_projection(gg_builder *b, const gg_call *call, gg_value *projected,
                                  gg_attention *a) {
    int64_t width = projected->shape.dim[2], heads = gg_int(call, "num_heads");
    const int64_t thirds[] = {width / 3, width / 3, width / 3};
    gg_ints sizes = gg_int_list(call, "qkv_hidden_sizes");
    GG_REQUIRE(sizes.given ? sizes.count == 3 : width % 3 == 0,
               "the %" PRId64 " columns of the weights do not divide into Q, K and V", width);
    gg_values parts = gg_split_into(b, projected, 2, sizes.given ? sizes.at : thirds, 3);
    GG_TRY(b->status);
    GG_TRY(gg_split_heads(b, parts.items[0], "Q", heads, &a->q));
    GG_TRY(gg_split_heads(b, parts.items[1], "K", heads, &a->k));
    return gg_split_heads(b, parts.items[2], "V", heads, &a->v);
}

gg_status gg_attend_projected(gg_builder *b, gg_expansion *e, gg_value *projected, int mask,
                              int past, gg_value *bias) {
    GG_TRY(b->status);
    GG_TRY(gg_only_default(e->call, "do_rotary"));
    GG_TRY(gg_only_default(e->call, "past_present_share_buffer"));
    GG_REQUIRE(projected->shape.rank == 3, "Q, K and V have shape %s, but must have rank 3",
               GG_SHAPE_TEXT(&projected->shape));
    gg_attention a = {.mask = e->x[mask], .bias = bias};
    GG_TRY(split_projection(b, e->call, projected, &a));
    if (e->x[past]) {
        const int64_t *dim = a.k->shape.dim, length = e->x[past]->shape.dim[3];
        GG_TRY(gg_require_shape(e->call, past, &GG_SHAPE(2, dim[0], dim[1], length, dim[3])));
        gg_values pair = gg_unstack(b, e->x[past], 0);
        GG_TRY(b->status);
        a.past_key = pair.items[0];
        a.past_value = pair.items[1];
    }
    GG_TRY(gg_attend(b, e->call, &a, &e->y[0]));
    if (gg_wants_output(e->call, 1))
        e->y[1] = gg_stack(b, GG_IN(a.k, a.v), 0);
    return GG_OK;
}

// Each query keeps a key that `unidirectional` lets it see: kernels differ in what they add for
// that attribute, which decides the result where the mask hides the rest.
void gg_fuzz_key_mask(gg_fuzz *f, const char *name, const gg_fuzz_heads *h, int64_t keys) {
    enum { NONE, ENDS, OF_KEYS, OF_QUERIES, ENDS_AND_STARTS };
    static const gg_fills any = {.integer = "masked_end|masked_start|1", .is_free = true},
                          from_the_start = {.integer = "masked_end|1", .is_free = true};
    bool is_causal = gg_fuzz_attribute(f, "unidirectional") != 0;
    bool has_starts = !is_causal && gg_equal(name, "mask_index");
    int form = gg_pick_index(f, "mask",
                             has_starts ? "none|ends|of keys|of queries and keys|ends and starts"
                                        : "none|ends|of keys|of queries and keys");
    if (form == NONE) {
        gg_fuzz_omit(f, "mask_filter_value");
        return;
    }
    const gg_shape shapes[] = {[ENDS] = GG_SHAPE(h->batch),
                               [OF_KEYS] = GG_SHAPE(h->batch, keys),
                               [OF_QUERIES] = GG_SHAPE(h->batch, h->queries, keys),
                               [ENDS_AND_STARTS] = GG_SHAPE(2 * h->batch)};
    gg_fuzz_tensor *mask = gg_fuzz_input(f, name, shapes[form], is_causal ? &from_the_start : &any);
    mask->type = GG_INT32;
    if (form == OF_KEYS || form == OF_QUERIES)
        return;
    int64_t *places = GG_NEW(f->arena, int64_t, 2 * h->batch);
    for (int64_t row = 0; row < h->batch; row++) {
        places[row] = gg_fuzz_random(f, "ends", row, 1, keys);
        places[h->batch + row] = gg_fuzz_random(f, "starts", row, 0, places[row] - 1);
    }
    gg_fuzz_hold_ints(f, mask, places);
}

void gg_fuzz_attention_bias(gg_fuzz *f, const gg_fuzz_heads *h, int64_t keys) {
    static const gg_fills biases = {"default|{normal: [0, 8]}|negative_mean"};
    if (!gg_fuzz_wants(f, "attention_bias"))
        return;
    int64_t batch = gg_pick_flag(f, "one bias for the batch") ? 1 : h->batch;
    int64_t heads = gg_pick_flag(f, "one bias for all heads") ? 1 : h->query_heads;
    gg_fuzz_input(f, "attention_bias", GG_SHAPE(batch, heads, h->queries, keys), &biases);
}

int64_t gg_fuzz_joint_past(gg_fuzz *f, const gg_fuzz_heads *h) {
    f->outputs = 1 + gg_fuzz_wants(f, "past");
    if (f->outputs == 1)
        return 0;
    int64_t length = gg_pick_size(f, "length of the past");
    gg_fuzz_input(f, "past", GG_SHAPE(2, h->batch, h->key_heads, length, h->head_size),
                  &gg_moderate_values);
    return length;
}
