// The choices that every case has: its type and opset, its constants, its data and its gradients.
#include "harness/run/fuzz/draft.h"

#include <sys/param.h>

// Every runtime reads USUAL_OPSET, and hardly any still reads those before OLDEST_OPSET.
enum { USUAL_OPSET = 22, OLDEST_OPSET = 7 };

void gg_draft_start(gg_draft *draft, gg_arena *arena, double most_work) {
    *draft = (gg_draft){.f = {.arena = arena, .volume = 1, .most_work = most_work}};
    draft->f.scope.prefix = "";
    gg_builder_start(&draft->f.builder, arena, (gg_key){0}, NULL);
}

static bool has_other_floats(const gg_op *op) {
    for (const gg_formal *f = op->inputs; f < op->inputs + GG_MAX_FORMALS && f->name; f++)
        if ((f->kind & GG_CLASS_MASK) == GG_REAL || (f->kind & GG_CLASS_MASK) == GG_ANY)
            return true;
    return false;
}

unsigned gg_fuzz_types_of(const gg_op *op) {
    unsigned usual = op ? op->types & (GG_NUMBERS | GG_BOOLEANS) : 0;
    return op && op->fuzz_types ? op->fuzz_types : usual ? usual : GG_FLOATS;
}

// Each float is an option of its own, and all integers share one, since there are so many.
static void pick_types(gg_fuzz *f, const gg_fuzz_subject *subject) {
    static const struct {
        const char *name;
        unsigned types;
    } kinds[] = {{"float32", GG_TYPE_BIT(GG_FLOAT32)},
                 {"float16", GG_TYPE_BIT(GG_FLOAT16)},
                 {"bfloat16", GG_TYPE_BIT(GG_BFLOAT16)},
                 {"float64", GG_TYPE_BIT(GG_FLOAT64)},
                 {"integers", GG_INTEGERS},
                 {"bool", GG_BOOLEANS},
                 {"a narrow type", ~(GG_NUMBERS | GG_BOOLEANS)}};
    unsigned reals = subject->dtypes ? subject->dtypes : GG_FLOATS,
             types = gg_fuzz_types_of(subject->op);
    types &= subject->dtypes && types & GG_FLOATS ? reals : GG_ALL_TYPES;
    gg_strings names = {0};
    unsigned offered[GG_COUNT(kinds) + 1] = {0};
    for (int i = 0; i < GG_COUNT(kinds); i++)
        if ((offered[names.count] = types & kinds[i].types))
            gg_strings_add(f->arena, &names, kinds[i].name);
    int kind = gg_pick_index(f, "type", gg_strings_join(f->arena, &names, "|"));
    f->type = gg_pick_type(f, "the type", offered[kind]);
    f->real = gg_is_real(f->type)                            ? f->type
              : subject->op && has_other_floats(subject->op) ? gg_pick_type(f, "the floats", reals)
                                                             : GG_FLOAT32;
}

// One opset for each version. The early ones know few types.
static int pick_opset(gg_fuzz *f, const gg_op *op) {
    if (op->domain)
        return USUAL_OPSET;
    const int *versions = op->versions;
    int end = op->fuzz_until ? op->fuzz_until : GG_NEWEST_OPSET + 1;
    int usual = MIN(MAX(USUAL_OPSET, versions[0]), end - 1);
    bool is_classic = f->real != GG_BFLOAT16 &&
                      (gg_fuzz_types_of(op) & GG_FLOATS
                           ? gg_is_real(f->type)
                           : f->type == GG_UINT8 || f->type == GG_INT8 || f->type == GG_BOOL);
    const char *options = gg_format(f->arena, "%d", usual);
    for (int i = 0; i < GG_COUNT(op->versions) && versions[i] && versions[i] < end; i++) {
        int next = i + 1 < GG_COUNT(op->versions) && versions[i + 1] ? versions[i + 1] : end;
        int opset = MAX(versions[i], OLDEST_OPSET);
        if (opset < next && (opset > usual || (next <= usual && is_classic)))
            options = gg_format(f->arena, "%s|%d", options, opset);
    }
    return (int)gg_pick_int(f, "opset", options);
}

static bool holds(const gg_fuzz_tensors *list, const gg_fuzz_tensor *tensor) {
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == tensor)
            return true;
    return false;
}

static bool is_cut(gg_fuzz *f, const gg_fuzz_node *node, int place_in_step) {
    const char *name = gg_format(f->arena, "node %d", place_in_step);
    const gg_choice *given = gg_choice_find(&f->given, node->step, name);
    f->step = node->step;
    gg_choice choice = {.kind = GG_CHOICE_CUT, .name = name, .options = "kept|cut"};
    choice.option = given ? given->option : "kept";
    return gg_equal(gg_choice_record(f, choice).option, "cut");
}

