/// The list of binding warnings and pass remarks in the Resources tab.
#pragma once

#include "analysis/resources/warnings.h"
#include "render/theme.h"
#include "workspace/selection.h"

#include <QListWidget>

namespace irscope {

/// A click on an entry goes to its step.
class ResourceNotes : public QListWidget {
public:
    explicit ResourceNotes(Selection &selection);

    /// Lists the warnings, and the remarks on the graph's functions. For a range of steps, lists only remarks
    /// of the passes that rewrite resources. Hides the list if it is empty.
    void present(const ResourceGraph &graph, const std::vector<ResourceWarning> &warnings,
                 const Theme &theme);

private:
    void add(StepIndex step, const QString &heading, const std::string &message, const QColor &colour);
    void addRemarks(const ResourceGraph &graph, const Theme &theme);

    Selection &selection_;
};

} // namespace irscope
