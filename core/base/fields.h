/// Reflection over the fields of a plain struct, so that serialization needs no separate list of fields.
#pragma once

#include <cstddef>
#include <type_traits>

namespace irscope {

struct AnyField {
    template <class T>
    operator T() const;
};

template <class T, class... Fields>
consteval std::size_t fieldCount() {
    if constexpr (requires { T{Fields{}..., AnyField{}}; })
        return fieldCount<T, Fields..., AnyField>();
    else
        return sizeof...(Fields);
}

/// Calls `visit` once, with all the fields.
template <class T, class Visitor>
void visitFields(T &value, Visitor &visit) {
    constexpr std::size_t count = fieldCount<std::remove_const_t<T>>();
    if constexpr (count == 1) {
        auto &[a] = value;
        visit(a);
    } else if constexpr (count == 2) {
        auto &[a, b] = value;
        visit(a, b);
    } else if constexpr (count == 3) {
        auto &[a, b, c] = value;
        visit(a, b, c);
    } else if constexpr (count == 4) {
        auto &[a, b, c, d] = value;
        visit(a, b, c, d);
    } else if constexpr (count == 5) {
        auto &[a, b, c, d, e] = value;
        visit(a, b, c, d, e);
    } else if constexpr (count == 6) {
        auto &[a, b, c, d, e, f] = value;
        visit(a, b, c, d, e, f);
    } else if constexpr (count == 7) {
        auto &[a, b, c, d, e, f, g] = value;
        visit(a, b, c, d, e, f, g);
    } else if constexpr (count == 8) {
        auto &[a, b, c, d, e, f, g, h] = value;
        visit(a, b, c, d, e, f, g, h);
    } else if constexpr (count == 9) {
        auto &[a, b, c, d, e, f, g, h, i] = value;
        visit(a, b, c, d, e, f, g, h, i);
    } else if constexpr (count == 10) {
        auto &[a, b, c, d, e, f, g, h, i, j] = value;
        visit(a, b, c, d, e, f, g, h, i, j);
    } else if constexpr (count == 11) {
        auto &[a, b, c, d, e, f, g, h, i, j, k] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k);
    } else if constexpr (count == 12) {
        auto &[a, b, c, d, e, f, g, h, i, j, k, l] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l);
    } else if constexpr (count == 13) {
        auto &[a, b, c, d, e, f, g, h, i, j, k, l, m] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m);
    } else if constexpr (count == 14) {
        auto &[a, b, c, d, e, f, g, h, i, j, k, l, m, n] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
    } else if constexpr (count == 15) {
        auto &[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
    } else if constexpr (count == 16) {
        auto &[a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = value;
        visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
    } else {
        static_assert(count == 0, "add a branch for this many fields");
    }
}

} // namespace irscope
