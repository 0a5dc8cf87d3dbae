#include "document/log_folder.h"

#include "base/file_names.h"
#include "base/text.h"
#include "document/files.h"
#include "document/text_format.h"
#include "io/paths.h"
#include "protocol/input_detection.h"

#include <QFile>
#include <QRegularExpression>

#include <filesystem>
#include <map>

namespace irscope {
namespace {

namespace fs = std::filesystem;

/// A sort key that orders dumps as their passes ran. Each entry is a counter, and a path that breaks ties.
using Position = std::vector<std::pair<qulonglong, std::string>>;

/// Returns nothing for a file that is no dump.
///
/// LLVM's names start with the pass's number. MLIR's have a counter for each operation from the module down
/// to the one that was dumped, each of which has a folder. A nested dump follows the dump whose counter it
/// has.
std::optional<Position> positionOf(const fs::path &path) {
    static const QRegularExpression ofLlvm(R"(\A(\d+)-.*-(?:(before)|after|invalidated)\.ll\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression ofMlir(R"(\A((?:\d+_)+).*\.mlir\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QString name = QString::fromStdString(path.filename());
    if (const QRegularExpressionMatch match = ofLlvm.match(name); match.hasMatch())
        return Position{
            {0, path.parent_path()}, {match.captured(1).toULongLong(), ""}, {!match.hasCaptured(2), ""}};
    const QStringList counters = ofMlir.match(name).captured(1).split('_', Qt::SkipEmptyParts);
    if (counters.isEmpty())
        return std::nullopt;
    Position position;
    fs::path folder = path;
    for (qsizetype i = counters.size(); i-- > 0;) {
        position.insert(position.begin(), {counters[i].toULongLong(), folder == path ? "" : folder.string()});
        folder = folder.parent_path();
    }
    position.insert(position.begin(), {0, folder});
    return position;
}

} // namespace

Result<Input> readLogFolder(const QString &folder) {
    Input input{folder.toStdString(), absolutePath(folder).toStdString(), Input::Format::Log};
    std::multimap<Position, fs::path> remarks;
    std::multimap<Position, fs::path> dumps;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(unescapeNonUtf8(input.path),
                                                fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::end(entry); entry.increment(error)) {
        if (std::error_code ignored; !entry->is_regular_file(ignored))
            continue;
        if (lowerCase(entry->path().filename()).ends_with(".opt.yaml"))
            remarks.emplace(Position{{0, entry->path()}}, entry->path());
        else if (std::optional<Position> position = positionOf(entry->path()))
            dumps.emplace(std::move(*position), entry->path());
    }

    for (const auto &[position, path] : remarks.empty() ? dumps : remarks) {
        const QString name = escapeNonUtf8(path.string());
        QFile file(pathForQt(name));
        if (!file.open(QIODevice::ReadOnly))
            return Failure{name.toStdString() + ": cannot read it: " + file.errorString().toStdString()};
        if (std::ssize(input.bytes) + file.size() > maxInputBytes)
            return Failure{input.name + ": its files of " + (remarks.empty() ? "dumps" : "remarks") +
                           " are larger than 1 GiB together, which is the limit"};
        const QByteArray bytes = file.readAll();
        if (bytes.isEmpty())
            continue;
        if (!remarks.empty())
            input.bytes.append(remarkFileMark).append(path.string() + '\n');
        input.bytes += decodeUnicode(bytes).toStdString();
        if (!input.bytes.ends_with('\n'))
            input.bytes += '\n';
    }
    if (input.bytes.empty())
        return Failure{input.name + ": this is a folder, not a file, and it holds no compile_commands.json, "
                                    "no .opt.yaml file with remarks, and no dumps of LLVM or MLIR"};
    return input;
}

} // namespace irscope
