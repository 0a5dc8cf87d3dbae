#include "document/format/saved.h"

#include "document/document.h"
#include "document/files.h"
#include "io/paths.h"

#include <QFile>
#include <QRegularExpression>

namespace irscope {
namespace {

std::optional<Failure> readInLog(Input &input) {
    if (!input.isLog())
        return std::nullopt;
    QFile file(pathForQt(QString::fromStdString(input.stream)));
    if (!input.stream.empty() && !file.open(QIODevice::ReadOnly))
        return Failure{input.name + ": cannot read it: " + file.errorString().toStdString()};
    if ((file.isOpen() ? file.size() : std::ssize(input.bytes)) > maxSavedLogBytes)
        return Failure{input.name +
                       ": the log is larger than 256 MiB, which is the most that a document holds"};
    if (file.isOpen())
        input.bytes = file.readAll().toStdString();
    return std::nullopt;
}

} // namespace

bool isSavedDocument(const Input &file) {
    if (file.isLog())
        return false;
    if (QString::fromStdString(file.name).endsWith(".irscope", Qt::CaseInsensitive))
        return true;
    // Match an optional byte-order mark and the first key, either as irscope writes it or after sorting.
    static const QRegularExpression start(
        R"re(^[\s\xEF\xBB\xBF\xFE\xFF]*\{\s*"(format"\s*:\s*"irscope|baseline|compiled)")re");
    return start
        .match(QString::fromLatin1(QByteArray::fromStdString(file.bytes.substr(0, 256))).remove(QChar(0)))
        .hasMatch();
}

std::optional<Failure> writeSaved(const QString &path, SavedDocument saved) {
    std::optional<Failure> failure = readInLog(saved.input);
    if (!failure && saved.baseline)
        failure = readInLog(saved.baseline->input);
    if (failure)
        return failure;
    const QByteArray text = serialize(saved);
    if (text.size() > maxInputBytes)
        return Failure{path.toStdString() + ": the document would be larger than 1 GiB, which is the limit"};
    return writeFiles({{path, std::string_view(text.constData(), text.size())}});
}

SavedRun takeRun(SavedDocument &saved) {
    return {std::move(saved.input), std::move(saved.settings)};
}

void putRun(SavedDocument &saved, SavedRun run) {
    saved.input = std::move(run.input);
    saved.settings = std::move(run.settings);
}

SavedRun runOf(const Document &document) {
    return {document.inputFor(document.settings()), document.settings()};
}

} // namespace irscope
