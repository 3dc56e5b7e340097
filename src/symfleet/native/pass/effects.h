// Instructions that touch memory, jump, call or return. All others go to ValueSteps.
#pragma once
#include "values.h"

namespace symfleet {

// Adds one to the hit count of side `side` of a branch.
inline void count_hit(Instruction *before, uint32_t site, Value *side = nullptr) {
  IRBuilder<> ir(before);
  Value *counter = ir.CreateIntToPtr(ir.getInt64(HITS_BASE + site % HIT_MAP_SIZE), ir.getPtrTy());
  if (side)
    counter = ir.CreateGEP(ir.getInt8Ty(), counter, ir.CreateZExt(side, ir.getInt64Ty()));
  ir.CreateStore(ir.CreateAdd(ir.CreateLoad(ir.getInt8Ty(), counter), ir.getInt8(1)), counter);
}

class EffectSteps : public InstVisitor<EffectSteps> {
public:
  explicit EffectSteps(Segment &segment) : segment(segment), state(segment.state), recipe(segment.recipe) {}

  void visitInstruction(Instruction &instruction) {
    if (none_of(ValueSteps::inputs_of(instruction),
                [&](Value *input) { return state.can_be_symbolic(input); }))
      return;
    bool has_lanes =
        state.can_be_symbolic(&instruction) &&
        none_of(ValueSteps::inputs_of(instruction), [&](Value *input) { return state.lanes(input).empty(); });
    Terms result = has_lanes ? ValueSteps(segment).visit(instruction) : Terms();
    if (!result.empty())
      segment.define(&instruction, result);
    else if (has_lanes)
      note_unmodelled(instruction);
  }

  void visitLoadInst(LoadInst &load) {
    if (state.can_be_symbolic(&load) && is_plain_memory(load.getPointerOperand(), load.getType()))
      segment.define(&load, load_lanes(load.getPointerOperand(), load.getType(), segment.concrete(&load)));
  }

  void visitStoreInst(StoreInst &store) {
    Value *value = store.getValueOperand();
    if (is_plain_memory(store.getPointerOperand(), value->getType()))
      store_lanes(store.getPointerOperand(), value->getType(), segment.terms(value));
  }

  void visitAtomicRMWInst(AtomicRMWInst &update) {
    Value *pointer = update.getPointerOperand();
    if (!is_plain_memory(pointer, update.getType()))
      return;
    Terms old = load_lanes(pointer, update.getType(), segment.concrete(&update));
    segment.define(&update, old);
    Terms updated = atomic_result(update.getOperation(), old, segment.terms(update.getValOperand()));
    if (!updated.empty())
      store_lanes(pointer, update.getType(), updated);
  }

  void visitAtomicCmpXchgInst(AtomicCmpXchgInst &exchange) {
    Value *pointer = exchange.getPointerOperand();
    Type *type = exchange.getNewValOperand()->getType();
    if (!is_plain_memory(pointer, type))
      return;
    Terms result = load_lanes(pointer, type, Words(segment.concrete(&exchange)).drop_back());
    Term same = compare_integers(CmpInst::ICMP_EQ, result, segment.terms(exchange.getCompareOperand()));
    store_lanes(pointer, type, choose(same, segment.terms(exchange.getNewValOperand()), result));
    result.push_back(same);
    segment.define(&exchange, result);
  }

  // Only short ones of constant size are left; the others have become calls.
  void visitMemIntrinsic(MemIntrinsic &block) {
    auto *length = dyn_cast<ConstantInt>(block.getLength());
    if (!length || length->isZero() || length->getZExtValue() > MAX_INLINE_BYTES)
      return;
    auto *transfer = dyn_cast<MemTransferInst>(&block);
    Value *source = transfer ? transfer->getRawSource() : cast<MemSetInst>(block).getValue();
    segment.watch_memory(block.getRawDest(), length->getZExtValue());
    if (transfer)
      segment.watch_memory(source, length->getZExtValue());
    effect(transfer ? Action::COPY : Action::FILL, segment.term(block.getRawDest()),
           segment.term(source).index, segment.term(length).index);
  }

  void visitBranchInst(BranchInst &branch) {
    if (branch.isUnconditional())
      return;
    uint32_t site = state.branch_sites[&branch] = state.new_sites(2);
    count_hit(&branch, site, branch.getCondition());
    if (state.can_be_symbolic(branch.getCondition()))
      decide(EventKind::BRANCH, segment.term(branch.getCondition()), site);
  }

