// TfIdfVectorizer, on integers: counts how often each n-gram of a pool occurs in each row, its
// items evenly spaced with up to `max_skip_count` others between them.
#include "reference/kernels/kit.h"

typedef struct {
    const int64_t *items;
    int64_t length;
} gram;

typedef struct {
    gram *grams;
    int64_t count, width;
} tf_idf_plan;

// The pool holds the 1-grams, then the 2-grams, and so on; `ngram_counts` says where each start.
static gg_status read_pool(const gg_call *call, tf_idf_plan *plan) {
    gg_ints pool = gg_int_list(call, "pool_int64s"), starts = gg_int_list(call, "ngram_counts");
    if (gg_has(call, "pool_strings"))
        return GG_FAIL(GG_UNSUPPORTED, "n-grams of strings are out of scope");
    GG_REQUIRE(pool.given, "attribute 'pool_int64s' is missing");
    for (int64_t n = 1; n <= starts.count; n++) {
        int64_t start = starts.at[n - 1], end = n < starts.count ? starts.at[n] : pool.count;
        GG_REQUIRE(start >= 0 && start <= end && end <= pool.count && (end - start) % n == 0,
                   "ngram_counts puts the %" PRId64 "-grams at %" PRId64 " to %" PRId64
                   ", which are not whole n-grams in a pool of %" PRId64,
                   n, start, end, pool.count);
        for (; start < end; start += n)
            GG_PUSH(call->arena, plan->grams, plan->count, ((gram){pool.at + start, n}));
    }
    return GG_OK;
}

static gg_status read_columns(const gg_call *call, tf_idf_plan *plan) {
    gg_ints columns = gg_int_list(call, "ngram_indexes");
    const gg_attribute *weights = gg_node_attribute(call->node, "weights");
    GG_REQUIRE(columns.count == plan->count && (!weights || weights->count == plan->count),
               "the pool has %" PRId64 " n-grams, and ngram_indexes and weights must have as many",
               plan->count);
    for (int64_t i = 0; i < columns.count; i++) {
        GG_REQUIRE(columns.at[i] >= 0 && columns.at[i] < INT64_MAX,
                   "ngram_indexes holds %" PRId64 ", which is not a column", columns.at[i]);
        plan->width = MAX(plan->width, columns.at[i] + 1);
    }
    return GG_OK;
}

static gg_status tf_idf_shape(gg_call *call) {
    tf_idf_plan *plan = GG_PLAN(call, tf_idf_plan);
    gg_shape shape = call->in[0]->shape;
    GG_REQUIRE(shape.rank == 1 || shape.rank == 2,
               "the input has shape %s, but must be [C] or [N,C]", GG_SHAPE_TEXT(&shape));
    int64_t shortest = gg_int(call, "min_gram_length"), longest = gg_int(call, "max_gram_length");
    GG_REQUIRE(shortest >= 1 && shortest <= longest,
               "min_gram_length is %" PRId64 ", but must be from 1 to max_gram_length, %" PRId64,
               shortest, longest);
    GG_REQUIRE(gg_int(call, "max_skip_count") >= 0,
               "max_skip_count is %" PRId64 ", but cannot be negative",
               gg_int(call, "max_skip_count"));
    GG_TRY(read_pool(call, plan));
    GG_TRY(read_columns(call, plan));
    shape.dim[shape.rank - 1] = plan->width;
    gg_set_output(call, 0, GG_FLOAT32, &shape);
    return GG_OK;
}

// A 1-gram has nothing to skip, so it counts once.
static int64_t occurrences(gram wanted, const int64_t *row, int64_t length, int64_t max_skip) {
    int64_t count = 0;
    for (int64_t skip = 0; skip <= (wanted.length > 1 ? MIN(max_skip, length) : 0); skip++)
        for (int64_t start = 0; start + (wanted.length - 1) * (skip + 1) < length; start++) {
            int64_t i = 0;
            while (i < wanted.length && row[start + i * (skip + 1)] == wanted.items[i])
                i++;
            count += i == wanted.length;
        }
    return count;
}

