#include "analysis/resources/conflicts.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace irscope {
namespace {

using Kind = Conflict::Kind;

/// In the order in which they run.
constexpr std::array<std::string_view, 7> graphicsStages = {
    "vertex", "tessellation control", "tessellation evaluation", "geometry", "task", "mesh", "fragment"};
constexpr std::array<std::string_view, 6> rayStages = {"ray generation", "intersection", "any hit",
                                                       "closest hit",    "miss",         "callable"};

bool isAmong(std::string_view stage, std::span<const std::string_view> stages) {
    return std::ranges::count(stages, stage) > 0;
}

std::string listOf(const std::vector<std::string> &names) {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i)
        text += (i == 0 ? "" : i + 1 < names.size() ? ", " : " and ") + names[i];
    return text;
}

/// Returns true for the variables that one combined image sampler can serve.
bool isPartOfCombined(const Resource &resource) {
    return resource.descriptorType == "combined_image_sampler" ||
           resource.descriptorType == "sampled_image" || resource.descriptorType == "sampler";
}

/// Vulkan lets variables share a binding if one descriptor can serve them all. Two of the same type are then
/// the same memory, which is taken as meant only if the code says so, or for the arrays of a bindless heap.
bool mayShare(const Resource &a, const Resource &b) {
    if (a.descriptorType != b.descriptorType)
        return isPartOfCombined(a) && isPartOfCombined(b);
    return (a.toleratesAliases && b.toleratesAliases) ||
           (a.registerClass.empty() && a.count != 1 && b.count != 1);
}

struct PlacedMember {
    const Resource::Member *member = nullptr;
    std::string path;
    std::int64_t offset = 0; ///< From the start of the resource.
    bool isStruct = false;

    [[nodiscard]] std::string describe() const {
        return member->type + ' ' + path + " at offset " + std::to_string(offset) +
               (member->layout.empty() ? "" : " (" + member->layout + ')');
    }
};

std::vector<PlacedMember> placedMembersOf(const Resource &resource) {
    std::vector<PlacedMember> placed;
    std::vector<PlacedMember> outer = {{}};
    for (const Resource::Member &member : resource.members) {
        if (!placed.empty())
            placed.back().isStruct = member.depth > placed.back().member->depth;
        outer.resize(member.depth + 1);
        placed.push_back({&member, outer.back().path + (member.depth == 0 ? "" : ".") + member.name,
                          outer.back().offset + member.offset});
        outer.push_back(placed.back());
    }
    return placed;
}

/// Arrays may differ in length. Push constants of one name may lie apart, since each stage can have a range.
bool disagree(const PlacedMember &a, const PlacedMember &b, bool arePushConstants) {
    const auto elementOf = [](const PlacedMember &placed) {
        return placed.member->type.substr(0, placed.member->type.find('['));
    };
    const bool layoutsDiffer = a.member->layout != b.member->layout;
    if (a.offset == b.offset && a.isStruct && b.isStruct)
        return layoutsDiffer && !a.member->layout.empty() && !b.member->layout.empty();
    if (a.isStruct || b.isStruct)
        return false;
    if (a.offset == b.offset)
        return layoutsDiffer || elementOf(a) != elementOf(b);
    // A member without a name is known by its position, which says nothing here.
    const bool areNamesakes =
        a.path == b.path && a.path.find_first_not_of("0123456789.") != std::string::npos;
    return (areNamesakes && !arePushConstants) ||
           (a.offset < b.offset + b.member->bytes && b.offset < a.offset + a.member->bytes);
}

/// Returns how each of two declarations describes the first thing that they disagree about. A stage may leave
/// members out.
std::optional<std::pair<std::string, std::string>> differenceOf(const Resource &a, const Resource &b) {
    if (a.descriptorType != b.descriptorType)
        return mayShare(a, b) ? std::nullopt : std::optional(std::pair(kindOf(a), kindOf(b)));
    if (a.kind == Resource::Kind::Image) {
        const auto plain = [](const std::string &type) { return type.substr(0, type.find("Shadow")); };
        return mayShare(a, b) || plain(a.type) == plain(b.type) ? std::nullopt
                                                                : std::optional(std::pair(a.type, b.type));
    }
    if (a.count == 0 && b.count == 0)
        return std::nullopt;
    const std::vector<PlacedMember> others = placedMembersOf(b);
    for (const PlacedMember &own : placedMembersOf(a))
        for (const PlacedMember &other : others)
            if (disagree(own, other, a.kind == Resource::Kind::PushConstant))
                return std::pair(own.describe(), other.describe());
    return std::nullopt;
}