  // The event is about the number of the successor, 0 being the default. Each successor has a block of its
  // own.
  void visitSwitchInst(SwitchInst &choice) {
    SmallMapVector<BasicBlock *, unsigned, 8> numbers;
    for (BasicBlock *successor : successors(&choice))
      numbers.insert({successor, numbers.size()});
    uint32_t site = state.branch_sites[&choice] = state.new_sites(numbers.size());
    for (auto [successor, number] : numbers)
      count_hit(&*successor->getFirstInsertionPt(), site + number);
    Value *key = choice.getCondition();
    if (!state.can_be_symbolic(key) || state.lanes(key).size() > 1)
      return;
    std::vector<Row> rows{{choice.getNumCases(), 0}};
    for (auto &option : choice.cases())
      rows.push_back({option.getCaseValue()->getZExtValue(), numbers[option.getCaseSuccessor()]});
    std::sort(rows.begin() + 1, rows.end(), [](Row a, Row b) { return a.key < b.key; });
    StringRef table(reinterpret_cast<char *>(rows.data()), rows.size() * sizeof(Row));
    decide(EventKind::SWITCH, recipe.with_data(Action::CASES, 32, segment.term(key), table), site);
  }

  void visitIndirectBrInst(IndirectBrInst &jump) { jump_to(jump.getAddress()); }

  void visitReturnInst(ReturnInst &exit) {
    Value *result = exit.getReturnValue();
    if (!result || !state.can_be_symbolic(result))
      return;
    for (auto [i, lane] : enumerate(segment.terms(result)))
      effect(Action::SEND, lane, i);
    effect(Action::POST, segment.concrete(&state.function)[0] + RESULT_TAG);
  }

  void visitCallBase(CallBase &call) {
    if (!real_call(&call))
      return visitInstruction(call);
    jump_to(call.getCalledOperand());
    Function *callee = call.getCalledFunction();
    bool foreign = callee && callee->isDeclaration() && !callee->getName().starts_with(MODEL_PREFIX);
    bool variadic = call.getFunctionType()->isVarArg(), sent = false;
    unsigned number = 0;
    for (Use &argument : call.args()) {
      Lanes lanes = state.lanes(argument);
      Type *by_value = call.getParamByValType(argument.getOperandNo());
      if (number + lanes.size() > MAX_MAIL)
        break;
      if (by_value)
        segment.watch_memory(
            argument, std::min<uint64_t>(state.layout.getTypeAllocSize(by_value), 8 * MAX_INLINE_BYTES));
      else if (foreign && argument->getType()->isPointerTy() && !is_read_only(argument))
        segment.watch_memory(argument, 1, false), effect(Action::PROBE, segment.term(argument)), sent = true;
      // The place of a variadic argument depends on all that come before it.
      if (by_value || variadic || state.can_be_symbolic(argument)) {
        for (auto [i, lane] : enumerate(segment.terms(argument)))
          effect(Action::SEND, lane, number + i,
                 uint16_t(by_value ? Passing::OTHER : passing_of(argument->getType())));
        sent = true;
      }
      number += lanes.size();
    }
    if (!sent)
      return;
    Term tag = segment.term(call.getCalledOperand());
    foreign ? recipe.with_data(Action::POST, 0, tag, callee->getName())
            : recipe.add(Action::POST, 0, tag.index);
  }

  void receive_arguments(Value *variadic_list) {
    Function &function = state.function;
    if (function.arg_empty() && !variadic_list)
      return;
    accept(segment.concrete(&function)[0]);
    unsigned number = 0;
    for (Argument &argument : function.args()) {
      if (Type *by_value = argument.getParamByValType())
        effect(Action::BY_VALUE, segment.term(&argument), number,
               recipe.literal(state.layout.getTypeAllocSize(by_value), 64).index);
      else
        receive(&argument, number);
      number += state.lanes(&argument).size();
    }
    if (variadic_list)
      effect(Action::VARIADIC, segment.term(variadic_list), number);
  }

  void receive_result(CallBase &call) {
    if (!state.can_be_symbolic(&call) || call.use_empty())
      return;
    accept(segment.concrete(call.getCalledOperand())[0] + RESULT_TAG);
    receive(&call, 0);
  }

private:
  Segment &segment;
  FunctionState &state;
  Recipe &recipe;

