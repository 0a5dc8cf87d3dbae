/// A map from ids to values, stored as a paged array. Only the pages that are used take memory.
#pragma once

#include "model/ids.h"

#include <array>
#include <memory>
#include <vector>

namespace irscope {

/// Entries start as `T{}`, and references to them stay valid.
template <class Id, class T>
class SparseArray {
public:
    T &operator[](Id id) {
        const std::size_t page = number(id) / pageSize;
        if (page >= pages_.size() || !pages_[page]) [[unlikely]]
            add(page);
        return (*pages_[page])[number(id) % pageSize];
    }

    [[nodiscard]] T get(Id id) const {
        const std::size_t page = number(id) / pageSize;
        return page < pages_.size() && pages_[page] ? (*pages_[page])[number(id) % pageSize] : T{};
    }

private:
    static constexpr std::size_t pageSize = 512;

    void add(std::size_t page) {
        if (page >= pages_.size())
            pages_.resize(page + 1);
        pages_[page] = std::make_unique<std::array<T, pageSize>>();
    }

    std::vector<std::unique_ptr<std::array<T, pageSize>>> pages_;
};

} // namespace irscope
