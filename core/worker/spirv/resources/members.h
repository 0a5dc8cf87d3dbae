/// Lists the nested members of a resource, and finds which of them a function uses.
#pragma once

#include "model/resources.h"
#include "worker/spirv/declarations.h"

namespace irscope::spirv {

class MemberTree {
public:
    /// `type` is what a pointer to the resource points to.
    MemberTree(const Declarations &module, const Statement &type);

    [[nodiscard]] const std::vector<Resource::Member> &members() const { return members_; }
    /// Returns the type of each member.
    [[nodiscard]] const std::vector<const Statement *> &types() const { return types_; }
    [[nodiscard]] const Statement &type() const { return *type_; }
    /// Returns the members that are directly in one, or in `Resource::whole`.
    [[nodiscard]] std::span<const std::uint32_t> childrenOf(std::uint32_t member) const;

private:
    void add(const Declarations &module, const Statement &type, std::uint32_t parent);

    const Statement *type_;
    std::vector<Resource::Member> members_;
    std::vector<const Statement *> types_;
    std::map<std::uint32_t, std::vector<std::uint32_t>> children_;
};

/// A pointer to a whole resource, which is the function's origin number `origin`.
struct MemberRoot {
    const MemberTree *tree = nullptr;
    std::uint32_t origin = 0;
    bool isDeviceAddress = false; ///< If true, passing the pointer on uses no member.
};

/// Sets `PointerOrigin::members`. A member counts if it is loaded, stored or handed on; but of a struct that
/// is loaded only to take it apart, just the parts count.
void findUsedMembers(const Declarations &module, std::span<const Statement> function,
                     const std::map<Declarations::Id, MemberRoot> &roots,
                     std::vector<PointerOrigin> &origins);

} // namespace irscope::spirv
