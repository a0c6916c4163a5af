// Pack and Unpack: small codes along an axis, to and from a stream of bits that fills words from
// their lowest bit. A group of codes is stored as the number whose digits they are, the lowest
// first.
#include "reference/kernels/kit.h"
#include "reference/kernels/reduce.h"

#define WORDS (GG_TYPE_BIT(GG_UINT8) | GG_TYPE_BIT(GG_UINT32))

typedef struct {
    int axis, group_bits, word_bits;
    int64_t radix, group_size, numbers; // numbers = radix ^ group_size
} packing;

static gg_status read_packing(gg_call *call, gg_dtype word) {
    packing *p = GG_PLAN(call, packing);
    GG_TRY(gg_axis(gg_int(call, "axis"), call->in[0]->shape.rank, &p->axis));
    bool by_bits = gg_has(call, "bits");
    GG_REQUIRE(gg_has(call, "radix") != by_bits && gg_has(call, "group_size") != by_bits,
               "it needs either 'bits', or both 'radix' and 'group_size'");
    int64_t bits = gg_int(call, "bits");
    GG_REQUIRE(!by_bits || (bits >= 1 && bits <= 8), "bits is %" PRId64 ", but must be from 1 to 8",
               bits);
    p->radix = by_bits ? INT64_C(1) << bits : gg_int(call, "radix");
    p->group_size = by_bits ? 1 : gg_int(call, "group_size");
    GG_REQUIRE(p->radix >= 2 && p->radix <= 256, "radix is %" PRId64 ", but must be from 2 to 256",
               p->radix);
    bool fits = p->group_size > 0;
    p->numbers = 1;
    for (int64_t i = 0; fits && i < p->group_size; i++)
        fits = !__builtin_mul_overflow(p->numbers, p->radix, &p->numbers);
    GG_REQUIRE(fits,
               "group_size is %" PRId64
               ", but must be positive, with radix to that power under 2^63",
               p->group_size);
    while ((p->numbers - 1) >> p->group_bits)
        p->group_bits++;
    p->word_bits = gg_dtype_describe(word)->bits;
    return GG_OK;
}

static gg_status words_for(const packing *p, int64_t codes, int64_t *words) {
    GG_REQUIRE(codes >= 0 && codes <= INT64_MAX / 128, "it cannot hold %" PRId64 " codes", codes);
    *words = howmany(howmany(codes, p->group_size) * p->group_bits, p->word_bits);
    return GG_OK;
}

static gg_status lanes_of(const gg_call *call, const gg_tensor *x, gg_lanes *lanes) {
    gg_axis_plan along;
    GG_TRY(gg_plan_axis(&x->shape, ((const packing *)call->plan)->axis, false, &along));
    *lanes = along.lanes;
    return GG_OK;
}

static gg_status pack_shape(gg_call *call) {
    gg_dtype word;
    GG_TRY(gg_type_attribute(call, "output_type", WORDS, GG_UINT8, &word));
    GG_TRY(read_packing(call, word));
    const packing *p = call->plan;
    gg_shape shape = call->in[0]->shape;
    GG_TRY(words_for(p, shape.dim[p->axis], &shape.dim[p->axis]));
    gg_set_output(call, 0, word, &shape);
    return GG_OK;
}

static gg_status pack_forward(gg_call *call) {
    const packing *p = call->plan;
    gg_lanes from, to;
    GG_TRY(lanes_of(call, call->in[0], &from));
    GG_TRY(lanes_of(call, call->out[0], &to));
    for (int64_t lane = 0; lane < from.count; lane++) {
        const int64_t *codes = call->in[0]->integer + gg_lane_start(from, lane);
        int64_t *words = call->out[0]->integer + gg_lane_start(to, lane);
        for (int64_t first = 0, bit = 0; first < from.length; first += p->group_size) {
            int64_t number = 0;
            for (int64_t i = MIN(first + p->group_size, from.length) - 1; i >= first; i--) {
                int64_t code = codes[i * from.step];
                GG_REQUIRE(code < p->radix, "the code %" PRId64 " is not below %" PRId64, code,
                           p->radix);
                number = number * p->radix + code;
            }
            for (int k = 0; k < p->group_bits; k++, bit++)
                words[bit / p->word_bits * to.step] |= (number >> k & 1) << bit % p->word_bits;
        }
    }
    return GG_OK;
}

// Sets the attributes, and reads them as the shape rule does. False if the draw is refused.
static bool pick_packing(gg_fuzz *f, gg_dtype word, gg_shape *codes, packing *p) {
    *codes = gg_pick_shape(f, 1, 3);
    gg_fuzz_axis(f, codes->rank);
    if (gg_pick_flag(f, "a radix")) {
        int64_t radix = gg_pick_int(f, "radix", "3|2|5|10|255|256"), longest = 1;
        for (int64_t numbers = radix; !__builtin_mul_overflow(numbers, radix, &numbers);)
            longest++;
        gg_fuzz_int(f, "radix", radix);
        gg_fuzz_int(f, "group_size", gg_pick_within(f, "group_size", 1, longest));
    } else {
        gg_fuzz_int(f, "bits", gg_pick_int(f, "bits", "4|1|2|3|5|6|7|8"));
    }
    const gg_tensor *x = &(gg_tensor){.shape = *codes};
    gg_call call = {
        .node = &f->node, .op = f->op, .version = f->version, .in = &x, .arena = f->arena};
    gg_builder_fail(&f->builder, read_packing(&call, word));
    *p = *(const packing *)call.plan;
    return gg_fuzz_spend(f, 64 * (double)gg_shape_count(codes));
}

