#include "worker/checker/restrict_scopes.h"

namespace irscope::undefined {

Provenance RestrictScopes::open(Object &object, Provenance argument) {
    if (parents_.size() >> (64 - objectBits) != 0)
        return argument;
    const auto number = static_cast<std::uint32_t>(parents_.size());
    parents_.push_back(argument >> objectBits);
    open_.push_back({number, object.provenance});
    ++object.restrictScopes;
    return object.provenance | Provenance{number} << objectBits;
}

void RestrictScopes::closeDownTo(std::size_t count, Objects &objects) {
    for (; open_.size() > count; open_.pop_back())
        if (Object *object = objects.find(open_.back().object))
            --object->restrictScopes;
}

bool RestrictScopes::allows(const Object &object, Provenance pointer, std::uint64_t offset,
                            std::uint64_t size, bool writes) {
    enum : std::uint8_t { Based = 1, Other = 2, Written = 4 };
    std::uint32_t base = pointer >> objectBits;
    std::uint32_t left = object.restrictScopes;
    for (std::size_t i = open_.size(); left > 0 && i-- > 0;) {
        Scope &scope = open_[i];
        if (scope.object != object.provenance)
            continue;
        --left;
        while (base > scope.number && base < parents_.size())
            base = parents_[base];
        const unsigned access = (base == scope.number ? Based : Other) | (writes ? Written : 0);
        for (std::uint64_t at = offset; at < offset + size; ++at) {
            std::uint8_t &seen = scope.accesses[at / pageSize][at % pageSize];
            seen |= access;
            if (seen == (Based | Other | Written))
                return false;
        }
    }
    return true;
}

} // namespace irscope::undefined
