/// The list of binding warnings and pass remarks in the Resources tab.
#pragma once

#include "analysis/resources/warnings.h"
#include "views/widgets/appearance.h"
#include "workspace/selection.h"

#include <QListWidget>

namespace irscope {

/// A click on an entry goes to its step.
class ResourceNotes : public QListWidget {
public:
    ResourceNotes(Selection &selection, const Appearance &appearance);

    /// Lists the warnings, and the remarks on the graph's functions. For a range of steps up to `last`, lists
    /// only remarks of the passes that rewrite resources. Hides the list if it is empty.
    void present(const ResourceGraph &graph, const std::vector<ResourceWarning> &warnings, StepIndex last);

private:
    void add(StepIndex step, const QString &heading, const std::string &message, const QColor &colour);
    void addRemarks(const ResourceGraph &graph, StepIndex last, const Theme &theme);

    Selection &selection_;
    const Appearance &appearance_;
};

} // namespace irscope
