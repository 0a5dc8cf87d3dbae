/// Makes one visitor of several lambdas.
#pragma once

namespace irscope {

template <class... Visitors>
struct Overloaded : Visitors... {
    using Visitors::operator()...;
};

template <class... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

} // namespace irscope
