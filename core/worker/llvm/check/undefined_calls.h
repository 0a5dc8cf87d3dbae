/// Stands in for the functions that a module does not define: records their calls, and makes up their
/// effects.
#pragma once

#include "worker/llvm/check/generated_memory.h"

namespace irscope::check {

class UndefinedCalls {
public:
    /// With `writes`, a function changes the first byte behind each pointer that it may write through.
    UndefinedCalls(undefined::Checker &checker, Observer &observer, GeneratedMemory &memory, bool writes)
        : checker_(checker), observer_(observer), memory_(memory), writes_(writes) {}

    /// `block` holds the arguments, and receives the result.
    void call(const Stub &stub, undefined::Object &block);

    std::vector<RecordedCall> recorded;
    std::string callback; ///< The name of the generated pointer that is about to be called.

private:
    [[nodiscard]] RecordedCall describe(const Stub &stub, const undefined::Object &block);
    /// Returns the name under which the call's effects are generated.
    [[nodiscard]] std::string nameOf(const RecordedCall &call, bool isPure);
    void writeThroughArguments(const Stub &stub, const undefined::Object &block, const std::string &name);

    undefined::Checker &checker_;
    Observer &observer_;
    GeneratedMemory &memory_;
    bool writes_;
    std::map<std::string, int> counts_;
};

} // namespace irscope::check
