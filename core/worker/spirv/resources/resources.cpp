#include "worker/spirv/resources/resources.h"

#include "worker/spirv/resources/declared.h"

#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>
#include <array>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Id = Declarations::Id;

/// Debian 12's headers lack these.
constexpr spv::Op cooperativeMatrixLoadKhr{4457};
constexpr spv::Op cooperativeMatrixStoreKhr{4458};

/// Returns true if the result refers to the same resource as an operand.
bool forwards(spv::Op opcode) {
    constexpr std::array addresses{OpAccessChain,       OpInBoundsAccessChain,
                                   OpPtrAccessChain,    OpInBoundsPtrAccessChain,
                                   OpImageTexelPointer, OpVariable};
    constexpr std::array casts{OpBitcast, OpPtrCastToGeneric, OpGenericCastToPtr, OpGenericCastToPtrExplicit};
    constexpr std::array copies{
        OpCopyObject,       OpCopyLogical,    OpPhi, OpSelect, OpSampledImage, OpImage, OpCompositeConstruct,
        OpCompositeExtract, OpCompositeInsert};
    return llvm::is_contained(addresses, opcode) || llvm::is_contained(casts, opcode) ||
           llvm::is_contained(copies, opcode);
}

/// Returns how an instruction accesses memory through its id operand number `index`.
Access::Kind effectOf(const Statement &statement, std::size_t index) {
    using enum Access::Kind;
    const auto within = [&](spv::Op first, spv::Op last) {
        return statement.opcode >= first && statement.opcode <= last;
    };
    if (within(OpImageSampleImplicitLod, OpImageRead) ||
        within(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather))
        return Read;
    if (isAtomic(statement))
        return Atomic;
    if (within(OpImageQueryFormat, OpImageQuerySamples) || within(OpPtrEqual, OpPtrDiff) ||
        statement.opcode == OpArrayLength)
        return Reference;
    constexpr std::array reads{OpTraceRayMotionNV,
                               OpTraceMotionNV,
                               cooperativeMatrixLoadKhr,
                               OpLoad,
                               OpImageSparseRead,
                               OpImageSampleFootprintNV,
                               OpTraceRayKHR,
                               OpTraceNV,
                               OpCooperativeMatrixLoadNV,
                               OpRayQueryInitializeKHR};
    if (std::ranges::count(reads, statement.opcode) != 0)
        return Read;
    if (statement.opcode == cooperativeMatrixStoreKhr)
        return Write;
    switch (statement.opcode) {
    case OpImageWrite:
    case OpCooperativeMatrixStoreNV:
        return Write;
    case OpStore:
        return index == 0 ? Write : Escape;
    case OpCopyMemory:
    case OpCopyMemorySized:
        return index == 0 ? Write : Read;
    case OpExtInst: {
        // Builtins such as modf and vstore take a pointer to put a result there.
        constexpr std::array<std::uint32_t, 6> loads{OpenCLLIB::Vloadn,      OpenCLLIB::Vload_half,
                                                     OpenCLLIB::Vload_halfn, OpenCLLIB::Vloada_halfn,
                                                     OpenCLLIB::Printf,      OpenCLLIB::Prefetch};
        return statement.set == Statement::Set::OpenCl && std::ranges::count(loads, statement[1]) != 0
                   ? Read
                   : Write;
    }
    default:
        return Escape;
    }
}

class FunctionReader {
public:
    /// `body` starts with its OpFunction.
    FunctionReader(const DeclaredResources &declared, std::span<const Statement> body)
        : declared_(declared), module_(declared.module), body_(body) {}

    ResourceFacts read() {
        findOrigins();
        // Iterate to a fixed point. Only a loop's phi or a later store to a variable needs another round.
        for (bool grew = !facts_.origins.empty(); grew;) {
            grew = false;
            for (const Statement &statement : body_)
                grew |= spread(statement);
        }
        for (const Statement &statement : body_)
            if (statement.opcode == OpFunctionCall)
                recordCall(statement);
            else if (!statement.isNonSemantic() && !facts_.origins.empty())
                recordAccesses(statement);
        findUsedMembers(module_, body_, roots_, facts_.origins);
        return std::move(facts_);
    }

private:
    using Origins = std::set<std::uint32_t>;

    void addOrigin(Id value, PointerOrigin::Kind kind, std::uint32_t index) {
        carried_[value].insert(facts_.origins.size());
        facts_.origins.push_back({kind, index});
    }

    void addParameter(const Statement &parameter, std::uint32_t position) {
        if (!declared_.isPointerOrHandle(parameter.type) || declared_.isDeviceAddress(parameter))
            return;
        if (std::optional<Resource> own = declared_.resourceOf(body_.front().result, parameter, position)) {
            addOrigin(parameter.result, PointerOrigin::Kind::Declared, facts_.declared.size());
            facts_.declared.push_back(std::move(*own));
        } else {
            addOrigin(parameter.result, PointerOrigin::Kind::Parameter, position);
        }
    }

