// A function with a stack of its own, which it can leave and come back to.
#pragma once

#include <cstddef>

namespace gg_emulator {

class Fiber {
  public:
    // `work` runs once for each `resume` that finds the fiber idle.
    explicit Fiber(void (*work)());
    Fiber(const Fiber &) = delete;
    ~Fiber();

    // Returns when the work ends, or calls `suspend`.
    void resume();
    static void suspend();

    struct Context {
        void *registers[5] = {};
        const void *stack = nullptr;
        size_t stack_size = 0;
    };

  private:
    static void enter();

    void (*const body)();
    void *const mapping;
    Context context;
};

} // namespace gg_emulator
