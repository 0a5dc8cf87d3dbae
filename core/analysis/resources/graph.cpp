#include "analysis/resources/graph.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace irscope {

std::string describe(AccessModes uses) {
    std::string text;
    for (const auto &[holds, word] : {std::pair(uses.reads, "read"), std::pair(uses.writes, "write"),
                                      std::pair(uses.atomics, "atomic"), std::pair(uses.escapes, "address")})
        if (holds)
            text.append(text.empty() ? "" : ", ").append(word);
    return !text.empty() ? text : uses.passes ? "passes" : "unused";
}

const char *nameOf(ResourceChange change) {
    return std::array{"same", "added", "removed", "split", "part", "bound", "rebound", "changed"}.at(
        number(change));
}

const char *nameOf(Resource::Kind kind) {
    return std::array{
        "storage buffer", "uniform buffer",   "image",  "sampler",         "acceleration structure",
        "push constants", "workgroup memory", "global", "constant memory", "device address"}
        .at(number(kind));
}

const char *nameOf(ResourceNode::Kind kind) {
    return std::array{"entry", "function", "external", "parameter", "resource"}.at(number(kind));
}

const char *nameOf(ResourceEdge::Kind kind) {
    return std::array{"call", "use", "argument", "address"}.at(number(kind));
}

std::string kindOf(const Resource &resource) {
    std::string words = resource.descriptorType;
    std::ranges::replace(words, '_', ' ');
    return words.empty() ? nameOf(resource.kind) : words;
}

std::string bindingOf(const Resource &resource) {
    if (!resource.isBound())
        return {};
    if (!resource.registerClass.empty())
        return "space " + std::to_string(resource.set) + ", register " + resource.registerClass +
               std::to_string(resource.binding);
    return (resource.set == Resource::none ? "" : "set " + std::to_string(resource.set) + ", ") + "binding " +
           std::to_string(resource.binding);
}

int ResourceGraph::findFunction(ValueId id) const {
    const auto found = std::ranges::find_if(nodes, [&](const ResourceNode &node) {
        return id != ValueId::None && node.isFunction() && (node.id == id || node.formerId == id);
    });
    return found == nodes.end() ? -1 : static_cast<int>(found - nodes.begin());
}

std::vector<int> ResourceGraph::resourcesInOrder() const {
    std::vector<int> order;
    for (int i = 0; i < std::ssize(nodes); ++i)
        if (nodes[i].kind == ResourceNode::Kind::Resource)
            order.push_back(i);
    std::ranges::sort(order, {}, [&](int i) {
        const Resource &resource = nodes[i].resource();
        return std::tuple(!resource.isBound(), resource.set, resource.binding,
                          nodes[i].change != ResourceChange::Split, i);
    });
    return order;
}

} // namespace irscope
