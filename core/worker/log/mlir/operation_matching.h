/// Matches the operations of an MLIR function with those of its previous dump.
#pragma once

#include "worker/log/matching.h"
#include "worker/log/mlir/parsed_operation.h"

namespace irscope::log::mlir {

/// The operations of one dump in the order of their text, as `match` takes them.
struct Operations {
    Operations() = default;
    explicit Operations(const ParsedOperation &parsed);

    /// Replaces each local by its stable id.
    void setIds(llvm::ArrayRef<ValueId> ids);

    std::vector<Row> rows;
    std::vector<std::uint32_t> blocks;                      ///< Of each row.
    llvm::DenseMap<std::uint32_t, std::uint64_t> arguments; ///< A hash of where each is defined.
};

/// Returns, for each row of `now`, the index of the matching row of `old`, or -1.
[[nodiscard]] std::vector<int> matchOperations(const Operations &old, const Operations &now);

} // namespace irscope::log::mlir
