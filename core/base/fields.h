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
    static_assert(count <= 24, "add a line for this many fields");
#define IRSCOPE_VISIT(n, ...)                                                                                \
    if constexpr (count == (n)) {                                                                            \
        auto &[__VA_ARGS__] = value;                                                                         \
        visit(__VA_ARGS__);                                                                                  \
    }
    IRSCOPE_VISIT(1, a)
    IRSCOPE_VISIT(2, a, b)
    IRSCOPE_VISIT(3, a, b, c)
    IRSCOPE_VISIT(4, a, b, c, d)
    IRSCOPE_VISIT(5, a, b, c, d, e)
    IRSCOPE_VISIT(6, a, b, c, d, e, f)
    IRSCOPE_VISIT(7, a, b, c, d, e, f, g)
    IRSCOPE_VISIT(8, a, b, c, d, e, f, g, h)
    IRSCOPE_VISIT(9, a, b, c, d, e, f, g, h, i)
    IRSCOPE_VISIT(10, a, b, c, d, e, f, g, h, i, j)
    IRSCOPE_VISIT(11, a, b, c, d, e, f, g, h, i, j, k)
    IRSCOPE_VISIT(12, a, b, c, d, e, f, g, h, i, j, k, l)
    IRSCOPE_VISIT(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    IRSCOPE_VISIT(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    IRSCOPE_VISIT(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    IRSCOPE_VISIT(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    IRSCOPE_VISIT(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    IRSCOPE_VISIT(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    IRSCOPE_VISIT(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    IRSCOPE_VISIT(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    IRSCOPE_VISIT(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    IRSCOPE_VISIT(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    IRSCOPE_VISIT(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    IRSCOPE_VISIT(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef IRSCOPE_VISIT
}

} // namespace irscope
