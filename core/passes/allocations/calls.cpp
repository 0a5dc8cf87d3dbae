#include "passes/allocations/calls.h"

#include "passes/allocations/markers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace irscope::allocations {
namespace {

/// Returns the name without the prefix that glibc's headers add to the `scanf` and `strtol` families.
StringRef standardName(const Function &function) {
    const StringRef name = function.getName();
    return name.starts_with("__isoc") ? name.rsplit('_').second : name;
}

/// Returns true if a `printf` format uses argument `wanted` (from 0) for `%s` or `%n`. Any other conversion
/// prints the address, from which `scanf` can make the pointer again.
bool onlyDereferences(const Value &formatOperand, unsigned wanted) {
    StringRef format;
    if (!getConstantStringInfo(&formatOperand, format))
        return false;
    for (unsigned argument = 0; !(format = format.split('%').second).empty(); format = format.drop_front()) {
        const StringRef options = format.substr(0, format.find_first_not_of("0123456789.*+- #'hlLjztq"));
        format = format.drop_front(options.size());
        argument += options.count('*');
        // This also gives up on numbered arguments, such as `%2$s`.
        if (format.empty() || !StringRef("%maAcdeEfFgGinopsuxX").contains(format.front()))
            return false;
        if (format.front() != '%' && format.front() != 'm' && argument++ == wanted)
            return format.front() == 's' || format.front() == 'n';
    }
    return false;
}

} // namespace

bool mayCallBack(const Function &function, const TargetLibraryInfo &library) {
    if (function.hasFnAttribute(Attribute::NoCallback))
        return false;
    if (function.isIntrinsic())
        return any_of(function.getFunctionType()->params(), IsaPred<PointerType>);
    if (const std::optional<Marker> marker = asMarker(function))
        return marker == Marker::Adopt;
    const StringRef name = standardName(function);
    // `operator new` and `operator delete` can be replaced, and `__cxa_throw` is given a destructor.
    if (LibFunc known{}; library.getLibFunc(function, known))
        return known == LibFunc_qsort || known == LibFunc_cxa_throw || name.starts_with("_Z") ||
               name.starts_with("?");
    // These are common, and LLVM does not know them.
    static constexpr StringRef ofGlibc[] = {"__assert_fail", "__ctype_b_loc", "__ctype_tolower_loc",
                                            "__ctype_toupper_loc", "__errno_location"};
    static constexpr StringRef standard[] = {
        "clock",    "clock_gettime", "close",   "fscanf",  "rand",     "scanf", "srand",   "sscanf",
        "strerror", "strtol",        "strtoll", "strtoul", "strtoull", "time",  "tolower", "toupper"};
    const bool isOfHalide =
        name == "halide_free" || name == "halide_malloc" || name.starts_with("halide_error");
    return !is_contained(ofGlibc, name) && !is_contained(standard, name) && !isOfHalide;
}

bool onlyBorrows(const CallBase &call, unsigned argument) {
    const Function *callee = call.getCalledFunction();
    if (!callee || !callee->isDeclaration() || call.isNoBuiltin())
        return false;
    const StringRef name = standardName(*callee);
    const unsigned fixed = callee->arg_size();
    if (is_contained<StringRef>({"fprintf", "printf", "snprintf", "sprintf"}, name))
        return argument < fixed ||
               (fixed > 0 && onlyDereferences(*call.getArgOperand(fixed - 1), argument - fixed));
    // No attribute says so for these: they return a pointer, or take it among variable arguments.
    static constexpr StringRef others[] = {"ctermid", "fgets",   "fscanf",  "memchr",  "memcpy",  "memmove",
                                           "memset",  "scanf",   "sscanf",  "stpcpy",  "strcat",  "strchr",
                                           "strcpy",  "strncat", "strncpy", "strpbrk", "strrchr", "strstr"};
    return is_contained(others, name);
}

SmallPtrSet<const Function *, 4> findWrongCaptures(const Module &module) {
    SmallPtrSet<const Function *, 4> found;
    SmallVector<const Function *> work{module.getFunction("ctermid")};
    while (!work.empty())
        if (const Function *function = work.pop_back_val(); function && found.insert(function).second)
            for (const User *user : function->users())
                if (const auto *call = dyn_cast<CallBase>(user))
                    work.push_back(call->getFunction());
    return found;
}

std::vector<CallComponent> findCallComponents(Module &module) {
    // LLVM's graph has no edge back from unknown code, and starts only at functions that such code can call.
    CallGraph graph(module);
    CallGraphNode unknown(&graph, nullptr);
    const TargetLibraryInfoImpl library(module.getTargetTriple());
    for (Function &function : module) {
        CallGraphNode *node = graph[&function];
        graph.getExternalCallingNode()->addCalledFunction(nullptr, node);
        if (!function.isDeclaration() && (!function.hasLocalLinkage() || function.hasAddressTaken()))
            unknown.addCalledFunction(nullptr, node);
        if (function.isDeclaration() || function.isInterposable())
            if (mayCallBack(function, TargetLibraryInfo(library)))
                node->addCalledFunction(nullptr, &unknown);
        for (const Instruction &instruction : instructions(function)) {
            const auto *call = dyn_cast<CallBase>(&instruction);
            if (!call || call->getCalledFunction() || call->isInlineAsm())
                continue;
            const auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCasts());
            node->addCalledFunction(nullptr, callee ? graph[callee] : &unknown);
        }
    }

    std::vector<CallComponent> components;
    DenseMap<const CallGraphNode *, unsigned> indices;
    for (auto nodes = scc_begin(&graph); !nodes.isAtEnd(); ++nodes) {
        CallComponent component{.hasCycle = nodes.hasCycle()};
        for (const CallGraphNode *node : *nodes) {
            if (Function *function = node->getFunction(); function && !function->isDeclaration())
                component.definitions.push_back(function);
            for (const auto &[call, callee] : *node)
                if (const auto index = indices.find(callee); index != indices.end())
                    component.callees.push_back(index->second);
        }
        for (const CallGraphNode *node : *nodes)
            indices[node] = components.size();
        components.push_back(std::move(component));
    }
    // A node must not be destroyed while edges lead to it.
    for (const auto &[function, node] : graph)
        node->removeAllCalledFunctions();
    return components;
}

} // namespace irscope::allocations