// What a node that is cut out would give is an input instead.
static void cut_nodes(gg_draft *d) {
    gg_fuzz *f = &d->f;
    for (int i = 0, place = 0; i < f->node_count; i++) {
        gg_fuzz_node *node = &f->nodes[i];
        place = i && node->step == node[-1].step ? place + 1 : 1;
        bool goes = f->node_count > 1 && is_cut(f, node, place);
        if (!goes)
            GG_PUSH(f->arena, d->nodes, d->node_count, node);
        for (int k = 0; goes && k < node->outputs.count; k++) {
            node->outputs.items[k]->is_result = false;
            node->outputs.items[k]->fills = &gg_moderate_values;
        }
    }
    f->step = 0;
    if (!d->node_count)
        gg_fuzz_refuse(f, "it has no node");
}

static void find_ends(gg_draft *d) {
    gg_arena *arena = d->f.arena;
    gg_fuzz_tensors read = {0};
    for (int i = 0; i < d->node_count; i++)
        for (int k = 0; k < d->nodes[i]->inputs.count; k++) {
            gg_fuzz_tensor *tensor = d->nodes[i]->inputs.items[k];
            if (!tensor || holds(&read, tensor))
                continue;
            GG_PUSH(arena, read.items, read.count, tensor);
            if (!tensor->is_result)
                GG_PUSH(arena, d->inputs.items, d->inputs.count, tensor);
            if (!tensor->is_result && tensor->value->kind != GG_KIND_TENSOR)
                gg_fuzz_refuse(&d->f, "an input of a case must be a tensor");
        }
    for (int i = 0; i < d->node_count; i++)
        for (int k = 0; k < d->nodes[i]->outputs.count; k++) {
            gg_fuzz_tensor *tensor = d->nodes[i]->outputs.items[k];
            if (tensor->is_output || !holds(&read, tensor))
                GG_PUSH(arena, d->outputs.items, d->outputs.count, tensor);
        }
}

// Runtimes fold and pack constants, and some take a shape only from one.
static void pick_constants(gg_draft *d) {
    for (int i = 1; i < d->inputs.count; i++) {
        gg_fuzz_tensor *input = d->inputs.items[i];
        input->is_constant |=
            input->is_shaping
                ? gg_equal(gg_pick_rarely(&d->f, "shapes", "constant|fed", 4), "constant")
                : gg_pick_flag(&d->f, "constant weights");
    }
}

// NULL if there is no choice.
static const char *fills_for(const gg_fuzz_tensor *t) {
    return t->values || t->fill || !t->fills                                   ? NULL
           : gg_is_real(t->type)                                               ? t->fills->real
           : t->type == GG_BOOL                                                ? t->fills->boolean
           : gg_is_floating(t->type)                                           ? NULL
           : GG_TYPE_BIT(t->type) & GG_INTEGERS || t->fills == &gg_code_values ? t->fills->integer
                                                                               : NULL;
}

static const char *spell_fill(gg_arena *arena, const char *option, gg_dtype type) {
    const gg_dtype_info *info = gg_dtype_describe(type);
    if (gg_equal(option, "exact") && !info->is_signed) // whose -1 would wrap
        return "{integers: [0, 1]}";
    if (!gg_equal(option, "whole range"))
        return gg_equal(option, "default") ? NULL : option;
    long long count = 1LL << MIN(info->bits, 32), lowest = info->is_signed ? -count / 2 : 0;
    return gg_format(arena, "{integers: [%lld, %lld]}", lowest, lowest + count - 1);
}

// Hard data in every input would mostly give NaN or overflow, which hides other faults.
static void pick_data(gg_draft *d, bool is_graph) {
    static const int hard_inputs[] = {0, 0, 0, 1, 1, 1, 1, 2, 2, 3};
    gg_fuzz *f = &d->f;
    int open = 0, hard = hard_inputs[gg_fuzz_random(f, "hard inputs", 0, 0, is_graph ? 4 : 9)];
    for (int i = 0; i < d->inputs.count; i++)
        open += fills_for(d->inputs.items[i]) && !d->inputs.items[i]->fills->is_free;
    for (int i = 0; i < d->inputs.count; i++) {
        gg_fuzz_tensor *t = d->inputs.items[i];
        if (!fills_for(t))
            continue;
        bool is_hard = !t->fills->is_free && gg_fuzz_random(f, "hard", i, 1, open--) <= hard;
        hard -= is_hard;
        f->step = t->step;
        const char *option = gg_pick_if(f, gg_format(f->arena, "fill of %s", t->role), fills_for(t),
                                        is_hard || t->fills->is_free);
        t->fill = spell_fill(f->arena, option, t->type);
    }
    f->step = 0;
}