    /// `resource` is the variable that `value` is, or the type of the device address that it is.
    void addRoot(Id value, Id resource) {
        const auto [origin, isNew] = originOfResource_.try_emplace(resource, facts_.origins.size());
        if (isNew)
            facts_.origins.push_back(
                {PointerOrigin::Kind::Global, number(declared_.idOf(module_[resource]))});
        carried_[value] = {origin->second};
        roots_[value] = {&declared_.membersOf(resource), origin->second, value != resource};
    }

    void findOrigins() {
        std::uint32_t parameters = 0;
        for (const Statement &statement : body_) {
            if (statement.opcode == OpFunctionParameter)
                addParameter(statement, parameters++);
            if (declared_.isResource(statement.type) && declared_.isDeviceAddress(statement)) {
                addRoot(statement.result, statement.type);
                facts_.origins[roots_[statement.result].origin].accesses.push_back(
                    {Access::Kind::Reference, declared_.idOf(statement)});
            }
            for (const Statement::IdRef &ref : statement.ids())
                if (!statement.isNonSemantic() && declared_.isResource(ref.id) && !roots_.contains(ref.id))
                    addRoot(ref.id, ref.id);
        }
    }

    [[nodiscard]] const Origins &originsOf(Id value) const {
        static const Origins none;
        const auto found = carried_.find(value);
        return found == carried_.end() ? none : found->second;
    }

    [[nodiscard]] bool isLocalPointer(Id value) const {
        return module_.pointsInto(value, spv::StorageClass::Function);
    }

    /// A device address is not followed into calls or variables, since its type identifies its resource.
    [[nodiscard]] bool isDeviceAddress(Id value) const {
        const auto found = roots_.find(value);
        return found != roots_.end() && found->second.isDeviceAddress;
    }

    bool pass(Id from, Id to) {
        bool grew = false;
        if (from != to && !roots_.contains(to))
            for (const std::uint32_t origin : originsOf(from))
                grew |= carried_[to].insert(origin).second;
        return grew;
    }

    /// Returns true if the result inherits an operand's origins, as in a load of a handle or a local pointer.
    [[nodiscard]] bool propagates(const Statement &statement) const {
        if (statement.opcode == OpLoad)
            return declared_.holdsHandle(statement.type) ||
                   (declared_.isPointerOrHandle(statement.type) && isLocalPointer(statement[0]));
        return forwards(statement.opcode) && declared_.isPointerOrHandle(statement.type);
    }

    [[nodiscard]] bool carriesAny(const Statement &statement) const {
        return std::ranges::any_of(statement.ids(),
                                   [&](const Statement::IdRef &ref) { return carried_.contains(ref.id); });
    }

    bool spread(const Statement &statement) {
        if (!carriesAny(statement))
            return false;
        if (statement.opcode == OpStore && isLocalPointer(statement[0]))
            return !isDeviceAddress(statement[1]) && pass(statement[1], module_.baseOf(statement[0]).result);
        bool grew = false;
        if (propagates(statement))
            for (const Statement::IdRef &ref : statement.ids())
                grew |= pass(ref.id, statement.result);
        return grew;
    }

    void recordAccesses(const Statement &statement) {
        if (!carriesAny(statement))
            return;
        const bool keepsTrack =
            propagates(statement) || (statement.opcode == OpStore && isLocalPointer(statement[0]));
        for (std::size_t index = 0; index < statement.ids().size(); ++index) {
            const Id id = statement.ids()[index].id;
            const Access::Kind effect = keepsTrack ? Access::Kind::Reference : effectOf(statement, index);
            if (isLocalPointer(id) || (keepsTrack && !declared_.isResource(id)) ||
                (effect == Access::Kind::Escape && isDeviceAddress(id)))
                continue;
            for (const std::uint32_t origin : originsOf(id))
                facts_.origins[origin].accesses.push_back({effect, declared_.idOf(statement)});
        }
    }

    void recordCall(const Statement &statement) {
        ResourceCall call{declared_.idOf(statement), declared_.idOf(module_[statement[0]])};
        for (std::uint32_t argument = 0; argument + 1 < statement.operands().size(); ++argument)
            if (!isDeviceAddress(statement[argument + 1]))
                for (const std::uint32_t origin : originsOf(statement[argument + 1]))
                    call.pointerArguments.push_back({argument, origin});
        facts_.calls.push_back(std::move(call));
    }

    const DeclaredResources &declared_;
    const Declarations &module_;
    std::span<const Statement> body_;
    std::unordered_map<Id, Origins> carried_;
    std::map<Id, std::uint32_t> originOfResource_;
    std::map<Id, MemberRoot> roots_;
    ResourceFacts facts_{.analysed = true};
};

} // namespace

ModuleResources findResources(const Declarations &module, const IdOf &idOf) {
    const DeclaredResources declared(module, idOf);
    ModuleResources found{declared.facts};
    for (const std::span<const Statement> function : module.functions())
        found.functions[function.front().result] = FunctionReader(declared, function).read();
    return found;
}

} // namespace irscope::spirv
