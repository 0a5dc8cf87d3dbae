/// Records the body of a function: finds out whether it has changed, and sends what is new in it.
#pragma once

#include "engine/llvm/record/identities.h"

namespace irscope {

struct BodyPrint {
    struct OfBlock {
        std::uint64_t hash = 0; ///< Of all but the names in it.
        bool tainted = false;   ///< It mentions a freed address, so an equal hash proves nothing.
    };

    std::uint64_t whole = 0;
    llvm::SmallVector<OfBlock, 64> blocks;
};

/// Runs after every step, so it does little more than read each instruction once.
[[nodiscard]] BodyPrint fingerprintBody(const llvm::Function &function, const Part &part);

class BodyRecorder {
public:
    BodyRecorder(Tables &tables, Printer &printer, Identities &identities)
        : tables_(tables), printer_(printer), identities_(identities) {}

    /// Brings `part.body` up to date, reading only the blocks whose fingerprints differ.
    void update(const llvm::Function &function, const BodyPrint &print, Part &part);

private:
    template <class Line>
    void addRow(const Line &line, Body::Row row, Body &body, Part &part);
    [[nodiscard]] Body read(const llvm::Function &function, const BodyPrint &print, Part &part);
    [[nodiscard]] std::shared_ptr<Block> readBlock(const llvm::BasicBlock &block, ValueId id, Body &body,
                                                   Part &part);
    bool adoptIfSameText(Body &body, Body &old, ValueId lastOldId);
    void send(Body &body, const Body &old);

    Tables &tables_;
    Printer &printer_;
    Identities &identities_;
    llvm::DenseMap<std::uint64_t, ShapeId> shapes_;
    std::vector<std::uint32_t> positions_; ///< By id: where a row or block was in its function's last body.
};

} // namespace irscope
