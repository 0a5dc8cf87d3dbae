/// Answers the hooks of code from `detect-undefined`, and keeps the first undefined behaviour that it meets.
#pragma once

#include "worker/checker/restrict_scopes.h"

#include <functional>
#include <span>
#include <string_view>
#include <utility>

namespace irscope::undefined {

/// Returns true for undefined behaviour that no correct pass adds to code that has none. Passes may add other
/// kinds as the checker sees them: they widen loads, and hoist them out of an object's lifetime.
[[nodiscard]] bool provesFault(Origin origin);

/// Returns the origin of a fault on an object, which may be null. The size and type of a Buffer are guesses,
/// so a fault on one is blamed on the input and not on the function.
[[nodiscard]] Origin faultIn(const Object *object, Cause cause, Site site);

constexpr std::uint64_t nullPageSize = 4096;

struct SiteName {
    std::string_view function;
    std::uint32_t local = 0; ///< As a LocalIndex counts.
};

/// The function's name is empty for site 0.
[[nodiscard]] SiteName nameOf(Site site, const ModuleInfo &module);

class Checker {
public:
    /// The limits and inputs of one call of a function on generated arguments. A whole program has none.
    struct Trial {
        std::int64_t fuel = 0; ///< Each hook takes one unit, and work on many bytes takes more.
        std::uint64_t largestAllocation = 0;
        const void *topOfStack = nullptr;
        /// Gives a value to bytes of an input that are read before they are written.
        std::function<void(Object &, std::uint64_t offset, std::uint64_t size, LaneKind)> generate;
    };

    struct Allocation {
        std::uint64_t size = 0;
        bool isZeroed = false;
        State::Pointer old{};                 ///< What is reallocated.
        std::span<const std::uint8_t> string; ///< What is duplicated.
    };

    /// Unless it is strict, the checker finds only what `provesFault`.
    Checker(const ModuleInfo &module, bool isStrict, Trial *trial = nullptr);

    /// `Hook` says what the arguments are.
    std::uint64_t answer(Hook hook, std::uint64_t a, std::uint64_t b, std::uint64_t c, std::uint64_t d,
                         std::uint64_t e);
    /// Notes that behaviour depends on a value with this origin, unless that has the severity `allowed`.
    void use(Origin origin, Severity allowed = Severity::None);
    void spend(std::uint64_t fuel);
    /// Gives up on a run, for a reason that is not undefined behaviour.
    void giveUp(Origin reason);
    /// Notes that a library can reach the object, and those that it points to.
    void escape(Object &object, bool mayWrite);

    Objects objects;
    Origin finding = 0; ///< The first undefined behaviour.
    Origin doubt = 0;   ///< The first reason why a correct pass might change the behaviour.
    Origin reasonToGiveUp = 0;
    bool mustStop = false; ///< The code must not go on after this hook.
    Allocation allocation; ///< What the next call of an allocator is for.

private:
    /// What a function's attributes allow it to do with the memory of its callers.
    enum class Effects : std::uint8_t { Any, OnlyReads, NoAccess };

    struct Frame {
        std::size_t stackObjects = 0;
        std::size_t scopes = 0;
        std::uint64_t created = 0; ///< Objects from before this are those of the callers.
        Effects effects = Effects::Any;
    };

    // checker.cpp
    void stop(Origin origin);
    std::uint64_t enter(Effects effects);
    void leaveDownTo(std::size_t frames);
    Provenance addToStack(std::uint64_t address, std::uint64_t size, Site site, std::uint64_t original);
    void setLifetime(Provenance provenance, bool starts);
    Origin checkOffset(std::uint64_t base, Provenance provenance, std::uint64_t result, Site site);
    Origin compare(Provenance first, Provenance second, bool matters, Site site);

    // accesses.cpp
    /// Checks an access. Returns null if it has no known object, or must not happen.
    Object *resolve(State::Pointer pointer, std::uint64_t size, bool writes, Site site);
    Object *resolveLeniently(State::Pointer pointer, std::uint64_t size, bool writes, Site site);
    Object *resolveTyped(State::Pointer pointer, Origin origin, Access access, bool writes, Site site);
    [[nodiscard]] bool areDisjoint(std::uint16_t first, std::uint16_t second) const;
    /// Returns the origin of what is read from a byte.
    [[nodiscard]] static Origin originOfRead(const Object &object, const ByteShadow &byte, Site site);
    void load(State::Pointer pointer, Origin origin, Site site, Access access);
    void store(State::Pointer pointer, Origin origin, Site site, Access access);

    // library_effects.cpp
    Origin callLibrary(Library effect, Site site, std::uint64_t size);
    /// Checks the read of one byte, adds its origin, and returns its value; 0 if it must not be read.
    std::uint8_t readByte(State::Pointer pointer, std::uint64_t index, Site site, Origin &origin);
    std::uint64_t readString(State::Pointer pointer, std::uint64_t limit, Site site, Origin &origin);
    void write(State::Pointer pointer, std::uint64_t size, Site site);
    void copy(State::Pointer to, State::Pointer from, std::uint64_t size, Site site);
    /// Returns the object that is about to be freed or reallocated, if it is known.
    Object *checkFree(State::Pointer pointer, Site site);
    Provenance addToHeap(std::uint64_t address, Site site);

    const ModuleInfo &module_;
    State &state_;
    bool isStrict_;
    Trial *trial_;
    std::vector<Frame> frames_;
    RestrictScopes scopes_;
};

} // namespace irscope::undefined
