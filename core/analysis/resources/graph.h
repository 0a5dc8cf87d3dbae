/// Who reaches which resource, and how: at one step, or at two steps merged into one picture.
#pragma once

#include "analysis/cfg/cfg_diff.h"

#include <optional>

namespace irscope {

/// All that is done with a resource or parameter.
struct AccessModes {
    bool reads = false;
    bool writes = false;
    bool atomics = false;
    bool escapes = false;
    bool passes = false; ///< It is handed to a function that has a use for it.

    [[nodiscard]] bool touches() const { return reads || writes || atomics || escapes; }
    bool operator==(const AccessModes &) const = default;
};

/// Such as "read, write"; "passes" if that is all; "unused".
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
    Split,      ///< It is gone, and its parts are resources of their own.
    SplitPiece, ///< One of those parts.
    Bound,      ///< It has a binding, and had none.
    Rebound,    ///< It has another binding, or has lost the one it had.
    Changed,    ///< Its name, kind, type or layout differs.
};

/// "same", "added", "removed", "split", "part", "bound", "rebound" or "changed".
[[nodiscard]] const char *nameOf(ResourceChange change);
/// Such as "storage buffer".
[[nodiscard]] const char *nameOf(Resource::Kind kind);
/// Such as "set 0, binding 1"; empty if it has no binding.
[[nodiscard]] std::string bindingOf(const Resource &resource);

struct ResourceNode {
    enum class Kind : std::uint8_t { Entry, Function, External, Parameter, Resource };

    Kind kind = Kind::Function;
    Language language = Language::Llvm;
    ValueId id{};       ///< Of the function, argument or variable, if there is one.
    ValueId formerId{}; ///< What that was before.
    std::string name;
    std::string title;  ///< The name to show: demangled, or an entry point's own.
    std::string detail; ///< An entry point's stage and workgroup size, or a parameter's function.
    int owner = -1;     ///< The node of a parameter's function.
    ChangeKind changeKind = ChangeKind::Same;
    std::string note; ///< Such as "was set 0, binding 1".

    // Of resources only. For a part, `before` is the whole.
    std::optional<Resource> before;
    std::optional<Resource> after;
    ResourceChange change = ResourceChange::Same;
    AccessModes uses; ///< Directly or through parameters.
    bool collides = false;

    [[nodiscard]] bool isFunction() const { return kind != Kind::Parameter && kind != Kind::Resource; }
    [[nodiscard]] const Resource &resource() const { return after ? *after : *before; }
};

/// Every edge but a call leads towards a resource.
struct ResourceEdge {
    enum class Kind : std::uint8_t {
        Call,
        Use,      ///< From a function to a resource that it names, or to a parameter of its own.
        Argument, ///< From a parameter to what a caller passes for it.
    };

    Kind kind = Kind::Call;
    int from = 0;
    int to = 0;
    AccessModes uses;
    AccessModes formerUses; ///< If the edge has changed.
    ChangeKind changeKind = ChangeKind::Same;
    std::vector<Site> sites; ///< For a removed edge, in the code before.
};

/// Two or more resources on one binding, all of which one entry point reaches.
struct Collision {
    std::string entryPoint;
    std::int64_t set = Resource::none;
    std::int64_t binding = Resource::none;
    std::vector<std::string> names;
};

/// Stands on its own: it does not point into the trace. A parameter is in it while it both carries a
/// resource and has a use.
struct ResourceGraph {
    std::vector<ResourceNode> nodes;
    std::vector<ResourceEdge> edges;
    std::vector<Collision> collisions; ///< In the whole module, after.
    int focus = -1;                    ///< The function whose neighbourhood this is, if it is one.
    int omitted = 0;                   ///< Direct neighbours of the focus that there is no room for.

    /// The node of the function that has or had this id; -1 if there is none.
    [[nodiscard]] int findFunction(ValueId id) const;
    /// The resources' nodes by set and binding, and then those without a binding.
    [[nodiscard]] std::vector<int> resourcesInOrder() const;
};

/// "entry", "function", "external", "parameter" or "resource".
[[nodiscard]] const char *nameOf(ResourceNode::Kind kind);
/// "call", "use" or "argument".
[[nodiscard]] const char *nameOf(ResourceEdge::Kind kind);

} // namespace irscope
