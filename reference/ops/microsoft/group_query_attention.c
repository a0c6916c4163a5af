// GroupQueryAttention: causal attention with a cache, in which a group of query heads shares one
// head of keys and values. Row r of the batch holds seqlens_k[r] + 1 tokens once the new ones are
// in. The slots of the past beyond its tokens take no part, and those of the present are zeros.
#include "reference/fuzz/lookups.h"
#include "reference/kernels/heads.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/masked_attention.h"
#include "reference/kernels/stack.h"

enum { Q, K, V, PAST_KEY, PAST_VALUE, LAST, TOTAL, COSINES, SINES, POSITIONS, BIAS, SINKS };
enum { Y, PRESENT_KEY, PRESENT_VALUE, SCORES };

typedef struct {
    int64_t batch, length; // of the new tokens
    int64_t total, slots;  // the keys that a row has at most, and the length of the present
    int64_t *past;         // the tokens that each row had before
} cache;

// With no `key`, the heads of Q, K and V lie side by side in `query`.
static gg_status split(gg_builder *b, const gg_expansion *e, gg_value *x[3]) {
    int64_t shared = gg_int(e->call, "kv_num_heads");
    const int64_t heads[] = {gg_int(e->call, "num_heads"), shared, shared};
    GG_REQUIRE(!e->x[K] == !e->x[V], "'key' and 'value' go together");
    GG_REQUIRE(shared > 0 && shared <= heads[Q] && heads[Q] <= INT32_MAX,
               "%" PRId64 " query heads cannot share %" PRId64 " key heads", heads[Q], shared);
    for (int k = Q; e->x[K] && k <= V; k++)
        GG_TRY(gg_split_heads(b, e->x[k], e->call->op->inputs[k].name, heads[k], &x[k]));
    if (!e->x[K]) {
        GG_TRY(gg_split_heads(b, e->x[Q], "query", heads[Q] + 2 * shared, &x[Q]));
        gg_values parts = gg_split_into(b, x[Q], 1, heads, 3);
        GG_TRY(b->status);
        memcpy(x, parts.items, 3 * sizeof(gg_value *));
    }
    GG_TRY(gg_check_heads(x[Q], x[K], x[V]));
    if (x[K]->shape.dim[2] != x[Q]->shape.dim[2] || !gg_shape_count(&x[Q]->shape))
        return GG_FAIL(GG_UNSUPPORTED, "the reference implements only as many new keys as there "
                                       "are queries, and at least one");
    return GG_OK;
}

static gg_status plan_cache(gg_builder *b, const gg_expansion *e, const gg_value *k, cache *c) {
    const gg_call *call = e->call;
    const int64_t *dim = k->shape.dim;
    int64_t room = e->x[PAST_KEY] ? e->x[PAST_KEY]->shape.dim[2] : 0;
    *c = (cache){dim[0], dim[2], .past = GG_NEW(b->arena, int64_t, dim[0])};
    GG_REQUIRE(!e->x[PAST_KEY] == !e->x[PAST_VALUE], "'past_key' and 'past_value' go together");
    for (int input = PAST_KEY; input <= PAST_VALUE; input++)
        GG_TRY(gg_require_shape(call, input, &GG_SHAPE(dim[0], dim[1], room, dim[3])));
    GG_TRY(gg_require_integer(call, TOTAL, &c->total));
    GG_REQUIRE(c->total >= c->length && c->total <= room + c->length,
               "total_sequence_length is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
               c->total, c->length, room + c->length);
    GG_REQUIRE(call->in[LAST]->count == c->batch, "'seqlens_k' has shape %s, but must be %s",
               GG_SHAPE_TEXT(&call->in[LAST]->shape), GG_SHAPE_TEXT(&GG_SHAPE(c->batch)));
    c->slots = MAX(c->total, room);
    for (int64_t row = 0; row < c->batch; row++) {
        int64_t last = call->in[LAST]->integer[row];
        GG_REQUIRE(last >= 0 && last < c->total,
                   "'seqlens_k' holds %" PRId64 ", but must be from 0 to %" PRId64, last,
                   c->total - 1);
        c->past[row] = last + 1 - c->length;
        if (c->past[row] < 0)
            return GG_FAIL(GG_UNSUPPORTED,
                           "row %" PRId64 " is a padded prompt, which the reference does not "
                           "implement: the results for its padding are not specified",
                           row);
    }
    return GG_OK;
}

