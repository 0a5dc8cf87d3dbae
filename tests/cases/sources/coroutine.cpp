// A coroutine, for which LLVM makes new functions and a new struct type in the middle of its call-graph walk.
#include <coroutine>

struct Task {
    struct promise_type {
        Task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};

void use(int value);

Task count(int from) {
    co_await std::suspend_always();
    use(from);
}
