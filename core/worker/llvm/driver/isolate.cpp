#include "worker/llvm/driver/isolate.h"

#include "base/suggestion.h"
#include "worker/llvm/driver/emit.h"
#include "worker/llvm/driver/load.h"
#include "worker/llvm/record/unit.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace irscope {
namespace {

using Constants = llvm::SetVector<const llvm::Constant *>;

Result<llvm::Function *> find(llvm::Module &module, const std::string &wanted) {
    std::vector<std::string> names;
    for (llvm::Function &function : module) {
        const std::string name = nameOf(function);
        if (name != wanted && llvm::demangle(name) != wanted)
            names.push_back(name);
        else if (function.isDeclaration())
            return Failure{"cannot isolate '" + wanted + "': the input only declares it"};
        else
            return &function;
    }
    return Failure{"cannot isolate '" + wanted + "': the input has no such function." +
                   suggestion(wanted, names)};
}

void addReferencesOf(const llvm::Constant &constant, Constants &found) {
    const auto addOperands = [&](const llvm::User &user) {
        for (const llvm::Value *operand : user.operand_values())
            if (llvm::isa_and_nonnull<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
                found.insert(llvm::cast<llvm::Constant>(operand));
    };
    addOperands(constant);
    if (const auto *address = llvm::dyn_cast<llvm::BlockAddress>(&constant))
        found.insert(address->getFunction());
    if (const auto *function = llvm::dyn_cast<llvm::Function>(&constant))
        for (const llvm::Instruction &instruction : llvm::instructions(*function))
            addOperands(instruction);
}

/// Computes the transitive closure of references. Globals in `limit` are added but not followed.
void addTransitiveReferences(Constants &found, const Constants &limit = {}) {
    for (std::size_t i = 0; i < found.size(); ++i)
        if (!limit.contains(found[i]) || !llvm::isa<llvm::GlobalValue>(found[i]))
            addReferencesOf(*found[i], found);
}

/// Returns the local globals that the removed code uses too. Passes must not treat a variable that only that
/// code wrote to as a constant, nor a function that it also called as having a single caller.
std::vector<llvm::GlobalValue *> sharedWithTheRest(llvm::Module &module, const Constants &needed) {
    Constants rest;
    for (const llvm::GlobalValue &global : module.global_values())
        if (!needed.contains(&global))
            rest.insert(&global);
    addTransitiveReferences(rest, needed);
    std::vector<llvm::GlobalValue *> shared;
    for (llvm::GlobalValue &global : module.global_values()) {
        const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
        if (global.hasLocalLinkage() && needed.contains(&global) && rest.contains(&global) &&
            !(variable && variable->isConstant()))
            shared.push_back(&global);
    }
    return shared;
}

void eraseAllBut(llvm::Module &module, const Constants &needed) {
    std::vector<llvm::GlobalValue *> removed;
    for (llvm::GlobalValue &global : module.global_values()) {
        if (needed.contains(&global))
            continue;
        if (auto *function = llvm::dyn_cast<llvm::Function>(&global))
            function->deleteBody();
        else if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
            variable->setInitializer(nullptr);
        // An unnamed global stays as a declaration, so that the others keep their numbers.
        if (global.hasName() || !llvm::isa<llvm::Function, llvm::GlobalVariable>(global)) {
            removed.push_back(&global);
        } else {
            global.setLinkage(llvm::GlobalValue::ExternalLinkage);
            llvm::cast<llvm::GlobalObject>(global).setComdat(nullptr);
        }
    }
    for (llvm::GlobalValue *global : removed)
        if (!llvm::isa<llvm::Function, llvm::GlobalVariable>(global))
            global->dropAllReferences();
    for (llvm::GlobalValue *global : removed) {
        global->removeDeadConstantUsers();
        global->eraseFromParent();
    }
}

void markAsUsed(llvm::Module &module, std::vector<llvm::GlobalValue *> globals) {
    // llvm.compiler.used takes only named globals, so unnamed globals go into a named table.
    std::vector<llvm::Constant *> unnamed;
    llvm::copy_if(globals, std::back_inserter(unnamed), std::not_fn(&llvm::Value::hasName));
    std::erase_if(globals, std::not_fn(&llvm::Value::hasName));
    if (!unnamed.empty()) {
        llvm::Constant *table = llvm::ConstantStruct::getAnon(unnamed);
        globals.push_back(new llvm::GlobalVariable(module, table->getType(), /*isConstant=*/true,
                                                   llvm::GlobalValue::PrivateLinkage, table, "irscope.kept"));
    }
    llvm::appendToCompilerUsed(module, globals);
}

} // namespace

Result<std::string> isolate(const std::string &name, std::string bytes, const std::string &function,
                            const std::string &target) {
    // Use a separate context, so that this run is the same as a later run that starts from the bitcode.
    llvm::LLVMContext context;
    const Result<std::unique_ptr<llvm::Module>> loaded = loadModule(name, std::move(bytes), context, target);
    if (!loaded)
        return loaded.failure();
    llvm::Module &module = **loaded;
    const Result<llvm::Function *> found = find(module, function);
    if (!found)
        return Failure{name + ": " + found.failure().message};
    llvm::Function &root = **found;

    Constants needed;
    needed.insert(&root);
    addTransitiveReferences(needed);
    std::vector<llvm::GlobalValue *> kept = sharedWithTheRest(module, needed);
    eraseAllBut(module, needed);
    if (root.hasAvailableExternallyLinkage())
        root.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
    if (root.isDiscardableIfUnused())
        kept.push_back(&root);
    if (!module.getTargetTriple().isSPIROrSPIRV())
        markAsUsed(module, std::move(kept));
    else if (root.isDiscardableIfUnused()) // SPIR-V has no pointers to functions to make that list of.
        root.setLinkage(llvm::GlobalValue::ExternalLinkage);
    return bitcodeOf(module);
}

} // namespace irscope
