/// Exports machine IR as a .mir file, like `llc -stop-after`.
#pragma once

#include "worker/common/channel.h"
#include "worker/llvm/codegen/back_end.h"

namespace irscope {

/// Returns true if llc takes this text of a .mir file only with -emit-call-site-info.
[[nodiscard]] bool hasCallSites(std::string_view text);

/// Returns the failure for an export at a step that leaves no machine IR.
[[nodiscard]] Failure notMachineIr();

/// Collects each function as one of the back end's passes leaves it. The back end finishes one function
/// before it starts the next, so no single step has them all at that pass.
class MirExport {
public:
    MirExport(const BackEnd &backEnd, std::size_t pass) : backEnd_(backEnd), pass_(pass) {}

    /// Call this after each pass on each function that has machine IR.
    void passRan(std::size_t pass, const llvm::MachineFunction &function);
    /// Returns the file. Its first line names the options with which llc goes on from it.
    [[nodiscard]] record::Exported file(const llvm::Module &module, Channel &channel) const;

private:
    const BackEnd &backEnd_;
    std::size_t pass_;
    std::string functions_;
};

} // namespace irscope
