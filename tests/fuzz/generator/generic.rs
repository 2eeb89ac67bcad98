//! A function that is generic over `Float`.

use crate::dice::Dice;
use crate::writer::OWN_MATH;

pub fn function(dice: &mut Dice) -> String {
    let [start, step, result] = [2, 2, 1].map(|depth| value(dice, depth));
    let (operator, test) = (dice.word("= += -= *= /="), test(dice, 1));
    format!(
        "fn generic<T: Float + NumAssign + OwnMath>(mut a: T, mut b: T, n: u8) -> T {{\n\
         a = {start};\n\
         for _ in 0..n % 3 {{ b {operator} {step}; if {test} {{ return a; }} }}\n\
         {result} + b\n}}"
    )
}

fn value(dice: &mut Dice, depth: usize) -> String {
    if depth == 0 {
        let leaves =
            "a b a b T::one() T::neg_zero() T::epsilon() T::from(0.3).unwrap() T::from(n).unwrap()";
        return dice.word(leaves).into();
    }
    let [a, b] = [(); 2].map(|()| value(dice, depth - 1));
    match dice.below(8) {
        0 => format!("{a}.{}()", dice.word("abs sqrt floor recip signum")),
        1 => format!("{a}.{OWN_MATH}{}({b})", dice.word("min max")),
        2 => format!("{a}.{OWN_MATH}{}()", dice.word("exp ln sin")),
        3 => format!("{}::mul_add({a}, {b}, a)", dice.word("T Float")),
        4 => format!("(if {} {{ -{a} }} else {{ {b} }})", test(dice, depth - 1)),
        _ => format!("({a} {} {b})", dice.word("+ - * / %")),
    }
}

fn test(dice: &mut Dice, depth: usize) -> String {
    let [a, b] = [(); 2].map(|()| value(dice, depth));
    format!("{a} {} {b}", dice.word("< <= > >= == !="))
}