/// Returns false if a stage that must run between the two is not among those opened.
bool areAdjacent(const EntryPoint &producer, const EntryPoint &consumer) {
    return producer.stage != "task" &&
           (producer.stage == "tessellation control") == (consumer.stage == "tessellation evaluation");
}

class ConflictFinder {
public:
    ConflictFinder(ResourceGraph &graph, const std::vector<EntryNode> &entries)
        : graph_(graph), entries_(entries) {}

    void find() {
        std::vector<std::vector<int>> targets(graph_.nodes.size());
        for (const ResourceEdge &edge : graph_.edges)
            if (edge.kind != ResourceEdge::Kind::Argument)
                targets[edge.from].push_back(edge.to);
        std::vector<const EntryPoint *> stages;
        std::map<Binding, std::vector<Use>> uses;
        for (const EntryNode &entry : entries_) {
            stages.push_back(entry.entry);
            for (const auto &[binding, nodes] : bindingsOf(entry, targets)) {
                findCollision(*entry.entry, std::get<1>(binding), nodes);
                for (const int node : nodes)
                    if (isAmong(entry.entry->stage, graphicsStages) || isAmong(entry.entry->stage, rayStages))
                        uses[binding].push_back({entry.entry, node});
            }
        }
        if (!formPipeline(stages))
            return;
        for (const auto &[binding, users] : uses)
            findMismatch(users);
        const EntryPoint *producer = nullptr;
        for (const std::string_view stage : graphicsStages)
            if (const auto found = std::ranges::find(stages, stage, &EntryPoint::stage);
                found != stages.end()) {
                if (producer && areAdjacent(*producer, **found))
                    matchInterfaces(*producer, **found);
                producer = *found;
            }
    }

private:
    using Binding = std::tuple<std::int64_t, std::int64_t, std::string>;

    struct Use {
        const EntryPoint *entry = nullptr;
        int node = 0;
    };

    [[nodiscard]] const Resource &resourceAt(int node) const { return graph_.nodes[node].resource(); }

    /// Returns the resources that an entry point reaches or lists. Push constants have no set and no binding.
    [[nodiscard]] std::map<Binding, std::vector<int>>
    bindingsOf(const EntryNode &entry, const std::vector<std::vector<int>> &targets) const {
        std::set<int> reached(entry.interface.begin(), entry.interface.end());
        reached.insert(entry.node);
        for (std::vector<int> worklist{entry.node}; !worklist.empty();) {
            const int node = worklist.back();
            worklist.pop_back();
            for (const int target : targets[node])
                if (reached.insert(target).second)
                    worklist.push_back(target);
        }
        std::map<Binding, std::vector<int>> bindings;
        for (const int node : reached)
            if (const auto &resource = graph_.nodes[node].after;
                resource && (resource->isBound() || resource->kind == Resource::Kind::PushConstant)) {
                // In Direct3D, each element of an array has a register of its own.
                constexpr std::uint32_t mostRegisters = 1024;
                const std::uint32_t count =
                    resource->registerClass.empty() ? 1 : std::clamp(resource->count, 1U, mostRegisters);
                for (std::uint32_t i = 0; i < count; ++i)
                    bindings[{resource->set, resource->binding + i, resource->registerClass}].push_back(node);
            }
        return bindings;
    }

    Conflict &add(Kind kind, const std::string &place, const std::vector<int> &nodes) {
        const Resource &first = resourceAt(nodes.front());
        Conflict &conflict = graph_.conflicts.emplace_back(
            Conflict{kind, "", place + first.registerClass, first.set, first.binding});
        for (const int node : nodes) {
            graph_.nodes[node].collides = true;
            conflict.names.push_back(graph_.nodes[node].name);
        }
        std::ranges::sort(conflict.names);
        return conflict;
    }

