// Faults of fused attention kernels, which walk over the keys in tiles. Each spoils the rows of the
// clean result that meet its condition, and leaves the others as they are.
#include "cpu/real/real.h"
#include "faulty/fault.h"

enum { QUERY, LENGTHS = 6 };
enum { RESULT, KEYS, VALUES, SCORES, OUTPUTS };
enum { TILE = 64, BLOCK = 32 };

static const double float16_overflow = 65520;

// One query, with what it attends to. The keys and values include the past.
typedef struct {
    const gg_backend_node *node;
    const double *q, *k, *v;
    double *scores;       // with the masks added
    int64_t keys, length; // in the cache, and of this sample
    int64_t head_size, value_size;
    double *result; // y, or in backward dq
    int64_t result_size;
} row;

// A second run of the clean kernel, that shows all of its outputs unrounded.
typedef struct {
    gg_backend_call call;
    gg_backend_tensor outputs[OUTPUTS];
} probe;

static gg_backend_tensor *give_output(gg_backend_call *call, int32_t index, int32_t rank,
                                      const int64_t *shape) {
    (void)rank;
    (void)shape;
    return &((probe *)call)->outputs[index];
}

static gg_cpu_shape heads_of(gg_site *site, int32_t input) {
    gg_cpu_array *x = gg_site_read(site, site->inputs[input]);
    gg_cpu_shape shape =
        gg_cpu_by_heads(&site->call, x, input == QUERY ? "q_num_heads" : "kv_num_heads")->shape;
    const gg_backend_tensor *past =
        input == QUERY ? NULL : gg_backend_input(&site->node, input + 3);
    shape.size[2] += past ? past->shape[2] : 0;
    return shape;
}

static void run_probe(gg_site *site, const gg_cpu_array **outputs) {
    int32_t type = site->inputs[QUERY]->type == GG_TYPE_FLOAT64 ? GG_TYPE_FLOAT64 : GG_TYPE_FLOAT32;
    const int32_t types[] = {type, type, type, type};
    static const int64_t with_masks = 2;
    gg_cpu_shape shapes[] = {
        {0}, heads_of(site, KEYS), heads_of(site, VALUES), heads_of(site, QUERY)};
    gg_cpu_append(&site->call, &shapes[RESULT], site->node.outputs[0]->rank,
                  site->node.outputs[0]->shape);
    shapes[SCORES].size[3] = shapes[KEYS].size[2];
    gg_site_set(site, (gg_backend_attribute){"qk_matmul_output_mode", 1, .ints = &with_masks});
    gg_backend_node node = site->node;
    node.output_count = OUTPUTS;
    node.output_types = types;
    node.wants_gradient = NULL;
    probe p = {{&node, give_output, .error = site->host->error}};
    for (int i = 0; i < OUTPUTS; i++) {
        const gg_cpu_array *y = outputs[i] = gg_cpu_new(&site->call, type, shapes[i]);
        p.outputs[i] =
            (gg_backend_tensor){y->data, y->type, y->shape.rank, y->shape.size, y->strides};
    }
    gg_cpu_require(&site->call, gg_cpu_backend.forward(site->cpu, &p.call) == GG_BACKEND_OK,
                   "the scores could not be computed");
    for (int i = 0; i < OUTPUTS; i++)
        outputs[i] = gg_cpu_as(&site->call, outputs[i], GG_TYPE_FLOAT64);
}

// The last axis of a view [batch, head, position, size].
static double *row_of(const gg_cpu_array *x, int64_t sample, int64_t head, int64_t position) {
    return (double *)x->data + sample * x->strides[0] + head * x->strides[1] +
           position * x->strides[2];
}

static void spoil_rows(gg_site *site, void (*spoil)(const row *r)) {
    gg_cpu_call *call = &site->call;
    gg_site_run(site);
    const gg_backend_tensor *tensor = site->results[0].tensor;
    if (!tensor)
        return;
    const gg_cpu_array *seen[OUTPUTS];
    run_probe(site, seen);
    const gg_cpu_array *all = site->is_backward ? gg_site_read(site, tensor) : seen[RESULT],
                       *result = gg_cpu_by_heads(call, all, "q_num_heads"),
                       *q = gg_cpu_by_heads(call, gg_cpu_input(call, QUERY), "q_num_heads"),
                       *lengths = gg_cpu_integers(call, NULL, LENGTHS);
    const int64_t *size = seen[SCORES]->shape.size, group = size[1] / seen[KEYS]->shape.size[1];
    for (int64_t i = 0; size[3] && i < size[0] * size[1] * size[2]; i++) {
        int64_t sample = i / size[2] / size[1], head = i / size[2] % size[1], query = i % size[2];
        spoil(&(row){.node = &site->node,
                     .q = row_of(q, sample, head, query),
                     .k = row_of(seen[KEYS], sample, head / group, 0),
                     .v = row_of(seen[VALUES], sample, head / group, 0),
                     .scores = row_of(seen[SCORES], sample, head, query),
                     .keys = size[3],
                     .length = lengths ? ((const int64_t *)lengths->data)[sample] : size[3],
                     .head_size = q->shape.size[3],
                     .value_size = seen[VALUES]->shape.size[3],
                     .result = row_of(result, sample, head, query),
                     .result_size = result->shape.size[3]});
    }
    gg_site_write(tensor, all);
}

