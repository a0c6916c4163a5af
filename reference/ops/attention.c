// Attention and FlexAttention: Y = softmax(scale Q K^T + bias) V, where a group of query heads may
// share one head of keys and values. In Attention, a query that may see no key gives zeros.
#include "reference/fuzz/heads.h"
#include "reference/kernels/heads.h"
#include "reference/kernels/indexing.h"
#include "reference/kernels/kit.h"
#include "reference/program/trace.h"

enum { Q, K, V, MASK, PAST_KEY, PAST_VALUE, LENGTHS };
enum { Y, PRESENT_KEY, PRESENT_VALUE, STAGE };

// The queries are scaled first, so that the product stays within the range of float16.
static gg_value *scores_of(gg_builder *b, const gg_call *call, gg_value *q, gg_value *k) {
    double scale =
        gg_has(call, "scale") ? gg_float(call, "scale") : 1 / sqrt((double)q->shape.dim[3]);
    return gg_grouped_product(b, gg_scale(b, q, scale), gg_swap_axes(b, k, 2, 3));
}

static gg_status unpack(gg_builder *b, const gg_expansion *e, int input, const char *attribute,
                        gg_value **x) {
    const gg_call *call = e->call;
    int64_t heads = gg_int(call, attribute);
    *x = e->x[input];
    if (e->x[Q]->shape.rank == 3) {
        GG_REQUIRE(gg_has(call, attribute), "inputs of rank 3 need the attribute '%s'", attribute);
        return gg_split_heads(b, *x, call->op->inputs[input].name, heads, x);
    }
    GG_TRY(gg_require_rank(e->call, input, 4));
    GG_REQUIRE(!gg_has(call, attribute) || heads == (*x)->shape.dim[1],
               "%s is %" PRId64 ", but '%s' has shape %s", attribute, heads,
               call->op->inputs[input].name, GG_SHAPE_TEXT(&(*x)->shape));
    return GG_OK;
}

static gg_status prepend_past(gg_builder *b, const gg_expansion *e, int input, int64_t past,
                              gg_value **x) {
    const int64_t *dim = (*x)->shape.dim;
    GG_TRY(gg_require_shape(e->call, input, &GG_SHAPE(dim[0], dim[1], past, dim[3])));
    if (e->x[input])
        *x = gg_concat(b, GG_IN(e->x[input], *x), 2);
    return b->status;
}

static gg_value *bias_of(gg_builder *b, gg_value *allowed, gg_dtype type) {
    return gg_where(b, allowed, gg_scalar(b, type, 0), gg_scalar(b, type, -INFINITY));
}

// A mask that is short of keys, other than one that broadcasts, is padded with -inf.
static gg_status mask_bias(gg_builder *b, gg_value *mask, const gg_value *scores,
                           gg_value **result) {
    const gg_shape *whole = &scores->shape;
    gg_dtype type = scores->type;
    gg_shape padded = mask->shape;
    int last = padded.rank - 1;
    int64_t missing = last < 0 || padded.dim[last] == 1 ? 0 : whole->dim[3] - padded.dim[last];
    if (missing > 0)
        padded.dim[last] += missing;
    GG_REQUIRE(gg_shape_broadcasts_to(&padded, whole),
               "'attn_mask' has shape %s, which does not broadcast to %s",
               GG_SHAPE_TEXT(&mask->shape), GG_SHAPE_TEXT(whole));
    gg_value *bias = mask->type == GG_BOOL ? bias_of(b, mask, type) : gg_cast(b, mask, type);
    if (missing > 0) {
        padded.dim[last] = missing;
        bias = gg_concat(b, GG_IN(bias, gg_filled(b, type, &padded, -INFINITY)), last);
    }
    *result = bias;
    return GG_OK;
}

static gg_value *lengths_of(gg_builder *b, const gg_expansion *e) {
    return gg_reshape(b, gg_cast(b, e->x[LENGTHS], GG_INT64),
                      &GG_SHAPE(e->x[Q]->shape.dim[0], 1, 1, 1));
}

