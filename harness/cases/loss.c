// The table of losses, and their targets.
#include "harness/cases/loss.h"

#include <strings.h>

typedef enum { NO_TARGET, CLASSES, PROBABILITIES, VALUES } target_kind;

typedef struct {
    const char *type, *domain, *op_type;
    target_kind target;
} loss_kind;

static const loss_kind kinds[] = {
    {"sum", "", "ReduceSum", NO_TARGET},
    {"cross_entropy", "", "SoftmaxCrossEntropyLoss", CLASSES},
    {"nll", "", "NegativeLogLikelihoodLoss", CLASSES},
    {"bce_with_logits", "ai.gradgate", "BCEWithLogitsLoss", PROBABILITIES},
    {"mse", "ai.gradgate", "MSELoss", VALUES},
    {"l1", "ai.gradgate", "L1Loss", VALUES},
};

static const loss_kind *kind_named(const char *type) {
    for (int i = 0; i < GG_COUNT(kinds); i++)
        if (type && strcasecmp(kinds[i].type, type) == 0)
            return &kinds[i];
    return NULL;
}

gg_status gg_loss_read(gg_problem *problem, const gg_yaml *yaml) {
    if (!yaml)
        return GG_OK;
    gg_loss *loss = &problem->loss;
    const gg_graph *graph = &problem->model.graph;
    const gg_yaml *type = gg_yaml_get(yaml, "type"), *target = gg_yaml_get(yaml, "target");
    GG_TRY(gg_yaml_check_keys(yaml, "a loss", "type target output"));
    GG_YAML_REQUIRE(yaml, type || gg_yaml_get(yaml, "output"),
                    "a loss needs a `type` or an `output`");
    GG_YAML_REQUIRE(yaml, graph->output_count, "the model has no outputs");
    *loss =
        (gg_loss){.output = graph->outputs[0].name, .place = gg_yaml_place(problem->arena, yaml)};
    GG_TRY(gg_yaml_text(type, "type", &loss->type));
    GG_TRY(gg_yaml_text(gg_yaml_get(yaml, "output"), "output", &loss->output));
    bool is_output = false;
    for (int i = 0; i < graph->output_count; i++)
        is_output |= gg_equal(graph->outputs[i].name, loss->output);
    GG_YAML_REQUIRE(yaml, is_output, "there is no output '%s'", loss->output);
    const loss_kind *kind = kind_named(loss->type);
    GG_YAML_REQUIRE(
        yaml, kind || !type,
        "unknown loss '%s'; there are sum, cross_entropy, nll, bce_with_logits, mse and l1",
        loss->type);
    loss->type = kind ? kind->type : NULL;
    loss->has_target = kind && kind->target != NO_TARGET;
    loss->target = (gg_source){.name = "target", .place = loss->place};
    if (!target)
        return GG_OK;
    GG_YAML_REQUIRE(target, loss->has_target, "this loss takes no target");
    return gg_source_read(problem->arena, target, "target", &problem->dims, &loss->target);
}

// Classes are along axis 1, as in ONNX and PyTorch.
static gg_status draw_target(gg_arena *arena, gg_source source, target_kind kind,
                             const gg_value *output, gg_key key, gg_tensor **tensor) {
    gg_shape shape = output->shape;
    if (kind == CLASSES) {
        GG_REQUIRE(shape.rank >= 2, "%s: this loss needs an output of rank 2 or more, not %s",
                   source.place, GG_SHAPE_TEXT(&shape));
        for (int axis = 1; axis + 1 < shape.rank; axis++)
            shape.dim[axis] = shape.dim[axis + 1];
        shape.rank--;
    }
    if (source.fill == GG_FILL_DEFAULT && kind != VALUES) {
        source.fill = GG_FILL_INTEGERS;
        source.highest = kind == CLASSES && output->shape.dim[1] ? output->shape.dim[1] - 1 : 1;
    }
    GG_TRY(gg_source_set_shape(arena, &source, &shape));
    source.type = kind == CLASSES ? GG_INT64 : output->type;
    return gg_source_draw(arena, &source, key, tensor);
}

gg_status gg_loss_apply(gg_builder *b, const gg_loss *loss, gg_value *output, gg_key key,
                        gg_data *data, gg_value **target, gg_value **value) {
    GG_REQUIRE(output->kind == GG_KIND_TENSOR && gg_is_real(output->type),
               "%s: the loss needs a floating tensor, and '%s' is not one", loss->place,
               loss->output);
    const loss_kind *kind = kind_named(loss->type);
    *value = output;
    if (!kind) {
        GG_REQUIRE(gg_shape_count(&output->shape) == 1,
                   "%s: '%s' has shape %s, so the loss needs a `type`", loss->place, loss->output,
                   GG_SHAPE_TEXT(&output->shape));
        return GG_OK;
    }
    gg_node *node = GG_NEW(b->arena, gg_node, 1);
    *node = (gg_node){"loss", kind->domain, kind->op_type, .place = loss->place,
                      .opset = kind->domain[0] ? 1 : GG_GRADIENT_OPSET};
    gg_strings_add(b->arena, &node->inputs, output->name);
    gg_strings_add(b->arena, &node->outputs, "loss");
    if (loss->has_target) {
        GG_TRY(draw_target(b->arena, loss->target, kind->target, output, key, &data->target));
        *target = gg_given(b, "target", data->target);
        gg_strings_add(b->arena, &node->inputs, (*target)->name);
    } else {
        GG_PUSH(b->arena, node->attributes, node->attribute_count,
                gg_attribute_copy(b->arena, &GG_AN_INT("keepdims", 0)));
    }
    return gg_apply(b, node, NULL, (gg_value *[]){output, *target}, value);
}
