/// The JSON keys and enum names of the .irscope format, shared by the reader and the writer.
///
/// Every later release must still read them. It is a compile error if a struct has a field that is not listed
/// here, or if an enum has a value without a name.
#pragma once

#include "base/encoding.h"
#include "document/format/saved.h"
#include "protocol/settings_table.h"

#include <bit>

namespace irscope::saved_keys {

enum class Presence : std::uint8_t {
    UnlessDefault,
    Written, ///< Always written, so that the file keeps its meaning if the program's default changes.
    Required,
    Never,
};

template <class T, class Field>
struct Key {
    const char *name;
    Field T::*field;
    Presence presence;

    [[nodiscard]] auto &in(auto &value) const { return value.*field; }
};

/// The key of a run's compiled module, which stands beside "input" and not in it.
struct CompiledKey {
    const char *name = "compiled";
    Presence presence = Presence::UnlessDefault;

    [[nodiscard]] static auto &in(auto &run) { return run.input.compiled; }
};

template <class T, class Field>
constexpr Key<T, Field> key(const char *name, Field T::*field, Presence presence = Presence::UnlessDefault) {
    return {name, field, presence};
}

template <class T, class... Fields>
constexpr auto all(Key<T, Fields>... keys) {
    static_assert(sizeof...(keys) == fieldCount<T>(),
                  "Give the new field a key here and in docs/documents.md, and raise savedFormatVersion. "
                  "If it can reach outside the document, add it to trust.cpp.");
    return std::tuple(keys...);
}

using enum Presence;

constexpr auto keysOf(const Input &) {
    return all(key("name", &Input::name, Required), key("kind", &Input::format, Written),
               key("text", &Input::bytes, Required), key("path", &Input::path, Never),
               key("stream", &Input::stream, Never), key("confined", &Input::confined, Never),
               key("compiled", &Input::compiled, Never));
}

constexpr auto keysOf(const StepKey &) {
    return all(key("node", &StepKey::node), key("pass", &StepKey::pass), key("unit", &StepKey::unit),
               key("occurrence", &StepKey::occurrence));
}

constexpr auto keysOf(const Adaptor &) {
    return all(key("family", &Adaptor::splitGroup, Required), key("name", &Adaptor::name, Required),
               key("parameters", &Adaptor::parameters), key("inner", &Adaptor::inner));
}

constexpr auto keysOf(const PassNode &) {
    using T = PassNode;
    return all(key("id", &T::id, Required), key("name", &T::name, Required),
               key("parameters", &T::parameters), key("enabled", &T::enabled), key("level", &T::level),
               key("stage", &T::stage), key("required", &T::required), key("origin", &T::sourceIndex),
               key("unspelt", &T::hiddenOptions), key("moved", &T::moved), key("home", &T::originalParents),
               key("home_after", &T::originalPredecessor), key("family", &T::splitGroup),
               key("inner", &T::inner), key("passes", &T::children));
}

constexpr auto keysOf(const Pipeline &) {
    using T = Pipeline;
    return all(key("source", &T::source, Written), key("opened", &T::expanded), key("passes", &T::passes),
               key("last_id", &T::lastId), key("lowered_for", &T::loweredFor),
               key("spirv_opened", &T::spirvExpanded), key("llvm_opened", &T::llvmExpanded),
               key("spirv_options", &T::spirvOptions), key("text_when_opened", &T::expandedText),
               key("names_when_opened", &T::expandedNames), key("language", &T::language, Never));
}

constexpr auto keysOf(const FunctionEdit &) {
    return all(key("after", &FunctionEdit::after), key("function", &FunctionEdit::function, Required),
               key("text", &FunctionEdit::text, Required));
}

constexpr auto keysOf(const Isolation &) {
    return all(key("function", &Isolation::function));
}

constexpr auto keysOf(const Settings &) {
    return std::apply(
        [](const auto &...rows) {
            return all(key(rows.key, rows.field, rows.isAlwaysSaved ? Written : UnlessDefault)...);
        },
        settingsTable);
}

constexpr auto keysOf(const Bookmark &) {
    return all(key("step", &Bookmark::step), key("base", &Bookmark::base),
               key("compares_runs", &Bookmark::comparesRuns), key("function", &Bookmark::function),
               key("block", &Bookmark::block), key("value", &Bookmark::value), key("view", &Bookmark::view),
               key("pane", &Bookmark::pane), key("against_function", &Bookmark::againstFunction));
}

constexpr auto keysOf(const Condition &) {
    return all(key("in", &Condition::subject), key("function", &Condition::function),
               key("has", &Condition::has), key("lacks", &Condition::lacks));
}

constexpr auto keysOf(const Exercise &) {
    return all(key("choices", &Exercise::choices), key("answer", &Exercise::answer),
               key("goal", &Exercise::goal), key("keeps_changes", &Exercise::keepsChanges),
               key("explanation", &Exercise::explanation), key("place", &Exercise::bookmark));
}

constexpr auto keysOf(const Note &) {
    return all(key("title", &Note::title), key("text", &Note::text), key("place", &Note::bookmark),
               key("exercise", &Note::exercise));
}

constexpr auto keysOf(const SavedRun &) {
    return std::tuple_cat(
        all(key("input", &SavedRun::input, Required), key("settings", &SavedRun::settings, Written)),
        std::tuple(CompiledKey()));
}

constexpr auto keysOf(const SavedDocument &) {
    return std::tuple_cat(
        all(key("title", &SavedDocument::title), key("notes", &SavedDocument::notes),
            key("selection", &SavedDocument::selection), key("input", &SavedDocument::input, Required),
            key("settings", &SavedDocument::settings, Written), key("baseline", &SavedDocument::baseline)),
        std::tuple(CompiledKey()));
}

template <class Enum>
using Word = std::pair<Enum, const char *>;

/// Returns the saved names of an enum's values.
template <class Enum, std::size_t count>
constexpr auto allWords(const Word<Enum> (&words)[count]) {
    static_assert(count == std::popcount(encoding::enumerators<Enum>), "Give the new value a name here.");
    return std::to_array(words);
}

constexpr auto wordsOf(Input::Format) {
    using enum Input::Format;
    return allWords<Input::Format>({{Ir, "ir"},
                                    {C, "c"},
                                    {Cxx, "c++"},
                                    {OpenCl, "opencl"},
                                    {Spirv, "spirv"},
                                    {Glsl, "glsl"},
                                    {Log, "log"},
                                    {Rust, "rust"},
                                    {Command, "command"},
                                    {Hlsl, "hlsl"},
                                    {Slang, "slang"},
                                    {Cuda, "cuda"},
                                    {Hip, "hip"},
                                    {Mlir, "mlir"}});
}

constexpr auto wordsOf(Condition::Subject) {
    using enum Condition::Subject;
    return allWords<Condition::Subject>({{Optimised, "optimised"},
                                         {Final, "final"},
                                         {Error, "error"},
                                         {Selection, "selection"},
                                         {Faults, "faults"}});
}

constexpr auto wordsOf(Level) {
    using enum Level;
    return allWords<Level>({{Module, "module"}, {Scc, "cgscc"}, {Function, "function"}, {Loop, "loop"}});
}

constexpr auto wordsOf(Stage) {
    using enum Stage;
    return allWords<Stage>({{Mlir, "mlir"},
                            {Translate, "translate"},
                            {Optimise, "optimise"},
                            {Lower, "lower"},
                            {Generate, "generate"},
                            {OptimiseSpirv, "optimise-spirv"}});
}

template <class T>
concept Keyed = requires(const T &value) { keysOf(value); };

template <class T>
concept Worded = requires(T value) { wordsOf(value); };

/// Calls `visit` with each key that a file can have.
template <Keyed T, class Visitor>
void forEachKey(const T &value, const Visitor &visit) {
    const auto one = [&](const auto &each) {
        // Pipeline::language is not saved, and its enum has no `wordsOf`.
        if constexpr (!std::is_same_v<decltype(each.in(value)), const Language &>)
            if (each.presence != Never)
                visit(each);
    };
    std::apply([&](const auto &...keys) { (one(keys), ...); }, keysOf(value));
}

} // namespace irscope::saved_keys