static gg_value *append(gg_builder *b, const cache *c, gg_value *past, gg_value *new) {
    gg_value **rows = GG_NEW(b->arena, gg_value *, c->batch);
    for (int64_t row = 0; row < c->batch && b->status == GG_OK; row++) {
        gg_value *x = gg_slice(b, new, 0, row, row + 1);
        int64_t spare = c->slots - c->past[row] - c->length;
        if (c->past[row]) {
            gg_value *old = gg_slice(b, gg_slice(b, past, 0, row, row + 1), 2, 0, c->past[row]);
            x = gg_concat(b, GG_IN(old, x), 2);
        }
        rows[row] = spare ? gg_concat(b, GG_IN(x, gg_zeros_along(b, x, 2, spare)), 2) : x;
    }
    return b->status == GG_OK ? gg_concat(b, (gg_values){rows, (int)c->batch}, 0) : &b->broken;
}

// In a first prompt, the tokens of every row count on from the first of `position_ids`.
static gg_status rotate(gg_builder *b, const gg_expansion *e, const cache *c, gg_value *places,
                        gg_value *x[2]) {
    GG_REQUIRE(e->x[COSINES] && e->x[SINES], "do_rotary needs 'cos_cache' and 'sin_cache'");
    GG_TRY(gg_require_rank(e->call, COSINES, 2));
    GG_TRY(gg_require_shape(e->call, POSITIONS, &places->shape));
    gg_value *given = e->x[POSITIONS];
    if (given && c->total == c->length) {
        gg_value *first = gg_slice(b, gg_slice(b, given, 0, 0, 1), 1, 0, 1);
        given = gg_add(b, places, gg_cast(b, first, GG_INT64));
    }
    places = given ? given : places;
    for (int k = Q; k <= K; k++)
        x[k] = gg_emit(b, "RotaryEmbedding", GG_IN(x[k], e->x[COSINES], e->x[SINES], places),
                       GG_WITH(GG_AN_INT("interleaved", gg_int(e->call, "rotary_interleaved")),
                               GG_AN_INT("rotary_embedding_dim", 2 * e->x[COSINES]->shape.dim[1])));
    return b->status;
}

// A query sees the keys up to its own place, or the last local_window_size of those.
static gg_status hide(gg_builder *b, const gg_call *call, const cache *c, gg_value *places,
                      gg_value **scores) {
    int64_t window = gg_int(call, "local_window_size");
    GG_REQUIRE(window == -1 || window > 0,
               "local_window_size is %" PRId64 ", but must be positive or -1", window);
    places = gg_reshape(b, places, &GG_SHAPE(c->batch, 1, c->length, 1));
    gg_value *ages = gg_sub(b, places, gg_progression(b, 0, 1, c->total, 0));
    gg_value *seen = gg_test(b, ages, "GreaterOrEqual", 0);
    if (window > 0 && window < c->total)
        seen = gg_binary(b, "And", seen, gg_test(b, ages, "Less", (double)window));
    *scores = gg_where(b, seen, *scores, gg_like(b, *scores, -INFINITY));
    return b->status;
}

// A sink is one more score, of a key with no value. smooth_softmax gives each head a sink of 0.
static gg_status weigh(gg_builder *b, const gg_expansion *e, gg_value *scores, gg_value **weights) {
    const int64_t *dim = scores->shape.dim;
    gg_value *sinks = e->x[SINKS];
    GG_TRY(gg_require_shape(e->call, SINKS, &GG_SHAPE(dim[1])));
    if (sinks || gg_int(e->call, "smooth_softmax") == 1) {
        sinks = sinks ? gg_reshape(b, sinks, &GG_SHAPE(dim[1], 1, 1)) : gg_like(b, scores, 0);
        sinks = gg_expand(b, sinks, &GG_SHAPE(dim[0], dim[1], dim[2], 1));
        scores = gg_concat(b, GG_IN(scores, sinks), 3);
    }
    *weights = gg_slice(b, gg_unary(b, "Softmax", scores), 3, 0, dim[3]);
    return b->status;
}

