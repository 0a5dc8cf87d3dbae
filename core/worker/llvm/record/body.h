/// Records the body of a function: detects changes, and sends the new instructions and blocks.
#pragma once

#include "worker/llvm/record/ir_hash.h"
#include "worker/llvm/record/value_ids.h"

namespace irscope {

class BodyRecorder {
public:
    BodyRecorder(Tables &tables, TemplatePrinter &printer, ValueIds &ids)
        : tables_(tables), printer_(printer), ids_(ids) {}

    /// Updates `state.body`, reading only the lines whose hashes differ. Returns true if the body changed.
    /// Without `readsNames`, two values that only swapped their names are not noticed.
    bool update(const llvm::Function &function, GlobalState &state, bool readsNames);
    /// Clears the template cache. Needed when the same IR would print differently, as after a type rename.
    void clearTemplateCache() { templates_.clear(); }
    /// Returns true if these blocks, and the function's value names, are as they were recorded.
    [[nodiscard]] bool areUnchanged(llvm::ArrayRef<const llvm::BasicBlock *> blocks,
                                    const llvm::Function &function, const GlobalState &state) const;

private:
    using Row = RecordedBlock::Row;
    struct Update;

    [[nodiscard]] const BodyState::Entry *entryOf(const llvm::BasicBlock &block, const BodyState &body) const;
    template <class Line>
    void addRow(const Line &line, Row row, RecordedBlock &to, Update &update);
    void read(const llvm::BasicBlock &block, BodyState::Entry &entry, Update &update);
    bool adoptIfSameText(Update &update, ValueId lastOldId);
    void send(BodyState::Entry &entry, const Update &update);

    Tables &tables_;
    TemplatePrinter &printer_;
    ValueIds &ids_;
    llvm::DenseMap<std::uint64_t, TemplateId> templates_;
    std::vector<std::uint32_t> positions_; ///< Maps a block's id to its index in its function.
};

} // namespace irscope
