// MultiHeadAttention: attention on given Q, K and V, whose biases lie side by side in `bias`.
#include "reference/kernels/heads.h"
#include "reference/kernels/masked_attention.h"

enum { Q, K, V, BIAS, MASK, ATTENTION_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH, INDIRECTION };
enum { Y, PRESENT_KEY, PRESENT_VALUE, SCORES };

// Keys and values that come as heads are those of an earlier step, and have their bias already.
static gg_status heads_of(gg_builder *b, const gg_expansion *e, int input, gg_value **x) {
    int64_t heads = gg_int(e->call, "num_heads"), start = input * e->x[Q]->shape.dim[2];
    const int64_t *dim = e->x[input]->shape.dim;
    *x = e->x[input];
    if ((*x)->shape.rank == 4)
        return gg_require_shape(e->call, input, &GG_SHAPE(dim[0], heads, dim[2], dim[3]));
    GG_TRY(gg_require_rank(e->call, input, 3));
    if (e->x[BIAS])
        *x = gg_add(b, *x, gg_slice(b, e->x[BIAS], 0, start, start + dim[2]));
    GG_TRY(b->status);
    return gg_split_heads(b, *x, e->call->op->inputs[input].name, heads, x);
}

static gg_status check(const gg_expansion *e) {
    GG_TRY(gg_without_input(e->call, PAST_LENGTH));
    GG_TRY(gg_without_input(e->call, INDIRECTION));
    GG_TRY(gg_without_output(e->call, SCORES, "qk"));
    if (!e->x[K] || !e->x[V])
        return GG_FAIL(GG_UNSUPPORTED, "the reference does not implement packed QKV or packed KV: "
                                       "it needs 'key' and 'value'");
    GG_REQUIRE(!e->x[PAST_KEY] == !e->x[PAST_VALUE], "'past_key' and 'past_value' go together");
    GG_TRY(gg_require_rank(e->call, Q, 3));
    GG_TRY(gg_require_rank(e->call, V, e->x[K]->shape.rank));
    const gg_shape *v = &e->x[V]->shape;
    int64_t width = v->rank == 4 ? v->dim[1] * v->dim[3] : v->dim[2];
    return gg_require_shape(e->call, BIAS, &GG_SHAPE(2 * e->x[Q]->shape.dim[2] + width));
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    GG_TRY(check(e));
    gg_attention a = {.past_key = e->x[PAST_KEY],
                      .past_value = e->x[PAST_VALUE],
                      .mask = e->x[MASK],
                      .bias = e->x[ATTENTION_BIAS]};
    GG_TRY(heads_of(b, e, Q, &a.q));
    GG_TRY(heads_of(b, e, K, &a.k));
    GG_TRY(heads_of(b, e, V, &a.v));
    GG_TRY(gg_attend(b, e->call, &a, &e->y[Y]));
    e->y[PRESENT_KEY] = a.k;
    e->y[PRESENT_VALUE] = a.v;
    return GG_OK;
}

// Keys that come as heads have neither a past nor a bias, and a past has values as large as keys.
static void fuzz(gg_fuzz *f) {
    enum { NONE, A_PAST, AS_HEADS };
    gg_fuzz_heads h = gg_pick_heads(f, false);
    int cache = gg_pick_index(f, "cache", "none|a past|keys and values as heads");
    int64_t width = cache == NONE ? gg_pick_value_size(f, &h) : h.head_size, heads = h.key_heads;
    int64_t past = cache == A_PAST ? gg_pick_size(f, "past") : 0;
    gg_fuzz_int(f, "num_heads", heads);
    if (h.keys != h.queries)
        gg_fuzz_omit(f, "unidirectional");
    gg_fuzz_tensor *q =
        gg_fuzz_head_input(f, "query", &GG_SHAPE(h.batch, heads, h.queries, h.head_size), true);
    gg_fuzz_tensor *k = gg_fuzz_head_input(f, "key", &GG_SHAPE(h.batch, heads, h.keys, h.head_size),
                                           cache != AS_HEADS);
    gg_fuzz_head_input(f, "value", &GG_SHAPE(h.batch, heads, h.keys, width), cache != AS_HEADS);
    gg_fuzz_tensor *past_key = NULL;
    if (cache == A_PAST) {
        past_key = gg_fuzz_head_input(f, "past_key", &GG_SHAPE(h.batch, heads, past, width), false);
        gg_fuzz_head_input(f, "past_value", &past_key->shape, false);
    }
    gg_fuzz_scores(f, q, k, past_key);
    if (cache != AS_HEADS && gg_fuzz_wants(f, "bias"))
        gg_fuzz_input(f, "bias", GG_SHAPE(heads * (2 * h.head_size + width)), &gg_moderate_values);
    gg_fuzz_key_mask(f, "key_padding_mask", &h, past + h.keys);
    gg_fuzz_attention_bias(f, &h, past + h.keys);
    f->outputs = past_key ? 3 : 1;
    gg_fuzz_spend_on_heads(f, &h, past + h.keys, width);
}

const gg_op gg_op_microsoft_multi_head_attention = {
    GG_MICROSOFT("MultiHeadAttention"),
    .types = GG_FLOATS,
    .inputs = {{"query", GG_T},
               {"key", GG_T | GG_OPTIONAL},
               {"value", GG_T | GG_OPTIONAL},
               {"bias", GG_T | GG_OPTIONAL},
               {"key_padding_mask", GG_INDEX | GG_OPTIONAL},
               {"attention_bias", GG_T | GG_OPTIONAL},
               {"past_key", GG_T | GG_OPTIONAL},
               {"past_value", GG_T | GG_OPTIONAL},
               {"past_sequence_length", GG_INDEX | GG_OPTIONAL},
               {"cache_indirection", GG_INDEX | GG_OPTIONAL}},
    .outputs = 4,
    .attributes = {GG_MASKED_ATTENTION_ATTRIBUTES},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
