/// The metadata nodes and attribute groups of a log, which only its dumps of a whole module define.
#pragma once

#include "worker/common/tables.h"
#include "worker/log/tokens.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <array>
#include <deque>

namespace irscope::log {

class Annotations {
public:
    explicit Annotations(Tables &tables) : tables_(tables) {}

    /// Tags now mean what these lines say. The text must last until the next call.
    void setDefinitions(llvm::StringRef text);
    /// Equal for equal definitions; 0 for none.
    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    /// A hash of what a tag stands for, whatever the numbering; 0 if it is not defined.
    [[nodiscard]] std::uint64_t contentOf(Tag tag);

    /// The one that has the tag's content, unless that is among `taken`; else a new one.
    AnnotationId idFor(Tag tag, const llvm::DenseSet<AnnotationId> &taken = {});
    /// Says that the tag stands for `id`, which gives that its text if it has none and has not been sent.
    void learn(AnnotationId id, Tag tag);
    /// A function's comment lists its attributes, apart from strings. Those are taken to be as they were.
    void guess(AnnotationId id, llvm::StringRef comment, AnnotationId formerly);

    [[nodiscard]] bool isGroup(AnnotationId id) const { return isGroup_[number(id) - 1]; }
    /// Empty unless it is a known `!prof` node.
    [[nodiscard]] std::vector<double> weightsOf(AnnotationId id) const { return weights_.lookup(id); }

    /// Sends those made since the last call, with or without their text.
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
    std::uint64_t contentOf(Tag tag, int level);
    Unsent *unsent(AnnotationId id);
    AnnotationId add(Tag tag);

    Tables &tables_;
    llvm::StringRef text_;
    std::uint64_t edition_ = 0;
    llvm::DenseMap<Tag, Definition> definitions_; ///< Filled when first asked for.
    llvm::DenseMap<std::uint64_t, AnnotationId> byContent_;
    llvm::DenseSet<Tag> shownTags_;
    std::array<std::uint32_t, 2> nextNumbers_{};
    llvm::DenseMap<AnnotationId, std::string> strings_; ///< The string attributes of each group.
    llvm::DenseMap<AnnotationId, std::vector<double>> weights_;
    std::vector<bool> isGroup_;
    std::deque<Unsent> unsent_;
    std::uint32_t sent_ = 0;
};

} // namespace irscope::log
