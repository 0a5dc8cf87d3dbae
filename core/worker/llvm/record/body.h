/// Records the body of a function: finds out whether it has changed, and sends what is new in it.
#pragma once

#include "worker/llvm/record/ir_hash.h"
#include "worker/llvm/record/value_ids.h"

namespace irscope {

class BodyRecorder {
public:
    BodyRecorder(Tables &tables, TemplatePrinter &printer, ValueIds &identities)
        : tables_(tables), printer_(printer), identities_(identities) {}

    /// Brings `part.body` up to date, reading only the lines whose fingerprints differ. Gives whether any
    /// did. Without `readsNames`, two values that only swapped their names are not noticed.
    bool update(const llvm::Function &function, GlobalState &part, bool readsNames);
    /// Needed when the same IR would print differently, as after a type is renamed.
    void forgetShapes() { shapes_.clear(); }
    /// Whether these blocks, and the function's names, are as they were recorded.
    [[nodiscard]] bool areUnchanged(llvm::ArrayRef<const llvm::BasicBlock *> blocks,
                                    const llvm::Function &function, const GlobalState &part) const;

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
    ValueIds &identities_;
    llvm::DenseMap<std::uint64_t, TemplateId> shapes_;
    std::vector<std::uint32_t> positions_; ///< By id: where a block is in its function's body.
};

} // namespace irscope
