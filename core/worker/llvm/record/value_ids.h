/// Assigns stable ids to values, globals, metadata and attribute groups, although LLVM reuses addresses.
#pragma once

#include "worker/llvm/record/global_state.h"
#include "worker/llvm/record/metadata_edits.h"
#include "worker/llvm/record/template_printer.h"
#include "worker/writer/tables.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace irscope {

class ValueIds {
public:
    ValueIds(Tables &tables, TemplatePrinter &printer);
    ~ValueIds();

    /// Returns the id of an instruction, argument or block. Deleting the value marks `owner` dirty.
    ValueId local(const llvm::Value *value, GlobalState *owner = nullptr);
    /// These return None, or null, for a value that has not been recorded yet.
    [[nodiscard]] ValueId knownId(const llvm::Value *local) const;
    [[nodiscard]] const GlobalState *knownGlobal(const llvm::GlobalValue *global) const;
    void reserve(std::size_t values);
    /// Does ahead of time the slow part of `local` for all of a new function. In one tight loop the
    /// processor waits for many cache misses at once.
    void prepare(const llvm::Function &function);
    void reassign(const llvm::Value *value, ValueId id);

    /// Returns the global's state, creating it if needed. A new global with the name of one deleted in the
    /// same step takes over its state and id: that is how passes change a function's type.
    GlobalState &globalState(const llvm::GlobalValue &global);

    AnnotationId annotation(OperandRef operandRef, ValueId user = ValueId::None);

    /// Returns the id of any operand. If it is a global, its state is added to `named`.
    std::uint32_t resolve(OperandRef operandRef, ValueId user, std::vector<GlobalState *> &named);

    /// Sends the definitions of the new annotations, and of all annotations that they refer to.
    void defineAnnotations();

    /// Returns the line "!0 = ..." of a node that may have been edited in place, or nothing if its text is
    /// unchanged. The node's id is the line's last operand.
    std::optional<Instruction> redefine(const MetadataEdits::Node &node);

    /// Sends the replaceAllUsesWith events since the last call. The new values must have been sent first.
    void sendReplacements();

    void markDirty(GlobalState &state);

    std::vector<GlobalState *> dirtyGlobals;
    std::vector<GlobalState *> deleted; ///< The globals deleted since the module's globals were last listed.
    bool membersChanged = true;
    MetadataEdits metadata;

private:
    class Handle;

    struct Entry {
        ValueId id{};
        GlobalState *state = nullptr; ///< The global itself, or the function that a local was last seen in.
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
    std::uint32_t lastAnnotation_ = tables_.annotationCount();
    std::uint32_t nodeCount_ = 0;
    std::uint32_t groupCount_ = 0;
};

} // namespace irscope
