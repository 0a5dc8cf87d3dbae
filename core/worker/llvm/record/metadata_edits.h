/// Finds the metadata nodes that were edited in place since they were recorded.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace llvm {
class MDNode;
class Metadata;
} // namespace llvm

namespace irscope {

class MetadataEdits {
public:
    struct Node {
        const llvm::MDNode *address = nullptr;
        AnnotationId id{};
        std::uint64_t print = 0;
        std::uint64_t definition = 0; ///< The hash of its text as it was last sent.
        bool namesGlobals = false;
    };

    /// Remembers the definition that was just recorded, and gives whether it differs from the one before.
    bool remember(const llvm::MDNode &node, AnnotationId id, TemplateId shape,
                  llvm::ArrayRef<std::uint32_t> operands, bool namesGlobals);

    /// Each of these adds to `suspects` the nodes that may read differently now.
    void check(const llvm::MDNode *node);
    void checkAll();
    /// LLVM edits such a node when a global in it is replaced or deleted.
    void checkThoseNamingGlobals();
    /// For changes that no fingerprint shows: a renamed type, or a function that is dead.
    void suspectAll() { suspects = nodes_; }
    void suspectUsersOf(const llvm::Metadata *operand);

    std::vector<Node> suspects;

private:
    void check(const Node &node);

    std::vector<Node> nodes_;
    llvm::DenseMap<const llvm::MDNode *, std::uint32_t> positions_;
    std::vector<std::uint32_t> namingGlobals_;
};

} // namespace irscope
