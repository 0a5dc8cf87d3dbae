#include "render/resources/labels.h"

#include "render/theme.h"

#include <map>

namespace irscope {
namespace {

QString signOf(ChangeKind changeKind) {
    return std::array{"", "~ ", "+ ", "− ", "+ ", "− "}.at(number(changeKind));
}

/// Returns how many of the innermost members are used, and how many there are.
std::pair<int, int> countMembers(const ResourceNode &node) {
    const std::vector<Resource::Member> &members = node.resource().members;
    std::pair<int, int> counts;
    for (std::size_t i = 0; i < node.usedMembers.size(); ++i)
        if (i + 1 == members.size() || members[i + 1].depth <= members[i].depth) {
            counts.first += node.usedMembers[i];
            ++counts.second;
        }
    return counts;
}

} // namespace

QString typeOf(const Resource &resource) {
    QString type = displayName(resource.type);
    if (resource.count == 1)
        return type;
    return (resource.count == 0 ? "any number" : QString::number(resource.count)) + " × " + type;
}

QStringList rowsOf(const ResourceNode &node) {
    QStringList rows{signOf(node.changeKind) + displayName(node.title)};
    if (node.kind == ResourceNode::Kind::Parameter) {
        rows << "of " + displayName(node.detail);
    } else if (node.kind == ResourceNode::Kind::Entry) {
        rows << displayName(node.detail);
    } else if (node.kind == ResourceNode::Kind::Resource) {
        const Resource &resource = node.resource();
        const QString uses = QString::fromStdString(describe(node.uses));
        const QString label =
            resource.registerClass.empty() ? "binding " : "register " + displayName(resource.registerClass);
        rows << (resource.isBound() ? label + QString::number(resource.binding) : "");
        rows.last() += (resource.isBound() ? ", " : "") + uses;
        rows << displayName(kindOf(resource));
        if (!resource.type.empty() && typeOf(resource) != displayName(node.title))
            rows << typeOf(resource);
        if (const auto [used, all] = countMembers(node); used > 0 && used < all)
            rows << QStringLiteral("%1 of %2 members used").arg(used).arg(all);
    }
    if (!node.note.empty())
        rows << displayName(node.note);
    if (node.collides)
        rows << (node.resource().isBound() ? "! binding collides" : "! layout conflicts");
    return rows;
}

int notesOf(const ResourceNode &node) {
    return !node.note.empty() + node.collides;
}

QString labelOf(const ResourceEdge &edge) {
    if (edge.kind == ResourceEdge::Kind::Address)
        return "points to";
    if (edge.kind != ResourceEdge::Kind::Use)
        return {};
    const auto verbOf = [](AccessModes uses) {
        return uses == AccessModes() ? "names" : QString::fromStdString(describe(uses));
    };
    return signOf(edge.changeKind) +
           (edge.changeKind == ChangeKind::Changed ? verbOf(edge.formerUses) + " → " : "") +
           verbOf(edge.uses);
}

QString captionOf(const ResourceGraph &graph) {
    if (graph.focus < 0)
        return {};
    constexpr int longestName = 60;
    const QString name = displayName(graph.nodes[graph.focus].title);
    return "Around " + (name.size() > longestName ? name.left(longestName) + "…" : name) +
           (graph.omitted == 0 ? ""
                               : QStringLiteral(", without %1 more of its neighbours").arg(graph.omitted));
}

std::vector<DescriptorSet> setsOf(const ResourceGraph &graph) {
    std::map<std::int64_t, std::vector<int>> members;
    for (const int node : graph.resourcesInOrder())
        if (const Resource &resource = graph.nodes[node].resource(); resource.set != Resource::none)
            members[resource.set].push_back(node);
    std::vector<DescriptorSet> sets;
    sets.reserve(members.size());
    for (const auto &[set, nodes] : members)
        sets.push_back({(graph.nodes[nodes.front()].resource().registerClass.empty() ? "set " : "space ") +
                            QString::number(set),
                        nodes});
    return sets;
}

bool runsSideways(const ResourceGraph &graph) {
    constexpr int widestRow = 5;
    std::vector<bool> leads(graph.nodes.size());
    std::vector<bool> follows(graph.nodes.size());
    for (const ResourceEdge &edge : graph.edges)
        leads[edge.from] = follows[edge.to] = true;
    return std::max(std::ranges::count(leads, false), std::ranges::count(follows, false)) > widestRow;
}

} // namespace irscope
