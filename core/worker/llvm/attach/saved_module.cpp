#include "saved_module.h"

#include "llvm_versions/ir.h"
#include "worker/llvm/edit/patch_function.h"
#include "worker/llvm/internals/ir_members.h"
#include "worker/llvm/pipeline/parse_module.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope {
namespace {

std::vector<std::uint32_t *> suffixesOf(llvm::Module &module) {
    std::vector<std::uint32_t *> suffixes = {&internals::lastSuffixOf(module.getValueSymbolTable())};
    for (llvm::Function &function : module)
        if (llvm::ValueSymbolTable *names = function.getValueSymbolTable();
            names && !function.isDeclaration())
            suffixes.push_back(&internals::lastSuffixOf(*names));
    return suffixes;
}

void eraseNamedMetadata(llvm::Module &module) {
    while (!module.named_metadata_empty())
        module.eraseNamedMetadata(&*module.named_metadata_begin());
}

/// LLVM's move assignment leaves the cached pointer to the module flags dangling, so named metadata is
/// copied.
void moveContent(llvm::Module &from, llvm::Module &to) {
    std::vector<std::pair<std::string, std::vector<llvm::MDNode *>>> lists;
    for (llvm::NamedMDNode &list : from.named_metadata())
        lists.emplace_back(list.getName(), std::vector<llvm::MDNode *>(list.op_begin(), list.op_end()));
    eraseNamedMetadata(from);
    eraseNamedMetadata(to);
    versions::moveGlobals(from, to);
    to.getComdatSymbolTable().clear();
    for (llvm::GlobalObject &object : to.global_objects())
        if (const llvm::Comdat *old = object.getComdat()) {
            object.setComdat(to.getOrInsertComdat(old->getName()));
            object.getComdat()->setSelectionKind(old->getSelectionKind());
        }
    for (const auto &[name, nodes] : lists) {
        llvm::NamedMDNode *list = to.getOrInsertNamedMetadata(name);
        for (llvm::MDNode *node : nodes)
            list->addOperand(node);
    }
}

} // namespace

std::string saveModule(llvm::Module &module, ModuleNotes notes) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    module.print(stream, nullptr, /*ShouldPreserveUseListOrder=*/true);
    notes.suffixes.clear();
    for (const std::uint32_t *suffix : suffixesOf(module))
        notes.suffixes.push_back(*suffix);
    return text + print(notes);
}

std::optional<Failure> restoreModule(llvm::Module &module, const std::string &saved,
                                     const std::string &name) {
    const ModuleNotes notes = notesOf(saved);
    // The identifier in the first line may be that of a temporary file.
    const auto content = [](llvm::StringRef text) { return text.split('\n').second; };
    if (!module.empty() && content(saveModule(module, notes)) == content(saved))
        return std::nullopt;
    // The types and debug information of the old content must not clash or merge with the new.
    llvm::LLVMContext &context = module.getContext();
    for (llvm::StructType *type : module.getIdentifiedStructTypes())
        type->setName("");
    context.disableDebugTypeODRUniquing();
    const bool discardsNames = context.shouldDiscardValueNames();
    context.setDiscardValueNames(false);
    const Result<std::unique_ptr<llvm::Module>> parsed = parseModule(name, saved, context);
    if (!parsed)
        return parsed.failure();
    if ((*parsed)->getDataLayout() != module.getDataLayout() && !(*parsed)->getDataLayout().isDefault())
        return Failure{name + " was compiled for " + versions::tripleOf(**parsed).str() +
                       ", and this compiler is for " + versions::tripleOf(module).str() +
                       ". Name the target with --target"};
    // AddressSanitizer puts the identifier into the program.
    llvm::StringRef identifier = llvm::StringRef(saved).split('\n').first;
    const bool hasIdentifier = identifier.consume_front("; ModuleID = '") && identifier.consume_back("'");
    (*parsed)->setModuleIdentifier(hasIdentifier ? identifier : module.getModuleIdentifier());
    moveContent(**parsed, module);
    if (discardsNames)
        std::ranges::for_each(module, discardNames);
    context.setDiscardValueNames(discardsNames);
    for (auto [suffix, value] : llvm::zip(suffixesOf(module), notes.suffixes))
        *suffix = value;
    return std::nullopt;
}

} // namespace irscope
