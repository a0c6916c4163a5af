// Writing a declaration of arithmetic as YAML.
#include "harness/case/arithmetic.h"

#include "core/base/text.h"
#include "reference/program/op.h"

#include <limits.h>

// The items of a list, and how many names and fields they hold.
typedef struct {
    gg_arena *arena;
    gg_strings items, fields; // the fields are of the map that is still open
    int words;
} spelling;

static void add_field(spelling *s, const char *key, const char *value) {
    gg_strings_add(s->arena, &s->fields, gg_format(s->arena, "%s: %s", key, value));
    s->words++;
}

static void close_map(spelling *s) {
    if (s->fields.count)
        gg_strings_add(s->arena, &s->items,
                       gg_format(s->arena, "{%s}", gg_strings_join(s->arena, &s->fields, ", ")));
    s->fields = (gg_strings){0};
}

static void add_number(spelling *s, const char *key, int number) {
    add_field(s, key, gg_format(s->arena, "%d", number));
}

static void add_bits(spelling *s, const char *key, int bits) {
    const gg_dtype types[] = {GG_BFLOAT16, GG_FLOAT16, GG_FLOAT32, GG_FLOAT64};
    for (int i = 0; i < GG_COUNT(types); i++)
        if (gg_dtype_describe(types[i])->precision == bits) {
            add_field(s, key, gg_dtype_name(types[i]));
            return;
        }
    add_number(s, key, bits);
}

// One `rounding` serves both operands and accumulator, so they may need a map each.
static void add_product(spelling *s, gg_arithmetic *have, const gg_arithmetic *want) {
    bool operands = want->operand_bits && (have->operand_bits != want->operand_bits ||
                                           have->operands_cut != want->operands_cut);
    bool accumulator =
        want->accumulator_bits && (have->accumulator_bits != want->accumulator_bits ||
                                   have->accumulator_rounds != want->accumulator_rounds);
    if (!accumulator && want->accumulator_rounds && !have->accumulator_rounds) {
        add_field(s, "rounding", "nearest");
        have->accumulator_rounds = true;
        if (operands)
            close_map(s);
    }
    if (operands) {
        if (want->operand_bits == GG_TF32_BITS)
            add_field(s, "operands", "tf32");
        else
            add_bits(s, "operands", want->operand_bits);
        have->operand_bits = want->operand_bits;
        have->operands_cut = want->operands_cut;
        bool shares = accumulator && want->operands_cut != want->accumulator_rounds;
        if (want->operands_cut && !shares)
            add_field(s, "rounding", "truncate");
        if (accumulator && !shares)
            close_map(s);
    }
    if (accumulator) {
        add_bits(s, "accumulator", want->accumulator_bits);
        have->accumulator_bits = want->accumulator_bits;
        have->accumulator_rounds = want->accumulator_rounds;
        if (!want->accumulator_rounds)
            add_field(s, "rounding", "truncate");
    }
}

static void add_flag(spelling *s, const char *key, const char *value, bool *have, bool want) {
    if (want && !*have)
        add_field(s, key, value);
    *have |= want;
}

// Fields only add to what the names before them have set.
static void add_fields(spelling *s, gg_arithmetic *have, const gg_arithmetic *want) {
    add_product(s, have, want);
    if (want->partial_sums && have->partial_sums != want->partial_sums)
        add_number(s, "partial_sums", have->partial_sums = want->partial_sums);
    if (want->intermediate_bits && have->intermediate_bits != want->intermediate_bits)
        add_bits(s, "intermediates", have->intermediate_bits = want->intermediate_bits);
    if (want->function_bits)
        add_number(s, "functions", have->function_bits = want->function_bits);
    add_flag(s, "compute", "float32", &have->float32_compute, want->float32_compute);
    add_flag(s, "convolution", "winograd", &have->winograd, want->winograd);
    add_flag(s, "nan", "ignored", &have->ignores_nan, want->ignores_nan);
    add_flag(s, "overflow", "early", &have->overflows_early, want->overflows_early);
    close_map(s);
}

// Tries each set of names. Among equals the later set wins, so a name is preferred to a field.
const char *gg_arithmetic_text(gg_arena *arena, const gg_arithmetic *arithmetic) {
    gg_arena *scratch = gg_arena_child(arena);
    spelling best = {.words = INT_MAX};
    for (unsigned names = 0; names < 1U << gg_arithmetic_name_count; names++) {
        spelling s = {.arena = scratch};
        gg_arithmetic have = {0};
        for (int i = 0; i < gg_arithmetic_name_count; i++)
            if (names >> i & 1) {
                gg_arithmetic_names[i].set(&have);
                gg_strings_add(scratch, &s.items, gg_arithmetic_names[i].name);
                s.words++;
            }
        add_fields(&s, &have, arithmetic);
        bool shorter =
            s.words < best.words || (s.words == best.words && s.items.count <= best.items.count);
        if (s.words && shorter && gg_arithmetic_equal(&have, arithmetic))
            best = s;
    }
    const char *text = gg_format(arena, best.items.count > 1 ? "[%s]" : "%s",
                                 gg_strings_join(scratch, &best.items, ", "));
    gg_arena_free(scratch);
    return text;
}

bool gg_arithmetic_is_likely(const gg_arithmetic *arithmetic) {
    gg_arithmetic joined = gg_arithmetic_join(*arithmetic, (gg_arithmetic){0});
    return !gg_arithmetic_is_loose(arithmetic) ||
           gg_arithmetic_is_known(&joined, &(gg_arithmetic){0});
}

// The default goes without saying, unless it is all there is to say.
static const char *reason_for(gg_arena *arena, const gg_arithmetic *arithmetic) {
    if (!gg_arithmetic_is_loose(arithmetic))
        return gg_known_arithmetics[0].reason;
    gg_arithmetic joined = gg_arithmetic_join(*arithmetic, (gg_arithmetic){0});
    if (!gg_arithmetic_is_likely(arithmetic))
        return "measured, and no known behaviour";
    gg_strings reasons = {0};
    for (int i = 1; i < gg_known_arithmetic_count; i++)
        if (gg_arithmetic_covers(&joined, &gg_known_arithmetics[i].arithmetic))
            gg_strings_add(arena, &reasons, gg_known_arithmetics[i].reason);
    return gg_strings_join(arena, &reasons, "; ");
}

const char *gg_explanation_rule(gg_arena *arena, const char *backend, const char *op,
                                gg_dtype dtype, const gg_arithmetic *arithmetic) {
    const char *selectors = gg_format(arena, "backend: %s", gg_yaml_quote(arena, backend));
    if (op)
        selectors = gg_format(arena, "%s, op: %s", selectors,
                              gg_op_named("", op) ? op : gg_yaml_quote(arena, op));
    if (dtype)
        selectors = gg_format(arena, "%s, dtype: %s", selectors, gg_dtype_name(dtype));
    return gg_format(arena, "- {%s, arithmetic: %s, reason: %s}", selectors,
                     gg_arithmetic_text(arena, arithmetic),
                     gg_yaml_quote(arena, reason_for(arena, arithmetic)));
}
