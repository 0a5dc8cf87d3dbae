/// The recorder as a library: it records, in this process, a pipeline that LLVM's PassBuilder has built.
// Qt 6.4's moc cannot parse the standard headers that these include.
#ifndef Q_MOC_RUN
#include "model/module_text.h"
#include "model/trace.h"
#include "worker/llvm/record/diagnostics.h"
#include "worker/llvm/record/instrumentation.h"
#include "worker/llvm/record/recorder.h"
#include "worker/llvm/record/skipping.h"
#include "worker/llvm/record/verifying.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>
#endif

#include <QRegularExpression>
#include <QTest>

using namespace irscope;

namespace {

constexpr const char *input = R"(
define i32 @f(i32 %x) {
  %a = add i32 %x, 0
  ret i32 %a
}
define void @g(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
})";

/// Reports an error, and makes an instruction its own operand.
struct FaultyPass : llvm::PassInfoMixin<FaultyPass> {
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
        module.getContext().emitError("no good");
        llvm::Instruction &add = module.getFunction("f")->front().front();
        add.setOperand(0, &add);
        return llvm::PreservedAnalyses::none();
    }
};

/// A program that hosts the recorder, and keeps the records in a trace.
struct Host : RecordSink {
    void send(const Record &record) override {
        Record copy = record;
        trace.append(copy);
    }
    void fail(const Failure &failure) override { failures << QString::fromStdString(failure.message); }

    void run(const char *pipeline, std::vector<StepKey> skips = {}) {
        llvm::LLVMContext context;
        llvm::SMDiagnostic error;
        const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(input, error, context);
        auto handler = std::make_unique<Diagnostics>(*this);
        Diagnostics &diagnostics = *handler;
        context.setDiagnosticHandler(std::move(handler));

        Tables tables(*this);
        StepWriter writer(tables);
        writer.setSkips(std::move(skips));
        Recorder recorder(*module, tables);
        PassTracker tracker;
        SkippingInstrumentation skipping(context, tracker, writer);
        RecordingInstrumentation recording(*module, tracker, writer, diagnostics, &recorder);
        llvm::PassInstrumentationCallbacks callbacks;
        tracker.registerCallbacks(callbacks);
        skipping.registerCallbacks(callbacks);
        recording.registerCallbacks(callbacks);
        verifyEachStep(recording, *module, [this](const Failure &failure) { fail(failure); });

        llvm::PassBuilder builder(nullptr, {}, std::nullopt, &callbacks);
        llvm::LoopAnalysisManager loops;
        llvm::FunctionAnalysisManager functions;
        llvm::CGSCCAnalysisManager sccs;
        llvm::ModuleAnalysisManager modules;
        builder.registerModuleAnalyses(modules);
        builder.registerCGSCCAnalyses(sccs);
        builder.registerFunctionAnalyses(functions);
        builder.registerLoopAnalyses(loops);
        builder.crossRegisterProxies(loops, functions, sccs, modules);
        llvm::ModulePassManager passes;
        if (pipeline)
            llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
        else
            passes.addPass(FaultyPass());
        PassLayout layout;
        tracker.startPipeline(layout);
        passes.run(*module, modules);
        for (const llvm::Function &function : *module)
            llvm::raw_string_ostream(printed.emplace_back()) << function;
    }

    /// Returns "NODE PASS UNIT STATUS" for each step.
    [[nodiscard]] QStringList steps() const {
        QStringList lines;
        for (StepIndex step{1}; step <= trace.latest(); step = next(step)) {
            const StepKey key = trace.keyOf(step);
            lines << QString::fromStdString(std::to_string(number(key.node)) + ' ' + key.pass + ' ' +
                                            key.unit + ' ' + nameOf(trace[step].status()));
        }
        return lines;
    }

    /// Ignores the numbers of attribute groups, which a trace keeps the same from step to step.
    [[nodiscard]] bool hasText(StepIndex step, const std::string &text) const {
        static const QRegularExpression group("#[0-9]+");
        return QString::fromStdString(moduleText(trace, step))
            .remove(group)
            .contains(QString::fromStdString(text).remove(group));
    }

    Trace trace;
    QStringList failures;
    std::vector<std::string> printed; ///< LLVM's own text of each function after the last pass.
};

} // namespace

class LibraryTest : public QObject {
    Q_OBJECT

private slots:
    void passesAreKnownByNameAndOccurrence() {
        Host host;
        host.run("function(instsimplify,loop(loop-deletion),instsimplify),globaldce");
        QCOMPARE(host.steps(), QStringList({"1 instsimplify f changed", "2 loop-simplify f unchanged",
                                            "3 lcssa f unchanged", "4 instsimplify f unchanged",
                                            "1 instsimplify g unchanged", "2 loop-simplify g unchanged",
                                            "3 lcssa g unchanged", "5 loop-deletion g changed",
                                            "4 instsimplify g unchanged", "6 globaldce [module] unchanged"}));
        QCOMPARE(host.trace[StepIndex{2}].start.runReason, RunReason::LoopSetUp);
        QVERIFY(host.hasText(StepIndex::Input, "ret i32 %a"));
        QVERIFY(host.hasText(StepIndex{1}, "ret i32 %x"));
    }

    void aSkipAppliesToOneOccurrence() {
        Host host;
        host.run("function(instsimplify,instsimplify)", {{NodeId{1}, "instsimplify", "f", 0}});
        QCOMPARE(host.steps(), QStringList({"1 instsimplify f skipped", "2 instsimplify f changed",
                                            "1 instsimplify g unchanged", "2 instsimplify g unchanged"}));
        QCOMPARE(host.trace[StepIndex{4}].start.bisectNumber, 4U);
    }

    void theTextAfterAPresetIsLlvms() {
        Host host;
        host.run("default<O2>");
        QCOMPARE(host.failures, QStringList());
        // The inliner is one pass, however often its adaptors run it.
        const QStringList inlining = host.steps().filter(" inline ");
        QCOMPARE(inlining.size(), 2);
        QCOMPARE(inlining[0].section(' ', 0, 0), inlining[1].section(' ', 0, 0));
        QCOMPARE(host.printed.size(), 2U);
        for (const std::string &function : host.printed)
            QVERIFY2(host.hasText(host.trace.latest(), function),
                     moduleText(host.trace, host.trace.latest()).c_str());
    }

    void failuresAreReportedAndTheHostGoesOn() {
        Host host;
        host.run(nullptr);
        QCOMPARE(host.failures.size(), 2);
        QVERIFY(host.failures[0].contains("no good"));
        QVERIFY(host.failures[1].startsWith("it left invalid IR: in function 'f'"));
        QVERIFY(host.trace[StepIndex{1}].ended);
    }
};

QTEST_GUILESS_MAIN(LibraryTest)
#include "library.moc"
