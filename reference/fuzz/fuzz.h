// How an operator tells `gradgate fuzz` what a valid use of it is.
//
// A case is a function of its choices, each of which has a name. The search picks them so that new
// combinations meet, and shrinks a failure by running the same function on plainer ones. So all
// that can matter to a kernel must be a choice, whose name and options read well in "only with
// groups = depthwise", and whose first option is the plainest. Whatever the choices, the function
// should give a valid node. One that the shape rule refuses is drawn again, but a bad index is not
// noticed until the case runs.
#pragma once

#include "reference/fuzz/coverage.h"
#include "reference/program/trace.h"

typedef enum gg_choice_kind {
    GG_CHOICE_OPTION,
    GG_CHOICE_SIZE,
    GG_CHOICE_CUT, // whether a node is cut out; only shrinking says yes
} gg_choice_kind;

typedef struct gg_choice {
    gg_choice_kind kind;
    const char *name;
    int step;            // of a graph, from 1; 0 outside its steps
    const char *options; // "a|b|c"; NULL for a size
    const char *option;  // for a size, its class
    int64_t size;
    bool may_be_zero;
} gg_choice;

typedef struct gg_choices {
    gg_choice *items;
    int count;
} gg_choices;

// The fills that keep a tensor in its operator's domain, as options in the words of a case.
typedef struct gg_fills {
    const char *real, *integer, *boolean; // NULL: only the default
    bool is_free; // all may be drawn at once; otherwise few inputs of a case get any but the first
} gg_fills;

extern const gg_fills gg_any_values, // every value has a defined result
    gg_summed_values,                // terms or factors of a sum
    gg_logit_values, gg_moderate_values, gg_positive_values, gg_nonzero_values,
    gg_values_within_one, gg_scale_values, // of a quantisation
    gg_mask_values,                        // bool, 0 and 1, or a bias with -inf
    gg_code_values;                        // quantised: the type's whole range

// An input may be changed until the first node that reads it has been added.
typedef struct gg_fuzz_tensor {
    const char *name, *role; // the role is the name that was asked for
    gg_dtype type;
    gg_shape shape;
    int step;

    // Of an input. The first of these three that is set gives its elements.
    gg_tensor *values;
    const char *fill; // "{uniform: [1, 2]}"
    const gg_fills *fills;
    bool is_constant, is_shaping, has_no_gradient;

    bool is_result; // of a node
    bool is_output; // of the case, although a node reads it
    gg_value *value;
} gg_fuzz_tensor;

typedef struct gg_fuzz_tensors {
    gg_fuzz_tensor **items; // NULL for an optional input that is left out
    int count;
} gg_fuzz_tensors;

#define GG_FROM(...)                                                                               \
    ((gg_fuzz_tensors){(gg_fuzz_tensor *[]){__VA_ARGS__},                                          \
                       GG_COUNT(((gg_fuzz_tensor *[]){__VA_ARGS__}))})

typedef struct gg_fuzz_node {
    gg_node node;
    gg_fuzz_tensors inputs, outputs; // what its subgraphs read follows the node's own inputs
    int step;
} gg_fuzz_node;

// One case while it is drawn.
typedef struct gg_fuzz {
    gg_arena *arena;
    gg_key key;

    // A choice that is not `given` is steered by the coverage, or is plain if that is NULL.
    gg_choices given, made;
    gg_coverage *coverage;
    gg_features features; // those that steer
    double volume;        // the product of the sizes so far
    int step;

    gg_dtype type; // of the operator's T
    gg_dtype real; // the same if that is a float, or else the type of the floats beside it
    int opset;
    gg_fuzz_tensors tensors;
    gg_fuzz_node *nodes;
    int node_count;
    gg_builder builder; // whose status is that of the draw
    gg_scope scope;
    double work, most_work;

    // The node that an operator's `fuzz` is to fill.
    const gg_op *op;
    int version;
    gg_node node;
    gg_fuzz_tensors inputs;
    gg_strings settled;     // attributes
    int outputs;            // 0: any number that the operator's table allows
    gg_fuzz_tensor *source; // in a graph, what its first input is to be; or NULL
    void (*after)(struct gg_fuzz *f, gg_fuzz_tensors outputs); // adds nodes that read them; or NULL
} gg_fuzz;

// Choices (choices.c). Asking twice for one name gives the same answer.

// One of "a|b|c", or its index, or the number that it spells.
const char *gg_pick(gg_fuzz *f, const char *name, const char *options);
int gg_pick_index(gg_fuzz *f, const char *name, const char *options);
double gg_pick_real(gg_fuzz *f, const char *name, const char *options);
int64_t gg_pick_int(gg_fuzz *f, const char *name, const char *options);
bool gg_pick_flag(gg_fuzz *f, const char *name);

// As gg_pick, but only one case in `odds` is offered more than the first option.
const char *gg_pick_rarely(gg_fuzz *f, const char *name, const char *options, int odds);
bool gg_pick_rare_flag(gg_fuzz *f, const char *name, int odds);

// One of a set of types. The plainest is the first of float32, int64, int32 and uint8 in it.
gg_dtype gg_pick_type(gg_fuzz *f, const char *name, unsigned types);

// Either end, a neighbour of one, or a number between. `plain` must be one of the ends.
int64_t gg_pick_within(gg_fuzz *f, const char *name, int64_t plain, int64_t other_end);

