/// OpenCL's scalar types on the host. A `long double` holds every value of each of them exactly.
#pragma once

#include <QByteArray>
#include <QList>
#include <QString>

namespace irscope::test {

using Number = long double;
using Numbers = QList<Number>;

struct Scalar {
    QString name; ///< Such as "uchar" or "half".

    [[nodiscard]] bool isReal() const { return name == "half" || name == "float" || name == "double"; }
    [[nodiscard]] int bytes() const;
    /// The bits of a real type's significand.
    [[nodiscard]] int precision() const;
    [[nodiscard]] Number leastNormal() const;
    [[nodiscard]] Number lowest() const;
    [[nodiscard]] Number highest() const;
    /// The distance between the numbers of this type that lie around `x`.
    [[nodiscard]] Number ulp(Number x) const;
    /// Rounds in a mode of <cfenv>. An integer type neither wraps nor saturates.
    [[nodiscard]] Number round(Number x, int mode) const;

    /// Reals are rounded to nearest, and integers wrap.
    [[nodiscard]] QByteArray encode(const Numbers &numbers) const;
    [[nodiscard]] Numbers decode(const QByteArray &data) const;
};

/// True if the two are within the distance, or are the same infinity, or are both NaN.
bool isWithin(Number actual, Number expected, Number distance);

QString textOf(Number x);

} // namespace irscope::test