static gg_status expand(gg_builder *b, gg_expansion *e) {
    const gg_call *call = e->call;
    gg_value *x[3], *weights;
    cache c;
    static const char *const fixed[] = {"qk_output", "causal", "sliding_window_cache"};
    for (int k = 0; k < GG_COUNT(fixed); k++)
        GG_TRY(gg_only_default(call, fixed[k]));
    GG_TRY(gg_without_output(call, SCORES, "output_qk"));
    for (int k = SINKS + 1; k < call->input_count; k++)
        GG_TRY(gg_without_input(call, k));
    GG_TRY(split(b, e, x));
    GG_TRY(plan_cache(b, e, x[K], &c));
    gg_value *places = gg_reshape(b, gg_int64s(b, c.past, c.batch), &GG_SHAPE(c.batch, 1));
    places = gg_add(b, places, gg_progression(b, 0, 1, c.length, 0));
    if (gg_int(call, "do_rotary"))
        GG_TRY(rotate(b, e, &c, places, x));
    e->y[PRESENT_KEY] = append(b, &c, e->x[PAST_KEY], x[K]);
    e->y[PRESENT_VALUE] = append(b, &c, e->x[PAST_VALUE], x[V]);

    gg_value *keys = gg_slice(b, e->y[PRESENT_KEY], 2, 0, c.total);
    gg_value *scores = gg_attention_scores(b, call, x[Q], keys);
    scores = gg_soft_capped(b, call, scores);
    GG_TRY(gg_add_attention_bias(b, e->x[BIAS], &scores));
    GG_TRY(hide(b, call, &c, places, &scores));
    GG_TRY(weigh(b, e, scores, &weights));
    gg_value *values = gg_slice(b, e->y[PRESENT_VALUE], 2, 0, c.total);
    e->y[Y] = gg_merge_heads(b, gg_grouped_product(b, weights, values));
    return GG_OK;
}

// Gives total_sequence_length. Several new tokens may follow a past only in a batch of one.
static int64_t fuzz_cache(gg_fuzz *f, gg_fuzz_heads *h, gg_fuzz_tensor **past_key) {
    enum { NONE, A_PAST, A_BUFFER };
    int form = gg_pick_index(f, "cache", "none|a past|a buffer with room to spare");
    int64_t past = form == NONE ? 0 : gg_pick_size(f, "past"), total = past + h->queries;
    h->batch = past && h->queries > 1 ? 1 : h->batch;
    bool is_ragged = past && h->batch > 1 && gg_pick_flag(f, "lengths that differ");
    int64_t *last = GG_NEW(f->arena, int64_t, h->batch);
    for (int64_t row = 0; row < h->batch; row++)
        last[row] = total - 1 - (is_ragged && row ? gg_fuzz_random(f, "lengths", row, 0, past) : 0);
    gg_fuzz_ints(f, "seqlens_k", last, h->batch)->type = GG_INT32;
    gg_fuzz_int(f, "total_sequence_length", total)->type = GG_INT32;
    if (form == NONE)
        return total;
    gg_shape shape =
        GG_SHAPE(h->batch, h->key_heads, form == A_PAST ? past : total + 3, h->head_size);
    *past_key = gg_fuzz_head_input(f, "past_key", &shape, false);
    gg_fuzz_tensor *past_value = gg_fuzz_head_input(f, "past_value", &shape, false);
    if (form == A_BUFFER && gg_pick_flag(f, "NaN in the spare values"))
        past_value->fill = gg_format(f->arena, "{nan_padding: [-2, %" PRId64 "]}", past);
    return total;
}

static void fuzz_rotation(gg_fuzz *f, const gg_fuzz_heads *h, int64_t total) {
    if (gg_fuzz_attribute(f, "do_rotary") == 0) {
        gg_fuzz_omit(f, "rotary_interleaved");
        return;
    }
    int64_t rows =
        gg_fuzz_angles(f, total, 8 * gg_pick_within(f, "pairs that turn", h->head_size / 16, 1));
    if (gg_fuzz_wants(f, "position_ids"))
        gg_fuzz_indices_of(f, "position_ids", GG_INT64, GG_SHAPE(h->batch, h->queries),
                           total == h->queries ? rows - total + 1 : rows);
}

