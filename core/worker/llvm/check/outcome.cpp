#include "worker/llvm/check/outcome.h"

#include "worker/checker/checker.h"
#include "worker/llvm/check/inputs.h"

#include <cstring>

namespace irscope::check {
namespace {

using namespace undefined;

/// Returns the start and the size of the bytes to show for a differing byte of memory, whose type is unknown.
std::pair<std::size_t, std::size_t> partAround(const Datum &before, const Datum &after, std::size_t at) {
    std::size_t size = 4;
    const std::size_t end = std::min(before.bytes.size(), after.bytes.size());
    if (at / size * size + size > end)
        size = 1;
    return {at / size * size, size};
}

class Comparison {
public:
    explicit Comparison(bool countsPoison) : countsPoison_(countsPoison) {}

    void add(Difference difference) {
        const auto rankOf = [](const Difference &one) {
            return one.allowedBy == 0 ? (one.poison == 0 ? 3 : 2)
                                      : severityOf(one.allowedBy) > Severity::Unspecified;
        };
        if (!worst || rankOf(difference) > rankOf(*worst))
            worst = std::move(difference);
    }

    /// `nameAt` gives the name of the part that starts at a byte.
    void compare(const Datum &before, const Datum &after,
                 llvm::function_ref<std::string(std::size_t)> nameAt) {
        const bool isPointer = !before.target.empty() || !after.target.empty();
        const bool isWhollyUndef =
            before.isScalarResult && std::ranges::all_of(before.bytes, [&](const ByteShadow &byte) {
                return byte.bits == 0xFF || before.width == 1;
            });
        for (std::size_t i = 0; i < std::min(before.bytes.size(), after.bytes.size()); ++i) {
            const ByteShadow &old = before.bytes[i];
            const ByteShadow &now = after.bytes[i];
            const unsigned changed =
                isPointer ? (before.target == after.target ? 0 : 0xFF) : old.value ^ now.value;
            const bool isAllowed = (changed & ~old.bits) == 0;
            const bool isPoisoned =
                changed == 0 && countsPoison_ && old.origin == 0 && provesFault(now.origin);
            const Cause cause = causeOf(old.origin);
            const bool isPadding =
                (severityOf(old.origin) == Severity::Undef || cause == Cause::PoisonConstant) &&
                !isWhollyUndef;
            if (!isPoisoned && (changed == 0 || (isAllowed && (isPadding || cause == Cause::NanBits ||
                                                               cause == Cause::Dangling))))
                continue;
            // A pass may hand on the original in place of a copy, or the other way round.
            const bool mayBeCopy = (before.target == otherMemory || after.target == otherMemory) &&
                                   std::ranges::none_of(std::array{&before, &after}, [](const Datum *one) {
                                       return one->target.empty() || one->target == "null";
                                   });
            const auto [first, size] = before.width > 0 || isPointer
                                           ? std::pair<std::size_t, std::size_t>(0, before.bytes.size())
                                           : partAround(before, after, i);
            const auto textOf = [&](const Datum &datum) {
                return nameAt(first) + " is " +
                       (!datum.target.empty()
                            ? datum.target
                            : textOfNumber(valuesOf(datum).substr(first, size),
                                           before.width > 0 ? before.width : size * 8, before.isFloat));
            };
            add({isAllowed && severityOf(old.origin) == Severity::Undef && cause != Cause::TypePunning
                     ? nameAt(first) + " is undef"
                     : textOf(before),
                 isPoisoned ? nameAt(first) + " is poison" : textOf(after),
                 mayBeCopy && !isPoisoned ? originOf(Cause::Address, 0)
                 : isAllowed              ? old.origin
                                          : 0,
                 isPoisoned ? now.origin : 0});
        }
    }

    void compare(const Data &before, const Data &after, const std::string &suffix) {
        for (const auto &[name, old] : before)
            if (const auto now = after.find(name); now != after.end())
                compare(old, now->second, [&](std::size_t at) {
                    return (old.width > 0 ? name.first
                                          : textOfMemory(name.first, name.second + std::int64_t(at))) +
                           suffix;
                });
    }

