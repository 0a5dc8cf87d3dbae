/// Describes exported SPIR-V modules as JSON, for the program that is to run them.
#pragma once

#include "protocol/request.h"

#include <QJsonArray>
#include <QStringList>

namespace irscope {

/// Returns a JSON object with the arrays "entry_points", "bindings", "push_constants" and "local_arrays".
/// `fileNames` has the name of the file that holds each module.
[[nodiscard]] std::string reflectionOf(const std::vector<record::Exported> &modules,
                                       const QStringList &fileNames);

/// Returns a resource's members, each with its own "members" if it has any. With `used`, each says if it is.
[[nodiscard]] QJsonArray membersJson(const Resource &resource, const std::vector<bool> &used = {});

} // namespace irscope
