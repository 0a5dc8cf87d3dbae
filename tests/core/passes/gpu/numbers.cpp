#include "numbers.h"

#include <cfenv>
#include <cmath>
#include <cstring>

namespace irscope::test {
namespace {

/// Calls `visit` with a zero of the C++ type that matches a real type.
template <typename Visitor>
auto withRealType(const Scalar &type, Visitor visit) {
    return type.bytes() == 2 ? visit(_Float16()) : type.bytes() == 4 ? visit(0.0F) : visit(0.0);
}

} // namespace

int Scalar::bytes() const {
    return name.endsWith("char")                      ? 1
           : name.endsWith("short") || name == "half" ? 2
           : name.endsWith("int") || name == "float"  ? 4
                                                      : 8;
}

int Scalar::precision() const {
    return bytes() == 2 ? 11 : bytes() == 4 ? 24 : 53;
}

Number Scalar::leastNormal() const {
    return bytes() == 2 ? 0x1p-14L : bytes() == 4 ? 0x1p-126L : 0x1p-1022L;
}

Number Scalar::lowest() const {
    return isReal() ? -highest() : name.startsWith('u') ? 0 : -highest() - 1;
}

Number Scalar::highest() const {
    return isReal() ? (4 - std::ldexp(4.0L, -precision())) / leastNormal()
                    : std::ldexp(1.0L, 8 * bytes() - (name.startsWith('u') ? 0 : 1)) - 1;
}

Number Scalar::ulp(Number x) const {
    if (!isReal() || !std::isfinite(x))
        return 1;
    return std::ldexp(1.0L, std::ilogb(std::max(std::abs(x), leastNormal())) + 1 - precision());
}

Number Scalar::round(Number x, int mode) const {
    const Number step = ulp(x);
    const Number steps = x / step;
    const Number rounded = step * (mode == FE_UPWARD       ? std::ceil(steps)
                                   : mode == FE_DOWNWARD   ? std::floor(steps)
                                   : mode == FE_TOWARDZERO ? std::trunc(steps)
                                                           : std::rint(steps));
    if (!isReal() || !std::isfinite(x) || std::abs(rounded) <= highest())
        return rounded;
    const bool isOutward = mode == FE_TONEAREST || mode == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
    return std::copysign(isOutward ? HUGE_VALL : highest(), x);
}

QByteArray Scalar::encode(const Numbers &numbers) const {
    QByteArray data;
    const auto append = [&](auto value) { data.append(reinterpret_cast<const char *>(&value), bytes()); };
    for (const Number x : numbers) {
        if (isReal())
            withRealType(*this, [&](auto zero) { append(decltype(zero)(double(round(x, FE_TONEAREST)))); });
        else
            append(x < 0 ? -std::uint64_t(-x) : std::uint64_t(x));
    }
    return data;
}

Numbers Scalar::decode(const QByteArray &data) const {
    Numbers numbers;
    for (qsizetype at = 0; at + bytes() <= data.size(); at += bytes()) {
        const auto read = [&](auto value) {
            std::memcpy(&value, data.data() + at, bytes());
            return Number(value);
        };
        const Number x = isReal() ? withRealType(*this, read) : read(std::uint64_t());
        numbers << (!isReal() && x > highest() ? x + 2 * lowest() : x);
    }
    return numbers;
}

bool isWithin(Number actual, Number expected, Number distance) {
    return actual == expected || (std::isnan(actual) && std::isnan(expected)) ||
           std::abs(actual - expected) <= distance;
}

QString textOf(Number x) {
    std::array<char, 40> text{};
    std::snprintf(text.data(), text.size(), "%.20Lg", x);
    return text.data();
}

} // namespace irscope::test
