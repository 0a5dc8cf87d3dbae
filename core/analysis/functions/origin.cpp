#include "analysis/functions/origin.h"

#include "base/one_of.h"
#include "model/instruction_printer.h"

#include <algorithm>
#include <charconv>

namespace irscope {
namespace {

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != text.npos; });
}

bool isStandardCrate(std::string_view crate) {
    return isOneOf(crate, {"core", "alloc", "std", "hashbrown", "compiler_builtins", "__rustc"});
}

/// Returns the identifier that follows its length at the start of the text; empty if there is none.
std::string_view identifierAt(std::string_view text) {
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
    return error == std::errc() ? text.substr(end - text.data(), length) : std::string_view();
}

/// In Rust's v0 scheme, the first crate in a symbol is the one that defines the function.
bool isOfStandardCrateV0(std::string_view symbol) {
    for (std::size_t at = symbol.find('C'); at != symbol.npos; at = symbol.find('C', at + 1)) {
        std::string_view rest = symbol.substr(at + 1);
        if (rest.starts_with('s')) // The crate's hash.
            rest.remove_prefix(std::min(rest.find('_'), rest.size() - 1) + 1);
        if (const std::string_view crate = identifierAt(rest); !crate.empty())
            return isStandardCrate(crate) || crate.starts_with("___rust");
    }
    return false;
}

/// In Rust's legacy scheme, a symbol starts with a crate, or with `<Type as Trait>`, where `..` stands for
/// `::`.
bool isOfStandardCrateLegacy(std::string_view first) {
    if (!first.starts_with("_$LT$"))
        return isStandardCrate(first);
    for (std::size_t begin = 0; begin < first.size();) {
        const std::size_t end = std::min(first.find('$', begin), first.size());
        const std::string_view path = first.substr(begin, end - begin);
        if (const std::size_t dots = path.find("..");
            dots != path.npos && !isStandardCrate(path.substr(0, dots)))
            return false;
        begin = end + 1;
    }
    return true;
}

bool isLegacyRust(std::string_view symbol) {
    constexpr std::size_t hashLength = 19; // "17h" and 16 digits.
    const std::size_t hash = symbol.rfind("17h");
    return symbol.starts_with("_ZN") && hash != symbol.npos && symbol.find('E', hash) == hash + hashLength;
}

/// Returns the line that defines the node which follows `key` in a line, or an empty line.
Line nodeAfter(const Trace &trace, const Line &line, std::string_view key, StepIndex step) {
    for (const Reference &reference : line.references)
        if (reference.kind == Placeholder::Kind::Annotation &&
            std::string_view(line.text).substr(0, reference.begin).ends_with(key))
            return annotationLine(trace, AnnotationId{reference.id}, step);
    return {};
}

/// Returns the path of the DIFile that a node names; empty if it names none.
std::string fileOf(const Trace &trace, const Line &node, StepIndex step) {
    const std::string text = nodeAfter(trace, node, "file: ", step).text;
    const auto field = [&](std::string_view key) {
        const std::size_t at = text.find(key);
        return at == text.npos
                   ? std::string()
                   : text.substr(at + key.size(), text.find('"', at + key.size()) - at - key.size());
    };
    const std::string name = field("filename: \"");
    return name.empty() || name.starts_with('/') ? name : field("directory: \"") + '/' + name;
}

/// Returns the `define` line of the function's first body in LLVM IR, and the step that has it.
std::pair<Line, StepIndex> firstDefinitionOf(const Trace &trace, ValueId function) {
    for (const auto &[step, version] : trace.history(function)) {
        if (!version || version->kind != Version::Kind::Function || version->language != Language::Llvm)
            continue;
        InstructionPrinter printer(trace, step);
        printer.setVersion(*version, step, true);
        Line line;
        for (const InstructionIndex index : version->headerLines)
            if (trace[trace[index].lineTemplate].kind == LineKind::Header)
                printer.addInstruction(line, trace[index]);
        return {std::move(line), step};
    }
    return {};
}

bool isRustMain(std::string_view symbol) {
    return (isLegacyRust(symbol) && containsAny(symbol, {"4main17h"})) ||
           (symbol.starts_with("_RNvC") && symbol.ends_with("4main"));
}

} // namespace

bool isLibrarySymbol(std::string_view symbol) {
    if (symbol.starts_with("_R"))
        return isOfStandardCrateV0(symbol);
    if (isLegacyRust(symbol))
        return isOfStandardCrateLegacy(identifierAt(symbol.substr(3)));
    if (!symbol.starts_with("_Z"))
        return startsWithAny(symbol, {"__cxx_global_", "__clang_", "_GLOBAL__", "__rust_", "__tls_init",
                                      "__llvm_", "llvm.", "asan.module_", "hwasan.module_", "msan.module_",
                                      "tsan.module_", "sancov.module_"});
    // Skip the marks of a local entity, of a nested name, and of a method's qualifiers.
    const std::string_view name =
        symbol.substr(std::min(symbol.find_first_not_of("ZNLrVKRO", 2), symbol.size()));
    return startsWithAny(
        name, {"St", "Sa", "Sb", "Ss", "Si", "So", "Sd", "9__gnu_cxx", "10__cxxabiv1", "nwmPv", "dlPvS_"});
}

bool isSystemPath(std::string_view path) {
    return containsAny(path, {"/usr/include/", "/usr/local/include/", "/usr/lib/", "/include/c++/",
                              "/lib/clang/", "/rustc/", "/rustlib/", "/.cargo/registry/", "/.cargo/git/"});
}

bool isLibraryFunction(const Trace &trace, ValueId function) {
    const std::span<const Trace::Change> history = trace.history(function);
    if (history.empty())
        return false;
    if (isLibrarySymbol(trace.nameAt(function, history.front().step)))
        return true;
    const auto [definition, step] = firstDefinitionOf(trace, function);
    if (containsAny(definition.text, {" @main("})) // rustc generates one that only starts its runtime.
        return std::ranges::any_of(trace.functions(), [&](ValueId other) {
            return isRustMain(trace.nameAt(other, history.front().step));
        });
    const Line subprogram = nodeAfter(trace, definition, "!dbg ", step);
    const std::string file = fileOf(trace, subprogram, step);
    return isSystemPath(file) && file != fileOf(trace, nodeAfter(trace, subprogram, "unit: ", step), step);
}

ValueId firstOwnFunction(const Trace &trace) {
    ValueId firstOwn = ValueId::None;
    for (const ValueId function : trace.functions()) {
        if (isLibraryFunction(trace, function))
            continue;
        const auto [definition, step] = firstDefinitionOf(trace, function);
        if (isRustMain(trace.nameAt(function, step)) ||
            !startsWithAny(definition.text, {"define internal ", "define private ", "define linkonce",
                                             "define available_externally "}))
            return function;
        firstOwn = firstOwn == ValueId::None ? function : firstOwn;
    }
    return firstOwn != ValueId::None || trace.functions().empty() ? firstOwn : trace.functions().front();
}

} // namespace irscope
