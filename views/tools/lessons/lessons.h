/// Lists the built-in lessons, which are saved documents with notes.
#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Lesson {
    QString title;
    QString path; ///< The document's path in the Qt resource system.
};

/// Returns the lessons in teaching order, which is the order of their file names.
[[nodiscard]] const std::vector<Lesson> &lessons();

} // namespace irscope
