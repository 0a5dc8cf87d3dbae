/// The inspector's Analysis page: what LLVM's analyses and the run's remarks say about the selected value.
#pragma once

#include "client/background.h"
#include "document/module_at_step.h"
#include "views/widgets/facts_view.h"

namespace irscope {

class AnalysisPage : public FactsView {
public:
    AnalysisPage(const Document &document, Selection &selection, const Appearance &appearance);

    [[nodiscard]] bool isBusy() const;

protected:
    void showEvent(QShowEvent *event) override;

private:
    /// What the page is about.
    struct Subject {
        ValueId function{};
        ValueId value{}; ///< Equals `function` if no value in it is selected.
        StepIndex step{};
        std::vector<ValueId> sourceLine; ///< The instructions of the source line, if that was clicked.
        bool isRunOver = false;
        bool operator==(const Subject &) const = default;
    };

    [[nodiscard]] Subject findSubject() const;
    void refresh();
    /// Reads the trace in the background. `loopHeader` is that of the loop around the value, once it is
    /// known.
    void readTrace(ValueId loopHeader = ValueId::None);
    void ask();
    void answered(const FunctionLocals &locals, LocalIndex other, const Result<Explanation> &answer);
    void showAll();

    const Document &document_;
    Selection &selection_;
    QTimer refreshing_;
    QTimer asking_; ///< Stepping by key must not start a run for each step.
    Subject subject_;
    std::unique_ptr<ModuleAtStep> module_;
    std::optional<SourceMap> sources_;
    /// The last two values that were selected and can alias, the latest first.
    std::array<ValueId, 2> accesses_{};
    Job<Facts> reading_;
    Facts fromTrace_;
    Facts fromLlvm_;
    QString note_;
};

} // namespace irscope
