#include "saved_module.h"

#include "worker/llvm/driver/load.h"
#include "worker/llvm/internals/ir_members.h"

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

void discardNames(llvm::Module &module) {
    for (llvm::Function &function : module) {
        for (llvm::Argument &argument : function.args())
            argument.setName("");
        for (llvm::BasicBlock &block : function) {
            block.setName("");
            for (llvm::Instruction &instruction : block)
                instruction.setName("");
        }
    }
    module.getContext().setDiscardValueNames(true);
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
    if (!module.empty() && saveModule(module, notes) == saved)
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
        return Failure{name + " was compiled for " + (*parsed)->getTargetTriple().str() +
                       ", and this compiler is for " + module.getTargetTriple().str() +
                       ". Name the target with --target"};
    // AddressSanitizer puts the identifier into the program.
    llvm::StringRef identifier = llvm::StringRef(saved).split('\n').first;
    const bool hasIdentifier = identifier.consume_front("; ModuleID = '") && identifier.consume_back("'");
    (*parsed)->setModuleIdentifier(hasIdentifier ? identifier : module.getModuleIdentifier());
    module = std::move(**parsed);
    if (discardsNames)
        discardNames(module);
    for (auto [suffix, value] : llvm::zip(suffixesOf(module), notes.suffixes))
        *suffix = value;
    return std::nullopt;
}

} // namespace irscope
