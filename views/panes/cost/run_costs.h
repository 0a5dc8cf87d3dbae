/// Measures the code of the run and of its baseline in the background, for the views that ask.
#pragma once

#include "document/measuring.h"
#include "workspace/selection.h"

#include <map>

namespace irscope {

enum class CostSide : bool { Run, Baseline };

class RunCosts : public QObject {
    Q_OBJECT

public:
    RunCosts(const Document &document, const Selection &selection);

    /// Returns the costs of the function with this name, or of all for an empty name; the result may hold
    /// more. If they are not known yet, returns null and starts measuring, in place of the side's last such
    /// request.
    [[nodiscard]] const Result<Costs> *find(CostSide side, const std::string &function,
                                            StepIndex step = lastStep);
    /// Returns a text such as "+212 bytes, 1.8 times the cycles" for the selected function, once that is
    /// known. Only runs that went on to assembly have one.
    [[nodiscard]] QString changeFromBaseline();
    /// Returns the name of the selected function on one side.
    [[nodiscard]] std::string selectedFunction(CostSide side) const;
    /// Returns the recipe that repeats a side's run; nothing while it is running, or if it has failed.
    [[nodiscard]] std::optional<RunRecipe> recipeOf(CostSide side) const;
    [[nodiscard]] bool isBusy() const;

signals:
    void changed();

private:
    using Key = std::tuple<CostSide, std::string, StepIndex>;

    struct Request {
        Key key;
        bool isStarted = false;
        Task<Result<Costs>> task;
    };

    [[nodiscard]] const Trace *finishedTrace(CostSide side) const;
    void forget(CostSide side);
    void startRequests();

    const Document &document_;
    const Selection &selection_;
    const Baseline *baseline_ = nullptr;
    std::map<Key, Result<Costs>> known_;
    /// For each side, the latest request for one function, and the latest for all.
    std::map<std::pair<CostSide, bool>, Request> requests_;
    QTimer pause_; ///< While the user types or steps, nothing is started.
};

} // namespace irscope
