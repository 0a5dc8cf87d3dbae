/// What is known of a pass while it runs: which node it is, and where it stands in the pipeline.
#pragma once

#include "model/ids.h"

#include <llvm/ADT/Any.h>
#include <llvm/ADT/DenseMap.h>

#include <functional>
#include <string>

namespace irscope {

struct PassTag {
    NodeId node{};
    std::string name;
    bool setsUpLoops = false;

    /// Passes are counted in the order in which they are written.
    std::uint32_t passIndex = 0;
    /// The first place of the loop adaptor that it is part of; else its own.
    std::uint32_t loopAdaptorIndex = 0;

    bool isFromPlugin = false;
};

/// Instrumentation is told nothing of a pass but its class's name. So each assembled pass reports a copy of
/// that name of its own, and the copy's address is the key here.
using PassTags = llvm::DenseMap<const char *, PassTag>;

/// Whether a pass is to do nothing on a unit. Unlike LLVM's own gate, it holds for required passes too.
using Bypass = std::function<bool(const PassTag &, const llvm::Any &unit)>;

} // namespace irscope
