// Constant and ConstantOfShape: tensors that an attribute holds.
#include "reference/fuzz/operands.h"
#include "reference/kernels/kit.h"

// The plan is the attribute that holds the value.
static gg_status constant_shape(gg_call *call) {
    const gg_attribute *value = NULL;
    for (const gg_attribute_spec *spec = call->op->attributes; spec->name; spec++) {
        const gg_attribute *given = gg_node_attribute(call->node, spec->name);
        GG_REQUIRE(!given || !value, "it has both '%s' and '%s', but takes only one value",
                   value->name, given->name);
        value = given ? given : value;
    }
    GG_REQUIRE(value, "attribute 'value' is missing");
    if (value->type == GG_TEXT || value->type == GG_TEXT_LIST)
        return GG_FAIL(GG_UNSUPPORTED, "tensors of strings are out of scope");
    call->plan = (void *)value;
    bool is_list = value->type == GG_FLOAT_LIST || value->type == GG_INT_LIST;
    bool is_float = value->type == GG_FLOAT_LIST || value->type == GG_FLOAT;
    if (value->tensor)
        gg_set_output(call, 0, value->tensor->type, &value->tensor->shape);
    else
        gg_set_output(call, 0, is_float ? GG_FLOAT32 : GG_INT64,
                      is_list ? &GG_SHAPE(value->count) : &GG_SCALAR_SHAPE);
    return GG_OK;
}

static gg_status constant_forward(gg_call *call) {
    const gg_attribute *value = call->plan;
    gg_tensor *y = call->out[0];
    for (int64_t i = 0; i < y->count; i++)
        if (value->tensor)
            y->elements[i] = value->tensor->elements[i];
        else if (y->type == GG_FLOAT32)
            y->real[i] = value->floats[i];
        else
            y->integer[i] = value->ints[i];
    return GG_OK;
}

// The attribute "value", of type T.
static void fuzz_value(gg_fuzz *f, gg_shape shape) {
    gg_tensor *value;
    if (!(GG_TYPE_BIT(f->type) & (gg_types_in_opset(f->opset) | GG_FLOATS)))
        gg_fuzz_refuse(f, "this opset lacks the type");
    if (!gg_fuzz_spend(f, 256 * (double)gg_shape_count(&shape)))
        return;
    gg_builder_fail(&f->builder, gg_tensor_create_in(f->arena, f->type, &shape, &value));
    if (f->builder.status != GG_OK)
        return;
    bool is_extreme = gg_pick_flag(f, "the type's ends");
    for (int64_t i = 0; i < value->count; i++) {
        int64_t bit = gg_fuzz_random(f, "value", i, 0, 1);
        if (gg_is_floating(f->type))
            value->real[i] =
                is_extreme && bit ? gg_dtype_describe(f->type)->largest : 0.5 + 1.5 * (double)bit;
        else
            value->integer[i] = is_extreme && f->type != GG_BOOL
                                    ? gg_saturate(f->type, bit ? INFINITY : -INFINITY)
                                    : bit;
    }
    gg_fuzz_set(f, (gg_attribute){"value", GG_TENSOR, 1, .tensor = value});
}

static void constant_fuzz(gg_fuzz *f) {
    const char *form = gg_pick(f, "attribute",
                               f->version < 12         ? "value"
                               : f->type == GG_FLOAT32 ? "value|value_float|value_floats"
                               : f->type == GG_INT64   ? "value|value_int|value_ints"
                                                       : "value");
    if (gg_equal(form, "value"))
        fuzz_value(f, gg_pick_shape(f, 0, 3));
    else if (gg_equal(form, "value_float"))
        gg_fuzz_float(f, form, -0.1);
    else if (gg_equal(form, "value_floats"))
        gg_fuzz_floats(f, form, (double[]){0.1, -2, 1e30}, 3);
    else if (gg_equal(form, "value_int"))
        gg_fuzz_int(f, form, INT64_MAX);
    else
        gg_fuzz_ints(f, form, (int64_t[]){1, INT64_MIN, INT64_MAX}, 3);
}

const gg_op gg_op_constant = {
    .name = "Constant",
    .versions = {1, 9, 11, 12, 13, 19, 21, 23, 24, 25},
    .attributes = {{"value", GG_TENSOR},
                   {"sparse_value", GG_SPARSE_TENSOR, .since = 11},
                   {"value_float", GG_FLOAT, .since = 12, .no_default = true},
                   {"value_floats", GG_FLOAT_LIST, .since = 12},
                   {"value_int", GG_INT, .since = 12, .no_default = true},
                   {"value_ints", GG_INT_LIST, .since = 12},
                   {"value_string", GG_TEXT, .since = 12},
                   {"value_strings", GG_TEXT_LIST, .since = 12}},
    .flags = GG_OP_BOOKKEEPING,
    .shape = constant_shape,
    .forward = constant_forward,
    .bound = gg_bound_exact,
    .fuzz = constant_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};

static gg_status constant_of_shape_shape(gg_call *call) {
    const gg_attribute *value = gg_node_attribute(call->node, "value");
    GG_REQUIRE(!value || value->tensor->count == 1,
               "attribute 'value' has shape %s, but must be one element",
               GG_SHAPE_TEXT(&value->tensor->shape));
    gg_shape shape;
    GG_TRY(gg_shape_from(call->in[0]->integer, call->in[0]->count, &shape));
    gg_set_output(call, 0, value ? value->tensor->type : GG_FLOAT32, &shape);
    return GG_OK;
}

static gg_status constant_of_shape_forward(gg_call *call) {
    const gg_attribute *value = gg_node_attribute(call->node, "value");
    for (int64_t i = 0; value && i < call->out[0]->count; i++)
        call->out[0]->elements[i] = value->tensor->elements[0];
    return GG_OK;
}

static void constant_of_shape_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 0, 5);
    gg_fuzz_ints(f, "input", shape.dim, shape.rank);
    if (f->type != GG_FLOAT32 || gg_fuzz_wants(f, "value"))
        fuzz_value(f, GG_SHAPE(1));
}

const gg_op gg_op_constant_of_shape = {
    .name = "ConstantOfShape",
    .versions = {9, 20, 21, 23, 24, 25},
    .inputs = {{"input", GG_INDEX | GG_SHAPING}},
    .attributes = {{"value", GG_TENSOR}},
    .shape = constant_of_shape_shape,
    .forward = constant_of_shape_forward,
    .bound = gg_bound_exact,
    .fuzz = constant_of_shape_fuzz,
    .fuzz_types = GG_MOVED_TYPES,
};
