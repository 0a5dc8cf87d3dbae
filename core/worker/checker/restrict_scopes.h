/// Checks noalias arguments: while the function runs, a byte that is written is accessed either only through
/// pointers that are based on the argument, or only through others.
#pragma once

#include "worker/checker/objects.h"

#include <unordered_map>

namespace irscope::undefined {

class RestrictScopes {
public:
    /// Returns the provenance of the pointers that are based on the argument.
    [[nodiscard]] Provenance open(Object &object, Provenance argument);
    [[nodiscard]] std::size_t count() const { return open_.size(); }
    /// Closes the newest scopes until `count` are left.
    void closeDownTo(std::size_t count, Objects &objects);

    /// Notes an access, and returns false if it breaks the rule.
    [[nodiscard]] bool allows(const Object &object, Provenance pointer, std::uint64_t offset,
                              std::uint64_t size, bool writes);

private:
    static constexpr std::size_t pageSize = 64;

    struct Scope {
        std::uint32_t number = 0;
        Provenance object = 0;
        std::unordered_map<std::uint64_t, std::array<std::uint8_t, pageSize>> accesses;
    };

    std::vector<Scope> open_;
    /// For each scope, the one that its argument was based on. Scope 0 stands for none.
    std::vector<std::uint32_t> parents_ = {0};
};

} // namespace irscope::undefined
