// Sequences. One is a list of values while a model is traced, so these operators compute nothing,
// and gradients pass through them with no rules.
#include "core/base/limit.h"
#include "reference/kernels/fuzz_places.h"
#include "reference/kernels/kit.h"
#include "reference/kernels/stack.h"
#include "reference/program/trace.h"

static gg_status items_of(const gg_expansion *e, gg_values *items) {
    GG_REQUIRE(e->x[0]->kind == GG_KIND_SEQUENCE, "input 'input_sequence' must be a sequence");
    *items = (gg_values){e->x[0]->items, e->x[0]->item_count};
    return GG_OK;
}

// Reads a position from -count to `last`, which is also the default.
static gg_status position_of(const gg_call *call, int input, int count, int last, int *position) {
    int64_t asked = last;
    GG_TRY(gg_require_integer(call, input, &asked));
    GG_REQUIRE(asked >= -count && asked <= last,
               "position %" PRId64 " is out of range for a sequence of %d", asked, count);
    *position = (int)(asked < 0 ? asked + count : asked);
    return GG_OK;
}

// Input 0 with the `removed` items from `position` on replaced by `added`.
static gg_status splice(gg_builder *b, gg_expansion *e, int position, int removed,
                        gg_values added) {
    const gg_value *old = e->x[0];
    int count = old->item_count - removed + added.count;
    // A loop that grows a sequence leaves a list of each length behind.
    GG_TRY_AT(gg_limit_check(GG_LIMIT_MEMORY, (double)count * count * sizeof(gg_value *)),
              "a sequence of %d", count);
    gg_arena scratch = {0};
    gg_value **items = GG_NEW(&scratch, gg_value *, count);
    for (int i = 0; i < count; i++)
        items[i] = i < position                 ? old->items[i]
                   : i < position + added.count ? added.items[i - position]
                                                : old->items[i - added.count + removed];
    e->y[0] = gg_sequence(b, old->type, items, count);
    gg_arena_free(&scratch);
    return GG_OK;
}

// Adds the nodes that show what a sequence holds: its length, and the items at both ends.
static void read_items(gg_fuzz *f, gg_fuzz_tensors outputs) {
    gg_fuzz_tensor *sequence = outputs.items[0];
    gg_fuzz_emit(f, "SequenceLength", GG_FROM(sequence), GG_PLAIN);
    for (int64_t i = 0, count = sequence->value->item_count; i < count; i++)
        if (i < 3 || i >= count - 2) {
            gg_fuzz_tensor *at = gg_fuzz_tensor_of(f, "at", GG_INT64, GG_SCALAR_SHAPE, NULL);
            at->is_shaping = true;
            gg_fuzz_emit(f, "SequenceAt", GG_FROM(sequence, gg_fuzz_hold_ints(f, at, &i)),
                         GG_PLAIN);
        }
}

// Tensors of this shape, but for their sizes along `axis`, unless that is -1.
static gg_fuzz_tensors pick_items(gg_fuzz *f, gg_shape shape, int axis) {
    gg_fuzz_tensors items = {0};
    for (int64_t i = 0, count = gg_pick_int(f, "items", "2|1|3|5"); i < count; i++) {
        if (i && axis >= 0)
            shape.dim[axis] = gg_pick_size(f, i % 2 ? "size of item 1" : "size of item 2");
        GG_PUSH(f->arena, items.items, items.count,
                gg_fuzz_tensor_of(f, "item", f->type, shape, NULL));
    }
    return items;
}

// Gives the number of items.
static int fuzz_sequence(gg_fuzz *f, gg_shape shape, int axis) {
    gg_fuzz_tensors items = pick_items(f, shape, axis);
    gg_fuzz_connect(f, "input_sequence", gg_fuzz_emit(f, "SequenceConstruct", items, GG_PLAIN));
    return items.count;
}

static void fuzz_position(gg_fuzz *f, int count, int last) {
    int64_t position = gg_pick_within(f, "the position", 0, last);
    position -= position < count && gg_pick_flag(f, "a negative position") ? count : 0;
    gg_dtype type = gg_pick_type(f, "type of position", GG_INDEX_TYPES);
    gg_fuzz_int(f, "position", position)->type = type;
}

