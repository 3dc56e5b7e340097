// Rewrites awkward IR first, so that the visitors meet only simple shapes.
#pragma once
#include "function_state.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace symfleet {

// Calls and addresses of library functions go to the runtime's models, which call the real ones.
inline void redirect_to_models(Module &module, const StringSet<> &models) {
  for (Function &function : module) {
    if (function.hasAvailableExternallyLinkage() && models.contains(function.getName()))
      function.deleteBody();
    if (function.isDeclaration() && !function.hasExternalWeakLinkage() && models.contains(function.getName()))
      function.setName(MODEL_PREFIX + function.getName());
  }
}

// llvm.memcpy(%to, %from, %n)  ==>  call to the model of memmove, unless %n is a small constant
inline void lower_block_operation(MemIntrinsic &block) {
  auto *length = dyn_cast<ConstantInt>(block.getLength());
  auto *transfer = dyn_cast<MemTransferInst>(&block);
  if ((length && length->getZExtValue() <= MAX_INLINE_BYTES) || block.getDestAddressSpace() ||
      (transfer && transfer->getSourceAddressSpace()))
    return;
  IRBuilder<> ir(&block);
  Value *source = transfer ? transfer->getRawSource()
                           : ir.CreateZExt(cast<MemSetInst>(block).getValue(), ir.getInt32Ty());
  FunctionCallee model = block.getModule()->getOrInsertFunction(
      (MODEL_PREFIX + (transfer ? "memmove" : "memset")).str(), ir.getPtrTy(), ir.getPtrTy(),
      source->getType(), ir.getInt64Ty());
  ir.CreateCall(model, {block.getRawDest(), source, ir.CreateZExt(block.getLength(), ir.getInt64Ty())});
  block.eraseFromParent();
}

// call @ntohl(%x)  ==>  llvm.bswap(%x), as the optimiser or the headers do from -O1 on
inline void lower_library_call(CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration() || call.arg_size() != 1 ||
      call.getArgOperand(0)->getType() != call.getType())
    return;
  Intrinsic::ID id = StringSwitch<Intrinsic::ID>(callee->getName())
                         .Cases("htonl", "ntohl", "htons", "ntohs", Intrinsic::bswap)
                         .Cases("abs", "labs", "llabs", "imaxabs", Intrinsic::abs)
                         .Default(Intrinsic::not_intrinsic);
  if (id == Intrinsic::not_intrinsic || !call.getType()->isIntegerTy())
    return;
  IRBuilder<> ir(&call);
  Value *operand = call.getArgOperand(0);
  call.replaceAllUsesWith(id == Intrinsic::abs ? ir.CreateBinaryIntrinsic(id, operand, ir.getFalse())
                                               : ir.CreateUnaryIntrinsic(id, operand));
  call.eraseFromParent();
}

// An edge needs a block of its own where code must run on that edge alone: to count a case of a switch, and
// to receive the result of an invoke.
inline void split_edges(BasicBlock &block) {
  Instruction *exit = block.getTerminator();
  if (auto *invoke = dyn_cast<InvokeInst>(exit)) {
    if (!invoke->getNormalDest()->getSinglePredecessor())
      SplitBlockPredecessors(invoke->getNormalDest(), {&block}, "");
    FoldSingleEntryPHINodes(invoke->getNormalDest());
  } else if (isa<SwitchInst>(exit)) {
    for (unsigned i = 0; i < exit->getNumSuccessors(); i++)
      SplitCriticalEdge(exit, i, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  }
}

inline void lower(Function &function) {
  removeUnreachableBlocks(function);
  for (BasicBlock *block : to_vector(make_pointer_range(function)))
    split_edges(*block);
  Instruction *after_allocas = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  // The entry block is about to be split, and an alloca outside it would be dynamic.
  for (Instruction &instruction :
       make_early_inc_range(make_range(after_allocas->getIterator(), function.getEntryBlock().end())))
    if (auto *local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      local->moveBefore(after_allocas);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    // Every function now reads and writes labels. And a replay uses values whether or not they are poison.
    if (CallBase *call = real_call(&instruction))
      call->removeFnAttr(Attribute::Memory);
    instruction.dropPoisonGeneratingFlags();
    if (auto *block = dyn_cast<MemIntrinsic>(&instruction))
      lower_block_operation(*block);
    else if (auto *call = dyn_cast<CallInst>(&instruction))
      lower_library_call(*call);
  }
}

} // namespace symfleet