// Slots past a sample's length were never written, and may hold NaN. They become zeros.
static gg_value *written_slots(gg_builder *b, const gg_expansion *e, gg_value *cache) {
    if (!e->x[LENGTHS])
        return cache;
    gg_value *slots = gg_progression(b, 0, 1, cache->shape.dim[2], 1);
    return gg_only_where(b, gg_binary(b, "Less", slots, lengths_of(b, e)), cache);
}

// The position of each query, plus `shift`. The queries follow the past, or else end at their
// sample's length.
static gg_value *positions(gg_builder *b, const gg_expansion *e, int64_t past, int64_t queries,
                           int64_t shift) {
    if (e->x[LENGTHS] && !e->x[PAST_KEY])
        return gg_add(b, lengths_of(b, e), gg_progression(b, shift - queries, 1, queries, 1));
    return gg_progression(b, past + shift, 1, queries, 1);
}

// -1 leaves that side unbounded.
static int64_t window(const gg_call *call, const char *side) {
    return gg_has(call, side) ? gg_int(call, side) : -1;
}

static gg_value *both(gg_builder *b, gg_value *first, gg_value *second) {
    return first ? gg_binary(b, "And", first, second) : second;
}

// A query at p sees the keys from p - left to p + right, and is_causal makes right 0. NULL if each
// query sees every key.
static gg_value *keys_in_sight(gg_builder *b, const gg_expansion *e, int64_t past,
                               const int64_t *dim) {
    int64_t left = window(e->call, "left_window_size"), widest = dim[2] + dim[3];
    int64_t right = gg_int(e->call, "is_causal") ? 0 : window(e->call, "right_window_size");
    if (!e->x[LENGTHS] && left < 0 && right < 0)
        return NULL;
    gg_value *keys = gg_progression(b, 0, 1, dim[3], 0);
    gg_value *seen = e->x[LENGTHS] ? gg_binary(b, "Less", keys, lengths_of(b, e)) : NULL;
    if (right >= 0)
        seen =
            both(b, seen,
                 gg_binary(b, "Less", keys, positions(b, e, past, dim[2], MIN(right, widest) + 1)));
    if (left >= 0)
        seen =
            both(b, seen,
                 gg_binary(b, "Less", positions(b, e, past, dim[2], -MIN(left, widest) - 1), keys));
    return seen;
}

// Whether a row's bias is anywhere other than -inf. The scores have no say.
static gg_value *sees_a_key(gg_builder *b, gg_value *bias) {
    gg_value *hidden =
        gg_emit(b, "IsInf", GG_IN(gg_widen(b, bias)), GG_WITH(GG_AN_INT("detect_positive", 0)));
    gg_value *seen = gg_cast(b, gg_unary(b, "Not", hidden), GG_INT32);
    int rank = seen->shape.rank;
    return gg_cast(b, gg_reduce(b, "ReduceSum", seen, rank ? 1U << (rank - 1) : 0), GG_BOOL);
}

// `live` marks the rows that see a key, and stays NULL where all must.
static gg_status add_biases(gg_builder *b, const gg_expansion *e, int64_t past, gg_value **scores,
                            gg_value **live) {
    GG_TRY(b->status);
    gg_value *bias = NULL, *seen = keys_in_sight(b, e, past, (*scores)->shape.dim);
    if (e->x[MASK])
        GG_TRY(mask_bias(b, e->x[MASK], *scores, &bias));
    if (seen)
        bias = gg_add(b, bias, bias_of(b, seen, (*scores)->type));
    if (e->x[MASK] || e->x[LENGTHS] || window(e->call, "left_window_size") >= 0)
        *live = sees_a_key(b, bias);
    *scores = gg_add(b, *scores, bias);
    return GG_OK;
}

// The four stages are what qk_matmul_output_mode chooses from. A softmax_precision that is wider
// than the input changes only the rounding.
static gg_status weigh(gg_builder *b, const gg_expansion *e, int64_t past, gg_value *stages[4]) {
    gg_dtype type = e->x[Q]->type, narrow;
    GG_TRY(gg_type_attribute(e->call, "softmax_precision", GG_FLOATS, type, &narrow));
    if (gg_unit_roundoff(narrow) < gg_unit_roundoff(type))
        narrow = type;
    stages[2] = stages[1] = gg_soft_capped(b, e->call, stages[0]);
    gg_value *live = NULL;
    GG_TRY(add_biases(b, e, past, &stages[2], &live));
    gg_value *logits = live ? gg_only_where(b, live, stages[2]) : stages[2];
    gg_value *weights = gg_cast(b, gg_unary(b, "Softmax", gg_cast(b, logits, narrow)), type);
    stages[3] = live ? gg_only_where(b, live, weights) : weights;
    return GG_OK;
}

