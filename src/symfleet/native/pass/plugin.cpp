// The pass: cuts each function into segments, and carries labels from one to the next. See steps.h.
#include "effects.h"
#include "graph.h"
#include "lowering.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Triple.h"

namespace symfleet {
namespace {

class FunctionInstrumenter {
public:
  explicit FunctionInstrumenter(Function &function) : state(function) {}

  void run(GraphWriter &graph) {
    // In this order a label exists before its uses, except in phis. Blocks are about to be split.
    InstructionLists blocks;
    DenseMap<BasicBlock *, unsigned> numbers;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&state.function)) {
      numbers[block] = blocks.size();
      blocks.emplace_back();
      for (Instruction &instruction : *block)
        blocks.back().push_back(&instruction);
    }
    uint32_t entry_site = state.new_sites(1);
    count_hit(&*state.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), entry_site);
    for (auto &block : blocks)
      instrument(block);
    graph.add(state, entry_site, blocks, numbers);
    for (PHINode *phi : phis)
      for (auto [lane, label] : enumerate(state.labels[phi]))
        for (auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(label)->addIncoming(state.label(value, lane), from);
  }

private:
  FunctionState state;
  SmallVector<PHINode *> phis;

  void instrument(ArrayRef<Instruction *> block) {
    std::optional<Segment> segment(std::in_place, state);
    BasicBlock *start = block[0]->getParent(), *before = start->getSinglePredecessor();
    if (start->isEntryBlock())
      EffectSteps(*segment).receive_arguments(start_variadic_list());
    else if (auto *invoke = before ? dyn_cast<InvokeInst>(before->getTerminator()) : nullptr)
      if (invoke->getNormalDest() == start && real_call(invoke))
        EffectSteps(*segment).receive_result(*invoke);

    for (Instruction *instruction : block) {
      if (auto *phi = dyn_cast<PHINode>(instruction)) {
        add_label_phis(*phi);
        continue;
      }
      if (segment->is_full() && !isa<AllocaInst>(instruction)) {
        segment->close(instruction);
        segment.emplace(state);
      }
      segment->contains(instruction);
      EffectSteps(*segment).visit(*instruction);
      CallBase *call = real_call(instruction);
      if (!call && !instruction->isTerminator())
        continue;
      segment->close(instruction);
      if (instruction->isTerminator() || call->isMustTailCall())
        return;
      segment.emplace(state);
      EffectSteps(*segment).receive_result(*call);
    }
  }

  void add_label_phis(PHINode &phi) {
    if (!state.can_be_symbolic(&phi))
      return;
    IRBuilder<> ir(&phi);
    for (size_t lanes = state.lanes(&phi).size(); lanes; lanes--)
      state.labels[&phi].push_back(ir.CreatePHI(ir.getInt32Ty(), phi.getNumIncomingValues()));
    phis.push_back(&phi);
  }

  // A va_list of our own tells the runtime where the variadic arguments lie.
  Value *start_variadic_list() {
    if (!state.function.isVarArg() || none_of(instructions(state.function), IsaPred<VAStartInst>))
      return nullptr;
    IRBuilder<> ir(&*state.function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *list = ir.CreateAlloca(ArrayType::get(ir.getInt64Ty(), 3));
    ir.CreateIntrinsic(Intrinsic::vastart, {ir.getPtrTy()}, {list});
    return list;
  }
};

StringSet<> model_names() {
  const char *path = getenv("SYMFLEET_MODELS");
  auto file = MemoryBuffer::getFile(path ? path : "");
  if (!file)
    report_fatal_error("symfleet: the pass runs only under symfleet-cc or symfleet-c++", false);
  SmallVector<StringRef> names;
  SplitString((*file)->getBuffer(), names);
  return StringSet<>(names);
}

struct SymfleetPass : PassInfoMixin<SymfleetPass> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (module.getModuleFlag("symfleet"))
      return PreservedAnalyses::all();
    if (Triple(module.getTargetTriple()).getArch() != Triple::x86_64)
      report_fatal_error("symfleet: only x86-64 programs can be instrumented", false);
    module.addModuleFlag(Module::Max, "symfleet", 1);
    redirect_to_models(module, model_names());
    // A resolver runs during relocation, before there is shadow memory.
    SmallPtrSet<Function *, 4> resolvers;
    for (GlobalIFunc &indirect : module.ifuncs())
      resolvers.insert(indirect.getResolverFunction());
    GraphWriter graph;
    for (Function *function : to_vector(make_pointer_range(module))) {
      if (!function->isIntrinsic())
        function->removeFnAttr(Attribute::Memory);
      if (function->isDeclarationForLinker() || function->hasFnAttribute(Attribute::Naked) ||
          resolvers.contains(function))
        continue;
      lower(*function);
      FunctionInstrumenter(*function).run(graph);
      if (verifyFunction(*function, &errs()))
        report_fatal_error("symfleet: the pass broke " + function->getName(), false);
    }
    graph.attach_to(module);
    return PreservedAnalyses::none();
  }
};

} // namespace
} // namespace symfleet

extern "C" LLVM_ATTRIBUTE_WEAK llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "symfleet", "1", [](llvm::PassBuilder &builder) {
            builder.registerOptimizerLastEPCallback(
                [](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
                  passes.addPass(symfleet::SymfleetPass());
                });
          }};
}
