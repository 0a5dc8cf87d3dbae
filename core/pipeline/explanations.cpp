#include "pipeline/explanations.h"

#include <algorithm>

namespace irscope {
namespace {

using enum PassDescription::Source;

constexpr PassDescription ofLlvm[] = {
    // Containers, and passes that only manage analyses
    {"cgscc", "Walks the call graph from callees up to callers, so that a function is simplified before it "
              "is inlined. Functions that call each other in a cycle (an SCC) are taken together."},
    {"coro-cond", "Runs the passes in it only if the module uses coroutines."},
    {"devirt", "Runs the passes in it again whenever they turn an indirect call into a direct one, up to the "
               "number of times given."},
    {"extra-simple-loop-unswitch-passes",
     "Runs the passes in it only on loops that unswitching has marked as worth another try."},
    {"extra-vector-passes", "Runs the passes in it only on functions where the vectoriser left run-time "
                            "checks that are worth tidying."},
    {"function", "Runs all the passes in it on one function, and then goes on to the next."},
    {"invalidate", "Throws away the cached result of an analysis, so that it is worked out afresh when next "
                   "needed. It changes no code."},
    {"loop",
     "Runs the passes in it on each loop, inner loops first, after putting the loops into a standard form."},
    {"loop-mssa", "Runs the passes in it on each loop, inner loops first. It also keeps MemorySSA up to "
                  "date, which tells them what stores a load may depend on."},
    {"module", "Runs the passes in it on the whole module."},
    {"recompute-globalsaa", "Works out again which functions read or write which globals, for the alias "
                            "analysis of later passes. It changes no code."},
    {"require", "Works out an analysis now, so that later passes that can only use a cached result will find "
                "one. It changes no code."},
    {"verify", "Checks that the IR is well formed, and stops if it is not. It changes no code."},

    // LLVM's optimiser
    {"adce",
     "Assumes that each instruction is dead until something with a side effect needs it, and deletes the "
     "rest. So it also removes values that only use each other, and branches that decide nothing."},
    {"aggressive-instcombine", "Looks for larger and rarer patterns than instcombine does, such as a "
                               "hand-written bit count or small loads that make up one wide load."},
    {"alignment-from-assumptions",
     "Raises the alignment of loads and stores where an llvm.assume says that the pointer is aligned."},
    {"alloc-token", "In functions that ask for it, passes each allocation call a token for what it "
                    "allocates, so that the allocator can keep different kinds of object apart."},
    {"always-inline",
     "Copies the bodies of functions marked alwaysinline into their callers, whatever it costs."},
    {"annotation-remarks", "Reports the instructions that carry !annotation metadata, if remarks are asked "
                           "for. It changes no code."},
    {"annotation2metadata", "Copies the annotate attributes of functions onto their instructions, if "
                            "annotation remarks are asked for."},
    {"argpromotion", "Makes an internal function take the values that it loads through a pointer argument, "
                     "in place of the pointer. The callers do the loading."},
    {"bdce",
     "Tracks which bits of each integer are ever used, and removes work that only affects the other bits."},
    {"called-value-propagation",
     "Works out the few functions that an indirect call can reach, and notes them on the call as metadata."},
    {"callsite-splitting", "Copies a call into the blocks before it where more is known of its arguments "
                           "there, such as that one is null."},
    {"cg-profile", "With a profile, records how often each function calls each other, so that the linker can "
                   "place them close together."},
    {"chr", "With a profile, merges a series of branches that nearly always go one way into a single test, "
            "which leads to a copy of the hot path without them."},
    {"constmerge", "Merges global constants that have the same content into one."},
    {"constraint-elimination", "Collects what earlier branches prove, such as i < n, and removes the "
                               "comparisons that follow from it. Many bounds checks go this way."},
    {"coro-annotation-elide", "Puts a called coroutine's frame inside its caller's frame, where the front "
                              "end has marked that as safe."},
    {"coro-cleanup", "Replaces the coroutine intrinsics that are still left with ordinary code."},
    {"coro-early",
     "Lowers the coroutine intrinsics that need no knowledge of the frame, such as resume and destroy."},
    {"coro-elide", "Moves a coroutine's frame from the heap to the caller's stack, where the coroutine "
                   "cannot outlive the caller. It also makes the calls that resume and destroy it direct."},
    {"coro-split", "Cuts a coroutine at its suspension points into functions that start, resume and destroy "
                   "it. Values that live across a suspension go into a frame."},
    {"correlated-propagation", "Uses the range that a value must have on a path to fold comparisons, and to "
                               "choose cheaper operations, such as unsigned division for signed."},
    {"deadargelim",
     "Removes the parameters and results of internal functions that nothing uses, and updates the calls. A "
     "call of another function passes poison for a parameter that the body does not use."},
    {"declare-to-assign", "Marks each store to a source variable in the debug information, so that a "
                          "debugger can follow the variable after stores are optimised. It changes no code."},
    {"div-rem-pairs",
     "Finds a division and a remainder of the same operands. It brings them together if the target has one "
     "instruction for both, and else computes the remainder from the quotient."},
    {"drop-unnecessary-assumes", "Deletes calls of llvm.assume that are unlikely to help any later pass."},
    {"dse",
     "Deletes stores that nothing can read, because the memory is overwritten or goes out of use first."},
    {"early-cse", "Reuses the result of an identical earlier instruction or load, and simplifies "
                  "instructions on the way. It is faster than gvn, and finds less."},
    {"ee-instrument", "Adds calls of profiling hooks at the entry and exits of functions that ask for them, "
                      "as with -finstrument-functions."},
    {"elim-avail-extern", "Drops the bodies of available_externally functions. They were only there to be "
                          "inlined, and are defined elsewhere."},
    {"float2int", "Does floating-point arithmetic in integers where it starts from integers, ends in "
                  "integers, and is sure to be exact."},
    {"forceattrs", "Adds or removes the function attributes named with LLVM's -force-attribute options. "
                   "Without those it does nothing."},
    {"function-attrs", "Reads a function's body to learn facts, such as that it writes no memory or never "
                       "throws, and records them as attributes for its callers' benefit."},
    {"globaldce",
     "Deletes the functions and globals that nothing visible from outside the module can reach."},
    {"globalopt", "Simplifies globals: an internal variable that is never written becomes a constant, and "
                  "one that is never read is deleted. It also marks globals whose address does not matter, "
                  "and gives internal functions a faster calling convention."},
    {"gvn",
     "Gives equal values the same number, and removes instructions and loads whose value is already "
     "available. If it is available on only some paths, it may compute it on the others and add a phi."},
    {"indvars", "Simplifies a loop's counters and its exit test. Where a value after the loop has a formula, "
                "it uses that instead of the loop's result."},
    {"infer-alignment",
     "Raises the alignment of loads and stores to what can be proved from their addresses."},
    {"inferattrs", "Adds what is known of standard library functions to their declarations, such as that "
                   "strlen only reads memory."},
    {"inject-tli-mappings",
     "Notes on each library call which vector versions of it exist, for the vectorisers to use."},
    {"inline", "Replaces a call with a copy of the callee's body where the gain seems worth the size. Later "
               "passes can then fit the copy to its arguments."},
    {"instcombine", "Rewrites small groups of instructions into simpler or standard forms, such as a "
                    "multiplication by 8 into a shift. It leaves the blocks and edges as they are."},
    {"instsimplify", "Replaces an instruction with a constant or an existing value where it must equal one, "
                     "as x + 0 equals x. It makes no new instructions."},
    {"ipsccp", "Propagates constants and ranges through the whole module, into the parameters of internal "
               "functions and out of results. It removes the branches that they decide."},
    {"jump-threading", "Where the way into a block already decides the branch at its end, sends that path "
                       "straight to the right successor."},
    {"lcssa", "Passes each value that is used outside its loop through a phi at the loop's exit, so that a "
              "loop pass has only that phi to update."},
    {"libcalls-shrinkwrap", "Where a maths call is kept only because it may set errno, puts it behind a test "
                            "for the arguments that would do so."},
    {"licm",
     "Moves computations that are the same in every iteration to before the loop, and those that are only "
     "used after it to its exits. It can also keep a memory location in a register during the loop."},
    {"loop-deletion",
     "Deletes a loop that never runs, or that must end, has no side effects and computes nothing that is "
     "used. A loop that cannot reach a second iteration loses its back edge."},
    {"loop-distribute", "Splits a loop into several, so that the part that can be vectorised is free of the "
                        "part that cannot. By default it acts only on loops that ask for it."},
    {"loop-idiom", "Replaces a loop that fills or copies memory with memset or memcpy, and recognises a few "
                   "others, such as counting bits."},
    {"loop-instsimplify",
     "Replaces the instructions in a loop that must equal a constant or an existing value."},
    {"loop-load-elim", "Where one iteration of a loop loads what the previous one stored, carries the value "
                       "over in a register instead."},
    {"loop-rotate", "Moves a loop's test from the top to the bottom, with a copy in front as a guard. The "
                    "body then runs at least once, which makes it safe to hoist from."},
    {"loop-simplify", "Gives each loop one block that leads in (the preheader), one edge back, and exit "
                      "blocks of its own. Loop passes rely on that shape."},
    {"loop-simplifycfg", "Folds branches on constants and merges blocks inside a loop."},
    {"loop-sink",
     "With a profile, moves instructions from before a loop into blocks of it that run more rarely."},
    {"loop-unroll", "Repeats a loop's body several times in each iteration, to save tests and branches. A "
                    "short loop of known length disappears altogether."},
    {"loop-unroll-full", "Replaces a loop that runs a small, known number of times with that many copies of "
                         "its body. It may also peel off a loop's first iterations."},
    {"loop-vectorize", "Makes a loop do several iterations at once with vector instructions, if that is safe "
                       "and seems faster. A scalar loop usually stays for the iterations left over."},
    {"lower-constant-intrinsics", "Gives llvm.is.constant and llvm.objectsize their final answers, and "
                                  "removes the branches that those decide."},
    {"lower-expect", "Turns __builtin_expect hints into weights on branches."},
    {"mem2reg", "Turns stack variables that are only loaded and stored into SSA values, with a phi where "
                "different values meet."},
    {"memcpyopt",
     "Removes or shortens needless copies of memory, and merges neighbouring stores into a memset."},
    {"memprof-remove-attributes",
     "Removes the attributes and metadata of memory profiling, such as the hot and cold hints on allocation "
     "calls, when no allocator is known to use them."},
    {"mldst-motion",
     "Where both arms of an if and else store to one address, makes that a single store after they meet."},
    {"move-auto-init", "Moves the stores that -ftrivial-auto-var-init adds closer to their uses, so that "
                       "paths that do not need them skip them."},
    {"openmp-opt",
     "Optimises calls of the OpenMP runtime across the module. Without OpenMP it does nothing."},
    {"openmp-opt-cgscc", "Optimises calls of the OpenMP runtime during the walk of the call graph, as by "
                         "removing repeated ones. Without OpenMP it does nothing."},
    {"reassociate", "Puts the operands of chains such as a + b + c in a standard order, so that constants "
                    "meet and repeated parts show."},
    {"rel-lookup-table-converter", "Turns a table of pointers into one of 32-bit offsets, which "
                                   "position-independent code need not relocate when it is loaded."},
    {"rpo-function-attrs", "Goes from callers down to callees, and marks an internal function as not "
                           "recursive if all its callers are so."},
    {"sccp", "Follows constants through a function along only the branches that can be taken, and removes "
             "the code that is never reached."},
    {"simple-loop-unswitch", "Moves a branch whose condition never changes in a loop to before the loop. "
                             "With nontrivial, it may copy the loop for each outcome."},
    {"simplifycfg", "Tidies the control flow: it removes unreachable and empty blocks, merges straight runs "
                    "of blocks, and turns small branches into selects."},
    {"slp-vectorizer",
     "Packs similar operations on neighbouring data, in straight-line code, into vector instructions."},
    {"speculative-execution",
     "Moves cheap, harmless instructions out of a conditional block to before the branch. In the presets it "
     "acts only for targets such as GPUs, where branches are expensive."},
    {"sroa", "Splits structs and arrays on the stack into their parts, and turns those and plain variables "
             "into SSA values. Their loads and stores go."},
    {"tailcallelim", "Turns a function's call of itself just before it returns into a loop, and marks other "
                     "calls that could reuse the caller's frame."},
    {"transform-warning",
     "Warns of loop transformations that a pragma asked for and no pass carried out. It changes no code."},
    {"vector-combine", "Rewrites mixtures of vector and scalar operations, such as extracts and shuffles, "
                       "where the target's costs favour another form."},

    // Passes outside the presets that are often added by hand
    {"break-crit-edges", "Puts a new block on each edge that leads from a block with several successors to "
                         "one with several predecessors."},
    {"dce", "Deletes instructions that have no effect and whose results nothing uses."},
    {"gvn-hoist", "Moves an instruction that all arms of a branch compute to before the branch."},
    {"gvn-sink", "Moves instructions that the blocks before a join all end with into the join."},
    {"instnamer", "Gives a name to each value and block that has only a number."},
    {"internalize", "Makes functions and globals internal, as if this module were the whole program."},
    {"loop-interchange",
     "Swaps an inner loop with the one around it, so that memory is visited in a better order."},
    {"mergefunc", "Finds functions with the same code, and keeps one of them."},
    {"newgvn",
     "Another implementation of gvn's idea: it finds values that must be equal, and keeps one of each."},
    {"scalarizer", "Splits vector operations into one operation for each element."},
    {"sink",
     "Moves instructions down into the blocks that use them, so that other paths do not pay for them."},
    {"strip", "Removes debug information and the names of all that is not visible outside the module."},

    // irscope's own passes
    {"block-layout",
     "Reorders blocks for a SIMD GPU: branches point forward, each loop is one run and the "
     "return is last. Polled atomic writes and small break blocks move into their loop.",
     Own},
    {"detect-undefined",
     "Adds checks that end the program at its first undefined behaviour, as LLVM IR defines that.", Own},
    {"direct-resource-access",
     "Makes a helper fetch a resource itself when every call passes it the same "
     "one. With specialize, calls that differ get copies of the helper.",
     Own},
    {"keep-kernel", "Keeps one Vulkan entry point, by default the first, and only what it reaches.", Own},
    {"legalize-opencl",
     "Rewrites the atomics, barriers, conversions and tests that the SPIR-V back end would get wrong for "
     "OpenCL.",
     Own},
    {"legalize-vectors",
     "Removes the vector lengths and integer widths that SPIR-V does not have, by "
     "reading them as wider elements or by splitting them.",
     Own},
    {"legalize-vulkan",
     "Turns pointers into indices and rewrites what the Vulkan back end would reject or "
     "get wrong. It refuses whatever is not known to work.",
     Own},
    {"lower-allocations",
     "Puts each marked buffer in a register, on the stack, on a pseudostack or on the "
     "heap. It shares slots between buffers, checks sizes and adds the clean-up.",
     Own},
    {"map-resources",
     "Turns OpenCL kernels into Vulkan compute entry points. Pointer arguments become bound "
     "buffers, values become push constants, and builtins take their Vulkan form.",
     Own},
    {"raise-allocations",
     "Turns a malloc and its free into the markers of lower-allocations, if they are in "
     "one function and the pointer does not escape.",
     Own},
    {"wrap-kernels",
     "Gives each per-element function a Vulkan compute entry point that loads its inputs "
     "from buffers and stores its result. Globals move into a buffer too.",
     Own},

    // Other passes that lower for a GPU
    {"fix-irreducible",
     "Gives a cycle that can be entered at several blocks a single header, which makes it a proper loop."},
    {"lower-switch", "Replaces each switch with a tree of two-way branches."},
    {"mergereturn", "Makes all of a function's returns branch to one block that returns, and does the same "
                    "for its unreachable instructions."},
    {"reg2mem", "Moves phis, and values that are used outside their block, into stack slots. It is the "
                "opposite of mem2reg, and makes the control flow easy to rearrange."},
    {"spirv-backend", "Translates the LLVM IR into a SPIR-V module in one step: for OpenCL with LLVM's code "
                      "generator, and for Vulkan with irscope's own."},
    {"structurizecfg", "Rearranges the control flow into properly nested ifs and loops, each with one way in "
                       "and one way out, as GPUs need."},
    {"unify-loop-exits",
     "Sends all the exits of a loop through one block, which then branches to where each was going."},

    // Code generation, while the code is still IR
    {"atomic-expand", "Rewrites the atomic operations that the target has no instruction for, as retry loops "
                      "or library calls."},
    {"callbrprepare",
     "Prepares asm goto statements that have outputs for instruction selection, by splitting their edges."},
    {"canon-freeze",
     "Moves freeze instructions off a loop's counters, so that loop-reduce can still analyse them."},
    {"codegenprepare", "Reshapes the IR for instruction selection, which sees one block at a time. For "
                       "example, it copies address arithmetic into the blocks that use it."},
    {"complex-deinterleaving", "Recognises complex arithmetic on vectors of alternating real and imaginary "
                               "parts, and uses the target's instructions for it."},
    {"consthoist",
     "Builds a constant that is expensive to make just once, and derives nearby constants from it."},
    {"dwarf-eh-prepare", "Turns the resume instructions of exception handling into calls of the unwinder."},
    {"expand-ir-insts", "Expands operations that the target cannot select, such as division of very wide "
                        "integers and their conversion between the two kindsm floating point."},
    {"expand-memcmp", "Replaces a memcmp of a small, known size with loads and comparisons."},
    {"expand-reductions",
     "Expands the vector reductions that the target has no instruction for into shuffles and arithmetic."},
    {"gc-lowering",
     "Lowers the read and write barriers of garbage-collected functions, and initialises their roots."},
    {"global-merge", "Packs globals into one structure, so that a single base address reaches them all."},
    {"indirectbr-expand", "Replaces computed gotos with switches, where indirect jumps must be avoided as a "
                          "defence against Spectre."},
    {"interleaved-access", "Turns a wide load or store with shuffles that pick every n-th element into the "
                           "target's own interleaving operations."},
    {"interleaved-load-combine", "Merges loads and shuffles that together read interleaved data into one "
                                 "wide load, for interleaved-access to use."},
    {"loop-data-prefetch", "Adds prefetches for the memory that later iterations of a loop will use, on "
                           "processors that gain by it."},
    {"loop-reduce", "Rewrites a loop's counters and addresses to suit the target's addressing modes, as by "
                    "stepping a pointer instead of multiplying an index."},
    {"mergeicmps", "Turns a chain of equality tests on neighbouring memory into one memcmp, which can then "
                   "be done in wide loads."},
    {"objc-arc-contract",
     "Merges Objective-C's reference-counting calls into combined ones. Other code is left alone."},
    {"partially-inline-libcalls", "Uses the processor's square-root instruction for sqrt, and calls the "
                                  "library only when errno may have to be set."},
    {"post-inline-ee-instrument", "Adds calls of profiling hooks, such as mcount, to the functions that ask "
                                  "for them and are left after inlining."},
    {"pre-isel-intrinsic-lowering",
     "Replaces the intrinsics that instruction selection does not handle with ordinary calls or loops."},
    {"replace-with-veclib",
     "Replaces maths intrinsics on vectors with calls of a vector library, if one is chosen."},
    {"safe-stack", "In functions that ask for it, moves variables that might overflow to a second stack, "
                   "away from return addresses."},
    {"scalarize-masked-mem-intrin",
     "Expands masked loads, stores, gathers and scatters element by element, where the target lacks them."},
    {"select-optimize",
     "Turns a select back into a branch where that seems faster, as when the condition is easy to predict."},
    {"shadow-stack-gc-lowering",
     "Keeps a linked list of garbage-collection roots, for functions that use the shadow-stack collector."},
    {"stack-protector", "In functions that ask for it, puts a guard value on the stack and checks it before "
                        "returning, to catch buffer overflows."},
    {"type-promotion", "Widens chains of narrow integer arithmetic to the size of a register, to save "
                       "extending the values again and again."},
    {"unreachableblockelim", "Deletes the blocks that cannot be reached from the function's entry."},

    // Code generation, on machine instructions
    {"block-placement",
     "Orders the blocks so that the likeliest successor comes next and needs no jump. It also aligns loops."},
    {"branch-folder", "Merges the identical endings of blocks, and removes empty blocks and needless jumps."},
    {"branch-relaxation", "Rewrites the branches whose targets are too far away for their encoding."},
    {"break-false-deps", "Keeps an instruction from waiting for a register's old value that it does not "
                         "need, by choosing another register or clearing it first."},
    {"cfi-fixup", "Corrects the unwinding directives where the order of the blocks no longer follows the "
                  "setting up and taking down of the frame."},
    {"cfi-instr-inserter",
     "Adds unwinding directives where a block's frame differs from that of the block laid out before it."},
    {"dead-mi-elimination",
     "Deletes machine instructions that have no effect and whose results nothing uses."},
    {"detect-dead-lanes", "Finds the parts of wide registers that are never defined or never read, and marks "
                          "them so for the register allocator."},
    {"early-ifcvt", "Replaces a short branch with conditional moves, where doing both sides seems cheaper "
                    "than a wrong prediction."},
    {"early-machinelicm", "Moves machine instructions that give the same result in every iteration out of "
                          "loops, before registers are allocated."},
    {"early-tailduplication", "Copies a small block into the blocks that jump to it, before registers are "
                              "allocated. It matters most for computed gotos."},
    {"fentry-insert",
     "Adds a call of __fentry__ at the very start of functions that ask for it, for tracing."},
    {"finalize-isel", "Expands the pseudo-instructions that selection left for the target to finish, such as "
                      "those that need new blocks."},
    {"fixup-statepoint-caller-saved", "At a garbage collector's safe points, moves values from registers "
                                      "that the call overwrites to the stack."},
    {"funclet-layout", "Keeps the blocks of each Windows-style exception handler together."},
    {"gc-analysis",
     "Records the safe points and the stack positions of roots, in garbage-collected functions."},
    {"greedy", "Chooses a physical register for each virtual one. When there are too few, it splits a "
               "value's live range into pieces or spills it to the stack."},
    {"init-undef", "Gives undefined operands a placeholder definition, so that they do not share a register "
                   "with a result that must be kept apart from them."},
    {"instruction-select", "Replaces GlobalISel's generic instructions with the target's own."},
    {"irtranslator", "Translates the IR into generic machine instructions, as the first step of GlobalISel."},
    {"kcfi", "Adds a check of the callee's type before each indirect call, in modules built with kernel "
             "control-flow integrity."},
    {"legalizer",
     "Rewrites the generic instructions whose operation or type the target lacks into ones that it has."},
    {"livedebugvalues", "Follows source variables through registers and stack slots from block to block, so "
                        "that a debugger can find them."},
    {"livedebugvars", "Takes the debug values out of the code before register allocation, to put them back "
                      "afterwards with the right places."},
    {"liveintervals",
     "Works out the stretches of code in which each virtual register holds a value that is still needed."},
    {"livevars", "Finds the last use of each register and the results that are never used, and marks them "
                 "killed and dead."},
    {"localizer",
     "Moves or copies constants next to their uses, so that they do not hold a register for long."},
    {"localstackalloc", "Lays out the local variables early and gives them base registers, on targets where "
                        "an offset from the stack pointer may not reach."},
    {"lrshrink", "Moves an instruction up to its operands where that ends the live ranges of several values "
                 "and starts only one."},
    {"machine-combiner", "Replaces a sequence of instructions with one that the processor will finish "
                         "sooner, such as a combined multiply and add."},
    {"machine-cp",
     "Makes instructions read the source of a register copy, and deletes the copies that are then needless."},
    {"machine-cse", "Reuses the result of an identical earlier machine instruction."},
    {"machine-latecleanup",
     "Deletes an instruction that loads a constant or address into a register that already holds it."},
    {"machine-outliner", "Moves sequences of instructions that occur several times into functions of their "
                         "own, to save space. By default it acts only on code optimised for least size."},
    {"machine-sanmd",
     "Adds the size of a function's stack arguments to its sanitizer metadata, if it has any."},
    {"machine-scheduler", "Reorders the instructions in each block before registers are allocated, to hide "
                          "delays without needing too many registers."},
    {"machine-sink",
     "Moves an instruction down into the successor that uses its result, so that other paths do not run it."},
    {"machinelicm", "Moves instructions that give the same result in every iteration, such as reloads from "
                    "the stack, out of loops after registers are allocated."},
    {"opt-phis", "Removes cycles of phis that carry only one value, or whose value nothing uses."},
    {"patchable-function", "Leaves room at the start of functions that ask for it, so that they can be "
                           "patched while the program runs."},
    {"peephole-opt", "Makes small local improvements, such as folding a load into its user or dropping a "
                     "comparison whose flags are already set."},
    {"phi-node-elimination",
     "Replaces each phi with copies in the blocks before it. The code is no longer in SSA form after this."},
    {"post-RA-sched",
     "Reorders instructions again once registers are allocated, on processors that gain by it."},
    {"postmisched", "Reorders the instructions in each block again once registers are allocated, using the "
                    "processor's timing model."},
    {"postra-machine-sink", "Moves register copies down into the successor that needs them, which lets more "
                            "paths do without a stack frame."},
    {"postrapseudos", "Turns COPY and similar pseudo-instructions into real move instructions."},
    {"processimpdefs",
     "Turns the placeholder definitions of undefined values into undef marks on their uses."},
    {"prologepilog", "Lays out the stack frame, and adds the code that sets it up, saves registers and "
                     "undoes both. Stack slots become real offsets."},
    {"pseudo-probe-inserter",
     "Adds the markers by which a sampling profile is matched to calls, in modules that use them."},
    {"regallocfast", "Chooses physical registers quickly, a block at a time. Values that outlive their block "
                     "go to the stack."},
    {"regbankselect",
     "Decides for each value which kind of register it lives in, such as integer or floating-point."},
    {"register-coalescer", "Gives the source and the destination of a copy the same virtual register where "
                           "they do not conflict, so that the copy goes."},
    {"remove-loads-into-fake-uses",
     "Deletes reloads that only serve a fake use, which is there to keep a variable visible to a debugger."},
    {"removeredundantdebugvalues", "Deletes debug values that repeat what is already known of a variable."},
    {"rename-independent-subregs",
     "Gives the parts of a wide virtual register that are used independently a register each."},
    {"resetmachinefunction", "If GlobalISel failed on a function, throws its work away so that the other "
                             "instruction selector can start afresh."},
    {"shrink-wrap", "Finds a later place to set up the stack frame and an earlier one to take it down, so "
                    "that quick paths do without it."},
    {"stack-coloring", "Lets local variables whose lifetimes do not overlap share the same stack space."},
    {"stack-slot-coloring", "Lets spilled values that are never live together share a stack slot."},
    {"stackmap-liveness",
     "Records which registers are live at each patch point, for a runtime that will rewrite the code there."},
    {"tailduplication", "Copies a small block into the blocks that jump to it, to save the jump."},
    {"twoaddressinstruction", "Adds a copy where an instruction overwrites one of its operands, so that a = "
                              "b + c becomes a = b and a += c."},
    {"unpack-mi-bundles",
     "Dissolves the bundles that kept instructions together, before they are written out."},
    {"unreachable-mbb-elimination",
     "Deletes the machine blocks that cannot be reached from the function's entry."},
    {"virtregrewriter", "Replaces each virtual register with the physical one that the allocator chose, and "
                        "deletes copies of a register to itself."},
    {"xray-instrumentation",
     "Adds patchable gaps at the entry and exits of functions that ask for XRay tracing."},

    // x86
    {"local-dynamic-tls-access-clean-up", "Works out the base address of the module's thread-local variables "
                                          "once in a function, not at each access."},
    {"tilepreconfig",
     "Finds where the shapes of AMX tile registers must be configured, and adds the instruction for it."},
    {"x86-asm-printer", "Writes the finished instructions out as assembly or as an object file."},
    {"x86-atom-pad-short-functions", "Pads very short functions with no-ops on early Atom processors, which "
                                     "stall if a return comes too soon."},
    {"x86-avoid-sfb", "Splits a wide copy of memory that follows a narrow store to it, since the processor "
                      "could not forward the stored value to the wide load."},
    {"x86-cf-opt", "Uses pushes for the arguments that go on the stack, where that is shorter than moves."},
    {"x86-cmov-conversion", "Turns conditional moves back into branches where that seems faster, as on a "
                            "loop's longest chain of dependences."},
    {"x86-compress-evex",
     "Gives instructions in the long EVEX encoding a shorter one, where they use none of its features."},
    {"x86-domain-reassignment", "Moves chains of integer operations into AVX-512's mask registers, where "
                                "that saves copying between the two kinds."},
    {"x86-dyn-alloca-expander", "Turns stack allocations of variable size into a subtraction from the stack "
                                "pointer, or a call that probes the stack."},
    {"x86-execution-domain-fix", "Chooses between the integer and floating-point forms of equivalent vector "
                                 "instructions, to avoid delays between the two units."},
    {"x86-expand-pseudo",
     "Turns the remaining pseudo-instructions, such as returns and tail calls, into real instructions."},
    {"x86-fast-pre-tile-config",
     "Prepares the configuration of AMX tile registers for the fast register allocator."},
    {"x86-fast-tile-config",
     "Fills in the shapes of the AMX tile registers that the fast register allocator chose."},
    {"x86-fixup-bw-insts", "Widens 8- and 16-bit loads and moves to 32 bits where the upper bits are unused, "
                           "so that they do not wait for the register's old value."},
    {"x86-fixup-inst-tuning",
     "Swaps instructions for equivalent ones that are faster or shorter on the chosen processor."},
    {"x86-fixup-leas", "Swaps LEA instructions for additions, or the other way round, whichever the chosen "
                       "processor does better."},
    {"x86-fixup-setcc",
     "Clears a register before a comparison, instead of zero-extending the comparison's result afterwards."},
    {"x86-fixup-vector-constants",
     "Shrinks vector constants in memory, by loading them with a broadcast or an extension."},
    {"x86-flags-copy-lowering", "Replaces copies of the flags register, which are very slow, by saving just "
                                "the conditions that are needed."},
    {"x86-fp-stackifier",
     "Maps floating-point registers onto the x87 unit's register stack, in code that uses it."},
    {"x86-indirect-branch-tracking", "Marks the places where indirect jumps and calls may land with ENDBR, "
                                     "if control-flow protection is on."},
    {"x86-indirect-thunks", "Makes the small functions, such as retpolines, that stand in for indirect calls "
                            "when those must be guarded against speculation."},
    {"x86-insert-wait-instruction", "Adds WAIT after x87 instructions in strict floating-point code, so that "
                                    "exceptions are raised at the right place."},
    {"x86-isel", "Chooses x86 instructions for the IR, a block at a time. From here on the code is machine "
                 "IR, at first with unlimited virtual registers."},
    {"x86-lower-amx-intrinsics",
     "Expands AMX matrix operations into ordinary loops in unoptimised code, if that is asked for."},
    {"x86-lower-amx-type", "Turns casts between vectors and AMX tiles into stores and loads."},
    {"x86-lower-tile-copy", "Copies AMX tile registers through the stack, since no instruction copies one."},
    {"x86-lvi-load",
     "Adds fences after loads that a Load Value Injection attack could exploit, if that defence is on."},
    {"x86-lvi-ret", "Replaces each return with a pop, a fence and a jump, if the defence against Load Value "
                    "Injection is on."},
    {"x86-optimize-leas",
     "Reuses an address that an earlier LEA has computed, instead of computing it again."},
    {"x86-partial-reduction", "Reshapes sums of products and of absolute differences, so that single vector "
                              "instructions can do them."},
    {"x86-pic-global-base-reg-initialization", "Loads the address of the global offset table into a "
                                               "register, in position-independent code that needs one."},
    {"x86-return-thunks", "Replaces returns with jumps to a shared thunk in functions that ask for it, as a "
                          "defence against speculation attacks."},
    {"x86-seses", "Adds fences before memory accesses and branches so that nothing runs speculatively, if "
                  "that defence is on."},
    {"x86-slh", "In functions that ask for it, masks loaded values or their addresses on wrongly predicted "
                "paths, as a defence against Spectre."},
    {"x86-suppress-apx-for-relocation", "Keeps APX's new registers and encodings out of instructions that a "
                                        "linker may rewrite, since older linkers do not know them."},
    {"x86-tile-config", "Fills in the shapes of the AMX tile registers that the register allocator chose."},
    {"x86-vzeroupper-inserter", "Clears the upper halves of the AVX registers before calls and returns, so "
                                "that older SSE code does not run slowly."},
    {"x86argumentstackrebase", "Reaches arguments on the stack through a register of their own, in a "
                               "realigned frame whose usual base register is not safe to use."},

    // AArch64
    {"aarch64-O0-prelegalizer-combiner", "Does the few simplifications of generic instructions that even "
                                         "unoptimised code needs, such as expanding small copies of memory."},
    {"aarch64-a57-fp-load-balancing", "Chooses the registers of chains of multiply-adds so that both "
                                      "floating-point units of a Cortex-A57 are kept busy."},
    {"aarch64-asm-printer", "Writes the finished instructions out as assembly or as an object file."},
    {"aarch64-branch-targets",
     "Marks the places where indirect jumps and calls may land with BTI, if branch protection is on."},
    {"aarch64-ccmp",
     "Joins two tests and their branches, as in a && b, into a conditional compare and one branch."},
    {"aarch64-cond-br-tuning",
     "Branches on the flags that an arithmetic instruction can set, instead of testing its result again."},
    {"aarch64-condopt", "Adjusts neighbouring comparisons with nearly equal constants so that they become "
                        "the same, and one can go."},
    {"aarch64-copyelim", "Deletes a move of zero or another constant into a register, where the branch just "
                         "taken proves that it holds that value."},
    {"aarch64-dead-defs",
     "Sends results that nothing uses to the zero register, which leaves a real one free."},
    {"aarch64-expand-pseudo", "Turns the remaining pseudo-instructions into real instructions, such as a "
                              "large constant into a series of moves."},
    {"aarch64-falkor-hwpf-fix",
     "Marks the loads that stride through memory in a loop, when compiling for the Falkor processor."},
    {"aarch64-falkor-hwpf-fix-late", "Changes the base registers of strided loads so that the Falkor "
                                     "processor's prefetcher can tell them apart."},
    {"aarch64-fix-cortex-a53-835769-pass", "Puts a no-op between a memory access and a 64-bit multiply-add, "
                                           "if the workaround for that fault of the Cortex-A53 is on."},
    {"aarch64-isel", "Chooses AArch64 instructions for the IR, a block at a time, unless GlobalISel has done "
                     "so. From here on the code is machine IR."},
    {"aarch64-jump-tables",
     "Shrinks the entries of a jump table to one or two bytes where its targets are close enough."},
    {"aarch64-ldst-opt",
     "Merges neighbouring loads or stores into pairs, and folds the stepping of a pointer into the access."},
    {"aarch64-local-dynamic-tls-cleanup", "Works out the base address of the module's thread-local variables "
                                          "once in a function, not at each access."},
    {"aarch64-machine-sme-abi",
     "Adds the code that saves and restores SME's matrix storage around calls, in functions that use it."},
    {"aarch64-mi-peephole-opt", "Makes small local improvements, such as splitting a large constant over two "
                                "additions or dropping a needless zero-extension."},
    {"aarch64-post-coalescer-pass", "Removes the barriers that kept register copies from being merged across "
                                    "a change of SME's streaming mode."},
    {"aarch64-postlegalizer-lowering",
     "Rewrites generic instructions, such as vector shuffles, into forms that match AArch64's own."},
    {"aarch64-promote-const", "Turns constant structs and arrays that contain vectors into globals, so that "
                              "their members are not loaded from separate entries of the constant pool."},
    {"aarch64-ptrauth", "Adds the instructions that sign the return address and check it again, if pointer "
                        "authentication is on."},
    {"aarch64-redundantcondbranch",
     "Removes conditional branches that test the zero register, since their outcome is known."},
    {"aarch64-simdinstr-opt",
     "Replaces certain vector instructions with sequences that are faster on the chosen processor."},
    {"aarch64-sls-hardening", "Adds barriers after returns and indirect jumps, if the defence against "
                              "straight-line speculation is on."},
    {"aarch64-sme-peephole-opt", "Removes needless pairs of switches into and out of SME's streaming mode."},
    {"aarch64-speculation-hardening", "In functions that ask for it, masks loaded values on wrongly "
                                      "predicted paths, as a defence against Spectre."},
    {"aarch64-stack-tagging", "Gives each stack variable a memory tag so that the hardware catches stray "
                              "accesses, in functions that ask for it."},
    {"aarch64-stack-tagging-pre-ra",
     "Simplifies the accesses to tagged stack variables before registers are allocated."},
    {"aarch64-stp-suppress", "Marks floating-point stores that should not be merged into pairs, where a pair "
                             "would slow the block down."},
    {"aarch64-sve-intrinsic-opts",
     "Simplifies uses of SVE's intrinsics, as by sharing one all-true predicate."},
};

constexpr PassDescription ofSpirvOpt[] = {
    {"amd-ext-to-khr", "Replaces the instructions of AMD's extensions with standard ones."},
    {"ccp", "Follows constants through a function, along only the branches that can be taken."},
    {"cfg-cleanup", "Removes the blocks that cannot be reached."},
    {"code-sink", "Moves loads and access chains down to where they are needed."},
    {"combine-access-chains",
     "Joins an access chain, which picks a part of an object, with the one that it starts from."},
    {"compact-ids", "Numbers the ids anew, without gaps."},
    {"convert-local-access-chains",
     "Turns accesses to fixed parts of a local variable into loads and stores of all of it, with extracts "
     "and inserts. Later passes can then remove the variable."},
    {"convert-relaxed-to-half", "Does relaxed-precision arithmetic in 16 bits."},
    {"convert-to-sampled-image", "Makes combined image samplers of the images at the given bindings."},
    {"copy-propagate-arrays", "Reads an array's source instead of a copy of it."},
    {"descriptor-scalar-replacement", "Splits each array of descriptors into a variable for each element. "
                                      "Their bindings count up from the array's, even if those are in use."},
    {"eliminate-dead-branches",
     "Folds branches on constants, and removes the blocks that are left unreachable."},
    {"eliminate-dead-code-aggressive",
     "Removes all that does not contribute to an output, unused resources included."},
    {"eliminate-dead-const", "Removes unused constants."},
    {"eliminate-dead-functions", "Removes the functions that no entry point or export reaches."},
    {"eliminate-dead-input-components", "Shortens input arrays to the elements that are read."},
    {"eliminate-dead-inserts",
     "Removes inserts into vectors and structs where the inserted part is never read."},
    {"eliminate-dead-members", "Removes the unused members of structs."},
    {"eliminate-dead-variables", "Removes the global variables that nothing refers to."},
    {"eliminate-insert-extract", "Runs simplify-instructions, which has replaced this pass."},
    {"eliminate-local-multi-store", "Replaces local variables with SSA values."},
    {"eliminate-local-single-block",
     "Within a block, replaces a load of a local variable with the value that was last stored or loaded."},
    {"eliminate-local-single-store",
     "Replaces the loads of a local variable that is stored only once with the stored value."},
    {"fix-func-call-param", "Passes variables, not access chains, to functions."},
    {"fix-storage-class",
     "Makes the storage classes of pointers agree with those of the variables that they point into."},
    {"flatten-decorations", "Replaces decoration groups with single decorations."},
    {"fold-spec-const-op-composite", "Folds the specialisation constants whose operands are all fixed."},
    {"freeze-spec-const", "Fixes specialisation constants at their defaults."},
    {"graphics-robust-access", "Clamps indices so that accesses stay in bounds."},
    {"if-conversion", "Turns the phis after a simple if and else into selects, so that the branch may go."},
    {"inline-entry-points-exhaustive",
     "Replaces every call that an entry point reaches with a copy of the callee's body."},
    {"inline-entry-points-opaque", "Inlines the calls that pass or return images or samplers."},
    {"interp-fixup", "Makes interpolation instructions take pointers, not loaded values."},
    {"local-redundancy-elimination", "Reuses the result of an equal earlier instruction within a block."},
    {"loop-fission", "Splits the loops that need more registers than the number given."},
    {"loop-fusion", "Joins neighbouring loops, if the result needs no more registers than the number given."},
    {"loop-invariant-code-motion", "Moves work that is the same in every iteration of a loop out of it."},
    {"loop-peeling", "Peels off a loop's first or last iterations, to remove a condition from it."},
    {"loop-unroll",
     "Replaces each loop that is marked Unroll, and whose length is known, with copies of its body."},
    {"loop-unroll-partial", "Unrolls the loops that are marked Unroll by the factor given."},
    {"loop-unswitch", "Moves a condition that does not change out of a loop, by copying the loop."},
    {"merge-blocks", "Joins a block with its only successor, if nothing else leads there."},
    {"merge-return", "Gives each function a single return, which inlining and other passes need."},
    {"private-to-local", "Makes a private variable local to the one function that uses it."},
    {"reduce-load-size", "Loads only the used members of a struct or array, where few of them are used."},
    {"redundancy-elimination", "Reuses the result of an equal earlier instruction, even from another block."},
    {"relax-float-ops", "Marks 32-bit float operations as relaxed precision."},
    {"remove-dont-inline", "Removes the DontInline mark from functions."},
    {"remove-duplicates", "Removes repeated capabilities, imports, types and decorations."},
    {"remove-unused-interface-variables", "Lists in each entry point only the variables that it uses."},
    {"replace-desc-array-access-using-var-index",
     "Turns a variable index into an array of descriptors into a switch."},
    {"replace-invalid-opcode", "Removes the instructions that the shader's stage does not allow."},
    {"scalar-replacement", "Splits local structs and arrays into a variable for each member. Its number is "
                           "the most members to split, or 0 for any."},
    {"set-spec-const-default-value", "Sets the defaults of specialisation constants."},
    {"simplify-instructions", "Works out instructions on constants, and rewrites others into simpler forms."},
    {"spread-volatile-semantics", "Marks as volatile the built-in variables that need it."},
    {"ssa-rewrite", "Turns local variables into SSA values, with a phi where different values meet."},
    {"strength-reduction", "Replaces multiplication by a power of two with a shift."},
    {"strip-debug", "Removes names, source text and line information."},
    {"strip-nonsemantic", "Removes reflection decorations and non-semantic instructions."},
    {"unify-const", "Merges equal constants."},
    {"upgrade-memory-model", "Moves from the GLSL450 memory model to Vulkan's."},
    {"vector-dce", "Removes the computation of vector components that are never read."},
    {"workaround-1209", "Replaces OpUnreachable in loops, which some drivers mishandle."},
    {"wrap-opkill", "Moves OpKill, which discards a fragment, into a function of its own, so that the "
                    "function that had it can be inlined into a loop's continue construct."},
};

} // namespace

std::span<const PassDescription> passDescriptionsFor(Language language) {
    if (language == Language::Spirv)
        return ofSpirvOpt;
    return ofLlvm;
}

std::string_view explain(std::string_view pass, Language language) {
    const std::span<const PassDescription> all = passDescriptionsFor(language);
    const auto found = std::ranges::find(all, pass.substr(0, pass.find('<')), &PassDescription::pass);
    return found == all.end() ? std::string_view() : found->text;
}

bool isOwnPass(std::string_view pass) {
    return std::ranges::any_of(
        ofLlvm, [&](const PassDescription &row) { return row.source == Own && row.pass == pass; });
}

std::string_view explain(const PassNode &node, std::span<const CataloguedPass> ofProgram) {
    if (node.stage == Stage::Translate)
        return "Translates MLIR's LLVM dialect to LLVM IR, or its SPIR-V dialect to SPIR-V. Switch it off to "
               "stay in "
               "MLIR.";
    if (node.stage == Stage::Mlir) {
        const auto pass = std::ranges::find(ofProgram, node.name, &CataloguedPass::name);
        return pass == ofProgram.end() ? std::string_view() : pass->summary;
    }
    return explain(node.name, node.stage == Stage::OptimiseSpirv ? Language::Spirv : Language::Llvm);
}

} // namespace irscope
