/// Finds out which line of a dump is which line of the one before, by name and by structure.
#pragma once

#include "worker/log/function_rows.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace irscope::log {

/// Rows in reading order. A label opens a block.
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

/// For each row of `now`, the row of `old` that it was, or null.
[[nodiscard]] std::vector<const Row *> match(const RowList &old, const RowList &now, Language language);

/// Evidence on which of one set of numbers stands for which of another.
class Votes {
public:
    void cast(std::uint32_t now, std::uint32_t old, int weight = 1) { counts_[{now, old}] += weight; }
    /// Pairs in which nothing occurs twice, the best supported first.
    [[nodiscard]] std::vector<std::pair<std::uint32_t, std::uint32_t>> winners() const;

private:
    llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, int> counts_;
};

} // namespace irscope::log