static gg_status attention_expand(gg_builder *b, gg_expansion *e) {
    int64_t mode = gg_int(e->call, "qk_matmul_output_mode");
    GG_REQUIRE(mode >= 0 && mode <= 3,
               "qk_matmul_output_mode is %" PRId64 ", but must be from 0 to 3", mode);
    GG_REQUIRE(!e->x[PAST_KEY] == !e->x[PAST_VALUE], "'past_key' and 'past_value' go together");
    GG_REQUIRE(window(e->call, "left_window_size") >= -1 &&
                   window(e->call, "right_window_size") >= -1,
               "left_window_size and right_window_size must each be -1 or more");
    gg_value *q, *k, *v;
    GG_TRY(unpack(b, e, Q, "q_num_heads", &q));
    GG_TRY(unpack(b, e, K, "kv_num_heads", &k));
    GG_TRY(unpack(b, e, V, "kv_num_heads", &v));
    GG_TRY(gg_check_heads(q, k, v));
    GG_TRY(gg_require_rank(e->call, PAST_KEY, 4));
    int64_t past = e->x[PAST_KEY] ? e->x[PAST_KEY]->shape.dim[2] : 0;
    GG_TRY(prepend_past(b, e, PAST_KEY, past, &k));
    GG_TRY(prepend_past(b, e, PAST_VALUE, past, &v));
    GG_TRY(gg_require_lengths(e, LENGTHS, k->shape.dim[0], k->shape.dim[2]));

    gg_value *stages[4] = {scores_of(b, e->call, q, written_slots(b, e, k))};
    GG_TRY(weigh(b, e, past, stages));
    gg_value *y = gg_grouped_product(b, stages[3], gg_cast(b, written_slots(b, e, v), q->type));
    e->y[Y] = e->x[Q]->shape.rank == 3 ? gg_merge_heads(b, y) : y;
    e->y[PRESENT_KEY] = k;
    e->y[PRESENT_VALUE] = v;
    if (e->x[LENGTHS] && mode < 2 && gg_wants_output(e->call, STAGE)) { // these show every slot
        stages[0] = scores_of(b, e->call, q, k);
        stages[1] = gg_soft_capped(b, e->call, stages[0]);
    }
    e->y[STAGE] = stages[mode];
    return GG_OK;
}

static void fuzz_mask(gg_fuzz *f, const gg_fuzz_heads *h, int64_t keys) {
    const gg_shape shapes[] = {{0},
                               GG_SHAPE(h->queries, keys),
                               GG_SHAPE(h->batch, 1, h->queries, keys),
                               GG_SHAPE(h->batch, 1, 1, keys),
                               GG_SHAPE(h->batch, h->query_heads, h->queries, keys)};
    int form = gg_pick_index(f, "mask", "none|one for all|for each sample|of keys|for each head");
    if (form)
        gg_fuzz_input(f, "attn_mask", shapes[form], &gg_mask_values)->type =
            gg_pick_flag(f, "a boolean mask") ? GG_BOOL : f->type;
}

// The longest sample decides where the slots begin that were never written.
static void fuzz_lengths(gg_fuzz *f, const gg_fuzz_heads *h, gg_fuzz_tensor *k, gg_fuzz_tensor *v) {
    int64_t lengths[3], longest = gg_pick_within(f, "length", h->keys, MIN(h->queries, h->keys));
    for (int i = 0; i < h->batch; i++)
        lengths[i] =
            i ? gg_fuzz_random(f, "lengths", i, MIN(h->queries, longest), longest) : longest;
    gg_fuzz_ints(f, "nonpad_kv_seqlen", lengths, h->batch);
    int spoiled = gg_pick_index(f, "padding", "numbers|NaN in the values|NaN in keys and values");
    const char *padded = gg_format(f->arena, "{nan_padding: [-2, %" PRId64 "]}", longest);
    v->fill = spoiled ? padded : NULL;
    k->fill = spoiled == 2 ? padded : k->fill;
}

