/// Maps the pass names in a log, which are usually class names, to the names used in a pipeline.
#pragma once

#include "worker/log/banner.h"

#include <memory>

namespace irscope::log {

class PassNames {
public:
    PassNames();
    ~PassNames();

    /// Returns the pipeline name if the log gives it or this LLVM knows the class, or else the logged name.
    [[nodiscard]] const std::string &of(const DumpBanner &banner);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope::log
