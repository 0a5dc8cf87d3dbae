/* Buffers whose place is chosen by irscope's pass lower-allocations. For C and C++, compiled by clang.
 *
 *     float *row = IRSCOPE_ALLOCATE(float, "row", width, 3);
 *     ...
 *     IRSCOPE_FREE(row);
 *
 * A name is a string literal that no other live buffer of the function has. A buffer has up to eight extents,
 * of which a negative one counts as 0; without any it is a scalar. One that is not freed ends when the
 * function returns. If a buffer is too large or memory runs out, the function frees what it holds and returns
 * the error code if it returns int, and traps otherwise.
 *
 * Run `function(sroa),lower-allocations` before any other pass. The markers have no definitions to link with.
 */
#ifndef IRSCOPE_ALLOCATIONS_H
#define IRSCOPE_ALLOCATIONS_H

#ifdef __cplusplus
#define IRSCOPE_BOOL_ bool
extern "C" {
#else
#define IRSCOPE_BOOL_ _Bool
#endif

enum irscope_placement {
    IRSCOPE_AUTO = 0,    /* The stack if the size is constant and small, else the heap. */
    IRSCOPE_HEAP = 1,    /* Always the heap. */
    IRSCOPE_STACK = 2,   /* The stack if the size is constant and small, else a pseudostack. */
    IRSCOPE_REGISTER = 3 /* The stack, whatever the size, which must be constant. */
};

enum irscope_allocation_failure { IRSCOPE_TOO_LARGE = -5, IRSCOPE_OUT_OF_MEMORY = -11 };

/* IRSCOPE_ALLOCATE(type, name, extents...) gives a pointer to the type. */
#define IRSCOPE_ALLOCATE(type, ...) IRSCOPE_ALLOCATE_IF(1, IRSCOPE_AUTO, type, __VA_ARGS__)

/* IRSCOPE_ALLOCATE_IN(placement, type, name, extents...) */
#define IRSCOPE_ALLOCATE_IN(placement, type, ...) IRSCOPE_ALLOCATE_IF(1, placement, type, __VA_ARGS__)

/* Calls no allocator if the condition is false. The buffer may then be freed, but not used. */
#define IRSCOPE_ALLOCATE_IF(condition, placement, type, ...)                                                 \
    IRSCOPE_ALLOCATE_(condition, placement, type, __VA_ARGS__, )

/* Takes over memory from elsewhere, to be given to the function `void free(void *)`. Null is a failure. */
#define IRSCOPE_ADOPT(name, memory, free) IRSCOPE_ADOPT_IF(1, name, memory, free)

/* Null is a failure only if the condition is true. */
#define IRSCOPE_ADOPT_IF(condition, name, memory, free)                                                      \
    ((__typeof__(memory))irscope_adopt_marker(name, (void *)(memory), free, !!(condition)))

#define IRSCOPE_FREE(buffer) irscope_free_marker((void *)(buffer))

/* Lowered code comes with weak definitions of these, which a program may replace. They must not throw, and
 * blocks must be aligned as those of malloc are. */
void *irscope_malloc(__SIZE_TYPE__ size);
void irscope_free(void *block);
void irscope_allocation_error(const char *name, int code);

/* The markers. Call the first directly for elements of several scalars, or of a size that varies; each extent
 * is then an int or a long long. */
__attribute__((nothrow)) void *irscope_allocate_marker(const char *name, int placement,
                                                       __UINT64_TYPE__ element_bytes,
                                                       __UINT64_TYPE__ scalar_bytes, IRSCOPE_BOOL_ condition,
                                                       ...) __asm__("irscope.allocate");
__attribute__((nothrow)) void *irscope_adopt_marker(const char *name, void *memory, void (*free)(void *),
                                                    IRSCOPE_BOOL_ condition) __asm__("irscope.adopt");
__attribute__((nothrow)) void irscope_free_marker(void *buffer) __asm__("irscope.free");

/* The pass infers an alignment of up to 64 bytes from the element's size, and reads any other from an
 * assumption. */
#define IRSCOPE_ALLOCATE_(condition, placement, type, ...)                                                   \
    ((__typeof__(type) *)(__alignof__(type) > 64 || sizeof(type) % __alignof__(type) != 0                    \
                              ? __builtin_assume_aligned(                                                    \
                                    IRSCOPE_MARKER_(condition, placement, type, __VA_ARGS__),                \
                                    __alignof__(type))                                                       \
                              : IRSCOPE_MARKER_(condition, placement, type, __VA_ARGS__)))

/* The marker's extents are signed, so one that does not fit 63 bits is clamped. */
#if defined(__cplusplus) && __cplusplus >= 201103L
extern "C++" {
/* The value of an integer, or else of a scoped enumeration, in at least 64 bits. The last overload takes what
 * only a cast converts, and only its type is used. */
template <class T>
constexpr auto irscope_widen_(const T &extent, int)
    -> decltype(__builtin_elementwise_max(extent | 0LL, extent | 0LL)) {
    return extent | 0LL;
}
template <class T>
constexpr auto irscope_widen_(const T &extent, long) -> decltype((__underlying_type(T))extent | 0LL) {
    return (__underlying_type(T))extent;
}
template <class T>
constexpr long long irscope_widen_(const T &, ...) {
    return 0;
}
template <class T>
constexpr __INT64_TYPE__ irscope_clamp_(T extent) {
    return extent < 1 ? 0 : extent > __INT64_MAX__ ? __INT64_MAX__ : (__INT64_TYPE__)extent;
}
}
/* A constant of the widened type. Before C++20, decltype would refuse an extent that contains a lambda. */
#define IRSCOPE_ZERO_(extent) (false ? irscope_widen_(extent, 0) : 0)
/* The cases are: over 64 bits, unsigned, signed. In the first, the builtin makes clang fold a constant. */
#define IRSCOPE_EXTENT_(extent)                                                                              \
    (IRSCOPE_ZERO_(extent) + __UINT64_MAX__ + 1 != 0                                                         \
         ? IRSCOPE_CLAMP_(__INT64_TYPE__, irscope_clamp_(irscope_widen_(extent, 0)))                         \
     : IRSCOPE_ZERO_(extent) - 1 > 0                                                                         \
         ? (__INT64_TYPE__)IRSCOPE_CLAMP_(__UINT64_TYPE__, (__INT64_TYPE__)(extent))                         \
         : (__INT64_TYPE__)(extent))
#else
#define IRSCOPE_EXTENT_(extent) IRSCOPE_EXTENT_AS_(__typeof__((extent) + 0LL), extent)
#define IRSCOPE_EXTENT_AS_(wide, extent)                                                                     \
    (sizeof(wide) > 8 ? (__INT64_TYPE__)__builtin_elementwise_max(IRSCOPE_CLAMP_(wide, extent), (wide)0)     \
     : (wide) - 1 > 0 ? (__INT64_TYPE__)IRSCOPE_CLAMP_(wide, extent)                                         \
                      : (__INT64_TYPE__)(extent))
#endif
#define IRSCOPE_CLAMP_(wide, extent) __builtin_elementwise_min((wide)(extent), (wide)__INT64_MAX__)

/* The list of extents ends with an empty argument, since C before C23 wants one for each `...`. A ninth
 * extent does not compile. */
#define IRSCOPE_MARKER_(condition, placement, type, name, ...)                                               \
    irscope_allocate_marker(name, placement, sizeof(type), sizeof(type),                                     \
                            !!(condition)__VA_OPT__(IRSCOPE_EXTENTS_8_(__VA_ARGS__)))
#define IRSCOPE_EXTENTS_8_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_7_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_7_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_6_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_6_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_5_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_5_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_4_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_4_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_3_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_3_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_2_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_2_(extent, ...) , IRSCOPE_EXTENT_(extent) __VA_OPT__(IRSCOPE_EXTENTS_1_(__VA_ARGS__))
#define IRSCOPE_EXTENTS_1_(extent, nothing) , IRSCOPE_EXTENT_(extent)

#ifdef __cplusplus
}
#endif
#undef IRSCOPE_BOOL_

#endif
