#include "document/format/harmless.h"

#include "pipeline/explanations.h"

#include <QRegularExpression>

namespace irscope {

bool isHarmlessPass(std::string_view name) {
    // From `opt -print-passes`. Look at what a new pass does before you add it.
    static const QString names =
        "aa-eval adce add-discriminators aggressive-instcombine alignment-from-assumptions alloc-token "
        "always-inline annotation-remarks annotation2metadata argpromotion asan assign-guid assume-builder "
        "assume-simplify atomic-expand attributor attributor-cgscc attributor-light attributor-light-cgscc "
        "bdce bounds-checking break-crit-edges callbr-prepare called-value-propagation callsite-splitting "
        "canon-freeze canonicalize-aliases cfguard cg-profile cgscc check-debugify chr codegenprepare "
        "complex-deinterleaving consthoist constmerge constraint-elimination coro-annotation-elide "
        "coro-cleanup coro-cond coro-early coro-elide coro-split correlated-propagation count-visits "
        "cross-dso-cfi ctx-instr-gen ctx-instr-lower ctx-prof-flatten ctx-prof-flatten-prethinlink dce "
        "deadargelim debugify declare-runtime-libcalls declare-to-assign default devirt dfa-jump-threading "
        "dfsan div-rem-pairs drop-unnecessary-assumes dse dwarf-eh-prepare dxil-upgrade early-cse "
        "ee-instrument elim-avail-extern embed-bitcode expand-ir-insts expand-memcmp expand-reductions "
        "expand-variadics extra-simple-loop-unswitch-passes extra-vector-passes extract-blocks "
        "fatlto-cleanup fatlto-pre-link fix-irreducible flatten-cfg float2int forceattrs "
        "free-machine-function func-properties-stats function function-attrs function-import "
        "function-simplification gc-lowering global-merge global-merge-func globaldce globalopt globalsplit "
        "guard-widening gvn gvn-hoist gvn-sink hardware-loops helloworld hipstdpar-interpose-alloc "
        "hipstdpar-math-fixup hipstdpar-select-accelerator-code hotcoldsplit hwasan indirectbr-expand "
        "indvars infer-address-spaces infer-alignment inferattrs inject-tli-mappings inline "
        "inliner-ml-advisor-release inliner-wrapper inliner-wrapper-no-mandatory-first instcombine instcount "
        "instnamer instrprof instsimplify interleaved-access interleaved-load-combine internalize invalidate "
        "ipsccp irce iroutliner jmc-instrumenter jump-table-to-switch jump-threading kcfi kernel-info lcssa "
        "libcalls-shrinkwrap licm lint lnicm load-store-vectorizer loop loop-bound-split loop-data-prefetch "
        "loop-deletion loop-distribute loop-extract loop-flatten loop-fusion loop-idiom loop-idiom-vectorize "
        "loop-instsimplify loop-interchange loop-load-elim loop-mssa loop-predication loop-reduce "
        "loop-rotate loop-simplify loop-simplifycfg loop-sink loop-term-fold loop-unroll loop-unroll-and-jam "
        "loop-unroll-full loop-vectorize loop-versioning loop-versioning-licm lower-allow-check lower-atomic "
        "lower-constant-intrinsics lower-emutls lower-expect lower-global-dtors lower-guard-intrinsic "
        "lower-ifunc lower-invoke lower-matrix-intrinsics lower-switch lower-widenable-condition "
        "lowertypetests lto lto-pre-link machine-function make-guards-explicit mem2reg memcpyopt memprof "
        "memprof-context-disambiguation memprof-module memprof-remove-attributes mergefunc mergeicmps "
        "mergereturn metarenamer mldst-motion module module-inline move-auto-init msan name-anon-globals "
        "nary-reassociate newgvn no-op-cgscc no-op-function no-op-loop no-op-loopnest no-op-module "
        "noinline-nonprevailing norecurse-lto-inference normalize nsan objc-arc objc-arc-contract "
        "objc-arc-expand openmp-opt openmp-opt-cgscc openmp-opt-postlink pa-eval partial-inliner "
        "partially-inline-libcalls pgo-force-function-attrs pgo-icall-prom pgo-instr-gen pgo-instr-use "
        "pgo-memop-opt place-safepoints pre-isel-intrinsic-lowering print print-alias-sets print-callgraph "
        "print-callgraph-sccs print-cfg-sccs print-ir-similarity print-lcg print-lcg-dot print-memderefs "
        "print-must-be-executed-contexts print-mustexecute print-predicateinfo print-profile-summary "
        "print-stack-safety prof-inject prof-verify pseudo-probe pseudo-probe-update reassociate "
        "recompute-globalsaa redundant-dbg-inst-elim reg2mem rel-lookup-table-converter repeat "
        "replace-with-veclib require rewrite-statepoints-for-gc rewrite-symbols rpo-function-attrs rtsan "
        "safe-stack sample-profile sancov-module sandbox-vectorizer sanmd-module scalarize-masked-mem-intrin "
        "scalarizer scc-oz-module-inliner sccp select-optimize separate-const-offset-from-gep "
        "shadow-stack-gc-lowering simple-loop-unswitch simplify-type-tests simplifycfg sink sjlj-eh-prepare "
        "slp-vectorizer slsr speculative-execution sroa stack-protector strip strip-dead-cg-profile "
        "strip-dead-debug-info strip-dead-prototypes strip-debug-declare strip-gc-relocates strip-nondebug "
        "strip-nonlinetable-debuginfo structurizecfg tailcallelim thinlto thinlto-pre-link transform-warning "
        "trigger-crash-function trigger-crash-module trigger-verifier-error tsan tsan-module typepromotion "
        "tysan unify-loop-exits unreachableblockelim vector-combine verify wasm-eh-prepare "
        "wholeprogramdevirt win-eh-prepare";
    static const QStringList known = names.split(' ');
    // Passes that a target adds to the presets. Some are only known by their class name.
    static const QRegularExpression ofTarget(
        R"(\A((amdgpu|bpf|hexagon|nvptx|nvvm)-[a-z0-9-]+|BPF\w+Pass)\z)");
    const QString text = QString::fromLatin1(QByteArrayView(name));
    return known.contains(text) || text.contains(ofTarget) || isOwnPass(name);
}

} // namespace irscope
