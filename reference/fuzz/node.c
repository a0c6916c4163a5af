// One node of an operator: what its `fuzz` sets, and the rest from its tables.
#include "reference/fuzz/choices.h"

#include <inttypes.h>
#include <sys/param.h>

// -1 if this version has none.
static int input_index(const gg_fuzz *f, const char *name) {
    for (int i = 0; i < GG_MAX_FORMALS && gg_op_formal(f->op, f->version, i); i++)
        if (gg_equal(gg_op_formal(f->op, f->version, i)->name, name))
            return i;
    return -1;
}

static const gg_attribute_spec *spec_of(const gg_fuzz *f, const char *name) {
    return gg_op_attribute(f->op, f->version, name);
}

bool gg_fuzz_has(const gg_fuzz *f, const char *name) {
    return input_index(f, name) >= 0 || spec_of(f, name);
}

bool gg_fuzz_wants(gg_fuzz *f, const char *name) {
    return gg_fuzz_has(f, name) && gg_pick_flag(f, name);
}

gg_fuzz_tensor *gg_fuzz_connect(gg_fuzz *f, const char *name, gg_fuzz_tensor *tensor) {
    int index = input_index(f, name);
    if (index < 0)
        return tensor;
    unsigned kind = gg_op_formal(f->op, f->version, index)->kind;
    index = kind & GG_VARIADIC ? MAX(index, f->inputs.count) : index;
    while (f->inputs.count <= index)
        GG_PUSH(f->arena, f->inputs.items, f->inputs.count, NULL);
    tensor->is_shaping |= (kind & GG_SHAPING) != 0;
    tensor->has_no_gradient |= (kind & (GG_NO_GRADIENT | GG_UNREAD | GG_STATISTIC)) != 0;
    return f->inputs.items[index] = tensor;
}

static gg_dtype type_of(const gg_fuzz *f, const char *name) {
    int index = input_index(f, name);
    switch (index < 0 ? GG_T : gg_op_formal(f->op, f->version, index)->kind & GG_CLASS_MASK) {
    case GG_ANY:
    case GG_REAL:
        return f->real;
    case GG_SINGLE:
        return GG_FLOAT32;
    case GG_INDEX:
        return GG_INT64;
    case GG_FLAG:
        return GG_BOOL;
    default:
        return f->type;
    }
}

gg_fuzz_tensor *gg_fuzz_input(gg_fuzz *f, const char *name, gg_shape shape, const gg_fills *fills) {
    gg_fuzz_tensor *source = f->source;
    gg_dtype type = type_of(f, name);
    if (!source || source->type != type || !gg_shape_equal(&source->shape, &shape))
        return gg_fuzz_connect(f, name, gg_fuzz_tensor_of(f, name, type, shape, fills));
    f->source = NULL;
    return gg_fuzz_connect(f, name, source);
}

gg_fuzz_tensor *gg_fuzz_indices(gg_fuzz *f, const char *name, gg_shape shape, int64_t count,
                                bool negatives) {
    enum { ANY, SAME, ENDS, NEGATIVE };
    gg_fuzz_tensor *indices = gg_fuzz_input(f, name, shape, NULL);
    if (count < 1 && gg_shape_count(&shape))
        gg_fuzz_refuse(f, "there is nothing to index");
    indices->type = gg_pick_type(f, gg_format(f->arena, "type of %s", name),
                                 GG_TYPE_BIT(GG_INT64) | GG_TYPE_BIT(GG_INT32));
    int64_t last = MAX(count - 1, 0);
    int form = gg_pick_index(f, gg_format(f->arena, "data of %s", name),
                             negatives ? "any|all the same|the ends|negative too"
                                       : "any|all the same|the ends");
    indices->fill = form == SAME
                        ? gg_format(f->arena, "%" PRId64, gg_fuzz_random(f, name, 0, 0, last))
                    : form == ENDS ? gg_format(f->arena, "{choice: [0, %" PRId64 "]}", last)
                                   : gg_format(f->arena, "{integers: [%" PRId64 ", %" PRId64 "]}",
                                               form == NEGATIVE ? -count : 0, last);
    return indices;
}

void gg_fuzz_omit(gg_fuzz *f, const char *name) {
    gg_strings_add(f->arena, &f->settled, name);
}

void gg_fuzz_set(gg_fuzz *f, gg_attribute attribute) {
    if (!spec_of(f, attribute.name) || gg_strings_have(&f->settled, attribute.name))
        return;
    gg_fuzz_omit(f, attribute.name);
    GG_PUSH(f->arena, f->node.attributes, f->node.attribute_count,
            gg_attribute_copy(f->arena, &attribute));
}

