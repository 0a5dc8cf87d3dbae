/// How resources are matched from one step to the next, in cases that no pass at hand produces.
#include "analysis/resources/diff.h"

#include <QTest>

using namespace irscope;

namespace {

ResourceGraph graphOf(const std::vector<Resource> &resources, Language language = Language::Llvm) {
    ResourceGraph graph;
    for (const Resource &resource : resources)
        graph.nodes.push_back({.kind = ResourceNode::Kind::Resource,
                               .language = language,
                               .id = resource.id,
                               .name = resource.name,
                               .title = resource.name,
                               .before = resource,
                               .after = resource});
    return graph;
}

Resource buffer(std::uint32_t id, const std::string &name, int binding, const std::string &type = "T") {
    return {ValueId{id}, name, Resource::Kind::StorageBuffer, 0, binding, type};
}

QString changesOf(const ResourceGraph &before, const ResourceGraph &after) {
    QStringList changes;
    for (const ResourceNode &node : merge(before, after).nodes)
        changes << QString::fromStdString(node.name + " " + nameOf(node.change) +
                                          (node.note.empty() ? "" : " (" + node.note + ")"));
    return changes.join("; ");
}

} // namespace

class Matching : public QObject {
    Q_OBJECT

private slots:
    void anIdOutranksANameAndABinding() {
        QCOMPARE(changesOf(graphOf({buffer(1, "a", 0)}), graphOf({buffer(2, "a", 0), buffer(1, "b", 0)})),
                 "a added; b changed (was a)");
    }

    void aNameOutranksABinding() {
        QCOMPARE(changesOf(graphOf({buffer(0, "a", 0), buffer(0, "b", 1)}),
                           graphOf({buffer(0, "b", 0), buffer(0, "a", 1)})),
                 "b rebound (rebound from set 0, binding 1); a rebound (rebound from set 0, binding 0)");
    }

    void namesakesKeepTheirOwnBindings() {
        QCOMPARE(changesOf(graphOf({buffer(0, "a", 0), buffer(0, "a", 1)}), graphOf({buffer(0, "a", 1)})),
                 "a same; a removed (binding dropped)");
    }

    void aBufferIsFollowedIntoSpirv() {
        const ResourceGraph llvm =
            graphOf({buffer(0, "one.in", 0), buffer(0, "two.in", 0), buffer(0, "two.out", 1)});
        const ResourceGraph spirv = graphOf({buffer(7, "two.in", 0, "struct"),
                                             buffer(8, "one.in", 0, "struct"), buffer(9, "31", 1, "struct")},
                                            Language::Spirv);
        QCOMPARE(changesOf(llvm, spirv), "two.in same; one.in same; 31 changed (was two.out)");
    }

    void aDroppedMemberLeavesTheOthersMatched() {
        Resource before = buffer(1, "a", 0);
        Resource after = before;
        before.members = {{"x", "int", 0}, {"y", "int", 4}};
        after.members = {{"y", "int", 4}};
        const ResourceGraph graph = merge(graphOf({before}), graphOf({after}));
        QCOMPARE(graph.nodes.at(0).note, "layout changed");
        const std::vector<MemberChange> members = membersOf(graph.nodes.at(0));
        QCOMPARE(members.size(), 2U);
        QVERIFY(members[0].before && members[0].before->name == "x" && !members[0].after);
        QVERIFY(members[1].before && members[1].before->name == "y" && members[1].after);
    }
};

QTEST_GUILESS_MAIN(Matching)
#include "resource_matching.moc"
