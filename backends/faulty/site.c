// A site: one call of the clean backend, seen through copies that a fault may change.
#include <stdlib.h>

#include "faulty/hardware/hardware.h"

static void *duplicate(gg_site *site, const void *items, int64_t count, size_t size) {
    void *copy = gg_cpu_scratch(&site->call, count + 1, size);
    return count > 0 ? memcpy(copy, items, (size_t)count * size) : copy;
}

// It is called from within the clean kernel, so it must not end the site's call by a jump.
static gg_backend_tensor *give_result(gg_backend_call *proxy, int32_t index, int32_t rank,
                                      const int64_t *shape) {
    gg_site *site = (gg_site *)((char *)proxy - offsetof(gg_site, proxy));
    gg_site_result *result = &site->results[index];
    if (result->tensor)
        return result->tensor;
    gg_backend_tensor *tensor = site->host->result(site->host, index, rank, shape);
    size_t bytes =
        tensor ? (size_t)gg_backend_count(tensor) * gg_backend_element_size(tensor->type) : 0;
    if (bytes == 0)
        return tensor;
    result->poison = malloc(bytes);
    if (!result->poison)
        return NULL;
    memcpy(result->poison, tensor->data, bytes);
    return result->tensor = tensor;
}

static void open_and_plant(gg_cpu_call *call) {
    gg_site *site = (gg_site *)call;
    gg_backend_node *node = &site->node;
    node->inputs = site->inputs =
        duplicate(site, node->inputs, node->input_count, sizeof *site->inputs);
    if (site->is_backward) {
        site->proxy.outputs = site->outputs =
            duplicate(site, site->host->outputs, node->output_count, sizeof *site->outputs);
        site->proxy.cotangents = site->cotangents =
            duplicate(site, site->host->cotangents, node->output_count, sizeof *site->cotangents);
    }
    gg_cpu_require(call, site->results, "out of memory");
    if (site->fault && site->fault->own_forward && !site->is_backward)
        site->fault->own_forward(site);
    else if (site->fault && site->fault->plant)
        site->fault->plant(site);
    else
        gg_site_run(site);
}

gg_backend_status gg_site_serve(gg_site *site) {
    const gg_backend_call *host = site->host;
    site->node = *host->node;
    site->proxy = (gg_backend_call){&site->node, give_result, host->saved, .error = host->error};
    site->call = (gg_cpu_call){site->cpu, .node = &site->node, .type = GG_TYPE_FLOAT64,
                               .host = &site->proxy};
    site->result_count = site->is_backward ? site->node.input_count : site->node.output_count;
    site->results = calloc((size_t)site->result_count + 1, sizeof *site->results);
    *site->cpu =
        (gg_cpu){site->fault && site->fault->sgemm ? site->fault->sgemm : site->sgemm, site};
    gg_backend_status status = gg_cpu_run(&site->call, open_and_plant);
    site->host->saved = site->proxy.saved;
    for (int32_t i = 0; site->results && i < site->result_count; i++)
        free(site->results[i].poison);
    free(site->results);
    return status;
}

gg_backend_status gg_site_run_cpu(gg_site *site) {
    return (site->is_backward ? gg_cpu_backend.backward : gg_cpu_backend.forward)(site->cpu,
                                                                                  &site->proxy);
}

void gg_site_run(gg_site *site) {
    if (!site->is_backward && site->proxy.saved) {
        gg_cpu_backend.release_saved(site->cpu, site->proxy.saved);
        site->proxy.saved = NULL;
    }
    site->call.status = site->hardware->fast_math ? gg_fast_math_run(site) : gg_site_run_cpu(site);
    if (site->call.status != GG_BACKEND_OK)
        longjmp(site->call.escape, 1);
    if (site->hardware->winograd)
        gg_winograd_redo(site);
}

void gg_site_set(gg_site *site, gg_backend_attribute attribute) {
    gg_backend_node *node = &site->node;
    const gg_backend_attribute **list =
        duplicate(site, node->attributes, node->attribute_count, sizeof *list);
    int32_t place = 0;
    while (place < node->attribute_count && strcmp(list[place]->name, attribute.name) != 0)
        place++;
    list[place] = duplicate(site, &attribute, 1, sizeof attribute);
    node->attribute_count += place == node->attribute_count;
    node->attributes = list;
}

gg_cpu_array *gg_site_read(gg_site *site, const gg_backend_tensor *tensor) {
    const gg_cpu_array *view = gg_cpu_import(&site->call, tensor, GG_TYPE_FLOAT64);
    gg_cpu_array *copy = gg_cpu_like(&site->call, view);
    gg_cpu_copy(&site->call, copy, view);
    return copy;
}

gg_cpu_array *gg_site_read_through(gg_site *site, const gg_backend_tensor *tensor, int32_t type) {
    gg_cpu_array *values = gg_site_read(site, tensor);
    gg_cpu_convert(values->data, values->type, gg_cpu_as(&site->call, values, type)->data, type,
                   values->count);
    return values;
}

void gg_site_write(const gg_backend_tensor *result, const gg_cpu_array *values) {
    gg_cpu_convert(result->data, result->type, values->data, values->type, values->count);
}

void gg_site_replace(gg_site *site, const gg_backend_tensor **slot, const gg_cpu_array *values) {
    const gg_cpu_array *array = gg_cpu_as(&site->call, values, (*slot)->type);
    gg_backend_tensor tensor = {array->data, array->type, array->shape.rank, array->shape.size,
                                array->strides};
    *slot = duplicate(site, &tensor, 1, sizeof tensor);
}

void gg_site_edit_results(gg_site *site,
                          void (*edit)(gg_site *site, double *values, int64_t count)) {
    for (int32_t i = 0; i < site->result_count; i++) {
        const gg_backend_tensor *result = site->results[i].tensor;
        if (result && gg_cpu_is_floating(result->type)) {
            gg_cpu_array *values = gg_site_read(site, result);
            edit(site, values->data, values->count);
            gg_site_write(result, values);
        }
    }
}

static void scale(gg_site *site, double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] *= site->factor;
}

void gg_site_scale(gg_site *site) {
    gg_site_run(site);
    gg_site_edit_results(site, scale);
}

float *gg_site_floats(gg_site *site, int rows, int columns) {
    return gg_cpu_scratch(&site->call, (int64_t)rows * columns, sizeof(float));
}
