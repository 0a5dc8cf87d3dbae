/// Lasting ids for values, globals, metadata and attribute groups, although LLVM reuses their addresses.
#pragma once

#include "worker/common/tables.h"
#include "worker/llvm/record/global_state.h"
#include "worker/llvm/record/metadata_edits.h"
#include "worker/llvm/record/template_printer.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace irscope {

class ValueIds {
public:
    ValueIds(Tables &tables, TemplatePrinter &printer);
    ~ValueIds();

    /// Of an instruction, argument or block. `owner` becomes suspect when the value is deleted.
    ValueId local(const llvm::Value *value, GlobalState *owner = nullptr);
    /// None, or null, for what has not been recorded yet.
    [[nodiscard]] ValueId knownId(const llvm::Value *local) const;
    [[nodiscard]] const GlobalState *knownGlobal(const llvm::GlobalValue *global) const;
    void reserve(std::size_t values);
    /// Does ahead of time the slow part of `local` for all of a new function. In one tight loop the
    /// processor waits for many cache misses at once.
    void prepare(const llvm::Function &function);
    void reassign(const llvm::Value *value, ValueId id);

    /// A new global that has the name of one deleted in the same step carries on its history: that is how
    /// passes change a function's type.
    GlobalState &globalState(const llvm::GlobalValue &global);

    AnnotationId annotation(OperandRef operandRef, ValueId user = ValueId::None);

    /// The id of any filler. A global's part is added to `named`.
    std::uint32_t resolve(OperandRef operandRef, ValueId user, std::vector<GlobalState *> &named);

    /// Sends the definitions of the annotations that are new, and of all that those refer to.
    void defineAnnotations();

    /// The line "!0 = ..." of a node that may have been edited in place; nothing if it reads as before. The
    /// node's id is the line's last operand.
    std::optional<Instruction> redefine(const MetadataEdits::Node &node);

    /// Of the values whose uses were given to another since the last call. Send the new values first.
    void sendReplacements();

    void markDirty(GlobalState &part);

    std::vector<GlobalState *> dirtyGlobals;
    std::vector<GlobalState *> deleted; ///< Since the module's members were last listed.
    bool membersChanged = true;
    MetadataEdits metadata;

private:
    class Handle;

    struct Entry {
        ValueId id{};
        GlobalState *part = nullptr; ///< The global itself, or the function that a local was last seen in.
        std::unique_ptr<Handle> handle;
    };

    Entry &entry(const llvm::Value *value);
    void forget(const llvm::Value *value);

    Tables &tables_;
    TemplatePrinter &printer_;
    llvm::DenseMap<const llvm::Value *, Entry> entries_;
    std::deque<std::pair<ValueId, llvm::WeakTrackingVH>> replacements_;
    llvm::DenseMap<const llvm::Value *, TextId> constants_;
    std::deque<GlobalState> globals_;
    llvm::StringMap<GlobalState *> deletedByName_;

    llvm::DenseMap<const void *, AnnotationId> annotations_;
    llvm::DenseMap<std::uint64_t, AnnotationId> loops_;
    std::deque<OperandRef> undefined_;
    std::uint32_t lastAnnotation_ = 0;
    std::uint32_t nodeCount_ = 0;
    std::uint32_t groupCount_ = 0;
};

} // namespace irscope
