// The graph-level request, which serve_model.c answers.
#include "harness/device/link.h"

#include "core/formats/onnx.h"

static void put_names(gg_channel *channel, const gg_port *ports, int count) {
    gg_channel_put(channel, count);
    for (int i = 0; i < count; i++)
        gg_channel_put_text(channel, ports[i].name);
}

// The files of a large model last as long as the arena.
static gg_status put_model(gg_arena *arena, const gg_device *device, gg_channel *channel,
                           const gg_model *model, bool with_definitions) {
    gg_arena *scratch = gg_arena_child(arena);
    gg_bytes bytes;
    const char *folder, *path = NULL;
    if (device->backend->takes_paths && gg_onnx_needs_external_data(model)) {
        GG_TRY(gg_folder_borrow(arena, &folder));
        path = gg_path_join(arena, folder, "model.onnx");
        GG_TRY(gg_onnx_write_and_serialize(scratch, path, model, with_definitions, &bytes));
    } else {
        GG_TRY(gg_onnx_serialize_model(scratch, model, with_definitions, &bytes));
    }
    gg_channel_put_bytes(channel, bytes.data, bytes.size);
    gg_channel_put_text(channel, path);
    gg_arena_free(scratch);
    return GG_OK;
}

static gg_status request_in(gg_arena *arena, gg_device *device, const gg_model_call *call,
                            bool with_definitions) {
    const gg_graph *graph = &call->model->graph;
    gg_channel *channel;
    GG_TRY(gg_request_begin(device, GG_REQUEST_MODEL, &channel));
    gg_channel_put(channel, call->keeps_session);
    gg_channel_put(channel, call->reuses_session);
    if (!call->reuses_session) {
        GG_TRY(put_model(arena, device, channel, call->model, with_definitions));
        gg_channel_put(channel, call->exposed);
    }
    put_names(channel, graph->inputs, graph->input_count);
    for (int i = 0; i < graph->input_count; i++)
        gg_put_tensor(channel, call->inputs[i]);
    put_names(channel, graph->outputs, graph->output_count);
    gg_channel_put(channel, call->differentiated.count);
    for (int i = 0; i < call->differentiated.count; i++)
        gg_channel_put_text(channel, call->differentiated.items[i]);
    for (int i = 0; call->differentiated.count && i < graph->output_count; i++)
        gg_put_tensor(channel, call->cotangents[i]);
    return gg_request_exchange(device);
}

static gg_status request(gg_device *device, const gg_model_call *call, bool with_definitions) {
    gg_arena arena = {0};
    gg_status status = request_in(&arena, device, call, with_definitions);
    gg_arena_free(&arena);
    return status;
}

static bool has_definitions(const gg_model *model) {
    for (int i = 0; i < model->function_count; i++)
        if (model->functions[i].defined)
            return true;
    return false;
}

// A backend that refuses an operator of the case's own is given its body, as a local function.
gg_status gg_device_run_model(gg_arena *arena, gg_device *device, gg_model_call *call) {
    const gg_graph *graph = &call->model->graph;
    if (!graph->output_count)
        return GG_OK;
    gg_status status = request(device, call, false);
    if (status == GG_UNSUPPORTED && !call->reuses_session && has_definitions(call->model))
        status = request(device, call, true);
    GG_TRY(status);

    gg_channel *channel = &device->link->channel;
    call->has_autodiff = gg_channel_get(channel);
    int count = graph->output_count + call->differentiated.count;
    call->results = GG_NEW(arena, gg_tensor *, count);
    call->faults = GG_NEW(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        const char *fault, *name = i < graph->output_count
                                       ? graph->outputs[i].name
                                       : call->differentiated.items[i - graph->output_count];
        GG_TRY(gg_get_result(channel, arena, &call->results[i], &fault));
        if (fault)
            call->faults[i] =
                gg_format(arena, "%s%s %s", i < graph->output_count ? "" : "grad/", name, fault);
    }
    return call->may_pack ? GG_OK : gg_tensors_widen(arena, call->results, count);
}