// A number that is no choice, for details such as the order of a permutation.
int64_t gg_fuzz_random(const gg_fuzz *f, const char *name, int64_t index, int64_t lowest,
                       int64_t highest);

// Sizes and shapes (sizes.c).

// A size at which kernels change path, up to past 2^16. A count is never 0, and a head size is
// mostly a multiple of 8.
int64_t gg_pick_size(gg_fuzz *f, const char *name);
int64_t gg_pick_count(gg_fuzz *f, const char *name);
int64_t gg_pick_head_size(gg_fuzz *f, const char *name);

// The shape of an operator's first input. Its choices are "rank", "last axis", "axis -2" and so on.
gg_shape gg_pick_shape(gg_fuzz *f, int least_rank, int most_rank);

// The same with no size of 0.
gg_shape gg_pick_filled_shape(gg_fuzz *f, int least_rank, int most_rank);

// A shape that broadcasts to `shape`.
gg_shape gg_pick_broadcast(gg_fuzz *f, const char *name, gg_shape shape);

// An axis, from 0; and how the node is to spell it, which may be from the end.
int gg_pick_axis(gg_fuzz *f, const char *name, int rank);
int64_t gg_spell_axis(gg_fuzz *f, int axis, int rank);

// Some axes, in no order and as the node is to spell them. Returns how many, which may be none.
int gg_pick_axes(gg_fuzz *f, const char *name, int rank, int64_t axes[GG_MAX_RANK]);

// The node's inputs and attributes (node.c), by their names in the operator's tables. What this
// version lacks is ignored, so that one function serves all.

// Its type follows from its class. For a variadic input, each call adds one.
gg_fuzz_tensor *gg_fuzz_input(gg_fuzz *f, const char *name, gg_shape shape, const gg_fills *fills);

// The same for a tensor that exists already.
gg_fuzz_tensor *gg_fuzz_connect(gg_fuzz *f, const char *name, gg_fuzz_tensor *tensor);

// Whether this version has the input or attribute; and whether an optional input is to be given.
bool gg_fuzz_has(const gg_fuzz *f, const char *name);
bool gg_fuzz_wants(gg_fuzz *f, const char *name);

// An input of indices below `count`, and from -count if `negatives`. It is int64 or int32.
gg_fuzz_tensor *gg_fuzz_indices(gg_fuzz *f, const char *name, gg_shape shape, int64_t count,
                                bool negatives);

// These set the attribute of that name, or else the input, which they return.
gg_fuzz_tensor *gg_fuzz_int(gg_fuzz *f, const char *name, int64_t value);
gg_fuzz_tensor *gg_fuzz_float(gg_fuzz *f, const char *name, double value);
gg_fuzz_tensor *gg_fuzz_ints(gg_fuzz *f, const char *name, const int64_t *values, int64_t count);
gg_fuzz_tensor *gg_fuzz_floats(gg_fuzz *f, const char *name, const double *values, int64_t count);

void gg_fuzz_set(gg_fuzz *f, gg_attribute attribute);
void gg_fuzz_omit(gg_fuzz *f, const char *name);

// Picks an attribute from its `tries`, unless it is settled, and gives its value or its default.
// That is done in the end for all, so call these only where other things depend on the answer.
double gg_fuzz_attribute(gg_fuzz *f, const char *name);
bool gg_fuzz_attribute_is(gg_fuzz *f, const char *name, const char *text);

// Picks the attribute or input "axis", and gives it from 0.
int gg_fuzz_axis(gg_fuzz *f, int rank);

// What an operator with no `fuzz` gets: one shape, to which its other inputs broadcast.
void gg_fuzz_default(gg_fuzz *f);

// Adds one node of an operator, with all that its `fuzz` adds, and gives its first output.
gg_fuzz_tensor *gg_fuzz_operator(gg_fuzz *f, const gg_op *op, gg_fuzz_tensor *source);

// The case's graph (graph.c). After an error, each node's result is a harmless tensor of rank 4.

// An input that belongs to no node yet. A name that is taken gets a number.
gg_fuzz_tensor *gg_fuzz_tensor_of(gg_fuzz *f, const char *name, gg_dtype type, gg_shape shape,
                                  const gg_fills *fills);

// Gives an input these elements, which must fit its type when its node is added.
gg_fuzz_tensor *gg_fuzz_hold_ints(gg_fuzz *f, gg_fuzz_tensor *tensor, const int64_t *values);
gg_fuzz_tensor *gg_fuzz_hold_floats(gg_fuzz *f, gg_fuzz_tensor *tensor, const double *values);

// Adds a standard node, in its form at f->opset. The results that nothing reads are the outputs.
gg_fuzz_tensor *gg_fuzz_emit(gg_fuzz *f, const char *op_type, gg_fuzz_tensors inputs,
                             gg_attributes attributes);
gg_fuzz_tensors gg_fuzz_add(gg_fuzz *f, gg_node node, gg_fuzz_tensors inputs, int output_count);

// A subgraph, from names between spaces and nodes as in "s = Add a b; t = Neg s". A node
// may read a tensor of the case by its name.
gg_attribute gg_fuzz_subgraph(gg_fuzz *f, const char *name, const char *inputs, const char *outputs,
                              const char *nodes);

// Counts work beyond the elements of the tensors, such as a product's multiplications. False once
// the case costs too much, or is refused: it is then drawn again, so fill no large list.
bool gg_fuzz_spend(gg_fuzz *f, double multiplications);

// These choices give no valid case.
void gg_fuzz_refuse(gg_fuzz *f, const char *why);