static void pack_fuzz(gg_fuzz *f) {
    gg_shape codes;
    packing p;
    if (!pick_packing(f, GG_UINT8, &codes, &p))
        return;
    gg_fuzz_input(f, "X", codes, NULL)->fill =
        gg_format(f->arena, "{integers: [%" PRId64 ", %" PRId64 "]}",
                  gg_pick_flag(f, "the highest code throughout") ? p.radix - 1 : 0, p.radix - 1);
}

#define PACKING_ATTRIBUTES                                                                         \
    {"axis", GG_INT, -1}, {"bits", GG_INT, .no_default = true},                                    \
        {"group_size", GG_INT, .no_default = true}, {                                              \
        "radix", GG_INT, .no_default = true                                                        \
    }

const gg_op gg_op_pack = {
    .name = "Pack",
    .versions = {29},
    .types = GG_TYPE_BIT(GG_UINT8),
    .inputs = {{"X", GG_T}},
    .attributes = {PACKING_ATTRIBUTES,
                   {"output_type", GG_INT, GG_UINT8, .tries = "default|uint32"}},
    .shape = pack_shape,
    .forward = pack_forward,
    .bound = gg_bound_exact,
    .fuzz = pack_fuzz,
};

static gg_status unpack_shape(gg_call *call) {
    GG_TRY(read_packing(call, call->in[0]->type));
    const packing *p = call->plan;
    gg_shape shape = call->in[0]->shape;
    int64_t count = 0, words = 0;
    GG_TRY(gg_require_integer(call, 1, &count));
    GG_TRY(words_for(p, count, &words));
    GG_REQUIRE(shape.dim[p->axis] == words,
               "%" PRId64 " codes take %" PRId64 " words along axis %d, but 'X' has shape %s",
               count, words, p->axis, GG_SHAPE_TEXT(&shape));
    shape.dim[p->axis] = count;
    gg_set_output(call, 0, GG_UINT8, &shape);
    return GG_OK;
}

static gg_status unpack_forward(gg_call *call) {
    const packing *p = call->plan;
    gg_lanes from, to;
    GG_TRY(lanes_of(call, call->in[0], &from));
    GG_TRY(lanes_of(call, call->out[0], &to));
    for (int64_t lane = 0; lane < to.count; lane++) {
        const int64_t *words = call->in[0]->integer + gg_lane_start(from, lane);
        int64_t *codes = call->out[0]->integer + gg_lane_start(to, lane);
        for (int64_t first = 0, bit = 0; first < to.length; first += p->group_size) {
            int64_t number = 0;
            for (int k = 0; k < p->group_bits; k++, bit++)
                number |= (words[bit / p->word_bits * from.step] >> bit % p->word_bits & 1) << k;
            GG_REQUIRE(number < p->numbers,
                       "a group holds %" PRId64 ", which is not below %" PRId64, number,
                       p->numbers);
            for (int64_t i = first; i < MIN(first + p->group_size, to.length);
                 i++, number /= p->radix)
                codes[i * to.step] = number % p->radix;
        }
    }
    return GG_OK;
}

// Not every pattern of bits is a group, so the words are what Pack gives.
static void unpack_fuzz(gg_fuzz *f) {
    gg_shape shape;
    packing p;
    if (!pick_packing(f, f->type, &shape, &p))
        return;
    gg_tensor *codes, *words;
    gg_shape packed = shape;
    gg_builder_fail(&f->builder, words_for(&p, shape.dim[p.axis], &packed.dim[p.axis]));
    gg_builder_fail(&f->builder, gg_tensor_create_in(f->arena, GG_UINT8, &shape, &codes));
    gg_builder_fail(&f->builder, gg_tensor_create_in(f->arena, f->type, &packed, &words));
    if (f->builder.status != GG_OK)
        return;
    for (int64_t i = 0; i < codes->count; i++)
        codes->integer[i] = gg_fuzz_random(f, "codes", i, 0, p.radix - 1);
    gg_call call = {.in = (const gg_tensor *[]){codes}, .out = &words, .plan = &p};
    gg_builder_fail(&f->builder, pack_forward(&call));
    gg_fuzz_hold_ints(f, gg_fuzz_input(f, "X", packed, NULL), words->integer);
    gg_fuzz_int(f, "count", shape.dim[p.axis]);
}

const gg_op gg_op_unpack = {
    .name = "Unpack",
    .versions = {29},
    .types = WORDS,
    .inputs = {{"X", GG_T}, {"count", GG_INDEX | GG_SHAPING}},
    .attributes = {PACKING_ATTRIBUTES},
    .shape = unpack_shape,
    .forward = unpack_forward,
    .bound = gg_bound_exact,
    .fuzz = unpack_fuzz,
};
