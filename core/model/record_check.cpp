#include "model/record_check.h"

#include "base/encoding.h"
#include "model/memory.h"
#include "model/trace.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

using encoding::require;

/// A comparison of two runs uses the top bit to mark the values of the other run.
constexpr std::uint32_t valueIdLimit = 1U << 31;

/// Visits all fields of a record, so that an id in a new field is checked without a change here.
/// The decoder has already checked lengths, enums, bools and floating-point numbers.
struct FieldChecker {
    const Trace &trace;
    const TableSizes &sizes;
    std::uint32_t &highestAnnotation;

    void operator()(const auto &...fields) { (visit(fields), ...); }

    template <class T>
    void visit(const T &value) {
        if constexpr (encoding::Sequence<T>) {
            if constexpr (!std::is_arithmetic_v<typename T::value_type>)
                for (const auto &element : value)
                    visit(element);
        } else {
            if constexpr (!encoding::Scalar<T>)
                visitFields(value, *this);
            if constexpr (requires { this->check(value); })
                check(value);
        }
    }

    void check(TextId id) const { require(number(id) < sizes.texts, "a text id is unknown"); }
    void check(TemplateId id) const { require(number(id) < sizes.templates, "a template id is unknown"); }
    void check(BlockIndex index) const { require(number(index) < sizes.blocks, "a block is unknown"); }
    void check(InstructionIndex index) const {
        require(number(index) < sizes.instructions, "an instruction is unknown");
    }
    void check(AnnotationId id) { highestAnnotation = std::max(highestAnnotation, number(id)); }
    static void check(ValueId id) { require(number(id) < valueIdLimit, "a value id is out of range"); }

    static void check(const record::Text &text) { require(!text.text.empty(), "a text is empty"); }

    static void check(const LineTemplate &line) {
        require(std::ranges::is_sorted(line.placeholders, {}, &Placeholder::offset) &&
                    (line.placeholders.empty() || line.placeholders.back().offset <= line.text.size()),
                "the placeholders of a template do not fit its text");
    }

    void checkOperands(const LineTemplate &line, const std::vector<std::uint32_t> &operands) {
        for (const Placeholder &slot : line.placeholders) {
            if (slot.kind == Placeholder::Kind::Result || slot.kind == Placeholder::Kind::Location)
                continue;
            require(slot.operand < operands.size(), "an operand is missing");
            const std::uint32_t id = operands[slot.operand];
            if (slot.kind == Placeholder::Kind::Annotation) {
                require(id != 0, "an operand is missing");
                check(AnnotationId{id});
            } else {
                check(ValueId{id});
            }
        }
    }

    void check(const Instruction &instruction) {
        const LineTemplate &line = trace[instruction.lineTemplate];
        require(line.kind != LineKind::Attributes ||
                    (!line.placeholders.empty() &&
                     line.placeholders.front().kind == Placeholder::Kind::Annotation),
                "a definition does not say what it defines");
        checkOperands(line, instruction.operands);
    }

    void check(const Annotation &annotation) {
        const LineTemplate &line = trace[annotation.lineTemplate];
        for (const Placeholder &slot : line.placeholders)
            require(slot.kind != Placeholder::Kind::Result && slot.kind != Placeholder::Kind::Location,
                    "an annotation has the template of an instruction");
        checkOperands(line, annotation.operands);
    }

    static void check(const Remark &remark) {
        require(std::ranges::is_sorted(remark.arguments, {}, &Remark::Argument::end) &&
                    (remark.arguments.empty() || remark.arguments.back().end <= remark.message.size()),
                "the arguments of a remark do not fit its message");
    }

    static void check(const LoopCost &loop) {
        require(loop.sourceIterations != 0, "a loop does no iteration");
    }

    static void check(const Block &block) { require(block.id != ValueId::None, "a block has no id"); }

    static void check(const Resource &resource) {
        std::uint32_t deepest = 0;
        for (const Resource::Member &member : resource.members) {
            require(member.depth <= deepest, "a member is in no struct");
            deepest = member.depth + 1;
        }
    }

    static void check(const ResourceFacts &facts) {
        for (const PointerOrigin &origin : facts.origins)
            require(origin.kind != PointerOrigin::Kind::Declared || origin.index < facts.declared.size(),
                    "a resource is unknown");
        for (const ResourceCall &call : facts.calls)
            for (const ResourceCall::PointerArgument &argument : call.pointerArguments)
                require(argument.origin < facts.origins.size(), "the origin of an argument is unknown");
    }

    void check(const Version &version) {
        require(version.id != ValueId::None, "a function or global has no id");
        require(version.size <= sizes.instructions, "a function's size is out of range");
        if (version.language == Language::Spirv && version.kind == Version::Kind::Preamble)
            for (const InstructionIndex index : version.headerLines)
                require(trace[index].name == TextId::Empty || !trace[index].operands.empty(),
                        "a name belongs to no value");
        // Few steps change the memory facts, so they are decoded only when they differ.
        if (version.memory != TextId::Empty)
            if (const Version *old = trace.versionAt(version.id, trace.latest());
                !old || old->memory != version.memory)
                visit(encoding::decode<MemoryFacts>(trace[version.memory]));
        require(highestAnnotation < sizes.annotations, "a metadata node or attribute group is unknown");
    }

    static void check(const Pipeline &pipeline) {
        std::unordered_set<NodeId> ids;
        checkNodes(pipeline.passes, pipeline.lastId, ids);
    }

    static void checkNodes(const std::vector<PassNode> &nodes, std::uint32_t lastId,
                           std::unordered_set<NodeId> &ids) {
        for (const PassNode &node : nodes) {
            require(node.id != NodeId::None && number(node.id) <= lastId && ids.insert(node.id).second,
                    "the id of a pass is out of range or used twice");
            require(node.isContainer() || node.children.empty(), "a pass that is no adaptor contains passes");
            checkNodes(node.children, lastId, ids);
        }
    }
};

} // namespace

void RecordChecker::check(const Record &record, const Trace &trace, const TableSizes &sizes) {
    std::visit(FieldChecker{trace, sizes, highestAnnotation_}, record);
}

void checkGeometry(const Geometry &geometry, const Graph &graph) {
    require(geometry.nodes.size() == graph.nodes.size() && geometry.edges.size() == graph.edges.size() &&
                geometry.groups.size() == graph.groups.size() && geometry.regions.empty(),
            "the layout is of another graph");
    for (const Geometry::Route &route : geometry.edges)
        require(route.points.empty() ||
                    (route.points.size() > 1 && (!route.curved || route.points.size() % 3 == 1)),
                "an edge has the wrong number of points");
}

} // namespace irscope