  void effect(Action action, Term a, uint16_t b = 0, uint16_t c = 0) {
    recipe.add(action, 0, a.index, b, c);
    segment.has_effect = true;
  }

  void decide(EventKind kind, Term term, uint32_t site) {
    recipe.decide(kind, term, site);
    segment.has_effect = true;
  }

  void jump_to(Value *address) {
    if (state.can_be_symbolic(address))
      decide(EventKind::JUMP, segment.term(address), state.new_sites(1));
  }

  void accept(Term tag) {
    segment.watch_mail();
    effect(Action::ACCEPT, tag);
  }

  void receive(Value *value, unsigned number) {
    if (!state.can_be_symbolic(value) || value->use_empty())
      return;
    Terms lanes = segment.concrete(value);
    for (Term &lane : lanes)
      lane = recipe.add(Action::RECEIVE, lane.width, lane.index, number++);
    segment.define(value, lanes);
  }

  static bool is_read_only(Value *pointer) {
    Value *object = pointer->stripInBoundsOffsets();
    auto *global = dyn_cast<GlobalVariable>(object);
    return global ? global->isConstant() : isa<Constant>(object);
  }

  static Passing passing_of(Type *type) {
    if (type->isDoubleTy())
      return Passing::FLOAT;
    return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) ? Passing::INTEGER
                                                                                            : Passing::OTHER;
  }

  void note_unmodelled(Instruction &instruction) {
    std::string name = instruction.getOpcodeName();
    if (auto *call = dyn_cast<CallBase>(&instruction))
      name = call->isInlineAsm() ? "inline assembly" : call->getCalledFunction()->getName();
    for (Value *input : ValueSteps::inputs_of(instruction))
      if (state.can_be_symbolic(input))
        recipe.with_data(Action::UNMODELLED, 0, segment.term(input), name);
    segment.has_effect = true;
  }

  bool is_plain_memory(Value *pointer, Type *type) {
    Lanes lanes = lanes_of(state.layout, type);
    return pointer->getType()->getPointerAddressSpace() == 0 && !lanes.empty() &&
           all_of(lanes, [](Lane lane) { return lane.bit_offset % 8 == 0; });
  }

  Term lane_address(Value *pointer, Lane lane) {
    Term address = segment.term(pointer);
    return lane.bit_offset ? address + lane.bit_offset / 8 : address;
  }

  Terms load_lanes(Value *pointer, Type *type, Words values) {
    segment.watch_memory(pointer, state.layout.getTypeStoreSize(type));
    Terms result;
    for (auto [lane, value] : zip(lanes_of(state.layout, type), values))
      result.push_back(recipe.add(Action::LOAD, lane.width, lane_address(pointer, lane).index, value.index,
                                  lane.scalar->isPointerTy()));
    return result;
  }

  void store_lanes(Value *pointer, Type *type, Words values) {
    segment.watch_memory(pointer, state.layout.getTypeStoreSize(type));
    for (auto [lane, value] : zip(lanes_of(state.layout, type), values))
      effect(Action::STORE, lane_address(pointer, lane), value.index);
  }

  static Terms atomic_result(AtomicRMWInst::BinOp operation, Words old, Words operand) {
    auto keep = [&](CmpInst::Predicate wins) {
      return choose(compare_integers(wins, old, operand), old, operand);
    };
    switch (operation) {
    case AtomicRMWInst::Xchg: return Terms(operand);
    case AtomicRMWInst::Add: return arithmetic(Op::ADD, old, operand);
    case AtomicRMWInst::Sub: return arithmetic(Op::SUB, old, operand);
    case AtomicRMWInst::And: return arithmetic(Op::AND, old, operand);
    case AtomicRMWInst::Or: return arithmetic(Op::OR, old, operand);
    case AtomicRMWInst::Xor: return arithmetic(Op::XOR, old, operand);
    case AtomicRMWInst::Nand: return old.size() == 1 ? Terms{~(old[0] & operand[0])} : Terms();
    case AtomicRMWInst::Max: return keep(CmpInst::ICMP_SGT);
    case AtomicRMWInst::Min: return keep(CmpInst::ICMP_SLT);
    case AtomicRMWInst::UMax: return keep(CmpInst::ICMP_UGT);
    case AtomicRMWInst::UMin: return keep(CmpInst::ICMP_ULT);
    default: return {};
    }
  }
};

} // namespace symfleet
