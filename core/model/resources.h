/// What is known of the resources that one version declares and uses, the same for LLVM IR and SPIR-V.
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
    };

    /// For a set, binding or offset that the code does not give.
    static constexpr std::int64_t none = -1;

    struct Member {
        std::string name; ///< Its position, if it has no name.
        std::string type;
        std::int64_t offset = none; ///< In bytes.
        bool operator==(const Member &) const = default;
    };

    /// Of the variable, or of the kernel's argument. None for what LLVM IR fetches with a call: such a
    /// resource is the same in all functions that describe it alike.
    ValueId id{};
    std::string name; ///< May be empty.
    Kind kind = Kind::Global;
    std::int64_t set = none;
    std::int64_t binding = none;
    std::string type;        ///< Of one descriptor, as its language spells it. May be empty.
    std::uint32_t count = 1; ///< The length of an array of descriptors; 0 if it is not fixed.
    std::vector<Member> members;

    [[nodiscard]] bool isBound() const { return binding != none; }
    bool operator==(const Resource &) const = default;
};

struct EntryPoint {
    ValueId function{};
    std::string name;
    std::string stage;                        ///< Such as "compute", "fragment" or "kernel".
    std::vector<std::uint32_t> workgroupSize; ///< Three numbers, or none if the code does not say.
    bool operator==(const EntryPoint &) const = default;
};

struct Access {
    enum class Kind : std::uint8_t {
        Read,
        Write,
        Atomic,
        Escape,    ///< The address goes where it cannot be followed.
        Reference, ///< The resource is named or fetched, or asked for its size.
    };

    Kind kind = Kind::Read;
    ValueId instruction{};
    bool operator==(const Access &) const = default;
};

/// Where some of a function's pointers and handles come from, and what the function does through them.
struct PointerOrigin {
    enum class Kind : std::uint8_t {
        Parameter, ///< `index` is its position.
        Declared,  ///< `index` is into the function's own `declared`.
        Global,    ///< `index` is the ValueId of a variable, which another version declares.
    };

    Kind kind = Kind::Global;
    std::uint32_t index = 0;
    std::vector<Access> accesses;
    bool operator==(const PointerOrigin &) const = default;
};

struct ResourceCall {
    /// One thing that an argument may point into.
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

/// The facts of all the versions at a step, joined, are the module's resource graph.
struct ResourceFacts {
    /// Whether `origins` and `calls` were recorded. For CPU code they are not, since that would slow the
    /// recording; they are read from the instructions when they are wanted.
    bool analysed = false;
    std::vector<Resource> declared;
    std::vector<EntryPoint> entryPoints;
    std::vector<PointerOrigin> origins;
    std::vector<ResourceCall> calls;
    bool operator==(const ResourceFacts &) const = default;
};

} // namespace irscope
