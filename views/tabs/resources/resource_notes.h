/// The list of warnings about bindings, and of what the passes said they did or would not do.
#pragma once

#include "analysis/resources/warnings.h"
#include "render/theme.h"
#include "workspace/selection.h"

#include <QListWidget>

namespace irscope {

/// A click on an entry goes to its step.
class ResourceNotes : public QListWidget {
    Q_OBJECT

public:
    explicit ResourceNotes(Selection &selection);

    /// Has the remarks on the graph's functions: all of a single step's, and of several steps those of the
    /// passes that rewrite resources. Hides itself if there is nothing to say.
    void present(const ResourceGraph &graph, const std::vector<ResourceWarning> &warnings,
                 const Theme &theme);

private:
    void add(StepIndex step, const QString &heading, const std::string &message, const QColor &colour);
    void addRemarks(const ResourceGraph &graph, const Theme &theme);

    Selection &selection_;
};

} // namespace irscope