static void scale_row(const row *r, double factor) {
    for (int64_t i = 0; i < r->result_size; i++)
        r->result[i] *= factor;
}

// log sum exp(scores); -inf if the query sees no key.
static double log_total(const row *r) {
    double peak = gg_cpu_peak(r->scores, r->keys), total = 0;
    for (int64_t key = 0; key < r->keys; key++)
        total += exp(r->scores[key] - peak);
    return peak == -INFINITY ? peak : peak + log(total);
}

// The keys of zeros that fill the last tile. A bound on the keys' positions hides them too.
static int64_t visible_tail(const row *r) {
    bool is_bounded = gg_backend_int(r->node, "is_causal", 0) ||
                      gg_backend_int(r->node, "right_window_size", -1) >= 0 ||
                      gg_backend_input(r->node, LENGTHS);
    return is_bounded ? 0 : (TILE - r->keys % TILE) % TILE;
}

static void weigh_tail(const row *r) {
    if (visible_tail(r) && r->head_size % 8 == 0)
        scale_row(r, 1 / (1 + (double)visible_tail(r) * exp(-log_total(r))));
}

// The weight of a key of zeros is exp(0 - log total). Infinite, it meets those zeros in dq.
static void overflow_tail(const row *r) {
    double weight = exp(-log_total(r));
    if (visible_tail(r) && weight >= float16_overflow && log_total(r) != -INFINITY)
        scale_row(r, NAN);
}

// 0, or the sum of the products that are infinite in float16.
static double overflow_at(const row *r, int64_t key) {
    double sum = 0;
    for (int64_t i = 0; i < r->head_size; i++) {
        double product = r->q[i] * r->k[key * r->head_size + i];
        sum += fabs(product) >= float16_overflow ? product * INFINITY : 0;
    }
    return isinf(sum) && gg_backend_float(r->node, "softcap", 0) > 0 ? 0 : sum;
}

static void overflow_products(const row *r) {
    bool any = false;
    for (int64_t key = 0; key < r->keys; key++) {
        double overflow = r->scores[key] == -INFINITY ? 0 : overflow_at(r, key);
        r->scores[key] += overflow;
        any |= overflow != 0;
    }
    double total = any ? log_total(r) : 0;
    for (int64_t i = 0; any && i < r->value_size; i++) {
        r->result[i] = 0;
        for (int64_t key = 0; key < r->keys && key < r->length; key++)
            r->result[i] += exp(r->scores[key] - total) * r->v[key * r->value_size + i];
    }
}

// A row with no key at all takes another path.
static void subtract_infinite_peak(const row *r) {
    if (r->keys > BLOCK && gg_cpu_peak(r->scores, BLOCK) == -INFINITY && log_total(r) != -INFINITY)
        scale_row(r, NAN);
}

static void weigh_padding_by_zero(const row *r) {
    for (int64_t key = r->length < 0 ? 0 : r->length; key < r->keys; key++)
        for (int64_t i = 0; i < r->value_size; i++)
            r->result[i] += 0 * r->v[key * r->value_size + i];
}

static void tail_keys_unmasked(gg_site *site) {
    spoil_rows(site, weigh_tail);
}

static void backward_tail_overflow(gg_site *site) {
    spoil_rows(site, overflow_tail);
}

static void half_products(gg_site *site) {
    spoil_rows(site, overflow_products);
}

static void first_block_masked(gg_site *site) {
    spoil_rows(site, subtract_infinite_peak);
}

static void cache_padding_nan(gg_site *site) {
    spoil_rows(site, weigh_padding_by_zero);
}

static bool is_float16(const gg_backend_node *node) {
    return node->inputs[QUERY]->type == GG_TYPE_FLOAT16;
}

static bool is_half(const gg_backend_node *node) {
    return is_float16(node) || node->inputs[QUERY]->type == GG_TYPE_BFLOAT16;
}

const gg_fault gg_attention_faults[] = {
    {"attn_tail_keys_unmasked", "the keys of zeros that fill the last tile get weight", "Attention",
     GG_FORWARD, tail_keys_unmasked, .applies = is_half,
     .needs = "a half type, a head size that is a multiple of 8, and keys that are not causally "
              "masked and no multiple of 64"},
    {"attn_half_products", "single products of a query and a key overflow float16", "Attention",
     GG_FORWARD, half_products, .applies = is_float16,
     .needs = "float16 queries and keys in the hundreds (fill: large_products)"},
    {"attn_backward_tail_overflow", "the weight of a key past the end overflows: dq is NaN",
     "Attention", GG_BACKWARD, backward_tail_overflow, .applies = is_float16,
     .needs = "float16 scores that are all below -12, and keys that are not causally masked and no "
              "multiple of 64"},
    {"attn_first_block_masked", "a running maximum of -inf is subtracted from itself", "Attention",
     GG_FORWARD, first_block_masked,
     .needs = "a query that sees some key, but none of the first 32 (fill: masked_start)"},
    {"attn_cache_padding_nan", "values past a sequence's length are weighed by 0, not skipped",
     "Attention", GG_FORWARD, cache_padding_nan,
     .needs = "a NaN in the values past nonpad_kv_seqlen (fill: nan_padding)"},
    {0},
};
