// The types and the data of elementwise operators, and of those that only move elements.
#include "reference/fuzz/operands.h"

#include <math.h>

const gg_fills gg_root_values = {
    "{uniform: [0.25, 4]}|{choice: [0, 1, 2]}|{uniform: [0.99, 1.01]}|{uniform: [0.0001, 0.01]}|"
    "large_mean|large_positions|special|wide_range"};

const gg_fills gg_arc_values = {"{uniform: [-0.9, 0.9]}|exact|{uniform: [0.9, 1]}|"
                                "{uniform: [-1, -0.9]}|{normal: [0, 0.001]}|special|wide_range"};

const gg_fills gg_compared_values = {
    "exact|default|special|some_special|wide_range|large_mean|{uniform: [1, 1.0000005]}",
    "default|special|extremes|large_integers", "default|0|1", .is_free = true};

const gg_fills gg_ranked_values = {
    "default|exact|some_zeros|{uniform: [-2, -1]}|{uniform: [1, 1.0000005]}|wide_range|large_mean|"
    "negative_mean|large_positions|masked_rows|masked_start|{choice: [-.inf, .inf, -1, 0, 1]}",
    "default|special|extremes|large_integers", "default|0|1"};

unsigned gg_types_in_opset(int opset) {
    static const struct {
        int opset;
        unsigned types;
    } added[] = {{1, GG_USUAL_TYPES & ~GG_TYPE_BIT(GG_BFLOAT16)},
                 {13, GG_TYPE_BIT(GG_BFLOAT16)},
                 {19, GG_FLOAT8S},
                 {21, GG_TYPE_BIT(GG_INT4) | GG_TYPE_BIT(GG_UINT4)},
                 {23, GG_TYPE_BIT(GG_FLOAT4_E2M1)},
                 {24, GG_TYPE_BIT(GG_FLOAT8_E8M0)},
                 {25, GG_TYPE_BIT(GG_INT2) | GG_TYPE_BIT(GG_UINT2)},
                 {28, GG_TYPE_BIT(GG_FLOAT6_E2M3) | GG_TYPE_BIT(GG_FLOAT6_E3M2)}};
    unsigned types = 0;
    for (int i = 0; i < GG_COUNT(added) && added[i].opset <= opset; i++)
        types |= added[i].types;
    return types;
}

void gg_fuzz_types_since(gg_fuzz *f, unsigned types, int version) {
    if (GG_TYPE_BIT(f->type) & types && f->version < version)
        gg_fuzz_refuse(f, "this version lacks the type");
}

// The named fills have no values of narrow floats.
static const char *ends_of(gg_fuzz *f, gg_dtype type) {
    const gg_dtype_info *info = gg_dtype_describe(type);
    if (!gg_is_floating(type))
        return "extremes";
    return gg_format(f->arena, "{choice: [%.17g, %.17g, %.17g, 1%s%s]}", info->largest,
                     info->is_signed ? -info->largest : 2,
                     ldexp(1, info->min_exponent - info->precision + 1),
                     info->specials == GG_SPECIALS_NONE ? "" : ", .nan",
                     info->specials == GG_SPECIALS_IEEE ? ", .inf, -.inf" : "");
}

gg_fuzz_tensor *gg_fuzz_typed(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                              const gg_fills *fills) {
    gg_fuzz_tensor *source = f->source;
    if (source && source->type == type && gg_shape_equal(&source->shape, &shape)) {
        f->source = NULL;
        return gg_fuzz_connect(f, name, source);
    }
    gg_fuzz_tensor *tensor = gg_fuzz_tensor_of(f, name, type, shape, fills);
    if (GG_TYPE_BIT(type) & GG_USUAL_TYPES)
        return gg_fuzz_connect(f, name, tensor);
    if (!(GG_TYPE_BIT(type) & gg_types_in_opset(f->opset)))
        gg_fuzz_refuse(f, "this opset lacks the type");
    if (gg_pick_flag(f, gg_format(f->arena, "the type's ends in %s", name)))
        tensor->fill = ends_of(f, type);
    else if (type == GG_FLOAT8_E8M0)
        tensor->fill = "{uniform: [0.1, 8]}";
    tensor->fills = NULL;
    return gg_fuzz_connect(f, name, tensor);
}

gg_fuzz_tensor *gg_fuzz_any_input(gg_fuzz *f, const char *name, gg_shape shape) {
    static const gg_fills moved = {"default|special|wide_range", "default|special|extremes"};
    return gg_fuzz_typed(f, name, f->type, shape, &moved);
}

void gg_fuzz_any_tensor(gg_fuzz *f) {
    gg_fuzz_any_input(f, f->op->inputs[0].name, gg_pick_shape(f, 0, 5));
}

void gg_fuzz_alike(gg_fuzz *f, gg_shape shape) {
    for (const gg_formal *formal = f->op->inputs; formal->name; formal++)
        gg_fuzz_input(f, formal->name, shape, formal->fills ? formal->fills : &gg_any_values);
}

const gg_fills *gg_fills_of(gg_fuzz *f, const char *options) {
    gg_fills *fills = GG_NEW(f->arena, gg_fills, 1);
    *fills = (gg_fills){options, options, options, .is_free = true};
    return fills;
}

// No integer divisor is 0, or -1, by which the lowest number has no quotient.
void gg_fuzz_division(gg_fuzz *f) {
    static const gg_fills divisors = {
        "{uniform: [0.5, 2]}|default|{choice: [-3, -1, 0.5, 1, 7]}|large_mean|"
        "{uniform: [0.001, 0.01]}|some_zeros|special|wide_range",
        "{integers: [1, 4]}|{integers: [-7, -2]}|{choice: [-128, -3, 1, 2, 64, "
        "127]}|large_integers",
        .is_free = true};
    gg_fuzz_default(f);
    f->inputs.items[1]->fills =
        GG_TYPE_BIT(f->type) & GG_UNSIGNED
            ? gg_fills_of(f, "{integers: [1, 4]}|{choice: [1, 2, 64, 129, 255]}|large_integers")
            : &divisors;
}