// Where this version has an attribute in its place, it belongs to no node.
static gg_fuzz_tensor *list_input(gg_fuzz *f, const char *name, gg_shape shape) {
    return gg_fuzz_connect(f, name, gg_fuzz_tensor_of(f, name, type_of(f, name), shape, NULL));
}

gg_fuzz_tensor *gg_fuzz_int(gg_fuzz *f, const char *name, int64_t value) {
    gg_fuzz_set(f, GG_AN_INT(name, value));
    return gg_fuzz_hold_ints(f, list_input(f, name, GG_SCALAR_SHAPE), &value);
}

gg_fuzz_tensor *gg_fuzz_float(gg_fuzz *f, const char *name, double value) {
    gg_fuzz_set(f, GG_A_FLOAT(name, value));
    return gg_fuzz_hold_floats(f, list_input(f, name, GG_SCALAR_SHAPE), &value);
}

gg_fuzz_tensor *gg_fuzz_ints(gg_fuzz *f, const char *name, const int64_t *values, int64_t count) {
    gg_fuzz_set(f, GG_SOME_INTS(name, values, count));
    return gg_fuzz_hold_ints(f, list_input(f, name, GG_SHAPE(count)), values);
}

gg_fuzz_tensor *gg_fuzz_floats(gg_fuzz *f, const char *name, const double *values, int64_t count) {
    float *narrow = GG_NEW(f->arena, float, count);
    for (int64_t i = 0; i < count; i++)
        narrow[i] = (float)values[i];
    gg_fuzz_set(f, (gg_attribute){name, GG_FLOAT_LIST, count, .floats = narrow});
    return gg_fuzz_hold_floats(f, list_input(f, name, GG_SHAPE(count)), values);
}

// NULL if the table says too little.
static const char *options_for(gg_fuzz *f, const gg_attribute_spec *spec) {
    if (spec->tries || spec->type == GG_TEXT)
        return spec->tries ? spec->tries : spec->choices;
    if (spec->required || spec->no_default)
        return NULL;
    if (spec->type == GG_INT)
        return spec->fallback == 0 ? "default|1" : spec->fallback == 1 ? "default|0" : NULL;
    if (spec->type != GG_FLOAT)
        return NULL;
    if (gg_ends_with(spec->name, "epsilon"))
        return "default|0.01|1e-06|1e-12";
    double usual = spec->fallback != 0 ? spec->fallback : 1;
    return gg_format(f->arena, "default|%.3g|%.3g", 0.5 * usual, 2.5 * usual);
}

static void pick_attribute(gg_fuzz *f, const gg_attribute_spec *spec) {
    if (gg_strings_have(&f->settled, spec->name))
        return;
    const char *name = spec->name, *options = options_for(f, spec);
    const char *option = options ? gg_pick(f, name, options) : "default";
    bool is_default = gg_equal(option, "default") ||
                      (!spec->required && options == spec->choices &&
                       gg_choice_is_plain(gg_choice_find(&f->made, f->step, name)));
    int64_t integer = gg_dtype_parse(option);
    double real;
    if (is_default)
        gg_fuzz_omit(f, name);
    else if (spec->type == GG_TEXT)
        gg_fuzz_set(f, GG_A_TEXT(name, option));
    else if (spec->type == GG_INT && (integer || gg_parse_integer(option, &integer)))
        gg_fuzz_set(f, GG_AN_INT(name, integer));
    else if (spec->type == GG_FLOAT && gg_parse_real(option, &real))
        gg_fuzz_set(f, GG_A_FLOAT(name, real));
    else
        gg_fuzz_refuse(f, "an option does not suit its attribute");
}

static gg_call call_with(gg_fuzz *f, const char *attribute) {
    if (spec_of(f, attribute))
        pick_attribute(f, spec_of(f, attribute));
    return (gg_call){.node = &f->node, .op = f->op, .version = f->version, .arena = f->arena};
}

double gg_fuzz_attribute(gg_fuzz *f, const char *name) {
    gg_call call = call_with(f, name);
    return spec_of(f, name) && spec_of(f, name)->type == GG_FLOAT ? gg_float(&call, name)
                                                                  : (double)gg_int(&call, name);
}

bool gg_fuzz_attribute_is(gg_fuzz *f, const char *name, const char *text) {
    gg_call call = call_with(f, name);
    return gg_is(&call, name, text);
}

