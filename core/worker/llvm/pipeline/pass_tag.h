/// Identifies a running pass to the instrumentation: its node in the pass tree and its index in the pipeline.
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

    /// The index of the pass, in the order in which the pipeline lists its passes.
    std::uint32_t passIndex = 0;
    /// The first index of the loop adaptor that contains the pass; outside a loop adaptor, `passIndex`.
    std::uint32_t loopAdaptorIndex = 0;

    bool isFromPlugin = false;
};

/// Instrumentation callbacks receive only the class name of a pass. So each assembled pass reports its own
/// copy of that name, and the address of the copy is the key of this map.
using PassTags = llvm::DenseMap<const char *, PassTag>;

/// A callback that returns true to skip a pass on a unit. Unlike OptPassGate, it can skip required passes.
using Bypass = std::function<bool(const PassTag &, const llvm::Any &unit)>;

} // namespace irscope
