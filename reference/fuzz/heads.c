// The sizes and the scores of attention.
#include "reference/fuzz/heads.h"

gg_fuzz_heads gg_pick_heads(gg_fuzz *f, bool grouped) {
    gg_fuzz_heads h;
    h.batch = gg_pick_int(f, "batch", "1|2|3");
    h.key_heads = gg_pick_int(f, "heads", "1|2|3");
    h.query_heads = h.key_heads * (grouped ? gg_pick_int(f, "heads in a group", "1|2|3|4|8") : 1);
    h.head_size = gg_pick_head_size(f, "head size");
    h.queries = gg_pick_count(f, "queries");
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
    q->fill = fills[kind][0];
    k->fill = fills[kind][1];
    if (past)
        past->fill = k->fill;
}
