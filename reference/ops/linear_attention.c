// LinearAttention. For each token, with a state S of [key size, value size] for each value head:
//   S = exp(decay) S            if the rule is gated
//   v = beta (v - k S)          if it is a delta rule
//   S = S + k^T v,  output = scale q S
#include "reference/fuzz/heads.h"
#include "reference/fuzz/products.h"
#include "reference/kernels/heads.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"

enum { QUERY, KEY, VALUE, PAST_STATE, DECAY, BETA, INPUT_COUNT };

static gg_status check_rule(const gg_expansion *e) {
    const char *rule = gg_text(e->call, "update_rule");
    bool gated = strstr(rule, "gated"), delta = strstr(rule, "delta");
    GG_REQUIRE(gated == (e->x[DECAY] != NULL), "the rule '%s' takes %s 'decay'", rule,
               gated ? "a" : "no");
    GG_REQUIRE(delta == (e->x[BETA] != NULL), "the rule '%s' takes %s 'beta'", rule,
               delta ? "a" : "no");
    return GG_OK;
}

// `decay` and `beta` each come in two widths.
static gg_status check_gate(const gg_expansion *e, int input, int64_t width, int64_t other_width) {
    const gg_value *gate = e->x[input];
    const int64_t *dim = e->x[KEY]->shape.dim;
    GG_TRY(gg_require_rank(e->call, input, 3));
    if (gate && gate->shape.dim[2] == other_width)
        width = other_width;
    return gg_require_shape(e->call, input, &GG_SHAPE(dim[0], dim[1], width));
}

// Each head `times` over, the copies side by side.
static gg_value *repeat_heads(gg_builder *b, gg_value *x, int64_t times) {
    const int64_t *dim = x->shape.dim;
    if (times == 1)
        return x;
    gg_value *single = gg_reshape(b, x, &GG_SHAPE(dim[0], dim[1], 1, dim[2], dim[3]));
    gg_value *copies = gg_expand(b, single, &GG_SHAPE(dim[0], dim[1], times, dim[2], dim[3]));
    return gg_reshape(b, copies, &GG_SHAPE(dim[0], dim[1] * times, dim[2], dim[3]));
}

// Each input but the state as [batch, heads, length, size].
static gg_status unpack(gg_builder *b, const gg_expansion *e, gg_value **x) {
    int64_t heads = gg_int(e->call, "kv_num_heads");
    GG_TRY(gg_split_heads(b, e->x[QUERY], "query", gg_int(e->call, "q_num_heads"), &x[QUERY]));
    GG_TRY(gg_split_heads(b, e->x[KEY], "key", heads, &x[KEY]));
    int64_t value_heads = gg_has(e->call, "v_num_heads") ? gg_int(e->call, "v_num_heads") : 0;
    GG_REQUIRE(!value_heads || (value_heads > 0 && value_heads % heads == 0 &&
                                gg_int(e->call, "q_num_heads") == heads),
               "v_num_heads is %" PRId64 ", but must be 0, or a positive multiple of kv_num_heads "
               "with as many query heads as key heads",
               value_heads);
    int64_t times = value_heads ? value_heads / heads : 1;
    heads *= times;
    GG_TRY(gg_split_heads(b, e->x[VALUE], "value", heads, &x[VALUE]));
    x[QUERY] = repeat_heads(b, x[QUERY], times);
    x[KEY] = repeat_heads(b, x[KEY], times);
    GG_TRY(b->status);
    GG_TRY(gg_check_heads(x[QUERY], x[KEY], x[VALUE]));
    GG_TRY(gg_require_shape(
        e->call, QUERY,
        &GG_SHAPE(x[KEY]->shape.dim[0], x[KEY]->shape.dim[2], e->x[QUERY]->shape.dim[2])));
    GG_TRY(check_gate(e, DECAY, heads, heads * x[KEY]->shape.dim[3]));
    GG_TRY(check_gate(e, BETA, heads, 1));
    if (e->x[DECAY])
        GG_TRY(gg_split_heads(b, e->x[DECAY], "decay", heads, &x[DECAY]));
    if (e->x[BETA])
        GG_TRY(gg_split_heads(b, e->x[BETA], "beta", e->x[BETA]->shape.dim[2], &x[BETA]));
    return GG_OK;
}

