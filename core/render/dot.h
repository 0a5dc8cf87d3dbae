/// Prints a control-flow graph in Graphviz's DOT language, with helpers for the other graphs.
#pragma once

#include "analysis/cfg/cfg_diff.h"

#include <QStringList>

namespace irscope {

[[nodiscard]] std::string dotOf(const CfgDiff &cfg);

/// Returns a quoted and escaped label of left-justified rows.
[[nodiscard]] QString dotLabel(const QStringList &rows);

/// Returns the attributes that show how a node or edge changed, each preceded by a comma.
[[nodiscard]] QString dotStyle(ChangeKind changeKind);

} // namespace irscope
