// Finding operators, and their inputs and attributes at a version.
#include "reference/program/op.h"

// An opset after the newest that is known may run, but one past this is a sign of a broken file.
enum { LAST_LIKELY_OPSET = 99 };

static const char *domain_of(const gg_op *op) {
    return op->domain ? op->domain : "";
}

const gg_op *gg_op_named(const char *domain, const char *name) {
    for (const gg_op *const *op = gg_ops; *op; op++)
        if ((*op)->name[0] == name[0] && gg_equal((*op)->name, name) &&
            gg_equal(domain_of(*op), domain))
            return *op;
    return NULL;
}

const char *gg_op_full_name(gg_arena *arena, const gg_op *op) {
    return op->domain ? gg_format(arena, "%s.%s", op->domain, op->name) : op->name;
}

static gg_status explain_unknown(const gg_node *node) {
    const char *name = node->op_type;
    if (gg_equal(node->domain, "ai.onnx.ml") || gg_starts_with(name, "String") ||
        gg_equal(name, "RegexFullMatch") || gg_equal(name, "ImageDecoder"))
        return GG_FAIL(GG_INVALID,
                       "%s is out of scope, as are all of strings, ImageDecoder and ai.onnx.ml",
                       name);
    if (node->domain[0])
        return GG_FAIL(GG_INVALID,
                       "the operator %s.%s (opset %d) is unknown; a case can give it a meaning "
                       "with `define`",
                       node->domain, name, node->opset);
    GG_REQUIRE(node->opset <= GG_NEWEST_OPSET,
               "the operator %s (opset %d) is unknown; the newest opset that is known is %d", name,
               node->opset, GG_NEWEST_OPSET);
    gg_suggestion nearest = {.word = name};
    for (const gg_op *const *op = gg_ops; *op; op++)
        if (!(*op)->domain)
            gg_suggestion_offer(&nearest, (*op)->name);
    return GG_FAIL(GG_INVALID, "there is no operator %s at opset %d or any other%s", name,
                   node->opset, gg_suggestion_text(&nearest));
}

gg_status gg_op_resolve(const gg_node *node, const gg_op **op, int *version) {
    *op = gg_op_named(node->domain, node->op_type);
    if (!*op)
        return explain_unknown(node);
    const int *versions = (*op)->versions;
    int newest = node->domain[0] ? 1 : GG_NEWEST_OPSET;
    *version = 0;
    for (int i = 0; i < GG_COUNT((*op)->versions) && versions[i] && versions[i] <= node->opset; i++)
        *version = versions[i];
    GG_REQUIRE(*version && node->opset <= (node->domain[0] ? newest : LAST_LIKELY_OPSET),
               "there is no %s at opset %d; it exists at opsets %d to %d", node->op_type,
               node->opset, versions[0], newest);
    return GG_OK;
}

static bool in_force(int version, int since, int until) {
    return version >= since && (!until || version < until);
}

const gg_formal *gg_op_formal(const gg_op *op, int version, int index) {
    for (const gg_formal *f = op->inputs; f < op->inputs + GG_MAX_FORMALS && f->name; f++)
        if (in_force(version, f->since, f->until) && (index-- == 0 || f->kind & GG_VARIADIC))
            return f;
    return NULL;
}

const gg_attribute_spec *gg_op_attribute(const gg_op *op, int version, const char *name) {
    for (const gg_attribute_spec *a = op->attributes;
         a < op->attributes + GG_MAX_ATTRIBUTES && a->name; a++)
        if (gg_equal(a->name, name) && in_force(version, a->since, a->until))
            return a;
    return NULL;
}

bool gg_op_passes_gradients(const gg_op *op) {
    bool passes = false;
    for (const gg_formal *f = op->inputs; f < op->inputs + GG_MAX_FORMALS && f->name; f++) {
        unsigned class = f->kind & GG_CLASS_MASK;
        bool floating =
            class == GG_T ? op->types & GG_FLOATS : class != GG_INDEX && class != GG_FLAG;
        passes |= floating && !(f->kind & (GG_UNREAD | GG_NO_GRADIENT));
    }
    for (int i = 0; i < GG_MAX_ATTRIBUTES; i++)
        passes |= op->attributes[i].type == GG_GRAPH;
    return passes && !(op->flags & GG_OP_NO_DERIVATIVE);
}

bool gg_input_is(const gg_call *call, int index, unsigned flags) {
    const gg_formal *formal = gg_op_formal(call->op, call->version, index);
    return formal && formal->kind & flags;
}