// A token's vectors are rows.
static gg_value *take_token(gg_builder *b, const gg_values *tokens, int t, gg_value **state) {
    gg_value *k = tokens[KEY].items[t], *v = tokens[VALUE].items[t];
    if (tokens[DECAY].count)
        *state = gg_mul(b, *state, gg_swap_axes(b, tokens[DECAY].items[t], 2, 3));
    if (tokens[BETA].count)
        v = gg_mul(b, tokens[BETA].items[t], gg_sub(b, v, gg_binary(b, "MatMul", k, *state)));
    *state = gg_add(b, *state, gg_mul(b, gg_swap_axes(b, k, 2, 3), v));
    return gg_grouped_product(b, tokens[QUERY].items[t], *state);
}

// The arithmetic is in the wider of the activations' type and the state's.
static gg_status linear_attention_expand(gg_builder *b, gg_expansion *e) {
    gg_value *x[INPUT_COUNT] = {0}, *past = e->x[PAST_STATE];
    bool wants_states = gg_wants_output(e->call, 2);
    GG_REQUIRE(!wants_states || e->call->version >= 29, "the output 'states' needs opset 29");
    GG_TRY(check_rule(e));
    GG_TRY(unpack(b, e, x));
    const int64_t *keys = x[KEY]->shape.dim;
    gg_shape state_shape = GG_SHAPE(keys[0], keys[1], keys[3], x[VALUE]->shape.dim[3]);
    GG_TRY(gg_require_shape(e->call, PAST_STATE, &state_shape));
    gg_dtype type = x[QUERY]->type, state_type = past ? past->type : type;
    gg_dtype wide = gg_unit_roundoff(state_type) < gg_unit_roundoff(type) ? state_type : type;
    double scale = gg_float(e->call, "scale");

    gg_values tokens[INPUT_COUNT] = {0};
    for (int i = 0; i < INPUT_COUNT; i++) {
        if (!x[i])
            continue;
        gg_value *all = gg_cast(b, x[i], wide);
        if (i == QUERY)
            all = gg_scale(b, all, scale != 0 ? scale : 1 / sqrt((double)keys[3]));
        tokens[i] = gg_split_every(b, i == DECAY ? gg_unary(b, "Exp", all) : all, 2, 1);
    }
    int length = tokens[KEY].count;
    gg_value *state = past ? gg_cast(b, past, wide) : gg_filled(b, wide, &state_shape, 0);
    gg_value **outputs = GG_NEW(b->arena, gg_value *, length);
    gg_value **states = GG_NEW(b->arena, gg_value *, length);
    for (int t = 0; t < length && b->status == GG_OK; t++) {
        outputs[t] = take_token(b, tokens, t, &state);
        states[t] = state;
    }
    GG_TRY(b->status);
    gg_value *output = length ? gg_concat(b, (gg_values){outputs, length}, 2)
                              : gg_zeros_along(b, x[QUERY], 3, state_shape.dim[3]);
    e->y[0] = gg_cast(b, gg_merge_heads(b, output), type);
    e->y[1] = gg_cast(b, state, state_type);
    if (wants_states)
        e->y[2] = length
                      ? gg_cast(b, gg_stack(b, (gg_values){states, length}, 1), state_type)
                      : gg_filled(b, state_type,
                                  &GG_SHAPE(keys[0], 0, keys[1], keys[3], state_shape.dim[3]), 0);
    return GG_OK;
}

