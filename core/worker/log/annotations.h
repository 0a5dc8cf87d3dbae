/// Gives stable ids to metadata nodes and attribute groups. Only dumps of a whole module define them.
#pragma once

#include "worker/log/tokens.h"
#include "worker/writer/tables.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <array>
#include <deque>

namespace irscope::log {

class Annotations {
public:
    explicit Annotations(Tables &tables) : tables_(tables) {}

    /// Sets the lines that define the tags of the current dump. `text` must stay valid until the next call.
    void setDefinitions(llvm::StringRef text);
    /// Returns a hash of the current definitions, or 0 if there are none.
    [[nodiscard]] std::uint64_t defsHash() const { return defsHash_; }
    /// Returns a hash of the tag's definition that ignores the numbering, or 0 if the tag is not defined.
    [[nodiscard]] std::uint64_t contentHash(Tag tag) { return contentHash(tag, 0); }

    /// Returns the annotation with the tag's content, or a new annotation if there is none or it is `taken`.
    AnnotationId idFor(Tag tag, const llvm::DenseSet<AnnotationId> &taken = {});
    /// Gives annotation `id` the tag's definition as its text, unless it has a text or was already sent.
    void define(AnnotationId id, Tag tag);
    /// Builds a group's text from a "Function Attrs" comment and the string attributes of `oldGroup`.
    void guessGroup(AnnotationId id, llvm::StringRef comment, AnnotationId oldGroup);

    [[nodiscard]] bool isGroup(AnnotationId id) const { return isGroup_[number(id) - first_ - 1]; }
    /// Returns the branch weights of a known `!prof` node, and nothing for other annotations.
    [[nodiscard]] std::vector<double> weightsOf(AnnotationId id) const { return weights_.lookup(id); }

    /// Sends the annotations created since the last call, even if their text is not known.
    void send();

private:
    static constexpr int depth = 4;

    struct Definition {
        llvm::StringRef text;
        std::array<std::uint64_t, depth> contents{};
    };

    struct Unsent {
        Annotation annotation;
        bool isDefined = false;
    };

    Definition *find(Tag tag);
    std::uint64_t contentHash(Tag tag, int level);
    Unsent *unsent(AnnotationId id);
    AnnotationId add(Tag tag);

    Tables &tables_;
    llvm::StringRef text_;
    std::uint64_t defsHash_ = 0;
    llvm::DenseMap<Tag, Definition> definitions_; ///< Parsed from `text_` on first use.
    llvm::DenseMap<std::uint64_t, AnnotationId> byContent_;
    llvm::DenseSet<Tag> shownTags_;
    std::array<std::uint32_t, 2> nextNumbers_{};
    llvm::DenseMap<AnnotationId, std::string> strings_; ///< The string attributes of each group.
    llvm::DenseMap<AnnotationId, std::vector<double>> weights_;
    std::vector<bool> isGroup_;
    std::deque<Unsent> unsent_;
    const std::uint32_t first_ =
        tables_.annotationCount(); ///< The number of annotations before this module's.
    std::uint32_t sent_ = first_;
};

} // namespace irscope::log
