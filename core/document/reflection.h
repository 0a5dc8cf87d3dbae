/// Describes exported SPIR-V modules as JSON, for the program that is to run them.
#pragma once

#include "protocol/request.h"

#include <QJsonArray>

namespace irscope {

class Reflection {
public:
    /// Adds a module's entry points and resources. `fileName` names the file that holds the module.
    void add(const record::Exported &module, const QString &fileName);
    /// Returns a JSON object with three arrays: "entry_points", "bindings" and "push_constants".
    [[nodiscard]] std::string text() const;

private:
    QJsonArray entryPoints_;
    QJsonArray bindings_;
    QJsonArray pushConstants_;
};

} // namespace irscope
