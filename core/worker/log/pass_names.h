/// The names by which logged passes are shown.
#pragma once

#include "worker/log/banner.h"

#include <memory>

namespace irscope::log {

class PassNames {
public:
    PassNames();
    ~PassNames();

    /// Its name in a pipeline, if the log gives that or this LLVM knows the class; else as it is logged.
    [[nodiscard]] const std::string &of(const DumpBanner &banner);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace irscope::log
