/// Reads the log of `spirv-opt --print-all`, which has the module before each pass and after the last.
#include "protocol/input_detection.h"
#include "worker/log/log.h"
#include "worker/spirv/dumps.h"
#include "worker/spirv/recorder.h"
#include "worker/writer/step_writer.h"

namespace irscope::log {
namespace {

using llvm::StringRef;

class SpirvLogReader {
public:
    explicit SpirvLogReader(Log &log) : log_(log) {}

    [[noreturn]] void run() {
        while (const std::optional<std::string_view> first = log_.lines.next()) {
            const std::string banner(*first);
            const std::uint64_t line = log_.lines.number();
            const std::string section = textUpToBanner();
            std::string_view rest = section;
            const StringRef dump = spirv::takeDump(rest);
            if (rest.empty() && !dump.ends_with("OpFunctionEnd\n")) {
                log_.warnOfCutDump(line);
                continue;
            }
            record(dump, line);
            if (StringRef pass = banner; pass.consume_front("; IR before pass "))
                begin(pass.split('=').first);
            if (const StringRef printed = StringRef(rest).trim(); !printed.empty())
                log_.output += printed.str() + '\n';
            log_.reportProgress();
        }
        if (!log_.hasCode)
            log_.channel.finish(Failure{log_.input.name + ": this log has no whole dump of any code"});
        if (steps_.isInStep())
            log_.output += "The log has no dump after this pass.\n";
        endStep();
        log_.channel.finish(record::Done{});
    }

private:
    std::string textUpToBanner() {
        std::string text;
        while (const std::optional<std::string_view> line = log_.lines.next()) {
            if (isSpirvBanner(*line)) {
                log_.lines.unread();
                break;
            }
            text.append(*line).push_back('\n');
        }
        return text;
    }

    void begin(StringRef pass) {
        pass_ = pass;
        steps_.begin(log_.ownStep(pass_.c_str()));
    }

    void endStep() {
        if (!log_.output.empty())
            log_.channel.send(record::Output{std::exchange(log_.output, {})});
        if (steps_.isInStep())
            steps_.end({});
    }

    void record(StringRef dump, std::uint64_t line) {
        const bool isNextModule = log_.hasCode && !steps_.isInStep();
        if (isNextModule) {
            begin("[next module]");
            numbering_ = {};
        }
        if (std::exchange(lastDump_, dump.str()) != dump || !log_.hasCode)
            recorder_.record(assemble(numbering_.numbered(dump), line), isNextModule || pass_ == "compact-ids"
                                                                            ? spirv::Numbering::Renewed
                                                                            : spirv::Numbering::Kept);
        log_.hasCode = true;
        endStep();
    }

    /// A newer compiler may print what only a newer SPIRV-Tools knows.
    spirv::Words assemble(const std::string &text, std::uint64_t line) {
        spirv::Assembled assembled = spirv::tools().assemble(text, "", spirv::NumericIds::Preserved);
        if (!assembled.error.empty())
            if (std::unique_ptr<const spirv::Tools> newer = spirv::findNewerTools()) {
                spirv::useTools(std::move(newer));
                assembled = spirv::tools().assemble(text, "", spirv::NumericIds::Preserved);
            }
        if (assembled.error.empty())
            return std::move(assembled.words);
        endStep();
        log_.channel.finish(Failure{log_.locationOf(line + assembled.line) + spirv::tools().description() +
                                    " cannot read this dump: " + assembled.error});
    }

    Log &log_;
    StepWriter steps_{log_.tables};
    spirv::SourceLocations locations_{log_.tables};
    spirv::Recorder recorder_{log_.tables, {}, &locations_};
    spirv::DumpNumbering numbering_;
    std::string pass_;
    std::string lastDump_;
};

} // namespace

void readSpirv(Log &log) {
    SpirvLogReader(log).run();
}

} // namespace irscope::log