#define INPUT_SEQUENCE                                                                             \
    { "input_sequence", GG_CONTAINER }

static gg_status empty_unfold(gg_builder *b, gg_expansion *e) {
    gg_dtype type;
    GG_TRY(gg_type_attribute(e->call, "dtype", GG_ALL_TYPES, GG_FLOAT32, &type));
    e->y[0] = gg_sequence(b, type, NULL, 0);
    return GG_OK;
}

static void empty_fuzz(gg_fuzz *f) {
    gg_fuzz_int(f, "dtype", f->type);
    f->after = read_items;
}

const gg_op gg_op_sequence_empty = {
    .name = "SequenceEmpty",
    .versions = {11},
    .attributes = {{"dtype", GG_INT, GG_FLOAT32}},
    .unfold = empty_unfold,
    .fuzz = empty_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status construct_unfold(gg_builder *b, gg_expansion *e) {
    e->y[0] = gg_sequence(b, GG_NO_TYPE, e->x, e->call->input_count);
    return GG_OK;
}

static void construct_fuzz(gg_fuzz *f) {
    f->inputs = pick_items(f, gg_pick_shape(f, 1, 3), 0);
    f->after = read_items;
}

const gg_op gg_op_sequence_construct = {
    .name = "SequenceConstruct",
    .versions = {11},
    .types = GG_ALL_TYPES,
    .inputs = {{"inputs", GG_T | GG_VARIADIC}},
    .unfold = construct_unfold,
    .fuzz = construct_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status length_unfold(gg_builder *b, gg_expansion *e) {
    gg_values items;
    GG_TRY(items_of(e, &items));
    e->y[0] = gg_scalar(b, GG_INT64, items.count);
    return GG_OK;
}

static void length_fuzz(gg_fuzz *f) {
    fuzz_sequence(f, gg_pick_shape(f, 1, 3), 0);
}

const gg_op gg_op_sequence_length = {
    .name = "SequenceLength",
    .versions = {11},
    .inputs = {INPUT_SEQUENCE},
    .unfold = length_unfold,
    .fuzz = length_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status at_unfold(gg_builder *b, gg_expansion *e) {
    (void)b;
    gg_values items;
    int position;
    GG_TRY(items_of(e, &items));
    GG_TRY(position_of(e->call, 1, items.count, items.count - 1, &position));
    e->y[0] = items.items[position];
    return GG_OK;
}

static void at_fuzz(gg_fuzz *f) {
    int count = fuzz_sequence(f, gg_pick_shape(f, 1, 3), 0);
    fuzz_position(f, count, count - 1);
}

const gg_op gg_op_sequence_at = {
    .name = "SequenceAt",
    .versions = {11},
    .inputs = {INPUT_SEQUENCE, {"position", GG_INDEX | GG_SHAPING}},
    .unfold = at_unfold,
    .fuzz = at_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

// An empty sequence takes any float, since a case may run in another type than SequenceEmpty's.
static gg_status insert_unfold(gg_builder *b, gg_expansion *e) {
    gg_values items;
    int position;
    gg_dtype type = e->x[0]->type, added = e->x[1]->type;
    GG_TRY(items_of(e, &items));
    GG_TRY(position_of(e->call, 2, items.count, items.count, &position));
    GG_REQUIRE(added == type || (!items.count &&
                                 (type == GG_NO_TYPE || (gg_is_real(type) && gg_is_real(added)))),
               "a sequence of %s cannot take a tensor of %s", gg_dtype_name(type),
               gg_dtype_name(added));
    return splice(b, e, position, 0, GG_IN(e->x[1]));
}

static void insert_fuzz(gg_fuzz *f) {
    gg_shape shape = gg_pick_shape(f, 1, 3);
    int count = fuzz_sequence(f, shape, 0);
    gg_fuzz_typed(f, "tensor", f->type, shape, NULL);
    if (gg_fuzz_wants(f, "position"))
        fuzz_position(f, count, count);
    f->after = read_items;
}

const gg_op gg_op_sequence_insert = {
    .name = "SequenceInsert",
    .versions = {11},
    .inputs = {INPUT_SEQUENCE,
               {"tensor", GG_ANY},
               {"position", GG_INDEX | GG_OPTIONAL | GG_SHAPING}},
    .unfold = insert_unfold,
    .fuzz = insert_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status erase_unfold(gg_builder *b, gg_expansion *e) {
    gg_values items;
    int position;
    GG_TRY(items_of(e, &items));
    GG_TRY(position_of(e->call, 1, items.count, items.count - 1, &position));
    return splice(b, e, position, 1, (gg_values){0});
}

static void erase_fuzz(gg_fuzz *f) {
    int count = fuzz_sequence(f, gg_pick_shape(f, 1, 3), 0);
    if (gg_fuzz_wants(f, "position"))
        fuzz_position(f, count, count - 1);
    f->after = read_items;
}

const gg_op gg_op_sequence_erase = {
    .name = "SequenceErase",
    .versions = {11},
    .inputs = {INPUT_SEQUENCE, {"position", GG_INDEX | GG_OPTIONAL | GG_SHAPING}},
    .unfold = erase_unfold,
    .fuzz = erase_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status split_by(gg_builder *b, gg_value *x, int axis, const gg_tensor *split,
                          gg_values *parts) {
    GG_REQUIRE(split->shape.rank <= 1, "'split' has shape %s, but must be a scalar or a list",
               GG_SHAPE_TEXT(&split->shape));
    if (split->shape.rank == 1) {
        GG_REQUIRE(split->count || !x->shape.dim[axis], "'split' is empty, but the axis is not");
        *parts = gg_split_into(b, x, axis, split->integer, split->count);
        return GG_OK;
    }
    GG_REQUIRE(split->integer[0] > 0, "'split' is %" PRId64 ", but must be positive",
               split->integer[0]);
    *parts = gg_split_every(b, x, axis, split->integer[0]);
    return GG_OK;
}

static gg_status split_unfold(gg_builder *b, gg_expansion *e) {
    gg_value *x = e->x[0];
    gg_values parts;
    int axis;
    GG_TRY(gg_axis(gg_int(e->call, "axis"), x->shape.rank, &axis));
    if (e->x[1])
        GG_TRY(split_by(b, x, axis, e->call->in[1], &parts));
    else
        parts =
            gg_int(e->call, "keepdims") ? gg_split_every(b, x, axis, 1) : gg_unstack(b, x, axis);
    e->y[0] = gg_sequence(b, x->type, parts.items, parts.count);
    return GG_OK;
}

static void split_fuzz(gg_fuzz *f) {
    enum { NONE, SCALAR, LIST };
    gg_shape shape = gg_pick_filled_shape(f, 1, 4);
    int64_t whole = shape.dim[gg_fuzz_axis(f, shape.rank)];
    int form = gg_pick_index(f, "split", "none|a scalar|a list");
    int64_t size = form == SCALAR ? gg_pick_within(f, "size of a part", 1, whole + 1) : 1;
    int64_t parts = form == LIST ? gg_pick_int(f, "parts", "2|1|3|9") : howmany(whole, size);
    gg_fuzz_typed(f, "input", f->type, shape, NULL);
    if (form != NONE) {
        gg_fuzz_tensor *split =
            form == SCALAR ? gg_fuzz_int(f, "split", size)
                           : gg_fuzz_ints(f, "split", gg_pick_parts(f, whole, parts), parts);
        split->type = gg_pick_type(f, "type of split", GG_INDEX_TYPES);
    }
    gg_fuzz_spend(f, 4096 * (double)parts);
    f->after = read_items;
}

const gg_op gg_op_split_to_sequence = {
    .name = "SplitToSequence",
    .versions = {11, 24},
    .inputs = {{"input", GG_ANY}, {"split", GG_INDEX | GG_OPTIONAL | GG_SHAPING}},
    .attributes = {{"axis", GG_INT}, {"keepdims", GG_INT, 1}},
    .unfold = split_unfold,
    .fuzz = split_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status concat_unfold(gg_builder *b, gg_expansion *e) {
    gg_values items;
    GG_TRY(items_of(e, &items));
    GG_REQUIRE(items.count, "the sequence is empty");
    e->y[0] = gg_int(e->call, "new_axis")
                  ? gg_stack(b, items, gg_int(e->call, "axis"))
                  : gg_emit(b, "Concat", items, GG_WITH(gg_same(e->call, "axis")));
    return GG_OK;
}

static void concat_fuzz(gg_fuzz *f) {
    bool stacks = gg_fuzz_attribute(f, "new_axis") != 0;
    gg_shape shape = gg_pick_shape(f, !stacks, 4);
    int axis = gg_fuzz_axis(f, shape.rank + stacks);
    fuzz_sequence(f, shape, stacks ? -1 : axis);
}

const gg_op gg_op_concat_from_sequence = {
    .name = "ConcatFromSequence",
    .versions = {11},
    .inputs = {INPUT_SEQUENCE},
    .attributes = {{"axis", GG_INT, .required = true}, {"new_axis", GG_INT}},
    .unfold = concat_unfold,
    .fuzz = concat_fuzz,
    .fuzz_types = GG_USUAL_TYPES,
};

static gg_status map_item(gg_builder *b, const gg_expansion *e, const gg_graph *body, int item,
                          gg_value **outputs) {
    int count = e->call->input_count;
    gg_value **inputs = GG_NEW(b->arena, gg_value *, count);
    for (int i = 0; i < count; i++)
        inputs[i] = e->x[i]->kind == GG_KIND_SEQUENCE ? e->x[i]->items[item] : e->x[i];
    GG_TRY(gg_trace_subgraph(b, e, body, gg_format(b->arena, "item%d", item),
                             (gg_values){inputs, count}, outputs));
    for (int k = 0; k < body->output_count; k++)
        GG_REQUIRE(outputs[k]->kind == GG_KIND_TENSOR, "output %d of its body must be a tensor", k);
    return GG_OK;
}

static gg_status map_unfold(gg_builder *b, gg_expansion *e) {
    const gg_graph *body = gg_node_attribute(e->call->node, "body")->graph;
    int count = e->call->output_count;
    gg_values items;
    GG_TRY(items_of(e, &items));
    GG_REQUIRE(body->output_count == count, "its body has %d outputs, but the node has %d",
               body->output_count, count);
    for (int i = 1; i < e->call->input_count; i++) {
        const gg_value *x = e->x[i];
        GG_REQUIRE(x && (x->kind == GG_KIND_TENSOR ||
                         (x->kind == GG_KIND_SEQUENCE && x->item_count == items.count)),
                   "input %d must be a tensor, or a sequence of %d like the first", i, items.count);
    }
    gg_value ***results = GG_NEW(b->arena, gg_value **, items.count);
    for (int item = 0; item < items.count; item++) {
        results[item] = GG_NEW(b->arena, gg_value *, count);
        GG_TRY(map_item(b, e, body, item, results[item]));
    }
    gg_value **column = GG_NEW(b->arena, gg_value *, items.count);
    for (int k = 0; k < count; k++) {
        for (int item = 0; item < items.count; item++)
            column[item] = results[item][k];
        e->y[k] = gg_sequence(b, body->outputs[k].type, column, items.count);
    }
    return GG_OK;
}

static void map_fuzz(gg_fuzz *f) {
    enum { NONE, TENSOR, SEQUENCE };
    gg_shape shape = gg_pick_shape(f, 1, 3);
    fuzz_sequence(f, shape, 0);
    int form = gg_pick_index(f, "other input", "none|a tensor|a sequence");
    shape.dim[0] = 1;
    if (form == TENSOR)
        gg_fuzz_input(f, "additional_inputs", shape, NULL);
    else if (form == SEQUENCE)
        gg_fuzz_connect(f, "additional_inputs", f->inputs.items[0]);
    gg_fuzz_set(f, gg_fuzz_subgraph(f, "body", form == NONE ? "p" : "p q", "r",
                                    form == NONE ? "r = Tanh p" : "r = Mul p q"));
    f->after = read_items;
}

const gg_op gg_op_sequence_map = {
    .name = "SequenceMap",
    .versions = {17},
    .inputs = {INPUT_SEQUENCE, {"additional_inputs", GG_CONTAINER | GG_OPTIONAL | GG_VARIADIC}},
    .outputs = GG_ANY_NUMBER,
    .attributes = {{"body", GG_GRAPH, .required = true}},
    .unfold = map_unfold,
    .fuzz = map_fuzz,
};
