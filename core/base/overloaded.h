/// Combines several lambdas into one visitor for std::visit.
#pragma once

namespace irscope {

template <class... Visitors>
struct Overloaded : Visitors... {
    using Visitors::operator()...;
};

} // namespace irscope
