/// Decodes a file for the editor, and encodes the edited text as the file was encoded.
#pragma once

#include <QString>
#include <QStringConverter>

#include <optional>
#include <vector>

namespace irscope {

struct TextFormat {
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    std::string byteOrderMark;
    QString lineEnd = "\n"; ///< The most frequent one, which new lines get.
    /// If the file mixes line ends: its decoded text, and the end of each line.
    QString original;
    QStringList lineEnds;
};

struct DecodedText {
    QString text; ///< Its lines end in "\n".
    TextFormat format;
};

/// Takes UTF-8, or UTF-16 with a byte-order mark, and any other text as Latin-1. Returns nothing for a binary
/// file.
[[nodiscard]] std::optional<DecodedText> decodeText(std::string_view bytes);

/// Decodes UTF-8, or the encoding that a byte-order mark names. Line ends stay as they are.
[[nodiscard]] QString decodeUnicode(const QByteArray &bytes);

/// In Latin-1, a character that it lacks is written in UTF-8, which compilers read.
[[nodiscard]] std::string encodeText(const QString &text, const TextFormat &format);

/// The longest line that an editor takes. Qt lays a whole line out again after each key.
constexpr qsizetype maxLineLength = 20'000;

/// Cuts the lines that are too long to lay out. Returns true if there were any.
bool cutLongLines(QString &text);

/// Returns each line's index in `before`, or -1 for a new line of `after`. A changed line keeps its index.
[[nodiscard]] std::vector<int> matchLines(const QString &before, const QString &after);

} // namespace irscope
