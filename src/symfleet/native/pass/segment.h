// One segment: its recipe, the cells that feed it, and the test that decides whether to replay it.
//
//   %v = load i32, ptr %p           %v = load i32, ptr %p
//   %w = add i32 %v, %x             %w = add i32 %v, %x
//   ...                      ==>    br (marks of 4 bytes at %p | label of %p | label of %x), %slow, %next
//                                 slow:  cells = {%p, %v, %x}; __symfleet_replay(recipe, cells)
//                                 next:  label of %w = phi [0, the label that the replay left in a cell]
#pragma once
#include "function_state.h"
#include "recipe.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/MDBuilder.h"

namespace symfleet {

class Segment {
public:
  explicit Segment(FunctionState &state) : state(state), recipe(state.new_sites(1)) {}

  FunctionState &state;
  Recipe recipe;

  // The terms of a value, which is computed in this segment or comes in through cells.
  Terms terms(Value *value) {
    if (auto found = defined.find(value); found != defined.end())
      return found->second;
    auto [found, fresh] = imported.try_emplace(value);
    if (fresh)
      found->second = import(value, state.labels.contains(value));
    return found->second;
  }
  Term term(Value *value) { return terms(value)[0]; }

  // What the program really computed, with no label.
  Terms concrete(Value *value) { return import(value, false); }

  void define(Value *value, Terms terms) { defined[value] = std::move(terms); }
  void contains(Instruction *instruction) { members.insert(instruction); }

  // Replay if any of these bytes is symbolic. `checked` is false for a pointer that may be invalid.
  void watch_memory(Value *pointer, uint64_t size, bool checked = true) {
    APInt offset(64, 0);
    Value *base = pointer->stripAndAccumulateConstantOffsets(state.layout, offset, true);
    bool folds = checked && offset.abs().ult(MAX_FOLDED_OFFSET / 2) && base->getType() == pointer->getType();
    watched.insert({folds ? base : pointer, folds ? offset.getSExtValue() : 0, size});
  }
  void watch_mail() { watches_mail = true; }

  // Long segments keep too many values alive.
  bool is_full() const { return inputs.size() > 16 || recipe.size() > 200; }

  // Emits the test and the replay in front of `end`.
  void close(Instruction *end) {
    auto outputs = export_labels();
    IRBuilder<> ir(end);
    Value *touched = has_effect || !outputs.empty() ? emit_test(ir) : nullptr;
    if (!touched)
      return;
    BasicBlock *fast = end->getParent(), *next = fast->splitBasicBlock(end);
    BasicBlock *slow = BasicBlock::Create(ir.getContext(), "", &state.function);
    fast->getTerminator()->eraseFromParent();
    ir.SetInsertPoint(fast);
    ir.CreateCondBr(touched, slow, next, MDBuilder(ir.getContext()).createUnlikelyBranchWeights());
    ir.SetInsertPoint(slow);
    Value *cells = state.cells(std::max<size_t>({inputs.size(), outputs.size(), 1}));
    emit_replay(ir, cells);
    IRBuilder<> join(end);
    for (auto [cell, value] : enumerate(outputs)) {
      PHINode *label = join.CreatePHI(ir.getInt32Ty(), 2);
      label->addIncoming(ir.getInt32(0), fast);
      label->addIncoming(ir.CreateLoad(ir.getInt32Ty(), field(ir, cells, cell, offsetof(Cell, label))), slow);
      state.labels[value].push_back(label);
    }
    ir.CreateBr(next);
  }

  // Set by steps that write memory, post values or record events.
  bool has_effect = false;

private:
  struct Input {
    Value *value;
    unsigned lane;
    Value *label;
  };
  SmallVector<Input> inputs;
  MapVector<Value *, Terms> defined;
  DenseMap<Value *, Terms> imported;
  SmallPtrSet<Value *, 16> members;
  SetVector<std::tuple<Value *, int64_t, uint64_t>> watched;
  bool watches_mail = false;

  Terms import(Value *value, bool labelled) {
    Terms result;
    for (auto [i, lane] : enumerate(state.lanes(value))) {
      if (auto bits = constant_bits(value, i)) {
        result.push_back(recipe.literal(*bits, lane.width));
        continue;
      }
      result.push_back(recipe.add(labelled ? Action::IN : Action::VALUE, lane.width, inputs.size()));
      inputs.push_back({value, unsigned(i), labelled ? state.label(value, i) : nullptr});
    }
    return result;
  }

