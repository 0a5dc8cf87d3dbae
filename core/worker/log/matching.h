/// Matches the lines of a dump with those of the previous dump, by name and by structure.
#pragma once

#include "worker/log/function_rows.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace irscope::log {

/// The rows of one dump, in order. A label starts a block.
struct RowList {
    std::vector<const Row *> rows;
    /// A hash for each argument, equal for the same argument on both sides.
    llvm::DenseMap<std::uint32_t, std::uint64_t> arguments;
    const Row *entry = nullptr;

    void add(llvm::ArrayRef<Row> more) {
        for (const Row &row : more)
            rows.push_back(&row);
    }
    void add(const RowBlock &block) {
        add(block.rows);
        entry = block.isEntry ? &block.label() : entry;
    }
};

/// Returns, for each row of `now`, the matching row of `old` or null.
[[nodiscard]] std::vector<const Row *> match(const RowList &old, const RowList &now, Language language);

/// Collects weighted votes on which new number corresponds to which old number.
class Votes {
public:
    void cast(std::uint32_t now, std::uint32_t old, int weight = 1) { counts_[{now, old}] += weight; }
    /// Returns a one-to-one matching as (new, old) pairs, with the most votes first.
    [[nodiscard]] std::vector<std::pair<std::uint32_t, std::uint32_t>> winners() const;

private:
    llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, int> counts_;
};

} // namespace irscope::log
