#include "worker/llvm/record/diagnostics.h"

#include "worker/llvm/record/recorder.h"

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
    return loadsInRun_ < mostInRun || loadsInStep_ < thenInEachStep ||
           options_.isMissedOptRemarkEnabled("gvn");
}

bool Diagnostics::isMissedOptRemarkEnabled(llvm::StringRef pass) const {
    return (recorder_ && pass == "gvn" && wantsMoreLoads()) || options_.isMissedOptRemarkEnabled(pass);
}

bool Diagnostics::isAskedFor(const llvm::DiagnosticInfoOptimizationBase &remark) const {
    if (!options_.isAnyRemarkEnabled() || remark.isVerbose())
        return false;
    return remark.isMissed() ? options_.isMissedOptRemarkEnabled(remark.getPassName()) : remark.isEnabled();
}

bool Diagnostics::handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) {
    if (diagnostic.getSeverity() == llvm::DS_Remark) {
        const auto *remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic);
        if (remark && isAskedFor(*remark))
            llvm::errs() << "remark: " << remark->getLocationStr() << ": " << remark->getMsg() << '\n';
        if (!remark || !recorder_)
            return true;
        Remark record{.kind = remark->isPassed()   ? Remark::Kind::Passed
                              : remark->isMissed() ? Remark::Kind::Missed
                                                   : Remark::Kind::Analysis,
                      .function = remark->getFunction().getName().str(),
                      .message = remark->getMsg(),
                      .name = remark->getRemarkName().str(),
                      .line = remark->getLocation().getLine(),
                      .column = remark->getLocation().getColumn(),
                      .fromLlvm = !inOwnPass_};
        if (const auto *onIr = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(remark))
            recorder_->locateRemark(record, *onIr);
        sink_.send(record);
        if (record.name == "LoadClobbered") {
            ++loadsInRun_;
            ++loadsInStep_;
            if (!wantsMoreLoads())
                sink_.send(Remark{.kind = Remark::Kind::Analysis,
                                  .function = record.function,
                                  .message = "further loads are not explained, to save time; isolate the "
                                             "function, or give the LLVM option -pass-remarks-missed=gvn",
                                  .name = "MoreLoads",
                                  .functionId = record.functionId,
                                  .fromLlvm = true});
        }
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
