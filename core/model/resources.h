/// The GPU resources (buffers, images, samplers) that a version declares and uses, in LLVM IR or SPIR-V.
#pragma once

#include "model/ids.h"

#include <string>
#include <vector>

namespace irscope {

struct Resource {
    enum class Kind : std::uint8_t {
        StorageBuffer,
        UniformBuffer,
        Image,
        Sampler,
        AccelerationStructure,
        PushConstant,
        Workgroup,
        Global,
        Constant,      ///< The constant memory of CUDA and HIP.
        DeviceAddress, ///< All memory that is reached through buffer device addresses of one type.
    };

    /// Means that the code does not specify the set, binding or offset.
    static constexpr std::int64_t none = -1;

    /// In place of a member's index: the resource with all its members.
    static constexpr std::uint32_t whole = UINT32_MAX;
    /// Nested members are left out once a resource has this many.
    static constexpr std::size_t maxMembers = 2000;

    struct Member {
        std::string name; ///< Its position, if it has no name.
        std::string type;
        std::int64_t offset = none; ///< In bytes, from the start of the struct that it is in.
        std::uint32_t depth = 0;    ///< The number of members that it is nested in.
        std::uint32_t bytes = 0;    ///< Its size, where SPIR-V gives it and it is no struct; else 0.
        std::string layout; ///< Such as "stride 16" or "rows of 16 bytes", for SPIR-V's arrays and matrices.
        bool operator==(const Member &) const = default;
    };

    /// The id of the variable or kernel argument. None for a resource that LLVM IR fetches with a call: such
    /// resources are identified across functions by their description.
    ValueId id{};
    std::string name; ///< May be empty.
    Kind kind = Kind::Global;
    std::int64_t set = none;
    std::int64_t binding = none;
    std::string type;               ///< The printed type of one descriptor. May be empty.
    std::uint32_t count = 1;        ///< The length of an array of descriptors; 0 if it is not fixed.
    std::vector<Member> members;    ///< A struct, or an array of structs, is followed by its own members.
    std::string descriptorType;     ///< Vulkan's, such as "storage_buffer". Empty if it is not known.
    std::int64_t lengthId = none;   ///< The specialisation constant that sets a workgroup array's length.
    std::uint32_t elementBytes = 0; ///< The unit in which that length counts.
    /// Direct3D's "t", "u", "b" or "s". Then `set` is the space, and `binding` the register.
    std::string registerClass;
    bool toleratesAliases = false; ///< True if it is declared as aliased, or is a read-only storage buffer.
    std::vector<ValueId> pointees; ///< The resources whose device addresses its members hold.

    [[nodiscard]] bool isBound() const { return binding != none; }
    bool operator==(const Resource &) const = default;
};

/// A value that the host may set when it creates a pipeline.
struct SpecializationConstant {
    std::string name; ///< May be empty.
    std::uint32_t id = 0;
    std::string type;
    bool operator==(const SpecializationConstant &) const = default;
};

/// The part of a shader's input or output variable that lies in one location.
struct InterfaceSlot {
    std::string name;
    std::string type;   ///< That of the whole variable.
    std::string scalar; ///< The type of each component.
    std::uint32_t location = 0;
    std::uint32_t firstComponent = 0;
    std::uint32_t components = 1;
    bool isPerPatch = false;
    bool operator==(const InterfaceSlot &) const = default;
};

struct EntryPoint {
    ValueId function{};
    std::string name;
    std::string stage;                        ///< Such as "compute", "fragment" or "kernel".
    std::vector<std::uint32_t> workgroupSize; ///< Three numbers, or empty if not specified.
    /// The specialisation constant, or `Resource::none`, of each extent. Empty if the host can set none.
    std::vector<std::int64_t> workgroupSizeIds;
    std::vector<std::string> features;   ///< What the host must enable on the device, by Vulkan's names.
    std::vector<std::string> properties; ///< The float controls that the device must report.
    std::vector<SpecializationConstant> constants; ///< Those of its module, by id.
    std::vector<ValueId> interface;                ///< The resources that OpEntryPoint lists.
    std::vector<InterfaceSlot> inputs;
    std::vector<InterfaceSlot> outputs;
    bool operator==(const EntryPoint &) const = default;
};

struct Access {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Atomic,
        Escape,    ///< The address escapes the analysis.
        Reference, ///< The resource is only named or fetched, or its size is queried.
    };

    Kind kind = Kind::Read;
    ValueId instruction{};
    bool operator==(const Access &) const = default;
};

/// One source of a function's pointers and handles, with the accesses made through them.
struct PointerOrigin {
    enum class Kind : std::uint8_t {
        Parameter, ///< `index` is its position.
        Declared,  ///< `index` is into the function's own `declared`.
        Global,    ///< `index` is the ValueId of a variable, which another version declares.
    };

    Kind kind = Kind::Global;
    std::uint32_t index = 0;
    std::vector<Access> accesses;
    /// The resource's members that the function uses, each with those in it. May hold `Resource::whole`.
    std::vector<std::uint32_t> members;
    bool operator==(const PointerOrigin &) const = default;
};

struct ResourceCall {
    /// One origin that a call argument may point into.
    struct PointerArgument {
        std::uint32_t argument = 0;
        std::uint32_t origin = 0; ///< Index into the caller's origins.
        bool operator==(const PointerArgument &) const = default;
    };

    ValueId instruction{};
    ValueId callee{}; ///< None for an indirect call.
    std::vector<PointerArgument> pointerArguments;
    bool operator==(const ResourceCall &) const = default;
};

/// The resource facts of one version. Those of all versions at a step form the module's resource graph.
struct ResourceFacts {
    /// True if `origins` and `calls` were recorded. For CPU code they are not, since that would slow the
    /// recording; they are computed from the instructions on demand.
    bool analysed = false;
    std::vector<Resource> declared;
    std::vector<EntryPoint> entryPoints;
    std::vector<PointerOrigin> origins;
    std::vector<ResourceCall> calls;
    bool operator==(const ResourceFacts &) const = default;
};

} // namespace irscope