  std::optional<uint64_t> constant_bits(Value *value, unsigned lane) {
    auto *constant = dyn_cast<Constant>(value);
    if (!constant)
      return std::nullopt;
    if (constant->isNullValue() || isa<UndefValue>(constant))
      return 0;
    if (constant->getType()->isVectorTy() && constant->getType()->getScalarSizeInBits() <= 64)
      return constant->getAggregateElement(lane) ? constant_bits(constant->getAggregateElement(lane), 0)
                                                 : std::nullopt;
    APInt bits;
    if (auto *integer = dyn_cast<ConstantInt>(constant))
      bits = integer->getValue();
    else if (auto *real = dyn_cast<ConstantFP>(constant))
      bits = real->getValueAPF().bitcastToAPInt();
    else
      return std::nullopt;
    return bits.lshr(64 * lane).zextOrTrunc(64).getZExtValue();
  }

  // One entry for each lane of each value that a later segment uses. Inputs have all been read by then, so
  // outputs reuse their cells.
  SmallVector<Value *> export_labels() {
    SmallVector<Value *> outputs;
    for (auto &[value, lanes] : defined) {
      if (all_of(value->users(), [&](User *user) { return members.contains(user); }))
        continue;
      for (Term lane : lanes) {
        recipe.add(Action::OUT, 0, lane.index, outputs.size());
        outputs.push_back(value);
      }
    }
    return outputs;
  }

  // Null if nothing here can be symbolic.
  Value *emit_test(IRBuilder<> &ir) {
    SmallMapVector<Type *, Value *, 4> by_width;
    auto include = [&](Value *bits) {
      Value *&so_far = by_width[bits->getType()];
      so_far = so_far ? ir.CreateOr(so_far, bits) : bits;
    };
    for (Input &input : inputs)
      if (input.label)
        include(input.label);
    SmallDenseMap<Value *, Value *> marks_of;
    for (auto [base, offset, size] : watched) {
      Value *&marks = marks_of[base];
      if (!marks) {
        Value *address = ir.CreateAnd(ir.CreatePtrToInt(base, ir.getInt64Ty()), ADDRESS_MASK);
        marks = ir.CreateIntToPtr(ir.CreateOr(address, MARKS_BASE), ir.getPtrTy());
      }
      // The last load overlaps the one before, where the size is odd.
      uint64_t chunk = std::min<uint64_t>(8, bit_floor(size));
      for (uint64_t done = 0; done < size; done += chunk) {
        Value *at = ir.CreateConstGEP1_64(ir.getInt8Ty(), marks, offset + std::min(done, size - chunk));
        include(ir.CreateAlignedLoad(ir.getIntNTy(8 * chunk), at, Align(1)));
      }
    }
    if (watches_mail)
      include(ir.CreateLoad(ir.getInt32Ty(), mail_flag(ir)));
    Value *any = nullptr;
    for (auto [type, bits] : by_width) {
      if (any && any->getType()->getIntegerBitWidth() > type->getIntegerBitWidth())
        std::swap(any, bits);
      any = any ? ir.CreateOr(ir.CreateZExt(any, bits->getType()), bits) : bits;
    }
    return any ? ir.CreateIsNotNull(any) : nullptr;
  }

  Value *mail_flag(IRBuilder<> &ir) {
    auto *flag = cast<GlobalVariable>(state.module.getOrInsertGlobal("__symfleet_has_mail", ir.getInt32Ty()));
    flag->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    return flag;
  }

  static Value *field(IRBuilder<> &ir, Value *cells, size_t cell, size_t offset) {
    return ir.CreateConstInBoundsGEP1_64(ir.getInt8Ty(), cells, cell * sizeof(Cell) + offset);
  }

  void emit_replay(IRBuilder<> &ir, Value *cells) {
    for (auto [cell, input] : enumerate(inputs)) {
      // The runtime masks each value to its width, so scalars are stored as they are.
      bool whole = !input.value->getType()->isVectorTy() && !input.value->getType()->isAggregateType() &&
                   state.lanes(input.value).size() == 1;
      ir.CreateStore(whole ? input.value : lane_bits(ir, state.layout, input.value, input.lane),
                     field(ir, cells, cell, offsetof(Cell, value)));
      if (input.label)
        ir.CreateStore(input.label, field(ir, cells, cell, offsetof(Cell, label)));
    }
    Constant *bytes = ConstantDataArray::getString(ir.getContext(), recipe.bytes(), false);
    auto *steps = new GlobalVariable(state.module, bytes->getType(), true, GlobalValue::PrivateLinkage, bytes,
                                     "recipe");
    steps->setAlignment(Align(8));
    steps->setComdat(state.function.getComdat());
    auto *replay = cast<Function>(
        state.module.getOrInsertFunction("__symfleet_replay", ir.getVoidTy(), ir.getPtrTy(), ir.getPtrTy())
            .getCallee());
    // The fast path keeps its registers. The lazy binder would not.
    replay->setCallingConv(CallingConv::PreserveMost);
    replay->addFnAttr(Attribute::NonLazyBind);
    replay->setDoesNotThrow();
    ir.CreateCall(replay, {steps, cells})->setCallingConv(CallingConv::PreserveMost);
  }
};

} // namespace symfleet
