/// Finds the attributes, metadata attachments and debug information in a line of code.
#pragma once

#include "model/listing.h"

namespace irscope {

struct Decoration {
    enum class Kind : std::uint8_t {
        Attribute,  ///< Of a parameter or result, such as `noundef`.
        Group,      ///< A reference to an attribute group, such as `#0`.
        Attachment, ///< Such as `!tbaa !5`.
        DebugInfo,  ///< An attachment that only debuggers use, such as `!dbg !7`.
    };

    Kind kind = Kind::Attribute;
    std::size_t begin = 0; ///< Includes the comma or space before it.
    std::size_t end = 0;
    /// For an attribute, tells apart the result and the parameters.
    int position = 0;
};

/// Returns the decorations in order. It parses the text, because not every trace records its metadata.
/// Attributes that carry a type, such as `byval`, say what is passed and do not count as decorations.
[[nodiscard]] std::vector<Decoration> decorationsIn(const Line &line);

/// Returns true for a debug record, and for a directive or comment that stands for one in assembly.
[[nodiscard]] bool isDebugRecord(const Line &line);

/// Returns the attributes in the text `attributes #0 = { ... }`.
[[nodiscard]] std::vector<std::string_view> attributesInGroup(std::string_view definition);

} // namespace irscope