static void pick_gradients(gg_draft *d, const gg_op *op) {
    enum { NONE, ALL, FIRST, LAST };
    gg_fuzz_tensors floats = {0};
    for (int i = 0; i < d->inputs.count; i++) {
        gg_fuzz_tensor *t = d->inputs.items[i];
        if (gg_is_real(t->type) && (t->has_no_gradient || t->is_shaping))
            GG_PUSH(d->f.arena, d->frozen.items, d->frozen.count, t);
        else if (gg_is_real(t->type))
            GG_PUSH(d->f.arena, floats.items, floats.count, t);
    }
    if (!floats.count || (op && !gg_op_passes_gradients(op)))
        return;
    int which = gg_pick_index(&d->f, "gradients",
                              floats.count > 1 ? "none|all|of the first input|of the last input"
                                               : "none|all");
    d->has_gradients = which != NONE;
    for (int i = 0; which >= FIRST && i < floats.count; i++)
        if (i != (which == FIRST ? 0 : floats.count - 1))
            GG_PUSH(d->f.arena, d->frozen.items, d->frozen.count, floats.items[i]);
}

// As gg_model_type finds it.
static gg_dtype type_of(const gg_draft *d) {
    const gg_fuzz_tensor *largest = NULL;
    for (int i = 0; i < d->inputs.count; i++) {
        const gg_fuzz_tensor *t = d->inputs.items[i];
        if (gg_is_real(t->type) && !t->is_constant)
            return t->type;
        if (gg_is_real(t->type) &&
            (!largest || gg_shape_count(&t->shape) > gg_shape_count(&largest->shape)))
            largest = t;
    }
    return largest ? largest->type : GG_FLOAT32;
}

gg_status gg_draft_draw(gg_draft *draft, const gg_fuzz_subject *subject) {
    gg_fuzz *f = &draft->f;
    pick_types(f, subject);
    if (subject->op) {
        f->opset = pick_opset(f, subject->op);
        gg_fuzz_operator(f, subject->op, NULL);
    } else {
        gg_fuzz_graph(f, subject);
    }
    GG_TRY(f->builder.status);
    cut_nodes(draft);
    find_ends(draft);
    if (subject->op)
        pick_constants(draft);
    pick_data(draft, !subject->op);
    pick_gradients(draft, subject->op);
    draft->rounds = gg_pick_rare_flag(f, "a second call", 6) ? 2 : 1;
    if (subject->dtypes && !(subject->dtypes & GG_TYPE_BIT(type_of(draft))))
        gg_fuzz_refuse(f, "it has no form in the types of --dtype");
    return f->builder.status;
}

static void rename_in(gg_strings *names, const gg_fuzz_tensors *tensors) {
    for (int i = 0; i < names->count; i++)
        names->items[i] = tensors->items[i] ? tensors->items[i]->name : "";
}

// A subgraph reads tensors by the names that they had.
void gg_draft_rename(gg_draft *draft) {
    gg_arena *arena = draft->f.arena;
    gg_strings taken = {0};
    for (int i = 0; i < draft->node_count; i++)
        if (draft->nodes[i]->inputs.count > draft->nodes[i]->node.inputs.count)
            return;
    for (int i = 0; i < draft->inputs.count; i++) {
        gg_fuzz_tensor *t = draft->inputs.items[i];
        const char *stem = gg_equal(t->role, "y") ? "x" : t->role, *name = stem;
        for (int number = 2; gg_strings_have(&taken, name); number++)
            name = gg_format(arena, "%s_%d", stem, number);
        gg_strings_add(arena, &taken, t->name = name);
    }
    for (int i = 0, number = 0; i < draft->node_count; i++) {
        gg_fuzz_node *node = draft->nodes[i];
        for (int k = 0; k < node->outputs.count; k++)
            node->outputs.items[k]->name = gg_format(arena, "y%d", ++number);
        rename_in(&node->node.inputs, &node->inputs);
        rename_in(&node->node.outputs, &node->outputs);
    }
}

gg_strings gg_draft_operators(gg_arena *arena, const gg_draft *draft) {
    gg_strings names = {0};
    for (int i = 0; i < draft->node_count; i++) {
        const char *name = gg_node_operator(arena, &draft->nodes[i]->node);
        if (!gg_strings_have(&names, name))
            gg_strings_add(arena, &names, gg_text_copy(arena, name));
    }
    return names;
}
