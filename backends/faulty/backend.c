// The faulty backend's table: the cpu backend's, with a site around each call.
#include <stdio.h>
#include <stdlib.h>

#include "faulty/options.h"

typedef struct {
    gg_faulty_options options;
    void *cpu;
    int32_t mode;
    gg_fault_state state;
    char texts[]; // what the options point to
} faulty;

static const char *keep(char **room, const char *text) {
    char *copy = *room;
    if (text)
        *room = stpcpy(copy, text) + 1;
    return text ? copy : NULL;
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    gg_faulty_options options;
    if (!gg_faulty_read_options(config, &options, error))
        return GG_BACKEND_FAILED;
    const char *ops = options.fault.ops, *node = options.fault.node;
    faulty *self = malloc(sizeof *self + (ops ? strlen(ops) : 0) + (node ? strlen(node) : 0) + 2);
    if (!self) {
        snprintf(error->text, sizeof error->text, "out of memory");
        return GG_BACKEND_FAILED;
    }
    char *room = self->texts;
    self->options = options;
    self->state = (gg_fault_state){0};
    self->mode = GG_BACKEND_NO_MODE;
    self->options.fault.ops = keep(&room, ops);
    self->options.fault.node = keep(&room, node);
    gg_backend_status status =
        gg_cpu_backend.create(&(gg_backend_config){config->threads}, &self->cpu, info, error);
    if (status == GG_BACKEND_OK)
        *instance = self;
    else
        free(self);
    return status;
}

static void destroy(void *instance) {
    gg_cpu_backend.destroy(((faulty *)instance)->cpu);
    free(((faulty *)instance)->state.copy);
    free(instance);
}

// A line lasts until the next call. A fault's has its name, description, phases, operators and
// the input that it needs, between tabs.
static const char *list(const char *topic, int32_t index) {
    static const char *const phases[] = {[GG_FORWARD] = "forward",
                                         [GG_BACKWARD] = "backward",
                                         [GG_BOTH_PHASES] = "forward backward"};
    static _Thread_local char line[512];
    if (strcmp(topic, "faults") != 0)
        return gg_cpu_backend.list(topic, index);
    const gg_fault *fault = gg_fault_at(index);
    if (!fault)
        return NULL;
    snprintf(line, sizeof line, "%s\t%s\t%s\t%s\t%s", fault->name, fault->description,
             fault->blamed ? fault->blamed : phases[fault->phases], fault->ops ? fault->ops : "",
             fault->needs ? fault->needs : "");
    return line;
}

static const gg_fault *fault_for(const faulty *self, const gg_backend_node *node, uint32_t phase) {
    const gg_aim *fault = &self->options.fault, *kinks = &self->options.kinks;
    return gg_aim_hits(fault, node, phase)   ? fault->fault
           : gg_aim_hits(kinks, node, phase) ? kinks->fault
                                             : NULL;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    const faulty *self = instance;
    uint32_t answer = gg_cpu_backend.supports(self->cpu, node);
    const gg_fault *fault = fault_for(self, node, GG_FORWARD);
    if (fault && fault->own_forward)
        answer |= GG_BACKEND_FORWARD;
    fault = fault_for(self, node, GG_BACKWARD);
    return answer && fault && fault->own_backward ? answer | GG_BACKEND_BACKWARD : answer;
}

static gg_backend_status serve(faulty *self, gg_backend_call *call, uint32_t phase) {
    gg_site site = {.host = call,
                    .fault = fault_for(self, call->node, phase),
                    .state = &self->state,
                    .cpu = self->cpu,
                    .hardware = &self->options.hardware,
                    .sgemm = gg_hardware_sgemm,
                    .factor = self->options.factor,
                    .is_backward = phase == GG_BACKWARD,
                    .mode = self->mode};
    return gg_site_serve(&site);
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    return serve(instance, call, GG_FORWARD);
}

static gg_backend_status backward(void *instance, gg_backend_call *call) {
    return serve(instance, call, GG_BACKWARD);
}

static void release_saved(void *instance, void *saved) {
    gg_cpu_backend.release_saved(((faulty *)instance)->cpu, saved);
}

static void set_mode(void *instance, int32_t mode) {
    ((faulty *)instance)->mode = mode;
}

static gg_backend_status serve_slot(const faulty *self, gg_cpu_slot *clean,
                                    gg_backend_training *call) {
    const gg_fault *fault = self->options.fault.fault;
    return (fault && fault->replaces == clean ? fault->slot : clean)(self->cpu, call);
}

static gg_backend_status accumulate(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_accumulate, call);
}

static gg_backend_status reset(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_reset, call);
}

static gg_backend_status all_reduce(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_all_reduce, call);
}

static gg_backend_status unscale(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_unscale, call);
}

static gg_backend_status clip(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_clip, call);
}

static gg_backend_status update(void *instance, gg_backend_training *call) {
    return serve_slot(instance, gg_cpu_update, call);
}

const gg_backend *gradgate_backend(void) {
    static const gg_backend table = {GG_BACKEND_ABI,
                                     sizeof table,
                                     "faulty",
                                     create,
                                     destroy,
                                     list,
                                     supports,
                                     forward,
                                     backward,
                                     release_saved,
                                     .set_mode = set_mode,
                                     accumulate,
                                     reset,
                                     all_reduce,
                                     unscale,
                                     clip,
                                     update};
    return &table;
}