static void fuzz_gates(gg_fuzz *f, const gg_fuzz_heads *h, int64_t heads) {
    static const gg_fills
        decays =
            {"{uniform: [-1, 0]}|{uniform: [-0.02, 0]}|{uniform: [-30, -10]}|{choice: [0, -100]}",
             .is_free = true},
        betas = {"{uniform: [0, 1]}|{choice: [0, 1]}"};
    bool is_gated = gg_fuzz_attribute_is(f, "update_rule", "gated"),
         is_delta = gg_fuzz_attribute_is(f, "update_rule", "delta");
    if (gg_fuzz_attribute_is(f, "update_rule", "linear"))
        return;
    if (!is_delta) {
        int64_t each = gg_pick_flag(f, "a decay for each element of a key") ? h->head_size : 1;
        gg_fuzz_input(f, "decay", GG_SHAPE(h->batch, h->queries, heads * each), &decays);
    }
    if (!is_gated) {
        int64_t width = gg_pick_flag(f, "one beta for all heads") ? 1 : heads;
        gg_fuzz_input(f, "beta", GG_SHAPE(h->batch, h->queries, width), &betas);
    }
}

// The delta rule is stable only for keys of a length under sqrt(2).
static void linear_attention_fuzz(gg_fuzz *f) {
    gg_fuzz_heads h = gg_pick_self_heads(f, true);
    int64_t width = gg_pick_value_size(f, &h), heads = h.key_heads;
    if (h.query_heads == heads && gg_fuzz_wants(f, "v_num_heads")) {
        heads *= gg_pick_int(f, "value heads for a key head", "2|1|3");
        gg_fuzz_int(f, "v_num_heads", heads);
    }
    gg_fuzz_omit(f, "v_num_heads");
    gg_fuzz_int(f, "q_num_heads", h.query_heads);
    gg_fuzz_int(f, "kv_num_heads", h.key_heads);
    gg_fuzz_input(f, "query", GG_SHAPE(h.batch, h.queries, h.query_heads * h.head_size),
                  &gg_moderate_values);
    gg_fuzz_weights(f, "key", GG_SHAPE(h.batch, h.queries, h.key_heads * h.head_size),
                    2 * h.head_size);
    gg_fuzz_input(f, "value", GG_SHAPE(h.batch, h.queries, heads * width), &gg_moderate_values);
    if (gg_fuzz_wants(f, "past_state"))
        gg_fuzz_input(f, "past_state", GG_SHAPE(h.batch, heads, h.head_size, width),
                      &gg_moderate_values)
            ->type =
            f->type != GG_FLOAT32 && gg_pick_flag(f, "a state in float32") ? GG_FLOAT32 : f->type;
    fuzz_gates(f, &h, heads);
    gg_fuzz_spend_on_steps(f, h.queries);
    f->outputs = 2 + (f->version >= 29 && gg_pick_flag(f, "states"));
}

const gg_op gg_op_linear_attention = {
    .name = "LinearAttention",
    .versions = {27, 29},
    .types = GG_FLOATS,
    .inputs = {{"query", GG_T},
               {"key", GG_T},
               {"value", GG_T},
               {"past_state", GG_REAL | GG_OPTIONAL},
               {"decay", GG_T | GG_OPTIONAL},
               {"beta", GG_T | GG_OPTIONAL}},
    .outputs = 3,
    .required_outputs = 2,
    .attributes = {{"chunk_size", GG_INT, 64, .tries = "default|1|2|16"},
                   {"kv_num_heads", GG_INT, .required = true},
                   {"q_num_heads", GG_INT, .required = true},
                   {"scale", GG_FLOAT, .tries = "default|0.02|1"},
                   {"update_rule", GG_TEXT, .choices = "gated_delta|linear|gated|delta"},
                   {"v_num_heads", GG_INT, .since = 29}},
    .expand = linear_attention_expand,
    .fuzz = linear_attention_fuzz,
    .fuzz_types = GG_SHORT_FLOATS,
};
