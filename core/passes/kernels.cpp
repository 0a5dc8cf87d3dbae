#include "passes/kernels.h"

#include "passes/remarks.h"
#include "passes/resources/functions.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace irscope {

std::vector<std::string> entryPoints(const Module &module) {
    std::vector<std::string> names;
    for (const Function &function : make_filter_range(module, isEntryPoint))
        names.push_back(function.getName().str());
    return names;
}

void keepOnlyKernel(Module &module, std::string_view name) {
    for (Function &function : module)
        if (function.getName() != StringRef(name))
            function.removeFnAttr("hlsl.shader");
    keepOnlyReachable(module);
}

std::vector<std::string> hostStrings(const Module &module) {
    std::vector<std::string> texts;
    if (const NamedMDNode *list = module.getNamedMetadata(hostStringsMetadata))
        for (const MDNode *node : list->operands())
            if (const auto *text =
                    node->getNumOperands() ? dyn_cast_or_null<MDString>(node->getOperand(0)) : nullptr)
                texts.push_back(text->getString().str());
    return texts;
}

std::string KeepKernelPass::setParameter(StringRef parameter) {
    if (!parameter.consume_front("name="))
        return "there is no such parameter";
    name_ = parameter;
    return name_.empty() ? "the name is missing" : "";
}

void KeepKernelPass::printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) const {
    stream << pipelineName << (name_.empty() ? "" : "<name=" + name_ + ">");
}

PreservedAnalyses KeepKernelPass::run(Module &module, ModuleAnalysisManager &) {
    const std::vector<std::string> names = entryPoints(module);
    if (!name_.empty() && !is_contained(names, name_)) {
        module.getContext().emitError(Twine(pipelineName) + ": there is no entry point " + name_ +
                                      "; the module has " + (names.empty() ? "none" : join(names, ", ")));
        return PreservedAnalyses::all();
    }
    if (names.empty())
        return PreservedAnalyses::all();
    const std::string &name = name_.empty() ? names.front() : name_;
    const size_t before = module.size() + module.global_size();
    keepOnlyKernel(module, name);
    if (module.size() + module.global_size() == before)
        return PreservedAnalyses::all();
    Remarks(pipelineName).passed(*module.getFunction(name), "Kept", "kept only what @" + name + " reaches");
    return PreservedAnalyses::none();
}

} // namespace irscope
