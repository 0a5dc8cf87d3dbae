/// A function or module at one step as lines of text, which is what diffs and views work on.
#pragma once

#include "model/code.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace irscope {

class Trace;

/// A stretch of a line that names something.
struct Reference {
    std::uint32_t begin = 0;
    std::uint32_t length = 0;
    Placeholder::Kind kind = Placeholder::Kind::Local; ///< Never Location: a location is an annotation here.
    std::uint32_t id = 0;                              ///< An AnnotationId for an annotation, else a ValueId.

    [[nodiscard]] bool refersTo(ValueId value) const {
        return kind != Placeholder::Kind::Annotation && id == number(value);
    }
};

struct Line {
    LineKind kind = LineKind::Instruction;
    ValueId value{};
    ValueId block{};
    /// Which line this is, and what it says apart from numbering. Both compare within one trace.
    std::uint64_t key = 0;
    std::uint64_t content = 0;
    std::string text; ///< With its indent. A switch or invoke has line breaks in it.
    std::vector<Reference> references;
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
    std::size_t begin = 0; ///< Its instructions and debug records among the lines.
    std::size_t end = 0;
    std::vector<Successor> successors;
    ValueId merge{};
    ValueId continueTarget{};
};

/// Stands on its own: it does not point into the trace. Empty for what does not exist at the step.
struct Listing {
    std::string name;
    Language language = Language::Llvm;
    std::vector<Line> lines;
    std::vector<ListedBlock> blocks;
};

enum class WithAttributes : bool { No, Yes };

/// One function or global. With attributes, the definitions of the groups that it uses follow it.
[[nodiscard]] Listing listGlobal(const Trace &trace, ValueId id, StepIndex step,
                                 WithAttributes = WithAttributes::No);

/// All of the module but the bodies of its functions.
[[nodiscard]] Listing listOutline(const Trace &trace, StepIndex step);

/// The definition of a metadata node or attribute group, such as `!3 = !{i32 1}`.
[[nodiscard]] Line annotationLine(const Trace &trace, AnnotationId id, StepIndex step);

/// The text as the language's own printer sets it, with each line as `spell` gives it.
[[nodiscard]] std::string textOf(const Listing &listing,
                                 const std::function<std::string(const Line &)> &spell = &Line::text);

/// A line without its indent and line breaks.
[[nodiscard]] std::string flattened(std::string_view text);

} // namespace irscope
