/// Finds the metadata nodes that were edited in place since they were recorded.
#pragma once

#include "model/code.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Metadata.h>

namespace irscope {

class MetadataEdits {
public:
    struct Node {
        const llvm::MDNode *address = nullptr;
        AnnotationId id{};
        std::uint64_t hash = 0;
        std::uint64_t definition = 0; ///< The hash of its text as it was last sent.
        bool namesGlobals = false;
    };

    /// Stores the definition that was just recorded. Returns true if it differs from the previous one.
    bool remember(const llvm::MDNode &node, AnnotationId id, TemplateId lineTemplate,
                  llvm::ArrayRef<std::uint32_t> operands, bool namesGlobals);

    /// Each of the following adds to `suspects` the nodes that may print differently now.
    void check(const llvm::MDNode *node);
    void checkAll();
    /// Checks the nodes that refer to globals. LLVM edits such a node when its global is replaced or deleted.
    void checkThoseNamingGlobals();
    /// These two handle changes that no hash shows: a renamed type, or a dead function.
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