static gg_status tf_idf_forward(gg_call *call) {
    const tf_idf_plan *plan = call->plan;
    const gg_tensor *x = call->in[0];
    const gg_attribute *weights =
        gg_is(call, "mode", "TF") ? NULL : gg_node_attribute(call->node, "weights");
    const int64_t *columns = gg_int_list(call, "ngram_indexes").at;
    int64_t length = x->shape.dim[x->shape.rank - 1], max_skip = gg_int(call, "max_skip_count");
    int64_t cap = gg_is(call, "mode", "IDF") ? 1 : INT64_MAX;
    for (int64_t i = 0; i < plan->count; i++) {
        if (plan->grams[i].length < gg_int(call, "min_gram_length") ||
            plan->grams[i].length > gg_int(call, "max_gram_length"))
            continue;
        for (int64_t row = 0; row * length < x->count; row++) {
            int64_t count =
                occurrences(plan->grams[i], x->integer + row * length, length, max_skip);
            call->out[0]->real[row * plan->width + columns[i]] +=
                (double)MIN(count, cap) * (weights ? weights->floats[i] : 1);
        }
    }
    return GG_OK;
}

// A kernel may add a weight once for each occurrence, so this is a sum of up to a row of terms.
static gg_status tf_idf_bound(const gg_call *call, gg_tensor **scale) {
    if (!gg_is(call, "mode", "TFIDF"))
        return GG_OK;
    const gg_shape *x = &call->in[0]->shape;
    return gg_bound_sum(call, x->dim[x->rank - 1], scale);
}

enum { LETTERS = 3, LONGEST_GRAM = 3, MOST_GRAMS = 3 + 9 + 27 };

// About half of all the n-grams of a small alphabet, the first of each length included.
static int64_t fuzz_pool(gg_fuzz *f, int64_t shortest, int64_t longest) {
    int64_t pool[LONGEST_GRAM * MOST_GRAMS], starts[LONGEST_GRAM], size = 0, count = 0;
    for (int64_t n = 1, all = LETTERS; n <= longest; n++, all *= LETTERS) {
        starts[n - 1] = size;
        for (int64_t code = 0; n >= shortest && code < all; code++) {
            if (code && gg_fuzz_random(f, "pool", all + code, 0, 1))
                continue;
            for (int64_t place = 1; place < all; place *= LETTERS)
                pool[size++] = code / place % LETTERS;
            count++;
        }
    }
    gg_fuzz_ints(f, "pool_int64s", pool, size);
    gg_fuzz_ints(f, "ngram_counts", starts, longest);
    return count;
}

static void tf_idf_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_filled_shape(f, 1, 2);
    gg_fuzz_tensor *x = gg_fuzz_tensor_of(f, "X", f->type, shape, NULL);
    gg_fuzz_connect(f, "X", x)->fill = gg_format(f->arena, "{integers: [0, %d]}", LETTERS);
    int64_t longest = gg_pick_int(f, "max_gram_length", "1|2|3"), columns[MOST_GRAMS];
    int64_t shortest = gg_pick_within(f, "min_gram_length", 1, longest);
    int64_t count =
        fuzz_pool(f, gg_pick_flag(f, "a pool with no shorter n-grams") ? shortest : 1, longest);
    bool is_reversed = gg_pick_flag(f, "columns in another order");
    double weights[MOST_GRAMS];
    for (int64_t i = 0; i < count; i++) {
        columns[i] = is_reversed ? count - 1 - i : i;
        weights[i] = 0.3 * (double)(i + 1);
    }
    gg_fuzz_int(f, "min_gram_length", shortest);
    gg_fuzz_int(f, "max_gram_length", longest);
    gg_fuzz_ints(f, "ngram_indexes", columns, count);
    if (gg_fuzz_wants(f, "weights"))
        gg_fuzz_floats(f, "weights", weights, count);
    gg_fuzz_spend(f, 4 * (double)(count * gg_shape_count(&shape)) *
                         (1 + gg_fuzz_attribute(f, "max_skip_count")));
}

const gg_op gg_op_tf_idf_vectorizer = {
    .name = "TfIdfVectorizer",
    .versions = {9},
    .inputs = {{"X", GG_INDEX}},
    .attributes = {{"mode", GG_TEXT, .choices = "TF|IDF|TFIDF", .required = true},
                   {"min_gram_length", GG_INT, .required = true},
                   {"max_gram_length", GG_INT, .required = true},
                   {"max_skip_count", GG_INT, .required = true, .tries = "0|1|5"},
                   {"ngram_counts", GG_INT_LIST, .required = true},
                   {"ngram_indexes", GG_INT_LIST, .required = true},
                   {"pool_int64s", GG_INT_LIST},
                   {"pool_strings", GG_TEXT_LIST},
                   {"weights", GG_FLOAT_LIST}},
    .shape = tf_idf_shape,
    .forward = tf_idf_forward,
    .bound = tf_idf_bound,
    .fuzz = tf_idf_fuzz,
    .fuzz_types = GG_TYPE_BIT(GG_INT32) | GG_TYPE_BIT(GG_INT64),
};
