#include "worker/llvm/record/halide_names.h"

#include "worker/llvm/record/memory_allocators.h"

#include <llvm/IR/Metadata.h>

namespace irscope {
namespace {

/// Halide's alias types form a tree: "Halide buffer", each buffer below that, and then ranges of elements.
llvm::StringRef bufferOf(const llvm::Instruction &access) {
    const llvm::MDNode *tag = access.getMetadata(llvm::LLVMContext::MD_tbaa);
    const auto *type =
        tag && tag->getNumOperands() > 0 ? llvm::dyn_cast_or_null<llvm::MDNode>(tag->getOperand(0)) : nullptr;
    llvm::StringRef below;
    constexpr int deepest = 64;
    for (int depth = 0; type && type->getNumOperands() > 0 && depth < deepest; ++depth) {
        const auto *name = llvm::dyn_cast_or_null<llvm::MDString>(type->getOperand(0));
        if (name && name->getString() == "Halide buffer")
            return below;
        below = name ? name->getString() : "";
        type =
            type->getNumOperands() > 1 ? llvm::dyn_cast_or_null<llvm::MDNode>(type->getOperand(1)) : nullptr;
    }
    return {};
}

/// Keeps the first of several names in the alphabet, since the order of uses is arbitrary.
void offer(llvm::StringRef &name, llvm::StringRef other) {
    if (!other.empty() && (name.empty() || other < name))
        name = other;
}

llvm::StringRef nameInAccesses(const PointerFlow &flow) {
    llvm::StringRef name;
    for (const llvm::Value *copy : flow.copies)
        for (const llvm::User *user : copy->users())
            if (llvm::getLoadStorePointerOperand(user) == copy)
                offer(name, bufferOf(*llvm::cast<llvm::Instruction>(user)));
    return name;
}

/// A parallel loop gets the buffer in a closure, as in `halide_do_par_for(context, body, min, extent,
/// closure)`.
llvm::StringRef nameInParallelLoops(const PointerFlow &flow) {
    llvm::StringRef name;
    for (const auto &[closure, offset] : flow.fields)
        for (const llvm::User *user : fieldUsesOf(*closure).others) {
            const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
            const auto *body = call && call->arg_size() == 5 && calleeOf(*call) == "halide_do_par_for"
                                   ? llvm::dyn_cast_or_null<llvm::Function>(call->getArgOperand(1))
                                   : nullptr;
            if (body && body->arg_size() == 3)
                for (const auto &[load, loaded] : fieldUsesOf(*body->getArg(2)).accesses)
                    if (loaded == offset && llvm::isa<llvm::LoadInst>(load))
                        offer(name, nameInAccesses(followPointer(*load)));
        }
    return name;
}

llvm::StringRef ownNameOf(const llvm::CallBase &allocation) {
    const PointerFlow flow = followPointer(allocation);
    const llvm::StringRef name = nameInAccesses(flow);
    return name.empty() ? nameInParallelLoops(flow) : name;
}

} // namespace

llvm::StringRef halideNameOf(const llvm::CallBase &allocation) {
    llvm::StringRef name = ownNameOf(allocation);
    const llvm::Value *size = allocation.arg_size() == 2 ? allocation.getArgOperand(1) : nullptr;
    if (!name.empty() || !llvm::isa_and_nonnull<llvm::Instruction>(size))
        return name;
    // Unswitching copies a loop with its allocation, and one copy may never touch the buffer. The
    // size does not tell which buffer that is if several have it.
    for (const llvm::User *user : size->users())
        if (const auto *copy = llvm::dyn_cast<llvm::CallBase>(user);
            copy && calleeOf(*copy) == calleeOf(allocation))
            if (const llvm::StringRef other = ownNameOf(*copy); !other.empty()) {
                if (!name.empty() && name != other)
                    return {};
                name = other;
            }
    return name;
}

} // namespace irscope
