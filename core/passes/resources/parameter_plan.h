/// Decides which parameters always receive the same resource, and says why the others do not.
#pragma once

#include "passes/resources/places.h"

#include <llvm/ADT/DenseSet.h>

namespace irscope {

struct ParameterPlan {
    struct Direct {
        llvm::Argument *parameter;
        Place place;
    };
    struct Kept {
        llvm::Argument *parameter;
        std::string reason;
        /// The obstacle is in what the calls pass, not in the function, so copies of it may get round it.
        bool becauseOfCalls;
    };

    /// Callers come before callees. Parameters without uses are in neither list.
    std::vector<Direct> direct;
    std::vector<Kept> kept;
    /// The parameters that some call may give a pointer into the middle of a resource.
    llvm::DenseSet<const llvm::Argument *> takeOffsets;
};

[[nodiscard]] ParameterPlan planParameters(llvm::Module &module, Roots &roots);

/// For remarks: what a call passes, when that is no resource or is the caller's own parameter.
[[nodiscard]] std::string describeUnresolved(const Place &place);

} // namespace irscope
