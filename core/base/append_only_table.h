/// An append-only array, stored in chunks. Copies share the full chunks, so copying is cheap.
#pragma once

#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace irscope {

/// References to entries stay valid. Only the last entry may be changed.
template <class T, std::size_t chunkSize = 512>
class AppendOnlyTable {
public:
    AppendOnlyTable() = default;
    AppendOnlyTable(const AppendOnlyTable &other) : chunks_(other.chunks_), size_(other.size_) {
        if (chunks_.empty())
            return;
        const std::shared_ptr<Chunk> shared = std::exchange(chunks_.back(), newChunk());
        chunks_.back()->assign(shared->begin(), shared->end());
    }
    AppendOnlyTable &operator=(const AppendOnlyTable &) = delete;

    T &add(T entry) {
        if (size_++ % chunkSize == 0)
            chunks_.push_back(newChunk());
        return chunks_.back()->emplace_back(std::move(entry));
    }

    [[nodiscard]] const T &operator[](std::size_t index) const {
        if (index >= size_)
            throw std::out_of_range("a trace refers to an entry that it does not have");
        return (*chunks_[index / chunkSize])[index % chunkSize];
    }
    [[nodiscard]] T &back() { return chunks_.back()->back(); }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Returns the index of the first entry for which `isPast` is true. It must be true for all later ones.
    [[nodiscard]] std::size_t countBefore(auto isPast) const {
        std::size_t low = 0;
        for (std::size_t high = size_; low < high;) {
            const std::size_t middle = (low + high) / 2;
            if (isPast((*this)[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        return low;
    }

private:
    using Chunk = std::vector<T>;

    static std::shared_ptr<Chunk> newChunk() {
        auto chunk = std::make_shared<Chunk>();
        chunk->reserve(chunkSize);
        return chunk;
    }

    std::vector<std::shared_ptr<Chunk>> chunks_;
    std::size_t size_ = 0;
};

} // namespace irscope
