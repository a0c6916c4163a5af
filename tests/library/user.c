// A user's program: it sees only gradgate.h. Usage: library_user line.yaml SCRATCH_FOLDER
#include <gradgate/gradgate.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\nthe last error: %s\n", line, what, gradgate_error());
    exit(EXIT_FAILURE);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) check((call) == GRADGATE_OK, #call, __LINE__)
#define REFUSED(call, part)                                                                        \
    check((call) == GRADGATE_INVALID && strstr(gradgate_error(), part), #call, __LINE__)

enum { FLOAT32 = 1 };

static const char *scratch;

static const char *in_scratch(const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

static void expect_status(const gradgate_case *c, const char *backend, const char *status) {
    gradgate_device *device;
    OK(gradgate_device_open(backend, &device));
    gradgate_result *result = gradgate_judge(c, device);
    check(!strcmp(gradgate_result_status(result), status), gradgate_result_json(result), __LINE__);
    gradgate_result_free(result);
    gradgate_device_close(device);
}

static float slope(const gradgate_module *module) {
    float w;
    OK(gradgate_parameters_get(module, true, &w, 1));
    return w;
}

// On the case's own data. Returns the loss before the update.
static double train(gradgate_module *module) {
    gradgate_step step;
    OK(gradgate_train_step(module, NULL, 0, 1, &step));
    OK(gradgate_optimizer_step(module, 0.01, NULL));
    OK(gradgate_reset_gradients(module, true));
    CHECK(!step.fallbacks && !step.unjudged);
    return step.loss;
}

// With w = 0.5 the errors are -1.5 x, so the loss is 10.5 and its gradient -14.
static void a_step_follows_the_formula(gradgate_module *module) {
    CHECK(gradgate_parameters_count(module, true) == 1);
    CHECK(gradgate_parameters_count(module, false) == 2);
    CHECK(fabs(train(module) - 10.5) < 1e-5);
    CHECK(fabs(slope(module) - 0.64) < 1e-6);
}

static void a_checkpoint_brings_back_the_same_bits(gradgate_module *module) {
    OK(gradgate_checkpoint_save(module, in_scratch("saved")));
    double loss = train(module);
    float w = slope(module);
    train(module);
    OK(gradgate_checkpoint_load(module, in_scratch("saved")));
    CHECK(train(module) == loss && slope(module) == w);
}

static void an_eval_step_takes_a_batch_and_fetches_any_tensor(gradgate_module *module) {
    const int64_t shape[] = {3, 1};
    const gradgate_tensor batch[] = {{"x", FLOAT32, 2, shape, (float[]){1, 0, -2}},
                                     {"target", FLOAT32, 2, shape, (float[]){7, 4, 1}}};
    gradgate_tensor product = {"product"};
    gradgate_step step;
    OK(gradgate_parameters_set(module, false, (float[]){3, 4}, 2));
    OK(gradgate_eval_step(module, batch, 2, &product, 1, &step));
    CHECK(product.type == FLOAT32 && product.rank == 2 && product.shape[0] == 3);
    CHECK(((const float *)product.data)[2] == -6 && step.loss == 3 && slope(module) == 3);
    REFUSED(gradgate_train_step(module, batch, 1, 1, NULL), "lacks 'target'");
    REFUSED(gradgate_parameters_set(module, true, (float[]){3, 4}, 2), "has 2 elements");
}

static void an_exported_model_loads_as_a_case(const gradgate_module *module) {
    gradgate_case *exported;
    OK(gradgate_export_training(module, in_scratch("artifacts")));
    OK(gradgate_case_load(in_scratch("artifacts/training_model.onnx"), NULL, &exported));
    expect_status(exported, "cpu", "pass");
    gradgate_case_free(exported);
    OK(gradgate_export_inference(module, in_scratch("line.onnx"), (const char *[]){"y"}, 1));
    REFUSED(gradgate_export_inference(module, in_scratch("line.onnx"), (const char *[]){"z"}, 1),
            "no tensor 'z'");
}

static void a_wrong_kernel_stops_a_step(const gradgate_case *c) {
    static const char wrong[] = "faulty:fault=gemm_scaled";
    gradgate_device *device;
    gradgate_module *module;
    expect_status(c, wrong, "fail");
    OK(gradgate_device_open(wrong, &device));
    OK(gradgate_module_create(c, device, &module));
    CHECK(gradgate_train_step(module, NULL, 0, 1, NULL) == GRADGATE_FAULT);
    CHECK(strstr(gradgate_error(), "rounding bound"));
    REFUSED(gradgate_optimizer_step(module, 0.01, NULL), "has found a fault");
    CHECK(slope(module) == 0.5);
    gradgate_module_free(module);
    gradgate_device_close(device);
}

static void a_node_that_the_backend_lacks_is_counted(const char *path, gradgate_device *cpu) {
    gradgate_case *c;
    gradgate_module *module;
    gradgate_step step;
    OK(gradgate_case_load(path, "determinant", &c));
    OK(gradgate_module_create(c, cpu, &module));
    OK(gradgate_train_step(module, NULL, 0, 1, &step));
    CHECK(step.fallbacks == 1);
    gradgate_module_free(module);
    gradgate_case_free(c);
}

int main(int count, char **words) {
    gradgate_case *c;
    gradgate_device *cpu;
    gradgate_module *module;
    CHECK(count == 3);
    scratch = words[2];
    REFUSED(gradgate_case_load(words[1], "curve", &c), "matches 0");
    REFUSED(gradgate_device_open("abacus", &cpu), "no such backend");
    OK(gradgate_case_load(words[1], "line", &c));
    expect_status(c, "cpu", "pass");
    a_wrong_kernel_stops_a_step(c);

    OK(gradgate_device_open("cpu", &cpu));
    OK(gradgate_module_create(c, cpu, &module));
    a_step_follows_the_formula(module);
    a_checkpoint_brings_back_the_same_bits(module);
    an_eval_step_takes_a_batch_and_fetches_any_tensor(module);
    an_exported_model_loads_as_a_case(module);
    gradgate_module_free(module);
    a_node_that_the_backend_lacks_is_counted(words[1], cpu);
    gradgate_device_close(cpu);
    gradgate_case_free(c);
    return EXIT_SUCCESS;
}
