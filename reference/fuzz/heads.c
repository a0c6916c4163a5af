// The sizes and the scores of attention.
#include "reference/fuzz/heads.h"

gg_fuzz_heads gg_pick_self_heads(gg_fuzz *f, bool grouped) {
    gg_fuzz_heads h;
    h.batch = gg_pick_int(f, "batch", "1|2|3");
    h.key_heads = gg_pick_int(f, "heads", "1|2|3");
    h.query_heads = h.key_heads * (grouped ? gg_pick_int(f, "heads in a group", "1|2|3|4|8") : 1);
    h.head_size = gg_pick_head_size(f, "head size");
    h.keys = h.queries = gg_pick_count(f, "queries");
    return h;
}

gg_fuzz_heads gg_pick_heads(gg_fuzz *f, bool grouped) {
    gg_fuzz_heads h = gg_pick_self_heads(f, grouped);
    h.keys = gg_pick_flag(f, "as many keys as queries") ? h.queries : gg_pick_count(f, "keys");
    return h;
}

void gg_fuzz_scores(gg_fuzz *f, gg_fuzz_tensor *q, gg_fuzz_tensor *k, gg_fuzz_tensor *past) {
    static const char *const fills[][2] = {{NULL, NULL},
                                           {"{normal: [0, 4]}", "{normal: [0, 4]}"},
                                           {"{uniform: [2, 4]}", "{uniform: [-6, -3]}"},
                                           {"{uniform: [2, 4]}", "{uniform: [3, 6]}"},
                                           {"large_products", "large_products"}};
    int kind = gg_pick_index(f, "scores", "plain|sharp|very negative|very positive|huge products");
    if (kind == GG_COUNT(fills) - 1) // so that the scores themselves stay within float16's range
        gg_fuzz_set(f, GG_A_FLOAT("scale", 0.005));
    q->fill = fills[kind][0];
    k->fill = fills[kind][1];
    if (past)
        past->fill = k->fill;
}

int64_t gg_pick_value_size(gg_fuzz *f, const gg_fuzz_heads *h) {
    return gg_pick_flag(f, "another head size for V") ? gg_pick_head_size(f, "head size of V")
                                                      : h->head_size;
}

void gg_fuzz_spend_on_heads(gg_fuzz *f, const gg_fuzz_heads *h, int64_t keys, int64_t value_size) {
    gg_fuzz_spend(f, (double)(h->batch * h->query_heads * h->queries) *
                         (double)(keys * (h->head_size + value_size)));
}

gg_fuzz_heads gg_fuzz_rotated(gg_fuzz *f, const char *name, int64_t *pairs) {
    gg_fuzz_heads h = gg_pick_self_heads(f, false);
    h.head_size += h.head_size % 2;
    *pairs = gg_pick_within(f, "pairs that turn", h.head_size / 2, 1);
    bool is_merged = gg_pick_flag(f, "rank 3"), is_partial = 2 * *pairs < h.head_size;
    gg_fuzz_head_input(f, name, &GG_SHAPE(h.batch, h.query_heads, h.queries, h.head_size),
                       is_merged);
    if (is_partial)
        gg_fuzz_int(f, "rotary_embedding_dim", 2 * *pairs);
    if (is_merged || is_partial)
        gg_fuzz_int(f, "num_heads", h.query_heads);
    gg_fuzz_omit(f, "rotary_embedding_dim");
    gg_fuzz_omit(f, "num_heads");
    return h;
}

gg_fuzz_tensor *gg_fuzz_head_input(gg_fuzz *f, const char *name, const gg_shape *shape,
                                   bool is_merged) {
    const int64_t *dim = shape->dim;
    return gg_fuzz_input(f, name, is_merged ? GG_SHAPE(dim[0], dim[2], dim[1] * dim[3]) : *shape,
                         &gg_moderate_values);
}
