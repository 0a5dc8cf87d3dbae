/// Decides which parameters always receive the same resource, and copies functions for those that do not.
#pragma once

#include "passes/remarks.h"
#include "passes/resources/pointer_info.h"

#include <llvm/ADT/DenseSet.h>

namespace irscope {

struct ParameterPlan {
    struct Direct {
        llvm::Argument *parameter;
        PointerInfo info;
    };
    struct Kept {
        llvm::Argument *parameter;
        std::string reason;
        /// True if the cause is in the calls' arguments, so that specialising the function may help.
        bool becauseOfCalls;
    };

    /// Callers come before callees. Parameters without uses are in neither list.
    std::vector<Direct> direct;
    std::vector<Kept> kept;
    /// The parameters to which some call may pass a pointer into the middle of a resource.
    llvm::DenseSet<const llvm::Argument *> takeOffsets;
};

[[nodiscard]] ParameterPlan planParameters(llvm::Module &module, FetchCache &fetches);

/// Emits the remark that says why a parameter stays.
void reportKeptParameter(const Remarks &remarks, const llvm::Value &where, const llvm::Argument &parameter,
                         const std::string &reason);

/// Describes, for a remark, an argument that is not a resource or is the caller's own parameter.
[[nodiscard]] std::string describeUnresolved(const PointerInfo &info);

/// Clones helper functions, once for each combination of resources that they are called with.
/// Specialises the parameters that the plan kept because of their calls; rewrite its direct ones first. A
/// clone drops a resource parameter, or takes an index instead. Returns true if the module changed.
bool specializeHelpers(llvm::Module &module, const ParameterPlan &plan, FetchCache &fetches,
                       const Remarks &remarks);

} // namespace irscope
