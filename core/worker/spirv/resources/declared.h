/// Collects the entry points and resources that a SPIR-V module declares outside its functions.
#pragma once

#include "worker/spirv/resources/members.h"
#include "worker/spirv/resources/resources.h"

#include <set>

namespace irscope::spirv {

class DeclaredResources {
public:
    using Id = Declarations::Id;

    DeclaredResources(const Declarations &module, const IdOf &idOf);

    [[nodiscard]] ValueId idOf(const Statement &statement) const;
    /// `id` is a variable, or the type of a device address.
    [[nodiscard]] bool isResource(Id id) const { return trees_.contains(id); }
    [[nodiscard]] const MemberTree &membersOf(Id resource) const { return trees_.at(resource); }
    [[nodiscard]] bool holdsHandle(Id type) const { return handleTypes_.contains(type); }
    [[nodiscard]] bool isPointerOrHandle(Id type) const {
        return holdsHandle(type) || module[type].opcode == spv::Op::OpTypePointer;
    }
    /// Returns true for a buffer device address that is not made from another by indexing or copying. It
    /// stands for all the memory of its type.
    [[nodiscard]] bool isDeviceAddress(const Statement &value) const;
    /// Returns the resource that a parameter stands for, if it belongs to an OpenCL kernel.
    [[nodiscard]] std::optional<Resource> resourceOf(Id function, const Statement &parameter,
                                                     std::uint32_t position) const;

    const Declarations &module;
    ResourceFacts facts{.analysed = true};

private:
    [[nodiscard]] std::optional<Resource::Kind> kindOf(spv::StorageClass storage,
                                                       const Statement &element) const;
    void addVariable(const Statement &variable);
    void addDeviceAddress(const Statement &pointerType);
    void add(Resource resource, const Statement &definition, const Statement &contents);
    void addEntryPoint(const Statement &declaration);

    const IdOf &idOf_;
    std::map<Id, MemberTree> trees_;
    std::set<Id> handleTypes_;
    std::set<Id> addressTypes_; ///< The types of the values for which `isDeviceAddress` holds.
    std::map<Id, std::string> kernels_;
};

} // namespace irscope::spirv
