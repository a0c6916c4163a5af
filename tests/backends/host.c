// A small host for op-level plug-ins.
#include "tests/backends/host.h"

#include <dlfcn.h>
#include <stdio.h>

typedef struct {
    gg_backend_call call;
    gg_backend_node node;
    gg_host_node given;
    const gg_backend_attribute *attributes[GG_HOST_SLOTS];
    uint8_t wants_gradient[GG_HOST_SLOTS];
    const gg_backend_tensor *results[GG_HOST_SLOTS];
} exchange;

static void *allocate(size_t size) {
    return gg_arena_allocate(gg_test_arena(), 1, size + 1);
}

gg_host *gg_host_open(const char *name, const char *options) {
    char path[4096];
    snprintf(path, sizeof path, "%s/plugins/%s.so", GG_BUILD_DIR, name);
    void *library = dlopen(path, RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    const gg_backend *(*entry)(void);
    *(void **)&entry = dlsym(library, "gradgate_backend");

    const char *keys[GG_HOST_SLOTS], *values[GG_HOST_SLOTS];
    gg_backend_config config = {1, 0, keys, values};
    for (char *rest = strcpy(allocate(strlen(options)), options); rest && *rest;
         config.option_count++) {
        keys[config.option_count] = strsep(&rest, "=");
        values[config.option_count] = strsep(&rest, ",");
    }
    gg_host *host = allocate(sizeof *host);
    host->table = entry();
    host->status =
        host->table->create(&config, &host->instance, &(gg_backend_info){0}, &host->error);
    return host;
}

gg_backend_tensor *gg_host_tensor(int32_t type, int32_t rank, const int64_t *shape,
                                  const void *data) {
    int64_t *sizes = allocate(2 * (size_t)rank * sizeof *sizes), *strides = sizes + rank, count = 1;
    for (int32_t axis = rank - 1; axis >= 0; axis--) {
        strides[axis] = count;
        count *= sizes[axis] = shape[axis];
    }
    size_t bytes = (size_t)count * gg_backend_element_size(type);
    gg_backend_tensor *tensor = allocate(sizeof *tensor);
    *tensor = (gg_backend_tensor){memset(allocate(bytes), 0xff, bytes), type, rank, sizes, strides};
    if (data)
        memcpy(tensor->data, data, bytes);
    return tensor;
}

gg_backend_tensor *gg_host_rows(int64_t rows, const gg_backend_tensor *vector) {
    return gg_host_tensor(vector->type, 2, (int64_t[]){rows, gg_backend_count(vector) / rows},
                          vector->data);
}

bool gg_host_same(const gg_backend_tensor *actual, const gg_backend_tensor *expected) {
    int64_t count = gg_backend_count(expected);
    return actual && actual->type == expected->type && gg_backend_count(actual) == count &&
           !memcmp(actual->data, expected->data,
                   (size_t)count * gg_backend_element_size(actual->type));
}

static gg_backend_tensor *give_result(gg_backend_call *call, int32_t index, int32_t rank,
                                      const int64_t *shape) {
    exchange *e = (exchange *)call;
    gg_backend_tensor *tensor = gg_host_tensor(
        call->cotangents ? e->given.inputs[index]->type : e->given.output_type, rank, shape, NULL);
    e->results[index] = tensor;
    return tensor;
}

static exchange *prepare(gg_host *host, gg_host_node node) {
    exchange *e = allocate(sizeof *e);
    e->given = node;
    if (!node.output_type)
        e->given.output_type = node.inputs[0]->type;
    e->node = (gg_backend_node){node.name ? node.name : "",
                                "",
                                node.op,
                                node.opset ? node.opset : 22,
                                .output_count = 1,
                                .attributes = e->attributes,
                                .inputs = e->given.inputs,
                                .output_types = &e->given.output_type};
    for (int i = 0; i < GG_HOST_SLOTS; i++) {
        e->attributes[i] = &e->given.attributes[i];
        e->node.attribute_count += node.attributes[i].name != NULL;
        e->node.input_count += node.inputs[i] != NULL;
    }
    e->call = (gg_backend_call){&e->node, give_result, .error = &host->error};
    return e;
}

uint32_t gg_host_supports(gg_host *host, gg_host_node node) {
    return host->table->supports(host->instance, &prepare(host, node)->node);
}

const gg_backend_tensor *gg_host_forward(gg_host *host, gg_host_node node) {
    exchange *e = prepare(host, node);
    host->status = host->table->forward(host->instance, &e->call);
    return host->status == GG_BACKEND_OK ? e->results[0] : NULL;
}

const gg_backend_tensor *gg_host_gradient(gg_host *host, gg_host_node node,
                                          const gg_backend_tensor *cotangent, int32_t input) {
    exchange *e = prepare(host, node);
    e->wants_gradient[input] = 1;
    e->node.wants_gradient = e->wants_gradient;
    cr_assert(host->table->supports(host->instance, &e->node) & GG_BACKEND_BACKWARD);
    cr_assert_eq(host->table->forward(host->instance, &e->call), GG_BACKEND_OK, "%s",
                 host->error.text);
    const gg_backend_tensor *output = e->results[0];
    e->call.outputs = &output;
    e->call.cotangents = &cotangent;
    cr_assert_eq(host->table->backward(host->instance, &e->call), GG_BACKEND_OK, "%s",
                 host->error.text);
    if (e->call.saved)
        host->table->release_saved(host->instance, e->call.saved);
    return e->results[input];
}
