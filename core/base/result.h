/// The return type of an operation that can fail: a value, or an error message that a user can act on.
#pragma once

#include <string>
#include <utility>
#include <variant>

namespace irscope {

struct Failure {
    /// The numbers are the command line's exit statuses.
    enum class Kind : unsigned char {
        InvalidInput = 1, ///< The input, the pipeline or the export is rejected.
        Usage = 2,
        CompilerCrash = 3, ///< A pass or back end crashed, hung or produced something invalid.
    };

    std::string message;
    Kind kind = Kind::InvalidInput;
};

template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Failure failure) : state_(std::move(failure)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T &operator*() { return std::get<0>(state_); }
    const T &operator*() const { return std::get<0>(state_); }
    T *operator->() { return &**this; }
    const T *operator->() const { return &**this; }
    [[nodiscard]] const Failure &failure() const { return std::get<1>(state_); }

private:
    std::variant<T, Failure> state_;
};

} // namespace irscope
