// Models as ONNX describes them: nodes joined by names. Everything here lives in an arena.
#pragma once

#include "core/base/map.h"
#include "core/base/text.h"
#include "core/tensor/tensor.h"

// Numbered as in ONNX's AttributeProto.AttributeType.
typedef enum gg_attribute_type {
    GG_FLOAT = 1,
    GG_INT = 2,
    GG_TEXT = 3,
    GG_TENSOR = 4,
    GG_GRAPH = 5,
    GG_FLOAT_LIST = 6,
    GG_INT_LIST = 7,
    GG_TEXT_LIST = 8,
    GG_SPARSE_TENSOR = 11, // held dense
    GG_TYPE_PROTO = 13,
} gg_attribute_type;

// The declared type of a graph's input or output.
typedef struct gg_port {
    const char *name;
    bool is_sequence, is_optional;
    gg_dtype type; // GG_NO_TYPE if it is not declared
    bool has_shape;
    gg_shape shape;                   // -1 where the size is not fixed
    const char *symbols[GG_MAX_RANK]; // the names of those sizes, or NULL
} gg_port;

// A single number or text is a list of one.
typedef struct gg_attribute {
    const char *name;
    gg_attribute_type type;
    int64_t count;
    const int64_t *ints;
    const float *floats;
    const char *const *texts;
    gg_tensor *tensor;
    struct gg_graph *graph;
    const gg_port *port;
    const char *reference; // in a function's body: the caller's attribute that gives the value
} gg_attribute;

typedef struct gg_node {
    const char *name;   // never empty
    const char *domain; // "" for the standard operators
    const char *op_type;
    const char *overload;       // of a function; may be NULL
    int opset;                  // the version of `domain` that this node is written for
    gg_strings inputs, outputs; // "" where an optional one is left out
    gg_attribute *attributes;
    int attribute_count;
    const char *place; // "file:line" for a node from YAML, else NULL
} gg_node;

typedef struct gg_initializer {
    const char *name;
    gg_tensor *tensor;
} gg_initializer;

typedef struct gg_graph {
    const char *name;
    gg_node *nodes;
    gg_port *inputs, *outputs; // inputs that have an initializer are not listed
    gg_initializer *initializers;
    int node_count, input_count, output_count, initializer_count;
} gg_graph;

// An operator whose meaning is a graph: a model's local function, or a case's `define`.
typedef struct gg_function {
    const char *domain, *name, *overload;
    gg_graph body;
    gg_strings attribute_names; // those without a default
    gg_attribute *defaults;
    int default_count;
    bool defined;       // by a case: it is no part of the model that a backend is handed
    gg_graph *backward; // from the inputs, the outputs and grad/OUTPUT to grad/INPUT; may be NULL
} gg_function;

typedef struct gg_model {
    gg_graph graph;
    gg_function *functions;
    int function_count;
    int opset; // of the standard domain
} gg_model;

const gg_attribute *gg_node_attribute(const gg_node *node, const char *name);
const char *gg_attribute_type_name(gg_attribute_type type);

// A copy whose lists are in the arena, and whose tensor the arena holds too.
gg_attribute gg_attribute_copy(gg_arena *arena, const gg_attribute *attribute);

// "[1,2]", "0.5", "edge": the value, for messages.
const char *gg_attribute_text(gg_arena *arena, const gg_attribute *attribute);

// "Gemm", or "com.example.FusedNorm".
const char *gg_node_operator(gg_arena *arena, const gg_node *node);

// Whether any of its outputs is a key of the map.
bool gg_node_gives_any(const gg_node *node, const gg_map *names);

const gg_function *gg_model_function(const gg_model *model, const gg_node *node);
gg_tensor *gg_graph_initializer(const gg_graph *graph, const char *name);
gg_port gg_port_of(const char *name, gg_dtype type, const gg_shape *shape);

// Visits every node, those in subgraphs too, until a visit fails.
typedef gg_status gg_node_visitor(gg_node *node, void *context);
gg_status gg_graph_visit(const gg_graph *graph, gg_node_visitor *visit, void *context);

// The same, for the model's graph and the graphs of its functions.
gg_status gg_model_visit(const gg_model *model, gg_node_visitor *visit, void *context);

// Puts the nodes in an order in which they can run, keeping theirs if it is one. Refuses a cycle
// and a value that is defined twice.
gg_status gg_graph_sort(gg_graph *graph);
