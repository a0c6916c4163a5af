// The cpu backend's table, and the life of an instance.
#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>

#include "cpu/kernel.h"
#include "cpu/training.h"

void gg_cpu_openblas_sgemm(const gg_cpu_product *p, void *context) {
    (void)context;
    cblas_sgemm(CblasRowMajor, p->transpose_a ? CblasTrans : CblasNoTrans,
                p->transpose_b ? CblasTrans : CblasNoTrans, p->m, p->n, p->k, 1, p->a, p->lda, p->b,
                p->ldb, 1, p->c, p->ldc);
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    if (config->option_count > 0) {
        snprintf(error->text, sizeof error->text, "unknown option '%s': cpu takes none",
                 config->keys[0]);
        return GG_BACKEND_FAILED;
    }
    gg_cpu *cpu = malloc(sizeof *cpu);
    if (!cpu) {
        snprintf(error->text, sizeof error->text, "out of memory");
        return GG_BACKEND_FAILED;
    }
    *cpu = (gg_cpu){.sgemm = gg_cpu_openblas_sgemm};
    *instance = cpu;
    openblas_set_num_threads(config->threads > 0 ? config->threads : 1);
    info->version = GG_CPU_VERSION;
    info->device = openblas_get_corename();
    return GG_BACKEND_OK;
}

static const char *list(const char *topic, int32_t index) {
    return strcmp(topic, "operators") == 0 ? gg_cpu_operator_name(index) : NULL;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    return gg_cpu_supports(node);
}

static gg_backend_status run_phase(const gg_cpu *cpu, gg_backend_call *host, bool is_backward) {
    uint32_t needed = is_backward ? GG_BACKEND_BACKWARD : GG_BACKEND_FORWARD;
    if (!(gg_cpu_supports(host->node) & needed)) {
        snprintf(host->error->text, sizeof host->error->text, "no kernel for this %s",
                 host->node->op_type);
        return GG_BACKEND_UNSUPPORTED;
    }
    gg_cpu_call call = {.cpu = cpu, .host = host, .node = host->node};
    call.op = gg_cpu_find(host->node, &call.type);
    return gg_cpu_run(&call, is_backward ? call.op->backward : call.op->forward);
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    return run_phase(instance, call, false);
}

static gg_backend_status backward(void *instance, gg_backend_call *call) {
    return run_phase(instance, call, true);
}

static void release_saved(void *instance, void *saved) {
    (void)instance;
    free(saved);
}

const gg_backend gg_cpu_backend = {
    .abi = GG_BACKEND_ABI,
    .size = sizeof(gg_backend),
    .name = "cpu",
    .create = create,
    .destroy = free,
    .list = list,
    .supports = supports,
    .forward = forward,
    .backward = backward,
    .release_saved = release_saved,
    .accumulate = gg_cpu_accumulate,
    .reset = gg_cpu_reset,
    .all_reduce = gg_cpu_all_reduce,
    .unscale = gg_cpu_unscale,
    .clip = gg_cpu_clip,
    .update = gg_cpu_update,
};
