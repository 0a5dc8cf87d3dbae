/// The resource graph: which functions access which buffers, images and globals, at one step or as a diff.
#pragma once

#include "analysis/cfg/cfg_diff.h"

#include <optional>

namespace irscope {

/// The ways in which a resource or parameter is accessed.
struct AccessModes {
    bool reads = false;
    bool writes = false;
    bool atomics = false;
    bool escapes = false;
    bool passes = false; ///< Passed to a function that uses it.

    [[nodiscard]] bool touches() const { return reads || writes || atomics || escapes; }
    bool operator==(const AccessModes &) const = default;
};

/// Returns text such as "read, write"; "passes" if it is only passed on; or "unused".
[[nodiscard]] std::string describe(AccessModes uses);

/// An instruction in a function.
struct Site {
    ValueId function{};
    ValueId instruction{};
    bool operator==(const Site &) const = default;
};

enum class ResourceChange : std::uint8_t {
    Same,
    Added,
    Removed,
    Split,      ///< The resource was split into separate resources.
    SplitPiece, ///< A piece of a split resource.
    Bound,      ///< The resource got its first binding.
    Rebound,    ///< The binding changed or was removed.
    Changed,    ///< The name, kind, type or layout changed.
};

/// Returns "same", "added", "removed", "split", "part", "bound", "rebound" or "changed".
[[nodiscard]] const char *nameOf(ResourceChange change);
/// Returns a name such as "storage buffer".
[[nodiscard]] const char *nameOf(Resource::Kind kind);
/// Returns the descriptor type in words, such as "storage image", or else the name of the kind.
[[nodiscard]] std::string kindOf(const Resource &resource);
/// Returns text such as "set 0, binding 1" or "space 0, register t1", or an empty string if the resource has
/// no binding.
[[nodiscard]] std::string bindingOf(const Resource &resource);

struct ResourceNode {
    enum class Kind : std::uint8_t { Entry, Function, External, Parameter, Resource };

    Kind kind = Kind::Function;
    Language language = Language::Llvm;
    ValueId id{};       ///< The id of the function, argument or variable, if any.
    ValueId formerId{}; ///< The id in the graph before.
    std::string name;
    std::string title;  ///< The name to show: demangled, or an entry point's own.
    std::string detail; ///< An entry point's stage and workgroup size, or a parameter's function.
    int owner = -1;     ///< The node of a parameter's function.
    ChangeKind changeKind = ChangeKind::Same;
    std::string note; ///< Such as "was set 0, binding 1".

    // The next fields are for resources only. For a split piece, `before` is the original resource.
    std::optional<Resource> before;
    std::optional<Resource> after;
    ResourceChange change = ResourceChange::Same;
    AccessModes uses;              ///< All accesses, direct or through parameters.
    std::vector<bool> usedMembers; ///< For each member of `resource()`: true if any part of it is used.
    bool collides = false;         ///< True if it is in a conflict.

    [[nodiscard]] bool isFunction() const { return kind != Kind::Parameter && kind != Kind::Resource; }
    [[nodiscard]] const Resource &resource() const { return after ? *after : *before; }
};

/// Every edge but a call leads towards a resource.
struct ResourceEdge {
    enum class Kind : std::uint8_t {
        Call,
        Use,      ///< From a function to a resource that it refers to, or to its own parameter.
        Argument, ///< From a parameter to what a caller passes for it.
        Address,  ///< From a resource to the memory whose device address it holds.
    };

    Kind kind = Kind::Call;
    int from = 0;
    int to = 0;
    AccessModes uses;
    AccessModes formerUses; ///< The access modes before, if the edge has changed.
    ChangeKind changeKind = ChangeKind::Same;
    std::vector<Site> sites; ///< For a removed edge, in the code before.
};

/// A fault in how the entry points use their bindings or locations.
struct Conflict {
    enum class Kind : std::uint8_t {
        Collision, ///< One entry point uses two resources on one binding.
        Mismatch,  ///< Two stages of a pipeline declare a binding or their push constants differently.
        Interface, ///< A stage's input does not fit the outputs of the stage before it.
    };

    Kind kind = Kind::Collision;
    std::string message;
    std::string place; ///< With the kind and the binding, this identifies the conflict while names change.
    std::int64_t set = Resource::none;
    std::int64_t binding = Resource::none;
    std::vector<std::string> names;
};

/// Self-contained: holds no pointers into the trace. A parameter has a node only if it receives a resource
/// and is used.
struct ResourceGraph {
    std::vector<ResourceNode> nodes;
    std::vector<ResourceEdge> edges;
    std::vector<Conflict> conflicts; ///< The conflicts in the whole module, after the change.
    int focus = -1;                  ///< For a neighbourhood (scope.h), its central function; else -1.
    int omitted = 0;                 ///< How many direct neighbours of the focus were left out.

    /// Returns the node of the function that has or had this id, or -1.
    [[nodiscard]] int findFunction(ValueId id) const;
    /// Returns the resource nodes sorted by set and binding, with unbound resources last.
    [[nodiscard]] std::vector<int> resourcesInOrder() const;
};

/// Returns "entry", "function", "external", "parameter" or "resource".
[[nodiscard]] const char *nameOf(ResourceNode::Kind kind);
/// Returns "call", "use", "argument" or "address".
[[nodiscard]] const char *nameOf(ResourceEdge::Kind kind);

} // namespace irscope