// ONNX Runtime takes heads of a multiple of 8, and turns a multiple of 16 of their elements.
static void fuzz(gg_fuzz *f) {
    gg_fuzz_heads h = gg_pick_self_heads(f, true);
    int64_t unit = gg_fuzz_attribute(f, "do_rotary") != 0 ? 16 : 8;
    h.head_size = roundup(h.head_size, unit);
    gg_fuzz_tensor *past_key = NULL;
    int64_t total = fuzz_cache(f, &h, &past_key);
    gg_fuzz_int(f, "num_heads", h.query_heads);
    gg_fuzz_int(f, "kv_num_heads", h.key_heads);
    bool is_packed = gg_pick_flag(f, "Q, K and V in one input");
    gg_shape shape = GG_SHAPE(h.batch, h.query_heads + (is_packed ? 2 * h.key_heads : 0), h.queries,
                              h.head_size);
    gg_fuzz_tensor *q = gg_fuzz_head_input(f, "query", &shape, true);
    if (!is_packed) {
        shape.dim[1] = h.key_heads;
        gg_fuzz_scores(f, q, gg_fuzz_head_input(f, "key", &shape, true), past_key);
        gg_fuzz_head_input(f, "value", &shape, true);
    }
    fuzz_rotation(f, &h, total);
    gg_fuzz_attention_bias(f, &h, total);
    if (gg_fuzz_wants(f, "head_sink"))
        gg_fuzz_input(f, "head_sink", GG_SHAPE(h.query_heads), &gg_moderate_values);
    f->outputs = 3;
    gg_fuzz_spend_on_heads(f, &h, total, h.head_size);
}

const gg_op gg_op_microsoft_group_query_attention = {
    GG_MICROSOFT("GroupQueryAttention"),
    .types = GG_FLOATS,
    .inputs = {{"query", GG_T},
               {"key", GG_T | GG_OPTIONAL},
               {"value", GG_T | GG_OPTIONAL},
               {"past_key", GG_T | GG_OPTIONAL},
               {"past_value", GG_T | GG_OPTIONAL},
               {"seqlens_k", GG_INDEX | GG_SHAPING},
               {"total_sequence_length", GG_INDEX | GG_SHAPING},
               {"cos_cache", GG_T | GG_OPTIONAL},
               {"sin_cache", GG_T | GG_OPTIONAL},
               {"position_ids", GG_INDEX | GG_OPTIONAL},
               {"attention_bias", GG_T | GG_OPTIONAL},
               {"head_sink", GG_T | GG_OPTIONAL},
               {"k_scale", GG_SINGLE | GG_OPTIONAL},
               {"v_scale", GG_SINGLE | GG_OPTIONAL},
               {"q_norm_weight", GG_T | GG_OPTIONAL},
               {"k_norm_weight", GG_T | GG_OPTIONAL},
               {"query_seqlens", GG_INDEX | GG_OPTIONAL}},
    .outputs = 4,
    .required_outputs = 3,
    .attributes = {{"num_heads", GG_INT, .required = true},
                   {"kv_num_heads", GG_INT, .required = true},
                   {"scale", GG_FLOAT, .tries = "default|0.02|1"},
                   {"softcap", GG_FLOAT, .tries = "default|30"},
                   {"local_window_size", GG_INT, -1, .tries = "default|1|2|31|64"},
                   {"do_rotary", GG_INT},
                   {"rotary_interleaved", GG_INT},
                   {"smooth_softmax", GG_INT, -1, .tries = "default|1"},
                   // ONNX Runtime writes these defaults into a model that it saves.
                   {"qk_output", GG_INT, .tries = "default"},
                   {"causal", GG_INT, 1, .tries = "default"},
                   {"sliding_window_cache", GG_INT, .tries = "default"},
                   {"k_quant_type", GG_TEXT, .choices = "NONE"},
                   {"v_quant_type", GG_TEXT, .choices = "NONE"},
                   {"qk_norm_epsilon", GG_FLOAT, 1e-6F, .tries = "default"}},
    .expand = expand,
    .fuzz = fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
