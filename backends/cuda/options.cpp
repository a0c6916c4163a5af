// The options of `-b cuda:device=N,tf32=on`.
#include "device.h"

#include <charconv>
#include <cstdlib>

namespace gg_cuda {

static int parse_count(const std::string &name, const std::string &text, const char *expected) {
    int number = -1;
    const char *end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 0)
        throw Failure(name + " is '" + text + "', but must be " + expected);
    return number;
}

// A process that no launcher started is the only rank on its host.
static int local_rank() {
    for (const char *name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                             "MPI_LOCALRANKID", "SLURM_LOCALID"})
        if (const char *text = std::getenv(name))
            return parse_count(name, text, "a number from 0");
    return 0;
}

Options parse_options(const gg_backend_config &config) {
    Options options;
    for (int32_t i = 0; i < config.option_count; i++) {
        std::string key = config.keys[i], value = config.values[i];
        if (key == "device") {
            options.by_rank = value == "local";
            options.device = options.by_rank
                                 ? local_rank()
                                 : parse_count(key, value, "a number from 0, or 'local'");
        } else if (key == "tf32") {
            if (value != "on" && value != "off")
                throw Failure("tf32 is '" + value + "', but must be 'on' or 'off'");
            options.tf32 = value == "on";
        } else {
            throw Failure("unknown option '" + key + "': there are 'device' and 'tf32'");
        }
    }
    return options;
}

} // namespace gg_cuda