static void attention_fuzz(gg_fuzz *f) {
    gg_fuzz_heads h = gg_pick_heads(f, true);
    int64_t width = gg_pick_value_size(f, &h);
    bool is_merged = gg_pick_flag(f, "rank 3");
    const char *cache =
        gg_pick(f, "cache", f->version < 24 ? "none|a past" : "none|a past|lengths");
    int64_t past = gg_equal(cache, "a past") ? gg_pick_size(f, "past") : 0;
    gg_fuzz_tensor *q = gg_fuzz_head_input(
        f, "Q", &GG_SHAPE(h.batch, h.query_heads, h.queries, h.head_size), is_merged);
    gg_fuzz_tensor *k =
        gg_fuzz_head_input(f, "K", &GG_SHAPE(h.batch, h.key_heads, h.keys, h.head_size), is_merged);
    gg_fuzz_tensor *v =
        gg_fuzz_head_input(f, "V", &GG_SHAPE(h.batch, h.key_heads, h.keys, width), is_merged);
    gg_fuzz_tensor *past_key = NULL;
    if (is_merged) {
        gg_fuzz_int(f, "q_num_heads", h.query_heads);
        gg_fuzz_int(f, "kv_num_heads", h.key_heads);
    }
    if (gg_equal(cache, "a past")) {
        past_key = gg_fuzz_head_input(f, "past_key",
                                      &GG_SHAPE(h.batch, h.key_heads, past, h.head_size), false);
        gg_fuzz_head_input(f, "past_value", &GG_SHAPE(h.batch, h.key_heads, past, width), false);
    }
    gg_fuzz_scores(f, q, k, past_key);
    if (gg_equal(cache, "lengths"))
        fuzz_lengths(f, &h, k, v);
    fuzz_mask(f, &h, past + h.keys);
    f->outputs = !past_key ? 1 : gg_pick_rare_flag(f, "the scores as an output", 3) ? 4 : 3;
    if (f->outputs < 4)
        gg_fuzz_omit(f, "qk_matmul_output_mode");
    gg_fuzz_spend_on_heads(f, &h, past + h.keys, width);
}

const gg_op gg_op_attention = {
    .name = "Attention",
    .versions = {23, 24, 25},
    .types = GG_FLOATS,
    .inputs = {{"Q", GG_T},
               {"K", GG_T},
               {"V", GG_REAL},
               {"attn_mask", GG_ANY | GG_OPTIONAL},
               {"past_key", GG_T | GG_OPTIONAL},
               {"past_value", GG_REAL | GG_OPTIONAL},
               {"nonpad_kv_seqlen", GG_INDEX | GG_OPTIONAL, .since = 24}},
    .outputs = 4,
    .attributes = {{"is_causal", GG_INT},
                   {"kv_num_heads", GG_INT, .no_default = true},
                   {"left_window_size", GG_INT, -1, .since = 25, .tries = "default|0|2|31|64"},
                   {"right_window_size", GG_INT, -1, .since = 25, .tries = "default|0|3"},
                   {"q_num_heads", GG_INT, .no_default = true},
                   {"qk_matmul_output_mode", GG_INT, .tries = "default|1|2|3"},
                   {"scale", GG_FLOAT, .no_default = true, .tries = "default|0.02|1"},
                   {"softcap", GG_FLOAT, .tries = "default|30"},
                   {"softmax_precision", GG_INT, .no_default = true, .tries = "default|float32"}},
    .expand = attention_expand,
    .fuzz = attention_fuzz,
};

// A subgraph takes the type that it declares, which follows the case's, or else `type`.
static gg_status modify(gg_builder *b, const gg_expansion *e, const char *name, gg_dtype type,
                        gg_value **x) {
    const gg_graph *graph = gg_same(e->call, name).graph;
    if (!graph)
        return GG_OK;
    GG_REQUIRE(graph->input_count == 1 && graph->output_count == 1,
               "%s has %d inputs and %d outputs, but needs one of each", name, graph->input_count,
               graph->output_count);
    gg_value *before = gg_cast(b, *x, gg_is_real(graph->inputs->type) ? graph->inputs->type : type);
    GG_TRY(gg_trace_subgraph(b, e, graph, name, GG_IN(before), x));
    GG_REQUIRE((*x)->kind == GG_KIND_TENSOR && (*x)->type == before->type &&
                   gg_shape_equal(&(*x)->shape, &before->shape),
               "%s gives %s, but must give %s", name,
               gg_type_text(b->arena, (*x)->type, &(*x)->shape),
               gg_type_text(b->arena, before->type, &before->shape));
    return GG_OK;
}

