/// Listings: a function or module at one step as lines of text, which the diffs and views work on.
#pragma once

#include "model/code.h"

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

class Trace;

/// A range of a line's text that refers to a value or an annotation.
struct Reference {
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    Placeholder::Kind kind =
        Placeholder::Kind::Local; ///< A Location is an Annotation here, and a Definition a Result.
    std::uint32_t id = 0;         ///< An AnnotationId for an annotation, else a ValueId.

    [[nodiscard]] bool refersTo(ValueId value) const {
        return kind != Placeholder::Kind::Annotation && id == number(value);
    }
};

/// A range of a line's text that stands for a longer name, in a listing in readable form.
struct ShortName {
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    std::string exact; ///< The text that it replaced.
};

/// New text for a range of a line.
struct LineEdit {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
    bool isShortName = false; ///< If true, the line keeps the old text in `shortNames`.
};

struct Line {
    LineKind kind = LineKind::Instruction;
    ValueId value{};
    ValueId block{};
    /// `key` identifies the line; `content` hashes it, ignoring numbering. Compare only within one trace.
    std::uint64_t key = 0;
    std::uint64_t content = 0;
    std::string text; ///< With its indent. A switch or invoke has line breaks in it.
    std::vector<Reference> references;
    Language language = Language::Llvm; ///< In an outline, it can differ from line to line.
    std::vector<ShortName> shortNames;

    /// Returns the text of a reference or a token.
    [[nodiscard]] std::string_view textOf(const auto &range) const {
        return std::string_view(text).substr(range.begin, range.length);
    }
    /// Applies edits, which must be in order and must not overlap. References and short names move with the
    /// text. One that an edit replaces exactly covers the new text, and others that an edit touches are
    /// dropped.
    void edit(std::span<const LineEdit> edits);
    void erase(std::size_t begin, std::size_t end) { edit(std::array{LineEdit{begin, end}}); }
};

struct ListedBlock {
    struct Successor {
        ValueId target{};
        Edge::Kind kind = Edge::Kind::Plain;
        std::string value;
        float probability = -1;
    };

    ValueId id{};
    std::string name;      ///< Without sigil or quotes; its number if it has none.
    std::size_t begin = 0; ///< The range of lines with its instructions, debug records and nested regions.
    std::size_t end = 0;
    std::vector<Successor> successors;
    ValueId merge{};
    ValueId continueTarget{};
    bool isDivergent = false; ///< See Version::divergentBlocks.
};

/// A listing holds no pointers into the trace. It is empty if the function or global is absent at the step.
struct Listing {
    std::string name;
    Language language = Language::Llvm;
    std::vector<Line> lines;
    std::vector<ListedBlock> blocks;
};

enum class WithAttributes : bool { No, Yes };

/// Lists one function or global, optionally followed by the definitions of the attribute groups that it uses.
[[nodiscard]] Listing listGlobal(const Trace &trace, ValueId id, StepIndex step,
                                 WithAttributes = WithAttributes::No);

/// Lists the whole module except for the function bodies.
[[nodiscard]] Listing listOutline(const Trace &trace, StepIndex step);

/// Returns the definition of a metadata node or attribute group, such as `!3 = !{i32 1}`.
[[nodiscard]] Line annotationLine(const Trace &trace, AnnotationId id, StepIndex step);

/// Joins the lines, with blank lines as in the language's own printer. `printLine` returns each line's text.
[[nodiscard]] std::string textOf(const Listing &listing,
                                 const std::function<std::string(const Line &)> &printLine = &Line::text);

/// Indents each row of the line that is not empty.
void indent(Line &line, std::size_t columns);

/// Returns the text without its indent and line breaks.
[[nodiscard]] std::string flattened(std::string_view text);

} // namespace irscope
