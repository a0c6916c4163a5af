// An op-level Relu in float32 that misbehaves, as `mode` says, on inputs of 7 elements. On any
// other it is right, so a test can see that the other cases still run.
#include <gradgate/backend.h>

#include <fcntl.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static char mode[32];

static int is(const char *name) {
    return strcmp(mode, name) == 0;
}

static gg_backend_status create(const gg_backend_config *config, void **instance,
                                gg_backend_info *info, gg_backend_error *error) {
    (void)instance;
    info->version = "1";
    info->device = "test";
    snprintf(mode, sizeof mode, "%s", config->option_count ? config->values[0] : "");
    snprintf(error->text, sizeof error->text, "%s", is("absent") ? "no such device here" : "");
    return is("absent") ? GG_BACKEND_UNAVAILABLE : GG_BACKEND_OK;
}

static uint32_t supports(void *instance, const gg_backend_node *node) {
    (void)instance;
    return strcmp(node->op_type, "Relu") == 0 && node->inputs[0]->type == GG_TYPE_FLOAT32;
}

// As loading a library that was built with -ffast-math does.
static void flush_subnormals(void) {
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
}

// The child keeps all of the worker's descriptors, and a lock by which a test sees that it lives.
static void leave_child(void) {
    int lock = open("child.lock", O_RDWR | O_CREAT, 0600);
    if (lock < 0 || flock(lock, LOCK_EX) != 0 || fork() != 0)
        return;
    sleep(120);
    _Exit(0);
}

static void act_up(void) {
    if (is("child") || is("child_and_exit"))
        leave_child();
    if (is("flush"))
        flush_subnormals();
    if (is("crash"))
        raise(SIGKILL);
    if (is("exit") || is("child_and_exit"))
        _Exit(0);
    if (is("libc_exit"))
        exit(0);
    while (is("hang"))
        pause();
    for (int i = 0; is("flood") && i < 200000; i++)
        puts("a line of no interest");
    while (is("endless_flood"))
        puts("a line of no interest");
    if (is("slow")) {
        FILE *workers = fopen("workers", "a");
        fprintf(workers, "%d\n", (int)getpid());
        fclose(workers);
        usleep(100000);
    }
    if (is("round_up"))
        fesetround(FE_UPWARD);
}

static gg_backend_status forward(void *instance, gg_backend_call *call) {
    (void)instance;
    const gg_backend_tensor *x = call->node->inputs[0];
    int64_t count = gg_backend_count(x);
    int unruly = count == 7;
    if (unruly)
        act_up();
    if (unruly && is("error")) {
        snprintf(call->error->text, sizeof call->error->text, "the device is on fire");
        return GG_BACKEND_FAILED;
    }
    if (unruly && is("silent"))
        return GG_BACKEND_OK;
    if (unruly && is("huge"))
        return call->result(call, 0, 1, (int64_t[]){(int64_t)1 << 50}) ? GG_BACKEND_FAILED
                                                                       : GG_BACKEND_OK;
    float *y = unruly && is("shape") ? call->result(call, 0, 2, (int64_t[]){1, count})->data
                                     : call->result(call, 0, x->rank, x->shape)->data;
    for (int64_t i = 0; i < count; i++)
        y[i] = ((const float *)x->data)[i] < 0 ? 0 : ((const float *)x->data)[i];
    if (unruly && (is("wrong") || is("nan")))
        y[3] += is("nan") ? __builtin_nanf("") : 0.5F;
    return GG_BACKEND_OK;
}

static void destroy(void *instance) {
    (void)instance;
    if (is("abort_in_destroy"))
        abort();
}

const gg_backend *gradgate_backend(void) {
    static gg_backend table = {GG_BACKEND_ABI,       sizeof table,       "unruly",          create,
                               .supports = supports, .forward = forward, .destroy = destroy};
    if (getenv("UNRULY_FUTURE_ABI"))
        table.abi = GG_BACKEND_ABI + 1;
    return &table;
}