    void compare(const std::string &object, const WrittenWords &before, const WrittenWords &after,
                 const std::string &suffix) {
        for (const WrittenWords *side : {&before, &after})
            for (const auto &[offset, word] : *side) {
                const auto wordIn = [&](const WrittenWords &words) {
                    return words.contains(offset) ? words.at(offset) : Word{word.initial, word.initial};
                };
                const Word old = wordIn(before);
                Word now = wordIn(after);
                // The first version has no value yet in the bytes that it reads only later.
                for (std::size_t i = 0; i < std::min(old.now.bytes.size(), now.now.bytes.size()); ++i)
                    if (old.now.bytes[i].value == old.initial.bytes[i].value &&
                        now.now.bytes[i].value == now.initial.bytes[i].value)
                        now.now.bytes[i].value = old.now.bytes[i].value;
                compare(old.now, now.now, [&](std::size_t at) {
                    return textOfMemory(object, offset + std::int64_t(at)) + suffix;
                });
            }
    }

    std::optional<Difference> worst;

private:
    bool countsPoison_;
};

std::string describeEnd(const Outcome &outcome) {
    if (outcome.end == Outcome::End::Returned) {
        const auto result = outcome.results.find({"the result", ownValue});
        return result == outcome.results.end() ? "it returns" : "the result is " + textOf(result->second);
    }
    return outcome.end == Outcome::End::Exited
               ? "it calls " + outcome.calls.back().callee + ", which does not return"
           : outcome.end == Outcome::End::Signal
               ? std::string("it ends with SIG") + sigabbrev_np(outcome.signal)
           : outcome.end == Outcome::End::GaveUp
               ? (causeOf(outcome.reasonToGiveUp) == Cause::TooLong ? "it does not end"
                                                                    : "it uses memory that it was not given")
               : "it has undefined behaviour";
}

/// Returns false if the lists of calls differ.
bool compareCalls(const Outcome &before, const Outcome &after, const llvm::StringSet<> &inlinable,
                  Comparison &comparison) {
    for (std::size_t i = 0; i < std::max(before.calls.size(), after.calls.size()); ++i) {
        const RecordedCall *old = i < before.calls.size() ? &before.calls[i] : nullptr;
        const RecordedCall *now = i < after.calls.size() ? &after.calls[i] : nullptr;
        const std::string call = "call " + std::to_string(i + 1);
        if (old && now && old->callee == now->callee) {
            const std::string suffix = " in " + call + " (" + old->callee + ')';
            comparison.compare(old->arguments, now->arguments, suffix);
            for (const auto &[object, words] : old->memory)
                if (now->memory.contains(object))
                    comparison.compare(object, words, now->memory.at(object), suffix);
            continue;
        }
        const auto isAllowed = [&](const RecordedCall *one) {
            return one && (one->isRemovable || inlinable.contains(one->callee));
        };
        const auto textOf = [&](const RecordedCall *one) {
            return one ? call + " is of " + one->callee : "there is no " + call;
        };
        comparison.add(
            {textOf(old), textOf(now), isAllowed(old) || isAllowed(now) ? originOf(Cause::Builtin, 0) : 0});
        return false;
    }
    return true;
}

} // namespace

std::string valuesOf(const Datum &datum) {
    std::string bytes;
    for (const ByteShadow &byte : datum.bytes)
        bytes += static_cast<char>(byte.value);
    return bytes;
}

std::string textOf(const Datum &value) {
    return value.target.empty() ? textOfNumber(valuesOf(value), value.width, value.isFloat) : value.target;
}

std::optional<Difference> differenceOf(const Outcome &before, const Outcome &after,
                                       const llvm::StringSet<> &inlinable) {
    if (before.end == Outcome::End::Undefined && after.end != Outcome::End::Returned &&
        after.end != Outcome::End::Exited)
        return std::nullopt;
    Comparison comparison(before.finding == 0);
    const bool bothEnd = before.end <= Outcome::End::Exited && after.end <= Outcome::End::Exited;
    // Once the calls differ, so do the values that they return.
    if (bothEnd && !compareCalls(before, after, inlinable, comparison))
        return comparison.worst;
    if (before.end != after.end)
        comparison.add({describeEnd(before), describeEnd(after), 0, after.finding});
    if (before.end != Outcome::End::Returned || after.end != Outcome::End::Returned)
        return comparison.worst;

    comparison.compare(before.results, after.results, "");
    for (const Outcome *outcome : {&before, &after})
        for (const auto &[object, words] : outcome->memory) {
            static const WrittenWords none;
            const auto wordsOf = [&](const Outcome &one) -> const WrittenWords & {
                return one.memory.contains(object) ? one.memory.at(object) : none;
            };
            if (outcome == &before || !before.memory.contains(object))
                comparison.compare(object, wordsOf(before), wordsOf(after), "");
        }
    if (before.finding == 0 && after.finding != 0)
        comparison.add({describeEnd(before), "it has undefined behaviour", 0, after.finding});
    return comparison.worst;
}

} // namespace irscope::check
