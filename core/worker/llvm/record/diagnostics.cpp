#include "worker/llvm/record/diagnostics.h"

#include "worker/llvm/record/recorder.h"
#include "worker/writer/tables.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/raw_ostream.h>

namespace irscope {

void Diagnostics::startStep(bool isOwn) {
    inOwnPass_ = isOwn;
    loadsInStep_ = 0;
}

/// Limits gvn's remarks on loads: they take longer than its work, and can number hundreds of thousands.
bool Diagnostics::wantsMoreLoads() const {
    constexpr std::uint32_t mostInRun = 3000;
    constexpr std::uint32_t thenInEachStep = 10;
    return wantsAll_ || loadsInRun_ < mostInRun || loadsInStep_ < thenInEachStep ||
           options_.isMissedOptRemarkEnabled("gvn");
}

bool Diagnostics::isMissedOptRemarkEnabled(llvm::StringRef pass) const {
    if (!recorder_ || options_.isMissedOptRemarkEnabled(pass))
        return options_.isMissedOptRemarkEnabled(pass);
    // The inliner would compute costs in full if this were enabled, which it does not for clang's record.
    if (wantsAll_)
        return pass != "inline";
    return pass == "gvn" ? wantsMoreLoads() : pass == "loop-vectorize" || pass == "regalloc";
}

SourcePosition Diagnostics::positionOf(const llvm::DiagnosticLocation &location) {
    if (!location.isValid())
        return {};
    const auto [known, isNew] = files_.try_emplace(location.getRelativePath().begin());
    if (Tables &tables = recorder_->tables(); isNew)
        known->second = {tables.intern(location.getRelativePath()),
                         tables.intern(location.getAbsolutePath())};
    return {known->second.file, known->second.path, location.getLine(), location.getColumn()};
}

void Diagnostics::record(const llvm::DiagnosticInfoOptimizationBase &source) {
    Tables &tables = recorder_->tables();
    const bool isMissed = source.isMissed() || llvm::isa<llvm::DiagnosticInfoOptimizationFailure>(source);
    Remark remark{.kind = source.isPassed() ? Remark::Kind::Passed
                          : isMissed        ? Remark::Kind::Missed
                                            : Remark::Kind::Analysis,
                  .function = source.getFunction().getName().str(),
                  .name = source.getRemarkName().str(),
                  .pass = tables.intern(source.getPassName()),
                  .position = positionOf(source.getLocation()),
                  .hotness = source.getHotness().value_or(0),
                  .fromLlvm = !inOwnPass_};
    // The further arguments of irscope's own remarks only say which instruction is meant.
    for (const auto &argument : source.getArgs().take_front(inOwnPass_ ? 1 : SIZE_MAX))
        remark.addArgument(tables.intern(argument.Key), argument.Val, positionOf(argument.Loc));
    recorder_->locateRemark(remark, source);
    if (locateInMachineCode)
        locateInMachineCode(remark, source);
    sink_.send(remark);
    if (remark.name != "LoadClobbered")
        return;
    ++loadsInRun_;
    ++loadsInStep_;
    if (!wantsMoreLoads())
        sink_.send(Remark{.kind = Remark::Kind::Analysis,
                          .function = remark.function,
                          .message = "further loads have no remark, to save time; the inspector says what "
                                     "clobbers each, and irscope-cli remarks lists all",
                          .name = "MoreLoads",
                          .functionId = remark.functionId,
                          .pass = remark.pass,
                          .fromLlvm = true});
}

bool Diagnostics::isAskedFor(const llvm::DiagnosticInfoOptimizationBase &remark) const {
    if (!options_.isAnyRemarkEnabled() || remark.isVerbose())
        return false;
    return remark.isMissed() ? options_.isMissedOptRemarkEnabled(remark.getPassName()) : remark.isEnabled();
}

bool Diagnostics::handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) {
    // These kinds include the warning that a loop was not transformed as its pragma asks.
    const auto *remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic);
    if (remark && recorder_)
        record(*remark);
    if (diagnostic.getSeverity() == llvm::DS_Remark) {
        if (remark && isAskedFor(*remark))
            llvm::errs() << "remark: " << remark->getLocationStr() << ": " << remark->getMsg() << '\n';
        return true;
    }
    std::string message;
    llvm::raw_string_ostream stream(message);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    if (diagnostic.getSeverity() == llvm::DS_Error)
        sink_.fail({llvm::StringRef(message).rtrim().str()});
    else
        llvm::errs() << (diagnostic.getSeverity() == llvm::DS_Warning ? "warning: " : "note: ") << message
                     << '\n';
    return true;
}

} // namespace irscope
