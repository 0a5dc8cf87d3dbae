#include "worker/compiler/module_notes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace irscope {
namespace {

constexpr std::string_view namePrefix = "\n; module: ";
constexpr std::string_view addedLocations = "; debug locations were added";
constexpr std::string_view isolated = "; one function is isolated";
constexpr std::string_view suffixesPrefix = "; suffixes:";

} // namespace

std::string print(const ModuleNotes &notes) {
    std::string text;
    llvm::raw_string_ostream out(text);
    out << namePrefix << notes.name << '\n';
    if (notes.hasAddedLocations)
        out << addedLocations << '\n';
    if (notes.isIsolated)
        out << isolated << '\n';
    if (!notes.suffixes.empty()) {
        llvm::interleave(notes.suffixes, out << suffixesPrefix << ' ', " ");
        out << '\n';
    }
    return text;
}

ModuleNotes notesOf(std::string_view module) {
    ModuleNotes notes;
    const std::size_t start = module.rfind(namePrefix);
    if (start == std::string_view::npos)
        return notes;
    const auto [name, rest] = llvm::StringRef(module.substr(start + namePrefix.size())).split('\n');
    notes.name = name;
    for (llvm::StringRef line : llvm::split(rest, '\n')) {
        notes.hasAddedLocations |= line == llvm::StringRef(addedLocations);
        notes.isIsolated |= line == llvm::StringRef(isolated);
        if (line.consume_front(suffixesPrefix))
            for (std::uint32_t suffix = 0; line.consume_front(" ") && !line.consumeInteger(10, suffix);)
                notes.suffixes.push_back(suffix);
    }
    return notes;
}

} // namespace irscope
