//! Whole kernels, and the tests that run them.

use crate::generic;
use crate::types::{F32, I32, NEST, Type, U32};
use crate::writer::{Access, OWN_MATH, Writer};

const TABLE: Type = Type::Slice(&I32);

/// A body over the variables declared so far, which ends by observing its own.
fn body(writer: &mut Writer, bindings: usize, fuel: usize) -> String {
    let given = writer.variables.len();
    let mut code = writer.hiding_items() + "let mut trace = 1u64;\n";
    for _ in 0..bindings {
        writer.fuel = 2;
        code += &(writer.binding(1) + "\n");
    }
    while writer.dice.one_in(8) {
        code += &writer.large_binding();
    }
    if let Some((_, borrowed)) = writer.helper {
        code += &format!("let mut state = {};\n", writer.expression(borrowed, 0));
        writer.declare("state", borrowed, Access::Write);
    }
    writer.fuel = fuel;
    while writer.fuel > 0 {
        code += &writer.statements(1, 3);
    }
    if let Some((element, _)) = writer.helper {
        code += &format!(
            "trace ^= helper(&mut state, {}, &table[..]);\n",
            writer.literal(element)
        );
    }
    for (at, variable) in writer.variables.iter().enumerate().skip(given) {
        if writer.variables[at + 1..]
            .iter()
            .all(|later| later.name != variable.name)
        {
            code += &Writer::observe_all(&variable.name, variable.ty);
        }
    }
    format!("{{\n{code}trace\n}}")
}

fn helper(writer: &mut Writer) -> String {
    let (element, borrowed) = (writer.number_type(), writer.any_type());
    let body = writer.scoped(|writer| {
        writer.declare("table", TABLE, Access::Read).reference = true;
        writer.declare("given", element, Access::Write);
        writer.declare("state", borrowed, Access::Write).reference = true;
        body(writer, 0, 8)
    });
    writer.helper = Some((element, borrowed));
    format!("fn helper(state: &mut {borrowed}, mut given: {element}, table: &[i32]) -> u64 {body}")
}

/// A module with the functions `kernel` and `plain`.
fn case(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    writer.has_generic = writer.dice.one_in(4);
    let mut functions = Vec::from_iter(
        writer
            .has_generic
            .then(|| generic::function(&mut writer.dice)),
    );
    functions.extend(writer.dice.one_in(4).then(|| helper(&mut writer)));
    for (name, ty) in [
        ("table", TABLE),
        ("shared.nest", NEST),
        ("shared.gain", F32),
        ("shared.count", U32),
    ] {
        let capture = writer.declare(name, ty, Access::Read);
        capture.uniform = true;
    }
    writer.declare("nest", NEST, Access::Read);
    writer.declare("x", F32, Access::Read);
    writer.declare("y", I32, Access::Write);
    let body = body(&mut writer, 2, 20);
    let closure = format!("move |(nest, x, mut y): Input| -> u64 {body}");
    let marked = String::from_iter(
        functions
            .iter()
            .map(|function| format!("#[kernel_fn]\n{function}\n")),
    );
    let kernel = format!(
        "pub fn kernel(shared: Shared, table: &[i32]) -> impl Kernel<Input, Output = u64> {{\n\
         {marked}\nkernel!({closure})\n}}"
    );
    let plain = format!(
        "pub fn plain(shared: Shared, table: &[i32]) -> impl Fn(Input) -> u64 {{\n\
         {}\n{closure}\n}}",
        functions.join("\n")
    );
    format!(
        "mod seed_{seed} {{\nuse super::*;\n{}\n{}\n}}\n",
        kernel.replace(OWN_MATH, ""),
        plain.replace(OWN_MATH, "skel_")
    )
}

/// The kernels with these seeds, and one test of them all.
pub fn group(seeds: &[u64]) -> String {
    let cases: String = seeds.iter().copied().map(case).collect();
    let list: Vec<_> = seeds.iter().map(|seed| format!("seed_{seed}")).collect();
    format!(
        "{cases}#[test]\nfn seeds_from_{}() {{\ncompare!({});\n}}\n",
        seeds[0],
        list.join(", ")
    )
}
