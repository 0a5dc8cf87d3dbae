/// Asks irscope-cli for a resource graph, and puts its parts into short sorted sentences.
#pragma once

#include "support/spirv_fixture.h"

namespace irscope::test {

struct Resources {
    /// The test program ends if the command fails.
    explicit Resources(const QStringList &arguments);

    /// Such as "mask 0,1"; the name alone for one without a binding.
    [[nodiscard]] QStringList bindings() const;
    /// Such as "main > helper", "helper(data) > buffer" or "helper > buffer: read,write".
    [[nodiscard]] QStringList edges(const QString &status = {}) const;
    /// Such as "split layers".
    [[nodiscard]] QStringList changes() const;
    /// Such as "collision 0,1 at 1".
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] QJsonObject resource(const QString &name) const;

    QJsonObject json;
};

/// The number of the last step of that pass.
QString stepOf(const QString &pass, const QStringList &arguments);

} // namespace irscope::test
