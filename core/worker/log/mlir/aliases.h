/// Gives an attribute, location or type the same id whether a dump spells it out or uses an alias such as
/// #map.
#pragma once

#include "worker/writer/tables.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <map>

namespace irscope::log::mlir {

/// A number follows it, which each dump gives anew.
inline constexpr llvm::StringLiteral distinctPrefix = "distinct[";

/// Returns the name with its sigil, "#map" or "!llvm.ptr", at the start of the text; empty if there is none.
[[nodiscard]] llvm::StringRef sigilledName(llvm::StringRef text);
/// Returns the alias that a line defines; empty for any other line.
[[nodiscard]] llvm::StringRef definedAlias(llvm::StringRef line);

class Aliases {
public:
    explicit Aliases(Tables &tables) : tables_(tables) {}

    /// Sets the text above and below the code of the current dump.
    void setDefinitions(llvm::StringRef above, llvm::StringRef below);
    /// Returns a hash of the current definitions.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    [[nodiscard]] bool isDefined(llvm::StringRef name) const { return definitions_.contains(name); }
    /// Returns true if any dump has had an alias for a type of this name, such as "!cir.int".
    [[nodiscard]] bool hasAliases(llvm::StringRef type) const { return aliasedTypes_.contains(type); }

    /// Returns the annotation that the text stands for. The alias has no text if the annotation's is the
    /// same.
    [[nodiscard]] Alias of(llvm::StringRef text);
    /// Returns the n-th annotation with the same content. The one for 0 is `annotation` itself.
    [[nodiscard]] AnnotationId variantOf(AnnotationId annotation, std::uint32_t n);

private:
    /// A polynomial hash, so that of a whole follows from those of its parts.
    struct TextHash {
        void append(llvm::StringRef text);
        void append(const TextHash &other);

        std::uint64_t value = 0;
        std::uint64_t power = 1; ///< The base, to the power of the length.
    };
    /// A text without aliases. Those of debug information refer to each other, so it can grow exponentially.
    /// Only its start is kept, and its hashes.
    struct Expansion {
        void append(llvm::StringRef text, bool isName = false);
        void append(const Expansion &other);

        std::string start;
        bool isWhole = true;
        bool hadAlias = false;
        TextHash hash;
        TextHash hashWithoutNames; ///< Leaves out the names of the attributes.
    };
    struct Definition {
        llvm::StringRef text;
        std::optional<Expansion> expansion; ///< Without its frame.
    };

    [[nodiscard]] TemplateId partnerOf(TemplateId content, const Expansion &expansion, llvm::StringRef text);
    [[nodiscard]] AnnotationId annotationOf(TemplateId content, std::uint32_t variant);
    void expand(llvm::StringRef text, int depth, Expansion &expansion);
    [[nodiscard]] const Expansion &expansionOf(Definition &definition, int depth);

    Tables &tables_;
    std::uint64_t hash_ = 0;
    std::string text_;
    llvm::StringMap<Definition> definitions_;
    llvm::StringMap<Alias> known_; ///< With the current definitions.
    llvm::StringSet<> aliasedTypes_;
    llvm::DenseMap<std::pair<TemplateId, std::uint32_t>, AnnotationId>
        annotations_; ///< By content and variant.
    llvm::DenseMap<AnnotationId, TemplateId> contents_;
    llvm::DenseMap<TemplateId, TemplateId> partners_;
    /// The contents that have no partner yet, by their hashes without names and whether they had aliases.
    std::map<std::pair<std::uint64_t, bool>, std::deque<TemplateId>> unpaired_;
};

} // namespace irscope::log::mlir
