#include "graph.h"

namespace irscope::cli {

Result<std::string> memoryGraph(const Invocation &, StepIndex) {
    return Failure{};
}

} // namespace irscope::cli
