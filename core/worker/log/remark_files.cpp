#include "worker/log/remark_files.h"

#include "protocol/input_detection.h"
#include "worker/log/line_reader.h"
#include "worker/log/saved_remark.h"
#include "worker/writer/tables.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Demangle/Demangle.h>

#include <filesystem>

namespace irscope::log {
namespace {

namespace fs = std::filesystem;

class RemarkReader {
public:
    RemarkReader(const Input &input, Channel &channel)
        : channel_(channel), lines_(input), name_(input.name), folder_(fs::path(input.path).parent_path()) {}

    [[noreturn]] void run() {
        std::string document;
        std::uint64_t firstLine = 1;
        while (const std::optional<std::string_view> line = lines_.next()) {
            const bool startsFile = line->starts_with(remarkFileMark);
            if (startsFile || line->starts_with("--- ")) {
                parse(std::exchange(document, {}), firstLine);
                firstLine = lines_.number();
            }
            if (startsFile)
                startFile(line->substr(remarkFileMark.size()));
            else if (!document.empty() || line->starts_with("--- "))
                document.append(*line).push_back('\n');
        }
        if (!lines_.error().empty())
            channel_.finish(Failure{name_ + ": cannot read it: " + lines_.error()});
        parse(document, firstLine);
        send();
    }

private:
    void startFile(std::string_view path) {
        name_ = path;
        folder_ = fs::path(path).parent_path();
        linesBefore_ = lines_.number();
        paths_.clear();
    }

    /// Each remark is parsed alone, so that an error can name its line.
    void parse(const std::string &document, std::uint64_t firstLine) {
        if (document.empty())
            return;
        const Result<SavedRemark> parsed = parseRemark(document);
        if (!parsed)
            channel_.finish(
                Failure{name_ + ':' + std::to_string(firstLine - linesBefore_) +
                        ": error: the remark that starts here cannot be read: " + parsed.failure().message});
        add(*parsed);
    }

    /// A file's name is relative to where the compiler ran, which is usually a folder above its output.
    SourcePosition positionOf(const std::optional<SavedRemark::Location> &location) {
        if (!location)
            return {};
        const auto [known, isNew] = paths_.try_emplace(location->file);
        if (isNew) {
            const fs::path name = location->file;
            fs::path folder = folder_;
            for (std::error_code error; !fs::exists(folder / name, error) && !folder.empty();)
                folder = folder.has_relative_path() ? folder.parent_path() : fs::path();
            known->second = {tables_.intern(name.string()),
                             tables_.intern((folder / name).lexically_normal().string())};
        }
        return {known->second.file, known->second.path, location->line, location->column};
    }

    void add(const SavedRemark &saved) {
        Remark &remark = remarks_.emplace_back(Remark{.kind = saved.kind,
                                                      .function = saved.function,
                                                      .name = saved.name,
                                                      .functionId = idOf(saved.function),
                                                      .pass = tables_.intern(saved.pass),
                                                      .position = positionOf(saved.location),
                                                      .hotness = saved.hotness,
                                                      .fromLlvm = true});
        for (const SavedRemark::Argument &argument : saved.arguments) {
            remark.addArgument(tables_.intern(argument.key), argument.value, positionOf(argument.location));
            if (argument.key == "Callee" && saved.kind == Remark::Kind::Passed)
                idOf(argument.value);
        }
    }

    /// Sends a function the first time that it is named. It has a header and no blocks.
    ValueId idOf(llvm::StringRef name) {
        ValueId &id = functions_[name];
        if (id != ValueId::None)
            return id;
        order_.members.push_back(id = tables_.newId());
        const std::string demangled = llvm::demangle(name);
        const LineTemplate header{
            LineKind::Header, " ; a file of remarks has no code", {{0, Placeholder::Kind::Global}}};
        channel_.send(
            Version{.id = id,
                    .name = tables_.intern(name),
                    .demangled = demangled == name ? TextId::Empty : tables_.intern(demangled),
                    .headerLines = {tables_.add(Instruction{
                        .id = id, .lineTemplate = tables_.intern(header), .operands = {number(id)}})}});
        return id;
    }

    /// The remarks that one pass has made in a row on one function are a step.
    [[noreturn]] void send() {
        channel_.send(order_);
        const Remark *first = nullptr;
        for (const Remark &remark : remarks_) {
            if (!first || first->pass != remark.pass || first->functionId != remark.functionId) {
                if (std::exchange(first, &remark))
                    channel_.send(record::StepEnd{});
                channel_.send(StepStart{.pass = remark.pass,
                                        .level = Level::Function,
                                        .unit = tables_.intern(remark.function),
                                        .functions = {remark.functionId},
                                        .runReason = RunReason::Logged});
            }
            channel_.send(remark);
        }
        channel_.send(record::StepEnd{});
        channel_.finish(record::Done{});
    }

    Channel &channel_;
    LineReader lines_;
    Tables tables_{channel_};
    std::string name_; ///< Of the file that is being read.
    fs::path folder_;
    std::uint64_t linesBefore_ = 0;
    llvm::StringMap<SourcePosition> paths_;
    llvm::StringMap<ValueId> functions_;
    record::ModuleOrder order_;
    std::deque<Remark> remarks_;
};

} // namespace

bool holdsRemarks(const Input &input) {
    LineReader lines(input);
    std::optional<std::string_view> line = lines.next();
    while (line && (line->empty() || line->starts_with(remarkFileMark)))
        line = lines.next();
    return line && startsRemark(*line);
}

void readRemarks(const Input &input, Channel &channel) {
    RemarkReader(input, channel).run();
}

} // namespace irscope::log