    void findCollision(const EntryPoint &entry, std::int64_t binding, const std::vector<int> &nodes) {
        std::vector<int> colliding;
        std::ranges::copy_if(nodes, std::back_inserter(colliding), [&](int node) {
            return resourceAt(node).isBound() && std::ranges::any_of(nodes, [&](int other) {
                       return other != node && !mayShare(resourceAt(node), resourceAt(other));
                   });
        });
        if (colliding.empty())
            return;
        // Ranges of registers are reported where their overlap starts.
        std::ranges::sort(colliding, std::greater(),
                          [&](int node) { return std::pair(resourceAt(node).binding, -node); });
        if (resourceAt(colliding.front()).binding != binding)
            return;
        Conflict &conflict = add(Kind::Collision, entry.stage + ' ' + entry.name, colliding);
        conflict.message = listOf(conflict.names) + " share " + bindingOf(resourceAt(colliding.front())) +
                           " in entry point " + entry.name;
    }

    void findMismatch(const std::vector<Use> &uses) {
        const auto isUsedBy = [&](const EntryPoint *entry, int node) {
            return std::ranges::any_of(
                uses, [&](const Use &use) { return use.entry == entry && use.node == node; });
        };
        for (auto a = uses.begin(); a != uses.end(); ++a)
            for (auto b = a + 1; b != uses.end(); ++b) {
                const Resource &resource = resourceAt(a->node);
                const auto difference = differenceOf(resource, resourceAt(b->node));
                if (!difference || isUsedBy(a->entry, b->node) || isUsedBy(b->entry, a->node))
                    continue;
                add(Kind::Mismatch, "", {a->node, b->node}).message =
                    "the stages disagree about " +
                    (resource.isBound() ? bindingOf(resource) : "their push constants") + ": the " +
                    a->entry->stage + " stage has " + difference->first + ", and the " + b->entry->stage +
                    " stage has " + difference->second;
                return;
            }
    }

    /// An output may have more components than the input that reads it, or no such input.
    void matchInterfaces(const EntryPoint &producer, const EntryPoint &consumer) {
        const auto describe = [](const InterfaceSlot &slot) {
            return slot.type + (slot.name.empty() ? "" : ' ' + slot.name);
        };
        const InterfaceSlot *reported = nullptr;
        for (const InterfaceSlot &input : consumer.inputs) {
            const auto output = std::ranges::find_if(producer.outputs, [&](const InterfaceSlot &slot) {
                return slot.location == input.location && slot.isPerPatch == input.isPerPatch &&
                       slot.firstComponent < input.firstComponent + input.components &&
                       input.firstComponent < slot.firstComponent + slot.components;
            });
            const bool isMissing = output == producer.outputs.end();
            if (!isMissing && output->scalar == input.scalar &&
                output->firstComponent == input.firstComponent && output->components >= input.components)
                continue;
            // An array or a matrix is reported once.
            if (const InterfaceSlot *last = std::exchange(reported, &input);
                last && last->name == input.name && last->type == input.type &&
                last->location + 1 == input.location)
                continue;
            const std::string location =
                "location " + std::to_string(input.location) +
                (input.firstComponent == 0 ? "" : ", component " + std::to_string(input.firstComponent));
            graph_.conflicts.push_back({.kind = Kind::Interface,
                                        .message = "the " + consumer.stage + " stage has the input " +
                                                   describe(input) + " at " + location + ", but the " +
                                                   producer.stage + " stage has " +
                                                   (isMissing ? "no output" : describe(*output)) + " there",
                                        .place = consumer.stage + ' ' + location,
                                        .names = {input.name}});
        }
    }

    ResourceGraph &graph_;
    const std::vector<EntryNode> &entries_;
};

} // namespace

bool formPipeline(const std::vector<const EntryPoint *> &entries) {
    std::multiset<std::string_view> graphics;
    std::size_t rays = 0;
    for (const EntryPoint *entry : entries) {
        if (isAmong(entry->stage, graphicsStages))
            graphics.insert(entry->stage);
        rays += isAmong(entry->stage, rayStages);
    }
    if (graphics.empty())
        return rays > 1;
    return rays == 0 && graphics.size() > 1 && std::ranges::adjacent_find(graphics) == graphics.end() &&
           (!graphics.contains("vertex") || !graphics.contains("mesh"));
}

void findConflicts(ResourceGraph &graph, const std::vector<EntryNode> &entries) {
    if (!entries.empty())
        ConflictFinder(graph, entries).find();
}

} // namespace irscope
