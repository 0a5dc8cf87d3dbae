#include "document/text_format.h"

#include "base/subsequence.h"

#include <QHash>
#include <QStringDecoder>
#include <QStringEncoder>

namespace irscope {
namespace {

void takeLineEnds(DecodedText &decoded) {
    QString &text = decoded.text;
    if (!text.contains('\r'))
        return;
    const QStringList kinds = {"\n", "\r\n", "\r"};
    QStringList ends;
    for (qsizetype at = 0; at < text.size(); ++at)
        if (text[at] == '\n' || text[at] == '\r') {
            ends << kinds[text[at] == '\n' ? 0 : QStringView(text).mid(at, 2) == kinds[1] ? 1 : 2];
            at += ends.back().size() - 1;
        }
    text.replace("\r\n", "\n").replace('\r', '\n');
    TextFormat &format = decoded.format;
    format.lineEnd =
        *std::ranges::max_element(kinds, {}, [&](const QString &kind) { return ends.count(kind); });
    if (ends.count(format.lineEnd) != ends.size()) {
        format.original = text;
        format.lineEnds = std::move(ends);
    }
}

QString withLineEnds(QString text, const TextFormat &format) {
    if (format.lineEnds.isEmpty())
        return format.lineEnd == "\n" ? text : text.replace('\n', format.lineEnd);
    const std::vector<int> old = matchLines(format.original, text);
    const QList<QStringView> lines = QStringView(text).split('\n');
    QString joined;
    for (qsizetype index = 0; index + 1 < lines.size(); ++index)
        joined.append(lines[index]).append(format.lineEnds.value(old[index], format.lineEnd));
    return joined.append(lines.back());
}

std::string toLatin1(const QString &text) {
    std::string bytes;
    for (const char32_t character : text.toUcs4())
        if (character <= 0xFF)
            bytes += static_cast<char>(character);
        else
            bytes += QString::fromUcs4(&character, 1).toStdString();
    return bytes;
}

std::vector<std::uint64_t> hashesOfLines(const QString &text) {
    std::vector<std::uint64_t> hashes;
    for (const QStringView line : QStringView(text).split('\n'))
        hashes.push_back(qHash(line));
    return hashes;
}

} // namespace

std::optional<DecodedText> decodeText(std::string_view bytes) {
    DecodedText decoded;
    TextFormat &format = decoded.format;
    for (const auto &[mark, encoding] : {std::pair("\xEF\xBB\xBF", QStringConverter::Utf8),
                                         {"\xFF\xFE", QStringConverter::Utf16LE},
                                         {"\xFE\xFF", QStringConverter::Utf16BE}})
        if (bytes.starts_with(mark))
            format = {encoding, mark};
    const QByteArrayView rest(bytes.substr(format.byteOrderMark.size()));
    QStringDecoder decoder(format.encoding,
                           QStringConverter::Flag::Stateless | QStringConverter::Flag::ConvertInitialBom);
    decoded.text = decoder(rest);
    if (decoder.hasError() && format.encoding == QStringConverter::Utf8) {
        format.encoding = QStringConverter::Latin1;
        decoded.text = QString::fromLatin1(rest);
    }
    if (decoded.text.contains(QChar(0)))
        return std::nullopt;
    takeLineEnds(decoded);
    return decoded;
}

QString decodeUnicode(const QByteArray &bytes) {
    QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8));
    return decoder(bytes);
}

std::string encodeText(const QString &text, const TextFormat &format) {
    const QString whole = withLineEnds(text, format);
    if (format.encoding == QStringConverter::Latin1)
        return format.byteOrderMark + toLatin1(whole);
    QStringEncoder encoder(format.encoding, QStringConverter::Flag::Stateless);
    return format.byteOrderMark + QByteArray(encoder(whole)).toStdString();
}

bool cutLongLines(QString &text) {
    const QList<QStringView> lines = QStringView(text).split('\n');
    if (std::ranges::none_of(lines, [](QStringView line) { return line.size() > maxLineLength; }))
        return false;
    QString cut;
    for (const QStringView line : lines)
        cut.append(line.left(maxLineLength)).append(line.size() > maxLineLength ? "…\n" : "\n");
    text = cut.chopped(1);
    return true;
}

std::vector<int> matchLines(const QString &before, const QString &after) {
    const std::vector<std::uint64_t> old = hashesOfLines(before);
    const std::vector<std::uint64_t> now = hashesOfLines(after);
    std::vector<std::pair<int, int>> common = commonSubsequence(old, now);
    common.emplace_back(static_cast<int>(old.size()), static_cast<int>(now.size()));
    std::vector<int> matched(now.size() + 1, -1);
    int from = 0;
    int to = 0;
    for (const auto &[inOld, inNow] : common) {
        while (from < inOld && to < inNow)
            matched[to++] = from++;
        matched[inNow] = inOld;
        from = inOld + 1;
        to = inNow + 1;
    }
    matched.pop_back();
    return matched;
}

} // namespace irscope
