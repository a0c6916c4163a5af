// What an operator is. Each file under ops/ defines one gg_op or a small family, and the build
// collects every `const gg_op gg_op_*` into the operator table.
#pragma once

#include "core/base/random.h"
#include "core/tensor/graph.h"

enum { GG_NEWEST_OPSET = 29, GG_MAX_FORMALS = 18, GG_MAX_ATTRIBUTES = 14, GG_ANY_NUMBER = -1 };

// What an input is: one class, and any of the flags.
enum {
    GG_T = 1,         // one of the operator's `types`, the same for all inputs of this class
    GG_ANY = 2,       // any type; the shape rule may narrow it
    GG_REAL = 3,      // any of GG_FLOATS, whatever T is
    GG_INDEX = 4,     // any integer type
    GG_FLAG = 5,      // bool
    GG_SINGLE = 6,    // a float that keeps its type when a case runs in another
    GG_CONTAINER = 7, // may be a sequence or an optional; for `unfold` only
    GG_CLASS_MASK = 15,

    GG_OPTIONAL = 16,
    GG_VARIADIC = 32,     // the last formal, repeated
    GG_SHAPING = 64,      // the shape rule reads its elements
    GG_UNREAD = 128,      // only its type and shape matter; the kernel gets no elements
    GG_NO_GRADIENT = 256, // a float in which the operator has no derivative
    GG_STATISTIC = 512,   // a running statistic: not a parameter
};

// `since` and `until` are operator versions, until not included; 0 leaves that end open.
typedef struct gg_formal {
    const char *name;
    unsigned kind;
    int since, until;
    const struct gg_fills *fills; // for gg_fuzz_default; NULL if any value will do
} gg_formal;

// An attribute whose default changed is listed once for each range of versions.
typedef struct gg_attribute_spec {
    const char *name;
    gg_attribute_type type;
    double fallback;     // the default of a number
    const char *choices; // of a text, "a|b|c": the valid values, the default first
    bool required;
    int since, until;
    bool no_default; // of a number: leaving it out is not the same as giving `fallback`

    // The values to fuzz, as "default|2|-1". NULL: a text's choices, 0 and 1 for an integer whose
    // default is one of them, a float's default scaled, and for "axis" any of input 0.
    const char *tries;
} gg_attribute_spec;

// One use of an operator. `in` and `out` have a slot for every formal, NULL where there is none.
typedef struct gg_call {
    const gg_node *node;
    const struct gg_op *op;
    int version;                   // the newest of op->versions that the node's opset includes
    int input_count, output_count; // as the node lists them
    const gg_tensor **in;
    gg_tensor **out;
    void *plan;            // what the shape rule worked out, for the other rules
    gg_arena *arena;       // for the plan, and for scratch memory
    gg_key key;            // for random operators
    const gg_tensor *mask; // of a Dropout: a backend's, in place of its own draw; may be NULL
    bool emitted;          // by a rule, so it is no node of the user's
    bool exact_sums;       // a bound is to leave out what accumulators add; see bound.h
} gg_call;

struct gg_axis_labels;
struct gg_builder;
struct gg_backward;
struct gg_expansion;
struct gg_fuzz;
struct gg_kinks;
struct gg_terms;

enum {
    GG_OP_ELEMENTWISE = 1,   // element i of the output comes from element i of each input
    GG_OP_RELABEL = 2,       // the output is input 0 under another shape; it needs no kernel
    GG_OP_BOOKKEEPING = 4,   // no arithmetic: the harness's work unless a backend claims it
    GG_OP_NO_DERIVATIVE = 8, // it has floating inputs and outputs, but gradients stop here
    GG_OP_OPEN = 16,         // a backend that lacks it is given its expansion instead
};

