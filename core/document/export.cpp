#include "document/export.h"

#include "document/files.h"
#include "document/protected_files.h"
#include "document/reflection.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <elf.h>

namespace irscope {
namespace {

QString pathFor(const QString &path, const std::string &kernel) {
    // A name from a module must not lead to another folder.
    static const QRegularExpression unsafe("[/\\\\\\x00-\\x1f]");
    const QString suffix = QFileInfo(path).suffix();
    return path.chopped(suffix.size()) + QString::fromStdString(kernel).replace(unsafe, "_") + '.' + suffix;
}

/// Returns true for a program or a shared library in the ELF, Mach-O or PE format.
bool isLinked(std::string_view bytes) {
    constexpr std::size_t headerSize = 18;
    if (bytes.size() < headerSize)
        return false;
    if (bytes.starts_with("\177ELF")) {
        const char type =
            bytes[bytes[EI_DATA] == ELFDATA2MSB ? 17 : 16]; // e_type, in the byte order of the file.
        return type == ET_EXEC || type == ET_DYN;
    }
    constexpr char machObject = 1;
    return bytes.starts_with("MZ") || (bytes.starts_with("\xCF\xFA\xED\xFE") && bytes[12] != machObject);
}

Result<std::vector<WrittenFile>> write(const Run &run, const ExportOptions &options) {
    if (run.failure())
        return *run.failure();
    std::vector<FileContent> files;
    QStringList names;
    for (const record::Exported &module : run.exportedFiles()) {
        files.push_back({run.exportedFiles().size() > 1 ? pathFor(options.path, module.kernel) : options.path,
                         module.bytes, isLinked(module.bytes)});
        names << QFileInfo(files.back().path).fileName();
    }
    const std::string json = reflectionOf(run.exportedFiles(), names);
    if (!options.reflectionPath.isEmpty())
        files.push_back({options.reflectionPath, json});
    if (const std::optional<Failure> failure = writeFiles(files))
        return *failure;
    std::vector<WrittenFile> written;
    written.reserve(files.size());
    for (const FileContent &file : files)
        written.push_back({file.path, std::ssize(file.bytes)});
    return written;
}

} // namespace

Result<std::unique_ptr<Run>> startExport(const Document &document, const ExportOptions &options,
                                         std::function<void(Result<std::vector<WrittenFile>>)> done) {
    const Result<ExportFormat> format = exportFormatOf(options.path, document.settings());
    if (!format)
        return format.failure();
    const bool reflects = !options.reflectionPath.isEmpty();
    if ((reflects || !options.kernel.empty()) && *format != ExportFormat::Spirv &&
        *format != ExportFormat::SpirvText)
        return Failure{options.path.toStdString() + ": only a .spv or .spvasm file can " +
                           (reflects ? "be reflected" : "be made of one kernel"),
                       Failure::Kind::Usage};
    std::unique_ptr<Run> run = document.exportAt(options.step, *format, options.kernel);
    QObject::connect(run.get(), &Run::dependenciesFound,
                     [read = std::make_shared<ProtectedFiles>()](const std::vector<std::string> &files) {
                         QStringList paths;
                         for (const std::string &file : files)
                             paths << QString::fromStdString(file);
                         read->set(paths);
                     });
    QObject::connect(run.get(), &Run::finished,
                     [&run = *run, options, done = std::move(done)] { done(write(run, options)); });
    return run;
}

} // namespace irscope
