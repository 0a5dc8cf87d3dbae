// Modules in a module, with a function of one name in two of them, a call to inline and a function to remove.
module {
  func.func private @unused(i32) -> i32
  func.func private @square(%a: i32) -> i32 {
    %0 = arith.muli %a, %a : i32
    return %0 : i32
  }
  func.func @f(%a: i32) -> i32 {
    %0 = arith.addi %a, %a : i32
    %1 = arith.addi %a, %a : i32
    %2 = arith.muli %0, %1 : i32
    %3 = call @square(%2) : (i32) -> i32
    return %3 : i32
  }
  module @inner {
    func.func @f(%a: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %0 = arith.addi %a, %zero : i32
      return %0 : i32
    }
    module {
      func.func @g(%a: i64) -> i64 {
        %0 = arith.xori %a, %a : i64
        return %0 : i64
      }
    }
  }
}