// An operator has a kernel (`shape` and `forward`), or is a composite (`expand`), or is
// structure that leaves no node of its own (`unfold`).
typedef struct gg_op {
    const char *name;
    const char *domain; // NULL for the standard one
    int versions[12];
    unsigned types; // that T may be
    gg_formal inputs[GG_MAX_FORMALS];
    int outputs;          // at most; 0 means 1, or GG_ANY_NUMBER
    int required_outputs; // what a case gets if it does not say; 0 means 1
    gg_attribute_spec attributes[GG_MAX_ATTRIBUTES];
    unsigned flags;

    // Checks all that the tables above cannot, and calls gg_set_output for each output, wanted or
    // not. Only GG_SHAPING inputs have elements.
    gg_status (*shape)(gg_call *call);

    // Fills the outputs, which start as zeros. It fails only on bad data, such as an index.
    gg_status (*forward)(gg_call *call);

    // Emits the nodes that give the gradients of the inputs; see builder.h. Without it, the
    // gradient is that of `expand`.
    void (*gradient)(struct gg_builder *b, struct gg_backward *g);

    // Fills the scale of each output's rounding error; see bound.h.
    gg_status (*bound)(const gg_call *call, gg_tensor **scale);

    // Set if it falls apart along some axes, unless it is elementwise; see axes.h.
    void (*label)(const gg_call *call, struct gg_axis_labels labels);

    // Set if it is usually computed in several steps, whose results a half type may round.
    bool is_formula;

    // Set if output 0 is a sum of terms that may cancel; see bound.h.
    gg_status (*terms)(const gg_call *call, struct gg_terms *terms);

    // Set if an output jumps as a floating input moves; see kinks.h.
    double (*kink_distance)(const gg_call *call);

    // Set if the gradient has more than one valid value at some inputs; see kinks.h.
    void (*subgradients)(const gg_call *call, const gg_tensor *const *dy, struct gg_kinks *kinks);

    // Set if the order of the results can be open: puts call->out, as far as the specification
    // allows, in the order of a backend's outputs. Those have the right shapes, or are NULL.
    void (*reorder)(gg_call *call, gg_tensor *const *actual);

    // Emits other operators that mean the same. If there is no kernel, they give the values, the
    // bound and the kinks too, yet a backend still gets the node whole.
    gg_status (*expand)(struct gg_builder *b, struct gg_expansion *e);

    // Control flow, sequences and optionals: emits what this use comes to; see trace.h.
    gg_status (*unfold)(struct gg_builder *b, struct gg_expansion *e);

    // Emits the same computation for the newer opset b->opset. Needed only if a later version
    // changed a meaning or a default, other than by turning an attribute into an input.
    gg_status (*upgrade)(struct gg_builder *b, struct gg_expansion *e);

    // Whether this use draws from call->key, so that a backend's values cannot be compared.
    bool (*is_random)(const gg_call *call);

    // Picks the inputs of one valid use, and the attributes that depend on them; see fuzz.h.
    // Without it, gg_fuzz_default does.
    void (*fuzz)(struct gg_fuzz *f);
    unsigned fuzz_types; // for T, where ONNX allows fewer than `types`, or more than the usual ones
    int fuzz_until;      // the first opset in which ONNX has withdrawn it, or 0
} gg_op;

// The operator table, ending with NULL, and the file under ops/ of each entry.
extern const gg_op *const gg_ops[];
extern const char *const gg_op_files[];

// NULL if there is none.
const gg_op *gg_op_named(const char *domain, const char *name);

// "Gemm", or "com.microsoft.FusedGemm".
const char *gg_op_full_name(gg_arena *arena, const gg_op *op);

// The operator of a node and its version, or an error that lists the opsets that exist.
gg_status gg_op_resolve(const gg_node *node, const gg_op **op, int *version);

// The formal that describes input `index`, or NULL.
const gg_formal *gg_op_formal(const gg_op *op, int version, int index);
const gg_attribute_spec *gg_op_attribute(const gg_op *op, int version, const char *name);

// Whether a gradient can pass through: the operator has a derivative in an input that may be a
// float, or has a subgraph, which may read one.
bool gg_op_passes_gradients(const gg_op *op);

// Whether input `index` has any of these flags.
bool gg_input_is(const gg_call *call, int index, unsigned flags);

// Holds a call to the operator's tables of inputs, outputs and attributes.
gg_status gg_call_check(const gg_call *call);

// Attributes, with their defaults from the operator's table.
bool gg_has(const gg_call *call, const char *name);
int64_t gg_int(const gg_call *call, const char *name);
double gg_float(const gg_call *call, const char *name);
const char *gg_text(const gg_call *call, const char *name);
bool gg_is(const gg_call *call, const char *name, const char *text);

typedef struct gg_ints {
    const int64_t *at;
    int64_t count;
    bool given;
} gg_ints;

// The attribute of this name, or else the integer input of this name: many lists moved from one
// to the other. In a shape or gradient rule that input must be GG_SHAPING.
gg_ints gg_int_list(const gg_call *call, const char *name);

// From [-rank, rank) to [0, rank).
gg_status gg_axis(int64_t axis, int rank, int *normalised);

// The same for a list, as a mask of bits; an axis may not come twice.
gg_status gg_axes(gg_ints axes, int rank, unsigned *mask);

void gg_set_output(gg_call *call, int index, gg_dtype type, const gg_shape *shape);
bool gg_wants_output(const gg_call *call, int index);

// A zeroed plan of this type, left in call->plan.
#define GG_PLAN(call, type) ((type *)((call)->plan = GG_NEW((call)->arena, type, 1)))

// The shape rule of one output like input 0.
gg_status gg_shape_like_input(gg_call *call);