static gg_status flex_expand(gg_builder *b, gg_expansion *e) {
    gg_dtype type = e->x[Q]->type, inner = type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32;
    GG_TRY(gg_check_heads(e->x[Q], e->x[K], e->x[V]));
    GG_TRY(gg_type_attribute(e->call, "softmax_precision", GG_FLOATS, inner, &inner));
    gg_value *x = scores_of(b, e->call, e->x[Q], e->x[K]);
    if (gg_unit_roundoff(inner) > gg_unit_roundoff(type))
        x = gg_cast(b, x, inner);
    GG_TRY(modify(b, e, "score_mod", inner, &x));
    x = gg_unary(b, "Softmax", x);
    GG_TRY(modify(b, e, "prob_mod", inner, &x));
    e->y[0] = gg_grouped_product(b, gg_cast(b, x, type), e->x[V]);
    return GG_OK;
}

// A subgraph reads a tensor of the case, in the type of the softmax.
static void fuzz_modifier(gg_fuzz *f, const char *name, const char *nodes, const char *operand) {
    gg_attribute modifier =
        gg_fuzz_subgraph(f, name, "s", "t", gg_format(f->arena, "%s %s", nodes, operand));
    gg_graph *graph = (gg_graph *)modifier.graph;
    graph->inputs->type = graph->outputs->type = f->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32;
    gg_fuzz_set(f, modifier);
}

static void flex_fuzz(gg_fuzz *f) {
    enum { NONE, CAPPED, BIASED };
    gg_fuzz_heads h = gg_pick_heads(f, true);
    int64_t width = gg_pick_value_size(f, &h);
    gg_dtype inner = f->type == GG_FLOAT64 ? GG_FLOAT64 : GG_FLOAT32;
    gg_fuzz_tensor *q = gg_fuzz_head_input(
        f, "Q", &GG_SHAPE(h.batch, h.query_heads, h.queries, h.head_size), false);
    gg_fuzz_scores(
        f, q,
        gg_fuzz_head_input(f, "K", &GG_SHAPE(h.batch, h.key_heads, h.keys, h.head_size), false),
        NULL);
    gg_fuzz_head_input(f, "V", &GG_SHAPE(h.batch, h.key_heads, h.keys, width), false);
    static const gg_fills biases = {"default|masked_end|masked_start", .is_free = true};
    gg_shape scores = GG_SHAPE(h.queries, h.keys);
    int form = gg_pick_index(f, "score_mod", "none|a cap|a bias");
    if (form == CAPPED)
        fuzz_modifier(f, "score_mod", "t = Tanh", "s");
    if (form == BIASED)
        fuzz_modifier(f, "score_mod", "t = Add s",
                      gg_fuzz_tensor_of(f, "bias", inner, scores, &biases)->name);
    if (gg_fuzz_wants(f, "prob_mod"))
        fuzz_modifier(f, "prob_mod", "t = Mul s",
                      gg_fuzz_tensor_of(f, "factors", inner, scores, &gg_moderate_values)->name);
    gg_fuzz_spend_on_heads(f, &h, h.keys, width);
}

const gg_op gg_op_flex_attention = {
    .name = "FlexAttention",
    .domain = "ai.onnx.preview",
    .versions = {1},
    .types = GG_FLOATS,
    .inputs = {{"Q", GG_T}, {"K", GG_T}, {"V", GG_T}},
    .attributes = {{"prob_mod", GG_GRAPH},
                   {"scale", GG_FLOAT, .no_default = true, .tries = "default|0.02|1"},
                   {"score_mod", GG_GRAPH},
                   {"softmax_precision", GG_INT, .no_default = true}},
    .expand = flex_expand,
    .unfold = flex_expand,
    .fuzz = flex_fuzz,
};
