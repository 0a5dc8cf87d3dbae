#include "document/files.h"

#include "pipeline/glslang.h"

#include <QFile>
#include <QFileInfo>
#include <QHash>
#include <QSaveFile>

#include <deque>

namespace irscope {
namespace {

Input::Format formatOf(const QString &path) {
    using enum Input::Format;
    static const QHash<QString, Input::Format> formats = {
        {"c", C},    {"i", C},       {"cpp", Cxx},   {"cc", Cxx},       {"cxx", Cxx},  {"c++", Cxx},
        {"ii", Cxx}, {"cl", OpenCl}, {"spv", Spirv}, {"spvasm", Spirv}, {"glsl", Glsl}};
    return formats.value(QFileInfo(path).suffix().toLower(),
                         shaderStageOf(path.toStdString()).empty() ? Ir : Glsl);
}

} // namespace

Result<Input> readInput(const QString &path) {
    const bool piped = path == "-";
    const std::string name = piped ? "<stdin>" : path.toStdString();
    const Failure tooLarge{name + ": the file is larger than 1 GiB, which is the limit"};
    if (QFileInfo(path).isDir())
        return Failure{name + ": this is a folder, not a file"};
    QFile file(path);
    if (!(piped ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return Failure{name + ": cannot read it: " + file.errorString().toStdString()};
    if (file.size() > largestInput)
        return tooLarge;

    const bool isRegular = !piped && QFileInfo(path).isFile();
    Input input{name, isRegular ? QFileInfo(path).absoluteFilePath().toStdString() : "", formatOf(path)};
    // A pipe has no size to ask for.
    for (QByteArray chunk; !(chunk = file.read(1 << 20)).isEmpty();) {
        input.bytes.append(chunk.constData(), chunk.size());
        if (std::ssize(input.bytes) > largestInput)
            return tooLarge;
    }
    return input;
}

Result<ExportFormat> exportFormatOf(const QString &path) {
    using enum ExportFormat;
    static const QHash<QString, ExportFormat> formats = {
        {"ll", Text},    {"bc", Bitcode}, {"s", Assembly},      {"o", Object},
        {"obj", Object}, {"spv", Spirv},  {"spvasm", SpirvText}};
    const ExportFormat format = formats.value(QFileInfo(path).suffix().toLower(), None);
    if (format == None)
        return Failure{path.toStdString() +
                           ": the extension names the format: use .ll, .bc, .s, .o, .spv or .spvasm",
                       Failure::Kind::Usage};
    return format;
}

std::optional<Failure> writeFile(const QString &path, const std::string &bytes) {
    return writeFiles({{path, bytes}});
}

std::optional<Failure> writeFiles(const std::vector<FileContent> &files) {
    const auto failure = [](const QSaveFile &file) {
        return Failure{file.fileName().toStdString() +
                       ": cannot write it: " + file.errorString().toStdString()};
    };
    std::deque<QSaveFile> drafts;
    for (const auto &[path, bytes] : files) {
        if (std::ranges::count(files, path, &FileContent::path) > 1)
            return Failure{path.toStdString() + ": two of the files would have this name"};
        QSaveFile &file = drafts.emplace_back(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), qint64(bytes.size())) < 0 ||
            !file.flush())
            return failure(file);
    }
    for (QSaveFile &file : drafts)
        if (!file.commit())
            return failure(file);
    return std::nullopt;
}

} // namespace irscope
