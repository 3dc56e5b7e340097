// What the segments of one function share: which values can be symbolic, their labels, sites and cells.
#pragma once
#include "lanes.h"
#include "steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace symfleet {

constexpr StringLiteral MODEL_PREFIX = "__symfleet_model_";
constexpr uint64_t MAX_INLINE_BYTES = 64;

// A call that leaves the function. Intrinsics and inline assembly are instructions like any other.
inline CallBase *real_call(Value *value) {
  auto *call = dyn_cast<CallBase>(value);
  return call && !isa<IntrinsicInst>(call) && !call->isInlineAsm() ? call : nullptr;
}

class FunctionState {
public:
  explicit FunctionState(Function &function)
      : function(function), module(*function.getParent()), layout(module.getDataLayout()) {
    // Neither the directory nor an address goes into a site, so it is the same in every build.
    next_site =
        xxh3_64bits((sys::path::filename(module.getSourceFileName()) + ":" + function.getName()).str());
    find_symbolic_values();
  }

  Function &function;
  Module &module;
  const DataLayout &layout;
  DenseMap<Value *, SmallVector<Value *, 1>> labels;
  DenseMap<Instruction *, uint32_t> branch_sites;

  bool can_be_symbolic(Value *value) const { return symbolic.contains(value); }
  Lanes lanes(Value *value) const { return lanes_of(layout, value->getType()); }

  Value *label(Value *value, unsigned lane) const {
    auto found = labels.find(value);
    return found == labels.end() ? ConstantInt::get(Type::getInt32Ty(module.getContext()), 0)
                                 : found->second[lane];
  }

  // The first of `count` consecutive sites, one for each way that a branch can go.
  uint32_t new_sites(unsigned count) { return std::exchange(next_site, next_site + count); }

  // One array serves all segments, and grows to the largest.
  Value *cells(unsigned count) {
    IRBuilder<> ir(&*function.getEntryBlock().begin());
    Type *type = ArrayType::get(ir.getInt8Ty(), count * sizeof(Cell));
    if (!cell_array)
      cell_array = ir.CreateAlloca(type);
    if (count >= cell_count)
      cell_array->setAllocatedType(type), cell_count = count;
    cell_array->setAlignment(Align(8));
    return cell_array;
  }

private:
  uint32_t next_site;
  DenseSet<Value *> symbolic;
  AllocaInst *cell_array = nullptr;
  unsigned cell_count = 0;

  // Whatever depends on an argument, on memory or on a call. Loop counters and addresses of locals do not.
  void find_symbolic_values() {
    SmallVector<Value *> pending;
    auto add = [&](Value *value) {
      if (!isa<AllocaInst>(value) && !lanes(value).empty() && symbolic.insert(value).second)
        pending.push_back(value);
    };
    for (Argument &argument : function.args())
      if (!argument.hasByValAttr() && !argument.hasStructRetAttr())
        add(&argument);
    for (Instruction &instruction : instructions(function))
      if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) || real_call(&instruction))
        add(&instruction);
    while (!pending.empty())
      for (User *user : pending.pop_back_val()->users())
        add(user);
  }
};

} // namespace symfleet
