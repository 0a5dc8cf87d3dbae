#include "worker/spirv/resources/members.h"

#include "base/text.h"

#include <llvm/ADT/STLExtras.h>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Id = Declarations::Id;

/// The part of a resource that a pointer points to, or that a value was loaded from.
struct Place {
    MemberRoot root;
    std::uint32_t member = Resource::whole;
    const Statement *type = nullptr;

    [[nodiscard]] bool hasMembers() const { return !root.tree->childrenOf(member).empty(); }

    void descend(const Declarations &module, std::uint32_t index) {
        const std::span<const std::uint32_t> children = root.tree->childrenOf(member);
        if (isArray(*type)) {
            type = &module.partOf(*type);
        } else if (type->opcode == OpTypeStruct && index < children.size()) {
            member = children[index];
            type = root.tree->types()[member];
        }
    }
};

/// Returns true if the result is a part of the first operand, or a copy of it.
bool selectsPart(const Statement &statement) {
    return isAccessChain(statement) ||
           llvm::is_contained({OpLoad, OpCompositeExtract, OpCopyObject, OpCopyLogical, OpArrayLength},
                              statement.opcode);
}

Place partOf(Place place, const Statement &statement, const Declarations &module) {
    // These chains first step over whole objects.
    const bool hasElement =
        statement.opcode == OpPtrAccessChain || statement.opcode == OpInBoundsPtrAccessChain;
    for (std::size_t i = 1 + hasElement; statement.opcode != OpLoad && i < statement.operands().size(); ++i)
        place.descend(module, isAccessChain(statement) ? module.valueOf(statement[i]) : statement[i]);
    return place;
}

void addLayout(Resource::Member &member, const Declarations &module, const Statement &record,
               std::uint32_t index) {
    using spv::Decoration;
    const Statement &type = module.partOf(record, index);
    const Statement &element = module.withoutArrays(type);
    const std::uint32_t stride = module.decoration(type.result, Decoration::ArrayStride).value_or(0);
    std::vector<std::string> words;
    if (isArray(type))
        words.push_back("stride " + std::to_string(stride));
    if (element.opcode == OpTypeMatrix) {
        const bool isRowMajor = module.decoration(record.result, Decoration::RowMajor, index).has_value();
        const std::uint32_t step =
            module.decoration(record.result, Decoration::MatrixStride, index).value_or(0);
        words.push_back((isRowMajor ? "rows of " : "columns of ") + std::to_string(step) + " bytes");
        member.bytes = step * (isRowMajor ? module.partOf(element)[1] : element[1]);
    } else if (element.opcode == OpTypeVector) {
        member.bytes = module.partOf(element)[0] / 8 * element[1];
    } else if (element.opcode == OpTypeInt || element.opcode == OpTypeFloat) {
        member.bytes = element[0] / 8;
    }
    if (member.bytes != 0 && type.opcode == OpTypeArray)
        member.bytes += stride * (std::max(module.valueOf(type[1]), 1U) - 1);
    member.layout = join(words, ", ");
}

} // namespace

MemberTree::MemberTree(const Declarations &module, const Statement &type) : type_(&type) {
    add(module, type, Resource::whole);
}

void MemberTree::add(const Declarations &module, const Statement &type, std::uint32_t parent) {
    const Statement &record = module.withoutArrays(type);
    const bool isNested = parent != Resource::whole;
    const std::size_t count = record.opcode == OpTypeStruct ? record.operands().size() : 0;
    if (isNested && members_.size() + count > Resource::maxMembers)
        return;
    const std::uint32_t depth = isNested ? members_[parent].depth + 1 : 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::string name = module.name(record.result, i);
        const std::optional<std::uint32_t> offset =
            module.decoration(record.result, spv::Decoration::Offset, i);
        children_[parent].push_back(members_.size());
        members_.push_back({name.empty() ? std::to_string(i) : name, module.printType(record[i]),
                            offset ? std::int64_t{*offset} : Resource::none, depth});
        addLayout(members_.back(), module, record, i);
        // A pointer type may be declared after the struct.
        types_.push_back(module[record[i]].opcode == OpTypePointer ? &module[record[i]]
                                                                   : &module.partOf(record, i));
        add(module, *types_.back(), members_.size() - 1);
    }
}

std::span<const std::uint32_t> MemberTree::childrenOf(std::uint32_t member) const {
    const auto found = children_.find(member);
    return found == children_.end() ? std::span<const std::uint32_t>() : found->second;
}

void findUsedMembers(const Declarations &module, std::span<const Statement> function,
                     const std::map<Id, MemberRoot> &roots, std::vector<PointerOrigin> &origins) {
    if (roots.empty())
        return;
    llvm::DenseMap<std::uint64_t, Place> places;
    for (const auto &[id, root] : roots)
        places[id] = {root, Resource::whole, &root.tree->type()};
    const auto use = [&](const Place &place) { origins[place.root.origin].members.push_back(place.member); };
    for (const Statement &statement : function) {
        const auto base = selectsPart(statement) ? places.find(statement[0]) : places.end();
        if (base == places.end())
            continue;
        const Place place = partOf(base->second, statement, module);
        if (isAccessChain(statement) || statement.opcode == OpCopyObject ||
            (place.hasMembers() && statement.opcode != OpArrayLength))
            places.try_emplace(statement.result, place);
        else
            use(place);
    }
    for (const Statement &statement : function) {
        const bool accessesMemory = statement.opcode == OpCopyMemory || isAtomic(statement);
        for (const Statement::IdRef &ref : statement.ids()) {
            const bool isFirst = &ref == statement.ids().data();
            const auto found = places.find(ref.id);
            if (found == places.end() || statement.isNonSemantic() || (isFirst && selectsPart(statement)))
                continue;
            // Only an access through a device address uses what it points to.
            if (!found->second.root.isDeviceAddress || !roots.contains(ref.id) || accessesMemory ||
                (isFirst && statement.opcode == OpStore))
                use(found->second);
        }
    }
    for (PointerOrigin &origin : origins) {
        std::ranges::sort(origin.members);
        origin.members.erase(llvm::unique(origin.members), origin.members.end());
    }
}

} // namespace irscope::spirv
