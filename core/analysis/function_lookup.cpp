#include "analysis/function_lookup.h"

#include "base/text.h"
#include "demangle/readable_names.h"

namespace irscope {

Result<ValueId> findFunctionByAnyName(const Trace &trace, const std::string &name, StepIndex step) {
    Result<ValueId> found = trace.findFunction(name, step);
    if (found)
        return found;
    std::vector<std::string> symbols;
    for (const ValueId id : trace.functions())
        symbols.push_back(trace.nameAt(id, step));
    const std::vector<std::string> names = readableNames(symbols);
    if (const auto same = std::ranges::find(names, name); same != names.end())
        return trace.functions()[same - names.begin()];
    std::vector<std::string> overloads;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (readableName(symbols[i]) == name || fullName(symbols[i]) == name) {
            overloads.push_back(names[i]);
            found = trace.functions()[i];
        }
    if (overloads.size() <= 1)
        return found;
    return Failure{"several functions are named '" + name + "'. Choose one of: " + join(overloads, ", ")};
}

} // namespace irscope
