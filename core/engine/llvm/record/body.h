/// Records the body of a function: finds out whether it has changed, and sends what is new in it.
#pragma once

#include "engine/llvm/record/identities.h"

namespace irscope {

/// Runs after every step, so it does little more than read each instruction once.
[[nodiscard]] std::uint64_t fingerprintBody(const llvm::Function &function);

class BodyRecorder {
public:
    BodyRecorder(Tables &tables, Printer &printer, Identities &identities)
        : tables_(tables), printer_(printer), identities_(identities) {}

    /// Brings `part.body` up to date.
    void update(const llvm::Function &function, Part &part);

private:
    template <class Line>
    void addRow(const Line &line, Body::Row row, Body &body, Part &part);
    [[nodiscard]] Body read(const llvm::Function &function, Part &part);
    bool adoptIfSameText(Body &body, Body &old, ValueId lastOldId);
    void send(Body &body, const Body &old);

    Tables &tables_;
    Printer &printer_;
    Identities &identities_;
    llvm::DenseMap<std::uint64_t, ShapeId> shapes_;
    std::vector<std::uint32_t> positions_; ///< By id: where a row or block was in its function's last body.
};

} // namespace irscope
