/// Keeps one module, and answers questions about its values from LLVM's analyses, as opt's printers do.
#pragma once

#include "protocol/request.h"

#include <memory>

namespace irscope {

class Channel;

class ModuleAnalyses {
public:
    /// Ends the process with a failure if the bitcode or one of opt's options is bad.
    ModuleAnalyses(const std::string &bitcode, Channel &channel);
    ~ModuleAnalyses();

    [[nodiscard]] Result<Explanation> answer(const Question &question);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope
