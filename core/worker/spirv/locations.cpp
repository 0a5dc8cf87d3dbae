#include "worker/spirv/locations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

namespace irscope::spirv {
namespace {

using enum spv::Op;
using Id = Declarations::Id;

std::string quoted(llvm::StringRef text) {
    std::string result;
    llvm::raw_string_ostream stream(result);
    llvm::printEscapedString(text, stream);
    return '"' + result + '"';
}

/// For older versions of SPIR-V, glslang puts its options before the source.
llvm::StringRef withoutOptions(llvm::StringRef text) {
    return text.starts_with("// OpModuleProcessed") ? text.split("#line 1\n").second : text;
}

} // namespace

// The nodes have the form of LLVM's, which is how a trace holds locations.
std::map<Id, AnnotationId> SourceLocations::scopesOf(const Declarations &module) {
    std::map<Id, std::string> texts; // By the OpString of the file's name.
    std::map<Id, Id> names;
    std::string ignored;
    std::string *continued = &ignored;
    for (const Statement &statement : module.globals()) {
        const bool isDebugSource = isDebugOp(statement, DebugOp::Source);
        if (statement.opcode == OpSource || isDebugSource) {
            names[isDebugSource ? statement.result : statement[2]] = statement[2];
            const std::string text = isDebugSource ? module[statement[3]].stringAt(0) : statement.stringAt(3);
            continued = texts[statement[2]].empty() ? &texts[statement[2]] : &ignored;
            *continued = text;
        } else if (statement.opcode == OpSourceContinued) {
            *continued += statement.stringAt(0);
        } else if (isDebugOp(statement, DebugOp::SourceContinued)) {
            *continued += module[statement[2]].stringAt(0);
        }
    }
    for (const Statement &statement : module.statements())
        if (statement.opcode == OpLine)
            names.emplace(statement[0], statement[0]);
    std::map<Id, AnnotationId> scopes;
    for (const auto &[id, name] : names)
        if (module[name].opcode == OpString)
            scopes[id] = nodeOf("!DISubprogram(file: ",
                                nodeOf("!DIFile(filename: " + quoted(module[name].stringAt(0)) +
                                       ", source: " + quoted(withoutOptions(texts[name]))));
    return scopes;
}

std::vector<SourceLocations::Located> SourceLocations::read(const Declarations &module) {
    const std::map<Id, AnnotationId> scopes = scopesOf(module);
    std::vector<Located> functions(module.functions().size());
    const auto locationOf = [&](Id file, std::uint32_t line, std::uint32_t column) {
        if (line == 0 || !scopes.contains(file))
            return AnnotationId::None;
        return nodeOf(llvm::formatv("!DILocation(line: {0}, column: {1}, scope: ", line, column),
                      scopes.at(file));
    };
    for (const auto &[function, located] : llvm::zip(module.functions(), functions)) {
        AnnotationId current{}; // It lasts until the next one or the block's end.
        for (const Statement &statement : function) {
            if (statement.opcode == OpLine)
                current = locationOf(statement[0], statement[1], statement[2]);
            else if (isDebugOp(statement, DebugOp::Line))
                current =
                    locationOf(statement[2], module.valueOf(statement[3]), module.valueOf(statement[5]));
            else if (statement.opcode == OpNoLine || statement.opcode == OpLabel ||
                     isDebugOp(statement, DebugOp::NoLine))
                current = AnnotationId::None;
            if (!statement.isDebugInfo())
                located.emplace_back(&statement, current);
        }
    }
    return functions;
}

std::vector<AnnotationId> SourceLocations::of(const Declarations &module, const Words &debugBuild) {
    std::vector<AnnotationId> locations(module.statements().size());
    if (debugBuild.empty() && std::ranges::count(module.globals(), OpString, &Statement::opcode) == 0)
        return locations;
    const std::vector<Located> functions = read(module);
    const Result<std::vector<Statement>> debugStatements =
        debugBuild.empty() ? std::vector<Statement>() : statementsOf(debugBuild);
    const std::vector<Located> debugFunctions =
        debugStatements ? read(Declarations(*debugStatements)) : std::vector<Located>();
    const auto opcodeOf = [](const Located::value_type &entry) { return entry.first->opcode; };
    for (const auto &[index, own] : llvm::enumerate(functions)) {
        const bool fits = index < debugFunctions.size() &&
                          std::ranges::equal(own, debugFunctions[index], {}, opcodeOf, opcodeOf);
        for (const auto &[entry, source] : llvm::zip(own, fits ? debugFunctions[index] : own))
            locations[entry.first - module.statements().data()] = source.second;
    }
    return locations;
}

AnnotationId SourceLocations::nodeOf(const std::string &start, AnnotationId operand) {
    const auto [known, isNew] = nodes_.try_emplace({start, operand});
    if (isNew) {
        LineTemplate text{LineKind::Attributes, start + ')'};
        Annotation node{.number = std::uint32_t(nodes_.size())};
        if (operand != AnnotationId::None) {
            text.placeholders.push_back({std::uint32_t(start.size()), Placeholder::Kind::Annotation});
            node.operands.push_back(number(operand));
        }
        node.lineTemplate = tables_.intern(std::move(text));
        known->second = tables_.add(std::move(node));
    }
    return known->second;
}

} // namespace irscope::spirv