int gg_fuzz_axis(gg_fuzz *f, int rank) {
    int axis = gg_pick_axis(f, "axis", rank);
    const gg_attribute_spec *spec = spec_of(f, "axis");
    bool is_default = spec && !spec->required && !spec->no_default &&
                      (spec->fallback == axis || spec->fallback == axis - rank);
    if (is_default && !gg_pick_flag(f, "the default axis spelled out"))
        gg_fuzz_omit(f, "axis");
    else
        gg_fuzz_int(f, "axis", gg_spell_axis(f, axis, rank));
    return axis;
}

// In a graph, any operand may be the tensor that came before, and that one keeps its shape.
void gg_fuzz_default(gg_fuzz *f) {
    const gg_op *op = f->op;
    gg_shape shape = gg_pick_shape(f, !(op->flags & GG_OP_ELEMENTWISE), 5);
    const gg_formal *formal = gg_op_formal(op, f->version, 0);
    int count = 0;
    while (count < GG_MAX_FORMALS && gg_op_formal(op, f->version, count))
        count++;
    if (formal && formal->kind & GG_VARIADIC)
        count = (int)gg_pick_int(f, "inputs", "2|1|3|9");
    enum { FIRST, LAST, NONE };
    bool may_broadcast = count > 1 && (f->opset >= 8 || !(formal->kind & GG_VARIADIC));
    int widest = !may_broadcast
                     ? FIRST
                     : gg_pick_index(f, "widest input",
                                     shape.rank > 1 && !f->source ? "the first|the last|none"
                                                                  : "the first|the last");
    for (int i = 0; i < count; i++) {
        formal = gg_op_formal(op, f->version, i);
        if (formal->kind & GG_OPTIONAL && !gg_fuzz_wants(f, formal->name))
            continue;
        const char *name = formal->kind & GG_VARIADIC
                               ? gg_format(f->arena, "shape of input %d", MIN(i, 2))
                               : gg_format(f->arena, "shape of %s", formal->name);
        gg_shape own = shape;
        for (int axis = i % 2; widest == NONE && axis < shape.rank; axis += 2)
            own.dim[axis] = 1;
        if (may_broadcast && widest != NONE && i != (widest == FIRST ? 0 : count - 1))
            own = gg_pick_broadcast(f, name, shape);
        gg_fuzz_input(f, formal->name, own, formal->fills ? formal->fills : &gg_any_values);
    }
}

static void pick_the_rest(gg_fuzz *f) {
    const gg_op *op = f->op;
    for (int i = 0; i < GG_MAX_ATTRIBUTES && op->attributes[i].name; i++) {
        const gg_attribute_spec *spec = &op->attributes[i];
        if (spec != spec_of(f, spec->name) || gg_strings_have(&f->settled, spec->name))
            continue;
        if (gg_equal(spec->name, "axis") && !spec->tries && f->inputs.count && f->inputs.items[0])
            gg_fuzz_axis(f, f->inputs.items[0]->shape.rank);
        else
            pick_attribute(f, spec);
    }
    int least = MAX(op->required_outputs, 1);
    const char *counts = gg_format(f->arena, "%d", least);
    for (int count = least + 1; count <= op->outputs; count++)
        counts = gg_format(f->arena, "%s|%d", counts, count);
    if (!f->outputs)
        f->outputs = (int)gg_pick_int(f, "outputs", counts);
}

gg_fuzz_tensor *gg_fuzz_operator(gg_fuzz *f, const gg_op *op, gg_fuzz_tensor *source) {
    f->node = (gg_node){.domain = op->domain ? op->domain : "",
                        .op_type = op->name,
                        .opset = op->domain ? 1 : f->opset};
    f->inputs = (gg_fuzz_tensors){0};
    f->settled = (gg_strings){0};
    f->outputs = 0;
    f->source = source;
    f->after = NULL;
    gg_builder_fail(&f->builder, gg_op_resolve(&f->node, &f->op, &f->version));
    if (f->builder.status == GG_OK) {
        (op->fuzz ? op->fuzz : gg_fuzz_default)(f);
        pick_the_rest(f);
    }
    if (f->source)
        gg_fuzz_refuse(f, "the operator takes no such input");
    gg_fuzz_tensors outputs = gg_fuzz_add(f, f->node, f->inputs, MAX(f->outputs, 1));
    if (f->after && f->builder.status == GG_OK)
        f->after(f, outputs);
    return outputs.items[0];
}
