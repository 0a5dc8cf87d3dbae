// A dialect that mlir-opt does not know, in generic form: regions, blocks, several results, and braces in a string.
"toy.module"() ({
  "toy.func"() ({
  ^bb0(%a: !toy.t):
    %c = "arith.constant"() {value = 1 : i32} : () -> i32
    %d = "arith.constant"() {value = 1 : i32} : () -> i32
    %0:2 = "toy.pair"(%a, %c, %d) {note = "a { b %5"} : (!toy.t, i32, i32) -> (i32, i32)
    "toy.br"(%0#1)[^bb1] : (i32) -> ()
  ^bb1(%x: i32):
    "toy.ret"(%x) : (i32) -> ()
  }) {sym_name = "f"} : () -> ()
}) : () -> ()
func.func @g(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = "toy.mul"(%0, %1) : (i32, i32) -> i32
  return %2 : i32
}
